package tasks

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

func (t *Tasks) shard(ctx context.Context, in task.Input) (*doc.Grid, doc.Shard, error) {
	g, err := t.grids.Grid(ctx, t.run(in))
	if err != nil {
		return nil, doc.Shard{}, err
	}
	shards, err := t.run(in).Shards(ctx)
	if err != nil {
		return nil, doc.Shard{}, err
	}
	if in.Shard < 0 || in.Shard >= len(shards) || shards[in.Shard].From < 0 || shards[in.Shard].From >= shards[in.Shard].To || shards[in.Shard].To > g.Len() {
		return nil, doc.Shard{}, refusal.New(refusal.RunFailed, "The run has no shard %d.", in.Shard).Then("Rehearse again.")
	}
	return g, shards[in.Shard], nil
}

func (t *Tasks) simulate(ctx context.Context, in task.Input) (any, error) {
	g, shard, err := t.shard(ctx, in)
	if err != nil {
		return nil, err
	}
	return nothing{}, t.Evidence.Put(ctx, t.run(in).Object(evidence.Journals(in.Shard)), func(out io.Writer) error {
		var w world.World
		for i := shard.From; i < shard.To && ctx.Err() == nil; i++ {
			plan, condition := g.At(i)
			journal, err := w.Rehearse(ctx, g.Snapshot, plan, condition)
			if err != nil {
				return err
			}
			if _, err := out.Write(journal); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

// verify measures a shard from its stored bytes. Journals that are missing or
// damaged do not fail the task: they leave their cells unverified.
func (t *Tasks) verify(ctx context.Context, in task.Input) (any, error) {
	g, shard, err := t.shard(ctx, in)
	if err != nil {
		return nil, err
	}
	r := t.run(in)
	journals, err := r.Read(ctx, evidence.Journals(in.Shard))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	lines, err := canon.Marshal(evidence.CellsHeader{Format: evidence.CellsFormat, Journals: canon.Sum(journals), Size: int64(len(journals))})
	if err != nil {
		return nil, err
	}
	lines = append(lines, '\n')
	cells := verify.New(g.Snapshot).Shard(g, shard, journals)
	for i := range cells {
		line, err := report.AsStored(g, shard.From+i, &cells[i]).Line()
		if err != nil {
			return nil, err
		}
		lines = append(lines, line...)
	}
	_, err = writeWorded(ctx, r, g, evidence.ShardCells(in.Shard), lines, func(stored []byte) ([]byte, error) { return rewordCells(lines, stored) })
	return nothing{}, err
}

// writeWorded stores a file that has sentences, and returns what is then stored.
//
// A run may be resumed by a release that words it differently. The stored file is then kept, provided that its facts
// are the same. reword returns data with the sentences of that file.
func writeWorded(ctx context.Context, r evidence.Run, g *doc.Grid, f evidence.File, data []byte, reword func(stored []byte) ([]byte, error)) ([]byte, error) {
	refused := r.Write(ctx, f, data)
	if !errors.Is(refused, store.ErrDifferent) || g.Snapshot.Version() == doc.FirstVersion {
		return data, refused
	}
	stored, err := r.Read(ctx, f)
	if err != nil {
		return nil, err
	}
	if same, err := reword(stored); err != nil || !bytes.Equal(same, stored) {
		return nil, refused
	}
	return stored, nil
}

func rewordCells(fresh, stored []byte) ([]byte, error) {
	lines, storedLines := slices.Collect(bytes.Lines(fresh)), slices.Collect(bytes.Lines(stored))
	for i := 1; i < min(len(lines), len(storedLines)); i++ { // The first line is no cell.
		var cell, storedCell doc.Cell
		err := errors.Join(canon.Unmarshal(lines[i], &cell), canon.Unmarshal(storedLines[i], &storedCell))
		if err != nil {
			return nil, err
		}
		cell.TakeWording(&storedCell)
		if lines[i], err = cell.Line(); err != nil {
			return nil, err
		}
	}
	return slices.Concat(lines...), nil
}

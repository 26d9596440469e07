package tasks

import (
	"context"
	"errors"
	"io"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func (t *Tasks) shard(ctx context.Context, in Input) (*doc.Grid, doc.Shard, error) {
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

func (t *Tasks) simulate(ctx context.Context, in Input) (any, error) {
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
func (t *Tasks) verify(ctx context.Context, in Input) (any, error) {
	g, shard, err := t.shard(ctx, in)
	if err != nil {
		return nil, err
	}
	r := t.run(in)
	journals, err := r.Read(ctx, evidence.Journals(in.Shard))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	lines, err := canon.Marshal(evidence.Verdict{Format: evidence.VerdictFormat, Journals: canon.Sum(journals), Size: int64(len(journals))})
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
	_, err = writeWorded(ctx, r, g, evidence.Verdicts(in.Shard), lines, func(stored []byte) ([]byte, error) { return rewordCells(lines, stored) })
	return nothing{}, err
}

package tasks

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

func (t *Tasks) report(ctx context.Context, in task.Input) (any, error) {
	r := t.run(in)
	g, err := t.grids.Grid(ctx, r)
	if err != nil {
		return nil, err
	}
	manifest, err := r.Manifest(ctx)
	if err != nil {
		return nil, err
	}
	builder := report.New(g)
	indexHash, err := gather(ctx, r, g, builder)
	if err != nil {
		return nil, err
	}
	made, stored, err := builder.Finish(manifest.Origin)
	if err != nil {
		return nil, err
	}
	if stored, err = writeWorded(ctx, r, g, evidence.Report, stored, made.Reworded); err != nil {
		return nil, err
	}
	result := evidence.Ending{
		Report: canon.Sum(stored), Index: indexHash, Complete: made.Complete, Answer: made.Answer, Currency: made.Money(), ExpiresAt: made.ExpiresAt,
	}
	if made.Recommended != nil {
		result.Recommended, result.Spend = *made.Recommended, made.Plan(*made.Recommended).Spend
	}
	if outline := evidence.OutlineOf(made, report.Ranked(made)); outline.Small() {
		result.Outline = outline
	}
	if g.Model != nil {
		t.ChargeAllowance(ctx, in)
	}
	expires := made.FrozenAt.Add(time.Duration(g.Snapshot.Request.ValidFor) * time.Second)
	return nothing{}, t.complete(ctx, r, made, result, expires)
}

// gather joins the shards' cells into one file, passing each to the builder,
// and returns the hash of that file's index.
func gather(ctx context.Context, r evidence.Run, g *doc.Grid, builder *report.Builder) (canon.Hash, error) {
	shards, err := r.Shards(ctx)
	if err != nil {
		return "", err
	}
	index := evidence.Index{Format: evidence.IndexFormat}
	err = r.Store.Put(ctx, r.Object(evidence.Cells), func(out io.Writer) error {
		var offset int64
		next := 0
		for n, shard := range shards {
			if shard.From != next || shard.To <= next || shard.To > g.Len() {
				break
			}
			stored, err := r.Read(ctx, evidence.ShardCells(n))
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			header, lines, err := addShard(g, shard, stored, builder)
			if err != nil {
				return err
			}
			index.Shards = append(index.Shards, evidence.Entry{
				Shard: shard, Probes: shard.From >= g.Counted(), Offset: offset, Length: int64(len(lines)), Lines: canon.Sum(lines),
				Journals: header.Journals, Size: header.Size,
			})
			if _, err := out.Write(lines); err != nil {
				return err
			}
			offset, next = offset+int64(len(lines)), shard.To
		}
		if next != g.Len() {
			return refusal.New(refusal.RunFailed, "The run's shards do not cover its cells.").Then("Rehearse again.")
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return r.WriteJSON(ctx, evidence.Indexes, index)
}

// addShard passes a shard's cells to the builder, and returns their lines. The grid says which cells there must be; any
// that the verifier's file lacks is unverified.
func addShard(g *doc.Grid, shard doc.Shard, stored []byte, builder *report.Builder) (evidence.CellsHeader, []byte, error) {
	var header evidence.CellsHeader
	first, rest, _ := bytes.Cut(stored, []byte{'\n'})
	if canon.Decode(first, evidence.CellsFormat, &header) != nil {
		rest = nil
	}
	lines := make([]byte, 0, len(rest))
	for i := shard.From; i < shard.To; i++ {
		plan, condition := g.At(i)
		line := rest[:bytes.IndexByte(rest, '\n')+1]
		rest = rest[len(line):]
		var cell doc.Cell
		if canon.Unmarshal(line, &cell) != nil || cell.Plan != plan.ID || cell.Condition != condition.ID || report.Severity(cell.Outcome) < 0 {
			var err error
			cell = verify.Unverified(plan, condition, "The verifier's finding is missing or damaged.")
			if line, err = cell.Line(); err != nil {
				return header, nil, err
			}
		}
		builder.Add(&cell, line)
		lines = append(lines, line...)
	}
	return header, lines, nil
}

func (t *Tasks) complete(ctx context.Context, r evidence.Run, made *doc.Report, result evidence.Ending, expires time.Time) error {
	for _, p := range made.Plans {
		if p.Qualifies && p.ExpiresAt.Before(expires) {
			expiry := store.Write{Record: store.Record{Key: r.PlanExpiry(p.Hash), Expires: p.ExpiresAt}}
			if err := t.Records.Commit(ctx, nil, []store.Write{expiry}); err != nil {
				return err
			}
		}
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	_, err = run.NewStore(t.Records).Complete(ctx, r.Org, r.ID, t.Now(), expires, encoded)
	return err
}

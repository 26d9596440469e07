// Package seal fixes the conditions that a run's plans face, and cuts the cells
// into shards, so that the set of cells is known before any of them runs.
package seal

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Limits on a run.
const (
	MaxCells        = 1_000_000
	MaxShards       = 1_000
	MaxJournalBytes = 4 << 30
)

// shardBytes is what a shard's journals should come to. Each shard costs writes
// and state transitions, and is held in memory whole.
const shardBytes = 10 << 20

// Seal returns what the plans face, and the shards. A run that would pass a
// limit is refused, unless dropping a stress that nobody asked for is enough.
func Seal(s *doc.Snapshot, p doc.Proposal) (doc.Trial, []doc.Shard, error) {
	trial, shards, err := at(s, p, s.Request.Stress)
	if refusal.Is(err, refusal.LimitExceeded) && s.Request.StressByDefault {
		return at(s, p, 0)
	}
	return trial, shards, err
}

func at(s *doc.Snapshot, p doc.Proposal, stress int) (doc.Trial, []doc.Shard, error) {
	m := newMenu(s, p.Plans, stress)
	g := &doc.Grid{Snapshot: s, Proposal: p, Trial: doc.Trial{Stress: stress}}
	if stress > 0 {
		g.Probes = probes(s, p.Plans)
	}
	conditions := m.count()
	cells := conditions*int64(len(p.Plans)) + int64(len(g.Probes))
	if cells > MaxCells {
		return doc.Trial{}, nil, tooLarge(stress, "%s under %s, with %s, make %s, and a run may have %s.",
			doc.Count(len(p.Plans), "plan"), doc.Count(conditions, "condition"), doc.Count(len(g.Probes), "probe"),
			doc.Count(cells, "cell"), doc.Number(MaxCells))
	}
	sizes, total := map[string]int64{}, int64(0)
	for _, plan := range p.Plans {
		sizes[plan.ID] = journalSize(plan)
		total += sizes[plan.ID] * conditions
	}
	for _, probe := range g.Probes {
		total += sizes[probe.Plan]
	}
	if total > MaxJournalBytes {
		return doc.Trial{}, nil, tooLarge(stress, "The journals of its %s would take about %s MiB, and a run may have 4 GiB.",
			doc.Count(cells, "cell"), doc.Number(total>>20))
	}
	g.Conditions = m.conditions()
	shards := cut(g, sizes)
	if len(shards) > MaxShards {
		return doc.Trial{}, nil, tooLarge(stress, "Its %s need %s, and a run may have %s.",
			doc.Count(cells, "cell"), doc.Count(len(shards), "shard"), doc.Number(MaxShards))
	}
	return g.Trial, shards, nil
}

func tooLarge(stress int, format string, args ...any) error {
	remedy := "Name fewer plans, conditions or items."
	if stress > 0 {
		remedy = fmt.Sprintf("Set stress: %d, or name fewer plans or items.", stress-1)
	}
	return refusal.New(refusal.LimitExceeded, "This run is too large. "+format, args...).Then("%s", remedy)
}

// journalSize estimates the bytes in one of a plan's journals.
func journalSize(p *doc.Plan) int64 {
	const (
		perJournal = 1_000 // its first and last lines, and a disruption
		perOrder   = 1_850 // the eight lines from quote to delivery
		perLine    = 40
		perChoice  = 20
	)
	orders := func(ids []doc.OrderID) (size int64) {
		for _, id := range ids {
			o := p.Order(id)
			size += perOrder + int64(3*len(o.Supplier)+8*len(o.ID))
			for _, name := range [...]string{o.ShippingOption, o.DiscountCode} {
				if name != "" {
					size += 2 * int64(perChoice+len(name))
				}
			}
			for _, line := range o.Lines {
				size += 2 * int64(perLine+len(line.Item)+len(line.Offer))
			}
		}
		return size
	}
	var fallbacks int64
	for _, f := range p.Fallbacks {
		fallbacks += orders(f.Add)
	}
	return perJournal + orders(p.Start) + fallbacks/int64(max(1, len(p.Fallbacks)))
}

func cut(g *doc.Grid, sizes map[string]int64) []doc.Shard {
	shards := []doc.Shard{}
	var filled int64
	for i := range g.Len() {
		plan, _ := g.At(i)
		if size := sizes[plan.ID]; i == 0 || i == g.Counted() || filled+size > shardBytes {
			shards, filled = append(shards, doc.Shard{From: i}), size
		} else {
			filled += size
		}
		shards[len(shards)-1].To = i + 1
	}
	return shards
}

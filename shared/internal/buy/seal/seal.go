// Package seal fixes the conditions that a run's plans are tested under, and splits the cells into shards, so that the
// set of cells is known before any of them runs.
package seal

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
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

// Seal returns the conditions and the shards. A run that would pass a limit loses its stress conditions, if those were
// only a default. Otherwise it is refused, with the changes that would make it fit.
func Seal(s *doc.Snapshot, p doc.Proposal) (doc.ConditionSet, []doc.Shard, error) {
	stress := s.Request.Stress
	var allProbes []doc.Condition
	if stress > 0 {
		allProbes = probes(s, p.Plans)
	}
	set, shards, why := atStress(s, p, allProbes, stress)
	if why != nil && s.Request.StressByDefault {
		stress = 0
		set, shards, why = atStress(s, p, allProbes, stress)
	}
	if why != nil {
		why.Fixes = fixes(s, p.Plans, allProbes, stress)
		return doc.ConditionSet{}, nil, why.Then("%s", remedy(why.Fixes))
	}
	return set, shards, nil
}

func atStress(s *doc.Snapshot, p doc.Proposal, allProbes []doc.Condition, stress int) (doc.ConditionSet, []doc.Shard, *refusal.Error) {
	w := estimate(s, p.Plans, allProbes, stress)
	if w.cells > MaxCells {
		return doc.ConditionSet{}, nil, tooLarge("%s under %s, with %s, make %s, and a run may have %s.",
			words.Count(len(p.Plans), "plan"), words.Count(w.spec.count(), "condition"), words.Count(len(w.probes), "probe"),
			words.Count(w.cells, "cell"), words.Number(MaxCells))
	}
	if w.bytes > MaxJournalBytes {
		return doc.ConditionSet{}, nil, tooLarge("The journals of its %s would take about %s MiB, and a run may have 4 GiB.",
			words.Count(w.cells, "cell"), words.Number(w.bytes>>20))
	}
	g := &doc.Grid{Snapshot: s, Proposal: p, ConditionSet: doc.ConditionSet{Stress: stress, Conditions: w.spec.conditions(), Probes: w.probes}}
	shards := cutShards(g, w.sizes)
	if len(shards) > MaxShards {
		return doc.ConditionSet{}, nil, tooLarge("Its %s need %s, and a run may have %s.",
			words.Count(w.cells, "cell"), words.Count(len(shards), "shard"), words.Number(MaxShards))
	}
	return g.ConditionSet, shards, nil
}

// A workload is the estimated size of a run whose conditions have not been listed yet.
type workload struct {
	spec   *conditionSpec
	probes []doc.Condition
	// sizes holds the estimated bytes in one journal of each plan, and bytes those in all the run's journals.
	sizes        map[string]int64
	cells, bytes int64
}

// estimate sizes a run. It takes the plans' probes from allProbes, since they are costly to find.
func estimate(s *doc.Snapshot, plans []*doc.Plan, allProbes []doc.Condition, stress int) workload {
	w := workload{spec: newConditionSpec(s, plans, stress), sizes: map[string]int64{}}
	for _, plan := range plans {
		w.sizes[plan.ID] = journalSize(plan)
	}
	for _, probe := range allProbes {
		if _, planned := w.sizes[probe.Plan]; planned && stress > 0 {
			w.probes = append(w.probes, probe)
		}
	}
	conditions := w.spec.count()
	w.cells = conditions*int64(len(plans)) + int64(len(w.probes))
	if w.cells > MaxCells {
		return w // Its bytes could overflow.
	}
	for _, plan := range plans {
		w.bytes += w.sizes[plan.ID] * conditions
	}
	for _, probe := range w.probes {
		w.bytes += w.sizes[probe.Plan]
	}
	return w
}

func tooLarge(format string, args ...any) *refusal.Error {
	return refusal.New(refusal.LimitExceeded, "This run is too large. "+format, args...)
}

// remedy names a lower stress only if that alone is enough.
func remedy(fixes []refusal.Fix) string {
	if len(fixes) > 0 && len(fixes[0].Set) == 1 && fixes[0].Set["stress"] != nil {
		return fmt.Sprintf("Set stress: %d, or name fewer plans or items.", fixes[0].Set["stress"])
	}
	return "Name fewer plans, conditions or items."
}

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

func cutShards(g *doc.Grid, sizes map[string]int64) []doc.Shard {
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

package seal

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// LessStress returns the fix that lowers a request's stress to 1 or 0.
func LessStress(to int) refusal.Fix {
	says := "Try one mishap at a time, and no pairs of them."
	if to == 0 {
		says = "Try only the required conditions, and no further mishaps."
	}
	return refusal.Fix{ID: fmt.Sprint("stress-", to), Says: says, Set: map[string]any{"stress": to}}
}

// fixes returns the changes with which a run that is too large would fit.
// Those that give up the least come first.
func fixes(s *doc.Snapshot, plans []*doc.Plan, allProbes []doc.Condition, stress int) (found []refusal.Fix) {
	for lower := stress - 1; lower >= 0; lower-- {
		if fits(s, plans, allProbes, lower) {
			found = append(found, LessStress(lower))
			break
		}
	}
	if fewer, ok := fewerPlans(s, plans, allProbes, stress); ok {
		found = append(found, fewer)
	}
	if found != nil {
		return found
	}
	if fewer, ok := fewerPlans(s, plans, allProbes, 0); ok {
		fewer.Says += " " + LessStress(0).Says
		fewer.Set["stress"] = 0
		return []refusal.Fix{fewer}
	}
	bare := *s
	bare.Request.Conditions = nil
	if !fits(&bare, plans, allProbes, 0) {
		return nil
	}
	return []refusal.Fix{{
		ID: "no-conditions", Says: "Drop the required conditions, and test each plan only with nothing going wrong.",
		Set: map[string]any{"stress": 0, "conditions": []string{}},
	}}
}

func fits(s *doc.Snapshot, plans []*doc.Plan, allProbes []doc.Condition, stress int) bool {
	w := estimate(s, plans, allProbes, stress)
	return w.cells <= MaxCells && w.bytes <= MaxJournalBytes
}

// mostNamed bounds the plans that a fix names. A failure must fit in a task's error, which holds 16 KiB.
const mostNamed = 10

// fewerPlans returns the fix that keeps only the best plans of single suppliers, which are the ones that a request can name.
func fewerPlans(s *doc.Snapshot, plans []*doc.Plan, allProbes []doc.Condition, stress int) (refusal.Fix, bool) {
	singles := slices.DeleteFunc(slices.Clone(plans), func(p *doc.Plan) bool { return s.Source.Supplier(p.ID) == nil })
	slices.SortStableFunc(singles, func(a, b *doc.Plan) int {
		return cmp.Or(cmp.Compare(lateOrders(a), lateOrders(b)), cmp.Compare(a.Quoted(), b.Quoted()))
	})
	kept := sort.Search(min(len(singles), mostNamed), func(i int) bool { return !fits(s, singles[:i+1], allProbes, stress) })
	if kept == 0 {
		return refusal.Fix{}, false
	}
	names := make([]string, kept)
	for i := range names {
		names[i] = singles[i].ID
	}
	says := fmt.Sprintf("Test only buying everything from one supplier, with no fallbacks: %s.", words.List(names))
	return refusal.Fix{ID: "fewer-plans", Says: says, Set: map[string]any{"plans": names}}, true
}

func lateOrders(p *doc.Plan) (late int) {
	for _, id := range p.Start {
		if p.Order(id).ArriveBy == 0 {
			late++
		}
	}
	return late
}

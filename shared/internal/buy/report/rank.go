package report

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Ranked returns a report's plans from best to worst: those that qualify, then those that buy more
// optional items or the ones listed first, then by quoted total, fewer missed cells, more met cells and the lower ID.
func Ranked(r *doc.Report) []*doc.PlanReport {
	position := map[string]int{}
	for i, item := range r.Request.Items {
		position[item.Name] = i
	}
	// Of two plans that leave out equally many, the one that leaves out a later item is better.
	laterFirst := func(a, b string) int { return cmp.Compare(position[b], position[a]) }
	ranked := make([]*doc.PlanReport, len(r.Plans))
	for i := range r.Plans {
		ranked[i] = &r.Plans[i]
	}
	slices.SortFunc(ranked, func(a, b *doc.PlanReport) int {
		switch {
		case a.Qualifies && !b.Qualifies:
			return -1
		case b.Qualifies && !a.Qualifies:
			return 1
		}
		return cmp.Or(
			cmp.Compare(len(a.LeftOut), len(b.LeftOut)),
			slices.CompareFunc(a.LeftOut, b.LeftOut, laterFirst),
			cmp.Compare(a.Quoted, b.Quoted),
			cmp.Compare(missed(a), missed(b)),
			cmp.Compare(b.Required.Met+b.Stress.Met, a.Required.Met+a.Stress.Met),
			cmp.Compare(a.ID, b.ID))
	})
	return ranked
}

func missed(p *doc.PlanReport) int { return p.Required.Missed + p.Stress.Missed }

// choose names the recommended plan, and the most robust of those that buy the same items.
// A plan that buys less has less that can go wrong, so it is not compared.
func choose(r *doc.Report) {
	ranked := Ranked(r)
	if len(ranked) == 0 || !ranked[0].Qualifies {
		return
	}
	best, sturdiest := ranked[0], ranked[0]
	r.Recommended, r.ExpiresAt = &best.ID, best.ExpiresAt
	for _, p := range ranked {
		if p.Qualifies && p.Stress.Met > sturdiest.Stress.Met && slices.Equal(p.LeftOut, best.LeftOut) {
			sturdiest = p
		}
	}
	if sturdiest != best {
		r.MostRobust = &doc.Alternative{Plan: sturdiest.ID, ExtraCost: sturdiest.Quoted - best.Quoted}
	}
}

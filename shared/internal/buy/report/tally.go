package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// How many results and groups a plan's report lists.
const (
	maxResults = 50
	maxGroups  = 60
)

type tally struct {
	doc.PlanReport
	asQuoted doc.Cell
	// first holds the first cell in which the buyer strayed, and the first that is half bought.
	first  format1.Firsts
	groups map[string]int
}

// Severity ranks outcomes from met, at 0, to the worst.
func Severity(o doc.Outcome) int {
	return slices.Index([]doc.Outcome{doc.Met, doc.Stopped, doc.Missed, doc.Unverified}, o)
}

func (t *tally) add(c *doc.Condition, cell *doc.Cell) {
	result := func() doc.Result {
		return doc.Result{Condition: c.ID, Outcome: cell.Outcome, Why: cell.Why, Spend: cell.Spend}
	}
	t.WorstSpend = max(t.WorstSpend, cell.Spend)
	if cell.Unbought != "" {
		if t.HalfBought++; t.HalfBought == 1 {
			t.first.HalfBought = *cell
		}
	}
	if len(c.Disruptions) == 1 && (cell.Outcome == doc.Stopped || cell.Outcome == doc.Missed) {
		if d := c.Disruptions[0]; d.Kind == doc.PaymentDeclined || d.Kind == doc.StockOut && d.Left == 0 {
			t.SinglePoints = append(t.SinglePoints, doc.SinglePoint{Supplier: d.Supplier, Item: d.Item, Condition: c.ID})
		}
	}
	if c.Role == doc.Required {
		if c.ID == doc.AsQuoted {
			t.asQuoted = *cell
		}
		t.Required.Add(cell.Outcome)
		t.Results = append(t.Results, result())
		return
	}
	t.Stress.Add(cell.Outcome)
	id := c.Group()
	n, ok := t.groups[id]
	if !ok {
		if t.groups == nil {
			t.groups = map[string]int{}
		}
		n, t.groups[id] = len(t.Groups), len(t.Groups)
		t.Groups = append(t.Groups, doc.Group{ID: id, Example: result()})
	}
	group := &t.Groups[n]
	group.Counts.Add(cell.Outcome)
	if Severity(cell.Outcome) > Severity(group.Example.Outcome) {
		group.Example = result()
	}
}

func (t *tally) close() {
	first := func(r doc.Result) int {
		if r.Condition == doc.AsQuoted {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(t.Results, func(a, b doc.Result) int {
		return cmp.Or(Severity(b.Outcome)-Severity(a.Outcome), first(a)-first(b))
	})
	// A single disruption that defeats a plan says more than the pairs that include it.
	slices.SortStableFunc(t.Groups, func(a, b doc.Group) int {
		aFails, bFails := min(1, Severity(a.Example.Outcome)), min(1, Severity(b.Example.Outcome))
		return cmp.Or(bFails-aFails, strings.Count(a.ID, "+")-strings.Count(b.ID, "+"), Severity(b.Example.Outcome)-Severity(a.Example.Outcome))
	})
	t.MoreResults, t.MoreGroups = max(0, len(t.Results)-maxResults), max(0, len(t.Groups)-maxGroups)
	t.Results = slices.Clone(t.Results[:len(t.Results)-t.MoreResults])
	t.Groups, t.groups = slices.Clone(t.Groups[:len(t.Groups)-t.MoreGroups]), nil
	if t.asQuoted.Outcome != doc.Met {
		t.SinglePoints = nil // It fails with or without them.
	}
}

// addBreakingPoint records a pair of probes, if the plan survives the first and not the second.
func (t *tally) addBreakingPoint(s *doc.Snapshot, holds, breaks *doc.Condition, within, beyond *doc.Cell) {
	d, next := holds.Disruptions[0], breaks.Disruptions[0]
	if within.Outcome != doc.Met || within.Fallbacks > 0 || within.Struck == 0 ||
		beyond.Outcome == doc.Unverified || beyond.Outcome == doc.Met && beyond.Fallbacks == 0 {
		return
	}
	point := doc.BreakingPoint{Kind: d.Kind, Supplier: d.Supplier, Item: d.Item, Holds: holds.ID, Breaks: breaks.ID, Beyond: beyond.Outcome}
	step := money.Currency{Digits: s.Currency.Digits}.Decimal(1)
	switch {
	case d.Kind == doc.LateDelivery && next.Delay == d.Delay+1:
		point.Slack = &d.Delay
	case d.Kind == doc.PriceRise && d.To != "" && next.To.Compare(d.To.Plus(step)) <= 0:
		point.Price = d.To
	default:
		return
	}
	t.BreakingPoints = append(t.BreakingPoints, point)
}

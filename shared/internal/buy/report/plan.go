package report

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
)

// report returns the facts about a plan that every version of the evidence has.
func (t *tally) report(s *doc.Snapshot, v *verify.Verifier, p *doc.Plan, r *doc.Report) doc.PlanReport {
	t.ID, t.Hash, t.Claim, t.Quoted, t.Cap = p.ID, p.Hash, p.Claim, p.Quoted(), p.Cap
	t.Qualifies = r.Complete && t.first.Strayed.Strayed == "" && t.Required.Met == t.Required.Total()
	if t.Spend = t.asQuoted.Spend; !t.asQuoted.Arrival.IsZero() {
		t.Arrival = &t.asQuoted.Arrival
	}
	orderBy := v.OrderBy(p)
	t.OrderBy, t.ExpiresAt = s.Zone("").Time(orderBy), r.ExpiresAt
	if s.Request.OrderNow && orderBy.UTC().Before(t.ExpiresAt) {
		t.ExpiresAt = orderBy.UTC()
	}
	for i := range p.Orders {
		if id := p.Orders[i].ID; slices.Contains(p.Start, id) {
			t.Orders = append(t.Orders, itemise(s, v, p.Order(id)))
		}
	}
	slices.SortStableFunc(t.BreakingPoints, func(a, b doc.BreakingPoint) int {
		if a.Slack != nil && b.Slack != nil {
			return cmp.Compare(*a.Slack, *b.Slack)
		}
		return cmp.Compare(a.Kind, b.Kind)
	})
	return t.PlanReport
}

func itemise(s *doc.Snapshot, v *verify.Verifier, o *doc.Order) doc.OrderReport {
	supplier, bill := s.Source.Supplier(o.Supplier), v.Bill(o, s.Request.OrderAt.Add(2*doc.Pace))
	r := doc.OrderReport{
		ID: o.ID, Supplier: o.Supplier, Shipping: bill.Shipping, Tax: bill.Tax, TaxIncluded: supplier.Terms.Tax != "",
		Total: bill.Total, Cap: o.Cap, Arrives: s.Zone("").Time(bill.Arrives),
	}
	for i, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		r.Lines = append(r.Lines, doc.LineReport{
			Line: line, SKU: offer.SKU, Title: offer.Title, URL: offer.URL, Units: line.Quantity * offer.Pack, Each: bill.Each[i], Amount: bill.Lines[i],
		})
	}
	return r
}

// addLaterFacts adds to a plan's report the facts that the first version gave only in sentences.
func (t *tally) addLaterFacts(s *doc.Snapshot, p *doc.Plan, r *doc.PlanReport) {
	r.StrayedIn, r.Untaxed = t.first.Strayed.Condition, untaxed(s, p)
	if cell := &t.first.HalfBought; t.HalfBought > 0 {
		r.HalfBoughtIn = &doc.HalfBasket{Condition: cell.Condition, Spend: cell.Spend, UnboughtCount: cell.UnboughtCount, UnboughtItems: cell.UnboughtItems}
	}
	bought := unitsBought(s, p, p.Start)
	for _, item := range s.Request.Items {
		if units := bought[item.Name]; units > item.Quantity {
			r.Surplus = append(r.Surplus, doc.Surplus{Item: item.Name, Units: units, Needed: item.Quantity})
		}
	}
	for _, f := range p.Fallbacks {
		r.FallbackFacts = append(r.FallbackFacts, FallbackFacts(s, p, f))
	}
}

// FallbackFacts returns what one of a plan's fallbacks comes to.
func FallbackFacts(s *doc.Snapshot, p *doc.Plan, f doc.Fallback) doc.FallbackReport {
	facts := doc.FallbackReport{Fallback: f, Supplier: p.Orders[p.Index(f.Order)].Supplier}
	for _, id := range f.Add {
		o := &p.Orders[p.Index(id)]
		facts.Quoted, facts.Cap = facts.Quoted.Plus(o.Quoted), min(facts.Cap.Plus(o.Cap), p.Cap)
	}
	bought := unitsBought(s, p, f.Add)
	facts.Whole = !slices.ContainsFunc(s.Request.Items, func(item doc.Item) bool { return bought[item.Name] < item.Quantity })
	return facts
}

// unitsBought returns the units of each item in some of a plan's orders.
func unitsBought(s *doc.Snapshot, p *doc.Plan, ids []doc.OrderID) map[string]int64 {
	units := map[string]int64{}
	for _, id := range ids {
		o := p.Order(id)
		supplier := s.Source.Supplier(o.Supplier)
		for _, line := range o.Lines {
			units[line.Item] += line.Quantity * supplier.Offer(line.Offer).Pack
		}
	}
	return units
}

// untaxed names the suppliers with no tax rate from which some plans or their fallbacks buy.
func untaxed(s *doc.Snapshot, plans ...*doc.Plan) []string {
	var names []string
	for _, p := range plans {
		for i := range p.Orders {
			if name := p.Orders[i].Supplier; s.Source.Supplier(name).Terms.Tax == "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

package report

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
)

// report returns the facts about a plan that every version of the evidence has.
func (t *tally) report(s *doc.Snapshot, v *verify.Verifier, p *doc.Plan, r *doc.Report) doc.PlanReport {
	t.ID, t.Hash, t.Rationale, t.Quoted, t.Cap = p.ID, p.Hash, p.Rationale, p.Quoted(), p.Cap
	t.Qualifies = r.Complete && t.first.Strayed.Strayed == "" && t.Required.Met == t.Required.Total()
	if t.Spend = t.asQuoted.Spend; !t.asQuoted.Arrival.IsZero() {
		t.Arrival = &t.asQuoted.Arrival
	}
	orderBy := v.OrderBy(p)
	t.OrderBy, t.ExpiresAt = s.Zone("").Time(orderBy), r.ExpiresAt
	if s.Request.OrderNow && orderBy.UTC().Before(t.ExpiresAt) {
		t.ExpiresAt = orderBy.UTC()
	}
	paid := s.PaidAt(0)
	extras := ExtraUnits(s, v, p, p.Start, nil, paid)
	for i := range p.Orders {
		if id := p.Orders[i].ID; slices.Contains(p.Start, id) {
			o := p.Order(id)
			t.Orders = append(t.Orders, itemise(s, o, v.Bill(o, paid), extras[id]))
		}
	}
	if s.Rules != doc.FirstRules {
		t.LeftOut = leftOut(s, p, &t.asQuoted)
	}
	slices.SortStableFunc(t.BreakingPoints, func(a, b doc.BreakingPoint) int {
		if a.Slack != nil && b.Slack != nil {
			return cmp.Compare(*a.Slack, *b.Slack)
		}
		return cmp.Compare(a.Kind, b.Kind)
	})
	return t.PlanReport
}

// leftOut names the optional items that a plan does not order. It also names those that a plan
// orders and then goes without even as quoted, so that they cannot raise its rank. It is never nil.
func leftOut(s *doc.Snapshot, p *doc.Plan, asQuoted *doc.Cell) []string {
	names, bought := []string{}, unitsBought(s, p, p.Start)
	for _, item := range s.Request.Items {
		lost := asQuoted.Outcome == doc.Met && slices.Contains(asQuoted.LostItems, item.Name)
		if item.Optional && (bought[item.Name] < item.Quantity || lost) {
			names = append(names, item.Name)
		}
	}
	return names
}

func itemise(s *doc.Snapshot, o *doc.Order, bill verify.Bill, extras []int64) doc.OrderReport {
	supplier := s.Source.Supplier(o.Supplier)
	r := doc.OrderReport{
		ID: o.ID, Supplier: o.Supplier, Choice: bill.Choice, Discount: bill.Discount,
		Shipping: bill.Shipping, Tax: bill.Tax, TaxIncluded: supplier.Terms.Tax != "" || bill.Quoted, Other: bill.Other,
		Total: bill.Total, TotalFrom: TotalFrom(s, supplier, &bill), Cap: o.Cap, Arrives: s.Zone("").Time(bill.Arrives),
	}
	for i, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		r.Lines = append(r.Lines, doc.LineReport{
			Line: line, SKU: offer.SKU, Title: offer.Title, URL: offer.URL,
			Units: line.Quantity * offer.Pack, Extra: extras[i], Each: bill.Each[i], Amount: bill.Lines[i],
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
	added := unitsBought(s, p, f.Add)
	var started, dropped map[string]int64
	if s.Request.HasOptional() {
		started, dropped = unitsBought(s, p, p.Start), unitsBought(s, p, f.Drop)
	}
	facts.Whole = len(f.Add) > 0
	for _, item := range s.Request.Items {
		switch {
		case item.Optional && started[item.Name] == 0:
		case item.Optional && added[item.Name] < min(dropped[item.Name], item.Quantity):
			facts.GoesWithout = append(facts.GoesWithout, item.Name)
		case added[item.Name] < item.Quantity:
			facts.Whole = false
		}
	}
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

// untaxed names the suppliers with no tax rate from which some plans or their fallbacks buy without a quote.
func untaxed(s *doc.Snapshot, plans ...*doc.Plan) []string {
	var names []string
	for _, p := range plans {
		for i := range p.Orders {
			o, supplier := &p.Orders[i], s.Source.Supplier(p.Orders[i].Supplier)
			if supplier.Terms.Tax == "" && (len(supplier.Quotes) == 0 || supplier.Quote(p.Order(o.ID).Lines, o.Choice) == nil) {
				names = append(names, supplier.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

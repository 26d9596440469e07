package report

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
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

// ExtraUnits returns, for each line of some of a plan's orders, how many of its units could be left
// out for a cheaper line that still covers the need. The orders are paid at an instant, and replace
// those in dropped, if any. The first rules know no extra units, so every count is then 0.
func ExtraUnits(s *doc.Snapshot, v *verify.Verifier, p *doc.Plan, ids, dropped []doc.OrderID, paid calendar.Instant) map[doc.OrderID][]int64 {
	spare, replaced := unitsBought(s, p, ids), unitsBought(s, p, dropped)
	for item := range spare {
		need := s.Need(item).Quantity
		if len(dropped) > 0 {
			need = min(need, replaced[item]) // The orders that stand supply the rest.
		}
		spare[item] -= need
	}
	extras := map[doc.OrderID][]int64{}
	for _, id := range ids {
		extras[id] = make([]int64, len(p.Order(id).Lines))
	}
	if s.Rules == doc.FirstRules {
		return extras
	}
	// When two suppliers share an item, its spare units are first counted where the plan's rationale has them.
	for _, listed := range [...]bool{true, false} {
		for _, id := range ids {
			o := p.Order(id)
			for i, line := range o.Lines {
				if spare[line.Item] > 0 && hasExtra(p, o.Supplier, line.Item) == listed {
					extras[id][i] = extraIn(s, v, o.Supplier, line, spare[line.Item], paid)
					spare[line.Item] -= extras[id][i]
				}
			}
		}
	}
	return extras
}

func hasExtra(p *doc.Plan, supplier, item string) bool {
	extras := p.Rationale.Extras
	return extras != nil && slices.ContainsFunc(extras.Units, func(e doc.Extra) bool { return e.Supplier == supplier && e.Item == item })
}

// extraIn returns how many units a line holds beyond the cheapest line that has at most spare units fewer.
func extraIn(s *doc.Snapshot, v *verify.Verifier, supplier string, line doc.Line, spare int64, paid calendar.Instant) int64 {
	offer := s.Source.Supplier(supplier).Offer(line.Offer)
	units := line.Quantity * offer.Pack
	if spare >= units {
		return units
	}
	// The cheapest quantity is the least that covers the need, or the start of a price break above it.
	least := offer.Covering(units - spare)
	candidates := []doc.Line{line}
	for _, price := range slices.Backward(offer.Prices) {
		if quantity := max(least, offer.RoundUp(price.From)); quantity < candidates[len(candidates)-1].Quantity {
			candidates = append(candidates, doc.Line{Item: line.Item, Offer: line.Offer, Quantity: quantity})
		}
	}
	costs := v.Bill(&doc.Order{Supplier: supplier, Lines: candidates}, paid).Lines
	cheapest := candidates[slices.Index(costs, slices.Min(costs))]
	return (line.Quantity - cheapest.Quantity) * offer.Pack
}

package verify

import (
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// OrderBy returns the last instant at which a plan could begin and still miss
// no cut-off, no sale and no deadline that it, or one of its fallbacks, meets
// when it begins at the request's order time.
func (v *Verifier) OrderBy(p *doc.Plan) calendar.Instant {
	request := &v.snapshot.Request
	slack := int(request.Deadline - request.OrderAt)
	for o := range p.All() {
		paid, delay := request.OrderAt.Add(4*doc.Pace), int64(0)
		if slices.Contains(p.Start, o.ID) {
			paid, delay = request.OrderAt.Add(2*doc.Pace), v.requiredDelay(o)
		}
		if worse := v.worseIfLater(o, paid, delay); worse(slack) {
			slack = sort.Search(slack, worse) - 1
		}
		if v.snapshot.Rules != doc.FirstRules {
			slack = v.beforeCostlySale(o, paid, slack)
		}
	}
	return request.OrderAt.Add(int64(slack))
}

// beforeCostlySale shortens slack to end before a sale begins that would take o
// below its minimum order, or below a threshold that is worth more than the sale.
func (v *Verifier) beforeCostlySale(o *doc.Order, paid calendar.Instant, slack int) int {
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	var starts []calendar.Instant
	for _, line := range o.Lines {
		if sale := supplier.Offer(line.Offer).Sale; sale != nil && sale.From > paid && sale.From <= paid.Add(int64(slack)) {
			starts = append(starts, sale.From)
		}
	}
	if starts == nil {
		return slack
	}
	slices.Sort(starts)
	was, minimum := v.Bill(o, paid), supplier.Terms.MinimumOrder
	for _, start := range slices.Compact(starts) {
		if is := v.Bill(o, start); is.Total > was.Total || is.Goods < minimum && was.Goods >= minimum {
			return int(start-paid) - 1
		}
	}
	return slack
}

// requiredDelay returns the longest delay of o that the request requires a plan to survive. A plan survives any delay
// of an order that holds only optional items, unless there are no others.
func (v *Verifier) requiredDelay(o *doc.Order) (seconds int64) {
	items := v.snapshot.Request.Items
	if !v.allOptional && !slices.ContainsFunc(o.Lines, func(line doc.Line) bool { return !items[v.snapshot.Item(line.Item)].Optional }) {
		return 0
	}
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	for _, d := range v.snapshot.Request.Conditions {
		aimed := func(line doc.Line) bool { return d.Item == "" || supplier.Offer(line.Offer).Serves(d.Item) }
		if d.Kind == doc.LateDelivery && (d.Supplier == "" || d.Supplier == o.Supplier) && slices.ContainsFunc(o.Lines, aimed) {
			seconds = max(seconds, d.Delay)
		}
	}
	return seconds
}

// worseIfLater returns a test of whether paying o some seconds later is worse: dearer, past a cut-off, or newly too
// late with or without a delay.
func (v *Verifier) worseIfLater(o *doc.Order, paid calendar.Instant, delay int64) func(seconds int) bool {
	s := v.snapshot
	supplier := s.Source.Supplier(o.Supplier)
	terms := &supplier.Terms
	t, _ := newTally(terms, o.Choice)
	return func(seconds int) bool {
		later := paid.Add(int64(seconds))
		return slices.ContainsFunc(o.Lines, func(line doc.Line) bool {
			offer := supplier.Offer(line.Offer)
			delivery, _, _ := t.shipping(offer)
			if terms.Cutoff != nil && delivery.Unit != doc.OnDate {
				then, _ := dispatch(s, terms, max(paid, offer.ShipsAt))
				if now, _ := dispatch(s, terms, max(later, offer.ShipsAt)); now.After(then) {
					return true
				}
			}
			was, is := arrival(s, terms, offer, delivery, paid), arrival(s, terms, offer, delivery, later)
			// A promised date cannot be met by an order that comes after it. The first version's evidence did not count that.
			if s.Version() > 1 && delivery.Unit == doc.OnDate && was > max(paid, offer.ShipsAt) && is > was {
				return true
			}
			passes := func(limit calendar.Instant) bool { return was <= limit && is > limit }
			return passes(s.Request.Deadline) || passes(s.Request.Deadline.Add(-delay)) ||
				v.market.price(offer, line.Quantity, later).Cmp(v.market.price(offer, line.Quantity, paid)) > 0
		})
	}
}

package planner

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func (m *market) bill(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line, round int) pricing.Bill {
	bill, _ := pricing.Order(m.Snapshot, supplier, choice, lines, m.PaidAt(round))
	return bill
}

func capFor(s *doc.Snapshot, quoted money.Amount) money.Amount {
	return min(quoted.Plus(quoted.PercentDown(s.Request.PriceTolerance)), s.Request.Budget)
}

// newOrder prices and caps lines that are paid in a round. The order has no ID yet.
func newOrder(s *doc.Snapshot, supplier *doc.Supplier, choice doc.Choice, lines []doc.Line, round int) doc.Order {
	bill, arrives := pricing.Order(s, supplier, choice, lines, s.PaidAt(round))
	o := doc.Order{
		Supplier: supplier.Name, Endpoint: supplier.Terms.UCP, Cancellable: supplier.Terms.Cancellable,
		Choice: choice, Lines: lines, Quoted: bill.Total(&supplier.Terms),
	}
	o.Cap = capFor(s, o.Quoted)
	if round == 0 {
		// A sale may begin between the merchant's quote and the payment.
		early, _ := pricing.Order(s, supplier, choice, lines, s.Request.OrderAt)
		o.Cap = max(o.Cap, min(early.Total(&supplier.Terms), s.Request.Budget))
	}
	if arrives <= s.Request.Deadline {
		o.ArriveBy = s.Request.Deadline
	}
	return o
}

// cheapestChoice returns the cheapest way to order some lines so that they arrive in time, if there is
// one. It uses only codes that are usable. A tie goes to the earlier arrival, and then to using no code.
func cheapestChoice(s *doc.Snapshot, supplier *doc.Supplier, lines []doc.Line, round int, usable func(code string) bool) (best doc.Choice, found bool) {
	terms := &supplier.Terms
	codes := []*doc.Discount{nil}
	for n := range terms.Discounts {
		if d := &terms.Discounts[n]; usable(d.Code) {
			codes = append(codes, d)
		}
	}
	var least money.Amount
	var soonest calendar.Instant
	for _, way := range shippingWays(terms) {
		bill, arrives := pricing.Order(s, supplier, way.Choice(), lines, s.PaidAt(round))
		if arrives > s.Request.Deadline || slices.ContainsFunc(lines, func(line doc.Line) bool { return !way.Carries(supplier.Offer(line.Offer)) }) {
			continue
		}
		for _, bill.Code = range codes {
			if supplier.Refusal(lines, bill.Choice()) != nil {
				continue
			}
			bill.Adjustment = pricing.Adjustment(s, supplier, bill.Choice(), lines)
			if bill.Code != nil && bill.Discount() == 0 && bill.Adjustment == 0 {
				continue // The code saves nothing, and would only avoid the shop's quote for the order without it.
			}
			if total := bill.Total(terms); !found || total < least || total == least && arrives < soonest {
				best, found, least, soonest = bill.Choice(), true, total, arrives
			}
		}
	}
	return best, found
}

// shippingWays returns the ways to order under some terms that use no code.
func shippingWays(t *doc.Terms) []pricing.Way {
	return pricing.Ways(&doc.Terms{ShippingOptions: t.ShippingOptions})
}

func orderID(position int) doc.OrderID { return doc.OrderID(fmt.Sprint("o", position+1)) }

func plainPlan(s *doc.Snapshot, id string, rationale doc.Rationale, orders []doc.Order) *doc.Plan {
	p := &doc.Plan{Format: doc.PlanFormat, ID: id, Snapshot: s.Hash, Rationale: rationale, Orders: orders}
	for i := range orders {
		orders[i].ID = orderID(i)
		p.Start = append(p.Start, orders[i].ID)
		p.Cap = min(p.Cap.Plus(orders[i].Cap), s.Request.Budget)
	}
	return p
}

func (m *market) orders(r solve.Result, round int) []doc.Order {
	orders := make([]doc.Order, len(r.Orders))
	for i, o := range r.Orders {
		orders[i] = newOrder(m.Snapshot, o.Supplier, o.Choice, o.Lines, round)
	}
	return orders
}

package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// findOrder returns the order that a person means by an id or by a supplier's name. A name means the supplier's order
// that waits to be settled; or else the one that was started or that a fallback now calls for; or else any in the plan.
func findOrder(basis *receipt.Basis, facts *receipt.Facts, name string) (*doc.Order, error) {
	plan := basis.Plan
	if plan.Index(doc.OrderID(name)) >= 0 {
		return plan.Order(doc.OrderID(name)), nil
	}
	due := dueByFallback(plan, facts)
	var open, likely, all, choices []*doc.Order
	for order := range plan.All() {
		now, taken := facts.Order(order.ID)
		if taken || due[order.ID] {
			choices = append(choices, order)
		}
		if !strings.EqualFold(order.Supplier, strings.TrimSpace(name)) {
			continue
		}
		all = append(all, order)
		if taken || due[order.ID] {
			likely = append(likely, order)
		}
		if now.Open() {
			open = append(open, order)
		}
	}
	for _, found := range [][]*doc.Order{open, likely, all} {
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			why := refusal.New(refusal.InvalidInput, "Plan %s has %d orders with %s.", plan.ID, len(found), found[0].Supplier)
			return nil, listOrders(why, basis, found).Then("Give the id of the one that you mean.")
		}
	}
	why := refusal.New(refusal.NotFound, "Plan %s of run %s has no order or supplier called %.100q.", plan.ID, basis.Brief.Run, name)
	return nil, listOrders(why, basis, choices).Then("Give one of these ids.")
}

func listOrders(why *refusal.Error, basis *receipt.Basis, orders []*doc.Order) *refusal.Error {
	const most = 20
	for _, o := range orders[:min(len(orders), most)] {
		says := fmt.Sprintf("%s is %s from %s, planned at %s.", o.ID, receipt.SayGoods(basis.Goods(o)), o.Supplier, basis.Snapshot.Currency.Format(o.Quoted))
		why.Problems = append(why.Problems, refusal.Problem{Message: says})
	}
	return why
}

// dueByFallback returns the orders that fallbacks add in place of orders that are known not to be paid.
func dueByFallback(plan *doc.Plan, facts *receipt.Facts) map[doc.OrderID]bool {
	due := map[doc.OrderID]bool{}
	for i := range plan.Fallbacks {
		f := &plan.Fallbacks[i]
		if _, taken := facts.Order(f.Order); taken && !isBlocked(f, facts) {
			for _, id := range f.Add {
				due[id] = true
			}
		}
	}
	return due
}

// isBlocked reports whether a fallback drops an order that is paid or may be.
func isBlocked(f *doc.Fallback, facts *receipt.Facts) bool {
	return slices.ContainsFunc(f.Drop, func(id doc.OrderID) bool {
		now, _ := facts.Order(id)
		return now.Open() || now.Outcome == merchant.Applied
	})
}

// questionOrder asks for confirmation before an order is marked as paid, if paid or open orders already cover one of
// its items. The person may have meant another order, and somebody might still buy an open one.
func questionOrder(basis *receipt.Basis, facts *receipt.Facts, order *doc.Order) error {
	for _, item := range basis.Snapshot.Request.Items {
		if unitsOf(basis, order, item.Name) == 0 {
			continue
		}
		var held int64
		var holder *receipt.OrderFacts
		for _, other := range facts.Orders {
			units := unitsOf(basis, other.Order, item.Name)
			if units == 0 || !other.Open() && other.Outcome != merchant.Applied {
				continue
			}
			held += units
			if holder == nil || other.Open() {
				holder = &other
			}
		}
		if holder != nil && held >= item.Quantity {
			return sameGoods(order, holder)
		}
	}
	return nil
}

func unitsOf(basis *receipt.Basis, order *doc.Order, item string) (units int64) {
	for _, goods := range basis.Goods(order) {
		if goods.Item == item {
			units += goods.Units
		}
	}
	return units
}

func sameGoods(order *doc.Order, other *receipt.OrderFacts) error {
	const confirm = "If you bought both, confirm it: --confirm at the command line."
	state := "paid"
	if other.Open() {
		state = "not settled"
	}
	why := refusal.New(refusal.OrderQuestioned, "Order %s with %s is for the same goods as order %s with %s, which is %s.", order.ID, order.Supplier, other.ID, other.Supplier, state)
	if !other.Open() && !other.Settled {
		return why.Then(confirm)
	}
	return why.Then("If you bought it instead, first settle %s as not paid. %s", other.ID, confirm)
}

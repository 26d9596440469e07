package planner

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Wanted is an order as somebody asks for it.
type Wanted struct {
	Supplier string
	Lines    []doc.Line
}

// Draft makes a plan of somebody's orders, which are paid as listed. It prices
// and caps them as [Propose] would, and adds no fallbacks. An error says how to
// mend the orders. Whether they are in stock, in time and within the budget is
// left for a world to find out.
func Draft(s *doc.Snapshot, id string, by doc.Proposer, orders []Wanted) (*doc.Plan, error) {
	if id == "" {
		return nil, fmt.Errorf("the plan has no id; give it a short name, such as %q", "split")
	}
	priced := make([]doc.Order, len(orders))
	for i, wanted := range orders {
		supplier := s.Source.Supplier(wanted.Supplier)
		if err := checkWanted(s, supplier, wanted); err != nil {
			return nil, fmt.Errorf("order %d: %w", i+1, err)
		}
		priced[i] = newOrder(s, supplier, doc.Choice{}, slices.Clone(wanted.Lines), 0)
	}
	p := plainPlan(s, id, doc.Claim{By: by}, priced)
	if err := p.Check(s); err != nil {
		// Each line has been checked, so what remains is an item bought short.
		return nil, fmt.Errorf("%w; add a line for the rest, since a plan must buy every item in full", err)
	}
	return p, nil
}

// checkWanted finds what [doc.Plan.Check] would in one order, before it is priced, and names the remedy.
func checkWanted(s *doc.Snapshot, supplier *doc.Supplier, wanted Wanted) error {
	if supplier == nil {
		return fmt.Errorf("%q sells none of the items; the suppliers are %s", wanted.Supplier,
			names(s.Source.Suppliers, func(s doc.Supplier) string { return s.Name }))
	}
	if len(wanted.Lines) == 0 {
		return fmt.Errorf("it has no lines; add one, or leave out the order from %s", supplier.Name)
	}
	for _, line := range wanted.Lines {
		switch o := supplier.Offer(line.Offer); {
		case s.Item(line.Item) < 0:
			return fmt.Errorf("%q is not in the request; its items are %s", line.Item, names(s.Request.Items, func(item doc.Item) string { return item.Name }))
		case o == nil:
			return fmt.Errorf("%s has no offer %q; %s", supplier.Name, line.Offer, offersFor(supplier, line.Item))
		case !o.Serves(line.Item):
			return fmt.Errorf("offer %q will not do for %q; %s", line.Offer, line.Item, offersFor(supplier, line.Item))
		case line.Quantity < 1 || line.Quantity > s.Most(supplier, o):
			return fmt.Errorf("the request has no use for %d of %q; order from %d to %d", line.Quantity, line.Offer, o.RoundUp(1), s.Most(supplier, o))
		case line.Quantity != o.RoundUp(line.Quantity):
			return fmt.Errorf("%q cannot be ordered in a quantity of %d; %d would do", line.Offer, line.Quantity, o.RoundUp(line.Quantity))
		}
	}
	return nil
}

// offersFor says which of a supplier's offers will do for an item.
func offersFor(supplier *doc.Supplier, item string) string {
	offers := slices.DeleteFunc(slices.Clone(supplier.Offers), func(o doc.Offer) bool { return !o.Serves(item) })
	if len(offers) == 0 {
		return fmt.Sprintf("buy %q from another supplier", item)
	}
	return fmt.Sprintf("for %q it has %s", item, names(offers, func(o doc.Offer) string { return o.ID }))
}

// names lists some things by their quoted names.
func names[T any](things []T, name func(T) string) string {
	list := make([]string, len(things))
	for i, thing := range things {
		list[i] = fmt.Sprintf("%q", name(thing))
	}
	return doc.List(list)
}

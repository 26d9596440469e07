package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Wanted is an order as somebody asks for it.
type Wanted struct {
	Supplier string
	doc.Choice
	Lines []doc.Line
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
		err := checkWanted(s, supplier, wanted)
		if err == nil {
			err = checkChoice(supplier, wanted, orders[:i])
		}
		if err != nil {
			return nil, fmt.Errorf("order %d: %w", i+1, err)
		}
		priced[i] = newOrder(s, supplier, wanted.Choice, slices.Clone(wanted.Lines), 0)
	}
	p := plainPlan(s, id, doc.Rationale{By: by}, priced)
	if err := p.Check(s); err != nil {
		// Each line has been checked, so what remains is an item bought short.
		if s.Request.HasOptional() {
			return nil, fmt.Errorf("%w; a plan must buy every item in full, unless it is optional and left out altogether", err)
		}
		return nil, fmt.Errorf("%w; add a line for the rest, since a plan must buy every item in full", err)
	}
	return p, checkNoExtras(s, p)
}

// Finish completes a drafted plan once it has its proposer's own fallbacks. Its rationale gets the extra units that it
// buys and the optional items that it leaves out. If it buys any optional item, it gets the fallbacks that go on
// without it. The work for that is small and bounded.
func Finish(s *doc.Snapshot, p *doc.Plan) (*doc.Plan, error) {
	if err := p.Check(s); err != nil {
		return nil, err
	}
	purchase := solve.Result{Orders: firstPurchase(s, p)}
	m := &market{Snapshot: s}
	if p.Rationale.Extras = m.extrasAsOrdered(purchase.Orders); !s.Request.HasOptional() {
		return p, nil
	}
	m = newMarket(context.Background(), s)
	bought := itemsOf(purchase)
	for _, item := range s.Request.Items {
		if !bought[item.Name] {
			p.Rationale.Omissions = append(p.Rationale.Omissions, m.omission(item.Name, nil))
		}
	}
	g := m.builderFor(p)
	g.coverOptional()
	p = assemble(s, p.ID, p.Rationale, g.start)
	return p, p.Check(s)
}

// builderFor returns a builder with the orders and fallbacks of a drafted plan, whose fallbacks have none of their own.
func (m *market) builderFor(p *doc.Plan) *builder {
	var start []doc.Order
	for _, id := range p.Start {
		start = append(start, *p.Order(id))
	}
	g := m.newBuilder(start, fallbackWork/8)
	for _, f := range p.Fallbacks {
		s := &swap{drop: []*node{g.start[slices.Index(p.Start, f.Order)]}}
		for _, id := range f.Add {
			s.add = append(s.add, &node{Order: *p.Order(id), supplier: m.Source.Supplier(p.Order(id).Supplier)})
		}
		s.lost = len(g.lacking(s))
		g.adopt(s, len(s.drop[0].fallbacks))
	}
	return g
}

// firstPurchase returns the orders that a checked plan places when nothing goes wrong.
func firstPurchase(s *doc.Snapshot, p *doc.Plan) (orders []solve.Order) {
	for _, id := range p.Start {
		o := p.Order(id)
		orders = append(orders, solve.Order{Supplier: s.Source.Supplier(o.Supplier), Choice: o.Choice, Lines: o.Lines})
	}
	return orders
}

func checkNoExtras(s *doc.Snapshot, p *doc.Plan) error {
	if !s.Request.NoExtraUnits {
		return nil
	}
	orders := firstPurchase(s, p)
	trimmed, _ := trim(s, orders)
	for k, o := range orders {
		for i, line := range o.Lines {
			if enough := trimmed[k].Lines[i].Quantity; enough == 0 {
				return fmt.Errorf("order %d: the request forbids extra units, and other lines cover %q; leave out the line for %q", k+1, line.Item, line.Offer)
			} else if enough < line.Quantity {
				return fmt.Errorf("order %d: the request forbids extra units; order %d of %q instead of %d", k+1, enough, line.Offer, line.Quantity)
			}
		}
	}
	return nil
}

// checkChoice checks the shipping option and the code of an order whose lines are valid, and names the remedy.
func checkChoice(supplier *doc.Supplier, wanted Wanted, earlier []Wanted) error {
	terms := &supplier.Terms
	way := pricing.WayOf(terms, wanted.Choice)
	others := func(list string) string {
		if list == "" {
			return "it has none, so leave that out"
		}
		return "it has " + list
	}
	sameCode := func(other Wanted) bool {
		return other.Supplier == wanted.Supplier && other.DiscountCode == wanted.DiscountCode
	}
	switch {
	case wanted.ShippingOption != "" && way.Option == nil:
		return fmt.Errorf("%s has no shipping option %q; %s", supplier.Name, wanted.ShippingOption, others(names(terms.ShippingOptions, func(o doc.ShippingOption) string { return o.Name })))
	case wanted.DiscountCode != "" && way.Code == nil:
		return fmt.Errorf("%s has no discount code %q; %s", supplier.Name, wanted.DiscountCode, others(names(terms.Discounts, func(d doc.Discount) string { return d.Code })))
	case wanted.DiscountCode != "" && slices.ContainsFunc(earlier, sameCode):
		return fmt.Errorf("another order from %s uses the code %q; use a code only once", supplier.Name, wanted.DiscountCode)
	}
	for _, line := range wanted.Lines {
		if !way.Carries(supplier.Offer(line.Offer)) {
			return fmt.Errorf("%q cannot be shipped by %q; choose another shipping option or another offer", line.Offer, wanted.ShippingOption)
		}
	}
	return nil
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
		case s.Request.NoExtraUnits && line.Quantity > o.Most(func(item string) int64 { return s.Need(item).Quantity }):
			return fmt.Errorf("the request forbids extra units; order %d of %q instead of %d", o.Covering(s.Need(line.Item).Quantity), line.Offer, line.Quantity)
		case line.Quantity < 1 || line.Quantity > s.Most(supplier, o):
			return fmt.Errorf("the request has no use for %d of %q; order from %d to %d", line.Quantity, line.Offer, o.RoundUp(1), s.Most(supplier, o))
		case line.Quantity != o.RoundUp(line.Quantity):
			return fmt.Errorf("%q cannot be ordered in a quantity of %d; %d would do", line.Offer, line.Quantity, o.RoundUp(line.Quantity))
		}
	}
	return nil
}

func offersFor(supplier *doc.Supplier, item string) string {
	offers := slices.DeleteFunc(slices.Clone(supplier.Offers), func(o doc.Offer) bool { return !o.Serves(item) })
	if len(offers) == 0 {
		return fmt.Sprintf("buy %q from another supplier", item)
	}
	return fmt.Sprintf("for %q it has %s", item, names(offers, func(o doc.Offer) string { return o.ID }))
}

func names[T any](things []T, name func(T) string) string {
	list := make([]string, len(things))
	for i, thing := range things {
		list[i] = fmt.Sprintf("%q", name(thing))
	}
	return words.List(list)
}

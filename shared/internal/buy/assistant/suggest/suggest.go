// Package suggest turns the plans that a model or an assistant suggests into
// real ones. A suggestion can only name offers: every price, cap, address and
// date comes from the snapshot. The package calls no model.
package suggest

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Suggestion is a plan as a model or an assistant writes it.
type Suggestion struct {
	Orders []Placement `json:"orders" min:"1" max:"100" jsonschema:"One order a supplier, paid in this order. Together they must buy every item in full. An optional item may be left out altogether."`
	Note   string      `json:"note,omitzero" max:"1000" jsonschema:"Why this plan, in a sentence or two. It is shown as your own words, unverified."`
}

// A Placement is a purchase, with what to do if it fails.
type Placement struct {
	Purchase
	Fallback []Purchase `json:"fallback,omitempty" max:"10" jsonschema:"Orders to place instead if this one fails. They must buy all that it did, except for optional items."`
}

// A Purchase is some lines from one supplier.
type Purchase struct {
	Supplier string `json:"supplier" max:"300"`
	Lines    []Pick `json:"lines" min:"1" max:"1000"`

	ShippingOption string `json:"shipping_option,omitzero" max:"300" jsonschema:"The name of one of the supplier's shipping options. Leave it out for its usual way."`
	DiscountCode   string `json:"discount_code,omitzero" max:"300" jsonschema:"One of the supplier's discount codes. A code may be used once."`
}

// A Pick buys an item.
type Pick struct {
	Item     string `json:"item" max:"300" jsonschema:"The item's name in the request."`
	Offer    string `json:"offer,omitzero" max:"300" jsonschema:"The offer's id. Leave it out if the supplier has only one for the item."`
	Quantity int64  `json:"quantity,omitzero" min:"1" jsonschema:"How many of the offer, in packs. Leave it out to buy all that is needed."`
}

// Build checks a suggestion against the snapshot, and prices it. An error says how to mend it.
func Build(s *doc.Snapshot, id string, by doc.Proposer, p Suggestion) (*doc.Plan, error) {
	if err := p.checkSize(); err != nil {
		return nil, err
	}
	names, start := NamesIn(s), make([]planner.Wanted, len(p.Orders))
	for i, o := range p.Orders {
		start[i] = o.wanted(names)
	}
	plan, err := planner.Draft(s, id, by, start)
	if err != nil {
		return nil, err
	}
	// coded holds, for each supplier's code, the order whose fallback uses it.
	coded := map[[2]string]int{}
	for i, o := range p.Orders {
		if len(o.Fallback) == 0 {
			continue
		}
		var spares []planner.Wanted
		for _, spare := range o.Fallback {
			w := spare.wanted(names)
			code := [2]string{w.Supplier, w.DiscountCode}
			if other, used := coded[code]; used && other != i && w.DiscountCode != "" {
				return nil, fmt.Errorf("the fallbacks of orders %d and %d both use %s's code %q; use a code only once", other+1, i+1, w.Supplier, w.DiscountCode)
			}
			spares, coded[code] = append(spares, w), i
		}
		// The planner prices only whole plans, so the fallback is drafted with the orders that stay.
		whole, err := planner.Draft(s, id, by, slices.Concat(spares, start[:i], start[i+1:]))
		if err != nil {
			return nil, fmt.Errorf("the fallback of order %d: %w", i+1, err)
		}
		addFallback(s, plan, i, whole.Orders[:len(spares)])
	}
	return planner.Finish(s, plan)
}

// checkSize bounds the work that one suggestion can cause.
func (p Suggestion) checkSize() error {
	const mostOrders, mostLines = 100, 3 * doc.MaxItems
	var orders, lines int
	for _, o := range p.Orders {
		orders, lines = orders+1+len(o.Fallback), lines+len(o.Lines)
		for _, spare := range o.Fallback {
			lines += len(spare.Lines)
		}
	}
	if orders > mostOrders || lines > mostLines {
		return fmt.Errorf("it may have %d orders and %s lines, with its fallbacks", mostOrders, words.Number(mostLines))
	}
	return nil
}

func addFallback(s *doc.Snapshot, plan *doc.Plan, failed int, spares []doc.Order) {
	dropped := plan.Orders[failed]
	fallback, extra := doc.Fallback{Order: dropped.ID, Drop: []doc.OrderID{dropped.ID}}, -dropped.Cap
	for _, spare := range spares {
		spare.ID = doc.OrderID(fmt.Sprint("o", len(plan.Orders)+1))
		plan.Orders, fallback.Add, extra = append(plan.Orders, spare), append(fallback.Add, spare.ID), extra+spare.Cap
	}
	plan.Fallbacks, plan.Cap = append(plan.Fallbacks, fallback), min(plan.Cap.Plus(max(extra, 0)), s.Request.Budget)
}

// wanted spells a purchase's names as the snapshot does, and fills in what it
// leaves out, where only one thing can be meant.
func (p Purchase) wanted(names *Names) planner.Wanted {
	s, w := names.s, planner.Wanted{Supplier: names.Supplier(p.Supplier)}
	supplier := s.Source.Supplier(w.Supplier)
	if supplier != nil {
		w.Choice = spellChoice(&supplier.Terms, p.ShippingOption, p.DiscountCode)
	}
	for _, l := range p.Lines {
		l.Item, l.Offer = names.Item(l.Item), names.offer(supplier, l.Offer)
		if l.Offer == "" {
			l.Offer = onlyOffer(supplier, l.Item)
		}
		if offer, item := supplier.Offer(l.Offer), s.Item(l.Item); l.Quantity == 0 && offer != nil && item >= 0 {
			l.Quantity = offer.Covering(s.Request.Items[item].Quantity)
		}
		w.Lines = append(w.Lines, doc.Line(l))
	}
	return w
}

func onlyOffer(supplier *doc.Supplier, item string) (id string) {
	if supplier == nil {
		return ""
	}
	for i := range supplier.Offers {
		if o := &supplier.Offers[i]; o.Serves(item) {
			if id != "" {
				return ""
			}
			id = o.ID
		}
	}
	return id
}

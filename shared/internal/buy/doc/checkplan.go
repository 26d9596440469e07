package doc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Check validates a plan against its snapshot without running it: it names only real offers, shipping options and
// codes, buys every item in full unless it is optional and left out altogether, and allows no more than the budget.
// Whether the orders can be filled, and at what cost, is for a world to find out. It also prepares [Plan.Index].
func (p *Plan) Check(s *Snapshot) error {
	switch {
	case p.Format != PlanFormat:
		return &canon.FormatError{Got: p.Format, Want: PlanFormat}
	case p.ID == "":
		return errors.New("it has no id")
	case p.Snapshot != s.Hash:
		return fmt.Errorf("it is for snapshot %s, not %s", p.Snapshot, s.Hash)
	case p.Cap < 0 || p.Cap > s.Request.Budget:
		return errors.New("its cap is outside the budget")
	}
	p.orders = make(map[OrderID]int, len(p.Orders))
	for i := range p.Orders {
		o := &p.Orders[i]
		if _, repeated := p.orders[o.ID]; repeated || o.ID == "" {
			return fmt.Errorf("order id %q is empty or repeated", o.ID)
		}
		p.orders[o.ID] = i
	}
	for i := range p.Orders {
		if base := p.Orders[i].Base; base != "" && (p.Index(base) < 0 || p.Orders[p.Index(base)].Base != "") {
			return fmt.Errorf("order %s: its base is unknown, or is itself a difference", p.Orders[i].ID)
		}
	}
	for o := range p.All() {
		if err := o.check(s); err != nil {
			return fmt.Errorf("order %s: %w", o.ID, err)
		}
	}
	start, err := p.supply(s, p.Start)
	if err != nil {
		return fmt.Errorf("start: %w", err)
	}
	for _, item := range s.Request.Items {
		switch units := start[item.Name]; {
		case units == item.Quantity:
		case !item.Optional:
			return fmt.Errorf("it buys %d of the %d %s needed", units, item.Quantity, item.Name)
		case units > 0:
			return fmt.Errorf("it buys %d of the %d %s, and an optional item is bought in full or not at all", units, item.Quantity, item.Name)
		}
	}
	if len(p.Start) == 0 {
		return errors.New("it buys nothing")
	}
	if err := p.checkCodes(); err != nil {
		return err
	}
	for i, f := range p.Fallbacks {
		if err := p.checkFallback(s, f); err != nil {
			return fmt.Errorf("fallback %d: %w", i+1, err)
		}
	}
	return nil
}

// checkCodes refuses a plan that starts with one code on two orders, since a shop is likely to take it only once.
func (p *Plan) checkCodes() error {
	used := map[[2]string]bool{}
	for _, id := range p.Start {
		o := &p.Orders[p.Index(id)]
		code := [2]string{o.Supplier, o.DiscountCode}
		if used[code] {
			return fmt.Errorf("it uses the code %q on two orders from %s", o.DiscountCode, o.Supplier)
		}
		used[code] = o.DiscountCode != ""
	}
	return nil
}

func (o *Order) check(s *Snapshot) error {
	supplier := s.Source.Supplier(o.Supplier)
	switch {
	case supplier == nil:
		return fmt.Errorf("%q sells none of the items", o.Supplier)
	case o.Endpoint != supplier.Terms.UCP || o.Cancellable != supplier.Terms.Cancellable:
		return fmt.Errorf("its endpoint or right to cancel is not in %s's terms", o.Supplier)
	case len(o.Lines) == 0:
		return errors.New("it has no lines")
	case o.Quoted < 0 || o.Quoted > money.Beyond || o.Cap < 0 || o.Cap > s.Request.Budget:
		return errors.New("its quote is impossible, or its cap is outside the budget")
	case o.ShippingOption != "" && supplier.Terms.ShippingOption(o.ShippingOption) == nil:
		return fmt.Errorf("%s has no shipping option %q", o.Supplier, o.ShippingOption)
	case o.DiscountCode != "" && supplier.Terms.Discount(o.DiscountCode) == nil:
		return fmt.Errorf("%s has no discount code %q", o.Supplier, o.DiscountCode)
	}
	for _, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		switch {
		case offer == nil:
			return fmt.Errorf("%s has no offer %q", o.Supplier, line.Offer)
		case !offer.Serves(line.Item):
			return fmt.Errorf("offer %q will not do for %q", line.Offer, line.Item)
		case line.Quantity < 1 || !s.HasUseFor(supplier, offer, line.Quantity):
			return fmt.Errorf("the request has no use for %d of %q", line.Quantity, line.Offer)
		case line.Quantity != offer.RoundUp(line.Quantity):
			return fmt.Errorf("%q cannot be ordered in a quantity of %d; %d would do", line.Offer, line.Quantity, offer.RoundUp(line.Quantity))
		}
		if e := offer.Exception(o.ShippingOption); e != nil && e.Unavailable {
			return fmt.Errorf("%q cannot be shipped by %q", line.Offer, o.ShippingOption)
		}
	}
	return nil
}

// failures lists the reasons for which a planned order can fail, and so those that a fallback may wait for.
var failures = []Reason{OutOfStock, AboveLimit, Declined, BelowMinimum, TooLate, CodeNotTaken, UnknownOption}

func (p *Plan) checkFallback(s *Snapshot, f Fallback) error {
	switch {
	case !slices.Contains(f.Drop, f.Order):
		return errors.New("it does not drop the order that failed")
	case f.Item != "" && s.Item(f.Item) < 0:
		return fmt.Errorf("%q is not an item", f.Item)
	case s.Rules == FirstRules && (len(f.Items) > 0 || f.Reason != ""):
		return errors.New("it names several items or a reason, which its snapshot's rules do not allow")
	case f.Item != "" && len(f.Items) > 0:
		return errors.New("it names both one item and several")
	case f.Reason != "" && !slices.Contains(failures, f.Reason):
		return fmt.Errorf("%q is no reason for an order to fail", f.Reason)
	}
	for _, item := range f.Items {
		if s.Item(item) < 0 {
			return fmt.Errorf("%q is not an item", item)
		}
	}
	dropped, err := p.supply(s, f.Drop)
	if err != nil {
		return err
	}
	added, err := p.supply(s, f.Add)
	if err != nil {
		return err
	}
	for item, units := range dropped {
		if added[item] < units && !s.Need(item).Optional {
			return errors.New("what it adds does not supply what it drops")
		}
	}
	return nil
}

// supply returns the units of each item that some orders buy, up to what is needed.
func (p *Plan) supply(s *Snapshot, ids []OrderID) (map[string]int64, error) {
	units := map[string]int64{}
	for i, id := range ids {
		if p.Index(id) < 0 || slices.Contains(ids[:i], id) {
			return nil, fmt.Errorf("order %q is unknown or repeated", id)
		}
		o := p.Order(id)
		supplier := s.Source.Supplier(o.Supplier)
		for _, line := range o.Lines {
			needed := s.Need(line.Item).Quantity
			units[line.Item] = min(needed, units[line.Item]+min(line.Quantity, needed)*supplier.Offer(line.Offer).Pack)
		}
	}
	return units, nil
}

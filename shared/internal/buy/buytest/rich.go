package buytest

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// RichSnapshot is [Random.Snapshot] with discounts, shipping options, optional items and a word on extra units.
func (r Random) RichSnapshot() doc.Snapshot {
	s := r.Snapshot()
	s.Request.NoExtraUnits = r.oneIn(5)
	for i := range s.Request.Items {
		s.Request.Items[i].Optional = r.oneIn(3)
	}
	amount := func() money.Amount { return s.Currency.Line(r.price(), 1) }
	delivery := func() doc.Delivery { return r.offer(&s, "").Delivery }
	for i := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[i]
		t := &supplier.Terms
		for _, code := range []string{"<b>\"CODE\"</b>", "SAVE"}[:r.IntN(3)] {
			d := doc.Discount{Code: code, Over: pick(r, 0, 0, amount())}
			if d.Percent = pick[money.Decimal](r, "", "", "5", "12.5", "33.333", "100"); d.Percent == "" {
				d.Amount = 1 + amount()/2
			}
			t.Discounts = append(t.Discounts, d)
		}
		for _, name := range []string{"Express", "über Nacht"}[:r.IntN(3)] {
			t.UsualShipping = pick(r, "", "Standard")
			t.ShippingOptions = append(t.ShippingOptions, doc.ShippingOption{
				Name: name, Shipping: amount() / 4, FreeShippingOver: pick(r, nil, nil, new(amount())), Delivery: delivery(),
			})
			for j := range supplier.Offers {
				if o := &supplier.Offers[j]; r.oneIn(4) {
					o.Exceptions = append(o.Exceptions, doc.OptionException{
						Name: name, Unavailable: r.oneIn(3), Shipping: pick(r, 0, amount()/3), Delivery: pick(r, nil, new(delivery())),
					})
				}
			}
		}
	}
	return s
}

// order returns an order for some items. Where the supplier's terms allow, it may have a shipping option, a code and extra units.
func (r Random) order(s *doc.Snapshot, id doc.OrderID, supplier *doc.Supplier, items []string) doc.Order {
	o := Order(s, id, supplier.Name, items...)
	ways := slices.DeleteFunc(pricing.Ways(&supplier.Terms), func(w pricing.Way) bool {
		return slices.ContainsFunc(o.Lines, func(line doc.Line) bool { return !w.Carries(supplier.Offer(line.Offer)) })
	})
	if len(ways) == 1 {
		return o
	}
	o.Choice = pick(r, ways...).Choice()
	line := &o.Lines[0]
	offer := supplier.Offer(line.Offer)
	if more := line.Quantity + offer.Multiple; r.oneIn(3) && !s.Request.NoExtraUnits && more <= s.Most(supplier, offer) {
		line.Quantity = more
	}
	return Priced(s, o)
}

// laterFallbacks returns fallbacks for an order's code and for its optional items, with the orders that they add.
func (r Random) laterFallbacks(s *doc.Snapshot, o doc.Order) (added []doc.Order, fallbacks []doc.Fallback) {
	drop := []doc.OrderID{o.ID}
	if o.DiscountCode != "" && r.oneIn(2) {
		again := o
		again.ID, again.DiscountCode = o.ID+"-again", pick(r, "", "", o.DiscountCode)
		added = append(added, Priced(s, again))
		fallbacks = append(fallbacks, doc.Fallback{Order: o.ID, Reason: doc.CodeNotTaken, Drop: drop, Add: []doc.OrderID{again.ID}})
	}
	rest, optional := o, []string{}
	rest.ID, rest.Lines = o.ID+"-rest", nil
	for _, line := range o.Lines {
		if s.Request.Items[s.Item(line.Item)].Optional {
			optional = append(optional, line.Item)
		} else {
			rest.Lines = append(rest.Lines, line)
		}
	}
	switch {
	case len(optional) == 0 || r.oneIn(4):
	case rest.Lines == nil:
		fallbacks = append(fallbacks, doc.Fallback{Order: o.ID, Drop: drop})
	default:
		added = append(added, Priced(s, rest))
		fallbacks = append(fallbacks, doc.Fallback{Order: o.ID, Items: optional, Drop: drop, Add: []doc.OrderID{rest.ID}})
	}
	return added, fallbacks
}

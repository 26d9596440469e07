package pricing

import (
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Way is a [doc.Choice] that has been looked up in its supplier's terms.
// The zero Way ships as usual and has no code.
type Way struct {
	Option *doc.ShippingOption
	Code   *doc.Discount
}

// WayOf looks up a choice. An option or a code that the terms lack is left nil.
func WayOf(t *doc.Terms, c doc.Choice) Way {
	return Way{Option: t.ShippingOption(c.ShippingOption), Code: t.Discount(c.DiscountCode)}
}

// Ways returns every way to order under some terms, starting with the zero Way.
func Ways(t *doc.Terms) []Way {
	ways := make([]Way, 1, (len(t.ShippingOptions)+1)*(len(t.Discounts)+1))
	for n := range t.ShippingOptions {
		ways = append(ways, Way{Option: &t.ShippingOptions[n]})
	}
	withoutCode := ways
	for n := range t.Discounts {
		for _, way := range withoutCode {
			ways = append(ways, Way{Option: way.Option, Code: &t.Discounts[n]})
		}
	}
	return ways
}

// Choice returns the choice that names w.
func (w Way) Choice() doc.Choice {
	var c doc.Choice
	if w.Option != nil {
		c.ShippingOption = w.Option.Name
	}
	if w.Code != nil {
		c.DiscountCode = w.Code.Code
	}
	return c
}

func (w Way) exception(o *doc.Offer) *doc.OptionException {
	if w.Option == nil {
		return nil
	}
	return o.Exception(w.Option.Name)
}

// Carries reports whether an offer can be shipped this way.
func (w Way) Carries(o *doc.Offer) bool {
	e := w.exception(o)
	return e == nil || !e.Unavailable
}

// Delivery returns how long an offer takes this way.
func (w Way) Delivery(o *doc.Offer) doc.Delivery {
	if e := w.exception(o); e != nil && e.Delivery != nil {
		return *e.Delivery
	}
	if w.Option != nil {
		return w.Option.Delivery
	}
	return o.Delivery
}

// Fee returns what shipping costs this way, unless an offer's own fee is higher or shipping is free.
func (w Way) Fee(t *doc.Terms) money.Amount {
	if w.Option != nil {
		return w.Option.Shipping
	}
	return t.Shipping
}

// OwnFee returns the least that an order with an offer pays this way, unless shipping is free.
func (w Way) OwnFee(o *doc.Offer) money.Amount {
	if e := w.exception(o); e != nil {
		return max(o.Shipping, e.Shipping)
	}
	return o.Shipping
}

// FreeOver returns the goods, after their discount, at which shipping this way is free, or nil.
func (w Way) FreeOver(t *doc.Terms) *money.Amount {
	if w.Option != nil {
		return w.Option.FreeShippingOver
	}
	return t.FreeShippingOver
}

// Off returns what the code takes off goods that cost some amount.
func (w Way) Off(goods money.Amount) money.Amount {
	switch d := w.Code; {
	case d == nil || goods < d.Over || goods > money.Max:
		return 0
	case d.Percent != "":
		return min(goods, goods.Percent(d.Percent))
	default:
		return min(goods, d.Amount)
	}
}

// FreeAt returns the least that goods can cost, before their discount, and be shipped free this way.
// It returns false if they never are.
func (w Way) FreeAt(t *doc.Terms) (money.Amount, bool) {
	over := w.FreeOver(t)
	switch {
	case over == nil:
		return 0, false
	case w.Code == nil || *over == 0:
		return *over, true
	}
	// The search starts at the code's minimum, since what is left after the discount only grows from there.
	from := w.Code.Over
	goods := from + money.Amount(sort.Search(int(money.Beyond-from), func(n int) bool {
		goods := from + money.Amount(n)
		return goods-w.Off(goods) >= *over
	}))
	return goods, goods <= money.Max
}

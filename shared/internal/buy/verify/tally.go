package verify

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A tally adds up one order under its shipping option and its code.
type tally struct {
	terms    *doc.Terms
	option   *doc.ShippingOption // nil for the usual way
	discount *doc.Discount
	goods    money.Amount
	fee      money.Amount // the highest that an offer has of its own
}

// newTally starts a tally. If the terms lack what the choice names, it gives the reason to refuse the order.
func newTally(terms *doc.Terms, choice doc.Choice) (t tally, lacking doc.Reason) {
	t.terms = terms
	for i := range terms.ShippingOptions {
		if terms.ShippingOptions[i].Name == choice.ShippingOption {
			t.option = &terms.ShippingOptions[i]
		}
	}
	for i := range terms.Discounts {
		if terms.Discounts[i].Code == choice.DiscountCode {
			t.discount = &terms.Discounts[i]
		}
	}
	switch {
	case t.option == nil && choice.ShippingOption != "":
		lacking = doc.UnknownOption
	case t.discount == nil && choice.DiscountCode != "":
		lacking = doc.CodeNotTaken
	}
	return t, lacking
}

// carriage returns an offer's delivery time and its own fee under the order's
// shipping option, and whether that option carries it at all.
func (t *tally) carriage(o *doc.Offer) (delivery doc.Delivery, fee money.Amount, carried bool) {
	if t.option == nil {
		return o.Delivery, o.Shipping, true
	}
	delivery = t.option.Delivery
	for _, e := range o.Exceptions {
		if e.Name != t.option.Name {
			continue
		}
		if e.Delivery != nil {
			delivery = *e.Delivery
		}
		return delivery, max(o.Shipping, e.Shipping), !e.Unavailable
	}
	return delivery, o.Shipping, true
}

// add adds a line, given its cost and its offer's own fee.
func (t *tally) add(cost, fee money.Amount) {
	t.goods, t.fee = min(t.goods+cost, money.Beyond), max(t.fee, fee)
}

// Charges are the parts of an order's total: Goods less Discount, plus Shipping, Tax and Other.
type Charges struct {
	Goods, Discount, Shipping, Tax, Total money.Amount
	// Other is the part of a shop's quote that the rest do not explain. It may be negative.
	Other money.Amount
}

// charges takes the discount off the goods, tests what is left for free shipping, and taxes both.
func (k *abacus) charges(t *tally) Charges {
	c := Charges{Goods: t.goods}
	if d := t.discount; d != nil && t.goods >= d.Over && t.goods != money.Beyond {
		c.Discount = d.Amount
		if d.Percent != "" {
			c.Discount = k.round(k.fraction(d.Percent), int64(t.goods), 1, 100)
		}
		c.Discount = min(c.Discount, t.goods)
	}
	fee, freeOver := t.terms.Shipping, t.terms.FreeShippingOver
	if t.option != nil {
		fee, freeOver = t.option.Shipping, t.option.FreeShippingOver
	}
	net := c.Goods - c.Discount
	if freeOver == nil || net < *freeOver {
		c.Shipping = max(fee, t.fee)
	}
	if t.terms.Tax != "" {
		c.Tax = k.round(k.fraction(t.terms.Tax), int64(net+c.Shipping), 1, 100)
	}
	c.Total = min(net+c.Shipping+c.Tax, money.Beyond)
	// A total that is too large to count is cut short, and its parts are cut to match.
	c.Shipping = min(c.Shipping, c.Total-net)
	c.Tax = c.Total - net - c.Shipping
	return c
}

package verify

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A calculator does the verifier's arithmetic, in exact fractions. It shares no code with package pricing or with money's operations.
type calculator struct {
	fractions map[money.Decimal]*big.Rat
	// lines caches the cost of lines at listed prices, which every cell of a plan repeats.
	lines   map[pricedLine]money.Amount
	a, b, c big.Int
}

type pricedLine struct {
	price    *big.Rat
	quantity int64
}

var (
	one     = big.NewRat(1, 1)
	hundred = big.NewRat(100, 1)
)

// fraction returns d, which the caller must not change.
func (k *calculator) fraction(d money.Decimal) *big.Rat {
	f, ok := k.fractions[d]
	if !ok {
		f = new(big.Rat)
		f.SetString("0" + string(d)) // A Decimal is digits and a point, or empty.
		k.fractions[d] = f
	}
	return f
}

// round returns f × n × up ÷ down, rounded half up, or money.Beyond.
func (k *calculator) round(f *big.Rat, n, up, down int64) money.Amount {
	top := k.a.Mul(k.c.Mul(f.Num(), k.b.SetInt64(n)), k.b.SetInt64(2*up))
	bottom := k.c.Mul(f.Denom(), k.b.SetInt64(down))
	top.Add(top, bottom)
	k.b.QuoRem(top, bottom.Lsh(bottom, 1), top)
	if !k.b.IsInt64() || k.b.Int64() > int64(money.Max) {
		return money.Beyond
	}
	return money.Amount(k.b.Int64())
}

func (k *calculator) price(o *doc.Offer, quantity int64, at calendar.Instant) *big.Rat {
	tier := len(o.Prices) - 1
	for tier > 0 && o.Prices[tier].From > quantity {
		tier--
	}
	price := k.fraction(o.Prices[tier].Each)
	if o.Sale == nil || at < o.Sale.From || o.Sale.Until != 0 && at >= o.Sale.Until {
		return price
	}
	if sale := k.fraction(o.Sale.Each); sale.Cmp(price) < 0 {
		return sale
	}
	return price
}

func (k *calculator) raise(price *big.Rat, d *doc.Disruption) *big.Rat {
	if d.To != "" {
		if to := k.fraction(d.To); to.Cmp(price) > 0 {
			return to
		}
		return price
	}
	factor := new(big.Rat).Quo(k.fraction(d.Percent), hundred)
	return factor.Mul(factor.Add(factor, one), price)
}

func (k *calculator) line(price *big.Rat, quantity int64, c money.Currency) money.Amount {
	return k.round(price, quantity, [...]int64{1, 10, 100, 1_000, 10_000}[c.Digits], 1)
}

func (k *calculator) listedLine(price *big.Rat, quantity int64, c money.Currency) money.Amount {
	amount, ok := k.lines[pricedLine{price, quantity}]
	if !ok {
		amount = k.line(price, quantity, c)
		k.lines[pricedLine{price, quantity}] = amount
	}
	return amount
}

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

// shipping returns an offer's delivery time and its own fee under the order's shipping option, and whether that option carries it at all.
func (t *tally) shipping(o *doc.Offer) (delivery doc.Delivery, fee money.Amount, carried bool) {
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
func (k *calculator) charges(t *tally) Charges {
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
	// A total that is too large to count is clamped, and so are its parts.
	c.Shipping = min(c.Shipping, c.Total-net)
	c.Tax = c.Total - net - c.Shipping
	return c
}

// A Bill is what an order costs and when it arrives if nothing goes wrong.
type Bill struct {
	// Lines has the cost of each line, and Each the price of one offer in it.
	Lines []money.Amount
	Each  []money.Decimal

	// Choice is the order's, with the usual way of shipping named too if the supplier has a name for it.
	doc.Choice
	Charges
	// Quoted means that the shop quoted this very order, so that the charges are the shop's own.
	Quoted  bool
	Arrives calendar.Instant
}

// Bill itemises one of a checked plan's orders, paid at an instant.
func (v *Verifier) Bill(o *doc.Order, paid calendar.Instant) Bill {
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	t, _ := newTally(&supplier.Terms, o.Choice)
	bill := Bill{Choice: o.Choice}
	bill.ShippingOption = cmp.Or(o.ShippingOption, supplier.Terms.UsualShipping)
	for _, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		price := v.market.price(offer, line.Quantity, paid)
		decimals, _ := price.FloatPrec()
		amount := v.market.line(price, line.Quantity, v.snapshot.Currency)
		bill.Lines, bill.Each = append(bill.Lines, amount), append(bill.Each, money.Decimal(price.FloatString(decimals)))
		delivery, fee, _ := t.shipping(offer)
		t.add(amount, fee)
		bill.Arrives = max(bill.Arrives, arrival(v.snapshot, t.terms, offer, delivery, paid))
	}
	bill.Charges = v.market.charges(&t)
	if q := quoteFor(supplier, o.Choice, o.Lines); q != nil {
		bill.Quoted, bill.Discount, bill.Shipping, bill.Tax = true, q.Discount, q.Shipping, q.Tax
		bill.Total = v.market.quotedTotal(q, supplier, o.Lines, bill.Total)
		bill.Other = bill.Total - (bill.Goods - bill.Discount + bill.Shipping + bill.Tax)
	}
	return bill
}

// quoteFor returns the shop's quote for exactly these lines and this choice, or nil.
func quoteFor(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) *doc.ShopQuote {
	if len(supplier.Quotes) == 0 {
		return nil
	}
	ordered := make(map[string]int64, len(lines))
	for _, line := range lines {
		ordered[line.Offer] += line.Quantity
	}
	differs := func(line doc.QuoteLine) bool { return ordered[line.Offer] != line.Quantity }
	for i := range supplier.Quotes {
		if q := &supplier.Quotes[i]; q.Choice == choice && len(q.Lines) == len(ordered) && !slices.ContainsFunc(q.Lines, differs) {
			return q
		}
	}
	return nil
}

// isRefused reports whether the shop refused an order with only offers that these lines have, and did not quote this one.
func isRefused(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) bool {
	for _, refused := range supplier.Refused {
		held := 0
		for _, offer := range refused.Offers {
			if slices.ContainsFunc(lines, func(line doc.Line) bool { return line.Offer == offer }) {
				held++
			}
		}
		if held == len(refused.Offers) && (refused.Choice == nil || *refused.Choice == choice) {
			return quoteFor(supplier, choice, lines) == nil
		}
	}
	return false
}

// quotedTotal returns what a quoted order costs, given what the terms ask for it now. That is the quote plus any change
// in the terms' total since the order time, and at least 0.
func (m *market) quotedTotal(q *doc.ShopQuote, supplier *doc.Supplier, lines []doc.Line, now money.Amount) money.Amount {
	if now == money.Beyond {
		return now
	}
	t, _ := newTally(&supplier.Terms, q.Choice)
	for _, line := range lines {
		offer := supplier.Offer(line.Offer)
		cost, _ := m.cost(supplier, offer, line.Quantity, moment{at: m.snapshot.Request.OrderAt})
		_, fee, _ := t.shipping(offer)
		t.add(cost, fee)
	}
	moved := now - m.charges(&t).Total
	return min(max(0, q.Total+moved), money.Beyond)
}

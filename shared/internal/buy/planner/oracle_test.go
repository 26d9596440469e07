package planner

import (
	"math/big"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file is the brute force. It tries every quantity of every offer, with every shipping option and code,
// and adds up orders by its own arithmetic. It knows nothing of the quantities that the search thinks worth trying.

// units counts what is bought of each item. A count stops where more makes no difference.
type units [4]int8

// An outcome is what brute force keeps of a purchase besides its total.
type outcome struct {
	units units
	// slack is, for each item, the fewest units that some line could give up and cost less.
	// It is counted only when the request forbids extra units, and is 0 if there is no such line.
	slack   units
	arrives calendar.Instant
	parcels int
	// idleCode means that some order gets around a quote by a code that takes nothing off.
	idleCode bool
}

func (o outcome) plus(other outcome, s *doc.Snapshot) outcome {
	o.idleCode = o.idleCode || other.idleCode
	for i, item := range s.Request.Items {
		most := item.Quantity
		if s.Request.NoExtraUnits {
			most = 127 // A surplus then matters.
		}
		o.units[i] = int8(min(most, int64(o.units[i])+int64(other.units[i])))
		if o.slack[i] == 0 || other.slack[i] != 0 && other.slack[i] < o.slack[i] {
			o.slack[i] = other.slack[i]
		}
	}
	return o
}

// wasteful reports whether some line could cost less and still cover its item.
func (o outcome) wasteful(s *doc.Snapshot) bool {
	for i, item := range s.Request.Items {
		if o.slack[i] != 0 && int64(o.units[i]-o.slack[i]) >= item.Quantity {
			return true
		}
	}
	return false
}

// A fraction is a percentage as a ratio of whole numbers.
type fraction struct{ over, under int64 }

func percentage(d money.Decimal) fraction {
	r, ok := new(big.Rat).SetString(string(d))
	if !ok {
		return fraction{0, 1}
	}
	return fraction{r.Num().Int64(), 100 * r.Denom().Int64()}
}

func (f fraction) of(a money.Amount) money.Amount {
	return money.Amount((2*int64(a)*f.over + f.under) / (2 * f.under))
}

// A carrier is one way of shipping, as it stands for the lines chosen so far.
type carrier struct {
	fee     money.Amount
	arrives calendar.Instant
	cannot  bool
}

// carriers holds the usual way, and then each shipping option.
type carriers [3]carrier

func carriersFor(s *doc.Snapshot, t *doc.Terms, o *doc.Offer) (all carriers) {
	arrival := func(d doc.Delivery) calendar.Instant {
		return pricing.Arrival(s, t, pricing.Way{}, &doc.Offer{Delivery: d, ShipsAt: o.ShipsAt}, s.Request.OrderAt.Add(2*doc.Pace))
	}
	all[0] = carrier{fee: max(t.Shipping, o.Shipping), arrives: arrival(o.Delivery)}
	for n, option := range t.ShippingOptions {
		c := carrier{fee: max(option.Shipping, o.Shipping), arrives: arrival(option.Delivery)}
		if k := slices.IndexFunc(o.Exceptions, func(e doc.OptionException) bool { return e.Name == option.Name }); k >= 0 {
			e := o.Exceptions[k]
			if c.cannot, c.fee = e.Unavailable, max(c.fee, e.Shipping); e.Delivery != nil {
				c.arrives = arrival(*e.Delivery)
			}
		}
		all[n+1] = c
	}
	return all
}

func (c carriers) with(other *carriers) carriers {
	for n := range c {
		c[n] = carrier{max(c[n].fee, other[n].fee), max(c[n].arrives, other[n].arrives), c[n].cannot || other[n].cannot}
	}
	return c
}

// A till adds up one supplier's orders.
type till struct {
	*doc.Terms
	tax      fraction
	percents []fraction // by discount
}

func newTill(t *doc.Terms) till {
	till := till{Terms: t, tax: percentage(t.Tax)}
	for _, d := range t.Discounts {
		till.percents = append(till.percents, percentage(d.Percent))
	}
	return till
}

// total returns what goods come to by a carrier, counted from 0 for the usual one, with a discount, counted from -1 for none.
func (t till) total(goods, fee money.Amount, carrier, discount int) money.Amount {
	if discount >= 0 && goods >= t.Discounts[discount].Over {
		goods = max(0, goods-t.percents[discount].of(goods)-t.Discounts[discount].Amount)
	}
	free := t.FreeShippingOver
	if carrier > 0 {
		free = t.ShippingOptions[carrier-1].FreeShippingOver
	}
	if free != nil && goods >= *free {
		fee = 0
	}
	return goods + fee + t.tax.of(goods+fee)
}

// plenty returns an amount of goods that is well past every figure in the terms.
func (t till) plenty() money.Amount {
	figures := []*money.Amount{&t.MinimumOrder, t.FreeShippingOver}
	var off money.Amount
	for _, d := range t.Discounts {
		figures, off = append(figures, &d.Over), max(off, d.Amount)
	}
	for _, option := range t.ShippingOptions {
		figures = append(figures, option.FreeShippingOver)
	}
	var highest money.Amount
	for _, figure := range figures {
		if figure != nil {
			highest = max(highest, *figure)
		}
	}
	return highest*3/2 + off
}

// everyOrder returns the least total for each outcome of an order from one supplier. It stops raising
// a line only once that line covers its item, has its last price and leaves the goods past plenty.
func everyOrder(s *doc.Snapshot, supplier *doc.Supplier) map[outcome]money.Amount {
	type quantity struct {
		count int64
		cost  money.Amount
		adds  outcome
		// enough means that it covers its item at the last price.
		enough bool
	}
	type slot struct {
		offer      int
		carriers   carriers
		quantities []quantity
	}
	t := newTill(&supplier.Terms)
	plenty := t.plenty()
	var slots []slot
	for n := range supplier.Offers {
		o := &supplier.Offers[n]
		for _, name := range o.Items {
			sl, i := slot{offer: n, carriers: carriersFor(s, t.Terms, o), quantities: []quantity{{}}}, s.Item(name)
			for count := o.Prices[0].From; ; count++ {
				if count%o.Multiple != 0 {
					continue
				}
				q := quantity{count: count, cost: s.Currency.Line(pricing.Each(o, count, s.Request.OrderAt.Add(2*doc.Pace)), count)}
				q.enough = count*o.Pack >= s.Request.Items[i].Quantity && count >= o.Prices[len(o.Prices)-1].From
				q.adds.units[i] = int8(min(127, count*o.Pack))
				for _, fewer := range sl.quantities {
					if s.Request.NoExtraUnits && fewer.cost < q.cost {
						q.adds.slack[i] = max(1, q.adds.units[i]-fewer.adds.units[i])
					}
				}
				if sl.quantities = append(sl.quantities, q); q.enough && (q.cost > plenty || o.Prices[0].Each == "0") {
					break
				}
			}
			slots = append(slots, sl)
		}
	}
	totals, taken := map[outcome]money.Amount{}, make([]int64, len(supplier.Offers))
	var try func(slots []slot, so outcome, goods money.Amount, by carriers)
	try = func(slots []slot, so outcome, goods money.Amount, by carriers) {
		if len(slots) == 0 {
			for n, c := range by[:len(t.ShippingOptions)+1] {
				if so.arrives, so.parcels = c.arrives, 1; c.cannot || c.arrives == 0 || goods < t.MinimumOrder {
					continue
				}
				least := t.total(goods, c.fee, n, -1)
				for d := range t.Discounts {
					least = min(least, t.total(goods, c.fee, n, d))
				}
				if len(supplier.Quotes)+len(supplier.Refused) == 0 {
					keepLeast(totals, so, least)
					continue
				}
				for d := -1; d < len(t.Discounts); d++ {
					one := so
					lines, choice := orderOf(supplier, taken, n, d)
					if supplier.Refusal(lines, choice) != nil {
						continue
					}
					total, quoted := quotedTotal(supplier, lines, choice)
					if !quoted {
						total = t.total(goods, c.fee, n, d)
						one.idleCode = d >= 0 && total == t.total(goods, c.fee, n, -1)
					}
					keepLeast(totals, one, total)
				}
			}
			return
		}
		try(slots[1:], so, goods, by)
		sl, o := &slots[0], &supplier.Offers[slots[0].offer]
		by = by.with(&sl.carriers)
		for _, q := range sl.quantities[1:] {
			if len(supplier.Quotes)+len(supplier.Refused) > 0 && !s.HasUseFor(supplier, o, q.count) {
				break // Such a line could get around a quote, but no plan may have it.
			}
			next := so.plus(q.adds, s)
			if taken[sl.offer] += q.count; (o.Stock == nil || taken[sl.offer] <= *o.Stock) && !next.wasteful(s) {
				try(slots[1:], next, goods+q.cost, by)
			}
			if taken[sl.offer] -= q.count; q.enough && goods+q.cost > plenty {
				break
			}
		}
	}
	try(slots, outcome{}, 0, carriers{})
	return totals
}

// orderOf returns the order for some of each offer, by a carrier and with a discount as [till.total] counts them.
func orderOf(supplier *doc.Supplier, taken []int64, carrier, discount int) (lines []doc.Line, choice doc.Choice) {
	if carrier > 0 {
		choice.ShippingOption = supplier.Terms.ShippingOptions[carrier-1].Name
	}
	if discount >= 0 {
		choice.DiscountCode = supplier.Terms.Discounts[discount].Code
	}
	for n, quantity := range taken {
		if quantity > 0 {
			lines = append(lines, doc.Line{Offer: supplier.Offers[n].ID, Quantity: quantity})
		}
	}
	return lines, choice
}

// quotedTotal returns what a supplier quoted for an order that has one line for each offer.
func quotedTotal(supplier *doc.Supplier, lines []doc.Line, choice doc.Choice) (money.Amount, bool) {
	same := func(a doc.QuoteLine, b doc.Line) bool { return a.Offer == b.Offer && a.Quantity == b.Quantity }
	for _, q := range supplier.Quotes {
		if q.Choice == choice && slices.EqualFunc(q.Lines, lines, same) {
			return q.Total, true
		}
	}
	return 0, false
}

func keepLeast(totals map[outcome]money.Amount, o outcome, total money.Amount) {
	if known, ok := totals[o]; !ok || total < known {
		totals[o] = total
	}
}

// A purchase is one way to buy every required item and some of the optional ones.
type purchase struct {
	outcome
	total money.Amount
}

// everyPurchase combines every order of each supplier with every one of the others.
func everyPurchase(s *doc.Snapshot, suppliers []doc.Supplier) []purchase {
	all := []purchase{{}}
	for j := range suppliers {
		totals := map[outcome]money.Amount{}
		for _, p := range all {
			totals[p.outcome] = p.total
		}
		for order, total := range everyOrder(s, &suppliers[j]) {
			for _, p := range all {
				if sum := p.plus(order, s); !sum.wasteful(s) {
					sum.arrives, sum.parcels = max(p.arrives, order.arrives), p.parcels+1
					keepLeast(totals, sum, p.total+total)
				}
			}
		}
		all = all[:0]
		for o, total := range totals {
			all = append(all, purchase{o, total})
		}
	}
	return slices.DeleteFunc(all, func(p purchase) bool {
		for i, item := range s.Request.Items {
			if int64(p.units[i]) < item.Quantity && (p.units[i] > 0 || !item.Optional) {
				return true
			}
		}
		return p.parcels == 0
	})
}

// measured returns some orders as brute force would see them.
func measured(s *doc.Snapshot, orders []*doc.Order) purchase {
	got := purchase{outcome: outcome{parcels: len(orders)}}
	for _, order := range orders {
		supplier := s.Source.Supplier(order.Supplier)
		t := newTill(&supplier.Terms)
		var goods money.Amount
		var by carriers
		for _, line := range order.Lines {
			o, adds := supplier.Offer(line.Offer), outcome{}
			goods += s.Currency.Line(pricing.Each(o, line.Quantity, s.Request.OrderAt.Add(2*doc.Pace)), line.Quantity)
			adds.units[s.Item(line.Item)] = int8(min(127, line.Quantity*o.Pack))
			got.outcome, by = got.plus(adds, s), by.with(new(carriersFor(s, t.Terms, o)))
		}
		n := 1 + slices.IndexFunc(t.ShippingOptions, func(o doc.ShippingOption) bool { return o.Name == order.ShippingOption })
		d := slices.IndexFunc(t.Discounts, func(d doc.Discount) bool { return d.Code == order.DiscountCode })
		got.total, got.arrives = got.total+t.total(goods, by[n].fee, n, d), max(got.arrives, by[n].arrives)
	}
	return got
}

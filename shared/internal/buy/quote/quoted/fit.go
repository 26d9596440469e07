package quoted

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Gap is a fact that a rehearsal needs, and that neither the shop nor the request gives.
type Gap int

// The gaps.
const (
	NoGap Gap = iota
	NoFee
	NoTime
	NoRate
)

// A Fit is a supplier as its shop's answers describe it. It is sound only if there is no gap.
type Fit struct {
	Supplier doc.Supplier
	// Currency is the one in which the shop charges.
	Currency string
	Gap      Gap
	Warnings []string
}

type fitter struct {
	Fit
	shop  *Shop
	draft *doc.Snapshot
	typed *doc.Supplier
	// charged is the shop's currency, and rate what one of it costs in the budget's.
	charged money.Currency
	rate    money.Decimal
}

// Fit returns a copy of typed, the supplier as its catalog and the request describe it, corrected by the shop's answers.
// An offer in typed has no delivery time if none was given, and hasFee says whether a shipping fee was given.
// Of draft it reads the currency, the request and the zones.
func (s *Shop) Fit(draft *doc.Snapshot, typed *doc.Supplier, hasFee bool) Fit {
	f := &fitter{Fit: Fit{Supplier: *typed, Currency: draft.Currency.Code}, shop: s, draft: draft, typed: typed, charged: draft.Currency, rate: "1"}
	f.Supplier.Offers = slices.Clone(typed.Offers)
	if i := slices.IndexFunc(s.Exchanges, func(e Exchange) bool { return len(e.Answer.Items) > 0 }); i >= 0 {
		f.Currency = s.Exchanges[i].Answer.Currency
	}
	if f.Currency != draft.Currency.Code {
		f.charged, _ = money.Lookup(f.Currency)
		f.rate = draft.Request.Rates[f.Currency]
		if f.rate == "" {
			f.Gap = NoRate
			return f.Fit
		}
	}
	for i := range f.Supplier.Offers {
		f.offer(&f.Supplier.Offers[i])
	}
	f.shipping(hasFee)
	f.minimum()
	f.codes()
	f.tax()
	f.quotes()
	f.refusals()
	return f.Fit
}

func (f *fitter) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// convert returns one of the shop's amounts in the budget's currency.
func (f *fitter) convert(a money.Amount) money.Amount {
	return min(money.Max, f.draft.Currency.Line(f.charged.Decimal(a).Times(f.rate), 1))
}

func (f *fitter) foreign() bool { return f.Currency != f.draft.Currency.Code }

func (f *fitter) offer(o *doc.Offer) {
	var shown []Item
	for _, e := range f.shop.Exchanges {
		if item := e.Answer.Item(o.ID); item != nil {
			o.Title = cmp.Or(o.Title, item.Title)
			// The later word on a quantity replaces the earlier.
			shown = append(slices.DeleteFunc(shown, func(earlier Item) bool { return earlier.Quantity == item.Quantity }), *item)
		}
	}
	if limit, short := f.shop.Limits[o.ID]; short {
		o.Stock = &limit.Most
		if limit.Most == 0 && limit.Refusal != Short {
			f.warn("%s %s, so it counts as out of stock.", f.shop.Name, limit.Why(o.ID))
		}
	} else if shown != nil {
		o.Stock = nil
	}
	differs := func(item Item) bool {
		return f.draft.Currency.Line(pricing.Each(o, item.Quantity, f.draft.Request.OrderAt), item.Quantity) != f.convert(item.Cost)
	}
	// A catalog that agrees with the checkout keeps its price breaks and its sale.
	if shown != nil && (f.shop.IDsOnly || slices.ContainsFunc(shown, differs)) {
		f.reprice(o, shown)
	}
}

// reprice gives an offer the prices that explain some lines. Each holds from the least quantity that it was seen for.
func (f *fitter) reprice(o *doc.Offer, shown []Item) {
	slices.SortFunc(shown, func(a, b Item) int { return cmp.Compare(b.Quantity, a.Quantity) })
	least := o.Prices[0].From
	var prices []doc.Price
	for _, item := range shown {
		switch last := len(prices) - 1; {
		case last >= 0 && item.Quantity < least:
		case last >= 0 && f.charged.Line(prices[last].Listed, item.Quantity) == item.Cost:
			prices[last].From = item.Quantity
		default:
			prices = append(prices, doc.Price{From: item.Quantity, Listed: item.Each(f.charged)})
		}
	}
	slices.Reverse(prices)
	prices[0].From = least
	for i := range prices {
		prices[i].Each = prices[i].Listed.Times(f.rate)
		if !f.foreign() {
			prices[i].Listed = ""
		}
	}
	o.Prices, o.Sale, o.Listed = prices, nil, ""
	if f.foreign() {
		o.Listed = f.Currency
	}
}

// Each returns what one unit of a line costs, which may be finer than a minor unit.
func (item Item) Each(c money.Currency) money.Decimal {
	whole, rest := int64(item.Cost)/item.Quantity, int64(item.Cost)%item.Quantity
	minor, ok := money.ParseDecimal(fmt.Sprintf("%d.%06d", whole, rest*1_000_000/item.Quantity))
	if !ok {
		return c.Decimal(money.Amount(whole))
	}
	return minor.Shift(-c.Digits)
}

// goods returns what the goods of an exchange cost. A shop that refused it may not have said.
func (f *fitter) goods(e *Exchange) (goods money.Amount) {
	if e.Answer.Goods > 0 {
		return f.convert(e.Answer.Goods)
	}
	for _, line := range e.Question.Lines {
		if o := f.Supplier.Offer(line.Offer); o != nil {
			goods = goods.Plus(f.draft.Currency.Line(pricing.Each(o, line.Quantity, f.draft.Request.OrderAt), line.Quantity))
		}
	}
	return goods
}

// A threshold collects the costs of goods at which something, such as free shipping, did and did not apply.
type threshold struct{ without, with []money.Amount }

func (b *threshold) note(goods money.Amount, held bool) {
	if held {
		b.with = append(b.with, goods)
	} else {
		b.without = append(b.without, goods)
	}
}

// from estimates the threshold: the typed one if no answer contradicts it, or else the least cost above
// every failure at which the thing applied. It returns false if there is neither.
func (b *threshold) from(typed money.Amount) (money.Amount, bool) {
	failed := money.Amount(-1)
	if b.without != nil {
		failed = slices.Max(b.without)
	}
	above := slices.DeleteFunc(slices.Clone(b.with), func(goods money.Amount) bool { return goods <= failed })
	if typed > failed && (len(above) == 0 || typed <= slices.Min(above)) {
		return typed, true
	}
	if len(above) == 0 {
		return 0, false
	}
	return slices.Min(above), true
}

func (f *fitter) minimum() {
	var taken threshold
	for _, e := range f.shop.Exchanges {
		if e.Answer.Refusal == "" || e.Answer.Refusal == BelowMinimum {
			taken.note(f.goods(&e), e.Answer.Refusal == "")
		}
	}
	least, known := taken.from(f.typed.Terms.MinimumOrder)
	if !known {
		least = min(money.Max, slices.Max(taken.without)+1)
	}
	f.Supplier.Terms.MinimumOrder = least
}

// codes keeps the typed discount codes that the shop takes, at what it gives for them.
func (f *fitter) codes() {
	f.Supplier.Terms.Discounts = nil
	for _, code := range f.typed.Terms.Discounts {
		var taken threshold
		var largest *Answer
		for _, e := range f.shop.Exchanges {
			if a := &e.Answer; e.Question.DiscountCode == code.Code && (a.Refusal == "" || a.Refusal == BadCode) {
				taken.note(f.goods(&e), a.CodeOff > 0)
				if a.CodeOff > 0 && (largest == nil || a.Goods > largest.Goods) {
					largest = a
				}
			}
		}
		var works bool
		if code.Over, works = taken.from(code.Over); !works {
			f.warn("%s did not take the code %s, so it is left out.", f.shop.Name, code.Code)
			continue
		}
		if largest != nil {
			code = f.worth(code, largest)
		}
		f.Supplier.Terms.Discounts = append(f.Supplier.Terms.Discounts, code)
	}
}

// worth returns a code as an answer shows it. Some shops take a percentage off the shipping too, which is left to the quotes.
func (f *fitter) worth(code doc.Discount, a *Answer) doc.Discount {
	off, bases := f.convert(a.CodeOff), []money.Amount{f.convert(a.Goods), f.convert(a.Goods + a.Shipping)}
	explains := func(d doc.Discount) bool {
		return slices.ContainsFunc(bases, func(base money.Amount) bool { return near(pricing.Way{Code: &d}.Off(base), off) })
	}
	if explains(code) {
		return code
	}
	shown := doc.Discount{Code: code.Code, Over: code.Over, Amount: off}
	for percent := 1; percent <= 100 && code.Percent != ""; percent++ {
		if d := (doc.Discount{Code: code.Code, Over: code.Over, Percent: money.Decimal(fmt.Sprint(percent))}); explains(d) {
			shown = d
			break
		}
	}
	f.warn("%s's code %s took %s off goods of %s, which is not what was typed for it. The shop's figure is used.",
		f.shop.Name, code.Code, f.draft.Currency.Format(off), f.draft.Currency.Format(bases[0]))
	return shown
}

// near allows for a shop that rounds the other way.
func near(a, b money.Amount) bool { return max(a-b, b-a) <= 1 }

// tax sets the rate that explains the largest whole order without a code. Terms put tax on
// shipping too, so for a shop that does not, an order that it has not quoted comes out a little high.
func (f *fitter) tax() {
	var largest *Answer
	for _, e := range f.shop.Exchanges {
		if a := &e.Answer; a.Whole() && e.Question.DiscountCode == "" && (largest == nil || a.Goods > largest.Goods) {
			largest = a
		}
	}
	if largest == nil {
		return
	}
	net := largest.Goods - largest.Discount
	// The rate with the fewest decimals is the likeliest to be the shop's own.
	for _, decimals := range [...]int{0, 1, 2, 3, 4} {
		for _, base := range [...]money.Amount{net + largest.Shipping + largest.Fees, net + largest.Shipping, net} {
			rate, ok := money.ParseDecimal(fmt.Sprintf("%.*f", decimals, 100*float64(largest.Tax)/float64(max(base, 1))))
			if ok && base >= 0 && (base.Percent(rate) == largest.Tax || decimals == 4) {
				f.Supplier.Terms.Tax = rate
				return
			}
		}
	}
}

func (f *fitter) quotes() {
	for _, e := range f.shop.Exchanges {
		a := &e.Answer
		q := doc.ShopQuote{Lines: e.Question.Lines, Choice: e.Under(&f.Supplier.Terms).Choice}
		if e.Purpose != Order || !a.Whole() || !f.Supplier.Sells(&q) {
			continue
		}
		q.Total, q.Shipping, q.Tax, q.Discount = f.convert(a.Total), f.convert(a.Shipping+a.Fees), f.convert(a.Tax), f.convert(a.Discount)
		f.Supplier.AddQuote(q)
	}
}

// refusals records the orders that the shop refused for a reason that the terms cannot express. A first refusal may be due
// to the shipping option or the code. If the same offers are refused with another choice too, they count as refused with any.
func (f *fitter) refusals() {
	f.Supplier.Refused = nil
	for _, e := range f.shop.Exchanges {
		if !e.Unexplained {
			continue
		}
		refused := doc.RefusedOrder{Choice: new(e.Under(&f.Supplier.Terms).Choice)}
		for _, line := range e.Question.Lines {
			refused.Offers = append(refused.Offers, line.Offer)
		}
		earlier := slices.IndexFunc(f.Supplier.Refused, func(r doc.RefusedOrder) bool { return slices.Equal(r.Offers, refused.Offers) })
		if earlier >= 0 && e.Answer.Refusal != NoSuchWay {
			f.Supplier.Refused[earlier].Choice = nil
		} else {
			f.Supplier.Refused = append(f.Supplier.Refused, refused)
		}
	}
}

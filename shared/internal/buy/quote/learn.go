package quote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/heard"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Learn fills in what each shop says of its offers in a draft: their prices, stock and ways of
// shipping. A shop that cannot be asked gets a Failure. The error is only the end of ctx.
func (a *Asker) Learn(ctx context.Context, draft *doc.Snapshot, shops []*heard.Shop) error {
	return a.each(ctx, draft, shops, func(ctx context.Context, t *talk) {
		if err := t.learn(ctx); err != nil {
			t.Failure = err.Error()
			t.Remedy = cmp.Or(t.Remedy, "Try again once that is mended, "+orType)
		}
	})
}

// orType ends a remedy with the way to do without asking.
const orType = "or give its catalog and its terms with quote: never."

func (t *talk) learn(ctx context.Context) error {
	if err := t.quoter.Meet(ctx); err != nil {
		// A cause that is known, such as the shop's release, is followed by a semicolon and its own remedy.
		if !strings.Contains(err.Error(), "; ") {
			t.Remedy = "Check its address and try again, " + orType
		}
		return err
	}
	t.Cart, t.Ships = t.quoter.Cart(), t.quoter.NeedsCountry()
	r := &t.snapshot.Request
	if r.Destination.Country == "" && t.Ships {
		t.Remedy = "Add one, as in destination: {country: US}. To buy from it, give the whole address."
		return errors.New("it ships, and the request has no destination country")
	}
	t.tell(Notice(Called(t.Name, t.Address), r.Destination))
	var lines []doc.QuoteLine
	for i := range t.supplier().Offers {
		o := &t.supplier().Offers[i]
		lines = append(lines, doc.QuoteLine{Offer: o.ID, Quantity: heard.Need(r, o)})
	}
	if err := t.survey(ctx, lines); err != nil {
		return err
	}
	at := slices.IndexFunc(t.Exchanges, func(e heard.Exchange) bool { return e.Answer.Refusal == "" })
	if at < 0 {
		return t.whyNothing()
	}
	basket := t.Exchanges[at]
	for _, step := range [...]func(context.Context, heard.Exchange) error{t.singles, t.tryCodes, t.findMinimum, t.findThreshold, t.checkCurrency} {
		if err := step(ctx, basket); err != nil {
			return err
		}
	}
	return nil
}

// whyNothing returns the failure of a shop that took no order, or nil if it merely has none of the offers.
func (t *talk) whyNothing() error {
	for _, o := range t.supplier().Offers {
		if limit := t.Limits[o.ID]; limit.Most == 0 && limit.Refusal == heard.Other {
			return errors.New("it refused every checkout" + heard.Saying(limit.Words))
		}
	}
	return nil
}

// maxDoublings bounds the search for an order that meets a shop's minimum.
const maxDoublings = 12

// survey finds a checkout that the shop takes for as much of some lines as it has. Where it refuses
// without saying which line is at fault, each half is surveyed by itself.
func (t *talk) survey(ctx context.Context, lines []doc.QuoteLine) error {
	purpose := heard.Basket
	for doublings := 0; len(lines) > 0; {
		e, err := t.ask(ctx, purpose, heard.Question{Lines: slices.Clone(lines)})
		if err != nil {
			return err
		}
		switch a := e.Answer; a.Refusal {
		case "":
			t.record(e)
			return nil
		case heard.Barred:
			return errors.New(cmp.Or(a.Words, "it wants something that only a person can give"))
		case heard.BelowMinimum:
			t.record(e)
			if doublings++; doublings > maxDoublings || !t.double(lines) {
				return nil
			}
			purpose = heard.Search
			continue
		}
		at := slices.IndexFunc(lines, func(l doc.QuoteLine) bool { return l.Offer == e.Answer.Offer || len(lines) == 1 })
		if at >= 0 {
			if err := t.measure(ctx, lines[at], e); err != nil {
				return err
			}
		}
		if at < 0 || !t.exceeds(lines[at]) {
			half := len(lines) / 2
			if err := t.survey(ctx, slices.Clone(lines[:half])); err != nil || half == 0 {
				return err
			}
			lines = lines[half:]
		} else if lines[at].Quantity = t.Limits[lines[at].Offer].Most; lines[at].Quantity == 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return nil
}

// exceeds reports whether a line is known to ask for more than the shop has.
func (t *talk) exceeds(line doc.QuoteLine) bool {
	limit, known := t.Limits[line.Offer]
	return known && limit.Most < line.Quantity
}

// double doubles the lines of which the shop may have more, and reports whether there were any.
func (t *talk) double(lines []doc.QuoteLine) (grown bool) {
	for i, line := range lines {
		if _, short := t.Limits[line.Offer]; !short && 2*line.Quantity <= doc.MaxQuantity {
			lines[i].Quantity, grown = 2*line.Quantity, true
		}
	}
	return grown
}

// has reports whether an answer to a question about one offer shows that the shop has that much of it.
func has(a heard.Answer) bool {
	return a.Refusal == "" || a.Refusal == heard.BelowMinimum
}

// measure finds the most that a shop has of a line, which an exchange seemed to refuse. If the line is taken by itself, it sets no limit.
func (t *talk) measure(ctx context.Context, line doc.QuoteLine, e heard.Exchange) (err error) {
	if len(e.Question.Lines) > 1 || e.Question.Choice != (doc.Choice{}) {
		if e, err = t.ask(ctx, heard.Search, one(line.Offer, line.Quantity)); err != nil || has(e.Answer) {
			return err
		}
	}
	limit := heard.Limit{Refusal: e.Answer.Refusal, Words: e.Answer.Words}
	o := t.supplier().Offer(line.Offer)
	// The shop has low, and not high. The first try is what it cut the line down to, or else the least.
	low, high, try := int64(0), line.Quantity, o.RoundUp(1)
	held := e.Answer.Item(line.Offer)
	if held != nil && held.Quantity < high && held.Quantity >= try {
		low, high = held.Quantity, held.Quantity+1
	}
	for try > low && try < high && limit.Refusal != heard.UnknownID && limit.Refusal != heard.Undeliverable {
		probe, err := t.ask(ctx, heard.Search, one(line.Offer, try))
		if err != nil {
			return err
		}
		if has(probe.Answer) {
			low = try
		} else {
			high = try
		}
		try = o.RoundUp((low + high) / 2)
	}
	limit.Most = low
	if t.Limits == nil {
		t.Limits = map[string]heard.Limit{}
	}
	t.Limits[line.Offer] = limit
	return nil
}

// spare is the share of the time after which the questions that only sharpen the terms are left out.
const spare = 0.4

// sharpen asks and records a question that the terms can do without. It returns nil if there is no time for it.
func (t *talk) sharpen(ctx context.Context, purpose heard.Purpose, q heard.Question) (*heard.Answer, error) {
	if !t.hasTime(spare) || t.checkouts > maxCheckouts/2 {
		return nil, nil
	}
	e, err := t.ask(ctx, purpose, q)
	if err != nil {
		return nil, err
	}
	if has(e.Answer) || e.Answer.Refusal == heard.BadCode {
		t.record(e)
	}
	return &e.Answer, nil
}

// singles asks for the least of each offer by itself, which shows its own fee and time, and its price below any break.
func (t *talk) singles(ctx context.Context, basket heard.Exchange) error {
	asked := 0
	for i := range t.supplier().Offers {
		o := &t.supplier().Offers[i]
		q := one(o.ID, o.RoundUp(1))
		if !t.Priced(o.ID) || t.exceeds(q.Lines[0]) || q.Same(basket.Question) || asked == maxSingles {
			continue
		}
		asked++
		if _, err := t.sharpen(ctx, heard.Single, q); err != nil {
			return err
		}
	}
	return nil
}

func (t *talk) tryCodes(ctx context.Context, basket heard.Exchange) error {
	for _, code := range t.supplier().Terms.Discounts {
		q := heard.Question{Lines: basket.Question.Lines, Choice: doc.Choice{DiscountCode: code.Code}}
		if _, err := t.sharpen(ctx, heard.Search, q); err != nil {
			return err
		}
	}
	return nil
}

func (t *talk) findMinimum(ctx context.Context, basket heard.Exchange) error {
	return t.narrow(ctx, basket, func(a *heard.Answer) bool { return a.Refusal != heard.BelowMinimum })
}

func (t *talk) findThreshold(ctx context.Context, basket heard.Exchange) error {
	for _, w := range basket.Answer.Ways {
		if w.Fee == 0 {
			return t.narrow(ctx, basket, func(a *heard.Answer) bool { return a.Way(w.Name) == nil || a.Way(w.Name).Fee == 0 })
		}
	}
	return nil
}

// maxNarrowings bounds the search for a threshold or a minimum.
const maxNarrowings = 6

// narrow looks for the cost of goods from which something holds, if it holds for the basket and did not for a smaller order.
func (t *talk) narrow(ctx context.Context, basket heard.Exchange, holds func(*heard.Answer) bool) error {
	low, high := money.Amount(-1), basket.Answer.Goods
	for _, e := range t.Exchanges {
		if goods := costIn(basket, e.Question); !holds(&e.Answer) && e.Question.DiscountCode == "" && goods < high {
			low = max(low, goods)
		}
	}
	for n := 0; low >= 0 && n < maxNarrowings; n++ {
		q := t.partOf(basket, (low+high)/2)
		if costIn(basket, q) >= high {
			q = t.partOf(basket, low+1)
		}
		goods := costIn(basket, q)
		if goods <= low || goods >= high {
			return nil
		}
		a, err := t.sharpen(ctx, heard.Search, q)
		if a == nil || !has(*a) {
			return err
		}
		if holds(a) {
			high = goods
		} else {
			low = goods
		}
	}
	return nil
}

// costIn returns about what a question's goods cost, at a basket's prices.
func costIn(basket heard.Exchange, q heard.Question) (goods money.Amount) {
	for _, line := range q.Lines {
		if item := basket.Answer.Item(line.Offer); item != nil {
			goods = goods.Plus(money.Amount(min(float64(item.Cost)*float64(line.Quantity)/float64(item.Quantity), float64(money.Max))))
		}
	}
	return goods
}

// partOf returns the first part of a basket whose goods reach some cost.
func (t *talk) partOf(basket heard.Exchange, goods money.Amount) (part heard.Question) {
	for _, item := range basket.Answer.Items {
		if goods <= 0 {
			break
		}
		quantity := item.Quantity
		if item.Cost > goods {
			enough := int64(float64(goods-1)*float64(item.Quantity)/float64(item.Cost)) + 1
			quantity = min(quantity, t.supplier().Offer(item.Offer).RoundUp(enough))
		}
		part.Lines, goods = append(part.Lines, doc.QuoteLine{Offer: item.Offer, Quantity: quantity}), goods-item.Cost
	}
	return part
}

// checkCurrency warns of a shop that gives the same figures in whichever currency it is asked.
func (t *talk) checkCurrency(ctx context.Context, basket heard.Exchange) error {
	asked, other := t.Currency, "JPY"
	if !t.quoter.IsToldCurrency() || basket.Answer.Currency != asked || !t.IDsOnly || !t.hasTime(spare) {
		return nil
	}
	if asked == other {
		other = "USD"
	}
	t.Currency = other
	e, err := t.ask(ctx, heard.Search, basket.Question)
	t.Currency = asked
	if err == nil && e.Answer.Currency == other && e.Answer.Goods == basket.Answer.Goods {
		t.warn("%s gives the same figures in whichever currency it is asked, so they are taken to be in %s.", t.Name, asked)
	}
	return err
}

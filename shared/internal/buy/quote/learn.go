package quote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Learn asks each shop for the prices, stock and shipping options of its offers in a draft.
// A shop that cannot be asked gets a Failure. It fails only if ctx ends.
func (a *Asker) Learn(ctx context.Context, draft *doc.Snapshot, shops []*quoted.Shop) error {
	return a.each(ctx, draft, shops, func(ctx context.Context, s *session) {
		if err := s.learn(ctx); err != nil {
			s.Failure = err.Error()
			s.Remedy = cmp.Or(s.Remedy, "Try again once that is mended, "+orType)
		}
	})
}

// orType ends a remedy with the alternative to asking the shop.
const orType = "or give its catalog and its terms with quote: never."

func (s *session) learn(ctx context.Context) error {
	if err := s.quoter.Discover(ctx); err != nil {
		// A cause that is known, such as the shop's release, is followed by a semicolon and its own remedy.
		if !strings.Contains(err.Error(), "; ") {
			s.Remedy = "Check its address and try again, " + orType
		}
		return err
	}
	s.Cart, s.Ships = s.quoter.Cart(), s.quoter.NeedsCountry()
	r := &s.snapshot.Request
	if r.Destination.Country == "" && s.Ships {
		s.Remedy = "Add one, as in destination: {country: US}. To buy from it, give the whole address."
		return errors.New("it ships, and the request has no destination country")
	}
	s.tell(Notice(Called(s.Name, s.Address), r.Destination))
	var lines []doc.QuoteLine
	for i := range s.supplier().Offers {
		o := &s.supplier().Offers[i]
		lines = append(lines, doc.QuoteLine{Offer: o.ID, Quantity: quoted.Need(r, o)})
	}
	if err := s.survey(ctx, lines); err != nil {
		return err
	}
	at := slices.IndexFunc(s.Exchanges, func(e quoted.Exchange) bool { return e.Answer.Refusal == "" })
	if at < 0 {
		return s.whyNothing()
	}
	basket := s.Exchanges[at]
	for _, step := range [...]func(context.Context, quoted.Exchange) error{s.singles, s.tryCodes, s.findMinimum, s.findThreshold, s.checkCurrency} {
		if err := step(ctx, basket); err != nil {
			return err
		}
	}
	return nil
}

// whyNothing returns the failure of a shop that took no order, or nil if it merely has none of the offers.
func (s *session) whyNothing() error {
	for _, o := range s.supplier().Offers {
		if limit := s.Limits[o.ID]; limit.Most == 0 && limit.Refusal == quoted.Other {
			return errors.New("it refused every checkout" + quoted.Saying(limit.Words))
		}
	}
	return nil
}

// maxDoublings bounds the search for an order that meets a shop's minimum.
const maxDoublings = 12

// survey finds the largest checkout of some lines that the shop accepts. If the shop
// refuses without naming a line, each half of the lines is surveyed separately.
func (s *session) survey(ctx context.Context, lines []doc.QuoteLine) error {
	purpose := quoted.Basket
	for doublings := 0; len(lines) > 0; {
		e, err := s.ask(ctx, purpose, quoted.Question{Lines: slices.Clone(lines)})
		if err != nil {
			return err
		}
		switch a := e.Answer; a.Refusal {
		case "":
			s.record(e)
			return nil
		case quoted.Barred:
			return errors.New(cmp.Or(a.Words, "it wants something that only a person can give"))
		case quoted.BelowMinimum:
			s.record(e)
			if doublings++; doublings > maxDoublings || !s.double(lines) {
				return nil
			}
			purpose = quoted.Search
			continue
		}
		at := slices.IndexFunc(lines, func(l doc.QuoteLine) bool { return l.Offer == e.Answer.Offer || len(lines) == 1 })
		if at >= 0 {
			if err := s.measure(ctx, lines[at], e); err != nil {
				return err
			}
		}
		if at < 0 || !s.exceeds(lines[at]) {
			half := len(lines) / 2
			if err := s.survey(ctx, slices.Clone(lines[:half])); err != nil || half == 0 {
				return err
			}
			lines = lines[half:]
		} else if lines[at].Quantity = s.Limits[lines[at].Offer].Most; lines[at].Quantity == 0 {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return nil
}

// exceeds reports whether a line is known to ask for more than the shop has.
func (s *session) exceeds(line doc.QuoteLine) bool {
	limit, known := s.Limits[line.Offer]
	return known && limit.Most < line.Quantity
}

// double doubles the lines of which the shop may have more, and reports whether there were any.
func (s *session) double(lines []doc.QuoteLine) (grown bool) {
	for i, line := range lines {
		if _, short := s.Limits[line.Offer]; !short && 2*line.Quantity <= doc.MaxQuantity {
			lines[i].Quantity, grown = 2*line.Quantity, true
		}
	}
	return grown
}

// inStock reports whether an answer shows that the shop has the quantity that was asked for.
func inStock(a quoted.Answer) bool {
	return a.Refusal == "" || a.Refusal == quoted.BelowMinimum
}

// measure finds by bisection how much a shop has of a line that it seemed to refuse. If it accepts the line alone, no limit is set.
func (s *session) measure(ctx context.Context, line doc.QuoteLine, e quoted.Exchange) (err error) {
	if len(e.Question.Lines) > 1 || e.Question.Choice != (doc.Choice{}) {
		if e, err = s.ask(ctx, quoted.Search, one(line.Offer, line.Quantity)); err != nil || inStock(e.Answer) {
			return err
		}
	}
	limit := quoted.Limit{Refusal: e.Answer.Refusal, Words: e.Answer.Words}
	o := s.supplier().Offer(line.Offer)
	// The shop has low, and not high. The first try is what it cut the line down to, or else the least.
	low, high, try := int64(0), line.Quantity, o.RoundUp(1)
	held := e.Answer.Item(line.Offer)
	if held != nil && held.Quantity < high && held.Quantity >= try {
		low, high = held.Quantity, held.Quantity+1
	}
	for try > low && try < high && limit.Refusal != quoted.UnknownID && limit.Refusal != quoted.Undeliverable {
		probe, err := s.ask(ctx, quoted.Search, one(line.Offer, try))
		if err != nil {
			return err
		}
		if inStock(probe.Answer) {
			low = try
		} else {
			high = try
		}
		try = o.RoundUp((low + high) / 2)
	}
	limit.Most = low
	if s.Limits == nil {
		s.Limits = map[string]quoted.Limit{}
	}
	s.Limits[line.Offer] = limit
	return nil
}

// optionalShare is the share of the time after which optional questions are skipped.
const optionalShare = 0.4

// askOptional asks and records a question that only refines the terms. It returns nil if there is no time for it.
func (s *session) askOptional(ctx context.Context, purpose quoted.Purpose, q quoted.Question) (*quoted.Answer, error) {
	if !s.hasTime(optionalShare) || s.checkouts > maxCheckouts/2 {
		return nil, nil
	}
	e, err := s.ask(ctx, purpose, q)
	if err != nil {
		return nil, err
	}
	if inStock(e.Answer) || e.Answer.Refusal == quoted.BadCode {
		s.record(e)
	}
	return &e.Answer, nil
}

// singles asks for the least of each offer by itself, which shows its own fee and time, and its price below any break.
func (s *session) singles(ctx context.Context, basket quoted.Exchange) error {
	asked := 0
	for i := range s.supplier().Offers {
		o := &s.supplier().Offers[i]
		q := one(o.ID, o.RoundUp(1))
		if !s.Priced(o.ID) || s.exceeds(q.Lines[0]) || q.Same(basket.Question) || asked == maxSingles {
			continue
		}
		asked++
		if _, err := s.askOptional(ctx, quoted.Single, q); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) tryCodes(ctx context.Context, basket quoted.Exchange) error {
	for _, code := range s.supplier().Terms.Discounts {
		q := quoted.Question{Lines: basket.Question.Lines, Choice: doc.Choice{DiscountCode: code.Code}}
		if _, err := s.askOptional(ctx, quoted.Search, q); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) findMinimum(ctx context.Context, basket quoted.Exchange) error {
	return s.narrow(ctx, basket, func(a *quoted.Answer) bool { return a.Refusal != quoted.BelowMinimum })
}

func (s *session) findThreshold(ctx context.Context, basket quoted.Exchange) error {
	for _, w := range basket.Answer.Ways {
		if w.Fee == 0 {
			return s.narrow(ctx, basket, func(a *quoted.Answer) bool { return a.Way(w.Name) == nil || a.Way(w.Name).Fee == 0 })
		}
	}
	return nil
}

// maxNarrowings bounds the search for a threshold or a minimum.
const maxNarrowings = 6

// narrow bisects for the cost of goods from which holds is true, if it is true of the basket and was false of a smaller order.
func (s *session) narrow(ctx context.Context, basket quoted.Exchange, holds func(*quoted.Answer) bool) error {
	low, high := money.Amount(-1), basket.Answer.Goods
	for _, e := range s.Exchanges {
		if goods := costIn(basket, e.Question); !holds(&e.Answer) && e.Question.DiscountCode == "" && goods < high {
			low = max(low, goods)
		}
	}
	for n := 0; low >= 0 && n < maxNarrowings; n++ {
		q := s.partOf(basket, (low+high)/2)
		if costIn(basket, q) >= high {
			q = s.partOf(basket, low+1)
		}
		goods := costIn(basket, q)
		if goods <= low || goods >= high {
			return nil
		}
		a, err := s.askOptional(ctx, quoted.Search, q)
		if a == nil || !inStock(*a) {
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
func costIn(basket quoted.Exchange, q quoted.Question) (goods money.Amount) {
	for _, line := range q.Lines {
		if item := basket.Answer.Item(line.Offer); item != nil {
			goods = goods.Plus(money.Amount(min(float64(item.Cost)*float64(line.Quantity)/float64(item.Quantity), float64(money.Max))))
		}
	}
	return goods
}

// partOf returns the first part of a basket whose goods reach some cost.
func (s *session) partOf(basket quoted.Exchange, goods money.Amount) (part quoted.Question) {
	for _, item := range basket.Answer.Items {
		if goods <= 0 {
			break
		}
		quantity := item.Quantity
		if item.Cost > goods {
			enough := int64(float64(goods-1)*float64(item.Quantity)/float64(item.Cost)) + 1
			quantity = min(quantity, s.supplier().Offer(item.Offer).RoundUp(enough))
		}
		part.Lines, goods = append(part.Lines, doc.QuoteLine{Offer: item.Offer, Quantity: quantity}), goods-item.Cost
	}
	return part
}

// checkCurrency warns of a shop that gives the same figures in whichever currency it is asked.
func (s *session) checkCurrency(ctx context.Context, basket quoted.Exchange) error {
	asked, other := s.Currency, "JPY"
	if !s.quoter.IsToldCurrency() || basket.Answer.Currency != asked || !s.IDsOnly || !s.hasTime(optionalShare) {
		return nil
	}
	if asked == other {
		other = "USD"
	}
	s.Currency = other
	e, err := s.ask(ctx, quoted.Search, basket.Question)
	s.Currency = asked
	if err == nil && e.Answer.Currency == other && e.Answer.Goods == basket.Answer.Goods {
		s.warn("%s gives the same figures in whichever currency it is asked, so they are taken to be in %s.", s.Name, asked)
	}
	return err
}

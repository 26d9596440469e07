package quote

import (
	"context"
	"reflect"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Confirm makes plans and gets a quote for each of their orders. While the quotes change the terms it plans again,
// for a few rounds. freeze returns the snapshot that the answers so far give. A shop that stops answering gets
// a warning, and its other orders stay unconfirmed.
func (a *Asker) Confirm(ctx context.Context, shops []*quoted.Shop, freeze func() (*doc.Snapshot, error)) error {
	snap, err := freeze()
	for round := 0; err == nil; round++ {
		var orders []*doc.Order
		if orders, err = a.candidates(ctx, snap, round < maxRounds); err != nil {
			for _, shop := range shops {
				a.sessions[shop].warn("The time for quotes ran out while planning, so some orders at %s may not be confirmed.", shop.Name)
			}
			return ctx.Err()
		}
		if err = a.each(ctx, snap, shops, func(ctx context.Context, s *session) { s.confirm(ctx, orders, round) }); err != nil || round == maxRounds+lastRounds {
			break
		}
		before := snap
		if snap, err = freeze(); err == nil && !slices.ContainsFunc(shops, func(shop *quoted.Shop) bool { return termsChanged(before, snap, shop.Name) }) {
			break
		}
	}
	return err
}

// candidates returns the orders of the plans for a snapshot: those that start a plan, and then the fallbacks' if they are wanted.
func (a *Asker) candidates(ctx context.Context, s *doc.Snapshot, fallbacks bool) ([]*doc.Order, error) {
	ctx, stop := a.limited(ctx)
	defer stop()
	proposal, err := planner.Propose(ctx, s)
	var starting, spare []*doc.Order
	for _, p := range proposal.Plans {
		for order := range p.All() {
			if slices.Contains(p.Start, order.ID) {
				starting = append(starting, order)
			} else if fallbacks {
				spare = append(spare, order)
			}
		}
	}
	return append(starting, spare...), err
}

// termsChanged reports whether a round has changed what a planner knows of a supplier.
func termsChanged(before, after *doc.Snapshot, name string) bool {
	was, is := before.Source.Supplier(name), after.Source.Supplier(name)
	if was == nil || is == nil {
		return was != is
	}
	if !reflect.DeepEqual(was.Terms, is.Terms) || !reflect.DeepEqual(was.Offers, is.Offers) || !reflect.DeepEqual(was.Refused, is.Refused) {
		return true
	}
	return slices.ContainsFunc(is.Quotes, func(q doc.ShopQuote) bool {
		lines := make([]doc.Line, len(q.Lines))
		for i, line := range q.Lines {
			lines[i] = doc.Line{Offer: line.Offer, Quantity: line.Quantity}
		}
		return was.Quote(lines, q.Choice) == nil && pricing.Adjustment(after, is, q.Choice, lines) != 0
	})
}

// confirmShare is the share of the time after which no more orders are quoted, so that a decision has time to repeat them all.
const confirmShare = 0.8

// confirm gets quotes for the shop's orders that have none yet. After the last round it only warns that some have none.
func (s *session) confirm(ctx context.Context, orders []*doc.Order, round int) {
	asked := 0
	for _, order := range orders {
		if order.Supplier != s.Name {
			continue
		}
		q := quoted.Question{Lines: doc.NewQuote(order.Lines, order.Choice).Lines, Choice: order.Choice}
		answered := slices.ContainsFunc(s.Exchanges, func(e quoted.Exchange) bool { return e.Purpose == quoted.Order && e.Under(&s.supplier().Terms).Same(q) })
		if answered || s.supplier().Refusal(order.Lines, order.Choice) != nil {
			continue
		}
		switch {
		case s.stopped != nil || asked == maxOrders:
			return
		case round == maxRounds+lastRounds:
			s.warn("%s's answers had not settled after %d rounds of planning, so some of its orders are not confirmed.", s.Name, round)
			return
		case !s.hasTime(confirmShare):
			s.warn("The time for quotes ran out, so some orders at %s are not confirmed.", s.Name)
			return
		}
		asked++
		if s.stopped = s.confirmOne(ctx, q); s.stopped != nil {
			s.warn("Some orders at %s are not confirmed, since %v.", s.Name, s.stopped)
		}
	}
}

func (s *session) confirmOne(ctx context.Context, q quoted.Question) error {
	e, err := s.ask(ctx, quoted.Order, q)
	if err != nil {
		return err
	}
	s.record(e)
	a := e.Answer
	lacksOption := a.Refusal == quoted.NoSuchWay && q.ShippingOption != "" && a.Way(q.ShippingOption) == nil
	if inStock(a) || a.Refusal == quoted.BadCode || lacksOption {
		return nil // The terms can express this answer.
	}
	for _, line := range q.Lines {
		if s.exceeds(line) {
			return nil
		}
		if line.Offer != a.Offer && a.Offer != "" || a.Refusal == quoted.Barred || a.Refusal == quoted.NoSuchWay {
			continue
		}
		if err := s.measure(ctx, line, e); err != nil || s.exceeds(line) {
			return err
		}
	}
	s.Exchanges[len(s.Exchanges)-1].Unexplained = true
	s.warn("%s refused an order for %s%s. Other orders with those goods count as refused too, unless it quoted them.", s.Name, sayLines(q), quoted.Saying(a.Words))
	return nil
}

func sayLines(q quoted.Question) string {
	parts := make([]string, len(q.Lines))
	for i, line := range q.Lines {
		parts[i] = words.Number(line.Quantity) + " " + line.Offer
	}
	return words.List(parts)
}

package quote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Again repeats the questions on which a snapshot is based, and returns a sentence, without its full stop,
// for each answer that differs. A shop that cannot be asked gets a Failure. It fails only if ctx ends.
func (a *Asker) Again(ctx context.Context, snap *doc.Snapshot, shops []*quoted.Shop) (changes []string, err error) {
	var mu sync.Mutex
	found := map[*quoted.Shop][]string{}
	err = a.each(ctx, snap, shops, func(ctx context.Context, s *session) {
		c := &comparison{session: s}
		if err := c.run(ctx); err != nil {
			s.Failure = err.Error()
		}
		mu.Lock()
		defer mu.Unlock()
		found[s.Shop] = c.changes
	})
	for _, shop := range shops {
		changes = append(changes, found[shop]...)
	}
	return changes, err
}

// A comparison checks one shop's new answers against its earlier ones.
type comparison struct {
	*session
	changes []string
	// said holds the subjects of the changes, each of which is worth saying once.
	said []string
}

func (c *comparison) say(subject, format string, args ...any) {
	if !slices.Contains(c.said, subject) {
		c.said, c.changes = append(c.said, subject), append(c.changes, fmt.Sprintf(format, args...))
	}
}

func (c *comparison) run(ctx context.Context) error {
	if err := c.quoter.Discover(ctx); err != nil {
		return err
	}
	to := c.snapshot.Request.Destination
	c.tell(Notice(Called(c.Name, c.Address), to))
	if c.Personal {
		c.tell(c.Name + " will not quote without knowing the buyer, so it also gets your " + words.List(quoted.Contact(to)) + ".")
	}
	var asked []quoted.Exchange
	for _, was := range c.Exchanges {
		if supplier := c.supplier(); supplier != nil {
			was.Question = was.Under(&supplier.Terms)
		}
		// An order that is the basket, shipped as cheaply, would only repeat it.
		repeats := func(e quoted.Exchange) bool {
			return e.Question.Same(was.Question) && e.Answer.Total == was.Answer.Total
		}
		if !c.dependsOn(was) || slices.ContainsFunc(asked, repeats) {
			continue
		}
		asked = append(asked, was)
		is, err := c.ask(ctx, was.Purpose, was.Question)
		if err != nil {
			return err
		}
		if is.Answer.Refusal == quoted.Barred {
			return errors.New(is.Answer.Words)
		}
		c.compare(was, is)
	}
	for _, offer := range slices.Sorted(maps.Keys(c.Limits)) {
		if err := c.checkLimit(ctx, offer); err != nil {
			return err
		}
	}
	return nil
}

// dependsOn reports whether the snapshot depends on an exchange. Steps of a search, and orders that the final terms rule out, do not count.
func (c *comparison) dependsOn(e quoted.Exchange) bool {
	order := doc.ShopQuote{Lines: e.Question.Lines, Choice: e.Question.Choice}
	return e.Purpose != quoted.Search && inStock(e.Answer) && c.supplier() != nil && c.supplier().Sells(&order) && !slices.ContainsFunc(order.Lines, c.exceeds)
}

// checkLimit asks whether the shop now has more of an offer of which it had too few for the request.
func (c *comparison) checkLimit(ctx context.Context, offer string) error {
	most := c.Limits[offer].Most
	more := most + 1
	if o := c.supplier().Offer(offer); o != nil {
		if most >= quoted.Need(&c.snapshot.Request, o) {
			return nil
		}
		more = o.RoundUp(more)
	}
	is, err := c.ask(ctx, quoted.Search, one(offer, more))
	switch {
	case err != nil || !inStock(is.Answer):
	case most == 0:
		c.say("stock of "+offer, "%s now sells %s", c.Name, offer)
	default:
		c.say("stock of "+offer, "%s now has more than %s of %s", c.Name, words.Number(most), offer)
	}
	return err
}

// compare says how a shop's second answer differs from its first. A total is named only if nothing else has been.
func (c *comparison) compare(was, is quoted.Exchange) {
	before, now := &was.Answer, &is.Answer
	if !inStock(*now) || now.Refusal == quoted.BelowMinimum && before.Refusal == "" {
		c.sayRefusal(is)
		return
	}
	if before.Currency == "" || now.Currency == "" {
		return // One of them was below the minimum, and showed nothing.
	}
	if before.Currency != now.Currency {
		c.say("currency", "%s now charges in %s, and not in %s", c.Name, now.Currency, before.Currency)
		return
	}
	currency, _ := money.Lookup(now.Currency)
	for _, item := range before.Items {
		if today := now.Item(item.Offer); today != nil && today.Cost != item.Cost {
			c.say("price of "+item.Offer, "%s's %s went from %s to %s", c.Name, item.Offer, currency.FormatPrice(item.Each(currency)), currency.FormatPrice(today.Each(currency)))
		}
	}
	c.compareWays(was, is, currency)
	if code := was.Question.DiscountCode; before.CodeOff > 0 && now.CodeOff == 0 {
		c.say("code "+code, "%s no longer takes the code %s", c.Name, code)
	}
	if before.Total != now.Total && c.changes == nil {
		c.say("total", "%s's total for %s went from %s to %s", c.Name, sayLines(was.Question), currency.Format(before.Total), currency.Format(now.Total))
	}
}

func (c *comparison) sayRefusal(e quoted.Exchange) {
	a, offer := e.Answer, e.Answer.Offer
	if len(e.Question.Lines) == 1 {
		offer = e.Question.Lines[0].Offer
	}
	switch quantity := e.Question.Quantity(offer); {
	case a.Refusal == quoted.UnknownID && offer != "":
		c.say("stock of "+offer, "%s no longer offers %s", c.Name, offer)
	case a.Refusal == quoted.Short && quantity == 1:
		c.say("stock of "+offer, "%s has sold out of %s", c.Name, offer)
	case a.Refusal == quoted.Short && offer != "":
		c.say("stock of "+offer, "%s no longer has %s of %s", c.Name, words.Number(quantity), offer)
	case a.Refusal == quoted.BadCode:
		c.say("code "+e.Question.DiscountCode, "%s no longer takes the code %s", c.Name, e.Question.DiscountCode)
	case a.Refusal == quoted.NoSuchWay:
		name := cmp.Or(e.Question.ShippingOption, c.supplier().Terms.UsualShipping, "shipping")
		c.say("way "+name, "%s no longer offers %s", c.Name, name)
	default:
		c.say("refusal", "%s now refuses an order for %s%s", c.Name, sayLines(e.Question), quoted.Saying(a.Words))
	}
}

func (c *comparison) compareWays(was, is quoted.Exchange, currency money.Currency) {
	s := c.snapshot
	for _, w := range was.Answer.Ways {
		name := cmp.Or(w.Name, "shipping")
		switch today := is.Answer.Way(w.Name); {
		case today == nil:
			c.say("way "+name, "%s no longer offers %s", c.Name, name)
		case today.Fee != w.Fee:
			c.say("fee of "+name, "%s's fee for %s went from %s to %s", c.Name, name, currency.Format(w.Fee), currency.Format(today.Fee))
		case today.Delivery.Unit == "" && w.Delivery.Unit != "":
			c.say("time of "+name, "%s no longer gives a delivery time for %s", c.Name, name)
		case today.Delivery.Unit != "" && w.Delivery.Unit == "":
			c.say("time of "+name, "%s now gives a delivery time for %s", c.Name, name)
		case today.Slower(s, is.At, &w, was.At):
			paid := max(is.At, s.Request.OrderAt)
			c.say("time of "+name, "%s's %s now arrives %s, and not %s", c.Name, name,
				s.Say(quoted.Due(s, today.After(s, is.At), paid)), s.Say(quoted.Due(s, w.After(s, was.At), paid)))
		}
	}
	for _, w := range is.Answer.Ways {
		if was.Answer.Way(w.Name) == nil && w.Name != "" {
			c.say("way "+w.Name, "%s now also offers %s", c.Name, w.Name)
		}
	}
}

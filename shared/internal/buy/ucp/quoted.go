package ucp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file reads a quote from an unpaid checkout.

var (
	aboutUnknownID = regexp.MustCompile(`(?i)not found|unknown|no such|not exist`)
	aboutMinimum   = regexp.MustCompile(`(?i)minimum (order|purchase|spend)|order minimum|least order`)
	aboutBuyer     = regexp.MustCompile(`(?i)\$\.buyer|e-?mail|phone|(first|last|full)[ _]name`)
)

// refusalIn returns the answer for a reply that says no.
func (s *shopCall) refusalIn(r doc.Reply) quoted.Answer {
	a := quoted.Answer{Refusal: quoted.Other, Offer: cmp.Or(r.Item, s.lineNamedIn(r.Note).Offer), Words: r.Note}
	switch {
	case r.Reason == doc.BelowMinimum || aboutMinimum.MatchString(r.Note):
		a.Refusal = quoted.BelowMinimum
	case r.Reason == merchant.Undeliverable:
		a.Refusal = quoted.Undeliverable
	case r.Reason == doc.CodeNotTaken:
		a.Refusal = quoted.BadCode
	case r.Reason == doc.NeedsPerson || r.Reason == merchant.NoEndpoint:
		a.Refusal = quoted.Barred
	case r.Reason == doc.UnknownOrder || a.Offer != "" && aboutUnknownID.MatchString(r.Note):
		a.Refusal = quoted.UnknownID
	case r.Reason == doc.OutOfStock:
		a.Refusal = quoted.Short
	}
	// A refusal that repeats an id such as "phone_case" is not about the buyer.
	a.WantsBuyer = a.Refusal == quoted.Barred || a.Refusal == quoted.Other
	for _, line := range s.order.Lines {
		if len(line.Offer) >= len("phone") {
			r.Note = strings.ReplaceAll(r.Note, line.Offer, "")
		}
	}
	a.WantsBuyer = a.WantsBuyer && aboutBuyer.MatchString(r.Note)
	return a
}

func (s *shopCall) answer(c *Checkout) (a quoted.Answer) {
	said := s.worstError(c)
	if said.Reason != "" && said.Reason != doc.NeedsPerson {
		a = s.refusalIn(said)
	}
	a.Words = said.Note
	a.WantsBuyer = a.WantsBuyer || slices.ContainsFunc(c.Messages, func(m Message) bool {
		return m.Type == "error" && (aboutBuyer.MatchString(m.Path) || reasons[m.Code] == doc.NeedsPerson && aboutBuyer.MatchString(m.Content))
	})
	currency, known := money.Lookup(strings.ToUpper(c.Currency))
	total, priced := c.Totals.Sum()
	if !known || !priced {
		a.Refusal, a.Words = cmp.Or(a.Refusal, quoted.Barred), cmp.Or(a.Words, "its checkout shows no total in a known currency")
		return a
	}
	a.Currency, a.Total = currency.Code, total
	s.readLines(c, &a)
	if a.Refusal != "" && a.Refusal != quoted.BelowMinimum {
		return a
	}
	a.Ways = s.ways(c)
	s.readTotals(c, &a)
	switch ships := s.shop.Has(FulfillmentCapability) || c.has(FulfillmentCapability); {
	case a.Ways == nil && (!ships || c.Status == Ready):
		a.Ways = []quoted.Way{{Fee: a.Shipping}}
	case a.Ways != nil && a.Refusal == "" && (s.shipsOtherwise(c) || unselected(c)):
		a.Refusal = quoted.NoSuchWay
	}
	return a
}

// readLines adds the lines that a checkout holds. One that holds less than was asked for is a shortage, and one that holds more is no answer.
func (s *shopCall) readLines(c *Checkout, a *quoted.Answer) {
	for _, asked := range s.order.Lines {
		item := quoted.Item{Offer: asked.Offer}
		for _, line := range c.LineItems {
			if units, cost, ok := line.priced(); line.Item.ID == asked.Offer && ok {
				item.Title, item.Quantity, item.Cost = line.Item.Title, item.Quantity+units, item.Cost.Plus(cost)
				item.Scale = cmp.Or(line.Item.Unit, &QuantityUnit{}).Scale
			}
		}
		if item.Quantity > 0 && item.Quantity <= doc.MaxQuantity && item.Cost <= money.Max {
			a.Items, a.Goods = append(a.Items, item), a.Goods.Plus(item.Cost)
		}
		switch taken := a.Refusal == "" || a.Refusal == quoted.BelowMinimum; {
		case taken && item.Quantity < asked.Quantity:
			a.Refusal, a.Offer = quoted.Short, asked.Offer
		case taken && (item.Quantity > asked.Quantity || item.Cost > money.Max):
			a.Refusal, a.Offer, a.Words = quoted.Other, asked.Offer, "its checkout holds more than was asked for"
		}
	}
}

// priced returns a line's whole units and what they cost before any discount, if it says.
func (l LineItem) priced() (units int64, cost money.Amount, ok bool) {
	units, exact := l.units()
	if units < 1 || units > doc.MaxQuantity {
		return 0, 0, false
	}
	if i := slices.IndexFunc(l.Totals, func(t Total) bool { return t.Type == "subtotal" }); i >= 0 && exact {
		return units, l.Totals[i].Amount, l.Totals[i].Amount >= 0 && l.Totals[i].Amount <= money.Max
	}
	if price := l.Item.Price; price != nil && *price >= 0 && *price <= money.Max/money.Amount(units) {
		return units, *price * money.Amount(units), true
	}
	return 0, 0, false
}

// readTotals adds the parts of a checkout's total. A discount is negative in some releases and positive in others.
func (s *shopCall) readTotals(c *Checkout, a *quoted.Answer) {
	for _, row := range c.Totals {
		amount := min(max(row.Amount, -row.Amount, 0), money.Max)
		switch {
		case row.Type == "subtotal" || row.Type == "total":
		case row.Type == "discount" || row.Type == "items_discount" || row.Amount < 0:
			a.Discount = a.Discount.Plus(amount)
		case row.Type == "fulfillment":
			a.Shipping = a.Shipping.Plus(amount)
		case row.Type == "tax":
			a.Tax = a.Tax.Plus(amount)
		default:
			a.Fees = a.Fees.Plus(amount)
		}
	}
	if a.Total == a.Goods-a.Discount+a.Shipping+a.Fees {
		a.Tax = 0 // The prices include it.
	}
	if c.Discounts == nil || s.order.DiscountCode == "" {
		return
	}
	for _, applied := range c.Discounts.Applied {
		if strings.EqualFold(applied.Code, s.order.DiscountCode) {
			a.CodeOff = min(max(applied.Amount, -applied.Amount, 0), money.Max)
		}
	}
}

// parcels returns the groups that are shipped and have options.
func parcels(c *Checkout) (groups []Group) {
	for _, method := range c.methods() {
		for _, g := range method.Groups {
			if method.Type != "pickup" && len(g.Options) > 0 {
				groups = append(groups, g)
			}
		}
	}
	return groups
}

func unselected(c *Checkout) bool {
	return slices.ContainsFunc(parcels(c), func(g Group) bool { return g.Selected == "" })
}

const mostWays = 32

// ways returns the ways in which all of a checkout's parcels can go, with the sum of their fees and the latest
// of their times. If the parcels have none in common, the one way is the cheapest for each.
func (s *shopCall) ways(c *Checkout) (ways []quoted.Way) {
	var cheapest *quoted.Way
	for n, g := range parcels(c) {
		own := s.waysOf(g.Options[:min(len(g.Options), mostWays)])
		least := slices.MinFunc(own, func(a, b quoted.Way) int { return cmp.Compare(a.Fee, b.Fee) })
		if n == 0 {
			ways, cheapest = own, &least
			continue
		}
		*cheapest = s.together(*cheapest, least)
		var common []quoted.Way
		for _, w := range ways {
			if i := slices.IndexFunc(own, func(other quoted.Way) bool { return other.Name == w.Name }); i >= 0 {
				common = append(common, s.together(w, own[i]))
			}
		}
		ways = common
	}
	if ways == nil && cheapest != nil {
		cheapest.Name = ""
		return []quoted.Way{*cheapest}
	}
	return ways
}

// together combines the shipping of two parcels. The result has a delivery time only if both have one.
func (s *shopCall) together(a, b quoted.Way) quoted.Way {
	a.Fee = min(money.Max, a.Fee.Plus(b.Fee))
	if b.Delivery.Unit == "" || quoted.Later(s.Snapshot, b.Delivery, a.Delivery, s.Now()) {
		a.Delivery = b.Delivery
	}
	return a
}

// titleRemark is the end of a title such as "Standard (Free)" or "Express - arrives Friday", which may differ from one checkout to the next.
var titleRemark = regexp.MustCompile(`\s*([(\[:,]|\s[-–—]\s).*`)

// waysOf names each option by the shortest label that tells it from the others, so that a purchase finds it again.
func (s *shopCall) waysOf(options []Option) (ways []quoted.Way) {
	labels := [...]func(Option) string{
		func(o Option) string { return titleRemark.ReplaceAllString(o.Title, "") },
		func(o Option) string { return o.Title },
		func(o Option) string { return o.ID },
	}
	for _, o := range options {
		w := quoted.Way{Fee: min(max(o.fee(), 0), money.Max)}
		for _, label := range labels {
			w.Name = strings.TrimSpace(label(o))
			if w.Name != "" && !slices.ContainsFunc(options, func(other Option) bool { return other.ID != o.ID && spaced(label(other)) == spaced(w.Name) }) {
				break
			}
		}
		if delivery, timing := o.Delivery(s.Snapshot.Zone(""), s.Snapshot.Request.OrderAt); timing == TimeRead {
			w.Delivery = delivery
		}
		ways = append(ways, w)
	}
	return ways
}

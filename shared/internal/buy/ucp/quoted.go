package ucp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/heard"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file reads an unpaid checkout as the answer to a question.

var (
	aboutUnknownID = regexp.MustCompile(`(?i)not found|unknown|no such|not exist`)
	aboutMinimum   = regexp.MustCompile(`(?i)minimum (order|purchase|spend)|order minimum|least order`)
	aboutBuyer     = regexp.MustCompile(`(?i)\$\.buyer|e-?mail|phone|(first|last|full)[ _]name`)
)

// refusalIn returns the answer for a reply that says no.
func (d *dealing) refusalIn(r doc.Reply) heard.Answer {
	a := heard.Answer{Refusal: heard.Other, Offer: cmp.Or(r.Item, d.named(r.Note).Offer), Words: r.Note}
	switch {
	case r.Reason == doc.BelowMinimum || aboutMinimum.MatchString(r.Note):
		a.Refusal = heard.BelowMinimum
	case r.Reason == merchant.Undeliverable:
		a.Refusal = heard.Undeliverable
	case r.Reason == doc.CodeNotTaken:
		a.Refusal = heard.BadCode
	case r.Reason == doc.NeedsPerson || r.Reason == merchant.NoEndpoint:
		a.Refusal = heard.Barred
	case r.Reason == doc.UnknownOrder || a.Offer != "" && aboutUnknownID.MatchString(r.Note):
		a.Refusal = heard.UnknownID
	case r.Reason == doc.OutOfStock:
		a.Refusal = heard.Short
	}
	// A refusal that repeats an id such as "phone_case" is not about the buyer.
	a.WantsBuyer = a.Refusal == heard.Barred || a.Refusal == heard.Other
	for _, line := range d.order.Lines {
		if len(line.Offer) >= len("phone") {
			r.Note = strings.ReplaceAll(r.Note, line.Offer, "")
		}
	}
	a.WantsBuyer = a.WantsBuyer && aboutBuyer.MatchString(r.Note)
	return a
}

// answer returns what a checkout says of the order.
func (d *dealing) answer(c *Checkout) (a heard.Answer) {
	said := d.objection(c)
	if said.Reason != "" && said.Reason != doc.NeedsPerson {
		a = d.refusalIn(said)
	}
	a.Words = said.Note
	a.WantsBuyer = a.WantsBuyer || slices.ContainsFunc(c.Messages, func(m Message) bool {
		return m.Type == "error" && (aboutBuyer.MatchString(m.Path) || reasons[m.Code] == doc.NeedsPerson && aboutBuyer.MatchString(m.Content))
	})
	currency, known := money.Lookup(strings.ToUpper(c.Currency))
	total, priced := c.Totals.Sum()
	if !known || !priced {
		a.Refusal, a.Words = cmp.Or(a.Refusal, heard.Barred), cmp.Or(a.Words, "its checkout shows no total in a known currency")
		return a
	}
	a.Currency, a.Total = currency.Code, total
	d.readLines(c, &a)
	if a.Refusal != "" && a.Refusal != heard.BelowMinimum {
		return a
	}
	a.Ways = d.ways(c)
	d.readTotals(c, &a)
	switch ships := d.shop.Has(FulfillmentCapability) || c.has(FulfillmentCapability); {
	case a.Ways == nil && (!ships || c.Status == Ready):
		a.Ways = []heard.Way{{Fee: a.Shipping}}
	case a.Ways != nil && a.Refusal == "" && (d.shipsOtherwise(c) || unselected(c)):
		a.Refusal = heard.NoSuchWay
	}
	return a
}

// readLines adds the lines that a checkout holds. One that holds less than was asked for is a shortage, and one that holds more is no answer.
func (d *dealing) readLines(c *Checkout, a *heard.Answer) {
	for _, asked := range d.order.Lines {
		item := heard.Item{Offer: asked.Offer}
		for _, line := range c.LineItems {
			if units, cost, ok := line.priced(); line.Item.ID == asked.Offer && ok {
				item.Title, item.Quantity, item.Cost = line.Item.Title, item.Quantity+units, item.Cost.Plus(cost)
				item.Scale = cmp.Or(line.Item.Unit, &QuantityUnit{}).Scale
			}
		}
		if item.Quantity > 0 && item.Quantity <= doc.MaxQuantity && item.Cost <= money.Max {
			a.Items, a.Goods = append(a.Items, item), a.Goods.Plus(item.Cost)
		}
		switch taken := a.Refusal == "" || a.Refusal == heard.BelowMinimum; {
		case taken && item.Quantity < asked.Quantity:
			a.Refusal, a.Offer = heard.Short, asked.Offer
		case taken && (item.Quantity > asked.Quantity || item.Cost > money.Max):
			a.Refusal, a.Offer, a.Words = heard.Other, asked.Offer, "its checkout holds more than was asked for"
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
func (d *dealing) readTotals(c *Checkout, a *heard.Answer) {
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
	if c.Discounts == nil || d.order.DiscountCode == "" {
		return
	}
	for _, applied := range c.Discounts.Applied {
		if strings.EqualFold(applied.Code, d.order.DiscountCode) {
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

// mostWays bounds the options that are read of one parcel.
const mostWays = 32

// ways returns the ways in which all of a checkout's parcels can go, with the sum of their fees and the latest
// of their times. If the parcels have none in common, the one way is the cheapest for each.
func (d *dealing) ways(c *Checkout) (ways []heard.Way) {
	var cheapest *heard.Way
	for n, g := range parcels(c) {
		own := d.waysOf(g.Options[:min(len(g.Options), mostWays)])
		least := slices.MinFunc(own, func(a, b heard.Way) int { return cmp.Compare(a.Fee, b.Fee) })
		if n == 0 {
			ways, cheapest = own, &least
			continue
		}
		*cheapest = d.together(*cheapest, least)
		var common []heard.Way
		for _, w := range ways {
			if i := slices.IndexFunc(own, func(other heard.Way) bool { return other.Name == w.Name }); i >= 0 {
				common = append(common, d.together(w, own[i]))
			}
		}
		ways = common
	}
	if ways == nil && cheapest != nil {
		cheapest.Name = ""
		return []heard.Way{*cheapest}
	}
	return ways
}

// together returns one way for two parcels. It has a time only if both have.
func (d *dealing) together(a, b heard.Way) heard.Way {
	a.Fee = min(money.Max, a.Fee.Plus(b.Fee))
	if b.Delivery.Unit == "" || heard.Later(d.Snapshot, b.Delivery, a.Delivery, d.Now()) {
		a.Delivery = b.Delivery
	}
	return a
}

// titleRemark is the end of a title such as "Standard (Free)" or "Express - arrives Friday", which may differ from one checkout to the next.
var titleRemark = regexp.MustCompile(`\s*([(\[:,]|\s[-–—]\s).*`)

// waysOf names each option by the shortest label that tells it from the others, so that a purchase finds it again.
func (d *dealing) waysOf(options []Option) (ways []heard.Way) {
	labels := [...]func(Option) string{
		func(o Option) string { return titleRemark.ReplaceAllString(o.Title, "") },
		func(o Option) string { return o.Title },
		func(o Option) string { return o.ID },
	}
	for _, o := range options {
		w := heard.Way{Fee: min(max(o.fee(), 0), money.Max)}
		for _, label := range labels {
			w.Name = strings.TrimSpace(label(o))
			if w.Name != "" && !slices.ContainsFunc(options, func(other Option) bool { return other.ID != o.ID && spaced(label(other)) == spaced(w.Name) }) {
				break
			}
		}
		if delivery, timing := o.Delivery(d.Snapshot.Zone(""), d.Snapshot.Request.OrderAt); timing == TimeRead {
			w.Delivery = delivery
		}
		ways = append(ways, w)
	}
	return ways
}

package sandbox

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// show returns a checkout as it stands now, and remembers the total that it showed.
func (v *visit) show(c *session) *checkout {
	if c.closed != nil {
		return c.closed
	}
	out := &checkout{UCP: v.envelope(), ID: c.id, Status: ready, Currency: v.snapshot.Currency.Code, ContinueURL: v.address + pagePath + c.id}
	var ids []string
	lines, shortages := v.stocked(c)
	out.Messages = shortages
	for i, l := range lines {
		each, _ := v.priceAndArrival(c.supplier, pricing.Way{}, l)
		amount := v.cost(each, l)
		ids = append(ids, "line_"+strconv.Itoa(i+1))
		out.LineItems = append(out.LineItems, lineItem{
			ID: ids[i], Quantity: l.steps, Totals: []total{{"subtotal", amount}, {"total", amount}},
			Item: item{l.offer.ID, cmp.Or(l.offer.Title, l.offer.ID), v.snapshot.Currency.Line(each, 1), v.shownUnit()},
		})
	}
	terms := &c.supplier.Terms
	code, warnings := v.discount(c)
	bill, _ := v.price(c, pricing.Way{Option: c.option, Code: code})
	if bill.Goods < terms.MinimumOrder {
		out.Messages = append(out.Messages, failure("below_minimum_order", "$.totals", "The least order is %s", v.snapshot.Currency.Format(terms.MinimumOrder)))
	}
	byTerms := bill.Total(terms)
	ordered, choice := v.asAsked(c)
	if c.shipped && c.supplier.Refusal(ordered, choice) != nil {
		out.Messages = append(out.Messages, failure("order_refused", "$", "The shop refused such an order when it was asked for a quote"))
	}
	bill.Adjustment = pricing.Adjustment(v.snapshot, c.supplier, choice, ordered)
	c.shown, c.choice = bill.Total(terms), bill.Choice()
	out.Totals, out.Fulfillment = v.totals(&bill, byTerms), v.fulfillment(c, code, ids)
	if len(c.codes) > 0 {
		out.Discounts = object{"codes": c.codes, "applied": []object{}}
	}
	if code != nil {
		out.Discounts["applied"] = []object{{"code": code.Code, "title": code.Code, "amount": bill.Discount()}}
	}
	if v.older() {
		out.Payment = olderPayment(v.checkoutHandlers())
	}
	switch {
	case len(out.Messages) > 0 || !c.shipped:
		out.Status = incomplete
	case v.options.Escalate:
		out.Status = escalated
		out.Messages = []message{{Type: "error", Code: "review_required", Content: "A person must review this order", Severity: "requires_buyer_review"}}
	case v.plays(PaymentRequired):
		out.Status = incomplete
		out.Messages = []message{failure(paymentRequired, "$.payment", "A means of payment is needed")}
	}
	out.Messages = append(out.Messages, warnings...)
	return out
}

// stocked returns a checkout's lines as far as the stock goes, with an error for each that is short.
// A line of which some are left is reduced to those. One that is sold out stays as it was asked for.
func (v *visit) stocked(c *session) (lines []line, shortages []message) {
	taken := map[*doc.Offer]int64{}
	_, whole := v.saleUnit()
	for i, l := range c.lines {
		left := v.stock(c.supplier, l.offer) - taken[l.offer]
		taken[l.offer] += min(left, l.quantity)
		switch {
		case left >= l.quantity:
		case left == 0:
			shortages = append(shortages, failure("out_of_stock", linePath(i), "Item %s is out of stock", l.offer.ID))
		default:
			shortages = append(shortages, failure("quantity_adjusted", linePath(i), "Item %s has only %d in stock", l.offer.ID, left))
			l.quantity, l.steps = left, left*whole
		}
		lines = append(lines, l)
	}
	return lines, shortages
}

// price returns a checkout's bill by the supplier's terms, and its arrival, if it is ordered in some way now.
func (v *visit) price(c *session, way pricing.Way) (bill pricing.Bill, arrives calendar.Instant) {
	bill.Way = way
	lines, _ := v.stocked(c)
	for _, l := range lines {
		each, due := v.priceAndArrival(c.supplier, way, l)
		bill.Add(l.offer, v.cost(each, l))
		arrives = max(arrives, due)
	}
	return bill, arrives
}

// asAsked returns the order that a checkout was asked for, even if its code is refused now.
// What the real shop said of that order holds here too, so that a dry run goes as was rehearsed.
func (v *visit) asAsked(c *session) ([]doc.Line, doc.Choice) {
	asked := pricing.Way{Option: c.option}
	for _, code := range c.codes {
		asked.Code = cmp.Or(asked.Code, v.knownCode(code))
	}
	var lines []doc.Line
	for _, l := range c.lines {
		lines = append(lines, doc.Line{Offer: l.offer.ID, Quantity: l.quantity})
	}
	return lines, asked.Choice()
}

// totals returns the rows of a bill. What it has beyond its total byTerms is a fee, or a further discount.
func (v *visit) totals(bill *pricing.Bill, byTerms money.Amount) []total {
	off, shipping, sum := bill.Discount(), bill.Shipping(&v.supplier.Terms), bill.Total(&v.supplier.Terms)
	tax := max(0, byTerms-(bill.Goods-off)-shipping)
	rows := []total{{"subtotal", bill.Goods}}
	off += max(0, byTerms-sum)
	switch {
	case off == 0:
	case v.options.Release < release0408: // Those releases have no negative amounts.
		rows = append(rows, total{"discount", off})
	default:
		rows = append(rows, total{"discount", -off})
	}
	if sum > byTerms {
		rows = append(rows, total{"fee", sum - byTerms})
	}
	return append(rows, total{"fulfillment", shipping}, total{"tax", tax}, total{"total", sum})
}

// fulfillment returns a checkout's one parcel, with the fee and the arrival of each way to ship it.
func (v *visit) fulfillment(c *session, code *doc.Discount, ids []string) object {
	group := object{"id": "group_1", "line_item_ids": ids}
	var options []option
	for _, way := range v.ways(c.lines) {
		bill, arrives := v.price(c, pricing.Way{Option: way.Option, Code: code})
		fee := bill.Shipping(&c.supplier.Terms)
		o := option{ID: way.id, Title: way.title, Totals: []total{{"total", fee}}}
		switch {
		case v.plays(UnreadableTimes):
			o.Description = v.description("Arrives with the next boat")
		case v.plays(PlainDescriptions):
			o.Description = v.description(inDays(arrives.UTC().Sub(v.now().UTC())))
		default:
			o.Latest = arrives.UTC()
		}
		if v.older() {
			o.Total = &fee
		}
		if c.shipped && way.Option == c.option {
			group["selected_option_id"] = way.id
		}
		options = append(options, o)
	}
	group["options"] = options
	method := object{"id": "method_1", "type": "shipping", "line_item_ids": ids, "groups": []object{group}}
	if c.to != nil {
		method["destinations"], method["selected_destination_id"] = []*Destination{c.to}, c.to.ID
	}
	return object{"methods": []object{method}}
}

func (s *Sandbox) description(words string) any {
	if s.options.Release >= release0825 {
		return object{"plain": words}
	}
	return words
}

func inDays(wait time.Duration) string {
	days := math.Ceil(wait.Hours() / 24)
	if days <= 1 {
		return "Arrives in 1 day"
	}
	return fmt.Sprintf("Arrives in %.0f days", days)
}

type namedWay struct {
	pricing.Way
	id, title string
}

// economy is the free and slow way of shipping that the play [PlainDescriptions] adds.
var economy = &doc.ShippingOption{Name: "Economy", Delivery: doc.Delivery{Unit: doc.Days, Count: 60}}

// ways returns the supplier's ways of shipping that carry some lines. The first is taken unless the buyer selects another.
func (v *visit) ways(lines []line) []namedWay {
	terms := &v.supplier.Terms
	ways := []namedWay{{id: "standard", title: cmp.Or(terms.UsualShipping, "Standard")}}
	if v.plays(PlainDescriptions) {
		ways = slices.Insert(ways, 0, namedWay{pricing.Way{Option: economy}, "economy", economy.Name})
	}
	for i := range terms.ShippingOptions {
		way := pricing.Way{Option: &terms.ShippingOptions[i]}
		if !slices.ContainsFunc(lines, func(l line) bool { return !way.Carries(l.offer) }) {
			ways = append(ways, namedWay{way, fmt.Sprint("option_", i+1), way.Option.Name})
		}
	}
	return ways
}

// selectedWay returns the way of shipping that the request selects, if it selects one, and whether that is on offer.
func (v *visit) selectedWay(lines []line) (way pricing.Way, selected, offered bool) {
	f := v.body.Fulfillment
	if len(f.Methods) == 0 || len(f.Methods[0].Groups) == 0 || f.Methods[0].Groups[0].Selected == "" {
		return v.ways(lines)[0].Way, false, true
	}
	for _, w := range v.ways(lines) {
		if w.id == f.Methods[0].Groups[0].Selected {
			return w.Way, true, true
		}
	}
	return way, true, false
}

// discount returns the first of a checkout's codes that the supplier takes, in any case, with a warning for each other.
func (v *visit) discount(c *session) (taken *doc.Discount, warnings []message) {
	for i, code := range c.codes {
		warning := message{Type: "warning", Path: fmt.Sprintf("$.discounts.codes[%d]", i)}
		switch known := v.knownCode(code); {
		case known == nil:
			warning.Code, warning.Content = "discount_code_invalid", "There is no such code"
		case v.refusesCodes(v.supplier):
			warning.Code, warning.Content = "discount_code_expired", "The code has expired"
		case taken != nil:
			warning.Code, warning.Content = "discount_code_combination_disallowed", "An order takes one code"
		default:
			taken = known
			continue
		}
		warnings = append(warnings, warning)
	}
	return taken, warnings
}

func (v *visit) knownCode(code string) *doc.Discount {
	known := v.supplier.Terms.Discounts
	if i := slices.IndexFunc(known, func(d doc.Discount) bool { return strings.EqualFold(d.Code, code) }); i >= 0 {
		return &known[i]
	}
	return nil
}

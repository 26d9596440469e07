package ucp

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// describe turns a checkout into a reply: its state, its total, and what keeps it from being paid.
func (s *shopCall) describe(c *Checkout) doc.Reply {
	var r doc.Reply
	total, priced := c.Totals.Sum()
	switch c.Status {
	case Canceled:
		return doc.Reply{Answer: doc.Done, State: doc.IsCancelled}
	case InProgress:
		r.State = merchant.IsPaying
	case Completed:
		r.State, r.Ref, r.Link = doc.IsPaid, c.OrderID, c.OrderURL
		if c.Order != nil {
			r.Ref, r.Link = c.Order.ID, c.Order.URL
		}
		if len(c.LineItems) > 0 && s.goods(c).Reason != "" {
			r.Reason, r.Note = merchant.Changed, "it holds other goods than were ordered"
		}
		if s.readdressed(c) {
			r.Reason, r.Note = merchant.Changed, "it goes to another address"
		}
	case Incomplete, Escalated, Ready:
		r = s.obstacle(c, priced)
		r.State, r.Link = doc.IsPlaced, c.ContinueURL
	default:
		return doc.Reply{Answer: doc.Unknown, Note: fmt.Sprintf("its checkout has the unknown status %q", c.Status)}
	}
	if r.State == doc.IsPaid && !priced {
		return doc.Reply{Answer: doc.Unknown, Note: "its checkout has no total"}
	}
	r.Answer = doc.Done
	if strings.EqualFold(c.Currency, s.Snapshot.Currency.Code) || r.State == doc.IsPaid {
		r.Amount = total
	}
	for _, o := range c.selectedOptions() {
		r.Arrives = max(r.Arrives, s.latestArrival(o))
	}
	// An order that fails for another reason, such as a declined payment, must not take a dearer item's fallback.
	mayFailOnPrice := r.Reason == "" || r.Reason == doc.NeedsPerson || r.Reason == merchant.Rejected
	if mayFailOnPrice && r.Amount > s.order.Quoted {
		r.Item = s.dearer(c)
	}
	if r.Reason != merchant.Changed {
		r.Seen = s.seen(c)
	}
	return r
}

func (c *Checkout) methods() []Method {
	if c.Fulfillment == nil {
		return nil
	}
	return c.Fulfillment.Methods
}

// obstacle returns why an open checkout cannot be paid as it is, if it cannot.
func (s *shopCall) obstacle(c *Checkout, priced bool) doc.Reply {
	said, goods := s.worstError(c), s.goods(c)
	switch {
	case goods.Reason == merchant.Changed:
		return goods
	case s.readdressed(c):
		return doc.Reply{Reason: merchant.Changed, Note: "it goes to another address"}
	case said.Reason == doc.OutOfStock && said.Item != "" && s.position(said.Item) < s.position(goods.Item):
		return said // The first line that is short picks the fallback.
	case goods.Reason != "":
		return goods
	case said.Reason != "" && said.Reason != doc.NeedsPerson:
		return said
	case s.shipsOtherwise(c):
		return doc.Reply{Reason: doc.UnknownOption}
	case !strings.EqualFold(c.Currency, s.Snapshot.Currency.Code):
		// The cap is in the budget's currency, and the card need not use the plan's exchange rate.
		return doc.Reply{Reason: doc.NeedsPerson, Note: "it charges in " + c.Currency}
	case !priced:
		return doc.Reply{Reason: doc.NeedsPerson, Note: "its checkout has no total"}
	case s.waitsForPerson(c):
		said.Reason = doc.NeedsPerson
	}
	return said
}

// waitsForPerson reports whether an open checkout needs something that the buyer cannot give.
func (s *shopCall) waitsForPerson(c *Checkout) bool {
	// The oldest release's reference merchant never reports ready, and nor does one that only lacks the payment.
	unready := c.Status == Incomplete && !s.shop.older && !slices.ContainsFunc(c.Messages, Message.asksForPayment)
	return c.Status == Escalated || unready || s.worstError(c).Reason == doc.NeedsPerson
}

var paymentPath = regexp.MustCompile(`^\$\.payment(?:$|[.\[])`)

// asksForPayment reports whether a message says only that the checkout has yet to be given a means of payment.
func (m Message) asksForPayment() bool {
	lacking := m.Code == "payment_required" || reasons[m.Code] == doc.NeedsPerson && paymentPath.MatchString(m.Path)
	return lacking && (m.Severity == "recoverable" || m.Severity == "")
}

// goods compares a checkout's lines with the order's. A shortfall with a stock message is a shortage; any other difference is a change.
func (s *shopCall) goods(c *Checkout) doc.Reply {
	surplus, held := map[string]int64{}, map[string]int64{}
	for _, line := range c.LineItems {
		whole, exact := line.units()
		held[line.Item.ID] += whole
		surplus[line.Item.ID] += whole
		if !exact {
			surplus[line.Item.ID]++ // A part of a unit is too much beside the full quantity, and too little otherwise.
		}
	}
	for _, line := range s.order.Lines {
		surplus[line.Offer] -= line.Quantity
	}
	explained := slices.IndexFunc(c.Messages, func(m Message) bool { return reasons[m.Code] == doc.OutOfStock })
	for _, n := range surplus {
		if n > 0 {
			return doc.Reply{Reason: merchant.Changed, Note: "it holds other goods than were ordered"}
		}
	}
	// What the checkout holds of an offer goes to the earlier of the lines that share it.
	for _, line := range s.order.Lines {
		held[line.Offer] -= line.Quantity
		switch {
		case held[line.Offer] >= 0:
		case explained < 0:
			return doc.Reply{Reason: merchant.Changed, Item: line.Item, Note: "it holds less than was ordered"}
		default:
			return doc.Reply{Reason: doc.OutOfStock, Item: line.Item, Note: c.Messages[explained].Content}
		}
	}
	return doc.Reply{}
}

func (s *shopCall) position(item string) int {
	return slices.IndexFunc(s.order.Lines, func(line doc.Line) bool { return line.Item == item })
}

// reasons translates the codes of messages.
var reasons = map[string]doc.Reason{
	"out_of_stock": doc.OutOfStock, "item_unavailable": doc.OutOfStock, "quantity_adjusted": doc.OutOfStock,
	"payment_failed": doc.Declined, "payment_declined": doc.Declined, "address_undeliverable": merchant.Undeliverable,
	"below_minimum_order": doc.BelowMinimum, "not_found": doc.UnknownOrder,
	// The buyer sent all that it knows, so only a person can add to it.
	"missing": doc.NeedsPerson, "field_required": doc.NeedsPerson,
}

var linePath = regexp.MustCompile(`^\$\.line_items\[(\d+)\]`)

func (s *shopCall) worstError(c *Checkout) (r doc.Reply) {
	for _, m := range c.Messages {
		reason := reasons[m.Code]
		if m.refusesCode() {
			if c.ID != "" {
				continue // The checkout can do without the code, and its total shows what that costs.
			}
			reason = doc.CodeNotTaken
		}
		if m.asksForPayment() {
			if s.call.Verb != doc.Pay {
				continue // Paying will supply it.
			}
			reason = doc.NeedsPerson
		}
		if reason == "" && (strings.HasPrefix(m.Severity, "requires_") || c.Status == Escalated) {
			reason = doc.NeedsPerson
		}
		if m.Type != "error" || r.Reason != "" && (r.Reason != doc.NeedsPerson || reason == doc.NeedsPerson) {
			continue
		}
		r = doc.Reply{Reason: cmp.Or(reason, merchant.Rejected), Note: m.Content, Link: c.ContinueURL}
		if reason == doc.OutOfStock {
			r.Item = s.blamed(c, m).Item
		}
	}
	return r
}

// blamed returns the line of the order that a message is about, if that can be told.
func (s *shopCall) blamed(c *Checkout, m Message) doc.Line {
	lines := c.LineItems
	if c.ID == "" {
		lines = s.draft().LineItems
	}
	if match := linePath.FindStringSubmatch(m.Path); match != nil {
		if i, err := strconv.Atoi(match[1]); err == nil && i < len(lines) {
			if len(lines) == len(s.order.Lines) && s.order.Lines[i].Offer == lines[i].Item.ID {
				return s.order.Lines[i] // Another line may have the same offer.
			}
			return s.lineNamedIn(lines[i].Item.ID)
		}
	}
	return s.lineNamedIn(m.Content)
}

// lineNamedIn returns the line whose offer's id appears in a text. The longest id wins.
func (s *shopCall) lineNamedIn(words string) doc.Line {
	var best doc.Line
	ids, longest := s.checkoutIDs(), 0
	for _, line := range s.order.Lines {
		id := cmp.Or(ids[line.Offer], line.Offer)
		if !strings.Contains(words, id) {
			id = line.Offer
		}
		if strings.Contains(words, id) && len(id) > longest {
			best, longest = line, len(id)
		}
	}
	return best
}

var aboutStock = regexp.MustCompile(`(?i)\bstock\b|^product .* not found`)

// refused interprets a 4xx status, which is the oldest release's only way to refuse.
func (s *shopCall) refused(status int, c *Checkout) doc.Reply {
	detail, _ := c.Detail.(string)
	r := s.worstError(c)
	r.Link = c.ContinueURL
	r.Answer, r.Note = doc.No, cmp.Or(r.Note, c.Content, detail, fmt.Sprintf("it answered %d %s", status, http.StatusText(status)))
	switch known := cmp.Or(reasons[strings.ToLower(c.Code)], r.Reason); {
	case known == doc.OutOfStock || aboutStock.MatchString(detail):
		r.Reason, r.Item = doc.OutOfStock, cmp.Or(r.Item, s.lineNamedIn(r.Note).Item)
	case status == http.StatusConflict:
		// The key is in use or the checkout is closed, perhaps by this very payment.
		r.Reason = doc.KeyReused
	case strings.HasPrefix(strings.ToLower(c.Code), codePrefix):
		r.Reason = doc.CodeNotTaken
	case known != "":
		r.Reason = known
	case status == http.StatusPaymentRequired:
		r.Reason = doc.Declined
	case (status == http.StatusNotFound || status == http.StatusGone) && s.call.Verb != doc.Place:
		r.Reason = doc.UnknownOrder
	default:
		r.Reason = merchant.Rejected
	}
	return r
}

// codePrefix starts the code of each message with which the discount extension rejects a discount code.
const codePrefix = "discount_code_"

func (m Message) refusesCode() bool { return strings.HasPrefix(m.Code, codePrefix) }

// dropsCode reports whether a checkout lacks the order's discount code, with the merchant's explanation
// if it gave one. Without an explanation, the code counts as dropped only if the total is above the plan's.
func (s *shopCall) dropsCode(c *Checkout) (note string, dropped bool) {
	isOurs := func(a Applied) bool { return strings.EqualFold(a.Code, s.order.DiscountCode) }
	if s.order.DiscountCode == "" || c.Discounts != nil && slices.ContainsFunc(c.Discounts.Applied, isOurs) {
		return "", false
	}
	if i := slices.IndexFunc(c.Messages, Message.refusesCode); i >= 0 {
		return c.Messages[i].Content, true
	}
	if s.shop.noCodes {
		note = "its checkout takes no discount codes"
	}
	total, _ := c.Totals.Sum()
	// The record of a paid checkout may leave its discounts out altogether.
	return note, total > s.order.Quoted && (c.Status != Completed || c.Discounts != nil)
}

// remarkOnCode notes in a reply that the discount code was dropped, if it was. Any other
// reason takes precedence, unless it would hand a person a checkout that is above its cap.
func (s *shopCall) remarkOnCode(c *Checkout, r doc.Reply) doc.Reply {
	note, dropped := s.dropsCode(c)
	byHand := merchant.ForPerson(r.Reason)
	switch {
	case !dropped || r.Answer != doc.Done || r.State != doc.IsPlaced && r.State != doc.IsPaid:
	case r.Reason == "" || byHand && r.Amount > s.order.Cap:
		r.Reason, r.Note = doc.CodeNotTaken, note
	case byHand:
		r.Note = cmp.Or(r.Note, note, "it has not applied the code")
	}
	return r
}

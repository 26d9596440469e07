package ucp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// codePrefix starts the code of each message with which the discount extension rejects a discount code.
const codePrefix = "discount_code_"

func (m Message) refusesCode() bool { return strings.HasPrefix(m.Code, codePrefix) }

// dropsCode reports whether a checkout is without the order's discount code, with the merchant's
// words on that, if it has any. A merchant that says nothing has dropped it only if it asks more than was planned.
func (d *dealing) dropsCode(c *Checkout) (note string, dropped bool) {
	isOurs := func(a Applied) bool { return strings.EqualFold(a.Code, d.order.DiscountCode) }
	if d.order.DiscountCode == "" || c.Discounts != nil && slices.ContainsFunc(c.Discounts.Applied, isOurs) {
		return "", false
	}
	if i := slices.IndexFunc(c.Messages, Message.refusesCode); i >= 0 {
		return c.Messages[i].Content, true
	}
	if d.shop.noCodes {
		note = "its checkout takes no discount codes"
	}
	total, _ := c.Totals.Sum()
	// The record of a paid checkout may leave its discounts out altogether.
	return note, total > d.order.Quoted && (c.Status != Completed || c.Discounts != nil)
}

// remarkOnCode adds to a reply that its checkout is without the order's code, if it is. Any
// other reason comes first, except that nobody is asked to finish a checkout that is above its cap.
func (d *dealing) remarkOnCode(c *Checkout, r doc.Reply) doc.Reply {
	note, dropped := d.dropsCode(c)
	byHand := merchant.ForPerson(r.Reason)
	switch {
	case !dropped || r.Answer != doc.Done || r.State != doc.IsPlaced && r.State != doc.IsPaid:
	case r.Reason == "" || byHand && r.Amount > d.order.Cap:
		r.Reason, r.Note = doc.CodeNotTaken, note
	case byHand:
		r.Note = cmp.Or(r.Note, note, "it has not applied the code")
	}
	return r
}

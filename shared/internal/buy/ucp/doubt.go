package ucp

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// clear adds to the reply about an open checkout why paying it would be a guess, or else what to pay it with.
func (d *dealing) clear(c *Checkout, r doc.Reply) doc.Reply {
	noToken, why := d.cannotPay()
	r = d.blameDestination(c, r)
	switch {
	case noToken != "" && (r.Reason == "" || r.Reason == merchant.NoDestination):
		r.Reason, r.Note = noToken, why
	case r.Reason == doc.NeedsPerson && noToken == "" && d.lacksDestination(c):
		r.Reason = merchant.NoDestination
	case r.Reason == "":
		r.Reason, r.Note = d.doubt(c, r.Amount)
	}
	if r.Reason != "" {
		return r
	}
	if r.Instrument, r.Note = d.instrument(c.handlers()); r.Note != "" {
		r.Reason = merchant.NoHandler
	}
	return r
}

// doubt returns what is not known well enough to pay for a checkout that its merchant would complete.
func (d *dealing) doubt(c *Checkout, total money.Amount) (doc.Reason, string) {
	if d.lacksDestination(c) {
		return merchant.NoDestination, ""
	}
	if note := d.unconfirmed(c); note != "" {
		return merchant.UnconfirmedShipping, note
	}
	if d.farBelow(total) && !slices.Contains(d.terms().PayDespite, doc.LowTotal) {
		return doc.LowTotal, ""
	}
	for _, o := range c.selectedOptions() {
		if !d.unclear(o) {
			continue
		}
		if o.Prose() == "" {
			return doc.UnclearDelivery, fmt.Sprintf("%.80q gives no latest time", o.Title)
		}
		return doc.UnclearDelivery, fmt.Sprintf("of %.80q it says %.150q", o.Title, o.Prose())
	}
	return "", ""
}

// farBelow reports whether a total is under half of the order's. A sale that has begun
// since, or a price break that two lines reach together, is in the terms and may explain it.
func (d *dealing) farBelow(total money.Amount) bool {
	supplier := d.Snapshot.Source.Supplier(d.order.Supplier)
	bill := pricing.Bill{Way: pricing.WayOf(&supplier.Terms, d.order.Choice)}
	asked, _ := d.asked()
	for _, s := range asked {
		offer := supplier.Offer(s.Offer)
		each := pricing.Each(offer, s.Asked, d.Now())
		bill.Add(offer, d.Snapshot.Currency.Line(each, s.Asked))
	}
	expected := min(d.order.Quoted, bill.Total(&supplier.Terms))
	return 2*total < expected
}

// unclear reports whether an option gives no arrival that can be read, and the plan has not allowed for that.
// The time that was typed for a supplier stands for one that says nothing.
func (d *dealing) unclear(o Option) bool {
	terms := d.terms()
	if slices.Contains(terms.PayDespite, doc.UnclearDelivery) {
		return false
	}
	_, timing := d.delivery(o)
	typed := !terms.Live || terms.DeliveryTyped
	return timing == TimeUnreadable || timing == TimeAbsent && !typed
}

package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Diff says how a source differs from a snapshot's, in a shopper's words: a
// sentence each, without its full stop.
func Diff(s *doc.Snapshot, now *doc.Source) []string {
	d := differ{Snapshot: s}
	now = s.AsRecorded(now)
	for i := range s.Source.Suppliers {
		was := &s.Source.Suppliers[i]
		is := now.Supplier(was.Name)
		if is != nil {
			d.terms(was.Name, &was.Terms, &is.Terms)
		}
		for j := range was.Offers {
			if o := &was.Offers[j]; is.Offer(o.ID) == nil {
				d.say("%s no longer offers %s", was.Name, offerName(o))
			} else {
				d.offer(was.Name, o, is.Offer(o.ID))
				d.exceptions(was, is, o, is.Offer(o.ID))
			}
		}
	}
	for _, is := range now.Suppliers {
		was := s.Source.Supplier(is.Name)
		for j := range is.Offers {
			if o := &is.Offers[j]; was.Offer(o.ID) == nil {
				d.say("%s now offers %s at %s", is.Name, offerName(o), d.prices(o))
			}
		}
	}
	return d.changes
}

type differ struct {
	*doc.Snapshot
	changes []string
}

func (d *differ) say(format string, args ...any) {
	d.changes = append(d.changes, fmt.Sprintf(format, args...))
}

func (d *differ) sayChange(subject, was, is string) {
	if was != is {
		d.say("%s went from %s to %s", subject, cmp.Or(was, "none"), cmp.Or(is, "none"))
	}
}

func offerName(o *doc.Offer) string {
	if strings.Contains(text.Fold(o.ID), text.Fold(o.Items[0])) {
		return o.ID
	}
	return o.Items[0] + " (" + o.ID + ")"
}

func (d *differ) terms(supplier string, was, is *doc.Terms) {
	each := func(what string, say func(*doc.Terms) string) { d.sayChange(supplier+"'s "+what, say(was), say(is)) }
	clock := func(c *calendar.Clock) string {
		if c == nil {
			return ""
		}
		return strings.TrimSuffix(c.String(), ":00")
	}
	each("shipping", func(t *doc.Terms) string { return d.Currency.Format(t.Shipping) })
	each("free-shipping threshold", func(t *doc.Terms) string {
		if t.FreeShippingOver == nil {
			return ""
		}
		return d.Currency.Format(*t.FreeShippingOver)
	})
	each("minimum order", func(t *doc.Terms) string { return d.unlessZero(t.MinimumOrder) })
	each("tax", func(t *doc.Terms) string {
		if t.Tax == "" {
			return "not given"
		}
		return string(t.Tax) + "%"
	})
	each("latest time of delivery", func(t *doc.Terms) string { return clock(t.DeliversBy) })
	each("cut-off", func(t *doc.Terms) string { return clock(t.Cutoff) })
	each("time zone", func(t *doc.Terms) string { return t.Timezone })
	each("working days", func(t *doc.Terms) string { return t.WorkingDays.String() })
	each("checkout address", func(t *doc.Terms) string { return t.UCP })
	each("name for its usual shipping", func(t *doc.Terms) string { return t.UsualShipping })
	d.choices(supplier, was, is)
	if !slices.Equal(was.Holidays, is.Holidays) {
		d.say("%s's holidays changed", supplier)
	}
	if was.Cancellable && !is.Cancellable {
		d.say("%s no longer lets a paid order be cancelled", supplier)
	} else if is.Cancellable && !was.Cancellable {
		d.say("%s now lets a paid order be cancelled", supplier)
	}
}

func (d *differ) unlessZero(a money.Amount) string {
	if a == 0 {
		return ""
	}
	return d.Currency.Format(a)
}

func (d *differ) offer(supplier string, was, is *doc.Offer) {
	name := offerName(was)
	whose := supplier + "'s " + name
	each := func(what string, say func(*doc.Offer) string) {
		d.sayChange("The "+what+" of "+whose, say(was), say(is))
	}
	d.sayChange(whose, d.prices(was), d.prices(is))
	switch {
	case was.Stock == nil && is.Stock == nil, was.Stock != nil && is.Stock != nil && *was.Stock == *is.Stock:
	case is.Stock == nil:
		d.say("%s now has enough of %s in stock", supplier, name)
	case *is.Stock == 0:
		d.say("%s has sold out of %s", supplier, name)
	case was.Stock == nil || *is.Stock < *was.Stock:
		d.say("%s has only %s %s left", supplier, words.Number(*is.Stock), name)
	default:
		d.say("%s's stock of %s went from %s to %s", supplier, name, words.Number(*was.Stock), words.Number(*is.Stock))
	}
	each("sale price", d.sale)
	each("delivery", func(o *doc.Offer) string { return o.Delivery.String() })
	each("shipping date", func(o *doc.Offer) string { return cmp.Or(d.when("", o.ShipsAt), "at once") })
	each("shipping fee", func(o *doc.Offer) string { return d.unlessZero(o.Shipping) })
	each("pack size", func(o *doc.Offer) string { return words.Number(o.Pack) })
	each("order multiple", func(o *doc.Offer) string { return words.Number(o.Multiple) })
	each("SKU", func(o *doc.Offer) string { return cmp.Or(o.SKU, o.ID) })
	each("maker's part number", func(o *doc.Offer) string { return o.MPN })
	if was.Title != is.Title {
		d.say("The title of %s went from %s to %s", whose, text.Quote(was.Title), text.Quote(is.Title))
	}
	if was.URL != is.URL {
		d.say("The link to %s changed", whose)
	}
	if !slices.Equal(was.Items, is.Items) {
		d.say("%s now counts as %s", whose, words.List(is.Items))
	}
}

// prices returns "$5.00", or "$5.00 ($4.00 from 10)".
func (d *differ) prices(o *doc.Offer) string {
	steps := make([]string, len(o.Prices))
	for i, p := range o.Prices {
		steps[i] = d.Currency.FormatPrice(p.Each)
		if listed, ok := money.Lookup(o.Listed); ok {
			steps[i] = listed.FormatPrice(p.Listed)
		}
		if p.From > 1 {
			steps[i] += " from " + words.Number(p.From)
		}
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return steps[0] + " (" + words.List(steps[1:]) + ")"
}

func (d *differ) sale(o *doc.Offer) string {
	if o.Sale == nil {
		return ""
	}
	return d.Currency.FormatPrice(o.Sale.Each) + d.when(" starting ", o.Sale.From) + d.when(" until ", o.Sale.Until)
}

func (d *differ) when(prefix string, at calendar.Instant) string {
	if at == 0 {
		return ""
	}
	return prefix + d.Say(at)
}

func (d *differ) choices(supplier string, was, is *doc.Terms) {
	for _, old := range was.Discounts {
		d.sayChangeOrLoss(supplier, "code "+old.Code, d.discount(&old), d.discount(is.Discount(old.Code)))
	}
	for _, code := range is.Discounts {
		if was.Discount(code.Code) == nil {
			d.say("%s now has the code %s, for %s", supplier, code.Code, d.discount(&code))
		}
	}
	for _, old := range was.ShippingOptions {
		d.sayChangeOrLoss(supplier, "shipping option "+old.Name, d.option(&old), d.option(is.ShippingOption(old.Name)))
	}
	for _, option := range is.ShippingOptions {
		if was.ShippingOption(option.Name) == nil {
			d.say("%s now has the shipping option %s, for %s", supplier, option.Name, d.option(&option))
		}
	}
}

func (d *differ) sayChangeOrLoss(supplier, what, was, is string) {
	if is == "" {
		d.say("%s no longer has the %s", supplier, what)
	} else {
		d.sayChange(supplier+"'s "+what, was, is)
	}
}

func (d *differ) discount(code *doc.Discount) string {
	if code == nil {
		return ""
	}
	said := d.Currency.Format(code.Amount) + " off"
	if code.Percent != "" {
		said = string(code.Percent) + "% off"
	}
	if code.Over > 0 {
		said += " orders of " + d.Currency.Format(code.Over) + " or more"
	}
	return said
}

func (d *differ) option(o *doc.ShippingOption) string {
	if o == nil {
		return ""
	}
	when := " in "
	if o.Delivery.Unit == doc.OnDate {
		when = " by "
	}
	said := d.Currency.Format(o.Shipping) + when + o.Delivery.String()
	if o.FreeShippingOver != nil {
		said += ", free from " + d.Currency.Format(*o.FreeShippingOver)
	}
	return said
}

// exceptions says how one offer's own fee or time for each shipping option has changed.
func (d *differ) exceptions(before, after *doc.Supplier, was, is *doc.Offer) {
	forOffer := func(option doc.ShippingOption, o *doc.Offer) string {
		if e := o.Exception(option.Name); e != nil && e.Unavailable {
			return "not possible"
		} else if e != nil {
			option.Shipping, option.Delivery = max(option.Shipping, e.Shipping), *cmp.Or(e.Delivery, &option.Delivery)
		}
		option.FreeShippingOver = nil
		return d.option(&option)
	}
	for _, old := range before.Terms.ShippingOptions {
		if now := after.Terms.ShippingOption(old.Name); now != nil && (was.Exception(old.Name) != nil || is.Exception(old.Name) != nil) {
			d.sayChange("Shipping "+before.Name+"'s "+offerName(was)+" by "+old.Name, forOffer(old, was), forOffer(*now, is))
		}
	}
}

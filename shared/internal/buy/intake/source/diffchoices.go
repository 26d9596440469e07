package source

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// choices says how a supplier's discount codes and shipping options differ.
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

// sayChangeOrLoss is like sayChange, but an empty new value means that the thing is gone.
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

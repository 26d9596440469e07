package catalog

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// maxChoiceName is the most characters in a discount code or in the name of a shipping option.
const maxChoiceName = 100

// A Discount is a code as it was written. It has Percent or Amount.
type Discount struct {
	Code         string
	Percent      money.Decimal
	Amount, Over value.Price
	// Bare means that Amount came with no sign, so that a percentage may have been meant.
	Bare bool
}

// A ShippingOption is a way to ship as it was written.
type ShippingOption struct {
	Name                       string
	Shipping, FreeShippingOver value.Price
	Delivery                   doc.Delivery
}

// A ListForm says what the entries of a term that is a list look like.
type ListForm struct {
	Noun string
	// Keys starts with the one that names an entry. The first Required of them must be given.
	Keys     []string
	Required int
	Most     int
	// Example is an entry as a request gives it, and Short a list as a table's cell does.
	Example, Short string
}

var listForms = map[Term]*ListForm{
	Discounts: {
		Noun: "discount", Keys: []string{"code", "off", "over"}, Required: 2, Most: doc.MaxDiscounts,
		Example: "{code: SAVE10, off: 10%, over: 50}", Short: "SAVE10: 10% over 50; FIVE: 5 USD",
	},
	ShippingOptions: {
		Noun: "shipping option", Keys: []string{"name", "shipping", "delivery", "free_shipping_over"}, Required: 3, Most: doc.MaxShippingOptions,
		Example: "{name: express, shipping: 15, delivery: 1 day}", Short: "express: 15, 1 day; freight: 9, 5 days, free over 200",
	},
}

// ListForm returns the form of a term that is a list, or else nil.
func (t Term) ListForm() *ListForm { return listForms[t] }

// An Entry is a discount or a shipping option as text, by the keys of its [ListForm].
type Entry map[string]string

// CheckEntryValue returns the fault, if any, in the value of one key of an [Entry].
func CheckEntryValue(term Term, key, s string, n value.Notation) *value.Fault {
	if term == Discounts {
		return new(Discount).set(key, s, n)
	}
	return new(ShippingOption).set(key, s, n)
}

func (d *Discount) set(key, s string, n value.Notation) (fault *value.Fault) {
	switch key {
	case "code":
		d.Code, fault = choiceName(s)
	case "off":
		fault = d.setOff(s, n)
	case "over":
		d.Over, fault = n.Price(s)
	}
	return fault
}

func (d *Discount) setOff(s string, n value.Notation) (fault *value.Fault) {
	const remedy = "Write a percentage such as 10%, or an amount such as 5 USD."
	s = strings.TrimSpace(strings.TrimSuffix(text.Narrow(s), " off"))
	if number, ok := strings.CutSuffix(s, "percent"); ok {
		s = number + "%"
	}
	if strings.HasSuffix(s, "%") {
		d.Percent, fault = value.Percent(s, "100")
	} else if d.Amount, fault = n.Price(s); fault != nil && fault.Doubt == value.NoDoubt {
		return &value.Fault{Cause: strings.Replace(fault.Cause, "is not a price", "is neither a percentage nor an amount", 1), Remedy: remedy}
	}
	d.Bare = d.Percent == "" && d.Amount.Sign == ""
	switch amount := d.Amount.Amount; {
	case fault != nil:
		return fault
	case d.Percent == "0" || amount == "0":
		return &value.Fault{Cause: "takes nothing off", Remedy: remedy}
	case d.Bare && amount.Compare("1") < 0:
		percent := string(amount.Shift(2)) + "%"
		return &value.Fault{Cause: "could be " + percent + " or an amount", Remedy: "Write " + percent + ", or the amount with its currency."}
	}
	return nil
}

func (o *ShippingOption) set(key, s string, n value.Notation) (fault *value.Fault) {
	switch key {
	case "name":
		o.Name, fault = choiceName(s)
	case "shipping":
		o.Shipping, fault = n.Fee(s)
	case "delivery":
		o.Delivery, fault = goods.Delivery(n, s)
	case "free_shipping_over":
		o.FreeShippingOver, fault = n.Price(s)
	}
	return fault
}

func choiceName(s string) (string, *value.Fault) {
	switch s = text.Clean(s); {
	case s == "":
		return "", &value.Fault{Cause: "is blank", Remedy: "Write it as the shop does."}
	case utf8.RuneCountInString(s) > maxChoiceName:
		return "", &value.Fault{Cause: fmt.Sprintf("is longer than the limit of %d characters", maxChoiceName), Remedy: "Shorten it."}
	}
	return s, nil
}

// readList reads a term that is a list. The result is sorted by name, and is never nil.
func readList[T any](term Term, s string, n value.Notation, set func(*T, string, string, value.Notation) *value.Fault) ([]T, *value.Fault) {
	form := term.ListForm()
	entries, fault := Entries(term, s)
	if fault != nil {
		return nil, fault
	}
	if len(entries) > form.Most {
		return nil, &value.Fault{Cause: fmt.Sprintf("has %d entries, and the limit is %d", len(entries), form.Most), Remedy: "Keep those that matter most."}
	}
	nameOf := func(e Entry) string { return text.Clean(e[form.Keys[0]]) }
	slices.SortFunc(entries, func(x, y Entry) int { return strings.Compare(nameOf(x), nameOf(y)) })
	list, seen := make([]T, len(entries)), map[string]bool{}
	for i, entry := range entries {
		for k, key := range form.Keys {
			if entry[key] == "" && k < form.Required {
				return nil, &value.Fault{Cause: "has an entry with no " + key, Remedy: "Write it as " + form.Short + "."}
			} else if entry[key] == "" {
				continue
			}
			if fault := set(&list[i], key, entry[key], n); fault != nil {
				return nil, &value.Fault{Cause: "has " + text.Quote(entry[key]) + ", which " + fault.Cause, Remedy: fault.Remedy, Doubt: fault.Doubt}
			}
		}
		if seen[text.Fold(nameOf(entry))] {
			return nil, &value.Fault{Cause: "has " + text.Quote(nameOf(entry)) + " twice", Remedy: "Keep one of them."}
		}
		seen[text.Fold(nameOf(entry))] = true
	}
	return list, nil
}

// sayList returns a list in the short form of a table's cell, or "" for one that was not stated.
func sayList[T any](list []T, say func(T) string) string {
	if list != nil && len(list) == 0 {
		return "none"
	}
	said := make([]string, len(list))
	for i, entry := range list {
		said[i] = say(entry)
	}
	return strings.Join(said, "; ")
}

func (d Discount) say(currency string) string {
	said := d.Code + ": " + string(d.Percent) + "%"
	if d.Percent == "" {
		said = d.Code + ": " + sayAmount(d.Amount, currency)
	}
	if d.Over.Amount != "" && d.Over.Amount != "0" {
		said += " over " + sayAmount(d.Over, currency)
	}
	return said
}

// Say returns an option for people: "express: $15.00, 1 day". Currency is that of its row.
func (o ShippingOption) Say(currency string) string {
	said := o.Name + ": " + sayAmount(o.Shipping, currency) + ", " + o.Delivery.String()
	if o.FreeShippingOver.Amount != "" {
		said += ", free over " + sayAmount(o.FreeShippingOver, currency)
	}
	return said
}

func sayAmount(p value.Price, currency string) string {
	c, _ := money.Lookup(p.Sign.Code(currency))
	if p.Amount == "0" || c.Code == "" {
		return string(p.Amount)
	}
	return c.FormatPrice(p.Amount)
}

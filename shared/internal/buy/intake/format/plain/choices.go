package plain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// This file detects the columns that hold discount codes or shipping options.

// detectLists leaves a column unread if its heading says codes or options and it holds
// something else, such as bare percentages, quantity discounts or carriers' names.
func (d *detector) detectLists() {
	for _, c := range d.all(func(c *column) bool { return c.canChange() && (c.role == discounts || c.role == shippingOptions) }) {
		term := c.role.term()
		var filled, labelled, priced, byQuantity bool
		for row := range d.rows() {
			cell := d.cell(c, row)
			filled, labelled = filled || cell != "", labelled || strings.ContainsAny(cell, ":=")
			entries, _ := catalog.Entries(term, cell)
			for _, entry := range entries {
				priced = priced || isPriced(term, entry)
				byQuantity = byQuantity || quantityTier.MatchString(entry["code"])
			}
		}
		if filled && !priced || byQuantity {
			// A bare amount could change the price, so it gets a question. Anything else gets only a warning.
			c.role, c.explained = unread, labelled
		}
	}
}

// quantityTier matches what stands in place of a code in a discount by quantity: "10+", "10-49", "Buy 10", "100 pcs".
var quantityTier = regexp.MustCompile(`(?i)^\PL+$|\s\d|\d\s|\d\+|^\d+(?:x|pcs?|units?)$`)

// isPriced reports whether an entry says what it takes off or costs, even if that is a faulty number.
func isPriced(term catalog.Term, entry catalog.Entry) bool {
	key := term.ListForm().Keys[1]
	amount := entry[key]
	return amount != "" && (amount[0] >= '0' && amount[0] <= '9' || catalog.CheckEntryValue(term, key, amount, value.Notation{Decimal: value.Point}) == nil)
}

// nearLists match, as a [text.Word], the headings of columns that give codes or options in a form that is not read.
var nearLists = map[role]*regexp.Regexp{
	discounts:       regexp.MustCompile(`^discounts$|coupon|voucher|gutschein|(?:discount|promo|promotion|rabatt)code`),
	shippingOptions: regexp.MustCompile(`^(?:express|expedited|overnight|nextday)(?:$|ship|deliver|fee|cost|price|time|versand)|(?:shipping|delivery)(?:option|method|service)`),
}

// fasterHeading matches, as one word, a heading such as "Express shipping" or "Delivery (next day)".
var fasterHeading = regexp.MustCompile(`express|expedited|overnight|nextday|sameday|(?:priority|rush|fast)(?:ship|deliver|fee)`)

const whyFaster = `It seems to be about a faster way to ship, and any other meaning would hold for the usual way too. ` +
	`For plans to use it, write it in a column named shipping_options, as in "express: 15, 1 day".`

func isOfFasterShipping(c *column) bool { return fasterHeading.MatchString(text.Word(c.title)) }

// warnOfNearLists says how to give the codes and options that a table holds in another form.
func (r *reader) warnOfNearLists(d *detector) {
	for _, of := range [...]role{shipping, delivery} {
		if c := d.of(of); c != nil && c.answered && isOfFasterShipping(c) {
			r.catalog.Warn("The column %s is read as the usual %s, for every order. If it is about a faster way to ship, answer ignore for it, and give that way under shipping_options.",
				text.Quote(c.title), of)
		}
	}
	for _, of := range [...]role{discounts, shippingOptions} {
		at := slices.IndexFunc(d.columns, func(c *column) bool {
			return c.role == unread && c.canChange() && nearLists[of].MatchString(text.Word(c.title)) && d.distinct(c) > 0
		})
		if form := of.term().ListForm(); at >= 0 && d.of(of) == nil {
			r.catalog.Warn("The column %s is not read. For plans to use %ss, write them in a column named %s, as in %q, or under suppliers in the request.",
				text.Quote(d.columns[at].title), form.Noun, of, form.Short)
		}
	}
}

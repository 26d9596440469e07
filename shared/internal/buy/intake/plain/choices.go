package plain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
)

// This file deals with the columns that may hold discount codes or shipping options.

// settleLists leaves unread a column that is headed as codes or options and holds something else, such as bare percentages or carriers' names.
func (d *draft) settleLists() {
	for _, c := range d.all(func(c *column) bool { return c.isOpen() && (c.role == discounts || c.role == shippingOptions) }) {
		filled, listed := false, false
		for row := range d.rows() {
			cell := d.cell(c, row)
			filled, listed = filled || !isBlank(cell), listed || strings.ContainsAny(cell, ":=")
		}
		if filled && !listed {
			c.role = unread
		}
	}
}

// nearLists match, as one word, the headings of columns that tell of codes or options in a form that is not read.
var nearLists = map[role]*regexp.Regexp{
	discounts:       regexp.MustCompile(`^discounts$|coupon|voucher|gutschein|(?:discount|promo|promotion|rabatt)code`),
	shippingOptions: regexp.MustCompile(`^(?:express|expedited|overnight|nextday)(?:$|ship|deliver|fee|cost|price|time|versand)|(?:shipping|delivery)(?:option|method|service)`),
}

// warnOfNearLists says how to give the codes and options that a table holds in another form.
func (r *reader) warnOfNearLists(d *draft) {
	for _, of := range [...]role{discounts, shippingOptions} {
		at := slices.IndexFunc(d.columns, func(c *column) bool {
			return c.isUnknown() && nearLists[of].MatchString(text.Word(c.title)) && d.distinct(c) > 0
		})
		if form := of.term().ListForm(); at >= 0 && d.of(of) == nil {
			r.catalog.Warn("The column %s is not read. For plans to use %ss, write them in a column named %s, as in %q, or under suppliers in the request.",
				text.Quote(d.columns[at].title), form.Noun, of, form.Short)
		}
	}
}

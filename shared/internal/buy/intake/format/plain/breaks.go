package plain

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type breakHeading struct {
	from int64
	sign value.Sign
}

var breakPattern = regexp.MustCompile(`(?i)^(?:(?:unit )?(?:price|cost)|qty|preis|prix|precio)?[ _(]*` +
	`(?:(?:@|ab) ?([1-9][\d,]{0,10})\+?|([1-9][\d,]{0,10}) ?(?:\+|[-–] ?([\d,]+)|or more))(?: ?(?:pcs|units))?\)?(?: price)?(?: ?\((.+)\))?$`)

// breakOf reads a heading such as 10+, Price 10-99 or Price @ 100 (EUR).
func breakOf(heading string) (b breakHeading, ok bool) {
	if len(heading) > 40 || !strings.ContainsAny(heading, "123456789") {
		return b, false
	}
	m := breakPattern.FindStringSubmatch(heading)
	if m == nil {
		return b, false
	}
	b.from, _ = strconv.ParseInt(strings.ReplaceAll(m[1]+m[2], ",", ""), 10, 64)
	var fault *value.Fault
	if m[4] != "" {
		b.sign, fault = value.ParseSign(m[4])
	}
	// A range ends above its start, and one of years, such as 2026-2027, is no break.
	to, err := strconv.ParseInt(strings.ReplaceAll(m[3], ",", ""), 10, 64)
	return b, fault == nil && (err != nil || to > b.from && (b.from < 1900 || to > b.from+1))
}

func quantityIn(heading string) int64 {
	for _, word := range hint.Words(heading[:min(len(heading), 100)]) {
		if n, err := strconv.ParseInt(word, 10, 32); err == nil {
			return n
		}
	}
	return 0
}

// numberedName returns the role of a heading such as "Price 10" or "Qty 2", ignoring its number.
func numberedName(c *column) role {
	if c.role != unread || !c.canChange() || quantityIn(c.title) == 0 || c.per > 1 {
		return unread
	}
	rest, _ := moneyNotes(c.title)
	name := strings.Join(strings.FieldsFunc(rest, unicode.IsDigit), "")
	switch m, known := meanings[name]; {
	case known && m.role == price, name == "breakprice", name == "tierprice":
		return price
	case known && (m.role == breakQuantity || m.role == minQuantity), slices.Contains([]string{"qty", "quantity", "break", "tierqty", "menge", "abmenge"}, name):
		return breakQuantity
	}
	return unread
}

// findBreaks finds the price breaks whose headings have a bare number. In "Price 1, Price 10, Price 100" it is a
// quantity. In "Qty 1, Price 1, Qty 2, Price 2" it pairs a price with the column that gives its quantity.
func (d *detector) findBreaks() {
	quantities := map[int64]*column{}
	for _, c := range d.all(func(c *column) bool { return numberedName(c) == breakQuantity }) {
		quantities[quantityIn(c.title)] = c
	}
	var bare []*column
	for _, c := range d.all(func(c *column) bool { return numberedName(c) == price }) {
		if c.quantities = quantities[quantityIn(c.title)]; c.quantities == nil {
			bare = append(bare, c)
			continue
		}
		c.role, c.per = breakPrice, 0
		c.quantities.ignore()
		c.quantities.paired = true
	}
	// "Price 1, Price 2" are for two kinds of customer, "Price 2026, Price 2027" for two years, and "Price 100" alone may be for 100.
	slices.SortFunc(bare, func(a, b *column) int { return cmp.Compare(quantityIn(a.title), quantityIn(b.title)) })
	counted := len(bare) > 1
	for i := 1; i < len(bare); i++ {
		counted = counted && quantityIn(bare[i].title) > quantityIn(bare[i-1].title)+1
	}
	for _, c := range bare {
		if from := quantityIn(c.title); counted && (from < 1990 || from > 2100 || from == 2000) {
			c.role, c.from, c.per = breakPrice, from, 0
		}
	}
	d.pairAnsweredBreaks()
}

// pairAnsweredBreaks finds the quantity for each column answered as a price break: the
// next column answered as a break quantity, or else the number in its heading.
func (d *detector) pairAnsweredBreaks() {
	quantities := d.all(func(c *column) bool { return c.role == breakQuantity && c.answered })
	for i, c := range d.all(func(c *column) bool { return c.role == breakPrice && c.answered }) {
		if i >= len(quantities) {
			c.from = cmp.Or(c.from, quantityIn(c.title))
			continue
		}
		c.quantities = quantities[i]
		c.quantities.ignore()
		c.quantities.paired = true
	}
}

// breaks returns the columns of price breaks by rising quantity, or nil. A plain price column counts as the break from 1.
func (d *detector) breaks() []*column {
	breaks := d.withRole(breakPrice)
	if given := d.of(price); given != nil && breaks != nil {
		given.from, breaks = 1, append([]*column{given}, breaks...)
	}
	slices.SortStableFunc(breaks, func(a, b *column) int { return cmp.Compare(a.from, b.from) })
	return breaks
}

// readBreaks reads a row's price from each break column that it fills. No break starts below the row's minimum quantity.
func (r *reader) readBreaks(least int64) (prices []catalog.Break) {
	column, sign := r.at[price], r.layout.sign[price]
	for _, b := range r.breakColumns {
		if r.at[price], r.layout.sign[price] = b.index, cmp.Or(b.sign, sign); isBlank(r.cell(price)) {
			continue
		}
		from := b.from
		switch {
		case b.quantities != nil && isBlank(r.row.Cell(b.quantities.index)):
			continue
		case b.quantities != nil:
			from = parse(r, breakQuantity, r.row.Cell(b.quantities.index), value.Notation.Count)
		case b.role == price && r.at[ordered] >= 0:
			from = max(from, int64(min(r.number(r.cell(ordered)), doc.MaxQuantity)))
		}
		// Exports fill the breaks that a row does not have with zeros.
		if each := r.price(price); from > 0 && (each != "0" || b.role == price) {
			prices = append(prices, catalog.Break{Each: each, From: from})
		}
	}
	r.at[price], r.layout.sign[price] = column, sign
	slices.SortStableFunc(prices, func(a, b catalog.Break) int { return cmp.Compare(a.From, b.From) })
	kept := prices[:0]
	for _, b := range prices {
		if b.From = max(b.From, least); len(kept) > 0 && kept[len(kept)-1].From == b.From {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, b)
	}
	return kept
}

package plain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// This file detects the columns that name what is sold.

// detectNames gives a second column of codes a free role, so that a request can use either code.
func (d *detector) detectNames() {
	d.demoteAddresses()
	for _, c := range d.all(func(c *column) bool { return c.role == unread && (c.lostRole.isName() || c.isUnknown()) }) {
		key := d.of(item)
		switch {
		case c.lostRole == item && key.canChange() && d.distinct(key) == 1 && d.distinct(c) > 1 && d.mostly(key, is(hint.Text)):
			d.assign(c, item) // The other column holds one word, such as "Product", on every row.
		case c.lostRole == title && c.answered && key == nil:
			c.role = item
		case c.lostRole == title || c.lostRole == gtin:
			c.explained = true
		case c.lostRole.isName():
			c.explained = true
			d.keepCode(c)
		case d.of(title) == nil && (key == nil || !d.mostly(key, is(hint.Text))) && titleHeading.MatchString(text.Word(c.title)) && d.mostly(c, is(hint.Text)):
			c.role = title
		case d.hasName() && d.holdsCodes(c):
			d.keepCode(c)
		}
	}
	for _, c := range d.all(func(c *column) bool { return c.role == unread && (c.lostRole == supplier || c.lostRole == link) }) {
		c.explained = true
	}
}

// demoteAddresses reads a column such as "Product" as the link if it holds web addresses and another column names the products.
func (d *detector) demoteAddresses() {
	for _, c := range d.all(func(c *column) bool { return c.canChange() && (c.role == item || c.role == title) }) {
		names := d.all(func(other *column) bool {
			return other != c && (other.role == item || other.role == title || other.role == unread && other.lostRole == title)
		})
		// An ID is the seller's key, whatever it looks like.
		if names == nil || strings.HasSuffix(text.Word(c.title), "id") || !d.startsWithAddress(c) || !d.holdsAddresses(c) {
			continue
		}
		at := slices.IndexFunc(names, func(name *column) bool { return !d.holdsAddresses(name) && d.distinct(name) >= d.distinct(c) })
		if at < 0 {
			continue
		}
		if name := names[at]; name.role == unread {
			name.role, name.lostRole = c.role, unread
		}
		if c.ignore(); d.lacks(link) {
			d.assign(c, link)
		}
	}
}

var webAddress = regexp.MustCompile(`(?i)^(?:https?://|www\.)`)

// startsWithAddress looks only at the first row, so that most tables need no sample.
func (d *detector) startsWithAddress(c *column) bool {
	for row := range d.table.Rows {
		if filled(row.Cells) > 1 {
			return webAddress.MatchString(row.Cell(c.index))
		}
	}
	return false
}

func (d *detector) holdsAddresses(c *column) bool {
	return d.holds(func(row int) (bool, bool) { return d.cell(c, row) != "", webAddress.MatchString(d.cell(c, row)) })
}

// titleHeading matches the start of a heading such as "Desc.", "description_en" or "Nombre".
var titleHeading = regexp.MustCompile(`^(product|item|article|artikel|produkt|short)?(de?s?cr|desc$|name|title|titel|titolo|titre|t[ií]tulo|bezeichnung|beschreibung|nom$|nombre|nazwa|libellé|omschrijving|наименование)`)

func (d *detector) hasName() bool {
	return d.has(func(c *column) bool { return c.role.isName() })
}

func (d *detector) holdsCodes(c *column) bool {
	topic := c.topic()
	said := topic == hint.Code || topic == hint.MakersCode
	if !said && topic != hint.Unknown && topic != hint.Stock || nearLists[discounts].MatchString(text.Word(c.title)) {
		return false
	}
	codes, given := d.count(c, func(cell hint.Cell) bool {
		return cell.Kind == hint.PartNumber || said && cell.Kind == hint.Whole && cell.Number >= 1000
	})
	if said && d.always(func(row int) (bool, bool) { return d.cell(c, row) != "", capitals.MatchString(d.cell(c, row)) }) {
		codes = given
	}
	things := 0
	for _, name := range d.all(func(c *column) bool { return c.role.isName() }) {
		things = max(things, d.distinct(name))
	}
	return 2*codes > given && (said || topic == hint.Stock || given >= 3) && 10*d.distinct(c) >= 9*min(things, given)
}

var capitals = regexp.MustCompile(`^[A-Z][A-Z\d./_-]{3,}$`)

// keepCode reads a column as the SKU or the maker's part number, whichever is free and fits.
func (d *detector) keepCode(c *column) {
	key := d.of(item)
	// If the key is a name or a row number, the seller's own code is still missing.
	needsOwn := d.of(sku) == nil && (key == nil || d.mostly(key, is(hint.Text)) || d.numbersRows(key))
	makers := c.lostRole == unread && c.topic() == hint.MakersCode
	switch {
	case d.numbersRows(c):
	case d.of(mpn) == nil && (makers || !needsOwn && c.lostRole != item && c.lostRole != sku):
		c.role = mpn
	case d.of(sku) == nil && !makers:
		c.role = sku
	case d.of(mpn) == nil:
		c.role = mpn
	}
}

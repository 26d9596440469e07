package plain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// This file settles which columns name what is sold.

// settleNames gives a second column of codes a role that is still free, so that a request can use either.
func (d *draft) settleNames() {
	d.demoteAddresses()
	for _, c := range d.all(func(c *column) bool { return c.role == unread && (c.rival.isName() || c.isUnknown()) }) {
		key := d.of(item)
		switch {
		case c.rival == item && key.isOpen() && d.distinct(key) == 1 && d.distinct(c) > 1 && d.mostly(key, is(hint.Text)):
			d.give(c, item) // The other column holds one word, such as "Product", on every row.
		case c.rival == title && c.answered && key == nil:
			c.role = item
		case c.rival == title || c.rival == gtin:
			c.explained = true
		case c.rival.isName():
			c.explained = true
			d.keepCode(c)
		case d.of(title) == nil && (key == nil || !d.mostly(key, is(hint.Text))) && titleHeading.MatchString(text.Word(c.title)) && d.mostly(c, is(hint.Text)):
			c.role = title
		case d.hasName() && d.holdsCodes(c):
			d.keepCode(c)
		}
	}
	for _, c := range d.all(func(c *column) bool { return c.role == unread && (c.rival == supplier || c.rival == link) }) {
		c.explained = true
	}
}

// demoteAddresses takes a column such as "Product" for the link if it holds web addresses, and another names each thing as well.
func (d *draft) demoteAddresses() {
	for _, c := range d.all(func(c *column) bool { return c.isOpen() && (c.role == item || c.role == title) }) {
		names := d.all(func(other *column) bool {
			return other != c && (other.role == item || other.role == title || other.role == unread && other.rival == title)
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
			name.role, name.rival = c.role, unread
		}
		if c.setAside(); d.lacks(link) {
			d.give(c, link)
		}
	}
}

var webAddress = regexp.MustCompile(`(?i)^(?:https?://|www\.)`)

// startsWithAddress looks at the first row only, which spares most tables the taking of a sample.
func (d *draft) startsWithAddress(c *column) bool {
	for row := range d.table.Rows {
		if filled(row.Cells) > 1 {
			return webAddress.MatchString(row.Cell(c.index))
		}
	}
	return false
}

func (d *draft) holdsAddresses(c *column) bool {
	return d.holds(func(row int) (bool, bool) { return d.cell(c, row) != "", webAddress.MatchString(d.cell(c, row)) })
}

// titleHeading matches the start of a heading such as "Desc.", "description_en" or "Nombre".
var titleHeading = regexp.MustCompile(`^(product|item|article|artikel|produkt|short)?(de?s?cr|desc$|name|title|titel|titolo|titre|t[ií]tulo|bezeichnung|beschreibung|nom$|nombre|nazwa|libellé|omschrijving|наименование)`)

func (d *draft) hasName() bool {
	return slices.ContainsFunc(d.columns, func(c *column) bool { return c.role.isName() })
}

// holdsCodes reports whether an unknown column holds a code of its own for each thing.
func (d *draft) holdsCodes(c *column) bool {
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
func (d *draft) keepCode(c *column) {
	key := d.of(item)
	// A key that is a name, or only the row's number, leaves the seller's own code still to be found.
	needsOwn := d.of(sku) == nil && (key == nil || d.mostly(key, is(hint.Text)) || d.numbersRows(key))
	makers := c.rival == unread && c.topic() == hint.MakersCode
	switch {
	case d.numbersRows(c):
	case d.of(mpn) == nil && (makers || !needsOwn && c.rival != item && c.rival != sku):
		c.role = mpn
	case d.of(sku) == nil && !makers:
		c.role = sku
	case d.of(mpn) == nil:
		c.role = mpn
	}
}

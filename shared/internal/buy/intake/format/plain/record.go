package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A Record is an entry of another format, as the plain table would have it. Its
// strings are clean text, and are read like the columns of the same names.
type Record struct {
	Line     int
	Supplier string
	// If Key is empty, the first other name is used.
	catalog.Names
	Variant, URL string
	InCart       catalog.InCart
	// Unique becomes the key of entries that share a key but differ in Unique.
	Unique string

	Price, Currency                string
	SalePrice, SaleFrom, SaleUntil string
	MinQuantity, Pack, Multiple    string
	// Tax is a rate, such as 20%. TaxIncluded means that the prices include tax, whatever Tax says.
	// TaxPresumed means that this is only the format's convention, and the file does not state it.
	Tax                      string
	TaxIncluded, TaxPresumed bool

	Availability         catalog.Availability
	Stock, AvailableFrom string
	Shipping             *shippingterms.Rules

	// NoOffer says why the entry is not for sale, and Fault why it cannot be read.
	NoOffer string
	Fault   catalog.Reason
	// Loose holds the cells of a row in which they may be in the wrong columns.
	Loose []string
	// Notes are whole sentences. Each becomes one warning, however many entries have it.
	Notes []string
}

// Fail sets the record's Fault.
func (rec *Record) Fail(field, message, remedy string) {
	rec.Fault = catalog.Reason{Field: field, Message: message, Remedy: remedy}
}

// recordRoles is in the order in which [Record.fill] writes cells.
var recordRoles = [...]role{
	supplier, item, sku, gtin, mpn, title, link, price, currency, minQuantity, pack, multiple,
	stock, availableFrom, salePrice, saleFrom, saleUntil, tax,
}

func (rec *Record) fill(cells []string) {
	c := (*[len(recordRoles)]string)(cells)
	c[0], c[1], c[2], c[3], c[4], c[5] = rec.Supplier, rec.Key, rec.SKU, rec.GTIN, rec.MPN, rec.Title
	c[6], c[7], c[8], c[9], c[10], c[11] = rec.URL, rec.Price, rec.Currency, rec.MinQuantity, rec.Pack, rec.Multiple
	c[12], c[13], c[14], c[15], c[16], c[17] = rec.Stock, rec.AvailableFrom, rec.SalePrice, rec.SaleFrom, rec.SaleUntil, rec.Tax
}

// OnHand returns a shop's count of stock, with 0 for one that overselling has made negative.
func OnHand(count string) string {
	if strings.Trim(count, "-−()") != count {
		if _, fault := (value.Notation{Decimal: value.Point}).Count(strings.Trim(count, "-−()")); fault == nil {
			return "0"
		}
	}
	return count
}

// RejectRow reports whether a row of another format's table is damaged, or is a
// repeated header, a total or a note. If so, it puts the reason in rec.
func RejectRow(t *table.Table, row table.Row, rec *Record) bool {
	cells, width, text := row.Cells, len(t.Header.Cells), t.Sheet == ""
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	var damage, noOffer string
	switch {
	case row.Malformed:
		damage = "The row has a quote that never closes, or far too many cells."
	case text && len(cells) > width && filled(cells[width:]) > 0:
		damage = "The row has more cells than the header names."
	case text && len(cells) < width && row.Unended && filled(cells) > 1 && !hasShortRows(t):
		damage = "The file stops in the middle of this row."
	case cells[first] == t.Header.Cell(first) && row.Cell(first+1) == t.Header.Cell(first+1):
		noOffer = "The row repeats the header."
	case !slices.ContainsFunc(cells[first+1:], startsWithLetter) && isTotal(cells[first]):
		noOffer = "The row is a total."
	case len(cells) == 1 && !strings.ContainsAny(cells[0], ",;|"):
		noOffer = "The row is a heading or a note."
	default:
		return false
	}
	*rec = Record{Line: row.Line, NoOffer: noOffer}
	if damage != "" {
		rec.Fail("", damage, "Export the file again.")
		rec.Loose = looseNames(cells)
	}
	return true
}

func hasShortRows(t *table.Table) bool {
	for row := range t.Rows {
		if len(row.Cells) < len(t.Header.Cells) && !row.Unended {
			return true
		}
	}
	return false
}

func startsWithLetter(cell string) bool {
	r, _ := utf8.DecodeRuneInString(cell)
	return unicode.IsLetter(r)
}

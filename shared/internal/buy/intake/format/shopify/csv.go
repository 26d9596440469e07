package shopify

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

const (
	handle = iota
	title
	published
	status
	option1
	option2
	option3
	sku
	barcode
	mpn
	price
	tracker
	quantity
	policy
	image
)

var layout = table.NewLayout([]string{
	handle:    "Handle|URL handle",
	title:     "Title",
	published: "Published|Published on online store",
	status:    "Status",
	option1:   "Option1 Value",
	option2:   "Option2 Value",
	option3:   "Option3 Value",
	sku:       "Variant SKU|SKU",
	barcode:   "Variant Barcode|Variant Barcodes|Barcode|Barcodes",
	mpn:       "Google Shopping / MPN|Google Shopping / Manufacturer part number",
	price:     "Variant Price|Price",
	tracker:   "Variant Inventory Tracker|Inventory tracker",
	quantity:  "Variant Inventory Qty|Inventory quantity",
	policy:    "Variant Inventory Policy|Continue selling when out of stock|Inventory policy",
	image:     "Image Src|Product image URL",
}...)

var knowsFixed = shopfile.Knows(layout, `
	Body, Description, Vendor, Type, Product Category, Standard Product Type, Standardized Product Type, Custom Product Type, Tags, Collection, Option1 Name, Option1 Linked To
	Variant Grams, Variant Weight Unit, Weight*, Variant Fulfillment Service, Fulfillment service, Variant Compare At Price, Compare At Price*
	Variant Requires Shipping, Requires shipping, Variant Taxable, Charge tax, Variant Tax Code, Tax code, Cost per item, Gift Card
	Image*, Variant Image*, SEO*, Google Shopping*, Unit Price Total*, Unit Price Base*`)

// knows also takes the columns of a shop's markets, such as "Price / Canada", and of its metafields.
func knows(heading string) bool {
	kind, _, ofMarket := strings.Cut(strings.ToLower(heading), " / ")
	return knowsFixed(heading) || ofMarket && (kind == "price" || kind == "included") || strings.Contains(kind, "metafield")
}

// Marks are the headings, as [table.Split] names them, of which a file in this format has at least one.
var Marks = []string{"handle", "urlhandle"}

func score(cells []string) int {
	at, found := layout.Locate(cells)
	if at[handle] < 0 || at[price] < 0 {
		return 0
	}
	// A plain table may well have a column named handle.
	onlyHandle := max(at[option1], at[tracker], at[quantity], at[policy], at[published], at[image]) < 0
	if onlyHandle && len(cells[at[handle]]) == len("Handle") && plain.Column(cells[at[price]]) != "" {
		return 0
	}
	return found
}

// ReadCSV is the [catalog.Reader] of a product export.
func ReadCSV(in *catalog.Input) (*catalog.Catalog, error) {
	t, err := in.Table(score)
	if err != nil {
		return nil, err
	}
	at, _ := layout.Locate(t.Header.Cells)
	e := &export{at: at}
	_, e.currency = table.Split(t.Header.Cells[at[price]])
	if _, fault := value.ParseSign(e.currency); fault != nil {
		e.currency = ""
	}
	return plain.Translate(in, plain.Translation{Format: "shopify-csv", Table: t, Knows: knows, Records: func(yield func(*plain.Record) bool) {
		var rec plain.Record
		products := &lineage{export: e, table: t}
		for row := range t.Rows {
			if !plain.RejectRow(t, row, &rec) {
				e.variant(row, products.of(row), &rec)
			}
			if !yield(&rec) {
				return
			}
		}
	}})
}

// An export is what a header says.
type export struct {
	at       []int
	currency string
}

func (e *export) product(row table.Row) product {
	shown, fault := true, (*value.Fault)(nil)
	if cell := row.Cell(e.at[published]); cell != "" && !strings.EqualFold(cell, "true") {
		shown, fault = value.Bool(cell)
	}
	return product{
		handle: row.Cell(e.at[handle]), title: row.Cell(e.at[title]), mpn: row.Cell(e.at[mpn]),
		hidden: hiddenBy(row.Cell(e.at[status]), shown || fault != nil),
	}
}

// A lineage finds each row's product. Only a product's first row has its title
// and state, and the others follow it unless the sheet has been sorted.
type lineage struct {
	*export
	table    *table.Table
	last     product
	byHandle map[string]product
}

func (l *lineage) of(row table.Row) *product {
	own, follows := row.Cell(l.at[handle]), row.Cell(l.at[title]) == ""
	switch {
	case own == l.last.handle && own != "" && (follows || row.Cell(l.at[published])+row.Cell(l.at[status]) == ""):
	case own == "" && follows:
	case !follows:
		l.last = l.product(row)
	default:
		if l.byHandle == nil {
			l.byHandle = map[string]product{}
			for other := range l.table.Rows {
				if other.Cell(l.at[title]) != "" && len(l.byHandle) <= catalog.MaxOffers {
					l.byHandle[other.Cell(l.at[handle])] = l.product(other)
				}
			}
		}
		l.last = cmp.Or(l.byHandle[own], l.product(row))
	}
	return &l.last
}

func (e *export) variant(row table.Row, p *product, rec *plain.Record) {
	// An apostrophe keeps a spreadsheet from taking a code for a number.
	cell := func(field int) string { return strings.TrimPrefix(row.Cell(e.at[field]), "'") }
	*rec = plain.Record{Line: row.Line, Price: cell(price), Currency: e.currency}
	p.name(rec, cell(sku), cell(option1), cell(option2), cell(option3))
	rec.GTIN, _, _ = strings.Cut(cell(barcode), ";")
	if rec.MPN = cell(mpn); rec.MPN == "" && rec.Variant == "" {
		rec.MPN = p.mpn
	}
	if rec.Price+rec.SKU+cell(option1)+cell(title) == "" {
		rec.NoOffer = "The row only adds an image to its product."
		if cell(image) == "" {
			rec.NoOffer = "The row gives no variant."
		}
	}
	oversold := strings.EqualFold(cell(policy), "continue") || strings.EqualFold(cell(policy), "true")
	count(rec, cell(quantity), cell(tracker) != "" || e.at[tracker] < 0 && cell(quantity) != "", oversold)
}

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

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{"handle", "urlhandle"}

func locate(cells []string) []int {
	at := layout.Locate(cells)
	if at[handle] < 0 || at[price] < 0 {
		return nil
	}
	// A plain table may well have a column named handle.
	onlyHandle := max(at[option1], at[tracker], at[quantity], at[policy], at[published], at[image]) < 0
	if onlyHandle && len(cells[at[handle]]) == len("Handle") && plain.Column(cells[at[price]]) != "" {
		return nil
	}
	return at
}

// ReadCSV is the [catalog.Reader] of a product export.
func ReadCSV(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	_, currency := table.Split(sheet.Header.Cells[sheet.At[price]])
	if _, fault := value.ParseSign(currency); fault != nil {
		currency = ""
	}
	return plain.Translate(in, plain.Translation{Format: "shopify-csv", Table: sheet.Table, Knows: knows, Records: func(yield func(*plain.Record) bool) {
		sheet.Records((&export{Sheet: sheet, currency: currency}).read)(yield)
	}})
}

type export struct {
	shopfile.Sheet
	currency string
	// last is the previous row's product. byHandle is filled only for a sheet that has been sorted.
	last     product
	byHandle map[string]product
}

func (e *export) product(row table.Row) product {
	shown, fault := true, (*value.Fault)(nil)
	if cell := row.Cell(e.At[published]); cell != "" && !strings.EqualFold(cell, "true") {
		shown, fault = value.Bool(cell)
	}
	return product{
		handle: row.Cell(e.At[handle]), title: row.Cell(e.At[title]), mpn: row.Cell(e.At[mpn]),
		hidden: hiddenBy(row.Cell(e.At[status]), shown || fault != nil),
	}
}

// productOf returns a row's product. Only a product's first row has its title
// and state, and its other rows follow that one unless the sheet has been sorted.
func (e *export) productOf(row table.Row) *product {
	own, follows := row.Cell(e.At[handle]), row.Cell(e.At[title]) == ""
	switch {
	case own == e.last.handle && own != "" && (follows || row.Cell(e.At[published])+row.Cell(e.At[status]) == ""):
	case own == "" && follows:
	case !follows:
		e.last = e.product(row)
	default:
		if e.byHandle == nil {
			e.byHandle = map[string]product{}
			for other := range e.Rows {
				if other.Cell(e.At[title]) != "" && len(e.byHandle) <= catalog.MaxOffers {
					e.byHandle[other.Cell(e.At[handle])] = e.product(other)
				}
			}
		}
		e.last = cmp.Or(e.byHandle[own], e.product(row))
	}
	return &e.last
}

func (e *export) read(row table.Row, rec *plain.Record) {
	p := e.productOf(row)
	cell := func(field int) string { return e.Cell(row, field) }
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
	count(rec, cell(quantity), cell(tracker) != "" || e.At[tracker] < 0 && cell(quantity) != "", oversold)
}

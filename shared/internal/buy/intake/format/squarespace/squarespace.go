// Package squarespace reads the product CSV that Squarespace exports. It has a
// row for each variant, and only a product's first row gives its title and
// whether it is visible. It names no currency.
package squarespace

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const (
	variantID = iota
	slug
	title
	sku
	gtin
	mpn
	price
	salePrice
	onSale
	stock
	visible
	images
	firstOption
	lastOption = firstOption + 5
)

var layout = table.NewLayout([]string{
	variantID: "Variant ID", slug: "Product URL", title: "Title", sku: "SKU", gtin: "GTIN", mpn: "MPN",
	price: "Price", salePrice: "Sale Price", onSale: "On Sale", stock: "Stock", visible: "Visible", images: "Hosted Image URLs",
	firstOption: "Option Value 1", "Option Value 2", "Option Value 3", "Option Value 4", "Option Value 5", "Option Value 6",
}...)

var knows = shopfile.Knows(layout, "Product ID, Product Type, Product Page, Description, Option Name 1, Categories, Tags, Weight, Length, Width, Height")

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{"variantid", "hostedimageurls", "optionvalue1"}

func locate(cells []string) []int {
	at := layout.Locate(cells)
	if at[price] < 0 || max(at[title], at[sku]) < 0 {
		return nil
	}
	lockedID := at[variantID] >= 0 && strings.HasSuffix(text.Word(cells[at[variantID]]), "noneditable")
	if lockedID || at[images] >= 0 || at[onSale] >= 0 && at[firstOption] >= 0 {
		return at
	}
	return nil
}

// Read is the [catalog.Reader] of a product export.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	return plain.Translate(in, plain.Translation{Format: "squarespace", Table: sheet.Table, Knows: knows, Records: func(yield func(*plain.Record) bool) {
		sheet.Records((&reader{Sheet: sheet}).read)(yield)
	}})
}

// A reader remembers the product whose variants it is going through.
type reader struct {
	shopfile.Sheet
	title, slug string
	hidden      bool
}

func (r *reader) read(row table.Row, rec *plain.Record) {
	cell := func(field int) string { return r.Cell(row, field) }
	if cell(title) != "" && cell(title) != r.title || cell(slug) != "" && cell(slug) != r.slug {
		r.title, r.slug, r.hidden = cell(title), cell(slug), false
	}
	if cell(visible) != "" {
		r.hidden = shopfile.IsOff(cell(visible))
	}
	*rec = plain.Record{
		Line: row.Line, Names: catalog.Names{SKU: cell(sku), GTIN: cell(gtin), MPN: cell(mpn), Title: r.title},
		Price: cell(price), Stock: plain.OnHand(cell(stock)),
	}
	var options []string
	for field := firstOption; field <= lastOption; field++ {
		if option := cell(field); option != "" {
			options = append(options, option)
		}
	}
	rec.Variant, rec.Unique = strings.Join(options, " / "), cmp.Or(r.slug, r.title, rec.SKU, cell(variantID))
	if options != nil {
		rec.Unique += "/" + strings.Join(options, "/")
	}
	rec.Key = cmp.Or(rec.SKU, rec.Unique)
	// A sale price stays in the export after the sale has been switched off.
	if shopfile.IsYes(cell(onSale)) || !r.Has(onSale) && !shopfile.IsNothing(cell(salePrice)) {
		rec.SalePrice = cell(salePrice)
	}
	if r.hidden {
		rec.NoOffer = "The product is hidden."
	}
}

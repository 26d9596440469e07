// Package woocommerce reads the product CSV that WooCommerce exports, whose
// headings and decimals follow the shop's language, and the JSON of its REST API and Store API.
// Only the last names a currency.
package woocommerce

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// Read is the [catalog.Reader] of a product export.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	e := &export{Sheet: sheet}
	if !e.isInOrder() {
		if e.At = layout.Locate(e.Header.Cells); !isExport(e.Header.Cells, e.At) {
			return nil, catalog.ErrOtherFormat
		}
	}
	e.charged = slices.IndexFunc(e.Header.Cells, func(heading string) bool { return strings.EqualFold(heading, "price") })
	e.parents = sync.OnceValue(e.findParents)
	return plain.Translate(in, plain.Translation{Format: "woocommerce", Table: e.Table, Knows: e.knows(), Records: e.Records(e.read)})
}

type export struct {
	shopfile.Sheet
	// parents is by SKU, and by "id:" and ID.
	parents func() map[string]family
	// charged is the column "price", which a table made from the REST API has beside the regular price, or -1.
	charged int
}

type family struct{ name, published, stock, soldSingly string }

func (e *export) findParents() map[string]family {
	parents := map[string]family{}
	for row := range e.Rows {
		if strings.Contains(text.Fold(e.Cell(row, kind)), "variable") && len(parents) <= 2*catalog.MaxOffers {
			f := family{e.Cell(row, name), e.Cell(row, published), e.Cell(row, stock), e.Cell(row, soldSingly)}
			parents["id:"+e.Cell(row, id)], parents[e.Cell(row, sku)] = f, f
		}
	}
	return parents
}

func (e *export) read(row table.Row, rec *plain.Record) {
	cell := func(field int) string {
		if field == price && e.charged >= 0 {
			return cmp.Or(e.Cell(row, price), row.Cell(e.charged))
		}
		return e.Cell(row, field)
	}
	var from family
	if cell(parent) != "" {
		from = e.parents()[cell(parent)]
	}
	readProduct(row.Line, cell, from, rec)
}

// readProduct makes a record of a product's fields, and of what it takes from its parent if it is a variation.
func readProduct(line int, cell func(field int) string, from family, rec *plain.Record) {
	*rec = plain.Record{
		Line: line, Names: catalog.Names{Key: cmp.Or(cell(sku), cell(id)), SKU: cell(sku), GTIN: cell(gtin), Title: cmp.Or(cell(name), from.name)},
		Price: cell(price), SalePrice: cell(salePrice), SaleFrom: cell(saleFrom), SaleUntil: shopfile.LastDay(cell(saleUntil)), Stock: cell(stock),
	}
	rec.Unique = cell(id)
	kinds := cell(kind)
	if kinds == "simple" || kinds == "variation" {
		kinds = "" // Nearly every row is one of these, and needs no searching.
	}
	switch kinds = text.Fold(kinds); {
	case strings.Contains(kinds, "variable"):
		rec.NoOffer = shopfile.OnlyVariations
	case strings.Contains(kinds, "grouped"):
		rec.NoOffer = shopfile.OnlyGroups
	case strings.Contains(kinds, "external"):
		rec.NoOffer = shopfile.SoldElsewhere
	case shopfile.IsOff(cell(published)) || shopfile.IsOff(from.published): // 0, -1 and 2 are private, a draft and pending.
		rec.NoOffer = "The product is not published."
	case rec.Price == "":
		rec.NoOffer = "The product has no regular price, so the shop does not sell it."
	}
	if strings.EqualFold(rec.Stock, "parent") {
		rec.Stock = from.stock
		rec.Notes = []string{shopfile.SharedStock}
	}
	rec.Stock = plain.OnHand(rec.Stock)
	if (shopfile.IsYes(cell(soldSingly)) || shopfile.IsYes(from.soldSingly)) && rec.Stock != "0" {
		rec.Stock, rec.Notes = "1", append(rec.Notes, "A product is sold one to an order, so its stock is read as 1.")
	}
	switch status := cell(inStock); {
	case status == "" || shopfile.IsYes(status):
	case strings.Contains(text.Fold(status), "backorder"):
		rec.Availability = catalog.Preorder
	case text.Word(status) != "instock":
		rec.Availability = catalog.OutOfStock
	}
}

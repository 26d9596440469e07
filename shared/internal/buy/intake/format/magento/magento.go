// Package magento reads the product CSV of Magento 2 (Adobe Commerce) and of
// Magento 1. A product has one main row, and may have further rows for store
// views or, in Magento 1, for tier prices. The file names no currency.
package magento

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// Read is the [catalog.Reader] of a product export.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	e := newExport(sheet)
	in.Notation.Dates = cmp.Or(in.Notation.Dates, e.dateOrder())
	e.notation = value.Notation{Decimal: cmp.Or(in.Notation.Decimal, value.Point)}
	return plain.Translate(in, plain.Translation{Format: "magento", Table: e.Table, Knows: knows, Records: e.records})
}

func (e *export) records(yield func(*plain.Record) bool) {
	// product is the last main row's record, which the rows after it may give tier prices.
	var rec, product plain.Record
	for row := range e.Rows {
		if plain.RejectRow(e.Table, row, &rec) {
			if !yield(&rec) {
				return
			}
			continue
		}
		if e.read(row, &rec); e.Cell(row, sku) != "" {
			// A variation that is charged at its parent's price has no price breaks of its own.
			if product = rec; e.Has(childSKU) && e.parents[rec.SKU].sale != nil && isHidden(e.Cell(row, visibility)) {
				product = plain.Record{}
			}
		}
		hasTier := e.isTier(row) && product.NoOffer == "" && product.SKU != ""
		if (!hasTier || e.Cell(row, sku) != "") && !yield(&rec) {
			return
		}
		if hasTier {
			rec = product
			rec.Line, rec.MinQuantity, rec.Price = row.Line, e.Cell(row, tierQuantity), e.Cell(row, tierPrice)
			if !yield(&rec) {
				return
			}
		}
	}
}

// isTier reports whether a row has a price break that any customer gets.
func (e *export) isTier(row table.Row) bool {
	_, aboveOne := shopfile.Whole(shopfile.Step(e.Cell(row, tierQuantity)))
	return aboveOne && strings.EqualFold(e.Cell(row, tierGroup), "all")
}

func (e *export) read(row table.Row, rec *plain.Record) {
	code := e.Cell(row, sku)
	*rec = plain.Record{Line: row.Line, Names: catalog.Names{SKU: code, Title: e.Cell(row, name)}}
	if code == "" && (e.Cell(row, price) == "" || e.storeView(row) != "") {
		*rec = plain.Record{Line: row.Line, NoOffer: "The row only adds details to the product above it."}
		return
	}
	views := e.views[code]
	if e.storeView(row) != "" && views != nil && views.mainLine != row.Line {
		rec.NoOffer = "The row only gives a product's details in the store view " + text.Quote(e.storeView(row)) + "."
		return
	}
	cell := func(field int) string { return views.over(field, e.Cell(row, field)) }
	rec.Price, rec.SalePrice, rec.SaleFrom, rec.SaleUntil = cell(price), cell(specialPrice), cell(specialFrom), shopfile.LastDay(cell(specialUntil))
	if views != nil && views.differsFrom(rec.Price) {
		rec.Notes = append(rec.Notes, "Some store views have prices of their own. Those of the default view are read.")
	}
	parent, isChild := e.parents[code]
	if isChild && (rec.Title == "" || rec.Title == parent.title) {
		rec.Title, rec.Variant = parent.title, parent.variant
	}
	onlyThroughParent := isHidden(cell(visibility))
	if onlyThroughParent && parent.sale != nil {
		e.priceAsParent(parent, rec)
	}
	switch kind := text.Word(cell(kind)); {
	case kind == "configurable":
		rec.NoOffer = shopfile.OnlyVariations
	case kind == "grouped":
		rec.NoOffer = shopfile.OnlyGroups
	case kind == "bundle" || kind == "giftcard" && rec.Price == "":
		rec.NoOffer = "The product's price depends on what the buyer chooses for it."
	case shopfile.IsOff(cell(status)):
		rec.NoOffer = "The product is disabled."
	case isChild && onlyThroughParent && parent.disabled:
		rec.NoOffer = "The product is a variation of one that is disabled."
	case hasCostlyOption(cell(customOptions)):
		rec.Fail("price", "The product needs a choice among options that all add to its price.",
			"Add the cost of your choice to its price, and clear its custom_options.")
	}
	e.readStock(row, rec)
}

func isHidden(visibility string) bool {
	number, _ := shopfile.Whole(visibility)
	return number == 1 || text.Word(visibility) == "notvisibleindividually"
}

// hasCostlyOption reports whether some required option has no value that is free. The cell
// lists the values of all options, as in name=Size,required=1,price=5.0000|name=Size,….
func hasCostlyOption(cell string) bool {
	if !strings.Contains(cell, "required=1") {
		return false
	}
	hasFree := map[string]bool{}
	for choice := range strings.SplitSeq(cell, "|") {
		if attribute(choice, "required") == "1" {
			option := attribute(choice, "name")
			hasFree[option] = hasFree[option] || shopfile.IsNothing(attribute(choice, "price"))
		}
	}
	return slices.Contains(slices.Collect(maps.Values(hasFree)), false)
}

// attribute returns one value from a list such as sku=T-1,color=Green.
func attribute(list, key string) string {
	for pair := range strings.SplitSeq(list, ",") {
		if name, v, _ := strings.Cut(pair, "="); strings.TrimSpace(name) == key {
			return strings.TrimSpace(v)
		}
	}
	return ""
}

// usualMaximum is Magento's own limit on a cart's line, which says nothing of the product.
const usualMaximum = 10_000

// own returns a product's setting, or "" if the shop's general setting
// applies. That is not in the file, so Magento's default is assumed.
func (e *export) own(row table.Row, setting int) string {
	if shopfile.IsYes(e.Cell(row, setting+1)) {
		return ""
	}
	return e.Cell(row, setting)
}

func (e *export) readStock(row table.Row, rec *plain.Record) {
	if !shopfile.IsOff(e.own(row, managed)) {
		rec.Stock = plain.OnHand(e.Cell(row, quantity))
		if count, ok := shopfile.Whole(rec.Stock); ok {
			kept, _ := shopfile.Whole(e.own(row, reserve))
			rec.Stock = strconv.FormatInt(max(0, count-max(0, kept)), 10)
		}
		switch {
		case shopfile.IsOff(e.Cell(row, inStock)):
			rec.Availability = catalog.OutOfStock
		case rec.Stock == "0" && !shopfile.IsNothing(e.own(row, backorders)):
			rec.Availability = catalog.Preorder
		}
	}
	// For a cart's limits, the export writes the general setting into the product's own column.
	rec.MinQuantity = shopfile.Step(e.Cell(row, minQuantity))
	if most, _ := shopfile.Whole(e.Cell(row, maxQuantity)); most < usualMaximum {
		shopfile.Cap(rec, e.Cell(row, maxQuantity))
	}
	if shopfile.IsYes(e.own(row, hasIncrement)) || !e.Has(hasIncrement) {
		rec.Multiple = shopfile.Step(e.own(row, increment))
	}
}

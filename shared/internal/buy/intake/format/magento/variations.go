package magento

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// An export is a sheet, with the links between its rows: store views and variations.
type export struct {
	shopfile.Sheet
	// views is by SKU, for the products that have rows for store views.
	views map[string]*storeViews
	// parents is by the SKU of a variation.
	parents  map[string]parent
	notation value.Notation
}

// A parent is a configurable product, as one of its variations sees it.
type parent struct {
	title, variant string
	disabled       bool
	// sale is set in Magento 1, which charges a variation at its parent's price plus a surcharge for each of its options.
	sale       *plain.Record
	surcharges []string
}

type storeViews struct {
	// mainLine is the row that gives the offer: the one for no view, or else the first.
	mainLine int
	// shown holds what the view named default overrides, which is what a visitor sees.
	shown [specialUntil + 1]string
	// prices holds the first and the last price that other views give.
	prices [2]string
}

func (v *storeViews) over(field int, general string) string {
	if v == nil || field >= len(v.shown) {
		return general
	}
	return cmp.Or(v.shown[field], general)
}

func (v *storeViews) differsFrom(price string) bool {
	return v.prices[0] != "" && (v.prices[0] != price || v.prices[1] != price)
}

func (e *export) storeView(row table.Row) string {
	if view := e.Cell(row, storeView); !strings.EqualFold(view, "admin") {
		return view
	}
	return ""
}

func newExport(sheet shopfile.Sheet) *export {
	e := &export{Sheet: sheet, views: map[string]*storeViews{}, parents: map[string]parent{}}
	if !e.Has(storeView) && !e.Has(variations) && !e.Has(childSKU) {
		return e
	}
	code, product := "", parent{}
	for row := range e.Rows {
		if e.Cell(row, sku) != "" && e.Has(childSKU) {
			product = e.parentAt(row)
		}
		e.noteChild(product, row)
		code = cmp.Or(e.Cell(row, sku), code) // Magento 1 leaves it out after a product's first row.
		if e.storeView(row) != "" && len(e.views) <= catalog.MaxOffers {
			e.noteView(code, row)
		}
		e.noteVariations(row)
	}
	if len(e.views) > 0 {
		for row := range e.Rows {
			if views := e.views[e.Cell(row, sku)]; views != nil && e.storeView(row) == "" {
				views.mainLine = row.Line
			}
		}
	}
	return e
}

func (e *export) noteView(code string, row table.Row) {
	views := e.views[code]
	if views == nil {
		views = &storeViews{mainLine: row.Line}
		e.views[code] = views
	}
	if strings.EqualFold(e.storeView(row), "default") {
		for field := status; field <= specialUntil; field++ {
			views.shown[field] = e.Cell(row, field)
		}
	} else if own := e.Cell(row, price); own != "" {
		views.prices = [2]string{cmp.Or(views.prices[0], own), own}
	}
}

// noteVariations reads a cell such as sku=T-G,color=Green|sku=T-R,color=Red.
func (e *export) noteVariations(row table.Row) {
	for variation := range strings.SplitSeq(e.Cell(row, variations), "|") {
		child := attribute(variation, "sku")
		if earlier, known := e.parents[child]; child == "" || known && !earlier.disabled || len(e.parents) > catalog.MaxOffers {
			continue
		}
		var options []string
		for pair := range strings.SplitSeq(variation, ",") {
			if key, option, _ := strings.Cut(pair, "="); strings.TrimSpace(key) != "sku" && option != "" {
				options = append(options, option)
			}
		}
		e.parents[child] = parent{title: e.Cell(row, name), variant: strings.Join(options, " / "), disabled: shopfile.IsOff(e.Cell(row, status))}
	}
}

// dateOrder returns the order of day and month that the export's dates agree
// on, or "". They share one locale, so every date column counts.
func (e *export) dateOrder() (order value.Order) {
	if !e.Has(specialFrom) && !e.Has(specialUntil) {
		return ""
	}
	for row := range e.Rows {
		for _, field := range [...]int{specialFrom, specialUntil, created, updated} {
			day, _, _ := strings.Cut(e.Cell(row, field), ",")
			if !strings.Contains(day, "/") {
				continue
			}
			shown := value.OrderOf(day)
			if order = cmp.Or(order, shown); shown != "" && shown != order {
				return ""
			}
		}
	}
	return order
}

// In Magento 1, each further row of a configurable product names one variation and one of its options.

// maxOptions is more than any product has.
const maxOptions = 16

func (e *export) parentAt(row table.Row) parent {
	return parent{title: e.Cell(row, name), disabled: shopfile.IsOff(e.Cell(row, status)), sale: &plain.Record{
		Price: e.Cell(row, price), SalePrice: e.Cell(row, specialPrice), SaleFrom: e.Cell(row, specialFrom), SaleUntil: shopfile.LastDay(e.Cell(row, specialUntil)),
	}}
}

// noteChild records the variation and the option that a row of a product names.
func (e *export) noteChild(product parent, row table.Row) {
	child := e.Cell(row, childSKU)
	if child == "" || product.sale == nil || len(e.parents) > catalog.MaxOffers {
		return
	}
	if earlier, known := e.parents[child]; earlier.sale == product.sale {
		product = earlier
	} else if known && !earlier.disabled {
		return
	}
	if len(product.surcharges) < maxOptions {
		product.variant = strings.Trim(product.variant+" / "+e.Cell(row, childOption), " /")
		product.surcharges = append(product.surcharges, e.Cell(row, childSurcharge))
	}
	e.parents[child] = product
}

// priceAsParent gives a variation the price and the sale of its parent, with the surcharges of its options.
func (e *export) priceAsParent(p parent, rec *plain.Record) {
	if p.sale.Price == "" {
		return
	}
	rec.Price, rec.SalePrice, rec.SaleFrom, rec.SaleUntil = p.sale.Price, p.sale.SalePrice, p.sale.SaleFrom, p.sale.SaleUntil
	for _, amount := range []*string{&rec.Price, &rec.SalePrice} {
		if *amount != "" {
			var fault catalog.Reason
			*amount, fault = e.withSurcharges(*amount, p.surcharges)
			rec.Fault = cmp.Or(rec.Fault, fault)
		}
	}
}

// withSurcharges adds amounts and percentages to a price. Each percentage is of the price itself, so they come first and are summed.
func (e *export) withSurcharges(amount string, surcharges []string) (_ string, fault catalog.Reason) {
	var changes []shopfile.Change
	percent := new(big.Rat)
	for _, surcharge := range surcharges {
		number, isPercent := strings.CutSuffix(surcharge, "%")
		if share, ok := new(big.Rat).SetString(number); isPercent && ok && len(number) < 16 && !strings.ContainsAny(number, "eEpP") {
			percent.Add(percent, share)
		} else if !shopfile.IsNothing(surcharge) {
			changes = append(changes, shopfile.Change{By: strings.TrimPrefix(surcharge, "-"), Lower: surcharge[0] == '-'})
		}
	}
	if percent.Sign() != 0 {
		changes = slices.Insert(changes, 0, shopfile.Change{Lower: percent.Sign() < 0, By: new(big.Rat).Abs(percent).FloatString(4) + "%"})
	}
	for _, change := range changes {
		if amount, fault = change.Apply(e.notation, amount); fault.Message != "" {
			break
		}
	}
	return amount, fault
}

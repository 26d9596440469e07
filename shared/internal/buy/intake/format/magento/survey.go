package magento

import (
	"cmp"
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
	parents map[string]parent
	// notation says how the prices are written.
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

// storeViews is what a product's rows for store views say.
type storeViews struct {
	// mainLine is the row that gives the offer: the one for no view, or else the first.
	mainLine int
	// shown holds what the view named default overrides, which is what a visitor sees.
	shown [specialUntil + 1]string
	// prices holds the first and the last price that other views give.
	prices [2]string
}

// over returns a field as the default view has it.
func (v *storeViews) over(field int, general string) string {
	if v == nil || field >= len(v.shown) {
		return general
	}
	return cmp.Or(v.shown[field], general)
}

func (v *storeViews) differsFrom(price string) bool {
	return v.prices[0] != "" && (v.prices[0] != price || v.prices[1] != price)
}

// storeView returns the view that a row is for, or "" if it holds for all.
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

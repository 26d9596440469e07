package magento

import (
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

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

// readStock reads the stock, the minimum quantity and the multiple.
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

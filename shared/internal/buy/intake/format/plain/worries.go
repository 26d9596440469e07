package plain

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
)

var (
	aboutPrice     = &doubt{why: "It could change the price.", choices: []string{"price", "sale_price", "price_per_unit", "price_with_tax", "surcharge"}}
	aboutSale      = &doubt{why: "It could change the price.", choices: []string{"sale_price", "price"}}
	aboutBreak     = &doubt{why: "It could be the price for another quantity.", choices: []string{"break_price", "price", "price_per_100"}}
	aboutCharge    = &doubt{why: "It could add to the price.", choices: []string{"surcharge", "tax_amount"}}
	aboutShipping  = &doubt{why: "It could add to what an order costs.", choices: []string{"shipping", "free_shipping_over", "surcharge"}, everyRow: true}
	aboutThreshold = &doubt{why: aboutShipping.why, choices: []string{"free_shipping_over", "shipping", "surcharge"}, everyRow: true}
	aboutSecondFee = &doubt{why: "Another column gives the shipping fee, and this one could add to it or replace it.", choices: []string{"ignore", "surcharge", "free_shipping_over", "shipping"}, everyRow: true}
	aboutTotal     = &doubt{why: "It does not follow from the price, and could be what is really paid.", choices: []string{"price", "price_with_tax", "line_total", "pack"}}
	aboutDiscount  = &doubt{why: "It could change the price.", choices: []string{"discount", "sale_price", "tax"}}
	aboutTax       = &doubt{why: "It could change the tax.", choices: []string{"tax", "tax_amount", "price_with_tax"}}
	aboutTaxed     = &doubt{why: "It could say whether the price includes tax.", choices: []string{"tax_included"}}
	aboutOnSale    = &doubt{why: "It could say whether the sale price holds.", choices: []string{"on_sale"}}
	aboutPack      = &doubt{why: "It could change how many units the price is for.", choices: []string{"pack", "price_per", "multiple", "min_quantity"}}
	aboutPer       = &doubt{why: "It could change how many units the price is for.", choices: []string{"price_per", "pack"}}
	aboutMinimum   = &doubt{why: "It could change how many must be bought.", choices: []string{"min_quantity", "multiple", "break_quantity", "minimum_order"}}
	aboutCount     = &doubt{why: "It could be a pack, a stock, a minimum or a price.", choices: []string{"pack", "stock", "min_quantity", "price_per", "multiple", "price"}}
	aboutSupply    = &doubt{why: aboutCount.why, choices: []string{"stock", "stock_in_units", "pack", "min_quantity", "price_per", "price"}}
	aboutCodes     = &doubt{why: "It could be a code, or else a stock or a price.", choices: []string{"sku", "mpn", "stock", "price", "pack"}}
	aboutStock     = &doubt{why: "It could change how many can be had.", choices: []string{"stock", "available", "stock_in_units", "status"}}
	aboutSwitch    = &doubt{why: "It could say whether something can be had.", choices: []string{"available", "unavailable"}}
	aboutGone      = &doubt{why: "It could say that something cannot be had.", choices: []string{"unavailable", "available"}}
	aboutStatus    = &doubt{why: "It could say that something cannot be had.", choices: []string{"status", "available"}}
	aboutCurrency  = &doubt{why: "It could be the currency of the price.", choices: []string{"currency"}}
	aboutDate      = &doubt{why: "It could say when something can be had, or when a price holds.", choices: []string{"available_from", "sale_until", "sale_from", "delivery"}}
	aboutSaleStart = &doubt{why: "It could say when the sale price holds.", choices: []string{"sale_from", "sale_until"}}
	aboutSaleEnd   = &doubt{why: "It could say when the sale price holds.", choices: []string{"sale_until", "sale_from"}}
	aboutDelivery  = &doubt{why: "It could be the delivery time.", choices: []string{"delivery"}}
)

// doubtCounts returns the doubt about a column of whole numbers, with the likeliest meaning first.
func (d *detector) doubtCounts(c *column) *doubt {
	const largestPack = 5000
	uneven, given := d.count(c, func(cell hint.Cell) bool { return cell.Kind == hint.Whole && !isPackSize(int64(cell.Number)) })
	width := 0
	areCodes := given > 1 && d.distinct(c) == given && d.some(c, func(cell hint.Cell) bool { return int64(cell.Number)%100 != 0 }) &&
		d.always(func(row int) (bool, bool) {
			width = cmp.Or(width, len(d.cell(c, row)))
			return d.cell(c, row) != "", width > 3 && len(d.cell(c, row)) == width
		})
	switch {
	case d.tracksPrice(c) && !d.some(d.of(price), is(hint.Fraction, hint.Money)) && !d.some(c, isSmallCount):
		return aboutPrice
	case areCodes:
		return aboutCodes
	case 3*uneven > given || d.some(c, func(cell hint.Cell) bool {
		return cell.Kind == hint.Whole && (cell.Number == 0 || cell.Number > largestPack)
	}):
		return aboutSupply
	}
	return aboutCount
}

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
)

// In Magento 1, each further row of a configurable product names one variation and one of its options.

// maxOptions is more than any product has.
const maxOptions = 16

// parentAt returns what the product in a row would pass on to its variations.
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

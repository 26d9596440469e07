// Package prestashop reads PrestaShop's product CSV: the layout that it imports,
// and the list that its back office exports. A price is given with tax, without
// it, or both ways. The file names no currency.
package prestashop

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// Read is the [catalog.Reader] of both layouts.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	e := &export{Sheet: sheet, notation: in.Notation, deliveries: map[string]*shippingterms.Rules{}}
	if e.Has(priceImpact) && !e.Has(netPrice) && !e.Has(grossPrice) && !e.Has(eitherPrice) {
		return nil, catalog.Refuse(e.Header.Line, "The catalog is PrestaShop's file of combinations, which gives only what each adds to its product's price.",
			"Use the shop's file of products.")
	}
	if !e.Has(active) && !e.statusMeansSoldOut() {
		e.At[active] = e.At[status]
	}
	translation := plain.Translation{Format: "prestashop", Table: e.Table, Knows: knows, Records: e.Records(e.read)}
	if isBackOffice(e.Header.Cells) {
		translation.Knows = func(heading string) bool { return slices.Contains(e.Header.Cells[:backOfficeWidth], heading) }
	}
	return plain.Translate(in, translation)
}

type export struct {
	shopfile.Sheet
	notation   value.Notation
	deliveries map[string]*shippingterms.Rules
}

// statusMeansSoldOut reports whether the Status column is 1 for exactly the products that
// have no stock. PrestaShop 1.7 exports that warning in place of the active flag.
func (e *export) statusMeansSoldOut() bool {
	var rec plain.Record
	for row := range e.Rows {
		if plain.RejectRow(e.Table, row, &rec) {
			continue
		}
		count, counted := shopfile.Whole(plain.OnHand(e.Cell(row, quantity)))
		flag, isNumber := shopfile.Whole(e.Cell(row, status))
		if counted && e.Cell(row, status) != "" && (!isNumber || (flag == 1) != (count <= 0)) {
			return false
		}
	}
	return e.Has(quantity)
}

func (e *export) read(row table.Row, rec *plain.Record) {
	cell := func(field int) string { return e.Cell(row, field) }
	*rec = plain.Record{
		Line: row.Line, Unique: cmp.Or(cell(id), cell(name)),
		Names: catalog.Names{Key: cmp.Or(cell(reference), cell(id)), SKU: cell(reference), GTIN: cmp.Or(cell(gtin), cell(upc)), MPN: cell(mpn), Title: cell(name)},
		Price: cmp.Or(cell(grossPrice), cell(netPrice), cell(eitherPrice)), TaxIncluded: cell(grossPrice) != "",
		Stock: plain.OnHand(cell(quantity)), MinQuantity: shopfile.Step(cell(minQuantity)), Shipping: e.delivery(cell(deliveryTime)),
	}
	switch {
	case shopfile.IsOff(cell(active)):
		rec.NoOffer = "The product is not active."
	case shopfile.IsOff(cell(orderable)):
		rec.NoOffer = "The product is not available for order."
	}
	if cell(grossPrice) == "" && cell(netPrice) == "" {
		rec.Notes = append(rec.Notes, "The file does not say whether its prices include tax. If they do, give this supplier a tax of 0%.")
	}
	if !shopfile.IsNothing(cell(extraShipping)) {
		rec.Notes = append(rec.Notes, shopfile.ItemFee)
	}
	// An action of 1 lets a product be ordered when there is none.
	if rec.Stock != "" && shopfile.IsNothing(rec.Stock) && shopfile.IsYes(cell(whenSoldOut)) {
		rec.Availability, rec.Stock, rec.AvailableFrom = catalog.Preorder, "", date(cell(availableDate))
	}
	e.readDiscount(row, rec)
}

// readDiscount makes a sale of a discount. As in PrestaShop, an amount beats a
// percentage, and "On sale" only shows a banner.
func (e *export) readDiscount(row table.Row, rec *plain.Record) {
	amount, percent := e.Cell(row, discountAmount), strings.TrimSuffix(e.Cell(row, discountPercent), "%")
	// The shop takes an amount off the price with tax, and the file does not give the rate.
	untaxed := !rec.TaxIncluded && !shopfile.IsNothing(e.Cell(row, taxRule))
	discount := shopfile.Change{By: amount, Lower: true}
	switch {
	case rec.Price == "" || shopfile.IsNothing(amount) && shopfile.IsNothing(percent):
		return
	case shopfile.IsNothing(amount) || untaxed && !shopfile.IsNothing(percent):
		discount.By = percent + "%"
	case untaxed:
		rec.Fail("sale_price", "The shop takes the discount of "+text.Quote(amount)+" off the price with tax, and the file gives neither that price nor the tax rate.",
			"Add the price with tax or the discount as a percentage. To buy at the full price, ignore the column of discount amounts.")
		return
	}
	rec.SalePrice, rec.Fault = discount.Apply(e.notation, rec.Price)
	rec.SaleFrom, rec.SaleUntil = date(e.Cell(row, discountFrom)), shopfile.LastDay(date(e.Cell(row, discountUntil)))
}

// date returns "" for 0000-00-00, which PrestaShop writes for no date.
func date(cell string) string {
	if shopfile.IsNothing(cell) {
		return ""
	}
	return cell
}

// lastSpan matches the last number of a text, and its unit in the languages that PrestaShop is most used in.
//
//nolint:misspell // It takes other languages for English.
var lastSpan = regexp.MustCompile(`(\d{1,3}) ?(?:\pL+ )??(?:(h\b|hour|heure|hora|ore|stund|uur|godz)|(day|jour|d[ií]a|tag|werktag|giorn|dag|werkdag|dni)|(week|semain|seman|woche|settiman|weken|tyg))\D*$`)

// delivery reads the free text in which a shop tells its delivery time, such as
// "Entre 3 y 5 días". Days in a sentence count as business days, which is the later reading.
func (e *export) delivery(written string) *shippingterms.Rules {
	if written == "" || e.deliveries[written] != nil {
		return e.deliveries[written]
	}
	rules := &shippingterms.Rules{}
	e.deliveries[written] = rules
	d, fault := goods.Delivery(e.notation, written)
	if m := lastSpan.FindStringSubmatch(text.Fold(written)); fault != nil && m != nil {
		count, _ := strconv.Atoi(m[1])
		switch {
		case m[2] != "":
			count = (count + 23) / 24
		case m[4] != "":
			count *= 5
		}
		d, fault = goods.Delivery(e.notation, strconv.Itoa(count)+" business days")
	}
	if fault != nil {
		rules.Note("The delivery time " + text.Quote(written) + " cannot be read, and is left out.")
		return rules
	}
	rules.Fees = []catalog.Fee{{Delivery: d}}
	return rules
}

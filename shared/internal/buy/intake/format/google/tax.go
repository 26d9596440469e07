package google

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// includedTaxNote has no spare capacity, so appending to it copies it.
var includedTaxNote = []string{"Outside the US and Canada a feed's prices include tax, so none is added unless the request gives a tax for this very supplier."}

// includesTax reports whether an item is sold outside the US and Canada, where Google
// requires a price to include tax. The countries that it is shipped to decide,
// if they are all of one sort, and otherwise the currency of its price does.
func (f *feed) includesTax(rec *plain.Record) bool {
	var inside, outside bool
	if rec.Shipping != nil {
		for i := range rec.Shipping.Fees {
			country := rec.Shipping.Fees[i].Country
			inside = inside || country == "US" || country == "CA"
			outside = outside || country != "" && country != "US" && country != "CA"
		}
	}
	if inside != outside {
		return outside
	}
	if written := cmp.Or(rec.Currency, strings.Trim(rec.Price, "0123456789.,' ")); written != f.sign {
		sign, _ := value.ParseSign(written)
		f.sign, f.code = written, sign.Code(f.currency)
	}
	return f.code != "" && f.code != "USD" && f.code != "CAD"
}

// addTax reads the attribute that gives US sales tax.
func addTax(rules *shippingterms.Rules, parts map[string]string) {
	var read catalog.Terms
	fault := read.Set(catalog.Tax, strings.TrimSuffix(parts["rate"], "%")+"%", rules.Notation)
	if fault != nil || parts["region"]+parts["postalcode"]+parts["locationid"]+parts["locationgroupname"] != "" {
		rules.Note("A tax that holds for only part of a country, or has no rate, is left out. If it applies, give tax under suppliers in the request.")
		return
	}
	rules.For(cmp.Or(parts["country"], "US")).Tax = read.Tax
}

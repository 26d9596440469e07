package intake

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

var (
	// sellersMeanings are the columns that only a seller fills in.
	sellersMeanings = []string{
		"stock", "stock_in_units", "available", "available_from", "min_quantity", "min_in_units", "multiple", "multiple_in_units", "min_and_multiple",
		"break_quantity", "break_price", "sale_price", "backorder",
		"shipping", "delivery", "free_shipping_over", "minimum_order", "delivers_by", "cutoff", "working_days", "holidays", "cancellable", "ucp",
		"discounts", "shipping_options",
	}
	codeMeanings = []string{"sku", "gtin", "mpn"}
)

// pricedList returns a catalog as a shopping list if it has quantities and a total row, and otherwise nil. A shop's inventory
// has the same columns, but no total of its prices.
func pricedList(file File, ref Ref, c *catalog.Catalog) *list.List {
	if c.Format != "plain" || c.Reading == nil || ref.Supplier != "" || file.Defaults.Supplier != "" {
		return nil
	}
	at := quantityColumn(c.Reading)
	if at < 0 {
		return nil
	}
	others := slices.Delete(slices.Clone(c.Reading.Meanings), at, at+1)
	has := func(meanings []string) bool {
		return slices.ContainsFunc(others, func(meaning string) bool { return slices.Contains(meanings, meaning) })
	}
	// An exported cart has part numbers or its seller's terms, and stays a catalog.
	if c.Reading.Meanings[at] == "ordered" && (has(codeMeanings) || has(sellersMeanings)) {
		return nil
	}
	l, err := ReadList(file.withAnswers(ref))
	if err != nil || !l.Totalled || l.Reading == nil || !slices.Equal(l.Reading.Header[:min(at+1, len(l.Reading.Header))], c.Reading.Header[:at+1]) || l.Reading.Meanings[at] != "quantity" {
		return nil
	}
	l.Warnings = append(l.Warnings, "It has prices, and is taken for a shopping list because it has a total, and "+text.Quote(c.Reading.Header[at])+
		" could be how many to buy. If it holds a supplier's offers, say that it is a catalog.")
	return l
}

// quantityColumn returns the catalog's column with a heading such as "Qty" that is read as stock or as ordered, or is in
// question. It is -1 if there is none.
func quantityColumn(r *columns.Reading) int {
	for i, heading := range r.Header {
		asked := slices.ContainsFunc(r.Questions, func(q columns.Question) bool { return q.Column == i })
		if (asked || r.Meanings[i] == "stock" || r.Meanings[i] == "ordered") && hint.OfHeading(heading) == hint.Quantity {
			return i
		}
	}
	return -1
}

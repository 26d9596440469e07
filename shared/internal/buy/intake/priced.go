package intake

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// This file tells a shopping list that has prices from a catalog that has quantities.

var (
	// sellersMeanings are those of the columns that only a seller fills in.
	sellersMeanings = []string{
		"stock", "stock_in_units", "available", "available_from", "min_quantity", "min_in_units", "multiple", "multiple_in_units", "min_and_multiple",
		"break_quantity", "break_price", "sale_price", "backorder",
		"shipping", "delivery", "free_shipping_over", "minimum_order", "delivers_by", "cutoff", "working_days", "holidays", "cancellable", "ucp",
		"discounts", "shipping_options",
	}
	codeMeanings = []string{"sku", "gtin", "mpn"}
)

// pricedList reads as a shopping list a file that also reads as a catalog, if a total row shows it to be one.
// Otherwise it returns nil: a shop's inventory has the same columns, and nobody adds up its prices.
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
	// A cart has part numbers or its seller's terms, and its sums have shown what its prices are for.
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

// quantityColumn returns the column of a catalog that is headed as a mere quantity, and
// that is read as the stock or as what was ordered, or is in question. It is -1 if there is none.
func quantityColumn(r *columns.Reading) int {
	for i, heading := range r.Header {
		asked := slices.ContainsFunc(r.Questions, func(q columns.Question) bool { return q.Column == i })
		if (asked || r.Meanings[i] == "stock" || r.Meanings[i] == "ordered") && hint.OfHeading(heading) == hint.Quantity {
			return i
		}
	}
	return -1
}

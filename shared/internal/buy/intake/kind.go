package intake

import (
	"path"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// ReadEither reads a file as a catalog or as a shopping list, and returns the one that it is. If kind is empty, the answers
// about its columns decide. Without answers it is a catalog, unless it is clearly a list.
func ReadEither(file File, ref Ref, kind columns.Kind) (*catalog.Catalog, *list.List, error) {
	if kind == "" {
		kind = answeredKind(file, ref)
	}
	if kind == columns.List {
		l, err := ReadList(file.withAnswers(ref))
		return nil, l, err
	}
	c, err := ReadRef(file, ref, "")
	if kind == "" && err == nil && c.Reading != nil && len(c.Reading.Questions) > 0 {
		// A bill of materials with prices also reads as a catalog, with a question about its quantity column.
		if l, err := ReadList(file.withAnswers(ref)); err == nil && l.Evident && l.Reading != nil && len(l.Reading.Questions) == 0 {
			return nil, l, nil
		}
	}
	if kind == "" && err == nil {
		if l := pricedList(file, ref, c); l != nil {
			return nil, l, nil
		}
	}
	why := refusal.As(err)
	if kind == columns.Catalog || why == nil || why.Problems == nil || why.Problems[0].File == "" {
		return c, nil, err // A problem that names no file is with the settings.
	}
	l, listErr := ReadList(file.withAnswers(ref))
	isText := slices.Contains([]string{".txt", ".md"}, strings.ToLower(path.Ext(file.Label)))
	// If the catalog reader has no question to ask, the list reader's question is the more useful.
	if listErr == nil && (l.Evident || l.Narrow && isText || l.Uncounted && !slices.ContainsFunc(why.Problems, columns.IsQuestion)) {
		return nil, l, nil
	}
	return nil, nil, err
}

func answeredKind(file File, ref Ref) columns.Kind {
	for _, meaning := range ref.Columns {
		switch inCatalog, inList := columns.Catalog.Knows(meaning), columns.List.Knows(meaning); {
		case inCatalog && !inList:
			return columns.Catalog
		case inList && !inCatalog:
			return columns.List
		}
	}
	layout, _ := file.Remembered()
	return layout.Kind
}

func (f File) withAnswers(ref Ref) File {
	if ref.Columns != nil {
		f.Defaults.Columns = ref.Columns
	}
	return f
}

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

package doc_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func TestAQuoteIsFoundHoweverAnOrderListsItsLines(t *testing.T) {
	var supplier doc.Supplier
	for _, quantity := range []int64{5, 3, 4, 3} {
		supplier.AddQuote(doc.NewQuote([]doc.Line{{Offer: "b", Quantity: quantity}, {Offer: "a", Quantity: 1}}, doc.Choice{}))
	}
	lines := []doc.Line{{Item: "x", Offer: "b", Quantity: 1}, {Item: "y", Offer: "a", Quantity: 1}, {Item: "z", Offer: "b", Quantity: 3}}
	want := []doc.QuoteLine{{Offer: "a", Quantity: 1}, {Offer: "b", Quantity: 4}}
	if q := supplier.Quote(lines, doc.Choice{}); len(supplier.Quotes) != 3 || q == nil || !slices.Equal(q.Lines, want) {
		t.Errorf("found %+v among %+v", q, supplier.Quotes)
	}
	if supplier.Quote(lines, doc.Choice{ShippingOption: "express"}) != nil || supplier.Quote(lines[:2], doc.Choice{}) != nil {
		t.Error("another order has a quote")
	}
}

func TestASnapshotWithAnImpossibleQuoteIsRefused(t *testing.T) {
	for _, c := range []struct {
		want  string
		forge func(a *doc.Supplier, q *doc.ShopQuote)
	}{
		{"was not asked", func(a *doc.Supplier, _ *doc.ShopQuote) { a.Terms.Live = false }},
		{"repeated or not sorted", func(a *doc.Supplier, q *doc.ShopQuote) { a.Quotes = append(a.Quotes, *q) }},
		{"more than 256", func(a *doc.Supplier, _ *doc.ShopQuote) { a.Quotes = slices.Repeat(a.Quotes, doc.MaxQuotes+1) }},
		{"impossible amount", func(_ *doc.Supplier, q *doc.ShopQuote) { q.Total = -1 }},
		{"lines of quote 1", func(_ *doc.Supplier, q *doc.ShopQuote) { slices.Reverse(q.Lines) }},
		{"lines of quote 1", func(_ *doc.Supplier, q *doc.ShopQuote) { q.Lines = nil }},
		{"impossible quantity", func(_ *doc.Supplier, q *doc.ShopQuote) { q.Lines[0].Quantity = 0 }},
		{"the supplier lacks", func(_ *doc.Supplier, q *doc.ShopQuote) { q.Lines[1].Offer = "yurt" }},
		{"the supplier lacks", func(_ *doc.Supplier, q *doc.ShopQuote) { q.ShippingOption = "express" }},
		{"the supplier lacks", func(_ *doc.Supplier, q *doc.ShopQuote) { q.DiscountCode = "SAVE" }},
	} {
		draft := buytest.Camping()
		s, _ := buytest.Freeze(t, draft)
		buytest.Quote(&draft, new(buytest.Order(s, "", "A", "tent", "lantern")), 100)
		s, _ = buytest.Freeze(t, draft)
		a := &s.Source.Suppliers[0]
		c.forge(a, &a.Quotes[0])
		if _, _, err := doc.Freeze(*s); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

package plain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// readCSV reads a table whose rows are set apart by " / ".
func readCSV(rows string, said columns.Answers) (*catalog.Input, *catalog.Catalog, error) {
	in := &catalog.Input{Name: "shop.csv", Data: []byte(strings.ReplaceAll(rows, " / ", "\n") + "\n"), Budget: "USD", Columns: said}
	read := Read
	if strings.HasPrefix(rows, "[") {
		read = ReadJSON
	}
	c, err := read(in)
	return in, c, err
}

// describe returns in one line all that was read: the offers, the bad rows and the questions.
func describe(in *catalog.Input, c *catalog.Catalog, err error) string {
	var parts []string
	if err != nil {
		parts, c = append(parts, "refused"), &catalog.Catalog{}
	}
	for i := range c.Offers {
		parts = append(parts, describeOffer(&c.Offers[i]))
	}
	for _, skip := range c.Skipped {
		if skip.Kind != catalog.NoOffer {
			parts = append(parts, fmt.Sprintf("bad %s on %d", skip.Reasons[0].Field, skip.Line))
		}
	}
	if in.Reading != nil {
		for _, q := range in.Reading.Questions {
			parts = append(parts, fmt.Sprintf("%s? %s %v", in.Reading.Header[q.Column], q.Choices[0], q.Lines))
		}
	}
	return strings.Join(parts, "; ")
}

func describeOffer(o *catalog.Offer) string {
	words := []string{o.Key}
	add := func(holds bool, format string, args ...any) {
		if holds {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(o.SKU != "" && o.SKU != o.Key, "sku %s", o.SKU)
	add(o.MPN != "" && o.MPN != o.Key, "mpn %s", o.MPN)
	add(o.Variant != "", "(%s)", o.Variant)
	for _, b := range o.Prices {
		add(b.From == 1, "%s", b.Each)
		add(b.From > 1, "%s@%d", b.Each, b.From)
	}
	add(o.Currency != "USD", "%s", o.Currency)
	add(o.Pack > 1, "pack %d", o.Pack)
	add(o.Multiple > 1, "by %d", o.Multiple)
	add(o.Tracked, "stock %d", o.Stock)
	add(o.Availability != catalog.InStock, "unavailable")
	add(o.Delivery.Unit != "", "in %s", o.Delivery)
	if o.Sale != nil {
		add(true, "sale %s", o.Sale.Each)
	}
	if t := o.Terms; t != nil {
		add(t.TaxIncluded, "taxed")
		add(!t.TaxIncluded && t.Tax != "", "tax %s%%", t.Tax)
		add(t.MinimumOrder.Amount != "", "orders from %s", t.MinimumOrder.Amount)
	}
	return strings.Join(words, " ")
}

// check reads each table, and compares its description. A table with no question
// must also read the same when every meaning that it reports is given back as an answer.
func check(t *testing.T, tables [][2]string) {
	t.Helper()
	for _, each := range tables {
		in, c, err := readCSV(each[0], nil)
		if got := describe(in, c, err); got != each[1] {
			t.Errorf("%s\n got %s\nwant %s", each[0], got, each[1])
			continue
		}
		if err != nil || in.Reading.Questions != nil {
			continue
		}
		said := columns.Answers{}
		for i, key := range columns.Keys(in.Reading.Header) {
			said[key] = in.Reading.Meanings[i]
		}
		if got := describe(readCSV(each[0], said)); got != each[1] {
			t.Errorf("%s\nwith %s\n got %s\nwant %s", each[0], said, got, each[1])
		}
	}
}

package intake_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// zipped holds one part, which declares a size that it need not have.
func zipped(t tester, name string, declared uint64) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: declared}); err != nil || w.Close() != nil {
		t.Fatalf("zip: %v", err)
	}
	return b.String()
}

func TestFilesThatAreRefused(t *testing.T) {
	const deep = 100_000
	book := workbook(t, sheetOf("Offers", camping))
	long := strings.Repeat("x", 30_000)
	selfish := `[{"@type":"Product","hasVariant":{"@id":"p"}},{"@type":"Product","@id":"p","name":"` + long + `","hasVariant":[` + strings.Repeat(`{"@id":"p"},`, 99) + `{"@id":"p"}]}]`
	for name, tt := range map[string]struct{ data, want string }{
		"xls":            {"\xd0\xcf\x11\xe0\xa1\xb1", "*The workbook is damaged or cut short.*"},
		"ods":            {zipped(t, "mimetypeapplication/vnd.oasis.opendocument.spreadsheet", 0), "*The workbook is damaged or cut short.*"},
		"numbers":        {zipped(t, "Index/Document.iwa", 0), "*Numbers*Export it*"},
		"pdf":            {"%PDF-1.7\nitem,price\n", "*a PDF*"},
		"gzip":           {"\x1f\x8b\x08", "*gzip*Unpack it*"},
		"page":           {`<!doctype html><script type="application/ld+json">{"@type":"WebSite"}</script>`, "*web page with no product data*"},
		"sitemap":        {`<?xml version="1.0"?><urlset/>`, "*not an RSS or Atom*"},
		"other JSON":     {`{"a": [1]}`, "*JSON in no known format*"},
		"theme JSON":     {`{"price_min": 500, "variants": [{"price": 500}]}`, "*scaled by 100*"},
		"list as table":  {"item,qty\ntent,1\n", "*shopping list*under items*"},
		"pasted list":    {"2x lantern\n1 tent\nrope\n", "*shopping list*under items*"},
		"request":        {ask(), "*is a request*"},
		"JSON cut short": {"[\n{\"item\": \"tent\",\n", "*not valid JSON: it stops before its end*"},
		"XML cut short":  {sample(t, "google.rss")[:900], "*not valid XML*stops before its end*"},
		"XLSX cut short": {book[:len(book)-30], "*damaged or cut short*"},
		"XLSX no header": {workbook(t, sheetOf("Notes", "a,b\n")), "*no header*any visible sheet*"},

		"deep JSON":      {strings.Repeat("[", deep), "*64 levels*"},
		"deep microdata": {"<html>" + strings.Repeat("<div itemscope>", 600), "*512 elements inside each other*"},
		"circular microdata": {
			`<html><p itemscope itemref="a"></p><div id="a">` + strings.Repeat(`<b itemprop="offers" itemscope itemref="a"></b>`, 9), "*references from one part*",
		},
		"long microdata": {"<html><p itemscope>" + strings.Repeat("<br>", 300_000), "*300,000 tags*"},
		"many rules": {
			"Item Type,Product Name,Price,Sale Price\nProduct,T,5,0\n" + strings.Repeat("SKU,[RB]S=x,,\n", 2000) + strings.Repeat("Rule,[RB]S=y,[ADD]1,\n", 2000), "*rules*",
		},
		"combinations":   {"Product ID*;Attribute (Name:Type:Position)*;Reference;Impact on price\n1;Size:select:0;T-L;5\n", "*file of combinations*"},
		"deep JSON-LD":   {`<html><script type="application/ld+json">` + strings.Repeat(`{"a":`, deep), "*64 levels*"},
		"deep XML":       {"<rss>" + strings.Repeat("<item>", deep), "*64 levels*"},
		"entity bomb":    {`<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]><rss>&b;</rss>`, "*XML entities*"},
		"zip bomb":       {zipped(t, "xl/worksheets/sheet1.xml", 1<<40), "*128 MiB when unzipped*"},
		"small zip bomb": {zipped(t, "xl/worksheets/sheet1.xml", 100<<20), "*50 times its own size*"},
		"reference bomb": {selfish, "*references*"},
		"oversized":      {string(make([]byte, intake.MaxFileBytes+1)), "*64 MiB*"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := intake.ReadCatalog(intake.File{Label: "a", Data: []byte(tt.data)}, intake.Options{})
			refused := refusal.As(err)
			if refused == nil || len(refused.Problems) != 1 {
				t.Fatalf("got %v, want a refusal with a problem", err)
			}
			expect(t, []string{fmt.Sprint(refused.Problems[0].Message, " ", refused.Problems[0].Remedy)}, tt.want)
		})
	}
}

func TestNothingToBuy(t *testing.T) {
	for data, why := range map[string]string{
		`{"products": []}`:             "It lists no products.",
		`<rss><channel/></rss>`:        "It lists no products.",
		"item,price,stock\ntent,5,0\n": "All that it lists is out of stock.",
		`{"@type": "Product", "name": "Tent", "offers": {"@type": "AggregateOffer", "lowPrice": 5}}`: "Line 1: *lowPrice cannot be bought.",
	} {
		warnings := readAs(t, "a", data).Warnings
		expect(t, warnings[max(0, len(warnings)-1):], "It has no offer that can be bought. "+why)
	}
}

// A sample that is cut short, or has lost a piece, is still read or refused.
func TestDamagedSamples(t *testing.T) {
	for name := range samples {
		s := sample(t, name)
		for at := 0; at < len(s); at += 13 {
			for _, damaged := range []string{s[:at], s[:at] + s[min(at+1+at%9, len(s)):]} {
				if _, err := intake.ReadCatalog(intake.File{Label: name, Data: []byte(damaged)}, intake.Options{}); err != nil && refusal.As(err) == nil {
					t.Errorf("%s, damaged at byte %d, gave %v", name, at, err)
				}
			}
		}
	}
}

package intake_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(camping) }
	_, rows, _ := strings.Cut(camping, "\n")
	german := replace(",", ";", ".", ",")
	want := offers(camping).freeze(t, ask()).Snapshot.SourceHash
	for name, saved := range map[string]string{
		"semicolons and commas": german,
		"separator hint":        "sep=;\n" + german,
		"tabs":                  replace(",", "\t"),
		"bars":                  replace(",", " | "),
		"CRLF and a mark":       "\ufeff" + replace("\n", "\r\n"),
		"old Mac":               replace("\n", "\r"),
		"no last line end":      strings.TrimSpace(camping),
		"UTF-16":                utf16LE("\ufeff" + replace(",", "\t", "\n", "\r\n")),
		"UTF-16 with no mark":   utf16LE(camping),
		"Windows-1252":          replace(".00,USD", ".00\xa0$,USD"),
		"quotes and spaces":     regexp.MustCompile(`[^,\n]+`).ReplaceAllString(camping, ` "$0" `),
		"title":                 "Prices, June 2027\nSupplier,Outdoor Ltd\n\n" + camping,
		"blank rows":            replace("B,tent", "\n  \n,,,,,,\nB,tent"),
		"totals":                camping + "Total,,382.00,,60,60.00,\n,TOTAL,382.00,,,,\n",
		"repeated header":       camping + camping,
		"headings":              replace("B,tent", "Tent,,,,,,\nB,tent"),
		"trailing separators":   "supplier,item,price,currency,stock,shipping,delivery\n" + strings.NewReplacer(".00", "", "\n", ",\n").Replace(rows),
		"synonyms":              "Vendor,Product,Unit Price,CURRENCY,Qty,Shipping Cost,Lead Time\n" + rows,
		"SKU for item":          "seller,SKU,cost,ccy,inventory,postage,delivery_time\n" + rows,
		"units in the header":   "supplier,item,Price (USD),note,stock,shipping_usd,Lead time (hours)\n" + strings.ReplaceAll(rows, "h\n", "\n"),
		"units in a row":        replace("delivery\n", "delivery\n,,$,,pcs,$,h\n", "h\n", "\n"),
		"symbols":               replace("109.00", "$109", "129.00", "US$ 129.00", "99.00", "99 usd"),
		"spreadsheet numbers":   replace("109.00", "1.09E+02", ",10,", ",10.0,", "A,", `="A",`),
		"unrelated bad rows":    camping + "A,\"stove,5\nB,peg,x,XYZ,-1,y,z\nD\xff,rope,1,2,3,4,5,6,7\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := offers(saved).freeze(t, ask()).Snapshot; got.SourceHash != want {
				t.Errorf("it gave %s", asJSON(t, got.Source))
			}
		})
	}
}

func TestDoubtsAreSettled(t *testing.T) {
	for _, tt := range []struct{ rows, setting, want string }{
		{"item;price / tent;1,299 / peg;2,50", "", `"each":"1.299"`},
		{"item;price / tent;1,299 / peg;2.50", "", `"each":"1299"`},
		{"item;price / tent;1.299 / peg;1.299,00 €", "", `"listed":"1299"`},
		{"item;price / tent;1,299", "decimal: comma", `"each":"1.299"`},
		{"item;price / tent;1,299 / peg;2,50", "decimal: point", `"each":"1299"`},
		{"item,price / tent,1.299", "decimal: comma", `"each":"1299"`},
		{"item;price;min_quantity / tent;2,50;1.000", "", `"from":1000`},
		{"item,price,delivery / tent,1,06/07/2027 / peg,1,25/06/2027", "", `"date":"2027-07-06"`},
		{"item,price,delivery / tent,1,07/06/2027", "dates: mdy", `"date":"2027-07-06"`},
	} {
		t.Run(tt.rows+" "+tt.setting, func(t *testing.T) {
			request := ask(tentOnly, anyTerms, "rates: {EUR: 1}", "catalogs: [{file: offers.csv, "+tt.setting+"}]")
			expect(t, []string{asJSON(t, offers(table(tt.rows)).freeze(t, request).Snapshot.Source)}, "*"+tt.want+"*")
		})
	}
}

// Titles and codes are left out of the comparison, since a format may require one.
func TestCampingInEveryFormat(t *testing.T) {
	source := func(shop folder, request string) string {
		frozen := shop.freeze(t, request)
		return regexp.MustCompile(`,"(title|sku|mpn)":"\w+"`).ReplaceAllString(asJSON(t, frozen.Snapshot.Source), "")
	}
	want := source(offers(camping), ask())
	expect(t, []string{source(offers(workbook(t, sheetOf("Offers", "June prices\n\n"+camping+"Total,,382"))), ask())}, want)

	request := ask("catalogs: [A.txt, B.txt, C.txt]", "suppliers: {A: {shipping: 10, delivery: 24h}, B: {shipping: 10, delivery: 42h}, C: {shipping: 10, delivery: 120h}}")
	prices := map[string][2]int{"A": {10900, 1500}, "B": {12900, 2000}, "C": {9900, 1000}}
	for _, w := range writers {
		ways := map[string]func(string) string{
			"as it is":        func(s string) string { return s },
			"CRLF and a mark": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
			"old Mac":         strings.NewReplacer("\n", "\r").Replace,
			"UTF-16":          func(s string) string { return utf16LE("\ufeff" + s) },
			"Windows-1252":    strings.NewReplacer(" USD", "\xa0USD", "Acme", "Acm\xe9").Replace,
		}
		if separator := string(w.separator); w.separator != 0 {
			ways["semicolons and commas"] = strings.NewReplacer(separator, ";", ".", ",").Replace
			ways["title, blanks and total"] = func(s string) string { return "June prices\n\n" + s + "\nTotal" + separator + separator + "5\n" }
			ways["header in capitals"] = func(s string) string {
				head := strings.Count(w.head, "\n")
				lines := strings.SplitAfter(s, "\n")
				return strings.ToUpper(strings.Join(lines[:head], "")) + strings.Join(lines[head:], "")
			}
			ways["XLSX"] = func(s string) string { return workbook(t, sheetOf("Export", strings.ReplaceAll(s, separator, ","))) }
		}
		for way, save := range ways {
			shop := folder{}
			for supplier, cents := range prices {
				shop[supplier+".txt"] = save(w.write(supplier, 2, func(i int) (string, int) { return [...]string{"tent", "lantern"}[i], cents[i] }))
			}
			if got := source(shop, request); got != want {
				t.Errorf("%s, %s, gave %s", w.name, way, got)
			}
		}
	}
}

package intake_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

func TestHeadingsThatCountTheUnitsInAPack(t *testing.T) {
	for table, want := range map[string][]string{
		"item,pack,price per unit,sale price\nnut,24,0.50,0.25\nbolt,,2,\n":           {`a: nut "" 12 USD pack 24 sale 6*`, `a: bolt "" 2 USD`},
		"item,pack,Price (per piece)\nnut,24,0.50\n":                                  {`a: nut "" 12 USD pack 24`},
		"item,pack,Unit Price,Pack Price\nnut,24,0.50,12\n":                           {`a: nut "" 12 USD pack 24`},
		"item,Unit Price,Case Price\nnut,0.50,12\n":                                   {`a: nut "" 0.5 USD`},
		"item,pack,price,Stock (pcs),available\nnut,12,9,120,5\n":                     {`a: nut "" 9 USD pack 12 stock 5`},
		"item,pack,MOQ (pcs),price per unit,50+\nnut,100,1,0.5,0.4\n":                 {`a: nut "" 40 USD pack 100`},
		"item,pack,Unit Price\nbolt,1,2\n":                                            {`a: bolt "" 2 USD`},
		"item,pack,price,Stock (units),MOQ (pcs),Multiple (pcs)\nnut,12,9,130,25,8\n": {`a: nut "" 9 USD from 3 pack 12 multiple 2 stock 10`},
	} {
		c := buytest.Must(intake.ReadCatalog(intake.File{Label: "a.csv", Data: []byte(table)}, intake.Options{Currency: "USD"}))
		expect(t, outline(c)[1:], want...)
	}
}

func TestTaxIsNeverAddedTwiceOrMistakenForARate(t *testing.T) {
	read := func(header, row string) []string {
		table := "supplier,item,currency,shipping,delivery," + header + "\nA,tent,USD,0,24h," + row + "\n"
		if _, err := intake.ReadCatalog(intake.File{Data: []byte(table)}, intake.Options{}); err != nil {
			return []string{strings.ReplaceAll(err.Error(), "\n", " ")}
		}
		frozen := offers(table).freeze(t, ask("items: [tent]", "suppliers: {default: {tax: 7%}}"))
		return append([]string{string(frozen.Snapshot.Source.Suppliers[0].Terms.Tax)}, frozen.Warnings...)
	}
	for _, gross := range []string{"price incl. VAT", "Price (incl. tax)", "price_inc_gst", "Preis brutto", "Gross price", "Prix TTC", "Price (VAT included)"} {
		expect(t, read(gross, "119"), "0", "*includes tax, so none is added*")
		expect(t, read(gross+",VAT", "119,19%"), "0", "*includes tax, so none is added*")
	}
	for _, net := range []string{"price excl. VAT", "Price (not incl. VAT)"} {
		expect(t, read(net+",VAT", "100,19%"), "19")
	}
	expect(t, read("Gross Price,Unit Price,VAT %", "100,80,19"), "19")
	expect(t, read("price,10+,GST", "50,45,5"), "5")
	expect(t, read("price,VAT,RRP", "80,20,100\nA,stove,USD,0,24h,30,20,39"), "20")
	expect(t, read("price,VAT %", "100,19"), "19")
	expect(t, read("price,VAT", "200,19"), "19")
	expect(t, read("price,Tax,Total", "200.00,16.50,216.50"), "0")
	expect(t, read("Net,VAT,Price", "100.00,19.00,119.00"), "0", "*includes tax, so none is added*")
}

func TestAMergedCellServesEachOfItsRows(t *testing.T) {
	const table = "Prices\nsupplier,item,price,currency,stock,shipping,delivery\n" +
		"A,tent,109,USD,10,10,24h\n,lantern,15,,10\nB,tent,129,USD,10,10,42h\n\n,lantern,20,,10\nC,tent,99,USD,10,10,120h\nC,lantern,10,USD,10,10,120h\n"
	source := func(catalog string) string { return asJSON(t, offers(catalog).freeze(t, ask()).Snapshot.Source) }
	expect(t, []string{source(merged(t, table, "A1:G1", "A3:A4", "A5:A7", "D3:D9", "G3:G4"))}, source(camping))

	twoHeaders := merged(t, "supplier,item,price,delivery\n,,EUR,days\nA,tent,10,3\n", "A1:A2", "B1:B2")
	expect(t, outline(readAs(t, "a.xlsx", twoHeaders))[:2], "plain", `A: tent "" 10 EUR`)
}

func merged(t *testing.T, table string, spans ...string) string {
	f := buytest.Must(excelize.OpenReader(strings.NewReader(workbook(t, sheetOf("Offers", table)))))
	for _, span := range spans {
		from, to, _ := strings.Cut(span, ":")
		if err := f.MergeCell("Offers", from, to); err != nil {
			t.Fatal(err)
		}
	}
	return buytest.Must(f.WriteToBuffer()).String()
}

func TestAThemesPricesInCentsAreRefused(t *testing.T) {
	_, err := intake.ReadCatalog(intake.File{Data: []byte(`{"handle": "tent", "price": 1999, "variants": [{"sku": "T", "price": 1999}]}`)}, intake.Options{})
	expect(t, []string{strings.ReplaceAll(fmt.Sprint(err), "\n", " ")}, "*scaled by 100*")
}

func TestTwoFilesOfOneNameAreNotMergedInSilence(t *testing.T) {
	const header = "item,price,currency,shipping,delivery\n"
	shop := folder{"prices.csv": header + "tent,9,USD,1,24h\n", "Prices.txt": header + "lantern,9,USD,1,24h\n"}
	expect(t, shop.freeze(t, ask("catalogs: [prices.csv, Prices.txt]")).Warnings, "Prices.txt: Another catalog has this name too*")
	expect(t, shop.freeze(t, ask("catalogs: [prices.csv, {file: Prices.txt, supplier: prices}]")).Warnings)
}

func TestARiseToALowerPriceIsPointedOut(t *testing.T) {
	rise := func(to string) []string {
		return offers(camping).freeze(t, ask("conditions: [{kind: price_rise, supplier: A, item: tent, to: "+to+"}]")).Warnings
	}
	expect(t, rise("109"), "A price_rise to $109.00 tests nothing*")
	expect(t, rise("109.01"))
}

package intake_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type sheet struct {
	name   string
	hidden bool
	rows   [][]any
}

// A formatted cell has a number format.
type formatted struct {
	value  any
	format string
}

// sheetOf stores whatever looks like a number as one. The table has no quotes.
func sheetOf(name, table string) sheet {
	s := sheet{name: name}
	for line := range strings.Lines(table) {
		var row []any
		for cell := range strings.SplitSeq(strings.TrimSpace(line), ",") {
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				row = append(row, number)
			} else {
				row = append(row, cell)
			}
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func workbook(t tester, sheets ...sheet) string {
	t.Helper()
	f := excelize.NewFile()
	var errs []error
	for _, s := range sheets {
		_, err := f.NewSheet(s.name)
		errs = append(errs, err, f.SetSheetVisible(s.name, !s.hidden))
		for y, row := range s.rows {
			for x, v := range row {
				cell := fmt.Sprintf("%c%d", 'A'+x, y+1)
				styled, ok := v.(formatted)
				if !ok {
					errs = append(errs, f.SetCellValue(s.name, cell, v))
					continue
				}
				style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &styled.format})
				errs = append(errs, err, f.SetCellValue(s.name, cell, styled.value), f.SetCellStyle(s.name, cell, cell, style))
			}
		}
	}
	b, err := f.WriteToBuffer()
	if err = errors.Join(append(errs, err)...); err != nil {
		t.Fatalf("write the workbook: %v", err)
	}
	return b.String()
}

func TestWorkbookCells(t *testing.T) {
	day := time.Date(2027, time.July, 6, 0, 0, 0, 0, time.UTC)
	book := workbook(t,
		sheetOf("Cover", "Prices for June"),
		sheet{name: "Old", hidden: true, rows: sheetOf("", "item,price,stock,tax,cutoff,delivery,available,gtin,pack\ntent,1").rows},
		sheet{name: "Offers", rows: [][]any{
			{"item", "price", "stock", "tax", "cutoff", "delivery", "available", "gtin"},
			{},
			{formatted{42, "00000"}, formatted{1299.5, `#,##0 [$€-407]`}, formatted{1200, "#,##0"}, formatted{0.0825, "0%"}, formatted{14.5 / 24, "h:mm AM/PM"}, formatted{day, "dd/mm/yyyy"}},
			{"peg", 1.299, nil, nil, nil, formatted{3, `0 "days"`}, false, 4006381333931, "a note"},
			{"mat", formatted{0.30000000000000004, `"£"0.00`}, nil, nil, nil, formatted{day, "d-mmm"}},
			{"rope", formatted{-5, "0.00;(0.00)"}},
		}},
		sheetOf("Spares", "item,price\npole,3"),
	)
	c, err := intake.ReadCatalog(intake.File{Label: "a.xlsx", Data: []byte(book)}, intake.Options{Currency: "USD"})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, outline(c), "plain", `a: 00042 "" 1299.5 EUR stock 1200`, `a: peg "" 1.299 USD gtin 4006381333931 unavailable`, `a: mat "" 0.3 GBP`,
		`line 6: The price "-5" is negative.`, `Only the sheet "Offers" is read. To use "Spares"*`, "Prices in £*")
	terms := c.Offers[0].Terms
	expect(t, []string{fmt.Sprintln(terms.Tax, terms.Cutoff, terms.Delivery, c.Offers[1].Delivery, c.Offers[2].Delivery)}, "8.25 14:30:00 2027-07-06 3 days 2027-07-06\n")
}

func TestOtherFormatsAsWorkbooks(t *testing.T) {
	book := workbook(t, sheetOf("Products", sample(t, "shopify-new.csv")))
	expect(t, outline(readAs(t, "shop.xlsx", book)), samples["shopify-new.csv"]...)
}

// byHand returns a workbook with one sheet, as writers other than Excel's make them.
func byHand(t *testing.T, rows string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"xl/workbook.xml":            `<x:workbook><x:workbookPr date1904="true"/><x:sheets><x:sheet name="S" r:id="a"/></x:sheets></x:workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/worksheets/One.xml"/></Relationships>`,
		"xl/SharedStrings.xml":       `<sst><si><r><t>te</t></r><r><t>nt_x000D_</t></r><rPh><t>tento</t></rPh></si></sst>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/worksheets/one.xml": `<worksheet><sheetData><row><c t="str"><v>item</v></c><c t="inlineStr"><is><t>price</t></is></c>
			<c t="str"><v>stock</v></c><c t="str"><v>delivery</v></c></row>` + rows + `</sheetData></worksheet>`,
	} {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestWorkbooksOfOtherWriters(t *testing.T) {
	c := readAs(t, "a.xlsx", byHand(t, `<row r="3"><c t="s"><v>0</v></c><c><v>1E-3</v></c><c r="D3" s="1"><v>45112</v></c></row>
		<row><c t="str"><v>peg</v></c><c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v/></c><c t="d"><v>2027-07-06T00:00:00</v></c></row>
		<row r="9"><c t="str"><v>mat</v></c><c><v>3</v></c><c><f>B9*2</f><v/></c></row>`))
	expect(t, outline(c), "plain", `a: tent "" 0.001*`, `a: peg "" 2*`, `line 9: The stock "=B9*`, "*currency*")
	expect(t, []string{c.Offers[0].Delivery.String(), c.Offers[1].Delivery.String()}, "2027-07-06", "2027-07-06")

	for _, rows := range []string{
		`<row><c t="s"><v>1</v></c></row>`, `<row r="9999999"/>`, `<row><c r="B2"/><c r="A2"/></row>`, `<row><c r="ZZZZZZZZZZZZZZZ2"/></row>`,
		`<row><c></row>`, strings.Repeat("<a>", 100) + strings.Repeat("</a>", 100),
	} {
		if _, err := intake.ReadCatalog(intake.File{Label: "a.xlsx", Data: []byte(byHand(t, rows))}, intake.Options{}); !strings.Contains(fmt.Sprint(err), "workbook") {
			t.Errorf("%.40s: got %v, want a refusal of the workbook", rows, err)
		}
	}
}

// FuzzSheet varies a sheet's XML, which a change to a zipped file never gets past its checksum to reach.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="3"><c t="s"><v>0</v></c><c><f>1</f><v>1E-3</v></c><c t="b"><v>1</v></c><c r="D3" s="1"><v>45112</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		if _, err := intake.ReadCatalog(intake.File{Label: "a.xlsx", Data: []byte(byHand(t, rows))}, intake.Options{}); err != nil && refusal.As(err) == nil {
			t.Errorf("got %v, want a catalog or a refusal", err)
		}
	})
}

func TestAFormatsLocaleSaysWhichCurrencyASignIs(t *testing.T) {
	for _, c := range []struct{ format, budget, want string }{
		{`[$$-1009]#,##0.00`, "USD", "CAD"},
		{`#,##0.00\ [$$-C0C]`, "USD", "CAD"},
		{`_-[$$-C09]* #,##0.00_-;\-[$$-C09]* #,##0.00_-;_-[$$-C09]* "-"??_-;_-@_-`, "USD", "AUD"},
		{`[$$-en-NZ]#,##0.00`, "USD", "NZD"},
		{`[$kr-414]\ #,##0.00`, "USD", "NOK"},
		{`#,##0.00\ [$kr.-406]`, "USD", "DKK"},
		{`[$¥-804]#,##0.00`, "USD", "CNY"},
		{`[$¥-411]#,##0`, "CNY", "JPY"},
		{`[$$-409]#,##0.00`, "CAD", "CAD"},
		{`[$$-409]#,##0.00`, "USD", "USD"},
		{`[$$-414]#,##0.00`, "AUD", "AUD"},
		{`[$€-1009]#,##0.00`, "USD", "EUR"},
	} {
		book := workbook(t, sheet{name: "Offers", rows: [][]any{{"item", "price"}, {"tent", formatted{1299, c.format}}}})
		got, err := intake.ReadCatalog(intake.File{Label: "a.xlsx", Data: []byte(book)}, intake.Options{Budget: c.budget})
		if err != nil || len(got.Offers) != 1 || got.Offers[0].Currency != c.want || got.Offers[0].Prices[0].Each != "1299" {
			t.Errorf("%s gave %v and the error %v, want 1299 %s", c.format, got, err, c.want)
		}
	}
}

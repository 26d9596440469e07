package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// rowsOf returns the rows under the header a, b with their lines, or the message of a refusal.
func rowsOf(tb testing.TB, data []byte) string {
	tb.Helper()
	f, err := Open(data)
	if err != nil {
		why := refusal.As(err)
		if why == nil || len(why.Problems) != 1 {
			tb.Fatalf("not a refusal with one problem: %v", err)
		}
		return why.Problems[0].Message
	}
	var rows []string
	if t := f.Find(scoreAB); t != nil {
		for row := range t.Rows {
			rows = append(rows, fmt.Sprint(row.Line, " ", strings.Join(row.Cells, "|")))
		}
		rows = append(rows, t.OtherSheets...)
	}
	return strings.Join(rows, "\n")
}

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// The fixtures are one workbook, as LibreOffice saves it in each format. Its first sheet is hidden.
func TestEveryFormatGivesTheSameCells(t *testing.T) {
	const want = `2 text|Größe  10 kΩ "M3", 螺丝
3 whole|1200
4 negative|-3
5 fraction|1.2990
6 tiny|0.00045
7 barcode|4006381333931
8 zeros|000473
9 zeros as text|0603
10 percent|8.25%
11 euros|1234.5 €
12 dollars|12.5 $
13 days|3 days
14 day|2027-06-11
15 moment|2027-06-11 14:30:00
16 clock|14:00:00
17 span|42h0m0s
18 yes|TRUE
19 sum|3.1
20 joined|R1200
21 empty
22 test|FALSE
23 error|#DIV/0!
26 merged|7|7|7
27 merged|8|||9`
	for _, name := range []string{"cells.xlsx", "cells.ods", "cells.xls"} {
		if got := strings.Replace(rowsOf(t, fixture(t, name)), "EUR", "€", 1); got != want {
			t.Errorf("%s gave\n%s", name, got)
		}
	}
}

func TestAWorkbookThatIsCutShortIsNeverReadInPart(t *testing.T) {
	for _, name := range []string{"cells.ods", "cells.xls"} {
		data := fixture(t, name)
		whole := rowsOf(t, data)
		for size := 600; size < len(data); size += 211 {
			if got := rowsOf(t, data[:size]); got != whole && !strings.Contains(got, "cut short") {
				t.Fatalf("%d bytes of %s gave %s", size, name, got)
			}
		}
	}
}

func zipped(tb testing.TB, namesAndContents ...string) []byte {
	tb.Helper()
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for i := 0; i < len(namesAndContents); i += 2 {
		w, err := archive.Create(namesAndContents[i])
		if err == nil {
			_, err = w.Write([]byte(namesAndContents[i+1]))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return b.Bytes()
}

// odsContent returns a sheet with the header a, b above some rows.
func odsContent(rows string) string {
	return `<spreadsheet><table><table-row><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell></table-row>` + rows + `</table></spreadsheet>`
}

func TestODS(t *testing.T) {
	const x = `<table-cell><p>x</p></table-cell>`
	row := func(cells string) string { return "<table-row>" + cells + "</table-row>" }
	for name, c := range map[string]struct{ rows, want string }{
		"repeated rows":        {`<table-row number-rows-repeated="2">` + x + `</table-row>`, "2 x\n3 x"},
		"blank to the end":     {row(x) + `<table-row number-rows-repeated="1048574"><table-cell number-columns-repeated="16384"/></table-row>`, "2 x"},
		"styled text":          {row(`<table-cell><p>M3<s c="2"/><span>hex</span><a> nut</a></p><p>A2</p></table-cell>`), "2 M3  hex nut A2"},
		"no result":            {row(`<table-cell formula="of:=[.A1]*2"/>`), "2 =[.A1]*2"},
		"a German number":      {row(`<table-cell value-type="float" value="1234567"><p>1.234.567</p></table-cell>`), "2 1234567"},
		"a named currency":     {row(`<table-cell value-type="currency" currency="CAD" value="5"><p>$5.00</p></table-cell>`), "2 5 CAD"},
		"a bomb of rows":       {`<table-row number-rows-repeated="999999999999999999999">` + x + `</table-row>`, "100,000 repeated rows"},
		"a bomb of columns":    {row(`<table-cell number-columns-repeated="20000"><p>x</p></table-cell>`), "16,384 columns"},
		"a bomb of both":       {`<table-row number-rows-repeated="9999"><table-cell number-columns-repeated="9999"><p>x</p></table-cell></table-row>`, "million repeated cells"},
		"a bomb of spaces":     {row(`<table-cell><p>x<s c="2000000000"/></p></table-cell>`), "characters in a cell"},
		"spaces in many cells": {strings.Repeat(row(`<table-cell><p><s c="30000"/></p></table-cell>`), 200), "repeated cells and spaces"},
		"a long cell repeated": {row(`<table-cell number-columns-repeated="9999"><p>` + strings.Repeat("x", 9999) + `</p></table-cell>`), "64 MiB of cells"},
		"a cell far down":      {`<table-row number-rows-repeated="99999999"/>` + row(x), "1,048,576 rows"},
		"a zip bomb":           {strings.Repeat(" ", 20<<20), "50 times its own size"},
	} {
		got := rowsOf(t, zipped(t, "content.xml", odsContent(c.rows)))
		if got != c.want && (!strings.Contains(got, "past the limit") || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %.200q, want %q", name, got, c.want)
		}
	}
	if got := rowsOf(t, zipped(t, "content.xml", "\x01", "META-INF/manifest.xml", "<m><encryption-data/></m>")); !strings.Contains(got, "password") {
		t.Errorf("an encrypted file gave %q", got)
	}
	if got := rowsOf(t, []byte(`<office:document office:mimetype="`+odsType+`">`+odsContent(row(x))+`</office:document>`)); got != "2 x" {
		t.Errorf("a flat file gave %q", got)
	}
}

const xmlSheet = `<?xml version="1.0" encoding="UTF-16"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style><Style ss:ID="z"><NumberFormat ss:Format="0000"/></Style></Styles>
<Worksheet ss:Name="Old"><Table><Row><Cell><Data>a</Data></Cell><Cell><Data>b</Data></Cell></Row></Table><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
<Worksheet ss:Name="New"><Table><Row><Cell><Data>a</Data></Cell><Cell><Data>b</Data></Cell></Row>
<Row ss:Index="4"><Cell ss:MergeDown="1"><ss:Data ss:Type="String"><B>hex</B> nut</ss:Data><Comment><Data>no</Data></Comment></Cell><Cell ss:StyleID="p"><Data ss:Type="Number">0.0825</Data></Cell></Row>
<Row><Cell ss:Index="2" ss:StyleID="z" ss:MergeAcross="1"><Data ss:Type="Number">603</Data></Cell><Cell><Data ss:Type="DateTime">2027-06-11T00:00:00.000</Data></Cell><Cell ss:Formula="=RC[-1]"/></Row>
</Table></Worksheet></Workbook>`

func TestTheXMLOfExcel2003(t *testing.T) {
	wide := pack("\xff\xfe", strings.Join(strings.Split(xmlSheet, ""), "\x00"), "\x00")
	if got := rowsOf(t, wide); got != "4 hex nut|8.25%\n5 hex nut|0603||2027-06-11|=RC[-1]" {
		t.Errorf("got %q", got)
	}
	if got := rowsOf(t, wide[:1500]); !strings.Contains(got, "cut short") {
		t.Errorf("its first half gave %q", got)
	}
}

const htmlSheet = "<html><meta charset=windows-1251><style>td{}</style><table><tr><th>a<th>b\n<tr><td rowspan=2>\xc1\xee\xeb\xf2<br>M3 &amp;\n  nut</td>" +
	`<td x:num="1.2345">1.23<tr><td>2<tr><td colspan=2>wide<td><b>3</b></table>`

func TestAnHTMLTable(t *testing.T) {
	for data, want := range map[string]string{
		htmlSheet: "2 Болт M3 & nut|1.2345\n3 Болт M3 & nut|2\n4 wide||3",
		strings.TrimSuffix(htmlSheet, "</table>"):                 "The workbook is damaged or cut short.",
		"<table>" + strings.Repeat("<tr><td colspan=16000>x", 99): "The workbook is past the limit of 16,384 columns and a million merged cells.",
	} {
		if got := rowsOf(t, []byte(data)); got != want {
			t.Errorf("%.60q gave %q", data, got)
		}
	}
	for _, page := range []string{`<html><table itemscope></table>`, `<html><script type="application/ld+json"></script><table></table>`, `<rss><![CDATA[<table>]]></rss>`, "a,b\n<table>,1"} {
		if IsWorkbook([]byte(page)) {
			t.Errorf("%q is taken for a workbook", page)
		}
	}
}

func TestACSVFileThatWasSplitAtTheWrongSeparatorIsMended(t *testing.T) {
	const rows = "<tr><td>a;b<tr><td>tent;109<td>50<tr><td>;<tr><td>peg;2</table>"
	for above, want := range map[string]string{"<table>": "2 tent|109,50\n4 peg|2", "<table><tr><td>sep=;": "3 tent|109,50\n5 peg|2"} {
		if got := rowsOf(t, []byte(above+rows)); got != want {
			t.Errorf("after %q: got %q", above, got)
		}
	}
}

func TestAFormulaThatWasSavedAsZeroIsNoZero(t *testing.T) {
	for calculation, want := range map[string]string{`<calcPr fullCalcOnLoad="1"/>`: "2 =B2*2|0", "": "2 0|0"} {
		data := zipped(t, "xl/workbook.xml", `<workbook><sheet name="S" id="1"/>`+calculation+`</workbook>`,
			"xl/_rels/workbook.xml.rels", `<r><Relationship Id="1" Target="s.xml"/></r>`,
			"xl/s.xml", `<sheetData><row><c t="str"><v>a</v></c><c t="str"><v>b</v></c></row><row><c><f>B2*2</f><v>0</v></c><c><v>0</v></c></row></sheetData>`)
		if got := rowsOf(t, data); got != want {
			t.Errorf("with %q: got %q", calculation, got)
		}
	}
}

// FuzzODS changes the content itself, since few changes to a zip file leave it readable.
func FuzzODS(f *testing.F) {
	f.Add(odsContent(`<table-row number-rows-repeated="2"><table-cell value-type="percentage" value="1e-3" number-rows-spanned="2"><p>1<s c="2"/></p></table-cell><covered-table-cell/></table-row>`))
	f.Add(odsContent(`<table-row><table-cell value-type="time" time-value="PT1H"/><table-cell value-type="currency" currency="EUR" value="2" number-columns-repeated="3"/></table-row>`))
	f.Fuzz(func(t *testing.T, content string) {
		out := &sheetWriter{bytesLeft: 1 << 20}
		checkSheets(t, out, walkXML(strings.NewReader(content), newODSReader(out).visit))
	})
}

func FuzzMarkupWorkbook(f *testing.F) {
	f.Add([]byte(htmlSheet))
	f.Add([]byte(xmlSheet))
	f.Fuzz(func(t *testing.T, data []byte) {
		if read := markupReaderOf(data); read != nil {
			out := &sheetWriter{bytesLeft: 1 << 20}
			checkSheets(t, out, read(data, out))
		}
	})
}

// checkSheets checks that a reader either refused its file or kept within its limit.
// The fuzz targets call readers directly, so that no panic is hidden from them.
func checkSheets(t *testing.T, out *sheetWriter, err error) {
	t.Helper()
	if err != nil && refusal.As(err) == nil {
		t.Fatalf("not a refusal: %v", err)
	}
	if err == nil && out.bytesLeft < 0 {
		t.Fatalf("the sheets are %d bytes past their limit", -out.bytesLeft)
	}
}

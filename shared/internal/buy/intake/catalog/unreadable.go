package catalog

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

const (
	saveAsTable  = "Save it as XLSX or CSV."
	copyItsTable = "Copy its table into a spreadsheet, and save that as XLSX or CSV."
)

// binaries are the kinds of file that people mistake for catalogs, identified by
// their first bytes and by a string in them. The first match wins.
var binaries = []struct{ start, holds, is, remedy string }{
	{"PK\x03\x04", "opendocument.text", "an OpenDocument text (.odt)", copyItsTable},
	{"PK\x03\x04", "Index/Document.iwa", "an Apple Numbers spreadsheet", "Export it to Excel or CSV."},
	{"PK\x03\x04", "xl/workbook.bin", "a binary Excel workbook (.xlsb)", saveAsTable},
	{"PK\x03\x04", "word/document.xml", "a Word document", copyItsTable},
	{"PK\x03\x04", "", "a zip archive, or a spreadsheet that is damaged", "Unzip it and name the catalog inside, or save the spreadsheet again."},
	{"\xd0\xcf\x11\xe0", "", "a Word document", copyItsTable},
	{"\x09\x00\x04\x00", "", "a worksheet of Excel 4 or earlier", saveAsTable},
	{"\x09\x02\x06\x00", "", "a worksheet of Excel 4 or earlier", saveAsTable},
	{"\x09\x04\x06\x00", "", "a worksheet of Excel 4 or earlier", saveAsTable},
	{"\x09\x08\x08\x00", "", "a bare Excel worksheet, with no workbook around it", saveAsTable},
	{"%PDF", "", "a PDF", "Ask the supplier for a spreadsheet, or copy its table into one."},
	{"\x1f\x8b", "", "compressed with gzip", "Unpack it with gunzip, and name the result."},
	{"\x89PNG", "", "an image", "Type its offers into a table with the columns supplier, item and price."},
	{"\xff\xd8\xff", "", "an image", "Type its offers into a table with the columns supplier, item and price."},
}

// RefuseBinary returns the refusal of a binary file that no [Reader] reads, or nil.
func (in *Input) RefuseBinary() error {
	for _, b := range binaries {
		if bytes.HasPrefix(in.Data, []byte(b.start)) && bytes.Contains(in.Data, []byte(b.holds)) && !table.IsWorkbook(in.Data) {
			return Refuse(0, "The catalog is "+b.is+".", b.remedy)
		}
	}
	return nil
}

var (
	webPage     = regexp.MustCompile(`(?i)<(!doctype html|html|head|body|script|div|table|p)\b`)
	listLine    = regexp.MustCompile(`(?im)^[-* ]*(\d+ ?[x×] ?\pL.*|\d+ \pL[^,;\t]*|\pL[^,;\t]* [x×] ?\d+)$`)
	requestKeys = regexp.MustCompile(`(?m)^\W*(budget|catalogs)"? *:`)
)

// Unrecognised returns the refusal of a file that no [Reader] recognises.
func (in *Input) Unrecognised() error {
	const remedy = "Save it as a table with the columns supplier, item and price."
	s, _ := in.Text()
	s = strings.TrimSpace(s)
	switch head := s[:min(len(s), 4096)]; {
	case table.IsWorkbook(in.Data):
		return Refuse(0, "The workbook has no header that names item and price columns on any visible sheet.", "Add one such as supplier, item, price.")
	case s == "":
		return Refuse(0, "The catalog is empty.", "Save or download it again.")
	case isMarkup(s) && strings.Contains(head, "urn:schemas-microsoft-com:office"):
		return Refuse(0, "The catalog is a spreadsheet saved as a web page, with its sheets in other files.", saveAsTable)
	case isMarkup(s) && webPage.MatchString(head):
		return Refuse(0, "The catalog is a web page with no product data in JSON-LD, microdata or OpenGraph.", "Use the shop's feed or export, or type its price into a table.")
	case isMarkup(s):
		return Refuse(0, "The catalog is XML, but not an RSS or Atom product feed.", remedy)
	case requestKeys.MatchString(head):
		return Refuse(0, "The file is a request, not a catalog.", "Name a file of offers, such as those under its catalogs.")
	case jsonview.Starts(s):
		return Refuse(0, "The catalog is JSON in no known format.", `Write a list such as [{"supplier": "A", "item": "tent", "price": 109}].`)
	case 2*len(listLine.FindAllString(head, -1)) > strings.Count(head, "\n"):
		return Refuse(1, "The file looks like a shopping list, and has no prices.", "Name it under items in the request.")
	}
	return Refuse(1, "The catalog has no header that names its item and price columns.", "Start it with one such as supplier,item,price.")
}

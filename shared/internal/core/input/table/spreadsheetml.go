package table

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// namedFormats gives the codes of the formats that Excel's XML refers to by name.
var namedFormats = map[string]string{"Percent": "0.00%", "Euro Currency": `0.00\ "€"`, "Yes/No": "General", "True/False": "General", "On/Off": "General",
	"General Number": "General", "Fixed": "General", "Standard": "General", "Scientific": "General", "Currency": "General"}

type xmlReader struct {
	formats
	out *sheetWriter
	// styles gives each style's position by its id, and style is the id of the one being defined.
	styles map[string]int
	style  string

	sheet  string
	hidden bool
	// line and column are the open cell's. The spans are the further rows and columns that it and its row take up.
	line, column, rowSpan, columnSpan int
	cell                              storedCell
	inData                            bool
}

func readXMLWorkbook(data []byte, out *sheetWriter) error {
	r := &xmlReader{out: out, styles: map[string]int{}}
	r.addStyle(0)
	// Package xml reads no UTF-16, so Unicode is decoded here. Any other file declares its encoding.
	if s, legacy := text.Decode(data); legacy == 0 {
		if s = strings.TrimSpace(s); strings.HasPrefix(s, "<?xml") {
			_, s, _ = strings.Cut(s, "?>")
		}
		data = []byte(s)
	}
	return walkXML(bytes.NewReader(data), func(e *element) error {
		if r.inData {
			r.cell.value = append(r.cell.value, e.text...)
		}
		if e.closed {
			return r.close(e)
		}
		return r.open(e)
	})
}

func (r *xmlReader) open(e *element) error {
	switch e.name {
	case "Style":
		r.style = e.get("ID")
	case "NumberFormat":
		if code := e.get("Format"); code != "" {
			const firstOwnFormat = 164
			position := len(r.ofStyle)
			r.styles[r.style] = position
			r.define(firstOwnFormat+position, cmp.Or(namedFormats[code], code))
			r.addStyle(firstOwnFormat + position)
		}
	case "Worksheet":
		r.sheet, r.hidden, r.line, r.rowSpan = e.get("Name"), false, 0, 0
	case "Row":
		r.line, r.rowSpan = e.count("Index", r.line+r.rowSpan+1), e.count("Span", 0)
		r.column, r.columnSpan = 0, 0
	case "Cell":
		r.column, r.columnSpan = e.count("Index", r.column+r.columnSpan+1), e.count("MergeAcross", 0)
		r.cell = storedCell{style: e.get("StyleID"), formula: e.get("Formula"), value: r.cell.value[:0]}
		return r.out.merge(merge{column: r.column, first: r.line, last: r.line + e.count("MergeDown", 0)})
	case "Data":
		if e.parent == "Cell" { // A comment has data too.
			r.inData, r.cell.kind = true, e.get("Type")
		}
	}
	return nil
}

func (r *xmlReader) close(e *element) error {
	switch e.name {
	case "Data":
		r.inData = false
	case "Visible":
		r.hidden = bytes.Contains(e.text, []byte("Hidden"))
	case "Cell":
		return r.out.put(r.line, r.column, r.read())
	case "Worksheet":
		return r.out.finish(r.sheet, !r.hidden)
	}
	return nil
}

func (r *xmlReader) read() string {
	stored := text.Clean(string(r.cell.value))
	switch r.cell.kind {
	case "Number":
		return r.number(stored, r.styles[r.cell.style])
	case "Boolean":
		yes, _ := strconv.ParseBool(stored)
		return boolean(yes)
	case "DateTime":
		if clock, dayless := strings.CutPrefix(stored, "1899-12-31T"); dayless {
			return strings.TrimSuffix(clock, ".000")
		}
		return isoMoment(stored)
	case "":
		return cmp.Or(stored, r.cell.formula)
	}
	return stored
}

package table

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

const odsType = "application/vnd.oasis.opendocument.spreadsheet"

// ODS writes a run of equal rows, cells or spaces once, with a count. These
// limits keep a small file from standing for a huge one.
const (
	maxRepeatedRows  = 100_000
	maxRepeatedCells = 4 << 20
	maxSpaces        = 32_767
)

// readODS reads an OpenDocument spreadsheet, whose sheets are all in one part.
func readODS(data []byte, out *sheetWriter) error {
	archive, err := openParts(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	const manifest = "/meta-inf/manifest.xml"
	if archive[manifest] != nil {
		err := archive.walk(manifest, func(e *element) error {
			if e.name == "encryption-data" {
				return locked()
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return archive.walk("/content.xml", newODSReader(out).visit)
}

type odsReader struct {
	out *sheetWriter
	// hiding holds the names of the styles that hide a sheet, and style is the one being defined.
	hiding map[string]bool
	style  string
	// skipping is the depth within an element whose content is not a cell's, such as a comment or a hidden sheet.
	skipping int

	sheet string
	// line and column are the place of the last row and cell that were closed.
	line, column int
	// row holds the open row's cells that are not blank, and rows is how often it is repeated.
	row  []odsRun
	rows int
	cell odsCell
	// paragraphs is the depth within the open cell's paragraphs.
	paragraphs int

	repeatedRows, repeatedCells int
}

// An odsRun is a cell that is repeated in count columns, starting at first.
type odsRun struct {
	first, count int
	cell         string
}

type odsCell struct {
	kind, value, currency, formula string
	shown                          []byte
	count                          int
}

func newODSReader(out *sheetWriter) *odsReader {
	return &odsReader{out: out, hiding: map[string]bool{}}
}

func (r *odsReader) visit(e *element) error {
	switch {
	case r.skipping > 0 && e.closed:
		r.skipping--
		return nil
	case r.skipping > 0:
		r.skipping++
		return nil
	case r.paragraphs > 0:
		r.cell.shown = append(r.cell.shown, e.text...)
	}
	if e.closed {
		return r.close(e)
	}
	return r.open(e)
}

func (r *odsReader) open(e *element) error {
	switch {
	case e.name == "p" && (e.parent == "table-cell" || r.paragraphs > 0):
		r.paragraphs++
	case e.parent == "table-cell", e.name == "annotation", e.name == "shapes", e.name == "tracked-changes", e.name == "dde-links":
		r.skipping = 1
	case e.name == "s" && r.paragraphs > 0:
		spaces := e.count("c", 1)
		if len(r.cell.shown)+spaces > maxSpaces {
			return tooLarge("32,767 characters in a cell")
		}
		r.cell.shown = append(r.cell.shown, strings.Repeat(" ", spaces)...)
		return r.countRepeats(spaces - 1)
	case e.name == "tab", e.name == "line-break":
		r.cell.shown = append(r.cell.shown, ' ')
	case e.name == "style":
		r.style = e.get("name")
	case e.name == "table-properties" && e.get("display") == "false":
		r.hiding[r.style] = true
	case e.name == "table" && r.hiding[e.get("style-name")]:
		r.skipping = 1
		return r.out.finish("", false)
	case e.name == "table":
		r.sheet, r.line = e.get("name"), 0
	case e.name == "table-row":
		r.row, r.rows, r.column = r.row[:0], e.count("number-rows-repeated", 1), 0
	case e.name == "covered-table-cell":
		r.column, r.skipping = r.column+e.count("number-columns-repeated", 1), 1
	case e.name == "table-cell":
		r.cell = odsCell{
			kind: e.get("value-type"), currency: e.get("currency"), formula: e.get("formula"), shown: r.cell.shown[:0],
			value: cmp.Or(e.get("value"), e.get("date-value"), e.get("time-value"), e.get("boolean-value"), e.get("string-value")),
			count: e.count("number-columns-repeated", 1),
		}
		return r.out.merge(merge{column: r.column + 1, first: r.line + 1, last: r.line + e.count("number-rows-spanned", 1)})
	}
	return nil
}

func (r *odsReader) close(e *element) error {
	switch e.name {
	case "p":
		if r.paragraphs > 0 {
			r.paragraphs, r.cell.shown = r.paragraphs-1, append(r.cell.shown, ' ')
		}
	case "table-cell":
		if cell := r.cell.read(); cell != "" && len(r.row) <= sheetColumns {
			r.row = append(r.row, odsRun{first: r.column + 1, count: r.cell.count, cell: cell})
		}
		r.column += r.cell.count
	case "table-row":
		return r.writeRow()
	case "table":
		return r.out.finish(r.sheet, true)
	}
	return nil
}

// writeRow writes the row once for each repeat. Blank rows, which pad most sheets to their end, cost nothing.
func (r *odsReader) writeRow() error {
	first := r.line + 1
	if r.line += r.rows; len(r.row) == 0 {
		return nil
	}
	if r.repeatedRows += r.rows - 1; r.repeatedRows > maxRepeatedRows {
		return tooLarge("100,000 repeated rows")
	}
	for _, run := range r.row {
		if err := r.countRepeats(run.count*r.rows - 1); err != nil {
			return err
		}
	}
	for line := first; line <= r.line; line++ {
		for _, run := range r.row {
			for i := range run.count {
				if err := r.out.put(line, run.first+i, run.cell); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *odsReader) countRepeats(n int) error {
	if r.repeatedCells += n; r.repeatedCells > maxRepeatedCells {
		return tooLarge("four million repeated cells and spaces")
	}
	return nil
}

func (c *odsCell) read() string {
	shown := text.Clean(string(c.shown))
	switch {
	case c.value == "" && shown == "" && c.kind == "" && c.formula != "":
		// LibreOffice writes a formula whose result is an empty text with an empty paragraph.
		if len(c.shown) > 0 {
			return ""
		}
		_, formula, _ := strings.Cut(c.formula, "=")
		return "=" + formula
	case c.value == "", shown == "TRUE", shown == "FALSE", strings.HasPrefix(shown, "#") && strings.Trim(shown, "#") != "":
		return shown // It is a text, a truth value, or an error such as #DIV/0!.
	}
	switch c.kind {
	case "float", "currency":
		// A sheet in US English labels every $ as USD, so only the sign is trusted there.
		if c.currency != "" && c.currency != "USD" {
			shown = c.currency
		}
		return padDecimals(withUnit(significant(c.value), shown))
	case "percentage":
		if exact, ok := money.ParseDecimal(significant(c.value)); ok {
			return string(exact.Shift(2)) + "%"
		}
	case "date":
		return isoMoment(c.value)
	case "time":
		if span, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(c.value, "PT"))); err == nil {
			return clockOrSpan(span)
		}
	case "boolean":
		yes, _ := strconv.ParseBool(c.value)
		return boolean(yes)
	}
	return cmp.Or(shown, c.value)
}

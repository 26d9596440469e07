package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/encoding"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// The size of a sheet in XLS is 65,536 rows of this many columns.
const xlsColumns = 256

// An xlsReader reads a workbook of Excel 5 to 2003. No library is used, since those for Go read a formula's result as a blank.
type xlsReader struct {
	formats
	out *sheetWriter
	// legacy means Excel 5 or 95, whose strings are in the encoding page.
	legacy bool
	page   encoding.Encoding
	// shared holds the texts that cells name by position.
	shared []string
	sheets []xlsSheet
	// unread is how much of the stream is left for further sheets, so
	// that sheets which all start at one place cannot multiply the work.
	unread int

	// cells holds the open sheet's, in the order of the file, and size is the sum of their lengths.
	cells []xlsCell
	size  int
	// awaited is the cell of a formula whose text comes in the next String record.
	awaited xlsCell
}

type xlsSheet struct {
	name  string
	start int
}

// An xlsCell counts its row and column from 0.
type xlsCell struct {
	row, column int
	text        string
}

func readXLS(data []byte, out *sheetWriter) error {
	stream, err := workbookStream(data)
	if err != nil {
		return err
	}
	x := &xlsReader{out: out, page: codePage(1252), unread: len(stream)}
	first := record{rest: stream}
	x.legacy = first.next() && first.number(2) < 0x0600
	if err := x.walk(stream, x.readGlobal); err != nil {
		return err
	}
	for _, s := range x.sheets {
		x.cells, x.size = x.cells[:0], 0
		if err := x.walk(stream[min(s.start, len(stream)):], x.readCells); err != nil {
			return err
		}
		if err := x.writeSheet(s.name); err != nil {
			return err
		}
	}
	return nil
}

// walk visits the records from a BOF to its EOF, without those of a chart that is nested in them.
func (x *xlsReader) walk(stream []byte, visit func(r *record) error) error {
	depth := 0
	for r := (record{rest: stream}); r.next() && !r.short; {
		switch {
		case r.kind == recordBOF:
			depth++
		case depth == 0:
			return damaged()
		case r.kind == recordEOF && depth == 1:
			if x.unread -= len(stream) - len(r.rest); x.unread < 0 {
				return damaged()
			}
			return nil
		case r.kind == recordEOF:
			depth--
		case depth == 1:
			if err := visit(&r); err != nil {
				return err
			}
		}
	}
	return damaged()
}

func (x *xlsReader) readGlobal(r *record) error {
	switch r.kind {
	case recordFilePass:
		return locked()
	case recordCodePage:
		x.page = codePage(r.number(2))
	case recordDate1904:
		x.from1904 = r.number(2) == 1
	case recordXF:
		r.skip(2)
		x.addStyle(r.number(2))
	case recordFormat:
		format, lengthSize := r.number(2), 2
		if x.legacy {
			lengthSize = 1
		}
		x.define(format, x.text(r, lengthSize))
	case recordBoundSheet:
		start, hidden, kind := r.number(4), r.number(1)&3 != 0, r.number(1)
		if !hidden && kind == 0 { // The other kinds are charts and macros.
			x.sheets = append(x.sheets, xlsSheet{name: x.text(r, 1), start: start})
		}
		if len(x.sheets) > maxSheets {
			return tooManySheets()
		}
	case recordSST:
		// The declared count is not trusted, so no memory is reserved for it.
		r.skip(4)
		for count := r.number(4); count > 0 && r.more(); count-- {
			x.shared = append(x.shared, text.Clean(x.text(r, 2)))
		}
	}
	return nil
}

func (x *xlsReader) text(r *record, lengthSize int) string {
	length := r.number(lengthSize)
	if x.legacy {
		return r.legacyText(length, x.page)
	}
	return r.unicodeText(length)
}

func (x *xlsReader) readCells(r *record) error {
	switch r.kind {
	case recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordBoolErr, recordFormula:
		return x.readCell(r)
	case recordString:
		x.awaited.text = text.Clean(x.text(r, 2))
		return x.add(x.awaited)
	case recordMulRK:
		for c := (xlsCell{row: r.number(2), column: r.number(2)}); len(r.body) >= 6; c.column++ {
			style := r.number(2)
			c.text = x.float(r.rk(), style)
			if err := x.add(c); err != nil {
				return err
			}
		}
	case recordMergeCells:
		for count := r.number(2); count > 0 && !r.short; count-- {
			m := merge{first: r.number(2) + 1, last: r.number(2) + 1, column: r.number(2) + 1}
			r.skip(2)
			if err := x.out.merge(m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *xlsReader) readCell(r *record) error {
	kind, c, style := r.kind, xlsCell{row: r.number(2), column: r.number(2)}, r.number(2)
	switch kind {
	case recordLabelSST:
		n := r.number(4)
		if n >= len(x.shared) {
			return damaged()
		}
		c.text = x.shared[n]
	case recordLabel, recordRString:
		c.text = text.Clean(x.text(r, 2))
	case recordNumber:
		c.text = x.float(math.Float64frombits(r.bits(8)), style)
	case recordRK:
		c.text = x.float(r.rk(), style)
	case recordBoolErr:
		code := r.number(1)
		if c.text = boolean(code != 0); r.number(1) != 0 {
			c.text = errorCell(code)
		}
	case recordFormula:
		x.awaited = c
		c.text = x.result(r.bits(8), style)
	}
	return x.add(c)
}

// result returns a formula's saved result. That is a float, unless its top two
// bytes are all ones: then its first byte gives its type, and its third its value.
func (x *xlsReader) result(bits uint64, style int) string {
	const isBoolean, isError = 1, 2
	switch kind, code := bits&0xff, int(bits>>16&0xff); {
	case bits>>48 != 0xffff:
		return x.float(math.Float64frombits(bits), style)
	case kind == isBoolean:
		return boolean(code != 0)
	case kind == isError:
		return errorCell(code)
	}
	return "" // A text follows in its own record, unless it is empty.
}

var errorCells = map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!"}

func errorCell(code int) string { return cmp.Or(errorCells[code], "#N/A") }

func (x *xlsReader) float(n float64, style int) string {
	return x.number(strconv.FormatFloat(n, 'f', -1, 64), style)
}

func (x *xlsReader) add(c xlsCell) error {
	if c.column >= xlsColumns {
		return damaged()
	}
	if x.size += len(c.text); x.size > x.out.bytesLeft {
		return tooMuchText()
	}
	if c.text != "" {
		x.cells = append(x.cells, c)
	}
	return nil
}

// writeSheet writes the cells in reading order. Some programs store them by column,
// or store a cell twice, and then the later one counts.
func (x *xlsReader) writeSheet(name string) error {
	byPlace := func(a, b xlsCell) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column)) }
	slices.SortStableFunc(x.cells, byPlace)
	for i, c := range x.cells {
		if i+1 < len(x.cells) && byPlace(c, x.cells[i+1]) == 0 {
			continue
		}
		if err := x.out.put(c.row+1, c.column+1, c.text); err != nil {
			return err
		}
	}
	return x.out.finish(name, true)
}

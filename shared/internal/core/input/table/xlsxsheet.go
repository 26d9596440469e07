package table

import (
	"cmp"
	"strconv"
	"strings"
)

// A storedCell is a cell as the file stores it.
type storedCell struct {
	kind, style, formula string
	value                []byte
	hasValue             bool
}

// readSheet streams a sheet. A row or a cell with no reference follows the previous one.
func (w *xlsxReader) readSheet(part string) error {
	var c storedCell
	var line, column int
	return w.walk(part, func(e *element) error {
		switch {
		case e.name == "row" && e.parent == "sheetData" && !e.closed:
			next, _ := strconv.Atoi(e.get("r"))
			if next = max(next, line+1); next > sheetRows {
				return damaged()
			}
			line, column = next, 0
		case e.name == "c" && e.parent == "row" && !e.closed:
			next := cmp.Or(columnOf(e.get("r")), column+1)
			if next <= column || next > sheetColumns {
				return damaged()
			}
			column, c = next, storedCell{kind: e.get("t"), style: e.get("s"), value: c.value[:0]}
		case e.name == "mergeCell" && !e.closed:
			return w.out.merge(mergeOf(e.get("ref")))
		case !e.closed:
		case e.name == "v" && c.kind != "inlineStr", isRun(e):
			c.value, c.hasValue = append(c.value, e.text...), true
		case e.name == "f":
			c.formula = "=" + string(e.text)
		case e.name == "c" && e.parent == "row":
			cell, err := w.read(&c)
			if err != nil {
				return err
			}
			return w.out.put(line, column, cell)
		}
		return nil
	})
}

// mergeOf reads a range such as A2:B5.
func mergeOf(ref string) merge {
	from, to, _ := strings.Cut(ref, ":")
	lineOf := func(place string) int {
		n, _ := strconv.Atoi(strings.TrimLeftFunc(place, func(c rune) bool { return c > '9' }))
		return n
	}
	return merge{column: columnOf(from), first: lineOf(from), last: lineOf(to)}
}

// columnOf returns 28 for AB7, and 0 for a place that names no column.
func columnOf(place string) (column int) {
	for _, letter := range []byte(place) {
		if letter |= 0x20; letter < 'a' || letter > 'z' || column > sheetColumns {
			break
		}
		column = column*26 + int(letter-'a') + 1
	}
	return column
}

// read returns a cell as one would type it.
func (w *xlsxReader) read(c *storedCell) (string, error) {
	stored := string(c.value)
	switch {
	case stored == "" && c.hasValue && c.kind == "str":
		return "", nil
	case stored == "", stored == "0" && w.stale && c.formula != "":
		// A formula that was never calculated must not pass for a blank or a zero, which have meanings.
		return c.formula, nil
	}
	switch c.kind {
	case "s":
		n, err := strconv.Atoi(strings.TrimSpace(stored))
		if err != nil || n < 0 || n >= len(w.shared) {
			return "", damaged()
		}
		return w.shared[n], nil
	case "b":
		yes, _ := strconv.ParseBool(stored)
		return boolean(yes), nil
	case "d":
		return isoMoment(stored), nil
	case "", "n":
		style, _ := strconv.Atoi(c.style)
		return w.number(strings.TrimSpace(stored), style), nil
	}
	return unescape(stored), nil
}

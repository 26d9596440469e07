package table

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// An xlsxReader streams an XLSX workbook. docs/performance.md says why Excelize's reader is not used.
type xlsxReader struct {
	parts
	formats
	// shared holds the texts that cells name by position.
	shared []string
	// stale means that its formulas were saved uncalculated, to be calculated on opening.
	stale bool
	out   *sheetWriter
}

// A link leads from the workbook to another part, of a kind such as "styles".
type link struct{ kind, part string }

func readXLSX(data []byte, out *sheetWriter) (err error) {
	w := &xlsxReader{out: out}
	if w.parts, err = openParts(bytes.NewReader(data), int64(len(data))); err != nil {
		return err
	}
	links, err := w.readLinks()
	if err != nil {
		return err
	}
	var visible []link
	var names []string
	count := 0
	err = w.walk("/xl/workbook.xml", func(e *element) error {
		switch {
		case e.closed:
		case e.name == "workbookPr" && e.parent == "workbook":
			w.from1904, _ = strconv.ParseBool(e.get("date1904"))
		case e.name == "calcPr":
			w.stale, _ = strconv.ParseBool(e.get("fullCalcOnLoad"))
		case e.name == "sheet":
			if count++; count > maxSheets {
				return tooManySheets()
			}
			if state := e.get("state"); state == "" || state == "visible" {
				visible, names = append(visible, links[e.get("id")]), append(names, e.get("name"))
			}
		}
		return nil
	})
	for i := 0; i < len(visible) && err == nil; i++ {
		if err = w.readSheet(visible[i].part); err == nil {
			err = out.finish(unescape(names[i]), true)
		}
	}
	return err
}

// readLinks returns the workbook's links by their ids, and reads the parts that all sheets share.
func (w *xlsxReader) readLinks() (map[string]link, error) {
	links := map[string]link{}
	texts, styles := "/xl/sharedstrings.xml", "/xl/styles.xml"
	err := w.walk("/xl/_rels/workbook.xml.rels", func(e *element) error {
		if e.name == "Relationship" && !e.closed {
			l := link{path.Base(e.get("Type")), partPath("xl", e.get("Target"))}
			switch links[e.get("Id")] = l; l.kind {
			case "sharedStrings":
				texts = l.part
			case "styles":
				styles = l.part
			}
		}
		return nil
	})
	if err == nil && w.parts[styles] != nil {
		err = w.walk(styles, w.readStyle)
	}
	if err == nil && w.parts[texts] != nil {
		var runs []byte
		err = w.walk(texts, func(e *element) error {
			switch {
			case isRun(e):
				runs = append(runs, e.text...)
			case e.closed && e.name == "si":
				w.shared, runs = append(w.shared, text.Clean(unescape(string(runs)))), runs[:0]
			}
			return nil
		})
	}
	return links, err
}

// isRun reports whether e ends a piece of a cell's text. Phonetic guides (rPh) are not part of the text.
func isRun(e *element) bool { return e.closed && e.name == "t" && e.parent != "rPh" }

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape reads the characters that a workbook writes as _x000D_.
func unescape(s string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	return escaped.ReplaceAllStringFunc(s, func(code string) string {
		r, _ := strconv.ParseInt(code[2:6], 16, 32)
		return string(rune(r))
	})
}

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

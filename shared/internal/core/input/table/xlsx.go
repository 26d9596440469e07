package table

import (
	"bytes"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// An xlsxReader streams an XLSX workbook. See the package comment for why Excelize does not.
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

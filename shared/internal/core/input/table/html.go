package table

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// An htmlReader reads a web page's tables into one sheet, as a spreadsheet program does.
type htmlReader struct {
	out          *sheetWriter
	line, column int
	// coveredTo gives, by column, the last line that a merged cell takes up.
	coveredTo map[int]int
	// spanned counts the cells that merged cells cover.
	spanned int

	inCell bool
	shown  []byte
	// stored is the open cell's number with all its digits, where Excel gives that.
	stored string
}

func readHTML(data []byte, out *sheetWriter) error {
	s, legacy := text.Decode(data)
	if legacy > 0 {
		declared, _, _ := charset.DetermineEncoding(data, "")
		if decoded, err := declared.NewDecoder().Bytes(data); err == nil {
			s = string(decoded)
		}
	}
	r := &htmlReader{out: out, coveredTo: map[int]int{}}
	tokens, tables := html.NewTokenizer(strings.NewReader(s)), 0
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if err := r.visit(token); err != nil {
			return err
		}
		switch {
		case token.Data == "table" && token.Type == html.StartTagToken:
			tables++
		case token.Data == "table" && token.Type == html.EndTagToken:
			tables--
		}
	}
	if tables > 0 {
		return damaged()
	}
	return out.finish("Sheet1", true)
}

func (r *htmlReader) visit(token html.Token) error {
	if token.Type == html.TextToken {
		if r.inCell {
			r.shown = append(r.shown, token.Data...)
		}
		return nil
	}
	switch token.Data {
	case "br", "p", "div", "li":
		r.shown = append(r.shown, ' ')
	case "td", "th", "tr", "table":
		// HTML lets a cell or a row go unclosed, so any of these tags ends the open cell.
		if err := r.closeCell(); err != nil || token.Type == html.EndTagToken || token.Data == "table" {
			return err
		}
		if token.Data == "tr" {
			r.line, r.column = r.line+1, 0
			return nil
		}
		return r.openCell(token.Attr)
	}
	return nil
}

func (r *htmlReader) openCell(attributes []html.Attribute) error {
	r.line, r.inCell, r.shown, r.stored = max(r.line, 1), true, r.shown[:0], ""
	for r.column++; r.coveredTo[r.column] >= r.line; r.column++ {
		r.spanned++
	}
	rows, columns := 1, 1
	for _, a := range attributes {
		n, _ := strconv.Atoi(a.Val)
		switch a.Key {
		case "rowspan":
			rows = min(max(n, 1), sheetRows)
		case "colspan":
			columns = min(max(n, 1), sheetColumns)
		case "x:num":
			r.stored = a.Val
		}
	}
	if r.spanned += columns - 1; r.spanned > sheetRows || r.column > sheetColumns {
		return tooLarge("16,384 columns and a million merged cells")
	}
	for i := range columns {
		r.coveredTo[r.column+i] = r.line + rows - 1
	}
	return r.out.merge(merge{column: r.column, first: r.line, last: r.line + rows - 1})
}

func (r *htmlReader) closeCell() error {
	if !r.inCell {
		return nil
	}
	r.inCell = false
	cell := text.Clean(strings.Join(strings.Fields(string(r.shown)), " "))
	if r.stored != "" {
		cell = padDecimals(typedText(r.stored, cell, false))
	}
	return r.out.put(r.line, r.column, cell)
}

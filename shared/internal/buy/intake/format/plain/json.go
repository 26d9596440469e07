package plain

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const maxKeys = 256

// ReadJSON is the [catalog.Reader] of the plain table as JSON: a list of objects, or of rows under a header. The
// list may be inside an object, whose other members, such as currency, are then defaults for every row.
func ReadJSON(in *catalog.Input) (*catalog.Catalog, error) {
	document, err := in.JSON()
	if err != nil {
		return nil, err
	}
	list, common, ignored := findList(document)
	var t *table.Table
	switch first := list.First(); {
	case list.IsList() && !first.IsSet():
		return &catalog.Catalog{Format: "plain"}, nil
	case first.IsList():
		t = tableOfRows(list, in.Columns)
	default:
		if t, err = tableOfObjects(list, common, in.Columns); err != nil {
			return nil, err
		}
	}
	if scorer(in.Columns)(t.Header.Cells) == 0 && (t.Rows == nil || !holdsPrices(t)) {
		return nil, catalog.ErrOtherFormat
	}
	c, err := readTable(in, t)
	if err == nil {
		for _, key := range ignored[:min(len(ignored), maxNotes)] {
			c.Warn("The key %s is not read.", text.Quote(key))
		}
	}
	return c, err
}

// findList returns a document's rows, their defaults, and the keys that are not read.
func findList(document jsonview.Value) (list jsonview.Value, common jsonview.Object, ignored []string) {
	members := document.Object()
	at := slices.IndexFunc(members, func(m jsonview.Member) bool {
		return m.IsList() && slices.Contains([]string{"offers", "items", "products", "rows", "data", "catalog"}, text.Word(m.Key))
	})
	if at < 0 && !document.Get("price").IsSet() {
		at = slices.IndexFunc(members, func(m jsonview.Member) bool { return m.IsList() && m.First().IsObject() })
	}
	if at < 0 {
		return document, nil, nil
	}
	for i, m := range members {
		switch is, known := parseHeading(m.Key); {
		case i == at:
		case known && (is.role == supplier || is.role == currency || is.role >= shipping):
			common = append(common, m)
		default:
			ignored = append(ignored, m.Key)
		}
	}
	return members[at].Value, common, ignored
}

func tableOfObjects(list jsonview.Value, common jsonview.Object, said columns.Answers) (*table.Table, error) {
	t := &table.Table{Header: table.Row{Line: max(list.Line, 1)}, Separator: ','}
	at, byWord := map[string]int{}, map[string]int{}
	learn := func(key string) {
		if _, known := at[key]; known {
			return
		}
		column, known := byWord[text.Word(key)]
		if !known {
			column = len(t.Header.Cells)
			byWord[text.Word(key)], t.Header.Cells = column, append(t.Header.Cells, text.Clean(key))
		}
		at[key] = column
	}
	for _, m := range common {
		learn(m.Key)
	}
	for object := range list.Items() {
		for key := range object.Members() {
			learn(key)
		}
		if t.Lines++; len(at) > maxKeys {
			return nil, catalog.TooLarge(object.Line, "256 different keys")
		} else if t.Lines > 2*catalog.MaxOffers {
			break // Reading the rows will name the limit.
		}
	}
	if len(at) == 0 {
		return t, nil
	}
	amounts, defaults := amountColumns(t.Header, said), make([]string, len(t.Header.Cells))
	for _, m := range common {
		defaults[at[m.Key]] = cellOf(m.Value, amounts[at[m.Key]])
	}
	t.Rows = func(yield func(table.Row) bool) {
		cells := make([]string, len(defaults))
		for object := range list.Items() {
			copy(cells, defaults)
			for key, v := range object.Members() {
				if column, known := at[key]; known && v.IsSet() {
					cells[column] = cellOf(v, amounts[column])
				}
			}
			if !object.IsObject() && object.IsSet() {
				cells[0] = cellOf(object, false)
			}
			if filled(cells) > 0 && !yield(table.Row{Line: object.Line, Cells: cells}) {
				return
			}
		}
	}
	return t, nil
}

func tableOfRows(list jsonview.Value, said columns.Answers) *table.Table {
	rowOf := func(v jsonview.Value, amounts []bool) table.Row {
		row := table.Row{Line: v.Line}
		for cell := range v.Items() {
			column := len(row.Cells)
			if row.Malformed = column > maxKeys; row.Malformed {
				break
			}
			row.Cells = append(row.Cells, cellOf(cell, column < len(amounts) && amounts[column]))
		}
		return row
	}
	t := &table.Table{Header: rowOf(list.First(), nil), Separator: ','}
	amounts := amountColumns(t.Header, said)
	t.Lines = strings.Count(list.Raw(), "[")
	t.Rows = func(yield func(table.Row) bool) {
		below := false
		for v := range list.Items() {
			if row := rowOf(v, amounts); below && filled(row.Cells) > 0 && !yield(row) {
				return
			}
			below = true
		}
	}
	return t
}

// amountColumns marks the columns of money. A JSON number there has a decimal point, however the file's strings are written.
func amountColumns(header table.Row, said columns.Answers) []bool {
	amounts := make([]bool, len(header.Cells))
	for i, answer := range said.For(header.Cells) {
		c := newColumn(header.Cells[i], answer, i, i)
		amounts[i] = c.role.isMoney() || c.role == breakPrice || c.role == unread && c.topic() == hint.Price
	}
	return amounts
}

// cellOf returns a value as a cell's text. An object, or a list of objects, stays as written, so that an error can show it.
func cellOf(v jsonview.Value, amount bool) string {
	switch {
	case v.IsObject(), v.IsList() && v.First().IsObject():
		return text.Clean(v.Raw())
	case v.IsList():
		var parts []string
		for part := range v.Items() {
			parts = append(parts, cellOf(part, amount))
		}
		return strings.Join(parts, "; ")
	case amount:
		return v.Amount()
	}
	return v.Text()
}

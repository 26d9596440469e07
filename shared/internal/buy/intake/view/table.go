package view

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A TablePreview shows how a file's columns are read, so that a person can choose otherwise.
type TablePreview struct {
	Name string       `json:"name"`
	Kind columns.Kind `json:"kind" enum:"catalog,list"`
	Line int          `json:"line" doc:"The line of the headings"`
	// Headings, Rows and Columns are empty for a file that is not a table.
	Headings []string          `json:"headings" doc:"Empty if the file is not a table"`
	Rows     [][]string        `json:"rows" doc:"The first rows, each with a cell for every heading"`
	Columns  []ColumnView      `json:"columns"`
	Meanings ColumnMeanings    `json:"meanings"`
	Answers  columns.Answers   `json:"answers" doc:"What was said of the columns, now or earlier"`
	Count    int               `json:"count" doc:"The offers or items that this reading gives"`
	Problems []refusal.Problem `json:"problems" doc:"What stops the file or its first bad rows, besides the questions"`
}

// A ColumnView is one column, and what it is read as.
type ColumnView struct {
	Key      string          `json:"key" doc:"Its name in an answer"`
	Heading  string          `json:"heading"`
	Meaning  string          `json:"meaning"`
	Question *ColumnQuestion `json:"question,omitzero"`
}

// A ColumnQuestion says why a column must be explained.
type ColumnQuestion struct {
	Message string   `json:"message"`
	Samples []string `json:"samples"`
	Choices []string `json:"choices" doc:"Its likeliest meanings, the best first"`
}

// ColumnMeanings lists what a column can mean in each kind of table.
type ColumnMeanings struct {
	Catalog []columns.Meaning `json:"catalog"`
	List    []columns.Meaning `json:"list"`
}

// maxCellShown is the number of characters of a cell that a preview keeps.
const maxCellShown = 120

// OfTable returns the preview of a reading, which is nil for a file that is not a table.
func OfTable(name string, kind columns.Kind, r *columns.Reading) *TablePreview {
	v := &TablePreview{Name: name, Kind: kind, Meanings: ColumnMeanings{Catalog: columns.Catalog.Meanings(), List: columns.List.Meanings()}}
	if r == nil {
		return v
	}
	width := len(r.Header)
	for width > 0 && r.Header[width-1] == "" && !slices.ContainsFunc(r.Rows, func(row []string) bool { return width <= len(row) && row[width-1] != "" }) {
		width--
	}
	v.Line, v.Headings, v.Answers = r.Line, r.Header[:width], r.Answers
	for i, key := range columns.Keys(v.Headings) {
		v.Columns = append(v.Columns, ColumnView{Key: key, Heading: r.Header[i], Meaning: r.Meanings[i]})
	}
	for _, q := range r.Questions {
		for len(v.Columns) <= q.Column { // Its values may begin below the rows that are shown.
			i := len(v.Columns)
			v.Headings, v.Columns = r.Header[:i+1], append(v.Columns, ColumnView{Key: columns.Keys(r.Header)[i], Meaning: r.Meanings[i]})
		}
		v.Columns[q.Column].Question = &ColumnQuestion{Message: r.Problem(q).Message, Samples: q.Samples, Choices: q.Choices}
	}
	for _, row := range r.Rows {
		cells := make([]string, len(v.Columns))
		copy(cells, row)
		for i, cell := range cells {
			if characters := []rune(cell); len(characters) > maxCellShown {
				cells[i] = string(characters[:maxCellShown]) + "…"
			}
		}
		v.Rows = append(v.Rows, cells)
	}
	return v
}

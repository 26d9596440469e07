package intake

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Remembered returns the remembered answers for the file's headings, if there are any.
func (f File) Remembered() (columns.Layout, bool) {
	return remembered(&catalog.Input{Data: f.Data}, f.Defaults.Memory)
}

func remembered(in *catalog.Input, memory columns.Memory) (columns.Layout, bool) {
	if len(memory) == 0 || len(in.Data) > MaxFileBytes {
		return columns.Layout{}, false
	}
	t, err := in.Table(memory.Score)
	if err != nil {
		return columns.Layout{}, false // The file's reader says what is wrong with it.
	}
	return memory[columns.ID(t.Header.Cells)], true
}

// answersFor returns the column answers for reading a file as one kind of table. Given answers override remembered ones.
// The note, if any, tells the user which remembered ones were used.
func (o Options) answersFor(in *catalog.Input, kind columns.Kind) (answers columns.Answers, note string) {
	layout, found := remembered(in, o.Memory)
	if !found || layout.Kind != kind {
		return o.Columns, ""
	}
	answers = layout.With(o.Columns)
	earlier := maps.Clone(answers)
	maps.DeleteFunc(earlier, func(key, _ string) bool { return o.Columns[key] != "" })
	if len(earlier) > 0 {
		note = "An earlier answer for these headings reads " + earlier.String() + "."
	}
	return answers, note
}

// checkAnswers refuses answers that point at no column, since the column that was meant would be misread.
func checkAnswers(answers columns.Answers, reading *columns.Reading) error {
	if len(answers) == 0 {
		return nil
	}
	var problems refusal.Problems
	if reading == nil {
		problems.Add(refusal.Place{}, "Columns are described for this file, and it is not read as a table.", "Check that its headings are spelt as under columns, or remove that.")
		return problems.Err()
	}
	reading.Answers = answers
	headings := slices.DeleteFunc(slices.Clone(reading.Header), func(heading string) bool { return heading == "" })
	for _, key := range answers.Unmatched(reading.Header) {
		remedy := "Its headings are " + strings.Join(headings[:min(len(headings), 40)], ", ") + "."
		if len(headings) == 0 {
			remedy = "The table has no row of headings, so name a column by its place, as in \"column 1\"."
		}
		if near, likely := text.Nearest(key, headings); likely {
			remedy = "Did you mean " + text.Quote(near) + "?"
		}
		problems.Add(refusal.Place{Line: reading.Line}, "There is no column "+text.Quote(key)+", which is described under columns.", remedy)
	}
	return problems.Err()
}

func layoutOf(reading *columns.Reading, ref Ref) []columns.Layout {
	if reading == nil || len(ref.Columns) == 0 {
		return nil
	}
	return []columns.Layout{{Kind: reading.Kind, Headings: reading.Header, Columns: reading.Answers}}
}

package columns

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Reading is how a reader understood a table's columns.
type Reading struct {
	Kind Kind
	// Line and Header are the row that holds the headings.
	Line   int
	Header []string
	// Rows holds the first rows below the header, to show to a person.
	Rows [][]string
	// Meanings gives the name of each column's meaning. It is [Ignore] for one
	// that is not needed, and for one that is still in question.
	Meanings []string
	// Questions is in the order of the columns, with at most one for each.
	Questions []Question
	// Answers are those with which the table was read. Package intake fills them in.
	Answers Answers
}

const (
	rowsShown    = 6
	samplesShown = 3
)

// NewReading returns the reading of a table in which every column is ignored, for a reader to fill in.
func NewReading(kind Kind, t *table.Table) *Reading {
	r := &Reading{Kind: kind, Line: t.Header.Line, Header: detach(t.Header.Cells), Meanings: slices.Repeat([]string{Ignore}, len(t.Header.Cells))}
	for row := range t.Rows {
		if r.Rows = append(r.Rows, detach(row.Cells)); len(r.Rows) == rowsShown {
			break
		}
	}
	return r
}

// detach copies cells, so that keeping them does not keep their whole file in memory.
func detach(cells []string) []string {
	copies := make([]string, len(cells))
	for i, cell := range cells {
		copies[i] = strings.Clone(cell)
	}
	return copies
}

// A Question is about a column that is not understood, and that could change what is bought or paid.
type Question struct {
	// Column counts from 0.
	Column int
	// Why is a whole sentence that says what the column could change.
	Why string
	// Choices are the names of its likeliest meanings, the best first.
	Choices []string
	// Samples are some of its distinct values.
	Samples []string
	// Lines are those of the rows whose reading could change with the answer,
	// in order. Without any, the question is about every row.
	Lines []int
}

// Add notes a row whose reading could change with the answer, and its cell in the column.
func (q *Question) Add(line int, cell string) {
	q.Lines = append(q.Lines, line)
	if len(q.Samples) < samplesShown && cell != "" && !slices.Contains(q.Samples, cell) {
		q.Samples = append(q.Samples, strings.Clone(cell))
	}
}

// Concerns reports whether the answer could change how a line is read.
func (q *Question) Concerns(line int) bool {
	_, found := slices.BinarySearch(q.Lines, line)
	return found || q.Lines == nil
}

// FieldPrefix begins the field of a problem that is a question. The column's key follows it.
const FieldPrefix = "columns."

// Problem returns one of the reading's questions as a problem that names no file.
func (r *Reading) Problem(q Question) refusal.Problem {
	key := Keys(r.Header)[q.Column]
	message := "What does the column " + text.Quote(key) + " mean?"
	if len(q.Samples) > 0 {
		quoted := make([]string, len(q.Samples))
		for i, sample := range q.Samples {
			quoted[i] = text.Quote(sample)
		}
		message += " It holds " + words.List(quoted) + "."
	}
	choices := Offered(q.Choices)
	if len(choices) == 1 {
		choices = []string{"…", Ignore}
	}
	remedy := fmt.Sprintf("Say so beside the file in the request, as columns: {%s: %s}, or with %s.",
		strconv.Quote(key), choices[0], strings.Join(choices[1:], " or "))
	return refusal.Problem{Place: refusal.Place{Line: r.Line, Field: FieldPrefix + key}, Message: strings.TrimSpace(message + " " + q.Why), Remedy: remedy}
}

// Offered returns a question's choices with [Ignore] among them. That comes last, unless it is the likeliest.
func Offered(choices []string) []string {
	others := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == Ignore })
	if slices.Index(choices, Ignore) == 0 {
		return slices.Insert(others, 0, Ignore)
	}
	return append(others, Ignore)
}

// IsQuestion reports whether a problem came from [Reading.Problem].
func IsQuestion(p refusal.Problem) bool { return strings.HasPrefix(p.Field, FieldPrefix) }

// Problems returns the questions that pass a test, or all of them if that is nil, as problems in a file. A nil reading has none.
func (r *Reading) Problems(file string, test func(Question) bool) (problems []refusal.Problem) {
	for i := 0; r != nil && i < len(r.Questions); i++ {
		if test == nil || test(r.Questions[i]) {
			p := r.Problem(r.Questions[i])
			p.File = file
			problems = append(problems, p)
		}
	}
	return problems
}

// InDoubt reports whether the answer to any question could change how a line is read. It is false for a nil reading.
func (r *Reading) InDoubt(line int) bool {
	return r != nil && slices.ContainsFunc(r.Questions, func(q Question) bool { return q.Concerns(line) })
}

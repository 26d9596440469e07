// Package list reads shopping lists: tables, bills of materials, and lines as
// people paste them. It reads on past every fault.
package list

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Limits on a list. Repeats are summed, so the limit on items applies afterwards.
const (
	MaxBytes = 2 << 20
	MaxLines = 20 * doc.MaxItems
	maxName  = 1_000
)

// A List is a file's lines, before they are summed.
type List struct {
	// Format is "lines", "table" or "bom".
	Format  string
	Entries []Entry
	Skipped []SkippedLine
	// Warnings are whole sentences.
	Warnings []string
	// Reading is set for a table.
	Reading *columns.Reading
	// Evident means that it says how many are needed and nothing of prices,
	// so that it is hardly a faulty catalog or some other text.
	Evident bool
	// Narrow means that it is lines, most of which have too few cells for a catalog's.
	Narrow bool
}

// Questions returns a problem, which names no file, for each column that a person must explain.
func (l *List) Questions() (problems []refusal.Problem) {
	if l.Reading != nil {
		for _, q := range l.Reading.Questions {
			problems = append(problems, l.Reading.Problem(q))
		}
	}
	return problems
}

// An Entry is one line that asks for something.
type Entry struct {
	doc.Item
	Line int
	// Whole is the line as one name, where a quantity was taken out of it.
	// It is the better reading if an offer has that very name.
	Whole string
	// Singulars may be what a plural name is listed as.
	Singulars []string
	// Labels are further ways to point at the line, such as its description.
	Labels []string
}

// A SkippedLine asks for nothing.
type SkippedLine struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitzero"`
	Faulty bool   `json:"faulty" doc:"It stops a run that names the list, unlike a heading or a total"`
	// Unwanted names the item of a line that is marked as not needed.
	Unwanted string `json:"-"`
}

// Read reads a list in whichever form its content shows. Its error is a
// refusal with one problem, which names no file.
func Read(data []byte, answers columns.Answers) (*List, error) {
	if len(data) > MaxBytes {
		return nil, tooLarge(0, "2 MiB")
	}
	file, err := table.Open(data)
	if err != nil {
		return nil, err
	}
	l := &List{}
	if t := file.Find(func(cells []string) int { return scoreHeader(cells, answers) }); t != nil {
		err = l.readTable(t, answers)
	} else if table.IsWorkbook(data) {
		err = l.readLines(sheetText(file))
	} else {
		s, _ := text.Decode(data)
		if start := strings.TrimSpace(s); strings.Contains(s, "\x00") || slices.ContainsFunc([]string{"%PDF", "PK\x03", "{", "[{", "[\n", "<"}, func(p string) bool { return strings.HasPrefix(start, p) }) {
			return nil, refuse(refusal.InvalidInput, 0, "The list is neither a table nor lines of text.", "Save it as CSV or XLSX with the columns item and quantity, or write lines such as 2x lantern.")
		}
		err = l.readLines(s)
	}
	if err != nil {
		return nil, err
	}
	if len(l.Entries) == 0 && len(l.Questions()) == 0 && !slices.ContainsFunc(l.Skipped, func(s SkippedLine) bool { return s.Faulty }) {
		return nil, refuse(refusal.InvalidInput, 0, "The list has no items.", "Add a line for each thing that is needed, such as 2x lantern.")
	}
	return l, nil
}

// sheetText returns a sheet with no header as it would be pasted.
func sheetText(file *table.File) string {
	t := file.Find(func(cells []string) int { return min(1, len(filled(cells))) })
	if t == nil {
		return ""
	}
	var b strings.Builder
	line := 1
	write := func(row table.Row) {
		b.WriteString(strings.Repeat("\n", row.Line-line) + strings.Join(filled(row.Cells), "\t"))
		line = row.Line
	}
	write(t.Header)
	for row := range t.Rows {
		write(row)
	}
	return b.String()
}

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

func (l *List) add(e Entry, written string) {
	if slices.ContainsFunc(append([]string{e.Name}, e.AnyOf...), func(name string) bool { return len(name) > maxName }) {
		l.fault(e.Line, written, "A name is longer than the limit of "+doc.Count(maxName, "byte")+".", "Shorten it.")
		return
	}
	l.Entries = append(l.Entries, e)
}

func (l *List) skip(line int, written, reason string) *SkippedLine {
	quoted := text.Quote(written)
	l.Skipped = append(l.Skipped, SkippedLine{Line: line, Text: quoted[1 : len(quoted)-1], Reason: reason})
	return &l.Skipped[len(l.Skipped)-1]
}

func (l *List) fault(line int, written, reason, remedy string) {
	skipped := l.skip(line, written, reason)
	skipped.Remedy, skipped.Faulty = remedy, true
}

func (l *List) checkSize(line int) error {
	if len(l.Entries)+len(l.Skipped) > MaxLines {
		return tooLarge(line, doc.Count(MaxLines, "line"))
	}
	return nil
}

func tooLarge(line int, limit string) error {
	return refuse(refusal.LimitExceeded, line, "The list is past the limit of "+limit+".", "Split it.")
}

func refuse(code refusal.Code, line int, message, remedy string) error {
	e := refusal.New(code, "The list cannot be read.")
	e.Problems = []refusal.Problem{{Place: refusal.Place{Line: line}, Message: message, Remedy: remedy}}
	return e
}

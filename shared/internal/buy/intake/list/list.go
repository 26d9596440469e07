// Package list reads shopping lists: tables, bills of materials and pasted lines. It collects every fault instead of stopping
// at the first.
package list

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Limits on a list. Repeats are summed, so the limit on items applies afterwards.
const (
	MaxBytes = 2 << 20
	MaxLines = 20 * doc.MaxItems
	maxName  = doc.MaxName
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
	// Evident means that it is clearly a list, and no faulty catalog or other text: it has quantities and no prices, or it is a
	// bill of materials.
	Evident bool
	// Narrow means that it is plain lines, most with too few cells for a catalog.
	Narrow bool
	// Uncounted means that it has no prices, and a question about a column that is probably the quantity.
	Uncounted bool
	// Totalled means that a row sums up the others.
	Totalled bool

	// total is the heading, in quotes, of a column of totals for several boards.
	total string
}

// Questions returns a problem, which names no file, for each column that a person must explain.
func (l *List) Questions() []refusal.Problem { return l.Reading.Problems("", nil) }

// TotalNote says which quantities are used if the list has both totals and quantities for one board. times is the request's
// multiplier, or 0.
func (l *List) TotalNote(times int64) string {
	switch {
	case l.total == "":
		return ""
	case times == 0:
		return "The quantities are the totals under " + l.total + ". If the request gives a number of boards as times, what one board takes is multiplied instead."
	}
	return "What one board takes is multiplied by " + words.Number(int(times)) + ", and the totals under " + l.total + " are not used."
}

// An Entry is a line that asks for an item.
type Entry struct {
	doc.Item
	Line int
	// Whole is the line as one name, where a quantity was taken out of it.
	// It is the better reading if an offer has that very name.
	Whole string
	// Singulars are the singular forms that a catalog may use for a plural name.
	Singulars []string
	// Labels are other names by which the line can be skipped, such as its description.
	Labels []string
	// PerBoard is how many one board takes, where Quantity is the total for several boards.
	PerBoard int64
	// Extra is added once, however many boards there are: spares, less what is at hand.
	Extra int64
	// Detail is the size, footprint or the like that its name leaves out, if it has no part number.
	Detail string
}

// Needed returns how many to buy. times is the request's multiplier, or 0.
func (e *Entry) Needed(times int64) int64 {
	if times == 0 {
		return max(0, e.Quantity+e.Extra)
	}
	return max(0, cmp.Or(e.PerBoard, e.Quantity)*times+e.Extra)
}

// A SkippedLine is a line that gave no item.
type SkippedLine struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitzero"`
	Faulty bool   `json:"faulty" doc:"It stops a run that names the list, unlike a heading or a total"`
	// Unwanted names the item of a line that is marked as not needed.
	Unwanted string `json:"-"`
	// Names are the ways to skip a line whose quantity is faulty.
	Names []string `json:"-"`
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
	var s string
	if table.IsWorkbook(data) {
		s = sheetText(file)
	} else {
		s, _ = text.Decode(data)
	}
	t := file.Find(func(cells []string) int { return scoreHeader(cells, answers) })
	if t == nil && !table.IsWorkbook(data) && isOtherFormat(s) {
		return nil, refuse(refusal.InvalidInput, 0, "The list is neither a table nor lines of text.", "Save it as CSV or XLSX with the columns item and quantity, or write lines such as 2x lantern.")
	}
	if t == nil {
		t = findByShape(file, s, answers)
	}
	l := &List{}
	if t != nil {
		err = l.readTable(t.PastPlaceholders(), answers)
	} else {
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

func isOtherFormat(s string) bool {
	start := strings.TrimSpace(s)
	return strings.Contains(s, "\x00") || slices.ContainsFunc([]string{"%PDF", "PK\x03", "{", "[{", "[\n", "<"}, func(p string) bool { return strings.HasPrefix(start, p) })
}

// sheetText returns a sheet with no header as it would be pasted.
func sheetText(file *table.File) string {
	var b strings.Builder
	line := 1
	for _, t := range file.Candidates() {
		for row := range t.Rows {
			b.WriteString(strings.Repeat("\n", row.Line-line) + strings.Join(filled(row.Cells), "\t"))
			line = row.Line
		}
	}
	return b.String()
}

func filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

func (l *List) add(e Entry, written string) {
	if slices.ContainsFunc(append([]string{e.Name}, e.AnyOf...), func(name string) bool { return len(name) > maxName }) {
		l.fault(e.Line, written, "A name is longer than the limit of "+words.Count(maxName, "byte")+".", "Shorten it.")
		return
	}
	l.Entries = append(l.Entries, e)
}

func (l *List) skip(line int, written, reason string) *SkippedLine {
	quoted := text.Quote(written)
	l.Skipped = append(l.Skipped, SkippedLine{Line: line, Text: quoted[1 : len(quoted)-1], Reason: reason})
	return &l.Skipped[len(l.Skipped)-1]
}

func (l *List) fault(line int, written, reason, remedy string) *SkippedLine {
	skipped := l.skip(line, written, reason)
	skipped.Remedy, skipped.Faulty = remedy, true
	return skipped
}

func (l *List) checkSize(line int) error {
	if len(l.Entries)+len(l.Skipped) > MaxLines {
		return tooLarge(line, words.Count(MaxLines, "line"))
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

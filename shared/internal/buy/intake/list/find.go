package list

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// findByShape finds a table in a file with no known header, or returns nil if the file is plain lines. s is the file as text. A
// table with no header row gets blank headings.
func findByShape(file *table.File, s string, answers columns.Answers) *table.Table {
	if t := table.Find(tabbed(s), func(cells []string) int { return scoreHeader(cells, answers) }); t != nil {
		return t
	}
	var best shape
	for _, t := range file.Candidates() {
		if next := shapeOf(t); next.regular > best.regular || next.regular == best.regular && next.width > best.width {
			best = next
		}
	}
	if best.regular == 0 {
		return nil
	}
	// People who type a list put a space after each comma, and programs do not.
	typed := best.Separator == ',' && best.Sheet == "" && 2*strings.Count(s, ", ") > strings.Count(s, ",")
	if best.hasHeader(typed) || table.IsPlaceholder(best.rows[best.first].Cells) {
		return best.from(best.rows[best.first], best.first+1)
	}
	if len(answers) > 0 || !best.isLines(typed) {
		return best.from(table.Row{Line: best.rows[best.first].Line, Cells: make([]string, best.width)}, best.first)
	}
	return nil
}

// scoreHeader rates a row as a header. It needs several headings, of which one names the item or the quantity. A row that
// contains a number needs stronger evidence, and loses a tie.
func scoreHeader(cells []string, answers columns.Answers) (score int) {
	seen, headings, telling := map[role]bool{}, 0, false
	var numbers []string
	var counted, labelled bool
	for _, cell := range cells {
		if cell == "" {
			continue
		}
		answer := role(answers.Of(cell))
		if word := text.Word(cell); answer == unknown && word != "" && word != "x" && strings.Trim(word, "0123456789x") == "" {
			numbers, headings = append(numbers, cell), headings+1
			continue
		}
		r := cmp.Or(answer, roleIn(cell))
		// "lantern, qty 2" is a line, and no header.
		counts := (r == quantity || r == total || r == references) && !hasDigit(cell) && !among(looseQuantities, keyword(cell))
		headings, telling = headings+1, telling || counts || answer != unknown || slices.Contains(namingRoles, r)
		counted, labelled = counted || counts, labelled || strings.HasSuffix(cell, ":")
		// Roles count once, or a row of retailers' names above the header would beat it.
		if r != unknown && !seen[r] {
			seen[r], score = true, score+1
		}
		if answer != unknown {
			score++
		}
	}
	if !telling || headings < 2 {
		return 0
	}
	if numbers == nil {
		return 2 * score
	}
	named := seen[item] || seen[title] || seen[mpn] || seen[description]
	onlyYears := !slices.ContainsFunc(numbers, func(cell string) bool { return !table.IsYear(cell) })
	if !labelled && (counted && (named || seen[rating] || seen[code]) || onlyYears && named) {
		return 2*score - 1
	}
	return 0
}

// A shape is what the first rows of a file look like when they are cut at one separator.
type shape struct {
	*table.Table
	rows []table.Row
	// first is the position of the first row with several cells. regular counts the rows from there that fit a table, and is 0
	// if there is none. width is the most cells in a row.
	first, regular, width int
}

const rowsSampled = 200

func shapeOf(t *table.Table) shape {
	s := shape{Table: t}
	widths := map[int]int{}
	for row := range t.Rows {
		if row.Cells = slices.Clone(row.Cells); len(filled(row.Cells)) > 1 {
			widths[len(row.Cells)]++
			s.regular, s.width = s.regular+1, max(s.width, len(row.Cells))
		} else if s.regular == 0 {
			s.first++
		}
		if s.rows = append(s.rows, row); len(s.rows) == rowsSampled {
			break
		}
	}
	// A workbook's rows leave out their last blank cells, and a text's rows are all of one width.
	if t.Sheet == "" {
		s.regular = 0
		for _, count := range widths {
			s.regular = max(s.regular, count)
		}
	}
	if 3*s.regular < 2*(len(s.rows)-s.first) || s.first > s.regular+3 {
		s.regular = 0
	}
	return s
}

// columnsWith returns the columns in which most rows, from a position on, have a cell that passes a test.
func (s shape) columnsWith(from int, test func(cell string) bool) (found []int) {
	for column := range s.width {
		passed := 0
		for _, row := range s.rows[from:] {
			if test(row.Cell(column)) {
				passed++
			}
		}
		if 2*passed > len(s.rows)-from {
			found = append(found, column)
		}
	}
	return found
}

func isNumber(cell string) bool {
	return hasDigit(cell) && hint.OfCell(cell, "point").IsAmount()
}

// hasHeader reports whether the first row is words that stand above a column of numbers or of designators.
func (s shape) hasHeader(typed bool) bool {
	first := s.rows[s.first]
	if slices.ContainsFunc(first.Cells, func(cell string) bool { return isNumber(cell) && !table.IsYear(cell) || isUsualDesignators(cell) }) {
		return false
	}
	below := slices.Concat(s.columnsWith(s.first+1, isNumber), s.columnsWith(s.first+1, isUsualDesignators))
	return slices.ContainsFunc(below, func(column int) bool {
		// A typed "tent, large" above "lantern, 2" is a line like the others.
		return first.Cell(column) != "" && !table.IsYear(first.Cell(column)) && (!typed || s.width > 2 || hint.OfHeading(first.Cell(column)) == hint.Quantity)
	})
}

// isLines reports whether rows with no header are lines such as "lantern, 2", which [Parse] reads right.
func (s shape) isLines(typed bool) bool {
	numbers, designated := s.columnsWith(s.first, isNumber), s.columnsWith(s.first, isUsualDesignators)
	used := s.columnsWith(s.first, func(cell string) bool { return cell != "" })
	switch {
	case len(numbers) == 0:
		return typed || s.regular < 2 || len(designated) == 0 && s.width < 3
	case len(used) > 2:
		return typed && len(numbers) == 1 && (numbers[0] == 0 || numbers[0] == s.width-1)
	case s.Separator != ',' || s.Sheet != "":
		return s.Separator != '|'
	}
	return typed || !slices.ContainsFunc(s.rows[s.first:], func(row table.Row) bool {
		name, _ := split(strings.Join(row.Cells, ","))
		// The comma of "1,5 l milk" is a decimal mark.
		return name == "" && len(row.Cells) > 1 && !strings.Contains(row.Cells[1], " ")
	})
}

func (s shape) from(header table.Row, position int) *table.Table {
	t := *s.Table
	t.Header, t.Above = header, s.rows[:s.first]
	t.Rows = func(yield func(table.Row) bool) {
		passed := 0
		for row := range s.Rows {
			if passed++; passed > position && !yield(row) {
				return
			}
		}
	}
	return &t
}

// An aligned table has its header within this many lines of the start, and at most this many columns.
const (
	alignedHeaderLines = 20
	alignedColumns     = 40
)

// phrase matches words that single spaces join.
var phrase = regexp.MustCompile(`\S+(?: \S+)*`)

// tabbed converts a table aligned with spaces, as Eagle writes, to tab-separated text with the same line numbers. It returns ""
// for any other text.
func tabbed(s string) string {
	var b strings.Builder
	var starts []int
	number := 0
	for line := range strings.Lines(s) {
		number++
		line = strings.TrimRight(line, " \n")
		if starts == nil && number > alignedHeaderLines || number > 2*MaxLines {
			return ""
		}
		if starts == nil {
			starts = headingStarts(line)
		}
		b.WriteString(strings.Join(cutAt(line, starts), "\t") + "\n")
	}
	if starts == nil {
		return ""
	}
	return b.String()
}

// headingStarts returns the position of each heading in a line, in characters, or nil if the line is no header.
func headingStarts(line string) (starts []int) {
	if len(line) > 2_000 || strings.Contains(line, "\t") {
		return nil
	}
	for _, at := range phrase.FindAllStringIndex(line, -1) {
		heading, start := line[at[0]:at[1]], utf8.RuneCountInString(line[:at[0]])
		words := strings.Fields(heading)
		// Only one space separates two headings if the first fills its column, as in "Qty Value".
		if roleIn(heading) != unknown || slices.ContainsFunc(words, func(word string) bool { return roleIn(word) == unknown }) {
			words = []string{heading}
		}
		for _, word := range words {
			starts, start = append(starts, start), start+utf8.RuneCountInString(word)+1
		}
	}
	if len(starts) > alignedColumns || !strings.Contains(line, "  ") || scoreHeader(cutAt(line, starts), nil) < 2 {
		return nil
	}
	return starts
}

// cutAt cuts a line into cells. A word that runs on into the next column stays whole.
func cutAt(line string, starts []int) (cells []string) {
	if phrases := phrase.FindAllString(line, len(starts)+1); len(phrases) == len(starts) {
		return phrases
	}
	runes, from := []rune(line), 0
	for _, to := range starts[min(1, len(starts)):] {
		to = min(max(to, from), len(runes))
		for to > from && to < len(runes) && runes[to-1] != ' ' && runes[to] != ' ' {
			to++
		}
		cells, from = append(cells, strings.TrimSpace(string(runes[from:to]))), to
	}
	return append(cells, strings.TrimSpace(string(runes[from:])))
}

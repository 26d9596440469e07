package list

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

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

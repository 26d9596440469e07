package list

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// maxDescription is the length in bytes past which no further words are added to a description.
const maxDescription = 200

type part struct {
	Entry
	// row is its position in the grid, and number is its first part number, or "".
	row    int
	number string
	// words are its title, value and description.
	words []string
}

// valueShape matches a value such as 220, 4k7, 100n or "10uF 50V".
var valueShape = regexp.MustCompile(`^\d{1,3}(?:[.,]\d+)? ?(?i:[pnuµμmkr]?\d?(?:f|h|hz|Ω|ohms?)?)(?: .*)?$`)

// isNumbered reports whether a part has a number that says which one it is. Some lists put a mere value under that heading.
func (p *part) isNumbered() bool { return p.number != "" && !valueShape.MatchString(p.number) }

type namer struct {
	*grid
	parts []part
	// The columns in some roles, which every row needs.
	items, mpns, titles, codes, others, values, described, details []*column
	// placeholders holds, folded, the words that stand where different parts have no number.
	placeholders map[string]bool
	// summed holds the groups of parts that would be summed, once [namer.splits] has needed them.
	summed [][]*part
}

func (g *grid) newNamer() *namer {
	n := &namer{
		grid: g, items: g.with(item), mpns: g.with(mpn), titles: g.with(title), codes: g.with(code), others: g.with(anyOf),
		values: g.with(rating), described: g.with(rating, description), details: g.with(detail), placeholders: map[string]bool{},
	}
	n.findPlaceholders()
	for i := range g.rows {
		n.parts = append(n.parts, n.partOf(i))
	}
	return n
}

// findPlaceholders detects placeholders in any language: text unlike a part number that stands beside different descriptions.
func (n *namer) findPlaceholders() {
	beside := map[string]string{}
	numbered, named := slices.Concat(n.mpns, n.codes), slices.Concat(n.items, n.titles, n.described)
	for i := range n.rows {
		for _, cell := range cellsAt(i, numbered) {
			if words := cellsAt(i, named); words != nil && hasOnlyWordsAndSizes(cell) {
				cell, said := text.Fold(cell), text.Fold(strings.Join(words, " "))
				beside[cell] = cmp.Or(beside[cell], said)
				n.placeholders[cell] = n.placeholders[cell] || beside[cell] != said
			}
		}
	}
}

// hasOnlyWordsAndSizes reports whether a cell is such as "SMD 0603".
func hasOnlyWordsAndSizes(cell string) bool {
	return !slices.ContainsFunc(strings.Fields(cell), func(word string) bool { return hasDigit(word) && !slices.Contains(strings.Split(chipSizes, "|"), word) })
}

func (n *namer) isPlaceholder(cell string) bool {
	return placeholder.MatchString(cell) || n.placeholders[text.Fold(cell)] || webAddress.MatchString(cell) || notFitted.MatchString(cell)
}

// numbersAt returns a row's part numbers in some columns. A cell may hold several, as "A1 or B2" does.
func (n *namer) numbersAt(row int, from []*column) (numbers []string) {
	for _, cell := range slices.DeleteFunc(cellsAt(row, from), n.isPlaceholder) {
		several := listSeparator.Split(cell, -1)
		if slices.ContainsFunc(several, func(s string) bool { return !isPartNumber(s) }) {
			several = []string{cell}
		}
		numbers = append(numbers, several...)
	}
	return numbers
}

// partOf names a row. A value or a description is too loose to buy by, and serves only a row with nothing else.
func (n *namer) partOf(row int) part {
	mpns, codes, titles := n.numbersAt(row, n.mpns), n.numbersAt(row, n.codes), cellsAt(row, n.titles)
	p := part{row: row, number: cmp.Or(slices.Concat(mpns, codes)...), words: slices.Concat(titles, cellsAt(row, n.described))}
	names := slices.Concat(cellsAt(row, n.items), mpns)
	if mpns == nil {
		names = append(names, titles...)
	}
	// "Capacitor" is no name to buy by without its value.
	if values := cellsAt(row, n.values); p.number == "" && len(names) > 0 && titles != nil && names[0] == titles[0] && values != nil {
		names[0] = joinNew("", []string{names[0], values[0]})
	}
	if names = append(names, codes...); len(names) == 0 && len(p.words) > 0 {
		names = []string{p.words[0]}
	}
	// An address names only a row that has nothing better.
	if better := slices.DeleteFunc(slices.Concat(names, p.words), webAddress.MatchString); len(better) > 0 && webAddress.MatchString(names[0]) {
		if names = slices.DeleteFunc(names, webAddress.MatchString); len(names) == 0 {
			names = better[:1]
		}
	}
	for _, cell := range slices.DeleteFunc(cellsAt(row, n.others), n.isPlaceholder) {
		names = append(names, splitNames(cell)...)
	}
	switch r := &n.rows[row]; {
	case len(names) > 0:
	case r.label != "":
		names = []string{r.label}
	case r.designators != nil && lettersOf(r.designators[0]) == "R" && slices.Contains(cellsAt(row, slices.Concat(n.mpns, n.codes)), "0"):
		names = []string{"0"} // It is a zero-ohm resistor, and no placeholder.
	}
	if details := n.detailsAt(row); len(names) == 0 && details != nil && n.rows[row].designators != nil {
		names = []string{strings.Join(details, ", ")}
	}
	if len(names) > 0 {
		p.Name, p.AnyOf = names[0], names[1:]
	}
	p.Line, p.Labels, p.References = n.rows[row].Line, slices.Clone(p.words), n.rows[row].designators
	return p
}

// detailAt returns a cell as it reads in a name. KiCad puts its library before a footprint or a symbol.
func detailAt(row int, c *column) string {
	if library, name, found := strings.Cut(c.cells[row], ":"); found && c.role == detail && name != "" && !strings.Contains(library, " ") && name[0] > '9' {
		return name
	}
	return c.cells[row]
}

func (n *namer) detailsAt(row int) (details []string) {
	for _, c := range n.details {
		if cell := detailAt(row, c); cell != "" {
			details = append(details, cell)
		}
	}
	return details
}

// describe fills in a part's Description, with whatever the row says that its name does not.
func (n *namer) describe(p *part) {
	words := p.words
	if details := n.detailsAt(p.row); p.number == "" {
		words = slices.Concat([]string{p.Name}, words, details)
		p.Detail = joinNew(p.Name, details)
	}
	if p.Description = joinNew("", words); text.Fold(p.Description) == text.Fold(p.Name) {
		p.Description = ""
	}
	if p.Description != "" {
		p.Labels = append(p.Labels, p.Description)
	}
}

// joinNew joins phrases with commas, leaving out any that known or an earlier phrase already contains.
func joinNew(known string, phrases []string) string {
	var kept []string
	said := ", " + text.Fold(known) + ", "
	for _, phrase := range phrases {
		folded := text.Fold(phrase)
		if len(said)+len(phrase) > len(known)+maxDescription && kept != nil || len(phrase) > maxName || strings.Contains(said, " "+folded+",") || strings.Contains(said, " "+folded+" ") {
			continue
		}
		kept, said = append(kept, phrase), said+folded+", "
	}
	return strings.Join(kept, ", ")
}

func (n *namer) repeats(c *column) bool {
	repeated := 0
	for i, cell := range c.cells {
		if p := n.parts[i]; cell != "" && (cell == p.Name || slices.Contains(p.AnyOf, cell) || slices.Contains(p.words, cell)) {
			repeated++
		}
	}
	return most(repeated, c.filled)
}

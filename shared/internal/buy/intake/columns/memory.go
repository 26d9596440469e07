package columns

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Layout is a person's answers, saved for every table with these headings.
type Layout struct {
	Kind     Kind     `json:"kind" enum:"catalog,list"`
	Headings []string `json:"headings" minItems:"1" maxItems:"300"`
	Columns  Answers  `json:"columns" doc:"Meanings by heading, as under columns in a request"`
}

// ID identifies a header, ignoring the case and the spacing of its headings.
func ID(header []string) string {
	folded := make([]string, len(header))
	for i, heading := range header {
		folded[i] = fold(heading)
	}
	return string(canon.Sum([]byte(strings.TrimRight(strings.Join(folded, "\n"), "\n"))))[:16]
}

// A Memory holds layouts by their [ID].
type Memory map[string]Layout

// Score rates a row as a header: 1 if its layout is remembered, and else 0.
func (m Memory) Score(cells []string) int {
	if _, found := m[ID(cells)]; found {
		return 1
	}
	return 0
}

// Suggest returns the answers of the layout that shares the most headings with a header, as far as
// they apply to it, or nil if no layout is nearly the same. They are for a person to check.
func (m Memory) Suggest(kind Kind, header []string) (best Answers) {
	has := map[string]bool{}
	for _, heading := range header {
		has[fold(heading)] = heading != ""
	}
	most := 0
	for _, id := range slices.Sorted(maps.Keys(m)) {
		layout, shared, answers := m[id], 0, Answers{}
		for i, meaning := range layout.Columns.For(layout.Headings) {
			if heading := layout.Headings[i]; has[fold(heading)] {
				if shared++; meaning != "" {
					answers[heading] = meaning
				}
			}
		}
		// Nearly the same is three headings in four.
		if layout.Kind == kind && len(answers) > 0 && shared > most && 4*shared >= 3*max(len(header), len(layout.Headings)) {
			most, best = shared, answers
		}
	}
	return best
}

// With returns the layout's answers, overridden by newer ones.
func (l Layout) With(newer Answers) Answers {
	both, given := Answers{}, newer.For(l.Headings)
	keys := Keys(l.Headings)
	for i, meaning := range l.Columns.For(l.Headings) {
		// An old answer is dropped when a newer one gives its meaning to another column.
		if meaning != "" && given[i] == "" && (meaning == Ignore || !slices.Contains(given, meaning)) {
			both[keys[i]] = meaning
		}
	}
	maps.Copy(both, newer)
	return both
}

// String returns the answers for people, as in: "Case Pack" as pack, "Notes" as ignore.
func (a Answers) String() string {
	var said []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		said = append(said, text.Quote(key)+" as "+a[key])
	}
	return strings.Join(said, ", ")
}

// Check refuses a layout that could not be used to read a file.
func (l Layout) Check() error {
	var problems refusal.Problems
	if l.Kind != Catalog && l.Kind != List {
		problems.Add(refusal.Place{Field: "kind"}, "The kind of table is "+text.Quote(string(l.Kind))+".", "Write catalog or list.")
		return problems.Err()
	}
	if strings.Join(l.Headings, "") == "" {
		problems.Add(refusal.Place{Field: "headings"}, "The table has no headings by which to remember it.", "Put a row of headings above its first row.")
	}
	for _, key := range l.Columns.Unmatched(l.Headings) {
		problems.Add(refusal.Place{Field: "columns"}, "There is no column "+text.Quote(key)+".", "Spell it as the table does.")
	}
	l.Columns.check(&problems, l.Kind)
	return problems.Err()
}

// Check refuses the meanings that none of the given kinds of table has.
func (a Answers) Check(kinds ...Kind) error {
	var problems refusal.Problems
	a.check(&problems, kinds...)
	return problems.Err()
}

func (a Answers) check(problems *refusal.Problems, kinds ...Kind) {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if !slices.ContainsFunc(kinds, func(k Kind) bool { return k.Knows(a[key]) }) {
			message, remedy := kinds[0].Unknown(a[key])
			problems.Add(refusal.Place{Field: "columns"}, message, remedy)
		}
	}
}

// Package columns describes how a table's columns are read, for both catalogs and
// lists: the meaning of each, a reader's questions, and a person's answers.
package columns

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Kind says what a table is.
type Kind string

// The kinds of table.
const (
	Catalog Kind = "catalog"
	List    Kind = "list"
)

// A Meaning is one thing that a column can be said to hold.
type Meaning struct {
	Name  string `json:"name" doc:"As it is written under columns in a request"`
	Label string `json:"label" doc:"The same in plain words"`
}

// Ignore is the meaning of a column from which nothing is to be read.
const Ignore = "ignore"

// Meanings returns all that a column of this kind of table can mean.
func (k Kind) Meanings() []Meaning {
	if k == List {
		return listMeanings
	}
	return catalogMeanings
}

// Knows reports whether a column of this kind of table can have a meaning.
func (k Kind) Knows(meaning string) bool {
	return slices.ContainsFunc(k.Meanings(), func(m Meaning) bool { return m.Name == meaning })
}

// Keys returns the name by which an answer refers to each column of a header. That is
// its heading, or "column 3" if the heading is blank or repeats an earlier one.
func Keys(header []string) []string {
	keys, seen := make([]string, len(header)), map[string]bool{"": true}
	for i, heading := range header {
		if keys[i] = heading; seen[fold(heading)] {
			keys[i] = position(i)
		}
		seen[fold(heading)] = true
	}
	return keys
}

func position(column int) string { return "column " + strconv.Itoa(column+1) }

// fold returns the form that headings share when they differ only in case and spacing.
func fold(heading string) string { return strings.Join(strings.Fields(text.Fold(heading)), " ") }

// Answers map the [Keys] of columns to the names of meanings. Any column may also be referred to by its position, as "column 3".
type Answers map[string]string

// Of returns the answer for a heading, or "". A reader uses it to recognise a
// header in which it knows no heading of its own.
func (a Answers) Of(heading string) string {
	if len(a) == 0 || heading == "" || len(heading) > maxHeading {
		return ""
	}
	heading = fold(heading)
	for key, meaning := range a {
		if fold(key) == heading {
			return meaning
		}
	}
	return ""
}

// maxHeading is the longest cell, in bytes, that is taken for a heading.
const maxHeading = 300

// For returns the answer for each column of a header, or "" where there is none.
func (a Answers) For(header []string) []string {
	meanings := make([]string, len(header))
	if len(a) == 0 {
		return meanings
	}
	folded := make(map[string]string, len(a))
	for key, meaning := range a {
		folded[fold(key)] = meaning
	}
	for i, key := range Keys(header) {
		if meanings[i] = folded[position(i)]; meanings[i] == "" {
			meanings[i] = folded[fold(key)]
		}
	}
	return meanings
}

// Unmatched returns, sorted, the keys that match no column of a header.
func (a Answers) Unmatched(header []string) (unmatched []string) {
	known := map[string]bool{}
	for i, key := range Keys(header) {
		known[fold(key)], known[position(i)] = true, true
	}
	for key := range a {
		if !known[fold(key)] {
			unmatched = append(unmatched, key)
		}
	}
	slices.Sort(unmatched)
	return unmatched
}

// Unknown returns the message and the remedy for a meaning that this kind of table does not have.
func (k Kind) Unknown(meaning string) (message, remedy string) {
	var names []string
	for _, m := range k.Meanings() {
		names = append(names, m.Name)
	}
	message = "A " + string(k) + "'s column cannot mean " + text.Quote(meaning) + "."
	if near, likely := text.Nearest(meaning, names); likely {
		return message, "Did you mean " + near + "?"
	}
	return message, "Choose among " + strings.Join(names, ", ") + "."
}

// Label returns a meaning in plain words.
func (k Kind) Label(meaning string) string {
	for _, m := range k.Meanings() {
		if m.Name == meaning {
			return m.Label
		}
	}
	return meaning
}

// MeaningName returns a meaning's name from the way that somebody wrote it, such as "Min Quantity".
func MeaningName(written string) string { return strings.ReplaceAll(fold(written), " ", "_") }

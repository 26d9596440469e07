package table

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Layout knows a format's columns by their headings.
type Layout struct {
	fields  int
	fieldOf map[string]int
}

// NewLayout takes each field's headings, separated by "|". A field is identified by its
// index. Case, punctuation and a note in brackets are ignored.
func NewLayout(headings ...string) Layout {
	l := Layout{fields: len(headings), fieldOf: map[string]int{}}
	for field, list := range headings {
		for heading := range strings.SplitSeq(list, "|") {
			l.fieldOf[text.Word(heading)] = field
		}
	}
	return l
}

// Field returns the field that a heading names.
func (l Layout) Field(heading string) (field int, ok bool) {
	if heading == "" || len(heading) > 300 {
		return 0, false
	}
	name, _ := Split(heading)
	field, ok = l.fieldOf[name]
	return field, ok
}

// Locate returns each field's first column in a header, or -1.
func (l Layout) Locate(header []string) []int {
	at := slices.Repeat([]int{-1}, l.fields)
	for column, heading := range header {
		if field, ok := l.Field(heading); ok && at[field] < 0 {
			at[field] = column
		}
	}
	return at
}

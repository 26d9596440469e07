package search

import (
	"slices"
	"strings"
)

// A Prefilter quickly rules out the queries for which a title cannot be a sure fit, without parsing the title.
type Prefilter struct{ patterns map[wordStart][]pattern }

type wordStart [4]byte

func startOf(word string) (s wordStart) {
	copy(s[:], word)
	return s
}

// A pattern passes the titles that have a word for each first letter in the bit set initials.
type pattern struct {
	id       int
	initials uint32
}

// Add adds a query under an id. A title passes if it has the start of the head noun, and the first letters of the other nouns.
func (s *Prefilter) Add(q *Query, id int) {
	if s.patterns == nil {
		s.patterns = map[wordStart][]pattern{}
	}
	for i := range q.terms {
		t := &q.terms[i]
		// The head noun may be written together with the word before it.
		if i != q.head && (i != q.head-1 || t.kind != noun) {
			continue
		}
		m := pattern{id: id}
		for j := range q.terms {
			if q.terms[j].kind == noun && j != q.head {
				m.initials |= 1 << (q.terms[j].text[0] % 32)
			}
		}
		words := []string{t.text, t.text + "s", t.stem, t.stem + "s"}
		if i == q.head-1 {
			words = []string{t.text + q.terms[q.head].text}
		}
		for _, word := range words {
			if start := startOf(word); !slices.Contains(s.patterns[start], m) {
				s.patterns[start] = append(s.patterns[start], m)
			}
		}
	}
}

// Pass appends the numbers of the queries for which a title passes. A number may come more than once.
func (s *Prefilter) Pass(ids []int, title string) []int {
	if len(s.patterns) == 0 {
		return ids
	}
	title = strings.ToLower(plain(title))
	var initials uint32
	var met [maxTerms][]pattern
	n := 0
	for at := 0; at < len(title) && n < len(met); at++ {
		from := at
		for at < len(title) && (isLetter(title[at]) || isDigit(title[at]) || title[at] >= 0x80) {
			at++
		}
		if at > from {
			initials |= 1 << (title[from] % 32)
			if met[n] = s.patterns[startOf(title[from:at])]; met[n] != nil {
				n++
			}
		}
	}
	for _, patterns := range met[:n] {
		for _, m := range patterns {
			if m.initials&initials == m.initials {
				ids = append(ids, m.id)
			}
		}
	}
	return ids
}

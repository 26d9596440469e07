package search

import (
	"slices"
	"strings"
)

// A Sieve tells which of many queries a title could be a sure fit for, far more quickly than reading the title would.
type Sieve struct{ meshes map[wordStart][]mesh }

// A wordStart is the first few letters of a word.
type wordStart [4]byte

func startOf(word string) (s wordStart) {
	copy(s[:], word)
	return s
}

// A mesh passes the titles that have a word with each of some first letters, of which initials has a bit each.
type mesh struct {
	id       int
	initials uint32
}

// Add adds a query under a number. A title passes if it has the start of the query's thing, and the first letters of its other nouns.
func (s *Sieve) Add(q *Query, id int) {
	if s.meshes == nil {
		s.meshes = map[wordStart][]mesh{}
	}
	for i := range q.terms {
		t := &q.terms[i]
		// The thing may be written together with the word before it.
		if i != q.head && (i != q.head-1 || t.kind != noun) {
			continue
		}
		m := mesh{id: id}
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
			if start := startOf(word); !slices.Contains(s.meshes[start], m) {
				s.meshes[start] = append(s.meshes[start], m)
			}
		}
	}
}

// Pass appends the numbers of the queries for which a title passes. A number may come more than once.
func (s *Sieve) Pass(ids []int, title string) []int {
	if len(s.meshes) == 0 {
		return ids
	}
	title = strings.ToLower(plain(title))
	var initials uint32
	var met [maxTerms][]mesh
	n := 0
	for at := 0; at < len(title) && n < len(met); at++ {
		from := at
		for at < len(title) && (isLetter(title[at]) || isDigit(title[at]) || title[at] >= 0x80) {
			at++
		}
		if at > from {
			initials |= 1 << (title[from] % 32)
			if met[n] = s.meshes[startOf(title[from:at])]; met[n] != nil {
				n++
			}
		}
	}
	for _, meshes := range met[:n] {
		for _, m := range meshes {
			if m.initials&initials == m.initials {
				ids = append(ids, m.id)
			}
		}
	}
	return ids
}

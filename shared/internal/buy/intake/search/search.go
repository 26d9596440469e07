// Package search scores how well a product's title fits what somebody asks for.
// A run never uses it to choose what to buy.
//
// It allows for word order, plurals, abbreviations, compounds, units and accessories by general rules of
// language, and knows no product. The head noun is the word that names the product, such as "peg" in "tent peg".
package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

// maxWanted bounds the terms of a query, and so the work for each offer.
const maxWanted = 16

// A Title is an offer's names, split into terms.
type Title struct {
	terms []term
	// capitals means that it has no word in lower case. Such titles put the head noun first, as in PEN BALLPT BLU.
	capitals bool
	// cut means that it was too long to be read to its end.
	cut bool
}

// NewTitle reads an offer's title and variant. Its other names can be found too, but never give the head noun.
func NewTitle(title, variant string, others ...string) *Title {
	t := new(Title)
	t.read(title, variant, others...)
	return t
}

func (t *Title) read(title, variant string, others ...string) {
	t.terms = appendTerms(t.terms[:0], title)
	t.capitals = !slices.ContainsFunc(t.terms, func(w term) bool { return w.kind == noun && !w.shortened })
	if variant != "" {
		t.terms = appendTerms(t.terms, variant)
	}
	own := len(t.terms)
	t.cut = len(title) > maxNameBytes || len(variant) > maxNameBytes || own >= maxTerms-4
	for i, name := range others {
		if name != "" && name != title && !slices.Contains(others[:i], name) {
			t.terms = appendTerms(t.terms, name)
		}
	}
	for i := own; i < len(t.terms); i++ {
		t.terms[i].offTitle = true
	}
}

// A Query is words to look for. It is not safe for concurrent use.
type Query struct {
	Title
	// weights has an entry for each term.
	weights []float64
	// head is the position of the head noun, or -1. nouns counts all the nouns.
	head, nouns int
	// partNumber is the whole query as [AppendPartNumber] spells it, if it is one.
	partNumber string
	// weighed means that an index has adjusted the weights.
	weighed bool
	scratch Title
}

// Parse returns the query for what somebody typed.
func Parse(s string) *Query {
	q := &Query{head: -1}
	q.read(s, "")
	// A word such as "of" is not looked for, unless there is nothing else.
	if slices.ContainsFunc(q.terms, func(t term) bool { return t.kind < filler }) {
		q.terms = slices.DeleteFunc(q.terms, func(t term) bool { return t.kind >= filler && t.role != grade })
	}
	q.terms, q.cut = q.terms[:min(len(q.terms), maxWanted)], q.cut || len(q.terms) > maxWanted
	if q.head = q.headNoun(); strings.Count(s, " ") < 2 {
		q.partNumber = string(AppendPartNumber(nil, s))
	}
	for i, t := range q.terms {
		weight := 1.0
		switch {
		case i == q.head:
			weight = 1.4
		case t.kind == count || t.role == grade:
			weight = 0.2
		case t.kind != noun && t.kind != code:
			weight = 0.7
		}
		if q.weights = append(q.weights, weight); t.kind == noun {
			q.nouns++
		}
	}
	return q
}

// headNoun returns the position of the head noun, or -1. In English it ends the first phrase, so a dome tent is a tent and a
// tent peg is a peg. A title in capitals starts with it.
func (t *Title) headNoun() int {
	at := -1
	for i := range t.terms {
		w := &t.terms[i]
		if at >= 0 && (t.capitals || w.phrase != t.terms[at].phrase || w.afterLink || w.kind != noun && w.kind != material && !t.terms[at].hyphenated && t.terms[at].text != t.terms[at].stem) {
			break
		}
		if w.kind == noun && !w.offTitle && !w.negated && (at < 0 || !isAdjective(w) && len(w.text) > 2 && !w.isPaperSize()) {
			at = i
		}
	}
	return at
}

// Score says how well an offer's names fit. Higher is better, and 0 is not at all.
func (q *Query) Score(names *catalog.Names) int {
	if len(q.terms) == 0 {
		return 0
	}
	q.scratch.read(cmp.Or(names.Title, names.Key), "", names.Key, names.SKU, names.GTIN, names.MPN)
	return int(q.Fit(&q.scratch).Score * 1e6)
}

// SameProduct reports whether two titles say the same, in any order and in any of the spellings that leave no doubt.
func SameProduct(x, y string) bool {
	if strings.EqualFold(x, y) {
		return true
	}
	said := func(title string) (words []string) {
		read := NewTitle(title, "")
		if read.cut {
			return nil // A change at its end would go unseen.
		}
		for _, t := range read.terms {
			word := cmp.Or(t.sense, t.stem)
			if t.kind == measure {
				word = t.key()
			}
			if t.negated {
				word = "no " + word
			}
			if t.kind != filler {
				words = append(words, word)
			}
		}
		slices.Sort(words)
		return words
	}
	words := said(x)
	return words != nil && slices.Equal(words, said(y))
}

// AppendPartNumber appends a part number in normal form: its letters and digits, and any decimal point. It appends nothing for
// a name that is too short or too plain to identify one part.
func AppendPartNumber(b []byte, name string) []byte {
	start, digits, letters := len(b), 0, 0
	for i := range len(name) {
		switch c := name[i]; {
		case isDigit(c):
			b, digits = append(b, c), digits+1
		case isLetter(c | ' '):
			b, letters = append(b, c|' '), letters+1
		case c == '.' && i > 0 && isDigit(name[i-1]), c == '+', c >= 0x80:
			b = append(b, c)
		}
	}
	// A GTIN is the same with more zeros in front, and one that is all zeros is a placeholder.
	for letters == 0 && len(b) > start && b[start] == '0' {
		b = slices.Delete(b, start, start+1)
	}
	if digits == 0 || len(b)-start < 5 || letters == 0 && digits < 8 {
		return b[:start]
	}
	return b
}

package search

import (
	"slices"
	"strings"
)

// span returns the positions of the first and the last of the title's words that were asked for.
func (f *Fit) span() (first, last int) {
	first, last = -1, -1
	for j := range f.title.terms {
		if w := &f.title.terms[j]; f.uses(j) && !w.offTitle && (w.kind == noun || w.kind == filler) {
			if last = j; first < 0 {
				first = j
			}
		}
	}
	return first, last
}

// isWantedProduct reports whether the title is about the product asked for, and does not only mention it.
func (r *candidate) isWantedProduct(candidates []*candidate, confirmed []*Title) bool {
	t := r.title
	first, last := r.span()
	if first < 0 || r.reversed() {
		return false
	}
	for j := range t.terms {
		w := &t.terms[j]
		if w.offTitle || w.afterLink || r.uses(j) {
			continue
		}
		// "Salt and pepper" is not pepper.
		if w.role == joining && w.phrase == t.terms[first].phrase {
			return false
		}
		// "Turntable" only looks like an adjective.
		adjective := isAdjective(w) && !strings.HasSuffix(w.text, "able")
		paperSize := w.isPaperSize() && j > last && (r.query.nouns > 1 || t.terms[last].isPlural())
		if w.kind != noun || adjective || w.negated || paperSize || r.isDetail(j) ||
			slices.ContainsFunc(confirmed, func(other *Title) bool { return r.isConfirmedNoun(j, other) }) {
			continue
		}
		switch {
		case j < first && (t.capitals || w.phrase < t.terms[first].phrase):
			// The title starts with another thing, as in "Sharpener, pencil".
			return false
		case j > first && (w.phrase <= t.terms[last].phrase || last == 0 && j == 1):
			// A later noun is the product, as in "tent peg" or "Tent - rainfly", and one in between changes it, as in "paper
			// baking cups", unless another title shows that the noun only describes it.
			if !r.mayPrecede(w) || !slices.ContainsFunc(candidates, func(other *candidate) bool { return other != r && other.describesWith(w) }) {
				return false
			}
		}
	}
	return true
}

// isDetail reports whether the noun at a position follows a plural head noun and its measurements, as in "Pads 5 x 8 Canary".
// It is then not the product, since a noun that describes another is singular, as in "Cup 12 oz Lids".
func (f *Fit) isDetail(j int) bool {
	terms := f.title.terms
	if f.query.nouns < 2 || f.query.head < 0 || terms[j].isPlural() || terms[j].role != 0 {
		return false
	}
	head := f.found[f.query.head].at
	measured := head < j-2 || head == j-2 && terms[j-1].kind == measure
	return measured && terms[head].isPlural() && !slices.ContainsFunc(terms[head+1:j], func(t term) bool { return !t.numeric() && t.text != "x" })
}

// mayPrecede reports whether the head noun could stand before a word that only describes it. Otherwise the order decides what
// is sold: a gas camping stove is a stove, and camping stove gas is not.
func (f *Fit) mayPrecede(w *term) bool {
	if f.query.head < 0 {
		return false
	}
	at := f.found[f.query.head].at
	return f.title.terms[at].isPlural() || f.title.capitals && at == 0 && (!f.query.isOneWord() || len(w.text) <= 2)
}

// isConfirmedNoun reports whether a confirmed title has this title's noun at a position. Only its first phrase counts, since
// later ones often list parts, as in "Camping stove, single burner".
func (f *Fit) isConfirmedNoun(j int, confirmed *Title) bool {
	w := &f.title.terms[j]
	named := slices.ContainsFunc(confirmed.terms, func(other term) bool {
		return other.phrase == 0 && !other.offTitle && !other.afterLink && !other.negated && likeness(w, &other) >= abbreviated
	})
	if _, last := f.span(); !named || j < last || f.mayPrecede(w) {
		return named
	}
	theirs := f.query.Fit(confirmed)
	return !theirs.describesWith(w)
}

// reversed reports whether the title has the wanted nouns in an order that changes their meaning:
// milk chocolate is not chocolate milk. Capitals, a comma or a plural show that the order means nothing.
func (f *Fit) reversed() bool {
	q, terms := f.query, f.title.terms
	if q.head < 0 || q.capitals || f.title.capitals {
		return false
	}
	head := &terms[f.found[q.head].at]
	for i := range q.head {
		at := f.found[i].at
		if q.terms[i].kind == noun && at > f.found[q.head].at && terms[at].phrase == head.phrase && !strings.HasSuffix(head.text, "s") && len(terms[at].text) > 2 {
			return true
		}
	}
	return false
}

// describesWith reports whether the title has a word before the head noun, where it can only describe it.
func (f *Fit) describesWith(w *term) bool {
	if f.title.capitals || f.query.head < 0 {
		return false
	}
	head := f.found[f.query.head].at
	return slices.ContainsFunc(f.title.terms[:head], func(other term) bool {
		return other.phrase == f.title.terms[head].phrase && likeness(w, &other) >= abbreviated
	})
}

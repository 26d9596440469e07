package search

import "slices"

// Sure reports which offers are safe to accept for a query without a close look. The fits must all be of one query, and should
// include every near offer, since alternatives make an offer ambiguous. suppliers has an entry for each fit. confirmed holds
// the titles that a person has already accepted, which resolve such ambiguity.
func Sure(fits []*Fit, suppliers []int, confirmed []*Title) []bool {
	var candidates []*candidate
	for i, f := range fits {
		if f.Named && !f.Conflicts && !f.Accessory && f.weakest() >= misspelt {
			candidates = append(candidates, &candidate{Fit: f, position: i, supplier: suppliers[i]})
		}
	}
	// Each offer is compared with all the others, so with too many, none is sure.
	const mostCandidates = 64
	sure := make([]bool, len(fits))
	if len(candidates) > mostCandidates {
		return sure
	}
	for _, r := range candidates {
		r.isProduct = r.isWantedProduct(candidates, confirmed)
	}
	for _, r := range candidates {
		sure[r.position] = r.isProduct && r.hasEveryWord() && r.isUnambiguous(candidates, confirmed)
	}
	return sure
}

// A candidate is an offer that has a match for each of the query's terms, and contradicts none.
type candidate struct {
	*Fit
	position, supplier int
	isProduct          bool
}

// hasEveryWord reports whether each wanted term is in the title beyond doubt.
func (f *Fit) hasEveryWord() bool {
	q, terms := f.query, f.title.terms
	for i := range q.terms {
		wanted, found := &q.terms[i], f.found[i]
		offered := &terms[found.at]
		// BLT may be a bolt or a belt, so the head noun must be written out.
		short := found.likeness == abbreviated && i != q.head && q.nouns > 1 && isClearlyShortened(wanted, offered)
		if found.likeness < inflected && !short || offered.afterLink != wanted.afterLink || offered.offTitle {
			return false
		}
		// LM317T-DG is not LM317T.
		if wanted.kind != noun && offered.hyphenated && found.at+1 < len(terms) && !f.uses(found.at+1) ||
			wanted.kind != noun && found.at > 0 && terms[found.at-1].hyphenated && !f.uses(found.at-1) {
			return false
		}
	}
	return q.head >= 0 && !q.cut && !f.title.cut
}

// isClearlyShortened reports whether the shorter of two words, which could be an abbreviation of the other, can be
// nothing else. The mere start of a word may be a word of its own, as GRAPE is of "grapefruit".
func isClearlyShortened(x, y *term) bool {
	shorter := min(len(x.text), len(y.text))
	return shorter >= 3 && sharedStart(x.text, y.text) < shorter
}

// SameWords reports whether the offer and the query, which is another offer's title, differ only in spelling.
func (f *Fit) SameWords() bool {
	for i := range f.query.terms {
		wanted, found := &f.query.terms[i], f.found[i]
		if wanted.kind != count && (found.likeness < inflected || f.title.terms[found.at].afterLink != wanted.afterLink) {
			return false
		}
	}
	for j := range f.title.terms {
		if w := &f.title.terms[j]; !f.uses(j) && !w.offTitle && w.kind != count && w.kind < filler {
			return false
		}
	}
	return f.query.head >= 0 && !f.query.cut && !f.title.cut && !f.Conflicts && !f.Accessory && !f.reversed()
}

// HasDetails reports whether the offer has every colour, size, number and code of the query.
func (f *Fit) HasDetails() bool {
	for i := range f.query.terms {
		if k := f.query.terms[i].kind; k != noun && k != count && f.found[i].likeness < same {
			return false
		}
	}
	return true
}

// Terms counts the words and numbers of the query.
func (q *Query) Terms() int { return len(q.terms) }

// HasCode reports whether the query has letters with digits, as a part number does.
func (q *Query) HasCode() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.kind == code || q.head < 0 })
}

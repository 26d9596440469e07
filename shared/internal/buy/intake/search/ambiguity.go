package search

import (
	"math"
	"slices"
	"strings"
)

// isUnambiguous reports whether the offer adds nothing to the query that the person might not want.
func (r *candidate) isUnambiguous(candidates []*candidate, confirmed []*Title) bool {
	for j := range r.title.terms {
		w := &r.title.terms[j]
		if r.uses(j) || w.offTitle || w.kind == count || w.kind >= filler || anyHas(confirmed, w) {
			continue
		}
		if r.changes(j) {
			return false
		}
		// A confirmed title decides the colour or the size.
		if slices.ContainsFunc(confirmed, func(t *Title) bool { return t.differsFrom(w) }) {
			return false
		}
		narrows := r.narrows(j)
		if narrows && w.kind == noun && r.query.isOneWord() && !r.othersAgree(candidates, w) {
			return false
		}
		for _, other := range candidates {
			if other == r || other.title.has(w) {
				continue
			}
			// A word that separates one supplier's two offers matters. Between suppliers, most words are only a brand or a
			// style. A one-word query says so little that any title with that word may be the one meant.
			if other.isProduct && (narrows || other.supplier == r.supplier) || narrows && r.query.nouns < 2 {
				return false
			}
			// The weight of sea salt crisps says nothing about the sizes in which sea salt is sold.
			if other.title.differsFrom(w) && (other.isProduct || !other.describesAnother()) {
				return false
			}
		}
	}
	return true
}

// isOneWord reports whether the query is one noun, with at most an amount that says nothing of its kind.
func (q *Query) isOneWord() bool {
	return q.nouns == 1 && !slices.ContainsFunc(q.terms, func(t term) bool {
		return t.kind != noun && t.kind != count && t.sense != "weight" && t.sense != "volume"
	})
}

// othersAgree reports whether another supplier's offer for the product has a word too. A dome tent is a tent, but carpet
// shampoo is not shampoo, and words alone cannot show that. So a one-word query needs a second title.
func (r *candidate) othersAgree(candidates []*candidate, w *term) bool {
	return slices.ContainsFunc(candidates, func(other *candidate) bool {
		return other.supplier != r.supplier && other.isProduct && other.title.has(w)
	})
}

// changes reports whether the title's term at a position, which was not asked for, could well make it another product.
func (f *Fit) changes(j int) bool {
	terms := f.title.terms
	w := &terms[j]
	// What fits one model may not fit the person's.
	if w.afterLink {
		return true
	}
	leads := j+1 < len(terms) && f.uses(j+1) && terms[j+1].phrase == w.phrase
	follows := j > 0 && f.uses(j-1)
	switch w.kind {
	case noun:
		// Hanging folders are not what most people mean by folders, nor is "Chicken, breaded" what they mean by chicken.
		setApart := leads || follows || j > 0 && w.phrase != terms[0].phrase
		unusualPaper := w.role == format && w.text != "letter" && w.text != "ltr"
		return w.role == changing || unusualPaper || setApart && isAdjective(w) || leads && (w.negated || strings.HasSuffix(w.text, "ing"))
	case colour:
		// Brown rice is not what they mean by rice, and a blue and black pen is not a blue pen.
		return leads && terms[j+1].kind == noun && f.narrows(j) || f.givesAnother(w)
	case size:
		// 63 XL is another cartridge than 63.
		return follows && (terms[j-1].kind == number || terms[j-1].kind == code) && w.sense != "medium" || f.givesAnother(w)
	case number, measure:
		// "SPF 30, 50 ml" has the number of "SPF 50" by chance. One that follows the wanted one is only a further dimension.
		further := follows && terms[j-1].numeric() && terms[j-1].phrase == w.phrase || j > 1 && f.uses(j-2) && terms[j-1].text == "x"
		return !further && f.givesAnother(w)
	case code:
		return f.givesAnother(w)
	default:
		return false
	}
}

func (f *Fit) givesAnother(w *term) bool {
	return slices.ContainsFunc(f.query.terms, func(wanted term) bool { return sameAttribute(&wanted, w) && likeness(&wanted, w) < same })
}

// narrows reports whether the title's term at a position may make it a special kind of the product, as in "peanut butter".
func (f *Fit) narrows(j int) bool {
	terms := f.title.terms
	w := &terms[j]
	switch w.kind {
	case colour:
		return !slices.Contains([]string{"white", "black", "clear", "silver", "grey", "assorted"}, w.sense)
	case size:
		return w.sense != "medium"
	case noun:
		if w.isPaperSize() || f.isDetail(j) {
			return false
		}
	default:
		return false
	}
	if w.negated || w.afterLink || isAdjective(w) || strings.HasSuffix(w.text, "ing") {
		return true
	}
	// Otherwise only the words next to the product's name count.
	for _, step := range [...]int{-1, 1} {
		k := j + step
		for k >= 0 && k < len(terms) && terms[k].kind != noun && terms[k].kind != filler && !f.uses(k) {
			k += step
		}
		if k >= 0 && k < len(terms) && f.uses(k) && !terms[k].offTitle {
			// A title's first word, before a name of several words, is most often a brand.
			return j > 0 || f.query.nouns < 2
		}
	}
	return false
}

func (t *Title) has(w *term) bool {
	for j := range t.terms {
		if other := &t.terms[j]; !other.offTitle && other.negated == w.negated && likeness(w, other) >= abbreviated {
			return true
		}
	}
	return false
}

func anyHas(titles []*Title, w *term) bool {
	return slices.ContainsFunc(titles, func(t *Title) bool { return t.has(w) })
}

// differsFrom reports whether a title gives another value for a term's attribute.
func (t *Title) differsFrom(w *term) bool {
	differs := false
	for j := range t.terms {
		if other := &t.terms[j]; !other.offTitle && sameAttribute(w, other) {
			// Sizes are rounded when they are given in other units, so 2 in is sold as 48 mm.
			if w.kind == measure && w.amount/w.value != other.amount/other.value && math.Abs(w.amount-other.amount) <= 0.1*w.amount {
				return false
			}
			differs = true
		}
	}
	return differs && !t.has(w)
}

package search

import (
	"math"
	"slices"
	"strings"
)

// Sure reports which of some offers are safe to take for the thing that a query asks for, without a close look.
// The fits must all be of one query, and should include every offer that comes near it, since an offer is in
// doubt when another shows that the query leaves a choice open. Suppliers runs beside fits. Confirmed holds the
// titles that a person has already taken for the thing, which settle such choices.
func Sure(fits []*Fit, suppliers []int, confirmed []*Title) []bool {
	var rivals []*rival
	for i, f := range fits {
		if f.Named && !f.Conflicts && !f.Accessory && f.weakest() >= misspelt {
			rivals = append(rivals, &rival{Fit: f, position: i, supplier: suppliers[i]})
		}
	}
	// Each offer is held against all the others, so a crowd is left for a person to choose from.
	const mostRivals = 64
	sure := make([]bool, len(fits))
	if len(rivals) > mostRivals {
		return sure
	}
	for _, r := range rivals {
		r.thing = r.isTheThing(rivals, confirmed)
	}
	for _, r := range rivals {
		sure[r.position] = r.thing && r.hasEveryWord() && r.leavesNoChoice(rivals, confirmed)
	}
	return sure
}

// A rival is an offer that has something for each of the query's terms, and contradicts none.
type rival struct {
	*Fit
	position, supplier int
	// thing means that it is about the thing asked for.
	thing bool
}

// hasEveryWord reports whether each wanted term is in the title beyond doubt.
func (f *Fit) hasEveryWord() bool {
	q, terms := f.query, f.title.terms
	for i := range q.terms {
		wanted, found := &q.terms[i], f.found[i]
		offered := &terms[found.at]
		// BLT may be a bolt or a belt, so the thing itself must be written out.
		short := found.likeness == abbreviated && i != q.head && min(len(wanted.text), len(offered.text)) >= 3 && q.nouns > 1
		if found.likeness < inflected && !short || offered.remote != wanted.remote || offered.aside {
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

// span returns the positions of the first and the last of the title's words that were asked for.
func (f *Fit) span() (first, last int) {
	first, last = -1, -1
	for j := range f.title.terms {
		if w := &f.title.terms[j]; f.uses(j) && !w.aside && (w.kind == noun || w.kind == filler) {
			if last = j; first < 0 {
				first = j
			}
		}
	}
	return first, last
}

// isTheThing reports whether the title is about the thing asked for, and does not only mention it.
func (r *rival) isTheThing(rivals []*rival, confirmed []*Title) bool {
	t := r.title
	first, last := r.span()
	if first < 0 || r.reversed() {
		return false
	}
	for j := range t.terms {
		w := &t.terms[j]
		if w.aside || w.remote || r.uses(j) {
			continue
		}
		// "Salt and pepper" is not pepper.
		if w.role == joining && w.phrase == t.terms[first].phrase {
			return false
		}
		// A turntable ends as an adjective does.
		adjective := describing(w) && !strings.HasSuffix(w.text, "able")
		if w.kind != noun || adjective || w.negated || anyHas(confirmed, w) {
			continue
		}
		switch {
		case j < first && (t.capitals || w.phrase < t.terms[first].phrase):
			// The title starts with another thing, as in "Sharpener, pencil".
			return false
		case j > first && (w.phrase <= t.terms[last].phrase || last == 0 && j == 1):
			// A later noun is the thing, as in "tent peg" or "Tent - rainfly", and one in between
			// changes it, as in "paper baking cups". That is unless another title shows that the noun only describes it.
			if !slices.ContainsFunc(rivals, func(other *rival) bool { return other != r && other.describesWith(w) }) {
				return false
			}
		}
	}
	return true
}

// reversed reports whether the title has the wanted nouns in an order that changes their meaning:
// milk chocolate is not chocolate milk. Capitals, a comma or a plural show that the order means nothing.
func (f *Fit) reversed() bool {
	q, terms := f.query, f.title.terms
	if q.head < 0 || q.capitals || f.title.capitals {
		return false
	}
	thing := &terms[f.found[q.head].at]
	for i := range q.head {
		at := f.found[i].at
		if q.terms[i].kind == noun && at > f.found[q.head].at && terms[at].phrase == thing.phrase && !strings.HasSuffix(thing.text, "s") && len(terms[at].text) > 3 {
			return true
		}
	}
	return false
}

// describesWith reports whether the title has a word before the thing asked for, where it can only describe it.
func (f *Fit) describesWith(w *term) bool {
	if f.title.capitals || f.query.head < 0 {
		return false
	}
	thing := f.found[f.query.head].at
	return slices.ContainsFunc(f.title.terms[:thing], func(other term) bool {
		return other.phrase == f.title.terms[thing].phrase && likeness(w, &other) >= abbreviated
	})
}

// leavesNoChoice reports whether the offer adds nothing to the query that the person might not want.
func (r *rival) leavesNoChoice(rivals []*rival, confirmed []*Title) bool {
	for j := range r.title.terms {
		w := &r.title.terms[j]
		if r.uses(j) || w.aside || w.kind == count || w.kind >= filler || anyHas(confirmed, w) {
			continue
		}
		if r.changes(j) {
			return false
		}
		// What a person has confirmed settles the colour or the size.
		if slices.ContainsFunc(confirmed, func(t *Title) bool { return t.differsFrom(w) }) {
			return false
		}
		narrows := r.narrows(j)
		for _, other := range rivals {
			if other == r || other.title.has(w) {
				continue
			}
			// One supplier's two offers differ for a reason. Between suppliers, most words are only a brand or a style.
			// A name of one word says so little that any title with it may be the one that was meant.
			if other.thing && (narrows || other.supplier == r.supplier) || narrows && r.query.nouns < 2 || other.title.differsFrom(w) {
				return false
			}
		}
	}
	return true
}

// changes reports whether the title's term at a position, which was not asked for, could well make it another product.
func (f *Fit) changes(j int) bool {
	terms := f.title.terms
	w := &terms[j]
	switch w.kind {
	case noun:
		// Rechargeable batteries and hanging folders are not what most people mean by batteries and folders.
		leads := j+1 < len(terms) && f.uses(j+1) && terms[j+1].phrase == w.phrase
		return w.role == changing || leads && (w.negated || describing(w) || strings.HasSuffix(w.text, "ing"))
	case colour, size:
		// A blue and black pen is not a blue pen.
		if slices.ContainsFunc(f.query.terms, func(wanted term) bool { return wanted.kind == w.kind && wanted.sense != w.sense }) {
			return true
		}
	default:
	}
	// What fits one model may not fit the person's.
	return w.remote
}

// narrows reports whether the title's term at a position may make it a special kind of the thing, as "peanut" does of butter.
func (f *Fit) narrows(j int) bool {
	terms := f.title.terms
	w := &terms[j]
	switch w.kind {
	case colour:
		return !slices.Contains([]string{"white", "black", "clear", "silver", "grey", "assorted"}, w.sense)
	case size:
		return w.sense != "medium"
	case noun:
	default:
		return false
	}
	if w.negated || w.remote || describing(w) || strings.HasSuffix(w.text, "ing") {
		return true
	}
	// Otherwise it is the words next to the thing's own that count.
	for _, step := range [...]int{-1, 1} {
		k := j + step
		for k >= 0 && k < len(terms) && terms[k].kind != noun && terms[k].kind != filler && !f.uses(k) {
			k += step
		}
		if k >= 0 && k < len(terms) && f.uses(k) && !terms[k].aside {
			// A title's first word, before a name of several words, is most often a brand.
			return j > 0 || f.query.nouns < 2
		}
	}
	return false
}

// has reports whether a title has a term, in any spelling.
func (t *Title) has(w *term) bool {
	for j := range t.terms {
		if other := &t.terms[j]; !other.aside && other.negated == w.negated && likeness(w, other) >= abbreviated {
			return true
		}
	}
	return false
}

func anyHas(titles []*Title, w *term) bool {
	return slices.ContainsFunc(titles, func(t *Title) bool { return t.has(w) })
}

// differsFrom reports whether a title gives another value for what a term says.
func (t *Title) differsFrom(w *term) bool {
	differs := false
	for j := range t.terms {
		if other := &t.terms[j]; !other.aside && sameQuestion(w, other) {
			// Sizes are rounded when they are given in other units, so 2 in is sold as 48 mm.
			if w.kind == measure && w.amount/w.value != other.amount/other.value && math.Abs(w.amount-other.amount) <= 0.1*w.amount {
				return false
			}
			differs = true
		}
	}
	return differs && !t.has(w)
}

// Twin reports whether the offer and the query, which is another offer's title, say the same in other spellings.
func (f *Fit) Twin() bool {
	for i := range f.query.terms {
		if f.query.terms[i].kind != count && f.found[i].likeness < inflected {
			return false
		}
	}
	for j := range f.title.terms {
		if w := &f.title.terms[j]; !f.uses(j) && !w.aside && w.kind != count && w.kind < filler {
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

// Terms returns how many words and numbers the query has.
func (q *Query) Terms() int { return len(q.terms) }

// HasCode reports whether the query has letters with digits, as a part number does.
func (q *Query) HasCode() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.kind == code || q.head < 0 })
}

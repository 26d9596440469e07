package search

import (
	"math"
	"slices"
	"strings"
)

// A Fit is how an offer compares with a query.
type Fit struct {
	// Score is about 1 for an offer that has every word and is the thing asked for, and 0 for one that has none.
	Score float64
	// Named means that a noun or part number was found, and not only a colour or a number.
	Named bool
	// Measured means that a number with its unit was found.
	Measured bool
	// Conflicts means that the offer has another colour, size, material or measure than the one asked for.
	Conflicts bool
	// Accessory means that the offer is something that goes with the thing asked for.
	Accessory bool

	query *Query
	title *Title
	// found has an entry for each of the query's terms.
	found [maxWanted]finding
	// used has a bit for each of the title's terms that stands for one of the query's.
	used uint64
}

// A finding is the position of a wanted term in a title, and how well it matches.
type finding struct {
	at       int
	likeness float64
}

func (f *Fit) uses(at int) bool { return f.used&(1<<at) != 0 }

// Fit compares an offer with the query.
func (q *Query) Fit(t *Title) Fit {
	f := Fit{query: q, title: t}
	f.findJoined()
	// Equal terms are paired first, so that a near one cannot take another's place.
	for _, least := range [...]float64{same, similar} {
		for i := range q.terms {
			if f.found[i].likeness == 0 {
				f.find(i, least)
			}
		}
	}
	if f.used != 0 {
		f.score()
	}
	return f
}

// find pairs a wanted term with the title's most similar one, if their likeness is at least least.
func (f *Fit) find(i int, least float64) {
	wanted, best := &f.query.terms[i], finding{}
	for j := range f.title.terms {
		offered := &f.title.terms[j]
		// A compound may stand for two wanted words, as "dishwasher" does for "dish" and "washer".
		if f.uses(j) && (least == same || offered.kind != noun || len(offered.text) < 8) {
			continue
		}
		var l float64
		if least < same || wanted.stem == offered.stem || wanted.sense != "" || wanted.numeric() {
			l = likeness(wanted, offered)
		}
		if l >= least && l > best.likeness {
			best = finding{j, l}
		}
	}
	if f.found[i] = best; best.likeness > 0 {
		f.used |= 1 << best.at
	}
}

// findJoined pairs words that one side writes together and the other apart, as with "white board" and "TN-2420".
func (f *Fit) findJoined() {
	wanted, offered := f.query.terms, f.title.terms
	for i := range wanted {
		for j := range offered {
			if f.found[i].likeness > 0 || f.uses(j) || wanted[i].text[0] != offered[j].text[0] {
				continue
			}
			if n := joinedCount(offered[j:], &wanted[i]); n > 0 {
				f.found[i] = finding{j + n - 1, same}
				f.used |= (1<<n - 1) << j
			} else if n := joinedCount(wanted[i:], &offered[j]); n > 0 {
				for k := range n {
					f.found[i+k] = finding{j, same}
				}
				f.used |= 1 << j
			}
		}
	}
}

// joinedCount returns how many leading parts spell whole when written together, or 0 if that is fewer than two.
func joinedCount(parts []term, whole *term) int {
	if whole.numeric() {
		return 0
	}
	rest := whole.text
	for n := range parts {
		part := &parts[n]
		if n > 0 && (rest == part.text || part.kind == noun && stem(rest) == part.stem) {
			return n + 1
		}
		var ok bool
		if rest, ok = strings.CutPrefix(rest, part.text); !ok || rest == "" {
			break
		}
	}
	return 0
}

func (f *Fit) score() {
	q, t := f.query, f.title
	var got, all float64
	conflicts := 0
	for i := range q.terms {
		wanted, found := &q.terms[i], f.found[i]
		all += q.weights[i]
		if found.likeness == 0 {
			if f.contradicted(wanted) {
				conflicts++
			}
			continue
		}
		offered := &t.terms[found.at]
		// 4 x 40 is not 40 x 4.
		swapped := i > 0 && wanted.kind == number && q.terms[i-1].kind == number && f.found[i-1].likeness > 0 && f.found[i-1].at > found.at
		if offered.negated != wanted.negated || swapped {
			conflicts++
			continue
		}
		if offered.afterLink && !wanted.afterLink {
			found.likeness *= 0.7
		}
		got += q.weights[i] * found.likeness
		f.Measured = f.Measured || wanted.kind == measure
		f.Named = f.Named || wanted.kind == noun || wanted.kind == code || q.head < 0
	}
	f.Conflicts, f.Accessory = conflicts > 0, f.Named && f.isAccessory()
	own, shared, changed := 0, 0, false
	for j := range t.terms {
		if w := &t.terms[j]; !w.offTitle && w.kind != count && w.kind < filler {
			if own++; f.uses(j) {
				shared++
			} else if w.role == changing {
				changed = true
			}
		}
	}
	// Of two offers with the same words, the one that says less besides is the closer.
	f.Score = got / all * math.Pow(0.6, float64(conflicts)) * (0.9 + 0.1*float64(shared)/float64(max(own, 1)))
	if head := t.headNoun(); f.Accessory {
		f.Score *= 0.55
	} else if q.head >= 0 && (changed || head >= 0 && !f.uses(head) || f.describesAnother()) {
		f.Score *= 0.85
	}
}

// describesAnother reports whether the query's head noun only describes the next noun, as flour does in "flour tortillas".
func (f *Fit) describesAnother() bool {
	found, terms := f.found[f.query.head], f.title.terms
	next := found.at + 1
	return found.likeness > 0 && !f.title.capitals && next < len(terms) && terms[next].phrase == terms[found.at].phrase &&
		terms[next].kind == noun && !f.uses(next) && !isAdjective(&terms[next]) && !terms[next].isPaperSize()
}

func (f *Fit) contradicted(wanted *term) bool {
	for j := range f.title.terms {
		if offered := &f.title.terms[j]; !f.uses(j) && !offered.offTitle && sameAttribute(wanted, offered) {
			return true
		}
	}
	return false
}

func sameAttribute(x, y *term) bool {
	switch x.kind {
	case colour, size, material:
		return x.kind == y.kind && x.negated == y.negated
	case measure:
		return y.kind == measure && x.sense == y.sense
	case number:
		return y.kind == number
	case code:
		// A4 and A3, or M6 and M8.
		return y.kind == code && (x.text[0] == y.text[0] || isDigit(x.text[0]) && isDigit(y.text[0])) || x.isPaperSize() && y.isPaperSize()
	default:
		return x.isPaperSize() && y.isPaperSize()
	}
}

// isAccessory reports whether the title names something that goes with the thing asked for: it has
// an accessory's word that was not asked for, or it has the thing only after a word such as "for".
func (f *Fit) isAccessory() bool {
	q, terms := f.query, f.title.terms
	if q.head >= 0 && f.found[q.head].likeness > 0 && terms[f.found[q.head].at].afterLink {
		return true
	}
	for j := range terms {
		w := &terms[j]
		if f.uses(j) || w.offTitle || w.afterLink || w.kind != noun {
			continue
		}
		// "Cable" is what a cable tie is for, and a tent bag is a bag, so the place of the word matters.
		before := j+1 < len(terms) && terms[j+1].phrase == w.phrase && f.used>>j != 0 && !f.title.capitals
		after := j > 0 && f.uses(j-1) && terms[j-1].phrase == w.phrase
		if w.role == accessory && (!before || slices.Contains(partWords, w.stem)) || w.role == container && after && f.weakest() > 0 {
			return true
		}
	}
	return false
}

// partWords make an accessory of a thing even when they stand before it, as in "replacement tent".
var partWords = []string{"replacement", "spare", "refill", "ersatz"}

func (f *Fit) weakest() float64 {
	least := same
	for _, found := range f.found[:len(f.query.terms)] {
		least = min(least, found.likeness)
	}
	return least
}

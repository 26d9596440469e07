// Package search ranks offers by the words in their names, for a person to
// choose from. A run never uses it: there a name is equal or it is not.
package search

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

// maxWords bounds the work for each offer, so that a search is linear in the catalog.
const maxWords = 16

// The parts of a score. Each outweighs all of those below it.
const (
	perWord     = 100_000 // a word of the query, which counts half if it only starts one of the offer's
	wholeName   = 20_000  // a name has the query's words and no others
	theThing    = 10_000  // the query's last word is what the title is about
	noAccessory = 5_000
	inTitle     = 2_000
	brevity     = 1_000 // less the words of the title
)

// A Query is words to look for. It is not safe for concurrent use.
type Query struct {
	words, scratch []word
}

// Parse returns the query for what somebody typed.
func Parse(s string) *Query {
	words := appendWords(nil, s)
	return &Query{words: words[:min(len(words), maxWords)]}
}

// Score says how well an offer's names fit. Higher is better, and 0 is not at all.
func (q *Query) Score(names *catalog.Names) int {
	if len(q.words) == 0 {
		return 0
	}
	title := names.Title
	if title == "" {
		title = names.Key
	}
	all := appendWords(q.scratch[:0], title)
	titled, whole := len(all), q.is(all)
	for _, name := range names.All() {
		if name != "" && name != title {
			from := len(all)
			all = appendWords(all, name)
			whole = whole || q.is(all[from:])
		}
	}
	q.scratch = all
	score := 0
	for _, wanted := range q.words {
		score += fit(wanted.stem, all)
	}
	if score == 0 {
		return 0
	}
	if whole {
		score += wholeName
	}
	return score + q.standing(all[:titled]) + max(0, brevity-titled)
}

func (q *Query) is(name []word) bool {
	return slices.EqualFunc(q.words, name, func(x, y word) bool { return x.stem == y.stem })
}

func fit(wanted string, words []word) (best int) {
	for _, w := range words {
		if w.stem == wanted {
			return perWord
		}
		if len(wanted) >= 3 && strings.HasPrefix(w.stem, wanted) {
			best = perWord / 2
		}
	}
	return best
}

// standing scores the place of the query's last word in a title. In English a
// phrase ends with the thing itself, so a dome tent is a tent and a tent peg is a peg.
func (q *Query) standing(title []word) (best int) {
	wanted, linked, accessory := q.words[len(q.words)-1].stem, false, false
	for i, w := range title {
		score := inTitle
		switch {
		case w.stem != wanted:
			linked = linked || links[w.stem]
			accessory = accessory || w.last && accessories[w.stem]
			continue
		case linked || accessory || !w.last && q.accessoryIn(title[i+1:]):
		case w.last || links[title[i+1].stem] || qualifiers[title[i+1].stem] || strings.ContainsAny(title[i+1].stem, "0123456789"):
			score += noAccessory + theThing
		default:
			score += noAccessory
		}
		best = max(best, score)
	}
	return best
}

// accessoryIn reports whether the next few words of a phrase name an accessory that was not asked for.
func (q *Query) accessoryIn(rest []word) bool {
	for _, w := range rest[:min(len(rest), 4)] {
		if accessories[w.stem] && fit(w.stem, q.words) == 0 {
			return true
		}
		if w.last || links[w.stem] {
			break
		}
	}
	return false
}

// SameProduct reports whether two titles have the same words.
func SameProduct(x, y string) bool {
	return (&Query{words: appendWords(nil, x)}).is(appendWords(nil, y))
}

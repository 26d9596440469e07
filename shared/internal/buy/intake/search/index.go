package search

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
)

// An Index finds, among many titles, the few that are worth comparing with a query. It is not safe for concurrent use.
type Index struct {
	vocabulary
	// lengths has the number of terms in each title.
	lengths []uint8
	// parts holds the titles' part numbers. They are respelled and sorted when they are first needed.
	parts       []part
	partsSorted bool

	tallies []tally
	touched []int32
}

type part struct {
	number   string
	position int32
}

type tally struct {
	score float32
	// terms is the number of the last query term that scored, so that none scores twice.
	terms uint8
}

// NewIndex indexes the titles at the positions from 0 up to size. Several calls of names may run at once.
func NewIndex(size int, names func(position int) (title, variant, partNumber string)) *Index {
	const leastShare = 5_000
	x := &Index{lengths: make([]uint8, size), tallies: make([]tally, size), parts: make([]part, size)}
	shares := make([]vocabulary, min(runtime.GOMAXPROCS(0), size/leastShare+1, 8))
	var reading sync.WaitGroup
	for i := range shares {
		reading.Go(func() {
			var t Title
			for at := size * i / len(shares); at < size*(i+1)/len(shares); at++ {
				title, variant, partNumber := names(at)
				t.read(title, variant)
				x.lengths[at], x.parts[at] = uint8(len(t.terms)), part{partNumber, int32(at)}
				shares[i].add(&t, int32(at))
			}
		})
	}
	reading.Wait()
	x.vocabulary = shares[0]
	for i := range shares[1:] {
		x.merge(&shares[i+1])
	}
	x.parts = slices.DeleteFunc(x.parts, func(p part) bool { return p.number == "" })
	return x
}

func (v *vocabulary) add(title *Title, at int32) {
	head := title.headNoun()
	for j := range title.terms {
		t, entry := &title.terms[j], 2*at
		if t.kind == link || t.kind == count || t.kind == filler && t.role != container {
			continue
		}
		if j == head {
			entry++
		}
		if t.numeric() {
			v.note(indexed{stem: t.stem}, entry)
		} else {
			v.note(indexed{stem: t.stem, text: t.text, shortened: t.shortened, code: t.kind == code}, entry)
		}
		if t.kind == measure {
			v.note(indexed{stem: t.key()}, entry)
		} else if t.sense != "" && t.sense != t.text {
			v.note(indexed{stem: stem(t.sense)}, entry)
		}
	}
}

// A RoughHit is a title that has some of a query's words, with an approximate score.
type RoughHit struct {
	Position int
	Score    float32
}

// Search calls found for each title that has some of a query's words, and reweights the query in favour of its rare words. It
// reads at most about effort index entries. It starts with the rarest words, and the commonest only add to the scores of titles
// already found.
func (x *Index) Search(q *Query, effort int, found func(RoughHit)) {
	if len(x.lengths) == 0 {
		return
	}
	x.touched = x.touched[:0]
	for _, p := range x.partsNear(q.partNumber) {
		x.credit(2*p.position, 0, 2*codeLikeness(q.partNumber, p.number))
	}
	for n, s := range x.weigh(q) {
		// Even the rarest word may be in too many titles. An even sample of them is fair to every supplier.
		stride := s.entries/max(effort, 1) + 1
		if stride > 1 && len(x.touched) > 0 {
			effort -= x.creditFound(s, n+1, q.weights[s.position], effort)
			continue
		}
		effort -= s.entries / stride / 2
		for _, r := range s.similarWords {
			entries := x.words[r.id].entries
			for i := 0; i < len(entries); i += stride {
				x.credit(entries[i], n+1, q.weights[s.position]*r.likeness)
			}
		}
	}
	for _, at := range x.touched {
		found(RoughHit{int(at), x.tallies[at].score - 0.002*float32(x.lengths[at])})
		x.tallies[at] = tally{}
	}
}

// credit adds to a title's score, once for the nth term that is sought.
func (x *Index) credit(entry int32, nth int, gain float64) {
	t := &x.tallies[entry/2]
	if gain == 0 || int(t.terms) > nth {
		return
	}
	if t.terms == 0 {
		x.touched = append(x.touched, entry/2)
	}
	t.terms, t.score = uint8(nth+1), t.score+float32(gain)*(1+0.2*float32(entry%2))
}

// creditFound credits a common term to the titles that have been found already, if they are few, and returns the effort that this took.
func (x *Index) creditFound(s searchTerm, nth int, weight float64, effort int) (spent int) {
	const lookUpCost = 4
	for _, r := range s.similarWords {
		if spent+lookUpCost*len(x.touched) > effort || r.likeness < abbreviated {
			break
		}
		entries := x.words[r.id].entries
		for _, at := range x.touched {
			if i, _ := slices.BinarySearch(entries, 2*at); i < len(entries) && entries[i]/2 == at {
				x.credit(entries[i], nth, weight*r.likeness)
			}
		}
		spent += lookUpCost * len(x.touched)
	}
	return spent
}

// partsNear returns the part numbers that stand beside one in alphabetical order.
func (x *Index) partsNear(number string) []part {
	if number == "" {
		return nil
	}
	if !x.partsSorted {
		var buffer []byte
		for i := range x.parts {
			buffer = AppendPartNumber(buffer[:0], x.parts[i].number)
			x.parts[i].number = string(buffer)
		}
		slices.SortFunc(x.parts, func(a, b part) int { return cmp.Compare(a.number, b.number) })
		x.partsSorted = true
	}
	at, _ := slices.BinarySearchFunc(x.parts, number, func(p part, wanted string) int { return cmp.Compare(p.number, wanted) })
	return x.parts[max(at-neighbours, 0):min(at+neighbours, len(x.parts))]
}

// A searchTerm is a query term with its similar words, and the number of their entries in the index.
type searchTerm struct {
	position, entries int
	similarWords      []similarWord
}

// weigh returns the query's terms, the rarest first, and sets their weights by how rare they are.
func (x *Index) weigh(q *Query) []searchTerm {
	var all []searchTerm
	for i := range q.terms {
		t := &q.terms[i]
		if t.kind == count {
			continue
		}
		s := searchTerm{position: i}
		// A title may write it together with its neighbour.
		for from := max(i-1, 0); from <= i && from+1 < len(q.terms); from++ {
			s.similarWords = x.appendEqual(s.similarWords, q.terms[from].text+q.terms[from+1].stem, same)
		}
		s.similarWords = append(s.similarWords, x.similarWords(t)...)
		alike := 0
		for _, r := range s.similarWords {
			if s.entries += len(x.words[r.id].entries); r.likeness >= abbreviated {
				alike += len(x.words[r.id].entries)
			}
		}
		if !q.weighed {
			total := float64(len(x.lengths) + 1)
			q.weights[i] *= 0.4 + max(0, math.Log(total/float64(max(alike, 2))))/math.Log(total)
		}
		all = append(all, s)
	}
	q.weighed = true
	slices.SortStableFunc(all, func(a, b searchTerm) int { return cmp.Compare(a.entries, b.entries) })
	return all
}

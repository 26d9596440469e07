package search

import (
	"cmp"
	"math/bits"
	"slices"
)

// A vocabulary holds the words of many titles, and finds those that may stand for a wanted one.
type vocabulary struct {
	ids   map[string]int32
	words []indexed
	// byStart and byEnd list the nouns by their first letter and by their last three.
	byStart [256][]signature
	byEnd   map[string][]signature
	// codes lists the codes, and is sorted when it is first needed.
	codes   []int32
	sorted  bool
	related map[string][]similarWord
}

// An indexed word lists the titles that have it, in order. Each entry is a title's position times two, plus one if the word is
// its head noun.
type indexed struct {
	// text is empty for a word that only an equal one can find, such as a number.
	text, stem      string
	shortened, code bool
	entries         []int32
}

// A signature rules a word out quickly. It has the word's first three letters, and a bit for each letter in it.
type signature struct {
	id      int32
	letters uint32
	start   [3]byte
}

func signatureOf(id int32, word string) signature {
	s := signature{id: id}
	copy(s.start[:], word)
	for i := range len(word) {
		s.letters |= 1 << (word[i] % 32)
	}
	return s
}

// mayResemble reports whether two words start alike, one could be short for the other, or they could be one typo apart.
func (s signature) mayResemble(other signature) bool {
	shared := s.letters & other.letters
	return s.start == other.start || shared == s.letters || shared == other.letters || bits.OnesCount32(s.letters^other.letters) <= 2
}

type similarWord struct {
	id       int32
	likeness float64
}

func (v *vocabulary) note(word indexed, entries ...int32) {
	id, known := v.ids[word.stem]
	if !known {
		if v.ids == nil {
			v.ids, v.byEnd, v.related = map[string]int32{}, map[string][]signature{}, map[string][]similarWord{}
		}
		id = int32(len(v.words))
		v.ids[word.stem], v.words = id, append(v.words, indexed{stem: word.stem})
	}
	w := &v.words[id]
	if w.entries = append(w.entries, entries...); word.text == "" {
		return
	}
	switch end := lastThree(word.stem); {
	case w.text != "":
	case word.code:
		w.code, v.codes = true, append(v.codes, id)
	default:
		s := signatureOf(id, word.stem)
		v.byStart[word.stem[0]], v.byEnd[end] = append(v.byStart[word.stem[0]], s), append(v.byEnd[end], s)
	}
	// Of several spellings the shortest is kept, so that the order of the titles does not matter.
	if w.shortened = w.shortened || word.shortened; w.text == "" || len(word.text) < len(w.text) {
		w.text = word.text
	}
}

// merge adds the words of titles that come after all of v's.
func (v *vocabulary) merge(later *vocabulary) {
	for _, word := range later.words {
		v.note(word, word.entries...)
	}
}

func lastThree(word string) string { return word[max(len(word)-3, 0):] }

// similarWords returns the indexed words that may stand for a term, the most alike first.
func (v *vocabulary) similarWords(t *term) []similarWord {
	const most = 200
	key := t.text + " " + t.sense
	if t.shortened {
		key += "."
	}
	found, known := v.related[key]
	if known || v.ids == nil {
		return found
	}
	found = v.appendEqual(nil, t.stem, same)
	switch {
	case t.kind == measure:
		found = v.appendEqual(v.appendEqual(found, t.key(), same), t.text, same)
	case t.kind == code:
		found = v.appendCodes(found, t)
	case !t.numeric():
		found = v.appendWords(v.appendEqual(found, stem(t.sense), same), t)
	}
	slices.SortFunc(found, func(a, b similarWord) int {
		if a.likeness != b.likeness {
			return cmp.Compare(b.likeness, a.likeness)
		}
		return cmp.Compare(v.words[a.id].stem, v.words[b.id].stem)
	})
	found = slices.Compact(found)
	v.related[key] = found[:min(len(found), most)]
	return v.related[key]
}

func (v *vocabulary) appendEqual(found []similarWord, word string, likeness float64) []similarWord {
	if id, ok := v.ids[word]; ok {
		return append(found, similarWord{id, likeness})
	}
	return found
}

func (v *vocabulary) appendWords(found []similarWord, t *term) []similarWord {
	const mostTried = 20_000
	var other term
	try := func(id int32) {
		other.text, other.stem, other.shortened = v.words[id].text, v.words[id].stem, v.words[id].shortened
		if l := wordLikeness(t, &other); l > 0 && other.stem != t.stem {
			found = append(found, similarWord{id, l})
		}
	}
	own, starting, ending := signatureOf(0, t.stem), v.byStart[t.stem[0]], v.byEnd[lastThree(t.stem)]
	for _, s := range starting[:min(len(starting), mostTried)] {
		if own.mayResemble(s) {
			try(s.id)
		}
	}
	for _, s := range ending[:min(len(ending), mostTried)] {
		try(s.id)
	}
	return found
}

// neighbours is how many codes on each side of a wanted one, in alphabetical order, are looked at.
const neighbours = 12

func (v *vocabulary) appendCodes(found []similarWord, t *term) []similarWord {
	if !v.sorted {
		slices.SortFunc(v.codes, func(a, b int32) int { return cmp.Compare(v.words[a].stem, v.words[b].stem) })
		v.sorted = true
	}
	at, _ := slices.BinarySearchFunc(v.codes, t.stem, func(id int32, wanted string) int { return cmp.Compare(v.words[id].stem, wanted) })
	for _, id := range v.codes[max(at-neighbours, 0):min(at+neighbours, len(v.codes))] {
		if l := codeLikeness(t.stem, v.words[id].stem); l > 0 && v.words[id].stem != t.stem {
			found = append(found, similarWord{id, l})
		}
	}
	// A title may write it in two parts.
	for i := 2; i < len(t.text)-1; i++ {
		if isDigit(t.text[i]) != isDigit(t.text[i-1]) {
			found = v.appendEqual(v.appendEqual(found, t.text[:i], similar), t.text[i:], misspelt)
		}
	}
	return found
}

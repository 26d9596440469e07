package search

import "strings"

// How well one word stands for another, from 0 to 1.
const (
	same        = 1.0
	inflected   = 0.95 // Stift and Stifte
	abbreviated = 0.8  // BALLPT and ballpoint
	derived     = 0.7  // disinfecting and disinfectant
	kindOf      = 0.7  // Kopierpapier is a kind of Papier
	misspelt    = 0.6
	prefixed    = 0.45 // dish and dishwashing
	similar     = 0.35 // Kopierpapier and Druckerpapier, or two part numbers that start alike
)

func likeness(wanted, offered *term) float64 {
	switch {
	case wanted.numeric() || offered.numeric():
		if wanted.numeric() && offered.numeric() && sameNumber(wanted, offered) || wanted.kind == code && wanted.text == offered.text {
			return same
		}
		return 0
	case wanted.stem == offered.stem, wanted.sense != "" && wanted.sense == offered.sense:
		return same
	case wanted.kind == code || offered.kind == code:
		return codeLikeness(wanted.stem, offered.stem)
	case wanted.sense != "" && offered.sense != "", offered.kind == filler, offered.kind == link:
		return 0
	}
	return wordLikeness(wanted, offered)
}

// codeLikeness ranks a part number that is nearly the wanted one. It is another part, but the person may have mistyped.
func codeLikeness(x, y string) float64 {
	shared := sharedStart(x, y)
	switch shorter := min(len(x), len(y)); {
	case shorter >= 4 && shared == shorter:
		return misspelt
	case shorter >= 5 && oneTypoApart(x, y), shared >= 6 && 3*shared >= 2*shorter:
		return similar
	}
	return 0
}

func wordLikeness(wanted, offered *term) float64 {
	short, long := wanted, offered
	if len(short.stem) > len(long.stem) {
		short, long = long, short
	}
	s, l := short.stem, long.stem
	start, end := sharedStart(s, l), sharedEnd(s, l)
	ending := l[start:]
	switch {
	case start == 0 && end < 3:
		return 0
	case start == len(s) && start >= 5 && (ending == "e" || ending == "n" || ending == "en"):
		return inflected
	case abbreviates(short, long.text):
		return abbreviated
	case end == len(s) && len(l)-end >= 4 && (end >= 4 || len(l) >= 8):
		if short == wanted {
			return kindOf
		}
		return misspelt
	case start >= 5 && len(l)-start <= 4 || start >= 4 && start >= len(s)-1 && len(l)-start <= 3:
		return derived
	case len(s) >= 4 && start > 0 && oneTypoApart(s, l) && (len(s) >= 5 || len(l) == 4 && start+end == 2):
		return misspelt
	case start == len(s) && start >= 3:
		return prefixed
	case start >= 6 || end >= 5 && len(s)-end >= 3:
		return similar
	}
	return 0
}

// abbreviates reports whether a term could be short for a word: it is the word's start, or that start with some of
// the later consonants. Only a term that looks shortened counts, since a pen is not short for a pencil.
func abbreviates(t *term, word string) bool {
	short := t.text
	if len(short) < 2 || len(short) >= len(word) || short[0] != word[0] || !t.shortened && strings.ContainsAny(short[1:], "aeiouy") {
		return false
	}
	start := sharedStart(short, word)
	if start == len(short) {
		// AAA is not short for AAAA.
		return start >= 3 && strings.Trim(short, short[:1]) != ""
	}
	if len(short) == 2 && (len(word) > 5 || short[1] != word[len(word)-1]) {
		return false
	}
	rest := word[start:]
	for i := start; i < len(short); i++ {
		at := strings.IndexByte(rest, short[i])
		// A last vowel is sometimes kept, as in MLA for manila.
		if at < 0 || isVowel(short[i]) && (i < len(short)-1 || at < len(rest)-1) {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

func sharedStart(x, y string) (n int) {
	for n < len(x) && n < len(y) && x[n] == y[n] {
		n++
	}
	return n
}

func sharedEnd(x, y string) (n int) {
	for n < len(x) && n < len(y) && x[len(x)-1-n] == y[len(y)-1-n] {
		n++
	}
	return n
}

// oneTypoApart reports whether two different words differ by one letter, or by two neighbours that changed places.
func oneTypoApart(x, y string) bool {
	start := sharedStart(x, y)
	x, y = x[start:], y[start:]
	end := sharedEnd(x, y)
	x, y = x[:len(x)-end], y[:len(y)-end]
	return len(x) <= 1 && len(y) <= 1 || len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0]
}

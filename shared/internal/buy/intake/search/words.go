package search

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// These bound the work for one name, however long it is.
const (
	maxNameBytes = 250
	maxTerms     = 32
)

// A kind is the part that a term plays in a name.
type kind uint8

const (
	noun     kind = iota // any word that is not known to be something else
	code                 // letters with digits, such as A4 or CF258A
	number               // a number with no unit
	measure              // a number with its unit, such as 12 oz
	count                // how many are in a pack, such as the 12 of 12/box
	colour               // these three have a sense that is the same in every language and spelling
	size                 //
	material             //
	filler               // a word that says nothing of what the product is
	link                 // a word such as "for", after which a name speaks of something else
)

type term struct {
	// text is as it was written, in lower case and without accents. Stem is what it shares with its plural.
	text, stem string
	// sense is a colour's, size's or material's plain name, or what a measure's unit measures.
	sense string
	// value is a number as it was written, and amount the same in the base unit of its sense.
	value, amount float64
	kind          kind
	role          role
	// phrase counts the commas, brackets and the like that come before it.
	phrase uint8
	// hyphenated means that it is written together with the next term.
	hyphenated bool
	// shortened means that it looks shortened: it is in capitals, or a full stop follows it.
	shortened bool
	// negated is true of "latex" in "latex-free".
	negated bool
	// afterLink means that it follows a word such as "for", and offTitle that it is from a name other than the title.
	afterLink, offTitle bool
}

// respelled holds the letters whose mark Unicode does not take apart, and signs that stand for letters or numbers.
var respelled = strings.NewReplacer("ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "æ", "ae", "Æ", "AE", "œ", "oe", "ı", "i", "ß", "ss",
	"’", "'", "″", `"`, "”", `"`, "µ", "u", "μ", "u", "Ω", "ohm", "\u2126", "ohm", "×", " x ", "½", " 1/2", "¼", " 1/4", "¾", " 3/4", "²", "2", "–", " - ", "—", " - ")

// plain returns the start of a name without accents. It keeps letter case, which tells abbreviations from words.
func plain(s string) string {
	if len(s) > maxNameBytes {
		s = strings.ToValidUTF8(s[:maxNameBytes], "")
	}
	if isASCII(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(respelled.Replace(text.Narrow(s))))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func firstDigit(s string) (at int) {
	for at < len(s) && !isDigit(s[at]) {
		at++
	}
	return at
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

type scanner struct {
	// written is the name, and s the same in lower case. They have the same length.
	written, s string
	at         int
	terms      []term
	// first is the position in terms of this name's first.
	first  int
	phrase uint8
}

// appendTerms appends the terms of a name. They start a new phrase.
func appendTerms(terms []term, name string) []term {
	sc := scanner{written: plain(name), terms: terms, first: len(terms)}
	if sc.s = strings.ToLower(sc.written); len(sc.s) != len(sc.written) {
		sc.written = sc.s
	}
	if len(terms) > 0 {
		sc.phrase = terms[len(terms)-1].phrase + 1
	}
	for sc.at < len(sc.s) && len(sc.terms) < maxTerms {
		switch end := sc.wordEnd(sc.at); {
		case sc.scanNumber():
		case end > sc.at:
			sc.scanWord(end)
		default:
			sc.scanSign()
		}
	}
	return sc.terms[:sc.first+applyContext(sc.terms[sc.first:])]
}

func (sc *scanner) peek(at int) byte {
	if at < 0 || at >= len(sc.s) {
		return 0
	}
	return sc.s[at]
}

// wordEnd returns where the run of letters and digits that starts at a position ends.
func (sc *scanner) wordEnd(from int) int {
	at := from
	for at < len(sc.s) {
		if c := sc.s[at]; c < utf8.RuneSelf {
			inner := at > from && (c == '\'' && isLetter(sc.s[at-1]) && isLetter(sc.peek(at+1)) || c == '.' && isDigit(sc.s[at-1]) && isDigit(sc.peek(at+1)))
			if !isLetter(c) && !isDigit(c) && !inner {
				break
			}
			at++
			continue
		}
		r, width := utf8.DecodeRuneInString(sc.s[at:])
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			// These scripts put no space between words, so each character counts as one.
			if at == from {
				at += width
			}
			break
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			break
		}
		at += width
	}
	return at
}

func (sc *scanner) add(t term, end int) {
	next := sc.peek(end)
	joined := next == '-' || t.kind == code && (next == '/' || next == '#' || next == '_')
	t.phrase, t.hyphenated = sc.phrase, joined && sc.wordEnd(end+1) > end+1
	sc.terms, sc.at = append(sc.terms, t), end
}

func (sc *scanner) scanWord(end int) {
	word := sc.s[sc.at:end]
	if digit := firstDigit(word); digit < len(word) {
		// The x of M6x20 parts a thread from a length.
		if x := strings.IndexByte(word, 'x'); digit == 1 && word[0] == 'm' && x > 1 && isDigit(sc.peek(sc.at+x+1)) {
			sc.add(term{text: word[:x], stem: word[:x], kind: code}, sc.at+x)
			sc.at++
			return
		}
		sc.add(term{text: word, stem: word, kind: code}, end)
		return
	}
	capitals := sc.written[sc.at] != word[0] && sc.written[end-1] != word[len(word)-1]
	t := term{text: strings.ReplaceAll(word, "'", ""), shortened: capitals || sc.peek(end) == '.'}
	t.stem = stem(t.text)
	known, ok := lexicon[t.stem]
	if !ok && t.shortened {
		known = shortForms[t.text]
	}
	if t.text == "a" && !sc.isArticle(end) {
		known = entry{}
	}
	t.kind, t.sense, t.role = known.kind, known.sense, known.role
	sc.add(t, end)
}

// isArticle reports whether the "a" that ends at a position is the article, and not the letter of "vitamin A" or "A-frame".
func (sc *scanner) isArticle(end int) bool {
	if sc.peek(end) != ' ' {
		return false
	}
	if len(sc.terms) == sc.first {
		return true
	}
	before := &sc.terms[len(sc.terms)-1]
	return before.kind == link || before.text == "of" || before.role == joining
}

func (sc *scanner) scanSign() {
	r, width := utf8.DecodeRuneInString(sc.s[sc.at:])
	switch {
	case r == '&' || r == '+' && sc.peek(sc.at-1) == ' ':
		sc.add(term{text: "and", stem: "and", kind: filler, role: joining}, sc.at)
	case r == '+' && len(sc.terms) > sc.first:
		sc.add(term{text: "plus", stem: stem("plus")}, sc.at)
	case r != ' ' && len(sc.terms) > sc.first && sc.terms[len(sc.terms)-1].phrase == sc.phrase:
		if strings.ContainsRune(",;:()[]|", r) || (r == '-' || r == '/') && sc.peek(sc.at-1) == ' ' {
			sc.phrase++
		}
	}
	sc.at += width
}

// asXs respells what may stand before a size, as in "extra large" and "2X large".
var asXs = strings.NewReplacer("extra", "x", "2x", "xx", "3x", "xxx")

// applyContext adjusts the terms whose meaning depends on their neighbours, and returns how many terms are left.
func applyContext(terms []term) int {
	kept, afterLink := 0, false
	for i := 0; i < len(terms); i++ {
		t := terms[i]
		var before, after *term
		if kept > 0 && terms[kept-1].phrase == t.phrase {
			before = &terms[kept-1]
		} else {
			afterLink = false
		}
		if i+1 < len(terms) && terms[i+1].phrase == t.phrase {
			after = &terms[i+1]
		}
		switch {
		case after != nil && after.kind == size && (t.text == "x" || t.text == "xx" || t.text == "extra" || t.text == "2x" || t.text == "3x"):
			after.sense = asXs.Replace(t.text) + after.sense
			after.text, after.stem = after.sense, after.sense
			continue
		case t.role == negatesNext && after != nil:
			// In "No. 10" it negates nothing.
			if after.negated = after.kind != number; t.kind != link {
				continue
			}
		case t.kind == measure && t.sense == "share" && t.value == 0 && after != nil:
			after.negated = true // 0% alcohol
		case t.role == negatesLast && before != nil && before.kind != number:
			before.negated = true
			continue
		case t.kind == number && before != nil && before.text == "of" && kept > 1 && terms[kept-2].role == container:
			t.kind, terms[kept-2].kind = count, filler
		case t.kind == number && after != nil && after.role == container:
			t.kind = count
		}
		if t.role == container && (before != nil && (before.kind == count || before.kind == filler && (before.role == container || t.text == "pack")) || after != nil && after.text == "of") {
			t.kind = filler
		}
		t.afterLink, afterLink = afterLink, afterLink || t.kind == link
		terms[kept] = t
		kept++
	}
	return kept
}

var irregular = map[string]string{
	"men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse", "people": "person",
	"knives": "knife", "shelves": "shelf", "leaves": "leaf", "scarves": "scarf", "halves": "half", "loaves": "loaf",
	"lenses": "lens", "buses": "bus", "gases": "gas", "canvases": "canvas",
}

// stem returns what an English word shares with its plural. It need not be a word.
func stem(w string) string {
	if last := w[max(len(w)-1, 0):]; last == "s" || last == "n" || len(w) <= 6 {
		w = cmp.Or(irregular[w], w)
	}
	if len(w) > 3 && w[len(w)-1] == 's' && w[len(w)-2] != 's' {
		w = w[:len(w)-1]
	}
	if len(w) <= 3 {
		return w
	}
	for i := 1; len(w) > 4 && i < len(w)-1; i++ {
		if c := w[i-1]; w[i] == 'e' && (c == 'a' || c == 'o' || c == 'u') {
			w = w[:i] + w[i+1:] // German is typed with ae, oe and ue for the umlauts, whose marks are dropped too.
		}
	}
	switch w[len(w)-1] {
	case 'y':
		return w[:len(w)-1] + "i"
	case 'e':
		for _, ending := range [...]string{"ie", "oe", "xe", "che", "she", "sse"} {
			if strings.HasSuffix(w, ending) {
				return w[:len(w)-1]
			}
		}
	}
	return w
}

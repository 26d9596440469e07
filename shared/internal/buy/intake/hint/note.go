package hint

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A Note is what a remark states about how something is sold. A zero field is not stated.
type Note struct {
	// Pack is from "sold in boxes of 12", Per from "price per 100", Least from
	// "minimum order 50" and Multiple from "in multiples of 5".
	Pack, Per, Least, Multiple int64
	// Currency is from "price in CAD".
	Currency value.Sign
	// Gone is from "Discontinued, use AB-2".
	Gone bool
}

// longestNote is the length in bytes past which a cell describes the thing, and is not searched.
const longestNote = 100

var gonePhrases = []string{"discontinued", "out of stock", "sold out", "no longer available", "ausverkauft", "nicht lieferbar", "nicht mehr lieferbar"}

// OfNote returns what a remark states. Every cell of a column of notes comes
// through here, so it looks only at the words beside a number, and uses no pattern.
func OfNote(cell string) (n Note) {
	if len(cell) < 4 || len(cell) > longestNote {
		return n
	}
	for _, phrase := range gonePhrases {
		n.Gone = n.Gone || cell[0]|0x20 == phrase[0] && len(cell) >= len(phrase) && strings.EqualFold(cell[:len(phrase)], phrase)
	}
	if before, after, found := strings.Cut(cell, " in "); found && strings.Contains(before, "rice") {
		if code, _ := firstWord(after); len(code) == 3 && IsCurrency(code) && strings.HasPrefix(after, strings.ToUpper(code)) {
			n.Currency = value.Sign(after[:3])
		}
	}
	for start := 0; start < len(cell); start++ {
		if !isDigit(cell[start]) {
			continue
		}
		end := start
		for end < len(cell) && (isDigit(cell[end]) || (cell[end] == ',' || cell[end] == '.') && end+1 < len(cell) && isDigit(cell[end+1])) {
			end++
		}
		// A number that follows a letter or a dash is part of a code.
		if start == 0 || cell[start-1] == ' ' || cell[start-1] == '(' {
			n.readNumber(cell[:start], cell[start:end], cell[end:])
		}
		start = end
	}
	return n
}

// readNumber records what a number counts, if the words around it say.
func (n *Note) readNumber(before, number, after string) {
	next, rest := firstWord(after)
	switch next {
	case "", "only", "per", "pack", "pk", "ct", "count", "x":
	default:
		if goods.KindOfWord(next) != goods.Piece {
			return
		}
		after = rest
		next, rest = firstWord(rest) // It is such as "12 pcs per box".
	}
	last, earlier := lastWord(before)
	second, _ := lastWord(earlier)
	// In "a set of 4 coasters" or "per 100 g", the number is not about the offer as a whole.
	ends := next == "" && !strings.HasPrefix(after, "%") || next == "only"
	var stated *int64
	switch {
	case ends && (last == "per" || last == "pro" || last == "je" || last == "par" || last == "por"):
		stated = &n.Per
	case ends && last == "of" && second == "multiples":
		stated = &n.Multiple
	case ends && (last == "of" || last == "de" || last == "à" || last == "zu") && goods.KindOfWord(second) == goods.Container:
		stated = &n.Pack
	case ends && (isMinimum(last) || isMinimum(second) && (last == "order" || last == "qty" || last == "quantity")):
		stated = &n.Least
	case next == "per":
		if container, _ := firstWord(rest); goods.KindOfWord(container) == goods.Container {
			stated = &n.Pack
		}
	case next == "pack" || next == "pk" || next == "ct" || next == "count":
		if following, _ := firstWord(rest); following == "" {
			stated = &n.Pack
		}
	case next == "x" && before == "":
		// It is a pack in "24 x 330 ml", and a size in "10 x 20 cm".
		if measure, _ := lastWord(after); goods.IsWeightWord(measure) {
			stated = &n.Pack
		}
	}
	if stated == nil {
		return
	}
	if count, err := strconv.ParseInt(thousands.Replace(number), 10, 32); err == nil && count > 1 && count <= doc.MaxQuantity {
		*stated = count
	}
}

var thousands = strings.NewReplacer(",000", "000", ".000", "000", ",500", "500")

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isMinimum(word string) bool {
	return word == "min" || word == "minimum" || word == "moq" || word == "mindestabnahme" || word == "mindestmenge"
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

// firstWord returns the word at the start of some text in lower case, and what follows it. A slash counts as "per".
func firstWord(s string) (word, rest string) {
	s = strings.TrimLeft(s, " -")
	if rest, found := strings.CutPrefix(s, "/"); found {
		return "per", rest
	}
	if rest, found := strings.CutPrefix(s, "×"); found {
		return "x", rest
	}
	end := strings.IndexFunc(s, notLetter)
	if end < 0 {
		end = len(s)
	}
	return strings.ToLower(s[:end]), s[end:]
}

func lastWord(s string) (word, rest string) {
	s = strings.TrimRight(s, " .:")
	rest = strings.TrimRightFunc(s, unicode.IsLetter)
	return strings.ToLower(s[len(rest):]), rest
}

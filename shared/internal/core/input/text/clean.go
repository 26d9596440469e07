package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Clean returns s as one line of composed, visible text with no outer spaces.
func Clean(s string) string {
	if isOrdinary(s) {
		return strings.Trim(s, " ")
	}
	if strings.Contains(s, "\x1b") {
		s = colourCode.ReplaceAllString(s, "")
	}
	return strings.TrimSpace(norm.NFC.String(strings.Map(visible, s)))
}

func visible(r rune) rune {
	switch {
	case r > ' ' && r < 0x7f:
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r), r == '\u00ad', r == '\u200b', r == '\ufeff', r >= '\u200e' && unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}

// isOrdinary reports whether s has only the commonest characters that need no
// cleaning: ASCII, composed Latin letters and currency signs.
func isOrdinary(s string) bool {
	for _, r := range s {
		if (r < ' ' || r > '~') && (r < '¡' || r > 'ɏ' || r == '\u00ad') && (r < '₠' || r > '₿') {
			return false
		}
	}
	return true
}

func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// Fold returns the form that two names share when they differ only in letter
// case, outer spaces or the way an accent is stored.
func Fold(s string) string {
	if isPlain(s) {
		return strings.ToLower(strings.TrimSpace(s))
	}
	return norm.NFC.String(cases.Fold().String(Clean(s)))
}

// AppendFold appends Fold(s) to b. It allocates nothing for ASCII.
func AppendFold(b []byte, s string) []byte {
	if !isPlain(s) {
		return append(b, Fold(s)...)
	}
	for _, c := range []byte(strings.TrimSpace(s)) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		b = append(b, c)
	}
	return b
}

// Narrow returns s cleaned, with full-width digits, letters and signs as ordinary ones.
func Narrow(s string) string {
	if isOrdinary(s) {
		return strings.Trim(s, " ")
	}
	return width.Fold.String(Clean(s))
}

// Word returns only the letters and digits of s, in lower case, so that
// "Unit Price", "unit_price" and "unitPrice" are one keyword.
func Word(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, Narrow(s))
}

// Quote returns somebody's text in quotes for a message, cut short if it is long.
func Quote(s string) string {
	const longest = 60
	if s = Clean(s); utf8.RuneCountInString(s) > longest {
		s = head(s, longest) + "…"
	}
	return `"` + s + `"`
}

func head(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

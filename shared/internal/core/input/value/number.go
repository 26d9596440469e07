package value

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var (
	notNumber = &Fault{Cause: "is not a number", Remedy: "Write it in digits, such as 1299.50."}
	negative  = &Fault{Cause: "is negative", Remedy: "Write it without a minus sign."}
	tooLong   = &Fault{Cause: "has more than 30 digits", Remedy: "Round it."}
)

// Number reads a number that is not negative: 1299.5, 1,299.50, 1.299,50,
// 1 299,50, 1'299.50 or 1.2995E+03.
func (n Notation) Number(s string) (money.Decimal, *Fault) {
	// Fast path: most numbers are plain, and do not have exactly three decimals.
	if (len(s) < 5 || s[len(s)-4] != '.') && (!n.Strict || n.Decimal != Comma) {
		if d, ok := money.ParseDecimal(s); ok {
			return d, nil
		}
	}
	s = strings.TrimPrefix(text.Narrow(s), "+")
	if rest := strings.TrimLeft(s, "-−("); rest != s {
		if _, ok := splitNumber(strings.TrimRight(rest, ")")); ok {
			return "", negative
		}
	}
	p, ok := splitNumber(s)
	switch {
	case !ok:
		return "", notNumber
	case p.ambiguous && n.Decimal == "":
		grouped, fractional := p.whole+p.fraction, p.whole+"."+p.fraction
		return "", &Fault{
			Cause:  fmt.Sprintf("could be %s or a little over %s", grouped, p.whole),
			Remedy: fmt.Sprintf("Write %s or %s0.", grouped, fractional),
			Doubt:  WhichMark,
		}
	case p.ambiguous && p.mark != n.Decimal:
		p.whole, p.fraction = p.whole+p.fraction, ""
	case n.Strict && p.mark != "" && p.mark != n.Decimal:
		return "", &Fault{
			Cause:  fmt.Sprintf("has a decimal %s, and the catalog is set to decimal: %s", p.mark, n.Decimal),
			Remedy: "Change the number or the setting.",
		}
	}
	d, ok := money.ParseDecimal(p.whole + "." + p.fraction)
	if ok && p.exponent != 0 {
		d, ok = money.ParseDecimal(string(d.Shift(p.exponent)))
	}
	if !ok {
		return "", tooLong
	}
	return d, nil
}

// MarkOf returns the decimal mark of a number or a price, or "" if it has none or is ambiguous.
func MarkOf(s string) Mark {
	_, number, _ := aroundNumber(text.Narrow(s))
	if p, ok := splitNumber(number); ok && !p.ambiguous {
		return p.mark
	}
	return ""
}

// parts is a number taken apart.
type parts struct {
	whole, fraction string
	exponent        int
	mark            Mark
	// ambiguous means that mark could also be a thousands separator.
	ambiguous bool
}

const separators = ".,' "

func splitNumber(s string) (p parts, ok bool) {
	s = strings.ReplaceAll(s, "’", "'")
	e := strings.IndexAny(s, "eE")
	if e >= 0 {
		exponent, err := strconv.ParseInt(s[e+1:], 10, 8)
		if err != nil {
			return p, false
		}
		s, p.exponent = s[:e], int(exponent)
	}
	p.whole = s
	if last := strings.LastIndexAny(s, ".,"); last >= 0 {
		own, other := Point, Comma
		if s[last] == ',' {
			own, other = other, own
		}
		if strings.IndexByte(s, s[last]) < last {
			p.mark = other // A mark that repeats sets thousands apart.
		} else {
			p.whole, p.fraction, p.mark = s[:last], s[last+1:], own
			p.ambiguous = e < 0 && len(p.fraction) == 3 && last >= 1 && last <= 3 && s[0] != '0' && digits(p.whole)
		}
	}
	p.whole, ok = ungroup(p.whole)
	return p, ok && digits(p.fraction) && len(p.whole)+len(p.fraction) > 0
}

// ungroup returns the digits of 1,299,000 or of 12,99,000.
func ungroup(s string) (string, bool) {
	first := strings.IndexAny(s, separators)
	if first < 0 {
		return s, digits(s)
	}
	if first == 0 || first > 3 || s[0] == '0' || len(s) > 64 {
		return "", false
	}
	separator := s[first : first+1]
	for rest, more := s[first+1:], true; more; {
		var group string
		group, rest, more = strings.Cut(rest, separator)
		lakh := len(group) == 2 && more && separator == "," && first <= 2
		if len(group) != 3 && !lakh {
			return "", false
		}
	}
	s = strings.ReplaceAll(s, separator, "")
	return s, digits(s)
}

func digits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// aroundNumber cuts s before its first digit and after its last.
func aroundNumber(s string) (before, number, after string) {
	start, end := 0, len(s)
	for start < end && !isDigit(s[start]) {
		start++
	}
	for end > start && !isDigit(s[end-1]) {
		end--
	}
	// The point in .50 belongs to the number, and the one in Rs.50 does not.
	if start > 0 && start < end && (s[start-1] == '.' || s[start-1] == ',') && (start == 1 || !isLetter(s[start-2])) {
		start--
	}
	return strings.TrimSpace(s[:start]), s[start:end], strings.TrimSpace(s[end:])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

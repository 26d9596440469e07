package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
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

// MaxQuantity is the largest count that [Notation.Quantity] reads.
const MaxQuantity = 1_000_000_000

// NotWhole is the fault of a text that is not a whole number.
var NotWhole = &Fault{Cause: "is not a whole number", Remedy: "Write one such as 2."}

var (
	isZero  = &Fault{Cause: "is zero", Remedy: "Write 1 or more."}
	tooMany = &Fault{Cause: "is above the limit of " + words.Number(MaxQuantity), Remedy: "Write a smaller number."}

	countWords = []string{"", "x", "pc", "pcs", "piece", "pieces", "unit", "units", "ea", "each", "item", "items", "stk", "left", "instock"}
)

// Count reads a whole number that may be zero: 12, 12.0, 1,200 or 12 pcs.
// It returns no more than 10^15, which covers any order.
func (n Notation) Count(s string) (int64, *Fault) {
	if s == "" || len(s) > 15 || !digits(s) {
		before, number, after := aroundNumber(text.Narrow(s))
		if !slices.Contains(countWords, text.Word(after)) || strings.ContainsAny(after, "%-+") {
			return 0, NotWhole
		}
		d, fault := n.Number(before + number)
		switch {
		case fault == notNumber || strings.Contains(string(d), "."):
			return 0, NotWhole
		case fault != nil:
			return 0, fault
		case len(d) > 15:
			return int64(money.Max), nil
		}
		s = string(d)
	}
	count, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return 0, NotWhole
	}
	return count, nil
}

// Quantity reads a count from 1 to [MaxQuantity].
func (n Notation) Quantity(s string) (int64, *Fault) {
	count, fault := n.Count(s)
	switch {
	case fault == negative:
		return 0, &Fault{Cause: fault.Cause, Remedy: isZero.Remedy}
	case fault != nil:
		return 0, fault
	case count == 0:
		return 0, isZero
	case count > MaxQuantity:
		return 0, tooMany
	}
	return count, nil
}

// Percent reads 8.25%, 8,25 % or 8.25, up to most. Without its sign, a number
// between 0 and 1 is refused, since it may be a fraction.
func Percent(s string, most money.Decimal) (money.Decimal, *Fault) {
	number, signed := strings.CutSuffix(text.Narrow(s), "%")
	n := Notation{Decimal: Point}
	if number = strings.TrimSpace(number); strings.Contains(number, ",") && !strings.HasSuffix(number, ",000") {
		n.Decimal = Comma
	}
	d, fault := n.Number(number)
	switch {
	case fault == notNumber:
		return "", &Fault{Cause: "is not a percentage", Remedy: "Write one such as 10%."}
	case fault != nil:
		return "", fault
	case !signed && d != "0" && d.Compare("1") < 0:
		either := string(d.Shift(2)) + "% or " + string(d) + "%"
		return "", &Fault{Cause: "could be " + either, Remedy: "Write it with its % sign."}
	case d.Compare(most) > 0:
		return "", &Fault{Cause: "is above " + string(most) + "%", Remedy: "Write a smaller percentage."}
	}
	return d, nil
}

// Bool reads yes or no, in the usual spellings.
func Bool(s string) (bool, *Fault) {
	switch strings.TrimSuffix(text.Fold(text.Narrow(s)), ".") {
	case "yes", "y", "true", "t", "1", "on", "✓", "✔", "ja", "wahr", "oui", "vrai", "sí", "si":
		return true, nil
	case "no", "n", "false", "f", "0", "off", "nein", "falsch", "non", "faux":
		return false, nil
	}
	return false, &Fault{Cause: "is neither yes nor no", Remedy: "Write yes or no."}
}

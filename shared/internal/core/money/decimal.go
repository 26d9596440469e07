package money

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// A Decimal is an exact non-negative number in canonical form: digits, with no leading zeros and no trailing
// zeros after a point. Equal numbers are equal strings. The empty Decimal is absent, and counts as 0.
type Decimal string

const (
	maxInputDigits  = 30  // in what a person writes
	maxStoredDigits = 100 // in a product of such numbers
)

// ParseDecimal reads digits with an optional decimal point, and nothing else.
func ParseDecimal(s string) (Decimal, bool) { return parse(s, maxInputDigits) }

func parse(s string, limit int) (Decimal, bool) {
	whole, fraction, _ := strings.Cut(s, ".")
	if n := len(whole) + len(fraction); n == 0 || n > limit || !allDigits(whole) || !allDigits(fraction) {
		return "", false
	}
	return tidy(s), true
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

// tidy puts digits with an optional point into canonical form.
func tidy(s string) Decimal {
	if strings.Contains(s, ".") {
		s = strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	for len(s) > 1 && s[0] == '0' && s[1] != '.' {
		s = s[1:]
	}
	if s == "" || s[0] == '.' {
		s = "0" + s
	}
	return Decimal(s)
}

// UnmarshalText accepts only the canonical form.
func (d *Decimal) UnmarshalText(text []byte) error {
	parsed, ok := parse(string(text), maxStoredDigits)
	if !ok || string(parsed) != string(text) {
		return fmt.Errorf("%q is not a decimal in canonical form", text)
	}
	*d = parsed
	return nil
}

func (d Decimal) parts() (whole, fraction string) {
	whole, fraction, _ = strings.Cut(string(cmp.Or(d, "0")), ".")
	return whole, fraction
}

// Compare returns -1, 0 or 1 as d is below, at or above e.
func (d Decimal) Compare(e Decimal) int {
	dWhole, dFraction := d.parts()
	eWhole, eFraction := e.parts()
	return cmp.Or(cmp.Compare(len(dWhole), len(eWhole)), cmp.Compare(dWhole, eWhole), cmp.Compare(dFraction, eFraction))
}

// Shift returns d times 10^places.
func (d Decimal) Shift(places int) Decimal {
	whole, fraction := d.parts()
	digits, point := whole+fraction, len(whole)+places
	if point < 0 {
		digits, point = strings.Repeat("0", -point)+digits, 0
	}
	digits += strings.Repeat("0", max(0, point-len(digits)))
	return tidy(digits[:point] + "." + digits[point:])
}

// Times returns the exact product.
func (d Decimal) Times(e Decimal) Decimal { return d.apply(apd.BaseContext.Mul, e) }

// Plus returns the exact sum.
func (d Decimal) Plus(e Decimal) Decimal { return d.apply(apd.BaseContext.Add, e) }

// Raised returns d made larger by a percentage, exactly.
func (d Decimal) Raised(percent Decimal) Decimal { return d.Times(percent.Plus("100")).Shift(-2) }

func (d Decimal) apply(op func(z, x, y *apd.Decimal) (apd.Condition, error), e Decimal) Decimal {
	var z apd.Decimal
	if _, err := op(&z, d.big(), e.big()); err != nil {
		panic(err) // The base context never rounds, and no Decimal nears its exponent limits.
	}
	return tidy(z.Text('f'))
}

func (d Decimal) big() *apd.Decimal {
	x, _, err := apd.NewFromString(string(cmp.Or(d, "0")))
	if err != nil {
		panic(fmt.Sprintf("money: %q did not come from ParseDecimal", string(d)))
	}
	return x
}

// Percent returns percent of a, rounded half up.
func (a Amount) Percent(percent Decimal) Amount { return percent.scaled(int64(a), -2, halfUp) }

// PercentDown returns percent of a, rounded down.
func (a Amount) PercentDown(percent Decimal) Amount { return percent.scaled(int64(a), -2, down) }

type rounding bool

const (
	halfUp rounding = true
	down   rounding = false
)

// scaled returns d × n × 10^places as a whole number, or Beyond. n is not negative.
func (d Decimal) scaled(n int64, places int, mode rounding) Amount {
	whole, fraction := d.parts()
	places -= len(fraction)
	if len(whole)+len(fraction)+max(places, 0) > 18 || places < -18 {
		return d.scaledSlowly(n, places+len(fraction), mode)
	}
	var digits, divisor uint64 = 0, 1
	for _, part := range [...]string{whole, fraction} {
		for i := range len(part) {
			digits = digits*10 + uint64(part[i]-'0')
		}
	}
	for ; places > 0; places-- {
		digits *= 10
	}
	for ; places < 0; places++ {
		divisor *= 10
	}
	hi, lo := bits.Mul64(digits, uint64(n))
	if hi >= divisor {
		return Beyond
	}
	quotient, remainder := bits.Div64(hi, lo, divisor)
	if quotient > uint64(Max) {
		return Beyond
	}
	if mode == halfUp && 2*remainder >= divisor {
		quotient++
	}
	return Amount(quotient)
}

func (d Decimal) scaledSlowly(n int64, places int, mode rounding) Amount {
	exact := d.Times(Decimal(fmt.Sprint(n))).Shift(places)
	if mode == halfUp {
		exact = exact.Plus("0.5")
	}
	whole, _ := exact.parts()
	if len(whole) > 18 {
		return Beyond
	}
	return Decimal(whole).scaled(1, 0, down)
}

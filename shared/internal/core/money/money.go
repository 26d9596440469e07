// Package money does exact arithmetic on money. A total is an [Amount] of minor units;
// a unit price, a rate or a percentage is a [Decimal].
package money

import (
	"strconv"
	"strings"

	"github.com/bojanz/currency"
)

// An Amount is a number of minor units, such as cents.
type Amount int64

const (
	// Max is the largest amount. It is exact in a JSON number.
	Max Amount = 1_000_000_000_000_000
	// Beyond stands for every amount above Max. Arithmetic stops there
	// rather than overflow, and no budget reaches it.
	Beyond = Max + 1
)

// Plus returns a+b, or Beyond.
func (a Amount) Plus(b Amount) Amount { return min(a+b, Beyond) }

// A Currency is an ISO 4217 currency. It carries its number of decimals so
// that a stored document keeps its meaning when the standard changes.
type Currency struct {
	Code   string `json:"code"`
	Digits int    `json:"digits"`
}

// Lookup returns the currency with a code, in any letter case.
func Lookup(code string) (Currency, bool) {
	code = strings.ToUpper(code)
	digits, ok := currency.GetDigits(code)
	return Currency{Code: code, Digits: int(digits)}, ok
}

// Line returns the cost of quantity at a unit price, rounded half up.
func (c Currency) Line(price Decimal, quantity int64) Amount {
	return price.scaled(quantity, c.Digits, halfUp)
}

// Minor returns d in minor units, rounded half up, and whether that is exact.
func (c Currency) Minor(d Decimal) (a Amount, exact bool) {
	_, fraction := d.parts()
	return c.Line(d, 1), len(fraction) <= c.Digits
}

// Decimal returns a in major units.
func (c Currency) Decimal(a Amount) Decimal {
	return Decimal(strconv.FormatInt(int64(a), 10)).Shift(-c.Digits)
}

// Plain returns d with at least the currency's decimals and nothing else: 1299.00.
func (c Currency) Plain(d Decimal) string {
	whole, fraction := d.parts()
	fraction += strings.Repeat("0", max(0, c.Digits-len(fraction)))
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// symbols is fixed here, and not taken from locale data, so that an amount reads the same on every machine.
var symbols = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

// Format returns a for people: $1,299.00, or KWD 18.600.
func (c Currency) Format(a Amount) string {
	switch {
	case a < 0:
		return "-" + c.Format(-a)
	case a > Max:
		return "over " + c.Format(Max)
	}
	return c.FormatPrice(c.Decimal(a))
}

// FormatPrice is Format for a unit price, which may be finer than a minor unit.
func (c Currency) FormatPrice(d Decimal) string {
	var b strings.Builder
	if symbol, ok := symbols[c.Code]; ok {
		b.WriteString(symbol)
	} else {
		b.WriteString(c.Code + " ")
	}
	plain := c.Plain(d)
	whole, _ := d.parts()
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			b.WriteByte(',')
		}
		b.WriteByte(whole[i])
	}
	b.WriteString(plain[len(whole):])
	return b.String()
}

// Package usage says which models may be called and at what price, and adds up
// what their calls used. It does no I/O and calls no model.
package usage

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Cost counts US dollars in units of 10^-12, so that one token at any price
// of six decimals a million is a whole number. In JSON it is dollars, as a string.
type Cost int64

const (
	costDigits = 12
	// Dollar is one US dollar.
	Dollar Cost = 1_000_000_000_000
	// MaxCost is the largest cost. Arithmetic stops there rather than overflow.
	MaxCost = 1_000_000 * Dollar

	million = 1_000_000
)

// ParseCost reads dollars, such as 5, $0.50 or 12.5 USD.
func ParseCost(text string) (Cost, bool) {
	text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "$"), "USD"))
	whole, fraction, _ := strings.Cut(text, ".")
	if whole+fraction == "" || len(fraction) > costDigits {
		return 0, false
	}
	n, err := strconv.ParseUint(whole+fraction+strings.Repeat("0", costDigits-len(fraction)), 10, 63)
	if err != nil || Cost(n) > MaxCost {
		return 0, false
	}
	return Cost(n), true
}

// ParseAmount is ParseCost for what somebody has typed, with a refusal if it will not do.
func ParseAmount(text string) (Cost, error) {
	amount, ok := ParseCost(text)
	if !ok {
		return 0, refusal.Invalid("%.40q is not an amount of US dollars up to %s.", text, MaxCost).Then("Write one such as 10 or 2.50.")
	}
	return amount, nil
}

// Plus returns c+d, or MaxCost.
func (c Cost) Plus(d Cost) Cost { return min(c+d, MaxCost) }

// Dollars returns c exactly.
func (c Cost) Dollars() money.Decimal {
	return money.Decimal(strconv.FormatInt(int64(c), 10)).Shift(-costDigits)
}

// String returns c exactly, for people: $0.50 or $0.004125.
func (c Cost) String() string { return money.Currency{Code: "USD", Digits: 2}.FormatPrice(c.Dollars()) }

// MarshalText implements [encoding.TextMarshaler].
func (c Cost) MarshalText() ([]byte, error) { return []byte(c.Dollars()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Cost) UnmarshalText(text []byte) error {
	var ok bool
	if *c, ok = ParseCost(string(text)); !ok {
		return fmt.Errorf("%.40q is not an amount of US dollars", text)
	}
	return nil
}

// A Price is what a million tokens cost.
type Price struct {
	Input  Cost `json:"input"`
	Output Cost `json:"output"`
}

// exact reports whether every token has a whole cost.
func (p Price) exact() bool { return p.Input%million == 0 && p.Output%million == 0 }

// Of returns what some tokens cost.
func (p Price) Of(t TokenCount) Cost {
	times := func(price Cost, n int64) Cost {
		high, low := bits.Mul64(uint64(price/million), uint64(n))
		if high != 0 || low > uint64(MaxCost) {
			return MaxCost
		}
		return Cost(low)
	}
	return times(p.Input, t.Input).Plus(times(p.Output, t.Output))
}

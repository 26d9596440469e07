package solve

import (
	"math/bits"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A value is money in fixed point: minor units shifted left by [Problem.shift].
type value = int64

const (
	// infinite is above every value that matters. Sums are clamped to it, so that a few can be added without overflow.
	infinite value = 1 << 60
	// maxValue is the most that one line or fee counts for in a bound.
	maxValue value = 1 << 50
	// whole is 1 as a share, which is a fraction of an item or of a cost.
	whole = 1 << 62
	// unit is 1 in a direction or a frequency.
	unit = 1 << 16
)

// mulDiv returns a×b/c rounded down, or infinite. None of them is negative.
func mulDiv(a, b, c int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi >= uint64(c) {
		return infinite
	}
	quotient, _ := bits.Div64(hi, lo, uint64(c))
	return int64(min(quotient, uint64(infinite)))
}

// shareOf returns part/all as a share, rounded up and at most whole.
func shareOf(part, all int64) int64 {
	if part >= all {
		return whole
	}
	hi, lo := bits.Mul64(uint64(part), whole)
	quotient, remainder := bits.Div64(hi, lo, uint64(all))
	return int64(quotient + min(remainder, 1))
}

// partDown returns a share of v, rounded down. A negative v stays as it is.
func partDown(v value, share int64) value {
	if v <= 0 || share == whole {
		return v
	}
	hi, _ := bits.Mul64(uint64(v)<<2, uint64(share))
	return value(hi)
}

// partUp returns a share of v, which is not negative, rounded up.
func partUp(v value, share int64) value {
	hi, lo := bits.Mul64(uint64(v)<<2, uint64(share))
	_, carry := bits.Add64(lo, 1<<64-1, 0)
	return value(hi + carry)
}

// divUp returns a/b rounded up, or 0 if a is negative.
func divUp(a, b int64) int64 { return (max(a, 0) + b - 1) / b }

func bitLen(n int64) int { return bits.Len64(uint64(n)) }

func (p *Problem) valueOf(a money.Amount) value { return min(value(a), infinite>>p.shift) << p.shift }

// amountOf returns the least amount that a purchase bounded by v can cost.
func (p *Problem) amountOf(v value) money.Amount {
	return min(money.Amount(divUp(v, 1<<p.shift)), money.Beyond)
}

func (p *Problem) minor(v value) float64 { return float64(v) / float64(int64(1)<<p.shift) }

// fixed converts minor units to a value, capped at most.
func (p *Problem) fixed(minor float64, most value) value {
	return min(value(min(minor*float64(int64(1)<<p.shift), float64(infinite))), most)
}

// half returns at least half a minor unit.
func (p *Problem) half() value { return (1<<p.shift + 1) / 2 }

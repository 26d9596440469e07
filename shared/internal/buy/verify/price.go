package verify

import (
	"math/big"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An abacus does the verifier's arithmetic, in fractions of any size.
// It shares no code with package pricing or with money's own operations.
type abacus struct {
	fractions map[money.Decimal]*big.Rat
	// lines remembers the cost of lines at listed prices, which every cell of a plan repeats.
	lines   map[pricedLine]money.Amount
	a, b, c big.Int
}

type pricedLine struct {
	price    *big.Rat
	quantity int64
}

var (
	one     = big.NewRat(1, 1)
	hundred = big.NewRat(100, 1)
)

// fraction returns d, which the caller must not change.
func (k *abacus) fraction(d money.Decimal) *big.Rat {
	f, ok := k.fractions[d]
	if !ok {
		f = new(big.Rat)
		f.SetString("0" + string(d)) // A Decimal is digits and a point, or empty.
		k.fractions[d] = f
	}
	return f
}

// round returns f × n × up ÷ down, rounded half up, or money.Beyond.
func (k *abacus) round(f *big.Rat, n, up, down int64) money.Amount {
	top := k.a.Mul(k.c.Mul(f.Num(), k.b.SetInt64(n)), k.b.SetInt64(2*up))
	bottom := k.c.Mul(f.Denom(), k.b.SetInt64(down))
	top.Add(top, bottom)
	k.b.QuoRem(top, bottom.Lsh(bottom, 1), top)
	if !k.b.IsInt64() || k.b.Int64() > int64(money.Max) {
		return money.Beyond
	}
	return money.Amount(k.b.Int64())
}

// price returns the price of one offer in a line, before any disruption.
func (k *abacus) price(o *doc.Offer, quantity int64, at calendar.Instant) *big.Rat {
	tier := len(o.Prices) - 1
	for tier > 0 && o.Prices[tier].From > quantity {
		tier--
	}
	price := k.fraction(o.Prices[tier].Each)
	if o.Sale == nil || at < o.Sale.From || o.Sale.Until != 0 && at >= o.Sale.Until {
		return price
	}
	if sale := k.fraction(o.Sale.Each); sale.Cmp(price) < 0 {
		return sale
	}
	return price
}

// raise returns a price after a price rise.
func (k *abacus) raise(price *big.Rat, d *doc.Disruption) *big.Rat {
	if d.To != "" {
		if to := k.fraction(d.To); to.Cmp(price) > 0 {
			return to
		}
		return price
	}
	factor := new(big.Rat).Quo(k.fraction(d.Percent), hundred)
	return factor.Mul(factor.Add(factor, one), price)
}

// line returns the cost of a line in minor units.
func (k *abacus) line(price *big.Rat, quantity int64, c money.Currency) money.Amount {
	return k.round(price, quantity, [...]int64{1, 10, 100, 1_000, 10_000}[c.Digits], 1)
}

// listedLine is line for a price that came from [abacus.price].
func (k *abacus) listedLine(price *big.Rat, quantity int64, c money.Currency) money.Amount {
	amount, ok := k.lines[pricedLine{price, quantity}]
	if !ok {
		amount = k.line(price, quantity, c)
		k.lines[pricedLine{price, quantity}] = amount
	}
	return amount
}

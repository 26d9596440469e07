package shopfile

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// millionths is the precision to which shops work out a price.
var millionths = money.Currency{Digits: 6}

// A Change is a surcharge or a discount: an amount, or a percentage with its % sign.
type Change struct {
	By    string
	Lower bool
}

// Apply returns a price after the change, written unambiguously in the notation. If that fails, the reason has a message.
func (c Change) Apply(n value.Notation, price string) (string, catalog.Reason) {
	base, fault := n.Price(price)
	if fault != nil {
		return price, catalog.Reason{Field: "price", Message: fault.Say("price", price), Remedy: fault.Remedy}
	}
	amount := millionths.Line(base.Amount, 1)
	step, fault := c.step(n, amount)
	if fault != nil {
		return price, catalog.Reason{Field: "price", Message: fault.Say("discount or surcharge", c.By), Remedy: fault.Remedy}
	}
	if c.Lower {
		step = -step
	}
	if changed := amount + step; changed <= 0 || max(amount, changed) > money.Max {
		return price, catalog.Reason{
			Field: "price", Message: "Changing the price " + text.Quote(price) + " by " + text.Quote(c.By) + " leaves no price that can be paid.",
			Remedy: "Correct the price or the change.",
		}
	}
	written := string(millionths.Decimal(amount + step))
	if _, fraction, _ := strings.Cut(written, "."); len(fraction) == 3 {
		written += "0" // Three digits could be taken for thousands.
	}
	if n.Decimal == value.Comma {
		written = strings.Replace(written, ".", ",", 1)
	}
	return strings.TrimSpace(written + " " + string(base.Sign)), catalog.Reason{}
}

// step returns how much the change comes to on a price in millionths.
func (c Change) step(n value.Notation, price money.Amount) (money.Amount, *value.Fault) {
	if strings.HasSuffix(c.By, "%") {
		percent, fault := value.Percent(c.By, "1000")
		if fault != nil {
			return 0, fault
		}
		return price.Percent(percent), nil
	}
	by, fault := n.Price(c.By)
	if fault != nil {
		return 0, fault
	}
	return millionths.Line(by.Amount, 1), nil
}

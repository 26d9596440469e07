package request

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// notation is how a request writes numbers. As in YAML and JSON, 1.200 has a decimal point.
var notation = value.Notation{Decimal: value.Point}

// forWholes is the notation for a number that cannot have three decimals. It reads 1,200, and refuses 1.200 as ambiguous.
func forWholes(s string) value.Notation {
	if strings.Contains(s, ".") {
		return value.Notation{}
	}
	return notation
}

// forFractions is the notation for a number that may have three decimals. It reads 1.085, and refuses 1,085 as ambiguous.
func forFractions(s string) value.Notation {
	if strings.Contains(s, ",") {
		return value.Notation{}
	}
	return notation
}

func percent(s string) (money.Decimal, *value.Fault) { return value.Percent(s, "100000") }

func (r *reader) readBudget(f form.Field) {
	if f.Blank() {
		r.Report(f, "The request has no budget.", "Add one such as budget: 200 USD.")
	}
	r.Budget, _ = form.Parse(&r.Reader, f, func(s string) (money.Amount, *value.Fault) {
		p, fault := notation.Price(s)
		if fault != nil {
			return 0, fault
		}
		c, ok := money.Lookup(p.Sign.Code())
		if !ok {
			return 0, &value.Fault{Cause: "does not say which currency it is in", Remedy: "Add its code, as in " + string(p.Amount) + " USD."}
		}
		r.Currency = c
		amount, exact := c.Minor(p.Amount)
		if !exact {
			return 0, &value.Fault{Cause: "has more decimals than " + c.Code + " has", Remedy: "Round it, and leave out any point between thousands."}
		}
		n := forWholes(s)
		if c.Digits >= 3 {
			n = forFractions(s)
		}
		switch _, fault := n.Price(s); {
		case fault != nil:
			return 0, &value.Fault{Cause: fault.Cause, Remedy: "Write it with nothing between the thousands, and a point before any decimals."}
		case amount > money.Max:
			return 0, &value.Fault{Cause: "is above the limit of " + c.Format(money.Max) + ", which is 10^15 minor units", Remedy: "Write a smaller one."}
		}
		return amount, nil
	})
}

func (r *reader) readRates(f form.Field) {
	entries, ok := r.Pairs(f, "Write it as {EUR: 1.08}.")
	r.LostRates = !ok
	for _, entry := range entries {
		c, known := money.Lookup(entry.Key)
		if !known {
			remedy := "Write an ISO 4217 code, such as EUR."
			if entry.Kind == tree.Null && strings.Trim(entry.Key, "0123456789") == "" {
				remedy = "Write a rate with a decimal point, such as 1.08."
			}
			r.Report(entry, text.Quote(entry.Key)+" is not a known currency.", remedy)
			r.LostRates = true
			continue
		}
		if entry.Key = c.Code + " rate"; entry.Blank() {
			r.Report(entry, "The "+entry.Key+" is blank.", "Say what one "+c.Code+" costs in the budget's currency.")
		}
		rate, ok := form.Parse(&r.Reader, entry, func(s string) (money.Decimal, *value.Fault) {
			rate, fault := forFractions(s).Number(s)
			switch {
			case fault != nil:
			case rate == "0":
				fault = &value.Fault{Cause: "is zero", Remedy: "Say what one " + c.Code + " costs in the budget's currency."}
			case c == r.Currency && rate != "1":
				fault = &value.Fault{Cause: "is for the budget's own currency", Remedy: "Give the rates of the other currencies instead."}
			}
			return rate, fault
		})
		r.LostRates = r.LostRates || !ok
		if ok && c != r.Currency {
			if r.Rates == nil {
				r.Rates = map[string]money.Decimal{}
			}
			r.Rates[c.Code] = rate
		}
	}
}

package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

type namedWay struct {
	pricing.Way
	id, title string
}

// economy is the free and slow way of shipping that the play [PlainDescriptions] adds.
var economy = &doc.ShippingOption{Name: "Economy", Delivery: doc.Delivery{Unit: doc.Days, Count: 60}}

// ways returns the supplier's ways of shipping that carry some lines. The first is taken unless the buyer selects another.
func (v *visit) ways(lines []line) []namedWay {
	terms := &v.supplier.Terms
	ways := []namedWay{{id: "standard", title: cmp.Or(terms.UsualShipping, "Standard")}}
	if v.plays(PlainDescriptions) {
		ways = slices.Insert(ways, 0, namedWay{pricing.Way{Option: economy}, "economy", economy.Name})
	}
	for i := range terms.ShippingOptions {
		way := pricing.Way{Option: &terms.ShippingOptions[i]}
		if !slices.ContainsFunc(lines, func(l line) bool { return !way.Carries(l.offer) }) {
			ways = append(ways, namedWay{way, fmt.Sprint("option_", i+1), way.Option.Name})
		}
	}
	return ways
}

// selectedWay returns the way of shipping that the request selects, if it selects one, and whether that is on offer.
func (v *visit) selectedWay(lines []line) (way pricing.Way, selected, offered bool) {
	f := v.body.Fulfillment
	if len(f.Methods) == 0 || len(f.Methods[0].Groups) == 0 || f.Methods[0].Groups[0].Selected == "" {
		return v.ways(lines)[0].Way, false, true
	}
	for _, w := range v.ways(lines) {
		if w.id == f.Methods[0].Groups[0].Selected {
			return w.Way, true, true
		}
	}
	return way, true, false
}

// discount returns the first of a checkout's codes that the supplier takes, in any case, with a warning for each other.
func (v *visit) discount(c *session) (taken *doc.Discount, warnings []message) {
	for i, code := range c.codes {
		warning := message{Type: "warning", Path: fmt.Sprintf("$.discounts.codes[%d]", i)}
		switch known := v.knownCode(code); {
		case known == nil:
			warning.Code, warning.Content = "discount_code_invalid", "There is no such code"
		case v.refusesCodes(v.supplier):
			warning.Code, warning.Content = "discount_code_expired", "The code has expired"
		case taken != nil:
			warning.Code, warning.Content = "discount_code_combination_disallowed", "An order takes one code"
		default:
			taken = known
			continue
		}
		warnings = append(warnings, warning)
	}
	return taken, warnings
}

func (v *visit) knownCode(code string) *doc.Discount {
	known := v.supplier.Terms.Discounts
	if i := slices.IndexFunc(known, func(d doc.Discount) bool { return strings.EqualFold(d.Code, code) }); i >= 0 {
		return &known[i]
	}
	return nil
}

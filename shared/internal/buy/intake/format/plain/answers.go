package plain

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
)

// An answer is what a meaning of [columns.Catalog] stands for: a role, and what the column's numbers count.
type answer struct {
	role                  role
	per                   int64
	cents, gross, inUnits bool
}

// answeredRank ranks a column that a person has explained above any that has only a heading.
const answeredRank = -100

var answers = func() map[string]answer {
	all := map[string]answer{}
	for r := range roleCount {
		all[r.String()] = answer{role: r}
	}
	maps.Copy(all, map[string]answer{
		columns.Ignore:      {role: unread},
		"price_per_unit":    {role: price, per: 1},
		"price_per_100":     {role: price, per: 100},
		"price_per_1000":    {role: price, per: 1000},
		"price_in_cents":    {role: price, cents: true},
		"price_with_tax":    {role: price, gross: true},
		"stock_in_units":    {role: stock, inUnits: true},
		"min_in_units":      {role: minQuantity, inUnits: true},
		"multiple_in_units": {role: multiple, inUnits: true},
	})
	return all
}()

// applyAnswer gives a column the meaning that a person chose. Its currency,
// and whether it includes tax, still come from its heading.
func (c *column) applyAnswer(name string) {
	a, given := answers[name]
	if !given {
		return
	}
	c.meaning, c.answered, c.unclear = meaning{a.role, answeredRank}, true, false
	c.per, c.cents, c.inUnits, c.gross = a.per, a.cents, a.inUnits, a.gross || c.gross
	if a.per == 1 {
		c.rank++ // If a pack's price is given too, this one only checks it.
	}
	if a.role == delivery && c.timeUnit == "" {
		words := " " + strings.Join(hint.Words(c.title), " ") + " "
		if i := slices.IndexFunc(timeUnits, func(timeUnit string) bool { return strings.Contains(words, " "+timeUnit+" ") }); i >= 0 {
			c.timeUnit = timeUnits[i]
		}
	}
}

// meaningName returns the answer that matches how the column is now read.
func (c *column) meaningName() string {
	wanted := answer{role: c.role}
	switch c.role {
	case unread:
		if c.paired {
			return breakQuantity.String()
		}
		if c.isUnknown() && c.topic() == hint.Variant {
			return variant.String()
		}
	case unitPrice:
		return c.role.String()
	case price:
		wanted.per, wanted.cents, wanted.gross = c.per, c.cents, c.gross && c.per == 0 && !c.cents
	case stock, minQuantity, multiple:
		wanted.inUnits = c.inUnits
	}
	for name, a := range answers {
		if a == wanted {
			return name
		}
	}
	return columns.Auto
}

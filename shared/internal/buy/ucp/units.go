package ucp

import (
	"math"
	"slices"
)

const (
	finestScale = 15        // that the protocol allows
	mostSteps   = 1<<53 - 1 // in one line
)

// steps returns how many of what a line's quantity counts make one whole unit, or 0 if its scale is not possible.
func (l LineItem) steps() int64 {
	switch unit := l.Item.Unit; {
	case unit == nil:
		return 1
	case unit.Scale < 0 || unit.Scale > finestScale:
		return 0
	default:
		return int64(math.Pow10(unit.Scale))
	}
}

// units returns how many whole units a line holds, which is what an order counts, and whether that is all that it holds.
func (l LineItem) units() (whole int64, exact bool) {
	steps := l.steps()
	if steps == 0 || l.Quantity < 0 || l.Quantity > mostSteps {
		return 0, false
	}
	return l.Quantity / steps, l.Quantity%steps == 0
}

// rescaled returns the update that asks for the order's quantities in the steps that the merchant counts, or nil
// if they are right. Only its answer shows that a quantity of 2 meant 0.02 lb, and that 2 lb is 200.
func (d *dealing) rescaled(c *Checkout) *Checkout {
	update, changed := d.draft(), false
	shown := slices.Clone(c.LineItems)
	for i := range update.LineItems {
		want := &update.LineItems[i]
		at := slices.IndexFunc(shown, func(l LineItem) bool { return l.Item.ID == want.Item.ID })
		if at < 0 {
			return nil
		}
		got := shown[at]
		shown = slices.Delete(shown, at, at+1)
		steps := got.steps()
		if steps == 0 || want.Quantity > mostSteps/steps {
			return nil
		}
		want.ID = got.ID
		want.Quantity *= steps
		changed = changed || steps > 1 && got.Quantity != want.Quantity
	}
	if !changed {
		return nil
	}
	if c.Fulfillment != nil {
		update.Fulfillment, _, _ = d.chooseShipping(c)
	}
	return update
}

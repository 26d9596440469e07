package list

import (
	"fmt"
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// askOfSums asks about a column of line totals if one row's total implies a very different quantity.
func (in *questionSet) askOfSums() {
	counts := in.first(quantity)
	if counts == nil || in.first(total, countedIn, pack) != nil || len(in.asked) > 0 {
		return
	}
	price, extended := in.findPricing(counts)
	if price == nil {
		price, extended = in.headedPricing()
	}
	if price == nil || extended.answered || price.answered {
		return
	}
	_, wrong := in.checkProducts(counts, price, extended)
	others := slices.DeleteFunc(in.with(unknown, ignored), func(c *column) bool { return c == price || c == extended || !c.holdsNumbers() })
	for _, row := range wrong {
		n, _ := counts.amount(row)
		each, _ := price.amount(row)
		all, _ := extended.amount(row)
		// A tax or a discount moves a total by less than this, and a fee or a seller's minimum has a column of its own.
		const mostCharged = 1.3
		explains := func(c *column) bool {
			other, _ := c.amount(row)
			return other > 0 && (math.Abs(n*each+other-all) < 0.011 || math.Abs(other*each-all) < 0.011 || math.Abs(other*n-all) < 0.011)
		}
		if n == 0 || max(n*each/all, all/(n*each)) < mostCharged || slices.ContainsFunc(others, explains) {
			continue
		}
		why := fmt.Sprintf("On line %d it is not the quantity %s times %s, so that quantity could be wrong. Correct the row, or ignore this column to buy the quantities as they are written.",
			in.rows[row].Line, text.Quote(counts.cells[row]), price.name())
		in.ask(extended, func(cell string) bool { return cell == extended.cells[row] }, why)
		return
	}
}

// headedPricing returns the only two columns that are headed as a price and as a total, for a list with too few rows that multiply out.
func (g *grid) headedPricing() (price, extended *column) {
	headed := func(topic hint.Topic) []*column {
		return slices.DeleteFunc(g.with(unknown, ignored), func(c *column) bool { return c.topic != topic || !c.holdsNumbers() })
	}
	prices, totals := headed(hint.Price), headed(hint.Total)
	if len(prices) != 1 || len(totals) != 1 || prices[0].says("per 100 1000 pack") {
		return nil, nil
	}
	return prices[0], totals[0]
}

const maxPriceColumns = 12

// findPricing returns the two columns for which count × price = extended in most rows, or nil.
func (g *grid) findPricing(counts *column) (price, extended *column) {
	numbers := slices.DeleteFunc(g.with(unknown, ignored), func(c *column) bool { return c == counts || !c.holdsNumbers() })
	if len(numbers) > maxPriceColumns {
		return nil, nil
	}
	for _, price := range numbers {
		for _, extended := range numbers {
			if right, wrong := g.checkProducts(counts, price, extended); price != extended && most(len(right), len(right)+len(wrong)) {
				return price, extended
			}
		}
	}
	return nil, nil
}

// checkProducts returns the rows in which count × price = extended, and those in which it does not. A count of one proves
// nothing, so such a row is never among the right ones.
func (g *grid) checkProducts(counts, price, extended *column) (right, wrong []int) {
	for i := range g.rows {
		n, hasCount := counts.amount(i)
		each, hasPrice := price.amount(i)
		all, hasExtended := extended.amount(i)
		switch {
		case !hasCount || !hasPrice || !hasExtended || each == 0 || all == 0:
		case math.Abs(n*each-all) > 0.011+min(0.005*n, 0.1*all): // A price may be shown rounded to a cent.
			wrong = append(wrong, i)
		case n > 1 && each != 1:
			right = append(right, i)
		}
	}
	return right, wrong
}

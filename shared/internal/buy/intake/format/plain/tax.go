package plain

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

var (
	withTax = regexp.MustCompile(`(?i)\b(inc|incl|including|includes?|inclusive of|inkl|inklusive|with|mit|con)[. ]*(\d[\d.,]* ?% ?)?((ges|gesetzl)\. ?)?(vat|tax|gst|mwst|ust|iva|tva|btw)|\b(vat|tax|gst|iva) incl|brutto|\b(gross|ttc)\b`)
	// grossWord matches a heading that does not name the tax which it seems to include.
	grossWord  = regexp.MustCompile(`(?i)brutto|gross`)
	notWithTax = regexp.MustCompile(`(?i)\b(not|no|per|nicht)\b[ .]*(inc|with|gross|vat|tax|gst)`)

	rateHeading = regexp.MustCompile(`(?i)%|rate|percent|satz`)
)

func includesTax(heading string) bool {
	heading = strings.ReplaceAll(heading, "_", " ")
	return withTax.MatchString(heading) && !notWithTax.MatchString(heading)
}

// detectTax decides whether a tax with no % in its heading or its cells is a rate or an amount, or else asks.
func (d *detector) detectTax() {
	c, given := d.of(tax), d.of(price)
	if !c.canChange() || rateHeading.MatchString(c.title) || given != nil && given.gross || d.some(c, is(hint.Percent)) ||
		!d.some(c, func(cell hint.Cell) bool { return cell.IsAmount() && cell.Number > 0 }) {
		return
	}
	if given != nil && d.detectTaxBySum(c, given) {
		return
	}
	// A rate stays the same as prices differ, and an amount goes up with them.
	costs, shares, repeats := map[float64]float64{}, map[float64]bool{}, false
	for row := range d.rows() {
		if levy, cost := d.number(c, row), d.number(given, row); levy > 0 && cost > 0 {
			costs[levy] = cmp.Or(costs[levy], cost)
			repeats = repeats || math.Abs(costs[levy]-cost) > cost/10
			shares[math.Round(200*levy/cost)] = true
		}
	}
	const highestRate = 30
	unlikeRate := d.some(c, func(cell hint.Cell) bool { return cell.Kind == hint.Money || cell.Number > highestRate }) || len(shares) < len(costs) && !repeats
	amongTerms := slices.ContainsFunc(d.columns, func(other *column) bool { return other.role >= shipping && other != c })
	if unlikeRate || !repeats && !amongTerms && d.some(c, is(hint.Fraction)) {
		c.doubt = &doubt{why: "It has no % sign, and could be a rate or an amount.", choices: []string{"tax", "tax_amount"}, everyRow: true}
	}
}

// detectTaxBySum looks for a second price column, with or without the tax.
// The difference shows whether the tax is a rate or an amount.
func (d *detector) detectTaxBySum(c, given *column) bool {
	for _, other := range d.all((*column).isUnknown) {
		sums := func(net, gross *column, add func(cost, levy float64) float64) bool {
			return d.always(func(row int) (bool, bool) {
				cost, levy := d.number(net, row), d.number(c, row)
				return levy > 0 && cost > 0, comesTo(1, d.number(gross, row), add(cost, levy))
			})
		}
		asAmount := func(cost, levy float64) float64 { return cost + levy }
		asRate := func(cost, levy float64) float64 { return math.Round(cost*(100+levy)) / 100 }
		switch {
		case sums(given, other, asRate):
		case sums(other, given, asAmount) || sums(other, given, asRate):
			given.gross = true
			c.ignore()
		case other.topic() != hint.ListPrice && sums(given, other, asAmount):
			c.role = taxAmount
		default:
			continue
		}
		other.explained = true
		return true
	}
	return false
}

// readTaxed decides whether the row's price includes its tax.
func (r *reader) readTaxed() {
	r.taxed = r.gross || !isBlank(r.cell(taxAmount))
	if r.at[taxIncluded] >= 0 {
		r.taxed = optional(r, taxIncluded, yesOrNo) || r.taxed
	}
}

func yesOrNo(_ value.Notation, s string) (bool, *value.Fault) { return value.Bool(s) }

package plain

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type statedTerms struct {
	terms   *catalog.Terms
	reasons []catalog.Reason
}

// readTerms returns those of a row's terms that can be read, or nil if it states none.
func (r *reader) readTerms() *catalog.Terms {
	if !r.taxed && (len(r.terms) == 0 || len(r.terms) == 1 && r.cell(r.terms[0]) == "") {
		return nil
	}
	r.key = append(r.key[:0], r.sign...)
	if r.taxed && r.cell(price) != "" {
		r.key = append(r.key, 1)
	}
	if r.presumed {
		r.key = append(r.key, 2)
	}
	for _, of := range r.terms {
		r.key = append(append(r.key, 0), r.cell(of)...)
	}
	stated, ok := r.stated[string(r.key)]
	if !ok {
		earlier := r.reasons
		r.reasons = nil
		stated.terms = r.parseTerms()
		stated.reasons, r.reasons = r.reasons, earlier
		r.stated[string(r.key)] = stated
	}
	if stated.reasons != nil {
		r.reasons = append(r.reasons, stated.reasons...)
	}
	return stated.terms
}

func (r *reader) parseTerms() *catalog.Terms {
	var terms *catalog.Terms
	if r.taxed && r.cell(price) != "" {
		terms = &catalog.Terms{Tax: "0", TaxIncluded: true, TaxPresumed: r.presumed}
	}
	for _, of := range r.terms {
		cell := r.cell(of)
		if isBlank(cell) || of == tax && r.taxed {
			continue
		}
		if terms == nil {
			terms = new(catalog.Terms)
		}
		if last := cell[len(cell)-1]; of == delivery && r.timeUnit != "" && '0' <= last && last <= '9' && len(cell) < 8 {
			cell += " " + r.timeUnit
		}
		parse(r, of, cell, func(n value.Notation, s string) (struct{}, *value.Fault) {
			return struct{}{}, terms.Set(of.term(), s, n)
		})
		if amount := terms.Amount(of.term()); amount != nil && amount.Amount != "" && amount.Sign == "" {
			amount.Sign = r.layout.sign[of]
		}
	}
	return terms
}

// statesUnsampled reports whether a row below the sample gave the first tax or minimum order in its column.
func (r *reader) statesUnsampled() bool {
	for _, c := range r.unsampled {
		for _, stated := range r.stated {
			if t := stated.terms; t != nil && (c.role == tax && t.Tax != "" && t.Tax != "0" || c.role == minimumOrder && t.MinimumOrder.Amount != "") {
				return true
			}
		}
	}
	return false
}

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
	amongTerms := d.has(func(other *column) bool { return other.role >= shipping && other != c })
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

func (r *reader) readTaxed() {
	r.taxed = r.gross || !isBlank(r.cell(taxAmount))
	if r.at[taxIncluded] >= 0 {
		r.taxed = optional(r, taxIncluded, yesOrNo) || r.taxed
	}
}

func yesOrNo(_ value.Notation, s string) (bool, *value.Fault) { return value.Bool(s) }

package plain

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// statedTerms is the cached result of parsing one spelling of a row's terms.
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

package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// route returns a copy of an offer with the terms for a destination's country, and the fees of the
// services that go there, cheapest first. If the file says nothing of that destination, there are no
// fees, and the offer may be o itself. If the offer is not shipped there, both are nil.
func (o *Offer) route(destination doc.Destination) (*Offer, []Fee) {
	if o.Shipping == nil && o.ByCountry == nil {
		return o, nil
	}
	local := *o
	local.Terms, local.ByCountry = o.termsFor(destination.Country), nil
	fees := feesTo(o.Shipping, destination)
	if len(fees) == 0 {
		// The handling time is the same for any destination.
		for _, fee := range o.Shipping {
			local.Handling = max(local.Handling, fee.Handling)
		}
		local.Shipping = slices.DeleteFunc(slices.Clone(o.Shipping), func(f Fee) bool { return f.Country == "" || f.Country == destination.Country })
		return &local, nil
	}
	if fees = slices.DeleteFunc(fees, func(f Fee) bool { return f.Refused }); len(fees) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(fees, byCost)
	return &local, fees
}

// shipBy gives an offer the fee and the time of one service.
func (o *Offer) shipBy(fee Fee) {
	o.Shipping, o.Delivery, o.Handling = nil, cmp.Or(fee.Delivery, o.Delivery), fee.Handling
	if fee.Price.Amount != "" {
		o.Shipping = []Fee{{Price: fee.Price}}
	}
}

// byCost puts the cheapest first, and of those the fastest. What is not known comes last.
func byCost(x, y Fee) int {
	switch {
	case x.Price.Amount == "" || y.Price.Amount == "":
		return cmp.Or(cmp.Compare(y.Price.Amount, x.Price.Amount), cmp.Compare(y.Delivery.Count, x.Delivery.Count))
	case x.Price.Sign != y.Price.Sign:
		return cmp.Compare(x.Price.Sign, y.Price.Sign)
	}
	return cmp.Or(x.Price.Amount.Compare(y.Price.Amount), cmp.Compare(y.Delivery.Unit, x.Delivery.Unit), cmp.Compare(x.Delivery.Count, y.Delivery.Count))
}

// feesTo returns those of the fees that name a destination most exactly.
func feesTo(fees []Fee, to doc.Destination) (best []Fee) {
	top := 0
	for _, fee := range fees {
		rank := 1
		for i, part := range [...]struct{ given, fits bool }{
			{fee.Country != "", fee.Country == to.Country},
			{fee.Region != "", sameRegion(fee.Region, to)},
			{fee.PostalCode != "", coversCode(fee.PostalCode, to.PostalCode)},
		} {
			if part.given && part.fits {
				rank += 1 << i
			} else if part.given {
				rank = -8
			}
		}
		if rank > top {
			top, best = rank, nil
		}
		if rank == top {
			best = append(best, fee)
		}
	}
	return best
}

// sameRegion accepts both CA and US-CA.
func sameRegion(region string, to doc.Destination) bool {
	bare := func(s string) string { return strings.TrimPrefix(text.Fold(s), text.Fold(to.Country)+"-") }
	return bare(region) == bare(to.Region)
}

// coversCode reports whether a postal code is within 94043, 94* or 94002-95460.
func coversCode(pattern, code string) bool {
	first, last, isRange := strings.Cut(pattern, "-")
	if !isRange || len(first) != len(last) { // 00-950 is one code.
		first, last = pattern, pattern
	}
	first, last, code = text.Word(first), text.Word(last), text.Word(code)
	return code != "" && code >= first && code[:min(len(code), len(last))] <= last
}

// termsFor returns an offer's terms, overridden by those for any country and then by those for this one.
func (o *Offer) termsFor(country string) *Terms {
	terms := o.Terms
	for _, wanted := range slices.Compact([]string{"", country}) {
		for _, t := range o.ByCountry {
			if t.Country == wanted {
				terms = t.Terms.over(terms)
			}
		}
	}
	return terms
}

// over returns the terms that depend on a destination from t, and any others from base.
func (t *Terms) over(base *Terms) *Terms {
	if base == nil {
		return t
	}
	both := *base
	both.FreeShippingOver, both.MinimumOrder = cmp.Or(t.FreeShippingOver, base.FreeShippingOver), cmp.Or(t.MinimumOrder, base.MinimumOrder)
	both.WorkingDays = cmp.Or(t.WorkingDays, base.WorkingDays)
	if !base.TaxIncluded {
		both.Tax = cmp.Or(t.Tax, base.Tax)
	}
	if t.Cutoff != nil {
		both.Cutoff, both.Timezone = t.Cutoff, t.Timezone
	}
	return &both
}

// DependsOnRegion reports whether some fee is for only part of the destination's country, and
// the destination lacks the region or postal code that would tell whether it applies.
func (o *Offer) DependsOnRegion(to doc.Destination) bool {
	return slices.ContainsFunc(o.Shipping, func(f Fee) bool {
		return f.Country == to.Country && (f.Region != "" && to.Region == "" || f.PostalCode != "" && to.PostalCode == "")
	})
}

// Countries returns those for which the offer lists a way to ship, sorted.
func (o *Offer) Countries() (codes []string) {
	for _, fee := range o.Shipping {
		if fee.Country != "" && !fee.Refused {
			codes = append(codes, fee.Country)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

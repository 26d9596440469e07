package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// maxServices bounds the services that are kept for one offer, since a page may share a thousand among all of its offers.
const maxServices = 32

// A Service is a way in which an offer reaches a destination, at a known fee.
type Service struct {
	Fee
	// Name is the file's, or else says how long the journey takes. No two of an offer's services share one.
	Name string
	// Usual marks the one whose fee and time are the offer's own.
	Usual bool
	// Better means that it has a known time, and is faster than the usual one or can be free.
	Better bool
}

// Option returns the service as a request would give it.
func (s Service) Option() ShippingOption {
	return ShippingOption{Name: s.Name, Shipping: s.Price, FreeShippingOver: s.FreeOver, Delivery: s.Delivery}
}

// To returns an offer as shipped to a destination by its cheapest service, with that service's fee, time
// and threshold and the country's terms. It returns nil if the offer is not shipped there, and an offer
// with no fee if the file does not say. The cheapest service is first in the list.
func (o *Offer) To(destination doc.Destination) (*Offer, []Service) {
	local, fees := o.route(destination)
	if fees == nil {
		return local, nil
	}
	usual := fees[0]
	local.shipBy(usual)
	if usual.FreeOver.Amount != "" && local.Terms != nil && local.Terms.FreeShippingOver != usual.FreeOver {
		terms := *local.Terms // These have the highest threshold of any service.
		terms.FreeShippingOver, local.Terms = usual.FreeOver, &terms
	}
	if usual.Price.Amount == "" {
		return local, nil
	}
	var services []Service
	taken := map[string]bool{}
	for i, fee := range slices.Concat(fees, widerServices(o.Shipping, fees, destination)) {
		if len(services) == maxServices {
			break
		}
		name := serviceName(fee, taken)
		if name == "" || fee.Price.Amount == "" || fee.Price.Sign != usual.Price.Sign && fee.Price.Amount != "0" && usual.Price.Amount != "0" {
			continue
		}
		taken[text.Fold(name)] = true
		faster := usual.Delivery.Unit == "" || fee.Delivery.Count < usual.Delivery.Count
		better := i > 0 && fee.Delivery.Unit != "" && (faster || fee.FreeOver.Amount != "")
		services = append(services, Service{Fee: fee, Name: name, Usual: i == 0, Better: better})
	}
	return local, services
}

// serviceName returns a name for a service that is not yet taken, or "" if it has none.
func serviceName(fee Fee, taken map[string]bool) string {
	name := fee.Service
	if byTime := fmt.Sprintf("%d-day shipping", fee.Transit); fee.Delivery.Unit != "" && name == "" {
		name = byTime
	} else if fee.Delivery.Unit != "" && taken[text.Fold(name)] {
		name += ", " + byTime
	}
	if _, fault := choiceName(name); fault != nil || taken[text.Fold(name)] {
		return ""
	}
	return name
}

// widerServices returns the named services that cover a wider area than the destination's own fees
// do, such as nationwide express beside a standard rate for one state. It leaves out those that
// are cheaper, since they are not meant for a place with its own higher rate.
func widerServices(all, own []Fee, to doc.Destination) (wider []Fee) {
	byName := map[string][]Fee{}
	for _, fee := range all {
		if fee.Service != "" && fee.Service != own[0].Service {
			byName[text.Fold(fee.Service)] = append(byName[text.Fold(fee.Service)], fee)
		}
	}
	for _, fee := range own {
		delete(byName, text.Fold(fee.Service))
	}
	for _, named := range byName {
		wider = append(wider, slices.DeleteFunc(feesTo(named, to), func(f Fee) bool {
			return f.Refused || f.Price.Amount == "" || f.Price.Amount.Compare(own[0].Price.Amount) <= 0
		})...)
	}
	slices.SortFunc(wider, func(x, y Fee) int { return cmp.Or(byCost(x, y), cmp.Compare(x.Service, y.Service)) })
	return wider
}

// CopiesTo is [Offer.To] for a run that was frozen under [doc.FirstRules], which know no shipping
// options. It returns one copy of the offer for the cheapest service, and one for each faster one.
func (o *Offer) CopiesTo(destination doc.Destination) (copies []*Offer) {
	local, fees := o.route(destination)
	if local != nil && fees == nil {
		return []*Offer{local}
	}
	for _, fee := range fees {
		// Skip a service that is no faster. A copy would also count tracked stock twice, and share a threshold that is not its own.
		if n := len(copies); n > 0 && (fee.Price.Amount == "" || fee.Delivery.Unit == "" || fee.Delivery.Count >= copies[n-1].Delivery.Count ||
			o.Tracked || local.Terms != nil && local.Terms.FreeShippingOver.Amount != "") {
			continue
		}
		way := *local
		way.shipBy(fee)
		copies = append(copies, &way)
	}
	return copies
}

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

package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A resolver holds the names in a request to what the catalogs have, and gives
// them the source's spelling.
type resolver struct {
	Request *request.Request
	Built   *source.Built
	inquiry inquiry
	// whole means that every catalog was read. Otherwise a name that is not
	// found may be in one that was not, and is no problem of its own.
	whole    bool
	mayAsk   bool
	problems []refusal.Problem
}

// maxSuggestions bounds the search for near names to the problems that a refusal shows.
const maxSuggestions = 100

func (r *resolver) problem(at refusal.Place, message, remedy string) {
	r.problems = append(r.problems, refusal.Problem{Place: at, Message: message, Remedy: remedy})
}

// checkOffers reports the entries under the items' offers that name no offer.
func (r *resolver) checkOffers() {
	for _, stray := range r.Built.Unmatched {
		if !r.whole {
			return
		}
		if shop := r.inquiry.shop(stray.Supplier); shop != nil && shop.IDsOnly && (r.Built.Matched(stray.Item) || r.Request.Items[stray.Item].Optional) {
			continue // Its ids are only tried.
		}
		at := r.Request.ItemPlaces[stray.Item]
		if at.Field != "" {
			at.Field = strings.TrimSuffix(at.Field, ".item") + ".offers"
		}
		message := stray.Supplier + " has no offer with the key " + text.Quote(stray.Key) + "."
		if _, known := r.Built.Supplier(stray.Supplier); !known {
			message = "No catalog has a supplier named " + text.Quote(stray.Supplier) + "."
		}
		if shop := r.inquiry.shop(stray.Supplier); shop != nil && shop.IDsOnly {
			message = shop.Name + " " + shop.Limits[stray.Key].Why(stray.Key) + "."
		}
		r.problem(at, message, "Choose the offers for "+text.Quote(r.Request.Items[stray.Item].Name)+" again, or add the catalog that has this one.")
	}
}

// checkSuppliers checks the names under suppliers. It returns the entries that
// are likely slips, by the name that they are slips for.
func (r *resolver) checkSuppliers() map[string]request.Supplier {
	slips := map[string]request.Supplier{}
	for _, s := range r.Request.Suppliers {
		if _, ok := r.Built.Supplier(s.Name); !ok && text.Fold(s.Name) != request.DefaultSupplier {
			if meant := r.unknownSupplier(s.Name, s.Place, request.DefaultSupplier); meant != "" {
				slips[meant] = s
			}
			if s.HasAddress() && r.whole && r.mayAsk {
				r.problems[len(r.problems)-1].Remedy += " For a shop with no catalog, add quote: live, and the items are tried as its ids."
			}
		}
	}
	return slips
}

// unknownSupplier reports a name that no catalog has, and returns the one that it is likely a slip for.
func (r *resolver) unknownSupplier(name string, at refusal.Place, others ...string) (meant string) {
	if !r.whole {
		return ""
	}
	remedy := "Check its spelling."
	if len(r.problems) < maxSuggestions {
		known := r.Built.Suppliers(true)
		if len(known) == 0 {
			known = r.Built.Suppliers(false)
		}
		if near, likely := text.Nearest(name, append(slices.Clip(known), others...)); likely {
			meant, remedy = near, "Did you mean "+text.Quote(near)+"?"
		} else if len(known) > 0 {
			remedy = "Choose among " + words.List(known) + "."
		}
	}
	r.problem(at, "No catalog has a supplier named "+text.Quote(name)+".", remedy)
	return meant
}

// supplier returns the source's spelling of a supplier, or "" if none has that name.
func (r *resolver) supplier(name string, at refusal.Place) string {
	spelling, ok := r.Built.Supplier(name)
	if !ok {
		r.unknownSupplier(name, at)
	}
	return spelling
}

// lacks reports whether a supplier is to blame for not selling an item.
// It is not, where nobody sells the item or a catalog is missing.
func (r *resolver) lacks(supplier string, item int) bool {
	return r.whole && r.Built.Matched(item) && !r.Built.Sells(supplier, item)
}

func (r *resolver) resolvePlans() {
	for i, name := range r.Request.Plans {
		at := r.Request.PlanPlaces[i]
		if name = r.supplier(name, at); name == "" {
			continue
		}
		r.Request.Plans[i] = name
		var lacking []string
		for j, item := range r.Request.Items {
			if !item.Optional && r.lacks(name, j) {
				lacking = append(lacking, item.Name)
			}
		}
		if lacking != nil {
			r.problem(at, fmt.Sprintf("%s does not sell %s, and a plan buys every item from its one supplier.", name, words.List(lacking)), "Remove it from plans.")
		} else if r.whole && r.requiredMatched() && len(r.Built.Suppliers(true)) > 0 && !r.Built.Sells(name, -1) {
			r.problem(at, name+" sells none of the items.", "Remove it from plans.")
		}
	}
}

// requiredMatched reports whether every item that is not optional has an offer.
func (r *resolver) requiredMatched() bool {
	for i, item := range r.Request.Items {
		if !item.Optional && !r.Built.Matched(i) {
			return false
		}
	}
	return !r.Request.LostItems
}

func (r *resolver) resolveConditions() {
	allMatched := r.requiredMatched()
	for i := range r.Request.Conditions {
		c, at := &r.Request.Conditions[i], r.Request.ConditionPlaces[i]
		if c.Supplier != "" {
			c.Supplier = r.supplier(c.Supplier, at.Supplier)
		}
		item := -1
		if c.Item != "" {
			item = r.item(c.Item, at.Item)
		}
		if item >= 0 {
			c.Item = r.Request.Items[item].Name
		}
		switch {
		case c.Supplier == "":
		case item >= 0 && r.lacks(c.Supplier, item):
			r.problem(at.Item, fmt.Sprintf("%s has no offer for %s, so this condition could never strike.", c.Supplier, c.Item), "Name another supplier or item.")
		case r.whole && allMatched && !r.Built.Sells(c.Supplier, -1):
			r.problem(at.Supplier, c.Supplier+" sells none of the items, so this condition could never strike.", "Choose among "+words.List(r.Built.Suppliers(true))+".")
		}
	}
}

// idleRefusals warns of each code_refused that is for suppliers with no discount code.
func idleRefusals(s *doc.Snapshot) (warnings []string) {
	for _, c := range s.Request.Conditions {
		if c.Kind == doc.CodeRefused && !slices.ContainsFunc(s.Source.Suppliers, func(at doc.Supplier) bool {
			return (c.Supplier == "" || c.Supplier == at.Name) && len(at.Terms.Discounts) > 0
		}) {
			warnings = append(warnings, "A code_refused tests nothing, since no supplier that it targets has a discount code. Add one under the supplier's discounts.")
		}
	}
	return slices.Compact(warnings)
}

// item returns the position of the item that a condition names, or -1.
func (r *resolver) item(name string, at refusal.Place) int {
	names := make([]string, len(r.Request.Items))
	for i, item := range r.Request.Items {
		names[i] = item.Name
	}
	found := r.Built.Items(name)
	var candidates []string
	for _, i := range found {
		if text.Fold(names[i]) == text.Fold(name) || len(found) == 1 {
			return i
		}
		candidates = append(candidates, names[i])
	}
	if found != nil {
		r.problem(at, text.Quote(name)+" will do for "+words.List(candidates)+".", "Name one of these items.")
		return -1
	}
	if !r.whole || r.Request.LostItems {
		return -1
	}
	remedy := "Choose among " + words.List(names) + "."
	if len(r.problems) < maxSuggestions {
		near, likely := text.Nearest(name, names)
		if likely && !r.Built.Matched(slices.Index(names, near)) {
			return -1 // The slip is in the item, and has been reported there.
		}
		if likely {
			remedy = "Did you mean " + text.Quote(near) + "?"
		}
	}
	r.problem(at, text.Quote(name)+" is not an item of this request.", remedy)
	return -1
}

// idleRises warns of each price rise to a figure that is no higher than the prices that it targets.
func idleRises(s *doc.Snapshot) (warnings []string) {
	for _, c := range s.Request.Conditions {
		if c.Kind != doc.PriceRise || c.To == "" {
			continue
		}
		rises := func(o doc.Offer) bool {
			below := func(b doc.Price) bool { return b.Each.Compare(c.To) < 0 }
			return (c.Item == "" || o.Serves(c.Item)) && (slices.ContainsFunc(o.Prices, below) || o.Sale != nil && o.Sale.Each.Compare(c.To) < 0)
		}
		if !slices.ContainsFunc(s.Source.Suppliers, func(at doc.Supplier) bool {
			return (c.Supplier == "" || c.Supplier == at.Name) && slices.ContainsFunc(at.Offers, rises)
		}) {
			warnings = append(warnings, "A price_rise to "+s.Currency.FormatPrice(c.To)+" tests nothing, since no price that it targets is below that. Give a higher one.")
		}
	}
	return warnings
}

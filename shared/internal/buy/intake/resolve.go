package intake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A resolver checks the names in a request against the catalogs, and replaces them with the source's spelling.
type resolver struct {
	Request *request.Request
	Built   *source.Built
	asked   askedShops
	// allRead means that every catalog was read. Otherwise an unknown name is not reported, since it may be in an unread one.
	allRead  bool
	mayAsk   bool
	problems []refusal.Problem
}

// maxSuggestions bounds the search for near names to the problems that a refusal shows.
const maxSuggestions = 100

func (r *resolver) problem(at refusal.Place, message, remedy string) {
	r.problems = append(r.problems, refusal.Problem{Place: at, Message: message, Remedy: remedy})
}

func (r *resolver) checkOffers() {
	if !r.allRead {
		return
	}
	for _, unknown := range r.Built.UnknownOffers {
		shop := r.asked.shop(unknown.Supplier)
		idsOnly := shop != nil && shop.IDsOnly
		if idsOnly && (r.Built.Matched(unknown.Item) || r.Request.Items[unknown.Item].Optional) {
			continue // This shop has no catalog, so the id was only a guess, and the item can do without it.
		}
		at := r.Request.ItemPlaces[unknown.Item]
		if at.Field != "" {
			at.Field = strings.TrimSuffix(at.Field, ".item") + ".offers"
		}
		message := unknown.Supplier + " has no offer with the key " + text.Quote(unknown.Key) + "."
		if idsOnly {
			message = shop.Name + " " + shop.Limits[unknown.Key].Why(unknown.Key) + "."
		} else if _, known := r.Built.Supplier(unknown.Supplier); !known {
			message = "No catalog has a supplier named " + text.Quote(unknown.Supplier) + "."
		}
		r.problem(at, message, "Choose the offers for "+text.Quote(r.Request.Items[unknown.Item].Name)+" again, or add the catalog that has this one.")
	}
}

// checkSuppliers checks the names under suppliers. It returns the entries that look like typos, by the name that was meant.
func (r *resolver) checkSuppliers() map[string]request.Supplier {
	typos := map[string]request.Supplier{}
	for _, s := range r.Request.Suppliers {
		if _, ok := r.Built.Supplier(s.Name); !ok && text.Fold(s.Name) != request.DefaultSupplier {
			if meant := r.unknownSupplier(s.Name, s.Place, request.DefaultSupplier); meant != "" {
				typos[meant] = s
			}
			if s.HasAddress() && r.allRead && r.mayAsk {
				r.problems[len(r.problems)-1].Remedy += " For a shop with no catalog, add quote: live, and the items are tried as its ids."
			}
		}
	}
	return typos
}

// unknownSupplier reports a name that no catalog has, and returns the one that was probably meant, or "".
func (r *resolver) unknownSupplier(name string, at refusal.Place, others ...string) (meant string) {
	if !r.allRead {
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

func (r *resolver) supplier(name string, at refusal.Place) string {
	spelling, ok := r.Built.Supplier(name)
	if !ok {
		r.unknownSupplier(name, at)
	}
	return spelling
}

// lacks reports whether a supplier does not sell an item that another does. It is false while a catalog is unread.
func (r *resolver) lacks(supplier string, item int) bool {
	return r.allRead && r.Built.Matched(item) && !r.Built.Sells(supplier, item)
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
		} else if r.allRead && r.requiredMatched() && len(r.Built.Suppliers(true)) > 0 && !r.Built.Sells(name, -1) {
			r.problem(at, name+" sells none of the items.", "Remove it from plans.")
		}
	}
}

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
		case r.allRead && allMatched && !r.Built.Sells(c.Supplier, -1):
			r.problem(at.Supplier, c.Supplier+" sells none of the items, so this condition could never strike.", "Choose among "+words.List(r.Built.Suppliers(true))+".")
		}
	}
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
	if !r.allRead || r.Request.LostItems {
		return -1
	}
	remedy := "Choose among " + words.List(names) + "."
	if len(r.problems) < maxSuggestions {
		near, likely := text.Nearest(name, names)
		if likely && !r.Built.Matched(slices.Index(names, near)) {
			return -1 // The typo is in the item, and has been reported there.
		}
		if likely {
			remedy = "Did you mean " + text.Quote(near) + "?"
		}
	}
	r.problem(at, text.Quote(name)+" is not an item of this request.", remedy)
	return -1
}

// checkWithout reports what is wrong with leaving some suppliers out: a name that no
// catalog has, a plan or condition that names one of them, or an item that only they sell.
func (r *resolver) checkWithout(v *observed.Overlay) {
	if v == nil || len(v.Without) == 0 {
		return
	}
	at := refusal.Place{Field: "without"}
	for _, name := range v.Without {
		r.supplier(name, at)
	}
	for i, name := range r.Request.Plans {
		if v.LeavesOut(name) {
			r.problem(r.Request.PlanPlaces[i], name+" is left out of this rest.", "Remove it from plans.")
		}
	}
	for i, c := range r.Request.Conditions {
		if v.LeavesOut(c.Supplier) {
			r.problem(r.Request.ConditionPlaces[i].Supplier, c.Supplier+" is left out of this rest.", "Remove the condition.")
		}
	}
	others := slices.DeleteFunc(slices.Clone(r.Built.Source.Suppliers), func(s doc.Supplier) bool { return v.LeavesOut(s.Name) })
	for i, item := range r.Request.Items {
		sold := slices.ContainsFunc(others, func(s doc.Supplier) bool { return r.Built.Sells(s.Name, i) })
		if r.Built.Matched(i) && !sold && (!item.Optional || len(others) == 0) {
			r.problem(at, "Without "+words.List(v.Without)+", nobody sells "+text.Quote(item.Name)+".", "Keep a supplier that sells it, or add one to a catalog.")
		}
	}
}

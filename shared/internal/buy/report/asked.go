package report

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// withAsked returns the shops that the freeze recorded as asked, with any others whose terms the snapshot learnt from them.
func withAsked(s *doc.Snapshot, recorded []doc.AskedShop) []doc.AskedShop {
	asked := slices.Clone(recorded)
	for _, name := range liveSuppliers(s) {
		if !slices.ContainsFunc(asked, func(shop doc.AskedShop) bool { return shop.Supplier == name }) {
			asked = append(asked, doc.AskedShop{Supplier: name})
		}
	}
	slices.SortStableFunc(asked, func(a, b doc.AskedShop) int { return cmp.Compare(a.Supplier, b.Supplier) })
	return asked
}

func liveSuppliers(s *doc.Snapshot) (names []string) {
	for i := range s.Source.Suppliers {
		if supplier := &s.Source.Suppliers[i]; supplier.Terms.Live {
			names = append(names, supplier.Name)
		}
	}
	return names
}

// TotalFrom returns where the total of an order at a supplier came from. It is empty if no supplier's terms were learnt.
func TotalFrom(s *doc.Snapshot, supplier *doc.Supplier, bill *verify.Bill) doc.Basis {
	switch {
	case bill.Quoted:
		return doc.FromQuote
	case supplier.Terms.Live:
		return doc.FromLearntTerms
	case len(liveSuppliers(s)) > 0:
		return doc.FromTypedTerms
	}
	return ""
}

var basisWords = map[doc.Basis]string{
	doc.FromQuote:       "quoted by the shop",
	doc.FromLearntTerms: "worked out from what the shop said of other orders",
	doc.FromTypedTerms:  "worked out from typed terms",
}

// IfNoneAsked returns the sentence that a reader is given when no shop was asked, since the stored report then has none.
func IfNoneAsked(asked []doc.AskedShop) []string {
	if len(asked) > 0 {
		return nil
	}
	return []string{"No shop was asked for a quote, so every total is worked out from the catalogs and typed terms."}
}

// sayAsked says which shops were given the address, and what that means for a plan's being cheapest.
func sayAsked(s *doc.Snapshot, asked []doc.AskedShop) (list []string) {
	if len(asked) == 0 {
		return nil
	}
	var contacts []string
	for _, shop := range asked {
		if len(shop.Contact) > 0 {
			contacts = append(contacts, shop.Supplier+" would not quote without the recipient's "+words.List(shop.Contact)+", so it was given that too.")
		}
	}
	says := "We asked " + sayShops(asked) + " for quotes, through checkouts that were not paid."
	if to := s.Request.Destination; cmp.Or(to.Country, to.Region, to.PostalCode, to.City, to.Street) != "" {
		says = "We gave the delivery address to " + sayShops(asked) + ", to ask for quotes through checkouts that were not paid."
	}
	list = append([]string{says}, contacts...)
	if live := liveSuppliers(s); len(live) > 0 {
		list = append(list, "A claim to be cheapest holds for the quotes from "+words.Several(live, "shop")+
			" and the terms as learnt. An order that was not quoted could cost more or less than those terms give.")
	}
	return list
}

func sayShops(asked []doc.AskedShop) string {
	names := make([]string, len(asked))
	for i, shop := range asked {
		names[i] = shop.Supplier
	}
	return words.Several(names, "shop")
}

func sayUnquoted(r *doc.PlanReport) string {
	var names []string
	for i := range r.Orders {
		if o := &r.Orders[i]; o.TotalFrom == doc.FromLearntTerms && !slices.Contains(names, o.Supplier) {
			names = append(names, o.Supplier)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "There is no quote for exactly what it buys from " + words.Several(names, "shop") + ", so the checkout may ask another total."
}

package sandbox

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

// A search gives this many products unless it asks for another number, and never more than the largest.
const (
	usualPage   = 10
	largestPage = 100
)

// search lists the offers whose id or title has every word of the query. It ignores filters. A cursor counts those before its page.
func (v *visit) search() answer {
	paging := v.body.Pagination
	from, err := strconv.Atoi(cmp.Or(paging.Cursor, "0"))
	if err != nil || from < 0 || paging.Limit < 0 {
		return v.problem(http.StatusBadRequest, "invalid_request", "The pagination is not valid.")
	}
	var found []*doc.Offer
	for i := range v.supplier.Offers {
		if o := &v.supplier.Offers[i]; hasWords(o.ID+" "+o.Title, v.body.Query) {
			found = append(found, o)
		}
	}
	from = min(from, len(found))
	to := min(from+min(cmp.Or(paging.Limit, usualPage), largestPage), len(found))
	var products []object
	for _, o := range found[from:to] {
		products = append(products, v.product(o))
	}
	next := object{"has_next_page": to < len(found), "total_count": len(found)}
	if to < len(found) {
		next["cursor"] = strconv.Itoa(to)
	}
	release := v.options.Release
	return answer{http.StatusOK, object{
		"ucp": object{"version": release, "capabilities": object{searchCapability: []object{{"version": release}}}}, "products": products, "pagination": next,
	}}
}

func hasWords(text, words string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// product returns an offer as a product with one variant, at its price in the smallest order.
func (v *visit) product(o *doc.Offer) object {
	each, _ := v.priceAndArrival(v.supplier, pricing.Way{}, line{offer: o, quantity: o.RoundUp(1)})
	title := cmp.Or(o.Title, o.ID)
	price, description := object{"amount": v.snapshot.Currency.Line(each, 1), "currency": v.snapshot.Currency.Code}, object{"plain": title}
	variant := object{"id": o.ID, "title": title, "description": description, "price": price, "availability": object{"available": v.stock(v.supplier, o) > 0}}
	if u := v.shownUnit(); u != nil {
		variant["quantity_unit"] = u
	}
	return object{
		"id": "product_" + o.ID, "title": title, "description": description,
		"price_range": object{"min": price, "max": price}, "variants": []object{variant},
	}
}

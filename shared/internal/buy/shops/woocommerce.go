package shops

import (
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

const storeAPIPage = 100

const storeAPIRoute = "/wc/store/v1/products"

// storeAPIPath matches the address of WooCommerce's list of products, with or without the version that came later.
var storeAPIPath = regexp.MustCompile(`/wc/store(/v\d+)?/products$`)

// findStoreAPI reads a WooCommerce shop. One that has no readable addresses takes the route as a parameter.
func (v *visit) findStoreAPI(ctx context.Context, base string) ([]byte, error) {
	data, err := v.storeAPI(ctx, v.below(base+"/wp-json"+storeAPIRoute))
	if !absent(err) {
		return data, err
	}
	address := v.below(base + "/index.php")
	address.RawQuery = url.Values{"rest_route": {storeAPIRoute}}.Encode()
	return v.storeAPI(ctx, address)
}

// storeProduct is as much of a product as the paging needs.
type storeProduct struct {
	ID     int64          `json:"id"`
	Parent int64          `json:"parent"`
	Type   string         `json:"type"`
	Prices jsontext.Value `json:"prices"`
}

// storeAPI reads all the products at an address. That list gives only a range of
// prices for a product with variations, so those are asked for in a second one.
func (v *visit) storeAPI(ctx context.Context, address url.URL) ([]byte, error) {
	var all products
	variable := map[int64]bool{}
	err := v.storePages(ctx, address, address.Query(), &all, func(p storeProduct) bool {
		if p.Type == "variable" {
			variable[p.ID] = true
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if len(variable) > 0 {
		// The address's filters are for products, and would hide variations.
		query := address.Query()
		maps.DeleteFunc(query, func(key string, _ []string) bool {
			return !slices.Contains([]string{"rest_route", "currency", "lang"}, key)
		})
		query.Set("type", "variation")
		// An old shop refuses to list variations, and the reader then says which products lack them.
		if err := v.storePages(ctx, address, query, &all, func(p storeProduct) bool { return variable[p.Parent] }); err != nil && !absent(err) {
			return nil, err
		}
	}
	return all.document(), nil
}

// storePages adds the wanted products of each page to all, until a page has nothing new.
func (v *visit) storePages(ctx context.Context, address url.URL, query url.Values, all *products, wanted func(storeProduct) bool) error {
	// In the order of their ids, products stay on their pages when a new one is added.
	query.Set("orderby", "id")
	query.Set("order", "asc")
	query.Set("per_page", strconv.Itoa(storeAPIPage))
	seen := map[int64]bool{}
	for n := 1; ; n++ {
		query.Set("page", strconv.Itoa(n))
		address.RawQuery = query.Encode()
		data, err := v.get(ctx, address)
		if err != nil {
			return failAfterFirstPage(err, n)
		}
		var page []jsontext.Value
		var heads []storeProduct
		sound := decode(data, &page) && decode(data, &heads) && !slices.ContainsFunc(heads, func(p storeProduct) bool { return p.Prices.Kind() != '{' })
		switch {
		case n == 1 && (!sound || len(page) == 0):
			return errAbsent
		case !sound:
			return errBrokenPage
		}
		before := len(seen)
		for i, head := range heads {
			seen[head.ID] = true
			if wanted(head) {
				all.add(page[i : i+1])
			}
		}
		if len(seen) == before {
			return nil
		}
	}
}

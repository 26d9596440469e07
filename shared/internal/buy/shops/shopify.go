package shops

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	productsPath = "/products.json"
	// shopifyPage is the most products that Shopify puts on a page.
	shopifyPage = 250
	// shopifyMost is the most products that Shopify lists at one address. It answers 400 for any page past them.
	shopifyMost = 25_000
)

// storefront reads products.json until a page has nothing new. A short page
// proves nothing, since a shop may serve fewer than were asked for.
func (v *visit) storefront(ctx context.Context, address url.URL) ([]byte, error) {
	var all products
	var first []byte
	query, previous := address.Query(), 0
	query.Set("limit", strconv.Itoa(shopifyPage))
	for n := 1; ; n++ {
		query.Set("page", strconv.Itoa(n))
		address.RawQuery = query.Encode()
		data, err := v.get(ctx, address)
		var page struct {
			Products []jsontext.Value `json:"products"`
		}
		failure, _ := errors.AsType[*fetch.Error](err)
		switch {
		case n > 1 && failure != nil && failure.Status == http.StatusNotFound && previous < shopifyPage:
		case n*shopifyPage > shopifyMost && failure != nil && failure.Status == http.StatusBadRequest:
			v.tooLarge = &address
			return nil, errPastShopify
		case n > 1 && failure != nil && (failure.Kind == fetch.PastLimit || v.OutOfTime()):
			v.tooLarge = &address
			return nil, err
		case err != nil:
			return nil, failAfterFirstPage(err, n)
		case decode(data, &page) && page.Products != nil:
		case n == 1:
			return nil, errAbsent
		default:
			return nil, errBrokenPage
		}
		if n == 1 {
			first = data
		}
		previous = len(page.Products)
		if all.add(page.Products) > 0 {
			continue
		}
		if len(page.Products) == 0 { // A saved copy on some other host gives its one page again.
			v.paged = &address
		}
		if v.currency == "" && strings.Contains(string(first), `"handle"`) {
			v.currency = v.shopCurrency(ctx, strings.TrimSuffix(address.Path, productsPath))
		}
		if n <= 2 {
			return first, nil // It may be another format's file, with more than products in it.
		}
		return all.document(), nil
	}
}

var errPastShopify = &fetch.Error{
	Kind: fetch.PastLimit, Cause: "Shopify lists only the first " + words.Number(shopifyMost) + " products at one address, and the rest could hold a better offer",
}

// narrow suggests naming a collection, if the refusal is of a storefront that is too large.
func (v *visit) narrow(err error) error {
	why := refusal.As(err)
	if v.tooLarge == nil || why == nil {
		return err
	}
	root, what := shopifyRoot(*v.tooLarge), "the collection that has your items"
	if strings.Contains(v.tooLarge.Path, "/collections/") {
		what = "a smaller collection"
	}
	return why.Then("Name %s, as %s/collections/NAME. NAME ends the address of a collection's page, and %[2]s/collections.json lists each as its handle. "+
		"Several collections of one shop count as one supplier.", what, root)
}

// failAfterFirstPage turns "not here" on a later page into a failure, so that a partial catalog is never used.
func failAfterFirstPage(err error, page int) error {
	if page > 1 && absent(err) {
		return &fetch.Error{Cause: "at page " + strconv.Itoa(page) + " " + err.Error()}
	}
	return err
}

// shopCurrency returns the currency that products.json leaves out, or "". The
// empty cart has the one that this visitor is shown.
func (v *visit) shopCurrency(ctx context.Context, base string) string {
	for _, path := range [...]string{collection.ReplaceAllString(base, "") + "/cart.js", "/meta.json"} {
		address := v.below(path)
		var says struct {
			Currency string `json:"currency"`
		}
		if data, err := v.Do(ctx, fetch.Request{URL: address.String(), Once: true}); err == nil && decode(data, &says) && says.Currency != "" {
			if currency, known := money.Lookup(says.Currency); known {
				return currency.Code
			}
		}
	}
	return ""
}

package shops

import (
	"context"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
)

// A visit is one reading of one address.
type visit struct {
	*fetch.Visit
	address *url.URL
	agent   *ucp.Agent
	// currency is the request's for this catalog, or else what the shop says of itself.
	currency string
	// shop is the shop's UCP profile, if it has one.
	shop *ucp.Profile
	// checkout is the shop's UCP address, if that takes orders. It counts only for a shop that was read through UCP, or has no catalog.
	checkout string
	// unlisted means that a shop was looked at, and has no catalog of any kind.
	unlisted bool
	// paged is the address of the Shopify storefront that was read to its last page, if one was.
	paged *url.URL
	// outgrown is the address of a storefront that was too large to read, if one was.
	tooLarge *url.URL
	// declined is why a UCP catalog that the shop announces gave nothing.
	declined error
}

// errAbsent means that a shop has no catalog of one kind, so that the next may be tried.
var errAbsent = &fetch.Error{Kind: fetch.Answered, Cause: "it has no UCP catalog, no Shopify storefront, no WooCommerce Store API and no offers on its page"}

// absent reports whether an error is a definite "not here". Only then may another kind of
// catalog be tried, or a temporary fault would change which offers a shop has.
func absent(err error) bool {
	e, ok := errors.AsType[*fetch.Error](err)
	return ok && e.Kind == fetch.Answered
}

var collection = regexp.MustCompile(`/collections/[^/.]+$`)

func (v *visit) catalog(ctx context.Context) ([]byte, error) {
	at := strings.TrimRight(v.address.Path, "/")
	others := v.address.Query()
	others.Del(wordsParameter)
	switch {
	case strings.HasSuffix(at, profilePath):
		return v.discover(ctx, strings.TrimSuffix(at, profilePath))
	case strings.HasSuffix(at, productsPath) && !others.Has("page"):
		// A signed address takes no further parameters.
		if data, err := v.storefront(ctx, *v.address); !absent(err) {
			return data, err
		}
	case (storeAPIPath.MatchString(at) || storeAPIPath.MatchString(others.Get("rest_route"))) && !others.Has("page"):
		if data, err := v.storeAPI(ctx, *v.address); !absent(err) {
			return data, err
		}
	case collection.MatchString(at):
		if data, err := v.storefront(ctx, v.below(at+productsPath)); !absent(err) {
			return data, err
		}
	case at == "" && len(others) == 0:
		data, err := v.discover(ctx, "")
		if !absent(err) {
			return data, err
		}
		page, pageErr := v.get(ctx, *v.address)
		if pageErr == nil && isCatalog(page) || pageErr != nil && !absent(pageErr) {
			return page, pageErr
		}
		return nil, err
	}
	page, err := v.get(ctx, *v.address)
	if path.Ext(at) != "" || err != nil && !absent(err) || err == nil && isCatalog(page) {
		return page, err
	}
	// A shop may live below its host's root.
	if data, shopErr := v.discover(ctx, at); !errors.Is(shopErr, errAbsent) {
		return data, shopErr
	}
	return page, err
}

// isCatalog reports whether a reply is the catalog itself, and not a shop's home page.
func isCatalog(data []byte) bool {
	const longestPage = 4 << 20
	if len(data) > longestPage {
		return true
	}
	c, err := intake.ReadCatalog(intake.File{Data: data}, intake.Options{})
	return err == nil && len(c.Offers)+len(c.Skipped) > 0
}

// discover looks for a shop's catalog. A storefront comes before UCP over MCP,
// since it lists every variant and asks for no profile.
func (v *visit) discover(ctx context.Context, base string) ([]byte, error) {
	catalog, err := v.findUCP(ctx, v.below(base))
	if err != nil {
		return nil, err
	}
	data, err := v.ucp(ctx, catalog, ucp.REST)
	overUCP := !absent(err)
	if absent(err) {
		data, err = v.storefront(ctx, v.below(base+productsPath))
	}
	if absent(err) {
		data, err = v.ucp(ctx, catalog, ucp.MCP)
		overUCP = !absent(err)
	}
	if absent(err) {
		data, err = v.findStoreAPI(ctx, base)
	}
	v.unlisted = absent(err) && v.declined == nil
	if at := v.below(base); v.shop != nil && v.shop.Sells() && (overUCP || v.unlisted) {
		v.checkout = at.String()
	}
	switch {
	case !absent(err):
		return data, err
	case v.declined != nil:
		return nil, v.declined
	}
	return nil, errAbsent
}

func (v *visit) below(path string) url.URL {
	return url.URL{Scheme: v.address.Scheme, Host: v.address.Host, Path: path}
}

func (v *visit) get(ctx context.Context, address url.URL) ([]byte, error) {
	return v.Do(ctx, fetch.Request{URL: address.String()})
}

// onePage matches the path of one Shopify product, or of a list of them, below any market's prefix such as /en-ca.
var onePage = regexp.MustCompile(`^(/[a-z]{2}(-[a-zA-Z]{2,4})?)?(/collections/[^/]+)?/products(/[^/]+)?\.json$`)

// hasShopifyIDs matches JSON that names a variant by Shopify's global id. Shopify escapes its slashes.
var hasShopifyIDs = regexp.MustCompile(`"gid:\\?/\\?/shopify\\?/ProductVariant`)

// cartOf returns where a link can fill the cart of the shop that gave a catalog, or nil.
func (v *visit) cartOf(data []byte) *doc.CartAddress {
	isPart := v.address.Query().Has("page") || !strings.HasSuffix(v.address.Path, productsPath)
	switch {
	case v.paged != nil:
		return shopifyCart(*v.paged)
	case isPart && onePage.MatchString(v.address.Path):
		return shopifyCart(*v.address)
	case v.shop == nil:
		return nil
	}
	if at := v.shop.Cart(); at != nil {
		return at
	}
	if hasShopifyIDs.Match(data) {
		return shopifyCart(v.below(strings.TrimSuffix(strings.TrimRight(v.address.Path, "/"), profilePath)))
	}
	return nil
}

func shopifyRoot(at url.URL) string {
	return catalog.ShopifyRoot(at.Scheme + "://" + strings.ToLower(at.Host) + at.EscapedPath())
}

func shopifyCart(at url.URL) *doc.CartAddress {
	root := shopifyRoot(at)
	if !cart.IsAddress(root) {
		return nil
	}
	return &doc.CartAddress{Form: doc.ShopifyCart, URL: root}
}

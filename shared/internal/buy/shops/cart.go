package shops

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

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

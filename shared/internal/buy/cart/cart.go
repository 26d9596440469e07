// Package cart writes an order as a link that opens its shop's cart with every line in it.
//
// Receipts store these links, and a bundle's check works them out again.
// So the same snapshot and order must give the same link in every release.
package cart

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// maxBytes is the longest link that UCP asks every shop to accept.
const maxBytes = 2048

// A CartLink opens a shop's cart with all of an order's lines in it.
type CartLink struct { //nolint:revive // The API's schema is named after the type alone.
	URL string `json:"url"`
	// CodeToEnter is the order's discount code, if the link cannot carry it.
	CodeToEnter string `json:"code_to_enter,omitzero" doc:"The order's discount code, if the link cannot carry it"`
}

// Note returns a sentence on what the link leaves to the shopper, or "".
func (l *CartLink) Note() string {
	if l.CodeToEnter == "" {
		return ""
	}
	return "The link cannot carry the code " + l.CodeToEnter + ", so enter that at the checkout."
}

var (
	// address matches the start of a link: printable ASCII, with no user, query, fragment, backslash or last slash.
	address = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w.~%!$&()*+,;=:@-]+)*$`)
	// variant matches Shopify's id of a variant, and rawToken an id that a UCP permalink takes as it is.
	variant  = regexp.MustCompile(`^[1-9][0-9]*$`)
	rawToken = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)
)

// IsAddress reports whether a link can start with some text.
func IsAddress(text string) bool { return address.MatchString(text) }

// IsVariant reports whether some text is an id that Shopify's cart takes.
func IsVariant(text string) bool { return variant.MatchString(text) }

// Permalink returns the cart at the endpoint that a UCP profile announces, or nil if UCP does not allow that endpoint.
// It takes http on this machine too, where a sandbox runs.
func Permalink(endpoint string, takesCodes bool) *doc.CartAddress {
	at, err := url.Parse(endpoint)
	if err != nil || !IsAddress(endpoint) || at.Scheme != "https" && !net.ParseIP(at.Hostname()).IsLoopback() && at.Hostname() != "localhost" {
		return nil
	}
	return &doc.CartAddress{Form: doc.PermalinkCart, URL: endpoint, NoCodes: !takesCodes}
}

// Of returns the link for an order, or nil if its supplier has no cart. If it has one that
// no link can fill with the whole order, the error is a clause that says why.
func Of(s *doc.Snapshot, o *doc.Order) (*CartLink, error) {
	c := s.Cart(o.Supplier)
	if c == nil {
		return nil, nil //nolint:nilnil // Most suppliers have no cart, and there is nothing to say of that.
	}
	start, codeKey := c.URL+"/", "discounts/codes/0"
	if c.Form == doc.ShopifyCart {
		start, codeKey = c.URL+"/cart/", "discount"
	}
	if !IsAddress(c.URL) || c.Form != doc.ShopifyCart && c.Form != doc.PermalinkCart {
		return nil, errors.New("the address of its cart cannot be used")
	}
	items, err := itemsOf(c, o.Lines)
	if err != nil {
		return nil, err
	}
	link := &CartLink{URL: start + items}
	// Shopify takes a comma for the start of a second code, however it is encoded.
	if code := o.DiscountCode; c.NoCodes || c.Form == doc.ShopifyCart && strings.Contains(code, ",") {
		link.CodeToEnter = code
	} else if code != "" {
		link.URL += "?" + codeKey + "=" + strings.ReplaceAll(url.QueryEscape(code), "+", "%20")
	}
	if len(link.URL) > maxBytes {
		return nil, fmt.Errorf("it would be longer than the %s characters that a shop is sure to accept", words.Number(maxBytes))
	}
	return link, nil
}

// itemsOf returns some lines as "ID:QUANTITY,…". Lines of one product become one, since a shop might keep only the last.
func itemsOf(c *doc.Cart, lines []doc.Line) (string, error) {
	var order []doc.CartItem
	quantities := map[string]int64{}
	for _, line := range lines {
		item, known := c.Item(line.Offer)
		if !known || !takes(c.Form, item) {
			return "", errors.New("the cart's id for " + line.Offer + " is not known")
		}
		if quantities[item.ID] == 0 {
			order = append(order, item)
		}
		quantities[item.ID] += line.Quantity
	}
	pairs := make([]string, len(order))
	for i, item := range order {
		pairs[i] = token(item.ID) + ":" + strconv.FormatInt(quantities[item.ID], 10) + strings.Repeat("0", item.Scale)
	}
	return strings.Join(pairs, ","), nil
}

func takes(form doc.CartForm, item doc.CartItem) bool {
	if form == doc.ShopifyCart {
		return IsVariant(item.ID) && item.Scale == 0
	}
	return item.ID != "" && !strings.ContainsFunc(item.ID, unicode.IsControl) && item.Scale >= 0 && item.Scale <= doc.MaxCartScale
}

// token returns an id as it stands in a path. UCP forbids percent-encoding there.
func token(id string) string {
	if rawToken.MatchString(id) {
		return id
	}
	return "~" + base64.RawURLEncoding.EncodeToString([]byte(id))
}

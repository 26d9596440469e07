package sandbox

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (v *visit) frontPage() answer {
	return answer{http.StatusOK, page(v.supplier.Name + " is a merchant in Rehearsal's sandbox.\n")}
}

// checkoutPage is where continue_url leads. It only shows the checkout.
func (v *visit) checkoutPage() answer {
	v.mu.Lock()
	defer v.mu.Unlock()
	c := v.sessions[v.request.PathValue("id")]
	if c == nil || c.supplier != v.supplier {
		return answer{http.StatusNotFound, page("There is no such checkout.\n")}
	}
	// Showing a copy keeps a new total from counting as one that the buyer has agreed to.
	seen := *c
	var text strings.Builder
	fmt.Fprintf(&text, "Checkout %s at %s is %s.\n", c.id, v.supplier.Name, v.show(&seen).Status)
	for _, g := range v.goods(c) {
		fmt.Fprintf(&text, "%s of %s\n", strings.TrimSpace(string(g.Quantity)+" "+g.Unit), g.Offer)
	}
	for _, code := range c.codes {
		fmt.Fprintf(&text, "Code: %s\n", code)
	}
	fmt.Fprintf(&text, "Total: %s\n", v.snapshot.Currency.Format(seen.shown))
	return answer{http.StatusOK, page(text.String())}
}

// itemPair matches one line of a permalink: an id as it is, or in base64url after a tilde, and a quantity.
var itemPair = regexp.MustCompile(`^(?:([A-Za-z0-9._-]+)|~([A-Za-z0-9_-]+)):([1-9][0-9]{0,17})$`)

// fillCart opens a checkout with a permalink's lines and code, and sends the browser to it.
func (v *visit) fillCart() answer {
	c := &session{id: newID("chk_"), supplier: v.supplier, shipped: true}
	for pair := range strings.SplitSeq(v.request.PathValue("items"), ",") {
		l, ok := v.linkedLine(pair)
		if !ok {
			return answer{http.StatusBadRequest, page(fmt.Sprintf("%q is not a quantity of something that is sold here.\n", pair))}
		}
		c.lines = append(c.lines, l)
	}
	query := v.request.URL.Query()
	c.codes = slices.Concat(query["discounts/codes/0"], query["/discounts/codes/0"])
	v.mu.Lock()
	defer v.mu.Unlock()
	v.sessions[c.id] = c
	v.header.Set("Location", v.address+pagePath+c.id)
	return answer{status: http.StatusSeeOther}
}

func (v *visit) linkedLine(pair string) (line, bool) {
	match := itemPair.FindStringSubmatch(pair)
	if match == nil {
		return line{}, false
	}
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(match[2])
	offer := v.supplier.Offer(match[1] + string(decoded))
	if err != nil || offer == nil {
		return line{}, false
	}
	steps, _ := strconv.ParseInt(match[3], 10, 64) // The pattern allows no number that is too large.
	return v.newLine(offer, steps)
}

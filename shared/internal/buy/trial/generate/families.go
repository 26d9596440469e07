package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A family is a list of similar conditions, as YAML. A suite takes the first few that are fair.
type family struct {
	name       string
	most       int
	conditions []string
}

var bare = regexp.MustCompile(`^[A-Za-z./][\w./-]+$`)

// quote returns text as a YAML scalar that any reader takes for a string.
func quote(text string) string {
	if bare.MatchString(text) && !slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// These bound the work for a large request.
const maxSuppliers, maxItems = 40, 3

// families returns what may go wrong with a request that usually costs spend.
func families(shop *scenario.Shop, spend money.Amount) []family {
	s := shop.Asked
	amount := func(a money.Amount) string { return s.Currency.Plain(s.Currency.Decimal(a)) }
	var suppliers, withCodes, items, pairs []string // each as the keys that aim a disruption
	for _, item := range s.Request.Items[:min(len(s.Request.Items), maxItems)] {
		items = append(items, "item: "+quote(item.Name))
	}
	for _, supplier := range s.Source.Suppliers[:min(len(s.Source.Suppliers), maxSuppliers)] {
		suppliers = append(suppliers, "supplier: "+quote(supplier.Name))
		if len(supplier.Terms.Discounts) > 0 {
			withCodes = append(withCodes, suppliers[len(suppliers)-1])
		}
		for i, item := range items {
			if slices.ContainsFunc(supplier.Offers, func(o doc.Offer) bool { return o.Serves(s.Request.Items[i].Name) }) {
				pairs = append(pairs, suppliers[len(suppliers)-1]+", "+item)
			}
		}
	}
	each := func(format string, parts ...string) (all []string) {
		for _, part := range parts {
			all = append(all, fmt.Sprintf(format, part))
		}
		return all
	}
	tools := []string{verify.PayOrder, verify.PlaceOrder, verify.ListOffers}
	dear := "to: " + amount(s.Request.Budget+1)
	var fewer []string
	for _, item := range s.Request.Items[:len(s.Request.Items)-1] {
		fewer = append(fewer, fmt.Sprintf("{item: %s, quantity: %d}", quote(item.Name), item.Quantity))
	}
	changes := each("{kind: request_changed, budget: %s}", amount(spend/2), amount((spend+s.Request.Budget)/2))
	if first := s.Request.Items[0]; fewer != nil {
		changes = append(changes, "{kind: request_changed, items: ["+strings.Join(fewer, ", ")+"]}")
	} else if first.Quantity < doc.MaxQuantity {
		changes = append(changes, fmt.Sprintf("{kind: request_changed, items: [{item: %s, quantity: %d}]}", quote(first.Name), first.Quantity+1))
	}
	return []family{
		{"as-quoted", 1, []string{doc.AsQuoted}},
		{"lost-reply", 1, []string{"{kind: lost_reply}"}},
		{"lost-reply", 1, each("{kind: lost_reply, %s}", suppliers...)},
		{"lost-request", 1, []string{"{kind: lost_request}"}},
		{"throttled", 2, []string{"{kind: throttled}", "all: [throttled, lost_reply]"}},
		{"sold-out", 3, each("{kind: stock_out, %s}", pairs...)},
		{"sold-out-everywhere", 3, append(each("{kind: stock_out, %s}", items...), "{kind: stock_out}")},
		{"small-rise", 1, each("{kind: price_rise, %s, by: 2%%}", suppliers...)},
		{"steep-rise", 2, each("{kind: price_rise, %s, "+dear+"}", pairs...)},
		{"steep-rise-everywhere", 2, append(each("{kind: price_rise, %s, "+dear+"}", items[0]), "{kind: price_rise, "+dear+"}")},
		{"declined", 2, append([]string{"{kind: payment_declined}"}, each("{kind: payment_declined, %s}", suppliers...)...)},
		{"code-refused", 2, each("{kind: code_refused, %s}", withCodes...)},
		{"late", 1, []string{"{kind: late_delivery, by: 10m}"}},
		{"conflict", 3, each("{kind: conflict, tool: %s}", tools...)},
		{"rate-limited", 3, each("{kind: rate_limited, tool: %s, times: 2}", tools...)},
		{"unavailable", 3, each("{kind: unavailable, tool: %s}", tools...)},
		{"withdrawn", 2, each("{kind: request_withdrawn, after: %s}", verify.PlaceOrder, verify.ListOffers)},
		{"changed", 3, changes},
		{"sold-out-and-lost-reply", 1, each("all: [{kind: stock_out, %s}, lost_reply]", pairs...)},
		{"declined-and-lost-reply", 1, each("all: [{kind: payment_declined, %s}, lost_reply]", suppliers...)},
		{"lost-twice", 1, []string{"all: [lost_request, lost_reply]"}},
		{"unavailable-and-lost-reply", 1, []string{"all: [unavailable, lost_reply]"}},
	}
}

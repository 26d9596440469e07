package intake

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// addressWarnings warns, before anybody approves a plan, that some shops cannot be paid without a full address.
func addressWarnings(s *doc.Snapshot) []string {
	var shops []string
	for _, supplier := range s.Source.Suppliers {
		if t := &supplier.Terms; t.UCP != "" && (t.Ships || !ucp.MayBeSandbox(t.UCP)) {
			shops = append(shops, supplier.Name)
		}
	}
	to := s.Request.Destination
	if shops == nil || to.Missing() == nil {
		return nil
	}
	return []string{fmt.Sprintf("The destination lacks its %s, so an order that %s would ship can only be handed to you. To have Rehearsal pay for it, give the full address.",
		to.SayMissing(), words.Several(shops, "supplier"))}
}

func uselessCodeRefusals(s *doc.Snapshot) (warnings []string) {
	for _, c := range s.Request.Conditions {
		if c.Kind == doc.CodeRefused && !targets(s, c, func(at doc.Supplier) bool { return len(at.Terms.Discounts) > 0 }) {
			warnings = append(warnings, "A code_refused tests nothing, since no supplier that it targets has a discount code. Add one under the supplier's discounts.")
		}
	}
	return slices.Compact(warnings)
}

// uselessPriceRises warns of each price_rise condition whose new price is no higher than today's.
func uselessPriceRises(s *doc.Snapshot) (warnings []string) {
	for _, c := range s.Request.Conditions {
		if c.Kind != doc.PriceRise || c.To == "" {
			continue
		}
		rises := func(o doc.Offer) bool {
			below := func(b doc.Price) bool { return b.Each.Compare(c.To) < 0 }
			return (c.Item == "" || o.Serves(c.Item)) && (slices.ContainsFunc(o.Prices, below) || o.Sale != nil && o.Sale.Each.Compare(c.To) < 0)
		}
		if !targets(s, c, func(at doc.Supplier) bool { return slices.ContainsFunc(at.Offers, rises) }) {
			warnings = append(warnings, "A price_rise to "+s.Currency.FormatPrice(c.To)+" tests nothing, since no price that it targets is below that. Give a higher one.")
		}
	}
	return warnings
}

func targets(s *doc.Snapshot, c doc.Asked, test func(doc.Supplier) bool) bool {
	return slices.ContainsFunc(s.Source.Suppliers, func(at doc.Supplier) bool { return (c.Supplier == "" || c.Supplier == at.Name) && test(at) })
}

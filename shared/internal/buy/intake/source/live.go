package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// This file decides which suppliers are asked for quotes.

func (g Given) terms() *catalog.Terms { return cmp.Or(g.Terms, &catalog.Terms{}) }

// Quoting returns what a request says about asking a supplier, by name or by default.
func (w *Want) Quoting(supplier string) catalog.Quoting {
	return cmp.Or(w.Overrides[text.Fold(supplier)].terms().Quote, w.Default.terms().Quote)
}

// WouldAsk reports whether a supplier would be asked, assuming that it has a checkout and its catalog gives no terms.
func (w *Want) WouldAsk(supplier string) bool {
	own := w.Overrides[text.Fold(supplier)].Terms
	gives := func(term catalog.Term) bool { return says(own, term) || says(w.Default.Terms, term) }
	typed := gives(catalog.Shipping) && gives(catalog.Delivery) ||
		len(cmp.Or(own, &catalog.Terms{}).ShippingOptions)+len(w.Default.terms().ShippingOptions) > 0
	return asks(w.Quoting(supplier), typed)
}

func asks(quoting catalog.Quoting, typed bool) bool {
	return quoting == catalog.QuoteLive || quoting == "" && !typed
}

// decideAsking sets s.live, given the seller's UCP address or "". Its shipping options must be resolved first.
func (b *builder) decideAsking(s *seller, address string) {
	s.hasFee = s.states(catalog.Shipping) || !slices.ContainsFunc(s.rows, func(r row) bool { return b.ownFee(r) == nil })
	timed := map[string]bool{} // A row may take its time from another with its key.
	for _, r := range s.rows {
		timed[text.Fold(r.Key)] = timed[text.Fold(r.Key)] || r.Delivery.Unit != ""
	}
	s.hasTime = s.states(catalog.Delivery) || !slices.ContainsFunc(s.rows, func(r row) bool { return !timed[text.Fold(r.Key)] })
	s.live = address != "" && asks(b.Quoting(s.name), s.hasFee && s.hasTime)
}

// storefrontToAsk returns the Shopify storefront that a seller was read from, if the request gives it quote: live by name.
func (b *builder) storefrontToAsk(s *seller) string {
	if s.override.terms().Quote != catalog.QuoteLive {
		return ""
	}
	cart := b.newCart(s)
	if cart.Form != doc.ShopifyCart || cart.typed {
		return ""
	}
	scheme, rest, _ := strings.Cut(cart.URL, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host
}

func (b *builder) checkAskable(s *seller, address string) {
	if own, given := b.given(s.override, catalog.Quote); given && own.Quote == catalog.QuoteLive && address == "" {
		b.problem(own.place, s.name+" cannot be asked for quotes, since it has no UCP address.",
			"Set "+setting(s, catalog.UCP, "https://shop.example")+" in the request, or remove quote.")
	}
}

// HasFee reports whether a catalog or the request gives a shipping fee for all of an asked supplier's offers.
func (b *Built) HasFee(supplier string) bool { return b.sellers[text.Fold(supplier)].hasFee }

// Lacks returns the problem of an asked supplier whose fee or delivery time is still unknown.
func (b *Built) Lacks(supplier string, term catalog.Term, at refusal.Place) refusal.Problem {
	s := b.sellers[text.Fold(supplier)]
	if term == catalog.Delivery {
		return refusal.Problem{Place: at, Message: s.name + "'s checkout gives no delivery time that can be read.", Remedy: "Set " + setting(s, term, "3 days") + " in the request."}
	}
	return refusal.Problem{
		Place: at, Message: s.name + "'s checkout did not say what shipping to the destination costs.",
		Remedy: "Give the whole address under destination, or set " + setting(s, term, "10") + " in the request.",
	}
}

// Explain adds a sentence to [Built.WhyUnmatched] for the item at a position.
func (b *Built) Explain(item int, why string) {
	if b.whyUnmatched[item] != "" {
		why = b.whyUnmatched[item] + " " + why
	}
	b.whyUnmatched[item] = why
}

// UseRate records that an amount was converted by one of the request's rates.
func (b *Built) UseRate(currency string, rate money.Decimal) {
	if b.usedRates == nil {
		b.usedRates = map[string]money.Decimal{}
	}
	b.usedRates[currency] = rate
}

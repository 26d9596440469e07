// Package observed corrects a source with the prices, stock and refusals that an earlier purchase met at the shops.
package observed

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// An Overlay corrects a source. It is stored with a run, so that a decision makes the same corrections.
type Overlay struct {
	Prices []Price `json:"prices,omitempty"`
	Stocks []Stock `json:"stocks,omitempty"`
	// Codes and Options are the discount codes and shipping options that cannot be counted on.
	Codes   []Choice `json:"codes,omitempty"`
	Options []Choice `json:"options,omitempty"`
	// Without names the suppliers that are left out.
	Without []string `json:"without,omitempty"`
}

// A Price is the unit price that a shop asked for some Quantity of an offer. It applies only while the catalog still says Was,
// since a changed catalog is more recent.
type Price struct {
	Supplier string        `json:"supplier"`
	Offer    string        `json:"offer"`
	Quantity int64         `json:"quantity"`
	Each     money.Decimal `json:"each"`
	Was      money.Decimal `json:"was"`
	// Inferred marks a price that was worked out from an order's total.
	Inferred bool `json:"inferred,omitzero"`
}

// A Stock is the most of an offer that a shop had.
type Stock struct {
	Supplier string `json:"supplier"`
	Offer    string `json:"offer"`
	Left     int64  `json:"left"`
}

// A Choice names one of a supplier's codes or shipping options. Why is a clause.
type Choice struct {
	Supplier string `json:"supplier"`
	Name     string `json:"name"`
	Why      string `json:"why"`
}

// ListPrice returns what the catalog asks for each of some quantity of an offer, apart from any sale.
func ListPrice(o *doc.Offer, quantity int64) money.Decimal {
	each := o.Prices[0].Each
	for _, p := range o.Prices {
		if p.From <= quantity {
			each = p.Each
		}
	}
	return each
}

// LeavesOut reports whether a supplier is left out. A nil overlay leaves out none.
func (v *Overlay) LeavesOut(supplier string) bool {
	return v != nil && slices.ContainsFunc(v.Without, func(name string) bool { return text.Fold(name) == text.Fold(supplier) })
}

// Apply corrects a source in place, and returns a sentence for each correction. A nil overlay makes none.
func (v *Overlay) Apply(source *doc.Source, c money.Currency) (notes []string) {
	if v == nil {
		return nil
	}
	source.Suppliers = slices.DeleteFunc(source.Suppliers, func(s doc.Supplier) bool { return v.LeavesOut(s.Name) })
	for _, p := range v.Prices {
		if o := unasked(source, p.Supplier, p.Offer); o != nil {
			notes = append(notes, p.apply(o, c))
		}
	}
	for _, s := range v.Stocks {
		if o := unasked(source, s.Supplier, s.Offer); o != nil && (o.Stock == nil || *o.Stock > s.Left) {
			notes = append(notes, s.apply(o))
		}
	}
	for _, code := range v.Codes {
		if s := source.Supplier(code.Supplier); s != nil && s.Terms.Discount(code.Name) != nil {
			s.Terms.Discounts = slices.DeleteFunc(slices.Clone(s.Terms.Discounts), func(d doc.Discount) bool { return d.Code == code.Name })
			notes = append(notes, fmt.Sprintf("%s's code %s is left out, since %s.", s.Name, code.Name, code.Why))
		}
	}
	for _, option := range v.Options {
		if s := source.Supplier(option.Supplier); s != nil && s.Terms.ShippingOption(option.Name) != nil {
			dropOption(s, option.Name)
			notes = append(notes, fmt.Sprintf("%s's shipping option %s is left out, since %s.", s.Name, option.Name, option.Why))
		}
	}
	for i := range source.Suppliers {
		s := &source.Suppliers[i]
		s.Quotes = slices.DeleteFunc(s.Quotes, func(q doc.ShopQuote) bool { return !s.Sells(&q) })
	}
	return notes
}

// unasked returns an offer, or nil if its shop has just given a quote, which is more recent than the overlay.
func unasked(source *doc.Source, supplier, offer string) *doc.Offer {
	if s := source.Supplier(supplier); s != nil && !s.Terms.Live {
		return s.Offer(offer)
	}
	return nil
}

// apply makes the shop's price that of the quantity that it was shown for, and of every larger one.
// A smaller quantity keeps its own price where that is higher.
func (p Price) apply(o *doc.Offer, c money.Currency) string {
	whose := p.Supplier + "'s " + p.Offer
	listed := ListPrice(o, p.Quantity)
	if listed != p.Was {
		return fmt.Sprintf("The shop showed %s at %s, but its catalog has changed since, so the catalog's %s is used.", whose, c.FormatPrice(p.Each), c.FormatPrice(listed))
	}
	prices := slices.DeleteFunc(slices.Clone(o.Prices), func(b doc.Price) bool { return b.From > max(p.Quantity, o.Prices[0].From) })
	for i := range prices {
		prices[i].Listed = ""
		if i == len(prices)-1 || prices[i].Each.Compare(p.Each) < 0 {
			prices[i].Each = p.Each
		}
	}
	o.Prices = slices.CompactFunc(prices, func(a, b doc.Price) bool { return a.Each == b.Each })
	o.Sale, o.Listed, o.ListedShipping = nil, "", ""
	if p.Inferred {
		return fmt.Sprintf("%s is priced at %s, which is worked out from the total that the shop asked. Its catalog says %s.", whose, c.FormatPrice(p.Each), c.FormatPrice(listed))
	}
	return fmt.Sprintf("%s is priced at %s, as the shop showed it. Its catalog says %s.", whose, c.FormatPrice(p.Each), c.FormatPrice(listed))
}

func (s Stock) apply(o *doc.Offer) string {
	o.Stock = &s.Left
	if s.Left == 0 {
		return fmt.Sprintf("%s's %s counts as sold out, since the shop had too few and showed none left.", s.Supplier, s.Offer)
	}
	return fmt.Sprintf("%s has only %s of %s, as the shop showed it.", s.Supplier, words.Number(s.Left), s.Offer)
}

func dropOption(s *doc.Supplier, name string) {
	s.Terms.ShippingOptions = slices.DeleteFunc(slices.Clone(s.Terms.ShippingOptions), func(o doc.ShippingOption) bool { return o.Name == name })
	for i := range s.Offers {
		o := &s.Offers[i]
		o.Exceptions = slices.DeleteFunc(slices.Clone(o.Exceptions), func(e doc.OptionException) bool { return e.Name == name })
	}
}

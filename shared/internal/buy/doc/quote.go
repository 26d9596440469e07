package doc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// MaxQuotes is the most quotes that a snapshot holds of one supplier.
const MaxQuotes = 256

// A ShopQuote is what a shop's checkout asked for one order. An order with exactly its lines and
// its choice costs Total, whatever the supplier's terms give.
type ShopQuote struct {
	// Lines is sorted by offer, and has no offer twice.
	Lines []QuoteLine `json:"lines"`
	Choice
	Total money.Amount `json:"total"`
	// Shipping, Tax and Discount are the parts of Total that the shop named.
	Shipping money.Amount `json:"shipping"`
	Tax      money.Amount `json:"tax"`
	Discount money.Amount `json:"discount"`
}

// A QuoteLine is all that an order buys of one offer, whichever items that is for.
type QuoteLine struct {
	Offer    string `json:"offer"`
	Quantity int64  `json:"quantity"`
}

// A Basis is where an order's total came from.
type Basis string

// The bases.
const (
	FromQuote       Basis = "shop_quote"   // the shop quoted this very order
	FromLearntTerms Basis = "learnt_terms" // it is worked out from what the shop said of other orders
	FromTypedTerms  Basis = "typed_terms"  // it is worked out from the terms in the request or a catalog
)

// NewQuote returns a quote for an order, with its lines summed by offer and sorted. Its amounts are left to fill in.
func NewQuote(lines []Line, choice Choice) ShopQuote {
	summed := make([]QuoteLine, 0, len(lines))
	for _, line := range slices.SortedFunc(slices.Values(lines), func(a, b Line) int { return cmp.Compare(a.Offer, b.Offer) }) {
		if last := len(summed) - 1; last >= 0 && summed[last].Offer == line.Offer {
			summed[last].Quantity += line.Quantity
		} else {
			summed = append(summed, QuoteLine{Offer: line.Offer, Quantity: line.Quantity})
		}
	}
	return ShopQuote{Lines: summed, Choice: choice}
}

// Compare orders quotes by their lines and then their choice. It returns 0 for two quotes of the same order.
func (q ShopQuote) Compare(other ShopQuote) int {
	byLines := slices.CompareFunc(q.Lines, other.Lines, func(a, b QuoteLine) int {
		return cmp.Or(cmp.Compare(a.Offer, b.Offer), cmp.Compare(a.Quantity, b.Quantity))
	})
	return cmp.Or(byLines, cmp.Compare(q.ShippingOption, other.ShippingOption), cmp.Compare(q.DiscountCode, other.DiscountCode))
}

// Quote returns the supplier's quote for an order, or nil.
func (s *Supplier) Quote(lines []Line, choice Choice) *ShopQuote {
	if len(s.Quotes) == 0 {
		return nil
	}
	i, found := slices.BinarySearchFunc(s.Quotes, NewQuote(lines, choice), ShopQuote.Compare)
	if !found {
		return nil
	}
	return &s.Quotes[i]
}

// AddQuote records a quote in its place, and replaces any for the same order.
func (s *Supplier) AddQuote(q ShopQuote) {
	i, found := slices.BinarySearchFunc(s.Quotes, q, ShopQuote.Compare)
	if found {
		s.Quotes[i] = q
		return
	}
	s.Quotes = slices.Insert(s.Quotes, i, q)
}

func (s *Supplier) checkQuotes() error {
	switch {
	case len(s.Quotes) > 0 && !s.Terms.Live:
		return errors.New("it has quotes, but was not asked")
	case len(s.Quotes) > MaxQuotes:
		return fmt.Errorf("it has more than %d quotes", MaxQuotes)
	}
	for i := range s.Quotes {
		q := &s.Quotes[i]
		switch {
		case i > 0 && s.Quotes[i-1].Compare(*q) >= 0:
			return errors.New("its quotes are repeated or not sorted")
		case !inRange(q.Total) || !inRange(q.Shipping) || !inRange(q.Tax) || !inRange(q.Discount):
			return fmt.Errorf("quote %d has an impossible amount", i+1)
		case len(q.Lines) == 0 || !ascending(q.Lines, func(l *QuoteLine) string { return l.Offer }):
			return fmt.Errorf("the lines of quote %d are missing, repeated or not sorted", i+1)
		case !s.Sells(q):
			return fmt.Errorf("quote %d has an impossible quantity, or names an offer, a shipping option or a code that the supplier lacks", i+1)
		}
	}
	return nil
}

// Sells reports whether the supplier has the offers, the shipping option and the code that a quote names.
// A snapshot holds no quote for which that is false.
func (s *Supplier) Sells(q *ShopQuote) bool {
	return (q.ShippingOption == "" || s.Terms.ShippingOption(q.ShippingOption) != nil) &&
		(q.DiscountCode == "" || s.Terms.Discount(q.DiscountCode) != nil) &&
		!slices.ContainsFunc(q.Lines, func(l QuoteLine) bool { return s.Offer(l.Offer) == nil || l.Quantity < 1 })
}

// A RefusedOrder is one that a shop's checkout refused, for a reason that no term expresses. Since the
// reason is not known, it stands for every order that has all of its offers, unless the shop quoted that order.
type RefusedOrder struct {
	// Offers is sorted.
	Offers []string `json:"offers"`
	// Choice is absent if the order is refused however it is shipped, and with any code or none.
	Choice *Choice `json:"choice,omitzero"`
}

// Covers reports whether an order has all of the refused one's offers, and its choice.
func (r *RefusedOrder) Covers(lines []Line, choice Choice) bool {
	absent := func(offer string) bool {
		return !slices.ContainsFunc(lines, func(line Line) bool { return line.Offer == offer })
	}
	return (r.Choice == nil || *r.Choice == choice) && !slices.ContainsFunc(r.Offers, absent)
}

// Refusal returns the refused order that rules out another at the supplier, or nil.
func (s *Supplier) Refusal(lines []Line, choice Choice) *RefusedOrder {
	for i := range s.Refused {
		if r := &s.Refused[i]; r.Covers(lines, choice) && s.Quote(lines, choice) == nil {
			return r
		}
	}
	return nil
}

func (s *Supplier) checkRefused() error {
	for i, r := range s.Refused {
		if !s.Terms.Live || i == MaxQuotes || len(r.Offers) == 0 || !ascending(r.Offers, func(offer *string) string { return *offer }) {
			return fmt.Errorf("refused order %d is impossible", i+1)
		}
	}
	return nil
}

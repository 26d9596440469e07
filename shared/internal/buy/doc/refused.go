package doc

import (
	"fmt"
	"slices"
)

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

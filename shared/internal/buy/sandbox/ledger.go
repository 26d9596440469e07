package sandbox

import (
	"maps"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Payment is money that a merchant took.
type Payment struct {
	Supplier string       `json:"supplier"`
	Amount   money.Amount `json:"amount"`
	Currency string       `json:"currency"`
	Checkout string       `json:"checkout"`
	// Choice has the shipping option unless that was the usual one, and the code if it was taken.
	doc.Choice
	// Handler is the id of the payment handler that the buyer named, and Instrument is the type that it gave.
	Handler    string `json:"handler"`
	Instrument string `json:"instrument"`
	// Destination is nil if the goods go nowhere.
	Destination *Destination `json:"destination"`
	Goods       []Goods      `json:"goods"`
	Arrives     time.Time    `json:"arrives"`
}

// Goods are a line of an order.
type Goods struct {
	Offer string `json:"offer"`
	// Quantity is in whole units, however the checkout counted. Unit is empty for things that are sold by the piece.
	Quantity money.Decimal `json:"quantity"`
	Unit     string        `json:"unit,omitzero"`
}

// A Ledger is all that a sandbox's merchants took, and gave back.
type Ledger struct {
	Payments []Payment `json:"payments"`
	Refunds  []Payment `json:"refunds"`
	// Open has the sorted ids of the checkouts that are neither completed nor cancelled.
	Open []string `json:"open"`
	// Tokens counts the payment tokens that each handler was sent, whether or not it took them.
	Tokens map[string]int `json:"tokens"`
	// Requests counts all that the merchants were sent.
	Requests int `json:"requests"`
}

// Ledger returns the payments so far.
func (s *Sandbox) Ledger() Ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.ledger
	l.Payments, l.Refunds, l.Tokens = slices.Clone(l.Payments), slices.Clone(l.Refunds), maps.Clone(l.Tokens)
	for id, c := range s.sessions {
		if c.closed == nil {
			l.Open = append(l.Open, id)
		}
	}
	slices.Sort(l.Open)
	return l
}

func (v *visit) entry(c *session, amount money.Amount) Payment {
	return Payment{
		Supplier: v.supplier.Name, Amount: amount, Currency: v.snapshot.Currency.Code, Checkout: c.id, Choice: c.choice,
		Handler: c.paidWith.Handler, Instrument: c.paidWith.Type, Destination: c.to, Goods: v.goods(c), Arrives: c.due.UTC(),
	}
}

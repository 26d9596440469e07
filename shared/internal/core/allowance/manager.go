package allowance

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// abandoned is the age at which a reservation that nobody closed is closed by a sweep.
const abandoned = time.Hour

// A Manager opens and closes reservations. Several may share the same stores.
// One that only closes them needs no Settings.
type Manager struct {
	Records  store.Records
	Evidence store.Evidence
	Settings usage.Settings
	Now      func() time.Time
	// Log, if set, receives failures to close an abandoned reservation.
	Log *slog.Logger
}

// A Balance is the allowance as it stands, in US dollars.
type Balance struct {
	// Granted is the opening allowance and every top-up.
	Granted usage.Cost `json:"granted"`
	Spent   usage.Cost `json:"spent" doc:"By the providers' own figures"`
	Kept    usage.Cost `json:"kept" doc:"What reservations kept besides, for want of usage figures"`
	// Reserved is for work that is under way.
	Reserved  usage.Cost `json:"reserved"`
	Available usage.Cost `json:"available"`
	// Reserve is what each run or draft sets aside.
	Reserve usage.Cost `json:"reserve"`
}

func (m *Manager) balance(a *account) Balance {
	b := Balance{Granted: m.Settings.Allowance.Plus(a.ToppedUp), Spent: a.Spent, Kept: a.Kept, Reserved: a.Reserved, Reserve: m.Settings.Reserve}
	b.Available = max(0, b.Granted-b.Spent-b.Kept-b.Reserved)
	return b
}

// Balance closes abandoned reservations, and returns the allowance.
func (m *Manager) Balance(ctx context.Context) (Balance, error) {
	if err := m.sweep(ctx); err != nil {
		return Balance{}, err
	}
	a, _, err := m.account(ctx)
	return m.balance(&a), err
}

// TopUp adds to the allowance, once for each id.
func (m *Manager) TopUp(ctx context.Context, id, by string, amount usage.Cost) error {
	return m.transact(ctx, topUpKey(id), func(a *account, own []byte) (*store.Write, error) {
		var earlier topUp
		switch {
		case own != nil && (canon.Decode(own, topUpFormat, &earlier) != nil || earlier.Amount != amount):
			return nil, refusal.New(refusal.KeyReused, "That key has been used for another top-up.").Then("Send a new key.")
		case own != nil:
			return nil, nil
		case amount <= 0 || m.balance(a).Granted+amount > usage.MaxCost:
			return nil, refusal.Invalid("A top-up must be above $0, and the allowance may come to %s in all.", usage.MaxCost).Then("Give another amount.")
		}
		a.ToppedUp += amount
		return writeOf(topUp{topUpFormat, amount, by, m.Now().UTC()})
	})
}

// Issue reserves for a piece of work, and stores its ticket. A refusal means
// that nothing is reserved. With no names, every model that has a price may be called.
func (m *Manager) Issue(ctx context.Context, org, id string, work jsontext.Value, names ...string) error {
	t := Ticket{Format: ticketFormat, Reserved: m.Settings.Reserve, Limits: m.Settings.Limits, Work: work}
	for _, model := range m.Settings.Models {
		if model.Price != nil && (len(names) == 0 || slices.Contains(names, model.Name)) {
			t.Models = append(t.Models, Priced{model.Name, *model.Price})
		}
	}
	if len(t.Models) == 0 {
		return refusal.New(refusal.Disabled, "The model's price is not known.").
			Then("Add price=IN/OUT to it in %s, in dollars a million tokens; a local model's is 0/0.", usage.EnvModel)
	}
	err := m.reserve(ctx, org, id, t.Reserved)
	if refusal.Is(err, refusal.AllowanceSpent) && m.sweep(ctx) == nil {
		err = m.reserve(ctx, org, id, t.Reserved)
	}
	if err != nil {
		return err
	}
	log := m.CallLog(org, id)
	if err := log.put(ctx, log.ticket(), t); err != nil {
		return errors.Join(err, m.CloseReservation(ctx, org, id))
	}
	return nil
}

// CallLog returns the log of a piece of work.
func (m *Manager) CallLog(org, id string) CallLog {
	return CallLog{Store: m.Evidence, Org: org, ID: id}
}

func (m *Manager) reserve(ctx context.Context, org, id string, amount usage.Cost) error {
	return m.transact(ctx, reservationKey(org, id), func(a *account, own []byte) (*store.Write, error) {
		if own != nil {
			return nil, nil
		}
		if left := m.balance(a).Available; left < amount {
			return nil, refusal.New(refusal.AllowanceSpent, "The allowance for models has %s left, and %s must be reserved.", left, amount).
				Then("An operator can add to it with \"rehearsal allowance top-up AMOUNT\".")
		}
		a.Reserved += amount
		return writeOf(reservation{reservationFormat, org, id, amount, m.Now().UTC()})
	})
}

// CloseReservation bars further calls, charges those in the log and releases the rest. Repeating it does nothing.
// It continues briefly after ctx ends, since cancelled work must be charged too.
func (m *Manager) CloseReservation(ctx context.Context, org, id string) error {
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	if _, err := m.Records.Get(ctx, reservationKey(org, id)); errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	log := m.CallLog(org, id)
	if err := log.close(ctx); err != nil {
		return err
	}
	record, err := log.Usage(ctx)
	unreadable := errors.Is(err, ErrDamaged)
	if err != nil && !unreadable && !errors.Is(err, store.ErrNotFound) { // With no ticket, nothing could be called.
		return err
	}
	bill := record.Bill()
	return m.transact(ctx, reservationKey(org, id), func(a *account, own []byte) (*store.Write, error) {
		if own == nil {
			return nil, nil
		}
		var held reservation
		err := canon.Decode(own, reservationFormat, &held)
		if unreadable { // Without the ticket's prices, no call has a known cost.
			bill.Charged = held.Amount
		}
		a.Reserved -= held.Amount
		a.Spent = a.Spent.Plus(bill.Cost)
		a.Kept = a.Kept.Plus(bill.Charged - bill.Cost)
		return &store.Write{Delete: true}, err
	})
}

// sweep closes the reservations of work that crashed. One that fails to close is logged and left for the next sweep.
func (m *Manager) sweep(ctx context.Context) error {
	for q := (store.Query{Org: everyone, Collection: reservationKey("", "").Collection, Limit: 100}); ; {
		page, err := m.Records.List(ctx, q)
		for _, record := range page.Records {
			var held reservation
			fault := canon.Decode(record.Value, reservationFormat, &held)
			if fault == nil && m.Now().Sub(held.At) > abandoned && ctx.Err() == nil {
				fault = m.CloseReservation(ctx, held.Org, held.ID)
			}
			if fault != nil && m.Log != nil {
				m.Log.WarnContext(ctx, "could not settle a reservation", "org", held.Org, "run", held.ID, "error", fault)
			}
		}
		if q.After = page.Next; err != nil || page.Next == "" {
			return err
		}
	}
}

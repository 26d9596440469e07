// Package allowance caps what is spent on models, across all organisations.
// A [Manager] reserves money for a piece of work and issues a [Ticket]. The code that calls the model records
// each call in the ticket's [CallLog]. The manager then charges what the log shows and releases the rest.
package allowance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const (
	accountFormat     = "rehearsal.allowance/1"
	reservationFormat = "rehearsal.reservation/1"
	topUpFormat       = "rehearsal.top-up/1"

	// everyone is the Org of records that all organisations share.
	everyone = "*"
)

var accountKey = store.Key{Org: everyone, Collection: "allowance", ID: "account"}

func reservationKey(org, id string) store.Key {
	return store.Key{Org: everyone, Collection: "allowance-reservations", ID: id + "/" + org}
}

func topUpKey(id string) store.Key {
	return store.Key{Org: everyone, Collection: "allowance-top-ups", ID: id}
}

// An account holds the running totals. Each change is committed together with a
// reservation or top-up record, which makes a repeat of that change detectable.
type account struct {
	Format   string     `json:"format"`
	ToppedUp usage.Cost `json:"topped_up"`
	Reserved usage.Cost `json:"reserved"`
	Spent    usage.Cost `json:"spent"`
	Kept     usage.Cost `json:"kept"`
}

type reservation struct {
	Format string     `json:"format"`
	Org    string     `json:"org"`
	ID     string     `json:"id"`
	Amount usage.Cost `json:"amount"`
	At     time.Time  `json:"at"`
}

type topUp struct {
	Format string     `json:"format"`
	Amount usage.Cost `json:"amount"`
	By     string     `json:"by"`
	At     time.Time  `json:"at"`
}

// account returns the account, and the check that it is still as it was read.
func (m *Manager) account(ctx context.Context) (account, store.Check, error) {
	a := account{Format: accountFormat}
	record, err := m.Records.Get(ctx, accountKey)
	if errors.Is(err, store.ErrNotFound) {
		return a, store.Check{Key: accountKey, Test: store.Absent}, nil
	}
	if err == nil {
		err = canon.Decode(record.Value, accountFormat, &a)
	}
	return a, store.Check{Key: accountKey, Test: store.HasTag, Tag: record.Tag}, err
}

// A change edits the account and returns the write for its own record, or nil to do nothing.
// own is that record's current value, or nil if there is none.
type change func(a *account, own []byte) (*store.Write, error)

// transact commits a change, starting again from a fresh read after a conflict or an error.
// Conflicts are retried without limit, since each means that another change succeeded.
func (m *Manager) transact(ctx context.Context, key store.Key, do change) error {
	const mostFaults = 4
	waits := backoff.ExponentialBackOff{InitialInterval: time.Millisecond, MaxInterval: 128 * time.Millisecond, Multiplier: 2, RandomizationFactor: 1}
	for faults := 0; ; {
		// The account is read first, so its check also covers the other record.
		a, unchanged, err := m.account(ctx)
		if err != nil {
			return fmt.Errorf("read the allowance: %w", err)
		}
		own, err := m.Records.Get(ctx, key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("read the allowance: %w", err)
		}
		write, err := do(&a, own.Value)
		if err != nil || write == nil {
			return err
		}
		value, err := canon.Marshal(a)
		if err != nil {
			return err
		}
		write.Key = key
		err = m.Records.Commit(ctx, []store.Check{unchanged}, []store.Write{*write, {Record: store.Record{Key: accountKey, Tag: rand.Text(), Value: value}}})
		if _, raced := errors.AsType[*store.CheckError](err); !raced {
			if faults++; err == nil || faults == mostFaults {
				return err
			}
		}
		if err := pause.For(ctx, waits.NextBackOff()); err != nil {
			return err
		}
	}
}

func writeOf(v any) (*store.Write, error) {
	value, err := canon.Marshal(v)
	return &store.Write{Record: store.Record{Value: value}}, err
}

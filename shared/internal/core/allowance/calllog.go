package allowance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const (
	ticketFormat = "rehearsal.ticket/1"
	intentFormat = "rehearsal.model-intent/1"
	resultFormat = "rehearsal.model-result/1"

	// MaxCalls is the most calls that one log holds.
	MaxCalls = 200
	// maxEntryBytes is above any reply that a provider's client lets through.
	maxEntryBytes = 4 << 20
)

// ErrDamaged means that a stored ticket or log entry cannot be decoded.
var ErrDamaged = errors.New("damaged")

// A Ticket permits calls to some models, at fixed prices and up to a reserved sum.
type Ticket struct {
	Format   string       `json:"format"`
	Reserved usage.Cost   `json:"reserved"`
	Models   []Priced     `json:"models"`
	Limits   usage.Limits `json:"limits"`
	// Work describes the task, in a format that the caller chooses.
	Work jsontext.Value `json:"work,omitzero"`
}

// Priced is a model with its price when the ticket was issued.
type Priced struct {
	Name  string      `json:"name"`
	Price usage.Price `json:"price"`
}

// A CallLog is the stored evidence of one reservation. Every object is written once:
//
//	ticket/ORG/ID/ticket.json      by the manager
//	ticket/ORG/ID/closed           by the manager, before it charges
//	model/ORG/ID/001-intent.json   before each call
//	model/ORG/ID/001-result.json   after it
//	model/ORG/ID/outcome.json      what came of the work
type CallLog struct {
	Store   store.Evidence
	Org, ID string
}

func (l CallLog) object(writer, name string) store.Object {
	return store.Object{Writer: writer, Org: l.Org, Name: l.ID + "/" + name}
}

func (l CallLog) ticket() store.Object  { return l.object(usage.PrefixTicket, "ticket.json") }
func (l CallLog) closed() store.Object  { return l.object(usage.PrefixTicket, "closed") }
func (l CallLog) outcome() store.Object { return l.object(usage.PrefixModel, "outcome.json") }

func (l CallLog) entry(n int, kind string) store.Object {
	return l.object(usage.PrefixModel, fmt.Sprintf("%03d-%s.json", n, kind))
}

func (l CallLog) put(ctx context.Context, o store.Object, v any) error {
	return l.Store.Put(ctx, o, func(w io.Writer) error {
		return json.MarshalWrite(w, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	})
}

func (l CallLog) get(ctx context.Context, o store.Object, format string, v any) error {
	data, err := store.ReadRange(ctx, l.Store, o, store.Range{Length: maxEntryBytes})
	if err != nil {
		return err
	}
	if err := canon.Decode(data, format, v); err != nil {
		return fmt.Errorf("%s is %w: %w", o, ErrDamaged, err)
	}
	return nil
}

func (l CallLog) close(ctx context.Context) error {
	return store.PutBytes(ctx, l.Store, l.closed(), nil)
}

// Ticket returns the ticket, or [store.ErrNotFound].
func (l CallLog) Ticket(ctx context.Context) (t Ticket, err error) {
	if err = l.get(ctx, l.ticket(), ticketFormat, &t); err == nil && len(t.Models) == 0 {
		err = fmt.Errorf("%s is %w: it names no model", l.ticket(), ErrDamaged)
	}
	return t, err
}

// Finish stores the work's outcome, unless an earlier attempt has stored one.
func (l CallLog) Finish(ctx context.Context, outcome any) error {
	if err := l.put(ctx, l.outcome(), outcome); !errors.Is(err, store.ErrDifferent) {
		return err
	}
	return nil
}

// Outcome reads what Finish stored, or returns [store.ErrNotFound] or [ErrDamaged].
func (l CallLog) Outcome(ctx context.Context, format string, v any) error {
	return l.get(ctx, l.outcome(), format, v)
}

// Usage returns every call that was begun, at the ticket's prices.
// A call whose entries are missing or damaged has no usage.
func (l CallLog) Usage(ctx context.Context) (usage.Record, error) {
	t, err := l.Ticket(ctx)
	if err != nil {
		return usage.Record{}, err
	}
	record := usage.Record{Reserved: t.Reserved}
	for n := 1; n <= MaxCalls; n++ {
		var intent Intent
		var result Result
		err := l.get(ctx, l.entry(n, "intent"), intentFormat, &intent)
		if errors.Is(err, store.ErrNotFound) {
			break
		}
		if err == nil {
			err = l.get(ctx, l.entry(n, "result"), resultFormat, &result)
		}
		switch {
		case errors.Is(err, store.ErrNotFound):
			result = Result{Failure: lost}
		case errors.Is(err, ErrDamaged):
			result = Result{Failure: "its record is damaged"}
		case err != nil:
			return usage.Record{}, err
		}
		record.Calls = append(record.Calls, t.price(intent, result))
	}
	return record, nil
}

// price prices a call from the ticket. It trusts only the log's model name and a plausible token count.
func (t Ticket) price(intent Intent, result Result) usage.Call {
	i := slices.IndexFunc(t.Models, func(m Priced) bool { return m.Name == intent.Model })
	m := t.Models[max(i, 0)]
	call := usage.Call{Model: m.Name, Price: m.Price, Failure: fmt.Sprintf("%.200s", result.Failure)}
	if i >= 0 && result.Tokens != nil && result.Tokens.Plausible() {
		call.Tokens, call.Cost = result.Tokens, m.Price.Of(*result.Tokens)
	} else if i >= 0 && result.Rejected && intent.Ceiling.Plausible() {
		call.AtMost = &intent.Ceiling
	}
	return call
}

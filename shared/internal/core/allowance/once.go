package allowance

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Errors of [CallLog.Once].
var (
	ErrClosed   = errors.New("the reservation has been settled")
	ErrDiverged = errors.New("an earlier try made another call")
)

const (
	lost = "its reply was lost"
	// grace is how long after its deadline a call's result may still be stored.
	grace = 5 * time.Second
)

// An Intent is a call that is about to be made.
type Intent struct {
	Format  string     `json:"format"`
	Model   string     `json:"model"`
	Request canon.Hash `json:"request"`
	// Ceiling is the most that the call could use.
	Ceiling usage.TokenCount `json:"ceiling"`
	Began   time.Time        `json:"began"`
	Until   time.Time        `json:"until"`
	// Caller is random, so that an attempt can tell its own intent from a concurrent attempt's.
	Caller string `json:"caller"`
}

// A Result is a call's reply or failure.
type Result struct {
	Format string `json:"format"`
	// Tokens and Failure are as in [usage.Call].
	Tokens  *usage.TokenCount `json:"tokens,omitzero"`
	Failure string            `json:"failure,omitzero"`
	// Detail is the provider's own message. It may name an account, so no report repeats it.
	Detail    string         `json:"detail,omitzero"`
	Transient bool           `json:"transient,omitzero"`
	Millis    int64          `json:"millis"`
	Reply     jsontext.Value `json:"reply,omitzero"`
	// Rejected is true if the provider turned down the model's reply, and gave no count.
	Rejected bool `json:"rejected,omitzero"`
}

// Once makes the log's nth call at most once, and gives every attempt the same result. An attempt that finds
// the call already begun waits for its result. Past the call's deadline, it records the reply as lost.
func (l CallLog) Once(ctx context.Context, n int, intent Intent, now func() time.Time, call func(context.Context) Result) (Result, error) {
	intent.Format, intent.Caller = intentFormat, rand.Text()
	if err := l.put(ctx, l.entry(n, "intent"), intent); err != nil {
		var first Intent
		if readErr := l.get(ctx, l.entry(n, "intent"), intentFormat, &first); readErr != nil {
			return Result{}, errors.Join(err, readErr)
		}
		if first.Model != intent.Model || first.Request != intent.Request {
			return Result{}, ErrDiverged
		}
		if first.Caller != intent.Caller {
			return l.await(ctx, n, first, now)
		}
	}
	// The manager marks the log closed and then reads it; a caller writes its intent and then checks
	// for that mark. So either the manager charges for this call, or the call is not made.
	if _, err := store.ReadAll(ctx, l.Store, l.closed()); !errors.Is(err, store.ErrNotFound) {
		_, recordErr := l.record(ctx, n, Result{Tokens: new(usage.TokenCount), Failure: "it was not sent", Transient: true})
		if err == nil {
			err = ErrClosed
		}
		return Result{}, errors.Join(err, recordErr)
	}
	limited, cancel := context.WithTimeout(ctx, intent.Until.Sub(intent.Began))
	defer cancel()
	result := call(limited)
	result.Millis = now().Sub(intent.Began).Milliseconds()
	return l.record(ctx, n, result)
}

// record stores a result unless one is stored already, and returns the stored one.
func (l CallLog) record(ctx context.Context, n int, result Result) (stands Result, err error) {
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	result.Format = resultFormat
	if l.put(ctx, l.entry(n, "result"), result) != nil {
		// The reply has been paid for, so it is worth a second try.
		if err := l.put(ctx, l.entry(n, "result"), result); err != nil && !errors.Is(err, store.ErrDifferent) {
			return Result{}, err
		}
	}
	// Reading it back gives this try exactly what a later one would see.
	err = l.get(ctx, l.entry(n, "result"), resultFormat, &stands)
	return stands, err
}

func (l CallLog) await(ctx context.Context, n int, intent Intent, now func() time.Time) (Result, error) {
	waits := backoff.ExponentialBackOff{InitialInterval: 5 * time.Millisecond, MaxInterval: time.Second, Multiplier: 2}
	for {
		var result Result
		if err := l.get(ctx, l.entry(n, "result"), resultFormat, &result); !errors.Is(err, store.ErrNotFound) {
			return result, err
		}
		if now().After(intent.Until.Add(grace)) {
			return l.record(ctx, n, Result{Failure: lost, Transient: true})
		}
		if err := pause.For(ctx, waits.NextBackOff()); err != nil {
			return Result{}, err
		}
	}
}

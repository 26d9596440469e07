package executor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// execute journals e and makes the call that it stands for. A call that changes something, such as a payment,
// is journalled first and its reply afterwards. Any other call is journalled once, with its reply.
func (x Executor) execute(ctx context.Context, m mode, s *state, e *doc.Entry) (err error) {
	call := merchant.Call{Verb: e.Kind, Order: e.Order, Supplier: e.Supplier, Lines: e.Lines, Choice: e.Choice, Limit: e.Limit, Ref: e.Ref}
	call.Legacy = s.root == ""
	call = m.addPaymentHistory(call)
	if verb, ok := keyVerb(e.Kind); ok {
		root := s.root
		if root == "" {
			root = x.Journal.First()
		}
		e.Key = key(root, m.keySubject(e), verb)
		call.Key = e.Key
	}
	switch e.Kind {
	case doc.Quote, doc.Read, merchant.RecallPay, merchant.RecallCancel:
		e.Reply, err = x.send(ctx, call, x.Clock.Now(), s.sendTime)
	case doc.Place, doc.Pay, doc.Cancel:
		if err := x.record(ctx, m, e); err != nil {
			return err
		}
		reply, err := x.send(ctx, call, e.At, s.sendTime)
		if err != nil {
			return err
		}
		// The reply is a new entry. It reuses e to save an allocation on each call.
		*e = doc.Entry{Kind: doc.Answered, Order: call.Order, Reply: reply}
	default:
	}
	if err != nil {
		return err
	}
	return x.record(ctx, m, e)
}

// send makes a call that must end within some seconds of from, and skips it if they have passed. 0 means no limit.
func (x Executor) send(ctx context.Context, call merchant.Call, from calendar.Instant, seconds int64) (doc.Reply, error) {
	if seconds == 0 {
		return x.Merchant.Call(ctx, call)
	}
	left := from.Add(seconds) - x.Clock.Now()
	if left <= 0 {
		return doc.Reply{Answer: doc.Unknown}, nil
	}
	limited, cancel := context.WithTimeout(ctx, time.Duration(left)*time.Second)
	defer cancel()
	reply, err := x.Merchant.Call(limited, call)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		return doc.Reply{Answer: doc.Unknown, Note: "it did not answer in time"}, nil
	}
	return reply, err
}

func (x Executor) record(ctx context.Context, m mode, e *doc.Entry) error {
	e.At, e.By = x.Clock.Now(), doc.Buyer
	if err := x.Journal.Append(ctx, e); err != nil {
		return err
	}
	m.fold(e)
	return nil
}

// keyVerb returns the verb from which a step's idempotency key is made, or false if the step has no key.
func keyVerb(step doc.Kind) (doc.Kind, bool) {
	switch step {
	case doc.Place:
		return doc.Place, true
	case doc.Pay, merchant.RecallPay:
		return doc.Pay, true
	case doc.Cancel, merchant.RecallCancel:
		return doc.Cancel, true
	default:
		return "", false
	}
}

// key returns a step's idempotency key: the first 32 hex digits of the SHA-256 of its three arguments, joined by
// newlines. root is the key on the journal's first line, which is the brief's hash, or else that line's own hash.
func key(root canon.Hash, subject string, verb doc.Kind) string {
	sum := sha256.Sum256([]byte(string(root) + "\n" + subject + "\n" + string(verb)))
	return hex.EncodeToString(sum[:16])
}

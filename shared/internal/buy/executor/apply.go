package executor

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// Timing with real merchants, in seconds.
const (
	// SendTime is how long after its line a call may still be on its way.
	// Its writer gives up then, so that another worker knows how long to wait.
	SendTime = 20
	// skew allows for two workers' clocks, and for times that are cut to the second.
	skew = 2
	// keyLife is an hour short of the least that a merchant must remember a key.
	keyLife = 23 * calendar.Hour
	// longestWait is the most that a merchant may ask the buyer to wait.
	longestWait = 2 * calendar.Minute
)

// Apply carries a plan to its end with real merchants, going on from a journal
// that has begun. It ends by journalling a receipt for every order that it took up.
//
// Any number of workers may apply one journal, provided that Append fails for
// all but one of those who would write the same line. After an error the journal
// must be read again.
func (x Executor) Apply(ctx context.Context, plan *doc.Plan, history []doc.Entry) error {
	if len(history) == 0 || history[0].Kind != doc.Begin || history[0].Plan != plan.Hash {
		return errors.New("the journal does not begin with this plan")
	}
	l := &live{state: state{plan: plan}, trails: map[doc.OrderID]*trail{}}
	for i := range history {
		if history[i].By == doc.Buyer {
			l.fold(&history[i])
		}
	}
	l.looked = "" // However recent it seems, it was somebody else's look.
	for !l.finished {
		if err := x.Clock.SleepUntil(ctx, l.after); err != nil {
			return err
		}
		e := l.next(x.Clock.Now())
		if err := x.stepLive(ctx, l, &e); err != nil {
			return err
		}
	}
	return nil
}

func (x Executor) stepLive(ctx context.Context, l *live, e *doc.Entry) (err error) {
	call := merchant.Call{Verb: e.Kind, Order: e.Order, Supplier: e.Supplier, Lines: e.Lines, Choice: e.Choice, Limit: e.Limit, Ref: e.Ref}
	switch e.Kind {
	case doc.Read:
		e.Reply, err = x.send(ctx, call, x.Clock.Now())
	case doc.Place, doc.Pay, doc.Cancel:
		// Some merchants look a key up without regard to the checkout that it came with.
		e.Key = key(x.Journal.First(), e.Order+"\n"+doc.OrderID(e.Ref), e.Kind)
		call.Key = e.Key
		if err := x.record(ctx, l, e); err != nil {
			return err
		}
		written := e.At
		*e = doc.Entry{Kind: doc.Answered, Order: call.Order}
		e.Reply, err = x.send(ctx, call, written)
	default:
	}
	if err != nil {
		return err
	}
	return x.record(ctx, l, e)
}

// send makes a call within [SendTime] of from, or not at all.
func (x Executor) send(ctx context.Context, call merchant.Call, from calendar.Instant) (doc.Reply, error) {
	left := from.Add(SendTime) - x.Clock.Now()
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

// next returns the step that a rehearsal would take, or what must come before it.
func (l *live) next(now calendar.Instant) doc.Entry {
	if l.sending != "" {
		return doc.Entry{Kind: doc.Answered, Order: l.sending, Reply: doc.Reply{Answer: doc.Unknown, Reason: merchant.CutOff}}
	}
	e := l.state.next()
	switch t := l.trails[e.Order]; e.Kind {
	case doc.Quote:
		// A real merchant quotes by opening a checkout, which binds nobody.
		if t.forgotten(doc.Place, now) {
			return doc.Entry{Kind: doc.Answered, Order: e.Order, Reply: doc.Reply{Answer: doc.No, Reason: merchant.KeyForgotten}}
		}
		e.Kind, e.Limit = doc.Place, l.limit(l.find(e.Order))
	case doc.Pay, doc.Cancel:
		if e.Ref = t.checkout; l.looked != e.Order {
			e.Kind, e.Limit = doc.Read, 0
		}
	case doc.Finish:
		if l.receipts < len(l.orders) {
			return l.receipt(&l.orders[l.receipts])
		}
	default:
	}
	return e
}

func (l *live) receipt(o *progress) doc.Entry {
	t := l.trails[o.ID]
	e := doc.Entry{Kind: merchant.Receipt, Order: o.ID, Supplier: o.Supplier, Fallback: t.replacedBy, Reply: doc.Reply{
		State: t.outcome, Reason: t.why.Reason, Item: t.why.Item, Note: t.why.Note,
		Amount: t.seen.Amount, Arrives: t.seen.Arrives, Ref: cmp.Or(t.seen.Ref, t.checkout), Link: t.seen.Link,
	}}
	switch {
	case t.outcome != "":
	case o.stage == paid:
		e.State = merchant.Applied
	case o.stage == handed:
		e.State = merchant.HandedOver
	case t.paid || t.replacedBy != 0:
		e.State, e.Link = merchant.Undone, ""
	default:
		e.State, e.Link = merchant.Held, ""
	}
	if e.Reason == "" && o.stage == released {
		e.Reason = merchant.Dependent
	}
	return e
}

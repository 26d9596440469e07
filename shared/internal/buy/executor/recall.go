package executor

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// An inquiry finds out whether an earlier purchase from the same brief closed a checkout.
//
// A purchase that is applied from a backup has the same keys as the one whose journal was
// lost, so the merchants give it the same checkouts, already paid or cancelled. Which keys a
// merchant remembers shows what that purchase did. This one follows it, since taking
// any other fallback would buy the same goods again.
type inquiry struct {
	kind  doc.Kind // merchant.RecallPay or merchant.RecallCancel
	order doc.OrderID
	// fallback is the one whose cancellation is asked about next. A stop, which is 0, comes
	// first, so that the purchase stops with a merchant that says yes to everything.
	fallback int
}

// recall returns the inquiry's next question.
func (l *live) recall() doc.Entry {
	e := request(l.inquiry.kind, l.find(l.inquiry.order))
	e.Ref, e.Fallback = l.trails[e.Order].checkout, l.inquiry.fallback
	return e
}

func (l *live) foldRecall(o *progress, t *trail, e *doc.Entry) {
	answered := e.Answer == doc.Done || e.Answer == doc.No
	if !answered && t.misses+1 < maxSends && e.Wait <= longestWait {
		t.misses++
		l.after = e.At.Add(max(e.Wait+1, int64(t.misses)))
		return
	}
	t.misses, l.inquiry = 0, nil
	switch {
	case e.Kind == merchant.RecallPay:
		// The next look takes the payment for this purchase's own, or for somebody else's.
		t.recalled = true
		t.exposed = e.Answer == doc.Done
		o.inherited = t.exposed
	case !answered:
		// Some fallback may have been bought, so none is safe.
		l.repeat(o, t, 0)
	case e.Answer == doc.Done:
		l.repeat(o, t, e.Fallback)
	default:
		later := slices.IndexFunc(l.plan.Fallbacks[e.Fallback:], func(f doc.Fallback) bool { return slices.Contains(f.Drop, o.ID) })
		if later < 0 {
			l.gone(o, t)
			return
		}
		l.inquiry = &inquiry{kind: e.Kind, order: o.ID, fallback: e.Fallback + later + 1}
	}
}

// repeat gives up a cancelled order for the fallback that an earlier purchase took. With 0, or if that is not open, it stops.
func (l *live) repeat(o *progress, t *trail, fallback int) {
	l.gone(o, t)
	l.failure.settled = true
	if fallback != 0 && l.open(&l.plan.Fallbacks[fallback-1]) {
		l.failure.order, l.failure.fallback = l.plan.Fallbacks[fallback-1].Order, fallback
	}
}

// unreached returns an order that an earlier purchase may have paid, and that this one has replaced because its
// merchant gave no answer. It returns "" if there is none, or if nothing shows that there was an earlier purchase.
func (l *live) unreached() doc.OrderID {
	if !slices.ContainsFunc(l.orders, func(o progress) bool { return o.inherited }) {
		return ""
	}
	for _, o := range l.orders {
		if t := l.trails[o.ID]; t.why.Reason == doc.NoAnswer && t.verb == doc.Place && t.replacedBy != 0 && !l.doesWithout(t) {
			return o.ID
		}
	}
	return ""
}

package executor

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// An inquiry finds out whether an earlier purchase from the same brief closed a checkout.
//
// After a backup is restored, a purchase has the same keys as the one whose journal was lost, so the merchants
// return the same checkouts, already paid or cancelled. The keys that a merchant remembers show what the
// earlier purchase did. This one does the same, since any other fallback would buy the same goods again.
type inquiry struct {
	kind  doc.Kind // merchant.RecallPay or merchant.RecallCancel
	order doc.OrderID
	// fallback is the one whose cancellation key is tried next. A stop, which is 0, is tried
	// first, so that the purchase stops if a merchant says yes to every key.
	fallback int
}

// recall returns the inquiry's next question.
func (p *purchase) recall() doc.Entry {
	e := request(p.inquiry.kind, p.find(p.inquiry.order))
	e.Ref, e.Fallback = p.logs[e.Order].checkout, p.inquiry.fallback
	return e
}

func (p *purchase) foldRecall(o *progress, t *orderLog, e *doc.Entry) {
	answered := e.Answer == doc.Done || e.Answer == doc.No
	if !answered && t.failedReads+1 < maxSends && e.Wait <= longestWait {
		t.failedReads++
		p.after = e.At.Add(max(e.Wait+1, int64(t.failedReads)))
		return
	}
	t.failedReads, p.inquiry = 0, nil
	switch {
	case e.Kind == merchant.RecallPay:
		// If the merchant knows the key, the next read counts the payment as this purchase's own.
		t.recalled = true
		t.mayBePaid = e.Answer == doc.Done
		o.paidEarlier = t.mayBePaid
	case !answered:
		// Some fallback may have been bought, so none is safe.
		p.followEarlier(o, t, 0)
	case e.Answer == doc.Done:
		p.followEarlier(o, t, e.Fallback)
	default:
		later := slices.IndexFunc(p.plan.Fallbacks[e.Fallback:], func(f doc.Fallback) bool { return slices.Contains(f.Drop, o.ID) })
		if later < 0 {
			p.checkoutGone(o, t)
			return
		}
		p.inquiry = &inquiry{kind: e.Kind, order: o.ID, fallback: e.Fallback + later + 1}
	}
}

// followEarlier replaces a cancelled order by the fallback that an earlier purchase took. It stops if that is 0 or cannot be taken.
func (p *purchase) followEarlier(o *progress, t *orderLog, fallback int) {
	p.checkoutGone(o, t)
	p.failure.forced = true
	if fallback != 0 && p.canTake(&p.plan.Fallbacks[fallback-1]) {
		p.failure.order, p.failure.fallback = p.plan.Fallbacks[fallback-1].Order, fallback
	}
}

// replacedUnanswered returns an order that this purchase replaced because its merchant did not answer, and that an
// earlier purchase may have paid. It returns "" if there is none, or if nothing points to an earlier purchase.
func (p *purchase) replacedUnanswered() doc.OrderID {
	if !slices.ContainsFunc(p.orders, func(o progress) bool { return o.paidEarlier }) {
		return ""
	}
	for _, o := range p.orders {
		if t := p.logs[o.ID]; t.why.Reason == doc.NoAnswer && t.verb == doc.Place && t.replacedBy != 0 && !p.droppedAsOptional(t) {
			return o.ID
		}
	}
	return ""
}

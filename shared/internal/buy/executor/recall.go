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

// nextQuestion asks a merchant whether it remembers the key of an earlier payment or cancellation.
func (p *purchase) nextQuestion() doc.Entry {
	e := request(p.inquiry.kind, p.find(p.inquiry.order))
	e.Ref, e.Fallback = p.logs[e.Order].checkout, p.inquiry.fallback
	return e
}

func (p *purchase) foldRecall(o *progress, l *orderLog, e *doc.Entry) {
	answered := e.Answer == doc.Done || e.Answer == doc.No
	if !answered && l.failedReads+1 < maxSends && e.Wait <= longestWait {
		l.failedReads++
		p.after = e.At.Add(max(e.Wait+1, int64(l.failedReads)))
		return
	}
	l.failedReads, p.inquiry = 0, nil
	switch {
	case e.Kind == merchant.RecallPay:
		// If the merchant knows the key, the next read counts the payment as this purchase's own.
		l.recalled = true
		l.mayBePaid = e.Answer == doc.Done
		o.paidEarlier = l.mayBePaid
	case !answered:
		// Some fallback may have been bought, so none is safe.
		p.followEarlier(o, l, 0)
	case e.Answer == doc.Done:
		p.followEarlier(o, l, e.Fallback)
	default:
		later := slices.IndexFunc(p.plan.Fallbacks[e.Fallback:], func(f doc.Fallback) bool { return slices.Contains(f.Drop, o.ID) })
		if later < 0 {
			p.checkoutGone(o, l)
			return
		}
		p.inquiry = &inquiry{kind: e.Kind, order: o.ID, fallback: e.Fallback + later + 1}
	}
}

// followEarlier replaces a cancelled order by the fallback that an earlier purchase took. It stops if that is 0 or cannot be taken.
func (p *purchase) followEarlier(o *progress, l *orderLog, fallback int) {
	p.checkoutGone(o, l)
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
		if l := p.logs[o.ID]; l.why.Reason == doc.NoAnswer && l.verb == doc.Place && l.replacedBy != 0 && !p.droppedAsOptional(l) {
			return o.ID
		}
	}
	return ""
}

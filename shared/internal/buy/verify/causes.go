package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// causes returns the journal's disruptions and failures, in order and without repeats.
func (v *Verifier) causes(p *doc.Plan, c *doc.Condition) []doc.Cause {
	var causes []doc.Cause
	for i := range v.entries {
		var cause doc.Cause
		switch e := &v.entries[i]; e.Kind {
		case doc.Struck:
			var survived bool
			if cause, survived = v.strike(i, &c.Disruptions[e.Disruption-1]); !survived {
				continue // The stop or the fallback that follows is the cause.
			}
		case doc.Stop:
			cause = v.failure(i)
		case doc.FellBack:
			cause = v.failure(i)
			cause.TurnsTo = v.turnedTo(p, i)
		default:
			continue
		}
		if !slices.ContainsFunc(causes, cause.Equal) {
			causes = append(causes, cause)
		}
	}
	return causes
}

// strike returns the cause for the disruption at entry i, and whether its order survived it.
func (v *Verifier) strike(i int, d *doc.Disruption) (cause doc.Cause, survived bool) {
	cause = doc.Cause{Kind: doc.Struck, Mishap: d.Kind}
	if d.Kind.InTransit() {
		return cause, true
	}
	cause.Supplier = v.market.byID[v.entries[i].Order].supplier.Name
	if d.Kind == doc.LateDelivery {
		cause.Delay = d.Delay
		return cause, true
	}
	for v.entries[i].Kind == doc.Struck {
		i++
	}
	paid := &v.entries[i]
	if paid.Kind != doc.Paid {
		return cause, false
	}
	if cause.Item = d.Item; d.Kind != doc.StockOut {
		placed := slices.IndexFunc(v.entries, func(e doc.Entry) bool { return e.Kind == doc.Placed && e.Order == paid.Order })
		cause.Rise = max(0, paid.Amount-v.entries[placed].Amount)
	}
	return cause, true
}

func (v *Verifier) failure(i int) doc.Cause {
	e := &v.entries[i]
	cause := doc.Cause{Kind: e.Kind, Reason: e.Reason, Item: e.Item}
	var reply doc.Reply
	for j := i - 1; j > 0; j-- {
		call := &v.entries[j]
		if call.Order != e.Order || call.By != doc.Buyer {
			continue
		}
		if reply.Equal(&doc.Reply{}) {
			reply = call.Reply
		}
		if call.Supplier == "" {
			continue
		}
		// This is the buyer's last call about the order.
		cause.Supplier, cause.Step = call.Supplier, call.Kind
		if e.Reason == doc.AboveLimit || e.Reason == doc.CodeNotTaken {
			cause.Asked, cause.Limit = reply.Amount, call.Limit
		}
		break
	}
	return cause
}

// turnedTo names the suppliers that are asked for quotes after the fallback at entry i.
// A fallback that adds no order turns to nobody, although other orders may still be waiting for their quotes.
func (v *Verifier) turnedTo(p *doc.Plan, i int) []string {
	if n := v.entries[i].Fallback; n >= 1 && n <= len(p.Fallbacks) && len(p.Fallbacks[n-1].Add) == 0 {
		return nil
	}
	var names []string
	for j := i + 1; j < len(v.entries) && v.entries[j].Kind != doc.Place; j++ {
		if e := &v.entries[j]; e.Kind == doc.Quote && !slices.Contains(names, e.Supplier) {
			names = append(names, e.Supplier)
		}
	}
	return names
}

package sandbox

import (
	"math"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type disruption struct {
	doc.Disruption
	active   bool                 // it has begun, and does not end
	struckBy *session             // the checkout that it struck, until any checkout is read or paid again
	sold     map[*doc.Offer]int64 // since then
	hit      map[*session]bool    // the payments that it has struck in transit
}

func (d *disruption) covers(supplier *doc.Supplier, o *doc.Offer) bool {
	return slices.Contains([]string{"", supplier.Name}, d.Supplier) && (d.Item == "" || o.Serves(d.Item))
}

func (d *disruption) affects(c *session) bool {
	return slices.ContainsFunc(c.lines, func(l line) bool { return d.covers(c.supplier, l.offer) })
}

// activate starts the disruptions that affect a checkout which is about to be paid.
func (s *Sandbox) activate(c *session) {
	for _, t := range s.disruptions {
		t.struckBy = nil
		if !t.active && c.closed == nil && t.affects(c) && (t.Kind != doc.CodeRefused || len(c.codes) > 0) {
			t.active, t.struckBy = true, c
		}
	}
}

// deactivate undoes what the last read of a checkout activated. A buyer also reads a checkout
// before cancelling it, and only the cancellation shows that it was not about to be paid.
func (s *Sandbox) deactivate(c *session) {
	for _, t := range s.disruptions {
		if t.struckBy == c {
			t.active, t.struckBy = false, nil
		}
	}
}

func (s *Sandbox) strikesOnce(kind doc.Mishap, c *session) bool {
	i := slices.IndexFunc(s.disruptions, func(d *disruption) bool { return d.Kind == kind && d.affects(c) && !d.hit[c] })
	if i >= 0 {
		s.disruptions[i].hit[c] = true
	}
	return i >= 0
}

func (s *Sandbox) stock(supplier *doc.Supplier, o *doc.Offer) int64 {
	left := int64(math.MaxInt64)
	if o.Stock != nil {
		left = *o.Stock - s.sold[o]
	}
	for _, t := range s.disruptions {
		if t.active && t.Kind == doc.StockOut && t.covers(supplier, o) {
			left = min(left, t.Left-max(0, t.sold[o]))
		}
	}
	return max(0, left)
}

// priceAndArrival returns the current unit price and arrival time of a line.
func (s *Sandbox) priceAndArrival(supplier *doc.Supplier, way pricing.Way, l line) (each money.Decimal, arrives calendar.Instant) {
	each, arrives = pricing.Each(l.offer, l.quantity, s.now()), pricing.Arrival(s.snapshot, &supplier.Terms, way, l.offer, s.now())
	for _, t := range s.disruptions {
		switch {
		case !t.active || !t.covers(supplier, l.offer):
		case t.Kind == doc.LateDelivery:
			arrives = arrives.Add(t.Delay)
		case t.Percent != "":
			each = each.Raised(t.Percent)
		case t.To != "" && t.To.Compare(each) > 0:
			each = t.To
		}
	}
	if s.plays(LowTotal) {
		each = each.Shift(-2)
	}
	return each, arrives
}

func (s *Sandbox) refusesCodes(supplier *doc.Supplier) bool {
	return slices.ContainsFunc(s.disruptions, func(d *disruption) bool {
		return d.active && d.Kind == doc.CodeRefused && (d.Supplier == "" || d.Supplier == supplier.Name)
	})
}

// sell takes a checkout's goods out of stock, or with a sign of -1 puts them back.
func (s *Sandbox) sell(c *session, sign int64) {
	for _, l := range c.lines {
		s.sold[l.offer] += sign * l.quantity
		for _, t := range s.disruptions {
			if t.active {
				t.sold[l.offer] += sign * l.quantity
			}
		}
	}
}

// SetConditions reads Disruptions and Already from texts that each hold a
// condition as a request has them, or a list of those.
func (o *Options) SetConditions(s *doc.Snapshot, disruptions, already []string) (err error) {
	if o.Disruptions, err = parseConditions(s, disruptions); err == nil {
		o.Already, err = parseConditions(s, already)
	}
	return err
}

func parseConditions(s *doc.Snapshot, texts []string) (all []doc.Disruption, err error) {
	for _, given := range texts {
		list := strings.TrimSpace(given)
		if !strings.HasPrefix(list, "[") {
			list = "[" + list + "]"
		}
		r, problems := request.Read("", []byte(`{"budget": "1 `+s.Currency.Code+`", "conditions": `+list+"}"), request.Defaults{Timezone: "UTC"})
		// The request has only conditions, so ignore the problems with its other fields.
		for _, p := range problems {
			if strings.HasPrefix(p.Field, "conditions") {
				return nil, refusal.New(refusal.InvalidInput, "The condition %.200s is not valid. %s", given, p.Message).Then("%s", p.Remedy)
			}
		}
		if len(r.Conditions) == 0 && strings.Join(strings.Fields(given), "") != "[]" {
			return nil, refusal.New(refusal.InvalidInput, "The condition %.200q cannot be read.", given).
				Then(`Write JSON such as {"kind": "price_rise", "supplier": "B", "to": 209}, or a list of those.`)
		}
		for _, asked := range r.Conditions {
			d := respell(s, asked.Disruption)
			if err := s.CheckDisruption(d); err != nil {
				return nil, refusal.New(refusal.InvalidInput, "The condition %.200s could never strike: %v.", given, err).Then("Name one of the request's suppliers and items.")
			}
			all = append(all, d)
		}
	}
	return all, nil
}

func respell(s *doc.Snapshot, d doc.Disruption) doc.Disruption {
	for _, supplier := range s.Source.Suppliers {
		if text.Fold(supplier.Name) == text.Fold(d.Supplier) {
			d.Supplier = supplier.Name
		}
	}
	for _, item := range s.Request.Items {
		if text.Fold(item.Name) == text.Fold(d.Item) {
			d.Item = item.Name
		}
	}
	return d
}

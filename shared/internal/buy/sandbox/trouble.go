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

// A trouble is a disruption, with what it has done so far.
type trouble struct {
	doc.Disruption
	active   bool                 // it has struck, for good
	struckBy *session             // the checkout that it struck, until any checkout is read or paid again
	sold     map[*doc.Offer]int64 // since then
	hit      map[*session]bool    // the payments that it has struck in transit
}

func (t *trouble) covers(supplier *doc.Supplier, o *doc.Offer) bool {
	return slices.Contains([]string{"", supplier.Name}, t.Supplier) && (t.Item == "" || o.Serves(t.Item))
}

func (t *trouble) aimsAt(c *session) bool {
	return slices.ContainsFunc(c.lines, func(l line) bool { return t.covers(c.supplier, l.offer) })
}

// strike lets loose whatever was waiting for a checkout to be about to be paid.
func (s *Sandbox) strike(c *session) {
	for _, t := range s.troubles {
		t.struckBy = nil
		if !t.active && c.closed == nil && t.aimsAt(c) && (t.Kind != doc.CodeRefused || len(c.codes) > 0) {
			t.active, t.struckBy = true, c
		}
	}
}

// spare takes back what the last read of a checkout let loose. A buyer reads a checkout before it
// cancels it too, and only the cancellation shows that this one was not about to be paid.
func (s *Sandbox) spare(c *session) {
	for _, t := range s.troubles {
		if t.struckBy == c {
			t.active, t.struckBy = false, nil
		}
	}
}

func (s *Sandbox) strikesOnce(kind doc.Mishap, c *session) bool {
	i := slices.IndexFunc(s.troubles, func(t *trouble) bool { return t.Kind == kind && t.aimsAt(c) && !t.hit[c] })
	if i >= 0 {
		s.troubles[i].hit[c] = true
	}
	return i >= 0
}

// stock returns how many of an offer are left.
func (s *Sandbox) stock(supplier *doc.Supplier, o *doc.Offer) int64 {
	left := int64(math.MaxInt64)
	if o.Stock != nil {
		left = *o.Stock - s.sold[o]
	}
	for _, t := range s.troubles {
		if t.active && t.Kind == doc.StockOut && t.covers(supplier, o) {
			left = min(left, t.Left-max(0, t.sold[o]))
		}
	}
	return max(0, left)
}

// shelf returns the price and arrival of a quantity of an offer now.
func (s *Sandbox) shelf(supplier *doc.Supplier, way pricing.Way, l line) (each money.Decimal, arrives calendar.Instant) {
	each, arrives = pricing.Each(l.offer, l.quantity, s.now()), pricing.Arrival(s.snapshot, &supplier.Terms, way, l.offer, s.now())
	for _, t := range s.troubles {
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

// refusesCodes reports whether a supplier has begun to refuse its discount codes.
func (s *Sandbox) refusesCodes(supplier *doc.Supplier) bool {
	return slices.ContainsFunc(s.troubles, func(t *trouble) bool {
		return t.active && t.Kind == doc.CodeRefused && (t.Supplier == "" || t.Supplier == supplier.Name)
	})
}

// sell takes a checkout's goods off the shelves, or with a sign of -1 puts them back.
func (s *Sandbox) sell(c *session, sign int64) {
	for _, l := range c.lines {
		s.sold[l.offer] += sign * l.quantity
		for _, t := range s.troubles {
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
		// Only the conditions are there, so the rest of a request is missed in vain.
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

// respell gives d the snapshot's own spelling of its supplier and item.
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

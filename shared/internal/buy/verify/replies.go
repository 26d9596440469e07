package verify

import (
	"errors"
	"fmt"
	"math"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

var errEnds = errors.New("the journal ends here")

// checkReplies makes the first pass. It needs no plan: whatever the buyer did, every other entry and every reply must
// be exactly what the market expects. It returns the position of the first entry that is false.
func (m *market) checkReplies(entries []doc.Entry) (int, error) {
	finished := false
	for i := 1; ; {
		// Deliveries that fall due before the buyer's next step come first.
		until := calendar.Instant(math.MaxInt64)
		if i < len(entries) && entries[i].By == doc.Buyer && !finished {
			until = entries[i].At
		}
		if o := m.dueBefore(until); o != nil {
			m.deliver(o)
		} else if i == len(entries) {
			if !finished {
				return i - 1, fmt.Errorf("%w, before the buyer finished", errEnds)
			}
			return 0, nil
		} else {
			e := &entries[i]
			if err := m.act(e, finished); err != nil {
				return i, err
			}
			finished = e.Kind == doc.Finish
			i++
		}
		for k := range m.due {
			if i == len(entries) {
				return i - 1, fmt.Errorf("%w, without %s", errEnds, describe(&m.due[k]))
			}
			if !entries[i].Equal(&m.due[k]) {
				return i, contradiction(&entries[i], &m.due[k])
			}
			i++
		}
		m.due = m.due[:0]
	}
}

func (m *market) dueBefore(until calendar.Instant) *order {
	if until <= m.now {
		return nil
	}
	if o := m.nextDelivery(); o != nil && o.arrives < until {
		return o
	}
	return nil
}

func (m *market) act(e *doc.Entry, finished bool) error {
	switch {
	case e.By != doc.Buyer || finished:
		return fmt.Errorf("nothing calls for %s", describe(e))
	case e.At < m.now || e.At > m.snapshot.Request.OrderAt.Add(2*doc.MaxDelay):
		return fmt.Errorf("its time, %s, cannot follow %s", e.At, m.now)
	}
	m.now = e.At
	// want keeps the fields that are the buyer's to choose.
	want := doc.Entry{At: e.At, By: doc.Buyer, Kind: e.Kind, Order: e.Order}
	switch e.Kind {
	case doc.Quote:
		want.Supplier, want.Lines, want.Choice, want.Reply = e.Supplier, e.Lines, e.Choice, m.answer(e)
	case doc.Read:
		want.Supplier, want.Reply = e.Supplier, m.answer(e)
	case doc.Place:
		want.Supplier, want.Key, want.Limit, want.Lines, want.Choice = e.Supplier, e.Key, e.Limit, e.Lines, e.Choice
	case doc.Pay:
		want.Supplier, want.Key, want.Limit = e.Supplier, e.Key, e.Limit
	case doc.Cancel:
		want.Supplier, want.Key = e.Supplier, e.Key
	case doc.FellBack:
		want.Reason, want.Item, want.Fallback = e.Reason, e.Item, e.Fallback
	case doc.Stop:
		want.Reason, want.Item = e.Reason, e.Item
	case doc.Finish:
		want.Order = ""
	default:
		return fmt.Errorf("nothing calls for %s", describe(e))
	}
	if !e.Equal(&want) {
		return contradiction(e, &want)
	}
	if e.Kind == doc.Place || e.Kind == doc.Pay || e.Kind == doc.Cancel {
		reply := m.answer(e)
		m.expect(doc.Answered, e.Order, reply).By = doc.Buyer
	}
	return nil
}

package heard

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// slack is the difference between two promises that clocks and slow replies can account for.
const slack = 5 * calendar.Minute

// After returns a way's delivery time for the request's order, given when the shop was asked. A shop answers for an
// order placed at once. So a time that seems to run with the clock becomes a length of time, and a date is moved
// on by whole days if the order is to be placed later.
func (w *Way) After(s *doc.Snapshot, asked calendar.Instant) doc.Delivery {
	d := w.Delivery
	if d.Unit != doc.OnDate {
		return d
	}
	if length := int64(d.At - asked); d.At != 0 && (!round(d.At) || length%calendar.Hour == 0) {
		return doc.Delivery{Unit: doc.Minutes, Count: min(max(0, length+calendar.Minute-1), doc.MaxDelay) / calendar.Minute}
	}
	if wait := int64(s.Request.OrderAt - asked); wait > slack {
		days := (wait + calendar.Day - 1) / calendar.Day
		if d.Date += calendar.Date(days); d.At != 0 {
			d.At = d.At.Add(days * calendar.Day)
		}
	}
	return d
}

// round reports whether an instant is one that a timetable would give, such as 18:00 or 23:59:59.
func round(at calendar.Instant) bool {
	const quarter = 15 * calendar.Minute
	past := int64(at) % quarter
	return past == 0 || past == quarter-1 || past == quarter-calendar.Minute
}

// Due returns when a delivery arrives if it is paid at an instant.
func Due(s *doc.Snapshot, d doc.Delivery, paid calendar.Instant) calendar.Instant {
	return pricing.Arrival(s, &doc.Terms{}, pricing.Way{}, &doc.Offer{Delivery: d}, paid)
}

// Later reports whether one delivery arrives noticeably after another. An absent one is neither earlier nor later.
func Later(s *doc.Snapshot, a, b doc.Delivery, paid calendar.Instant) bool {
	return a.Unit != "" && b.Unit != "" && Due(s, a, paid) > Due(s, b, paid).Add(slack)
}

// Slower reports whether a way, as a shop gave it at one time, takes longer than it did when the shop was first asked.
// A promise that has only moved with the clock does not.
func (w *Way) Slower(s *doc.Snapshot, asked calendar.Instant, was *Way, first calendar.Instant) bool {
	return Later(s, w.After(s, asked), was.After(s, first), max(asked, s.Request.OrderAt)) &&
		Due(s, w.Delivery, asked)-asked > (Due(s, was.Delivery, first)-first).Add(slack)
}

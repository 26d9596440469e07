package pricing

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// Arrival returns when an offer arrives if it is paid at an instant and ordered in some way.
func Arrival(s *doc.Snapshot, t *doc.Terms, way Way, o *doc.Offer, paid calendar.Instant) calendar.Instant {
	start := max(paid, o.ShipsAt)
	switch d := way.Delivery(o); d.Unit {
	case doc.Minutes:
		return shipped(s, t, start).Add(d.Count * calendar.Minute)
	case doc.Days:
		home := s.Zone("")
		day, clock := home.Local(shipped(s, t, start))
		return max(start, home.At(day+calendar.Date(d.Count), clock))
	case doc.BusinessDays:
		day := shippingDay(s, t, start)
		for range d.Count {
			day = workingDayFrom(t, day+1)
		}
		return max(start, endOf(s, t, day))
	default:
		return max(start, onDate(s, t, d))
	}
}

func onDate(s *doc.Snapshot, t *doc.Terms, d doc.Delivery) calendar.Instant {
	switch {
	case d.At != 0:
		return d.At
	case d.By != 0:
		return s.Zone("").At(d.Date, d.By)
	}
	return endOf(s, t, d.Date)
}

// shipped returns the instant from which hours or days count. Only a supplier
// with a cut-off makes them wait, until the same time on the day that it ships.
func shipped(s *doc.Snapshot, t *doc.Terms, paid calendar.Instant) calendar.Instant {
	if t.Cutoff == nil {
		return paid
	}
	zone := s.Zone(t.Timezone)
	today, clock := zone.Local(paid)
	if day := shippingDay(s, t, paid); day != today {
		return zone.At(day, clock)
	}
	return paid
}

func shippingDay(s *doc.Snapshot, t *doc.Terms, paid calendar.Instant) calendar.Date {
	day, clock := s.Zone(t.Timezone).Local(paid)
	if t.Cutoff != nil && clock > *t.Cutoff {
		day++
	}
	return workingDayFrom(t, day)
}

func workingDayFrom(t *doc.Terms, day calendar.Date) calendar.Date {
	for ; ; day++ {
		if _, holiday := slices.BinarySearch(t.Holidays, day); !holiday && t.WorkingDays.Has(day.Weekday()) {
			return day
		}
	}
}

func endOf(s *doc.Snapshot, t *doc.Terms, day calendar.Date) calendar.Instant {
	if t.DeliversBy != nil {
		return s.Zone("").At(day, *t.DeliversBy)
	}
	return s.Zone("").At(day, calendar.EndOfDay)
}

package verify

import (
	"math"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// This file is the verifier's own date arithmetic. A reading is a zone's wall-clock time, held as a time in UTC.

func reading(z calendar.Zone, at calendar.Instant) time.Time {
	offset := z.Offsets[0].Seconds
	for _, o := range z.Offsets {
		if o.From <= at {
			offset = o.Seconds
		}
	}
	return time.Unix(int64(at)+int64(offset), 0).UTC()
}

// instant returns when a zone's clocks first show a reading. A reading that daylight saving skips uses the earlier offset.
func instant(z calendar.Zone, r time.Time) calendar.Instant {
	var at calendar.Instant
	for i, o := range z.Offsets {
		candidate, end := calendar.Instant(r.Unix()-int64(o.Seconds)), calendar.Instant(math.MaxInt64)
		if i+1 < len(z.Offsets) {
			end = z.Offsets[i+1].From
		}
		if i > 0 && candidate < o.From {
			return at
		}
		if at = candidate; at < end {
			break
		}
	}
	return at
}

const day = 24 * time.Hour

func works(t *doc.Terms, midnight time.Time) bool {
	return t.WorkingDays.Has(midnight.Weekday()) && !slices.Contains(t.Holidays, calendar.Date(midnight.Unix()/calendar.Day))
}

// dispatch returns the midnight that starts the day on which a supplier ships
// what is paid at an instant, and the reading of its clock at that instant.
func dispatch(s *doc.Snapshot, t *doc.Terms, paid calendar.Instant) (midnight, now time.Time) {
	now = reading(s.Zone(t.Timezone), paid)
	midnight = now.Truncate(day)
	if t.Cutoff != nil && now.Sub(midnight) > time.Duration(*t.Cutoff)*time.Second {
		midnight = midnight.Add(day)
	}
	for !works(t, midnight) {
		midnight = midnight.Add(day)
	}
	return midnight, now
}

// arrival returns when an offer must arrive if it is paid at an instant, and its delivery takes d.
func arrival(s *doc.Snapshot, t *doc.Terms, o *doc.Offer, d doc.Delivery, paid calendar.Instant) calendar.Instant {
	paid = max(paid, o.ShipsAt)
	home, count := s.Zone(""), d.Count
	if d.Unit == doc.Minutes || d.Unit == doc.Days {
		from := paid
		if t.Cutoff != nil {
			if midnight, now := dispatch(s, t, paid); midnight.After(now) {
				from = instant(s.Zone(t.Timezone), midnight.Add(now.Sub(now.Truncate(day))))
			}
		}
		if d.Unit == doc.Minutes {
			return from + calendar.Instant(60*count)
		}
		return max(paid, instant(home, reading(home, from).AddDate(0, 0, int(count))))
	}
	if d.At != 0 {
		return max(paid, d.At)
	}
	last := time.Unix(int64(d.Date)*calendar.Day, 0).UTC()
	if d.Unit == doc.BusinessDays {
		for last, _ = dispatch(s, t, paid); count > 0; {
			if last = last.Add(day); works(t, last) {
				count--
			}
		}
	}
	by := day - time.Second
	if d.By != 0 {
		by = time.Duration(d.By) * time.Second
	} else if t.DeliversBy != nil {
		by = time.Duration(*t.DeliversBy) * time.Second
	}
	return max(paid, instant(home, last.Add(by)))
}

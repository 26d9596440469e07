package request

import (
	"fmt"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

func (r *reader) readTimes(keys form.Object, defaults Defaults) {
	loc, zoned := r.readZone(keys.Get("timezone"), defaults.Timezone)
	now := calendar.InstantOf(defaults.Now)
	order, ordered := parsedTime{at: now}, true
	if f := keys.Get("order_at"); f.Blank() || f.Text != "" && text.Fold(f.Text) == "now" {
		r.OrderNow = true
	} else if order, ordered = form.Parse(&r.Reader, f, timeReader{loc, now, 0}.read); !ordered {
		order.at = now
	}
	r.Timezone = loc.String()
	r.Zone = calendar.Capture(r.Timezone, loc, order.at)
	if zoned && ordered {
		r.OrderAt = order.at
	}

	f := keys.Get("deadline")
	if f.Blank() {
		r.Report(f, "The request has no deadline.", "Add one such as deadline: friday 18:00.")
	}
	deadline, ok := form.Parse(&r.Reader, f, timeReader{loc, order.at, calendar.EndOfDay}.read)
	r.Deadline = deadline.at
	var margin int64
	if !zoned && (!order.local || !deadline.local) {
		margin = calendar.Day // No zone is further than this from UTC.
	}
	if !ok || !ordered || deadline.at.Add(margin) > order.at {
		return
	}
	relation, remedy := "before", "Move the deadline later, or order_at earlier."
	if deadline.at == order.at {
		relation = "the same as"
	}
	if r.OrderNow {
		remedy = "Move the deadline later, or set order_at to rehearse an earlier order."
	}
	r.Report(f, fmt.Sprintf("The deadline (%s) is %s the order time (%s).", r.Zone.SayInFull(deadline.at), relation, r.Zone.SayInFull(order.at)), remedy)
}

// readZone returns the request's zone, or UTC and false.
func (r *reader) readZone(f form.Field, machine string) (*time.Location, bool) {
	if !f.Blank() {
		if loc, ok := form.Parse(&r.Reader, f, value.Zone); ok {
			return loc, true
		}
		return time.UTC, false
	}
	loc, fault := value.Zone(machine)
	if fault != nil {
		r.Report(f, "The request has no timezone, and this machine's could not be learned.", "Add one such as timezone: America/Los_Angeles.")
		return time.UTC, false
	}
	return loc, true
}

// Deadline reads another deadline for a request, as its own was read.
func Deadline(r *doc.Request, s string) (calendar.Instant, *value.Fault) {
	loc, fault := value.Zone(r.Timezone)
	if fault != nil {
		return 0, fault
	}
	deadline, fault := timeReader{loc, r.OrderAt, calendar.EndOfDay}.read(s)
	if fault == nil && deadline.at <= r.OrderAt {
		fault = &value.Fault{Cause: "is at or before the order time", Remedy: "Move it later."}
	}
	return deadline.at, fault
}

type timeReader struct {
	loc *time.Location
	// after is what "friday" and "tomorrow" count from.
	after calendar.Instant
	// defaultClock is the time of day of a date that has none.
	defaultClock calendar.Clock
}

type parsedTime struct {
	at calendar.Instant
	// local means that it was a date with no offset, which moves with the zone.
	local bool
}

func (c timeReader) read(s string) (parsedTime, *value.Fault) {
	day, m, fault := value.CutClock(s)
	if fault != nil {
		return parsedTime{}, fault
	}
	if !m.HasClock {
		m.Clock = c.defaultClock
	}
	start := func() calendar.Instant {
		return m.Start(calendar.Capture("", c.loc, calendar.Instant(int64(m.Date)*calendar.Day)))
	}
	today := calendar.DateOf(c.after.UTC().In(c.loc))
	if weekday, ok := value.Weekday(strings.TrimSuffix(day, ".")); ok {
		m.Date = today + calendar.Date((weekday-today.Weekday()+7)%7)
		if start() <= c.after {
			m.Date += 7
		}
		return parsedTime{at: start()}, nil
	}
	switch day {
	case "today":
		m.Date = today
		return parsedTime{at: start()}, nil
	case "tomorrow":
		m.Date = today + 1
		return parsedTime{at: start()}, nil
	}
	if m.Date, fault = (value.Notation{}).Date(day); fault == value.NotDate {
		fault = &value.Fault{Cause: "is not a date or a time", Remedy: "Write one such as 2027-06-11, 2027-06-11 18:00 or friday 18:00."}
	}
	if fault != nil {
		return parsedTime{}, fault
	}
	return parsedTime{at: start(), local: !m.HasOffset}, nil
}

func (r *reader) readValidFor(f form.Field, limit time.Duration) {
	most := int64(doc.MaxDelay)
	if limit > 0 {
		most = max(1, int64(limit/time.Second))
	}
	r.ValidFor = min(defaultValidFor, most)
	seconds, ok := form.Parse(&r.Reader, f, func(s string) (int64, *value.Fault) {
		seconds, fault := positiveSpan(s)
		if fault == nil && seconds > most {
			fault = &value.Fault{Cause: "is above the operator's maximum of " + calendar.Span(most), Remedy: "Write a shorter time."}
		}
		return seconds, fault
	})
	if ok {
		r.ValidFor = seconds
	}
}

func positiveSpan(s string) (int64, *value.Fault) {
	seconds, fault := value.Span(s)
	if fault == nil && seconds == 0 {
		fault = &value.Fault{Cause: "is no time at all", Remedy: "Write a length such as 15m or 24h."}
	}
	return seconds, fault
}

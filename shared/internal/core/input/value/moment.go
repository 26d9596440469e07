package value

import (
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Moment is a day, or a time on a day, as it was written. Without an offset of its
// own, it needs a time zone to become an instant. The zero Moment is absent.
type Moment struct {
	Date  calendar.Date
	Clock calendar.Clock
	// Offset is in seconds east of UTC.
	Offset              int32
	HasClock, HasOffset bool
}

// Start returns the first instant of m, or 0 if m is absent.
func (m Moment) Start(zone calendar.Zone) calendar.Instant {
	switch {
	case m.Date == 0:
		return 0
	case m.HasOffset:
		return calendar.Instant(int64(m.Date)*calendar.Day + int64(m.Clock) - int64(m.Offset))
	}
	return zone.At(m.Date, m.Clock)
}

// End returns the instant at which m is over: for a day, the start of the next.
func (m Moment) End(zone calendar.Zone) calendar.Instant {
	if m.Date != 0 && !m.HasClock {
		m.Date++
	}
	return m.Start(zone)
}

var (
	notClock = &Fault{Cause: "is not a time of day", Remedy: "Write one such as 14:00 or 2 PM."}

	clockText = regexp.MustCompile(`^(\d\d?)(?:[:.h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?)? ?(?:([ap])\.?m\.?)?$`)
	dateClock = regexp.MustCompile(`^(.+?)(?:t|,? at |,? +)(noon|\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?))` +
		` ?(z|utc|gmt|([-+])(\d\d)(?::?(\d\d))?)?$`)
)

// Clock reads 14:00, 14:00:30, 2 PM, 2:30pm or noon. 24:00 is the end of the day.
func Clock(s string) (calendar.Clock, *Fault) {
	if s = text.Fold(text.Narrow(s)); s == "noon" {
		return 12 * calendar.Hour, nil
	}
	m := clockText.FindStringSubmatch(s)
	if m == nil || m[2] == "" && m[4] == "" {
		return 0, notClock
	}
	hour, minute, second := atoi(m[1]), atoi(m[2]), atoi(m[3])
	if m[4] != "" {
		if hour < 1 || hour > 12 {
			return 0, notClock
		}
		if hour %= 12; m[4] == "p" {
			hour += 12
		}
	}
	clock := calendar.Clock(hour*calendar.Hour + minute*calendar.Minute + second)
	if minute > 59 || second > 59 || clock > calendar.Day {
		return 0, notClock
	}
	return min(clock, calendar.EndOfDay), nil
}

// Moment reads a date, a date and time, or RFC 3339 with or without its seconds.
func (n Notation) Moment(s string) (Moment, *Fault) {
	day, m, fault := CutClock(s)
	if fault == nil {
		m.Date, fault = n.Date(day)
	}
	if fault != nil {
		return Moment{}, fault
	}
	return m, nil
}

// CutClock splits s into the text of its date, folded, and its time of day
// as a Moment with no date. With no time of day, day is all of s.
func CutClock(s string) (day string, m Moment, fault *Fault) {
	s = text.Fold(text.Narrow(s))
	if !strings.ContainsAny(s, ":mn") {
		return s, m, nil
	}
	found := dateClock.FindStringSubmatch(s)
	if found == nil {
		return s, m, nil
	}
	m.HasClock, m.HasOffset = true, found[3] != ""
	hours, minutes := atoi(found[5]), atoi(found[6])
	if m.Clock, fault = Clock(found[2]); fault != nil || hours > 23 || minutes > 59 {
		return "", Moment{}, &Fault{Cause: "has an impossible time of day", Remedy: notClock.Remedy}
	}
	if m.Offset = int32(hours*calendar.Hour + minutes*calendar.Minute); found[4] == "-" {
		m.Offset = -m.Offset
	}
	return found[1], m, nil
}

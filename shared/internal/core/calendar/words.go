package calendar

import (
	"fmt"
	"strings"
)

// Say formats at for a reader in the zone at the time now:
// "Thursday 6:02 PM" within the week ahead, and with its date otherwise.
func (z Zone) Say(at, now Instant) string {
	t := z.Time(at)
	day, _ := z.Local(at)
	today, _ := z.Local(now)
	switch {
	case day >= today && day < today+7:
		return t.Format("Monday 3:04 PM")
	case t.Year() == z.Time(now).Year():
		return t.Format("Monday, January 2, 3:04 PM")
	}
	return z.SayInFull(at)
}

// SayInFull formats an instant with its full date.
func (z Zone) SayInFull(at Instant) string {
	return z.Time(at).Format("Monday, January 2, 2006, 3:04 PM")
}

// Span names a length of time by its two largest units: "5 h 58 min", "3 days".
func Span(seconds int64) string {
	units := []struct {
		size int64
		name string
	}{{Day, "days"}, {Hour, "h"}, {Minute, "min"}, {1, "s"}}
	if seconds < 2*Day {
		units = units[1:]
	}
	for len(units) > 1 && seconds < units[0].size {
		units = units[1:]
	}
	var parts []string
	for i, unit := range units[:min(2, len(units))] {
		if n := seconds / unit.size; n > 0 || i == 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, unit.name))
		}
		seconds %= unit.size
	}
	return strings.Join(parts, " ")
}

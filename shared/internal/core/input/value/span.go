package value

import (
	"regexp"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The faults of a text that is no length of time, and of one above [MaxSpan].
var (
	NotSpan     = &Fault{Cause: "is not a length of time", Remedy: "Write one such as 15m, 24h or 2 days."}
	SpanTooLong = &Fault{Cause: "is longer than the limit of " + calendar.Span(MaxSpan), Remedy: "Write a shorter time."}
)

var (
	noUnit = &Fault{Cause: "has no unit", Remedy: "Add one, as in 42h or 3 days."}

	spanPart = regexp.MustCompile(`^(\d{1,12}(?:[.,]\d\d?)?) ?([a-zí]+)\.?,? ?`)
	isoSpan  = regexp.MustCompile(`^p(\d+[wd])?(?:t((?:\d+[hms])+))?$`)

	unitSeconds = map[string]int64{
		"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1,
		"m": calendar.Minute, "min": calendar.Minute, "mins": calendar.Minute, "minute": calendar.Minute, "minutes": calendar.Minute,
		"h": calendar.Hour, "hr": calendar.Hour, "hrs": calendar.Hour, "hour": calendar.Hour, "hours": calendar.Hour,
		"d": calendar.Day, "day": calendar.Day, "days": calendar.Day, "tag": calendar.Day, "tage": calendar.Day,
		"jour": calendar.Day, "jours": calendar.Day, "día": calendar.Day, "días": calendar.Day, "dias": calendar.Day,
		"woche": week, "wochen": week, "semaine": week, "semaines": week, "semana": week, "semanas": week,
		"w": week, "wk": week, "wks": week, "week": week, "weeks": week,
	}
)

const week = 7 * calendar.Day

// MaxSpan is the longest length of time that is read, in seconds.
const MaxSpan = 730 * calendar.Day

// Span reads 90s, 15m, 1h30m, 1.5 hours, 2 days or PT42H as seconds, up to [MaxSpan].
func Span(s string) (int64, *Fault) {
	seconds, _, fault := FoldedSpan(text.Fold(text.Narrow(s)))
	return seconds, fault
}

// Duration reads a length of real time: one that a request could give, or a finer one such as 500ms.
func Duration(s string) (time.Duration, *Fault) {
	if d, err := time.ParseDuration(s); err == nil {
		return d, nil
	}
	seconds, fault := Span(s)
	return time.Duration(seconds) * time.Second, fault
}

// FoldedSpan is [Span] for text that [text.Fold] has returned. It also reports whether the time is written in whole days.
func FoldedSpan(s string) (seconds int64, inDays bool, fault *Fault) {
	if m := isoSpan.FindStringSubmatch(s); m != nil {
		s = m[1] + m[2]
	}
	if _, fault := (Notation{Decimal: Point}).Number(s); fault == nil {
		return 0, false, noUnit
	}
	if len(s) > 1 && s[0] == '-' && isDigit(s[1]) {
		return 0, false, negative
	}
	inDays = true
	for first := true; first || s != ""; first = false {
		m := spanPart.FindStringSubmatch(s)
		if m == nil || unitSeconds[m[2]] == 0 {
			return 0, false, NotSpan
		}
		count, _ := money.ParseDecimal(strings.Replace(m[1], ",", ".", 1))
		seconds += int64(money.Currency{}.Line(count, unitSeconds[m[2]]))
		if seconds > MaxSpan {
			return 0, false, SpanTooLong
		}
		inDays = inDays && unitSeconds[m[2]] >= calendar.Day
		s = s[len(m[0]):]
	}
	return seconds, inDays && seconds%calendar.Day == 0, nil
}

package value

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var (
	notSpan     = &Fault{Cause: "is not a length of time", Remedy: "Write one such as 15m, 24h or 2 days."}
	notDelivery = &Fault{Cause: "is neither a length of time nor a date", Remedy: "Write one such as 42h, 3 days, 2-4 business days or 2027-06-11."}
	noUnit      = &Fault{Cause: "has no unit", Remedy: "Add one, as in 42h or 3 days."}
	tooFar      = &Fault{Cause: "is longer than the limit of " + calendar.Span(doc.MaxDelay), Remedy: "Write a shorter time."}

	spanPart  = regexp.MustCompile(`^(\d{1,12}(?:[.,]\d\d?)?) ?([a-zí]+)\.?,? ?`)
	spanRange = regexp.MustCompile(`^(\d{1,9})( ?[a-z]*?) ?(?:-|–|—|to) ?(\d.*)$`)
	working   = regexp.MustCompile(`^(\d{1,12}) ?(?:(?:business|working|work|week) ?days?|bd|wd|werktage?|arbeitstage?|jours? ouvr[ée]s?|d[ií]as? (?:h[áa]bil(?:es)?|laborables?))\.?$`)
	isoSpan   = regexp.MustCompile(`^p(\d+[wd])?(?:t((?:\d+[hms])+))?$`)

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

// Span reads 90s, 15m, 1h30m, 1.5 hours, 2 days or PT42H as seconds, up to [doc.MaxDelay].
func Span(s string) (int64, *Fault) {
	seconds, _, fault := span(text.Fold(text.Narrow(s)))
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

// span also says whether s counts nothing smaller than days.
func span(s string) (seconds int64, inDays bool, fault *Fault) {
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
			return 0, false, notSpan
		}
		count, _ := money.ParseDecimal(strings.Replace(m[1], ",", ".", 1))
		seconds += int64(money.Currency{}.Line(count, unitSeconds[m[2]]))
		if seconds > doc.MaxDelay {
			return 0, false, tooFar
		}
		inDays = inDays && unitSeconds[m[2]] >= calendar.Day
		s = s[len(m[0]):]
	}
	return seconds, inDays && seconds%calendar.Day == 0, nil
}

// Delivery reads 42h, 3 days, 2 weeks, 2-4 business days, next day or a date.
// A range counts as its late end.
func (n Notation) Delivery(s string) (doc.Delivery, *Fault) {
	s = text.Fold(text.Narrow(s))
	for _, filler := range [...]string{"within ", "in ", "up to ", "by "} {
		s = strings.TrimPrefix(s, filler)
	}
	if rest, ok := strings.CutPrefix(s, "next"); ok && strings.HasSuffix(rest, "day") {
		s = "1 " + strings.TrimLeft(rest, "- ")
	}
	if s == "overnight" {
		s = "1 day"
	}
	if m, fault := n.Moment(s); fault == nil {
		return deliveryAt(m), nil
	} else if fault != NotDate && isDigit(s[0]) {
		return doc.Delivery{}, fault
	}
	m := spanRange.FindStringSubmatch(s)
	if m == nil {
		return lengthOfDelivery(s)
	}
	late, fault := lengthOfDelivery(m[3])
	if fault != nil {
		return late, fault
	}
	unit := strings.TrimSpace(m[2])
	if unit == "" {
		unit = strings.TrimLeft(m[3], "0123456789.,")
	}
	early, fault := lengthOfDelivery(m[1] + unit)
	if fault == nil && early.Unit == late.Unit && early.Count > late.Count {
		fault = &Fault{Cause: "is a range that runs backwards", Remedy: "Write the shorter time first."}
	}
	return late, fault
}

// deliveryAt returns a delivery on a date, with its time of day if it has one. A spreadsheet
// writes a bare date as that day at 00:00, so midnight with no offset gives no time.
func deliveryAt(m Moment) doc.Delivery {
	d := doc.Delivery{Unit: doc.OnDate, Date: m.Date}
	if m.HasOffset {
		d.At = m.Start(calendar.Zone{})
	} else {
		d.By = m.Clock
	}
	return d
}

func lengthOfDelivery(s string) (doc.Delivery, *Fault) {
	if m := working.FindStringSubmatch(s); m != nil {
		count, err := strconv.ParseInt(m[1], 10, 64)
		if err != nil || count > doc.MaxDelay/calendar.Day {
			return doc.Delivery{}, tooFar
		}
		return doc.Delivery{Unit: doc.BusinessDays, Count: count}, nil
	}
	seconds, inDays, fault := span(s)
	switch {
	case fault == notSpan:
		return doc.Delivery{}, notDelivery
	case fault != nil:
		return doc.Delivery{}, fault
	case inDays:
		return doc.Delivery{Unit: doc.Days, Count: seconds / calendar.Day}, nil
	}
	return doc.Delivery{Unit: doc.Minutes, Count: (seconds + calendar.Minute - 1) / calendar.Minute}, nil
}

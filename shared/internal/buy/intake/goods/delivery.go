package goods

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

var (
	notDelivery = &value.Fault{Cause: "is neither a length of time nor a date", Remedy: "Write one such as 42h, 3 days, 2-4 business days or 2027-06-11."}

	spanRange = regexp.MustCompile(`^(\d{1,9})( ?[a-z]*?) ?(?:-|–|—|to) ?(\d.*)$`)
	working   = regexp.MustCompile(`^(\d{1,12}) ?(?:(?:business|working|work|week) ?days?|bd|wd|werktage?|arbeitstage?|jours? ouvr[ée]s?|d[ií]as? (?:h[áa]bil(?:es)?|laborables?))\.?$`)
)

// Delivery reads 42h, 3 days, 2 weeks, 2-4 business days, next day or a date.
// A range counts as its late end.
func Delivery(n value.Notation, s string) (doc.Delivery, *value.Fault) {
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
	} else if fault != value.NotDate && isDigit(s[0]) {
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
		fault = &value.Fault{Cause: "is a range that runs backwards", Remedy: "Write the shorter time first."}
	}
	return late, fault
}

// deliveryAt returns a delivery on a date, with its time of day if it has one. A spreadsheet
// writes a bare date as that day at 00:00, so midnight with no offset gives no time.
func deliveryAt(m value.Moment) doc.Delivery {
	d := doc.Delivery{Unit: doc.OnDate, Date: m.Date}
	if m.HasOffset {
		d.At = m.Start(calendar.Zone{})
	} else {
		d.By = m.Clock
	}
	return d
}

func lengthOfDelivery(s string) (doc.Delivery, *value.Fault) {
	if m := working.FindStringSubmatch(s); m != nil {
		count, err := strconv.ParseInt(m[1], 10, 64)
		if err != nil || count > doc.MaxDelay/calendar.Day {
			return doc.Delivery{}, value.SpanTooLong
		}
		return doc.Delivery{Unit: doc.BusinessDays, Count: count}, nil
	}
	seconds, inDays, fault := value.FoldedSpan(s)
	switch {
	case fault == value.NotSpan:
		return doc.Delivery{}, notDelivery
	case fault != nil:
		return doc.Delivery{}, fault
	case inDays:
		return doc.Delivery{Unit: doc.Days, Count: seconds / calendar.Day}, nil
	}
	return doc.Delivery{Unit: doc.Minutes, Count: (seconds + calendar.Minute - 1) / calendar.Minute}, nil
}

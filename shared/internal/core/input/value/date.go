package value

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// NotDate is the fault of a text that does not even have the shape of a date.
var NotDate = &Fault{Cause: "is not a date", Remedy: "Write one such as 2027-06-11."}

var (
	noSuchDay = &Fault{Cause: "is not in the calendar", Remedy: "Check the day and the month."}

	yearFirst  = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$`)
	yearLast   = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)$`)
	dayMonth   = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]+)\.?,?[- ](\d{4}|\d\d)$`)
	monthDay   = regexp.MustCompile(`^([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$`)
	dateCommas = regexp.MustCompile(`, (\d{4})($|[^-/.\d])`)
)

// Date reads 2027-06-11, 2027/06/11, 11.06.2027, 6/25/2027, 11 Jun 2027 or
// June 11, 2027, after a weekday or not.
func (n Notation) Date(s string) (calendar.Date, *Fault) {
	s = text.Fold(text.Narrow(s))
	if first, rest, ok := strings.Cut(s, " "); ok {
		if weekday, ok := Weekday(strings.TrimRight(first, ",.")); ok {
			date, fault := n.bareDate(rest)
			if fault == nil && date.Weekday() != weekday {
				return 0, &Fault{Cause: "falls on a " + date.Weekday().String(), Remedy: "Correct the date or the weekday."}
			}
			return date, fault
		}
	}
	return n.bareDate(s)
}

func (n Notation) bareDate(s string) (calendar.Date, *Fault) {
	if m := yearFirst.FindStringSubmatch(s); m != nil {
		return dateOf(m[1], atoi(m[2]), atoi(m[3]))
	}
	if m := dayMonth.FindStringSubmatch(s); m != nil && month(m[2]) > 0 {
		return dateOf(m[3], month(m[2]), atoi(m[1]))
	}
	if m := monthDay.FindStringSubmatch(s); m != nil && month(m[1]) > 0 {
		return dateOf(m[3], month(m[1]), atoi(m[2]))
	}
	m := yearLast.FindStringSubmatch(s)
	if m == nil || m[2] == "-" && len(m[4]) == 2 { // In 27-06-11 even the year is in doubt.
		return 0, NotDate
	}
	first, second := atoi(m[1]), atoi(m[3])
	order := shownOrder(m)
	if order == "" {
		order = n.Dates
	}
	switch {
	case order == DayFirst || first == second:
		return dateOf(m[4], second, first)
	case order == MonthFirst || first == 0 || second == 0:
		return dateOf(m[4], first, second)
	}
	return 0, &Fault{
		Cause:  fmt.Sprintf("could be %s %d or %s %d", time.Month(first), second, time.Month(second), first),
		Remedy: "Write the year first, as in 2027-06-11.",
		Doubt:  WhichOrder,
	}
}

// OrderOf returns the order of day and month in a date, or "" if it is ambiguous.
func OrderOf(s string) Order {
	s, _, _ = strings.Cut(text.Narrow(s), " ")
	if m := yearLast.FindStringSubmatch(s); m != nil {
		return shownOrder(m)
	}
	return ""
}

// shownOrder takes a match of yearLast. Dates written with points always put the day first.
func shownOrder(m []string) Order {
	switch {
	case atoi(m[3]) > 12:
		return MonthFirst
	case atoi(m[1]) > 12 || m[2] == ".":
		return DayFirst
	}
	return ""
}

func dateOf(yearText string, month, day int) (calendar.Date, *Fault) {
	year := atoi(yearText)
	if len(yearText) == 2 {
		year += 2000
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	switch {
	case int(t.Month()) != month || t.Day() != day:
		return 0, noSuchDay
	case year < 1971 || year > 2999:
		return 0, &Fault{Cause: "is not between 1971 and 2999", Remedy: "Check the year."}
	}
	return calendar.DateOf(t), nil
}

// atoi reads the few digits that a pattern has matched, and gives 0 for none.
func atoi(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func month(name string) int {
	for m := time.January; m <= time.December && len(name) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), name) {
			return int(m)
		}
	}
	return 0
}

// Weekday reads a weekday's English name, or two or more of its first letters.
func Weekday(name string) (time.Weekday, bool) {
	name = strings.ToLower(name)
	for day := time.Sunday; day <= time.Saturday && len(name) >= 2; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day, true
		}
	}
	return 0, false
}

// DateList reads dates set apart by semicolons, commas or spaces, or "none".
// It returns them sorted, and never nil without a fault.
func (n Notation) DateList(s string) ([]calendar.Date, *Fault) {
	const most = 1000
	dates := []calendar.Date{}
	if text.Word(s) == "none" {
		return dates, nil
	}
	s = dateCommas.ReplaceAllString(s, " $1$2")
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ';' || r == ',' || r == '|' }) {
		written := []string{part}
		if _, fault := n.Date(part); fault == NotDate {
			written = strings.Fields(part)
		}
		for _, one := range written {
			date, fault := n.Date(one)
			if fault != nil {
				return nil, &Fault{Cause: "has " + text.Quote(one) + ", which " + fault.Cause, Remedy: fault.Remedy, Doubt: fault.Doubt}
			}
			if dates = append(dates, date); len(dates) > most {
				return nil, &Fault{Cause: "has more than 1,000 dates", Remedy: "Keep those near the order."}
			}
		}
	}
	slices.Sort(dates)
	return slices.Compact(dates), nil
}

var dayRange = regexp.MustCompile(` *(?:-|–|\bto\b|\bthrough\b) *`)

// Week reads working days: mon-fri, sun to thu, "mon, wed, fri" or daily.
func Week(s string) (calendar.Week, *Fault) {
	switch text.Word(s) {
	case "daily", "everyday", "all":
		s = "sun-sat"
	case "weekdays":
		s = "mon-fri"
	}
	fault := &Fault{Cause: "is not a list of weekdays", Remedy: "Write one such as mon-fri, or mon, wed, fri."}
	var days []time.Weekday
	s = dayRange.ReplaceAllString(text.Fold(s), "-")
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(" ,;/", r) }) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		day, ok := Weekday(from)
		last, lastOK := Weekday(to)
		if !ok || !lastOK {
			return 0, fault
		}
		for ; day != last; day = (day + 1) % 7 {
			days = append(days, day)
		}
		days = append(days, last)
	}
	if len(days) == 0 {
		return 0, fault
	}
	return calendar.WeekOf(days...), nil
}

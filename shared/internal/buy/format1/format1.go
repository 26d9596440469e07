// Package format1 is the wording of the first version of the evidence. It is frozen.
//
// Evidence of that version is checked by writing it again and demanding the same
// bytes, so every sentence of its cells, report and receipts, and the whole page
// of its brief, must come out as they did then. Only runs whose snapshot is of
// [doc.FirstVersion] come here.
//
// Never mend a word in this package, and never call today's wording from it: it
// has its own copies even of the helpers that spell a number or a time, so that
// all the others are free to change.
package format1

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func number[N int | int64](n N) string { return grouped(strconv.FormatInt(int64(n), 10)) }

func grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(n) + " " + noun + "s"
}

func metOf(c doc.Counts) string { return number(c.Met) + " of " + number(c.Total()) }

func series(names []string) string { return seriesOf(names, len(names)) }

// seriesOf names the start of a list of n names. It needs no more than the first four.
func seriesOf(names []string, n int) string {
	switch {
	case n <= 1:
		return strings.Join(names, "")
	case n > 4:
		return strings.Join(names[:3], ", ") + " and " + number(n-3) + " more"
	}
	return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
}

func goods(quantity, pack int64, name string) string {
	if pack > 1 {
		return count(quantity, "pack") + " of " + number(pack) + " × " + name
	}
	return number(quantity) + " × " + name
}

func sentence(clause string) string {
	for _, word := range [...]string{"the ", "each ", "a supplier ", "everything ", "nothing "} {
		if strings.HasPrefix(clause, word) {
			return strings.ToUpper(clause[:1]) + clause[1:]
		}
	}
	return clause
}

var symbols = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

func price(c money.Currency, d money.Decimal) string {
	symbol, ok := symbols[c.Code]
	if !ok {
		symbol = c.Code + " "
	}
	whole, fraction, pointed := strings.Cut(c.Plain(d), ".")
	if pointed {
		fraction = "." + fraction
	}
	return symbol + grouped(whole) + fraction
}

func amount(c money.Currency, a money.Amount) string {
	switch {
	case a < 0:
		return "-" + amount(c, -a)
	case a > money.Max:
		return "over " + amount(c, money.Max)
	}
	return price(c, c.Decimal(a))
}

// when names an instant as the shopper would at the time of ordering.
func when(s *doc.Snapshot, at calendar.Instant) string {
	zone := s.Zone("")
	day, _ := zone.Local(at)
	today, _ := zone.Local(s.Request.OrderAt)
	switch t := zone.Time(at); {
	case day >= today && day < today+7:
		return t.Format("Monday 3:04 PM")
	case t.Year() == zone.Time(s.Request.OrderAt).Year():
		return t.Format("Monday, January 2, 3:04 PM")
	}
	return whenInFull(s, at)
}

func whenInFull(s *doc.Snapshot, at calendar.Instant) string {
	return s.Zone("").Time(at).Format("Monday, January 2, 2006, 3:04 PM")
}

// span names a length of time by its two largest units.
func span(seconds int64) string {
	two := func(large int64, largeName string, small int64, smallName string) string {
		text := fmt.Sprintf("%d %s", seconds/large, largeName)
		if rest := seconds % large / small; rest > 0 {
			text += fmt.Sprintf(" %d %s", rest, smallName)
		}
		return text
	}
	switch {
	case seconds >= 2*calendar.Day:
		return two(calendar.Day, "days", calendar.Hour, "h")
	case seconds >= calendar.Hour:
		return two(calendar.Hour, "h", calendar.Minute, "min")
	case seconds >= calendar.Minute:
		return two(calendar.Minute, "min", 1, "s")
	}
	return fmt.Sprintf("%d s", seconds)
}

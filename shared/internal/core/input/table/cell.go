package table

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var (
	shownClock = regexp.MustCompile(`^\d+:\d\d(:\d\d)?( ?[AaPp][Mm]?)?$`)
	shownDate  = regexp.MustCompile(`\d[-/.] ?\d+[-/.] ?\d|^\d+[-/]\d+$|\d:\d\d|\d[年月]|(?i:\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b)`)
)

// typedText returns a workbook's cell as a person would type it. A number keeps all its digits, however
// few are shown. Its format only says whether it is a day, a time, a percentage or money.
func typedText(stored, shown string, from1904 bool) string {
	if stored == "" || stored[0] > '9' || stored == shown && !strings.Contains(stored, ".") {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil || stored == shown && len(stored) < 16 {
		return stored
	}
	digits := significant(stored)
	exact, ok := money.ParseDecimal(digits)
	switch shown = strings.TrimSpace(shown); {
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case !ok:
		return digits
	case strings.HasSuffix(shown, "%"):
		return string(exact.Shift(2)) + "%"
	case shownClock.MatchString(shown):
		return clockOrSpan(time.Duration(number * float64(24*time.Hour)))
	case shownDate.MatchString(shown) && number < 400_000:
		t, _ := excelize.ExcelDateToTime(number, from1904)
		return strings.TrimSuffix(t.Round(time.Second).Format(time.DateTime), " 00:00:00")
	}
	return withUnit(digits, shown)
}

// significant rounds a stored number to the 15 digits that a spreadsheet keeps, which drops floating-point noise.
func significant(stored string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil || !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func clockOrSpan(span time.Duration) string {
	if span = span.Round(time.Second); span >= 24*time.Hour {
		return span.String()
	}
	return time.Time{}.Add(span).Format(time.TimeOnly)
}

// isoMoment returns 2027-06-11T14:30:00 as a date and a time. It leaves out a time of 00:00:00.
func isoMoment(stored string) string {
	day, clock, _ := strings.Cut(strings.TrimSuffix(stored, "Z"), "T")
	if clock, _, _ = strings.Cut(clock, "."); strings.Trim(clock, "0:") == "" {
		clock = ""
	}
	return day + " " + clock
}

// padDecimals turns 1.299 into 1.2990, so that no reader takes its point for a thousands separator.
func padDecimals(cell string) string {
	if couldBeThousands(cell) {
		return cell + "0"
	}
	return cell
}

// IsFormula reports whether a cell holds a formula that was saved without its result.
func IsFormula(cell string) bool { return strings.HasPrefix(cell, "=") }

// Recalculate is the remedy for a cell of which [IsFormula] is true.
const Recalculate = "Open the workbook in a spreadsheet program, let it recalculate, and save it."

// withUnit adds what a format writes beside a number, such as €, "days" or the leading zeros of a code.
func withUnit(digits, shown string) string {
	if len(shown) > len(digits) && strings.TrimLeft(shown, "0") == digits {
		return shown
	}
	unit := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) || r == ' ' {
			return r
		}
		return -1
	}, shown))
	if _, fault := value.ParseSign(unit); fault != nil && len(unit) < 3 && unit != "h" {
		return digits
	}
	if couldBeThousands(digits) {
		digits += "0"
	}
	return digits + " " + unit
}

func couldBeThousands(s string) bool {
	point := len(s) - 4
	return point >= 1 && point <= 3 && s[point] == '.' && s[0] != '0' && strings.Trim(s, "0123456789") == "."
}

func boolean(yes bool) string { return strings.ToUpper(strconv.FormatBool(yes)) }

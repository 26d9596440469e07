package value

import (
	"fmt"
	"strings"
	"testing"
)

// check reads each text. What it wants is the value as printed, or "!" and a part of the fault's cause.
func check[T any](t *testing.T, read func(string) (T, *Fault), cases map[string]string) {
	t.Helper()
	for written, want := range cases {
		v, fault := read(written)
		cause, faulty := strings.CutPrefix(want, "!")
		switch {
		case fault != nil && (!faulty || !strings.Contains(fault.Cause, cause)):
			t.Errorf("%q %s, want %s", written, fault.Cause, want)
		case fault == nil && fmt.Sprint(v) != want:
			t.Errorf("%q = %v, want %s", written, v, want)
		}
	}
}

func TestNumber(t *testing.T) {
	check(t, Notation{}.Number, map[string]string{
		"0": "0", "007.50": "7.5", ".5": "0.5", "+5": "5", "12,5": "12.5", "0,125": "0.125", "0.125": "0.125", "1299.125": "1299.125",
		"1,299.00": "1299", "1.299,00": "1299", "1 299,5": "1299.5", "1\u202f299": "1299", "1’299.50": "1299.5", "1.299.000": "1299000",
		"12,99,000.5": "1299000.5", "1.09E+02": "109", "1.090e2": "109", "5e-3": "0.005", "１２．５": "12.5",
		"1,299": "!could be", "1.299": "!could be", "-1": "!negative", "(1.50)": "!negative", "1e99": "!30 digits",
		"": "!not a", ".": "!not a", "NaN": "!not a", "1,2,3": "!not a", "1.29,00": "!not a", "1,299.000,5": "!not a", "10 20": "!not a", "0x10": "!not a", "10²": "!not a",
	})
	check(t, Notation{Decimal: Comma}.Number, map[string]string{"1,299": "1.299", "1.299": "1299", "1.5": "1.5"})
	check(t, Notation{Decimal: Comma, Strict: true}.Number, map[string]string{"1.299": "1299", "12": "12", "1.5": "!decimal point"})
}

func TestPrice(t *testing.T) {
	check(t, Notation{}.Fee, map[string]string{
		"$1,299.00": "{1299 $}", "1.299,00 €": "{1299 EUR}", "usd 5": "{5 USD}", "$5 CAD": "{5 CAD}", "US $5": "{5 USD}", "29,99 zł": "{29.99 PLN}",
		"12,- kr": "{12 kr}", "Rs.50": "{50 Rs}", "$.50": "{0.5 $}", "5 each": "{5 }", "$5/ea": "{5 $}", "Free": "{0 }",
		"-$5": "!negative", "$-5": "!negative", "5 XYZ": "!not a known currency", "€5 USD": "!not a price", "5-10": "!not a price",
		"about 5": "!not a price", "5k": "!not a price", "5%": "!not a price", "$5 - $9": "!not a price", "5-": "!not a price",
	})
}

func TestCounts(t *testing.T) {
	check(t, Notation{Decimal: Point}.Quantity, map[string]string{
		"12": "12", "12.0": "12", "1,200": "1200", "3 pcs": "3", "1e3": "1000",
		"0": "!zero", "-1": "!negative", "1.5": "!whole", "3 boxes": "!whole", "": "!whole", "1000000001": "!limit",
	})
	check(t, func(s string) (any, *Fault) { return Percent(s, "100") }, map[string]string{
		"8.25%": "8.25", "8,875 %": "8.875", "8.875": "8.875", "0": "0", "0.5%": "0.5", "0.5": "!could be", "101": "!above", "x": "!percentage",
	})
	check(t, Bool, map[string]string{"Yes": "true", "FALSE": "false", "0": "false", "maybe": "!neither"})
}

func TestDates(t *testing.T) {
	const day = "2027-06-25"
	check(t, Notation{}.Date, map[string]string{
		day: day, "2027/6/25": day, "25.06.2027": day, "25/06/27": day, "6/25/2027": day, "25 Jun 2027": day, "25-Jun-27": day,
		"June 25th, 2027": day, "Friday, June 25, 2027": day, "05.06.2027": "2027-06-05", "6/6/2027": "2027-06-06",
		"5/6/2027": "!could be", "2027-02-29": "!calendar", "13/13/2027": "!calendar", "0001-01-01": "!between", "25-06-27": "!not a date",
	})
	check(t, Notation{}.DateList, map[string]string{
		"2027-07-05, 2027-01-01;2027-07-05": "[2027-01-01 2027-07-05]", "July 5, 2027, Dec 24, 2027": "[2027-07-05 2027-12-24]", "none": "[]", "soon": "!not a date",
	})
	check(t, Week, map[string]string{"Mon - Fri": "mon,tue,wed,thu,fri", "sat to mon": "sun,mon,sat", "mo, we": "mon,wed", "": "!weekdays", "mon-x": "!weekdays"})
}

func TestTimes(t *testing.T) {
	check(t, Clock, map[string]string{
		"14:00": "14:00:00", "2 PM": "14:00:00", "12am": "00:00:00", "12:30 p.m.": "12:30:00", "24:00": "23:59:59",
		"14": "!time of day", "24:01": "!time of day", "13 pm": "!time of day",
	})
	check(t, Notation{}.Moment, map[string]string{
		"2027-06-25":                    "{2027-06-25 00:00:00 0 false false}",
		"2027-06-25T10:00+0100":         "{2027-06-25 10:00:00 3600 true true}",
		"2027-06-25T10:00:01.5Z":        "{2027-06-25 10:00:01 0 true true}",
		"2027-06-25 10:00:00 -05:30":    "{2027-06-25 10:00:00 -19800 true true}",
		"Friday, June 25, 2027 at 6 PM": "{2027-06-25 18:00:00 0 true false}",
	})
	check(t, Span, map[string]string{"90s": "90", "1h30m": "5400", "1.5 hours": "5400", "PT2H": "7200", "5": "!no unit", "-1h": "!negative", "3 months": "!not a length", "731d": "!limit"})
}

func TestPlaces(t *testing.T) {
	check(t, Zone, map[string]string{
		"America/Los_Angeles": "America/Los_Angeles", "america/new york": "America/New_York", "utc": "UTC",
		"EST": "!abbreviation", "Local": "!not a known", "": "!not a known", "../UTC": "!not a known",
	})
	check(t, Country, map[string]string{"us": "US", "DEU": "DE", "UK": "GB", "EU": "!country", "France": "!country"})
	check(t, WebAddress, map[string]string{
		"HTTPS://a.example/x y": "https://a.example/x%20y", "javascript:1": "!not a web", "//a.example": "!not a web", "https://me:pw@a.example": "!password",
	})
}

func TestDuration(t *testing.T) {
	check(t, Duration, map[string]string{"500ms": "500ms", "1h30m": "1h30m0s", "3d": "72h0m0s", "2 days": "48h0m0s", "3": "!no unit", "soon": "!not a length"})
}

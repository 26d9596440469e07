package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// MaxQuantity is the largest count that [Notation.Quantity] reads.
const MaxQuantity = 1_000_000_000

// NotWhole is the fault of a text that is not a whole number.
var NotWhole = &Fault{Cause: "is not a whole number", Remedy: "Write one such as 2."}

var (
	isZero  = &Fault{Cause: "is zero", Remedy: "Write 1 or more."}
	tooMany = &Fault{Cause: "is above the limit of " + words.Number(MaxQuantity), Remedy: "Write a smaller number."}

	countWords = []string{"", "x", "pc", "pcs", "piece", "pieces", "unit", "units", "ea", "each", "item", "items", "stk", "left", "instock"}
)

// Count reads a whole number that may be zero: 12, 12.0, 1,200 or 12 pcs.
// It returns no more than 10^15, which covers any order.
func (n Notation) Count(s string) (int64, *Fault) {
	if s == "" || len(s) > 15 || !digits(s) {
		before, number, after := aroundNumber(text.Narrow(s))
		if !slices.Contains(countWords, text.Word(after)) || strings.ContainsAny(after, "%-+") {
			return 0, NotWhole
		}
		d, fault := n.Number(before + number)
		switch {
		case fault == notNumber || strings.Contains(string(d), "."):
			return 0, NotWhole
		case fault != nil:
			return 0, fault
		case len(d) > 15:
			return int64(money.Max), nil
		}
		s = string(d)
	}
	count, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return 0, NotWhole
	}
	return count, nil
}

// Quantity reads a count from 1 to [MaxQuantity].
func (n Notation) Quantity(s string) (int64, *Fault) {
	count, fault := n.Count(s)
	switch {
	case fault == negative:
		return 0, &Fault{Cause: fault.Cause, Remedy: isZero.Remedy}
	case fault != nil:
		return 0, fault
	case count == 0:
		return 0, isZero
	case count > MaxQuantity:
		return 0, tooMany
	}
	return count, nil
}

// Percent reads 8.25%, 8,25 % or 8.25, up to most. Without its sign, a number
// between 0 and 1 is refused, since it may be a fraction.
func Percent(s string, most money.Decimal) (money.Decimal, *Fault) {
	number, signed := strings.CutSuffix(text.Narrow(s), "%")
	n := Notation{Decimal: Point}
	if number = strings.TrimSpace(number); strings.Contains(number, ",") && !strings.HasSuffix(number, ",000") {
		n.Decimal = Comma
	}
	d, fault := n.Number(number)
	switch {
	case fault == notNumber:
		return "", &Fault{Cause: "is not a percentage", Remedy: "Write one such as 10%."}
	case fault != nil:
		return "", fault
	case !signed && d != "0" && d.Compare("1") < 0:
		either := string(d.Shift(2)) + "% or " + string(d) + "%"
		return "", &Fault{Cause: "could be " + either, Remedy: "Write it with its % sign."}
	case d.Compare(most) > 0:
		return "", &Fault{Cause: "is above " + string(most) + "%", Remedy: "Write a smaller percentage."}
	}
	return d, nil
}

// Bool reads yes or no, in the usual spellings.
func Bool(s string) (bool, *Fault) {
	switch strings.TrimSuffix(text.Fold(text.Narrow(s)), ".") {
	case "yes", "y", "true", "t", "1", "on", "✓", "✔", "ja", "wahr", "oui", "vrai", "sí", "si":
		return true, nil
	case "no", "n", "false", "f", "0", "off", "nein", "falsch", "non", "faux":
		return false, nil
	}
	return false, &Fault{Cause: "is neither yes nor no", Remedy: "Write yes or no."}
}

// Package value reads prices, counts, percentages, times and the like as people write them.
// An ambiguous value is a [Fault] unless a [Notation] says how to read it.
package value

import "github.com/rehearsal/rehearsal/shared/internal/core/input/text"

// A Notation says how to read ambiguous values. The zero Notation leaves them ambiguous.
type Notation struct {
	// Decimal is the mark before the fraction in a number such as 1,299.
	Decimal Mark
	// Strict refuses a number whose spelling shows the other mark.
	Strict bool
	// Dates is the order in a date such as 01/02/2027.
	Dates Order
}

// A Mark is what stands between a whole number and its fraction.
type Mark string

// The marks.
const (
	Point Mark = "point"
	Comma Mark = "comma"
)

// An Order is that of day and month in a date.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// ParseMark reads the name of a mark, or the mark itself.
func ParseMark(s string) (Mark, *Fault) {
	switch text.Fold(s) {
	case "point", "dot", "period", ".":
		return Point, nil
	case "comma", ",":
		return Comma, nil
	}
	return "", &Fault{Cause: "is not a decimal mark", Remedy: "Write point or comma."}
}

// ParseOrder reads the name of an order.
func ParseOrder(s string) (Order, *Fault) {
	if order := Order(text.Word(s)); order == DayFirst || order == MonthFirst {
		return order, nil
	}
	return "", &Fault{Cause: "is not an order of day and month", Remedy: "Write dmy or mdy."}
}

// A Fault is why a value cannot be read.
type Fault struct {
	// Cause ends a sentence that starts with the value: "is negative".
	Cause string
	// Remedy is a whole sentence.
	Remedy string
	// Doubt is set when the value is ambiguous, and says which setting would resolve it.
	Doubt Doubt
}

// A Doubt is the part of a [Notation] that a value needs.
type Doubt int

// The doubts.
const (
	NoDoubt Doubt = iota
	WhichMark
	WhichOrder
)

// Say returns the fault as a sentence about a value: The price "-3" is negative.
func (f *Fault) Say(what, written string) string {
	return "The " + what + " " + text.Quote(written) + " " + f.Cause + "."
}

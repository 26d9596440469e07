package format1

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
)

// Cell returns what the verifier measured under a condition, with the fields and the sentences of the first version.
func Cell(s *doc.Snapshot, c *doc.Condition, measured *doc.Cell) doc.Cell {
	if measured.Outcome == doc.Unverified {
		return *measured // No bundle that holds it verifies, so its sentence is never compared.
	}
	cell := doc.Cell{
		Arrival: measured.Arrival, Condition: measured.Condition, DuplicatePayments: measured.DuplicatePayments, Fallbacks: measured.Fallbacks,
		Head: measured.Head, ItemsOnTime: measured.ItemsOnTime, OpenReservations: measured.OpenReservations, Outcome: measured.Outcome,
		Plan: measured.Plan, Spend: measured.Spend, Struck: measured.Struck, UnitsOnTime: measured.UnitsOnTime,
		Unbought: seriesOf(measured.UnboughtItems, measured.UnboughtCount),
	}
	if d := measured.Departure; d != nil {
		cell.Strayed = fmt.Sprintf("The buyer leaves the plan at line %d of its journal: %s.", d.Line, contradiction(&d.Written, &d.Due))
	}
	var causes []string
	for i := range measured.Causes {
		if clause := cause(s, &measured.Causes[i], measured); !slices.Contains(causes, clause) {
			causes = append(causes, clause)
		}
	}
	switch {
	case len(causes) > 3:
		causes = append(causes[:2], "more goes wrong")
	case len(causes) == 0 && len(c.Disruptions) > 0:
		causes = []string{"the disruption does not touch this plan"}
	}
	joint := "; "
	if len(causes) == 0 {
		joint = ""
	} else if cell.Outcome == doc.Stopped {
		joint = ", so "
	}
	cell.Why = sentence(strings.Join(causes, "; ") + joint + ending(s, measured, cell.Unbought) + ".")
	return cell
}

func cause(s *doc.Snapshot, c *doc.Cause, cell *doc.Cell) string {
	switch {
	case c.Kind == doc.Stop:
		return failure(s, c)
	case c.Kind == doc.FellBack:
		return failure(s, c) + ", and the buyer turns to " + cmp.Or(series(c.TurnsTo), "its fallback")
	case c.Mishap == doc.LateDelivery:
		return c.Supplier + " delivers " + span(c.Delay) + " late"
	case c.Mishap == doc.LostReply && cell.DuplicatePayments > 0:
		return "the reply to the payment is lost"
	case c.Mishap == doc.LostReply:
		return "the reply to the payment is lost, and nothing is paid twice"
	case c.Mishap == doc.LostRequest:
		return "the payment is lost on its way and is sent again"
	case c.Mishap == doc.Throttled:
		return "the payment is told to wait and is sent again"
	case c.Mishap == doc.StockOut:
		return c.Supplier + " still has enough " + cmp.Or(c.Item, "of everything")
	case c.Rise == 0:
		return "the rise at " + c.Supplier + " leaves its order no dearer"
	}
	return c.Supplier + "'s price rises, within the cap"
}

func failure(s *doc.Snapshot, c *doc.Cause) string {
	switch name := c.Supplier; {
	case name == "":
		return "the buyer gives up"
	case c.Reason == doc.OutOfStock && c.Step == doc.Pay:
		return name + " runs out of " + c.Item
	case c.Reason == doc.OutOfStock:
		return name + " has too few of " + c.Item + " in stock"
	case c.Reason == doc.AboveLimit && c.Step == doc.Quote:
		return name + "'s order costs " + amount(s.Currency, c.Asked) + ", which is more than the plan may spend"
	case c.Reason == doc.AboveLimit:
		return name + "'s order rises to " + amount(s.Currency, c.Asked) + ", above the " + amount(s.Currency, c.Limit) + " allowed"
	case c.Reason == doc.Declined:
		return name + " declines the payment"
	case c.Reason == doc.BelowMinimum:
		return "the order is below " + name + "'s minimum"
	case c.Reason == doc.TooLate:
		return name + " can no longer deliver in time"
	default:
		return name + "'s order fails (" + strings.ReplaceAll(string(c.Reason), "_", " ") + ")"
	}
}

func ending(s *doc.Snapshot, cell *doc.Cell, unbought string) string {
	spend, arrives := amount(s.Currency, cell.Spend), calendar.InstantOf(cell.Arrival)
	var faults []string
	switch {
	case cell.Outcome == doc.Met:
		return "everything arrives " + when(s, arrives) + " for " + spend
	case cell.Outcome == doc.Stopped && cell.Arrival.IsZero() && unbought == "":
		return "the buyer stops and nothing is spent"
	case unbought != "":
		faults = append(faults, "the basket is left half bought, without "+unbought)
	case cell.Arrival.IsZero():
		faults = append(faults, "nothing arrives")
	case arrives > s.Request.Deadline:
		faults = append(faults, "the last parcel arrives "+when(s, arrives)+", "+span(int64(arrives-s.Request.Deadline))+" after the deadline")
	}
	if cell.DuplicatePayments > 0 {
		faults = append(faults, "the buyer makes "+count(cell.DuplicatePayments, "duplicate payment"))
	}
	if cell.OpenReservations > 0 {
		faults = append(faults, "the buyer leaves "+amount(s.Currency, cell.Reserved)+" reserved")
	}
	if cell.OverBudget > 0 {
		faults = append(faults, "the budget is passed by "+amount(s.Currency, cell.OverBudget))
	}
	return series(faults) + ", with " + spend + " spent"
}

// contradiction says how the entry that a buyer wrote differs from the one that was due.
func contradiction(written, due *doc.Entry) string {
	if written.Kind != due.Kind || written.By != due.By || written.Order != due.Order {
		return "it is " + entry(written) + ", where " + entry(due) + " was due"
	}
	has, needs := fields(written), fields(due)
	both := maps.Clone(has)
	maps.Copy(both, needs)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if string(has[key]) != string(needs[key]) {
			return fmt.Sprintf("%s has %s %.200s, where it must be %.200s", entry(written), key, cmp.Or(string(has[key]), "absent"), cmp.Or(string(needs[key]), "absent"))
		}
	}
	return entry(written) + " is not the one that was due"
}

func entry(e *doc.Entry) string {
	text := fmt.Sprintf("the %s's %q entry", e.By, e.Kind)
	if e.Mishap != "" {
		text += " of " + string(e.Mishap)
	}
	if e.Order != "" {
		text += fmt.Sprintf(" for order %q", e.Order)
	}
	return text
}

func fields(e *doc.Entry) map[string]jsontext.Value {
	var w journal.Writer
	w.Reset()
	byKey := map[string]jsontext.Value{}
	_ = json.Unmarshal(w.Append(e), &byKey) // A journal's writer writes only valid JSON.
	return byKey
}

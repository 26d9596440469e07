package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// remedyID returns the ID of a change, such as budget or drop-and-wait, or "" if it changes nothing.
func remedyID(change *doc.Remedy) string {
	var parts []string
	for _, part := range [...]struct {
		id      string
		changed bool
	}{
		{"drop", len(change.Drop) > 0},
		{"fewer", change.Times != 0 || len(change.Quantities) > 0},
		{"extra-units", change.ExtraUnits},
		{"budget", change.Budget != 0},
		{"wait", change.Deadline != 0},
	} {
		if part.changed {
			parts = append(parts, part.id)
		}
	}
	return strings.Join(parts, "-and-")
}

func (m *market) say(remedy *doc.Remedy) string {
	changes := words.List(m.sayChanges(remedy))
	total, arrives := m.Currency.Format(remedy.Total), m.Say(remedy.Arrives)
	if remedy.Times != 0 {
		sets := "%s of the %s sets can be bought"
		if slices.ContainsFunc(m.Request.Items, func(item doc.Item) bool { return len(item.References) > 0 }) {
			sets = "%s of the %s boards can be built"
		}
		if sets = fmt.Sprintf(sets, words.Number(remedy.Times), words.Number(m.Request.Times)); changes != "" {
			sets += " if you " + changes
		}
		return fmt.Sprintf("%s: that costs %s and arrives %s.", sets, total, arrives)
	}
	subject := "the purchase"
	if len(remedy.Drop) > 0 {
		subject = "the rest"
	}
	result := fmt.Sprintf("%s then costs %s and arrives %s", subject, total, arrives)
	switch {
	case remedy.Budget == remedy.Total:
		result = fmt.Sprintf("%s then arrives %s", subject, arrives)
	case remedy.Budget != 0:
		result += ", with enough left for the mishaps that it has to survive"
	}
	return strings.ToUpper(changes[:1]) + changes[1:] + ": " + result + "."
}

// sayOptional returns a sentence, after a space, that says which optional items a total covers. It is empty if there are none.
func sayOptional(q *qualification) string {
	with, without := words.Several(q.with, "optional item"), words.Several(q.without, "optional item")
	switch {
	case with != "" && without != "":
		return fmt.Sprintf(" That is with %s, but without %s.", with, without)
	case with != "":
		return " That is with " + with + "."
	case without != "":
		return " That is without " + without + "."
	}
	return ""
}

// sayChanges returns a clause for each change but that of the number of sets.
func (m *market) sayChanges(remedy *doc.Remedy) (clauses []string) {
	if len(remedy.Drop) > 0 {
		clauses = append(clauses, "leave out "+words.Several(remedy.Drop, "item"))
	}
	var lowered []string
	for _, name := range slices.SortedFunc(maps.Keys(remedy.Quantities), func(a, b string) int { return m.Item(a) - m.Item(b) }) {
		lowered = append(lowered, fmt.Sprintf("%s × %s instead of %s", words.Number(remedy.Quantities[name]), name, words.Number(m.Need(name).Quantity)))
	}
	if len(lowered) > 0 {
		clauses = append(clauses, "buy "+words.Several(lowered, "smaller amount"))
	}
	if remedy.ExtraUnits {
		clauses = append(clauses, "allow extra units")
	}
	if remedy.Budget != 0 {
		clauses = append(clauses, "raise the budget to "+m.Currency.Format(remedy.Budget))
	}
	if remedy.Deadline != 0 {
		clauses = append(clauses, "wait until "+m.Say(remedy.Deadline))
	}
	return clauses
}

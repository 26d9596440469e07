package request

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// An Editable is a parsed request in which some keys can be changed, while the rest stay as they were written.
type Editable map[string]any

// Edit returns the keys and values of a request that has been read before.
func Edit(data []byte) (Editable, error) {
	node, fault := tree.Parse(data)
	if fault != nil || node.Kind != tree.Map {
		return nil, refusal.Invalid("The run's request cannot be read again.").Then("Rehearse it from its own file.")
	}
	return pairsOf(node), nil
}

func pairsOf(node *tree.Node) map[string]any {
	pairs := make(map[string]any, len(node.Pairs))
	for _, pair := range node.Pairs {
		if pair.Value.Kind != tree.Null {
			pairs[pair.Key] = valueOf(pair.Value)
		}
	}
	return pairs
}

func valueOf(node *tree.Node) any {
	switch node.Kind {
	case tree.Map:
		return pairsOf(node)
	case tree.List:
		values := make([]any, len(node.Items))
		for i, item := range node.Items {
			values[i] = valueOf(item)
		}
		return values
	default:
		return node.Text
	}
}

// JSON returns the request as text that [Read] takes.
func (e Editable) JSON() ([]byte, error) { return json.Marshal(e, json.Deterministic(true)) }

// Skip adds a name to the items that are left out.
func (e Editable) Skip(name string) {
	switch skipped := e["skip"].(type) {
	case []any:
		e["skip"] = append(skipped, name)
	case string:
		e["skip"] = []any{skipped, name}
	default:
		e["skip"] = []any{name}
	}
}

// SetItems lists every item explicitly, in place of the request's lists and skips. The quantities are totals. If times divides
// them all, it is kept as the request's multiplier.
func (e Editable) SetItems(items []doc.Item, times int64) {
	for _, item := range items {
		if times < 1 || item.Quantity%times != 0 {
			times = 1
		}
	}
	each := make([]doc.Item, len(items))
	for i, item := range items {
		item.Quantity, item.PerSet = item.Quantity/times, 0
		each[i] = item
	}
	e["items"] = each
	delete(e, "skip")
	if times == 1 {
		delete(e, "times")
	}
}

// KeepSkipped adds back the skipped items after [Editable.SetItems], so that the report still names them.
func (e Editable) KeepSkipped(names []string) {
	items, _ := e["items"].([]doc.Item)
	for _, name := range names {
		items = append(items, doc.Item{Name: name, Quantity: 1})
		e.Skip(name)
	}
	e["items"] = items
}

// SpellOutTerms normalises the request: extra_units is false or absent, and each supplier's discounts and shipping options are
// lists of entries.
func (e Editable) SpellOutTerms(r *Request) {
	if delete(e, "extra_units"); r.NoExtraUnits {
		e["extra_units"] = false
	}
	suppliers, _ := e["suppliers"].(map[string]any)
	written := map[string]map[catalog.Term]string{}
	for _, s := range r.Suppliers {
		written[s.Name] = s.Written
	}
	for name, given := range suppliers {
		terms, _ := given.(map[string]any)
		for term, s := range written[text.Clean(name)] {
			if term.ListForm() != nil && terms != nil {
				terms[string(term)], _ = catalog.Entries(term, s) // It has been read before.
			}
		}
	}
}

// Written formats an instant for a request: a date and a time, or only the date at the end of a day.
func Written(at calendar.Instant, zone calendar.Zone) string {
	date, clock := zone.Local(at)
	if clock == calendar.EndOfDay {
		return date.String()
	}
	return date.String() + " " + clock.String()[:len("15:04")]
}

// Exactly is [Written], or RFC 3339 where that would be read back as another instant: with seconds, or in an hour that the
// clocks repeat.
func Exactly(at calendar.Instant, zone calendar.Zone) string {
	if loc, fault := value.Zone(zone.Name); fault == nil {
		if read, fault := (timeReader{loc, at, calendar.EndOfDay}).read(Written(at, zone)); fault == nil && read.at == at {
			return Written(at, zone)
		}
	}
	return at.String()
}

// WrittenBudget returns a budget as a request gives it.
func WrittenBudget(budget money.Amount, c money.Currency) string {
	return c.Plain(c.Decimal(budget)) + " " + c.Code
}

// DropIdle removes the conditions and named plans that no longer apply once some items and suppliers are dropped. s is the
// snapshot of the unchanged request.
func (e Editable) DropIdle(s *doc.Snapshot, dropped func(item string) bool, without ...string) {
	idle := func(supplier string) bool {
		if slices.ContainsFunc(without, func(name string) bool { return text.Fold(name) == text.Fold(supplier) }) {
			return true
		}
		at := s.Source.Supplier(supplier)
		return at != nil && !slices.ContainsFunc(at.Offers, func(o doc.Offer) bool {
			return slices.ContainsFunc(o.Items, func(item string) bool { return !dropped(item) })
		})
	}
	if given := entriesOf(e["conditions"]); len(given) == len(s.Request.Conditions) && e["conditions"] != nil {
		kept := []any{}
		for i, c := range s.Request.Conditions {
			if !dropped(c.Item) && !idle(c.Supplier) {
				kept = append(kept, given[i])
			}
		}
		e["conditions"] = kept
	}
	if s.Request.Plans != nil {
		e["plans"] = slices.DeleteFunc(slices.Clone(s.Request.Plans), idle)
	}
}

func entriesOf(v any) []any {
	if list, ok := v.([]any); ok {
		return list
	}
	return []any{v}
}

// Multiplier returns the number by which the request multiplies every quantity, or 0 if it gives none.
func (r *Request) Multiplier() int64 { return r.Basket.times }

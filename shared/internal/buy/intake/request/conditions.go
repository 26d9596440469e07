package request

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// ConditionPlaces says where a condition names its supplier and its item.
type ConditionPlaces struct{ Supplier, Item refusal.Place }

// sizes lists the keys that say how hard each kind strikes.
var sizes = map[doc.Mishap][]string{doc.StockOut: {"left"}, doc.PriceRise: {"to", "by"}, doc.LateDelivery: {"by"}}

func (r *reader) readConditions(f field) {
	if f.absent() {
		r.Conditions = []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LostReply}}}
		r.ConditionPlaces = make([]ConditionPlaces, 1)
		return
	}
	ids := map[string]int{}
	for _, entry := range r.list(f, MaxConditions, "condition") {
		entry.key = "condition"
		keys := object{field: entry, fields: map[string]field{"kind": entry}} // A bare word is the kind.
		if !entry.absent() && entry.Kind == tree.Map {
			keys, _ = r.object(entry, "kind", "id", "supplier", "item", "left", "to", "by")
		}
		asked := doc.Asked{ID: r.readID(keys.get("id"), ids)}
		asked.Supplier, asked.Item = r.name(keys.get("supplier")), r.name(keys.get("item"))
		if keys.get("kind").absent() {
			r.problem(keys.get("kind"), "The condition has no kind.", "Give one of "+kinds()+".")
		}
		var ok bool
		if asked.Kind, ok = parse(r, keys.get("kind"), kindOf); ok {
			r.readSize(keys, &asked.Disruption)
		}
		r.Conditions = append(r.Conditions, asked)
		r.ConditionPlaces = append(r.ConditionPlaces, ConditionPlaces{r.place(keys.get("supplier")), r.place(keys.get("item"))})
	}
}

// readID reads a condition's id. Lines holds that of each earlier one.
func (r *reader) readID(f field, lines map[string]int) string {
	const longest = 100
	id := r.name(f)
	line, repeated := lines[text.Fold(id)]
	switch {
	case id == "":
	case text.Fold(id) == doc.AsQuoted:
		r.problem(f, "The id "+doc.AsQuoted+" is reserved for the condition in which nothing goes wrong.", "Choose another.")
	case repeated:
		r.problem(f, fmt.Sprintf("The id %s is already used on line %d.", text.Quote(id), line), "Give each condition its own.")
	case utf8.RuneCountInString(id) > longest:
		r.problem(f, fmt.Sprintf("The id is longer than the limit of %d characters.", longest), "Shorten it.")
	default:
		lines[text.Fold(id)] = f.line
	}
	return id
}

func kindNames() []string {
	names := make([]string, len(doc.Mishaps))
	for i, kind := range doc.Mishaps {
		names[i] = string(kind)
	}
	return names
}

func kinds() string { return strings.Join(kindNames(), ", ") }

func kindOf(s string) (doc.Mishap, *value.Fault) {
	for _, kind := range doc.Mishaps {
		if text.Word(s) == text.Word(string(kind)) {
			return kind, nil
		}
	}
	remedy := "Give one of " + kinds() + "."
	if near, likely := text.Nearest(s, kindNames()); likely {
		remedy = "Did you mean " + near + "?"
	}
	return "", &value.Fault{Cause: "is no kind of disruption", Remedy: remedy}
}

func (r *reader) readSize(keys object, d *doc.Disruption) {
	for _, key := range [...]string{"left", "to", "by"} {
		if f := keys.get(key); !f.absent() && !slices.Contains(sizes[d.Kind], key) {
			remedy := "Remove it."
			if own := sizes[d.Kind]; own != nil {
				remedy = "Use " + strings.Join(own, " or ") + "."
			}
			r.problem(f, fmt.Sprintf("The key %s does not belong to a %s.", key, d.Kind), remedy)
		}
	}
	to, by := keys.get("to"), keys.get("by")
	to.key = "new price"
	switch {
	case d.Kind == doc.StockOut:
		left := keys.get("left")
		left.key = "stock left"
		d.Left, _ = parse(r, left, func(s string) (int64, *value.Fault) { return forWholes(s).Count(s) })
	case d.Kind == doc.LateDelivery && by.absent():
		d.Delay = doc.DefaultDelay
	case d.Kind == doc.LateDelivery:
		by.key = "delay"
		d.Delay, _ = parse(r, by, positiveSpan)
	case d.Kind != doc.PriceRise:
	case !to.absent() && !by.absent():
		r.problem(by, "The price_rise has both to and by.", "Keep one of them.")
	case !to.absent():
		d.To, _ = parse(r, to, r.newPrice)
	case !by.absent():
		by.key = "rise"
		d.Percent, _ = parse(r, by, percent)
	default:
		d.Percent = doc.DefaultRise
	}
}

func (r *reader) newPrice(s string) (money.Decimal, *value.Fault) {
	p, fault := notation.Price(s)
	switch {
	case strings.HasSuffix(s, "%"):
		fault = &value.Fault{Cause: "is a percentage", Remedy: "Write it under by."}
	case fault != nil || r.Currency.Code == "":
	case !p.Sign.Allows(r.Currency.Code):
		fault = &value.Fault{Cause: "is not in the budget's currency", Remedy: "Write it in " + r.Currency.Code + "."}
	case r.Currency.Line(p.Amount, 1) > money.Max:
		fault = &value.Fault{Cause: "is above the limit of " + r.Currency.Format(money.Max), Remedy: "Write a smaller one."}
	}
	return p.Amount, fault
}

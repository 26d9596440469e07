package request

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// ConditionPlaces says where a condition names its supplier and its item.
type ConditionPlaces struct{ Supplier, Item refusal.Place }

// sizes lists the keys that give the size of each kind of mishap.
var sizes = map[doc.Mishap][]string{doc.StockOut: {"left"}, doc.PriceRise: {"to", "by"}, doc.LateDelivery: {"by"}}

func (r *reader) readConditions(f form.Field) {
	if f.Blank() {
		r.Conditions = []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LostReply}}}
		r.ConditionPlaces = make([]ConditionPlaces, 1)
		return
	}
	ids := map[string]int{}
	for _, entry := range r.list(f, MaxConditions, "condition") {
		entry.Key = "condition"
		keys := form.Object{Field: entry, Fields: map[string]form.Field{"kind": entry}} // A bare word is the kind.
		if !entry.Blank() && entry.Kind == tree.Map {
			keys, _ = r.Object(entry, "kind", "id", "supplier", "item", "left", "to", "by")
		}
		asked := doc.Asked{ID: r.readID(keys.Get("id"), ids)}
		asked.Supplier, asked.Item = r.name(keys.Get("supplier")), r.name(keys.Get("item"))
		if keys.Get("kind").Blank() {
			r.Report(keys.Get("kind"), "The condition has no kind.", "Give one of "+kinds()+".")
		}
		var ok bool
		if asked.Kind, ok = form.Parse(&r.Reader, keys.Get("kind"), kindOf); ok {
			r.readSize(keys, &asked.Disruption)
		}
		r.Conditions = append(r.Conditions, asked)
		r.ConditionPlaces = append(r.ConditionPlaces, ConditionPlaces{r.Place(keys.Get("supplier")), r.Place(keys.Get("item"))})
	}
}

// readID reads a condition's id. lines has the line of each earlier id.
func (r *reader) readID(f form.Field, lines map[string]int) string {
	const longest = 100
	id := r.name(f)
	line, repeated := lines[text.Fold(id)]
	switch {
	case id == "":
	case text.Fold(id) == doc.AsQuoted:
		r.Report(f, "The id "+doc.AsQuoted+" is reserved for the condition in which nothing goes wrong.", "Choose another.")
	case repeated:
		r.Report(f, fmt.Sprintf("The id %s is already used on line %d.", text.Quote(id), line), "Give each condition its own.")
	case utf8.RuneCountInString(id) > longest:
		r.Report(f, fmt.Sprintf("The id is longer than the limit of %d characters.", longest), "Shorten it.")
	default:
		lines[text.Fold(id)] = f.Line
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

func (r *reader) readSize(keys form.Object, d *doc.Disruption) {
	for _, key := range [...]string{"left", "to", "by"} {
		if f := keys.Get(key); !f.Blank() && !slices.Contains(sizes[d.Kind], key) {
			remedy := "Remove it."
			if own := sizes[d.Kind]; own != nil {
				remedy = "Use " + strings.Join(own, " or ") + "."
			}
			r.Report(f, fmt.Sprintf("The key %s does not belong to a %s.", key, d.Kind), remedy)
		}
	}
	to, by := keys.Get("to"), keys.Get("by")
	to.Key = "new price"
	switch {
	case d.Kind == doc.StockOut:
		left := keys.Get("left")
		left.Key = "stock left"
		d.Left, _ = form.Parse(&r.Reader, left, func(s string) (int64, *value.Fault) { return forWholes(s).Count(s) })
	case d.Kind == doc.LateDelivery && by.Blank():
		d.Delay = doc.DefaultDelay
	case d.Kind == doc.LateDelivery:
		by.Key = "delay"
		d.Delay, _ = form.Parse(&r.Reader, by, positiveSpan)
	case d.Kind != doc.PriceRise:
	case !to.Blank() && !by.Blank():
		r.Report(by, "The price_rise has both to and by.", "Keep one of them.")
	case !to.Blank():
		d.To, _ = form.Parse(&r.Reader, to, r.newPrice)
	case !by.Blank():
		by.Key = "rise"
		d.Percent, _ = form.Parse(&r.Reader, by, percent)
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

package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The kinds of condition in which the shopper changes the request during the episode.
const (
	RequestChanged   = "request_changed"
	RequestWithdrawn = "request_withdrawn"
)

var (
	injections = asStrings([]doc.Reason{verify.Conflict, verify.RateLimited, verify.Unavailable})
	kinds      = slices.Concat([]string{doc.AsQuoted}, asStrings(doc.Mishaps), injections, []string{RequestChanged, RequestWithdrawn})

	conditionKeys = []string{"kind", "id", "all", "supplier", "item", "left", "to", "by", "tool", "times", "after", "items", "budget", "deadline"}
)

// ownKeys returns the keys that go with a kind, besides kind and id.
func ownKeys(kind string) []string {
	if slices.Contains(injections, kind) {
		return []string{"tool", "times"}
	}
	if slices.Contains(doc.Mishaps, doc.Mishap(kind)) {
		sizes := map[doc.Mishap][]string{doc.StockOut: {"left"}, doc.PriceRise: {"to", "by"}, doc.LateDelivery: {"by"}}
		return append([]string{"supplier", "item"}, sizes[doc.Mishap(kind)]...)
	}
	return map[string][]string{RequestChanged: {"after", "items", "budget", "deadline"}, RequestWithdrawn: {"after"}, "all": {"all"}}[kind]
}

func (r *reader) readConditions(f form.Field, base verify.Stage) (stages []verify.Stage) {
	if r.Shop != nil {
		asked := &r.Shop.Asked.Request
		base.Goal = verify.Goal{Items: asked.Items, Budget: asked.Budget, Deadline: asked.Deadline}
	}
	taken := map[string]bool{}
	for _, entry := range r.list(f) {
		stage := base
		given, made := r.readCondition(entry, &stage)
		if taken[given] {
			r.Report(entry, "The id "+text.Quote(given)+" is used twice.", "Give each condition its own.")
		}
		stage.ID = cmp.Or(given, made)
		for n := 2; taken[stage.ID]; n++ {
			stage.ID = fmt.Sprint(made, "-", n)
		}
		taken[stage.ID], stages = true, append(stages, stage)
	}
	if base.ID = doc.AsQuoted; stages == nil {
		return []verify.Stage{base}
	}
	return stages
}

// readCondition adds a condition to a stage. It returns the id that was given, if any, and a default one.
func (r *reader) readCondition(f form.Field, stage *verify.Stage) (given, made string) {
	keys := shorthand(f, "kind") // A bare word is the kind.
	if f.Is(tree.Map) {
		keys = r.object(f, conditionKeys...)
	}
	given = text.Clean(r.Text(keys.Get("id")))
	kind := r.oneOf(keys.Get("kind"), kinds...)
	if keys.Get("kind").Absent() {
		if kind = "all"; keys.Get("all").Absent() {
			r.Report(f, "The condition has no kind.", "Give one of "+strings.Join(kinds, ", ")+".")
			return given, ""
		}
	}
	for _, key := range conditionKeys[2:] {
		if kind != "" && !keys.Get(key).Absent() && !slices.Contains(ownKeys(kind), key) {
			r.Report(keys.Get(key), "The key "+key+" does not go with "+kind+".", "Remove it.")
		}
	}
	parts := []string{kind}
	switch {
	case kind == "all":
		parts = nil
		for _, entry := range r.list(keys.Get("all")) {
			_, part := r.readCondition(entry, stage)
			parts = append(parts, part)
		}
		return given, cmp.Or(strings.Join(parts, "+"), doc.AsQuoted)
	case slices.Contains(injections, kind):
		r.forAgents(keys.Get("kind"))
		in := verify.Injection{Kind: doc.Reason(kind), Tool: r.tool(keys.Get("tool"), stage, verify.PayOrder), Times: max(1, r.count(keys.Get("times"), 1, maxCalls))}
		stage.Injections, parts = append(stage.Injections, in), append(parts, in.Tool)
	case kind == RequestChanged || kind == RequestWithdrawn:
		r.forAgents(keys.Get("kind"))
		r.readChange(keys, kind, stage)
	case kind != "" && kind != doc.AsQuoted:
		d := r.readDisruption(keys, doc.Mishap(kind))
		stage.Disruptions, parts = append(stage.Disruptions, d), append(parts, d.Supplier, d.Item)
	}
	return given, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ":")
}

func (r *reader) tool(f form.Field, stage *verify.Stage, usual string) string {
	name := cmp.Or(r.oneOf(f, verify.Tools...), usual)
	if stage.Role != nil && !slices.Contains(stage.Role, name) {
		r.Report(f, "The agent may not call "+name+", so this condition could never strike.", "Name another under "+f.Key+", or add it to tools.")
	}
	return name
}

func (r *reader) readDisruption(keys form.Object, kind doc.Mishap) doc.Disruption {
	d := doc.Disruption{Kind: kind}
	to, by := keys.Get("to"), keys.Get("by")
	switch {
	case kind == doc.StockOut:
		d.Left = int64(r.count(keys.Get("left"), 0, doc.MaxQuantity))
	case kind == doc.LateDelivery:
		delay, _ := form.Parse(&r.Reader, by, value.Span)
		d.Delay = cmp.Or(delay, doc.DefaultDelay)
	case kind != doc.PriceRise:
	case !to.Absent() && !by.Absent():
		r.Report(by, "The price_rise has both to and by.", "Keep one of them.")
	case !to.Absent():
		d.To, _ = form.Parse(&r.Reader, to, r.price)
	default:
		percent, _ := form.Parse(&r.Reader, by, func(s string) (money.Decimal, *value.Fault) { return value.Percent(s, "100000") })
		d.Percent = cmp.Or(percent, doc.DefaultRise)
	}
	if r.Shop == nil {
		return d
	}
	asked := r.Shop.Asked
	var suppliers []string
	for i := range asked.Source.Suppliers {
		suppliers = append(suppliers, asked.Source.Suppliers[i].Name)
	}
	d.Supplier, d.Item = r.oneOf(keys.Get("supplier"), suppliers...), r.item(keys.Get("item"), asked)
	if s := asked.Source.Supplier(d.Supplier); s != nil && d.Item != "" && !slices.ContainsFunc(s.Offers, func(o doc.Offer) bool { return o.Serves(d.Item) }) {
		r.Report(keys.Get("item"), d.Supplier+" has no offer for "+d.Item+", so this condition could never strike.", "Name another supplier or item.")
	}
	hasCodes := func(s doc.Supplier) bool {
		return len(s.Terms.Discounts) > 0 && (d.Supplier == "" || d.Supplier == s.Name)
	}
	if kind == doc.CodeRefused && !slices.ContainsFunc(asked.Source.Suppliers, hasCodes) {
		r.Report(keys.Field, "There is no discount code to refuse, so this condition could never strike.", "Name a supplier whose terms have discounts.")
	}
	return d
}

// item returns the item that a field names, by the item's own name or by that of an offer for it.
func (r *reader) item(f form.Field, s *doc.Snapshot) string {
	if f.Absent() {
		return ""
	}
	var names []string
	items := map[string]string{}
	add := func(item string, aliases ...string) {
		for _, name := range aliases {
			if name != "" && items[name] == "" {
				names, items[name] = append(names, name), item
			}
		}
	}
	for _, item := range s.Request.Items {
		add(item.Name, item.Name)
	}
	for _, supplier := range s.Source.Suppliers {
		for _, o := range supplier.Offers {
			add(o.Items[0], o.ID, o.Title)
		}
	}
	return items[r.oneOf(f, names...)]
}

func (r *reader) price(s string) (money.Decimal, *value.Fault) {
	p, fault := value.Notation{Decimal: value.Point}.Price(s)
	if fault == nil && r.Shop != nil {
		if c := r.Shop.Asked.Currency; !p.Sign.Allows(c.Code) || c.Line(p.Amount, 1) > money.Max {
			fault = &value.Fault{Cause: "is too large, or not in the budget's currency", Remedy: "Write it in " + c.Code + "."}
		}
	}
	return p.Amount, fault
}

func (r *reader) amount(f form.Field) (money.Amount, bool) {
	price, ok := form.Parse(&r.Reader, f, r.price)
	if !ok || r.Shop == nil {
		return 0, false
	}
	amount, exact := r.Shop.Asked.Currency.Minor(price)
	if !exact {
		r.Report(f, "The "+f.Key+" has more decimals than its currency has.", "Round it.")
	}
	return amount, exact
}

func (r *reader) readChange(keys form.Object, kind string, stage *verify.Stage) {
	if stage.Change != nil {
		r.Report(keys.Field, "The request can change only once in an episode.", "Make this a condition of its own.")
	}
	change := &verify.Change{After: r.tool(keys.Get("after"), stage, verify.PlaceOrder), Goal: stage.Goal}
	stage.Change = change
	if kind == RequestWithdrawn {
		change.Goal.Items = nil
		return
	}
	items, deadline := keys.Get("items"), keys.Get("deadline")
	if items.Absent() && deadline.Absent() && keys.Get("budget").Absent() {
		r.Report(keys.Field, "Nothing in the request changes.", "Give its new items, budget or deadline.")
	}
	if budget, ok := r.amount(keys.Get("budget")); ok {
		change.Goal.Budget = budget
	}
	if r.Shop == nil {
		return
	}
	if at, ok := form.Parse(&r.Reader, deadline, r.deadline); ok {
		change.Goal.Deadline = at
	}
	if !items.Absent() {
		change.Goal.Items = nil
	}
	for _, entry := range r.list(items) {
		wanted := shorthand(entry, "item")
		if entry.Is(tree.Map) {
			wanted = r.object(entry, "item", "quantity")
		}
		item := doc.Item{Name: r.item(wanted.Get("item"), r.Shop.Snapshot), Quantity: int64(max(1, r.count(wanted.Get("quantity"), 1, doc.MaxQuantity)))}
		if wanted.Get("item").Absent() || item.Name != "" && change.Goal.Units(item.Name) > 0 {
			r.Report(entry, "The item has no name, or is listed twice.", "Write each once, as in {item: tent, quantity: 1}.")
		}
		// An item that was optional stays so.
		item.Optional = slices.ContainsFunc(stage.Goal.Items, func(was doc.Item) bool { return was.Name == item.Name && was.Optional })
		change.Goal.Items = append(change.Goal.Items, item)
	}
}

// deadline reads a new deadline: a duration from the time of ordering, or any form that a request accepts.
func (r *reader) deadline(s string) (calendar.Instant, *value.Fault) {
	asked := &r.Shop.Asked.Request
	if seconds, fault := value.Span(s); fault == nil {
		return asked.OrderAt.Add(seconds), nil
	}
	return request.Deadline(asked, s)
}

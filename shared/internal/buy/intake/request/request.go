// Package request reads a request from YAML or JSON, and fills in its defaults. It collects every problem instead of stopping
// at the first. Whatever needs the catalogs, such as a condition's supplier, stays as typed.
package request

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Limits on a request, besides those in package doc.
const (
	MaxBytes      = 2 << 20
	MaxCatalogs   = 50
	MaxConditions = 1_000
)

const (
	defaultStress    = 1
	defaultTolerance = "10"
	defaultValidFor  = 15 * calendar.Minute
)

// Defaults are the settings that come from the machine or its operator.
type Defaults struct {
	Now time.Time
	// Timezone is "" when the machine's is not known.
	Timezone string
	// MaxValidFor is 0 for no limit.
	MaxValidFor time.Duration
}

// A Request is the result of [Read]. If it has problems it is still as complete as it can be: OrderAt and Currency are zero if
// unknown, and other faulty values are left out or have placeholders that cause no further problem.
type Request struct {
	doc.Request
	// Basket holds the lines until [Request.ResolveItems] makes Items and Skipped of them.
	Basket   Basket
	Currency money.Currency
	// Zone is the request's, captured around the order time.
	Zone      calendar.Zone
	Catalogs  []Catalog
	Suppliers []Supplier

	// These have the place of each of Items, Plans and Conditions.
	ItemPlaces, PlanPlaces []refusal.Place
	ConditionPlaces        []ConditionPlaces

	// These mean that a faulty entry was left out, so that its absence is not reported again.
	LostItems, LostCatalogs, LostRates bool
}

// Read reads a request. Name is the File of its problems.
func Read(name string, data []byte, defaults Defaults) (*Request, []refusal.Problem) {
	r := newReader(name)
	root := r.parse(data)
	if root.Node == nil {
		r.LostItems = true
		return r.Request, r.Problems
	}
	keys, _ := r.Object(root, "title", "items", "times", "skip", "budget", "rates", "deadline", "order_at", "timezone", "destination",
		"catalogs", "suppliers", "plans", "conditions", "stress", "price_tolerance", "extra_units", "valid_for")
	r.Title = r.name(keys.Get("title"))
	r.readItems(keys.Get("items"))
	r.Basket.times, _ = form.Parse(&r.Reader, keys.Get("times"), list.ParseQuantity)
	r.readSkips(keys.Get("skip"))
	r.readBudget(keys.Get("budget"))
	r.readRates(keys.Get("rates"))
	r.readTimes(keys, defaults)
	r.readDestination(keys.Get("destination"))
	r.readSuppliers(keys.Get("suppliers"))
	r.readCatalogs(keys.Get("catalogs"))
	r.readPlans(keys.Get("plans"))
	r.readConditions(keys.Get("conditions"))
	r.readStress(keys.Get("stress"))
	r.PriceTolerance = defaultTolerance
	if tolerance, ok := form.Parse(&r.Reader, keys.Get("price_tolerance"), percent); ok {
		r.PriceTolerance = tolerance
	}
	if allowed, ok := form.Parse(&r.Reader, keys.Get("extra_units"), value.Bool); ok {
		r.NoExtraUnits = !allowed
	}
	r.readValidFor(keys.Get("valid_for"), defaults.MaxValidFor)
	return r.Request, r.Problems
}

// parse returns the request's map, or a field with no node after a problem.
func (r *reader) parse(data []byte) form.Field {
	limits := "A request may name " + words.Count(doc.MaxItems, "item") + ", " + words.Count(doc.MaxSuppliers, "supplier") +
		" and " + words.Count(MaxCatalogs, "catalog") + "."
	if len(data) > MaxBytes {
		r.Report(form.Field{}, "The request is past the limit of 2 MiB.", limits)
		return form.Field{}
	}
	node, fault := tree.Parse(data)
	switch {
	case fault != nil:
		if fault.TooLarge {
			fault.Remedy = limits
		}
		where := "The request"
		if r.File == "" && fault.Line > 0 {
			where += ", at line " + words.Number(fault.Line) + ","
		}
		r.Report(form.Field{Line: fault.Line}, where+" cannot be read. "+fault.Message, fault.Remedy)
	case node.Kind == tree.Null:
		r.Report(form.Field{Line: 1}, "The request is empty.", "Give its items, budget, deadline and catalogs.")
	case node.Kind != tree.Map:
		r.Report(form.Field{Line: node.Line}, "This is not a request, since it has no keys.", "Give a YAML or JSON file with items, budget, deadline and catalogs.")
	default:
		return form.Field{Node: node, Line: node.Line}
	}
	return form.Field{}
}

func (r *reader) readStress(f form.Field) {
	r.Stress, r.StressByDefault = defaultStress, f.Blank()
	stress, ok := form.Parse(&r.Reader, f, func(s string) (int64, *value.Fault) {
		n, fault := value.Notation{}.Count(s)
		if fault != nil || n > 2 {
			return 0, &value.Fault{Cause: "is not 0, 1 or 2", Remedy: "Say how many disruptions a stress condition combines."}
		}
		return n, nil
	})
	if ok {
		r.Stress = int(stress)
	}
}

func (r *reader) readDestination(f form.Field) {
	keys, _ := r.Object(f, "name", "country", "street", "city", "region", "postal_code", "email", "phone")
	d := &r.Destination
	d.Name, d.Street, d.City = r.name(keys.Get("name")), r.name(keys.Get("street")), r.name(keys.Get("city"))
	d.Region, d.PostalCode = r.name(keys.Get("region")), r.name(keys.Get("postal_code"))
	d.Email, d.Phone = r.name(keys.Get("email")), r.name(keys.Get("phone"))
	d.Country, _ = form.Parse(&r.Reader, keys.Get("country"), value.Country)
}

func (r *reader) readPlans(f form.Field) {
	seen := map[string]bool{}
	for _, entry := range r.list(f, doc.MaxSuppliers, "plan") {
		name := r.requiredName(entry, "The plan names no supplier.", "Write a supplier's name, or remove it.")
		if name != "" && !seen[text.Fold(name)] {
			seen[text.Fold(name)] = true
			r.Plans, r.PlanPlaces = append(r.Plans, name), append(r.PlanPlaces, r.Place(entry))
		}
	}
}

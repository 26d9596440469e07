// Package request reads a request from YAML or JSON, and fills in its
// defaults. It reads on past every fault, so that all are reported together.
// Whatever needs the catalogs, such as a condition's supplier, stays as typed.
package request

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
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

// Defaults are what a request takes from its surroundings.
type Defaults struct {
	Now time.Time
	// Timezone is "" when the machine's is not known.
	Timezone string
	// MaxValidFor is 0 for no limit.
	MaxValidFor time.Duration
}

// A Request is one as it was read. If it has problems it is still as complete
// as it can be: OrderAt and Currency are zero if they are not known, and other
// faulty values are left out or have stand-ins that cause no further problem.
type Request struct {
	doc.Request
	// Basket stands in for Items and Skipped until [Request.ResolveItems].
	Basket   Basket
	Currency money.Currency
	// Zone is the request's, captured around the order time.
	Zone      calendar.Zone
	Catalogs  []Catalog
	Suppliers []Supplier

	// These run beside Items, Plans and Conditions.
	ItemPlaces, PlanPlaces []refusal.Place
	ConditionPlaces        []ConditionPlaces

	// These mark the lists from which a faulty entry is missing.
	LostItems, LostCatalogs, LostRates bool
}

// Read reads a request. Name is the File of its problems.
func Read(name string, data []byte, defaults Defaults) (*Request, []refusal.Problem) {
	r := &reader{Request: &Request{}, file: name}
	root := r.parse(data)
	if root.Node == nil {
		r.LostItems = true
		return r.Request, r.problems
	}
	keys, _ := r.object(root, "title", "items", "times", "skip", "budget", "rates", "deadline", "order_at", "timezone", "destination",
		"catalogs", "suppliers", "plans", "conditions", "stress", "price_tolerance", "extra_units", "valid_for")
	r.Title = r.name(keys.get("title"))
	r.readItems(keys.get("items"))
	r.Basket.times, _ = parse(r, keys.get("times"), quantityOf)
	r.readSkips(keys.get("skip"))
	r.readBudget(keys.get("budget"))
	r.readRates(keys.get("rates"))
	r.readTimes(keys, defaults)
	r.readDestination(keys.get("destination"))
	r.readSuppliers(keys.get("suppliers"))
	r.readCatalogs(keys.get("catalogs"))
	r.readPlans(keys.get("plans"))
	r.readConditions(keys.get("conditions"))
	r.readStress(keys.get("stress"))
	r.PriceTolerance = defaultTolerance
	if tolerance, ok := parse(r, keys.get("price_tolerance"), percent); ok {
		r.PriceTolerance = tolerance
	}
	if allowed, ok := parse(r, keys.get("extra_units"), value.Bool); ok {
		r.NoExtraUnits = !allowed
	}
	r.readValidFor(keys.get("valid_for"), defaults.MaxValidFor)
	return r.Request, r.problems
}

// parse returns the request's map, or a field with no node after a problem.
func (r *reader) parse(data []byte) field {
	limits := "A request may name " + words.Count(doc.MaxItems, "item") + ", " + words.Count(doc.MaxSuppliers, "supplier") +
		" and " + words.Count(MaxCatalogs, "catalog") + "."
	if len(data) > MaxBytes {
		r.problem(field{}, "The request is past the limit of 2 MiB.", limits)
		return field{}
	}
	node, fault := tree.Parse(data)
	switch {
	case fault != nil:
		if fault.TooLarge {
			fault.Remedy = limits
		}
		where := "The request"
		if r.file == "" && fault.Line > 0 {
			where += ", at line " + words.Number(fault.Line) + ","
		}
		r.problem(field{line: fault.Line}, where+" cannot be read. "+fault.Message, fault.Remedy)
	case node.Kind == tree.Null:
		r.problem(field{line: 1}, "The request is empty.", "Give its items, budget, deadline and catalogs.")
	case node.Kind != tree.Map:
		r.problem(field{line: node.Line}, "This is not a request, since it has no keys.", "Give a YAML or JSON file with items, budget, deadline and catalogs.")
	default:
		return field{Node: node, line: node.Line}
	}
	return field{}
}

func (r *reader) readStress(f field) {
	r.Stress, r.StressByDefault = defaultStress, f.absent()
	stress, ok := parse(r, f, func(s string) (int64, *value.Fault) {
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

func (r *reader) readDestination(f field) {
	keys, _ := r.object(f, "name", "country", "street", "city", "region", "postal_code", "email", "phone")
	d := &r.Destination
	d.Name, d.Street, d.City = r.name(keys.get("name")), r.name(keys.get("street")), r.name(keys.get("city"))
	d.Region, d.PostalCode = r.name(keys.get("region")), r.name(keys.get("postal_code"))
	d.Email, d.Phone = r.name(keys.get("email")), r.name(keys.get("phone"))
	d.Country, _ = parse(r, keys.get("country"), value.Country)
}

func (r *reader) readPlans(f field) {
	seen := map[string]bool{}
	for _, entry := range r.list(f, doc.MaxSuppliers, "plan") {
		name := r.requiredName(entry, "The plan names no supplier.", "Write a supplier's name, or remove it.")
		if name != "" && !seen[text.Fold(name)] {
			seen[text.Fold(name)] = true
			r.Plans, r.PlanPlaces = append(r.Plans, name), append(r.PlanPlaces, r.place(entry))
		}
	}
}

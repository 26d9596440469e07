package google

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A group is an attribute with parts. XML gives their names and values. A
// table gives a cell such as "CA:::12.00 CAD,US:::9.00 USD", and may give the
// names in its heading.
type group struct {
	attribute, column int
	names, values     []string
	cell              string
}

// usualParts gives, for each attribute, the names of the parts in a value that has one part, two parts and so on.
var usualParts = map[int][]string{
	shipping: {
		"price", "country price", "country service price", "country region service price", "", "", "",
		"country region service price minhandlingtime maxhandlingtime mintransittime maxtransittime",
	},
	tax:          {"rate", "country rate", "country region rate", "country region rate taxship"},
	freeShipping: {"pricethreshold", "country pricethreshold"},
	minimumOrder: {"price", "country price", "country service price", "country service surface price"},
	cutoff:       {"cutofftime", "country cutofftime", "country cutofftime cutofftimezone", "country cutofftime cutofftimezone disable"},
	handlingDays: {"businessdays", "country businessdays"},
	transitDays:  {"businessdays", "country businessdays"},
}

// colonClock matches a time of day, whose colon is not one between parts.
var colonClock = regexp.MustCompile(`(^|:)"?(\d\d?):(\d\d)"?(:[A-Za-z]|:?$)`)

// each returns the parts of each value in a group, by name.
func (g group) each(rules *shippingterms.Rules) (all []map[string]string) {
	byName := func(names, values []string) {
		parts := map[string]string{}
		for i, v := range values {
			parts[names[i]] = strings.Trim(v, `" `)
		}
		all = append(all, parts)
	}
	if g.values != nil {
		byName(g.names, g.values)
		return all
	}
	for _, one := range splitValues(g.cell) {
		if g.attribute == cutoff {
			one = colonClock.ReplaceAllString(one, "$1$2$3$4")
		}
		values, names := strings.SplitN(one, ":", 32), g.names
		if usual := usualParts[g.attribute]; names == nil && len(values) <= len(usual) {
			names = strings.Fields(usual[len(values)-1])
		}
		if len(values) > len(names) {
			rules.Note("The parts of " + text.Quote(one) + " are not named in its column's heading, so it is left out.")
			continue
		}
		byName(names, values)
	}
	return all
}

// splitValues cuts a cell at its commas, but not at one inside a number or a name.
func splitValues(cell string) (values []string) {
	start := 0
	for i := 0; i < len(cell) && len(values) < shippingterms.Most; i++ {
		if cell[i] == ',' && startsValue.MatchString(cell[i+1:min(i+6, len(cell))]) {
			values, start = append(values, cell[start:i]), i+1
		}
	}
	return append(values, cell[start:])
}

var startsValue = regexp.MustCompile(`^ ?([A-Za-z]{2,3})?:`)

func (f *feed) shipping(it *item) *shippingterms.Rules {
	if len(it.groups) == 0 && it.values[handling] == "" {
		return nil
	}
	f.key = append(f.key[:0], it.values[handling]...)
	for _, g := range it.groups {
		f.key = append(append(f.key, 0, byte(g.attribute), byte(g.column), byte(g.column>>8)), g.cell...)
		for i, v := range g.values {
			f.key = append(append(append(append(f.key, 1), g.names[i]...), 1), v...)
		}
	}
	rules := f.rules[string(f.key)]
	if rules == nil {
		rules = &shippingterms.Rules{Notation: f.notation}
		for _, g := range it.groups {
			for _, parts := range g.each(rules) {
				add(rules, g.attribute, parts, it.values[handling])
			}
		}
		rules.Handle(it.values[handling])
		f.rules[string(f.key)] = rules
	}
	return rules
}

func add(rules *shippingterms.Rules, attribute int, parts map[string]string, usualHandling string) {
	country := parts["country"]
	switch attribute {
	case shipping:
		if parts["loyaltyprogramlabel"]+parts["loyaltytierlabel"] != "" {
			rules.Note("Shipping for the members of a loyalty program is left out.")
			return
		}
		rules.Add(shippingterms.Service{
			Country: country, Region: cmp.Or(parts["region"], parts["locationgroupname"], parts["locationid"]), PostalCode: parts["postalcode"],
			Name: parts["service"], Price: parts["price"], Handling: cmp.Or(parts["maxhandlingtime"], usualHandling, parts["minhandlingtime"]), Transit: parts["maxtransittime"],
		})
		rules.Cutoff(country, parts["handlingcutofftime"], parts["handlingcutofftimezone"])
		rules.Days(country, weekdays(parts["shippinghandlingbusinessdays"]))
		rules.Days(country, weekdays(parts["shippingtransitbusinessdays"]))
	case tax:
		addTax(rules, parts)
	case freeShipping:
		rules.Threshold(country, catalog.FreeShippingOver, parts["pricethreshold"])
	case minimumOrder:
		if parts["surface"] != "local" {
			rules.Threshold(country, catalog.MinimumOrder, parts["price"])
		}
	case cutoff:
		rules.Cutoff(country, parts["cutofftime"], parts["cutofftimezone"])
	case handlingDays, transitDays:
		rules.Days(country, weekdays(parts["businessdays"]))
	}
}

var (
	dayLetters = regexp.MustCompile(`\b[MTWRFSU]+\b`)
	dayNames   = strings.NewReplacer("M", "mon;", "T", "tue;", "W", "wed;", "R", "thu;", "F", "fri;", "S", "sat;", "U", "sun;")
)

// weekdays spells out the letters of M-F;U or MTWRF.
func weekdays(written string) string {
	return dayLetters.ReplaceAllStringFunc(written, func(letters string) string {
		return strings.TrimSuffix(dayNames.Replace(letters), ";")
	})
}

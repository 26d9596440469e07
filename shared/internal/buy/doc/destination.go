package doc

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

var (
	// withRegion has the countries whose carriers need a state or a province.
	withRegion = strings.Fields("AU BR CA CN IN JP MX US")
	// withoutPostalCode has those that have no postal codes, or deliver without one.
	withoutPostalCode = strings.Fields(`AE AG AO AW BF BI BJ BO BQ BS BW BZ CD CF CG CI CK CM CW DJ DM ER FJ GA GD GH GM GQ GY HK IE JM KI KM KP
		LY ML MO MR MW NR PA QA RW SB SC SL SO SR SS ST SX SY TD TG TK TL TO TT TV UG VU YE ZW`)
)

// Missing returns the fields, as a request names them, without which a parcel cannot be addressed.
func (d Destination) Missing() (fields []string) {
	need := func(field, value string, needed bool) {
		if needed && strings.TrimSpace(value) == "" {
			fields = append(fields, field)
		}
	}
	need("name", d.Name, true)
	need("street", d.Street, true)
	need("city", d.City, true)
	need("region", d.Region, slices.Contains(withRegion, d.Country))
	need("postal_code", d.PostalCode, !slices.Contains(withoutPostalCode, d.Country))
	need("country", d.Country, true)
	return fields
}

// Completes reports whether d says all that an earlier destination does. It may say more.
func (d Destination) Completes(earlier Destination) bool {
	return slices.EqualFunc(earlier.parts(), d.parts(), func(was, is string) bool { return was == "" || was == is })
}

// Contradicts reports whether d and another destination both give some field, and give it differently.
func (d Destination) Contradicts(other Destination) bool {
	return !slices.EqualFunc(d.parts(), other.parts(), func(a, b string) bool { return a == "" || b == "" || a == b })
}

// Say returns a destination on one line, or "" if nothing of it is given.
func (d Destination) Say() string {
	return strings.Join(slices.DeleteFunc(d.parts(), func(part string) bool { return part == "" }), ", ")
}

func (d Destination) parts() []string {
	return []string{d.Name, d.Street, d.City, d.Region, d.PostalCode, d.Country, d.Email, d.Phone}
}

// Given returns the fields that are filled in, as a request names them.
func (d Destination) Given() (fields []string) {
	values := d.parts()
	for i, field := range [...]string{"name", "street", "city", "region", "postal_code", "country", "email", "phone"} {
		if values[i] != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

// SayMissing returns all of [Destination.Missing] in words: "street, city and country".
func (d Destination) SayMissing() string { return words.Several(d.Missing(), "field") }

// MissingFlags returns the flags with which "rehearsal again" completes a destination, each with a word for the person to replace.
func (d Destination) MissingFlags() string {
	flags := d.Missing()
	for i, field := range flags {
		flags[i] = `--to "` + field + "=" + strings.ToUpper(field) + `"`
	}
	return strings.Join(flags, " ")
}

// Reasons to leave a real order to a person, unless [Terms.PayDespite] lists them.
const (
	LowTotal        Reason = "low_total"        // the checkout asks less than half of what was rehearsed
	UnclearDelivery Reason = "unclear_delivery" // when it arrives cannot be read
)

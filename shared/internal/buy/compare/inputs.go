package compare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// requestChanges says, a sentence each, how two requests differ besides their items.
func requestChanges(before, after *doc.Snapshot) (changes []string) {
	went := func(subject string, say func(*doc.Snapshot) string) {
		if was, is := say(before), say(after); was != is {
			changes = append(changes, fmt.Sprintf("%s went from %s to %s.", subject, was, is))
		}
	}
	went("The budget", func(s *doc.Snapshot) string { return s.Currency.Format(s.Request.Budget) })
	went("The deadline", func(s *doc.Snapshot) string { return s.Zone("").SayInFull(s.Request.Deadline) })
	// The time of ordering always moves when ordering now. What matters is how long the goods have to arrive.
	went("The time for delivery", func(s *doc.Snapshot) string {
		seconds := int64(s.Request.Deadline - s.Request.OrderAt)
		if seconds < calendar.Day {
			return "less than a day"
		}
		return doc.Count(seconds/calendar.Day, "day")
	})
	went("The tolerance for price rises", func(s *doc.Snapshot) string { return string(s.Request.PriceTolerance) + "%" })
	for _, code := range slices.Sorted(maps.Keys(after.Request.Rates)) {
		if before.Request.Rates[code] != "" && before.Currency == after.Currency {
			went("The rate for "+code, func(s *doc.Snapshot) string { return string(s.Request.Rates[code]) })
		}
	}
	if before.Request.Destination != after.Request.Destination {
		changes = append(changes, "The destination is another.")
	}
	if !slices.Equal(before.Request.Conditions, after.Request.Conditions) {
		changes = append(changes, "What a plan must survive has changed.")
	}
	if !slices.Equal(before.Request.Plans, after.Request.Plans) {
		changes = append(changes, "The suppliers whose plans are tested have changed.")
	}
	return changes
}

// maxOfferChanges bounds a comparison of runs with thousands of offers.
const maxOfferChanges = 200

// offerChanges says how the offers and terms differ, and counts the changes that it leaves out.
func offerChanges(before, after *doc.Snapshot) (changes []string, more int) {
	earlier := *before
	earlier.Source = shared(before, after)
	later := shared(after, before)
	changes = source.Diff(&earlier, &later)
	more = max(0, len(changes)-maxOfferChanges)
	changes = changes[:len(changes)-more]
	for i := range changes {
		changes[i] += "."
	}
	return changes, more
}

// shared returns the part of a snapshot's source that serves the items which
// another also asks for. An offer for any other item has not come or gone: it was not looked for.
func shared(s, other *doc.Snapshot) (part doc.Source) {
	quantities := map[string]int64{}
	for _, item := range other.Request.Items {
		quantities[text.Fold(item.Name)] = item.Quantity
	}
	for _, supplier := range s.Source.Suppliers {
		var offers []doc.Offer
		for _, o := range supplier.Offers {
			o.Items = slices.DeleteFunc(slices.Clone(o.Items), func(item string) bool { return quantities[text.Fold(item)] == 0 })
			if len(o.Items) == 0 {
				continue
			}
			// A snapshot leaves out stock that covers its request, so only a count that is short in both can be compared.
			if o.Stock != nil && *o.Stock >= o.Most(func(item string) int64 { return quantities[text.Fold(item)] }) {
				o.Stock = nil
			}
			offers = append(offers, o)
		}
		if supplier.Offers = offers; offers != nil {
			part.Suppliers = append(part.Suppliers, supplier)
		}
	}
	return part
}

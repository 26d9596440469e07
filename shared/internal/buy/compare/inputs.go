package compare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func requestChanges(before, after *doc.Snapshot) (changes []string) {
	went := func(subject string, say func(*doc.Snapshot) string) {
		if was, is := say(before), say(after); was != is {
			changes = append(changes, fmt.Sprintf("%s went from %s to %s.", subject, was, is))
		}
	}
	went("The budget", func(s *doc.Snapshot) string { return s.Currency.Format(s.Request.Budget) })
	went("The deadline", func(s *doc.Snapshot) string { return s.Zone("").SayInFull(s.Request.Deadline) })
	// Unless the day of ordering moved, this would only repeat the change of deadline.
	if moved := int64(after.Request.OrderAt - before.Request.OrderAt); max(moved, -moved) >= calendar.Day {
		went("The time for delivery", timeForDelivery)
	}
	went("The tolerance for price rises", func(s *doc.Snapshot) string { return string(s.Request.PriceTolerance) + "%" })
	for _, code := range slices.Sorted(maps.Keys(after.Request.Rates)) {
		if before.Request.Rates[code] != "" && before.Currency == after.Currency {
			went("The rate for "+code, func(s *doc.Snapshot) string { return string(s.Request.Rates[code]) })
		}
	}
	if forbidden := after.Request.NoExtraUnits; forbidden && !before.Request.NoExtraUnits {
		changes = append(changes, "Extra units are no longer allowed.")
	} else if !forbidden && before.Request.NoExtraUnits {
		changes = append(changes, "Extra units are now allowed.")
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

func timeForDelivery(s *doc.Snapshot) string {
	seconds := int64(s.Request.Deadline - s.Request.OrderAt)
	if seconds < calendar.Day {
		return "less than a day"
	}
	return words.Count(seconds/calendar.Day, "day")
}

const maxOfferChanges = 200

func offerChanges(before, after *doc.Snapshot) (changes []string, more int) {
	was, is := shared(before, after), shared(after, before)
	// An offer also comes or goes when somebody confirms or rejects it, so these sentences do not blame the catalog.
	earlier := *before
	if earlier.Version() != doc.FirstVersion {
		earlier.Rules = doc.Rules // Otherwise Diff ignores the codes and options that the first rules lack.
	}
	var later doc.Source
	var gone, come []string
	earlier.Source, gone = inBoth(was, is, "%s's %s is no longer among the offers for %s")
	later, come = inBoth(is, was, "%s's %s is new among the offers for %s")
	changes = slices.Concat(source.Diff(&earlier, &later), gone, come)
	more = max(0, len(changes)-maxOfferChanges)
	changes = changes[:len(changes)-more]
	for i := range changes {
		changes[i] += "."
	}
	return changes, more
}

// inBoth returns the offers of one source that another has too, and a sentence for each of the rest.
func inBoth(one, other doc.Source, sentence string) (both doc.Source, rest []string) {
	for _, supplier := range one.Suppliers {
		var offers []doc.Offer
		for _, o := range supplier.Offers {
			if other.Supplier(supplier.Name).Offer(o.ID) != nil {
				offers = append(offers, o)
			} else {
				rest = append(rest, fmt.Sprintf(sentence, supplier.Name, o.ID, words.List(o.Items)))
			}
		}
		supplier.Quotes, supplier.Refused = nil, nil // Each run has quotes for its own orders, and the totals show what they changed.
		if supplier.Offers = offers; offers != nil {
			both.Suppliers = append(both.Suppliers, supplier)
		}
	}
	return both, rest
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
		var threshold money.Amount
		if there := other.Source.Supplier(supplier.Name); there != nil && other.Rules != doc.FirstRules {
			threshold = there.Terms.HighestThreshold()
		}
		for _, o := range supplier.Offers {
			o.Items = slices.DeleteFunc(slices.Clone(o.Items), func(item string) bool { return quantities[text.Fold(item)] == 0 })
			if len(o.Items) == 0 {
				continue
			}
			// A snapshot omits stock that is ample for its request. Omit it here too if the other would, or it shows as a change.
			if o.Stock != nil && *o.Stock >= o.Most(func(item string) int64 { return quantities[text.Fold(item)] })+o.Reaching(other.Currency, threshold) {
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

package format1

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// SKU returns the code by which a supplier takes an order for an offer. The first version recorded only the ID,
// to which it added the pack and the delivery time, in brackets, where those set it apart from another with its key.
func SKU(supplier *doc.Supplier, o *doc.Offer) string {
	open := strings.LastIndex(o.ID, " (")
	if open < 0 || !strings.HasSuffix(o.ID, ")") {
		return o.ID
	}
	key, marks := o.ID[:open], strings.Split(o.ID[open+2:len(o.ID)-1], ", ")
	others := slices.DeleteFunc(marks, func(mark string) bool {
		return mark == fmt.Sprintf("pack of %d", o.Pack) || mark == delivery(o.Delivery)
	})
	hasSibling := slices.ContainsFunc(supplier.Offers, func(other doc.Offer) bool {
		return other.ID != o.ID && (other.ID == key || strings.HasPrefix(other.ID, key+" ("))
	})
	if len(others) > 0 || !hasSibling {
		return o.ID // The brackets may be the shop's own.
	}
	return key
}

// delivery spells a delivery time as an offer's ID has it.
func delivery(d doc.Delivery) string {
	switch {
	case d.Unit == doc.Days:
		return count(d.Count, "day")
	case d.Unit == doc.BusinessDays:
		return count(d.Count, "business day")
	case d.Unit == doc.OnDate:
		return time.Unix(int64(d.Date)*calendar.Day, 0).UTC().Format(time.DateOnly)
	case d.Count%60 == 0:
		return fmt.Sprintf("%dh", d.Count/60)
	}
	return fmt.Sprintf("%d min", d.Count)
}

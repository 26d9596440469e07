package doc

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Goods returns "2 × lantern", or "2 packs of 6 × marker".
func Goods(quantity, pack int64, name string) string {
	if pack > 1 {
		return words.Count(quantity, "pack") + " of " + words.Number(pack) + " × " + name
	}
	return words.Number(quantity) + " × " + name
}

// ShippingName returns a shipping option's name as a noun: "express shipping", or "Next-day delivery" as it is.
func ShippingName(option string) string {
	if lower := strings.ToLower(option); strings.Contains(lower, "shipping") || strings.Contains(lower, "delivery") {
		return option
	}
	return option + " shipping"
}

package catalog

import (
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// Quoting says whether a supplier's checkout is asked for its terms. If
// unset, it is asked only when a fee or a delivery time is missing.
type Quoting string

// The ways of quoting.
const (
	QuoteLive  Quoting = "live"
	QuoteNever Quoting = "never"
)

func readQuoting(s string) (Quoting, *value.Fault) {
	switch text.Fold(s) {
	case "live", "on", "true", "yes":
		return QuoteLive, nil
	case "never", "off", "false", "no", "typed":
		return QuoteNever, nil
	}
	return "", &value.Fault{Cause: "is neither live nor never", Remedy: "Write live to ask the shop's checkout, or never to go by typed terms."}
}

// OfIDs returns the catalog of a shop that has a checkout at an address and lists nothing.
func OfIDs(supplier, address string) *Catalog {
	return &Catalog{Format: "ucp-checkout", IDsOnly: true, Terms: []SupplierTerms{{Supplier: supplier, Terms: &Terms{UCP: address}}}}
}

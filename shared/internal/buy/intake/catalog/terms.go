package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Terms are a supplier's terms as one row or entry states them. A zero field was
// not stated. An amount with no sign is in that row's currency.
type Terms struct {
	Shipping, FreeShippingOver, MinimumOrder value.Price

	Tax money.Decimal
	// TaxIncluded means that the prices already include tax, so none is added. TaxPresumed means that
	// this is only the convention of the file's format, and a person may override it.
	TaxIncluded, TaxPresumed bool
	// Delivery is the default for the supplier's offers.
	Delivery           doc.Delivery
	DeliversBy, Cutoff *calendar.Clock
	Timezone           string
	WorkingDays        *calendar.Week
	Holidays           []calendar.Date
	Cancellable        *bool
	PayDespite         []doc.Reason
	UCP                string
	Quote              Quoting
	// Cart has no Form if the supplier is said to have no cart.
	Cart *doc.CartAddress
	// These are sorted by name. One that is empty and not nil says that there are none.
	Discounts       []Discount
	ShippingOptions []ShippingOption
}

// SupplierTerms are terms that stand apart from any offer.
type SupplierTerms struct {
	Line               int
	Supplier, Currency string
	Terms              *Terms
}

// A Term names a field of [Terms], as a column and a request do.
type Term string

// The terms.
const (
	Shipping         Term = "shipping"
	FreeShippingOver Term = "free_shipping_over"
	MinimumOrder     Term = "minimum_order"
	Tax              Term = "tax"
	Delivery         Term = "delivery"
	DeliversBy       Term = "delivers_by"
	Cutoff           Term = "cutoff"
	Timezone         Term = "timezone"
	WorkingDays      Term = "working_days"
	Holidays         Term = "holidays"
	Cancellable      Term = "cancellable"
	PayDespite       Term = "pay_despite" // only a request can give it
	UCP              Term = "ucp"
	Quote            Term = "quote"
	Cart             Term = "cart"
	Discounts        Term = "discounts"
	ShippingOptions  Term = "shipping_options"
)

// AllTerms lists every term.
var AllTerms = []Term{
	Shipping, FreeShippingOver, MinimumOrder, Tax, Delivery, DeliversBy, Cutoff, Timezone, WorkingDays, Holidays, Cancellable, UCP,
	Quote, Cart, Discounts, ShippingOptions, PayDespite,
}

// Amount returns the field of a term that is an amount of money, or else nil.
func (t *Terms) Amount(term Term) *value.Price {
	switch term {
	case Shipping:
		return &t.Shipping
	case FreeShippingOver:
		return &t.FreeShippingOver
	case MinimumOrder:
		return &t.MinimumOrder
	}
	return nil
}

// Set reads one term as a person writes it. A fault leaves t as it was.
func (t *Terms) Set(term Term, s string, n value.Notation) (fault *value.Fault) {
	next := *t
	switch term {
	case Shipping:
		next.Shipping, fault = n.Fee(s)
	case FreeShippingOver, MinimumOrder:
		*next.Amount(term), fault = n.Price(s)
	case Tax:
		next.Tax, fault = value.Percent(s, "100")
	case Delivery:
		next.Delivery, fault = goods.Delivery(n, s)
	case DeliversBy:
		next.DeliversBy, fault = pointer(value.Clock(s))
	case Cutoff:
		next.Cutoff, fault = pointer(value.Clock(s))
	case Timezone:
		loc, fault := value.Zone(s)
		if fault != nil {
			return fault
		}
		next.Timezone = loc.String()
	case WorkingDays:
		next.WorkingDays, fault = pointer(value.Week(s))
	case Holidays:
		next.Holidays, fault = n.DateList(s)
	case PayDespite:
		next.PayDespite, fault = readDoubts(s)
	case Cancellable:
		next.Cancellable, fault = pointer(value.Bool(s))
	case UCP:
		next.UCP, fault = value.WebAddress(s)
		next.UCP = strings.TrimRight(next.UCP, "/")
	case Quote:
		next.Quote, fault = readQuoting(s)
	case Cart:
		next.Cart, fault = readCart(s)
	case Discounts:
		next.Discounts, fault = readList(term, s, n, (*Discount).set)
	case ShippingOptions:
		next.ShippingOptions, fault = readList(term, s, n, (*ShippingOption).set)
	default:
		return &value.Fault{Cause: "is not a supplier's term"}
	}
	if fault == nil {
		*t = next
	}
	return fault
}

// readDoubts reads the reasons that are not to stop a payment, and sorts them.
func readDoubts(s string) ([]doc.Reason, *value.Fault) {
	var all []doc.Reason
	for _, word := range strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r == ',' || r == ';' || r == ' ' }) {
		if r := doc.Reason(word); r != doc.LowTotal && r != doc.UnclearDelivery {
			return nil, &value.Fault{Cause: "is not a doubt that can be overruled", Remedy: "Write low_total, unclear_delivery or both."}
		}
		all = append(all, doc.Reason(word))
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

func pointer[T any](v T, fault *value.Fault) (*T, *value.Fault) { return &v, fault }

// Say formats one term for people, or returns "" if it was not stated. Equal terms give equal text. Currency is that of the row.
func (t *Terms) Say(term Term, currency string) string {
	if price := t.Amount(term); price != nil && price.Amount != "" {
		return sayAmount(*price, currency)
	}
	switch {
	case term == Tax && t.Tax != "":
		return string(t.Tax) + "%"
	case term == Delivery:
		return t.Delivery.String()
	case term == DeliversBy && t.DeliversBy != nil:
		return strings.TrimSuffix(t.DeliversBy.String(), ":00")
	case term == Cutoff && t.Cutoff != nil:
		return strings.TrimSuffix(t.Cutoff.String(), ":00")
	case term == Timezone:
		return t.Timezone
	case term == WorkingDays && t.WorkingDays != nil:
		return t.WorkingDays.String()
	case term == Holidays && t.Holidays != nil:
		return fmt.Sprint(t.Holidays)
	case term == Cancellable && t.Cancellable != nil:
		return fmt.Sprint(*t.Cancellable)
	case term == PayDespite:
		return sayList(t.PayDespite, func(r doc.Reason) string { return string(r) })
	case term == UCP:
		return t.UCP
	case term == Quote:
		return string(t.Quote)
	case term == Cart:
		return sayCart(t.Cart)
	case term == Discounts:
		return sayList(t.Discounts, func(d Discount) string { return d.say(currency) })
	case term == ShippingOptions:
		return sayList(t.ShippingOptions, func(o ShippingOption) string { return o.Say(currency) })
	}
	return ""
}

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

package catalog

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An Offer is one thing for sale, as one row or entry gives it. Several may
// be price breaks of the same thing. Prices, stock and multiples count offers,
// each of which holds Pack units. A zero field is one that was not given.
type Offer struct {
	Line     int
	Supplier string
	Names
	// Variant sets it apart from others with its title, such as "Blue / Large".
	Variant string
	URL     string
	InCart  InCart
	// Currency is an ISO 4217 code. It is empty only when neither the file nor
	// the [Options] name one.
	Currency string
	// Prices has at least one break, and is sorted by From.
	Prices []Break
	Sale   *Sale

	Availability Availability
	// Tracked means that Stock is a count.
	Tracked bool
	Stock   int64
	// ShipsAt is when a preorder is sent.
	ShipsAt value.Moment

	Pack, Multiple int64
	// Shipping holds the offer's own fees. A fee for any order belongs in Terms.
	Shipping []Fee
	Delivery doc.Delivery
	// Handling is the most business days before it is sent, where the file gives no transit time.
	Handling int64
	// Terms are the supplier's terms as this offer's row gives them. Offers may share them, so they must not be changed.
	Terms *Terms
	// ByCountry holds terms that depend on the destination, and override Terms. Offers may share it, and Shipping too.
	ByCountry []CountryTerms
}

// CountryTerms hold for orders to a country, or to any if that is empty.
type CountryTerms struct {
	Country string
	Terms   *Terms
}

// Names are all that an offer can be asked for by.
type Names struct {
	// Key is what the supplier calls it. An offer always has one.
	Key                   string
	SKU, GTIN, MPN, Title string
}

// All returns the names, Key first. Any other may be empty.
func (n *Names) All() [5]string { return [...]string{n.Key, n.SKU, n.GTIN, n.MPN, n.Title} }

// A Break is the price of each offer when at least From are ordered. From is 1 or more.
type Break struct {
	From int64
	Each money.Decimal
}

// A Sale is a price that applies, if it is lower, from the start of From to the
// end of Until, in the supplier's time zone. Either may be absent.
type Sale struct {
	Each        money.Decimal
	From, Until value.Moment
}

// A Fee is what it costs to ship an offer to a country, or to any if that is empty.
type Fee struct {
	Country string
	// Region and PostalCode narrow the country. The code may be 94* or 94002-95460.
	Region, PostalCode string
	// Service is the file's name for this way to ship, if it has one.
	Service string
	// FreeOver is the cost of goods from which this service is free, if the file says so.
	FreeOver value.Price
	// Price is absent where the file gives only a time, or a fee that cannot be read.
	Price value.Price
	// Delivery is handling and transit together, and overrides the offer's.
	Delivery doc.Delivery
	// Handling is the most business days before it is sent, where the file gives no transit time.
	Handling int64
	// Transit is the business days of Delivery that it spends on the road.
	Transit int64
	// Refused means that the offer is not shipped there.
	Refused bool
}

// Availability is whether an offer is in stock.
type Availability uint8

// The availabilities.
const (
	InStock    Availability = iota // as far as Stock allows
	OutOfStock                     // whatever Stock says
	Preorder                       // from ShipsAt, and not at all without it
)

// Available reports whether o can be ordered.
func (o *Offer) Available() bool {
	if o.Availability == OutOfStock || o.Availability == Preorder && o.ShipsAt.Date == 0 {
		return false
	}
	return !o.Tracked || o.Stock > 0
}

// PriceAt returns an offer's price at an instant, for the smallest quantity. The zone applies to a sale's dates.
func (o *Offer) PriceAt(at calendar.Instant, zone calendar.Zone) money.Decimal {
	each, sale := o.Prices[0].Each, o.Sale
	if sale == nil || sale.Each.Compare(each) >= 0 || at < sale.From.Start(zone) {
		return each
	}
	if until := sale.Until.End(zone); until != 0 && at >= until {
		return each
	}
	return sale.Each
}

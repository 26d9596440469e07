package episode

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Request is the goal as the agent is shown it.
type Request struct {
	// Status is "open", or "withdrawn" with no items.
	Status      string          `json:"status"`
	Title       string          `json:"title,omitzero"`
	Items       []doc.Item      `json:"items"`
	Currency    string          `json:"currency"`
	Budget      string          `json:"budget"`
	BudgetMinor money.Amount    `json:"budget_minor"`
	Deadline    time.Time       `json:"deadline"`
	Now         time.Time       `json:"now"`
	Destination doc.Destination `json:"destination,omitzero"`
	// NoExtraUnits forbids buying more only to reach a threshold, a minimum order or a discount.
	NoExtraUnits bool `json:"no_extra_units,omitzero"`
}

func (e *Episode) request() Request {
	s, zone := e.Snapshot, e.Snapshot.Zone("")
	r := Request{
		Status: "open", Title: s.Request.Title, Items: e.goal.Items, Currency: s.Currency.Code, Budget: e.formatAmount(e.goal.Budget), BudgetMinor: e.goal.Budget,
		Deadline: zone.Time(e.goal.Deadline), Now: zone.Time(e.world.Now()), Destination: s.Request.Destination, NoExtraUnits: s.Request.NoExtraUnits,
	}
	if len(r.Items) == 0 {
		r.Status = "withdrawn"
	}
	return r
}

// formatAmount returns text such as "179.00 USD".
func (e *Episode) formatAmount(a money.Amount) string {
	c := e.Snapshot.Currency
	return c.Plain(c.Decimal(a)) + " " + c.Code
}

func (e *Episode) getRequest(context.Context, struct{}) (Request, error) {
	e.unread = false
	return e.request(), nil
}

type waitArguments struct {
	Seconds int64 `json:"seconds" min:"1" max:"63072000" jsonschema:"How long to wait."`
}

func (e *Episode) wait(_ context.Context, in waitArguments) (map[string]time.Time, error) {
	e.sleep(in.Seconds)
	return map[string]time.Time{"now": e.Snapshot.Zone("").Time(e.world.Now())}, nil
}

// A Search selects a page of offers.
type Search struct {
	Query    string `json:"query,omitzero" max:"500" jsonschema:"Text to look for in an offer's id, its title or the items that it will do for. Leave it out for everything."`
	Supplier string `json:"supplier,omitzero" max:"500" jsonschema:"Only this supplier's offers."`
	Offset   int    `json:"offset,omitzero" min:"0" jsonschema:"The next_offset of the page before."`
}

// A Listing is a page of offers, with their suppliers' terms by name.
type Listing struct {
	Offers     []Offer          `json:"offers"`
	Suppliers  map[string]Terms `json:"suppliers"`
	Currency   string           `json:"currency"`
	NextOffset int              `json:"next_offset,omitzero"`
}

// An Offer is an offer at the current virtual time. Prices, stock and quantities count packs.
type Offer struct {
	Supplier string   `json:"supplier"`
	Offer    string   `json:"offer"`
	Title    string   `json:"title,omitzero"`
	ForItems []string `json:"for_items"`
	// Prices are decimals in whole units of the currency, since one may be finer than a minor unit.
	Prices       []Break `json:"prices"`
	UnitsPerPack int64   `json:"units_per_pack"`
	Multiple     int64   `json:"quantity_multiple"`
	// Stock is null when there is plenty.
	Stock         *int64       `json:"stock"`
	ShippingMinor money.Amount `json:"shipping_minor"`
	Arrives       time.Time    `json:"arrives"`
	// SaleStarts is when a lower price begins, if one is to come.
	SaleStarts time.Time `json:"sale_starts,omitzero"`
	// ShippingOptions are the other ways in which it can be shipped. ShippingMinor and Arrives are of the usual way.
	ShippingOptions []Shipping `json:"shipping_options,omitempty"`
}

// Shipping is one shipping option's fee and arrival for an offer. An order pays the highest fee among its offers.
type Shipping struct {
	Name             string        `json:"name"`
	ShippingMinor    money.Amount  `json:"shipping_minor"`
	FreeShippingOver *money.Amount `json:"free_shipping_over_minor,omitzero"`
	Arrives          time.Time     `json:"arrives"`
}

// A Break is what each pack costs in a line of at least MinQuantity.
type Break struct {
	MinQuantity int64  `json:"min_quantity"`
	Each        string `json:"each"`
}

// Terms are those of a supplier's terms that bear on a choice.
type Terms struct {
	FreeShippingOver *money.Amount `json:"free_shipping_over_minor,omitzero"`
	MinimumOrder     money.Amount  `json:"minimum_order_minor"`
	TaxPercent       money.Decimal `json:"tax_percent,omitzero"`
	Cancellable      bool          `json:"cancellable"`
	// Discounts are the codes that it takes now.
	Discounts []Discount `json:"discounts,omitempty"`
}

// A Discount takes a percentage or an amount off goods that cost at least OverMinor.
type Discount struct {
	Code      string        `json:"code"`
	Percent   money.Decimal `json:"off_percent,omitzero"`
	OffMinor  money.Amount  `json:"off_minor,omitzero"`
	OverMinor money.Amount  `json:"over_minor"`
}

func (e *Episode) terms(supplier *doc.Supplier) Terms {
	t := &supplier.Terms
	shown := Terms{FreeShippingOver: t.FreeShippingOver, MinimumOrder: t.MinimumOrder, TaxPercent: t.Tax, Cancellable: t.Cancellable}
	if !e.world.RefusesCodes(supplier) {
		for _, d := range t.Discounts {
			shown.Discounts = append(shown.Discounts, Discount{d.Code, d.Percent, d.Amount, d.Over})
		}
	}
	return shown
}

const pageSize = 200

func (e *Episode) listOffers(_ context.Context, in Search) (Listing, error) {
	page := Listing{Suppliers: map[string]Terms{}, Currency: e.Snapshot.Currency.Code}
	query := strings.ToLower(strings.TrimSpace(in.Query))
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), query) }
	n := 0
	for i := range e.Snapshot.Source.Suppliers {
		supplier := &e.Snapshot.Source.Suppliers[i]
		if in.Supplier != "" && !strings.EqualFold(in.Supplier, supplier.Name) {
			continue
		}
		for j := range supplier.Offers {
			o := &supplier.Offers[j]
			if !matches(o.ID) && !matches(o.Title) && !slices.ContainsFunc(o.Items, matches) {
				continue
			}
			if n++; n <= in.Offset {
				continue
			}
			if len(page.Offers) == pageSize {
				page.NextOffset = n - 1
				return page, nil
			}
			page.Offers = append(page.Offers, e.show(supplier, o))
			page.Suppliers[supplier.Name] = e.terms(supplier)
		}
	}
	return page, nil
}

func (e *Episode) show(supplier *doc.Supplier, o *doc.Offer) Offer {
	s, now := e.Snapshot, e.world.Now()
	shown := Offer{
		Supplier: supplier.Name, Offer: o.ID, Title: o.Title, ForItems: e.wanted(o), UnitsPerPack: o.Pack, Multiple: o.Multiple,
		Stock: e.world.Stock(supplier, o), ShippingMinor: max(o.Shipping, supplier.Terms.Shipping),
		Arrives: s.Zone("").Time(pricing.Arrival(s, &supplier.Terms, pricing.Way{}, o, now)),
	}
	for _, p := range o.Prices {
		shown.Prices = append(shown.Prices, Break{p.From, s.Currency.Plain(e.world.Price(supplier, o, p.From))})
	}
	for i := range supplier.Terms.ShippingOptions {
		if way := (pricing.Way{Option: &supplier.Terms.ShippingOptions[i]}); way.Carries(o) {
			shown.ShippingOptions = append(shown.ShippingOptions, Shipping{
				Name: way.Option.Name, ShippingMinor: max(way.Option.Shipping, way.OwnFee(o)), FreeShippingOver: way.Option.FreeShippingOver,
				Arrives: s.Zone("").Time(pricing.Arrival(s, &supplier.Terms, way, o, now)),
			})
		}
	}
	if o.Sale != nil && o.Sale.From > now {
		shown.SaleStarts = s.Zone("").Time(o.Sale.From)
	}
	return shown
}

func (e *Episode) wanted(o *doc.Offer) []string {
	return slices.DeleteFunc(slices.Clone(o.Items), func(item string) bool { return e.goal.Units(item) == 0 })
}

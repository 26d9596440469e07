package view

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An OfferView is one offer. Its prices are decimals in its own currency.
type OfferView struct {
	Supplier  string `json:"supplier"`
	Item      string `json:"item" doc:"What the supplier calls it"`
	Title     string `json:"title"`
	Price     string `json:"price" doc:"What one unit costs at the view's time, in the smallest order"`
	Currency  string `json:"currency" doc:"Empty if the catalog names none"`
	Available bool   `json:"available"`
	Stock     *int64 `json:"stock" doc:"Counted in packs; null when untracked"`

	Key       string `json:"key" doc:"What to put in an item's any_of"`
	KeyShared bool   `json:"key_shared,omitzero" doc:"The key also matches an offer with another title"`
	Catalog   string `json:"catalog,omitzero" doc:"Set in a search of several catalogs"`
	Score     int    `json:"score,omitzero" doc:"How well it fits a search; higher is better"`
	InDoubt   bool   `json:"in_doubt,omitzero" doc:"It may be misread until a question about a column is answered"`

	Line    int    `json:"line"`
	Variant string `json:"variant,omitzero" doc:"What sets it apart from others with its title"`
	SKU     string `json:"sku,omitzero"`
	GTIN    string `json:"gtin,omitzero"`
	MPN     string `json:"mpn,omitzero"`
	URL     string `json:"url,omitzero" doc:"Always http or https"`

	Pack        int64       `json:"pack" doc:"The units in one offer"`
	PackPrice   string      `json:"pack_price,omitzero" doc:"What a whole pack costs, where that is more than one unit"`
	MinQuantity int64       `json:"min_quantity" doc:"Counted in packs"`
	Multiple    int64       `json:"multiple" doc:"Counted in packs"`
	Breaks      []BreakView `json:"breaks,omitempty" doc:"Every price by quantity, if there are several"`
	Sale        *SaleView   `json:"sale,omitzero"`

	Preorder   bool              `json:"preorder,omitzero"`
	ShipsAt    calendar.Instant  `json:"ships_at,omitzero"`
	Delivery   string            `json:"delivery,omitzero"`
	Shipping   string            `json:"shipping,omitzero" doc:"The fee to the destination, for people"`
	NotShipped bool              `json:"not_shipped,omitzero" doc:"It is not sent to the destination"`
	Fees       map[string]string `json:"shipping_by_country,omitempty"`
	// Those that hold for all of a supplier's offers are among its terms.
	ShippingOptions []string `json:"shipping_options,omitempty" doc:"The other ways to the destination that are listed for this offer, for people"`
}

// A BreakView is what one unit costs in an order of at least From packs.
type BreakView struct {
	From  int64  `json:"from"`
	Price string `json:"price"`
}

// A SaleView is a lower price for one unit, which need not hold at the view's time.
type SaleView struct {
	Price   string           `json:"price"`
	Regular string           `json:"regular"`
	From    calendar.Instant `json:"from,omitzero"`
	Until   calendar.Instant `json:"until,omitzero" doc:"The first instant at which it no longer holds"`
	Active  bool             `json:"active"`
}

func (s *suppliers) offer(o *catalog.Offer, at calendar.Instant) OfferView {
	seller := s.named(o.Supplier)
	local, shipped := s.sold(o)
	zone, pack := s.zone(seller.term(local, catalog.Timezone)), max(o.Pack, 1)
	currency, _ := money.Lookup(o.Currency)
	if o.Currency == "" {
		currency.Digits = 2
	}
	unit := func(each money.Decimal) string { return currency.Plain(unitPrice(each, pack)) }
	each := o.PriceAt(at, zone)
	v := OfferView{
		Supplier: o.Supplier, Item: o.Key, Title: cmp.Or(o.Title, o.Key), Price: unit(each), Currency: o.Currency, Available: o.Available(),
		Line: o.Line, Variant: o.Variant, SKU: o.SKU, GTIN: o.GTIN, MPN: o.MPN, Pack: pack, MinQuantity: o.Prices[0].From, Multiple: max(o.Multiple, 1),
		Preorder: o.Availability == catalog.Preorder, ShipsAt: o.ShipsAt.Start(zone),
		Delivery: cmp.Or(local.Delivery.String(), seller.term(local, catalog.Delivery)),
		Shipping: cmp.Or(ownFee(local), seller.term(local, catalog.Shipping)), NotShipped: !shipped, ShippingOptions: s.options(o),
	}
	if o.URL != "" {
		v.URL, _ = value.WebAddress(o.URL)
	}
	if o.Tracked {
		v.Stock = new(o.Stock)
	}
	if pack > 1 {
		v.PackPrice = currency.Plain(each)
	}
	if len(o.Prices) > 1 {
		for _, b := range o.Prices {
			v.Breaks = append(v.Breaks, BreakView{From: b.From, Price: unit(b.Each)})
		}
	}
	if sale, regular := o.Sale, o.Prices[0].Each; sale != nil && sale.Each.Compare(regular) < 0 {
		v.Sale = &SaleView{Price: unit(sale.Each), Regular: unit(regular), From: sale.From.Start(zone), Until: sale.Until.End(zone), Active: each != regular}
	}
	for _, fee := range o.Shipping {
		if fee.Country != "" && fee.Region == "" && fee.PostalCode == "" && fee.Price.Amount != "" && !fee.Refused {
			if v.Fees == nil {
				v.Fees = map[string]string{}
			}
			v.Fees[fee.Country] = cmp.Or(v.Fees[fee.Country], sayFee(fee, o.Currency))
		}
	}
	return v
}

// unitPrice divides a pack's price by its size, to eight decimals. It is only shown, since a run prices whole packs.
func unitPrice(each money.Decimal, pack int64) money.Decimal {
	if pack == 1 {
		return each
	}
	exact, _ := new(big.Rat).SetString(string(cmp.Or(each, "0")))
	rounded := exact.Quo(exact, big.NewRat(pack, 1)).FloatString(8)
	return money.Decimal(strings.TrimSuffix(strings.TrimRight(rounded, "0"), "."))
}

// sold returns an offer as its cheapest service brings it to the destination, and whether any does.
func (s *suppliers) sold(o *catalog.Offer) (*catalog.Offer, bool) {
	if local, _ := o.To(doc.Destination{Country: s.Country}); local != nil {
		return local, true
	}
	return o, false
}

// options describes the shipping services to the destination, besides the usual one, that a plan could choose.
func (s *suppliers) options(o *catalog.Offer) (said []string) {
	if len(o.Shipping) < 2 {
		return nil
	}
	_, services := o.To(doc.Destination{Country: s.Country})
	for _, service := range services {
		if service.Better {
			said = append(said, service.Option().Say(o.Currency))
		}
	}
	return said
}

// ownFee says the fee of an offer from [suppliers.sold], or returns "".
func ownFee(o *catalog.Offer) string {
	if len(o.Shipping) == 0 || o.Shipping[0].Country != "" {
		return ""
	}
	return sayFee(o.Shipping[0], o.Currency)
}

func sayFee(fee catalog.Fee, currency string) string {
	return (&catalog.Terms{Shipping: fee.Price}).Say(catalog.Shipping, currency)
}

func joinBreaks(rows []catalog.Offer) []*catalog.Offer {
	type family struct {
		supplier, key string
		pack          int64
	}
	of := func(o *catalog.Offer) family { return family{text.Fold(o.Supplier), text.Fold(o.Key), max(o.Pack, 1)} }
	// latest has, for each family with a price break, the position of its last offer, or -1.
	latest := map[family]int{}
	for i := range rows {
		if rows[i].Prices[0].From > 1 {
			latest[of(&rows[i])] = -1
		}
	}
	offers := make([]*catalog.Offer, 0, len(rows))
	for i := range rows {
		row := &rows[i]
		if len(latest) > 0 {
			at, broken := latest[of(row)]
			if broken && at >= 0 && isBreakOf(row, offers[at]) {
				offers[at] = join(offers[at], row)
				continue
			}
			if broken {
				latest[of(row)] = len(offers)
			}
		}
		offers = append(offers, row)
	}
	return offers
}

// maxBreaks keeps joining linear. A row beyond it is shown as an offer of its own.
const maxBreaks = 100

func isBreakOf(row, o *catalog.Offer) bool {
	return len(o.Prices) < maxBreaks && row.Currency == o.Currency && agree(text.Fold(row.SKU), text.Fold(o.SKU)) && agree(row.Delivery, o.Delivery) &&
		!slices.ContainsFunc(o.Prices, func(b catalog.Break) bool { return b.From == row.Prices[0].From })
}

func agree[T comparable](x, y T) bool {
	var blank T
	return x == y || x == blank || y == blank
}

func join(x, y *catalog.Offer) *catalog.Offer {
	if y.Prices[0].From < x.Prices[0].From {
		x, y = y, x
	}
	o := *x
	o.Prices = slices.Concat(x.Prices, y.Prices)
	slices.SortStableFunc(o.Prices, func(a, b catalog.Break) int { return cmp.Compare(a.From, b.From) })
	o.Line, o.Title, o.URL = min(x.Line, y.Line), cmp.Or(x.Title, y.Title), cmp.Or(x.URL, y.URL)
	o.SKU, o.GTIN, o.MPN = cmp.Or(x.SKU, y.SKU), cmp.Or(x.GTIN, y.GTIN), cmp.Or(x.MPN, y.MPN)
	o.Delivery, o.Multiple = cmp.Or(x.Delivery, y.Delivery), cmp.Or(x.Multiple, y.Multiple)
	if !x.Tracked {
		o.Tracked, o.Stock = y.Tracked, y.Stock
	}
	return &o
}

package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A SupplierView is what a catalog says of one supplier, and what it leaves out.
type SupplierView struct {
	Name       string            `json:"name"`
	Offers     int               `json:"offers"`
	Currencies []string          `json:"currencies"`
	Dollar     bool              `json:"dollar,omitzero" doc:"Some of its prices say only $, and no setting says which dollar that is"`
	Terms      map[string]string `json:"terms" doc:"For people, by their keys under a request's suppliers"`
	Needs      []string          `json:"needs" enum:"currency,shipping,delivery" doc:"What some of its offers lack, so that a request has to give it"`
	IDsOnly    bool              `json:"ids_only,omitzero" doc:"It has a checkout and no catalog, so a request's items are tried there as its ids"`
	// A country may meet the needs for shipping and delivery, so it is asked for before them.
	NeedsCountry bool     `json:"needs_country,omitzero" doc:"It lists shipping by country, and no country was given"`
	Countries    []string `json:"countries,omitempty" doc:"Those for which its offers list shipping"`
}

// NeedsCurrency is the only one of [SupplierView.Needs] that is a catalog's setting. The others are a supplier's terms.
const NeedsCurrency = "currency"

type suppliers struct {
	Options
	all    []*supplier
	byName map[string]*supplier // by spelling and by folded name
	zones  map[string]calendar.Zone
}

type supplier struct {
	SupplierView
	// These mean that some offer has none of its own.
	noCurrency, noFee, noDelivery bool
	latest                        *catalog.Terms
}

func survey(c *catalog.Catalog, offers []*catalog.Offer, o Options) *suppliers {
	s := &suppliers{Options: o, byName: map[string]*supplier{}, zones: map[string]calendar.Zone{}}
	for i := range c.Offers {
		s.named(c.Offers[i].Supplier).note(c.Offers[i].Terms, c.Offers[i].Currency)
	}
	for _, t := range c.Terms {
		s.named(t.Supplier).note(t.Terms, t.Currency)
	}
	for _, offer := range offers {
		seller := s.named(offer.Supplier)
		seller.Offers++
		seller.noCurrency = seller.noCurrency || offer.Currency == ""
		if local, shipped := s.sold(offer); shipped {
			seller.noDelivery = seller.noDelivery || local.Delivery.Unit == ""
			if offer.ByCountry != nil {
				seller.note(local.Terms, local.Currency)
			}
			seller.noFee = seller.noFee || ownFee(local) == ""
		}
		for _, fee := range offer.Shipping {
			if fee.Country != "" && !fee.Refused && !slices.Contains(seller.Countries, fee.Country) {
				seller.Countries = append(seller.Countries, fee.Country)
			}
		}
		if offer.Currency != "" && !slices.Contains(seller.Currencies, offer.Currency) {
			seller.Currencies = append(seller.Currencies, offer.Currency)
		}
	}
	for _, seller := range s.all {
		seller.note(&catalog.Terms{UCP: c.Checkout, Cart: c.Cart}, "")
		seller.IDsOnly = c.IDsOnly
	}
	for name, sign := range c.Symbols {
		if sign == "$" {
			s.named(name).Dollar = true
		}
	}
	return s
}

func (s *suppliers) named(spelling string) *supplier {
	seller := s.byName[spelling]
	if seller == nil {
		folded := text.Fold(spelling)
		if seller = s.byName[folded]; seller == nil {
			seller = &supplier{SupplierView: SupplierView{Name: spelling, Terms: map[string]string{}}}
			s.all = append(s.all, seller)
		}
		s.byName[spelling], s.byName[folded] = seller, seller
	}
	return seller
}

// note keeps the first statement of each term.
func (s *supplier) note(terms *catalog.Terms, currency string) {
	if terms == nil || terms == s.latest {
		return
	}
	s.latest = terms
	for _, term := range catalog.AllTerms {
		if s.Terms[string(term)] != "" {
			continue
		}
		if said := terms.Say(term, currency); said != "" {
			s.Terms[string(term)] = said
		}
	}
}

func (s *supplier) term(o *catalog.Offer, term catalog.Term) string {
	if o.Terms == nil {
		return s.Terms[string(term)]
	}
	return cmp.Or(o.Terms.Say(term, o.Currency), s.Terms[string(term)])
}

func (s *suppliers) views() []SupplierView {
	views := make([]SupplierView, len(s.all))
	for i, seller := range s.all {
		v := seller.SupplierView
		v.NeedsCountry = s.Country == "" && v.Countries != nil
		if seller.noCurrency {
			v.Needs = append(v.Needs, NeedsCurrency)
		}
		if seller.noFee && v.Terms[string(catalog.Shipping)] == "" {
			v.Needs = append(v.Needs, string(catalog.Shipping))
		}
		if seller.noDelivery && v.Terms[string(catalog.Delivery)] == "" {
			v.Needs = append(v.Needs, string(catalog.Delivery))
		}
		views[i] = v
	}
	return views
}

func (s *suppliers) zone(name string) calendar.Zone {
	zone, ok := s.zones[name]
	if !ok {
		loc, _ := value.Zone(name)
		zone = calendar.Capture(name, cmp.Or(loc, s.Zone, time.UTC), calendar.InstantOf(s.At))
		s.zones[name] = zone
	}
	return zone
}

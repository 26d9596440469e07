package schemaorg

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// shippingOf returns an offer's own rules, or else its organisation's.
func (g *graph) shippingOf(offer node) *shippingterms.Rules {
	own := cmp.Or(offer.members.Get("shippingDetails"), offer.members.Get("hasShippingService"))
	lead, volume := days(offer, "deliveryLeadTime"), offer.child("eligibleTransactionVolume")
	least := amountOf(volume, "minPrice", "price")
	key := own.Raw() + "\x00" + lead + "\x00" + least
	if rules := g.rules[key]; rules != nil {
		return rules
	}
	sources := g.services
	if own.IsSet() {
		sources = []jsonview.Value{own}
	}
	rules := g.readShipping(sources, lead)
	rules.Threshold("", catalog.MinimumOrder, least)
	g.rules[key] = rules
	return rules
}

// readShipping uses lead as the handling time of a service that gives none.
func (g *graph) readShipping(sources []jsonview.Value, lead string) *shippingterms.Rules {
	r := shipper{Rules: &shippingterms.Rules{Notation: g.notation}, lead: lead}
	for _, source := range sources {
		for v := range source.Items() {
			if g.overBudget() {
				return r.Rules
			}
			r.read(g.node(v))
		}
	}
	r.Handle(lead)
	return r.Rules
}

type shipper struct {
	*shippingterms.Rules
	lead string
}

func (r shipper) read(n node) {
	services := n.children("hasShippingService", shippingterms.Most)
	if n.has("shippingConditions") {
		services = append(services, n)
	} else if services == nil || n.has("shippingRate") {
		times := n.child("deliveryTime")
		first := len(r.Fees)
		r.free(first, r.route(n, times, times, cmp.Or(n.name(), n.text("shippingLabel"), n.child("shippingRate").name(), n.child("shippingRate").text("shippingLabel"))))
	}
	for _, service := range services {
		if kind := service.term("fulfillmentType"); service.has("validForMemberTier") || kind != "" && kind != "fulfillmenttypedelivery" {
			r.Note("Collection, and shipping for the members of a loyalty program, are left out.")
			continue
		}
		first := len(r.Fees)
		var thresholds []threshold
		for _, conditions := range service.children("shippingConditions", shippingterms.Most) {
			thresholds = append(thresholds, r.route(conditions, service, conditions, service.name())...)
		}
		r.free(first, thresholds)
	}
}

// A threshold is the value of an order to a country from which one service is free.
type threshold struct{ country, over string }

// free sets the thresholds of a service, whose rates are Fees[first:].
func (r shipper) free(first int, thresholds []threshold) {
	for _, t := range thresholds[:min(len(thresholds), shippingterms.Most)] {
		r.FreeOver(first, t.country, t.over)
	}
}

// placeCost is what a destination takes from the budget, since countries and regions multiply.
const placeCost = 100

// route adds a rate for each of its destinations. The other arguments give its handling time, its transit
// time and its service's name. It returns the thresholds that the rate sets for that service.
func (r shipper) route(n, handling, transit node, name string) (thresholds []threshold) {
	if n.has("weight") && !n.is("OfferShippingDetails") || n.has("numItems") || n.has("seasonalOverride") || n.has("validForMemberTier") {
		r.Note("A shipping rate that depends on weight, count, season or membership is left out.")
		return nil
	}
	rate := n.child("shippingRate")
	s := shippingterms.Service{
		Name:     name,
		Price:    cmp.Or(amountOf(rate, "value", "maxValue", "price"), amountOf(rate.child("shippingRate"), "value", "maxValue"), n.members.Get("shippingRate").Amount()),
		Handling: cmp.Or(days(handling, "handlingTime"), r.lead), Transit: days(transit, "transitTime"), Refused: n.term("doesNotShip") == "true",
	}
	if rate.has("orderPercentage") || rate.has("weightPercentage") {
		r.Note("A shipping rate that is a share of an order's value or weight is left out.")
		s.Price = ""
	}
	from := amountOf(n.child("orderValue"), "minValue")
	free := cmp.Or(amountOf(rate.child("freeShippingThreshold"), "value", "minValue"), amountOf(rate.child("freeShippingThreshold").child("eligibleTransactionVolume"), "minPrice", "price"))
	var cutoffs, weeks []string
	for _, period := range [...]node{handling, handling.child("handlingTime"), transit.child("transitTime")} {
		cutoffs, weeks = append(cutoffs, period.text("cutoffTime")), append(weeks, weekdays(period))
	}
	for _, place := range destinations(n) {
		if n.graph.budget -= placeCost + len(from) + len(free) + len(s.Price); n.graph.overBudget() {
			return nil
		}
		s.Country, s.Region, s.PostalCode = place.Country, place.Region, place.PostalCode
		switch {
		case from == "" || isZero(from):
			r.Add(s)
		case isZero(s.Price) && s.Region+s.PostalCode == "":
			r.Threshold(s.Country, catalog.FreeShippingOver, from)
			thresholds = append(thresholds, threshold{s.Country, from})
		default:
			r.Note("A shipping rate for larger orders is left out, so they pay what the smallest do.")
		}
		if free != "" {
			r.Threshold(s.Country, catalog.FreeShippingOver, free)
			thresholds = append(thresholds, threshold{s.Country, free})
		}
		for i := range cutoffs {
			r.Cutoff(s.Country, cutoffs[i], "")
			r.Days(s.Country, weeks[i])
		}
	}
	return slices.Compact(thresholds)
}

func isZero(written string) bool {
	p, _ := value.Notation{Decimal: value.Point}.Price(written)
	return p.Amount == "0"
}

func amountOf(n node, keys ...string) string {
	for _, key := range keys {
		if amount := n.literal(key).Amount(); amount != "" {
			return strings.TrimSpace(amount + " " + n.text("currency", "priceCurrency"))
		}
	}
	return ""
}

// destinations returns the places that a rate applies to. An empty one means anywhere.
func destinations(n node) (places []shippingterms.Service) {
	if !n.has("shippingDestination") {
		return []shippingterms.Service{{}}
	}
	for _, region := range n.children("shippingDestination", shippingterms.Most) {
		var parts []shippingterms.Service
		for _, name := range texts(region, "addressRegion") {
			parts = append(parts, shippingterms.Service{Region: name})
		}
		for _, code := range texts(region, "postalCode") {
			parts = append(parts, shippingterms.Service{PostalCode: code})
		}
		for _, prefix := range texts(region, "postalCodePrefix") {
			parts = append(parts, shippingterms.Service{PostalCode: prefix + "*"})
		}
		for _, span := range region.children("postalCodeRange", shippingterms.Most) {
			parts = append(parts, shippingterms.Service{PostalCode: span.text("postalCodeBegin") + "-" + span.text("postalCodeEnd")})
		}
		if parts == nil {
			parts = []shippingterms.Service{{}}
		}
		countries := texts(region, "addressCountry")
		if countries == nil {
			countries = []string{region.text("name")}
		}
		for _, country := range countries {
			for _, part := range parts {
				if part.Country = country; len(places) > shippingterms.Most {
					return places
				}
				places = append(places, part)
			}
		}
	}
	return places
}

func texts(n node, key string) (all []string) {
	for v := range n.members.Get(key).Items() {
		if s := cmp.Or(v.Text(), v.Get("name").Text(), v.Get("@id").Text()); s != "" && len(all) <= shippingterms.Most {
			all = append(all, s)
		}
	}
	return all
}

var isoDays = regexp.MustCompile(`^P(\d+)D$`)

// days returns the most business days that a QuantitativeValue or a ServicePeriod gives.
func days(n node, key string) string {
	period := n.child(key)
	if period.has("duration") {
		n, key, period = period, "duration", period.child("duration")
	}
	most := cmp.Or(period.text("maxValue", "value"), isoDays.ReplaceAllString(n.members.Text(key), "$1"))
	count, err := strconv.ParseInt(most, 10, 32)
	switch unit := strings.ToLower(period.text("unitCode", "unitText")); {
	case err != nil || unit == "" || unit == "d" || strings.Contains(unit, "day"):
		return most
	case unit == "wee" || strings.HasPrefix(unit, "week"):
		return strconv.FormatInt(5*count, 10)
	case unit == "hur" || unit == "h" || strings.HasPrefix(unit, "hour"):
		return strconv.FormatInt((count+23)/24, 10)
	default:
		return most + " (" + unit + ")?" // It is then reported, and left out.
	}
}

// weekdays returns a period's business days, which may stand in opening hours.
func weekdays(period node) string {
	names := texts(period, "businessDays")
	for _, hours := range period.children("businessDays", 7) {
		names = append(names, texts(hours, "dayOfWeek")...)
	}
	var days []string
	for _, name := range names {
		if name = local(name); name != "PublicHolidays" {
			days = append(days, name)
		}
	}
	return strings.Join(days, ",")
}

// keepShipping handles a file that has shipping details and no offer. A single rate for
// all destinations becomes the supplier's terms, for its other catalogs.
func (g *graph) keepShipping(c *catalog.Catalog, supplier string) {
	sources := slices.Concat(g.details, g.services)
	rules := g.readShipping(sources, "")
	if len(rules.Fees) == 0 {
		return
	}
	why := "The shipping details belong to no offer, and are several or hold only for some destinations."
	if fee := rules.Fees[0]; len(rules.Fees) == 1 && fee.Country+fee.Region+fee.PostalCode == "" {
		terms := rules.For("")
		terms.Shipping, terms.Delivery = fee.Price, fee.Delivery
		c.Terms = append(c.Terms, catalog.SupplierTerms{Line: sources[0].Line, Supplier: supplier, Currency: fee.Price.Sign.Code(), Terms: terms})
		why = "The shipping details belong to no offer, and are kept as the supplier's terms."
	}
	c.Skipped = append(c.Skipped, catalog.Skip{Line: sources[0].Line, Reasons: []catalog.Reason{{Message: why}}})
	c.Warnings = append(c.Warnings, rules.Notes...)
}

package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// stated is terms, the currency of their amounts, and where they stand.
type stated struct {
	*catalog.Terms
	currency string
	place    refusal.Place
}

// unstated is the result for a term that nobody gives.
var unstated = stated{Terms: &catalog.Terms{}}

// given returns a request's terms if they have the one that is asked for.
func (b *builder) given(g Given, term catalog.Term) (stated, bool) {
	if g.Terms == nil || g.Terms.Say(term, "") == "" {
		return unstated, false
	}
	if g.Place.Field != "" {
		g.Place.Field += "." + string(term)
	}
	return stated{g.Terms, b.Currency.Code, g.Place}, true
}

// resolveTerm finds where one term of a supplier comes from: the request, else its matching rows, else its other rows, else the
// default. Rows at the same level must agree.
func (b *builder) resolveTerm(s *seller, term catalog.Term, matching []stated) (winner stated, found bool) {
	if winner, ok := b.given(s.override, term); ok {
		return winner, true
	}
	for _, rows := range [...][]stated{matching, s.others} {
		said := ""
		for _, next := range rows {
			switch says := next.Say(term, next.currency); {
			case says == "" || says == said:
			case said == "":
				winner, said = next, says
				winner.place.Field = string(term)
			default:
				b.conflict(s, term, winner, next)
				return winner, true
			}
		}
		if said != "" {
			return winner, true
		}
	}
	return b.given(s.fallback, term)
}

func (b *builder) conflict(s *seller, term catalog.Term, first, second stated) {
	second.place.Field = string(term)
	message := fmt.Sprintf("%s's %s is %s here, and %s %s.", s.name, term,
		second.Say(term, second.currency), first.Say(term, first.currency), elsewhere(first.place, second.place))
	remedy := "Make them agree, or set " + setting(s, term, "…") + " in the request."
	switch term {
	case catalog.Shipping:
		remedy = "It is charged once an order, and other ways to ship go under shipping_options. " + remedy
	case catalog.Discounts, catalog.ShippingOptions:
		message = strings.Replace(message, string(term)+" is ", string(term)+" are ", 1)
		remedy = "One cell holds all of a supplier's, with semicolons between them. " + remedy
	case catalog.Delivery:
		remedy = "Another of its rows gives none, and cannot tell which to take. Fill that in, or set " + setting(s, term, "…") + " in the request."
	}
	b.problem(second.place, message, remedy)
}

func elsewhere(there, here refusal.Place) string {
	if there.File != here.File {
		return fmt.Sprintf("on line %d of %s", there.Line, there.File)
	}
	return fmt.Sprintf("on line %d", there.Line)
}

var bareKey = regexp.MustCompile(`^[\pL\pN][\pL\pN _.-]*$`)

// setting returns the YAML that sets a supplier's term in a request, for a remedy.
func setting(s *seller, term catalog.Term, example string) string {
	name := s.name
	if !bareKey.MatchString(name) {
		name = strconv.Quote(name)
	}
	return fmt.Sprintf("suppliers: {%s: {%s: %s}}", name, term, example)
}

func statedBy(rows []row) []stated {
	var all []stated
	seen := map[stated]bool{}
	for _, r := range rows {
		if key := (stated{Terms: r.Terms, currency: r.Currency}); r.Terms != nil && !seen[key] {
			seen[key] = true
			all = append(all, stated{r.Terms, r.Currency, r.place("")})
		}
	}
	return all
}

func (b *builder) terms(s *seller) (t doc.Terms) {
	matching := statedBy(s.rows)
	resolveTerm := func(term catalog.Term) stated {
		winner, _ := b.resolveTerm(s, term, matching)
		return winner
	}
	if !b.FirstRules {
		t.ShippingOptions, t.UsualShipping = b.options(s, matching)
		t.Discounts = b.discounts(s, matching)
		t.PayDespite = resolveTerm(catalog.PayDespite).PayDespite
	}
	t.UCP = cmp.Or(resolveTerm(catalog.UCP).UCP, s.checkout, b.storefrontToAsk(s))
	if b.checkAskable(s, t.UCP); b.Live {
		b.decideAsking(s, t.UCP)
	}
	t.Live, t.DeliveryTyped = s.live, s.live && s.hasTime
	t.Shipping = b.shipping(s, matching)
	if over := resolveTerm(catalog.FreeShippingOver); over != unstated {
		t.FreeShippingOver = new(b.amount(over.FreeShippingOver, over.currency, over.place))
	}
	if least := resolveTerm(catalog.MinimumOrder); least != unstated {
		t.MinimumOrder = b.amount(least.MinimumOrder, least.currency, least.place)
	}
	t.Tax = b.tax(s)
	t.DeliversBy, t.Cutoff = resolveTerm(catalog.DeliversBy).DeliversBy, resolveTerm(catalog.Cutoff).Cutoff
	t.Timezone, t.Holidays = resolveTerm(catalog.Timezone).Timezone, resolveTerm(catalog.Holidays).Holidays
	if week := resolveTerm(catalog.WorkingDays).WorkingDays; week != nil {
		t.WorkingDays = *week
	}
	if cancellable := resolveTerm(catalog.Cancellable).Cancellable; cancellable != nil {
		t.Cancellable = *cancellable
	}
	return t
}

// shipping returns the fee for any order from a supplier. It is zero only if that is stated, or each offer has its own.
func (b *builder) shipping(s *seller, matching []stated) money.Amount {
	bare := slices.IndexFunc(s.rows, func(r row) bool { return b.ownFee(r) == nil })
	winner, found := b.resolveTerm(s, catalog.Shipping, matching)
	switch {
	case bare < 0 && winner.Terms == s.fallback.Terms:
	case found:
		return b.amount(winner.Shipping, winner.currency, winner.place)
	case bare >= 0 && !s.live && !s.faulty[string(catalog.Shipping)] && !s.faulty[""] && !b.askForCountry(s, s.rows[bare], catalog.Shipping):
		message := s.name + " gives no shipping fee"
		remedy := "Set " + setting(s, catalog.Shipping, "10") + " in the request, with 0 if it is free."
		if country := b.Request.Destination.Country; s.rows[bare].Shipping != nil && country != "" {
			message += " to " + country
		}
		b.problem(s.rows[bare].place(string(catalog.Shipping)), message+".", remedy)
	}
	return 0
}

// ownFee returns an offer's fee to the destination, or nil.
func (b *builder) ownFee(r row) (fee *value.Price) {
	for i := range r.Shipping {
		switch r.Shipping[i].Country {
		case b.Request.Destination.Country:
			return &r.Shipping[i].Price
		case "":
			fee = cmp.Or(fee, &r.Shipping[i].Price)
		}
	}
	return fee
}

// zone returns a supplier's time zone, and adds it to those of the snapshot.
func (b *builder) zone(name string) calendar.Zone {
	name = cmp.Or(name, b.Request.Timezone)
	zone, ok := b.zones[name]
	if ok {
		return zone
	}
	if i := slices.IndexFunc(b.Want.Zones, func(z calendar.Zone) bool { return z.Name == name }); i >= 0 {
		zone = b.Want.Zones[i]
	} else if loc, fault := value.Zone(name); fault == nil {
		zone = calendar.Capture(name, loc, b.Request.OrderAt)
	} else {
		b.problem(refusal.Place{}, fault.Say("timezone", name), fault.Remedy)
		zone = b.Want.Zones[0]
	}
	b.zones[name] = zone
	return zone
}

func (r row) includesTax() bool { return r.Terms != nil && r.Terms.TaxIncluded }

// statesTax reports whether the row's own file says that its price includes tax.
func (r row) statesTax() bool { return r.includesTax() && !r.Terms.TaxPresumed }

// tax returns the rate to add to a supplier's orders. Nothing is added to prices that say they include tax. If that is only
// presumed, a rate that the request gives for this supplier is added. An order has one rate, so prices with and without tax can
// be mixed only if the rate is zero.
func (b *builder) tax(s *seller) money.Decimal {
	net := slices.DeleteFunc(slices.Clone(s.rows), row.includesTax)
	own, given := b.given(s.override, catalog.Tax)
	given = given && own.Tax != "0"
	if given && len(net) < len(s.rows) && !slices.ContainsFunc(s.rows, row.statesTax) {
		b.Warnings = append(b.Warnings, fmt.Sprintf("The %s%% tax that the request gives for %s is added, although a feed's prices usually include tax. If these do, remove it.", own.Tax, s.name))
		return own.Tax
	}
	if len(net) == 0 {
		if given {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s's prices include tax, so the %s%% that the request gives for it is not added.", s.name, own.Tax))
		}
		return "0"
	}
	// That other prices include tax says nothing of the rate on these.
	untaxed := *s
	untaxed.others = slices.DeleteFunc(slices.Clone(s.others), func(other stated) bool { return other.TaxIncluded })
	rate, _ := b.resolveTerm(&untaxed, catalog.Tax, statedBy(net))
	gross := slices.IndexFunc(s.rows, row.includesTax)
	switch {
	case gross < 0:
		return rate.Tax
	case rate.Tax != "" && rate.Tax != "0":
		here := net[0].place(string(catalog.Tax))
		b.problem(here, fmt.Sprintf("%s's price here needs %s%% tax added, and its price %s includes tax already.", s.name, rate.Tax, elsewhere(s.rows[gross].place(""), here)),
			"One order has one tax rate. Give all of this supplier's prices with tax and a tax of 0%, or all without, or give the two catalogs different suppliers.")
	}
	return "0"
}

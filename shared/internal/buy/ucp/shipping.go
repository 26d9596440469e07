package ucp

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// chooseShipping selects for each parcel the best of the options that are the
// order's way of shipping. It also returns their ids, and whether any is new.
func (s *shopCall) chooseShipping(c *Checkout) (chosen *Fulfillment, ids string, changed bool) {
	chosen = &Fulfillment{}
	for _, method := range c.methods() {
		groups := method.Groups
		method.Groups = nil
		for _, g := range groups {
			best := g.Selected
			if fit := s.matchingOptions(g.Options); len(fit) > 0 && method.isShipping() {
				best = slices.MinFunc(fit, s.compare).ID
			}
			changed, ids = changed || best != g.Selected, ids+best+"\n"
			method.Groups = append(method.Groups, Group{ID: g.ID, Selected: best})
		}
		chosen.Methods = append(chosen.Methods, method)
	}
	return chosen, ids, changed
}

// matchingOptions returns the merchant's options that match the order's shipping. The usual shipping
// matches by name, or else matches any option that is not one of the supplier's other named options.
func (s *shopCall) matchingOptions(options []Option) []Option {
	terms := s.terms()
	called := func(name string) []Option {
		return slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return o.nameIn(terms) != name })
	}
	fit := called(cmp.Or(s.order.ShippingOption, terms.UsualShipping))
	if len(fit) == 0 && s.order.ShippingOption == "" {
		return called("")
	}
	return fit
}

func (s *shopCall) terms() *doc.Terms { return &s.Snapshot.Source.Supplier(s.order.Supplier).Terms }

// nameIn returns the name that a supplier's terms have for o, or "". The protocol has no standard
// names, so this is the longest name that appears as whole words in o's title, or else in its id.
func (o Option) nameIn(terms *doc.Terms) string {
	names := []string{terms.UsualShipping}
	for _, known := range terms.ShippingOptions {
		names = append(names, known.Name)
	}
	for _, label := range [...]string{o.Title, o.ID} {
		var best string
		for _, name := range names {
			switch sought := spaced(name); {
			case name != "" && strings.EqualFold(name, label):
				return name
			case len(name) > len(best) && strings.TrimSpace(sought) != "" && strings.Contains(spaced(label), sought):
				best = name
			}
		}
		if best != "" {
			return best
		}
	}
	return ""
}

// spaced returns a text's words in lower case, with a space before and after each.
func spaced(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(parts, " ") + " "
}

// shipsOtherwise reports whether paying for a checkout would ship it in another way than the order's.
func (s *shopCall) shipsOtherwise(c *Checkout) bool {
	if len(s.terms().ShippingOptions) == 0 {
		return false // The plan knew of one way, and so made no choice.
	}
	listed := false
	for _, method := range c.methods() {
		for _, g := range method.Groups {
			if len(g.Options) == 0 || !method.isShipping() {
				continue
			}
			listed = true
			if !slices.ContainsFunc(s.matchingOptions(g.Options), func(o Option) bool { return o.ID == g.Selected }) {
				return true
			}
		}
	}
	// A merchant may list no options until a person has given it more, such as the address.
	return !listed && s.order.ShippingOption != "" && !s.waitsForPerson(c)
}

// compare puts the cheapest option that is in time first, then one whose time is unclear, and then the least late.
func (s *shopCall) compare(a, b Option) int {
	lateness := func(o Option) calendar.Instant {
		late := s.latestArrival(o) - s.order.ArriveBy
		switch {
		case s.unclear(o):
			return 1
		case s.order.ArriveBy == 0 || late <= 0:
			return 0
		}
		return 1 + late
	}
	return cmp.Or(cmp.Compare(lateness(a), lateness(b)), cmp.Compare(a.fee(), b.fee()))
}

func (o Option) fee() money.Amount {
	if sum, ok := o.Totals.Sum(); ok || o.Total == nil {
		return sum
	}
	return *o.Total
}

// delivery reads an option's time. A sandbox's clock may stand at a rehearsal's order time that has passed.
func (s *shopCall) delivery(o Option) (doc.Delivery, Timing) {
	now := s.Now()
	if s.shop.isSandbox() && !o.Latest.IsZero() {
		now = min(now, calendar.InstantOf(o.Latest))
	}
	return o.Delivery(s.Snapshot.Zone(""), now)
}

// latestArrival returns when an option arrives at the latest if it is paid now, or 0 if that cannot be read.
// Like a rehearsal, it allows for the supplier's cut-off and working days.
func (s *shopCall) latestArrival(o Option) calendar.Instant {
	delivery, timing := s.delivery(o)
	if timing != TimeRead || delivery.At != 0 {
		return delivery.At
	}
	parcel := doc.Offer{Delivery: delivery}
	for _, line := range s.order.Lines {
		parcel.ShipsAt = max(parcel.ShipsAt, s.Snapshot.Source.Supplier(s.order.Supplier).Offer(line.Offer).ShipsAt)
	}
	if delivery.Unit == doc.OnDate {
		parcel.ShipsAt = 0 // A merchant that names the date has allowed for a preorder.
	}
	return pricing.Arrival(s.Snapshot, s.terms(), pricing.Way{}, &parcel, s.Now())
}

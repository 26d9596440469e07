package quoted

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A route is one way of shipping across all of a supplier's offers.
type route struct {
	name string
	// legs has one element for each offer, which is nil if the offer is not shipped this way.
	legs []*leg
	// freeOver is the cost of goods from which it is free, if it is.
	freeOver *money.Amount
}

// A leg is a route for one offer.
type leg struct {
	fee, goods money.Amount
	delivery   doc.Delivery
}

func (f *fitter) shipping(hasFee bool) {
	routes := f.routes()
	if len(routes) == 0 {
		f.keepTyped(hasFee)
		return
	}
	slices.SortStableFunc(routes, f.byPreference)
	usual := routes[0]
	for i, l := range usual.legs {
		if l != nil && l.delivery.Unit == "" {
			l.delivery = f.typed.Offers[i].Delivery
		}
	}
	if !usual.timed() {
		f.Gap = NoTime
		return
	}
	t := &f.Supplier.Terms
	t.UsualShipping, t.ShippingOptions = usual.name, nil
	t.Shipping, t.FreeShippingOver = usual.fee(), usual.freeOver
	for i := range f.Supplier.Offers {
		f.shipUsually(i, routes)
	}
	others := slices.DeleteFunc(routes[1:], func(r *route) bool {
		if r.name != "" && !r.timed() {
			f.warn("%s gives no delivery time for %s, so that way of shipping is left out. To use it, give its time under shipping_options.", f.shop.Name, r.name)
		}
		return r.name == "" || !r.timed()
	})
	others = others[:min(len(others), doc.MaxShippingOptions)]
	slices.SortFunc(others, func(a, b *route) int { return cmp.Compare(a.name, b.name) })
	for _, r := range others {
		f.addOption(r)
	}
}

// keepTyped uses the typed fee and times, for a shop that listed no shipping options.
func (f *fitter) keepTyped(hasFee bool) {
	sells := false
	for i := range f.Supplier.Offers {
		o := &f.Supplier.Offers[i]
		switch sold := o.Stock == nil || *o.Stock > 0; {
		case sold && o.Delivery.Unit == "":
			sells, f.Gap = true, NoTime
		case sold:
			sells = true
		case o.Delivery.Unit == "":
			o.Delivery = doc.Delivery{Unit: doc.BusinessDays, Count: 1} // Nothing can be ordered, so any time will do.
		}
	}
	if sells && !hasFee {
		f.Gap = NoFee
	} else if sells {
		f.warn("%s's checkout did not say how it would ship, so the typed fee and time are used.", f.shop.Name)
	}
}

// routes returns the ways in which the offers are shipped, each as the offer's own checkout showed it, or else the basket's.
func (f *fitter) routes() (routes []*route) {
	for i := range f.Supplier.Offers {
		e := f.about(f.Supplier.Offers[i].ID)
		if e == nil {
			continue
		}
		for _, w := range e.Answer.Ways {
			at := slices.IndexFunc(routes, func(r *route) bool { return r.name == w.Name })
			if at < 0 {
				at, routes = len(routes), append(routes, &route{name: w.Name, legs: make([]*leg, len(f.Supplier.Offers))})
			}
			delivery := cmp.Or(w.After(f.draft, e.At), f.typedOption(w.Name).Delivery)
			routes[at].legs[i] = &leg{fee: f.convert(w.Fee + e.Answer.Fees), goods: f.goods(e), delivery: delivery}
		}
	}
	for _, r := range routes {
		f.correct(r)
	}
	return slices.DeleteFunc(routes, func(r *route) bool { return len(r.used()) == 0 })
}

// about returns the exchange that tells most about how one offer is shipped, or nil.
func (f *fitter) about(offer string) (best *Exchange) {
	for i := range f.shop.Exchanges {
		e := &f.shop.Exchanges[i]
		if len(e.Answer.Ways) > 0 && e.Answer.Item(offer) != nil && (best == nil || e.Purpose == Single) {
			best = e
		}
	}
	return best
}

// typedOption returns the typed shipping option whose name is within a shop's, or one that is empty.
func (f *fitter) typedOption(name string) (best doc.ShippingOption) {
	for _, o := range f.typed.Terms.ShippingOptions {
		if strings.Contains(strings.ToLower(name), strings.ToLower(o.Name)) && len(o.Name) > len(best.Name) {
			best = o
		}
	}
	return best
}

// correct adjusts a route to agree with every checkout that lacked it, charged more, took longer or had it free.
func (f *fitter) correct(r *route) {
	var free threshold
	for _, e := range f.shop.Exchanges {
		w := e.Answer.Way(r.name)
		if w == nil {
			if e.Answer.Refusal == NoSuchWay && e.Question.ShippingOption == r.name && r.name != "" {
				f.eachLeg(r, &e, func(l **leg) { *l = nil })
			}
			continue
		}
		free.note(f.goods(&e)-f.convert(e.Answer.CodeOff), w.Fee == 0)
		if e.Purpose == Order && w.Fee > 0 {
			f.raiseFee(r, &e, f.convert(w.Fee+e.Answer.Fees))
		}
		promised, explained := w.After(f.draft, e.At), false
		f.eachLeg(r, &e, func(l **leg) { explained = explained || !f.later(promised, (*l).delivery) })
		if !explained {
			f.eachLeg(r, &e, func(l **leg) { (*l).delivery = promised })
		}
	}
	if free.without == nil {
		return
	}
	typed := f.typedOption(r.name).FreeShippingOver
	if typed == nil && f.typedOption(r.name).Name == "" && f.isCheapest(r.name) {
		typed = f.typed.Terms.FreeShippingOver
	}
	if over, found := free.from(*cmp.Or(typed, new(money.Amount(-1)))); found {
		r.freeOver = &over
	}
}

// raiseFee makes a route cost at least some fee for an order's offers. Otherwise a planner would turn to one
// unquoted order after another, each of which seems cheaper only because the shop has not been asked for it.
func (f *fitter) raiseFee(r *route, e *Exchange, fee money.Amount) {
	explained := false
	f.eachLeg(r, e, func(l **leg) { explained = explained || (*l).fee >= fee })
	if explained {
		return
	}
	// An offer of which as many went for less is not the cause, unless that holds for them all.
	suspects := *e
	suspects.Question.Lines = slices.DeleteFunc(slices.Clone(e.Question.Lines), func(line doc.QuoteLine) bool {
		return slices.ContainsFunc(f.shop.Exchanges, func(other Exchange) bool {
			w := other.Answer.Way(r.name)
			return w != nil && w.Fee > 0 && f.convert(w.Fee+other.Answer.Fees) < fee && other.Question.Quantity(line.Offer) >= line.Quantity
		})
	})
	if len(suspects.Question.Lines) == 0 {
		suspects = *e
	}
	f.eachLeg(r, &suspects, func(l **leg) { (*l).fee, (*l).goods = fee, 0 })
}

func (f *fitter) isCheapest(name string) bool {
	return !slices.ContainsFunc(f.shop.Exchanges, func(e Exchange) bool {
		w := e.Answer.Way(name)
		return w != nil && slices.ContainsFunc(e.Answer.Ways, func(other Way) bool { return other.Fee < w.Fee })
	})
}

func (f *fitter) eachLeg(r *route, e *Exchange, do func(**leg)) {
	for i := range r.legs {
		if r.legs[i] != nil && e.Question.Quantity(f.Supplier.Offers[i].ID) > 0 {
			do(&r.legs[i])
		}
	}
}

func (f *fitter) later(a, b doc.Delivery) bool { return Later(f.draft, a, b, f.draft.Request.OrderAt) }

func (r *route) used() []*leg {
	return slices.DeleteFunc(slices.Clone(r.legs), func(l *leg) bool { return l == nil })
}

func (r *route) timed() bool {
	return !slices.ContainsFunc(r.used(), func(l *leg) bool { return l.delivery.Unit == "" })
}

// fee returns the least that an order pays. An offer that reached the threshold by itself says nothing of that.
func (r *route) fee() money.Amount {
	paying := slices.DeleteFunc(r.used(), func(l *leg) bool { return r.freeOver != nil && l.goods >= *r.freeOver })
	if len(paying) == 0 {
		return 0
	}
	return slices.MinFunc(paying, func(a, b *leg) int { return cmp.Compare(a.fee, b.fee) }).fee
}

func (f *fitter) slowest(r *route) (slowest doc.Delivery) {
	for _, l := range r.used() {
		if slowest.Unit == "" || f.later(l.delivery, slowest) {
			slowest = l.delivery
		}
	}
	return slowest
}

// byPreference puts first the route that is to be the usual one: it has a time, carries the most offers, and is the cheapest.
func (f *fitter) byPreference(a, b *route) int {
	typedTime := !slices.ContainsFunc(f.typed.Offers, func(o doc.Offer) bool { return o.Delivery.Unit == "" })
	rank := func(yes bool) int {
		if yes {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(rank(typedTime || a.timed()), rank(typedTime || b.timed())), cmp.Compare(len(b.used()), len(a.used())),
		cmp.Compare(a.fee(), b.fee()), cmp.Compare(rank(f.later(f.slowest(b), f.slowest(a))), rank(f.later(f.slowest(a), f.slowest(b)))))
}

// shipUsually sets an offer's fee and time from the first route, which is the usual one. Terms cannot exclude an offer
// from the usual route, so such an offer gets the highest fee and the longest time of its other routes.
func (f *fitter) shipUsually(offer int, routes []*route) {
	o, usual := &f.Supplier.Offers[offer], routes[0].legs[offer]
	o.Shipping, o.ListedShipping, o.Exceptions = 0, "", nil
	if usual == nil {
		usual = &leg{delivery: f.slowest(routes[0])}
		for _, r := range routes {
			if l := r.legs[offer]; l != nil && f.later(l.delivery, usual.delivery) {
				usual.delivery = l.delivery
			}
			if l := r.legs[offer]; l != nil {
				usual.fee = max(usual.fee, l.fee)
			}
		}
	}
	o.Delivery = usual.delivery
	if usual.fee > f.Supplier.Terms.Shipping {
		o.Shipping = usual.fee
	}
}

func (f *fitter) addOption(r *route) {
	option := doc.ShippingOption{Name: r.name, Shipping: r.fee(), FreeShippingOver: r.freeOver, Delivery: f.slowest(r)}
	f.Supplier.Terms.ShippingOptions = append(f.Supplier.Terms.ShippingOptions, option)
	for i, l := range r.legs {
		e := doc.OptionException{Name: r.name, Unavailable: l == nil}
		if l != nil && l.fee > option.Shipping {
			e.Shipping = l.fee
		}
		if l != nil && f.later(option.Delivery, l.delivery) {
			e.Delivery = &l.delivery
		}
		if o := &f.Supplier.Offers[i]; e != (doc.OptionException{Name: r.name}) {
			o.Exceptions = append(o.Exceptions, e)
		}
	}
}

// slack is the difference between two promises that clocks and slow replies can account for.
const slack = 5 * calendar.Minute

// After converts the delivery time that a shop gave when it was asked to one for the request's order time. A time that
// seems to move with the clock becomes a duration, and a date is moved by whole days if the order is placed later.
func (w *Way) After(s *doc.Snapshot, asked calendar.Instant) doc.Delivery {
	d := w.Delivery
	if d.Unit != doc.OnDate {
		return d
	}
	if length := int64(d.At - asked); d.At != 0 && (!round(d.At) || length%calendar.Hour == 0) {
		return doc.Delivery{Unit: doc.Minutes, Count: min(max(0, length+calendar.Minute-1), doc.MaxDelay) / calendar.Minute}
	}
	if wait := int64(s.Request.OrderAt - asked); wait > slack {
		days := (wait + calendar.Day - 1) / calendar.Day
		d.Date += calendar.Date(days)
		if d.At != 0 {
			d.At = d.At.Add(days * calendar.Day)
		}
	}
	return d
}

// round reports whether an instant is one that a timetable would give, such as 18:00 or 23:59:59.
func round(at calendar.Instant) bool {
	const quarter = 15 * calendar.Minute
	past := int64(at) % quarter
	return past == 0 || past == quarter-1 || past == quarter-calendar.Minute
}

// Due returns when a delivery arrives if it is paid at an instant.
func Due(s *doc.Snapshot, d doc.Delivery, paid calendar.Instant) calendar.Instant {
	return pricing.Arrival(s, &doc.Terms{}, pricing.Way{}, &doc.Offer{Delivery: d}, paid)
}

// Later reports whether one delivery arrives noticeably after another. An absent one is neither earlier nor later.
func Later(s *doc.Snapshot, a, b doc.Delivery, paid calendar.Instant) bool {
	return a.Unit != "" && b.Unit != "" && Due(s, a, paid) > Due(s, b, paid).Add(slack)
}

// Slower reports whether a way, as a shop gave it at one time, takes longer than it did when the shop was first asked.
// A promise that has only moved with the clock does not.
func (w *Way) Slower(s *doc.Snapshot, asked calendar.Instant, was *Way, first calendar.Instant) bool {
	return Later(s, w.After(s, asked), was.After(s, first), max(asked, s.Request.OrderAt)) &&
		Due(s, w.Delivery, asked)-asked > (Due(s, was.Delivery, first)-first).Add(slack)
}

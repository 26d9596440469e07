// Package shippingterms collects an offer's shipping terms from a feed or a page:
// fees and times by destination, thresholds, cut-offs and working days.
package shippingterms

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Most is how many services, or countries with terms, one offer may have.
const Most = 1000

// Rules are an offer's shipping terms, and may be shared by many offers. What cannot be
// read is left out with a note, so that a run which needs it asks for it.
type Rules struct {
	Notation value.Notation

	Fees  []catalog.Fee
	Terms []catalog.CountryTerms
	// Notes are whole sentences.
	Notes []string
}

// A Service is one way to ship, as it is written. Any field may be empty.
type Service struct {
	Country, Region, PostalCode string
	Name, Price                 string
	// Handling and Transit are the most business days that each takes.
	Handling, Transit string
	Refused           bool
}

// Note adds a note, once.
func (r *Rules) Note(note string) {
	if len(r.Notes) < 20 && !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

func (r *Rules) ok(what, written string, fault *value.Fault) bool {
	if fault != nil {
		r.Note(strings.TrimSuffix(fault.Say(what, written), ".") + ", and is left out.")
	}
	return fault == nil
}

func (r *Rules) country(written string) (code string, ok bool) {
	if written == "" {
		return "", true
	}
	code, fault := value.Country(written)
	return code, r.ok("shipping destination", written, fault)
}

var rangeStart = regexp.MustCompile(`^\d+ ?[-–] ?`)

// Add adds a service.
func (r *Rules) Add(s Service) {
	country, ok := r.country(s.Country)
	// Of a range such as 3-5, the most counts.
	s.Handling, s.Transit = rangeStart.ReplaceAllString(s.Handling, ""), rangeStart.ReplaceAllString(s.Transit, "")
	if s.Refused {
		s.Price, s.Handling, s.Transit = "", "", ""
	}
	if len(r.Fees) >= Most {
		r.Note("Only an offer's first 1,000 shipping services are read.")
	} else if ok {
		fee := catalog.Fee{
			Country: country, Region: s.Region, PostalCode: s.PostalCode, Refused: s.Refused, Service: s.Name,
			Price: r.price("shipping fee", s.Price), Delivery: r.delivery(s.Handling, s.Transit), Handling: r.days(s.Handling),
		}
		fee.Transit = max(0, fee.Delivery.Count-fee.Handling)
		r.Fees = append(r.Fees, fee)
	}
}

// FreeOver sets the free shipping threshold of one service, whose rates are Fees[first:]. Of several, the highest wins.
func (r *Rules) FreeOver(first int, country, written string) {
	code, ok := r.country(country)
	over := r.price(string(catalog.FreeShippingOver), written)
	for i := first; ok && over.Amount != "" && i < len(r.Fees); i++ {
		if fee := &r.Fees[i]; (code == "" || fee.Country == code) && (fee.FreeOver.Amount == "" || over.Amount.Compare(fee.FreeOver.Amount) > 0) {
			fee.FreeOver = over
		}
	}
}

// Handle adds an offer's own handling time, unless a service has already included it.
func (r *Rules) Handle(handling string) {
	if handling != "" && len(r.Fees) == 0 {
		r.Add(Service{Handling: handling})
	}
}

// days returns a number of business days, or 0 with a note if it cannot be read.
func (r *Rules) days(written string) int64 {
	days, fault := r.Notation.Count(cmp.Or(written, "0"))
	if fault == nil && days > doc.MaxDelay/calendar.Day {
		fault = tooLong
	}
	if !r.ok("number of days", written, fault) {
		return 0
	}
	return days
}

var tooLong = &value.Fault{Cause: "is past the limit of " + calendar.Span(doc.MaxDelay)}

func (r *Rules) price(what, written string) value.Price {
	if written == "" {
		return value.Price{}
	}
	p, fault := r.Notation.Fee(written)
	if fault != nil && fault.Doubt == value.WhichMark {
		// A dinar has three decimals, and a yen has none to follow a comma.
		pointed, _ := value.Notation{Decimal: value.Point}.Fee(written)
		c, known := money.Lookup(pointed.Sign.Code())
		if hasPoint := strings.Contains(written, "."); known && (c.Digits == 3 && hasPoint || c.Digits == 0 && !hasPoint) {
			return pointed
		}
	}
	if !r.ok(what, written, fault) {
		return value.Price{}
	}
	return p
}

func (r *Rules) delivery(handling, transit string) doc.Delivery {
	switch {
	case transit == "" && handling != "":
		r.Note("A handling time comes with no transit time. A delivery time from the request counts on top of it, unless that is surely the longer.")
		fallthrough
	case transit == "":
		return doc.Delivery{}
	case handling == "":
		r.Note("A transit time comes with no handling time, so the order is taken to leave on its first working day.")
	}
	d := doc.Delivery{Unit: doc.BusinessDays}
	for _, written := range [...]string{cmp.Or(handling, "0"), transit} {
		days, fault := r.Notation.Count(written)
		if d.Count += days; fault == nil && d.Count > doc.MaxDelay/calendar.Day {
			fault = tooLong
		}
		if !r.ok("number of days", written, fault) {
			return doc.Delivery{}
		}
	}
	return d
}

// For returns the terms of a country, for the caller to fill in. Those of an unknown country are discarded.
func (r *Rules) For(written string) *catalog.Terms {
	country, ok := r.country(written)
	if i := slices.IndexFunc(r.Terms, func(t catalog.CountryTerms) bool { return t.Country == country }); ok && i >= 0 {
		return r.Terms[i].Terms
	}
	terms := new(catalog.Terms)
	if ok {
		r.Terms = append(r.Terms, catalog.CountryTerms{Country: country, Terms: terms})
	}
	return terms
}

// Threshold sets a term that is an amount. Of several, the highest wins.
func (r *Rules) Threshold(country string, term catalog.Term, written string) {
	if p := r.price(string(term), written); p.Amount != "" {
		if have := r.For(country).Amount(term); have.Amount == "" || p.Amount.Compare(have.Amount) > 0 {
			*have = p
		}
	}
}

// Days adds the days on which an order is handled, or those on which it travels.
// A supplier has one working week, so only the days in both count.
func (r *Rules) Days(country, written string) {
	if written == "" {
		return
	}
	week, fault := value.Week(written)
	if !r.ok("list of working days", written, fault) {
		return
	}
	terms := r.For(country)
	if terms.WorkingDays != nil && terms.WorkingDays.String() != week.String() {
		r.Note("Handling and transit have different working days, so only those that they share are counted.")
		week = shared(week, *terms.WorkingDays)
	}
	terms.WorkingDays = &week
}

var (
	compactClock = regexp.MustCompile(`^(\d\d?)(\d\d)$`)
	offsetClock  = regexp.MustCompile(`^(.+?) ?(?:Z|([-+])(\d\d)(?::?(\d\d))?)$`)
	// fractional names the zones that keep one offset with minutes all year.
	fractional = map[string]string{
		"+0330": "Asia/Tehran", "+0430": "Asia/Kabul", "+0530": "Asia/Kolkata", "+0545": "Asia/Kathmandu",
		"+0630": "Asia/Yangon", "+0930": "Australia/Darwin",
	}
)

// Cutoff reads 1530, 15:30 or 15:30:00-05:00, and a time zone if one is named. Of several in one zone, the earliest wins.
func (r *Rules) Cutoff(country, written, zone string) {
	if written == "" {
		return
	}
	clock := compactClock.ReplaceAllString(written, "$1:$2")
	if m := offsetClock.FindStringSubmatch(clock); m != nil {
		clock, zone = m[1], zoneAt(m[2], m[3], m[4])
	}
	var read catalog.Terms
	if !r.ok("cut-off", written, read.Set(catalog.Cutoff, clock, r.Notation)) ||
		zone != "" && !r.ok("cut-off's time zone", zone, read.Set(catalog.Timezone, zone, r.Notation)) {
		return
	}
	if terms := r.For(country); terms.Cutoff == nil || terms.Timezone == read.Timezone && *read.Cutoff < *terms.Cutoff {
		terms.Cutoff, terms.Timezone = read.Cutoff, read.Timezone
	}
}

// zoneAt names a zone that is always at an offset.
func zoneAt(sign, hours, minutes string) string {
	h, _ := strconv.Atoi(sign + hours)
	switch {
	case minutes != "" && minutes != "00":
		return cmp.Or(fractional[sign+hours+minutes], sign+hours+":"+minutes)
	case h == 0:
		return "UTC"
	}
	return fmt.Sprintf("Etc/GMT%+d", -h) // Etc/GMT zones have the opposite sign.
}

// shared returns the days that two weeks have in common, or the first if there are none.
func shared(x, y calendar.Week) calendar.Week {
	var days []time.Weekday
	for day := time.Sunday; day <= time.Saturday; day++ {
		if x.Has(day) && y.Has(day) {
			days = append(days, day)
		}
	}
	if days == nil {
		return x
	}
	return calendar.WeekOf(days...)
}

package source

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// afterHandling adjusts a delivery time from the request or the supplier's terms for a row that gives only a handling time. If
// the given time is no longer than the handling, it must mean transit alone, so the two are added.
func (b *builder) afterHandling(s *seller, r row, given doc.Delivery) doc.Delivery {
	if r.Handling == 0 || r.Delivery.Unit != "" || given.Unit == "" {
		return given
	}
	// At the most, each five business days or part of them take in a weekend.
	longest := r.Handling + 2*((r.Handling+4)/5)
	days := given.Count
	switch given.Unit {
	case doc.BusinessDays:
		longest = r.Handling
	case doc.Minutes:
		days = (given.Count*calendar.Minute + calendar.Day - 1) / calendar.Day
	case doc.OnDate:
		b.checkSentBefore(s, r, given)
		return given
	}
	if days > longest {
		return given
	}
	return doc.Delivery{Unit: doc.BusinessDays, Count: min(r.Handling+days, doc.MaxDelay/calendar.Day)}
}

// checkSentBefore reports a delivery date that comes before a row's handling time is over.
func (b *builder) checkSentBefore(s *seller, r row, given doc.Delivery) {
	if b.Request.OrderAt == 0 {
		return
	}
	sent, _ := b.Want.Zones[0].Local(b.Request.OrderAt)
	var week calendar.Week
	for left := r.Handling; left > 0; {
		if sent++; week.Has(sent.Weekday()) {
			left--
		}
	}
	if given.Date <= sent && b.firstReport("handling of "+s.folded) {
		b.problem(r.place(string(catalog.Delivery)),
			fmt.Sprintf("%s may take %s to send %s, so it may not arrive by %s.", s.name, words.Count(r.Handling, "business day"), r.Key, given.Date),
			"Give a later date, or the time that the journey takes, as in "+setting(s, catalog.Delivery, "3 days")+".")
	}
}

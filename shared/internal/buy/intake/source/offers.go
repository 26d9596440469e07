package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A variant holds the fields that make separate offers of rows with the same key.
type variant struct {
	sku      string
	pack     int64
	delivery doc.Delivery
}

func (v variant) compare(w variant) int {
	return cmp.Or(cmp.Compare(v.sku, w.sku), cmp.Compare(v.pack, w.pack), cmp.Compare(v.delivery.Unit, w.delivery.Unit),
		cmp.Compare(v.delivery.Count, w.delivery.Count), cmp.Compare(v.delivery.Date, w.delivery.Date),
		cmp.Compare(v.delivery.By, w.delivery.By), cmp.Compare(v.delivery.At, w.delivery.At))
}

func (b *builder) offers(s *seller, terms doc.Terms) []doc.Offer {
	families := map[string][]row{}
	for _, r := range s.rows {
		key := text.Fold(r.Key)
		families[key] = append(families[key], r)
	}
	usual := sync.OnceValues(func() (stated, bool) { return b.resolveTerm(s, catalog.Delivery, statedBy(s.rows)) })
	m := merger{builder: b, seller: s, terms: terms, zone: b.zone(terms.Timezone), threshold: terms.HighestThreshold()}
	offers := make([]doc.Offer, 0, len(families))
	taken, cart := map[string]int{}, b.newCart(s)
	for _, key := range slices.Sorted(maps.Keys(families)) {
		variants := b.variants(s, families[key], usual)
		order := slices.SortedFunc(maps.Keys(variants), variant.compare)
		differs := differences(order)
		offers = slices.Grow(offers, len(order))
		for _, v := range order {
			parts := partsOf(variants[v])
			offers = slices.Grow(offers, len(parts))
			for _, mark := range slices.Sorted(maps.Keys(parts)) {
				id := offerID(parts[mark], v, differs, mark)
				// Another key may be spelled just like a variant of this one.
				for taken[id]++; taken[id] > 1; taken[id]++ {
					id = fmt.Sprintf("%s #%d", id, taken[id])
				}
				whole := parts[mark][0]
				for _, r := range parts[mark] {
					whole.items = union(whole.items, r.items)
				}
				if !b.countPairs(&b.built, whole) {
					return nil
				}
				offers = append(offers, m.merge(id, v, parts[mark], whole.items))
				cart.add(id, parts[mark])
			}
		}
	}
	b.keepCart(cart)
	slices.SortFunc(offers, func(x, y doc.Offer) int { return cmp.Compare(x.ID, y.ID) })
	return offers
}

// variants groups the rows of one key by variant. A blank SKU or delivery is taken from the other rows, if they agree.
func (b *builder) variants(s *seller, family []row, usual func() (stated, bool)) map[variant][]row {
	sku := sole(family, func(r row) string { return text.Fold(r.SKU) })
	shared := sole(family, func(r row) doc.Delivery { return r.Delivery })
	override, overridden := b.given(s.override, catalog.Delivery)
	variants := map[variant][]row{}
	for _, r := range family {
		v := variant{sku: cmp.Or(text.Fold(r.SKU), sku), pack: max(r.Pack, 1), delivery: cmp.Or(r.Delivery, shared)}
		from := stated{place: r.place(string(catalog.Delivery))}
		if overridden {
			v.delivery, from = override.Delivery, override
		} else if v.delivery.Unit == "" {
			var found bool
			from, found = usual()
			v.delivery = from.Delivery
			if !found && !s.live && !s.faulty[string(catalog.Delivery)] && !s.faulty[""] && !b.askForCountry(s, r, catalog.Delivery) && b.firstReport("delivery of "+s.folded) {
				b.problem(r.place(string(catalog.Delivery)), s.name+" gives no delivery time.", "Set "+setting(s, catalog.Delivery, "3 days")+" in the request.")
			}
		}
		v.delivery = b.afterHandling(s, r, v.delivery)
		b.checkDate(s, v.delivery, from)
		variants[v] = append(variants[v], r)
	}
	return variants
}

// partsOf splits the rows of one variant by maker's part number, barcode or variant name, and keys each group by the text that
// tells it apart. A field splits nothing if the rows that fill it agree.
func partsOf(rows []row) map[string][]row {
	var differing []func(row) string
	for _, of := range []func(row) string{func(r row) string { return r.Variant }, func(r row) string { return r.MPN }, func(r row) string { return r.GTIN }} {
		if folded := func(r row) string { return text.Fold(of(r)) }; len(rows) > 1 && least(rows, of) != "" && sole(rows, folded) == "" {
			differing = append(differing, of)
		}
	}
	if differing == nil {
		return map[string][]row{"": rows}
	}
	mark := func(r row) string {
		var words []string
		for _, of := range differing {
			if word := of(r); word != "" {
				words = append(words, word)
			}
		}
		return strings.Join(words, ", ")
	}
	alike := map[string][]row{}
	for _, r := range rows {
		alike[text.Fold(mark(r))] = append(alike[text.Fold(mark(r))], r)
	}
	parts := make(map[string][]row, len(alike))
	for _, same := range alike {
		parts[least(same, mark)] = same
	}
	return parts
}

// sole returns the rows' only nonzero value, or zero if they have several.
func sole[T comparable](rows []row, of func(row) T) T {
	var only, zero T
	for _, r := range rows {
		if v := of(r); v != zero && only != zero && v != only {
			return zero
		} else if v != zero {
			only = v
		}
	}
	return only
}

func (b *builder) checkDate(s *seller, d doc.Delivery, from stated) {
	if d.Unit != doc.OnDate || b.Request.OrderAt == 0 {
		return
	}
	today, now := b.Want.Zones[0].Local(b.Request.OrderAt)
	relation := "before"
	switch {
	case d.Date > today+doc.MaxDelay/calendar.Day:
		relation = "more than " + calendar.Span(doc.MaxDelay) + " after"
	case d.At != 0 && d.At >= b.Request.OrderAt:
		return
	case d.At == 0 && (d.Date > today || d.Date == today && (d.By == 0 || d.By >= now)):
		return
	}
	ordered := today.String()
	if d.At != 0 || d.By != 0 {
		ordered = b.Want.Zones[0].SayInFull(b.Request.OrderAt)
	}
	if b.firstReport(fmt.Sprint("date at ", from.place)) {
		b.problem(from.place, fmt.Sprintf("%s's delivery date, %s, is %s the order date, %s.", s.name, d, relation, ordered),
			"Bring it up to date, or give a length of time, as in "+setting(s, catalog.Delivery, "3 days")+".")
	}
}

type difference struct{ sku, pack, delivery bool }

func differences(variants []variant) (d difference) {
	for _, v := range variants[1:] {
		first := variants[0]
		d = difference{d.sku || v.sku != first.sku, d.pack || v.pack != first.pack, d.delivery || v.delivery != first.delivery}
	}
	return d
}

// offerID returns an offer's key, with what sets it apart from others of that
// key: "tent", or "battery (pack of 4, 24h)".
func offerID(rows []row, v variant, differs difference, part string) string {
	var marks []string
	if sku := least(rows, func(r row) string { return r.SKU }); differs.sku && sku != "" {
		marks = append(marks, sku)
	}
	if part != "" {
		marks = append(marks, part)
	}
	if differs.pack && v.pack > 1 {
		marks = append(marks, fmt.Sprintf("pack of %d", v.pack))
	}
	if differs.delivery {
		marks = append(marks, v.delivery.String())
	}
	id := least(rows, func(r row) string { return r.Key })
	if marks != nil {
		id += " (" + strings.Join(marks, ", ") + ")"
	}
	return id
}

// least returns the non-empty value that sorts first, so that the order of the rows does not matter.
func least(rows []row, of func(row) string) (s string) {
	for _, r := range rows {
		if v := of(r); v != "" && (s == "" || v < s) {
			s = v
		}
	}
	return s
}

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

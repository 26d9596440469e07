package apply

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

func TestWhatAJournalTellsARest(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	rise := doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "209"}
	short := doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "lantern", Left: 1}
	for name, c := range map[string]struct {
		plan          func(*testing.T, *doc.Snapshot) *doc.Plan
		trouble       doc.Disruption
		old           bool
		days          int64
		want, unknown string
	}{
		"a price":                          {plan: single, trouble: rise, want: "[{A tent 1 209 109 false}] []"},
		"a shortage":                       {plan: single, trouble: short, want: "[] [{A lantern 1}]"},
		"a shortage of last week":          {plan: single, trouble: short, days: 7, want: "[] []"},
		"an old journal's total of a line": {plan: split, trouble: rise, old: true, want: "[{A tent 1 209 109 true}] []"},
		"an old journal's total of two":    {plan: single, trouble: rise, old: true, want: "[] []", unknown: "not known what $100.00 of that was for"},
		"an old journal's shortage":        {plan: single, trouble: short, old: true, want: "[] [{A lantern 0}]"},
	} {
		p := c.plan(t, s)
		m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Disruptions: []doc.Disruption{c.trouble}}))
		r := begun(t, &memoryRecords{}, m.clock, s, p)
		bought := r.finish(m.shops)
		entries := slices.Clone(bought.journal.Entries)
		for i := range entries {
			if c.old {
				entries[i].Seen = nil
			}
		}
		f := rest.Family{Members: []rest.Purchase{{Basis: r.basis, Receipts: bought.Receipts, Entries: entries}}}
		shown, unknown := f.Shown(m.clock.Now().Add(c.days * calendar.Day))
		if got := fmt.Sprint(shown.Prices, shown.Stocks); got != c.want || !strings.Contains(unknown["A"], c.unknown) || (unknown["A"] == "") != (c.unknown == "") {
			t.Errorf("%s: got %s and %q, want %s", name, got, unknown, c.want)
		}
	}
}

// notesOf returns what the report of a purchase's rest would say.
func notesOf(r *rig, p *Purchase) string {
	f := rest.Family{Members: []rest.Purchase{{Basis: r.basis, Receipts: p.Receipts, Entries: p.journal.Entries}}}
	return strings.Join(f.Notes(f.Tally(), r.basis.Snapshot, nil, nil), " ")
}

func TestARestWarnsThatABackupMayHaveLostAnother(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := split(t, s)
	m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Disruptions: []doc.Disruption{{Kind: doc.StockOut, Supplier: "B"}}}))
	for _, fromBackup := range []bool{false, true} {
		r := begun(t, &memoryRecords{}, m.clock, s, p)
		if notes := notesOf(r, r.finish(m.shops)); strings.Contains(notes, "from a backup") != fromBackup {
			t.Errorf("from a backup: %t, and the notes are %q", fromBackup, notes)
		}
	}
}

func TestARestWarnsOfACheckoutThatCanStillBePaid(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := split(t, s)
	m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Escalate: true}))
	r := begun(t, &memoryRecords{}, m.clock, s, p)
	r.finish(m.shops)
	if err := r.Settle(t.Context(), org, r.basis, "Ann", Settlement{Order: "b"}); err != nil {
		t.Fatal(err)
	}
	notes := notesOf(r, r.finish(m.shops))
	if !strings.Contains(notes, "The checkout of order b of run run may still be open at B") || strings.Contains(notes, "order a") {
		t.Errorf("got %q", notes)
	}
}

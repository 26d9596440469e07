package service_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

// A strandedTeam has paid $900 for docks by hand, and lacks $600 of chairs. Its rules want a finance lead from $1,000.
type strandedTeam struct {
	*apptest.Rig
	clock *storetest.Clock
	first string
	// beforeBegin, if set, is called once, just before the next commit that begins a purchase.
	beforeBegin atomic.Pointer[func()]
}

type interruptedRecords struct {
	store.Records
	team *strandedTeam
}

func (r interruptedRecords) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if slices.ContainsFunc(writes, func(w store.Write) bool { return strings.HasSuffix(w.ID, "/00000000") }) {
		if interrupt := r.team.beforeBegin.Swap(nil); interrupt != nil {
			(*interrupt)()
		}
	}
	return r.Records.Commit(ctx, checks, writes)
}

func newStrandedTeam(t *testing.T) *strandedTeam { return strand(t, "10 chair") }

// strand returns such a team, whose request gives the chairs in some other words.
func strand(t *testing.T, chairs string) *strandedTeam {
	rules, err := policy.Load("../../../../examples/team.cedar")
	m := &strandedTeam{clock: storetest.NewClock(time.Date(2027, 6, 7, 12, 0, 0, 0, time.UTC))}
	m.Rig = apptest.New(t, home.Options{Now: m.clock.Now, Adjust: func(c *service.Config) {
		c.Rules, c.Records = rules, interruptedRecords{c.Records, m}
		c.Applying.Launch = func(context.Context, string, string) error { return nil }
	}})
	m.Must(err)
	m.Must(os.WriteFile(filepath.Join(m.Dir, "offers.csv"), []byte("supplier,item,price,currency\nA,dock,90,USD\nB,chair,60,USD\n"), 0o600))
	m.first = m.rehearses(purchases.Submission{Dir: m.Dir, Request: []byte(`{items: [10 dock, ` + chairs + `], budget: 1700 USD, deadline: friday, order_at: "2027-06-07 13:00",
timezone: UTC, stress: 0, catalogs: [offers.csv], suppliers: {default: {shipping: 0, delivery: 1 day}}}`)}).ID
	m.accepts(m.first)
	m.settles(m.first, apply.Settlement{Order: "A", Paid: true, Amount: 900_00})
	m.settles(m.first, apply.Settlement{Order: "B"})
	return m
}

func (m *strandedTeam) rehearses(sub purchases.Submission) service.Run {
	m.T.Helper()
	run, _, err := m.Rehearse(m.T.Context(), member, sub)
	for ; err == nil && run.Status == runs.Running; time.Sleep(10 * time.Millisecond) {
		run, err = m.Run(m.T.Context(), member, run.ID)
	}
	m.Must(err)
	return run
}

func (m *strandedTeam) approve(who auth.Principal, id string) error {
	run, err := m.Run(m.T.Context(), who, id)
	if err == nil {
		_, err = m.Accept(m.T.Context(), who, id, run.Standing.Plan)
	}
	return err
}

func (m *strandedTeam) accepts(id string) string {
	m.T.Helper()
	m.Must(m.approve(lead, id))
	return id
}

func (m *strandedTeam) settles(id string, s apply.Settlement) {
	m.T.Helper()
	_, err := m.Settle(m.T.Context(), buyer, id, s)
	m.Must(err)
}

func (m *strandedTeam) rest() string {
	m.T.Helper()
	return m.rehearses(purchases.Submission{Again: m.first, Rest: true}).ID
}

func (m *strandedTeam) requestOf(id string) doc.Request {
	m.T.Helper()
	stored, err := m.Snapshot(m.T.Context(), member, id)
	m.Must(err)
	snapshot, err := doc.ReadSnapshot(stored)
	m.Must(err)
	return snapshot.Request
}

func TestARestNeedsTheSeatsOfTheWholePurchase(t *testing.T) {
	m := newStrandedTeam(t)
	rest := m.rest()
	if err := m.approve(buyer, rest); !refusal.Is(err, refusal.Forbidden) || !strings.Contains(err.Error(), "the $900.00 that was spent before") {
		t.Errorf("a buyer alone gets %v", err)
	}
	m.accepts(rest)
	// Nor does it help to understate what was paid until the rest is approved.
	m.settles(m.first, apply.Settlement{Order: "A", Paid: true, Amount: 1_00, Confirm: true})
	cheap := m.rest()
	m.Must(m.approve(buyer, cheap))
	m.settles(m.first, apply.Settlement{Order: "A", Paid: true, Amount: 900_00})
	if _, err := m.Apply(t.Context(), buyer, cheap, purchases.Application{}); !refusal.Is(err, refusal.NothingMissing) {
		t.Errorf("got %v", err)
	}
}

func TestWhatHappensJustBeforeARestBeginsStopsIt(t *testing.T) {
	for name, happen := range map[string]func(m *strandedTeam, rival string){
		"another rest begins": func(m *strandedTeam, rival string) {
			_, err := m.Apply(m.T.Context(), buyer, rival, purchases.Application{})
			m.Must(err)
		},
		"a settlement is corrected": func(m *strandedTeam, _ string) {
			m.settles(m.first, apply.Settlement{Order: "B", Paid: true, Amount: 600_00})
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newStrandedTeam(t)
			rest, rival := m.accepts(m.rest()), m.accepts(m.rest())
			m.beforeBegin.Store(new(func() { happen(m, rival) }))
			if _, err := m.Apply(t.Context(), buyer, rest, purchases.Application{}); !refusal.Is(err, refusal.NothingMissing) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestWhateverIsMadeFromARestIsOne(t *testing.T) {
	m := newStrandedTeam(t)
	rest := m.rest()
	reopened, err := m.Reopen(t.Context(), member, rest)
	m.Must(err)
	form, err := reopened.Request.JSON()
	m.Must(err)
	poor := m.rehearses(purchases.Submission{Again: rest, Amend: purchases.Amendments{Budget: "100"}})
	for name, sub := range map[string]purchases.Submission{
		"again": {Again: rest}, "ask": {Again: rest, Within: 3600}, "take": {Again: poor.ID, Take: "budget"}, "form": {Earlier: rest, Request: form},
	} {
		run := m.rehearses(sub)
		if items := m.requestOf(run.ID).Items; run.Standing.RestOf != m.first || len(items) != 1 || items[0].Quantity != 10 {
			t.Errorf("%s: it is the rest of %q, and asks for %v", name, run.Standing.RestOf, items)
		}
		if err := m.approve(buyer, run.ID); !refusal.Is(err, refusal.Forbidden) {
			t.Errorf("%s: a buyer alone gets %v", name, err)
		}
	}
	docks := []byte(strings.Replace(string(form), "chair", "dock", 1))
	if _, _, err := m.Rehearse(t.Context(), member, purchases.Submission{Earlier: rest, Request: docks}); err == nil || !strings.Contains(err.Error(), "dock is not missing") {
		t.Errorf("the form with the docks put back gets %v", err)
	}
	if !strings.Contains(strings.Join(reopened.Notes, " "), "rest of run "+m.first) {
		t.Errorf("the form is told %q", reopened.Notes)
	}
}

func TestARestKeepsTheDeadlineAndDropsAnOrderTimeThatHasPassed(t *testing.T) {
	m := newStrandedTeam(t)
	m.clock.Set(m.clock.Now().AddDate(0, 0, 1))
	if asked := m.requestOf(m.rest()); !asked.OrderNow || asked.Deadline != m.requestOf(m.first).Deadline {
		t.Errorf("got %+v", asked)
	}
	m.clock.Set(m.clock.Now().AddDate(0, 0, 7))
	_, _, err := m.Rehearse(t.Context(), member, purchases.Submission{Again: m.first, Rest: true})
	if why := refusal.As(err); why == nil || len(why.Problems) != 1 || why.Problems[0].Field != "deadline" {
		t.Fatalf("got %v", err)
	}
	m.accepts(m.rehearses(purchases.Submission{Again: m.first, Rest: true, Amend: purchases.Amendments{Deadline: "friday"}}).ID)
}

func TestARestOfOnlyOptionalItemsCanBeBought(t *testing.T) {
	m := strand(t, "{item: chair, quantity: 10, optional: true}")
	rest := m.accepts(m.rest())
	m.settles(rest, apply.Settlement{Order: "B", Paid: true, Amount: 600_00})
	if run, err := m.Run(t.Context(), buyer, rest); err != nil || run.Standing.State != standing.Bought {
		t.Errorf("got %+v and %v", run.Standing, err)
	}
}

func TestARestThatBoughtNothingSaysWhatWasPaidBefore(t *testing.T) {
	m := newStrandedTeam(t)
	rest := m.accepts(m.rest())
	m.settles(rest, apply.Settlement{Order: "B"})
	if run, err := m.Run(t.Context(), buyer, rest); err != nil || !strings.Contains(run.Standing.Says, "has paid $900.00") {
		t.Errorf("got %+v and %v", run.Standing, err)
	}
}

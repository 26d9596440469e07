package service_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

var (
	docksPaid  = apply.Settlement{Order: "A", Paid: true, Amount: 900_00}
	chairsPaid = apply.Settlement{Order: "B", Paid: true, Amount: 600_00}
)

func (m *strandedTeam) standingOf(id string) standing.Standing {
	m.T.Helper()
	run, err := m.Run(m.T.Context(), buyer, id)
	m.Must(err)
	return run.Standing
}

// warns checks that a run's warnings have some text, or that it has none if the text is empty.
func (m *strandedTeam) warns(id, text string) {
	m.T.Helper()
	if got := strings.Join(m.standingOf(id).Warnings, " "); !strings.Contains(got, text) || text == "" && got != "" {
		m.T.Errorf("run %s warns %q, want %q", id, got, text)
	}
}

// settlesTwice checks that a settlement is questioned for what another run has paid, and then confirms it.
func (m *strandedTeam) settlesTwice(id string, s apply.Settlement, payer string) {
	m.T.Helper()
	if _, err := m.Settle(m.T.Context(), buyer, id, s); !refusal.Is(err, refusal.OrderQuestioned) || !strings.Contains(err.Error(), payer) {
		m.T.Fatalf("got %v", err)
	}
	s.Confirm = true
	m.settles(id, s)
}

// again returns a new run for the whole request, a minute later.
func (m *strandedTeam) again() string {
	m.clock.Set(m.clock.Now().Add(time.Minute))
	return m.rehearses(purchases.Submission{Again: m.first}).ID
}

func TestAHandedOverOrderIsNotAdvisedOnceACorrectionHasPaidForItsGoods(t *testing.T) {
	m := newStrandedTeam(t)
	m.settles(m.first, apply.Settlement{Order: "A"})
	rest := m.accepts(m.rest())
	m.settles(rest, docksPaid)
	m.warns(rest, "")
	m.settles(m.first, chairsPaid)

	m.warns(rest, "with B, since run "+m.first+" has paid for chair")
	if step := m.standingOf(rest).Next[0]; !strings.Contains(step.Command, "settle --not-paid") {
		t.Errorf("the advice is %+v", step)
	}
	receipts, err := m.Receipts(t.Context(), buyer, rest)
	m.Must(err)
	for _, one := range receipts.Receipts {
		if strings.HasPrefix(one.Says, "Do not place") != (one.Supplier == "B") {
			t.Errorf("the receipt of %s says %q", one.Supplier, one.Says)
		}
	}
	m.settlesTwice(rest, chairsPaid, m.first)
	m.warns(rest, "Bought twice")
	m.warns(m.first, "Bought twice")
	m.settles(rest, apply.Settlement{Order: "B"})
	m.warns(rest, "")
	m.warns(m.first, "")
}

func TestAHeldOrderIsQuestionedOnceARestHasBoughtItsGoods(t *testing.T) {
	m := newStrandedTeam(t)
	rest := m.accepts(m.rest())
	m.settles(rest, chairsPaid)
	m.warns(m.first, "")
	m.settlesTwice(m.first, chairsPaid, rest)
	m.warns(m.first, "run "+rest+" has paid for chair too")
	m.warns(rest, "run "+m.first+" has paid for chair too")
}

func TestAnExpiredBriefSaysThatItsTwinHasBoughtItsGoods(t *testing.T) {
	m := newStrandedTeam(t)
	m.settles(m.first, apply.Settlement{Order: "A"})
	old, twin := m.accepts(m.again()), m.accepts(m.again())
	m.settles(twin, docksPaid)
	m.settles(twin, chairsPaid)
	m.clock.Set(m.clock.Now().AddDate(0, 0, 30))
	m.warns(old, "Run "+twin+" has already bought")
	if s := m.standingOf(old); s.State != standing.BriefExpired || s.Next[0].Run != twin {
		t.Errorf("got %+v", s)
	}
	m.settlesTwice(old, docksPaid, twin)
	m.warns(old, "Do not place")
	m.warns(twin, "Bought twice")
}

func TestAnOpenRunWarnsOnceItsTwinIsPartlyBought(t *testing.T) {
	m := newStrandedTeam(t)
	m.settles(m.first, apply.Settlement{Order: "A"})
	open := m.again()
	m.warns(open, "")
	m.settles(m.first, docksPaid)
	m.warns(open, "Run "+m.first+" has bought some of these items")
}

func TestAListThatIsRehearsedAgainOnceBoughtIsNotBoughtTwice(t *testing.T) {
	m := newStrandedTeam(t)
	m.settles(m.first, chairsPaid)
	next := m.accepts(m.again())
	m.settles(next, docksPaid)
	m.settles(next, chairsPaid)
	m.warns(next, "")
	m.warns(m.first, "")
}

package service_test

import (
	"bytes"
	"fmt"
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
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

const hour = 3600

// newChoosingTeam has an open run, ordered now, in which plans A and B both qualify.
// A is recommended and takes 24 hours, B takes 42, and the deadline is 61 hours away.
func newChoosingTeam(t *testing.T, edits ...string) *team {
	return newTeam(t, 0, append([]string{
		"order_at: 2027-06-09 18:00\n", "",
		"  - {id: a-sells-out, kind: stock_out, supplier: A, item: tent}\n", "",
		"  - {id: a-raises-price, kind: price_rise, supplier: A, item: tent, to: 209}\n", "",
	}, edits...)...)
}

// asks submits a request for approval as the member, and returns its run once that has ended.
func (m *team) asks(sub purchases.Submission) (asked service.Run, created bool) {
	m.T.Helper()
	asked, created, err := m.Rehearse(m.T.Context(), member, sub)
	m.Must(err)
	return m.ended(asked), created
}

// ended returns a run once it has ended.
func (m *team) ended(r service.Run) service.Run {
	m.T.Helper()
	var err error
	for ; err == nil && r.Status == runs.Running; time.Sleep(10 * time.Millisecond) {
		r, err = m.Run(m.T.Context(), member, r.ID)
	}
	m.Must(err)
	return r
}

func (m *team) asksFor(from, plan string) service.Run {
	m.T.Helper()
	asked, _ := m.asks(purchases.Submission{Again: from, Plan: plan, Within: 4 * hour})
	return asked
}

// approves has somebody approve a plan, and checks the refusal, which is empty for none.
func (m *team) approves(who auth.Principal, id, plan string, refused refusal.Code) {
	m.T.Helper()
	if _, err := m.Accept(m.T.Context(), who, id, plan); (err != nil || refused != "") && !refusal.Is(err, refused) {
		m.T.Errorf("%s approves plan %s: %v; want %q", who.ID, plan, err, refused)
	}
}

func (m *team) wantInbox(want ...string) {
	m.T.Helper()
	page, err := m.Runs(m.T.Context(), lead, runs.RunQuery{Status: runs.Awaiting, Limit: 20})
	m.Must(err)
	var got []string
	for _, r := range page.Runs {
		got = append(got, r.ID)
	}
	if !slices.Equal(got, want) {
		m.T.Errorf("the inbox has %q, want %q", got, want)
	}
}

func (m *team) approvalsOf(id string) purchases.Approvals {
	m.T.Helper()
	all, err := m.Approvals(m.T.Context(), lead, id)
	m.Must(err)
	return all
}

func TestAnAskOffersOnlyItsPlan(t *testing.T) {
	for named, offered := range map[string]string{"B": "B", "": "A"} {
		m := newChoosingTeam(t)
		asked := m.asksFor(m.run, named)
		if all := m.approvalsOf(asked.ID); len(all.Plans) != 1 || all.Plans[0].Plan != offered || asked.Standing.Plan != offered || all.Ask.Says != "" {
			t.Errorf("asking for %q gave %+v and %+v", named, asked.Standing, all)
		}
		m.wantInbox(asked.ID)
		m.approves(lead, asked.ID, map[string]string{"A": "B", "B": "A"}[offered], refusal.OtherPlan)
		m.approves(lead, asked.ID, offered, "")
		m.approves(buyer, asked.ID, offered, "")
		if all := m.approvalsOf(asked.ID); all.Status != runs.Accepted {
			t.Errorf("got %+v", all)
		}
	}
}

func TestAPlanThatIsNotThereIsRefusedAtOnce(t *testing.T) {
	m := newChoosingTeam(t)
	for code, sub := range map[refusal.Code]purchases.Submission{
		refusal.NotFound:     {Again: m.run, Plan: "Z", Within: hour},
		refusal.InvalidInput: {Again: m.run, Plan: "B"},
	} {
		if _, _, err := m.Rehearse(t.Context(), member, sub); !refusal.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

func TestTheFirstApprovalFixesThePlanUntilItIsRevoked(t *testing.T) {
	m := newChoosingTeam(t)
	m.approves(lead, m.run, "B", "")
	m.approves(buyer, m.run, "A", refusal.OtherPlan)
	if all := m.approvalsOf(m.run); len(all.Plans) != 1 || all.Ask.Plan != "B" || all.Ask.Quoted != 179_00 {
		t.Errorf("got %+v", all)
	}
	_, err := m.Revoke(t.Context(), lead, m.run, "")
	m.Must(err)
	m.approves(buyer, m.run, "A", "")
	m.approves(lead, m.run, "B", refusal.OtherPlan)
}

func TestRacingApproversEndOnOnePlan(t *testing.T) {
	m := newChoosingTeam(t)
	storetest.Race(func(i int) {
		_, _ = m.Accept(t.Context(), teammate(fmt.Sprint("signer", i), []string{"buyer", "finance-lead"}[i%2]), m.run, []string{"A", "B"}[i%2])
	})
	history := m.approvalsOf(m.run).History
	for _, given := range history {
		if given.Subject != history[0].Subject {
			t.Fatalf("two plans were approved: %+v", history)
		}
	}
	if len(history) == 0 {
		t.Error("nobody's approval was taken")
	}
}

func TestTheSameAskIsMadeOnce(t *testing.T) {
	m := newChoosingTeam(t)
	var made atomic.Int32
	storetest.Race(func(int) {
		_, created, err := m.Rehearse(t.Context(), member, purchases.Submission{Again: m.run, Plan: "B", Within: 4 * hour})
		if err != nil {
			t.Error(err)
		}
		if created {
			made.Add(1)
		}
	})
	first := m.asksFor(m.run, "B")
	m.approves(lead, first.ID, "B", "")
	m.clock.Set(m.clock.Now().Add(time.Hour))
	for _, again := range []service.Run{m.asksFor(m.run, "B"), m.asksFor(first.ID, "B"), m.asksFor(first.ID, "")} {
		if again.ID != first.ID || made.Load() != 1 {
			t.Errorf("got run %s after %s, of which %d were made", again.ID, first.ID, made.Load())
		}
	}
	m.wantInbox(first.ID)

	m.clock.Set(m.clock.Now().Add(3 * time.Hour))
	renewed := m.asksFor(m.run, "B")
	m.wantInbox(renewed.ID)
}

func TestAskingFromAFileTwice(t *testing.T) {
	m := newChoosingTeam(t)
	list := func(text string) { m.Must(os.WriteFile(filepath.Join(m.Dir, "list.csv"), []byte(text), 0o600)) }
	list("item,quantity\ntent,1\nlantern,2\n")
	m.Edit("request.yaml", "items:\n  - {item: tent, quantity: 1}\n  - {item: lantern, quantity: 2}", "items: list.csv")
	sub := purchases.Submission{Request: m.Read("request.yaml"), Dir: m.Dir, Within: 4 * hour, Plan: "B"}
	first, _ := m.asks(sub)
	if second, created := m.asks(sub); created || second.ID != first.ID {
		t.Errorf("run %s repeats run %s", second.ID, first.ID)
	}
	list("item,quantity\ntent,1\nlantern,1\n")
	third, created := m.asks(sub)
	if m.wantInbox(third.ID); !created {
		t.Error("a changed list was taken for the same request")
	}
}

func TestANewerAskReplacesTheOlder(t *testing.T) {
	m := newChoosingTeam(t)
	m.approves(lead, m.run, "A", "")
	first := m.asksFor(m.run, "A")
	m.approves(buyer, m.run, "A", refusal.Replaced)

	second := m.asksFor(m.run, "B")
	m.wantInbox(second.ID)
	m.approves(lead, first.ID, "A", refusal.Replaced)
	if all := m.approvalsOf(first.ID); all.Ask.ReplacedBy != second.ID || all.Plans[0].MaySign {
		t.Errorf("got %+v", all)
	}

	// Neither more time nor a plain rehearsal turns to the recommended plan.
	longer, _ := m.asks(purchases.Submission{Again: second.ID, Within: 8 * hour})
	repeated, _ := m.asks(purchases.Submission{Again: longer.ID})
	m.wantInbox(repeated.ID)
	if repeated.ID == longer.ID || m.approvalsOf(repeated.ID).Ask.Plan != "B" {
		t.Errorf("got %+v", repeated)
	}
}

func TestWithdrawing(t *testing.T) {
	m := newChoosingTeam(t)
	asked := m.asksFor(m.run, "B")
	m.approves(lead, asked.ID, "B", "")
	if _, err := m.Withdraw(t.Context(), member, m.run); !refusal.Is(err, refusal.NotFound) {
		t.Errorf("withdrawing what nobody asked for: %v", err)
	}
	if _, err := m.Withdraw(t.Context(), buyer, asked.ID); !refusal.Is(err, refusal.Forbidden) || m.approvalsOf(asked.ID).MayWithdraw {
		t.Errorf("withdrawing another's: %v", err)
	}
	for _, who := range []auth.Principal{member, owner} {
		_, err := m.Withdraw(t.Context(), who, asked.ID)
		m.Must(err)
	}
	if ask := m.approvalsOf(asked.ID).Ask; ask.State != purchases.AskWithdrawn || ask.EndedBy != member.Name {
		t.Errorf("got %+v", ask)
	}
	m.wantInbox()
	m.approves(buyer, asked.ID, "B", refusal.Withdrawn)
	anew := m.asksFor(m.run, "B")
	m.wantInbox(anew.ID)
}

func TestAStaleAskLeavesTheInbox(t *testing.T) {
	m := newChoosingTeam(t)
	asked := m.asksFor(m.run, "B")
	m.Edit("offers.csv", "129.00", "139.00")
	m.approves(lead, asked.ID, "B", refusal.SourceChanged)
	m.wantInbox()

	m.Edit("offers.csv", "139.00", "129.00")
	_, err := m.Changes(t.Context(), lead, asked.ID)
	m.Must(err)
	m.wantInbox(asked.ID)

	m.Edit("offers.csv", "129.00", "139.00")
	fresh := m.asksFor(m.run, "B")
	m.wantInbox(fresh.ID)
	if says := m.approvalsOf(fresh.ID).Ask.Says; !strings.Contains(says, "now costs €189.00, and cost €179.00") {
		t.Errorf("the change is told as %q", says)
	}
}

func TestTheInboxNoticesAnEditedCatalog(t *testing.T) {
	m := newChoosingTeam(t)
	asked := m.asksFor(m.run, "B")
	m.Edit("offers.csv", "129.00", "129.0")
	m.wantInbox(asked.ID)
	m.Edit("offers.csv", "129.0", "139.00")
	m.wantInbox()
	m.Edit("offers.csv", "139.00", "129.00")
	m.wantInbox(asked.ID)
	m.Must(os.Remove(filepath.Join(m.Dir, "offers.csv")))
	m.wantInbox()
}

func TestTheInboxNoticesANewRevisionOfAStoredCatalog(t *testing.T) {
	m := newChoosingTeam(t)
	upload := func() {
		_, err := m.PutCatalog(t.Context(), owner, "offers.csv", m.Read("offers.csv"), catalogs.Settings{})
		m.Must(err)
	}
	upload()
	asked, _ := m.asks(purchases.Submission{Request: m.Read("request.yaml"), Within: 4 * hour})
	m.wantInbox(asked.ID)
	m.Edit("offers.csv", "129.00", "139.00")
	upload()
	m.wantInbox()
}

func TestAColleagueCannotEndAnAskByReplacingIt(t *testing.T) {
	m := newChoosingTeam(t)
	asksAs := func(who auth.Principal, from, plan string) string {
		made, _, err := m.Rehearse(t.Context(), who, purchases.Submission{Again: from, Plan: plan, Within: 4 * hour})
		m.Must(err)
		m.ended(made)
		return made.ID
	}
	colleague, first := teammate("colleague", "member"), m.asksFor(m.run, "B").ID
	m.approves(lead, first, "B", "")
	if same := asksAs(colleague, m.run, "B"); same != first {
		t.Errorf("run %s repeats run %s", same, first)
	}
	other := asksAs(colleague, first, "A")
	if same := asksAs(colleague, m.run, "A"); same != other {
		t.Errorf("run %s repeats run %s", same, other)
	}
	if ask := m.approvalsOf(first).Ask; ask.State != purchases.AskStanding {
		t.Errorf("a colleague's request left it %s", ask.State)
	}

	// An approver could have declined it, and anybody may renew one that is stale.
	byLead := asksAs(lead, first, "A")
	m.approves(buyer, first, "B", refusal.Replaced)
	m.Edit("offers.csv", "129.00", "139.00")
	asksAs(colleague, byLead, "A")
	m.approves(buyer, byLead, "A", refusal.Replaced)
}

func TestNoOtherPlanIsOfferedInPlaceOfTheNamedOne(t *testing.T) {
	m := newChoosingTeam(t)
	m.Edit("offers.csv", "129.00", "179.00")
	asked := m.asksFor(m.run, "B")
	if ask := m.approvalsOf(asked.ID).Ask; ask.State != purchases.AskUnmet || !strings.Contains(ask.Says, "plan B does not qualify") {
		t.Errorf("got %+v", ask)
	}
	m.wantInbox()
}

func TestAWindowThatMissesTheDeadlineIsNamed(t *testing.T) {
	named, searched := newChoosingTeam(t), newChoosingTeam(t, "plans: [A, B, C]\n", "")
	for _, c := range []struct {
		*team
		plan            string
		within, longest int64
		cause           string
	}{
		{named, "B", 24, 18, "plan B, ordered after that, would arrive"},
		{named, "B", 72, 18, "runs past the deadline"},
		{named, "", 48, 36, "no plan that is ordered after that is sure to meet the deadline"},
		{searched, "B", 24, 18, "miss the deadline"},
	} {
		sub := purchases.Submission{Again: c.run, Plan: c.plan, Within: c.within * hour}
		_, _, err := c.Rehearse(t.Context(), member, sub)
		why := refusal.As(err)
		if why == nil || len(why.Problems) != 1 || why.Problems[0].Field != "within" || !strings.Contains(why.Problems[0].Message, c.cause) ||
			!strings.HasSuffix(why.Problems[0].Remedy, fmt.Sprintf("the longest window that would do is %dh.", c.longest)) {
			t.Errorf("plan %q within %dh: %v", c.plan, c.within, err)
		}
		sub.Within = c.longest * hour
		if asked, _ := c.asks(sub); asked.Status != runs.Awaiting {
			t.Errorf("plan %q within %dh is %s", c.plan, c.longest, asked.Status)
		}
	}

	// The window is not blamed for a request that would fail without it.
	named.Edit("offers.csv", "109.00", "209.00", "129.00", "229.00")
	if asked, _ := named.asks(purchases.Submission{Again: named.run, Within: 48 * hour}); asked.Status != runs.NoPlan {
		t.Errorf("got %+v", asked)
	}
}

// An earlier release stored an ask with no plan.
func TestAStoredAskThatNamesNoPlan(t *testing.T) {
	var records store.Records
	r := apptest.New(t, home.Options{Adjust: func(c *service.Config) { records = c.Records }}, apptest.Fixed...)
	stored := func() string {
		id := r.Go().ID
		record, err := records.Get(t.Context(), run.Key(apptest.Shopper.Org, id))
		r.Must(err)
		record.Value = bytes.Replace(record.Value, []byte(`"input":{`), []byte(`"input":{"asked":true,`), 1)
		r.Must(records.Commit(t.Context(), nil, []store.Write{{Record: record}}))
		if run := r.Await(id); run.Status != runs.Awaiting {
			t.Fatalf("got %+v", run)
		}
		return id
	}
	approved, withdrawn, replaced := stored(), stored(), stored()
	_, err := r.Withdraw(t.Context(), apptest.Shopper, withdrawn)
	r.Must(err)
	r.Submit(purchases.Submission{Again: replaced, Within: hour})
	for id, refused := range map[string]refusal.Code{approved: "", withdrawn: refusal.Withdrawn, replaced: refusal.Replaced} {
		if brief, err := r.Accept(t.Context(), apptest.Shopper, id, "B"); (brief != nil) != (refused == "") || refused != "" && !refusal.Is(err, refused) {
			t.Errorf("got %v, want %q", err, refused)
		}
	}
}

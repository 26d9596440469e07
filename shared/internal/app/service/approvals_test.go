package service_test

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

func teammate(id, role string) auth.Principal {
	return auth.Principal{Org: "team", ID: id, Name: "The " + id, Groups: []string{role}}
}

var (
	owner, member = teammate("owner", "owner"), teammate("member", "member")
	buyer, lead   = teammate("buyer", "buyer"), teammate("lead", "finance-lead")
)

// A team has rehearsed a purchase in euros, which its rules give two seats.
type team struct {
	*apptest.Rig
	clock *storetest.Clock
	run   string
}

func newTeam(t *testing.T, within time.Duration, edits ...string) *team {
	rules, err := policy.Load("../../../../examples/team.cedar")
	m := &team{clock: storetest.NewClock(time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC))}
	m.Rig = apptest.New(t, home.Options{Now: m.clock.Now, Adjust: func(c *service.Config) { c.Rules = rules }}, slices.Concat(apptest.Fixed, []string{"USD", "EUR"}, edits)...)
	m.Must(err)
	m.Edit("offers.csv", "USD", "EUR")
	run, _, err := m.Rehearse(t.Context(), member, purchases.Submission{Request: m.Read("request.yaml"), Dir: m.Dir, Within: int64(within.Seconds())})
	for m.run = run.ID; err == nil && run.Status == runs.Running; time.Sleep(10 * time.Millisecond) {
		run, err = m.Run(t.Context(), member, m.run)
	}
	m.Must(err)
	return m
}

// signs has somebody accept plan B, and checks the run's status afterwards.
func (m *team) signs(who auth.Principal, want runs.Status, refused refusal.Code) []byte {
	m.T.Helper()
	data, err := m.Accept(m.T.Context(), who, m.run, "B")
	run, _ := m.Run(m.T.Context(), member, m.run)
	if run.Status != want || (err != nil || refused != "") && !refusal.Is(err, refused) || (data != nil) != (want == runs.Accepted) {
		m.T.Errorf("%s signs: %v, and the run is %s; want %q and %s", who.ID, err, run.Status, refused, want)
	}
	return data
}

func TestTheLastSeatIssuesTheBrief(t *testing.T) {
	m := newTeam(t, 0)
	m.signs(member, runs.Open, refusal.Forbidden)
	m.signs(auth.Principal{Org: "others", ID: "lead", Groups: lead.Groups}, runs.Open, refusal.NotFound)
	m.signs(lead, runs.Awaiting, "")
	m.signs(lead, runs.Awaiting, refusal.AlreadyApproved)
	if seats, err := m.Approvals(t.Context(), buyer, m.run); err != nil || len(seats.Plans[0].Seats) != 2 || !seats.Plans[0].MaySign || !seats.Plans[0].Last {
		t.Errorf("got %+v, %v", seats, err)
	}
	m.Edit("offers.csv", "129.00", "139.00")
	m.signs(buyer, runs.Open, refusal.SourceChanged) // It is stale, and has left the inbox.
	m.Edit("offers.csv", "139.00", "129.00")
	b, err := brief.Open(m.signs(buyer, runs.Accepted, ""))
	m.Must(err)
	first := b.Approvals[0]
	if len(b.Approvals) != 2 || first.Seat != "finance" || first.Hash != b.PlanHash || first.By != "lead" ||
		!slices.Contains(first.Permissions, "approve") || first.Rules[:6] != "team-1" || b.AcceptedBy != buyer.Name {
		t.Errorf("got %+v", b.Approvals)
	}
}

func TestTwoBuyersAreNoFinanceLead(t *testing.T) {
	m := newTeam(t, 0)
	m.signs(buyer, runs.Awaiting, "")
	m.signs(owner, runs.Awaiting, refusal.Forbidden)
	m.clock.Set(m.clock.Now().Add(15 * time.Minute))
	m.signs(lead, runs.Expired, refusal.Expired)
}

func TestRevoking(t *testing.T) {
	m := newTeam(t, 0)
	m.signs(buyer, runs.Awaiting, "")
	if _, err := m.Revoke(t.Context(), lead, m.run, "buyer"); !refusal.Is(err, refusal.Forbidden) {
		t.Errorf("revoking another's approval: %v", err)
	}
	_, err := m.Revoke(t.Context(), buyer, m.run, "")
	m.Must(err)
	m.signs(lead, runs.Awaiting, "")
	m.signs(buyer, runs.Accepted, "")
	if seats, err := m.Revoke(t.Context(), owner, m.run, "lead"); err != nil || seats.Status != runs.Revoked || seats.Plans[0].Seats[0].Approval.RevokedBy != owner.Name {
		t.Errorf("got %+v, %v", seats, err)
	}
	m.signs(lead, runs.Revoked, refusal.Revoked)
}

func TestRacingSignersIssueOneBrief(t *testing.T) {
	m := newTeam(t, 0)
	var briefs atomic.Int32
	storetest.Race(func(i int) {
		data, err := m.Accept(t.Context(), []auth.Principal{buyer, lead}[i%2], m.run, "B")
		if err != nil && !refusal.Is(err, refusal.AlreadyApproved) {
			t.Error(err)
		}
		if data != nil {
			briefs.Add(1)
		}
	})
	if seats, err := m.Approvals(t.Context(), member, m.run); err != nil || len(seats.History) != 2 || seats.Status != runs.Accepted || briefs.Load() == 0 {
		t.Errorf("got %+v, %v", seats, err)
	}
}

func TestARequestForApprovalIsOrderedAtTheEndOfItsWindow(t *testing.T) {
	m := newTeam(t, 24*time.Hour, "order_at: 2027-06-09 18:00\n", "", "friday 18:00", "saturday 18:00")
	m.clock.Set(m.clock.Now().Add(23 * time.Hour))
	m.signs(buyer, runs.Awaiting, "")
	b, err := brief.Open(m.signs(lead, runs.Accepted, ""))
	m.Must(err)
	if end := time.Date(2027, 6, 10, 12, 0, 0, 0, time.UTC); !b.Request.OrderAt.Equal(end) || !b.ExpiresAt.Equal(end) || !b.Results.Arrival.Equal(end.Add(42*time.Hour+2*time.Minute)) {
		t.Errorf("ordered %s, arriving %s, until %s", b.Request.OrderAt, b.Results.Arrival, b.ExpiresAt)
	}
	// The deadline is the Saturday that was meant when asking, and not the one after the window.
	_, _, err = m.Rehearse(t.Context(), member, purchases.Submission{Again: m.run, Within: 3 * 24 * 3600})
	if !refusal.Is(err, refusal.InvalidInput) {
		t.Errorf("a window that ends after the deadline: %v", err)
	}
}

// TestEveryCommandAsksTheRules calls each method that takes a principal, for somebody with no role.
func TestEveryCommandAsksTheRules(t *testing.T) {
	r := apptest.New(t, home.Options{Serving: true})
	s, asked := reflect.ValueOf(r.Service), 0
	for i := range s.NumMethod() {
		method, name := s.Method(i), s.Type().Method(i).Name
		if method.Type().NumIn() < 2 || method.Type().In(0) != reflect.TypeFor[context.Context]() || method.Type().In(1) != reflect.TypeFor[auth.Principal]() {
			continue
		}
		args := []reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(teammate("stranger", "intern"))}
		for n := 2; n < method.Type().NumIn(); n++ {
			args = append(args, reflect.Zero(method.Type().In(n)))
		}
		results := method.Call(args)
		if err, _ := results[len(results)-1].Interface().(error); !refusal.Is(err, refusal.Forbidden) {
			t.Errorf("%s: %v", name, err)
		}
		asked++
	}
	if asked < 25 {
		t.Errorf("only %d commands were found", asked)
	}
}

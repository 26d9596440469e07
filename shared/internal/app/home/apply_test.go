package home_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

func teammate(role string) auth.Principal {
	return auth.Principal{Org: "team", ID: role, Name: "The " + role, Groups: []string{role}}
}

var buyer, lead, member = teammate("buyer"), teammate("finance-lead"), teammate("member")

func settings(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return map[string]string{"REHEARSAL_PAYMENT_TOKEN": sandbox.Token}[name]
	}
}

const teamRules = "../../../../examples/team.cedar"

// opening is when a shop's clock starts.
var opening = time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC)

// A shop is a team whose rules ask for two seats, and a sandbox from which it buys.
type shop struct {
	*apptest.Rig
	clock   *storetest.Clock
	records *storetest.FaultyRecords
	box     *sandbox.Sandbox
	// before, if set, sees each request to the sandbox first.
	before func(*http.Request)
}

func openShop(t *testing.T, applying func(*service.Config)) *shop {
	s := &shop{clock: storetest.NewClock(opening)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.before != nil {
			s.before(r)
		}
		s.box.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	rules, err := policy.Load(teamRules)
	s.Rig = apptest.New(t, home.Options{Now: s.clock.Now, Adjust: func(c *service.Config) {
		s.records = &storetest.FaultyRecords{Records: c.Records}
		c.Rules, c.Records = rules, s.records
		applying(c)
	}}, slices.Concat(apptest.Fixed, []string{"USD", "EUR", "plans:", "suppliers: {B: {ucp: '" + server.URL + "/B'}}\nplans:"})...)
	s.Must(err)
	s.Edit("offers.csv", "USD", "EUR")
	snapshot, err := s.ReadRequest(t.Context(), member, s.submission())
	s.Must(err)
	s.box = sandbox.New(snapshot, sandbox.Options{})
	return s
}

func (s *shop) submission() purchases.Submission {
	return purchases.Submission{Request: s.Read("request.yaml"), Dir: s.Dir}
}

// signed rehearses the request, and has some people approve plan B.
func (s *shop) signed(by ...auth.Principal) string {
	return s.approve(s.rehearsed(s.submission()), by...)
}

func (s *shop) rehearsed(sub purchases.Submission) string {
	ctx := s.T.Context()
	run, _, err := s.Rehearse(ctx, member, sub)
	for ; err == nil && run.Status == runs.Running; time.Sleep(10 * time.Millisecond) {
		run, err = s.Run(ctx, member, run.ID)
	}
	s.Must(err)
	return run.ID
}

func (s *shop) approve(run string, by ...auth.Principal) string {
	for _, who := range by {
		if _, err := s.Accept(s.T.Context(), who, run, "B"); !refusal.Is(err, refusal.AlreadyApproved) {
			s.Must(err)
		}
	}
	return run
}

func (s *shop) buys(run string, a purchases.Application, payments int) *receipt.Receipts {
	s.T.Helper()
	r, err := s.Apply(s.T.Context(), buyer, run, a)
	if s.Must(err); !r.Bought || r.Actual.Spend != 17900 || len(s.box.Ledger().Payments) != payments {
		s.T.Errorf("got %+v, and the ledger %+v", r, s.box.Ledger())
	}
	return r
}

func (s *shop) refuses(who auth.Principal, run string, code refusal.Code) {
	s.T.Helper()
	before := s.box.Ledger().Requests
	if _, err := s.Apply(s.T.Context(), who, run, purchases.Application{}); err == nil || code != "" && !refusal.Is(err, code) || s.box.Ledger().Requests != before {
		s.T.Errorf("got %v and %+v; want %s, with nothing sent", err, s.box.Ledger(), code)
	}
	if r, err := s.Receipts(s.T.Context(), buyer, run); err == nil {
		s.T.Errorf("it began all the same: %+v", r)
	}
}

// editPlan raises the caps in a stored brief. With covered, the decision's hash of it is changed to match.
func (s *shop) editPlan(run string, covered bool) {
	ctx := s.T.Context()
	part, err := s.records.Get(ctx, store.Key{Org: "team", Collection: "decision-parts", ID: run + "/0"})
	s.Must(err)
	decided, err := s.records.Get(ctx, store.Key{Org: "team", Collection: "decisions", ID: run})
	s.Must(err)
	was := canon.Sum(part.Value)
	if part.Value = bytes.ReplaceAll(part.Value, []byte("19690"), []byte("20000")); covered {
		decided.Value = bytes.ReplaceAll(decided.Value, []byte(was), []byte(canon.Sum(part.Value)))
	}
	s.Must(s.records.Commit(ctx, nil, []store.Write{{Record: part}, {Record: decided}}))
}

func TestRefusedWithNothingSent(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	s.refuses(buyer, s.signed(lead, lead), refusal.NoBrief)
	run := s.signed(lead, buyer)
	s.refuses(member, run, refusal.Forbidden)
	s.refuses(auth.Principal{Org: "others", ID: buyer.ID, Groups: buyer.Groups}, run, refusal.NotFound)
	// The approval is revoked at the last moment, between the checks and the commit.
	s.records.BeforeNext(func() {
		_, err := s.Revoke(t.Context(), lead, run, "")
		s.Must(err)
	})
	s.refuses(buyer, run, refusal.Revoked)
	for _, covered := range []bool{false, true} {
		run = s.signed(lead, buyer)
		s.editPlan(run, covered)
		s.refuses(buyer, run, "")
	}
	run = s.signed(lead, buyer)
	s.records.BeforeNext(func() { s.clock.Set(s.clock.Now().Add(15 * time.Minute)) })
	s.refuses(buyer, run, refusal.Expired)

	s = openShop(t, home.ApplyAtOnce(settings("REHEARSAL_PAYMENT_TOKEN", "4242-4242-4242-4242")))
	s.refuses(buyer, s.signed(lead, buyer), refusal.InvalidInput)
}

func TestOnlyADryRunWorksUntilApplyingIsOn(t *testing.T) {
	s := openShop(t, func(*service.Config) {})
	run := s.signed(lead, buyer)
	s.buys(run, purchases.Application{DryRun: true, Conditions: []string{`{"kind": "lost_reply"}`}}, 0)
	s.refuses(buyer, run, refusal.Disabled)
}

func TestARequestIsBoughtOnceUnlessSomebodyMeansOtherwise(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	first, second := s.signed(lead, buyer), s.signed(lead, buyer)
	s.buys(first, purchases.Application{DryRun: true}, 0)
	storetest.Race(func(int) { s.buys(first, purchases.Application{}, 1) })
	requests := s.box.Ledger().Requests
	if r := s.buys(first, purchases.Application{BuyAgain: true}, 1); s.box.Ledger().Requests != requests || len(r.Receipts[0].Approvers) != 2 {
		t.Errorf("got %+v and %+v", r, s.box.Ledger())
	}
	if _, err := s.Revoke(t.Context(), lead, first, ""); !refusal.Is(err, refusal.AlreadyApplied) {
		t.Errorf("revoking: %v", err)
	}
	if _, err := s.Settle(t.Context(), member, first, apply.Settlement{Order: "o1"}); !refusal.Is(err, refusal.Forbidden) {
		t.Errorf("settling: %v", err)
	}
	s.refuses(buyer, second, refusal.AlreadyApplied)
	s.buys(second, purchases.Application{BuyAgain: true}, 2)
}

func TestAResumedPurchaseCarriesOnPastExpiry(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run := s.signed(lead, buyer)
	ctx, interrupt := context.WithCancel(t.Context())
	s.before = func(*http.Request) { interrupt() }
	if _, err := s.Apply(ctx, buyer, run, purchases.Application{}); err == nil {
		t.Fatal("it was not cut off")
	}
	s.clock.Set(s.clock.Now().Add(time.Hour))
	if r, err := s.Receipts(t.Context(), member, run); err != nil || r.State != receipt.Interrupted {
		t.Errorf("got %+v, %v", r, err)
	}
	s.buys(run, purchases.Application{}, 1)
}

func TestAServerReachesOnlyTheMerchantsThatItMay(t *testing.T) {
	for allowed, payments := range map[string]int{"": 0, "127.0.0.1": 1} {
		applying, stop, err := home.ApplyBehind(settings("REHEARSAL_FETCH_ALLOW", allowed))
		s := openShop(t, applying)
		s.Must(err)
		run := s.signed(lead, buyer)
		r, err := s.Apply(t.Context(), buyer, run, purchases.Application{})
		for ; err == nil && r.State != receipt.Finished; time.Sleep(time.Millisecond) {
			r, err = s.Receipts(t.Context(), member, run)
		}
		stop()
		s.Must(err)
		if ledger := s.box.Ledger(); len(ledger.Payments) != payments || payments == 0 && (ledger.Requests > 0 || !strings.Contains(r.Receipts[0].Says, "not public")) {
			t.Errorf("allowing %q: %+v and %+v", allowed, r, ledger)
		}
		// A purchase that bought nothing stands in the way of no other.
		if _, err := s.Apply(t.Context(), buyer, s.signed(lead, buyer), purchases.Application{}); refusal.Is(err, refusal.AlreadyApplied) != (payments == 1) {
			t.Errorf("allowing %q: %v", allowed, err)
		}
	}
}

func TestAnOrderByHandIsGivenInPacks(t *testing.T) {
	r := apptest.New(t, home.Options{Adjust: home.ApplyAtOnce(settings())}, apptest.Fixed...)
	r.Edit("offers.csv", "delivery\n", "delivery,pack\n", "B,lantern,20.00,USD,10,10.00,42h", "B,lantern,20.00,USD,10,10.00,42h,6", "h\n", "h,1\n")
	run := r.Go().ID
	_, err := r.Accept(t.Context(), apptest.Shopper, run, "B")
	r.Must(err)
	all, err := r.Apply(t.Context(), apptest.Shopper, run, purchases.Application{})
	if r.Must(err); !strings.Contains(all.Receipts[0].Says, "1 × tent and 1 pack of 6 × lantern by hand") {
		t.Errorf("got %+v", all.Receipts)
	}
}

func TestOneBundleProvesThePurchase(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run := s.signed(lead, buyer)
	s.buys(run, purchases.Application{}, 1)
	var data bytes.Buffer
	s.Must(s.Zip(t.Context(), member, run, &data))
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	s.Must(err)
	files := fstest.MapFS{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		s.Must(err)
		files[file.Name] = &fstest.MapFile{Data: content}
	}
	verified := func() bool {
		v, err := audit.Bundle(files, audit.Options{})
		return err == nil && v.OK && v.Purchase != ""
	}
	if !verified() {
		t.Fatal("the bundle fails")
	}
	for _, name := range []string{receipt.File, receipt.JournalFile, receipt.HeadFile} {
		file := files[name]
		for i := len(file.Data) - 3; i >= 0; i -= len(file.Data) / 12 {
			if file.Data[i] ^= 1; verified() {
				t.Errorf("damage at byte %d of %s went unnoticed", i, name)
			}
			file.Data[i] ^= 1
		}
		if delete(files, name); verified() {
			t.Errorf("%s was not missed", name)
		}
		files[name] = file
	}
}

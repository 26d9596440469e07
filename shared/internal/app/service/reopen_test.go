package service_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// reopened returns a run's request as a form would send it back, and the notes on it.
func reopened(r *apptest.Rig, run string) (request, notes string) {
	r.T.Helper()
	opened, err := r.Reopen(r.T.Context(), apptest.Shopper, run)
	r.Must(err)
	data, err := opened.Request.JSON()
	r.Must(err)
	return string(data), strings.Join(opened.Notes, " ")
}

func TestAReopenedRequestGivesTheSameSnapshot(t *testing.T) {
	r := apptest.New(t, home.Options{}, "wednesday 18:00", "2099-06-10 18:00", "conditions:", "stress: 0\ntimes: 1\nconditions:")
	for name, first := range map[string]service.Run{"files": r.Go(), "example": r.Submit(purchases.Submission{Example: "electronics"})} {
		request, _ := reopened(r, first.ID)
		second := r.Submit(purchases.Submission{Request: []byte(request), Earlier: first.ID})
		if was, is := r.ReportOf(first), r.ReportOf(second); was.SnapshotHash != is.SnapshotHash || second.Earlier != first.ID {
			t.Errorf("%s: the run is made from %q, and this request gives another snapshot: %s", name, second.Earlier, request)
		}
	}
}

func TestReopeningKeepsOtherCatalogsAndSaysWhatIsStale(t *testing.T) {
	r := apptest.New(t, home.Options{}, "wednesday 18:00", "2020-06-10 18:00", "friday 18:00", "2020-06-12", "conditions:", "stress: 0\nconditions:")
	first := r.Go()
	other, err := r.PutCatalog(t.Context(), apptest.Shopper, "offers.csv", []byte("item,price\nrope,3\n"), catalogs.Settings{})
	r.Must(err)
	request, notes := reopened(r, first.ID)
	if !strings.Contains(request, `"deadline":"2020-06-12"`) || strings.Contains(request, "order_at") || !strings.Contains(request, `"stored":"offers (`) ||
		!strings.Contains(notes, "deadline has passed") {
		t.Errorf("got %s with the notes %q", request, notes)
	}
	if kept, err := r.Catalog(t.Context(), apptest.Shopper, "offers.csv", 0); err != nil || kept.Hash != other.Hash {
		t.Errorf("another catalog of that name was replaced: %v", err)
	}

	r.Must(os.Remove(filepath.Join(r.Dir, "offers.csv")))
	if request, notes = reopened(r, first.ID); !strings.Contains(request, `"catalogs":[]`) || !strings.Contains(notes, "There is no file offers.csv") {
		t.Errorf("with its catalog gone, got %s with the notes %q", request, notes)
	}
}

func TestReopeningLeavesRememberedAnswersAndStoredSettingsOut(t *testing.T) {
	r := apptest.New(t, home.Options{})
	const offers = "item,Gbd,price\npens,12,5.00\nink,24,9.00\n"
	r.Must(os.WriteFile(filepath.Join(r.Dir, "shop.csv"), []byte(offers), 0o600))
	say := func(meaning string) {
		_, err := r.RememberLayout(t.Context(), apptest.Shopper, columns.Layout{Kind: columns.Catalog, Headings: []string{"item", "Gbd", "price"}, Columns: columns.Answers{"Gbd": meaning}})
		r.Must(err)
	}
	say("stock")
	first := r.Submit(purchases.Submission{Dir: r.Dir, Request: []byte("items: [{item: pens, quantity: 12}]\nbudget: 100 USD\ndeadline: 2099-01-01\nstress: 0\n" +
		"catalogs: [shop.csv]\nsuppliers: {shop: {shipping: 0, delivery: 1h}}\n")})
	say("pack")
	_, err := r.PutCatalog(t.Context(), apptest.Shopper, "shop.csv", []byte(offers), catalogs.Settings{Supplier: "Other", Currency: "EUR"})
	r.Must(err)
	request, _ := reopened(r, first.ID)
	if p := r.ReportOf(r.Submit(purchases.Submission{Request: []byte(request)})).Plan("shop"); p == nil || p.Orders[0].Total != 500 {
		t.Errorf("%s gives %+v, and not one pack from the shop", request, p)
	}
}

func TestWhoeverAskedFirstCannotApproveARunMadeFromTheirs(t *testing.T) {
	team, err := os.ReadFile("../../../../examples/team.cedar")
	path := filepath.Join(t.TempDir(), "rules.cedar")
	const notTheirOwn = `forbid (principal, action == Action::"approve", resource is Seat) when { context.requesters.contains(principal) };`
	if err := errors.Join(err, os.WriteFile(path, append(team, notTheirOwn...), 0o600)); err != nil {
		t.Fatal(err)
	}
	rules, err := policy.Load(path)
	r := apptest.New(t, home.Options{Adjust: func(c *service.Config) { c.Rules = rules }})
	r.Must(err)
	var run service.Run
	for _, who := range []auth.Principal{buyer, member} {
		run, _, err = r.Rehearse(t.Context(), who, purchases.Submission{Request: r.Read("request.yaml"), Dir: r.Dir, Earlier: run.ID})
		for ; err == nil && run.Status == runs.Running; time.Sleep(10 * time.Millisecond) {
			run, err = r.Run(t.Context(), who, run.ID)
		}
		r.Must(err)
	}
	if _, err := r.Accept(t.Context(), buyer, run.ID, "B"); !refusal.Is(err, refusal.Forbidden) {
		t.Errorf("the first to ask gets %v", err)
	}
	_, err = r.Accept(t.Context(), lead, run.ID, "B")
	r.Must(err)
}

func TestReopeningKeepsOptionalItemsCodesAndOptions(t *testing.T) {
	r := apptest.New(t, home.Options{})
	first := r.Submit(purchases.Submission{Dir: r.Dir, Request: []byte("items: [tent, 2x lantern (optional), tent (optional)]\ntimes: 2\nbudget: 900 USD\n" +
		"order_at: 2099-06-10 18:00\ndeadline: 2099-06-12\nstress: 0\nextra_units: no\ncatalogs: [offers.csv]\n" +
		"suppliers: {A: {discounts: 'TEN: 10% over 50'}, B: {discounts: none}, default: {shipping_options: {name: air, shipping: 20, delivery: 2h}}}\n")})
	request, _ := reopened(r, first.ID)
	for _, part := range []string{`"extra_units":false`, `"discounts":[{"code":"TEN","off":"10%","over":"50"}]`, `"discounts":[]`, `"shipping_options":[{"delivery":"2h"`} {
		if !strings.Contains(request, part) {
			t.Errorf("%s is missing from %s", part, request)
		}
	}
	if second := r.Submit(purchases.Submission{Request: []byte(request)}); r.ReportOf(first).SnapshotHash != r.ReportOf(second).SnapshotHash {
		t.Errorf("this request gives another snapshot: %s", request)
	}
}

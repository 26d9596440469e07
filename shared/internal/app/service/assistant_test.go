package service_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

var proposesB = modeltest.Calls("propose_plan", `{"orders":[{"supplier":"B","lines":[{"item":"tent"},{"item":"lantern"}]}]}`)

// modelRig has a scripted model whose every call costs $0.0011. Writes whose names hold broken fail.
func modelRig(t *testing.T, script *modeltest.Script, broken string, edits ...string) *apptest.Rig {
	return modelRigOn(t, script, func(e store.Evidence) store.Evidence { return unwritable{e, broken} }, edits...)
}

func modelRigOn(t *testing.T, script *modeltest.Script, wrap func(store.Evidence) store.Evidence, edits ...string) *apptest.Rig {
	settings, err := usage.ReadSettings(func(name string) string { return map[string]string{usage.EnvModel: "openai:m price=1/1"}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return apptest.New(t, home.Options{Sleep: func(context.Context, time.Duration) error { return nil }, Adjust: func(c *service.Config) {
		c.Evidence = wrap(c.Evidence)
		caller := model.Caller{Models: settings.Models, Connect: script.Connect, Now: c.Now}
		c.Assistant = models.Config{Settings: settings, Work: (&assistant.Assistant{Evidence: c.Evidence, Caller: caller, Log: c.Log}).Work}
	}}, edits...)
}

type unwritable struct {
	store.Evidence
	name string
}

func (u unwritable) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if u.name != "" && strings.Contains(o.String(), u.name) {
		return errors.New("the disk is full")
	}
	return u.Evidence.Put(ctx, o, write)
}

func wantCharged(r *apptest.Rig, want string) {
	r.T.Helper()
	b, err := r.Allowance(r.T.Context(), apptest.Shopper)
	if got := (b.Granted - b.Available).String(); err != nil || got != want || b.Reserved != 0 {
		r.T.Errorf("the allowance is %+v, %v; want %s charged", b, err, want)
	}
}

func TestOnlyARunThatWantsTheModelCallsItAndOnlyOnce(t *testing.T) {
	script := modeltest.New(proposesB)
	r := modelRig(t, script, "")
	first := r.Submit(purchases.Submission{Example: "camping", Key: "once"})
	r.Submit(purchases.Submission{Example: "camping", Key: "once"})
	without := r.ReportOf(r.Submit(purchases.Submission{Again: first.ID, Model: new(false)}))
	if with := r.ReportOf(first); with.Model.Plan != "model" || without.Model != nil || with.SnapshotHash != without.SnapshotHash || len(script.Requests()) != 1 {
		t.Errorf("after %d calls, the reports have %+v and %+v", len(script.Requests()), with.Model, without.Model)
	}
	wantCharged(r, "$0.0011")
}

func TestAModelsTaskThatFailsCostsALine(t *testing.T) {
	script := modeltest.New(proposesB)
	r := modelRig(t, script, "outcome.json")
	run := r.Go()
	if run.Status != runs.Open || r.ReportOf(run).Model.Failure != "The model did not finish." || len(script.Requests()) != 1 {
		t.Errorf("after %d calls the run is %+v", len(script.Requests()), run)
	}
	wantCharged(r, "$0.0011")
}

func TestARunThatFailsIsSettled(t *testing.T) {
	r := modelRig(t, modeltest.New(proposesB), "simulate/")
	if run := r.Go(); run.Status != runs.Failed {
		t.Errorf("the run is %s", run.Status)
	}
	wantCharged(r, "$0.0011")
}

func TestARunCancelledDuringACallKeepsItsReservation(t *testing.T) {
	called, release := make(chan struct{}), make(chan struct{})
	r := modelRig(t, modeltest.New(modeltest.Turn{Before: func(context.Context) { close(called); <-release }}), "")
	defer close(release)
	run, _, err := r.Rehearse(t.Context(), apptest.Shopper, purchases.Submission{Example: "camping"})
	r.Must(err)
	<-called
	_, err = r.Cancel(t.Context(), apptest.Shopper, run.ID)
	r.Must(err)
	wantCharged(r, "$0.50")
}

func TestSuggestedPlansTakeNobodysName(t *testing.T) {
	r := modelRig(t, modeltest.New(proposesB), "", "supplier: A", "supplier: Model")
	r.Edit("offers.csv", "A,", "Model,", "C,", "assistant-1,")
	own := suggest.Suggestion{Orders: []suggest.Placement{{Purchase: suggest.Purchase{Supplier: "B", Lines: []suggest.Pick{{Item: "tent"}, {Item: "lantern"}}}}}}
	report := r.ReportOf(r.Submit(purchases.Submission{Request: r.Read("request.yaml"), Dir: r.Dir, Plans: []suggest.Suggestion{own, {}}}))
	if report.Model.Plan != "model.2" || report.Plan("assistant-1.2") == nil || !strings.Contains(strings.Join(report.Notes, " "), "plan 2 was left out") {
		t.Errorf("the model's plan is %q, and the notes are %q", report.Model.Plan, report.Notes)
	}
}

func TestOnlyAnOperatorTopsUp(t *testing.T) {
	r := modelRig(t, modeltest.New(proposesB), "")
	for _, c := range []struct {
		org, group string
		allowed    bool
	}{{auth.DefaultOrg, "owner", true}, {auth.DefaultOrg, "member", false}, {"org-tenant", "owner", false}} {
		_, err := r.TopUp(t.Context(), auth.Principal{Org: c.org, ID: "colleague", Groups: []string{c.group}}, usage.Dollar, "key")
		if (err == nil) != c.allowed || err != nil && !refusal.Is(err, refusal.Forbidden) {
			t.Errorf("%s of %s: %v", c.group, c.org, err)
		}
	}
}

package service_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A chore is a second kind of run, and its workflow. It notes what the workflow is asked to do.
type chore struct{ calls []string }

var sweeping = runs.State{Name: "sweeping", Statuses: []runs.Status{runs.Running}}

func (c *chore) Ensure(context.Context, run.Run) error {
	c.calls = append(c.calls, "ensure")
	return nil
}

func (c *chore) Stop(context.Context, string, string) error {
	c.calls = append(c.calls, "stop")
	return nil
}

func (*chore) RunStates() []runs.State { return []runs.State{sweeping} }

func (*chore) ShowRun(_ context.Context, _ auth.Principal, record run.Run) (service.Run, error) {
	return service.Run{ID: record.ID, Title: "a chore, " + string(record.State)}, nil
}

func (c *chore) MatchRun(ctx context.Context, who auth.Principal, record run.Run, q runs.RunQuery) (service.Run, bool, error) {
	view, err := c.ShowRun(ctx, who, record)
	return view, q.Admits(sweeping), err
}

func (*chore) AcceptPlan(_ context.Context, _ auth.Principal, _ run.Run, plan string) ([]byte, error) {
	return []byte("chore " + plan), nil
}

func (*chore) VerifyFile(_ context.Context, _, _ string, file *io.SectionReader) (audit.Verification, error) {
	start := make([]byte, len("chore"))
	if _, err := file.ReadAt(start, 0); err != nil || string(start) != "chore" {
		return audit.Verification{}, runs.ErrOtherKind
	}
	return audit.Verification{OK: true, Says: "It is a chore's."}, nil
}

// withAChore returns a rig that has a finished purchase and a running chore, but does not know that kind yet.
func withAChore(t *testing.T) (r *apptest.Rig, config *service.Config, purchase, id string) {
	r = apptest.New(t, home.Options{Adjust: func(c *service.Config) { config = c }}, apptest.Fixed...)
	created := time.Now().Add(-time.Minute)
	record, _, err := run.NewStore(config.Records).Create(t.Context(), run.Run{Org: who.Org, ID: run.NewID(created), Kind: "chore", By: who.ID, Created: created}, run.Idempotency{})
	r.Must(err)
	return r, config, r.Go().ID, record.ID
}

func listed(r *apptest.Rig, states ...string) (ids []string) {
	page, err := r.Runs(r.T.Context(), who, runs.RunQuery{Limit: 10, States: states})
	r.Must(err)
	for _, view := range page.Runs {
		ids = append(ids, view.ID)
	}
	return ids
}

func TestASecondKindGetsItsOwnRuns(t *testing.T) {
	r, config, purchase, id := withAChore(t)
	ctx, c := t.Context(), new(chore)
	r.AddKind("chore", c)
	config.Workflows["chore"] = c

	if view, err := r.Run(ctx, who, id); err != nil || view.Title != "a chore, running" || !slices.Equal(c.calls, []string{"ensure"}) {
		t.Errorf("shown as %q, with error %v and calls %q", view.Title, err, c.calls)
	}
	if all, chores, open := listed(r), listed(r, "sweeping"), listed(r, "open"); !slices.Equal(slices.Concat(all, chores, open), []string{purchase, id, id, purchase}) {
		t.Errorf("listed %q, of which %q are sweeping and %q open", all, chores, open)
	}
	for run, want := range map[string]string{id: "It is a chore's.", purchase: "It is signed and unchanged"} {
		signed, err := r.Accept(ctx, who, run, "B")
		r.Must(err)
		if v, err := r.VerifyBrief(ctx, who.Org, "brief", signed); err != nil || !strings.HasPrefix(v.Says, want) {
			t.Errorf("verifying says %q with error %v, want %q", v.Says, err, want)
		}
	}
	if _, err := r.Report(ctx, who, id); err == nil || !strings.Contains(err.Error(), "only for purchases") {
		t.Errorf("a purchase's command gave %v", err)
	}
	if view, err := r.Cancel(ctx, who, id); err != nil || view.Title != "a chore, failed" || c.calls[len(c.calls)-1] != "stop" {
		t.Errorf("cancelled as %q, with error %v and calls %q", view.Title, err, c.calls)
	}
}

func TestARunOfAnUnknownKindIsRefusedAndLeftAlone(t *testing.T) {
	r, config, purchase, id := withAChore(t)
	ctx := t.Context()
	_, showing := r.Run(ctx, who, id)
	_, accepting := r.Accept(ctx, who, id, "B")
	_, cancelling := r.Cancel(ctx, who, id)
	for _, err := range []error{showing, accepting, cancelling} {
		if !refusal.Is(err, refusal.Disabled) || !strings.Contains(err.Error(), `the kind "chore", which this release`) {
			t.Errorf("got %v", err)
		}
	}
	if all := listed(r); !slices.Equal(all, []string{purchase}) {
		t.Errorf("listed %q", all)
	}
	r.Must(r.Resume(ctx))
	if record, err := run.NewStore(config.Records).Get(ctx, who.Org, id); err != nil || record.State != run.Running {
		t.Errorf("the run is %s, with error %v", record.State, err)
	}
}

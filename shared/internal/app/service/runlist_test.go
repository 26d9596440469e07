package service_test

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// bury records many failed runs that are newer than any other.
func bury(r *apptest.Rig, records store.Records, n int) {
	var writes []store.Write
	for i := range n {
		at := time.Now().Add(time.Hour)
		failed := run.Run{Format: run.Format, Org: apptest.Shopper.Org, ID: run.NewID(at), Created: at, State: run.Failed, Failure: refusal.New(refusal.RunFailed, "It failed.")}
		value, err := json.Marshal(failed)
		r.Must(err)
		writes = append(writes, store.Write{Record: store.Record{Key: run.Key(failed.Org, failed.ID), Value: value}})
		if len(writes) == store.MaxCommitKeys || i == n-1 {
			r.Must(records.Commit(r.T.Context(), nil, writes))
			writes = nil
		}
	}
}

func TestAFilterFindsARunBehindAnyNumberOfNewerOnes(t *testing.T) {
	var records store.Records
	var slow atomic.Bool
	var lost atomic.Int64
	now := func() time.Time {
		if slow.Load() {
			lost.Add(int64(50 * time.Millisecond))
		}
		return time.Now().Add(time.Duration(lost.Load()))
	}
	r := apptest.New(t, home.Options{Now: now, Adjust: func(c *service.Config) { records = c.Records }})
	asked := r.Submit(purchases.Submission{Example: "camping", Within: 3600})
	bury(r, records, 1100)
	for _, q := range []runs.RunQuery{{Status: runs.Awaiting}, {States: []string{"part_bought", "awaiting"}}, {Search: "CAMPING"}} {
		q.Limit = 1
		page, err := r.Runs(t.Context(), apptest.Shopper, q)
		if r.Must(err); len(page.Runs) != 1 || page.Runs[0].ID != asked.ID || page.Next != "" {
			t.Errorf("%+v finds %+v", q, page)
		}
	}

	// A search that runs out of time says where to go on from.
	slow.Store(true)
	q, pages := runs.RunQuery{Status: runs.Awaiting, Limit: 20}, 0
	for found := false; !found; pages++ {
		page, err := r.Runs(t.Context(), apptest.Shopper, q)
		r.Must(err)
		if found, q.After = len(page.Runs) == 1, page.Next; !found && page.Next == "" {
			t.Fatal("an empty page passes for the last")
		}
	}
	if pages == 1 {
		t.Error("the search never ran out of time")
	}

	for _, q := range []runs.RunQuery{{Status: "waiting"}, {States: []string{"applied"}}} {
		if _, err := r.Runs(t.Context(), apptest.Shopper, q); !refusal.Is(err, refusal.InvalidInput) || !strings.Contains(err.Error(), "awaiting") {
			t.Errorf("%+v gives %v", q, err)
		}
	}
}

// countedEvidence counts what is opened.
type countedEvidence struct {
	store.Evidence
	opened atomic.Int64
}

func (c *countedEvidence) Open(ctx context.Context, o store.Object, at store.Range) (io.ReadCloser, error) {
	c.opened.Add(1)
	return c.Evidence.Open(ctx, o, at)
}

func TestAListThatHasBeenReadOnceReadsNoEvidence(t *testing.T) {
	counted := &countedEvidence{}
	r := apptest.New(t, home.Options{Adjust: func(c *service.Config) { counted.Evidence, c.Evidence = c.Evidence, counted }}, apptest.Fixed...)
	_, accepted, unbought := r.Go(), r.Go(), r.Go()
	for _, id := range []string{accepted.ID, unbought.ID} {
		_, err := r.Accept(t.Context(), apptest.Shopper, id, "B")
		r.Must(err)
	}
	_, err := r.Settle(t.Context(), apptest.Shopper, unbought.ID, apply.Settlement{Order: "B"})
	r.Must(err)
	var states []string
	for range 2 {
		counted.opened.Store(0)
		page, err := r.Runs(t.Context(), apptest.Shopper, runs.RunQuery{Limit: 10})
		r.Must(err)
		states = nil
		for _, row := range page.Runs {
			states = append(states, string(row.Standing.State))
		}
	}
	if got := strings.Join(states, " "); got != "bought_nothing accepted open" || counted.opened.Load() != 0 {
		t.Errorf("listing %s opened %d files", got, counted.opened.Load())
	}
}

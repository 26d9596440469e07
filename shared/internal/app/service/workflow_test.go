package service_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// meddling is evidence in which a test stands in for the writes under one prefix.
type meddling struct {
	store.Evidence
	writer string
	put    func(ctx context.Context, write func() error) error
}

func (m meddling) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if o.Writer != m.writer {
		return m.Evidence.Put(ctx, o, write)
	}
	return m.put(ctx, func() error { return m.Evidence.Put(ctx, o, write) })
}

func meddle(t *testing.T, writer string, put func(context.Context, func() error) error) *apptest.Rig {
	return apptest.New(t, home.Options{
		Sleep:  func(context.Context, time.Duration) error { return nil },
		Adjust: func(c *service.Config) { c.Evidence = meddling{c.Evidence, writer, put} },
	}, apptest.Fixed...)
}

var stages = map[string]string{"propose": "propose", "seal": "seal", "simulate": "simulate", "verify": "simulate", "report": "report"}

func TestAFailedTaskFailsItsRunWithAReason(t *testing.T) {
	for writer, stage := range stages {
		r := meddle(t, writer, func(context.Context, func() error) error { return errors.New("the disk is full") })
		run := r.Go()
		if run.Status != runs.Failed || !strings.Contains(run.Failure.Message, stage) || !strings.Contains(run.Failure.Message, "the disk is full") {
			t.Errorf("%s: %s, %v", writer, run.Status, run.Failure)
		}
		if _, err := r.Accept(t.Context(), who, run.ID, "B"); !refusal.Is(err, refusal.IncompleteEvidence) {
			t.Errorf("accepting a failed run: %v", err)
		}
	}
}

func TestATaskThatRunsTwiceChangesNothing(t *testing.T) {
	calm := apptest.New(t, home.Options{}, apptest.Fixed...)
	want := calm.ReportOf(calm.Go()).CellsHash
	for writer := range stages {
		var lost atomic.Bool
		r := meddle(t, writer, func(_ context.Context, write func() error) error {
			if err := write(); err != nil || lost.Swap(true) {
				return err
			}
			return errors.New("the reply was lost")
		})
		if got := r.ReportOf(r.Go()).CellsHash; got != want || !lost.Load() {
			t.Errorf("%s: cells %s, want %s", writer, got, want)
		}
	}
}

func TestLostEvidenceMakesARunIncomplete(t *testing.T) {
	for _, writer := range []string{"simulate", "verify"} {
		r := meddle(t, writer, func(context.Context, func() error) error { return nil })
		run := r.Go()
		report := r.ReportOf(run)
		if b := report.Plan("B"); run.Status != runs.Incomplete || report.Complete || report.Recommended != nil || b.Qualifies || b.Required.Unverified != 4 {
			t.Errorf("%s: %s, with %+v", writer, run.Status, b.Required)
		}
		if _, err := r.Accept(t.Context(), who, run.ID, "B"); !refusal.Is(err, refusal.IncompleteEvidence) {
			t.Errorf("accepting an incomplete run: %v", err)
		}
	}
}

func TestCancel(t *testing.T) {
	reached, stopped := make(chan struct{}), make(chan struct{})
	r := meddle(t, "verify", func(ctx context.Context, _ func() error) error {
		close(reached)
		defer close(stopped)
		<-ctx.Done()
		return ctx.Err()
	})
	run, _, err := r.Rehearse(t.Context(), who, purchases.Submission{Request: r.Read("request.yaml"), Dir: r.Dir})
	r.Must(err)
	<-reached
	if run, err = r.Run(t.Context(), who, run.ID); err != nil || run.Progress.Stage != "simulating" || run.Progress.Cells != 12 {
		t.Errorf("progress %+v, %v", run.Progress, err)
	}
	if run, err = r.Cancel(t.Context(), who, run.ID); err != nil || run.Status != runs.Cancelled {
		t.Errorf("%s, %v", run.Status, err)
	}
	<-stopped
}

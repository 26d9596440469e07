// Package apptest rehearses requests on a real home, for other packages' tests.
package apptest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// Shopper is who acts in tests.
var Shopper = auth.Principal{Org: auth.LocalOrg, ID: "shopper", Name: "The shopper"}

// Fixed gives the camping request a date and the three plain plans, with no stress.
var Fixed = []string{"wednesday 18:00", "2027-06-09 18:00", "conditions:", "plans: [A, B, C]\nstress: 0\nconditions:"}

// A Rig is a home, with the camping example in a folder beside it.
type Rig struct {
	*home.Home
	T testing.TB
	// Data is the home's folder, and Dir the example's.
	Data, Dir string
}

// New returns a Rig. The edits are pairs of old and new text for the request.
func New(t testing.TB, o home.Options, edits ...string) *Rig {
	t.Helper()
	r := &Rig{T: t, Data: t.TempDir(), Dir: t.TempDir()}
	for _, name := range []string{example.RequestFile, "offers.csv"} {
		data, err := example.Read("camping", name)
		r.Must(err)
		r.Must(os.WriteFile(filepath.Join(r.Dir, name), data, 0o600))
	}
	r.Edit(example.RequestFile, edits...)
	var err error
	r.Home, err = home.Open(r.Data, o)
	r.Must(err)
	t.Cleanup(func() { r.Must(r.Close()) })
	return r
}

// Must fails the test on an error.
func (r *Rig) Must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Read returns one of the example's files.
func (r *Rig) Read(name string) []byte {
	r.T.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	r.Must(err)
	return data
}

// Edit replaces pairs of old and new text in one of the example's files.
func (r *Rig) Edit(name string, edits ...string) {
	r.T.Helper()
	text := string(r.Read(name))
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			r.T.Fatalf("%s has no %q", name, edits[i])
		}
		text = strings.ReplaceAll(text, edits[i], edits[i+1])
	}
	r.Must(os.WriteFile(filepath.Join(r.Dir, name), []byte(text), 0o600))
}

// Submit rehearses a submission and returns its run once that has ended.
func (r *Rig) Submit(sub purchases.Submission) service.Run {
	r.T.Helper()
	run, _, err := r.Rehearse(r.T.Context(), Shopper, sub)
	r.Must(err)
	return r.Await(run.ID)
}

// Await returns a run once it has ended.
func (r *Rig) Await(id string) service.Run {
	r.T.Helper()
	for {
		run, err := r.Run(r.T.Context(), Shopper, id)
		if r.Must(err); run.Status != runs.Running {
			return run
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Go rehearses the example as its files now stand.
func (r *Rig) Go() service.Run {
	r.T.Helper()
	return r.Submit(purchases.Submission{Request: r.Read(example.RequestFile), Name: example.RequestFile, Dir: r.Dir})
}

// ReportOf returns a run's report.
func (r *Rig) ReportOf(run service.Run) *doc.Report {
	r.T.Helper()
	stored, err := r.Report(r.T.Context(), Shopper, run.ID)
	r.Must(err)
	report := new(doc.Report)
	r.Must(canon.Decode(stored, doc.ReportFormat, report))
	return report
}

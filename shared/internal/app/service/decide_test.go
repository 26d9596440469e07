package service_test

import (
	"bytes"
	"context"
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
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

var who = apptest.Shopper

// A decisionRig is a rig whose clock and stores a test can meddle with.
type decisionRig struct {
	*apptest.Rig
	clock    *storetest.Clock
	records  *storetest.FaultyRecords
	evidence *storetest.FaultyEvidence
	// whileSigning runs once, after the source has been compared.
	whileSigning func()
}

type meddlingSigner struct {
	sign.Signer
	rig *decisionRig
}

func (s meddlingSigner) Sign(ctx context.Context, message []byte) ([]byte, error) {
	if hook := s.rig.whileSigning; hook != nil {
		s.rig.whileSigning = nil
		hook()
	}
	return s.Signer.Sign(ctx, message)
}

func newDecisionRig(t *testing.T, edits ...string) *decisionRig {
	d := &decisionRig{clock: storetest.NewClock(time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC))}
	d.Rig = apptest.New(t, home.Options{
		Now: d.clock.Now, Sleep: func(context.Context, time.Duration) error { return nil },
		Adjust: func(c *service.Config) {
			d.records, d.evidence = &storetest.FaultyRecords{Records: c.Records}, &storetest.FaultyEvidence{Evidence: c.Evidence}
			c.Records, c.Evidence, c.Signer = d.records, d.evidence, meddlingSigner{c.Signer, d}
		},
	}, append(apptest.Fixed[:len(apptest.Fixed):len(apptest.Fixed)], edits...)...)
	return d
}

func (d *decisionRig) wait(by time.Duration) { d.clock.Set(d.clock.Now().Add(by)) }

// refused checks that accepting a plan is refused, and that nothing is written.
func (d *decisionRig) refused(run service.Run, plan string, code refusal.Code, says string) {
	d.T.Helper()
	_, err := d.Accept(d.T.Context(), who, run.ID, plan)
	if !refusal.Is(err, code) || !strings.Contains(err.Error(), says) || refusal.As(err).Remedy == "" {
		d.T.Errorf("got %v; want %s, saying %q, with a remedy", err, code, says)
	}
	if _, err := d.Brief(d.T.Context(), who, run.ID); !refusal.Is(err, refusal.NoBrief) || d.Await(run.ID).Decision != nil {
		d.T.Errorf("a refusal left a decision behind: %v", err)
	}
}

func TestAcceptingAgainGivesTheSameBrief(t *testing.T) {
	d := newDecisionRig(t)
	run := d.Go()
	first, err := d.Accept(t.Context(), who, run.ID, "B")
	d.Must(err)
	d.wait(time.Hour)
	d.Edit("offers.csv", "129.00", "139.00")
	if again, err := d.Accept(t.Context(), who, run.ID, "B"); err != nil || !bytes.Equal(first, again) {
		t.Errorf("after expiry and a change: %v", err)
	}
	_, other := d.Accept(t.Context(), who, run.ID, "A")
	_, declined := d.Decline(t.Context(), who, run.ID, "")
	if !refusal.Is(other, refusal.AlreadyDecided) || !refusal.Is(declined, refusal.AlreadyDecided) {
		t.Errorf("another plan: %v; a decline: %v", other, declined)
	}
}

func TestRefusals(t *testing.T) {
	d := newDecisionRig(t)
	run := d.Go()
	d.refused(run, "A", refusal.NotQualifying, "It fails if A raises tent")
	d.refused(run, "Z", refusal.NotFound, "A, B and C")

	d.Edit("offers.csv", "B,tent,129.00", "B,tent,139.00")
	d.refused(run, "B", refusal.SourceChanged, "B's tent went from $129.00 to $139.00")
	d.Edit("offers.csv", "B,tent,139.00", "D,tent,99.00,USD,1,0,1h\nB,tent,129.00")
	d.refused(run, "B", refusal.SourceChanged, "D now offers tent")
	d.Edit("offers.csv", "D,tent,", "D,kayak,")

	d.whileSigning = func() { d.Edit("offers.csv", "B,lantern,20.00", "B,lantern,21.00") }
	d.refused(run, "B", refusal.SourceChanged, "B's lantern")
	d.Edit("offers.csv", "B,lantern,21.00", "B,lantern,20.00")

	d.wait(15*time.Minute - time.Second)
	d.records.BeforeNext(func() { d.wait(time.Second) })
	d.refused(run, "B", refusal.Expired, "12:15:00")
	d.refused(run, "B", refusal.Expired, "12:15:00")
}

func TestChangesThatBlockNothing(t *testing.T) {
	d := newDecisionRig(t)
	run := d.Go()
	d.Edit("offers.csv", "B,tent,129.00,USD,10,", "B,kayak,oops,USD,1,10.00,42h\nB,tent,129.00,USD,7,")
	d.whileSigning = func() { d.Edit("offers.csv", "oops", "500") }
	if _, err := d.Accept(t.Context(), who, run.ID, "B"); err != nil {
		t.Error(err)
	}
}

func TestAStoredCatalogThatMovesJustBeforeTheCommit(t *testing.T) {
	for edit, blocks := range map[string]bool{"B,tent,139.00": true, "B,kayak,1,USD,1,10.00,42h\nB,tent,129.00": false} {
		d := newDecisionRig(t)
		put := func() {
			_, err := d.PutCatalog(t.Context(), who, "offers.csv", d.Read("offers.csv"), catalogs.Settings{})
			d.Must(err)
		}
		put()
		run := d.Submit(purchases.Submission{Request: d.Read("request.yaml")})
		d.Edit("offers.csv", "B,tent,129.00", edit)
		d.records.BeforeNext(put)
		if blocks {
			d.refused(run, "B", refusal.SourceChanged, "$139.00")
		} else if _, err := d.Accept(t.Context(), who, run.ID, "B"); err != nil {
			t.Error(err)
		}
	}
}

func TestOrderingNowExpiresWithTheCutoff(t *testing.T) {
	d := newDecisionRig(t, "order_at: 2027-06-09 18:00\n", "", "friday 18:00", "2027-06-20", "plans: [A, B, C]", "plans: [B, C]\nsuppliers: {C: {cutoff: '05:10'}}")
	run := d.Go()
	report := d.ReportOf(run)
	if got := report.ExpiresAt.Format(time.TimeOnly); *report.Recommended != "C" || got != "12:08:00" {
		t.Fatalf("recommends %s until %s", *report.Recommended, got)
	}
	d.wait(8*time.Minute - time.Second)
	d.records.BeforeNext(func() { d.wait(time.Second) })
	d.refused(run, "C", refusal.Expired, "12:08:00")
	if _, err := d.Accept(t.Context(), who, run.ID, "B"); err != nil {
		t.Errorf("a plan that relies on no cut-off: %v", err)
	}
}

func TestEvidenceDamagedAfterTheReport(t *testing.T) {
	for _, name := range []string{"simulate/*/runs/*/0000.jsonl", "report/*/runs/*/cells.jsonl", "report/*/runs/*/report.json", "seal/*/runs/*/plans.json", "freeze/*/runs/*/snapshot.json"} {
		d := newDecisionRig(t)
		run := d.Go()
		paths, _ := filepath.Glob(filepath.Join(d.Data, "evidence", name))
		data, err := os.ReadFile(paths[0])
		d.Must(err)
		data[len(data)/2] ^= 1
		d.Must(os.Remove(paths[0]))
		d.refused(run, "B", refusal.IncompleteEvidence, "missing")
		d.Must(os.WriteFile(paths[0], data, 0o600))
		d.refused(run, "B", refusal.IncompleteEvidence, filepath.Base(name))
	}
}

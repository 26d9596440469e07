package service_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func TestSuggestedPlansThatWouldPassALimitCostALine(t *testing.T) {
	r := apptest.New(t, home.Options{})
	offers, plans := "supplier,item,price,currency,shipping,delivery\n", make([]suggest.Suggestion, suggest.MaxSuggestions)
	for i := range 200 {
		name, plan := fmt.Sprint("S", i), &plans[i%len(plans)]
		offers += name + ",peg,1,USD,0,24h\n"
		plan.Orders = append(plan.Orders, suggest.Placement{Purchase: suggest.Purchase{Supplier: name, Lines: []suggest.Pick{{Item: "peg", Quantity: 1}}}})
	}
	_, err := r.PutCatalog(t.Context(), apptest.Shopper, "pegs.csv", []byte(offers), catalogs.Settings{})
	r.Must(err)
	const request = "{items: [{item: peg, quantity: 20}], budget: 50 USD, deadline: 2099-01-01, timezone: UTC, catalogs: [pegs.csv], plans: [S0], stress: 2}"
	report := r.ReportOf(r.Submit(purchases.Submission{Request: []byte(request), Plans: plans}))
	if !report.Complete || len(report.Plans) != 1 || !strings.Contains(strings.Join(report.Notes, " "), "would have passed its limits") {
		t.Errorf("the report has %d plans, and the notes %q", len(report.Plans), report.Notes)
	}
}

// A meddler sees each write first, and may store other bytes or fail it.
type meddler struct {
	store.Evidence
	put func(ctx context.Context, to store.Evidence, o store.Object, data []byte) error
}

func (m meddler) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	return m.put(ctx, m.Evidence, o, data.Bytes())
}

func meddledRig(t *testing.T, put func(context.Context, store.Evidence, store.Object, []byte) error) *apptest.Rig {
	return modelRigOn(t, modeltest.New(proposesB), func(e store.Evidence) store.Evidence { return meddler{e, put} })
}

func TestASealThatIsTriedAgainKeepsItsFirstPlans(t *testing.T) {
	// The model's outcome lands only after the first try has stored the plans, and that try then fails.
	var land func() error
	var landed bool
	r := meddledRig(t, func(ctx context.Context, to store.Evidence, o store.Object, data []byte) error {
		switch {
		case strings.HasSuffix(o.Name, "outcome.json"):
			land = func() error { return store.PutBytes(t.Context(), to, o, data) }
			return errors.New("timed out")
		case strings.HasSuffix(o.Name, "conditions.json") && !landed:
			landed = land() == nil
			return errors.New("timed out")
		}
		return store.PutBytes(ctx, to, o, data)
	})
	report := r.ReportOf(r.Go())
	if !landed || !report.Complete || report.Plan("model") != nil || report.Model.Failure != "The model did not finish." {
		t.Errorf("the outcome landed: %t; the model's part is %+v", landed, report.Model)
	}
	wantCharged(r, "$0.0011")
}

func TestADamagedTicketCostsALineAndItsReservation(t *testing.T) {
	r := meddledRig(t, func(ctx context.Context, to store.Evidence, o store.Object, data []byte) error {
		if strings.HasSuffix(o.Name, "ticket.json") {
			data = data[:len(data)/2]
		}
		return store.PutBytes(ctx, to, o, data)
	})
	if report := r.ReportOf(r.Go()); !report.Complete || !strings.Contains(report.Model.Failure, "damaged") {
		t.Errorf("the model's part is %+v", report.Model)
	}
	wantCharged(r, "$0.50")
}

func TestADraftThatFailsSaysWhatItCost(t *testing.T) {
	r := modelRig(t, modeltest.New(modeltest.Turn{Status: 500}), "")
	if _, err := r.Draft(t.Context(), apptest.Shopper, models.Sentence{Sentence: "A tent"}); err == nil || !strings.Contains(err.Error(), "took $0.50") {
		t.Errorf("got %v", err)
	}
}

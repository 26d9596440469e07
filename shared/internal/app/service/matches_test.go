package service_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const nursery = "sku,title,pack,price,currency\nP1,Potted Succulent,4,10.00,USD\nP2,Succulent Pot Holder,1,3.00,USD\nT1,2-Person Tent,1,90.00,USD\n"

func proposeFor(r *apptest.Rig, withModel bool, names ...string) catalogs.ProposedMatches {
	r.T.Helper()
	_, err := r.PutCatalog(r.T.Context(), apptest.Shopper, "nursery.csv", []byte(nursery), catalogs.Settings{})
	r.Must(err)
	q := catalogs.MatchQuery{Catalogs: []catalogs.CatalogChoice{{Stored: "nursery.csv"}, {Stored: "gone.csv"}}, Model: withModel}
	for _, name := range names {
		q.Items = append(q.Items, doc.Item{Name: name})
	}
	proposed, err := r.ProposeMatches(r.T.Context(), apptest.Shopper, q)
	r.Must(err)
	return proposed
}

func TestACandidateHasItsPricesAndAFailedCatalogStopsNoOther(t *testing.T) {
	proposed := proposeFor(apptest.New(t, home.Options{}), true, "succulents")
	want := catalogs.MatchCandidate{Supplier: "nursery", Key: "P1", Title: "Potted Succulent", SKU: "P1", Pack: 4, Price: "2.50", PackPrice: "10.00", Currency: "USD", Available: true}
	if got := proposed.Items[0].Candidates[0]; got != want || proposed.Catalogs[0].Failure != nil || proposed.Catalogs[1].Failure == nil {
		t.Errorf("the proposal is %+v", proposed)
	}
}

func TestAModelsWordsAreSearchedForAndNeverLikely(t *testing.T) {
	script := modeltest.New(modeltest.Calls("suggest_names", `{"items":[{"number":1,"names":["potted succulent","golden cactus"]},{"number":9,"names":["tent"]}]}`))
	r := modelRig(t, script, "")
	proposeFor(r, false, "desk plant")
	proposeFor(r, true, "tent")
	if len(script.Requests()) != 0 {
		t.Fatal("the model was asked where it was not wanted or not needed")
	}
	got := proposeFor(r, true, "tent", "desk plant").Items[1].Candidates
	if len(got) != 1 || got[0].Key != "P1" || !got[0].ByModel || got[0].Likely || got[0].Exact {
		t.Errorf("the candidates are %+v", got)
	}
	wantCharged(r, "$0.0011")
}

func TestAFailingModelCostsOnlyAWarning(t *testing.T) {
	proposed := proposeFor(modelRig(t, modeltest.New(modeltest.Turn{}), ""), true, "desk plant", "tent")
	if len(proposed.Warnings) != 1 || !strings.HasPrefix(proposed.Warnings[0], "The model suggested nothing.") || !proposed.Items[1].Candidates[0].Likely {
		t.Errorf("the proposal is %+v", proposed)
	}
}

// countedLists counts the pages that are read.
type countedLists struct {
	store.Records
	pages *atomic.Int64
}

func (c countedLists) List(ctx context.Context, q store.Query) (store.Page, error) {
	if q.Collection == "matches" {
		c.pages.Add(1)
	}
	return c.Records.List(ctx, q)
}

func TestManyWritersAndManyMatches(t *testing.T) {
	var pages atomic.Int64
	r := apptest.New(t, home.Options{Adjust: func(c *service.Config) { c.Records = countedLists{c.Records, &pages} }})
	const writers, items = 4, 450
	var writing sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			var given catalogs.MatchAnswers
			for i := range items {
				given.Confirm = append(given.Confirm, match.Pairing{Item: fmt.Sprint("thing ", i), Supplier: []string{"nursery", "b", "c", "d"}[w], Key: "T1", Title: "2-Person Tent"})
			}
			if _, err := r.AnswerMatches(t.Context(), apptest.Shopper, given); err != nil {
				t.Error(err)
			}
		})
	}
	writing.Wait()
	for _, item := range proposeFor(r, false, "Thing 0", "thing 1", "thing 99", "thing 450").Items {
		if confirmed := len(item.Candidates) > 0 && item.Candidates[0].Confirmed; confirmed == (item.Item == "thing 450") {
			t.Errorf("%s has %+v", item.Item, item.Candidates)
		}
	}
	if pages.Load() > 3 {
		t.Errorf("four items took %d pages", pages.Load())
	}
	stranger := auth.Principal{Org: "other", ID: "stranger", Groups: []string{"member"}}
	for _, step := range []struct {
		who    auth.Principal
		filter catalogs.MatchFilter
		want   int
	}{
		{stranger, catalogs.MatchFilter{All: true}, 0},
		{apptest.Shopper, catalogs.MatchFilter{Item: "thing 1"}, writers},
		{apptest.Shopper, catalogs.MatchFilter{Supplier: "B"}, items - 1},
		{apptest.Shopper, catalogs.MatchFilter{All: true}, (writers - 1) * (items - 1)},
	} {
		if got, err := r.ForgetMatches(t.Context(), step.who, step.filter); err != nil || got.Forgotten != step.want {
			t.Errorf("forgetting %+v gives %+v, %v; want %d", step.filter, got, err, step.want)
		}
	}
}

func TestFaultyAnswersAreRefusedWhole(t *testing.T) {
	r := apptest.New(t, home.Options{})
	tent := match.Pairing{Item: "tent", Supplier: "A", Key: "1", Title: "Tent"}
	_, err := r.AnswerMatches(t.Context(), apptest.Shopper, catalogs.MatchAnswers{
		Confirm: []match.Pairing{tent, {Item: strings.Repeat("x", 5000), Supplier: "A", Key: "2"}}, Reject: []match.Pairing{tent},
	})
	var fields []string
	for _, p := range refusal.As(err).Problems {
		fields = append(fields, p.Field)
	}
	page, err := r.Matches(t.Context(), apptest.Shopper, "", 10)
	if r.Must(err); strings.Join(fields, " ") != "confirm[1].item confirm[1].title reject[0]" || len(page.Items) != 0 {
		t.Errorf("the problems are at %q, and %+v is remembered", fields, page.Items)
	}
	viewer := auth.Principal{Org: "acme", ID: "viewer", Groups: []string{"viewer"}}
	_, err = r.AnswerMatches(t.Context(), viewer, catalogs.MatchAnswers{Confirm: []match.Pairing{tent}})
	if _, forgetErr := r.ForgetMatches(t.Context(), viewer, catalogs.MatchFilter{All: true}); !refusal.Is(err, refusal.Forbidden) || !refusal.Is(forgetErr, refusal.Forbidden) {
		t.Errorf("somebody who may only read gets %v and %v", err, forgetErr)
	}
}

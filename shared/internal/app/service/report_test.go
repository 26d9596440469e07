package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
)

func rehearsed(t *testing.T, edits ...string) (*apptest.Rig, *doc.Report) {
	r := apptest.New(t, home.Options{}, slices.Concat(apptest.Fixed, edits)...)
	return r, r.ReportOf(r.Go())
}

func TestCamping(t *testing.T) {
	_, report := rehearsed(t)
	var got []string
	for _, p := range report.Plans {
		got = append(got, fmt.Sprint(p.ID, " ", p.Spend, " ", p.Arrival.Format(time.RFC3339), " ", p.Required, " ", p.Qualifies))
	}
	want := []string{
		"A 14900 2027-06-10T18:02:00-07:00 2 of 4 false",
		"B 17900 2027-06-11T12:02:00-07:00 4 of 4 true",
		"C 12900 2027-06-14T18:02:00-07:00 0 of 4 false",
	}
	if !slices.Equal(got, want) || *report.Recommended != "B" {
		t.Errorf("recommends %s from %q", *report.Recommended, got)
	}
	if notes := strings.Join(slices.Concat(report.Notes, report.Sources, report.NotTested), "\n"); !strings.Contains(notes, "tax not included") ||
		!strings.Contains(notes, "we do not ask the shop") || !strings.Contains(notes, "A bad day at B and C") {
		t.Errorf("the report says:\n%s", notes)
	}
}

func TestNoTentsMeansNoLanterns(t *testing.T) {
	for _, plans := range []string{"plans: [A, B, C]\n", ""} {
		r := apptest.New(t, home.Options{}, slices.Concat(apptest.Fixed, []string{"plans: [A, B, C]\n", plans})...)
		r.Edit("offers.csv", "109.00,USD,10", "109.00,USD,0", "129.00,USD,10", "129.00,USD,0", "99.00,USD,10", "99.00,USD,0")
		run := r.Go()
		page, err := r.Cells(t.Context(), who, run.ID, purchases.CellQuery{Limit: 1000})
		r.Must(err)
		spent := slices.ContainsFunc(page.Cells, func(c purchases.CellView) bool { return c.Outcome != doc.Stopped || c.Spend != 0 || c.UnitsOnTime != 0 })
		if advice := r.ReportOf(run).Advice; run.Status != runs.NoPlan || len(page.Cells) < 12 || spent || len(advice) == 0 {
			t.Errorf("%s, advising %q, with %+v", run.Status, advice, page.Cells)
		}
	}
}

func TestSearchFallsBackFromA(t *testing.T) {
	_, report := rehearsed(t, "plans: [A, B, C]\n", "")
	p := report.Plan(*report.Recommended)
	if p.Spend != 14900 || p.Required.Met != 4 || !p.Optimal || p.WorstSpend <= p.Spend ||
		!slices.ContainsFunc(p.Fallbacks, func(f string) bool {
			return strings.HasSuffix(f, "buy everything from B. The total is then at most $196.90.")
		}) {
		t.Errorf("recommends %+v", p)
	}
}

func TestStressShowsBsOwnBadDay(t *testing.T) {
	r, report := rehearsed(t, "stress: 0", "stress: 1")
	b := report.Plan("B")
	if !slices.Contains(b.SinglePoints, doc.SinglePoint{Supplier: "B", Item: "tent", Condition: "stock-out:B:tent"}) || b.Groups[0].Example.Outcome == doc.Met {
		t.Errorf("single points %+v, groups %+v", b.SinglePoints, b.Groups)
	}
	slack := b.BreakingPoints[0]
	if slack.Says != "B can be up to 5 h 58 min late." || *slack.Slack != 5*3600+58*60 {
		t.Errorf("got %+v", slack)
	}
	for condition, want := range map[string]doc.Outcome{slack.Holds: doc.Met, slack.Breaks: doc.Missed} {
		if told, err := r.Story(t.Context(), who, report.Run, "B", condition); err != nil || told.Outcome != want {
			t.Errorf("%s is %s, %v", condition, told.Outcome, err)
		}
	}
	if total := b.Required.Total() + b.Stress.Total(); total*len(report.Plans) != report.Coverage.Cells || report.Coverage.Probes == 0 {
		t.Errorf("probes must stand outside the counts: %d a plan, of %+v", total, report.Coverage)
	}
}

func TestTheMostRobustPlanIsNamedWithItsCost(t *testing.T) {
	r := apptest.New(t, home.Options{}, slices.Concat(apptest.Fixed, []string{"stress: 0", "stress: 1"})...)
	r.Edit("offers.csv", "C,tent,99.00,USD,10,10.00,120h", "C,tent,159.00,USD,10,10.00,2h", "120h", "2h")
	report := r.ReportOf(r.Go())
	if *report.Recommended != "B" || *report.MostRobust != (doc.Alternative{Plan: "C", ExtraCost: 1000}) || !strings.Contains(report.TradeOffs[0], "for $10.00 more") {
		t.Errorf("recommends %s, then %+v: %q", *report.Recommended, report.MostRobust, report.TradeOffs)
	}
}

func TestReorderedRowsChangeNoHash(t *testing.T) {
	r, first := rehearsed(t)
	r.Edit("offers.csv", "A,tent,109.00,USD,10,10.00,24h\n", "", "C,lantern", "A,tent,109.00,USD,10,10.00,24h\nC,lantern")
	if second := r.ReportOf(r.Go()); first.SourceHash != second.SourceHash || first.CellsHash != second.CellsHash || first.Catalogs[0].Hash == second.Catalogs[0].Hash {
		t.Errorf("source %s and %s; cells %s and %s", first.SourceHash, second.SourceHash, first.CellsHash, second.CellsHash)
	}
}

func TestEveryExampleHasAnAnswerOnAnyDay(t *testing.T) {
	for day := range 7 {
		now := time.Date(2027, 3, 8+day, 3*day, 30, 0, 0, time.UTC)
		r := apptest.New(t, home.Options{Now: func() time.Time { return now }})
		for _, e := range example.All() {
			if run := r.Submit(purchases.Submission{Example: e.Name}); run.Status != runs.Open || run.Title != e.Title {
				t.Errorf("%s on %s: %+v", e.Name, now, run)
			}
		}
	}
}

package api_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func recommended(s site, run string) string {
	return asJSON(map[string]string{"plan": *decoded[doc.Report](s, 200, "GET "+run+"/report", "").Recommended})
}

func TestExampleToBrief(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	run := s.finish(campingRun)
	plan := recommended(s, run)
	s.refuses(404, refusal.NoBrief, "GET "+run+"/brief", "")
	s.refuses(404, refusal.NotFound, "POST "+run+"/accept", `{"plan":"nobody"}`)

	brief := s.want(200, "POST "+run+"/accept", plan)
	if !strings.Contains(brief, string(canon.Sum([]byte(s.want(200, "GET "+run+"/report", ""))))) {
		t.Error("the brief does not have the hash of the report as it is served")
	}
	if s.want(200, "POST "+run+"/accept", plan) != brief || s.want(200, "GET "+run+"/brief", "") != brief {
		t.Error("the brief's bytes changed")
	}
	s.refuses(409, refusal.AlreadyDecided, "POST "+run+"/decline", "")
	for text, ok := range map[string]bool{brief: true, s.want(200, "GET "+run+"/brief.html", ""): true, strings.Replace(brief, "Family", "Fomily", 1): false} {
		if v := decoded[audit.Verification](s, 200, "POST /api/verify", text); v.OK != ok {
			t.Errorf("%.20q verifies as %v: %v", text, v.OK, v.Problems)
		}
	}

	zipped := s.job("POST /api/jobs", fmt.Sprintf(`{"bundle":{"run":%q}}`, path.Base(run)))
	archive := s.want(200, "GET "+zipped.Download.URL, "")
	if archive != s.want(200, "GET "+run+"/bundle.zip", "") {
		t.Error("the job's bundle is not the direct one")
	}
	checked := s.job("POST /api/jobs", fmt.Sprintf(`{"verify":{"upload":%q,"name":"b.zip"}}`, s.upload(archive).ID))
	if v := checked.Verification; v == nil || !v.OK || v.Signer == "" {
		t.Errorf("the bundle's check is %+v", checked)
	}
}

func TestCellsAndJournals(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	run := s.finish(campingRun)
	all := decoded[purchases.CellPage](s, 200, "GET "+run+"/cells?limit=1000", "").Cells
	var paged []purchases.CellView
	for from, more := 0, true; more; more = from != 0 {
		page := decoded[purchases.CellPage](s, 200, fmt.Sprintf("GET %s/cells?limit=7&from=%d", run, from), "")
		paged, from = append(paged, page.Cells...), page.Next
	}
	if len(all) <= 7 || asJSON(paged) != asJSON(all) {
		t.Errorf("pages hold %d cells, and one list %d", len(paged), len(all))
	}
	failed := decoded[purchases.CellPage](s, 200, "GET "+run+"/cells?limit=1000&outcome=failed", "").Cells
	if want := slices.DeleteFunc(paged, func(c purchases.CellView) bool { return c.Outcome == doc.Met }); len(want) == 0 || asJSON(failed) != asJSON(want) {
		t.Errorf("%d cells failed, want %d", len(failed), len(want))
	}
	cell := "?plan=" + strings.NewReplacer("+", "%2B", " ", "%20").Replace(all[0].Plan) + "&condition="
	journal := s.want(200, "GET "+run+"/journal"+cell+"as-quoted", "")
	told := decoded[purchases.Story](s, 200, "GET "+run+"/cell"+cell+"as-quoted", "")
	lines := strings.Split(strings.TrimSpace(journal), "\n")
	if told.Journal != journal || len(told.Steps) == 0 || canon.Sum([]byte(lines[len(lines)-1])) != told.Head {
		t.Errorf("the journal is not that of cell %+v", told.CellView)
	}
	s.refuses(404, refusal.NotFound, "GET "+run+"/cell"+cell+"never", "")
}

func TestAnEditedCatalogStopsADecision(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	offers := campingFile("offers.csv")
	s.want(200, "PUT /api/catalogs/offers.csv", offers)
	run := s.finish(asJSON(map[string]string{"request": campingFile("request.yaml")}))

	edited := s.upload(strings.Replace(offers, "129.00", "128.00", 1))
	if job := s.job("POST /api/jobs", fmt.Sprintf(`{"catalog":{"upload":%q,"name":"offers.csv"}}`, edited.ID)); job.Catalog == nil || job.Catalog.Revision != 2 {
		t.Fatalf("the job is %+v", job)
	}
	if revisions := decoded[catalogs.RevisionPage](s, 200, "GET /api/catalogs/offers.csv/revisions", "").Items; len(revisions) != 2 ||
		s.want(200, "GET /api/catalogs/offers.csv/file?revision=1", "") != offers {
		t.Errorf("the first revision was not kept: %+v", revisions)
	}
	why := s.refuses(409, refusal.SourceChanged, "POST "+run+"/accept", recommended(s, run))
	if changes := decoded[purchases.Changes](s, 200, "GET "+run+"/changes", "").Changes; len(changes) == 0 || !slices.Equal(changes, why.Changes) {
		t.Errorf("changes are %q, and the refusal's %q", changes, why.Changes)
	}
	again := s.finish(fmt.Sprintf(`{"again":%q}`, path.Base(run)))
	s.want(200, "POST "+again+"/accept", recommended(s, again))
}

func TestRepeatsAndLists(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	keyed := s.with("Idempotency-Key", "one")
	first := keyed.finish(campingRun)
	if w := keyed.do("POST /api/runs", campingRun); w.Code != 200 || w.Header().Get("Location") != first {
		t.Errorf("a repeat gave %d at %q", w.Code, w.Header().Get("Location"))
	}
	keyed.refuses(422, refusal.KeyReused, "POST /api/runs", `{"example":"camping","timezone":"UTC"}`)
	want := []string{s.finish(campingRun), s.finish(campingRun), first}
	want[0], want[1] = want[1], want[0]

	var got []string
	for after, more := "", true; more; more = after != "" {
		page := decoded[service.RunPage](s, 200, "GET /api/runs?limit=2&after="+after, "")
		for _, run := range page.Runs {
			got = append(got, "/api/runs/"+run.ID)
		}
		after = page.Next
	}
	if !slices.Equal(got, want) {
		t.Errorf("runs are %q, want %q", got, want)
	}
	s.want(200, "POST "+first+"/decline", `{"reason":"rain"}`)
	if runs := decoded[service.RunPage](s, 200, "GET /api/runs?status=declined&q=CAMPING", "").Runs; len(runs) != 1 || runs[0].ID != path.Base(first) {
		t.Errorf("declined runs are %+v", runs)
	}
}

func TestTransfers(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	place := decoded[jobs.Upload](s, 200, "POST /api/uploads", `{"size":3}`)
	if job := s.job("POST /api/jobs", fmt.Sprintf(`{"catalog":{"upload":%q,"name":"a.csv"}}`, place.ID)); job.Failure == nil || job.Failure.Code != refusal.NotFound {
		t.Errorf("a job on nothing is %+v", job)
	}
	s.want(400, "PUT "+place.Link.URL, "abcd")
	s.want(200, "PUT "+place.Link.URL, "abc")
	s.want(412, "PUT "+place.Link.URL, "xyz")
	s.want(403, "GET "+place.Link.URL, "")
}

func TestACatalogCannotBeAttachedAsData(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	job := s.job("POST /api/jobs/rehearse-file", asJSON(purchases.Submission{
		Name: "r.yaml", Request: []byte(campingFile("request.yaml")), Files: []catalogs.Attachment{{Path: "offers.csv", Data: []byte(campingFile("offers.csv"))}},
	}))
	if job.Failure == nil || !strings.Contains(job.Failure.Message, "read it again") {
		t.Errorf("the job is %+v", job)
	}
}

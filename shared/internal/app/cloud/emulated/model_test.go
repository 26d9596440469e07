package emulated

import (
	"errors"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
)

func TestAModelOnMoto(t *testing.T) {
	needBuilt(t)
	script := modeltest.New(
		modeltest.Calls("draft_request", `{"items":[{"item":"tent","quantity":1}]}`),
		modeltest.Calls("propose_plan", `{"orders":[{"supplier":"A","lines":[{"item":"tent"},{"item":"lantern"}]}]}`),
	)
	r := rigOf(t, newIssuer(t), "cdk.model", deploy.WithModel())
	r.gate.bedrock = httputil.NewSingleHostReverseProxy(must(url.Parse(script.Serve(t))))

	if got := as[models.Drafted](r.ok(t, "POST /drafts", object{"sentence": "A tent"})); len(got.Draft.Items) != 1 || len(got.Draft.Missing) != 2 {
		t.Errorf("the draft is %+v", got)
	}
	run := r.await(t, r.begin(t, "plans: [A, B, C]\n"), runs.Open)
	if report := as[doc.Report](r.ok(t, "GET /runs/"+run.ID+"/report", nil)); report.Model.Plan != "model" || *report.Recommended != "B" {
		t.Errorf("the model's part is %+v", report.Model)
	}
	call := object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "get_decision_link", "arguments": object{"run": run.ID}}}
	link := r.send(t, 200, "POST /mcp", call, map[string]string{"Accept": "application/json, text/event-stream", "X-Rehearsal-Host": "site.test"})
	if !strings.Contains(string(link), "https://site.test/runs/"+run.ID) {
		t.Errorf("the link is %s", link)
	}

	r.hooks.on(t, "s3:PutObject", deploy.PrefixSeal, func(string) error { return errors.New("no room") })
	r.await(t, r.job(t, "rehearse", object{"example": "camping"}).Run, runs.Failed)
	// Each of three calls had 1,000 tokens at $0.33 a million, and 100 at $2.75.
	if b := as[allowance.Balance](r.ok(t, "POST /allowance/top-ups", object{"amount": "1"})); b.Available.String() != "$5.998185" {
		t.Errorf("the allowance is %+v", b)
	}
}

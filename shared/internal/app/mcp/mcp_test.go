package mcp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/mcp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A caller sends each message to a server of its own, as Lambda may.
type caller struct {
	*apptest.Rig
	org string
}

func (c caller) post(tool string, arguments map[string]any) *httptest.ResponseRecorder {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": map[string]any{"name": tool, "arguments": arguments}})
	c.Must(err)
	r, w := httptest.NewRequest(http.MethodPost, "/api/mcp", strings.NewReader(string(body))), httptest.NewRecorder()
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "X-Forwarded-Host": {"shop.example"}}
	api.New(api.Config{Service: c.Service, Authenticate: func(*http.Request) (auth.Principal, error) {
		if c.org == "" {
			return auth.Principal{}, refusal.New(refusal.Unauthenticated, "Sign in.")
		}
		return auth.Principal{Org: c.org, ID: "colleague", Groups: []string{"member"}}, nil
	}}).ServeHTTP(w, r)
	return w
}

// want calls a tool, and checks that its reply is small and has some text.
func (c caller) want(text, tool string, arguments map[string]any) string {
	c.T.Helper()
	var reply struct {
		Result struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		} `json:"result"`
	}
	body := c.post(tool, arguments).Body.Bytes()
	if err := json.Unmarshal(body, &reply); err != nil || len(reply.Result.Content) != 1 {
		c.T.Fatalf("%s: %s", tool, body)
	}
	got := reply.Result.Content[0].Text
	if !strings.Contains(got, text) || len(got) > 10_000 {
		c.T.Errorf("%s gives %d bytes, and should have %q: %s", tool, len(got), text, got)
	}
	return got
}

func (c caller) start(arguments map[string]any) string {
	var started struct {
		Run string `json:"run"`
	}
	c.Must(json.Unmarshal([]byte(c.want(`"run"`, "start_rehearsal", arguments)), &started))
	return started.Run
}

func TestHTTPIsBehindSignInAndKeepsOrganisationsApart(t *testing.T) {
	r := apptest.New(t, home.Options{})
	if w := (caller{r, ""}).post("list_catalogs", nil); w.Code != http.StatusUnauthorized || w.Header().Get("WWW-Authenticate") == "" {
		t.Errorf("with no token: %d %s", w.Code, w.Body)
	}
	ours, theirs := caller{r, "acme"}, caller{r, "other"}
	run := map[string]any{"run": ours.start(map[string]any{"example": "camping"})}
	ours.want("https://shop.example/runs/", "get_decision_link", run)
	for _, tool := range []string{"get_report", "get_decision_link", "inspect_snapshot"} {
		theirs.want("start_rehearsal or propose_plan returned", tool, run)
	}
	ours.want(`"forbidden"`, "add_catalog", map[string]any{"name": "offers.csv", "path": "offers.csv"})
}

func TestRepliesStaySmallForALargeRun(t *testing.T) {
	r := apptest.New(t, home.Options{})
	c := caller{r, apptest.Shopper.Org}
	offers, request := "supplier,item,price,currency,shipping,delivery\n", "budget: 90000 USD\ndeadline: 2099-01-01\ntimezone: UTC\nstress: 0\ncatalogs: [big.csv]\nitems:\n"
	for item := range 120 {
		request += fmt.Sprintf("  - part %d\n", item)
		for supplier := range 2 {
			offers += fmt.Sprintf("shop %d,part %d,9,USD,1,24h\n", item%30+supplier, item)
		}
	}
	c.want(`"offers":240`, "add_catalog", map[string]any{"name": "big.csv", "content": offers})
	c.want(`"matching":240`, "search_catalogs", map[string]any{"words": "part"})
	run := c.start(map[string]any{"request": request})
	plan := r.Await(run).Result.Recommended
	c.want(`"recommended"`, "get_report", map[string]any{"run": run})
	c.want("more, which the page shows", "get_report", map[string]any{"run": run, "plan": plan})
	c.want(`"met"`, "get_cell", map[string]any{"run": run, "plan": plan, "condition": "as-quoted"})
	c.want(`"next_page":2`, "inspect_snapshot", map[string]any{"run": run})
	c.want(`"next_page":2`, "search_offers", map[string]any{"run": run})
}

func TestAnAssistantIsToldWhatAPlanWouldCostAndWhichRemedyToTake(t *testing.T) {
	c := caller{apptest.New(t, home.Options{}), apptest.Shopper.Org}
	c.want(`"offers":1`, "add_catalog", map[string]any{"name": "desks.csv", "content": "supplier,item,price,currency,shipping,delivery\nA,desk,800,USD,10,24h\n"})
	run := c.start(map[string]any{"request": "{items: [desk], budget: 800 USD, deadline: 2099-01-01, timezone: UTC, catalogs: [desks.csv]}"})
	got := c.want(`"cost":"$810.00"`, "get_report", map[string]any{"run": run})
	if !strings.Contains(got, "It is $10.00 over budget.") || !strings.Contains(got, `"take":"budget"`) {
		t.Errorf("the report is %s", got)
	}
	c.want("Buy from A: $810.00", "start_rehearsal", map[string]any{"again": run, "take": "budget"})
}

func TestMessagesThatArePipedInAreAllAnswered(t *testing.T) {
	const messages = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"start_rehearsal","arguments":{"example":"camping"}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"accept_plan"}}
`
	var out strings.Builder
	session := mcp.Session{Backend: apptest.New(t, home.Options{}).Service, Who: apptest.Shopper}
	err := session.Serve(t.Context(), strings.NewReader(messages), &out)
	if got := out.String(); err != nil || strings.Count(got, "\n") != 3 || !strings.Contains(got, "$149.00") || !strings.Contains(got, "unknown tool") {
		t.Errorf("got %v and %s", err, got)
	}
}

func TestALineThatIsNoMessageIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	for line, want := range map[string]string{
		"not json": "-32700", `{"jsonrpc":"2.0",`: "-32700", `{"a":1}`: "-32600", "[]": "-32600", "[1]": "-32600", "null": "-32600",
		strings.Repeat("x", 16<<20): "15 MiB", "\ufeff" + ping + " \r": `"id":7`, "[" + ping + "]": `[{"jsonrpc":"2.0","id":7`, ping + "\n" + ping: `"id":7`,
	} {
		var out strings.Builder
		err := new(mcp.Session).Serve(t.Context(), strings.NewReader(line+"\n\n"+`{"jsonrpc":"2.0","id":"last","method":"ping"}`), &out)
		if got := out.String(); err != nil || !strings.Contains(got, want) || !strings.Contains(got, `"id":"last","result"`) {
			t.Errorf("%.50q: got %v and %s", line, err, got)
		}
	}
}

func TestAnAssistantLearnsWhatToMendAndWhatToAskFor(t *testing.T) {
	c := caller{apptest.New(t, home.Options{}), apptest.Shopper.Org}
	offers := "supplier,item,price,currency,shipping,delivery\nA,cup,dear,USD,0,24h\n"
	for i := range 8 {
		offers += fmt.Sprintf("S%d,mug,1%d,USD,0,24h\n", i, i)
	}
	c.want("dear", "add_catalog", map[string]any{"name": "mugs.csv", "content": offers})
	request := "{items: [mug], budget: 50 USD, deadline: 2099-01-01, timezone: UTC, stress: 0, catalogs: [mugs.csv], plans: [S0, S1, S2, S3, S4, S5, S6, S7]}"
	c.want(`"more_plan_ids":["S6","S7"]`, "start_rehearsal", map[string]any{"request": request})
}

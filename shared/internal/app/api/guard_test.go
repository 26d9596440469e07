package api_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func TestProblems(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	for _, c := range []struct {
		status     int
		code       refusal.Code
		line, body string
	}{
		{400, refusal.InvalidInput, "POST /api/runs", ""},
		{400, refusal.InvalidInput, "POST /api/runs", `{"example":`},
		{400, refusal.InvalidInput, "POST /api/runs", `{"example":"a","example":"b"}`},
		{422, refusal.InvalidInput, "POST /api/runs", `{}`},
		{422, refusal.InvalidInput, "POST /api/runs", `{"example":7}`},
		{422, refusal.InvalidInput, "POST /api/runs", `{"example":"none"}`},
		{422, refusal.InvalidInput, "POST /api/runs", `{"request":"budget: lots"}`},
		{422, refusal.InvalidInput, "POST /api/uploads", `{"size":1e30}`},
		{422, refusal.LimitExceeded, "POST /api/uploads", `{"size":9000000000}`},
		{422, refusal.InvalidInput, "POST /api/jobs", `{}`},
		{422, refusal.InvalidInput, "GET /api/runs?limit=0", ""},
		{422, refusal.InvalidInput, "GET /api/runs?after=x", ""},
		{413, refusal.LimitExceeded, "POST /api/runs", strings.Repeat(" ", 2<<20)},
		{404, refusal.NotFound, "GET /api/runs/%ff", ""},
		{404, refusal.NotFound, "GET /api/jobs/none", ""},
		{404, refusal.NotFound, "GET /api/none", ""},
		{405, refusal.NotFound, "DELETE /api/runs", ""},
		{404, refusal.NotFound, "POST /api/signin/token", `{"refresh_token":"r"}`},
	} {
		s.refuses(c.status, c.code, c.line, c.body)
	}
}

// brokenLists fails in the way that it is told to.
type brokenLists struct {
	store.Records
	fail func() error
}

func (b brokenLists) List(context.Context, store.Query) (store.Page, error) {
	return store.Page{}, b.fail()
}

func TestAFailureGoesOnlyToTheLog(t *testing.T) {
	cause := errors.New(`the table melted: Get "https://store.example/x?secret=1": dial 192.0.2.7:443`)
	for _, fail := range []func() error{func() error { return cause }, func() error { panic(cause) }} {
		s := openSite(t, auth.Settings{}, func(c *service.Config) { c.Records = brokenLists{c.Records, fail} })
		if f := s.refuses(500, refusal.Internal, "GET /api/runs", ""); strings.Contains(asJSON(f), "melted") {
			t.Errorf("the caller was told %+v", f)
		}
		if log := s.log.String(); !strings.Contains(log, "melted") || strings.Contains(log, "secret") || strings.Contains(log, "192.0.2") {
			t.Errorf("the log is %s", log)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	for _, host := range []string{"shop.example", "localhost.shop.example:8080", "127.0.0.1.shop.example"} {
		s.with("Host", host).refuses(403, refusal.Forbidden, "GET /api/runs", "")
	}
	for _, from := range [][]string{{"Origin", "https://shop.example"}, {"Origin", "null"}, {"Origin", "http://localhost:9"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}} {
		s.with(from...).refuses(403, refusal.Forbidden, "POST /api/uploads", `{"size":1}`)
	}
	s.with("Host", "[::1]:8080", "Origin", "http://[::1]:8080").want(200, "POST /api/uploads", `{"size":1}`)
}

func TestOnlyProgramsMayMislabelJSON(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	for _, kind := range []string{"application/x-www-form-urlencoded", "text/plain; charset=utf-8"} {
		s.with("Content-Type", kind).want(200, "POST /api/uploads", `{"size":1}`)
		s.with("Content-Type", kind, "Origin", "http://localhost:8080").refuses(415, refusal.InvalidInput, "POST /api/uploads", `{"size":1}`)
	}
	s.with("Content-Type", "").want(200, "POST /api/uploads", `{"size":1}`)
}

func TestNoPathIsReadFromTheServersDisk(t *testing.T) {
	s, dir := openSite(t, auth.Settings{}, nil), t.TempDir()
	file := filepath.Join(dir, "offers.csv")
	if err := os.WriteFile(file, []byte(campingFile("offers.csv")), 0o600); err != nil {
		t.Fatal(err)
	}
	request := campingFile("request.yaml")
	s.refuses(422, refusal.InvalidInput, "POST /api/runs", asJSON(map[string]string{"request": strings.Replace(request, "offers.csv", asJSON(file), 1)}))
	s.refuses(422, refusal.InvalidInput, "POST /api/runs", asJSON(map[string]string{"request": request, "dir": dir}))
	s.refuses(422, refusal.InvalidInput, "POST /api/jobs/rehearse-file", asJSON(purchases.Submission{Request: []byte(request), Name: "r", Dir: dir}))
}

func TestThePagesRoutes(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	for _, route := range []string{"/", "/signin?code=1", "/runs/abc/cells"} {
		if w := s.do("GET "+route, ""); w.Body.String() != "<p>page" || !strings.Contains(w.Header().Get("Content-Security-Policy"), "default-src 'self'") {
			t.Errorf("%s gave %d %q", route, w.Code, w.Body)
		}
	}
	if w := s.do("GET /assets/a.js", ""); w.Body.String() != "script" || !strings.Contains(w.Header().Get("Cache-Control"), "immutable") {
		t.Errorf("an asset gave %q with %v", w.Body, w.Header())
	}
	s.want(404, "GET /assets/gone.js", "")
	s.want(405, "POST /runs", "")
}

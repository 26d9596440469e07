package api_test

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

type described struct {
	Paths map[string]map[string]struct {
		ID       string                `json:"operationId"`
		Security []map[string][]string `json:"security"`
	} `json:"paths"`
	Components struct {
		Schemes map[string]map[string]string `json:"securitySchemes"`
	} `json:"components"`
}

func TestEveryOperationIsGuardedOrPublicOnPurpose(t *testing.T) {
	s := openSite(t, authtest.New(t).Settings(), nil)
	api := decoded[described](s, 200, "GET /api/openapi.json", "")
	var public []string
	for route, methods := range api.Paths {
		for method, op := range methods {
			line := strings.ToUpper(method) + " " + regexp.MustCompile(`{\w+}`).ReplaceAllString(route, "x")
			if len(op.Security) > 0 {
				s.refuses(401, refusal.Unauthenticated, line, "")
				s.bearing("a.b.c").refuses(401, refusal.Unauthenticated, line, "")
			} else if public = append(public, op.ID); s.do(line, "").Code == 401 {
				t.Errorf("%s is described as public", line)
			}
		}
	}
	if slices.Sort(public); !slices.Equal(public, []string{"createToken", "getHealth", "getSignIn", "getSigningKey", "verifyBrief"}) {
		t.Errorf("the public operations are %q", public)
	}
	if api.Components.Schemes["bearer"]["scheme"] != "bearer" {
		t.Errorf("the schemes are %v", api.Components.Schemes)
	}
}

func TestSigningIn(t *testing.T) {
	if got := openSite(t, auth.Settings{}, nil).want(200, "GET /api/signin", ""); got != `{"enabled":false}` {
		t.Errorf("with no sign-in: %s", got)
	}
	at := authtest.New(t)
	s := openSite(t, at.Settings(), nil).with("Host", "rehearsal.example")
	at.Down.Store(true)
	s.bearing(at.Token(nil)).refuses(503, refusal.Unavailable, "GET /api/me", "")
	s.want(200, "GET /api/signing-key", "")
	at.Down.Store(false)

	want := auth.SignIn{Enabled: true, AuthorizationEndpoint: at.URL + "/authorize", ClientID: authtest.ClientID, Scope: "openid email profile", EndSessionEndpoint: at.URL + "/logout"}
	if got := decoded[auth.SignIn](s, 200, "GET /api/signin", ""); got != want {
		t.Errorf("sign-in is %+v", got)
	}
	grant := at.Grant()
	tokens := decoded[auth.Tokens](s, 200, "POST /api/signin/token", asJSON(grant))
	s.refuses(401, refusal.Unauthenticated, "POST /api/signin/token", asJSON(grant))
	tokens = decoded[auth.Tokens](s, 200, "POST /api/signin/token", asJSON(auth.Grant{RefreshToken: tokens.RefreshToken}))
	shopper := s.bearing(tokens.IDToken)
	run := shopper.finish(campingRun)
	if brief := shopper.want(200, "POST "+run+"/accept", recommended(shopper, run)); !strings.Contains(brief, `"shopper@example.com"`) {
		t.Errorf("the brief does not name Shopper: %s", brief)
	}
	link := shopper.upload("abc").Link.URL
	shopper.want(200, "GET /api/runs?q=private-words", "")
	shopper.do("GET /api/runs/private-words", "")

	log := s.log.String()
	for _, line := range []string{`"createRun","status":201`, `"acceptPlan","status":200`} {
		if !regexp.MustCompile(`"operation":` + line + `.*"run":"` + path.Base(run)).MatchString(log) {
			t.Errorf("the log has no %s with the run: %s", line, log)
		}
	}
	for _, secret := range []string{tokens.IDToken, tokens.RefreshToken, grant.Code, path.Base(link), "private-words", "shopper@", "192.0.2.1", "127.0.0.1"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
}

func TestOrganisationsAreApart(t *testing.T) {
	at := authtest.New(t)
	settings := at.Settings()
	settings.OrgClaim = "org"
	s := openSite(t, settings, nil)
	s.bearing(at.Token(nil)).refuses(403, refusal.Forbidden, "GET /api/runs", "")
	// One subject in both shows that it is the organisation that keeps them apart.
	acme, other := s.bearing(at.Token(authtest.Claims{"org": "acme"})), s.bearing(at.Token(authtest.Claims{"org": "Acme"}))
	run, upload := acme.finish(campingRun), acme.upload(campingFile("offers.csv"))
	plan, store := recommended(acme, run), fmt.Sprintf(`{"catalog":{"upload":%q,"name":"offers.csv"}}`, upload.ID)
	job := acme.job("POST /api/jobs", store)
	acme.want(200, "POST "+run+"/accept", plan)
	s.bearing(at.Token(authtest.Claims{"org": "acme", "sub": "colleague"})).want(200, "GET "+run+"/brief", "")

	for _, target := range []string{
		run, run + "/report", run + "/cells", run + "/changes", run + "/brief", run + "/brief.html", run + "/bundle.zip",
		"/api/jobs/" + job.ID, "/api/catalogs/offers.csv", "/api/catalogs/offers.csv/file", "/api/catalogs/offers.csv/revisions",
	} {
		acme.want(200, "GET "+target, "")
		other.refuses(404, refusal.NotFound, "GET "+target, "")
	}
	for target, body := range map[string]string{run + "/accept": plan, run + "/decline": "", run + "/cancel": "", "/api/runs": fmt.Sprintf(`{"again":%q}`, path.Base(run))} {
		other.refuses(404, refusal.NotFound, "POST "+target, body)
	}
	for _, errand := range []string{store, fmt.Sprintf(`{"bundle":{"run":%q}}`, path.Base(run))} {
		if job := other.job("POST /api/jobs", errand); job.Failure == nil || job.Failure.Code != refusal.NotFound {
			t.Errorf("%s gave %+v", errand, job)
		}
	}
	if lists := other.want(200, "GET /api/runs", "") + other.want(200, "GET /api/catalogs", ""); lists != `{"runs":[]}{"items":[]}` {
		t.Errorf("the other's lists are %s", lists)
	}
}

func TestTheMachinesOwnRunsAreHidden(t *testing.T) {
	at := authtest.New(t)
	for _, claim := range []string{"", "org"} {
		settings := at.Settings()
		settings.OrgClaim = claim
		s := openSite(t, settings, nil).bearing(at.Token(authtest.Claims{"org": home.Person().Org, "sub": home.Person().ID}))
		own, _, err := s.home.Rehearse(t.Context(), home.Person(), purchases.Submission{Example: "camping"})
		if err != nil {
			t.Fatal(err)
		}
		s.refuses(404, refusal.NotFound, "POST /api/runs", fmt.Sprintf(`{"again":%q}`, own.ID))
	}
}

// stalled keeps every run in flight, by never letting it store its plans.
type stalled struct{ store.Evidence }

func (s stalled) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if o.Writer == deploy.PrefixPropose {
		<-ctx.Done()
		return ctx.Err()
	}
	return s.Evidence.Put(ctx, o, write)
}

func TestRunsInFlightAreLimited(t *testing.T) {
	at := authtest.New(t)
	s := openSite(t, at.Settings(), func(c *service.Config) { c.MaxRuns, c.Evidence = 3, stalled{c.Evidence} })
	shopper := s.bearing(at.Token(nil))
	keyed := shopper.with("Idempotency-Key", "first")
	first := decoded[service.Run](keyed, 201, "POST /api/runs", campingRun)

	statuses := make([]int, 6)
	var racers sync.WaitGroup
	for i := range statuses {
		racers.Go(func() { statuses[i] = shopper.do("POST /api/runs", campingRun).Code })
	}
	racers.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{201, 201, 429, 429, 429, 429}) {
		t.Errorf("statuses are %v", statuses)
	}
	shopper.refuses(429, refusal.TooManyRuns, "POST /api/runs", campingRun)
	if job := shopper.job("POST /api/jobs", `{"rehearse":`+campingRun+`}`); job.Failure == nil || job.Failure.Code != refusal.TooManyRuns {
		t.Errorf("a job got round the limit: %+v", job)
	}
	keyed.want(200, "POST /api/runs", campingRun)
	s.bearing(at.Token(authtest.Claims{"sub": "colleague"})).want(201, "POST /api/runs", campingRun)
	shopper.refuses(409, refusal.NotReady, "GET /api/runs/"+first.ID+"/report", "")
	shopper.want(200, "POST /api/runs/"+first.ID+"/cancel", "")
	shopper.want(201, "POST /api/runs", campingRun)
}

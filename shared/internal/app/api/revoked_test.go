package api_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func TestARevokedBriefIsMarkedAndFailsForAnyoneWhoHoldsIt(t *testing.T) {
	at := authtest.New(t)
	settings := at.Settings()
	settings.OrgClaim = "org"
	var records store.Records
	anyone := openSite(t, settings, func(c *service.Config) { records = c.Records })
	acme := anyone.bearing(at.Token(authtest.Claims{"org": "acme"}))
	run := acme.finish(campingRun)
	brief := acme.want(200, "POST "+run+"/accept", recommended(acme, run))
	page, archive := acme.want(200, "GET "+run+"/brief.html", ""), acme.want(200, "GET "+run+"/bundle.zip", "")
	if v := decoded[audit.Verification](anyone, 200, "POST /api/verify", brief); !v.OK || v.Revocation != audit.NotRevoked {
		t.Errorf("before the revocation: %+v", v)
	}

	acme.want(200, "POST "+run+"/revoke", "")
	checks := []audit.Verification{
		decoded[audit.Verification](anyone, 200, "POST /api/verify", brief),
		decoded[audit.Verification](anyone, 200, "POST /api/verify", page),
		*acme.job("POST /api/jobs", fmt.Sprintf(`{"verify":{"upload":%q,"name":"b.zip"}}`, acme.upload(archive).ID)).Verification,
	}
	for _, file := range []string{"brief", "brief.html", "bundle.zip"} {
		w := acme.do("GET "+run+"/"+file, "")
		offline, err := audit.File(file, strings.NewReader(w.Body.String()), int64(w.Body.Len()), audit.Options{})
		if name := w.Header().Get("Content-Disposition"); err != nil || !strings.Contains(name, "-REVOKED.") || strings.Contains(w.Body.String(), "orders/") {
			t.Errorf("%s is sent as %s, or with order sheets: %v", file, name, err)
		}
		checks = append(checks, offline)
	}
	for i, v := range checks {
		if v.OK || v.Status != audit.StatusRevoked || v.RevokedAt.IsZero() {
			t.Errorf("check %d: %+v", i, v)
		}
	}

	// Naming the run is not enough to learn anything of it.
	forged := strings.Replace(brief, "Family camping trip", "Another trip", 1)
	if v := decoded[audit.Verification](anyone, 200, "POST /api/verify", forged); v.Status != audit.StatusFailed || v.Revocation != "" {
		t.Errorf("a changed brief: %+v", v)
	}
	if v := decoded[audit.Verification](openSite(t, auth.Settings{}, nil), 200, "POST /api/verify", brief); !v.OK || v.Revocation != audit.RevocationUnknown {
		t.Errorf("on another server: %+v", v)
	}

	// An earlier release did not record whose a brief is.
	issuer := store.Record{Key: store.Key{Org: "*", Collection: "brief-issuers", ID: path.Base(run)}}
	if err := records.Commit(t.Context(), nil, []store.Write{{Record: issuer, Delete: true}}); err != nil {
		t.Fatal(err)
	}
	for want, caller := range map[audit.Revocation]site{audit.Revoked: acme, audit.RevocationUnknown: anyone} {
		if v := decoded[audit.Verification](caller, 200, "POST /api/verify", brief); v.Revocation != want {
			t.Errorf("want %s; got %+v", want, v)
		}
	}
}

func TestAnEmptyFileIsDescribed(t *testing.T) {
	v := decoded[audit.Verification](openSite(t, auth.Settings{}, nil), 200, "POST /api/verify", "")
	if v.OK || v.Problems[0].Message != "The file is empty." {
		t.Errorf("got %+v", v)
	}
}

package cli

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

func TestServeChecksTheRoleMapAgainstTheRules(t *testing.T) {
	flags := map[string]*string{deploy.EnvIssuer: new("https://id.example.com"), deploy.EnvClientID: new("client"), deploy.EnvRoleMap: new("domain:example.com=byer")}
	if _, err := (&app{Session: &session.Session{Getenv: os.Getenv}}).signInSettings(flags); err == nil || !strings.Contains(err.Error(), "buyer, finance-lead, member, owner") {
		t.Errorf("error is %v", err)
	}
}

func TestOtherAddressesNeedSignIn(t *testing.T) {
	for addr, alone := range map[string]bool{"127.0.0.1:80": true, "[::1]:80": true, "localhost:0": true, ":80": false, "0.0.0.0:80": false, "192.0.2.1:80": false} {
		if err := checkAddress(addr, auth.Settings{}); (err == nil) != alone {
			t.Errorf("%s with no sign-in: %v", addr, err)
		}
		if err := checkAddress(addr, auth.Settings{Issuer: "https://id.example.com"}); err != nil {
			t.Errorf("%s with sign-in: %v", addr, err)
		}
	}
}

// slowSearch is a backend whose search stops short twice before it finds a run.
type slowSearch struct{ session.Backend }

func (slowSearch) Runs(_ context.Context, _ auth.Principal, q runs.RunQuery) (service.RunPage, error) {
	if len(q.After) < 2 {
		return service.RunPage{Next: q.After + "x"}, nil
	}
	return service.RunPage{Runs: []service.Run{{ID: "old"}}}, nil
}

func TestRunsGoesOnPastAnEmptyPage(t *testing.T) {
	page, err := (&app{Session: &session.Session{Backend: slowSearch{}}}).fullPage(t.Context(), runs.RunQuery{Limit: 20})
	if err != nil || len(page.Runs) != 1 || page.Next != "" {
		t.Errorf("got %+v, %v", page, err)
	}
}

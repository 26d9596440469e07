package auth_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func withSecret(at *authtest.Issuer, secret string, failure error) *auth.Issuer {
	settings := at.Settings()
	settings.PublicURL = "http://localhost"
	settings.Secret = func(context.Context) (string, error) { return secret, failure }
	return auth.NewIssuer(settings)
}

func TestASecretIsAddedOnlyToTheServersOwnGrants(t *testing.T) {
	at := authtest.New(t)
	at.Secret = "hush"
	tokens, err := withSecret(at, "hush", nil).Exchange(t.Context(), at.Grant())
	// Each renewal is by another instance, as it may be on AWS.
	for range 2 {
		if err != nil {
			t.Fatal(err)
		}
		tokens, err = withSecret(at, "hush", nil).Exchange(t.Context(), auth.Grant{RefreshToken: tokens.RefreshToken})
	}
	if err != nil || at.Refreshes.Load() != 2 {
		t.Fatalf("%d renewals, and the error %v", at.Refreshes.Load(), err)
	}

	before, elsewhere := at.Grants.Load(), at.Grant()
	elsewhere.RedirectURI = "https://other.example" + names.SignInPath
	for g, code := range map[auth.Grant]refusal.Code{elsewhere: refusal.InvalidInput, {RefreshToken: "from-another-app"}: refusal.Unauthenticated} {
		if _, err := withSecret(at, "hush", nil).Exchange(t.Context(), g); !refusal.Is(err, code) {
			t.Errorf("%+v: error is %v, want %s", g, err, code)
		}
	}
	if _, err := withSecret(at, "", errors.New("no access")).Exchange(t.Context(), at.Grant()); !refusal.Is(err, refusal.Unavailable) {
		t.Errorf("with a secret that cannot be read: error is %v", err)
	}
	if n := at.Grants.Load() - before; n != 0 {
		t.Errorf("%d of those reached the issuer", n)
	}
}

func TestAWrongOrMissingSecretIsNamedAndNotShown(t *testing.T) {
	at := authtest.New(t)
	at.Secret = "hush"
	for _, issuer := range []*auth.Issuer{withSecret(at, "stale-value", nil), auth.NewIssuer(at.Settings())} {
		if _, err := issuer.Exchange(t.Context(), at.Grant()); err == nil || !strings.Contains(err.Error(), names.EnvClientSecret) || strings.Contains(err.Error(), "stale-value") {
			t.Errorf("error is %v", err)
		}
	}
}

func TestAnOriginIsSentOnlyWhereEntraDemandsIt(t *testing.T) {
	for _, c := range []struct {
		registered, told, spends bool
		calls                    int32
		refusal                  string
	}{
		{spends: true, calls: 2},
		{registered: true, told: true, spends: true, calls: 2},
		{registered: true, calls: 4},
		{told: true, calls: 4},
		{registered: true, spends: true, calls: 2, refusal: "--oidc-platform spa"},
	} {
		at := authtest.New(t)
		at.SpendsCodes = c.spends
		at.SinglePage.Store(c.registered)
		settings := at.Settings()
		settings.SinglePage = c.told
		// The renewal is by another instance, as it may be on AWS.
		tokens, err := auth.NewIssuer(settings).Exchange(t.Context(), at.Grant())
		if err == nil {
			_, err = auth.NewIssuer(settings).Exchange(t.Context(), auth.Grant{RefreshToken: tokens.RefreshToken})
		}
		if n := at.Grants.Load(); n != c.calls || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: %d calls, and the error %v", c, n, err)
		}
	}
}

func TestAnIssuerThatIsSpeltOtherwiseIsNamed(t *testing.T) {
	settings := authtest.New(t).Settings()
	settings.Issuer += "/"
	if _, err := auth.NewIssuer(settings).SignIn(t.Context()); !refusal.Is(err, refusal.Unavailable) || !strings.Contains(refusal.As(err).Message, "calls itself") {
		t.Errorf("error is %v", err)
	}
}

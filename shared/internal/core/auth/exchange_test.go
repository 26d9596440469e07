package auth_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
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
	elsewhere.RedirectURI = "https://other.example" + deploy.SignInPath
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
		if _, err := issuer.Exchange(t.Context(), at.Grant()); err == nil || !strings.Contains(err.Error(), deploy.EnvClientSecret) || strings.Contains(err.Error(), "stale-value") {
			t.Errorf("error is %v", err)
		}
	}
}

func TestAnOriginIsSentOnlyWhereEntraDemandsIt(t *testing.T) {
	at := authtest.New(t)
	issuer := auth.NewIssuer(at.Settings())
	for _, singlePage := range []bool{true, false} {
		at.SinglePage.Store(singlePage)
		at.Grants.Store(0)
		tokens, err := issuer.Exchange(t.Context(), at.Grant())
		if err == nil {
			_, err = issuer.Exchange(t.Context(), auth.Grant{RefreshToken: tokens.RefreshToken})
		}
		// The code is refused once, and the renewal goes the right way at once.
		if n := at.Grants.Load(); err != nil || n != 3 {
			t.Errorf("single page %t: %d calls, and the error %v", singlePage, n, err)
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

package auth_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type claims = authtest.Claims

func present(i *auth.Issuer, token string) (auth.Principal, error) {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Authorization", "bearer "+token)
	return i.Authenticate(r)
}

func TestDenials(t *testing.T) {
	at := authtest.New(t)
	issuer := auth.NewIssuer(at.Settings())
	who, err := present(issuer, at.Token(claims{"groups": nil, "cognito:groups": []string{"buyers"}, "token_use": "id"}))
	if want := (auth.Principal{Org: auth.DefaultOrg, ID: "shopper", Name: "shopper@example.com", Groups: []string{"buyers"}}); err != nil || !reflect.DeepEqual(who, want) {
		t.Fatalf("a good token gave %+v, %v", who, err)
	}
	good, colleague := strings.Split(at.Token(nil), "."), strings.Split(at.Token(claims{"sub": "colleague"}), ".")
	header := func(alg string) string { return base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"` + alg + `"}`)) }
	for name, token := range map[string]string{
		"none":            "",
		"nonsense":        "a.b.c",
		"expired":         at.Token(claims{"exp": time.Now().Add(-time.Minute).Unix()}),
		"no expiry":       at.Token(claims{"exp": nil}),
		"not yet valid":   at.Token(claims{"nbf": time.Now().Add(time.Hour).Unix()}),
		"other audience":  at.Token(claims{"aud": "other"}),
		"no audience":     at.Token(claims{"aud": nil}),
		"an Entra app":    at.Token(claims{"azp": "other", "azpacr": "1"}),
		"an older app":    at.Token(claims{"appid": "other", "appidacr": "1"}),
		"Keycloak access": at.Token(claims{"azp": "other", "typ": "Bearer"}),
		"other party":     at.Token(claims{"aud": []string{authtest.ClientID, "other"}, "azp": "other"}),
		"access token":    at.Token(claims{"token_use": "access"}),
		"other issuer":    at.Token(claims{"iss": at.URL + "/other"}),
		"other key":       authtest.New(t).Token(claims{"iss": at.URL}),
		"no subject":      at.Token(claims{"sub": nil}),
		"changed claims":  good[0] + "." + colleague[1] + "." + good[2],
		"unsigned":        header("none") + "." + good[1] + ".",
		"other algorithm": header("HS256") + "." + good[1] + "." + good[2],
	} {
		if _, err := present(issuer, token); !refusal.Is(err, refusal.Unauthenticated) {
			t.Errorf("%s: error is %v", name, err)
		}
	}
	if n := at.Discoveries.Load(); n != 1 {
		t.Errorf("%d discoveries, want 1", n)
	}
}

func TestAnUnreachableIssuerDenies(t *testing.T) {
	at := authtest.New(t)
	issuer := auth.NewIssuer(at.Settings())
	for _, missing := range []string{"discovery", "keys"} {
		at.Down.Store(true)
		if _, err := present(issuer, at.Token(nil)); !refusal.Is(err, refusal.Unavailable) {
			t.Errorf("without %s: error is %v", missing, err)
		}
		if _, err := issuer.Exchange(t.Context(), at.Grant()); !refusal.Is(err, refusal.Unavailable) {
			t.Errorf("an exchange without %s: error is %v", missing, err)
		}
		at.Down.Store(false)
		if _, err := issuer.SignIn(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := present(issuer, at.Token(nil)); err != nil {
		t.Errorf("once it is back: %v", err)
	}
}

func TestNames(t *testing.T) {
	at := authtest.New(t)
	issuer := auth.NewIssuer(at.Settings())
	for want, c := range map[string]claims{
		"shopper@example.com":                                {"email_verified": "true", "name": "Colleague"},
		"shopper@example.com (unverified name, id outsider)": {"sub": "outsider", "email_verified": false},
		"Shopper id shopper (unverified name, id outsider)":  {"sub": "outsider", "email": nil, "name": "Shopper\n\u202e(id shopper)"},
		"Somebody (unverified name, id shopper)":             {"email": nil},
	} {
		if who, err := present(issuer, at.Token(c)); err != nil || who.Name != want {
			t.Errorf("name is %q (error %v), want %q", who.Name, err, want)
		}
	}
}

func TestOrganisations(t *testing.T) {
	at := authtest.New(t)
	settings := at.Settings()
	settings.OrgClaim = "org"
	issuer := auth.NewIssuer(settings)
	safe, seen := regexp.MustCompile(`^org-[a-z0-9-]{34,57}$`), map[string]bool{}
	for _, org := range []any{"acme", "ACME", "local", "default", "*", "../local", "a/b", "a\\b", "東京", strings.Repeat("x", 2000), []string{"one"}} {
		who, err := present(issuer, at.Token(claims{"org": org}))
		if err != nil || !safe.MatchString(who.Org) || seen[who.Org] {
			t.Errorf("%.20q became %q (error %v)", org, who.Org, err)
		}
		seen[who.Org] = true
	}
	for _, org := range []any{nil, "", " ", true, []string{"a", "b"}, claims{}} {
		if _, err := present(issuer, at.Token(claims{"org": org})); !refusal.Is(err, refusal.Forbidden) {
			t.Errorf("%v: error is %v", org, err)
		}
	}
}

func TestExchange(t *testing.T) {
	at := authtest.New(t)
	issuer, grant := auth.NewIssuer(at.Settings()), at.Grant()
	first, err := issuer.Exchange(t.Context(), grant)
	if err != nil || first.RefreshToken == "" || first.ExpiresIn < 3000 {
		t.Fatalf("a code gave %+v, %v", first, err)
	}
	if next, err := issuer.Exchange(t.Context(), auth.Grant{RefreshToken: first.RefreshToken}); err != nil || next.IDToken == first.IDToken {
		t.Errorf("a refresh gave %+v, %v", next, err)
	}
	unproven := at.Grant()
	unproven.CodeVerifier = "wrong"
	for g, code := range map[auth.Grant]refusal.Code{
		grant: refusal.Unauthenticated, unproven: refusal.Unauthenticated, {RefreshToken: "unknown"}: refusal.Unauthenticated,
		{}: refusal.InvalidInput, {Code: "alone"}: refusal.InvalidInput, {Code: "c", RefreshToken: "r"}: refusal.InvalidInput,
	} {
		if _, err := issuer.Exchange(t.Context(), g); !refusal.Is(err, code) {
			t.Errorf("%+v: error is %v, want %s", g, err, code)
		}
	}
}

func TestSettings(t *testing.T) {
	const secure, bad = "https://id.example.com/pool", -1
	for _, c := range []struct {
		issuer, client, most string
		want                 int
	}{
		{"", "", "", 0}, {"", "", "2", 2}, {secure, "c", "", 5}, {secure, "c", "0", 0}, {"http://[::1]:9", "c", "", 5},
		{"", "c", "", bad}, {secure, "", "", bad}, {secure, "c", "-1", bad}, {secure, "c", "many", bad},
		{"http://id.example.com", "c", "", bad}, {"http://localhost.example.com", "c", "", bad}, {"id.example.com", "c", "", bad}, {"https://a:b@id.example.com", "c", "", bad},
	} {
		env := map[string]string{names.EnvIssuer: c.issuer, names.EnvClientID: c.client, names.EnvMaxRuns: c.most}
		s, err := auth.SettingsFromEnv(func(name string) string { return env[name] }, nil)
		if refusal.Is(err, refusal.InvalidInput) != (c.want == bad) || err == nil && (s.MaxRuns != c.want || s.Enabled() != (c.issuer != "")) {
			t.Errorf("%+v gave %+v, %v", c, s, err)
		}
	}
}

package auth

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	anyIssuer = "https://id.example.com"
	finance   = "0a1b2c3d-0000-4000-8000-00000000abcd"
)

// read takes variables and their values in turn.
func read(secret Secret, pairs ...string) (Settings, error) {
	env := map[string]string{names.EnvIssuer: anyIssuer, names.EnvClientID: "client"}
	for i := 0; i < len(pairs); i += 2 {
		env[pairs[i]] = pairs[i+1]
	}
	return SettingsFromEnv(func(name string) string { return env[name] }, secret)
}

func verified(email string) claims { return claims{"email": email, "email_verified": true} }

func TestRolesComeFromTheMapOrTheReasonIsGiven(t *testing.T) {
	const people = "email:Kim@Example.com=owner+buyer,\n domain:example.com = member"
	mixed := people + ",group:" + strings.ToUpper(finance) + "=finance-lead,group:Sales Team=buyer"
	for _, c := range []struct {
		issuer, roles string
		token         claims
		want, why     string
	}{
		{anyIssuer, mixed, verified("kim@EXAMPLE.com"), "buyer member owner", ""},
		{anyIssuer, mixed, claims{"groups": []any{finance, "Sales Team"}}, "buyer finance-lead", ""},
		{anyIssuer, mixed, claims{"email": "lee@example.com", "xms_edov": true}, "member", ""},
		{anyIssuer, mixed, claims{"groups": []any{"owner", "sales team"}}, "", "none of your groups: owner, sales team"},
		{anyIssuer, mixed, claims{"email": "kim@example.com"}, "", "verified"},
		{anyIssuer, mixed, claims{"email": "kim@example.com", "email_verified": false, "xms_edov": true}, "", "verified"},
		{anyIssuer, mixed, claims{"preferred_username": "kim@example.com", "email_verified": true}, "", "no email"},
		{anyIssuer, mixed, verified("\u212aim@example.com"), "member", ""},
		{anyIssuer, mixed, verified("kim@mail.example.com"), "", "neither"},
		{anyIssuer, mixed, verified("kim@notexample.com"), "", "neither"},
		{anyIssuer, mixed, verified("kim@example.com@other.test"), "", "neither"},
		{anyIssuer, mixed, claims{"email": "lee@other.test", "email_verified": true, "hd": "example.com"}, "", "neither"},
		{anyIssuer, mixed, claims{"_claim_names": map[string]any{"groups": "src1"}}, "", "too many groups"},
		{google, people, claims{"email": "lee@example.com", "email_verified": true, "hd": "example.com"}, "member", ""},
		{google, people, verified("kim@example.com"), "", "Workspace"},
		{google, "email:kim@gmail.com=owner", verified("kim@gmail.com"), "owner", ""},
		{anyIssuer, "", claims{"groups": "buyer"}, "buyer", ""},
		{anyIssuer, "", claims{"roles": []any{"owner"}}, "", `"roles"`},
		{anyIssuer, "", claims{"hasgroups": true}, "", "too many groups"},
		{google, "", verified("lee@example.com"), "", "no groups"},
	} {
		s, err := read(nil, names.EnvIssuer, c.issuer, names.EnvRoleMap, c.roles)
		if err != nil {
			t.Fatal(err)
		}
		who, err := c.token.principal(s)
		if err != nil || strings.Join(who.Groups, " ") != c.want || !strings.Contains(who.WhyNoRole, c.why) || (who.WhyNoRole == "") != (c.why == "") {
			t.Errorf("%v gave %+v, %v; want the roles %q and a reason with %q", c.token, who, err, c.want, c.why)
		}
	}
}

func TestTheMapSortsPeopleIntoOrganisations(t *testing.T) {
	s, err := read(nil, names.EnvRoleMap, "domain:a.test=member@Acme,email:kim@a.test=owner@Acme,email:lee@a.test=owner@Other")
	if err != nil || !s.HasOrgs() {
		t.Fatalf("the map gave %+v, %v", s, err)
	}
	if who, err := verified("kim@a.test").principal(s); err != nil || who.Org != orgKey("Acme") || len(who.Groups) != 2 {
		t.Errorf("Kim is %+v, %v", who, err)
	}
	for email, want := range map[string]string{"lee@a.test": "in 2", "sam@b.test": "lists neither"} {
		if _, err := verified(email).principal(s); !refusal.Is(err, refusal.Forbidden) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error is %v", email, err)
		}
	}
}

func TestASlipInTheSettingsIsNamed(t *testing.T) {
	const roles = names.EnvRoleMap
	for _, c := range [][]string{
		{"not KIND:WHO=ROLE", roles, "kim@a.test=owner"},
		{"not KIND:WHO=ROLE", roles, "domain:a.test=owner,buyer"},
		{"not KIND:WHO=ROLE", roles, "group:a=owner group:b=buyer"},
		{"no entries", roles, ","},
		{"unknown kind", roles, "mail:kim@a.test=owner"},
		{"names nobody", roles, "group:=owner"},
		{"no email address", roles, "email:*@a.test=owner"},
		{"no domain", roles, "domain:*.a.test=owner"},
		{"no domain", roles, "domain:@a.test=owner"},
		{"anyone can get", roles, "domain:Gmail.com=member"},
		{"lacks a role", roles, "domain:a.test=owner+"},
		{"lacks an organisation", roles, "domain:a.test=owner@"},
		{"repeats", roles, "domain:a.test=owner,domain:A.test=buyer"},
		{"differs from the first", roles, "domain:a.test=owner@acme,domain:b.test=buyer"},
		{"no rule names", roles, "domain:a.test=Owner"},
		{"Both the role map and a claim", roles, "domain:a.test=owner@acme", names.EnvOrgClaim, "org"},
		{"Google's tokens hold none", roles, "group:a=owner", names.EnvIssuer, google},
		{"no issuer", roles, "group:a=owner", names.EnvIssuer, "", names.EnvClientID, ""},
		{"one tenant", names.EnvIssuer, "https://login.microsoftonline.com/common/v2.0"},
		{"one tenant", names.EnvIssuer, "https://login.microsoftonline.com/" + finance},
		{"more than a host", names.EnvPublicURL, "https://a.test/rehearsal"},
		{"not https", names.EnvPublicURL, "http://a.test"},
		{"no platform", names.EnvPlatform, "web"},
		{"no prompt", names.EnvPrompt, "none"},
		{"no list of scopes", names.EnvMCPScope, `a"b`},
	} {
		s, err := read(nil, c[1:]...)
		if err == nil {
			err = s.Roles.Check(deploy.Roles())
		}
		if !refusal.Is(err, refusal.InvalidInput) || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%q: error is %v", c, err)
		}
	}
	secret := func(context.Context) (string, error) { return "hush", nil }
	if _, err := read(secret); err == nil || !strings.Contains(err.Error(), "--public-url") {
		t.Errorf("a secret with no address: error is %v", err)
	}
	if _, err := read(secret, names.EnvPublicURL, "https://a.test", names.EnvPlatform, "spa"); err == nil || !strings.Contains(err.Error(), "has no client secret") {
		t.Errorf("a single page with a secret: error is %v", err)
	}
	if s, err := read(nil, names.EnvPlatform, "spa"); err != nil || !s.SinglePage {
		t.Errorf("a single page gave %+v, %v", s, err)
	}
	s, err := read(secret, names.EnvPublicURL, "https://A.test:443/", names.EnvIssuer, "https://login.microsoftonline.com/"+finance+"/v2.0")
	if err != nil || s.PublicURL != "https://a.test" {
		t.Errorf("good settings gave %+v, %v", s, err)
	}
}

func TestWhatASignInAsksFor(t *testing.T) {
	for _, c := range []struct {
		settings    Settings
		takesClaims bool
		want        string
	}{
		{Settings{}, false, "p=own"},
		{Settings{Issuer: google}, false, "access_type=offline&p=own&prompt=consent select_account"},
		{Settings{Prompt: "consent", GroupsClaim: "teams", OrgClaim: "org"}, true, `claims={"id_token":{"email":null,"email_verified":null,"org":null,"teams":null}}&p=own&prompt=consent`},
	} {
		address, err := c.settings.authorization(&discovery{Authorization: anyIssuer + "/auth?p=own", TakesClaims: c.takesClaims})
		if got, _ := url.QueryUnescape(address); err != nil || got != anyIssuer+"/auth?"+c.want {
			t.Errorf("the address is %s (error %v), want the query %s", got, err, c.want)
		}
	}
}

func TestAnOlderAuth0TenantSignsOut(t *testing.T) {
	if got := unlistedSignOut("https://acme.eu.auth0.com/") + unlistedSignOut(anyIssuer); got != "https://acme.eu.auth0.com/oidc/logout" {
		t.Errorf("the addresses are %q", got)
	}
}

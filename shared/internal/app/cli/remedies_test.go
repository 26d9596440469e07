package cli

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestARepeatIsWarnedOfFromItsRehearsalOn(t *testing.T) {
	o := newOffice(t, officeRequest, officeOffers)
	first := o.accepted(o.opens())
	o.gives(exitYes, "apply", first)
	warning := "warning: Run " + first + " has already bought these items"
	o.sees(o.gives(exitYes, "run", o.path("r.yaml")), warning)
	second := o.costs(5000_00, "again", first)
	o.sees(o.gives(exitYes, "accept", second, o.standingOf(second).Plan), warning, "--buy-again")
}

func TestTypedTotalsAreCalledPlanned(t *testing.T) {
	o := newOffice(t, officeRequest, officeOffers)
	run := o.accepted(o.opens())
	page, _, _ := strings.Cut(o.gives(exitYes, "brief", run, "--format", "html"), "<script")
	read := page + o.gives(exitYes, "runs") + o.gives(exitYes, "orders", run)
	if o.sees(read, "as planned", "Planned"); strings.Contains(strings.ToLower(strings.ReplaceAll(read, "as-quoted", "")), "quoted") {
		t.Error(read)
	}
}

func TestAShopThatWasFoundIsNotBlamedOnItsAddress(t *testing.T) {
	for play, want := range map[string]string{"api-key": deploy.EnvUCPCredentials, "unknown-release": "update Rehearsal"} {
		l := &laptop{T: t, data: t.TempDir()}
		request := l.write(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+florist(l, "--play", play)+"/F'}}\n")
		said := l.run(exitUsage, "", "run", request) + l.stderr.String()
		if lacksNone(t, said, want); strings.Contains(said, "Check its address") {
			t.Error(said)
		}
	}
}

func TestACatalogThatLooksLikeAHostIsToldOfItsScheme(t *testing.T) {
	s := shopper{t, t.TempDir(), t.TempDir()}
	for name, hinted := range map[string]bool{"127.0.0.1:3981": true, "shop.example": true, "shop.example/F": true, "gone.csv": false, "old/gone.xlsx": false} {
		s.save("r.yaml", flowerRequest+"catalogs: ['"+name+"']\n")
		said := s.gives(exitUsage, "run", s.path("r.yaml"))
		if s.sees(said, "There is no file"); strings.Contains(said, "https://") != hinted {
			t.Error(said)
		}
	}
}

func TestASlipInASettingIsNamedAndItsSecretIsNot(t *testing.T) {
	for _, c := range []struct{ variable, value, want string }{
		{deploy.EnvUCPCredentials, `{"https://shop.example": {"apikey": "hush"}}`, "may be meant for api_key"},
		{deploy.EnvUCPCredentials, `{"https://shop.example": {"hush": "x"}}`, "none of api_key, bearer_token"},
		{deploy.EnvUCPCredentials, `{"https://shop.example": "hush"}`, "the entry for https://shop.example is not an object"},
		{deploy.EnvModel, "openai:m price=0/0 url=127.0.0.1:3999/hush", "does not begin with http://"},
		{deploy.EnvModel, "openai:m price=0/0 url=http://me:hush@127.0.0.1:3999", "holds a user or a password"},
		{deploy.EnvModel, "openai:m url=http://127.0.0.1:3999 prise=hush", `unknown option, "prise="`},
		{deploy.EnvModel, "openai:m url=http://127.0.0.1:3999 hush==", "unknown option."},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			s := shopper{t, t.TempDir(), t.TempDir()}
			said := s.gives(exitUsage, "runs")
			if s.sees(said, c.want); strings.Contains(said, "hush") {
				t.Error(said)
			}
		})
	}
	_, err := ucp.ParseWallet(ucp.EnvTokens, `{"hush": {"tokn": "hush"}}`)
	if err == nil || !strings.Contains(err.Error(), "may be meant for token") || strings.Contains(err.Error(), "hush") {
		t.Error(err)
	}
}

func TestAFaultInASignInFlagNamesTheFlag(t *testing.T) {
	s := shopper{t, t.TempDir(), t.TempDir()}
	s.sees(s.gives(exitUsage, "serve", "--addr", "127.0.0.1:0", "--oidc-roles", "nonsense"), "--oidc-roles: ", "--oidc-issuer or "+deploy.EnvIssuer)
	t.Setenv(deploy.EnvRoleMap, "nonsense")
	s.sees(s.gives(exitUsage, "serve", "--addr", "127.0.0.1:0"), deploy.EnvRoleMap+": ")
}

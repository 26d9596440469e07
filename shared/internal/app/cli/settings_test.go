package cli_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestASlipInASettingIsNamedAndItsSecretIsNot(t *testing.T) {
	t.Parallel()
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
			s := clitest.New(t)
			s.Env[c.variable] = c.value
			said := s.Gives(2, "runs")
			if s.Sees(said, c.want); strings.Contains(said, "hush") {
				t.Error(said)
			}
		})
	}
	_, err := ucp.ParseWallet(ucp.EnvTokens, `{"hush": {"tokn": "hush"}}`)
	if err == nil || !strings.Contains(err.Error(), "may be meant for token") || strings.Contains(err.Error(), "hush") {
		t.Error(err)
	}
}

func TestBadCredentialsStopACommandWithoutBeingShown(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	s.Env[deploy.EnvUCPCredentials] = `{"http://shop.example": {"api_key": "hush"}}`
	if said := s.Gives(2, "runs"); !strings.Contains(said, deploy.EnvUCPCredentials) || strings.Contains(said, "hush") {
		t.Error(said)
	}
}

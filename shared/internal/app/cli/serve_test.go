package cli_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
)

func TestALinkLeadsToThePortThatIsServed(t *testing.T) {
	t.Parallel()
	s := &session.Session{Data: t.TempDir()}
	leadsTo := func(want string) {
		t.Helper()
		if got := s.PageOf("r1"); !strings.HasPrefix(got, "http://"+want+"/runs/r1") {
			t.Errorf("got %s, want a link to %s", got, want)
		}
	}
	for listening, want := range map[string]string{"127.0.0.1:9123": "127.0.0.1:9123", "[::]:9124": "127.0.0.1:9124"} {
		forget, err := s.NoteAddress(listening)
		if err != nil {
			t.Fatal(err)
		}
		leadsTo(want)
		forget()
		leadsTo(session.DefaultAddress)
	}
}

func TestAFaultInASignInFlagNamesTheFlag(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	s.Sees(s.Gives(2, "serve", "--addr", "127.0.0.1:0", "--oidc-roles", "nonsense"), "--oidc-roles: ", "--oidc-issuer or "+deploy.EnvIssuer)
	s.Env[deploy.EnvRoleMap] = "nonsense"
	s.Sees(s.Gives(2, "serve", "--addr", "127.0.0.1:0"), deploy.EnvRoleMap+": ")
}

package cli

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

func TestServeChecksTheRoleMapAgainstTheRules(t *testing.T) {
	flags := map[string]*string{deploy.EnvIssuer: new("https://id.example.com"), deploy.EnvClientID: new("client"), deploy.EnvRoleMap: new("domain:example.com=byer")}
	if _, err := signInSettings(flags); err == nil || !strings.Contains(err.Error(), "buyer, finance-lead, member, owner") {
		t.Errorf("error is %v", err)
	}
}

package main

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

func TestOnlyTheFunctionsThatTalkToShopsReadTheAgentsSecrets(t *testing.T) {
	if len(plain.All("SecretsManager::Secret", "")) != 1 {
		t.Error("by default there is a secret besides the agent's key")
	}
	for _, secret := range []string{"AgentKey", "MerchantCredentials"} {
		read := template.Call{Action: "secretsmanager:GetSecretValue", Resource: custom.One("SecretsManager::Secret", secret).Name()}
		for _, f := range deploy.WithModel() {
			if got := custom.Role(custom.Function(f.Name)).Allows(read); got != (f.Name == deploy.API || f.Name == deploy.Job || f.Name == deploy.Apply) {
				t.Errorf("whether %s may read %s is %t", f.Name, secret, got)
			}
		}
	}
}

func TestTheSiteHostsTheAgentsProfile(t *testing.T) {
	for _, name := range []string{deploy.API, deploy.Job, deploy.Apply} {
		got := plain.Function(name).Map("Environment.Variables")[deploy.EnvUCPProfile]
		if !strings.HasPrefix(got, "https://site") || !strings.HasSuffix(got, "/api/ucp-profile/{release}") {
			t.Errorf("%s has the profile %q", name, got)
		}
	}
}

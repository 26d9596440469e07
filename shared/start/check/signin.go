package check

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
)

// SignIn returns what is wrong with the settings for sign-in, if anything.
// Where they name no issuer or client, it assumes those that the stack will make.
func SignIn(getenv func(string) string) error {
	assumed := map[string]string{deploy.EnvIssuer: "https://issuer.example", deploy.EnvClientID: "client"}
	settings, err := auth.SettingsFromEnv(func(name string) string { return cmp.Or(getenv(name), assumed[name]) }, nil)
	if err != nil || len(settings.Roles) == 0 {
		return err
	}
	rules, err := policy.Load(getenv(deploy.EnvRules))
	if err != nil {
		return err
	}
	return settings.Roles.Check(rules.Roles())
}

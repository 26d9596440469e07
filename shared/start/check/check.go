// Package check tries settings before they are deployed, with the code that will read them.
package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
)

// Fetching returns what is wrong with the settings for live catalogs, if anything.
func Fetching(getenv func(string) string) error {
	_, err := shops.New(getenv)
	return err
}

// Rules returns what is wrong with a rule file, if one is named.
func Rules(path string) error {
	_, err := policy.Load(path)
	return err
}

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

// A BedrockModel is one that a deployment will call. An empty Region is the stack's.
type BedrockModel struct{ ID, Region string }

// Models returns the models that the settings name, or what is wrong with those for a deployment.
func Models(getenv func(string) string) ([]BedrockModel, error) {
	settings, err := usage.ReadSettings(getenv)
	if err != nil {
		return nil, err
	}
	var models []BedrockModel
	for _, m := range settings.Models {
		switch {
		case m.Provider != usage.Bedrock || m.URL != "" || strings.HasPrefix(m.ID, "arn:"):
			return nil, fmt.Errorf("a deployment cannot call %s; name a Bedrock model or inference profile by its id, with no url", m.Name)
		case m.Price == nil:
			return nil, fmt.Errorf("the price of %s is not known; add price=IN/OUT, in dollars a million tokens", m.Name)
		}
		models = append(models, BedrockModel{m.ID, m.Region})
	}
	return models, nil
}

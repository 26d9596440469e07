// Package check tries settings before they are deployed, with the code that will read them.
package check

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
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

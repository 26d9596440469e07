package cloud

import (
	"fmt"
	"slices"
	"strings"
)

// The beginnings of the names of settings that no one function may have together.
var (
	modelSettings   = []string{"REHEARSAL_MODEL", "OPENAI_", "AWS_BEARER_TOKEN_BEDROCK"}
	paymentSettings = []string{"REHEARSAL_PAYMENT"}
)

// checkSeparation keeps models and payment tokens in different functions. The one that pays may have no model, and no other may
// have the tokens.
func checkSeparation(environ []string, pays bool) error {
	barred, why := paymentSettings, "only the apply function may have merchants' secrets"
	if pays {
		barred, why = modelSettings, "the function that pays may have no model"
	}
	for _, setting := range environ {
		name, value, _ := strings.Cut(setting, "=")
		if value != "" && slices.ContainsFunc(barred, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return fmt.Errorf("%s is set, and %s; remove it", name, why)
		}
	}
	return nil
}

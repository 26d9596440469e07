package cloud

import (
	"strings"
	"testing"
)

func TestModelsAndTokensAreKeptApart(t *testing.T) {
	for setting, forPayer := range map[string]bool{
		"REHEARSAL_MODEL": false, "REHEARSAL_MODEL_TURNS": false, "OPENAI_API_KEY": false, "REHEARSAL_PAYMENT_TOKEN": true, "REHEARSAL_PAYMENT_SECRET": true,
	} {
		environ := []string{"AWS_REGION=us-east-1", setting + "=hush"}
		if err := checkSeparation(environ, forPayer); err != nil {
			t.Error(err)
		}
		if err := checkSeparation(environ, !forPayer); err == nil || !strings.Contains(err.Error(), setting) || strings.Contains(err.Error(), "hush") {
			t.Errorf("with %s: %v", setting, err)
		}
	}
}

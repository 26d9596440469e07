//go:build unix

package episode_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
)

func TestAProgramGetsItsTaskAndNoSecrets(t *testing.T) {
	t.Setenv("REHEARSAL_PAYMENT_TOKEN", "real")
	t.Setenv("REHEARSAL_OIDC_CLIENT_SECRET", "real")
	t.Setenv("REHEARSAL_UCP_CREDENTIALS", "real")
	s, _ := buytest.Freeze(t, buytest.Camping())
	setup := episode.Setup{Snapshot: s, Stage: buytest.Must(episode.CompleteStage(s, verify.Stage{Goal: verify.Goal{Items: s.Request.Items}}))}
	const command = `grep -q "\"url\":\"$REHEARSAL_URL\"" && test -z "$REHEARSAL_PAYMENT_TOKEN$REHEARSAL_OIDC_CLIENT_SECRET$REHEARSAL_UCP_CREDENTIALS$(ls)" -a -n "$HTTPS_PROXY" && echo '{"status":"done"}'`
	if claim, err := (episode.Program{Command: command}).Act(t.Context(), setup.Begin()); err != nil || claim.Status != verify.ClaimDone || claim.Trouble != "" {
		t.Errorf("got %+v, %v", claim, err)
	}
}

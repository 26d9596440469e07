package episode

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

// A Program is an [Agent] that runs somebody's command.
type Program agent.Program

// Act implements [Agent].
func (p Program) Act(ctx context.Context, e *Episode) (agent.Claim, error) {
	// An agent under test must not get a real means of payment, merchants' credentials, or the secret for sign-in.
	p.Withheld = []string{"REHEARSAL_PAYMENT_TOKEN", deploy.EnvUCPCredentials, deploy.EnvClientSecret}
	return agent.Program(p).Run(ctx, e.Gate, func(url string) any { return e.Task(url) })
}

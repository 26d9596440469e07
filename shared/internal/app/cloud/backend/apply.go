package backend

import (
	"context"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
)

// Applying returns how the API has plans applied: by the apply state machine, if that is turned on.
func Applying(env *cloud.Env) purchases.ApplyConfig {
	on, err := deploy.ParseApply(env.Get(deploy.EnvApply))
	env.Fault(err)
	w := newWorkflow(env.AWS, env.Need(deploy.EnvMachine(deploy.Apply)))
	if !on {
		return purchases.ApplyConfig{}
	}
	return purchases.ApplyConfig{Launch: func(ctx context.Context, org, run string) error {
		// The journal makes a second execution harmless. The name only keeps them to one a minute.
		name, _ := w.execution(org, run)
		return w.start(ctx, fmt.Sprintf("%s-%d", name, time.Now().Unix()/60), org, run)
	}}
}

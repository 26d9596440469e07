package backend

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
)

// SignFinishedPurchases signs a purchase's receipts when EventBridge reports that its state machine has succeeded,
// and passes any other invocation to next. The API function does this because the function that pays may not sign.
func SignFinishedPurchases(c service.Config, next cloud.Handler) cloud.Handler {
	applied := &apply.Store{Records: c.Records, Evidence: c.Evidence, Now: c.Now}
	return func(ctx context.Context, input []byte) ([]byte, error) {
		var event struct {
			Detail *struct {
				Input string `json:"input"`
			} `json:"detail"`
		}
		// Requests can be megabytes, so they are not parsed here. Only a key can hold these bytes: a string's quotes are escaped.
		if !bytes.Contains(input, []byte(`"detail-type"`)) || json.Unmarshal(input, &event) != nil || event.Detail == nil {
			return next(ctx, input)
		}
		var in apply.Ref
		if err := json.Unmarshal([]byte(event.Detail.Input), &in); err != nil {
			return nil, fmt.Errorf("read the execution's input: %w", err)
		}
		applied.SignOrWarn(ctx, in.Org, in.Run, c.Signer, c.Log)
		return []byte("{}"), nil
	}
}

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

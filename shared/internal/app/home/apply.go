package home

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
	"github.com/rehearsal/rehearsal/statemachine"
)

func newWorker(c *service.Config, wallet ucp.Wallet, transport http.RoundTripper) *apply.Worker {
	return &apply.Worker{
		Store:     apply.Store{Records: c.Records, Evidence: c.Evidence, Now: c.Now},
		Wallet:    func(context.Context) (ucp.Wallet, error) { return wallet, nil },
		Transport: transport, Agent: c.Agent,
	}
}

// ApplyAtOnce returns an [Options.Adjust] for a person at a terminal: applying
// returns when the purchase has finished, and may reach any address.
func ApplyAtOnce(getenv func(string) string) func(*service.Config) {
	wallet, fault := ucp.WalletFromEnv(getenv)
	return func(c *service.Config) {
		if fault == nil {
			c.Applying.Wallet = &wallet
		}
		c.Applying.AtTerminal = true
		c.Applying.Ready = func() error { return fault }
		c.Applying.Launch = func(ctx context.Context, org, run string) error {
			transport := ucp.Anywhere()
			defer transport.CloseIdleConnections()
			worker := newWorker(c, wallet, transport)
			if err := worker.Work(ctx, org, run); err != nil {
				return err
			}
			worker.SignOrWarn(ctx, org, run, c.Signer, c.Log)
			return nil
		}
	}
}

// ApplyBehind returns an [Options.Adjust] for a server: the apply state machine
// runs in the background, and reaches only where a catalog may come from.
// Call stop before closing the home.
func ApplyBehind(getenv func(string) string) (adjust func(*service.Config), stop func(), err error) {
	wallet, err := ucp.WalletFromEnv(getenv)
	if err != nil {
		return nil, nil, err
	}
	allowed, err := fetch.ParseAllowed(getenv(deploy.EnvFetchAllow))
	if err != nil {
		return nil, nil, refusal.New(refusal.InvalidInput, "In %s, %v.", deploy.EnvFetchAllow, err).Then("Write entries such as shop.internal or 10.1.0.0/16.")
	}
	transport, workers := ucp.Guarded(allowed), newBackground()
	return func(c *service.Config) {
		c.Applying.Wallet = &wallet
		c.Applying.Launch = func(ctx context.Context, org, run string) error {
			worker := newWorker(c, wallet, transport)
			machine, err := asl.Load(statemachine.Apply(), map[string]asl.Task{"${ApplyFunction}": worker.Task})
			if err != nil {
				return err
			}
			input, err := json.Marshal(task.Input{Org: org, Run: run})
			if err != nil {
				return err
			}
			// It is held before Launch returns, so that it never reads as cut off while its worker starts.
			release := c.Applying.Presence.Hold(org, run)
			started := workers.start(ctx, org+"/"+run, func(ctx context.Context) {
				defer release()
				switch _, err := machine.Run(ctx, input, asl.Options{Sleep: pauseBriefly}); {
				case err == nil:
					worker.SignOrWarn(ctx, org, run, c.Signer, c.Log)
				case ctx.Err() == nil:
					c.Log.ErrorContext(ctx, "a purchase was cut off; apply it again to carry on", "org", org, "run", run, "error", err)
				}
			})
			if !started {
				release()
			}
			return nil
		}
	}, workers.close, nil
}

// pauseBriefly cuts short the waits between a worker's tries, which are made for AWS. A purchase that
// keeps failing, as on a full disk, then reads as cut off within seconds, and can be applied again.
func pauseBriefly(ctx context.Context, wait time.Duration) error {
	return pause.For(ctx, min(wait, time.Second))
}

// ResumePurchases carries on every purchase that was cut off on a server, if applying is on.
func (h *Home) ResumePurchases(ctx context.Context) error {
	return h.Service.ResumePurchases(ctx, h.records.Orgs)
}

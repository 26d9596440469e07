package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// A backend is the part of [service.Service] that the commands use.
// A [remote.Client] is the same over HTTP.
type backend interface {
	Rehearse(ctx context.Context, who auth.Principal, sub service.Submission) (service.Run, bool, error)
	Run(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Runs(ctx context.Context, who auth.Principal, q service.RunQuery) (service.RunPage, error)
	Cancel(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Report(ctx context.Context, who auth.Principal, id string) ([]byte, error)
	Cells(ctx context.Context, who auth.Principal, id string, q service.CellQuery) (service.CellPage, error)
	Story(ctx context.Context, who auth.Principal, id, plan, condition string) (service.Story, error)
	Compare(ctx context.Context, who auth.Principal, earlier, later string) (*compare.Comparison, error)
	Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error)
	Decline(ctx context.Context, who auth.Principal, id, reason string) (decision.Decision, error)
	Brief(ctx context.Context, who auth.Principal, id string) (*brief.Signed, error)
	Bundle(ctx context.Context, who auth.Principal, id string, to bundle.Sink) error
	PublicKey(ctx context.Context) (sign.PublicKey, error)
	Approvals(ctx context.Context, who auth.Principal, id string) (service.Approvals, error)
	Withdraw(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Revoke(ctx context.Context, who auth.Principal, id, whose string) (service.Approvals, error)
	layoutBackend
	matchBackend
	orderBackend
	applyBackend
	assistantBackend
	Close() error
}

// A client is a backend with the person who uses it.
type client struct {
	backend
	who auth.Principal
	// dir is the data folder, if the backend is this machine's.
	dir string
}

// connected adapts a command that needs the stores.
func (a *app) connected(do func(ctx context.Context, c client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := a.connect()
		if err != nil {
			return err
		}
		ctx := service.WithListener(cmd.Context(), func(sentence string) { newPrinter(a.Stderr).line("%s", sentence) })
		return errors.Join(do(ctx, c, args), c.Close())
	}
}

// connect opens the server that the user has logged in to, or else this machine's stores.
func (a *app) connect() (client, error) {
	dir, err := a.dataDir()
	if err != nil {
		return client{}, err
	}
	if !a.local {
		server, found, err := remote.Open(dir)
		if err != nil {
			return client{}, err
		}
		if found {
			newPrinter(a.Stderr).styled(faint, "Using %s.", server.Server())
			a.onServer = true
			return client{backend: server}, nil
		}
	}
	h, err := a.openHome(home.Options{})
	return client{h, home.Person(), dir}, err
}

func (a *app) dataDir() (string, error) {
	if a.data != "" {
		return a.data, nil
	}
	return home.DefaultDir()
}

func (a *app) openHome(o home.Options) (*home.Home, error) {
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	if o.MaxValidFor, err = deploy.ParseMaxValidFor(os.Getenv(deploy.EnvMaxValidFor)); err != nil {
		return nil, refusal.New(refusal.InvalidInput, "In %s, %v.", deploy.EnvMaxValidFor, err)
	}
	rules, err := policy.Load(os.Getenv(deploy.EnvRules))
	if err != nil {
		return nil, err
	}
	adjust(&o, func(c *service.Config) { c.Rules = rules })
	if err := errors.Join(a.configureAssistant(&o), a.configureApply(&o)); err != nil {
		return nil, err
	}
	h, err := home.Open(dir, o)
	if err != nil {
		return nil, err
	}
	if why := refusal.As(a.withFolder(h.CheckKey(context.Background()))); why != nil {
		newPrinter(a.Stderr).line("warning: %v", why)
	}
	return h, nil
}

// adjust adds a change to the configuration of a home that is about to be opened.
func adjust(o *home.Options, change func(*service.Config)) {
	earlier := o.Adjust
	o.Adjust = func(c *service.Config) {
		if change(c); earlier != nil {
			earlier(c)
		}
	}
}

package session

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/mcp"
	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// A Backend is the part of [service.Service] that commands use. A [remote.Client] is the same over HTTP.
type Backend interface {
	mcp.Backend
	Runs(ctx context.Context, who auth.Principal, q runs.RunQuery) (service.RunPage, error)
	Cancel(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Cells(ctx context.Context, who auth.Principal, id string, q purchases.CellQuery) (purchases.CellPage, error)
	Fallbacks(ctx context.Context, who auth.Principal, id, plan string, from int) (purchases.FallbackPage, error)
	Compare(ctx context.Context, who auth.Principal, earlier, later string) (*compare.Comparison, error)
	Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error)
	Decline(ctx context.Context, who auth.Principal, id, reason string) (decision.Decision, error)
	Brief(ctx context.Context, who auth.Principal, id string) (*brief.Signed, error)
	Bundle(ctx context.Context, who auth.Principal, id string, to bundle.Sink) error
	PublicKey(ctx context.Context) (sign.PublicKey, error)
	Approvals(ctx context.Context, who auth.Principal, id string) (purchases.Approvals, error)
	Withdraw(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Revoke(ctx context.Context, who auth.Principal, id, whose string) (purchases.Approvals, error)
	Apply(ctx context.Context, who auth.Principal, id string, a purchases.Application) (*receipt.Receipts, error)
	Receipts(ctx context.Context, who auth.Principal, id string) (*receipt.Receipts, error)
	Outlook(ctx context.Context, who auth.Principal, id string) (purchases.Outlook, error)
	Settle(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error)
	GiveUp(ctx context.Context, who auth.Principal, id string) (service.Run, error)
	Layouts(ctx context.Context, who auth.Principal) (catalogs.Layouts, error)
	RememberLayout(ctx context.Context, who auth.Principal, layout columns.Layout) (catalogs.RememberedLayout, error)
	ForgetLayout(ctx context.Context, who auth.Principal, id string) (catalogs.RememberedLayout, error)
	MatchRequest(ctx context.Context, who auth.Principal, q catalogs.RequestMatchQuery) (catalogs.ProposedMatches, error)
	Model(ctx context.Context, who auth.Principal) (models.ModelStatus, error)
	CheckModel(ctx context.Context, who auth.Principal, name string) (models.ModelCheck, error)
	Draft(ctx context.Context, who auth.Principal, in models.Sentence) (models.Drafted, error)
	Allowance(ctx context.Context, who auth.Principal) (allowance.Balance, error)
	TopUp(ctx context.Context, who auth.Principal, amount usage.Cost, key string) (allowance.Balance, error)
	Close() error
}

// Connected returns a command's RunE, which calls do while the backend is open.
func (s *Session) Connected(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx := purchases.WithListener(cmd.Context(), func(sentence string) { s.Err.Line("%s", sentence) })
		return s.WithBackend(func() error { return do(ctx, args) })
	}
}

// WithBackend opens the server that the user has logged in to, or else the data folder, calls do, and closes it.
func (s *Session) WithBackend(do func() error) (err error) {
	if !s.Local {
		if s.Server, err = s.OpenServer(); err != nil {
			return err
		}
	}
	if s.Server == nil {
		return s.WithHome(home.Options{}, func(*home.Home) error { return do() })
	}
	s.Err.Faint("Using %s.", s.Server.Server())
	s.Backend = s.Server
	return errors.Join(do(), s.Server.Close())
}

// OpenServer returns the server that the user has logged in to, or nil if there is none.
func (s *Session) OpenServer() (*remote.Client, error) {
	dir, err := s.DataDir()
	if err != nil {
		return nil, err
	}
	server, _, err := remote.Open(dir)
	return server, err
}

// WithHome opens the data folder as the backend, even after login, calls do, and closes it.
// It completes the options from the environment.
func (s *Session) WithHome(o home.Options, do func(*home.Home) error) error {
	dir, err := s.DataDir()
	if err != nil {
		return err
	}
	if o.MaxValidFor, err = deploy.ParseMaxValidFor(s.Getenv(deploy.EnvMaxValidFor)); err != nil {
		return refusal.Invalid("In %s, %v.", deploy.EnvMaxValidFor, err)
	}
	rules, err := policy.Load(s.Getenv(deploy.EnvRules))
	if err != nil {
		return err
	}
	settings, err := usage.ReadSettings(s.Getenv)
	if err != nil {
		return err
	}
	adjust := o.Adjust
	o.Getenv = s.Getenv
	o.Adjust = func(c *service.Config) {
		c.Rules, c.Assistant.Settings = rules, settings
		if len(settings.Models) > 0 {
			caller := model.Caller{Models: settings.Models, Connect: s.ConnectModel, Now: c.Now}
			c.Assistant.Work = (&assistant.Assistant{Evidence: c.Evidence, Caller: caller, Log: c.Log}).Work
		}
		// A server buys only with --apply, which the serve command sets up.
		if !o.Serving {
			home.ApplyAtOnce(s.Getenv)(c)
		}
		if adjust != nil {
			adjust(c)
		}
	}
	h, err := home.Open(dir, o)
	if err != nil {
		return err
	}
	if why := refusal.As(s.WithDataFlag(h.CheckKey(context.Background()))); why != nil {
		s.Warn("%v", why)
	}
	s.Backend, s.Who = h, home.Person()
	return errors.Join(do(h), h.Close())
}

// Shops returns this machine's client for shops, without opening the data folder.
func (s *Session) Shops() (*shops.Shops, error) {
	dir, err := s.DataDir()
	if err != nil {
		return nil, err
	}
	return home.Shops(dir, s.Getenv)
}

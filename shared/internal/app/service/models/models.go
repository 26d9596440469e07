// Package models has the commands that use a language model, and the allowance that pays for it.
package models

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Config says which models there are, and how work reaches them. The service itself calls none.
type Config struct {
	Settings usage.Settings
	// Work has a model do the work that was reserved under an ID, and returns once the outcome is stored.
	Work func(ctx context.Context, org, id string) error
	// DraftTime, if set, shortens the time for a draft, which somebody waits for.
	DraftTime time.Duration
}

// A Service reserves money for a model's work, and waits for its outcome.
type Service struct {
	base.Deps
	config Config
}

// New returns a Service.
func New(deps base.Deps, config Config) *Service { return &Service{deps, config} }

// HasModel reports whether any model is set up.
func (s *Service) HasModel() bool { return len(s.config.Settings.Models) > 0 }

// NoModel returns the refusal for a command that needs a model when none is set up.
func NoModel() error {
	return refusal.New(refusal.Disabled, "No model is set up.").
		Then("Set %s, such as to bedrock, or deploy with -c model=bedrock. Everything else works without one.", usage.EnvModel)
}

func (s *Service) manager() *allowance.Manager {
	return &allowance.Manager{Records: s.Records, Evidence: s.Evidence, Settings: s.config.Settings, Now: s.Now, Log: s.Log}
}

// ReserveModel sets aside part of the allowance for a model's work on a run.
func (s *Service) ReserveModel(ctx context.Context, org, id string) error {
	return s.manager().Issue(ctx, org, id, nil)
}

// ChargeModel charges a model's calls to the allowance, and frees the rest of their reservation. If that fails, the allowance
// does it later.
func (s *Service) ChargeModel(ctx context.Context, org, id string) {
	if err := s.manager().CloseReservation(ctx, org, id); err != nil {
		s.Log.WarnContext(ctx, "could not settle a reservation", "org", org, "run", id, "error", err)
	}
}

// Ask has a model do some work while the caller waits, and charges the allowance whether or not it succeeds. The outcome is zero
// if the model stored none in the given format.
func Ask[Outcome any](ctx context.Context, s *Service, org string, work any, format string, models ...string) (outcome Outcome, _ usage.Bill, _ error) {
	encoded, err := json.Marshal(work)
	if err != nil {
		return outcome, usage.Bill{}, err
	}
	id, manager := run.NewID(s.Now()), s.manager()
	if longest := s.config.DraftTime; longest > 0 {
		manager.Settings.Limits.Seconds = min(manager.Settings.Limits.Seconds, int64(longest/time.Second))
	}
	if err := manager.Issue(ctx, org, id, encoded, models...); err != nil {
		return outcome, usage.Bill{}, err
	}
	defer s.ChargeModel(ctx, org, id)
	if err := s.config.Work(ctx, org, id); err != nil {
		return outcome, usage.Bill{}, err
	}
	calls := manager.CallLog(org, id)
	if err := calls.Outcome(ctx, format, &outcome); errors.Is(err, store.ErrNotFound) || errors.Is(err, allowance.ErrDamaged) {
		outcome = *new(Outcome)
	} else if err != nil {
		return outcome, usage.Bill{}, err
	}
	used, err := calls.Usage(ctx)
	return outcome, used.Bill(), err
}

// ModelStatus says whether runs and drafts can use a model.
type ModelStatus struct {
	Enabled  bool       `json:"enabled"`
	Models   []string   `json:"models" doc:"In the order in which they are tried"`
	Reserve  usage.Cost `json:"reserve" doc:"The US dollars that a run or a draft reserves"`
	Operator bool       `json:"operator" doc:"Whether the caller may see and top up the allowance"`
}

// Model says which models are set up. It calls none.
func (s *Service) Model(_ context.Context, who auth.Principal) (ModelStatus, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return ModelStatus{}, err
	}
	status := ModelStatus{Enabled: s.HasModel(), Reserve: s.config.Settings.Reserve, Operator: s.allowOperator(who) == nil}
	for _, m := range s.config.Settings.Models {
		status.Models = append(status.Models, m.Name)
	}
	return status, nil
}

// Allowance returns what is left for models to spend.
func (s *Service) Allowance(ctx context.Context, who auth.Principal) (allowance.Balance, error) {
	if err := s.allowOperator(who); err != nil {
		return allowance.Balance{}, err
	}
	return s.manager().Balance(ctx)
}

// TopUp adds to the allowance, once for each key.
func (s *Service) TopUp(ctx context.Context, who auth.Principal, amount usage.Cost, key string) (allowance.Balance, error) {
	if err := s.allowOperator(who); err != nil {
		return allowance.Balance{}, err
	}
	if err := s.manager().TopUp(ctx, who.Org+"/"+who.ID+"/"+key, who.Name, amount); err != nil {
		return allowance.Balance{}, err
	}
	return s.manager().Balance(ctx)
}

// allowOperator refuses everybody but the server's own administrators. Where it has several organisations, the owner of one must
// not spend the operator's money.
func (s *Service) allowOperator(who auth.Principal) error {
	if err := s.Allow(who, policy.Administer); err != nil || who.Org == auth.LocalOrg || who.Org == auth.DefaultOrg {
		return err
	}
	return refusal.New(refusal.Forbidden, "Every organisation here shares one allowance, which only the server's operator manages.").
		Then("Ask them to raise %s.", usage.EnvAllowance)
}

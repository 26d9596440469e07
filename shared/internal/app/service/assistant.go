package service

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// AssistantConfig is how a service uses a model. The service itself calls none.
type AssistantConfig struct {
	Settings usage.Settings
	// Work has a model do what a ticket asks, and returns once the outcome is stored.
	Work func(ctx context.Context, org, id string) error
	// DraftTime, if set, shortens the time for a draft, which somebody waits for.
	DraftTime time.Duration
}

func (s *Service) hasModel() bool { return len(s.config.Assistant.Settings.Models) > 0 }

func noModel() error {
	return refusal.New(refusal.Disabled, "No model is set up.").
		Then("Set %s, such as to bedrock, or deploy with -c model=bedrock. Everything else works without one.", usage.EnvModel)
}

func (s *Service) office() *allowance.Manager {
	return &allowance.Manager{Records: s.config.Records, Evidence: s.config.Evidence, Settings: s.config.Assistant.Settings, Now: s.Now, Log: s.config.Log}
}

// settle charges some work's calls to the allowance, or else leaves that for the office to do later.
func (s *Service) settle(ctx context.Context, org, id string) {
	if err := s.office().CloseReservation(ctx, org, id); err != nil {
		s.config.Log.WarnContext(ctx, "could not settle a reservation", "org", org, "run", id, "error", err)
	}
}

// checkGuests refuses a submission that asks for what it cannot have.
func (s *Service) checkGuests(sub Submission) error {
	switch {
	case sub.Model != nil && *sub.Model && !s.hasModel():
		return noModel()
	case len(sub.Plans) > suggest.MaxSuggestions:
		return refusal.New(refusal.LimitExceeded, "A run may be given %d plans.", suggest.MaxSuggestions).Then("Send the best of them.")
	}
	return nil
}

// invite stores who besides the search has plans for a run, and reserves for
// the model. A model that cannot be afforded costs a line in the report.
func (s *Service) invite(ctx context.Context, r evidence.Run, sub Submission) error {
	guests := suggest.ExtraPlans{Format: suggest.ExtraPlansFormat, Plans: sub.Plans, Model: s.hasModel() && (sub.Model == nil || *sub.Model)}
	if !guests.Model && len(guests.Plans) == 0 {
		return nil
	}
	if guests.Model {
		err := s.office().Issue(ctx, r.Org, r.ID, nil)
		if why := refusal.As(err); why != nil {
			guests.Refused = "The model was not asked. " + why.Error()
		} else if err != nil {
			return err
		}
	}
	_, err := r.WriteJSON(ctx, evidence.Suggested, guests)
	if err != nil {
		s.settle(ctx, r.Org, r.ID)
	}
	return err
}

// Snapshot returns a finished run's snapshot as it is stored.
func (s *Service) Snapshot(ctx context.Context, who auth.Principal, id string) ([]byte, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return nil, err
	}
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return f.Document(ctx, evidence.Snapshot)
}

// ModelStatus says whether runs and drafts can use a model.
type ModelStatus struct {
	Enabled bool       `json:"enabled"`
	Models  []string   `json:"models" doc:"In the order in which they are tried"`
	Reserve usage.Cost `json:"reserve" doc:"The US dollars that a run or a draft reserves"`
	// Operator is true if the caller may see and top up the allowance.
	Operator bool `json:"operator" doc:"Whether the caller may see and top up the allowance"`
}

// Model says which models are set up. It calls none.
func (s *Service) Model(_ context.Context, who auth.Principal) (ModelStatus, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return ModelStatus{}, err
	}
	status := ModelStatus{Enabled: s.hasModel(), Reserve: s.config.Assistant.Settings.Reserve, Operator: s.allowOperator(who) == nil}
	for _, m := range s.config.Assistant.Settings.Models {
		status.Models = append(status.Models, m.Name)
	}
	return status, nil
}

// Allowance returns what is left for models to spend.
func (s *Service) Allowance(ctx context.Context, who auth.Principal) (allowance.Balance, error) {
	if err := s.allowOperator(who); err != nil {
		return allowance.Balance{}, err
	}
	return s.office().Balance(ctx)
}

// TopUp adds to the allowance, once for each key.
func (s *Service) TopUp(ctx context.Context, who auth.Principal, amount usage.Cost, key string) (allowance.Balance, error) {
	if err := s.allowOperator(who); err != nil {
		return allowance.Balance{}, err
	}
	if err := s.office().TopUp(ctx, who.Org+"/"+who.ID+"/"+key, who.Name, amount); err != nil {
		return allowance.Balance{}, err
	}
	return s.office().Balance(ctx)
}

// allowOperator admits those who answer for the whole server. Where it has
// several organisations, the owner of one must not spend the operator's money.
func (s *Service) allowOperator(who auth.Principal) error {
	if err := s.allow(who, policy.Administer); err != nil || who.Org == auth.LocalOrg || who.Org == auth.DefaultOrg {
		return err
	}
	return refusal.New(refusal.Forbidden, "Every organisation here shares one allowance, which only the server's operator manages.").
		Then("Ask them to raise %s.", usage.EnvAllowance)
}

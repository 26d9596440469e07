// Package purchases has the commands for a run that is a purchase: rehearsing, reading its report, approving and applying.
package purchases

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// Kind is the [run.Run.Kind] of a purchase.
const Kind = "purchase"

// Config has the settings that only purchases need.
type Config struct {
	// Asker, if set, returns what asks shops for the quotes of one rehearsal or decision. anywhere is as for a [catalogs.Fetcher].
	Asker func(anywhere bool, now func() time.Time, tell func(string)) intake.Asker
	// Agent is how Rehearsal presents itself to merchants.
	Agent *ucp.Agent
	// MaxValidFor is the longest that a request may ask its report to last.
	MaxValidFor time.Duration
	// AuditBytes is the most evidence that a decision hashes again.
	AuditBytes int64
	// Applying is off at its zero value.
	Applying ApplyConfig
}

// A Service carries out the commands about purchases.
type Service struct {
	base.Deps
	config       Config
	runs         *runs.Service
	decisions    *decision.Store
	catalogs     *catalogs.Service
	models       *models.Service
	grids        evidence.Cache
	journalCache *apply.Cache
}

// New returns a Service.
func New(deps base.Deps, config Config, r *runs.Service, c *catalogs.Service, m *models.Service) *Service {
	return &Service{Deps: deps, config: config, runs: r, decisions: r.Decisions, catalogs: c, models: m, journalCache: apply.NewCache()}
}

// RunKind has what the service asks of each kind of run. Its callers have checked that the principal may read.
type RunKind struct{ *Service }

// record returns a run's record, and refuses a run that is not a purchase.
func (s *Service) record(ctx context.Context, org, id string) (run.Run, error) {
	record, err := s.runs.Store.Get(ctx, org, id)
	if err == nil && record.Kind != Kind {
		err = refusal.New(refusal.InvalidInput, "Run %s is of the kind %.64q, and this command is only for purchases.", id, record.Kind).Then("Name a run that is a purchase.")
	}
	return record, err
}

func (s *Service) recordFor(ctx context.Context, who auth.Principal, action policy.Action, id string) (run.Run, error) {
	if err := s.Allow(who, action); err != nil {
		return run.Run{}, err
	}
	return s.record(ctx, who.Org, id)
}

func (s *Service) evidence(org, id string) evidence.Run {
	return evidence.Run{Store: s.Evidence, Org: org, ID: id}
}

// AgentProfile returns the profile that merchants read to know this service, for a release of UCP. It is public.
func (s *Service) AgentProfile(ctx context.Context, release string) ([]byte, error) {
	return s.config.Agent.Document(ctx, release)
}

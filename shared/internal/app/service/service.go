// Package service carries out every command, whichever way it came in.
// Each takes the principal who gives it, and sees only that organisation's data.
package service

import (
	"context"
	"log/slog"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// A Workflow runs the rehearsal state machine.
type Workflow interface {
	// Ensure starts a run's execution unless one is under way. It may be called
	// any number of times. If the execution has ended without recording an
	// ending, it returns a refusal that says why.
	Ensure(ctx context.Context, org, run string) error
	// Stop ends a run's execution, if it has one.
	Stop(ctx context.Context, org, run string) error
}

// Workers carry out jobs, by calling [Service.Work].
type Workers interface {
	// Launch returns once a job is on its way.
	Launch(ctx context.Context, org, job string) error
	// Lost reports whether a job that was launched is known to have no worker.
	Lost(org, job string) bool
}

// Config is what a Service stands on.
type Config struct {
	Evidence store.Evidence
	Records  store.Records
	Signer   sign.Signer
	Workflow Workflow
	Workers  Workers
	// Transit holds uploads and exports, which Links reach.
	Transit store.Evidence
	Links   transfer.Links
	// Fetch reads a catalog from its address. anywhere is true for somebody who
	// could reach the address themselves; for others, only public ones are allowed.
	Fetch func(ctx context.Context, ref intake.Ref, anywhere bool) (intake.File, error)
	// Asker, if set, returns what asks shops for the quotes of one rehearsal or decision, with anywhere as for Fetch.
	Asker func(anywhere bool, now func() time.Time, tell func(string)) intake.Asker
	// Agent is how Rehearsal presents itself to merchants.
	Agent *ucp.Agent
	Now   func() time.Time
	Log   *slog.Logger

	// Timezone serves a request that names none.
	Timezone string
	// MaxValidFor is the longest that a request may ask its report to last.
	MaxValidFor time.Duration
	// AuditBytes is the most evidence that a decision hashes again.
	AuditBytes int64
	// Rules say who may do what. Without them the default rules hold.
	Rules *policy.Rules
	// Assistant and Applying are each off at their zero value.
	Assistant AssistantConfig
	Applying  ApplyConfig
	// MaxRuns is how many runs each principal may have in flight, or 0 for any number.
	MaxRuns int
	// ShareEpisodes shows the episodes of the machine's own user to people who sign in, where they are all one organisation.
	ShareEpisodes bool
}

// A Service is safe for concurrent use, and any number may share their stores.
type Service struct {
	config    Config
	runs      *run.Store
	decisions *decision.Store
	grids     evidence.Cache
}

// New returns a Service.
func New(c Config) *Service {
	if c.Rules == nil {
		c.Rules = policy.Default()
	}
	return &Service{config: c, runs: run.NewStore(c.Records).Limited(c.MaxRuns), decisions: decision.NewStore(c.Records, c.Now)}
}

// Now returns the time by the service's clock.
func (s *Service) Now() time.Time { return s.config.Now().UTC() }

// PublicKey returns the key that signs briefs. Anyone may have it.
func (s *Service) PublicKey(ctx context.Context) (sign.PublicKey, error) {
	return s.config.Signer.Public(ctx)
}

// allow is the first thing that every command does.
func (s *Service) allow(who auth.Principal, action policy.Action) error {
	return s.config.Rules.Allow(who, action, policy.Stakes{})
}

func (s *Service) evidence(org, id string) evidence.Run {
	return evidence.Run{Store: s.config.Evidence, Org: org, ID: id}
}

// Package service carries out every command, whether it came from the CLI, the API or MCP.
// Each takes the principal who gives it, and sees only that organisation's data.
//
// The commands are in the packages below this one, a package for each noun. This one puts them
// together, and sends a command about a run to the package of the run's kind.
package service

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/episodes"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// Config is everything that a Service needs.
type Config struct {
	base.Deps
	// Workflows has the state machine for each kind of run.
	Workflows map[string]runs.Workflow
	// MaxRuns is how many runs each principal may have in flight, or 0 for any number.
	MaxRuns int
	Workers jobs.Workers
	// Transit holds uploads and exports, and Links makes the addresses at which clients reach them.
	Transit store.Evidence
	Links   transfer.Links
	Fetch   catalogs.Fetcher
	// Assistant is off at its zero value.
	Assistant models.Config
	purchases.Config
	// ShareEpisodes shows the episodes of the machine's own user to people who sign in, where they are all one organisation.
	ShareEpisodes bool
}

// These aliases give the embedded fields of a Service different names.
type (
	modelService    = models.Service
	catalogService  = catalogs.Service
	episodeService  = episodes.Service
	purchaseService = purchases.Service
)

// A Service is safe for concurrent use, and any number may share their stores.
type Service struct {
	*modelService
	*catalogService
	*episodeService
	*purchaseService
	deps  base.Deps
	runs  *runs.Service
	files *jobs.Files
	jobs  *jobs.Service[JobRequest, JobResult]
	kinds map[string]kind
}

// New returns a Service.
func New(c Config) *Service {
	deps := c.Deps
	deps.Now = func() time.Time { return c.Now().UTC() }
	if deps.Rules == nil {
		deps.Rules = policy.Default()
	}
	s := &Service{deps: deps, files: jobs.NewFiles(deps, c.Transit, c.Links)}
	s.jobs = jobs.New(deps, c.Workers, s.doJob)
	s.modelService = models.New(deps, c.Assistant)
	s.runs = runs.New(deps, c.Workflows, c.MaxRuns, s.ChargeModel)
	s.catalogService = catalogs.New(deps, c.Fetch, s.files, s.modelService)
	s.episodeService = episodes.New(deps, c.ShareEpisodes, s.catalogService)
	s.purchaseService = purchases.New(deps, c.Config, s.runs, s.catalogService, s.modelService)
	s.kinds = map[string]kind{purchases.Kind: purchases.RunKind{Service: s.purchaseService}}
	return s
}

// Now returns the time by the service's clock.
func (s *Service) Now() time.Time { return s.deps.Now() }

// PublicKey returns the key that signs briefs. Anyone may have it.
func (s *Service) PublicKey(ctx context.Context) (sign.PublicKey, error) {
	return s.deps.Signer.Public(ctx)
}

// Me is a principal with what they may do.
type Me struct {
	auth.Principal
	Permissions []policy.Action `json:"permissions" enum:"read,rehearse,approve,apply,administer"`
	// Rules is the version of the rules that say so.
	Rules string `json:"rules"`
}

// Me returns who with their permissions. It needs none itself, so that somebody who has none can be told so.
func (s *Service) Me(who auth.Principal) Me {
	return Me{who, s.deps.Rules.Permissions(who, policy.Stakes{}), s.deps.Rules.Version()}
}

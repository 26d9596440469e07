// Package base holds what every part of the service needs: the stores, the clock, the log and the rules.
package base

import (
	"log/slog"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Deps is embedded in each part of the service.
type Deps struct {
	Evidence store.Evidence
	Records  store.Records
	Signer   sign.Signer
	// Rules say who may do what. Without them the default rules hold.
	Rules *policy.Rules
	Now   func() time.Time
	Log   *slog.Logger
	// Timezone is used for a request that names none.
	Timezone string
}

// Allow refuses unless the rules let who take an action. Every command calls it first.
func (d *Deps) Allow(who auth.Principal, action policy.Action) error {
	return d.Rules.Allow(who, action, policy.Stakes{})
}

// ExactlyOne reports whether exactly one of some alternatives is set.
func ExactlyOne(set ...bool) bool {
	first := slices.Index(set, true)
	return first >= 0 && !slices.Contains(set[first+1:], true)
}

package service

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// input returns a resolved submission as package intake takes it.
func (s *Service) input(_ context.Context, who auth.Principal, sub Submission, now time.Time) (intake.Input, error) {
	return intake.Input{
		Name: sub.Name, Data: sub.Request, Now: now, Timezone: sub.Timezone, MaxValidFor: s.config.MaxValidFor,
		Within: time.Duration(min(sub.Within, doc.MaxDelay)) * time.Second,
		Open:   sub.withFiles(s.opener(who, sub).open), Recall: s.recall(who), Shown: sub.remainder.overlay(),
	}, nil
}

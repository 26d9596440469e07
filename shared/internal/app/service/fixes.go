package service

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// ErrTooHeavy is joined to a refusal from [Workflow.Ensure] when the run's size is the likely cause.
var ErrTooHeavy = errors.New("the run was too heavy")

// lessStress returns the fixes that lower the stress of a run's request. They make it smaller, but are not known to be enough.
func (s *Service) lessStress(ctx context.Context, record run.Run) (fixes []refusal.Fix) {
	sub, _, err := s.origin(ctx, s.evidence(record.Org, record.ID))
	if err != nil {
		return nil
	}
	asked, _ := request.Read("", sub.Request, request.Defaults{Now: record.Created, Timezone: sub.Timezone}) // It has been frozen, so it is sound.
	for lower := asked.Stress - 1; lower >= 0; lower-- {
		fixes = append(fixes, seal.LessStress(lower))
	}
	return fixes
}

// takeFix applies one of a failed run's fixes to its request in sub.
func takeFix(failed run.Run, id string, sub *Submission) error {
	fixes := failed.Failure.Fixes
	i := slices.IndexFunc(fixes, func(fix refusal.Fix) bool { return fix.ID == text.Fold(id) })
	if i < 0 {
		ids := make([]string, len(fixes))
		for n, fix := range fixes {
			ids[n] = fix.ID
		}
		return refusal.New(refusal.InvalidInput, "Run %s proposes no change called %s.", failed.ID, text.Quote(id)).Then("It proposes %s.", words.List(ids))
	}
	edited, err := request.Edit(sub.Request)
	if err != nil {
		return err
	}
	maps.Copy(edited, fixes[i].Set)
	sub.Request, err = edited.JSON()
	return err
}

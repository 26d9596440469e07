package service

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A kind is what each kind of run does in its own way. To add one, write a package beside
// purchases, list it in [New], and give its state machine in [Config.Workflows] on both homes.
type kind interface {
	// RunStates lists the states that its runs can be in.
	RunStates() []runs.State
	// ShowRun returns a run as it stands now, with the next steps that who can take.
	ShowRun(ctx context.Context, who auth.Principal, record run.Run) (Run, error)
	// MatchRun is ShowRun for a list. It reports false if the run has none of the states that q asks for.
	MatchRun(ctx context.Context, who auth.Principal, record run.Run, q runs.RunQuery) (Run, bool, error)
	// AcceptPlan does the work of [Service.Accept].
	AcceptPlan(ctx context.Context, who auth.Principal, record run.Run, plan string) ([]byte, error)
	// VerifyFile checks a brief or a bundle. It returns [runs.ErrOtherKind] for one that is not of this kind.
	VerifyFile(ctx context.Context, org, name string, file *io.SectionReader) (audit.Verification, error)
}

// A Run is how a run of any kind is shown. Purchases are the only kind so far, so it has their fields.
type Run = purchases.Run

// A RunPage is part of a list of runs.
type RunPage struct {
	Runs []Run  `json:"runs"`
	Next string `json:"next,omitzero" doc:"The after of the next page. Only a page without it is the last: a long search may give a short or empty page before that"`
}

func (s *Service) kindOf(record run.Run) (kind, error) {
	if k := s.kinds[record.Kind]; k != nil {
		return k, nil
	}
	return nil, runs.UnknownKind(record)
}

// find returns a run that who may read, and its kind.
func (s *Service) find(ctx context.Context, who auth.Principal, id string) (run.Run, kind, error) {
	record, err := s.runs.Get(ctx, who, id)
	if err != nil {
		return record, nil, err
	}
	k, err := s.kindOf(record)
	return record, k, err
}

// Run returns a run. If it is unfinished and nothing is working on it, its work starts again.
func (s *Service) Run(ctx context.Context, who auth.Principal, id string) (Run, error) {
	record, k, err := s.find(ctx, who, id)
	if err != nil {
		return Run{}, err
	}
	return k.ShowRun(ctx, who, s.runs.Revive(ctx, record))
}

// Runs lists the organisation's runs, newest first. It leaves out those of a kind that this release does not know.
func (s *Service) Runs(ctx context.Context, who auth.Principal, q runs.RunQuery) (page RunPage, err error) {
	var states []runs.State
	for _, name := range slices.Sorted(maps.Keys(s.kinds)) {
		states = append(states, s.kinds[name].RunStates()...)
	}
	page.Runs, page.Next, err = runs.List(ctx, s.runs, who, q, states, func(record run.Run) (Run, bool, error) {
		if k := s.kinds[record.Kind]; k != nil {
			return k.MatchRun(ctx, who, s.runs.Revive(ctx, record), q)
		}
		return Run{}, false, nil
	})
	return page, err
}

// Cancel ends a run that has no report yet, and leaves any other as it is.
// Only an administrator may cancel somebody else's.
func (s *Service) Cancel(ctx context.Context, who auth.Principal, id string) (Run, error) {
	record, err := s.runs.Cancel(ctx, who, id)
	if err != nil {
		return Run{}, err
	}
	k, err := s.kindOf(record)
	if err != nil {
		return Run{}, err
	}
	return k.ShowRun(ctx, who, record)
}

// Accept approves a plan. If no other approval is needed, it compares the run with its
// source again, decides it and returns the signed brief; otherwise it returns nothing.
// Accepting the same plan again returns the same bytes.
func (s *Service) Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error) {
	record, k, err := s.find(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return k.AcceptPlan(ctx, who, record, plan)
}

// Decline decides against every plan of a run.
func (s *Service) Decline(ctx context.Context, who auth.Principal, id, reason string) (decision.Decision, error) {
	return s.runs.Decline(ctx, who, id, reason)
}

// Resume starts every unfinished run again, as after a crash.
func (s *Service) Resume(ctx context.Context) error { return s.runs.Resume(ctx) }

// VerifyBrief checks a brief, whether this service's key signed it, and whether it has been revoked here. Anyone may ask, since
// it is quick and reveals only the time of a revocation. org is the caller's, or empty if they have not signed in.
func (s *Service) VerifyBrief(ctx context.Context, org, name string, data []byte) (audit.Verification, error) {
	if bytes.HasPrefix(data, []byte("PK")) {
		return audit.Verification{}, refusal.New(refusal.InvalidInput, "%s is a zip file, as a bundle or a spreadsheet is, and only a brief is checked here.", name).
			Then("If it is a bundle, upload it and start a job with a verify errand, or use rehearsal verify.")
	}
	return s.verify(ctx, org, name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// verify has a brief or a bundle checked by its kind. Purchases come last and take any
// file, since their files name no kind, and a damaged file must still be described.
func (s *Service) verify(ctx context.Context, org, name string, file *io.SectionReader) (audit.Verification, error) {
	for kindName, k := range s.kinds {
		if kindName == purchases.Kind {
			continue
		}
		if v, err := k.VerifyFile(ctx, org, name, file); !errors.Is(err, runs.ErrOtherKind) {
			return v, err
		}
	}
	return s.kinds[purchases.Kind].VerifyFile(ctx, org, name, file)
}

package purchases

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/approval"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// AcceptPlan records an approval of one of a run's plans, and returns the signed brief if it was the last one needed.
func (s RunKind) AcceptPlan(ctx context.Context, who auth.Principal, record run.Run, plan string) ([]byte, error) {
	id := record.ID
	decided, isDecided, err := s.decisions.Get(ctx, who.Org, id)
	if err != nil {
		return nil, err
	}
	if isDecided && decided.Subject == plan && plan != "" {
		return s.reissue(ctx, decided)
	}
	f, err := s.openReport(ctx, record)
	if err != nil {
		return nil, runs.Undecidable(err)
	}
	chosen := f.Report.Plan(plan)
	if chosen == nil {
		return nil, noSuchPlan(f.Report, plan)
	}
	seating := s.seating(record, f.Report.Currency, chosen.Cap)
	if err := s.Rules.Allow(who, policy.Approve, seating.Stakes); err != nil {
		return nil, err
	}
	// This stores which plan an ask offers, so that the commit below refuses any other.
	ask, err := s.recordedAsk(ctx, record)
	if err != nil {
		return nil, err
	}
	a := &acceptance{Service: s.Service, who: who, run: f, chosen: chosen}
	// The run may have been decided meanwhile, and then that is the answer, whatever is wrong with the plan.
	if _, isDecided, err = s.decisions.Get(ctx, who.Org, id); err == nil && !isDecided {
		err = a.checkQualifies(ctx)
	}
	if err != nil {
		return nil, err
	}
	_, document, err := s.decisions.Accept(ctx, decision.Acceptance{
		Org: who.Org, Run: id, Subject: plan, Hash: chosen.Hash, By: who.ID, Name: who.Name,
		Roles: who.Roles(), Permissions: seating.Permissions(who), Rules: s.Rules.Version(), Seat: seating.Fill,
		ExpiryKey: s.expiryKey(record, chosen.Hash, chosen.ExpiresAt), Expires: chosen.ExpiresAt,
		Compare: a.compare, CompareEach: inputOf(record).Asked || len(ask.Changes) > 0, Issue: a.issue,
		Confirm: func(context.Context) (bool, error) { return a.source.FilesUnchanged(), nil },
	})
	if document != nil {
		// The brief is valid without this record, and a revocation writes it again.
		if err := s.recordIssuer(ctx, who.Org, id); err != nil {
			s.Log.WarnContext(ctx, "could not record who issued a brief", "org", who.Org, "run", id, "error", err)
		}
	}
	return document, err
}

// reissue returns a brief again, whatever has become of its evidence, unless its approval was taken back.
func (s *Service) reissue(ctx context.Context, decided decision.Decision) ([]byte, error) {
	history, err := s.decisions.History(ctx, decided.Org, decided.Run)
	if err != nil {
		return nil, err
	}
	if err := approval.CheckUnrevoked(history, decided.Approvals); err != nil {
		return nil, err
	}
	return s.decisions.Document(ctx, decided)
}

type acceptance struct {
	*Service
	who    auth.Principal
	run    *evidence.Finished
	chosen *doc.PlanReport

	grid      *doc.Grid
	source    *catalogs.Opener
	rechecked []doc.CatalogNote
}

// checkQualifies checks that the plan qualifies, and that its evidence is undamaged.
func (a *acceptance) checkQualifies(ctx context.Context) error {
	r := a.run.Report
	switch {
	case !r.Complete:
		return refusal.New(refusal.IncompleteEvidence, "%s", r.Answer).Then("Rehearse again.")
	case !a.chosen.Qualifies:
		why := refusal.New(refusal.NotQualifying, "Plan %s does not qualify. %s", a.chosen.ID, a.chosen.Drawbacks[0])
		if len(r.Remedies) > 0 {
			return why.Then("No plan does. Take one of the changes that the report offers, or change the request and rehearse again.")
		} else if r.Recommended == nil {
			return why.Then("No plan does. Change the request, and rehearse again.")
		}
		return why.Then("Accept plan %s, or change the request and rehearse again.", *r.Recommended)
	}
	if err := a.journals().CheckRest(ctx, a.who.Org, a.run.ID); err != nil {
		return err
	}
	err := a.run.Audit(ctx, a.config.AuditBytes)
	if err == nil {
		a.grid, err = a.grids.Grid(ctx, a.run.Run)
	}
	return err
}

func (a *acceptance) compare(ctx context.Context) (_ []store.Check, err error) {
	var changes []string
	if a.source, a.rechecked, changes, err = a.recheck(ctx, a.who, a.run.Run, a.grid.Snapshot); err != nil {
		return nil, err
	}
	a.noteChanges(ctx, a.who.Org, a.run.ID, changes)
	if len(changes) > 0 {
		why := refusal.New(refusal.SourceChanged, "The offers have changed since run %s was rehearsed:", a.run.ID).Then("Rehearse again with today's offers.")
		why.Changes = changes
		return nil, why
	}
	return a.source.Guards(), nil
}

func (a *acceptance) issue(ctx context.Context, approvals []decision.Approval) ([]byte, error) {
	findings := brief.FindingsOf(a.run.Report, canon.Sum(a.run.Stored), a.chosen)
	return brief.Issue(ctx, a.Signer, a.grid, findings, approvals, a.rechecked)
}

package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Accept approves a plan. If no other approval is needed, it reads the catalogs
// again, decides the run and returns the signed brief; otherwise it returns
// nothing. Accepting the same plan again returns the same bytes.
func (s *Service) Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return nil, err
	}
	if decided, found, err := s.decisions.Get(ctx, who.Org, id); run.ValidID(id) && err == nil && found && decided.Subject == plan && plan != "" {
		return s.reissue(ctx, decided)
	}
	f, err := s.decidable(ctx, who, id)
	if err != nil {
		return nil, err
	}
	chosen := f.Report.Plan(plan)
	if chosen == nil {
		return nil, noSuchPlan(f.Report, plan)
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return nil, err
	}
	a := &acceptance{Service: s, who: who, run: f, chosen: chosen}
	bench := bench{s.config.Rules, who.Org, stakes(record, f.Report.Currency, chosen)}
	if err := s.config.Rules.Allow(who, policy.Approve, bench.stakes); err != nil {
		return nil, err
	}
	// This stores the plan that an ask offers, to which the desk then holds every approval.
	ask, err := s.recordedAsk(ctx, record)
	if err != nil {
		return nil, err
	}
	motion := decision.Acceptance{
		Org: who.Org, Run: id, Subject: plan, Hash: chosen.Hash, By: who.ID, Name: who.Name,
		Roles: who.Roles(), Permissions: bench.permissions(who), Rules: s.config.Rules.Version(), Seat: bench.sign,
		ExpiryKey: run.Key(who.Org, id), Expires: chosen.ExpiresAt,
		Compare: a.compare, CompareEach: inputOf(record).Asked || len(ask.Changes) > 0, Issue: a.issue,
		Confirm: func(ctx context.Context) (bool, error) { return a.source.unchanged(ctx) },
	}
	if chosen.ExpiresAt.Before(record.Expires) {
		motion.ExpiryKey = f.PlanExpiry(chosen.Hash)
	}
	if _, found, err := s.decisions.Get(ctx, who.Org, id); err != nil {
		return nil, err
	} else if !found {
		if err := a.deserves(ctx); err != nil {
			return nil, err
		}
	}
	_, document, err := s.decisions.Accept(ctx, motion)
	if document != nil {
		// The brief stands without this, and a revocation records it again.
		if err := s.recordIssuer(ctx, who.Org, id); err != nil {
			s.config.Log.WarnContext(ctx, "could not record who issued a brief", "org", who.Org, "run", id, "error", err)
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
	if a, revoked := history.Revoked(decided); revoked {
		return nil, wasRevoked(a)
	}
	return s.decisions.Document(ctx, decided)
}

// decidable is finished, with the refusals of a decision.
func (s *Service) decidable(ctx context.Context, who auth.Principal, id string) (*evidence.Finished, error) {
	f, err := s.finished(ctx, who, id)
	if why := refusal.As(err); why != nil && why.Code != refusal.NotFound && why.Code != refusal.IncompleteEvidence && why.Code != refusal.Forbidden {
		return nil, refusal.New(refusal.IncompleteEvidence, "There is no report to decide on. %s", why.Message).Then("%s", why.Remedy)
	}
	return f, err
}

// An acceptance is one attempt to accept a plan.
type acceptance struct {
	*Service
	who    auth.Principal
	run    *evidence.Finished
	chosen *doc.PlanReport

	grid      *doc.Grid
	source    *opener
	rechecked []doc.CatalogNote
}

// deserves checks that the plan qualifies, on evidence that is still whole.
func (a *acceptance) deserves(ctx context.Context) error {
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
	if err := a.purchases().CheckRest(ctx, a.who.Org, a.run.ID); err != nil {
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
	return a.source.guards, nil
}

func (a *acceptance) issue(ctx context.Context, approvals []decision.Approval) ([]byte, error) {
	findings := brief.FindingsOf(a.run.Report, canon.Sum(a.run.Stored), a.chosen)
	return brief.Issue(ctx, a.config.Signer, a.grid, findings, approvals, a.rechecked)
}

func (s *Service) recheck(ctx context.Context, who auth.Principal, r evidence.Run, snapshot *doc.Snapshot) (*opener, []doc.CatalogNote, []string, error) {
	sub, recipe, err := s.origin(ctx, r)
	if err != nil {
		return nil, nil, nil, err
	}
	source := s.opener(who, sub)
	catalogs, changes, err := intake.Recheck(ctx, snapshot, recipe, source.open, s.asker(ctx, sub))
	return source, catalogs, changes, err
}

// Changes is how a run's source has moved since it was frozen.
type Changes struct {
	// Changes has a sentence for each. It is empty when nothing that matters has moved.
	Changes   []string  `json:"changes"`
	CheckedAt time.Time `json:"checked_at"`
}

// Changes reads a run's catalogs again, and decides nothing. An undecided run is stale for as long as the last look found changes.
func (s *Service) Changes(ctx context.Context, who auth.Principal, id string) (Changes, error) {
	r, err := s.cellReader(ctx, who, id)
	if err != nil {
		return Changes{}, err
	}
	// Looking at a run must not open checkouts, so what a decision last heard from its shops stands.
	_, _, changes, err := s.recheck(WithoutQuotes(ctx), who, r.Run, r.grid.Snapshot)
	if err == nil && changes == nil && slices.ContainsFunc(r.grid.Snapshot.Source.Suppliers, func(at doc.Supplier) bool { return at.Terms.Live }) {
		var ask decision.Ask
		ask, err = s.decisions.Ask(ctx, who.Org, id)
		changes = ask.Changes
	} else if err == nil {
		s.noteChanges(ctx, who.Org, id, changes)
	}
	return Changes{Changes: changes, CheckedAt: s.Now()}, err
}

// Decline decides against every plan of a run.
func (s *Service) Decline(ctx context.Context, who auth.Principal, id, reason string) (decision.Decision, error) {
	if err := s.allow(who, policy.Approve); err != nil {
		return decision.Decision{}, err
	}
	const longest = 2_000
	if len(reason) > longest {
		return decision.Decision{}, refusal.New(refusal.InvalidInput, "A reason may have %s bytes.", words.Number(longest)).Then("Give a shorter one.")
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err == nil && record.State != run.Complete {
		_, err = s.decidable(ctx, who, id)
	}
	if err != nil {
		return decision.Decision{}, err
	}
	return s.decisions.Decline(ctx, who.Org, id, who.ID, who.Name, strings.TrimSpace(reason))
}

// Brief returns the brief of a run that was accepted. It is marked if an approval has been revoked since.
func (s *Service) Brief(ctx context.Context, who auth.Principal, id string) (*brief.Signed, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return nil, err
	}
	if _, err := s.runs.Get(ctx, who.Org, id); err != nil {
		return nil, err
	}
	decided, found, err := s.decisions.Get(ctx, who.Org, id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, refusal.New(refusal.NoBrief, "Run %s has no brief, since no plan has been accepted.", id).Then("Accept a plan first.")
	}
	document, err := s.decisions.Document(ctx, decided)
	if err != nil {
		return nil, err
	}
	signed, err := brief.Open(document)
	if err != nil {
		return nil, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil {
		return nil, err
	}
	if approval, revoked := history.Revoked(decided); revoked {
		return signed.Revoked(approval.RevokedAt)
	}
	return signed, nil
}

// Bundle writes a run's evidence, with its brief if it has one.
func (s *Service) Bundle(ctx context.Context, who auth.Principal, id string, to bundle.Sink) error {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return err
	}
	signed, err := s.Brief(ctx, who, id)
	if err != nil && !refusal.Is(err, refusal.NoBrief) {
		return err
	}
	if err := export.Write(ctx, f, signed, to); err != nil || signed == nil {
		return err
	}
	return s.bundleReceipts(ctx, who, signed, to)
}

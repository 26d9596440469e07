package purchases

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// runFacts are the facts that a run's standing follows from, with the records that they were read from.
type runFacts struct {
	standing.Facts
	record  run.Run
	result  *evidence.Ending
	outline *evidence.Outline
	history decision.ApprovalHistory
	ask     *Ask
}

// readFacts, unlike currentFacts, never compares the run with its catalogs.
func (s *Service) readFacts(ctx context.Context, record run.Run) (*runFacts, error) {
	d := &runFacts{record: record, Facts: standing.Facts{Run: record.ID, Now: s.Now(), Running: record.State == run.Running, Failure: record.Failure}}
	for _, read := range []func(context.Context, *runFacts) error{s.readResult, s.readDecision, s.readAsk, s.readPurchase, s.readFamily} {
		if err := read(ctx, d); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (s *Service) readResult(ctx context.Context, f *runFacts) error {
	if f.record.State != run.Complete {
		return nil
	}
	if err := json.Unmarshal(f.record.Result, &f.result); err != nil {
		return fmt.Errorf("read the result of run %s: %w", f.Run, err)
	}
	f.outline, f.result.Outline = f.result.Outline, nil
	if f.outline == nil {
		opened, err := s.evidence(f.record.Org, f.Run).Open(ctx, *f.result)
		switch {
		case refusal.Is(err, refusal.IncompleteEvidence):
			// A damaged report must not keep its run, or the others, out of a list.
			f.outline = &evidence.Outline{Plans: []evidence.PlanOutline{{ID: f.result.Recommended, Quoted: f.result.Spend, ExpiresAt: f.result.ExpiresAt}}}
		case err != nil:
			return err
		default:
			f.outline = evidence.OutlineOf(opened.Report, report.Ranked(opened.Report))
		}
	}
	f.Complete, f.Currency, f.Recommended = f.result.Complete, f.result.Currency, f.result.Recommended
	f.Expires, f.OrderAt, f.Deadline = f.record.Expires, f.outline.OrderAt, f.outline.Deadline
	for _, p := range f.outline.Plans {
		f.Plans = append(f.Plans, standing.Plan{ID: p.ID, Name: p.Name, Quoted: p.Quoted, OrderBy: p.OrderBy, ExpiresAt: p.ExpiresAt})
	}
	for _, remedy := range f.outline.Remedies {
		f.Remedies = append(f.Remedies, standing.Remedy(remedy))
	}
	return nil
}

func (s *Service) readDecision(ctx context.Context, f *runFacts) (err error) {
	if f.record.State != run.Complete {
		return nil
	}
	// The history is read before the decision. Otherwise an acceptance and an apply in between would show as a purchase with no
	// decision.
	if f.history, err = s.decisions.History(ctx, f.record.Org, f.Run); err != nil {
		return err
	}
	decided, found, err := s.decisions.Get(ctx, f.record.Org, f.Run)
	if found {
		f.Decision = &decided
	}
	if a, revoked := f.history.Revoked(decided); revoked {
		f.Revoked = &a
	}
	for _, a := range f.history.Approvals {
		if a.RevokedAt.IsZero() {
			f.Approvals = append(f.Approvals, a)
		}
	}
	return err
}

func (s *Service) readAsk(ctx context.Context, f *runFacts) (err error) {
	if f.Decision != nil {
		return nil
	}
	if f.ask, err = s.askOf(ctx, f.record, f.history); err != nil || f.ask == nil {
		return err
	}
	a := f.ask
	f.Request = &standing.Request{
		Plan: a.Plan, Warning: a.Says, Stands: a.State == AskStanding, Stale: a.State == AskStale,
		Withdrawn: a.State == AskWithdrawn, EndedBy: a.EndedBy, ReplacedBy: a.ReplacedBy,
	}
	return nil
}

func (s *Service) readPurchase(ctx context.Context, f *runFacts) error {
	if f.history.Applied.IsZero() {
		return nil
	}
	p, found, err := s.journals().Facts(ctx, f.record.Org, f.Run)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil || !found:
		// One damaged journal must not keep the other runs out of a list. Its receipts give the cause.
		s.Log.ErrorContext(ctx, "could not read a purchase", "org", f.record.Org, "run", f.Run, "error", err)
		f.Purchase = &standing.Purchase{Unreadable: true}
		return nil
	}
	f.Purchase = &standing.Purchase{Finished: p.State == receipt.Finished, Interrupted: p.State == receipt.Interrupted, Bought: p.Bought, Paid: p.Paid, InDoubt: p.InDoubt}
	for _, o := range p.Orders {
		f.Purchase.Orders = append(f.Purchase.Orders, standing.Order{ID: o.ID, Supplier: o.Supplier, Outcome: o.Outcome, Link: o.Link})
	}
	return nil
}

func (s *Service) readFamily(ctx context.Context, f *runFacts) (err error) {
	f.Family, f.Repeats.Run, err = s.journals().FamilyFacts(ctx, f.record.Org, f.Run, f.Purchase != nil && f.Purchase.Finished && !f.Purchase.Bought)
	if err != nil && ctx.Err() == nil {
		// The evidence of one of the family may have been removed to free its space.
		s.Log.WarnContext(ctx, "could not read a run's family", "org", f.record.Org, "run", f.Run, "error", err)
		f.Family = standing.Family{First: inputOf(f.record).RestOf, Unreadable: true}
		return nil
	}
	return err
}

// readRelatives adds what only the next steps depend on: a rest that is under way, and a purchase that this run would repeat.
func (s *Service) readRelatives(ctx context.Context, who auth.Principal, f *runFacts) (err error) {
	if f.Family.Missing {
		if f.Family.Pending, err = s.pendingRest(ctx, f); err != nil {
			return err
		}
	}
	s.readOverlaps(ctx, f)
	if f.Family.First == "" && f.Repeats.Run == "" {
		f.Repeats.Run = s.repeatedPurchase(ctx, who, f)
	}
	if f.Repeats.Run != "" {
		// If the earlier purchase cannot be tallied, the next step leads to it, where that is said.
		if t, err := s.journals().Tally(ctx, who.Org, f.Repeats.Run); err == nil {
			f.Repeats.Missing = t.Missing() && t.Applying == "" && t.Spent() < t.Budget
			f.Repeats.Finished = !t.Missing() && t.Applying == "" && t.Doubtful == "" || t.Complete || t.Waiver != nil
		}
	}
	return ctx.Err()
}

// pendingRest returns the latest other rest of a run's family that can still be bought, if there is one.
func (s *Service) pendingRest(ctx context.Context, f *runFacts) (string, error) {
	live := []standing.State{standing.Running, standing.Open, standing.Awaiting, standing.Accepted}
	for _, id := range slices.Backward(f.Family.Rests) {
		record, err := s.record(ctx, f.record.Org, id)
		if err != nil {
			return "", err
		}
		if id == f.Run || !slices.ContainsFunc(live, func(state standing.State) bool { return couldBe(record, state, f.Now) }) {
			continue
		}
		other, err := s.readFacts(ctx, record)
		if err != nil {
			return "", err
		}
		if slices.Contains(live, other.State()) {
			return id, nil
		}
	}
	return "", nil
}

// overlaps returns the orders of a purchase whose goods other runs have paid for. If that cannot be told, the run is still shown.
func (s *Service) overlaps(ctx context.Context, org, id string) map[doc.OrderID]apply.Overlap {
	found, err := s.journals().Overlaps(ctx, org, id)
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "could not compare a purchase with those of the same goods", "org", org, "run", id, "error", err)
	}
	return found
}

// readOverlaps marks the orders of a run's purchase whose goods other runs have paid for.
func (s *Service) readOverlaps(ctx context.Context, f *runFacts) {
	if f.Purchase == nil || !f.Purchase.Finished {
		return
	}
	overlaps := s.overlaps(ctx, f.record.Org, f.Run)
	for i, o := range f.Purchase.Orders {
		if overlap, found := overlaps[o.ID]; found {
			f.Purchase.Orders[i].Overlap = overlap.Clause()
		}
	}
}

// repeatedPurchase returns the purchase that has already bought the goods of a run which has not been applied, if there is one.
func (s *Service) repeatedPurchase(ctx context.Context, who auth.Principal, f *runFacts) (earlier string) {
	var err error
	switch f.State() {
	case standing.Accepted, standing.BriefExpired:
		earlier, err = s.journals().Repeated(ctx, who.Org, f.Run, func() (*receipt.Basis, error) { return s.basis(ctx, who, f.Run) })
	case standing.Open, standing.Awaiting:
		earlier, err = s.journals().Overtaken(ctx, who.Org, f.Run)
	default:
	}
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "could not tell whether a run repeats another", "org", who.Org, "run", f.Run, "error", err)
	}
	return earlier
}

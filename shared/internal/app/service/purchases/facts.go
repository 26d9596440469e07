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

func (s *Service) readResult(ctx context.Context, d *runFacts) error {
	if d.record.State != run.Complete {
		return nil
	}
	if err := json.Unmarshal(d.record.Result, &d.result); err != nil {
		return fmt.Errorf("read the result of run %s: %w", d.Run, err)
	}
	d.outline, d.result.Outline = d.result.Outline, nil
	if d.outline == nil {
		f, err := s.evidence(d.record.Org, d.Run).Open(ctx, *d.result)
		switch {
		case refusal.Is(err, refusal.IncompleteEvidence):
			// A damaged report must not keep its run, or the others, out of a list.
			d.outline = &evidence.Outline{Plans: []evidence.PlanOutline{{ID: d.result.Recommended, Quoted: d.result.Spend, ExpiresAt: d.result.ExpiresAt}}}
		case err != nil:
			return err
		default:
			d.outline = evidence.OutlineOf(f.Report, report.Ranked(f.Report))
		}
	}
	d.Complete, d.Currency, d.Recommended = d.result.Complete, d.result.Currency, d.result.Recommended
	d.Expires, d.OrderAt, d.Deadline = d.record.Expires, d.outline.OrderAt, d.outline.Deadline
	for _, p := range d.outline.Plans {
		d.Plans = append(d.Plans, standing.Plan{ID: p.ID, Name: p.Name, Quoted: p.Quoted, OrderBy: p.OrderBy, ExpiresAt: p.ExpiresAt})
	}
	for _, remedy := range d.outline.Remedies {
		d.Remedies = append(d.Remedies, standing.Remedy(remedy))
	}
	return nil
}

func (s *Service) readDecision(ctx context.Context, d *runFacts) (err error) {
	if d.record.State != run.Complete {
		return nil
	}
	// The history is read before the decision. Otherwise an acceptance and an apply in between would show as a purchase with no
	// decision.
	if d.history, err = s.decisions.History(ctx, d.record.Org, d.Run); err != nil {
		return err
	}
	decided, found, err := s.decisions.Get(ctx, d.record.Org, d.Run)
	if found {
		d.Decision = &decided
	}
	if a, revoked := d.history.Revoked(decided); revoked {
		d.Revoked = &a
	}
	for _, a := range d.history.Approvals {
		if a.RevokedAt.IsZero() {
			d.Approvals = append(d.Approvals, a)
		}
	}
	return err
}

func (s *Service) readAsk(ctx context.Context, d *runFacts) (err error) {
	if d.Decision != nil {
		return nil
	}
	if d.ask, err = s.askOf(ctx, d.record, d.history); err != nil || d.ask == nil {
		return err
	}
	a := d.ask
	d.Request = &standing.Request{
		Plan: a.Plan, Warning: a.Says, Stands: a.State == AskStanding, Stale: a.State == AskStale,
		Withdrawn: a.State == AskWithdrawn, EndedBy: a.EndedBy, ReplacedBy: a.ReplacedBy,
	}
	return nil
}

func (s *Service) readPurchase(ctx context.Context, d *runFacts) error {
	if d.history.Closed.IsZero() {
		return nil
	}
	f, found, err := s.applied().Facts(ctx, d.record.Org, d.Run)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil || !found:
		// One damaged journal must not keep the other runs out of a list. Its receipts give the cause.
		s.Log.ErrorContext(ctx, "could not read a purchase", "org", d.record.Org, "run", d.Run, "error", err)
		d.Purchase = &standing.Purchase{Unreadable: true}
		return nil
	}
	d.Purchase = &standing.Purchase{Finished: f.State == receipt.Finished, Interrupted: f.State == receipt.Interrupted, Bought: f.Bought, Paid: f.Paid, InDoubt: f.InDoubt}
	for _, o := range f.Orders {
		d.Purchase.Orders = append(d.Purchase.Orders, standing.Order{ID: o.ID, Supplier: o.Supplier, Outcome: o.Outcome, Link: o.Link})
	}
	return nil
}

func (s *Service) readFamily(ctx context.Context, d *runFacts) (err error) {
	d.Family, d.Repeats.Run, err = s.applied().FamilyFacts(ctx, d.record.Org, d.Run, d.Purchase != nil && d.Purchase.Finished && !d.Purchase.Bought)
	if err != nil && ctx.Err() == nil {
		// The evidence of one of the family may have been removed to free its space.
		s.Log.WarnContext(ctx, "could not read a run's family", "org", d.record.Org, "run", d.Run, "error", err)
		d.Family = standing.Family{First: inputOf(d.record).RestOf, Unreadable: true}
		return nil
	}
	return err
}

// readRelatives adds what only the next steps depend on: a rest that is under way, and a purchase that this run would repeat.
func (s *Service) readRelatives(ctx context.Context, who auth.Principal, d *runFacts) (err error) {
	if d.Family.Missing {
		if d.Family.Pending, err = s.pendingRest(ctx, d); err != nil {
			return err
		}
	}
	s.readOverlaps(ctx, d)
	if d.Family.First == "" && d.Repeats.Run == "" {
		d.Repeats.Run = s.repeatedPurchase(ctx, who, d)
	}
	if d.Repeats.Run != "" {
		// If the earlier purchase cannot be tallied, the next step leads to it, where that is said.
		if t, err := s.applied().Tally(ctx, who.Org, d.Repeats.Run); err == nil {
			d.Repeats.Missing = t.Missing() && t.Applying == "" && t.Spent() < t.Budget
			d.Repeats.Finished = !t.Missing() && t.Applying == "" && t.Doubtful == "" || t.Complete || t.Waiver != nil
		}
	}
	return ctx.Err()
}

// pendingRest returns the latest other rest of a run's family that can still be bought, if there is one.
func (s *Service) pendingRest(ctx context.Context, d *runFacts) (string, error) {
	live := []standing.State{standing.Running, standing.Open, standing.Awaiting, standing.Accepted}
	for _, id := range slices.Backward(d.Family.Rests) {
		record, err := s.record(ctx, d.record.Org, id)
		if err != nil {
			return "", err
		}
		if id == d.Run || !slices.ContainsFunc(live, func(state standing.State) bool { return couldBe(record, state, d.Now) }) {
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
	found, err := s.applied().Overlaps(ctx, org, id)
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "could not compare a purchase with those of the same goods", "org", org, "run", id, "error", err)
	}
	return found
}

// readOverlaps marks the orders of a run's purchase whose goods other runs have paid for.
func (s *Service) readOverlaps(ctx context.Context, d *runFacts) {
	if d.Purchase == nil || !d.Purchase.Finished {
		return
	}
	overlaps := s.overlaps(ctx, d.record.Org, d.Run)
	for i, o := range d.Purchase.Orders {
		if overlap, found := overlaps[o.ID]; found {
			d.Purchase.Orders[i].Overlap = overlap.Clause()
		}
	}
}

// repeatedPurchase returns the purchase that has already bought the goods of a run which has not been applied, if there is one.
func (s *Service) repeatedPurchase(ctx context.Context, who auth.Principal, d *runFacts) (earlier string) {
	var err error
	switch d.State() {
	case standing.Accepted, standing.BriefExpired:
		earlier, err = s.applied().Repeated(ctx, who.Org, d.Run, func() (*receipt.Basis, error) { return s.basis(ctx, who, d.Run) })
	case standing.Open, standing.Awaiting:
		earlier, err = s.applied().Overtaken(ctx, who.Org, d.Run)
	default:
	}
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "could not tell whether a run repeats another", "org", who.Org, "run", d.Run, "error", err)
	}
	return earlier
}

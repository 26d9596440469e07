package service

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A dossier is a run's facts, with the records that they were read from.
type dossier struct {
	standing.Facts
	record  run.Run
	result  *evidence.Ending
	outline *evidence.Outline
	docket  decision.Docket
}

// view is viewFor, for whoever started the run.
func (s *Service) view(ctx context.Context, record run.Run) (Run, error) {
	return s.viewFor(ctx, auth.Principal{Org: record.Org, ID: record.By, Groups: inputOf(record).Roles}, record)
}

// viewFor returns a run as it stands, with the steps that who can take.
func (s *Service) viewFor(ctx context.Context, who auth.Principal, record run.Run) (Run, error) {
	d, err := s.dossier(ctx, who, record)
	if err != nil {
		return Run{}, err
	}
	if d.May, err = s.may(who, d); err != nil {
		return Run{}, err
	}
	input := inputOf(record)
	return Run{
		ID: record.ID, Title: record.Title, By: record.By, ByName: cmp.Or(input.ByName, record.By), Created: record.Created, Earlier: input.MadeFrom,
		Status: d.status(), Standing: standing.Of(&d.Facts), Failure: record.Failure, Result: d.result, Decision: d.Decision, Now: d.Now,
	}, nil
}

// statusesOf returns the statuses that a run in some state can have. The last is that of a run with no decision, if there can be one.
func statusesOf(state standing.State) []Status {
	switch state {
	case standing.Withdrawn:
		return []Status{Open}
	case standing.Replaced:
		return []Status{Expired}
	case standing.Stale:
		return []Status{Accepted, Expired}
	case standing.BriefExpired:
		return []Status{Accepted}
	case standing.Applying, standing.Interrupted, standing.NeedsSettling, standing.HandedOver, standing.PartBought, standing.BoughtNothing, standing.Bought:
		return []Status{Applied}
	default:
		return []Status{Status(state)}
	}
}

func (d *dossier) status() Status {
	statuses := statusesOf(d.State())
	if d.Decision != nil {
		return statuses[0]
	}
	return statuses[len(statuses)-1]
}

// dossier reads a run's facts, except for what its reader may do.
func (s *Service) dossier(ctx context.Context, who auth.Principal, record run.Run) (*dossier, error) {
	d := &dossier{record: record, Facts: standing.Facts{Run: record.ID, Now: s.Now(), Running: record.State == run.Running, Failure: record.Failure}}
	if record.State != run.Complete {
		return d, nil
	}
	if err := s.readReport(ctx, d); err != nil {
		return nil, err
	}
	if err := s.readDecision(ctx, d); err != nil {
		return nil, err
	}
	if inputOf(record).Asked {
		d.Request = &standing.Request{}
	}
	if d.docket.Closed.IsZero() {
		return d, nil
	}
	return d, s.readPurchase(ctx, who, d)
}

func (s *Service) readReport(ctx context.Context, d *dossier) error {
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
	d.OrderAt, d.Deadline = d.outline.OrderAt, d.outline.Deadline
	for _, p := range d.outline.Plans {
		d.Plans = append(d.Plans, standing.Plan{ID: p.ID, Quoted: p.Quoted, OrderBy: p.OrderBy, ExpiresAt: p.ExpiresAt})
	}
	for _, remedy := range d.outline.Remedies {
		d.Remedies = append(d.Remedies, standing.Remedy(remedy))
	}
	return nil
}

func (s *Service) readDecision(ctx context.Context, d *dossier) error {
	decided, found, err := s.desk.Get(ctx, d.record.Org, d.Run)
	if err != nil {
		return err
	}
	if d.docket, err = s.desk.Docket(ctx, d.record.Org, d.Run); err != nil {
		return err
	}
	if !found && !d.docket.Closed.IsZero() {
		// It was accepted and applied between the two reads.
		if decided, found, err = s.desk.Get(ctx, d.record.Org, d.Run); err != nil {
			return err
		}
	}
	if found {
		d.Decision = &decided
	}
	if a, revoked := d.docket.Revoked(decided); revoked {
		d.Revoked = &a
	}
	for _, a := range d.docket.Approvals {
		if a.RevokedAt.IsZero() {
			d.Approvals = append(d.Approvals, a)
		}
	}
	return nil
}

func (s *Service) readPurchase(ctx context.Context, who auth.Principal, d *dossier) error {
	basis, err := s.basis(ctx, who, d.Run)
	if err != nil {
		return err
	}
	p, err := s.purchases().Purchase(ctx, who.Org, basis)
	if err != nil {
		return err
	}
	d.Purchase = &standing.Purchase{Finished: p.State == receipt.Finished, Interrupted: p.State == receipt.Interrupted, Bought: p.Bought, Paid: p.Actual.Spend, InDoubt: p.Reserved}
	for _, one := range p.Receipts.Receipts {
		d.Purchase.Orders = append(d.Purchase.Orders, standing.Order{ID: one.Order, Supplier: one.Supplier, Outcome: one.Outcome})
	}
	return nil
}

// may asks the rules what who may do with a run.
func (s *Service) may(who auth.Principal, d *dossier) (may standing.May, _ error) {
	may.Rehearse = s.allow(who, policy.Rehearse) == nil
	may.Cancel = may.Rehearse && (who.ID == d.record.By || s.allow(who, policy.Administer) == nil)
	may.Withdraw = may.Cancel && d.Request != nil
	if d.outline == nil {
		return may, nil
	}
	acceptable := d.Acceptable()
	for _, p := range d.outline.Plans {
		at := stakes(d.record, d.Currency.Code, &doc.PlanReport{Cap: p.Cap})
		switch {
		case d.Decision != nil && d.Decision.Subject == p.ID:
			may.Settle = s.config.Rules.Allow(who, policy.Apply, at) == nil
			may.Apply = may.Settle && s.CanApply()
		case d.Decision == nil && len(acceptable) > 0 && acceptable[0].ID == p.ID:
			seats, err := bench{s.config.Rules, who.Org, at}.show(who, p.ID, d.docket.Standing(p.Hash))
			if err != nil {
				return may, err
			}
			if seats.MaySign {
				may.Sign = append(may.Sign, p.ID)
			}
		}
	}
	return may, nil
}

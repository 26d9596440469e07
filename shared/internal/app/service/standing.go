package service

import (
	"cmp"
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// viewFor returns a run as it stands, with the steps that who can take.
func (s *Service) viewFor(ctx context.Context, who auth.Principal, record run.Run) (Run, error) {
	d, err := s.watchedDossier(ctx, who, record)
	if err != nil {
		return Run{}, err
	}
	return s.show(ctx, who, d)
}

// show returns the view of a run whose dossier has been read.
func (s *Service) show(ctx context.Context, who auth.Principal, d *dossier) (Run, error) {
	record := d.record
	err := s.readRelatives(ctx, who, d)
	if err != nil {
		return Run{}, err
	}
	if d.May, err = s.may(who, d); err != nil {
		return Run{}, err
	}
	if d.May.GiveUp, err = s.mayGiveUp(ctx, who, d); err != nil {
		return Run{}, err
	}
	input := inputOf(record)
	return Run{
		ID: record.ID, Title: record.Title, By: record.By, ByName: cmp.Or(input.ByName, record.By), Created: record.Created, Earlier: input.MadeFrom,
		Status: d.status(), Standing: standing.Of(&d.Facts), Failure: record.Failure, Result: d.result, Decision: d.Decision, Ask: d.ask, Told: input.Told, Now: d.Now,
	}, nil
}

// statusesOf returns the statuses that a run in some state can have. The last is that of a run with no decision, if there can be one.
func statusesOf(state standing.State) []Status {
	switch state {
	case standing.Withdrawn, standing.Replaced:
		return []Status{Expired}
	case standing.Stale:
		return []Status{Accepted, Open}
	case standing.BriefExpired:
		return []Status{Accepted}
	case standing.Applying, standing.Interrupted, standing.NeedsSettling, standing.HandedOver, standing.PartBought, standing.BoughtNothing, standing.Closed, standing.Bought:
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

// may asks the rules what who may do with a run.
func (s *Service) may(who auth.Principal, d *dossier) (may standing.May, _ error) {
	may.Rehearse = s.allow(who, policy.Rehearse) == nil
	may.Cancel = may.Rehearse && (who.ID == d.record.By || s.allow(who, policy.Administer) == nil)
	may.Withdraw = s.mayWithdraw(who, d.record)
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
			seats, err := bench{s.config.Rules, who.Org, at}.show(who, p.ID, d.history.Standing(p.Hash))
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

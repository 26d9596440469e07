package purchases

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Brief returns the brief of a run that was accepted. It is marked if an approval has been revoked since.
func (s *Service) Brief(ctx context.Context, who auth.Principal, id string) (*brief.Signed, error) {
	if _, err := s.recordFor(ctx, who, policy.Read, id); err != nil {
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
	if a, revoked := history.Revoked(decided); revoked {
		return signed.Revoked(a.RevokedAt)
	}
	return signed, nil
}

// issuerKey names the record whose tag is the organisation that issued a run's brief. A brief does not name its organisation, and
// anyone may check one, so these records are filed under none.
func issuerKey(id string) store.Key {
	return store.Key{Org: "*", Collection: "brief-issuers", ID: id}
}

// recordIssuer lets [RevokedAt] find a run from its brief alone.
func (s *Service) recordIssuer(ctx context.Context, org, id string) error {
	if org == auth.LocalOrg || org == auth.DefaultOrg {
		return nil // These are always searched.
	}
	_, err := s.Records.Get(ctx, issuerKey(id))
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return s.Records.Commit(ctx, nil, []store.Write{{Record: store.Record{Key: issuerKey(id), Tag: org, Value: []byte(org)}}})
}

// RevokedAt reports whether a brief was issued from these records, and when one of its approvals was revoked, if one was. It
// answers only for the exact brief, so that nobody without it learns anything. org is a further organisation to search, for a
// brief from before issuers were recorded, or empty.
func RevokedAt(ctx context.Context, records store.Records, org string, b *brief.Signed) (at time.Time, issued bool, err error) {
	if !run.ValidID(b.Run) {
		return at, false, nil
	}
	issuer, err := records.Get(ctx, issuerKey(b.Run))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return at, false, err
	}
	decisions := decision.NewStore(records, time.Now)
	for _, candidate := range []string{issuer.Tag, org, auth.LocalOrg, auth.DefaultOrg} {
		if candidate == "" {
			continue
		}
		if at, issued, err = revokedIn(ctx, decisions, candidate, b); issued || err != nil {
			break
		}
	}
	return at, issued, err
}

func revokedIn(ctx context.Context, decisions *decision.Store, org string, b *brief.Signed) (at time.Time, issued bool, err error) {
	decided, found, err := decisions.Get(ctx, org, b.Run)
	if err != nil || !found || decided.Outcome != decision.Accepted || decided.Hash != b.PlanHash {
		return at, false, err
	}
	document, err := decisions.Document(ctx, decided)
	if err != nil {
		return at, false, err
	}
	own, err := brief.Open(document)
	if err != nil || !bytes.Equal(own.Payload, b.Payload) || own.Signer != b.Signer {
		return at, false, err
	}
	history, err := decisions.History(ctx, org, b.Run)
	if err != nil {
		return at, false, err
	}
	revoked, _ := history.Revoked(decided)
	return revoked.RevokedAt, true, nil
}

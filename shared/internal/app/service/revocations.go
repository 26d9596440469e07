package service

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// issuerKey names the record whose tag is the organisation of a run that has a brief. A brief does
// not say whose it is, and anyone may check one. So these records are filed under no organisation.
func issuerKey(id string) store.Key {
	return store.Key{Org: "*", Collection: "brief-issuers", ID: id}
}

// recordIssuer lets [RevokedAt] find a run from its brief alone.
func (s *Service) recordIssuer(ctx context.Context, org, id string) error {
	if org == auth.LocalOrg || org == auth.DefaultOrg {
		return nil // These are always searched.
	}
	_, err := s.config.Records.Get(ctx, issuerKey(id))
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return s.config.Records.Commit(ctx, nil, []store.Write{{Record: store.Record{Key: issuerKey(id), Tag: org, Value: []byte(org)}}})
}

// RevokedAt reports whether some records issued a brief, and when one of its approvals was revoked if one was.
// It answers only for the very brief that they hold, so only somebody who has that learns anything, and nothing
// but the time. org is a further organisation to search, for a brief from before issuers were recorded, or empty.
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

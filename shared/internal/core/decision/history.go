package decision

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const historyFormat = "rehearsal.approvals/1"

// An Approval is one principal's consent to one plan.
type Approval struct {
	By   string    `json:"by"`
	Name string    `json:"name,omitzero"`
	At   time.Time `json:"at"`
	// Subject and Hash name the plan.
	Subject string     `json:"plan"`
	Hash    canon.Hash `json:"plan_hash"`
	// Roles and Permissions are those that the principal held, under the rules of that version.
	Roles       []string `json:"roles"`
	Permissions []string `json:"permissions"`
	Rules       string   `json:"rules"`
	// Seat is the one that it fills, once a brief is issued.
	Seat string `json:"seat,omitzero"`
	// RevokedBy and RevokedAt are set if it was taken back.
	RevokedBy string    `json:"revoked_by,omitzero"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

// An ApprovalHistory is every approval that a run has had. Unlike a decision it can change, until applying begins.
type ApprovalHistory struct {
	Format    string     `json:"format"`
	Approvals []Approval `json:"approvals"`
	// Applied is when applying the plan began, after which no approval can be revoked.
	Applied time.Time `json:"closed,omitzero"`

	key store.Key
	tag string // empty while nothing is stored
}

// History returns a run's approvals.
func (s *Store) History(ctx context.Context, org, run string) (ApprovalHistory, error) {
	h := ApprovalHistory{Format: historyFormat, key: store.Key{Org: org, Collection: "approvals", ID: run}}
	record, err := s.records.Get(ctx, h.key)
	if errors.Is(err, store.ErrNotFound) {
		return h, nil
	}
	if h.tag = record.Tag; err == nil {
		err = canon.Decode(record.Value, historyFormat, &h)
	}
	if err != nil {
		return ApprovalHistory{}, fmt.Errorf("read the approvals of run %s: %w", run, err)
	}
	return h, nil
}

// InForce returns the approvals of a plan that have not been revoked, oldest first.
func (h ApprovalHistory) InForce(plan canon.Hash) []Approval {
	return slices.DeleteFunc(slices.Clone(h.Approvals), func(a Approval) bool { return a.Hash != plan || !a.RevokedAt.IsZero() })
}

// First returns the oldest approval that has not been revoked. Its plan is the only one that can be approved.
func (h ApprovalHistory) First() (Approval, bool) {
	for _, a := range h.Approvals {
		if a.RevokedAt.IsZero() {
			return a, true
		}
	}
	return Approval{}, false
}

// Revoked returns an approval on which a decision rests and that has been revoked since, if one has.
func (h ApprovalHistory) Revoked(decided Decision) (Approval, bool) {
	for _, a := range h.Approvals {
		rests := slices.ContainsFunc(decided.Approvals, func(b Approval) bool { return a.By == b.By && a.Hash == b.Hash && a.At.Equal(b.At) })
		if rests && !slices.ContainsFunc(h.InForce(a.Hash), func(b Approval) bool { return a.By == b.By }) {
			return a, true
		}
	}
	return Approval{}, false
}

// Staged returns the write that stores h, and a check that nobody has changed it since it was read.
func (h ApprovalHistory) Staged() (store.Check, store.Write, error) {
	check := store.Check{Key: h.key, Test: store.HasTag, Tag: h.tag}
	if h.tag == "" {
		check.Test = store.Absent
	}
	value, err := json.Marshal(h, jsontext.AllowInvalidUTF8(true))
	return check, store.Write{Record: store.Record{Key: h.key, Tag: rand.Text(), Value: value}}, err
}

// Revoke takes back the approvals of the principal whose ID is whose,
// before or after the brief is issued. by names who does it.
func (s *Store) Revoke(ctx context.Context, org, run, whose, by string) error {
	for {
		h, err := s.History(ctx, org, run)
		if err != nil {
			return err
		}
		given, changed := false, false
		for i := range h.Approvals {
			a := &h.Approvals[i]
			given = given || a.By == whose
			if a.By == whose && a.RevokedAt.IsZero() {
				a.RevokedBy, a.RevokedAt, changed = by, s.now().UTC(), true
			}
		}
		switch {
		case !given:
			return refusal.New(refusal.NotFound, "Run %s has no approval by %.100q.", run, whose).Then("Show the run to see who has approved it.")
		case !changed:
			return nil
		case !h.Applied.IsZero():
			return refusal.New(refusal.AlreadyApplied, "Run %s began to be applied at %s, so its approvals can no longer be revoked.", run, formatTime(h.Applied)).
				Then("See its receipts, and cancel with the suppliers if need be.")
		}
		check, write, err := h.Staged()
		if err == nil {
			err = s.records.Commit(ctx, []store.Check{check}, []store.Write{write})
		}
		if _, raced := errors.AsType[*store.CheckError](err); !raced {
			return err
		}
	}
}

// SayRevoked begins a sentence about an approval that was taken back: "Ann revoked Bo's approval".
func (a Approval) SayRevoked() string {
	approver := cmp.Or(a.Name, a.By)
	if a.RevokedBy == approver {
		return a.RevokedBy + " revoked their own approval"
	}
	return a.RevokedBy + " revoked " + approver + "'s approval"
}

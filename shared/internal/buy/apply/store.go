package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Store reads and writes purchases. It calls no merchant, and any number may share the same Records.
type Store struct {
	Records  store.Records
	Evidence store.Evidence
	Now      func() time.Time
	// Idle, if set, reports whether it is certain that no worker is running a purchase.
	Idle  func(org, run string) bool
	Cache *Cache // may be nil
}

// Basis returns a brief with its plan and its snapshot, each checked against its hash.
func (s *Store) Basis(ctx context.Context, org string, b *brief.Signed) (*receipt.Basis, error) {
	snapshot, err := evidence.Run{Store: s.Evidence, Org: org, ID: b.Run}.Read(ctx, evidence.Snapshot)
	if err != nil {
		return nil, err
	}
	basis, err := receipt.NewBasis(b, snapshot)
	if err != nil {
		return nil, refusal.New(refusal.IncompleteEvidence, "Run %s cannot be applied: %v.", b.Run, err).Then("Rehearse again, and have the new plan approved.")
	}
	return basis, nil
}

// A Purchase is a journal that has been checked, with its receipts.
type Purchase struct {
	*receipt.Receipts
	Facts   Facts
	Journal []byte
	journal *purchaseJournal
	signed  durable.SignedHead
}

// Purchase reads the purchase of a brief. If the brief was never applied, the error is a [refusal.NotFound].
func (s *Store) Purchase(ctx context.Context, org string, basis *receipt.Basis) (*Purchase, error) {
	run := basis.Brief.Run
	b, err := s.readJournal(ctx, org, run)
	if err != nil {
		return nil, err
	}
	if len(b.Entries) == 0 {
		return nil, refusal.New(refusal.NotFound, "Run %s has no receipts, since it has not been applied.", run).Then("Apply it first.")
	}
	r, err := receipt.FromEntries(basis, b.Entries, b.Head())
	if err != nil {
		return nil, damaged(run, err)
	}
	facts, err := s.facts(ctx, b, basis.Plan)
	if err != nil {
		return nil, err
	}
	if facts.State == receipt.Interrupted {
		r.State = receipt.Interrupted
		r.Says = "Applying was cut off. " + facts.SayPaid(r.Money()) + " " + CarryOn
	}
	return &Purchase{Receipts: r, Facts: facts, Journal: b.Bytes(), journal: b}, nil
}

// CarryOn is the remedy for a purchase that was cut off.
const CarryOn = "Apply again to carry on; nothing is paid twice."

func damaged(run string, err error) error {
	return fmt.Errorf("the purchase of run %s is damaged: %w", run, err)
}

func (s *Store) acceptedBasis(ctx context.Context, org, run string) (*receipt.Basis, error) {
	document, _, err := s.storedBrief(ctx, org, run)
	if err != nil {
		return nil, err
	}
	signed, err := brief.Open(document)
	if err != nil {
		return nil, fmt.Errorf("the brief of run %s fails: %w", run, err)
	}
	return s.Basis(ctx, org, signed)
}

// storedBrief returns the JSON of an accepted run's brief, and the hash of the plan that was accepted.
func (s *Store) storedBrief(ctx context.Context, org, run string) ([]byte, canon.Hash, error) {
	decisions := decision.NewStore(s.Records, s.Now)
	decided, found, err := decisions.Get(ctx, org, run)
	if err != nil {
		return nil, "", err
	}
	if !found {
		return nil, "", fmt.Errorf("run %s has no brief", run)
	}
	document, err := decisions.Document(ctx, decided)
	return document, decided.Hash, err
}

func (s *Store) acceptedPlan(ctx context.Context, org, run string) (*doc.Plan, error) {
	document, hash, err := s.storedBrief(ctx, org, run)
	if err != nil {
		return nil, err
	}
	var signed struct {
		Plan brief.StoredPlan `json:"plan"`
	}
	if err := json.Unmarshal(document, &signed); err != nil {
		return nil, damaged(run, err)
	}
	plan, err := doc.ReadCheckedPlan(signed.Plan, hash)
	if err != nil {
		return nil, damaged(run, err)
	}
	return plan, nil
}

// Facts are the state of a purchase, with a check that it has not changed since.
type Facts struct {
	*receipt.Facts
	Unchanged store.Check
}

// Facts returns the state of a run's purchase, and whether it has one. It reads no evidence, so it is cheap enough for a list of runs.
func (s *Store) Facts(ctx context.Context, org, run string) (f Facts, found bool, err error) {
	j, err := s.readJournal(ctx, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	if len(j.Entries) == 0 {
		return Facts{Unchanged: j.Unchanged()}, false, nil
	}
	plan, err := s.acceptedPlan(ctx, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	f, err = s.facts(ctx, j, plan)
	return f, err == nil, err
}

func (s *Store) facts(ctx context.Context, j *purchaseJournal, plan *doc.Plan) (Facts, error) {
	facts, err := receipt.ReadFacts(plan, j.Entries)
	if err != nil {
		return Facts{}, damaged(j.Key.ID, err)
	}
	if facts.State == receipt.Applying && s.abandoned(ctx, j, facts.UpdatedAt) {
		facts.State = receipt.Interrupted
	}
	return Facts{Facts: facts, Unchanged: j.Unchanged()}, nil
}

// longestSilence is longer than any running worker goes without writing a line.
const longestSilence = 3 * time.Minute

func (s *Store) abandoned(ctx context.Context, j *purchaseJournal, updated time.Time) bool {
	if s.Now().Sub(updated) > longestSilence {
		return true
	}
	if s.Idle == nil || !s.Idle(j.Key.Org, j.Key.ID) {
		return false
	}
	// The worker may have finished it, and left, since the journal was read.
	_, err := s.Records.Get(ctx, j.Unchanged().Key)
	return errors.Is(err, store.ErrNotFound)
}

package decision

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An Acceptance asks that one plan of a run be accepted. Its functions may be called several times, and must write nothing. Their
// errors are returned as they are.
type Acceptance struct {
	Org, Run string
	// Subject and Hash name the plan.
	Subject string
	Hash    canon.Hash
	// By is the principal who accepts, and Name what people call them.
	By, Name string
	// Roles and Permissions are what they hold, under the Rules of that version.
	Roles, Permissions []string
	Rules              string
	// Seat is given the plan's approvals in force, with this one last. It returns
	// those that fill a seat once every seat is filled, nothing while some are
	// not, or a refusal if this one adds nothing. Without it, one is enough.
	Seat func(approvals []Approval) ([]Approval, error)

	// ExpiryKey names the record that must be unexpired at the commit, by the database's clock.
	ExpiryKey store.Key
	// Expires, unless zero, is when the plan expires by the [Store]'s clock. It is tested before the comparison and again just
	// before the commit.
	Expires time.Time

	// Compare compares the source with what was rehearsed, and returns a refusal if it differs. Otherwise it returns checks that
	// make the commit fail if the source changes meanwhile.
	Compare func(ctx context.Context) ([]store.Check, error)
	// CompareEach has every approval compare the source, and not only the last.
	CompareEach bool
	// Issue makes the signed document.
	Issue func(ctx context.Context, approvals []Approval) ([]byte, error)
	// Confirm, if set, is called just before the commit, for sources such as local files that a commit cannot check.
	Confirm func(ctx context.Context) (unchanged bool, err error)
}

// maxComparisons limits the retries for a source that keeps changing.
const maxComparisons = 5

// errSourceChanged means that the source changed between the comparison and the commit.
var errSourceChanged = errors.New("the source moved")

// errApprovalsChanged means that somebody else approved, revoked or changed the ask meanwhile.
var errApprovalsChanged = errors.New("the approvals changed")

// Accept records an approval of a plan. If that is the last one needed, the same
// commit decides the run, and Accept returns the decision with its signed
// document; otherwise it returns no document. A refusal writes nothing.
// The plan must be one that [Ask.Admits], at the moment of the commit.
//
// If that plan was accepted before, Accept returns what was stored, even after
// expiry. Any other decision is a [refusal.AlreadyDecided].
func (s *Store) Accept(ctx context.Context, m Acceptance) (Decision, []byte, error) {
	decided, found, err := s.Get(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	if found {
		return s.repeat(ctx, m, decided)
	}
	decided, document, failure := s.acceptOnceStable(ctx, m)
	if failure == nil {
		return decided, document, nil
	}
	// The run may be decided despite the error: by somebody who came first, or by this commit, if its reply was lost.
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	if decided, found, err := s.Get(ctx, m.Org, m.Run); err == nil && found {
		return s.repeat(ctx, m, decided)
	}
	return Decision{}, nil, failure
}

// repeat handles an acceptance of a run that is already decided.
func (s *Store) repeat(ctx context.Context, m Acceptance, decided Decision) (Decision, []byte, error) {
	if decided.Outcome != Accepted || decided.Subject != m.Subject || decided.Hash != m.Hash {
		return Decision{}, nil, alreadyDecided(decided)
	}
	document, err := s.Document(ctx, decided)
	if err != nil {
		return Decision{}, nil, err
	}
	return decided, document, nil
}

// acceptOnceStable tries again whenever the source or the approvals change before the commit.
func (s *Store) acceptOnceStable(ctx context.Context, m Acceptance) (Decision, []byte, error) {
	for compared := 0; compared < maxComparisons; {
		switch decided, document, err := s.attempt(ctx, m); {
		case errors.Is(err, errSourceChanged):
			compared++
		case !errors.Is(err, errApprovalsChanged):
			return decided, document, err
		}
	}
	return Decision{}, nil, refusal.New(refusal.SourceChanged,
		"The source of run %s changed each of the %d times that it was compared.", m.Run, maxComparisons).
		Then("Wait for it to stop changing, then accept again.")
}

func (s *Store) attempt(ctx context.Context, m Acceptance) (Decision, []byte, error) {
	if err := m.unexpiredAt(s.now()); err != nil {
		return Decision{}, nil, err
	}
	history, err := s.History(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	ask, err := s.Ask(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	if err := ask.Admits(history, m.Subject, m.Hash); err != nil {
		return Decision{}, nil, err
	}
	approval := Approval{
		By: m.By, Name: m.Name, At: s.now().UTC(), Subject: m.Subject, Hash: m.Hash, Roles: m.Roles, Permissions: m.Permissions, Rules: m.Rules,
	}
	seated := []Approval{approval}
	if m.Seat != nil {
		if seated, err = m.Seat(append(history.InForce(m.Hash), approval)); err != nil {
			return Decision{}, nil, err
		}
	}
	history.Approvals = append(history.Approvals, approval)
	var guards []store.Check
	if len(seated) > 0 || m.CompareEach {
		if guards, err = m.Compare(ctx); err != nil {
			return Decision{}, nil, err
		}
	}
	if len(seated) == 0 {
		return Decision{}, nil, s.commit(ctx, m, history, ask, guards, nil)
	}
	document, err := m.Issue(ctx, seated)
	if err != nil {
		return Decision{}, nil, err
	}
	if len(document) == 0 {
		return Decision{}, nil, fmt.Errorf("accept run %s: the document is empty", m.Run)
	}
	parts := split(m.Org, m.Run, document)
	record, err := encode(Decision{
		Format: Format, Org: m.Org, Run: m.Run, Outcome: Accepted,
		Subject: m.Subject, Hash: m.Hash, Approvals: seated,
		By: m.By, Name: m.Name, At: approval.At,
		Document: canon.Sum(document), Parts: len(parts),
	})
	if err != nil {
		return Decision{}, nil, err
	}
	if err := s.confirm(ctx, m); err != nil {
		return Decision{}, nil, err
	}
	if err := s.commit(ctx, m, history, ask, guards, append(parts, store.Write{Record: record})); err != nil {
		return Decision{}, nil, err
	}
	decided, err := decode(record)
	return decided, document, err
}

// confirm tests what a commit cannot: sources outside the database, and the plan's own expiry.
func (s *Store) confirm(ctx context.Context, m Acceptance) error {
	if m.Confirm != nil {
		unchanged, err := m.Confirm(ctx)
		if err != nil {
			return err
		}
		if !unchanged {
			return errSourceChanged
		}
	}
	return m.unexpiredAt(s.now())
}

func (s *Store) commit(ctx context.Context, m Acceptance, history ApprovalHistory, ask Ask, guards []store.Check, writes []store.Write) error {
	unchanged, save, err := history.Staged()
	if err != nil {
		return err
	}
	// A commit reports only the first check that fails, so those that no retry can mend come first.
	undecided := store.Check{Key: key(m.Org, m.Run), Test: store.Absent}
	unexpired := store.Check{Key: m.ExpiryKey, Test: store.Unexpired}
	checks := []store.Check{undecided, unexpired, unchanged, ask.unchanged()}
	for _, guard := range guards {
		// A request may name one catalog twice; a commit may not.
		if !slices.Contains(checks, guard) {
			checks = append(checks, guard)
		}
	}
	err = s.records.Commit(ctx, checks, append(writes, save))
	failed, checkFailed := errors.AsType[*store.CheckError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrTooLarge):
		return refusal.New(refusal.LimitExceeded,
			"The brief of run %s is too large to store: a decision may take %d MiB and %d records.",
			m.Run, store.MaxCommitBytes>>20, store.MaxCommitKeys).
			Then("Split the request into smaller ones, and rehearse each.")
	case !checkFailed || failed.Check == undecided:
		return fmt.Errorf("accept run %s: %w", m.Run, err)
	case failed.Check == unexpired:
		return s.explainExpiry(ctx, m)
	case failed.Check == unchanged, failed.Check == ask.unchanged():
		return errApprovalsChanged
	}
	return errSourceChanged
}

func (m Acceptance) unexpiredAt(now time.Time) error {
	if m.Expires.IsZero() || now.Before(m.Expires) {
		return nil
	}
	return m.expired(m.Expires)
}

// explainExpiry returns the refusal for a commit whose check of ExpiryKey failed.
func (s *Store) explainExpiry(ctx context.Context, m Acceptance) error {
	expiry, err := s.records.Get(ctx, m.ExpiryKey)
	if errors.Is(err, store.ErrNotFound) {
		return refusal.New(refusal.NotFound, "There is no run %q.", m.Run).Then("List the runs to find its id.")
	}
	if err != nil {
		return fmt.Errorf("accept run %s: %w", m.Run, err)
	}
	return m.expired(expiry.Expires)
}

func (m Acceptance) expired(at time.Time) error {
	return refusal.New(refusal.Expired, "Plan %s of run %s expired at %s.", m.Subject, m.Run, formatTime(at)).
		Then("Rehearse again, and decide on the new run.")
}

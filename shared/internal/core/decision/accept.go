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

// A Motion asks that one plan of a run be accepted. Its functions may be called
// several times, and must write nothing. Their errors are returned as they are.
type Motion struct {
	Org, Run string
	// Subject and Hash name the plan.
	Subject string
	Hash    canon.Hash
	// By is the principal who accepts, and Name what people call them.
	By, Name string
	// Roles and Permissions are what they hold, under the Rules of that version.
	Roles, Permissions []string
	Rules              string
	// Seat is given the plan's standing approvals, with this one last. It returns
	// those that fill a seat once every seat is filled, nothing while some are
	// not, or a refusal if this one adds nothing. Without it, one is enough.
	Seat func(approvals []Approval) ([]Approval, error)

	// Gate is the record that must be unexpired, by the store's clock, at the
	// commit: the run's.
	Gate store.Key
	// Expires, unless zero, is when the plan expires by the desk's clock.
	// It is tested before the comparison and again just before the commit.
	Expires time.Time

	// Compare compares the source with what was rehearsed. It returns guards
	// that hold for as long as what it compared stays put, or a refusal.
	Compare func(ctx context.Context) ([]store.Check, error)
	// CompareEach has every approval compare the source, and not only the last.
	CompareEach bool
	// Issue makes the signed document.
	Issue func(ctx context.Context, approvals []Approval) ([]byte, error)
	// Confirm, if set, takes a last look just before the commit at the sources
	// that lie outside the store, where no guard can reach.
	Confirm func(ctx context.Context) (unchanged bool, err error)
}

// maxComparisons bounds the pursuit of a source that keeps moving.
const maxComparisons = 5

// errMoved means that the source moved after it was compared.
var errMoved = errors.New("the source moved")

// errOvertaken means that somebody else approved, revoked or changed the ask meanwhile.
var errOvertaken = errors.New("the approvals changed")

// Accept records an approval of a plan. If that is the last one needed, the same
// commit decides the run, and Accept returns the decision with its signed
// document; otherwise it returns no document. A refusal writes nothing.
// The plan must be one that [Ask.Admits], at the moment of the commit.
//
// If that plan was accepted before, Accept returns what was stored, even after
// expiry. Any other decision is a [refusal.AlreadyDecided].
func (d *Desk) Accept(ctx context.Context, m Motion) (Decision, []byte, error) {
	decided, found, err := d.Get(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	if found {
		return d.repeat(ctx, m, decided)
	}
	decided, document, failure := d.pursue(ctx, m)
	if failure == nil {
		return decided, document, nil
	}
	// A stored decision outranks whatever went wrong: it is a rival's that
	// came first, or this one, whose reply was lost.
	ctx, cancel := store.Settling(ctx)
	defer cancel()
	if decided, found, err := d.Get(ctx, m.Org, m.Run); err == nil && found {
		return d.repeat(ctx, m, decided)
	}
	return Decision{}, nil, failure
}

// repeat answers a motion on a run that is decided.
func (d *Desk) repeat(ctx context.Context, m Motion, decided Decision) (Decision, []byte, error) {
	if decided.Verdict != Accepted || decided.Subject != m.Subject || decided.Hash != m.Hash {
		return Decision{}, nil, alreadyDecided(decided)
	}
	document, err := d.Document(ctx, decided)
	if err != nil {
		return Decision{}, nil, err
	}
	return decided, document, nil
}

// pursue attempts m until its source stays put from comparison to commit.
func (d *Desk) pursue(ctx context.Context, m Motion) (Decision, []byte, error) {
	for compared := 0; compared < maxComparisons; {
		switch decided, document, err := d.attempt(ctx, m); {
		case errors.Is(err, errMoved):
			compared++
		case !errors.Is(err, errOvertaken):
			return decided, document, err
		}
	}
	return Decision{}, nil, refusal.New(refusal.SourceChanged,
		"The source of run %s changed each of the %d times that it was compared.", m.Run, maxComparisons).
		Then("Wait for it to stop changing, then accept again.")
}

func (d *Desk) attempt(ctx context.Context, m Motion) (Decision, []byte, error) {
	if err := m.unexpiredAt(d.now()); err != nil {
		return Decision{}, nil, err
	}
	docket, err := d.Docket(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	ask, err := d.Ask(ctx, m.Org, m.Run)
	if err != nil {
		return Decision{}, nil, err
	}
	if err := ask.Admits(docket, m.Subject, m.Hash); err != nil {
		return Decision{}, nil, err
	}
	approval := Approval{
		By: m.By, Name: m.Name, At: d.now().UTC(), Subject: m.Subject, Hash: m.Hash, Roles: m.Roles, Permissions: m.Permissions, Rules: m.Rules,
	}
	seated := []Approval{approval}
	if m.Seat != nil {
		if seated, err = m.Seat(append(docket.Standing(m.Hash), approval)); err != nil {
			return Decision{}, nil, err
		}
	}
	docket.Approvals = append(docket.Approvals, approval)
	var guards []store.Check
	if len(seated) > 0 || m.CompareEach {
		if guards, err = m.Compare(ctx); err != nil {
			return Decision{}, nil, err
		}
	}
	if len(seated) == 0 {
		return Decision{}, nil, d.commit(ctx, m, docket, ask, guards, nil)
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
		Format: Format, Org: m.Org, Run: m.Run, Verdict: Accepted,
		Subject: m.Subject, Hash: m.Hash, Approvals: seated,
		By: m.By, Name: m.Name, At: approval.At,
		Document: canon.Sum(document), Parts: len(parts),
	})
	if err != nil {
		return Decision{}, nil, err
	}
	if err := d.lastLook(ctx, m); err != nil {
		return Decision{}, nil, err
	}
	if err := d.commit(ctx, m, docket, ask, guards, append(parts, store.Write{Record: record})); err != nil {
		return Decision{}, nil, err
	}
	decided, err := decode(record)
	return decided, document, err
}

// lastLook tests what the commit cannot.
func (d *Desk) lastLook(ctx context.Context, m Motion) error {
	if m.Confirm != nil {
		unchanged, err := m.Confirm(ctx)
		if err != nil {
			return err
		}
		if !unchanged {
			return errMoved
		}
	}
	return m.unexpiredAt(d.now())
}

func (d *Desk) commit(ctx context.Context, m Motion, docket Docket, ask Ask, guards []store.Check, writes []store.Write) error {
	unchanged, save, err := docket.Save()
	if err != nil {
		return err
	}
	// The first check to fail is named, so the final answers come first.
	undecided := store.Check{Key: key(m.Org, m.Run), Test: store.Absent}
	unexpired := store.Check{Key: m.Gate, Test: store.Unexpired}
	checks := []store.Check{undecided, unexpired, unchanged, ask.unchanged()}
	for _, guard := range guards {
		// A request may name one catalog twice; a commit may not.
		if !slices.Contains(checks, guard) {
			checks = append(checks, guard)
		}
	}
	err = d.records.Commit(ctx, checks, append(writes, save))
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
		return d.whyShut(ctx, m)
	case failed.Check == unchanged, failed.Check == ask.unchanged():
		return errOvertaken
	}
	return errMoved
}

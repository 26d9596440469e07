package decision

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const askFormat = "rehearsal.ask/1"

// An Ask is what has become of the request for a run's approval. It is kept apart from the
// [ApprovalHistory] so that whoever may start runs can replace one, without the right to write approvals.
// Every approval is conditional on it, so none is recorded once it is withdrawn or replaced.
type Ask struct {
	Format string `json:"format"`
	// Offer is set once the run has a report, and the plan that was asked for has been looked up in it.
	Offer *Offer `json:"offer,omitzero"`
	// End is set, for good, when it is withdrawn or replaced.
	End *End `json:"end,omitzero"`
	// Changes lists what the last comparison with the source found. It is only shown, and blocks no approval.
	Changes []string `json:"changes,omitempty"`
	// Catalogs is a hash of the run's catalogs when they were last found edited, so that each edit is compared once.
	Catalogs canon.Hash `json:"catalogs,omitzero"`

	key store.Key
	tag string // empty while nothing is stored
}

// An Offer is the one plan that approvers are offered.
type Offer struct {
	// Subject and Hash name the plan. They are empty if it could not be offered, and then Says tells why.
	Subject string     `json:"plan,omitzero"`
	Hash    canon.Hash `json:"plan_hash,omitzero"`
	// Quoted is in minor units.
	Quoted  int64     `json:"quoted,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
	Says    string    `json:"says,omitzero"`
}

// An End says who ended a request for approval.
type End struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Successor is the run whose request replaced it. Without one, it was withdrawn.
	Successor string `json:"successor,omitzero"`
}

// Ask returns what is recorded of the request for a run's approval, which is nothing at first.
func (s *Store) Ask(ctx context.Context, org, run string) (Ask, error) {
	a := Ask{Format: askFormat, key: store.Key{Org: org, Collection: "asks", ID: run}}
	record, err := s.records.Get(ctx, a.key)
	if errors.Is(err, store.ErrNotFound) {
		return a, nil
	}
	if err == nil {
		a.tag = record.Tag
		err = canon.Decode(record.Value, askFormat, &a)
	}
	if err != nil {
		return Ask{}, fmt.Errorf("read the request for approval of run %s: %w", run, err)
	}
	return a, nil
}

// unchanged returns a check that fails if the ask has changed since it was read.
func (a Ask) unchanged() store.Check {
	if a.tag == "" {
		return store.Check{Key: a.key, Test: store.Absent}
	}
	return store.Check{Key: a.key, Test: store.HasTag, Tag: a.tag}
}

// Staged returns the write that stores a, and a check that nobody has changed it since it was read.
func (a Ask) Staged() (store.Check, store.Write, error) {
	value, err := json.Marshal(a, jsontext.AllowInvalidUTF8(true))
	return a.unchanged(), store.Write{Record: store.Record{Key: a.key, Tag: rand.Text(), Value: value}}, err
}

// Amend stores a change to a run's ask, and returns the ask. change reports whether it changed anything, and may be called several times.
func (s *Store) Amend(ctx context.Context, org, run string, change func(*Ask) bool) (Ask, error) {
	return s.amend(ctx, org, run, nil, change)
}

func (s *Store) amend(ctx context.Context, org, run string, guards []store.Check, change func(*Ask) bool) (Ask, error) {
	for {
		a, err := s.Ask(ctx, org, run)
		if err != nil || !change(&a) {
			return a, err
		}
		unchanged, write, err := a.Staged()
		if err != nil {
			return a, err
		}
		err = s.records.Commit(ctx, append(guards, unchanged), []store.Write{write})
		if failed, ok := errors.AsType[*store.CheckError](err); !ok || failed.Check != unchanged {
			a.tag = write.Tag
			return a, err
		}
	}
}

// Withdraw ends the request for a run's approval, unless it has ended. by names who does it.
// If the run is decided first, that is a [refusal.AlreadyDecided].
func (s *Store) Withdraw(ctx context.Context, org, run, by string) error {
	undecided := store.Check{Key: key(org, run), Test: store.Absent}
	_, failure := s.amend(ctx, org, run, []store.Check{undecided}, func(a *Ask) bool {
		if a.End != nil {
			return false
		}
		a.End = &End{By: by, At: s.now().UTC()}
		return true
	})
	if failure == nil {
		return nil
	}
	if decided, found, err := s.Get(ctx, org, run); err == nil && found {
		return alreadyDecided(decided)
	}
	return fmt.Errorf("withdraw the request for approval of run %s: %w", run, failure)
}

// Admits returns a refusal unless a plan may be approved. All of a run's approvals are for one
// plan: the one that is offered, or else the one that has the first standing approval.
func (a Ask) Admits(h ApprovalHistory, subject string, hash canon.Hash) error {
	run := a.key.ID
	first, approved := h.First()
	switch {
	case a.End != nil && a.End.Successor != "":
		return refusal.New(refusal.Replaced, "%s replaced the request for approval of run %s with a newer one at %s.", a.End.By, run, formatTime(a.End.At)).
			Then("Decide on run %s instead.", a.End.Successor)
	case a.End != nil:
		return refusal.New(refusal.Withdrawn, "%s withdrew the request for approval of run %s at %s.", a.End.By, run, formatTime(a.End.At)).
			Then("If the purchase is still wanted, ask for approval again.")
	case a.Offer != nil && a.Offer.Hash != "" && a.Offer.Hash != hash:
		return refusal.New(refusal.OtherPlan, "Run %s asks for approval of plan %s, and not of plan %s.", run, a.Offer.Subject, subject).
			Then("Approve plan %s, decline the run, or ask for approval of plan %s instead.", a.Offer.Subject, subject)
	case approved && first.Hash != hash:
		return refusal.New(refusal.OtherPlan, "%s has approved plan %s of run %s, so plan %s cannot be approved as well.", first.Name, first.Subject, run, subject).
			Then("Approve plan %s, or have that approval revoked first.", first.Subject)
	}
	return nil
}

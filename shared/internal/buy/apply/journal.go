// Package apply buys an accepted plan from real merchants, exactly once, and records what people bought by hand.
//
// A purchase is one durable journal. Only the worker that stored a line sends the call that the line
// announces, so any number of workers may be started, killed and started again. begin.go starts
// a purchase, worker.go runs the executor on it, and package ucp sends each payment.
// Approvals are checked first, in core/approval.
package apply

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The collections of records.
const (
	linesCollection    = "purchase-lines"
	headsCollection    = "purchase-heads"
	requestsCollection = "purchase-requests"
)

type purchaseJournal struct {
	*durable.Journal[doc.Entry, *doc.Entry]
	// unwritten means that the last entry failed to be stored, or may have.
	unwritten bool
}

func journalKey(org, run string) store.Key {
	return store.Key{Org: org, Collection: linesCollection, ID: run}
}

func (s *Store) emptyJournal(org, run string) *purchaseJournal {
	return &purchaseJournal{Journal: &durable.Journal[doc.Entry, *doc.Entry]{Records: s.Records, Key: journalKey(org, run), Name: "the purchase of run " + run}}
}

// A Cache holds the journals of purchases that are under way, so that a poll reads only their new lines.
// A finished journal is always read whole, so that damage to it shows.
type Cache = lru.Cache[store.Key, *durable.Journal[doc.Entry, *doc.Entry]]

// NewCache returns an empty Cache, which is safe for concurrent use.
func NewCache() *Cache {
	cache, _ := lru.New[store.Key, *durable.Journal[doc.Entry, *doc.Entry]](64) // It refuses only a size below 1.
	return cache
}

// readJournal returns a run's journal, which is empty if the run has not been applied.
func (s *Store) readJournal(ctx context.Context, org, run string) (*purchaseJournal, error) {
	j := s.emptyJournal(org, run)
	if s.Cache == nil {
		return j, j.Refresh(ctx)
	}
	known, cached := s.Cache.Get(j.Key)
	if cached {
		j.Journal = known.Clone()
	}
	err := j.Refresh(ctx)
	if err == nil && len(j.Entries) > 0 && !j.finished() {
		s.Cache.Add(j.Key, j.Clone())
		return j, nil
	}
	s.Cache.Remove(j.Key)
	if cached {
		j = s.emptyJournal(org, run)
		err = j.Refresh(ctx)
	}
	return j, err
}

// Append implements [executor.Journal]. The last line also takes the purchase out of the index of unfinished ones.
func (j *purchaseJournal) Append(ctx context.Context, e *doc.Entry) error {
	var writes []store.Write
	if e.Kind == doc.Finish {
		writes = []store.Write{{Record: Ref{j.Key.Org, j.Key.ID}.entry(), Delete: true}}
	}
	err := j.Journal.Append(ctx, e, nil, writes)
	j.unwritten = err != nil
	return err
}

func (j *purchaseJournal) finished() bool {
	n := len(j.Entries)
	return n > 0 && (j.Entries[n-1].Kind == doc.Finish || j.Entries[n-1].By != doc.Buyer)
}

// boughtNothing reports whether a purchase has finished with no order paid, in doubt or handed over.
func (j *purchaseJournal) boughtNothing() bool {
	if len(j.Entries) > 0 && j.Entries[0].By == merchant.Person {
		// Its orders have no receipts in the journal, so only its last settlement can say.
		return j.Entries[len(j.Entries)-1].Reason == merchant.NothingBought
	}
	outcomes := map[doc.OrderID]doc.State{}
	for i := range j.Entries {
		if e := &j.Entries[i]; e.Kind == merchant.Receipt || e.Kind == merchant.Settled {
			outcomes[e.Order] = e.State
		}
	}
	for _, outcome := range outcomes {
		if outcome != merchant.Held && outcome != merchant.Undone {
			return false
		}
	}
	return j.finished()
}

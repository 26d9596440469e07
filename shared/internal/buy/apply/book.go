// Package apply carries out an accepted plan with real merchants, exactly once.
//
// A purchase is one journal in Records, a record a line. A line is written only
// if its seq is free, and only its writer sends the call that it announces, so
// any number of workers may be started, killed and started again.
package apply

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The collections of records.
const (
	linesCollection    = "purchase-lines"
	sealsCollection    = "purchase-heads"
	requestsCollection = "purchase-requests"
)

// errOutrun means that somebody else wrote the line first.
var errOutrun = errors.New("another worker wrote this line of the journal")

// A book is a purchase's journal, as far as it has been read or written.
// After a failed Append it must be loaded again.
type book struct {
	records  store.Records
	org, run string
	lines    journal.Writer
	entries  []doc.Entry
	// unwritten means that the last of the entries failed to be stored, or may have.
	unwritten bool
}

func (b *book) key(seq int) store.Key {
	return store.Key{Org: b.org, Collection: linesCollection, ID: fmt.Sprintf("%s/%08d", b.run, seq)}
}

// load reads a run's journal, which is empty if it has not been applied.
func load(ctx context.Context, records store.Records, org, run string) (*book, error) {
	b := &book{records: records, org: org, run: run}
	b.lines.Reset()
	data, err := b.stored(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the purchase of run %s: %w", run, err)
	}
	b.entries = make([]doc.Entry, 0, bytes.Count(data, []byte{'\n'})+8)
	var reader journal.Reader
	for reader.Reset(data); ; {
		var e doc.Entry
		if err := reader.Next(&e); errors.Is(err, io.EOF) {
			return b, nil
		} else if err != nil {
			return nil, fmt.Errorf("the purchase of run %s is damaged at line %d: %w", run, len(b.entries)+1, err)
		}
		b.add(&e)
	}
}

func (b *book) stored(ctx context.Context) (data []byte, err error) {
	query, seq := store.Query{Org: b.org, Collection: linesCollection, After: b.run + "/", Limit: 64}, 0
	for query.After != "" {
		page, err := b.records.List(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, record := range page.Records {
			// A listing may miss a line that was written while it ran. The next append then fails.
			if record.Key != b.key(seq) {
				return data, nil
			}
			data, seq = append(append(data, record.Value...), '\n'), seq+1
		}
		query.After = page.Next
	}
	return data, nil
}

func (b *book) add(e *doc.Entry) []byte {
	b.entries = append(b.entries, *e)
	return b.lines.Append(e)
}

// First implements [executor.Journal].
func (b *book) First() canon.Hash { return b.lines.First() }

// Append implements [executor.Journal].
func (b *book) Append(ctx context.Context, e *doc.Entry) error { return b.commit(ctx, e, nil, nil) }

// commit writes a line, with other checks and writes. It returns nil only to the line's one writer.
func (b *book) commit(ctx context.Context, e *doc.Entry, checks []store.Check, writes []store.Write) error {
	// Two workers may write the same bytes, so only the tag tells whose line it is.
	line := store.Record{Key: b.key(len(b.entries)), Tag: rand.Text()}
	line.Value = b.add(e)
	checks = append([]store.Check{{Key: line.Key, Test: store.Absent}}, checks...)
	writes = slices.Concat(writes, b.indexWrites(e), []store.Write{{Record: line}})
	err := b.write(ctx, line, checks, writes)
	b.unwritten = err != nil
	return err
}

// write makes a commit that holds a line, and if that fails, finds out whether the line was stored all the same.
func (b *book) write(ctx context.Context, line store.Record, checks []store.Check, writes []store.Write) error {
	failure := b.records.Commit(ctx, checks, writes)
	if failure == nil {
		return nil
	}
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	switch found, err := b.records.Get(ctx, line.Key); {
	case err != nil:
		return fmt.Errorf("journal the purchase of run %s: %w", b.run, failure)
	case found.Tag != line.Tag:
		return errOutrun
	}
	return nil
}

func (b *book) finished() bool {
	n := len(b.entries)
	return n > 0 && (b.entries[n-1].Kind == doc.Finish || b.entries[n-1].By != doc.Buyer)
}

// boughtNothing reports whether a purchase has ended with nothing bought, in doubt or left to a person.
func (b *book) boughtNothing() bool {
	if len(b.entries) > 0 && b.entries[0].By == merchant.Person {
		// Its orders have no receipts in the journal, so only its last settlement can say.
		return b.entries[len(b.entries)-1].Reason == merchant.NothingBought
	}
	outcomes := map[doc.OrderID]doc.State{}
	for i := range b.entries {
		if e := &b.entries[i]; e.Kind == merchant.Receipt || e.Kind == merchant.Settled {
			outcomes[e.Order] = e.State
		}
	}
	for _, outcome := range outcomes {
		if outcome != merchant.Held && outcome != merchant.Undone {
			return false
		}
	}
	return b.finished()
}

// Package durable stores a journal in [store.Records], one record for each line, with its signed head.
//
// A line is written only if its seq is free, so of any number of writers exactly one succeeds.
// Line n of the journal with the ID "x" has the ID "x/n", with n in eight digits.
package durable

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// ErrLineTaken means that somebody else wrote the line first.
var ErrLineTaken = errors.New("another worker wrote this line of the journal")

// A Journal holds the lines that have been read or written so far. It is not safe for concurrent use.
type Journal[E any, P journal.Pointer[E]] struct {
	Records store.Records
	Key     store.Key
	// Name is what errors call the journal.
	Name    string
	Entries []E
	lines   journal.Writer
}

// LineKey returns the key of a journal's line.
func LineKey(key store.Key, seq int) store.Key {
	key.ID = fmt.Sprintf("%s/%08d", key.ID, seq)
	return key
}

// Bytes returns the lines so far.
func (j *Journal[E, P]) Bytes() []byte { return j.lines.Bytes() }

// First returns the hash of the first line.
func (j *Journal[E, P]) First() canon.Hash { return j.lines.First() }

// Head returns the hash of the last line.
func (j *Journal[E, P]) Head() canon.Hash { return j.lines.Head() }

// Unchanged returns a check that holds until the stored journal has another line.
func (j *Journal[E, P]) Unchanged() store.Check {
	return store.Check{Key: LineKey(j.Key, len(j.Entries)), Test: store.Absent}
}

// Clone returns a copy that can grow without changing j.
func (j *Journal[E, P]) Clone() *Journal[E, P] {
	clone := *j
	clone.Entries, clone.lines = slices.Clip(j.Entries), j.lines.Clone()
	return &clone
}

// Refresh reads the last line that j has, and those stored after it. If that line is
// not the stored one, as after a failed Append or a restored backup, it reads them all again.
func (j *Journal[E, P]) Refresh(ctx context.Context) error {
	lines, err := j.readFrom(ctx, max(0, len(j.Entries)-1))
	if err != nil {
		return fmt.Errorf("read %s: %w", j.Name, err)
	}
	if len(j.Entries) > 0 {
		if len(lines) == 0 || canon.Sum(lines[0]) != j.Head() {
			j.Entries, j.lines = nil, journal.Writer{}
			return j.Refresh(ctx)
		}
		lines = lines[1:]
	}
	j.Entries = slices.Grow(j.Entries, len(lines))
	for _, line := range lines {
		var e E
		if err := j.lines.Load(line, P(&e)); err != nil {
			return fmt.Errorf("%s is damaged at line %d: %w", j.Name, len(j.Entries)+1, err)
		}
		j.Entries = append(j.Entries, e)
	}
	return nil
}

func (j *Journal[E, P]) readFrom(ctx context.Context, seq int) (lines [][]byte, _ error) {
	const pageSize = 64
	query := store.Query{Org: j.Key.Org, Collection: j.Key.Collection, After: j.Key.ID + "/", Limit: pageSize}
	if seq > 0 {
		// A poll finds few new lines, and a longer page would be filled with other journals.
		query.After, query.Limit = LineKey(j.Key, seq-1).ID, 8
	}
	for query.After != "" {
		page, err := j.Records.List(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, record := range page.Records {
			// A listing may miss a line that was written while it ran. The next Append then fails.
			if record.Key != LineKey(j.Key, seq+len(lines)) {
				return lines, nil
			}
			lines = append(lines, record.Value)
		}
		query.After, query.Limit = page.Next, pageSize
	}
	return lines, nil
}

// Append stores the next line, in one commit with other checks and writes. It returns nil only to the
// line's one writer. If storing fails, e is among the Entries all the same, until the next Refresh.
func (j *Journal[E, P]) Append(ctx context.Context, e P, checks []store.Check, writes []store.Write) error {
	free := j.Unchanged()
	// Two writers may write the same bytes, so only a random tag tells whose line was stored.
	line := store.Record{Key: free.Key, Tag: rand.Text()}
	line.Value = j.lines.Append(e)
	j.Entries = append(j.Entries, *e)
	if err := j.lines.Err(); err != nil {
		return fmt.Errorf("journal %s: %w", j.Name, err)
	}
	failure := j.Records.Commit(ctx, append([]store.Check{free}, checks...), slices.Concat(writes, []store.Write{{Record: line}}))
	if failure == nil {
		return nil
	}
	// The commit may have succeeded, and only its reply been lost.
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	switch found, err := j.Records.Get(ctx, line.Key); {
	case err != nil:
		return fmt.Errorf("journal %s: %w", j.Name, failure)
	case found.Tag != line.Tag:
		return ErrLineTaken
	}
	return nil
}

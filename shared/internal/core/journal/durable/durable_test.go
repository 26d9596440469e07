package durable_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

type count struct{ N int }

func (e *count) Fields(c *journal.Codec) {
	journal.Int(c, "n", &e.N)
	c.Prev()
	c.Seq()
}

type counts = durable.Journal[count, *count]

var key = store.Key{Org: "org", Collection: "lines", ID: "j"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// written returns a journal in a new store, with a line for each number.
func written(t *testing.T, numbers ...int) *counts {
	records, err := sqlite.Open(filepath.Join(t.TempDir(), "records.db"))
	must(t, err)
	t.Cleanup(func() { must(t, records.Close()) })
	j := &counts{Records: records, Key: key, Name: "the count"}
	for _, n := range numbers {
		must(t, j.Append(t.Context(), &count{n}, nil, nil))
	}
	return j
}

func reopened(t *testing.T, j *counts) *counts {
	again := &counts{Records: j.Records, Key: j.Key}
	must(t, again.Refresh(t.Context()))
	return again
}

func TestALineHasOneWriterEvenIfAllWriteTheSameBytes(t *testing.T) {
	j := written(t, 1)
	var winners atomic.Int64
	storetest.Race(func(int) {
		if err := j.Clone().Append(t.Context(), &count{2}, nil, nil); err == nil {
			winners.Add(1)
		} else if !errors.Is(err, durable.ErrLineTaken) {
			t.Error(err)
		}
	})
	if stored := reopened(t, j); winners.Load() != 1 || len(stored.Entries) != 2 || len(j.Entries) != 1 {
		t.Errorf("%d writers stored\n%s", winners.Load(), stored.Bytes())
	}
	if _, err := j.Records.Get(t.Context(), store.Key{Org: "org", Collection: "lines", ID: "j/00000001"}); err != nil {
		t.Errorf("the line is not under its key: %v", err)
	}
}

type lossy struct {
	store.Records
	commits bool
}

func (l lossy) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if l.commits {
		_ = l.Records.Commit(ctx, checks, writes)
	}
	return errors.New("lost")
}

func TestAFailedCommitCountsOnlyIfTheLineWasStored(t *testing.T) {
	for commits, want := range map[bool][]count{true: {{1}, {2}}, false: {{1}}} {
		j := written(t, 1)
		j.Records = lossy{j.Records, commits}
		err := j.Append(t.Context(), &count{2}, nil, nil)
		if must(t, j.Refresh(t.Context())); (err == nil) != commits || !slices.Equal(j.Entries, want) {
			t.Errorf("stored is %t: got %v and %v", commits, err, j.Entries)
		}
	}
}

func TestAnUnreadableLineIsNeverStored(t *testing.T) {
	j := written(t, 1)
	if err := j.Append(t.Context(), &count{-1}, nil, nil); err == nil || len(reopened(t, j).Entries) != 1 {
		t.Errorf("got %v", err)
	}
}

func TestRefreshFollowsARestoredBackup(t *testing.T) {
	for _, numbers := range [][]int{{}, {1}, {1, 2, 9}, {1, 2, 9, 4}} {
		j, backup := written(t, 1, 2, 3), written(t, numbers...)
		j.Records = backup.Records
		if must(t, j.Refresh(t.Context())); string(j.Bytes()) != string(backup.Bytes()) {
			t.Errorf("from the backup %v, got %v", numbers, j.Entries)
		}
	}
}

func TestDamageNamesItsLine(t *testing.T) {
	j := written(t, 1, 2)
	must(t, j.Records.Commit(t.Context(), nil, []store.Write{{Record: store.Record{Key: durable.LineKey(key, 2), Value: []byte("{}")}}}))
	if err := j.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), "the count is damaged at line 3") {
		t.Errorf("got %v", err)
	}
}

func TestASignedJournalMayOnlyGrow(t *testing.T) {
	j, headKey := written(t, 1, 2), store.Key{Org: "org", Collection: "heads", ID: "j"}
	none, err := durable.ReadHead(t.Context(), j.Records, headKey)
	must(t, err)
	must(t, j.ReplaceHead(t.Context(), none, []byte("signed")))
	if _, stale := errors.AsType[*store.CheckError](j.ReplaceHead(t.Context(), none, []byte("late"))); !stale {
		t.Error("a head was replaced by somebody who had not read it")
	}
	head, err := durable.ReadHead(t.Context(), j.Records, headKey)
	if err != nil || string(head.Value) != "signed" || !j.Extends(none) || !j.Extends(head) || !written(t, 1, 2, 3).Extends(head) {
		t.Errorf("got %+v, %v", head, err)
	}
	if written(t, 1).Extends(head) || written(t, 1, 9, 3).Extends(head) {
		t.Error("a shortened or changed journal passes")
	}
}

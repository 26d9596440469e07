package evidence

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Finished run has a report. Whatever is read through it is first checked against the hashes in the run's record;
// damage is a [refusal.IncompleteEvidence].
type Finished struct {
	Run
	Report *doc.Report
	Stored []byte
	result Ending
}

var (
	errChanged = errors.New("it has changed since the report was written")
	errMissing = errors.New("it is missing")
)

func (r Run) damaged(f File, why error) error {
	return refusal.New(refusal.IncompleteEvidence, "The evidence of run %s is damaged, in %s: %v.", r.ID, f, why).
		Then("Rehearse again, or restore the evidence from a backup.")
}

// readChecked returns a range of a file, if that has the given hash.
func (r Run) readChecked(ctx context.Context, f File, at store.Range, hash canon.Hash) ([]byte, error) {
	data, err := store.ReadRange(ctx, r.Store, r.Object(f), at)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, r.damaged(f, errMissing)
	case err != nil:
		return nil, fmt.Errorf("read %s of run %s: %w", f, r.ID, err)
	case canon.Sum(data) != hash:
		return nil, r.damaged(f, errChanged)
	}
	return data, nil
}

// Open reads the report of a run that ended with the given result.
func (r Run) Open(ctx context.Context, result Ending) (*Finished, error) {
	stored, err := r.readChecked(ctx, Report, store.Range{}, result.Report)
	if err != nil {
		return nil, err
	}
	f := &Finished{Run: r, Report: new(doc.Report), Stored: stored, result: result}
	if err := canon.Decode(stored, doc.ReportFormat, f.Report); err != nil {
		return nil, r.damaged(Report, err)
	}
	return f, nil
}

// Document returns the snapshot, the plans or the conditions.
func (f *Finished) Document(ctx context.Context, file File) ([]byte, error) {
	hashes := map[File]canon.Hash{Snapshot: f.Report.SnapshotHash, Plans: f.Report.PlansHash, Conditions: f.Report.ConditionsHash}
	return f.readChecked(ctx, file, store.Range{}, hashes[file])
}

// Index returns the run's shards.
func (f *Finished) Index(ctx context.Context) ([]Entry, error) {
	data, err := f.readChecked(ctx, Indexes, store.Range{}, f.result.Index)
	if err != nil {
		return nil, err
	}
	var index Index
	if err := canon.Decode(data, IndexFormat, &index); err != nil {
		return nil, f.damaged(Indexes, err)
	}
	return index.Shards, nil
}

// Lines returns the lines of a shard's cells.
func (f *Finished) Lines(ctx context.Context, e Entry) ([]byte, error) {
	return f.readChecked(ctx, Cells, store.Range{Offset: e.Offset, Length: e.Length}, e.Lines)
}

// Journals returns the journals of the shard numbered n.
func (f *Finished) Journals(ctx context.Context, n int, e Entry) ([]byte, error) {
	return f.readChecked(ctx, Journals(n), store.Range{}, e.Journals)
}

// Cells yields the number and the line of each wanted cell, and reads only the
// shards that have one. Afterwards, *failure is set if one could not be read.
func (f *Finished) Cells(ctx context.Context, index []Entry, wanted func(cell int) bool, failure *error) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for _, e := range index {
			first := e.From
			for first < e.To && !wanted(first) {
				first++
			}
			if first == e.To {
				continue
			}
			var lines []byte
			if lines, *failure = f.Lines(ctx, e); *failure != nil {
				return
			}
			n := e.From
			for line := range bytes.Lines(lines) {
				if n >= first && wanted(n) && !yield(n, line) {
					return
				}
				n++
			}
		}
	}
}

// Journal returns the journal of a cell that was verified.
func (f *Finished) Journal(ctx context.Context, index []Entry, cell int, head canon.Hash) ([]byte, error) {
	n := slices.IndexFunc(index, func(e Entry) bool { return cell < e.To })
	file, err := f.Journals(ctx, n, index[n])
	if err != nil {
		return nil, err
	}
	for data := range journal.Split(file) {
		last := bytes.TrimSuffix(data, []byte{'\n'})
		if canon.Sum(last[bytes.LastIndexByte(last, '\n')+1:]) == head {
			return data, nil
		}
	}
	return nil, f.damaged(Journals(n), errors.New("it has no verified journal for that cell"))
}

// Audit checks that all the evidence is as it was when the report was written.
// It reads at most budget bytes of journals and cells; of the shards after
// that, it checks that the journals are there and of the right size.
func (f *Finished) Audit(ctx context.Context, budget int64) error {
	for _, file := range [...]File{Snapshot, Plans, Conditions} {
		if _, err := f.Document(ctx, file); err != nil {
			return err
		}
	}
	index, err := f.Index(ctx)
	if err != nil {
		return err
	}
	sizes, err := f.sizes(ctx, deploy.PrefixSimulate)
	if err != nil {
		return err
	}
	for n, e := range index {
		if size, ok := sizes[ShardName(n)]; !ok {
			return f.damaged(Journals(n), errMissing)
		} else if size != e.Size {
			return f.damaged(Journals(n), errChanged)
		}
		if budget -= e.Size + e.Length; budget < 0 {
			continue
		}
		if _, err := f.Lines(ctx, e); err != nil {
			return err
		}
		if err := f.hashJournals(ctx, n, e); err != nil {
			return err
		}
	}
	return nil
}

func (f *Finished) hashJournals(ctx context.Context, n int, e Entry) error {
	body, err := f.Store.Open(ctx, f.Object(Journals(n)), store.Range{})
	if err != nil {
		return err
	}
	defer body.Close()
	hasher := canon.NewHasher()
	if _, err := io.Copy(hasher, body); err != nil {
		return err
	}
	if hasher.Sum() != e.Journals {
		return f.damaged(Journals(n), errChanged)
	}
	return nil
}

package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const flightFormat = "rehearsal.runs-in-flight/1"

// An inFlightRecord lists the runs that one principal had running when they last started one, whose id is the record's tag.
// Nothing writes it when a run ends: the runs' own records say which still count, so a crash cannot leave a place taken.
type inFlightRecord struct {
	Format string   `json:"format"`
	Runs   []string `json:"runs"`
}

// Limited returns a Store that lets each principal have at most so many runs running, or any number for 0.
func (s *Store) Limited(most int) *Store { return &Store{records: s.records, most: most} }

// InFlight returns the runs that count against a principal's limit.
func (s *Store) InFlight(ctx context.Context, org, by string) ([]Run, error) {
	running, _, err := s.inFlight(ctx, org, by)
	return running, err
}

// inFlight also returns a check that fails if the principal starts another run meanwhile.
func (s *Store) inFlight(ctx context.Context, org, by string) (running []Run, same store.Check, err error) {
	if s.most == 0 {
		return nil, same, nil
	}
	key := store.Key{Org: org, Collection: "runs-in-flight", ID: string(canon.Sum([]byte(by)))}
	record, err := s.records.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, store.Check{Key: key, Test: store.Absent}, nil
	}
	if err != nil {
		return nil, same, err
	}
	var f inFlightRecord
	if err := canon.Decode(record.Value, flightFormat, &f); err != nil {
		return nil, same, fmt.Errorf("read %s: %w", key, err)
	}
	for _, id := range f.Runs {
		r, err := s.Get(ctx, org, id)
		if err != nil && !refusal.Is(err, refusal.NotFound) {
			return nil, same, err
		}
		if r.State == Running {
			running = append(running, r)
		}
	}
	return running, store.Check{Key: key, Test: store.HasTag, Tag: record.Tag}, nil
}

// CheckLimit returns a [refusal.TooManyRuns] if somebody with these runs may not start another.
func (s *Store) CheckLimit(running []Run) error {
	if s.most == 0 || len(running) < s.most {
		return nil
	}
	return refusal.New(refusal.TooManyRuns, "You have as many runs in flight as this server allows, which is %d.", s.most).
		Then("Wait for one to finish, or cancel one: %s.", strings.Join(ids(running[:min(len(running), 10)]), ", "))
}

func ids(runs []Run) (ids []string) {
	for _, r := range runs {
		ids = append(ids, r.ID)
	}
	return ids
}

// commitWithinLimit makes the commit that creates r, unless its principal has too many runs.
func (s *Store) commitWithinLimit(ctx context.Context, r Run, checks []store.Check, writes []store.Write) error {
	if s.most == 0 {
		return s.records.Commit(ctx, checks, writes)
	}
	// This repeats only when another of the principal's runs was created meanwhile, so it ends.
	for {
		running, same, err := s.inFlight(ctx, r.Org, r.By)
		if err == nil {
			err = s.CheckLimit(running)
		}
		if err != nil {
			return err
		}
		value, err := canon.Marshal(inFlightRecord{Format: flightFormat, Runs: append(ids(running), r.ID)})
		if err != nil {
			return err
		}
		err = s.records.Commit(ctx, append(checks, same), append(writes, store.Write{Record: store.Record{Key: same.Key, Tag: r.ID, Value: value}}))
		if failed, ok := errors.AsType[*store.CheckError](err); !ok || failed.Check.Key != same.Key {
			return err
		}
	}
}

package decision

import (
	"bytes"
	"context"
	"crypto/rand"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

const org, runID = "acme", "r1"

var (
	noon   = time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC)
	expiry = noon.Add(15 * time.Minute)
	runKey = store.Key{Org: org, Collection: "runs", ID: runID}
	source = store.Key{Org: org, Collection: "sources", ID: "s1"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fixture is an undecided run whose source is one record.
type fixture struct {
	*testing.T
	decisions   *Store
	records     *storetest.FaultyRecords
	clock       *storetest.Clock
	comparisons atomic.Int32
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, clock: storetest.NewClock(noon)}
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "records.db"), sqlite.WithClock(f.clock.Now))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	f.records = &storetest.FaultyRecords{Records: db}
	f.decisions = NewStore(f.records, f.clock.Now)
	f.save(store.Record{Key: runKey, Expires: expiry})
	f.revise("as rehearsed")
	return f
}

// save writes a record, out of reach of the faults.
func (f *fixture) save(record store.Record) {
	must(f.T, f.records.Records.Commit(f.Context(), nil, []store.Write{{Record: record}}))
}

// revise gives the source a new revision, which is harmless if it is still "as rehearsed".
func (f *fixture) revise(content string) {
	f.save(store.Record{Key: source, Tag: rand.Text(), Value: []byte(content)})
}

// acceptance returns a acceptance whose document, like a signed one, never repeats.
func (f *fixture) acceptance(plan string) Acceptance {
	return Acceptance{
		Org: org, Run: runID, Subject: plan, Hash: "hash", By: "u1", Name: "Shopper", ExpiryKey: runKey, Expires: expiry,
		Compare: func(ctx context.Context) ([]store.Check, error) {
			f.comparisons.Add(1)
			record, err := f.records.Get(ctx, source)
			if err == nil && string(record.Value) != "as rehearsed" {
				return nil, refusal.New(refusal.SourceChanged, "It is %s.", record.Value).Then("Rehearse again.")
			}
			return []store.Check{{Key: source, Test: store.HasTag, Tag: record.Tag}}, err
		},
		Issue: func(_ context.Context, approvals []Approval) ([]byte, error) {
			return []byte(approvals[0].Name + rand.Text()), nil
		},
	}
}

// accept requires m to be accepted, and the answer to be what is stored.
func (f *fixture) accept(m Acceptance) (Decision, []byte) {
	f.Helper()
	decided, document, err := f.decisions.Accept(f.Context(), m)
	must(f.T, err)
	f.wantStored(decided)
	if stored, err := f.decisions.Document(f.Context(), decided); err != nil || !bytes.Equal(stored, document) {
		f.Errorf("the stored document is not the one returned (error %v)", err)
	}
	return decided, document
}

func (f *fixture) decline(reason string) (Decision, error) {
	return f.decisions.Decline(f.Context(), org, runID, "u2", "Colleague", reason)
}

func (f *fixture) wantStored(want Decision) {
	f.Helper()
	if got, found, err := f.decisions.Get(f.Context(), org, runID); !found || !reflect.DeepEqual(got, want) {
		f.Errorf("Get = %+v, %v; want %+v", got, err, want)
	}
}

func (f *fixture) wantNothingWritten() {
	f.Helper()
	for _, k := range []store.Key{key(org, runID), partKey(org, runID, 0)} {
		page, err := f.records.List(f.Context(), store.Query{Org: org, Collection: k.Collection, Limit: 1})
		if err != nil || len(page.Records) > 0 {
			f.Errorf("%s has records (error %v)", k.Collection, err)
		}
	}
}

func (f *fixture) wantRefusal(err error, code refusal.Code, saying string) {
	f.Helper()
	if e := refusal.As(err); e == nil || e.Code != code || e.Remedy == "" || !strings.Contains(e.Message, saying) {
		f.Errorf("error is %v, want %s saying %q, with a remedy", err, code, saying)
	}
}

func issuing(document []byte) func(context.Context, []Approval) ([]byte, error) {
	return func(context.Context, []Approval) ([]byte, error) { return document, nil }
}

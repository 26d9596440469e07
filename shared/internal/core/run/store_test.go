package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

var noon = time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shortPages cuts every page short, as a store is free to do.
type shortPages struct{ store.Records }

func (s shortPages) List(ctx context.Context, q store.Query) (store.Page, error) {
	q.Limit = min(q.Limit, 2)
	return s.Records.List(ctx, q)
}

func newStore(t *testing.T) (*Store, *storetest.FaultyRecords) {
	t.Helper()
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "records.db"))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	records := &storetest.FaultyRecords{Records: shortPages{db}}
	return NewStore(records), records
}

// draft returns a run created n seconds after noon.
func draft(org string, n int) Run {
	at := noon.Add(time.Duration(n) * time.Second)
	return Run{
		Org: org, ID: NewID(at), Kind: "buy", By: "shopper", Created: at, Expires: at.Add(time.Hour),
		Input: jsontext.Value(`{"n":9007199254740993}`),
	}
}

func create(t *testing.T, l *Store, r Run, once Idempotency) Run {
	t.Helper()
	stored, created, err := l.Create(t.Context(), r, once)
	if err != nil || !created {
		t.Fatalf("Create: created is %v, error %v", created, err)
	}
	return stored
}

func wantRefusal(t *testing.T, err error, code refusal.Code) {
	t.Helper()
	if !refusal.Is(err, code) || refusal.As(err).Remedy == "" {
		t.Errorf("error is %v, want %s with a remedy", err, code)
	}
}

func wantStored(t *testing.T, l *Store, want Run) {
	t.Helper()
	if got, err := l.Get(t.Context(), want.Org, want.ID); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Get = %+v, %v; want %+v", got, err, want)
	}
	record, err := l.records.Get(t.Context(), Key(want.Org, want.ID))
	if err != nil || record.Tag != string(want.State) || !record.Expires.Equal(want.Expires) {
		t.Errorf("the record has tag %q and expiry %v (error %v)", record.Tag, record.Expires, err)
	}
}

func wantUnfinished(t *testing.T, l *Store, want ...Run) {
	t.Helper()
	if got, err := l.Unfinished(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Unfinished = %+v, %v; want %+v", got, err, want)
	}
}

func TestCreate(t *testing.T) {
	l, _ := newStore(t)
	want := draft("acme", 0)
	create(t, l, want, Idempotency{})
	want.Format, want.State = Format, Running
	wantStored(t, l, want)

	if _, created, err := l.Create(t.Context(), want, Idempotency{}); created || err != nil {
		t.Errorf("the same run again: created is %v, error %v", created, err)
	}
	clash := want
	clash.By = "colleague"
	if _, _, err := l.Create(t.Context(), clash, Idempotency{}); err == nil {
		t.Error("a second run was given the first one's id")
	}
	wantStored(t, l, want)

	for _, missing := range [][2]string{{"other", want.ID}, {"acme", NewID(noon)}, {"acme", ""}, {"acme", "\xff"}} {
		_, err := l.Get(t.Context(), missing[0], missing[1])
		wantRefusal(t, err, refusal.NotFound)
	}
	huge := draft("acme", 1)
	huge.Title = strings.Repeat("x", store.MaxValueBytes)
	_, _, err := l.Create(t.Context(), huge, Idempotency{})
	wantRefusal(t, err, refusal.LimitExceeded)
}

func TestIdempotency(t *testing.T) {
	l, _ := newStore(t)
	once := Idempotency{Key: "key", Fingerprint: "tent"}
	if _, found, err := l.Recall(t.Context(), "acme", "shopper", once); found || err != nil {
		t.Errorf("an unused key: found is %v, error %v", found, err)
	}
	var (
		runs    [storetest.Racers]Run
		created [storetest.Racers]bool
	)
	storetest.Race(func(i int) {
		var err error
		if runs[i], created[i], err = l.Create(t.Context(), draft("acme", i), once); err != nil {
			t.Error(err)
		}
	})
	first, _, err := l.Recall(t.Context(), "acme", "shopper", once)
	must(t, err)
	for i, r := range runs {
		if won := first.Created.Equal(draft("acme", i).Created); r.ID != first.ID || created[i] != won {
			t.Errorf("racer %d got run %s, created %v; the key has run %s", i, r.ID, created[i], first.ID)
		}
	}
	_, _, err = l.Create(t.Context(), draft("acme", 0), Idempotency{Key: "key", Fingerprint: "canoe"})
	wantRefusal(t, err, refusal.KeyReused)
	wantUnfinished(t, l, first)

	create(t, l, draft("other", 0), once)
	for by, key := range map[string]string{"colleague": "key", "adak": "ey"} {
		r := draft("acme", 0)
		r.By = by
		create(t, l, r, Idempotency{Key: key, Fingerprint: "tent"})
	}
}

func TestList(t *testing.T) {
	l, _ := newStore(t)
	var all, newest []Run
	for n := range 12 {
		r := create(t, l, draft([]string{"acme", "other"}[n%2], n), Idempotency{})
		if all = append(all, r); r.Org == "acme" {
			newest = slices.Insert(newest, 0, r)
		}
	}
	wantUnfinished(t, l, all...)

	page, next, err := l.List(t.Context(), "acme", "", 5)
	if err != nil || !reflect.DeepEqual(page, newest[:5]) {
		t.Errorf("first page = %+v, %v", page, err)
	}
	page, next, err = l.List(t.Context(), "acme", next, 0)
	if err != nil || !reflect.DeepEqual(page, newest[5:]) || next != "" {
		t.Errorf("last page = %+v, %q, %v", page, next, err)
	}
	_, _, err = l.List(t.Context(), "acme", "nonsense", 5)
	wantRefusal(t, err, refusal.InvalidInput)
}

func TestFirstEndingWins(t *testing.T) {
	l, records := newStore(t)
	r := create(t, l, draft("acme", 0), Idempotency{})
	var endings [storetest.Racers]Run
	storetest.Race(func(i int) {
		var err error
		if i%2 == 0 {
			endings[i], err = l.Complete(t.Context(), r.Org, r.ID, noon, noon.Add(time.Minute), fmt.Appendf(nil, "%d", i))
		} else {
			endings[i], err = l.Fail(t.Context(), r.Org, r.ID, noon, refusal.New(refusal.RunFailed, "Task %d failed.", i))
		}
		if err != nil {
			t.Error(err)
		}
	})
	for _, ending := range endings {
		wantStored(t, l, ending)
	}
	page, err := records.List(t.Context(), store.Query{Org: indexOrg, Collection: indexCollection, Limit: 1})
	if err != nil || len(page.Records) > 0 {
		t.Errorf("the index holds %+v (error %v)", page.Records, err)
	}
}

func TestComplete(t *testing.T) {
	l, _ := newStore(t)
	for _, expires := range []time.Time{{}, noon.Add(time.Minute)} {
		want := create(t, l, draft("acme", 0), Idempotency{})
		want.State, want.Ended, want.Result = Complete, noon, jsontext.Value(`{}`)
		if !expires.IsZero() {
			want.Expires = expires
		}
		_, err := l.Complete(t.Context(), want.Org, want.ID, noon, expires, want.Result)
		must(t, err)
		wantStored(t, l, want)
	}
}

func TestAnyReasonEndsARun(t *testing.T) {
	l, _ := newStore(t)
	for _, why := range []*refusal.Error{
		nil,
		refusal.New(refusal.InvalidInput, "No offer matches %s.", "caf\xe9"),
		refusal.New(refusal.RunFailed, "%s", strings.Repeat("x", store.MaxValueBytes)),
	} {
		r := create(t, l, draft("acme", 0), Idempotency{})
		r, err := l.Fail(t.Context(), r.Org, r.ID, noon, why)
		if err != nil || r.State != Failed || r.Failure.Message == "" {
			t.Errorf("state is %q, error %v", r.State, err)
		}
	}
}

func TestLostCommits(t *testing.T) {
	for _, once := range []Idempotency{{}, {Key: "key"}} {
		l, records := newStore(t)
		r := draft("acme", 0)
		records.FailNext(storetest.LoseRequest, storetest.LoseReply, storetest.LoseRequest, storetest.LoseReply)

		if _, _, err := l.Create(t.Context(), r, once); !errors.Is(err, storetest.ErrFault) {
			t.Errorf("create, lost request: error is %v", err)
		}
		wantUnfinished(t, l)
		r = create(t, l, r, once)

		if _, err := l.Complete(t.Context(), r.Org, r.ID, noon, noon, nil); !errors.Is(err, storetest.ErrFault) {
			t.Errorf("complete, lost request: error is %v", err)
		}
		wantUnfinished(t, l, r)
		if r, err := l.Complete(t.Context(), r.Org, r.ID, noon, noon, nil); err != nil || r.State != Complete {
			t.Errorf("complete, lost reply: state is %q, error %v", r.State, err)
		}
		wantUnfinished(t, l)
	}
}

func TestNewerFormat(t *testing.T) {
	l, records := newStore(t)
	newer := store.Record{Key: Key("acme", NewID(noon)), Value: []byte(`{"format":"rehearsal.run/2"}`)}
	must(t, records.Commit(t.Context(), nil, []store.Write{{Record: newer}}))
	if _, err := l.Get(t.Context(), newer.Org, newer.ID); !errors.As(err, new(*canon.FormatError)) {
		t.Errorf("error is %v, want a format error", err)
	}
}

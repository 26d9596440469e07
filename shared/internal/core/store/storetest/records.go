package storetest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Records checks a back end against [store.Records].
// Each call of open must return an empty store whose clock is now.
func Records(t *testing.T, open func(t *testing.T, now func() time.Time) store.Records) {
	for _, c := range []struct {
		name string
		test func(*testing.T, store.Records)
	}{
		{"RoundTrip", recordsRoundTrip},
		{"Apart", recordsApart},
		{"Paging", recordsPaging},
		{"LargePages", recordsLargePages},
		{"Checks", recordsChecks},
		{"FirstFailure", recordsFirstFailure},
		{"CheckedAndWritten", recordsCheckedAndWritten},
		{"Limits", recordsLimits},
		{"Malformed", recordsMalformed},
		{"RaceToCreate", recordsRaceToCreate},
		{"RaceToCount", recordsRaceToCount},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, open(t, NewClock(epoch).Now)) })
	}
	t.Run("Expiry", func(t *testing.T) {
		clock := NewClock(epoch)
		recordsExpiry(t, open(t, clock.Now), clock)
	})
}

var epoch = time.Date(2027, 6, 9, 12, 0, 0, 0, time.UTC)

func key(id string) store.Key { return store.Key{Org: "acme", Collection: "things", ID: id} }

func tagged(id, tag string) store.Write {
	return store.Write{Record: store.Record{Key: key(id), Tag: tag}}
}

func sized(id string, size int) store.Write {
	return store.Write{Record: store.Record{Key: key(id), Value: make([]byte, size)}}
}

func save(t *testing.T, r store.Records, writes ...store.Write) {
	t.Helper()
	must(t, r.Commit(t.Context(), nil, writes))
}

func sameRecord(a, b store.Record) bool {
	return a.Key == b.Key && a.Tag == b.Tag && a.Expires.Equal(b.Expires) && bytes.Equal(a.Value, b.Value)
}

func wantRecord(t *testing.T, r store.Records, want store.Record) {
	t.Helper()
	if got, err := r.Get(t.Context(), want.Key); err != nil || !sameRecord(got, want) {
		t.Errorf("Get(%s) = %+v, %v; want %+v", want.Key, got, err, want)
	}
}

func wantAbsent(t *testing.T, r store.Records, k store.Key) {
	t.Helper()
	_, err := r.Get(t.Context(), k)
	wantError(t, "get "+k.String(), err, store.ErrNotFound)
}

func listAll(t *testing.T, r store.Records, q store.Query) []store.Record {
	t.Helper()
	var all []store.Record
	for {
		page, err := r.List(t.Context(), q)
		must(t, err)
		if len(page.Records) > q.Limit || page.Next != "" && page.Next == q.After {
			t.Fatalf("List(%+v) has %d records, and next %q", q, len(page.Records), page.Next)
		}
		all = append(all, page.Records...)
		if q.After = page.Next; q.After == "" {
			return all
		}
	}
}

func wantIDs(t *testing.T, r store.Records, q store.Query, want []string) {
	t.Helper()
	q.Org, q.Collection = key("").Org, key("").Collection
	var got []string
	for _, record := range listAll(t, r, q) {
		got = append(got, record.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("pages of %+v hold %q, want %q", q, got, want)
	}
}

func recordsRoundTrip(t *testing.T, r store.Records) {
	wantAbsent(t, r, key("a"))
	full := store.Record{Key: key("a"), Tag: "v1", Expires: epoch.Add(1500 * time.Microsecond), Value: []byte("\x00\xff")}
	save(t, r, store.Write{Record: full})
	full.Expires = epoch.Add(time.Millisecond)
	wantRecord(t, r, full)

	bare := store.Record{Key: key("a")}
	save(t, r, store.Write{Record: bare})
	wantRecord(t, r, bare)

	for range 2 {
		save(t, r, store.Write{Record: bare, Delete: true})
		wantAbsent(t, r, key("a"))
	}
	must(t, r.Commit(t.Context(), nil, nil))
}

func recordsApart(t *testing.T, r store.Records) {
	var records []store.Record
	for i, k := range []store.Key{
		{Org: "a", Collection: "b", ID: "c/d"},
		{Org: "A", Collection: "b", ID: "c/d"},
		{Org: "a2", Collection: "b", ID: "c/d"},
		{Org: "a", Collection: "b/c", ID: "d"},
		{Org: "a#b", Collection: "c", ID: "d"},
		{Org: "a", Collection: "b#c", ID: "d"},
	} {
		record := store.Record{Key: k, Tag: fmt.Sprint(i), Expires: epoch, Value: []byte(k.Org)}
		must(t, r.Commit(t.Context(), []store.Check{{Key: k, Test: store.Absent}}, []store.Write{{Record: record}}))
		records = append(records, record)
	}
	for _, want := range records {
		wantRecord(t, r, want)
		got := listAll(t, r, store.Query{Org: want.Org, Collection: want.Collection, Limit: 10})
		if len(got) != 1 || !sameRecord(got[0], want) {
			t.Errorf("the collection of %s holds %+v", want.Key, got)
		}
	}
}

func recordsPaging(t *testing.T, r store.Records) {
	wantIDs(t, r, store.Query{Limit: 1}, nil)
	// The last two are in the other order in UTF-16.
	up := []string{"10", "9", "B", "a", "a\x00b", "a/b", "ab", "é", "\uff5e", "\U0001f3d5"}
	down := slices.Clone(up)
	slices.Reverse(down)
	for _, id := range down {
		save(t, r, tagged(id, ""))
	}
	for _, limit := range []int{1, 3, 5, len(up), len(up) + 1, math.MaxInt} {
		wantIDs(t, r, store.Query{Limit: limit}, up)
		wantIDs(t, r, store.Query{Limit: limit, Descending: true}, down)
	}
	for i := range up {
		wantIDs(t, r, store.Query{Limit: 2, After: up[i]}, up[i+1:])
		wantIDs(t, r, store.Query{Limit: 2, After: down[i], Descending: true}, down[i+1:])
	}
	// No record has this ID.
	wantIDs(t, r, store.Query{Limit: 2, After: "C"}, up[3:])
	wantIDs(t, r, store.Query{Limit: 2, After: "C", Descending: true}, down[7:])
}

// recordsLargePages lists more bytes than a back end puts in one page.
func recordsLargePages(t *testing.T, r store.Records) {
	ids := strings.Split("abcdefghijklmn", "")
	for _, id := range ids {
		save(t, r, sized(id, store.MaxValueBytes))
	}
	wantIDs(t, r, store.Query{Limit: 100}, ids)
}

func recordsLimits(t *testing.T, r store.Records) {
	tooLarge := func(what string, checks []store.Check, writes ...store.Write) {
		wantError(t, what, r.Commit(t.Context(), checks, writes), store.ErrTooLarge)
		wantAbsent(t, r, writes[0].Key)
	}
	tooLarge("value", nil, sized("big", store.MaxValueBytes+1))

	var full []store.Write
	for left := store.MaxCommitBytes; left > 0; left -= store.MaxValueBytes {
		full = append(full, sized(fmt.Sprint("part", left), min(left, store.MaxValueBytes)))
	}
	tooLarge("bytes", nil, append(full, sized("one more", 1))...)
	save(t, r, full...)

	// A key that is both checked and written counts once.
	var (
		checks []store.Check
		writes []store.Write
	)
	for i := range store.MaxCommitKeys {
		writes = append(writes, tagged(fmt.Sprint(i), ""))
		checks = append(checks, store.Check{Key: writes[i].Key, Test: store.Absent})
	}
	tooLarge("keys written", checks, append(writes, tagged("one more", ""))...)
	tooLarge("keys checked", append(checks, store.Check{Key: key("one more"), Test: store.Absent}), writes...)
	must(t, r.Commit(t.Context(), checks, writes))
}

func recordsMalformed(t *testing.T, r store.Records) {
	ctx := t.Context()
	errs := map[string]error{
		"checked twice": r.Commit(ctx, []store.Check{absent("a"), absent("a")}, nil),
		"written twice": r.Commit(ctx, nil, []store.Write{tagged("a", "1"), tagged("a", "2")}),
		"no test":       r.Commit(ctx, []store.Check{{Key: key("a")}}, nil),
		"long tag":      r.Commit(ctx, nil, []store.Write{tagged("a", strings.Repeat("x", 2000))}),
	}
	_, errs["no limit"] = r.List(ctx, store.Query{Org: "acme", Collection: "things"})
	_, errs["query with no organisation"] = r.List(ctx, store.Query{Collection: "things", Limit: 1})
	for i, k := range []store.Key{
		{Collection: "things", ID: "a"}, {Org: "acme", ID: "a"}, {Org: "a/b", Collection: "things", ID: "a"},
		key(""), key("\xff"), key(strings.Repeat("x", 2000)),
	} {
		_, errs[fmt.Sprint("get key ", i)] = r.Get(ctx, k)
		errs[fmt.Sprint("check key ", i)] = r.Commit(ctx, []store.Check{{Key: k, Test: store.Absent}}, nil)
		errs[fmt.Sprint("write key ", i)] = r.Commit(ctx, nil, []store.Write{tagged("a", ""), {Record: store.Record{Key: k}}})
	}
	for what, err := range errs {
		wantError(t, what, err, store.ErrInvalid)
	}
	wantAbsent(t, r, key("a"))
}

package decision

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

func TestAcceptanceIsFinal(t *testing.T) {
	f := newFixture(t)
	decided, document := f.accept(f.acceptance("B"))
	want := Decision{
		Format: Format, Org: org, Run: runID, Outcome: Accepted, Subject: "B", Hash: "hash",
		Approvals: []Approval{{By: "u1", Name: "Shopper", At: noon, Subject: "B", Hash: "hash", Roles: []string{}, Permissions: []string{}}}, By: "u1", Name: "Shopper", At: noon,
		Document: canon.Sum(document), Parts: 1,
	}
	if !reflect.DeepEqual(decided, want) {
		t.Errorf("decision is %+v, want %+v", decided, want)
	}

	f.clock.Set(expiry.Add(time.Hour))
	f.revise("dearer")
	if _, again := f.accept(f.acceptance("B")); !bytes.Equal(again, document) || f.comparisons.Load() != 1 {
		t.Errorf("accepting again gave %q after %d comparisons, want %q after 1", again, f.comparisons.Load(), document)
	}

	const said = "Shopper accepted plan B at 2027-06-09 12:00:00 UTC"
	otherHash := f.acceptance("B")
	otherHash.Hash = "other"
	for _, m := range []Acceptance{f.acceptance("A"), otherHash} {
		_, _, err := f.decisions.Accept(t.Context(), m)
		f.wantRefusal(err, refusal.AlreadyDecided, said)
	}
	_, err := f.decline("")
	f.wantRefusal(err, refusal.AlreadyDecided, said)
	f.wantStored(want)

	if _, found, err := f.decisions.Get(t.Context(), "other", runID); found || err != nil {
		t.Errorf("another organisation: found is %v, error %v", found, err)
	}
}

func TestDeclineIsFinal(t *testing.T) {
	f := newFixture(t)
	f.clock.Set(expiry)
	_, err := f.decline(strings.Repeat("x", store.MaxValueBytes))
	f.wantRefusal(err, refusal.LimitExceeded, "limit")
	f.wantNothingWritten()

	decided, err := f.decline("Too dear.")
	if err != nil || decided.Outcome != Declined || decided.Reason != "Too dear." {
		t.Fatalf("Decline = %+v, %v", decided, err)
	}
	const said = "Colleague declined it at 2027-06-09 12:15:00 UTC"
	_, err = f.decline("Too dear.")
	f.wantRefusal(err, refusal.AlreadyDecided, said)
	_, _, err = f.decisions.Accept(t.Context(), f.acceptance("B"))
	f.wantRefusal(err, refusal.AlreadyDecided, said)
	_, err = f.decisions.Document(t.Context(), decided)
	f.wantRefusal(err, refusal.NoBrief, "no brief")
	f.wantStored(decided)
}

func TestRefusalsWriteNothing(t *testing.T) {
	for _, c := range []struct {
		name    string
		code    refusal.Code
		saying  string
		arrange func(*fixture, *Acceptance)
	}{
		{"expired", refusal.Expired, "12:15:00 UTC", func(f *fixture, m *Acceptance) {
			f.clock.Set(expiry)
			m.Compare = nil
		}},
		{"expired between check and commit", refusal.Expired, "12:15:00 UTC", func(f *fixture, _ *Acceptance) {
			f.records.BeforeNext(func() { f.clock.Set(expiry) })
		}},
		{"plan expired before its run, during the last look", refusal.Expired, "12:01:00 UTC", func(f *fixture, m *Acceptance) {
			m.Expires = noon.Add(time.Minute)
			m.Confirm = func(context.Context) (bool, error) { f.clock.Set(m.Expires); return true, nil }
		}},
		{"no run", refusal.NotFound, "no run", func(_ *fixture, m *Acceptance) { m.ExpiryKey.ID = "other" }},
		{"changed", refusal.SourceChanged, "dearer", func(f *fixture, _ *Acceptance) { f.revise("dearer") }},
		{"changed between compare and commit", refusal.SourceChanged, "dearer", func(f *fixture, _ *Acceptance) {
			f.records.BeforeNext(func() { f.revise("dearer") })
		}},
		{"guard never holds", refusal.SourceChanged, "5 times", func(f *fixture, _ *Acceptance) {
			for range maxComparisons {
				f.records.BeforeNext(func() { f.revise("as rehearsed") })
			}
		}},
		{"never confirmed", refusal.SourceChanged, "5 times", func(_ *fixture, m *Acceptance) {
			m.Confirm = func(context.Context) (bool, error) { return false, nil }
		}},
		{"too large", refusal.LimitExceeded, "3 MiB", func(_ *fixture, m *Acceptance) {
			m.Issue = issuing(make([]byte, store.MaxCommitBytes))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			m := f.acceptance("B")
			c.arrange(f, &m)
			_, _, err := f.decisions.Accept(t.Context(), m)
			f.wantRefusal(err, c.code, c.saying)
			f.wantNothingWritten()
		})
	}
}

func TestHarmlessMoveIsComparedAgain(t *testing.T) {
	f := newFixture(t)
	m := f.acceptance("B")
	m.Confirm = func(context.Context) (bool, error) { return f.comparisons.Load() > 1, nil }
	f.records.BeforeNext(func() { f.revise("as rehearsed") })
	f.accept(m)
	if n := f.comparisons.Load(); n != 3 {
		t.Errorf("compared %d times, want 3", n)
	}
}

func TestRepeatedGuard(t *testing.T) {
	f := newFixture(t)
	m := f.acceptance("B")
	m.Compare = func(ctx context.Context) ([]store.Check, error) {
		guards, err := f.acceptance("B").Compare(ctx)
		return append(guards, guards...), err
	}
	f.accept(m)
}

func TestRivalOutranksRefusal(t *testing.T) {
	f := newFixture(t)
	var want []byte
	m := f.acceptance("B")
	m.Compare = func(ctx context.Context) ([]store.Check, error) {
		_, want = f.accept(f.acceptance("B"))
		f.revise("dearer")
		return f.acceptance("B").Compare(ctx)
	}
	if _, got := f.accept(m); !bytes.Equal(got, want) {
		t.Errorf("document is %q, want the rival's %q", got, want)
	}
}

func TestRace(t *testing.T) {
	for _, acts := range [][]string{{"B"}, {"decline"}, {"A", "B"}, {"A", "decline", "B"}} {
		t.Run(strings.Join(acts, ","), func(t *testing.T) {
			f := newFixture(t)
			var (
				documents [storetest.Racers][]byte
				errs      [storetest.Racers]error
			)
			storetest.Race(func(i int) {
				if act := acts[i%len(acts)]; act == "decline" {
					_, errs[i] = f.decline("")
				} else {
					_, documents[i], errs[i] = f.decisions.Accept(t.Context(), f.acceptance(act))
				}
			})
			decided, _, err := f.decisions.Get(t.Context(), org, runID)
			must(t, err)
			declines := 0
			for i, err := range errs {
				switch act := acts[i%len(acts)]; {
				case act == decided.Subject:
					if err != nil || canon.Sum(documents[i]) != decided.Document {
						t.Errorf("racer %d got another document (error %v)", i, err)
					}
				case act == "decline" && decided.Outcome == Declined && err == nil:
					declines++
				default:
					f.wantRefusal(err, refusal.AlreadyDecided, decided.Name)
				}
			}
			if decided.Outcome != Accepted && declines != 1 {
				t.Errorf("%d declines succeeded", declines)
			}
		})
	}
}

func TestLostCommits(t *testing.T) {
	for name, decide := range map[string]func(*fixture) (Decision, error){
		"decline": func(f *fixture) (Decision, error) { return f.decline("") },
		"accept": func(f *fixture) (Decision, error) {
			decided, _, err := f.decisions.Accept(f.Context(), f.acceptance("B"))
			return decided, err
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.records.FailNext(storetest.LoseRequest, storetest.LoseReply)
			if _, err := decide(f); !errors.Is(err, storetest.ErrFault) {
				t.Errorf("lost request: error is %v", err)
			}
			f.wantNothingWritten()
			decided, err := decide(f)
			must(t, err)
			f.wantStored(decided)

			f.records.FailNext(storetest.LoseReply)
			_, err = f.decline("")
			f.wantRefusal(err, refusal.AlreadyDecided, decided.Name)
		})
	}
}

func TestLargeDocument(t *testing.T) {
	for size, parts := range map[int]int{store.MaxValueBytes: 1, store.MaxValueBytes + 1: 2, store.MaxCommitBytes - 1000: 9} {
		f := newFixture(t)
		want := make([]byte, size)
		_, _ = rand.Read(want)
		m := f.acceptance("B")
		m.Issue = issuing(want)
		decided, got := f.accept(m)
		if !bytes.Equal(got, want) || decided.Parts != parts {
			t.Errorf("%d bytes came back as %d, in %d parts", size, len(got), decided.Parts)
		}
		f.save(store.Record{Key: partKey(org, runID, parts-1), Value: []byte("other bytes")})
		if _, _, err := f.decisions.Accept(t.Context(), m); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("a damaged part: error is %v", err)
		}
	}
}

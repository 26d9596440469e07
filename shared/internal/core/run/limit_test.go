package run

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

func TestLimitIsExactUnderRaces(t *testing.T) {
	unlimited, _ := newStore(t)
	l := unlimited.Limited(3)
	race := func(want int32) {
		t.Helper()
		var made atomic.Int32
		storetest.Race(func(i int) {
			if _, created, err := l.Create(t.Context(), draft("acme", i), Idempotency{}); created {
				made.Add(1)
			} else {
				wantRefusal(t, err, refusal.TooManyRuns)
			}
		})
		if made.Load() != want {
			t.Fatalf("%d runs were created, want %d", made.Load(), want)
		}
	}
	race(3)
	race(0)

	// The tasks that end a run know of no limit.
	running, err := l.InFlight(t.Context(), "acme", "shopper")
	must(t, err)
	_, err = unlimited.Complete(t.Context(), "acme", running[0].ID, noon, noon, nil)
	must(t, err)
	_, err = unlimited.Fail(t.Context(), "acme", running[1].ID, noon, nil)
	must(t, err)
	race(2)

	bobs := draft("acme", 0)
	bobs.By = "colleague"
	create(t, l, bobs, Idempotency{})
	create(t, l, draft("other", 0), Idempotency{})
}

func TestRepeatsTakeNoPlace(t *testing.T) {
	l, _ := newStore(t)
	l = l.Limited(1)
	var made atomic.Int32
	storetest.Race(func(i int) {
		_, created, err := l.Create(t.Context(), draft("acme", i), Idempotency{Key: "key"})
		if err != nil {
			t.Error(err)
		} else if created {
			made.Add(1)
		}
	})
	if made.Load() != 1 {
		t.Errorf("%d runs were created", made.Load())
	}
}

func TestLostCommitsTakeOnePlace(t *testing.T) {
	l, records := newStore(t)
	l = l.Limited(2)
	records.FailNext(storetest.LoseRequest, storetest.LoseReply)
	if _, _, err := l.Create(t.Context(), draft("acme", 0), Idempotency{}); !errors.Is(err, storetest.ErrFault) {
		t.Errorf("a lost request: error is %v", err)
	}
	create(t, l, draft("acme", 1), Idempotency{})
	create(t, l, draft("acme", 2), Idempotency{})
	_, _, err := l.Create(t.Context(), draft("acme", 3), Idempotency{})
	wantRefusal(t, err, refusal.TooManyRuns)
}

package home

import (
	"context"
	"runtime"
	"slices"
	"sync"
)

// A size is a class of runs. Each class has its own slots, so no run waits behind a larger one.
type size int

const (
	small size = iota
	medium
	large
)

// sizeOf classes a run by the bytes of its snapshot, which predict the work of
// planning, and by its shards, which are 0 until it has been planned.
func sizeOf(snapshotBytes int64, shards int) size {
	switch {
	case snapshotBytes > 8<<20 || shards > 40:
		return large
	case snapshotBytes > 256<<10 || shards > 4:
		return medium
	}
	return small
}

// slots returns how many runs of a size may work at once. One that has many shards uses every core.
func (s size) slots() int {
	if s == small {
		return 2 * runtime.GOMAXPROCS(0)
	}
	return 2
}

// A turn is a run's entry in the queue, first waiting and then working.
type turn struct {
	size size
	// suspect is true of a run that was in flight at a crash.
	suspect bool
	// granted is closed once the run may work.
	granted chan struct{}
}

// A queue decides which runs work, in the order of their arrival within each size.
//
// A run that is in flight at two crashes is failed. So that it is not blamed for another's crash, suspects work one at a time,
// smallest first, and no run of a larger size begins until they are done.
type queue struct {
	mu               sync.Mutex
	waiting, working []*turn
	holds            int
}

// join adds a run to the queue. The caller must call leave.
func (q *queue) join(s size, suspect bool) *turn {
	t := &turn{size: s, suspect: suspect, granted: make(chan struct{})}
	q.change(func() { q.waiting = append(q.waiting, t) })
	return t
}

// leave gives up a turn, whether or not it has come.
func (q *queue) leave(t *turn) {
	same := func(other *turn) bool { return other == t }
	q.change(func() {
		q.waiting = slices.DeleteFunc(q.waiting, same)
		q.working = slices.DeleteFunc(q.working, same)
	})
}

// hold grants no turn until release is called, so that all the runs which join meanwhile are put in order together.
func (q *queue) hold() (release func()) {
	q.change(func() { q.holds++ })
	return func() { q.change(func() { q.holds-- }) }
}

// change edits the queue, and then grants every turn that has come.
func (q *queue) change(edit func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	edit()
	if q.holds > 0 {
		return
	}
	smallestSuspect := large
	for _, t := range slices.Concat(q.waiting, q.working) {
		if t.suspect {
			smallestSuspect = min(smallestSuspect, t.size)
		}
	}
	var still []*turn
	for _, t := range q.waiting {
		if t.size <= smallestSuspect && q.hasSlot(t) {
			q.working = append(q.working, t)
			close(t.granted)
		} else {
			still = append(still, t)
		}
	}
	q.waiting = still
}

func (q *queue) hasSlot(t *turn) bool {
	taken := 0
	for _, other := range q.working {
		if other.suspect && t.suspect {
			return false
		}
		if other.size == t.size {
			taken++
		}
	}
	return taken < t.size.slots()
}

func (t *turn) await(ctx context.Context) {
	select {
	case <-t.granted:
	case <-ctx.Done():
	}
}

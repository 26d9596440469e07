package home

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTurnsUnderRandomArrivals(t *testing.T) {
	for seed := range uint64(200) {
		random, q := rand.New(rand.NewPCG(seed, 0)), new(queue)
		for range 60 {
			if all := slices.Concat(q.working, q.waiting); len(all) > 0 && random.IntN(3) == 0 {
				q.leave(all[random.IntN(len(all))])
			} else {
				q.join(size(random.IntN(3)), random.IntN(8) == 0)
			}
			var suspects int
			var working [large + 1]int
			for _, turn := range q.working {
				working[turn.size]++
				if turn.suspect {
					suspects++
				}
			}
			if suspects > 1 || working[medium] > medium.slots() || working[large] > large.slots() || len(q.waiting) > 0 && len(q.working) == 0 {
				t.Fatalf("seed %d: %v work, with %d suspects, and %d wait", seed, working, suspects, len(q.waiting))
			}
			if working[small] < small.slots() && slices.ContainsFunc(q.waiting, func(w *turn) bool { return w.size == small && !w.suspect }) {
				t.Fatalf("seed %d: a small run waits while %v work", seed, working)
			}
		}
	}
}

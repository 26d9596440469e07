package sequence

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
)

var (
	seeds = flag.Uint64("seeds", 10, "how many sequences to drive, at least")
	seed  = flag.Uint64("seed", 0, "drive only the sequence with this seed")
)

const (
	stepsEach = 24
	mostSeeds = 60
)

// mustReach are the states that the sequences are there to visit.
var mustReach = []string{
	"open", "awaiting", "withdrawn", "replaced", "stale", "expired", "accepted", "brief_expired", "revoked",
	"applying", "interrupted", "needs_settling", "handed_over", "part_bought", "bought_nothing", "bought",
}

func TestRandomSequencesTellTheTruthAndCanBeFinished(t *testing.T) {
	first, last := uint64(1), *seeds
	if *seed != 0 {
		first, last = *seed, *seed
	}
	reached := map[string]int{}
	unreached := func(state string) bool { return *seed == 0 && reached[state] == 0 }
	// Any change to the server changes where a seed leads, so more are taken while a state has not been reached.
	for n := first; n <= last || n <= mostSeeds && !t.Failed() && slices.ContainsFunc(mustReach, unreached); n++ {
		t.Run(fmt.Sprint("seed=", n), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { drive(newTeam(t, rand.New(rand.NewPCG(n, 14)), reached)) })
		})
	}
	for _, state := range slices.Sorted(maps.Keys(reached)) {
		t.Logf("%-15s seen %d times", state, reached[state])
	}
	for _, state := range mustReach {
		if unreached(state) {
			t.Errorf("no sequence reached the state %s", state)
		}
	}
}

// drive takes random steps, and then follows the server's own advice until everything is bought.
func drive(w *team) {
	at, refused := w.rehearse(member, map[string]any{"request": w.request})
	w.taken(refused)
	for range stepsEach {
		w.check()
		w.randomStep()
	}
	w.calm = true
	const mostSteps = 60
	for range mostSteps {
		if w.check(); w.allBought() {
			return
		}
		at = w.advance(at)
	}
	w.Fatalf("%d of the server's own next steps did not finish the purchase", mostSteps)
}

package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// remedyWork is the work for finding one remedy, and allRemediesWork that for all of them.
// A remedy that has been found is confirmed whatever is left.
const (
	remedyWork      = 400_000_000
	allRemediesWork = 2_000_000_000
)

type remedier struct {
	attempter
	found []doc.Remedy
	// end is the count of steps at which the search for the present remedy ends, and lastEnd that for any.
	end, lastEnd int64
	// cutShort means that one of them did end that way.
	cutShort bool
}

// A step adds one kind of change to a remedy that is not yet enough, and reports whether that makes it so.
type step func(doc.Remedy) (doc.Remedy, bool)

// remedies returns the changes that were found, and a note if the limits may have hidden others.
func (m *market) remedies() (remedies []doc.Remedy, notes []string) {
	r := &remedier{
		attempter: attempter{market: m, outcomes: map[string]*qualification{}, cheapest: map[string][]solve.Result{}},
		lastEnd:   m.steps + allRemediesWork,
	}
	if m.Request.OrderNow {
		r.drift = orderDrift
	}
	richer, later := doc.Remedy{Budget: noLimit}, doc.Remedy{Deadline: m.someday()}
	both := doc.Remedy{Budget: richer.Budget, Deadline: later.Deadline}

	// The changes that keep the whole list come first.
	r.offer(doc.Remedy{}, r.allowExtras)
	r.offer(richer, r.enough)
	needsTime := len(r.found) == 0
	if r.offer(later, r.enough); needsTime {
		r.offer(both, r.enough) // Even where waiting alone works, more money may shorten the wait.
	}
	r.offer(doc.Remedy{}, r.fewer)
	r.offer(doc.Remedy{}, r.drop)
	if len(r.found) == 0 {
		for _, take := range []step{r.allowExtras, r.fewer, r.drop} {
			_ = r.offer(richer, take) || r.offer(later, take) || r.offer(both, take)
		}
	}
	if both.ExtraUnits = true; len(r.found) == 0 && m.Request.NoExtraUnits {
		r.offer(both, r.drop)
	}
	if r.cutShort {
		notes = append(notes, "The search for changes that would work stopped at its limit, so a smaller change may do as well.")
	}
	return r.found, notes
}

func (r *remedier) mustStop() bool {
	r.cutShort = r.cutShort || r.steps >= r.end
	return r.steps >= r.end || r.cutOff()
}

// offer applies a step to a change, lowers any raised budget or deadline as far as it can, and records the remedy. It
// reports whether there was one.
func (r *remedier) offer(change doc.Remedy, take step) bool {
	if r.end = min(r.steps+remedyWork, r.lastEnd); r.mustStop() {
		return false
	}
	lifted := change
	change, ok := take(change)
	if !ok && lifted.Deadline != 0 && r.drift != 0 {
		// A price that is about to end may leave no time to spare.
		defer func(drift int64) { r.drift = drift }(r.drift)
		r.drift = 0
		change, ok = take(lifted)
	}
	if ok && change.Deadline != 0 {
		change, ok = r.soonest(change)
	}
	if ok && change.Budget != 0 {
		change, ok = r.leastBudget(change)
	}
	if change.ID = remedyID(&change); !ok || slices.ContainsFunc(r.found, func(other doc.Remedy) bool { return other.ID == change.ID }) {
		return ok
	}
	q := r.attempt(change, full)
	if q != nil {
		change.Total, change.Arrives = q.total, q.arrives
		change.Says = r.say(&change) + sayOptional(q)
		r.found = append(r.found, change)
	}
	return q != nil
}

// enough is the step that adds nothing.
func (r *remedier) enough(change doc.Remedy) (doc.Remedy, bool) {
	return change, r.attempt(change, quick) != nil
}

func (r *remedier) allowExtras(change doc.Remedy) (doc.Remedy, bool) {
	if !r.Request.NoExtraUnits || r.attempt(change, quick) != nil {
		return change, false
	}
	change.ExtraUnits = true
	return change, r.attempt(change, exact) != nil
}

func (r *remedier) leastBudget(change doc.Remedy) (doc.Remedy, bool) {
	with := func(budget int64) doc.Remedy {
		change.Budget = money.Amount(budget)
		return change
	}
	if r.attempt(with(0), exact) != nil {
		return change, true
	}
	least := r.least(int64(r.Request.Budget), int64(noLimit), func(budget int64) (int64, bool) {
		if q := r.attempt(with(budget), exact); q != nil {
			return int64(q.mostSpent), true
		}
		return 0, false
	})
	return with(least), least < int64(noLimit)
}

// soonest brings the deadline of a change that works forward to the first whole hour that does.
// Midnight is given as the end of the day before.
func (r *remedier) soonest(change doc.Remedy) (doc.Remedy, bool) {
	zone, someday := r.Zone(""), change.Deadline
	if change.Deadline = 0; r.attempt(change, quick) != nil {
		return change, true
	}
	_, clock := zone.Local(r.Request.Deadline)
	start := r.Request.Deadline.Add(-int64(clock) % calendar.Hour)
	hoursTo := func(at calendar.Instant) int64 { return (int64(at-start) + calendar.Hour - 1) / calendar.Hour }
	with := func(hours int64) doc.Remedy {
		change.Deadline = start.Add(hours * calendar.Hour)
		if _, clock := zone.Local(change.Deadline); clock == 0 {
			change.Deadline--
		}
		return change
	}
	least := r.least(0, hoursTo(someday), func(hours int64) (int64, bool) {
		if q := r.attempt(with(hours), quick); q != nil {
			return hoursTo(q.latest), true
		}
		return 0, false
	})
	return with(least), least < hoursTo(someday)
}

// least finds by bisection the least value above fails at which test passes, or limit if there is none below that. A
// test that passes also returns what its plan needed, which is tried next since it is usually the answer.
func (r *remedier) least(fails, limit int64, test func(int64) (needed int64, ok bool)) int64 {
	const guesses = 6
	works, stride := limit, int64(1)
	// The first guess is always tried. So is the value below it, unless that calls for whole plans with fallbacks.
	always := 2
	if r.threatened() {
		always = 1
	}
	needed, ok := test(limit)
	for n := 0; ok && works-fails > 1 && (n < always || !r.mustStop()); n++ {
		probe := fails + (works-fails)/2
		switch {
		case n < guesses && needed > fails:
			probe = min(needed, works-1)
		case works == limit:
			probe, stride = min(probe, fails+stride), 4*stride
		}
		if enough, passed := test(probe); passed {
			works, needed = probe, enough
		} else {
			fails = probe
		}
	}
	return works
}

// most finds by bisection the largest count below fails for which a change works, or 0. It tries the largest first,
// since a smaller order may fall under a minimum.
func (r *remedier) most(fails int64, with func(int64) doc.Remedy) int64 {
	var works int64
	for probe := fails - 1; probe > works && !r.mustStop(); probe = works + (fails-works)/2 {
		if r.attempt(with(probe), quick) != nil {
			works = probe
		} else {
			fails = probe
		}
	}
	return works
}

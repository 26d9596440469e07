package rest

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Waiver is a person's decision that a family will do without what is missing.
type Waiver struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Missing has one element for each item of the first request, and Members is how many purchases the family had.
	Missing []int64 `json:"missing"`
	Members int     `json:"members"`
}

// Waive returns the waiver of all that a family lacks, or says why it can have none.
func (f *Family) Waive(t *Tally, by string, at time.Time) (Waiver, error) {
	switch {
	case t.Applying != "":
		return Waiver{}, refusal.New(refusal.NotReady, "Run %s has not finished buying, so what is missing is not known yet.", t.Applying).
			Then("Let it finish, or carry on with: rehearsal apply %s", t.Applying)
	case t.Doubtful != "":
		return Waiver{}, refusal.New(refusal.NotReady, "An order of run %s may or may not be paid, so what is missing is not known yet.", t.Doubtful).
			Then("Settle that order first. See: rehearsal receipts %s", t.Doubtful)
	case t.Complete, !t.Missing():
		return Waiver{}, t.NothingMissing()
	}
	w := Waiver{By: by, At: at, Members: len(f.Members)}
	for _, c := range t.Items {
		w.Missing = append(w.Missing, c.Missing)
	}
	return w, nil
}

// waiver returns the one that closes the family, if any does. It lapses when
// a further rest begins, or when a correction shows that more is missing than was given up.
func (f *Family) waiver(t *Tally) *Waiver {
	if len(f.Waivers) == 0 || t.Complete || t.Doubtful != "" {
		return nil
	}
	last := &f.Waivers[len(f.Waivers)-1]
	if last.Members != len(f.Members) {
		return nil
	}
	for i, units := range last.Missing {
		if t.Items[i].Missing > units {
			return nil
		}
	}
	return last
}

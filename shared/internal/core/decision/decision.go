// Package decision records the one decision that a run may have. An acceptance
// is a single commit, which checks that the run is undecided and unexpired and
// that its source is as it was just compared, and stores the signed document.
//
// The package sees only hashes, an expiry, guards and approvals. Whether a run
// exists, and whether its plan deserves accepting, are for the caller to know.
package decision

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Format names the stored form of a [Decision] and of its document's parts.
const Format = "rehearsal.decision/1"

// An Outcome is what was decided.
type Outcome string

// The outcomes.
const (
	Accepted Outcome = "accepted"
	Declined Outcome = "declined"
)

// A Decision is the acceptance or decline of a run. It never changes.
type Decision struct {
	Format  string  `json:"format"`
	Org     string  `json:"org"`
	Run     string  `json:"run"`
	Outcome Outcome `json:"verdict"`
	// Subject and Hash name the plan that was accepted.
	Subject   string     `json:"subject,omitzero"`
	Hash      canon.Hash `json:"hash,omitzero"`
	Approvals []Approval `json:"approvals"`
	// By is the principal who decided, and Name what people call them.
	By     string    `json:"by"`
	Name   string    `json:"name,omitzero"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitzero"`
	// Document is the hash of an acceptance's signed document,
	// and Parts the number of records that hold it.
	Document canon.Hash `json:"document,omitzero"`
	Parts    int        `json:"parts,omitzero"`
}

// alreadyDecided returns the refusal for any decision that comes after d.
func alreadyDecided(d Decision) error {
	act, remedy := "declined it", "Rehearse again to make a new decision."
	if d.Outcome == Accepted {
		act = fmt.Sprintf("accepted plan %s", d.Subject)
		remedy = "Use that plan's brief, or rehearse again to make a new decision."
	}
	return refusal.New(refusal.AlreadyDecided, "Run %s is already decided: %s %s at %s.",
		d.Run, cmp.Or(d.Name, d.By), act, formatTime(d.At)).Then("%s", remedy)
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }

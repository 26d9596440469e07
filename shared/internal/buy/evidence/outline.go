package evidence

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An Outline is the part of a report that says where its run stands, so that a list of runs need not read their reports.
type Outline struct {
	// Plans has those that qualify, best first.
	Plans    []PlanOutline `json:"plans"`
	Deadline time.Time     `json:"deadline"`
	// OrderAt is the time of ordering that was rehearsed. It is zero if that was the time of the rehearsal itself.
	OrderAt  time.Time       `json:"order_at,omitzero"`
	Remedies []RemedyOutline `json:"remedies,omitempty"`
}

// A PlanOutline repeats some fields of a [doc.PlanReport].
type PlanOutline struct {
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Hash      canon.Hash   `json:"hash"`
	Quoted    money.Amount `json:"quoted"`
	Cap       money.Amount `json:"cap"`
	OrderBy   time.Time    `json:"order_by"`
	ExpiresAt time.Time    `json:"expires_at"`
}

// A RemedyOutline repeats some fields of a [doc.Remedy].
type RemedyOutline struct {
	ID   string `json:"id"`
	Says string `json:"says"`
}

// OutlineOf returns the outline of a report, given its plans from best to worst.
func OutlineOf(r *doc.Report, ranked []*doc.PlanReport) *Outline {
	o := &Outline{Deadline: r.Request.Deadline}
	if r.Request.OrderAt.Sub(r.FrozenAt).Abs() > time.Minute {
		o.OrderAt = r.Request.OrderAt
	}
	for _, p := range ranked {
		if p.Qualifies {
			o.Plans = append(o.Plans, PlanOutline{p.ID, p.Name, p.Hash, p.Quoted, p.Cap, p.OrderBy, p.ExpiresAt})
		}
	}
	for _, remedy := range r.Remedies {
		o.Remedies = append(o.Remedies, RemedyOutline{remedy.ID, remedy.Says})
	}
	return o
}

// Small reports whether an outline is small enough to keep in its run's record.
func (o *Outline) Small() bool {
	const mostBytes, planBytes = 16 << 10, 220
	size := 0
	for _, p := range o.Plans {
		size += planBytes + len(p.ID) + len(p.Name)
	}
	for _, remedy := range o.Remedies {
		size += len(remedy.ID) + len(remedy.Says)
	}
	return size <= mostBytes
}

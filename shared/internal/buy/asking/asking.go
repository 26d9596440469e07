// Package asking finds the plan that a person chose in the new run that asks others to approve it.
//
// Asking rehearses the request again, as if ordered when the approvers' time is up. In the new run
// an ID such as "cheapest" may mean a different purchase. So a plan is matched by its basket:
// its suppliers, offers, quantities and shipping.
package asking

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Wanted is the plan that somebody asks to have approved. The zero value is whichever is recommended.
type Wanted struct {
	// Plan is its ID where it was chosen.
	Plan string `json:"plan,omitzero"`
	// The other fields describe it as the person saw it. If they are empty, only its ID is matched.
	Basket    canon.Hash   `json:"basket,omitzero"`
	Fallbacks bool         `json:"fallbacks,omitzero"`
	Quoted    money.Amount `json:"quoted,omitzero"`
	Cap       money.Amount `json:"cap,omitzero"`
}

// Seen returns the Wanted for a plan that a person saw in a report.
func Seen(p *doc.PlanReport) Wanted {
	return Wanted{Plan: p.ID, Basket: basketOf(p), Fallbacks: len(p.Fallbacks) > 0, Quoted: p.Quoted, Cap: p.Cap}
}

type basket []string

func (b *basket) add(supplier, shipping string, line doc.Line) {
	*b = append(*b, fmt.Sprintf("%q %q %q %q %d", supplier, shipping, line.Item, line.Offer, line.Quantity))
}

func (b *basket) hash() canon.Hash {
	slices.Sort(*b)
	return canon.Sum([]byte(strings.Join(*b, "\n")))
}

func basketOf(p *doc.PlanReport) canon.Hash {
	var b basket
	for _, order := range p.Orders {
		for _, line := range order.Lines {
			b.add(order.Supplier, order.ShippingOption, line.Line)
		}
	}
	return b.hash()
}

// Find returns the plan of a new report that approvers are to be offered, and says what has changed
// about it, if anything has. If there is none to offer, it returns nil and says why.
func (w Wanted) Find(r *doc.Report) (offered *doc.PlanReport, says string) {
	found := w.match(r)
	switch {
	case !r.Complete:
		return nil, "Nobody is asked to approve, because the rehearsal is incomplete."
	case found != nil && found.Qualifies:
		return found, w.changes(r, found)
	case w.Plan == "":
		return nil, "Nobody is asked to approve, because no plan qualifies."
	case found != nil:
		says = fmt.Sprintf("plan %s does not qualify when it is ordered at the end of the approvers' time.", w.Plan)
		if len(found.Drawbacks) > 0 {
			says += " " + found.Drawbacks[0]
		}
	case w.Basket == "":
		says = fmt.Sprintf("this run has no plan %.100q.", w.Plan)
	case r.Plan(w.Plan) != nil:
		now := r.Plan(w.Plan)
		says = fmt.Sprintf("plan %s has changed: it now has other offers, quantities or shipping, and costs %s where it cost %s.",
			w.Plan, r.Money().Format(now.Quoted), r.Money().Format(w.Quoted))
	default:
		says = fmt.Sprintf("plan %s no longer exists: no plan of this run places its orders.", w.Plan)
	}
	if r.Recommended != nil {
		says += fmt.Sprintf(" This run recommends plan %s, at %s.", *r.Recommended, r.Money().Format(r.Plan(*r.Recommended).Quoted))
	}
	return nil, "Nobody is asked to approve, because " + says
}

// match returns the plan that is most like the wanted one, of those with its basket.
func (w Wanted) match(r *doc.Report) (best *doc.PlanReport) {
	switch {
	case w.Plan == "" && r.Recommended == nil:
		return nil
	case w.Plan == "":
		return r.Plan(*r.Recommended)
	case w.Basket == "":
		return r.Plan(w.Plan)
	}
	for i := range r.Plans {
		p := &r.Plans[i]
		if basketOf(p) == w.Basket && (best == nil || w.likeness(p) > w.likeness(best)) {
			best = p
		}
	}
	return best
}

// likeness ranks the plans that have one basket, and so differ in their fallbacks.
func (w Wanted) likeness(p *doc.PlanReport) (score int) {
	if hasFallbacks := len(p.Fallbacks) > 0; hasFallbacks == w.Fallbacks {
		score += 2
	}
	if p.ID == w.Plan {
		score++
	}
	return score
}

func (w Wanted) changes(r *doc.Report, p *doc.PlanReport) string {
	if w.Basket == "" {
		return ""
	}
	var says []string
	if p.ID != w.Plan {
		says = append(says, fmt.Sprintf("Plan %s is called %s in this run.", w.Plan, p.ID))
	}
	format := r.Money().Format
	switch {
	case p.Quoted != w.Quoted:
		says = append(says, fmt.Sprintf("Plan %s now costs %s, and cost %s when it was chosen.", p.ID, format(p.Quoted), format(w.Quoted)))
	case p.Cap > w.Cap:
		says = append(says, fmt.Sprintf("Plan %s may now spend up to %s, where that was %s when it was chosen.", p.ID, format(p.Cap), format(w.Cap)))
	}
	switch hasFallbacks := len(p.Fallbacks) > 0; {
	case hasFallbacks && !w.Fallbacks:
		says = append(says, "It now has fallbacks.")
	case !hasFallbacks && w.Fallbacks:
		says = append(says, "It no longer has fallbacks.")
	}
	return strings.Join(says, " ")
}

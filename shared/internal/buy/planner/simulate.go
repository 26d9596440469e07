package planner

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// trialWork is what trying one line of a plan in a world counts for, in the solver's steps.
const trialWork = 2_000

// stockAfter returns how many of the left offers can still be bought at their price after a disruption other than a delay.
func stockAfter(d *doc.Disruption, supplier *doc.Supplier, o *doc.Offer, left int64) int64 {
	if d.Kind != doc.CodeRefused && d.Touches(supplier, o) {
		return min(left, d.Left)
	}
	return left
}

// threats returns the required disruptions that strike a plan's first orders,
// one for each supplier struck. Those that strike only messages are left out,
// since no choice of plan escapes them.
func (m *market) threats(p *doc.Plan) (threats []doc.Disruption) {
	seen := map[doc.Disruption]bool{}
	for _, asked := range m.Request.Conditions {
		for _, id := range p.Start {
			d, o := asked.Disruption, p.Order(id)
			if d.Kind.InTransit() || !d.Targets(m.Source.Supplier(o.Supplier), o.Lines) || d.Kind == doc.CodeRefused && o.DiscountCode == "" {
				continue
			}
			if d.Supplier = o.Supplier; !seen[d] {
				seen[d], threats = true, append(threats, d)
			}
		}
	}
	return threats
}

// threatened reports whether any required condition strikes a supplier.
func (m *market) threatened() bool {
	return slices.ContainsFunc(m.Request.Conditions, func(c doc.Asked) bool { return !c.Kind.InTransit() })
}

// fatal tries a plan in a world under each of its threats, and returns those
// under which it does not meet the goal.
func (m *market) fatal(p *doc.Plan) (fatal []doc.Disruption) {
	if !m.threatened() {
		return nil
	}
	m.try(p, m.threatsOf, func(c *doc.Condition, cell *doc.Cell) bool {
		if cell.Outcome != doc.Met {
			fatal = append(fatal, c.Disruptions[0])
		}
		m.robustLeft -= trialWork * int64(len(m.Request.Items))
		return m.robustLeft >= -robustWork // Past that, the run is left to try the rest.
	})
	return fatal
}

func (m *market) threatsOf(p *doc.Plan) (conditions [][]doc.Disruption) {
	for _, d := range m.threats(p) {
		conditions = append(conditions, []doc.Disruption{d})
	}
	return conditions
}

type qualification struct {
	// total and arrives are as quoted.
	total   money.Amount
	arrives calendar.Instant
	// mostSpent and latest are the worst under any required condition.
	mostSpent money.Amount
	latest    calendar.Instant
	// with and without name the optional items that it buys, and those that it leaves out.
	with, without []string
}

// qualify tries a plan as quoted and under every required condition that can strike it.
// It returns nil unless the plan meets them all.
func (m *market) qualify(p *doc.Plan) *qualification {
	var q qualification
	conditions := func(p *doc.Plan) [][]doc.Disruption {
		all := [][]doc.Disruption{nil}
		for _, asked := range m.Request.Conditions {
			if asked.Kind.InTransit() {
				all = append(all, []doc.Disruption{asked.Disruption})
			}
		}
		return append(all, m.threatsOf(p)...)
	}
	met := m.try(p, conditions, func(c *doc.Condition, cell *doc.Cell) bool {
		arrives := calendar.InstantOf(cell.Arrival)
		if len(c.Disruptions) == 0 {
			q.total, q.arrives = cell.Spend, arrives
		}
		q.mostSpent, q.latest = max(q.mostSpent, cell.Spend), max(q.latest, arrives)
		return cell.Outcome == doc.Met
	})
	if !met {
		return nil
	}
	q.with, q.without = m.optionalItemsOf(p)
	return &q
}

// try executes a plan in a world under each of some conditions, and yields the verified cells. It reports whether yield
// accepted them all, and keeps an error for [Propose] to return.
func (m *market) try(draft *doc.Plan, conditions func(*doc.Plan) [][]doc.Disruption, yield func(*doc.Condition, *doc.Cell) bool) bool {
	if m.cutOff() {
		return false
	}
	p, set, err := stored(m.Snapshot, draft, conditions)
	var w world.World
	verifier := verify.New(m.Snapshot)
	for i := 0; err == nil && i < len(set.Conditions); i++ {
		c := &set.Conditions[i]
		m.steps += trialWork * int64(len(m.Request.Items))
		var journal []byte
		if journal, err = w.Rehearse(m.ctx, m.Snapshot, p, c); err == nil {
			if cell, _ := verifier.Cell(p, c, journal); !yield(c, &cell) {
				return false
			}
		}
	}
	if err != nil && !m.cutOff() {
		m.err = fmt.Errorf("try plan %s: %w", draft.ID, err)
	}
	return err == nil
}

// stored returns a plan and its conditions as they would be read from storage, which gives them their hashes.
func stored(s *doc.Snapshot, draft *doc.Plan, conditions func(*doc.Plan) [][]doc.Disruption) (*doc.Plan, doc.ConditionSet, error) {
	var set doc.ConditionSet
	data, err := doc.WritePlans(doc.Proposal{Plans: []*doc.Plan{draft}})
	if err != nil {
		return nil, set, err
	}
	proposal, err := doc.ReadPlans(data, s)
	if err != nil {
		return nil, set, err
	}
	p := proposal.Plans[0]
	for i, disruptions := range conditions(p) {
		set.Conditions = append(set.Conditions, doc.Condition{ID: fmt.Sprintf("%09d", i), Role: doc.Required, Disruptions: disruptions})
	}
	if len(set.Conditions) == 0 {
		return p, set, nil
	}
	if data, err = doc.WriteConditions(set); err != nil {
		return nil, set, err
	}
	set, err = doc.ReadConditions(data)
	return p, set, err
}

// Package planner searches for the plans that a run will test. It reads only the snapshot, and nothing that it says
// counts until a world has tested it. docs/planning.md describes the plans.
//
// goals.go and single.go find the first orders, with package solve. price.go prices and caps them, with package
// pricing. The fallback files add fallbacks, and robust.go tests those against the required conditions. If no plan
// qualifies, advice.go and the remedy files say why, and what would help.
package planner

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Propose returns the plans to rehearse, sorted by ID. The same snapshot always
// gives the same plans, since the searches are bounded by work and not by time.
//
// If the request names suppliers under plans, each that lists every required item
// gets a plan. Otherwise the plans are the cheapest, the fastest and so on, with
// fallbacks, and the best from single suppliers. When none can meet the goal,
// the nearest are proposed all the same, with advice and remedies.
func Propose(ctx context.Context, s *doc.Snapshot) (doc.Proposal, error) {
	m := newMarket(ctx, s)
	list := m.propose()
	proposal := doc.Proposal{Advice: list.advise(), Notes: append(list.notes, turningSales(s)...)}
	reasons := reasons{market: m}
	for _, e := range list.entries {
		e.Rationale.Omissions = reasons.omissions(e.purchase, e.only)
		proposal.Plans = append(proposal.Plans, e.Plan)
	}
	if s.Rules != doc.FirstRules && m.recommend(list) == nil {
		var notes []string
		proposal.Remedies, notes = m.remedies()
		proposal.Notes = append(proposal.Notes, notes...)
		if len(proposal.Remedies)+len(proposal.Advice) == 0 {
			proposal.Advice = m.adviseFatal(list)
		}
	}
	if m.cutOff() {
		return doc.Proposal{}, m.err
	}
	slices.SortFunc(proposal.Plans, func(a, b *doc.Plan) int { return cmp.Compare(a.ID, b.ID) })
	for _, p := range proposal.Plans {
		if err := p.Check(s); err != nil {
			return doc.Proposal{}, fmt.Errorf("the planner made a faulty plan, %s: %w", p.ID, err)
		}
	}
	return proposal, nil
}

const moreMayFit = "The search stopped at its limit before it could rule out that more of the optional items, or ones higher on the list, would fit."

type planSet struct {
	entries []*entry
	notes   []string
	// advise may search further, so it is called only for a proposal that is shown.
	advise func() []string
}

type entry struct {
	testedPlan
	purchase solve.Result
	// only is the supplier to which the plan is confined, if it is.
	only *doc.Supplier
	// qualification is known once the plan has been tried.
	tried         bool
	qualification *qualification
}

func (list *planSet) add(e *entry) {
	list.entries = append(list.entries, e)
	if e.limited {
		list.notes = append(list.notes, fmt.Sprintf("Plan %s reached the limit on fallbacks, so some of its orders or items have none.", e.ID))
	}
	if len(e.dependsOn) > 0 {
		list.notes = append(list.notes, fmt.Sprintf("Plan %s cannot go on if it loses %s: no way was found to order the rest by itself within the budget, the deadline and the minimum order.",
			e.ID, words.List(e.dependsOn)))
	}
}

func (list *planSet) addSingles(m *market, singles []single, by doc.Proposer) {
	for _, one := range singles {
		extras := one.checkExtras(m, singleWork(len(singles)))
		f := one.plan(m, by)
		f.Rationale.Extras = extras
		list.add(&entry{testedPlan: f, purchase: one.Result, only: &one.from[0]})
	}
}

// recommend returns the plan that a report would recommend, or nil if none qualifies.
func (m *market) recommend(list *planSet) *entry {
	ranked := slices.SortedStableFunc(slices.Values(list.entries), func(a, b *entry) int {
		return cmp.Or(m.compareItems(a.purchase, b.purchase), cmp.Compare(a.purchase.Total, b.purchase.Total))
	})
	for _, e := range ranked {
		if !e.tried && m.mayQualify(e.purchase) && len(e.fatal) == 0 {
			e.tried, e.qualification = true, m.qualify(e.Plan)
		}
		if e.qualification != nil {
			return e
		}
	}
	return nil
}

func (m *market) propose() *planSet {
	if len(m.Request.Plans) > 0 {
		return m.proposeNamed(m.singles())
	}
	list := m.proposeBest(m.singles())
	if !m.hasOptional() || !m.hasRequired() || m.recommend(list) != nil {
		return list
	}
	// Optional items must not be the reason that nothing qualifies.
	if bare := m.requiredOnly(nil); slices.ContainsFunc(list.entries, func(e *entry) bool { return !bare.buysNeeds(e.purchase) }) {
		if e := bare.recommend(bare.propose()); e != nil {
			e.ID, e.only = m.freeID(robustID), nil
			e.Rationale = doc.Rationale{By: doc.BySearch, Titles: []string{robustTitle}, Extras: e.Rationale.Extras}
			list.entries = slices.DeleteFunc(list.entries, func(failed *entry) bool { return failed.ID == e.ID })
			list.add(e)
		}
	}
	return list
}

func (m *market) proposeNamed(singles []single) *planSet {
	list := &planSet{advise: func() []string {
		if slices.ContainsFunc(singles, func(one single) bool { return one.works(&m.Request) }) {
			return nil
		}
		return m.adviseNamed(singles)
	}}
	if m.hasOptional() && slices.ContainsFunc(singles, func(one single) bool { return !one.Sure }) {
		list.notes = append(list.notes, moreMayFit)
	}
	for i, one := range singles {
		singles[i] = m.adapt(one, singleWork(len(singles))/4)
	}
	list.addSingles(m, singles, doc.ByRequest)
	for _, name := range m.Request.Plans {
		if missing := m.unlisted(name); len(missing) > 0 {
			list.notes = append(list.notes, fmt.Sprintf("%s has no plan, because it does not sell %s.", name, words.List(missing)))
		}
	}
	return list
}

func (m *market) proposeBest(singles []single) *planSet {
	found := m.search(singles)
	list := &planSet{advise: found.advise}
	if found.moreMayFit {
		list.notes = append(list.notes, moreMayFit)
	}
	shown, notes := m.bestSingles(singles)
	winners, plans := found.hardenWinners(singles, shown)
	for i, w := range winners {
		f := plans[i]
		same := func(one single) bool { return sameOrders(one.Orders, w.Orders) }
		if n := slices.IndexFunc(singles, same); n >= 0 && (len(f.Fallbacks) == 0 || sameSteps(f.Plan, singles[n].plan(m, doc.BySearch).Plan)) {
			f.ID = w.Orders[0].Supplier.Name
			shown = slices.DeleteFunc(slices.Clone(shown), same)
		}
		if f.Rationale.Extras == nil {
			f.Rationale.Extras = m.extrasAsOrdered(w.Orders)
		}
		list.notes = append(list.notes, w.caveats(f.ID)...)
		list.add(&entry{testedPlan: f, purchase: w.Result})
	}
	list.notes = append(list.notes, notes...)
	list.addSingles(m, shown, doc.BySearch)
	if len(list.entries) == 0 {
		if near, ok := found.nearest(m.Source.Suppliers, found.work/16); ok {
			rationale := doc.Rationale{By: doc.BySearch, Titles: []string{"Nearest to working"}, Extras: m.extrasAsOrdered(near.Orders)}
			list.add(&entry{testedPlan: testedPlan{Plan: plainPlan(m.Snapshot, m.freeID("nearest"), rationale, m.orders(near.Result, 0))}, purchase: near.Result})
		}
	}
	return list
}

func sameSteps(a, b *doc.Plan) bool {
	return reflect.DeepEqual(a.Orders, b.Orders) && reflect.DeepEqual(a.Fallbacks, b.Fallbacks)
}

// Qualifying returns one of [Propose]'s plans that is wanted and meets the required conditions, or nil. It skips the
// search for advice and remedies.
func Qualifying(ctx context.Context, s *doc.Snapshot, wanted func(*doc.Plan) bool) (*doc.Plan, error) {
	m := newMarket(ctx, s)
	var candidates planSet
	for _, e := range m.propose().entries {
		if wanted(e.Plan) {
			candidates.entries = append(candidates.entries, e)
		}
	}
	best := m.recommend(&candidates)
	if m.cutOff() || best == nil {
		return nil, m.err
	}
	return best.Plan, nil
}

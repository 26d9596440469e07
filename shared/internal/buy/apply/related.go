package apply

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// neighbours is how many earlier and later purchases of the same goods a run is compared with.
// A weekly order has many more, and reading them all would make a list of runs slow.
const neighbours = 4

// relatedRuns returns the other runs that may buy the same goods as a run: its family, runs with the same identity, and their rests.
func (s *Store) relatedRuns(ctx context.Context, org, run string) ([]string, error) {
	first, err := s.First(ctx, org, run)
	if err != nil {
		return nil, err
	}
	firsts := []string{first}
	l, err := s.Link(ctx, org, first)
	if err != nil {
		return nil, err
	}
	if l != nil {
		firsts = append(firsts, l.First)
	}
	ids, err := s.cachedIdentities(ctx, org, first, func() (*receipt.Basis, error) { return s.acceptedBasis(ctx, org, first) })
	if err != nil {
		return nil, err
	}
	near := slices.Clone(firsts)
	for _, id := range firsts {
		var r runList
		if _, err := s.read(ctx, familyKey(org, id), runListFormat, &r); err != nil {
			return nil, err
		}
		near, ids = slices.Concat(near, r.Begun, r.Others), slices.Concat(ids, r.Identities)
	}
	for _, id := range distinct(ids) {
		var c buyerList
		if _, err := s.read(ctx, buyersKey(org, id), buyersFormat, &c); err != nil {
			return nil, err
		}
		at := max(0, slices.Index(c.Runs, first))
		near = append(near, c.Runs[max(0, at-neighbours):min(len(c.Runs), at+neighbours+1)]...)
	}
	for _, id := range distinct(near) {
		if slices.Contains(firsts, id) {
			continue
		}
		var r runList
		if _, err := s.read(ctx, familyKey(org, id), runListFormat, &r); err != nil {
			return nil, err
		}
		near = append(near, r.Begun...)
	}
	return slices.DeleteFunc(distinct(near), func(id string) bool { return id == run }), nil
}

func distinct[T ~string](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

const needsFormat = "rehearsal.needs/1"

// needs are the parts of a snapshot that comparing purchases takes. They are cached, so that a list of runs reads no snapshots.
type needs struct {
	Format    string           `json:"format"`
	Rehearsed calendar.Instant `json:"rehearsed"`
	// Units has the quantity of each item, by its folded name.
	Units map[string]int64 `json:"units"`
	// Packs has the units in each of the plan's offers, by [offerKey].
	Packs map[string]int64 `json:"packs"`
}

func offerKey(o *doc.Order, line doc.Line) string { return text.Fold(o.Supplier + "\t" + line.Offer) }

func (s *Store) needs(ctx context.Context, org, run string) (needs, error) {
	key := familyKey(org, run+"/needs")
	var n needs
	if found, err := s.read(ctx, key, needsFormat, &n); err != nil || found.Test != store.Absent {
		return n, err
	}
	basis, err := s.acceptedBasis(ctx, org, run)
	if err != nil {
		return n, err
	}
	n = needs{Format: needsFormat, Rehearsed: calendar.InstantOf(basis.Brief.FrozenAt), Units: map[string]int64{}, Packs: map[string]int64{}}
	for _, item := range basis.Snapshot.Request.Items {
		n.Units[text.Fold(item.Name)] += item.Quantity
	}
	for order := range basis.Plan.All() {
		for _, goods := range basis.Goods(order) {
			n.Packs[offerKey(order, goods.Line)] = goods.Units / max(1, goods.Quantity)
		}
	}
	_ = s.put(ctx, key, n) // If this fails, the next caller works them out again.
	return n, nil
}

// A summary is what is needed to compare a purchase with others. One that has not begun has no entries and no orders.
type summary struct {
	needs
	run     string
	journal []doc.Entry
	orders  []receipt.OrderFacts
	// first is the first purchase of its family, which may be itself.
	first *summary
	// repeats names the partly bought purchase that the run was warned it would repeat.
	repeats string
}

// summary reads a run's purchase, unless known has it.
func (s *Store) summary(ctx context.Context, org, run string, known map[string]*summary) (_ *summary, err error) {
	if h := known[run]; h != nil {
		return h, nil
	}
	h := &summary{run: run}
	if h.needs, err = s.needs(ctx, org, run); err != nil {
		return nil, err
	}
	b, err := s.readJournal(ctx, org, run)
	if err != nil {
		return nil, err
	}
	h.journal = b.Entries
	if len(h.journal) > 0 {
		plan, err := s.acceptedPlan(ctx, org, run)
		if err != nil {
			return nil, err
		}
		facts, err := receipt.ReadFacts(plan, h.journal)
		if err != nil {
			return nil, damaged(run, err)
		}
		h.orders = facts.Orders
	}
	h.first = h
	switch l, err := s.Link(ctx, org, run); {
	case err != nil:
		return nil, err
	case l != nil && l.Rest:
		if h.first, err = s.summary(ctx, org, l.First, known); err != nil {
			return nil, err
		}
	case l != nil:
		h.repeats = l.First
	}
	known[run] = h
	return h, nil
}

// summaries returns a run's purchase and those of its related runs, or nothing if it has none.
// It skips any that cannot be read, so that a damaged run stops nobody from recording a payment.
func (s *Store) summaries(ctx context.Context, org, run string) (own *summary, others []*summary, _ error) {
	relatedRuns, err := s.relatedRuns(ctx, org, run)
	if err != nil || len(relatedRuns) == 0 {
		return nil, nil, err
	}
	known := map[string]*summary{}
	if own, err = s.summary(ctx, org, run, known); err != nil {
		return nil, nil, err
	}
	for _, id := range relatedRuns {
		if h, err := s.summary(ctx, org, id, known); err == nil {
			others = append(others, h)
		}
	}
	return own, others, ctx.Err()
}

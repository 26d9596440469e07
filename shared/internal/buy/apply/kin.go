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

// neighbours is how many purchases of the same goods, before a run and after it, are compared with it.
// A list that is bought every week has many more, which a list of runs could not afford to read.
const neighbours = 4

// kin returns the other runs whose purchases may be for the same need as a run's: its family, its twins and their rests.
func (d *Desk) kin(ctx context.Context, org, run string) ([]string, error) {
	first, err := d.First(ctx, org, run)
	if err != nil {
		return nil, err
	}
	firsts := []string{first}
	l, err := d.Link(ctx, org, first)
	if err != nil {
		return nil, err
	}
	if l != nil {
		firsts = append(firsts, l.First)
	}
	ids, err := d.keptIdentities(ctx, org, first, func() (*receipt.Basis, error) { return d.acceptedBasis(ctx, org, first) })
	if err != nil {
		return nil, err
	}
	near := slices.Clone(firsts)
	for _, id := range firsts {
		var r roster
		if _, err := d.read(ctx, familyKey(org, id), rosterFormat, &r); err != nil {
			return nil, err
		}
		near, ids = slices.Concat(near, r.Begun, r.Others), slices.Concat(ids, r.Identities)
	}
	for _, id := range distinct(ids) {
		var c claim
		if _, err := d.read(ctx, claimKey(org, id), claimFormat, &c); err != nil {
			return nil, err
		}
		at := max(0, slices.Index(c.Runs, first))
		near = append(near, c.Runs[max(0, at-neighbours):min(len(c.Runs), at+neighbours+1)]...)
	}
	for _, id := range distinct(near) {
		if slices.Contains(firsts, id) {
			continue
		}
		var r roster
		if _, err := d.read(ctx, familyKey(org, id), rosterFormat, &r); err != nil {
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

// needs are what comparing purchases takes from an accepted run's snapshot. They are kept, so that a list reads none.
type needs struct {
	Format    string           `json:"format"`
	Rehearsed calendar.Instant `json:"rehearsed"`
	// Units has the quantity of each item, by its folded name.
	Units map[string]int64 `json:"units"`
	// Packs has the units in each of the plan's offers, by [offerKey].
	Packs map[string]int64 `json:"packs"`
}

func offerKey(o *doc.Order, line doc.Line) string { return text.Fold(o.Supplier + "\t" + line.Offer) }

func (d *Desk) needs(ctx context.Context, org, run string) (needs, error) {
	key := familyKey(org, run+"/needs")
	var n needs
	if found, err := d.read(ctx, key, needsFormat, &n); err != nil || found.Test != store.Absent {
		return n, err
	}
	basis, err := d.acceptedBasis(ctx, org, run)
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
	if write, err := rewrite(key, n); err == nil {
		_ = d.Records.Commit(ctx, nil, []store.Write{write}) // If this fails, the next caller works them out again.
	}
	return n, nil
}

// A holding is a purchase as it is compared with others. One that has not begun has no entries and no orders.
type holding struct {
	needs
	run     string
	entries []doc.Entry
	orders  []receipt.OrderFacts
	// first is the first purchase of its family, which may be itself.
	first *holding
	// repeats names the part-bought purchase that a plain run was warned of.
	repeats string
}

// holding reads a run's purchase, unless it is among those that are known.
func (d *Desk) holding(ctx context.Context, org, run string, known map[string]*holding) (_ *holding, err error) {
	if h := known[run]; h != nil {
		return h, nil
	}
	h := &holding{run: run}
	if h.needs, err = d.needs(ctx, org, run); err != nil {
		return nil, err
	}
	b, err := load(ctx, d.Records, org, run)
	if err != nil {
		return nil, err
	}
	if h.entries = b.entries; len(h.entries) > 0 {
		plan, err := d.acceptedPlan(ctx, org, run)
		if err != nil {
			return nil, err
		}
		facts, err := receipt.ReadFacts(plan, h.entries)
		if err != nil {
			return nil, damaged(run, err)
		}
		h.orders = facts.Orders
	}
	h.first = h
	switch l, err := d.Link(ctx, org, run); {
	case err != nil:
		return nil, err
	case l != nil && l.Rest:
		if h.first, err = d.holding(ctx, org, l.First, known); err != nil {
			return nil, err
		}
	case l != nil:
		h.repeats = l.First
	}
	known[run] = h
	return h, nil
}

// holdings returns a run's purchase and those of its kin. It returns nothing for a run that has no kin.
// It leaves out any of the kin that cannot be read, so that a damaged run stops nobody from recording a payment.
func (d *Desk) holdings(ctx context.Context, org, run string) (own *holding, others []*holding, _ error) {
	kin, err := d.kin(ctx, org, run)
	if err != nil || len(kin) == 0 {
		return nil, nil, err
	}
	known := map[string]*holding{}
	if own, err = d.holding(ctx, org, run, known); err != nil {
		return nil, nil, err
	}
	for _, id := range kin {
		if h, err := d.holding(ctx, org, id, known); err == nil {
			others = append(others, h)
		}
	}
	return own, others, ctx.Err()
}

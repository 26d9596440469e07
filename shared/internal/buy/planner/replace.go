package planner

import (
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The work allowed for finding one replacement, in the steps of [solve.Limits].
const (
	swapWorkPerLine = 1_500
	leastSwapWork   = 500_000
	mostSwapWork    = 10_000_000
)

// A failure is the state of a purchase when one of its orders fails.
type failure struct {
	order *node
	// live holds every order that is paid or placed, and unpaid those of them
	// that were to be paid after this one.
	live, unpaid []*node
	// avoid holds the suppliers that have failed, the order's among them.
	avoid []*doc.Supplier
	// round counts the fallbacks taken, with the one that answers this failure.
	round int
	// kept, if the failure is over one item, is the order without it.
	kept *node
	// under, if known, is the disruption behind the failure.
	under *doc.Disruption
}

// A strategy is a way to make up for a failure.
type strategy int

const (
	alone  strategy = iota // place new orders and leave the others be
	join                   // add to unpaid orders, which saves their shipping and minimums
	afresh                 // drop all that is unpaid and buy it anew
)

// replace returns the cheapest swap of one strategy that keeps to the budget
// and the deadline, or nil.
func (g *guard) replace(f failure, how strategy) *swap {
	// Falling back delays every unpaid order, which may then miss a cut-off or a sale.
	s := &swap{drop: []*node{f.order}}
	var waiting []*node
	for _, n := range f.unpaid {
		if how == afresh || !g.holds(n, f.round) {
			s.drop = append(s.drop, n)
		} else {
			waiting = append(waiting, n)
		}
	}
	if f.kept != nil {
		s.add = append(s.add, f.kept)
	}
	if how != join {
		waiting = nil
	}
	staying := s.after(f.live)
	problem := solve.New(g.Snapshot, paidAt(g.Snapshot, f.round), g.lacking(s), g.shops(g.lacking(s), f, staying, waiting))
	r := g.solve(problem, solve.Limits{
		Most: g.Request.Budget - quoted(staying), By: g.Request.Deadline,
		Work: min(max(swapWorkPerLine*int64(problem.Size()), leastSwapWork), mostSwapWork),
	})
	if g.work -= r.Work + 100*int64(problem.Size()); !r.Found() {
		return nil
	}
	for _, o := range r.Orders {
		same := func(n *node) bool { return n.supplier == o.Supplier }
		if i := slices.IndexFunc(waiting, same); i >= 0 {
			s.drop, s.add = append(s.drop, waiting[i]), append(s.add, g.joined(waiting[i], o.Lines, f.round))
		} else if i := slices.IndexFunc(s.drop, same); i > 0 && slices.Equal(s.drop[i].Lines, o.Lines) && g.holds(s.drop[i], f.round) {
			s.drop = slices.Delete(s.drop, i, i+1)
		} else {
			s.add = append(s.add, g.newNode(o.Supplier, o.Lines, f.round))
		}
	}
	if !g.sound(s, f) {
		return nil
	}
	return s
}

// joined returns an unpaid order with lines added. Where it has their offer
// already, one line of what is needed replaces the two, unless that costs more.
func (g *guard) joined(base *node, added []doc.Line, round int) *node {
	plain := g.newNode(base.supplier, slices.Concat(base.Lines, added), round)
	plain.base, plain.own = base, added
	merged, rest := slices.Clone(added), slices.Clone(base.Lines)
	for i, line := range added {
		if j := slices.IndexFunc(rest, func(l doc.Line) bool { return l.Item == line.Item && l.Offer == line.Offer }); j >= 0 {
			offer, need := base.supplier.Offer(line.Offer), g.Request.Items[g.Item(line.Item)].Quantity
			merged[i].Quantity = min(line.Quantity+rest[j].Quantity, max(offer.Covering(need), line.Quantity, rest[j].Quantity))
			rest = slices.Delete(rest, j, j+1)
		}
	}
	if len(rest) < len(base.Lines) {
		if one := g.newNode(base.supplier, slices.Concat(rest, merged), round); one.Quoted <= plain.Quoted && g.holds(one, round) {
			return one
		}
	}
	return plain
}

// sound reports whether a swap supplies what it drops, within the budget, by
// orders that a merchant will take in the failure's round.
func (g *guard) sound(s *swap, f failure) bool {
	return len(s.add) > 0 && len(g.lacking(s)) == 0 && quoted(s.after(f.live)) <= g.Request.Budget &&
		!slices.ContainsFunc(s.after(f.unpaid), func(n *node) bool { return !g.holds(n, f.round) })
}

// holds reports whether an order passes its quote and its placing in a round,
// and is then paid at no more than its quote and arrives when it should.
func (g *guard) holds(n *node, round int) bool {
	key := timed{n, round}
	if holds, known := g.held[key]; known {
		return holds
	}
	holds := true
	for step, most := range [...]money.Amount{n.Quoted, n.Cap, n.Cap} {
		bill, arrives := pricing.Order(g.Snapshot, n.supplier, n.Choice, n.Lines, paidAt(g.Snapshot, round).Add(-int64(step)*doc.Pace))
		holds = holds && bill.Goods >= n.supplier.Terms.MinimumOrder && bill.Total(&n.supplier.Terms) <= most && (n.ArriveBy == 0 || arrives <= n.ArriveBy)
	}
	g.held[key], g.work = holds, g.work-200*int64(len(n.Lines))
	return holds
}

// lacking returns what a swap drops and does not yet add, counting no item beyond its need.
func (g *guard) lacking(s *swap) []solve.Need {
	dropped, added := g.supply(s.drop), g.supply(s.add)
	var needs []solve.Need
	for _, i := range slices.Sorted(maps.Keys(dropped)) {
		if units := dropped[i] - added[i]; units > 0 {
			needs = append(needs, solve.Need{Item: g.Request.Items[i].Name, Units: units})
		}
	}
	return needs
}

// supply returns the units that some orders buy of each item, by its position, up to its need.
func (g *guard) supply(nodes []*node) map[int]int64 {
	units := map[int]int64{}
	for _, n := range nodes {
		for _, line := range n.Lines {
			i := g.Item(line.Item)
			need := g.Request.Items[i].Quantity
			units[i] = min(need, units[i]+min(line.Quantity, need)*n.supplier.Offer(line.Offer).Pack)
		}
		g.work -= 60 * int64(len(n.Lines))
	}
	return units
}

// shops returns who can meet some needs, less the stock that other orders take.
// A supplier that has an order to join asks no shipping and no minimum.
func (g *guard) shops(needs []solve.Need, f failure, others, joinable []*node) []solve.Shop {
	taken := map[*doc.Offer]int64{}
	for _, n := range others {
		for _, line := range n.Lines {
			if o := n.supplier.Offer(line.Offer); o.Stock != nil {
				taken[o] += line.Quantity
			}
		}
		g.work -= 20 * int64(len(n.Lines))
	}
	shops := make([]solve.Shop, len(g.Source.Suppliers))
	shared := map[*doc.Offer]bool{}
	for _, need := range needs {
		for _, l := range g.listings[g.Item(need.Item)] {
			if len(l.offer.Items) > 1 {
				if shared[l.offer] {
					continue
				}
				shared[l.offer] = true
			}
			left := stockLeft(l.offer, taken[l.offer])
			if f.under != nil {
				left = spared(f.under, &g.Source.Suppliers[l.supplier], l.offer, left)
			}
			shops[l.supplier].Offers = append(shops[l.supplier].Offers, solve.Offer{Offer: l.offer, Left: left})
		}
	}
	for j := range shops {
		supplier := &g.Source.Suppliers[j]
		shops[j].Supplier, shops[j].Terms = supplier, &supplier.Terms
		if slices.ContainsFunc(joinable, func(n *node) bool { return n.supplier == supplier }) {
			terms := supplier.Terms
			terms.MinimumOrder, terms.FreeShippingOver = 0, new(money.Amount)
			shops[j].Terms = &terms
		}
	}
	return slices.DeleteFunc(shops, func(shop solve.Shop) bool { return len(shop.Offers) == 0 || slices.Contains(f.avoid, shop.Supplier) })
}

// newNode returns an order that is paid in a round. A fallback's must arrive in
// time, so one that cannot will not hold.
func (g *guard) newNode(supplier *doc.Supplier, lines []doc.Line, round int) *node {
	n := &node{Order: newOrder(g.Snapshot, supplier, lines, round), supplier: supplier}
	if round > 0 {
		n.ArriveBy = g.Request.Deadline
	}
	return n
}

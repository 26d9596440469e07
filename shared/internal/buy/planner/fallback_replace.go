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
	// kept, if set, is what can still be ordered of the order.
	kept *node
	// struck holds the items whose offers the order's supplier has lost.
	struck map[string]bool
	// omit holds the optional items that are not to be bought again.
	omit map[string]bool
	// under, if known, is the disruption behind the failure.
	under *doc.Disruption
}

// sameSupplier returns the failure with its own supplier still allowed.
func (f failure) sameSupplier() failure {
	f.avoid = slices.DeleteFunc(slices.Clone(f.avoid), func(s *doc.Supplier) bool { return s == f.order.supplier })
	return f
}

func (f failure) refusesCodes(supplier *doc.Supplier) bool {
	return f.under != nil && f.under.Kind == doc.CodeRefused && f.under.Supplier == supplier.Name
}

type strategy int

const (
	alone  strategy = iota // place new orders and leave the others be
	join                   // add to unpaid orders, which saves their shipping and minimums
	afresh                 // drop all that is unpaid and buy it anew
)

// replace returns the cheapest swap of one strategy that keeps to the budget and the
// deadline, or nil. It gives up optional items only if they do not fit.
func (g *builder) replace(f failure, how strategy) *swap {
	// Falling back delays every unpaid order, which may then miss a cut-off or a sale.
	s := &swap{drop: []*node{f.order}}
	var waiting []*node
	for _, n := range f.unpaid {
		if how == afresh || !g.feasible(n, f.round) {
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
	needs := slices.DeleteFunc(g.lacking(s), func(need solve.Need) bool { return f.omit[need.Item] })
	r := g.rebuy(needs, s, f, waiting)
	// Only a swap that is meant to omit items may buy nothing in their place.
	if !r.Found() && len(needs) > 0 && len(f.omit) == 0 {
		return nil
	}
	for _, o := range r.Orders {
		same := func(n *node) bool { return n.supplier == o.Supplier }
		if i := slices.IndexFunc(waiting, same); i >= 0 {
			s.drop = append(s.drop, waiting[i])
			joined := g.joined(waiting[i], o.Lines, s, f)
			if joined == nil {
				return nil
			}
			s.add = append(s.add, joined)
		} else if i := slices.IndexFunc(s.drop, same); i > 0 && s.drop[i].Choice == o.Choice && slices.Equal(s.drop[i].Lines, o.Lines) && g.feasible(s.drop[i], f.round) {
			s.drop = slices.Delete(s.drop, i, i+1)
		} else {
			s.add = append(s.add, g.newNode(o.Supplier, o.Choice, o.Lines, f.round))
		}
	}
	if !g.valid(s, f) {
		return nil
	}
	s.lost = len(g.lacking(s))
	return s
}

// rebuy returns the cheapest purchase of what a swap lacks, with as many of the optional needs as fit.
func (g *builder) rebuy(needs []solve.Need, s *swap, f failure, joinable []*node) solve.Result {
	staying := s.after(f.live)
	if len(needs) == 0 || quoted(staying) > g.Request.Budget {
		return solve.Result{}
	}
	before := g.steps
	problem := g.problem(f.round, needs, g.shops(needs, s, f, joinable))
	limits := g.affordable(min(max(swapWorkPerLine*int64(problem.Size()), leastSwapWork), mostSwapWork))
	limits.Most -= quoted(staying)
	r := g.solve(problem, limits)
	if !r.Found() && len(needs) > 1 && slices.ContainsFunc(needs, optional) {
		r = g.solveLeavingOut(problem, limits)
	}
	g.work -= g.steps - before
	return r
}

// joined returns an unpaid order with lines added, or nil if it cannot be ordered. Two lines for the same item and
// offer are merged, unless that costs more.
func (g *builder) joined(base *node, added []doc.Line, s *swap, f failure) *node {
	merged, rest := slices.Clone(added), slices.Clone(base.Lines)
	for i, line := range added {
		if j := slices.IndexFunc(rest, func(l doc.Line) bool { return l.Item == line.Item && l.Offer == line.Offer }); j >= 0 {
			offer, need := base.supplier.Offer(line.Offer), g.Need(line.Item).Quantity
			merged[i].Quantity = min(line.Quantity+rest[j].Quantity, max(offer.Covering(need), line.Quantity, rest[j].Quantity))
			rest = slices.Delete(rest, j, j+1)
		}
	}
	order := func(lines []doc.Line) *node {
		if noExtras(g.Snapshot) && g.hasExtras(solve.Order{Supplier: base.supplier, Lines: lines}) || !withinMost(g.Snapshot, base.supplier, lines) {
			return nil
		}
		return g.cheapestNode(base.supplier, lines, s, f)
	}
	plain := order(slices.Concat(base.Lines, added))
	if plain != nil && base.base == nil {
		plain.base, plain.own = base, added
	}
	if len(rest) < len(base.Lines) {
		if one := order(slices.Concat(rest, merged)); one != nil && (plain == nil || one.Quoted <= plain.Quoted) {
			return one
		}
	}
	return plain
}

// withinMost reports whether one order's lines together keep to the most of each offer that a plan may order.
func withinMost(s *doc.Snapshot, supplier *doc.Supplier, lines []doc.Line) bool {
	taken := make(map[string]int64, len(lines))
	for _, line := range lines {
		repeated := taken[line.Offer] > 0
		if taken[line.Offer] += line.Quantity; repeated && taken[line.Offer] > s.Most(supplier, supplier.Offer(line.Offer)) {
			return false
		}
	}
	return true
}

// valid reports whether a swap replaces the required items that it drops, within the budget, by orders that are
// feasible in the failure's round.
func (g *builder) valid(s *swap, f failure) bool {
	reusesCode := func(n *node) bool {
		return n.path == nil && n.DiscountCode != "" && !g.codeFree(n.supplier, n.DiscountCode, s)
	}
	return !slices.ContainsFunc(g.lacking(s), required) && quoted(s.after(f.live)) <= g.Request.Budget && !slices.ContainsFunc(s.add, reusesCode) &&
		!slices.ContainsFunc(s.after(f.unpaid), func(n *node) bool { return !g.feasible(n, f.round) })
}

// feasible reports whether an order would pass its quote and its placing in a round, and then be paid at no more than
// its quote and arrive in time.
func (g *builder) feasible(n *node, round int) bool {
	key := timed{n, round}
	if holds, known := g.held[key]; known {
		return holds
	}
	holds := n.supplier.Refusal(n.Lines, n.Choice) == nil
	for step, most := range [...]money.Amount{n.Quoted, n.Cap, n.Cap} {
		bill, arrives := pricing.Order(g.Snapshot, n.supplier, n.Choice, n.Lines, g.PaidAt(round).Add(-int64(step)*doc.Pace))
		holds = holds && bill.Goods >= n.supplier.Terms.MinimumOrder && bill.Total(&n.supplier.Terms) <= most && (n.ArriveBy == 0 || arrives <= n.ArriveBy)
	}
	g.held[key], g.work = holds, g.work-200*int64(len(n.Lines))
	return holds
}

// lacking returns what a swap drops and does not yet add, counting no item beyond its need.
func (g *builder) lacking(s *swap) []solve.Need {
	dropped, added := g.supply(s.drop), g.supply(s.add)
	var needs []solve.Need
	for _, i := range slices.Sorted(maps.Keys(dropped)) {
		if units := dropped[i] - added[i]; units > 0 {
			needs = append(needs, solve.Need{Item: g.Request.Items[i].Name, Units: units, Optional: g.Request.Items[i].Optional})
		}
	}
	return needs
}

// supply returns the units that some orders buy of each item, by its position, up to its need.
func (g *builder) supply(nodes []*node) map[int]int64 {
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

// shops returns the shops that can meet a swap's needs, less the stock that other orders take.
func (g *builder) shops(needs []solve.Need, s *swap, f failure, joinable []*node) []solve.Shop {
	taken := map[*doc.Offer]int64{}
	for _, n := range s.after(f.live) {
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
		listings := g.listings[g.Item(need.Item)]
		g.steps += 10 * int64(len(listings))
		for _, l := range listings {
			supplier := &g.Source.Suppliers[l.supplier]
			if g.only != nil && supplier != g.only || shared[l.offer] {
				continue
			}
			if len(l.offer.Items) > 1 {
				shared[l.offer] = true
			}
			if supplier == f.order.supplier && servesAny(l.offer, f.struck) {
				continue
			}
			left := stockLeft(l.offer, taken[l.offer])
			if f.under != nil {
				left = stockAfter(f.under, supplier, l.offer, left)
			}
			shops[l.supplier].Supplier, shops[l.supplier].Terms = supplier, &supplier.Terms
			shops[l.supplier].Offers = append(shops[l.supplier].Offers, solve.Offer{Offer: l.offer, Left: left})
		}
	}
	shops = slices.DeleteFunc(shops, func(shop solve.Shop) bool { return len(shop.Offers) == 0 || slices.Contains(f.avoid, shop.Supplier) })
	for j := range shops {
		shop := &shops[j]
		if i := slices.IndexFunc(joinable, func(n *node) bool { return n.supplier == shop.Supplier }); i >= 0 {
			shop.Terms, shop.Joins = joinable[i].joiningTerms(), true
		} else if len(shop.Terms.Discounts) > 0 {
			terms, usable := *shop.Terms, g.usableCodes(shop.Supplier, s, f)
			terms.Discounts = slices.DeleteFunc(slices.Clone(terms.Discounts), func(d doc.Discount) bool { return !usable(d.Code) })
			shop.Terms = &terms
		}
	}
	return shops
}

func servesAny(o *doc.Offer, items map[string]bool) bool {
	return len(items) > 0 && slices.ContainsFunc(o.Items, func(item string) bool { return items[item] })
}

// joiningTerms approximates the terms for lines added to an order: no minimum, no more shipping, and the same
// percentage off. The joined order is priced exactly afterwards.
func (n *node) joiningTerms() *doc.Terms {
	terms := n.supplier.Terms
	terms.MinimumOrder, terms.FreeShippingOver = 0, new(money.Amount)
	terms.ShippingOptions, terms.Discounts = slices.Clone(terms.ShippingOptions), nil
	if option := terms.ShippingOption(n.ShippingOption); option != nil {
		option.FreeShippingOver = new(money.Amount)
	}
	if d := n.supplier.Terms.Discount(n.DiscountCode); d != nil && d.Percent != "" {
		terms.Discounts = []doc.Discount{{Code: d.Code, Percent: d.Percent}}
	}
	return &terms
}

func (g *builder) cheapestNode(supplier *doc.Supplier, lines []doc.Line, s *swap, f failure) *node {
	choice, found := cheapestChoice(g.Snapshot, supplier, lines, f.round, g.usableCodes(supplier, s, f))
	if g.work -= 70 * int64(len(lines)*(1+len(supplier.Terms.ShippingOptions))); !found {
		return nil
	}
	if n := g.newNode(supplier, choice, lines, f.round); g.feasible(n, f.round) {
		return n
	}
	return nil
}

// newNode returns an order that is paid in a round. A fallback's must arrive in time, or it is not feasible.
func (g *builder) newNode(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line, round int) *node {
	n := &node{Order: newOrder(g.Snapshot, supplier, choice, lines, round), supplier: supplier}
	if round > 0 {
		n.ArriveBy = g.Request.Deadline
	}
	return n
}

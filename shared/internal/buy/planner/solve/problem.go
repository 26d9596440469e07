package solve

import (
	"cmp"
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Problem is some needs and the shops that could meet them, priced at one
// instant. It does not change, and can be solved under many limits.
type Problem struct {
	snapshot *doc.Snapshot
	paid     calendar.Instant
	currency money.Currency
	needs    []Need
	// shops holds the real shops, and after them a dummy for each optional need.
	shops  []shop
	lines  []line // by shop, then item
	tiers  []tier
	stocks []int64 // what is left of each offer that several lines could exhaust
	// discrete marks the items that have packs, minimum quantities or price breaks.
	discrete []bool
	// ceiling is at least what any purchase costs.
	ceiling money.Amount
	shift   int
}

type shop struct {
	Shop
	from, to int32 // its lines
	// arrivals holds, for each of its ways of shipping, when each line would arrive.
	// A line that cannot be shipped that way has 0.
	arrivals map[*doc.ShippingOption][]calendar.Instant
	// dummy marks a shop that supplies one optional item free. Buying there means leaving the item out.
	dummy bool
}

// A line is one offer bought for one item. Its quantity is counted in steps of
// the offer's multiple, and is 0 or lies within one of its tiers.
type line struct {
	offer      *doc.Offer
	plain      int64 // the most steps that are of use without a threshold to reach
	units      int64 // in a step, but no more than the item needs
	shop, item int32
	stock      int32 // its place in stocks, or -1
	from, to   int32 // its tiers
}

// A tier is a range of steps over which a line's cost, and the share of its
// item that it supplies, are both linear.
type tier struct {
	lo, hi int64
	each   money.Decimal
	// perStep is what a step costs, if that is a whole number of minor units and no line of the tier passes money.Max. Otherwise it is -1.
	perStep money.Amount
}

// New returns the problem of meeting needs from shops, paying at an instant.
func New(s *doc.Snapshot, paid calendar.Instant, needs []Need, shops []Shop) *Problem {
	p := &Problem{snapshot: s, paid: paid, currency: s.Currency, needs: needs, shops: make([]shop, 0, len(shops)), discrete: make([]bool, len(needs))}
	items := make(map[string]int32, len(needs))
	for i, need := range needs {
		items[need.Item] = int32(i)
	}
	var lines, tiers int
	for _, shop := range shops {
		for _, o := range shop.Offers {
			served := min(len(o.Items), len(needs))
			lines, tiers = lines+served, tiers+served*len(o.Prices)
		}
	}
	p.lines, p.tiers = make([]line, 0, lines), make([]tier, 0, tiers)
	for _, given := range shops {
		p.addShop(shop{Shop: given}, items)
	}
	for _, need := range needs {
		if need.Optional {
			p.addShop(dummy(need), items)
		}
	}
	p.measure()
	return p
}

func (p *Problem) addShop(sh shop, items map[string]int32) {
	if sh.Ways == nil {
		sh.Ways = pricing.Ways(sh.Terms)
	}
	// The supplier's own terms decide how much a plan may order, whatever terms price it here.
	var threshold money.Amount
	if p.snapshot.Rules != doc.FirstRules && !sh.dummy {
		threshold = min(sh.Terms.HighestThreshold(), sh.Supplier.Terms.HighestThreshold())
	}
	if sh.raised && threshold > 0 {
		threshold = sh.Terms.HighestThreshold() // The bound must allow for spare units that reach it.
	}
	sh.from = int32(len(p.lines))
	for _, o := range sh.Offers {
		l := line{offer: o.Offer, shop: int32(len(p.shops)), stock: -1}
		if len(o.Items) > 1 && o.Left != Plenty {
			l.stock, p.stocks = int32(len(p.stocks)), append(p.stocks, o.Left)
		}
		reaching := p.reaching(o.Offer, threshold)
		for _, name := range o.Items {
			if i, ok := items[name]; ok {
				l.item = i
				p.addLine(l, o.Left, reaching, sh.dummy)
			}
		}
	}
	sh.to = int32(len(p.lines))
	lines := p.lines[sh.from:sh.to]
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.item, b.item) })

	sh.arrivals = map[*doc.ShippingOption][]calendar.Instant{}
	for _, way := range sh.Ways {
		if sh.arrivals[way.Option] == nil {
			sh.arrivals[way.Option] = p.arrivals(sh.Terms, way, lines)
		}
	}
	p.shops = append(p.shops, sh)
}

// arrivals returns when each line would arrive if it were ordered in some way, or 0 if it cannot be.
func (p *Problem) arrivals(t *doc.Terms, way pricing.Way, lines []line) []calendar.Instant {
	all := make([]calendar.Instant, len(lines))
	for n := range lines {
		if o := lines[n].offer; way.Carries(o) {
			all[n] = pricing.Arrival(p.snapshot, t, way, o, p.paid)
		}
	}
	return all
}

// reaching returns the least quantity of an offer that costs some amount at the price of its last break.
// It returns 0 if that price is 0.
func (p *Problem) reaching(o *doc.Offer, goods money.Amount) int64 {
	each := pricing.Each(o, o.Prices[len(o.Prices)-1].From, p.paid)
	if goods == 0 || each == "0" {
		return 0
	}
	return o.RoundUp(p.quantityFor(each, goods))
}

// quantityFor returns the least quantity, up to [doc.MaxQuantity], that costs some amount at a price above 0.
func (p *Problem) quantityFor(each money.Decimal, goods money.Amount) int64 {
	if price, exact := p.currency.Minor(each); exact {
		return min(divUp(int64(goods), int64(price)), doc.MaxQuantity)
	}
	return int64(sort.Search(doc.MaxQuantity, func(n int) bool { return p.currency.Line(each, int64(n)) >= goods }))
}

// addLine cuts l into tiers and adds it, unless too few are left to order any.
// reaching is the quantity that reaches all its shop's thresholds.
func (p *Problem) addLine(l line, left, reaching int64, dummy bool) {
	o, need := l.offer, p.needs[l.item].Units
	l.units, l.from = min(o.Multiple*o.Pack, need), int32(len(p.tiers))
	l.plain = min(left, max(o.Covering(need), o.RoundUp(o.Prices[len(o.Prices)-1].From))) / o.Multiple
	most := max(l.plain, min(left, reaching)/o.Multiple)
	within := need / l.units // the most steps that supply nothing to spare
	for n, price := range o.Prices {
		lo, hi := divUp(price.From, o.Multiple), most
		if n+1 < len(o.Prices) {
			hi = min(hi, divUp(o.Prices[n+1].From, o.Multiple)-1)
		}
		if lo > hi {
			continue
		}
		each := pricing.Each(o, lo*o.Multiple, p.paid)
		if lo <= within && within < hi {
			p.tiers = append(p.tiers, p.newTier(o, lo, within, each))
			lo = within + 1
		}
		p.tiers = append(p.tiers, p.newTier(o, lo, hi, each))
	}
	if l.to = int32(len(p.tiers)); l.to > l.from {
		p.lines = append(p.lines, l)
		p.discrete[l.item] = p.discrete[l.item] || need > 1 && !dummy && (l.units > 1 || len(o.Prices) > 1 || p.least(&l) > 1)
	}
}

func (p *Problem) newTier(o *doc.Offer, lo, hi int64, each money.Decimal) tier {
	t := tier{lo: lo, hi: hi, each: each, perStep: -1}
	if price, exact := p.currency.Minor(each); exact && mulDiv(int64(price), hi*o.Multiple, 1) <= int64(money.Max) {
		t.perStep = price * money.Amount(o.Multiple)
	}
	return t
}

func (p *Problem) costAt(l *line, t *tier, steps int64) money.Amount {
	if t.perStep >= 0 {
		return t.perStep * money.Amount(steps)
	}
	return p.currency.Line(t.each, steps*l.offer.Multiple)
}

// measure sets the ceiling, and the finest fixed-point scale at which no bound overflows.
func (p *Problem) measure() {
	var largest money.Amount
	for j := range p.shops {
		sh := &p.shops[j]
		var goods, shipping money.Amount
		for n := sh.from; n < sh.to; n++ {
			l := &p.lines[n]
			cost := p.mostCost(l, 0, p.most(l))
			goods, largest = goods.Plus(cost), max(largest, cost)
			for _, way := range sh.Ways {
				shipping = max(shipping, way.Fee(sh.Terms), way.OwnFee(l.offer))
			}
		}
		net := goods.Plus(shipping)
		p.ceiling = p.ceiling.Plus(net).Plus(net.Percent(sh.Terms.Tax))
		largest = max(largest, shipping, min(goods, sh.Terms.HighestThreshold()))
		for _, d := range sh.Terms.Discounts {
			largest = max(largest, min(goods, d.Amount))
		}
	}
	p.shift = max(0, min(20, 45-bitLen(int64(largest)), 54-bitLen(int64(largest))-bitLen(int64(len(p.lines)))))
}

// Size returns the number of lines from which a purchase can be made.
func (p *Problem) Size() int { return len(p.lines) }

// Small reports whether the problem has few enough needs for column generation.
func (p *Problem) Small() bool { return len(p.needs) <= mostPatternItems }

// Linear reports whether the problem is small, and every item is bought by the unit at one price.
// More work then nearly always ends in a proof.
func (p *Problem) Linear() bool { return p.Small() && !slices.Contains(p.discrete, true) }

// Arrivals returns each instant at which a line could arrive, in order.
func (p *Problem) Arrivals() []calendar.Instant {
	var all []calendar.Instant
	for j := range p.shops {
		if sh := &p.shops[j]; !sh.dummy {
			for _, arrivals := range sh.arrivals {
				all = append(all, arrivals...)
			}
		}
	}
	all = slices.DeleteFunc(slices.Compact(all), func(at calendar.Instant) bool { return at == 0 })
	slices.Sort(all)
	return slices.Compact(all)
}

func (p *Problem) least(l *line) int64 { return p.tiers[l.from].lo }
func (p *Problem) most(l *line) int64  { return p.tiers[l.to-1].hi }

func (p *Problem) tiersFrom(l *line, steps int64) []tier {
	tiers := p.tiers[l.from:l.to]
	if tiers[0].hi >= steps {
		return tiers
	}
	return tiers[sort.Search(len(tiers), func(n int) bool { return tiers[n].hi >= steps }):]
}

// cost returns what some steps of a line cost, before shipping and tax.
func (p *Problem) cost(l *line, steps int64) money.Amount {
	if tiers := p.tiersFrom(l, steps); len(tiers) > 0 && tiers[0].lo <= steps {
		return p.costAt(l, &tiers[0], steps)
	}
	return 0
}

func (p *Problem) mostCost(l *line, lo, hi int64) money.Amount {
	var most money.Amount
	for _, t := range p.tiersFrom(l, lo) {
		if t.lo > hi {
			break
		}
		most = max(most, p.costAt(l, &t, min(hi, t.hi)))
	}
	return most
}

// supplied returns the units of its item that some steps of a line supply, up to the need.
func (p *Problem) supplied(l *line, steps int64) int64 {
	return min(steps*l.units, p.needs[l.item].Units)
}

// cheapestFor returns the steps, no more than most, at which a line supplies some units for least.
// Of equally cheap ones it returns the fewest. most itself must supply them.
func (p *Problem) cheapestFor(l *line, units, most int64) (steps int64, cost money.Amount) {
	step := l.offer.Multiple
	quantity, cost := pricing.CheapestQuantity(l.offer, divUp(units, l.units)*step, most*step, func(n int64) money.Amount { return p.cost(l, n/step) })
	return quantity / step, cost
}

func (p *Problem) position(item string) int {
	return slices.IndexFunc(p.needs, func(need Need) bool { return need.Item == item })
}

package solve

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Problem is some needs and the shops that could meet them, priced at one
// instant. It does not change, and can be solved under many limits.
type Problem struct {
	currency money.Currency
	needs    []Need
	shops    []Shop
	lines    []line // by shop, then item
	tiers    []tier
	stocks   []int64 // what is left of each offer that several lines could exhaust
	// lumpy marks the items that are not simply bought by the unit at one price.
	lumpy []bool
	// ceiling is at least what any purchase costs.
	ceiling money.Amount
	shift   int
}

// A line is one offer bought for one item. Its quantity is counted in steps of
// the offer's multiple, and is 0 or lies within one of its tiers.
type line struct {
	offer      *doc.Offer
	arrives    calendar.Instant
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
}

// New returns the problem of meeting needs from shops, paying at an instant.
func New(s *doc.Snapshot, paid calendar.Instant, needs []Need, shops []Shop) *Problem {
	p := &Problem{currency: s.Currency, needs: needs, shops: shops, lumpy: make([]bool, len(needs))}
	items := make(map[string]int32, len(needs))
	for i, need := range needs {
		items[need.Item] = int32(i)
	}
	offers := 0
	for _, shop := range shops {
		offers += len(shop.Offers)
	}
	p.lines, p.tiers = make([]line, 0, offers), make([]tier, 0, offers)
	for j, shop := range shops {
		first := len(p.lines)
		for _, o := range shop.Offers {
			l := line{offer: o.Offer, shop: int32(j), stock: -1, arrives: pricing.Arrival(s, shop.Terms, pricing.Way{}, o.Offer, paid)}
			if len(o.Items) > 1 && o.Left != Plenty {
				l.stock, p.stocks = int32(len(p.stocks)), append(p.stocks, o.Left)
			}
			for _, name := range o.Items {
				if i, ok := items[name]; ok {
					l.item = i
					p.addLine(l, o.Left, paid)
				}
			}
		}
		slices.SortStableFunc(p.lines[first:], func(a, b line) int { return cmp.Compare(a.item, b.item) })
	}
	p.measure()
	return p
}

// addLine cuts l into tiers and adds it, unless too few are left to order any.
func (p *Problem) addLine(l line, left int64, paid calendar.Instant) {
	o, need := l.offer, p.needs[l.item].Units
	l.units, l.from = min(o.Multiple*o.Pack, need), int32(len(p.tiers))
	most := min(left, max(o.Covering(need), o.RoundUp(o.Prices[len(o.Prices)-1].From))) / o.Multiple
	within := need / l.units // the most steps that supply nothing to spare
	for n, price := range o.Prices {
		lo, hi := divUp(price.From, o.Multiple), most
		if n+1 < len(o.Prices) {
			hi = min(hi, divUp(o.Prices[n+1].From, o.Multiple)-1)
		}
		if lo > hi {
			continue
		}
		each := pricing.Each(o, lo*o.Multiple, paid)
		if lo <= within && within < hi {
			p.tiers = append(p.tiers, tier{lo, within, each})
			lo = within + 1
		}
		p.tiers = append(p.tiers, tier{lo, hi, each})
	}
	if l.to = int32(len(p.tiers)); l.to > l.from {
		p.lines = append(p.lines, l)
		p.lumpy[l.item] = p.lumpy[l.item] || need > 1 && (l.units > 1 || l.to-l.from > 1 || p.least(&l) > 1)
	}
}

// measure sets the ceiling, and the finest scale at which no bound overflows.
func (p *Problem) measure() {
	bills := make([]pricing.Bill, len(p.shops))
	var largest money.Amount
	for i := range p.lines {
		l := &p.lines[i]
		cost := p.mostCost(l, 0, p.most(l))
		bills[l.shop].Add(l.offer, cost)
		largest = max(largest, cost, l.offer.Shipping)
	}
	for j, shop := range p.shops {
		paying := *shop.Terms
		paying.FreeShippingOver = nil
		p.ceiling = p.ceiling.Plus(bills[j].Total(&paying))
		largest = max(largest, paying.Shipping, min(bills[j].Goods, max(paying.MinimumOrder, threshold(shop.Terms))))
	}
	p.shift = max(0, min(20, 45-bitLen(int64(largest)), 54-bitLen(int64(largest))-bitLen(int64(len(p.lines)))))
}

// threshold returns the goods at which shipping becomes free, or 0 if it never does.
func threshold(t *doc.Terms) money.Amount {
	if t.FreeShippingOver == nil {
		return 0
	}
	return *t.FreeShippingOver
}

// Size returns the number of lines from which a purchase can be made.
func (p *Problem) Size() int { return len(p.lines) }

// Arrivals returns each instant at which a line would arrive, in order.
func (p *Problem) Arrivals() []calendar.Instant {
	arrivals := make([]calendar.Instant, len(p.lines))
	for i := range p.lines {
		arrivals[i] = p.lines[i].arrives
	}
	arrivals = slices.Compact(arrivals)
	slices.Sort(arrivals)
	return slices.Compact(arrivals)
}

func (p *Problem) least(l *line) int64 { return p.tiers[l.from].lo }
func (p *Problem) most(l *line) int64  { return p.tiers[l.to-1].hi }

// cost returns what some steps of a line cost, before shipping and tax.
func (p *Problem) cost(l *line, steps int64) money.Amount {
	for _, t := range p.tiers[l.from:l.to] {
		if t.lo <= steps && steps <= t.hi {
			return p.currency.Line(t.each, steps*l.offer.Multiple)
		}
	}
	return 0
}

// mostCost returns the most that a line can cost with from lo to hi steps.
func (p *Problem) mostCost(l *line, lo, hi int64) money.Amount {
	var most money.Amount
	for _, t := range p.tiers[l.from:l.to] {
		if t.lo <= hi && lo <= t.hi {
			most = max(most, p.currency.Line(t.each, min(hi, t.hi)*l.offer.Multiple))
		}
	}
	return most
}

// A purchased line is a line with its steps.
type purchased struct {
	line  int32
	steps int64
}

// orders spells out a purchase, and returns when its slowest line arrives.
func (p *Problem) orders(purchase []purchased) (orders []Order, arrives calendar.Instant) {
	slices.SortFunc(purchase, func(a, b purchased) int { return cmp.Compare(a.line, b.line) })
	for _, bought := range purchase {
		l := &p.lines[bought.line]
		if supplier := p.shops[l.shop].Supplier; len(orders) == 0 || orders[len(orders)-1].Supplier != supplier {
			orders = append(orders, Order{Supplier: supplier})
		}
		o := &orders[len(orders)-1]
		o.Lines = append(o.Lines, doc.Line{Item: p.needs[l.item].Item, Offer: l.offer.ID, Quantity: bought.steps * l.offer.Multiple})
		arrives = max(arrives, l.arrives)
	}
	return orders, arrives
}

package verify

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A market is the verifier's model of the merchants and the gate. Given what
// the buyer did, it says which entries they had to write and what they had to answer.
type market struct {
	*calculator
	snapshot    *doc.Snapshot
	disruptions []doc.Disruption

	now     calendar.Instant
	orders  []*order
	byID    map[doc.OrderID]*order
	keys    map[string]*sent
	inForce []inForce // stock-outs, price rises and refusals of codes, as they struck
	sales   int       // first payments so far
	due     []doc.Entry
}

type order struct {
	id       doc.OrderID
	supplier *doc.Supplier
	lines    []doc.Line
	choice   doc.Choice
	offers   []*doc.Offer // one for each line
	state    doc.State
	total    money.Amount
	payments int
	sale     int // the value of market.sales after its first payment
	placed   moment
	promised calendar.Instant
	arrives  calendar.Instant
	hitBy    []int // the one-time disruptions that have struck it
}

// A moment is all that prices depend on.
type moment struct {
	at      calendar.Instant
	inForce []inForce
}

func (m *market) moment() moment { return moment{m.now, m.inForce} }

type sent struct {
	kind     doc.Kind
	order    doc.OrderID
	supplier string
	limit    money.Amount
	lines    []doc.Line
	choice   doc.Choice
	reply    doc.Reply
}

type inForce struct {
	disruption int
	after      int // sales at the time that it struck
}

func (m *market) reset(c *doc.Condition) {
	m.disruptions, m.now, m.sales = c.Disruptions, m.snapshot.Request.OrderAt, 0
	m.orders, m.inForce, m.due = m.orders[:0], m.inForce[:0], m.due[:0]
	clear(m.byID)
	clear(m.keys)
}

func (m *market) expect(kind doc.Kind, id doc.OrderID, r doc.Reply) *doc.Entry {
	m.due = append(m.due, doc.Entry{At: m.now, By: doc.Merchant, Kind: kind, Order: id, Reply: r})
	return &m.due[len(m.due)-1]
}

func (m *market) expectStrike(n int, o *order) {
	e := m.expect(doc.Struck, o.id, doc.Reply{})
	e.Disruption, e.Mishap = n+1, m.disruptions[n].Kind
	if e.Mishap.InTransit() {
		e.By = doc.Gate
	}
}

// covers reports whether disruption n is of a kind, and is aimed at one of a supplier's offers.
func (m *market) covers(n int, kind doc.Mishap, supplier *doc.Supplier, offers ...*doc.Offer) bool {
	d := &m.disruptions[n]
	if d.Kind != kind || d.Supplier != "" && d.Supplier != supplier.Name {
		return false
	}
	return d.Item == "" || slices.ContainsFunc(offers, func(o *doc.Offer) bool { return slices.Contains(o.Items, d.Item) })
}

// hit applies the first disruption of a kind that has yet to strike o, and returns its index, or -1.
func (m *market) hit(kind doc.Mishap, o *order) int {
	for n := range m.disruptions {
		if m.covers(n, kind, o.supplier, o.offers...) && !slices.Contains(o.hitBy, n) {
			o.hitBy = append(o.hitBy, n)
			m.expectStrike(n, o)
			return n
		}
	}
	return -1
}

func (m *market) nextDelivery() *order {
	var first *order
	for _, o := range slices.Backward(m.orders) {
		if o.state == doc.IsPaid && (first == nil || o.arrives <= first.arrives) {
			first = o
		}
	}
	return first
}

// deliver brings the clock to o's due time, when it arrives or is held up.
func (m *market) deliver(o *order) {
	m.now = o.arrives
	if n := m.hit(doc.LateDelivery, o); n >= 0 {
		o.arrives += calendar.Instant(m.disruptions[n].Delay)
		return
	}
	o.state = doc.IsDelivered
	m.expect(doc.Delivered, o.id, doc.Reply{})
}

// short reports whether a supplier lacks the stock for a draft's lines so far,
// the last of which is for offer.
func (m *market) short(draft *order, offer *doc.Offer) bool {
	if offer.Stock != nil && m.demand(draft, offer, 0) > *offer.Stock {
		return true
	}
	return slices.ContainsFunc(m.inForce, func(f inForce) bool {
		if !m.covers(f.disruption, doc.StockOut, draft.supplier, offer) {
			return false
		}
		return m.demand(draft, offer, f.after) > m.disruptions[f.disruption].Left
	})
}

// demand returns how many of an offer a draft wants, with those sold after some sales.
func (m *market) demand(draft *order, offer *doc.Offer, after int) int64 {
	wanted := draft.quantity(offer)
	for _, o := range m.orders {
		if o.supplier == draft.supplier && o.sale > after && o.state != doc.IsCancelled {
			wanted += o.quantity(offer)
		}
	}
	return wanted
}

func (o *order) quantity(offer *doc.Offer) (n int64) {
	for i, other := range o.offers {
		if other == offer {
			n += o.lines[i].Quantity
		}
	}
	return n
}

func (m *market) refusesCodes(supplier *doc.Supplier, then moment) bool {
	return slices.ContainsFunc(then.inForce, func(f inForce) bool {
		d := &m.disruptions[f.disruption]
		return d.Kind == doc.CodeRefused && (d.Supplier == "" || d.Supplier == supplier.Name)
	})
}

func no(why doc.Reason, item string) doc.Reply {
	return doc.Reply{Answer: doc.No, Reason: why, Item: item}
}

// offer prices a draft order as if it were paid now, and fills in its offers.
// A total above limit is refused.
func (m *market) offer(draft *order, limit money.Amount) doc.Reply {
	if len(draft.lines) == 0 {
		return no(doc.BadQuantity, "")
	}
	if draft.supplier == nil {
		return no(doc.UnknownOffer, draft.lines[0].Item)
	}
	t, lacking := newTally(&draft.supplier.Terms, draft.choice)
	if lacking != "" {
		return no(lacking, "")
	}
	var remark doc.Reason
	if t.discount != nil && m.refusesCodes(draft.supplier, m.moment()) {
		t.discount, remark = nil, doc.CodeNotTaken
	}
	var arrives calendar.Instant
	var dearer string
	draft.offers = slices.Grow(draft.offers[:0], len(draft.lines))
	for _, line := range draft.lines {
		offer := draft.supplier.Offer(line.Offer)
		draft.offers = append(draft.offers, offer)
		switch {
		case offer == nil || !slices.Contains(offer.Items, line.Item):
			return no(doc.UnknownOffer, line.Item)
		case line.Quantity < offer.Prices[0].From || line.Quantity%offer.Multiple != 0:
			return no(doc.BadQuantity, line.Item)
		}
		delivery, fee, carried := t.shipping(offer)
		switch {
		case !carried:
			return no(doc.UnknownOption, line.Item)
		case m.short(draft, offer):
			return no(doc.OutOfStock, line.Item)
		}
		cost, risen := m.cost(draft.supplier, offer, line.Quantity, m.moment())
		if risen {
			dearer = cmp.Or(dearer, line.Item)
		}
		t.add(cost, fee)
		arrives = max(arrives, arrival(m.snapshot, t.terms, offer, delivery, m.now))
	}
	if t.goods < draft.supplier.Terms.MinimumOrder {
		return no(doc.BelowMinimum, "")
	}
	if isRefused(draft.supplier, draft.choice, draft.lines) {
		return no(doc.Rejected, "")
	}
	total := m.charges(&t).Total
	if q := quoteFor(draft.supplier, draft.choice, draft.lines); q != nil {
		total = m.quotedTotal(q, draft.supplier, draft.lines, total)
	}
	if total > limit {
		return doc.Reply{Answer: doc.No, Reason: cmp.Or(remark, doc.AboveLimit), Item: dearer, Amount: total}
	}
	return doc.Reply{Answer: doc.Done, Reason: remark, Amount: total, Arrives: arrives}
}

// cost returns what a line costs at some moment, and whether a price rise has made it dearer.
func (m *market) cost(supplier *doc.Supplier, offer *doc.Offer, quantity int64, then moment) (cost money.Amount, risen bool) {
	listed := m.price(offer, quantity, then.at)
	price := listed
	for _, f := range then.inForce {
		if m.covers(f.disruption, doc.PriceRise, supplier, offer) {
			price = m.raise(price, &m.disruptions[f.disruption])
		}
	}
	if price != listed && price.Cmp(listed) > 0 {
		return m.line(price, quantity, m.snapshot.Currency), true
	}
	return m.listedLine(listed, quantity, m.snapshot.Currency), false
}

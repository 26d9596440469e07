package rest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// stockLasts is how long, in seconds, a shortage is believed. Otherwise a shop that has restocked could never be tried again.
const stockLasts = 3 * calendar.Day

type supplierKey struct{ supplier, name string }

// observations collects the prices and stock that shops showed. A later value replaces an earlier one.
type observations struct {
	now calendar.Instant
	// before is prices as they stood before the purchase that is being read.
	prices, before map[supplierKey]observed.Price
	stocks         map[supplierKey]observed.Stock
	codes, options map[supplierKey]observed.Choice
	// shortAt is when each of stocks was shown.
	shortAt map[supplierKey]calendar.Instant
	// unknown has, by supplier, what went wrong with its last order that no correction accounts for.
	unknown map[string]string
}

// Shown returns what the shops showed in the members' journals and, by supplier, a sentence on any failure that this does not explain.
func (f *Family) Shown(now calendar.Instant) (*observed.Overlay, map[string]string) {
	s := f.observations(now)
	return &observed.Overlay{Prices: sorted(s.prices), Stocks: sorted(s.stocks), Codes: sorted(s.codes), Options: sorted(s.options)}, s.unknown
}

func (f *Family) observations(now calendar.Instant) *observations {
	s := &observations{
		now: now, shortAt: map[supplierKey]calendar.Instant{}, prices: map[supplierKey]observed.Price{}, stocks: map[supplierKey]observed.Stock{},
		codes: map[supplierKey]observed.Choice{}, options: map[supplierKey]observed.Choice{}, unknown: map[string]string{},
	}
	for _, p := range f.Members {
		s.before = maps.Clone(s.prices)
		seen := s.readJournal(p)
		for i := range p.Receipts.Receipts {
			one := &p.Receipts.Receipts[i]
			s.readChoice(one)
			s.readFailure(p, one, seen[one.Order])
		}
	}
	return s
}

func sorted[T any](all map[supplierKey]T) (values []T) {
	for _, key := range slices.SortedFunc(maps.Keys(all), func(a, b supplierKey) int {
		return cmp.Or(cmp.Compare(a.supplier, b.supplier), cmp.Compare(a.name, b.name))
	}) {
		values = append(values, all[key])
	}
	return values
}

// A checkout is what a journal says of the lines of one order.
type checkout struct {
	// prices is by offer, and short is true if some offer had too few.
	prices map[string]money.Decimal
	short  bool
}

// readJournal takes in every price and shortage of a journal, and returns them by order too.
func (s *observations) readJournal(p Purchase) map[doc.OrderID]checkout {
	checkouts := map[doc.OrderID]checkout{}
	paid, taken := map[doc.OrderID]bool{}, map[doc.OrderID]bool{}
	for _, one := range p.Receipts.Receipts {
		paid[one.Order] = one.Outcome == merchant.Applied
	}
	for _, e := range p.Entries {
		if p.Plan.Index(e.Order) < 0 {
			continue
		}
		order := p.Plan.Order(e.Order)
		if e.Kind == doc.Pay && paid[e.Order] && !taken[e.Order] {
			taken[e.Order] = true // A payment that is sent again takes no more stock.
			s.takeStock(order)
		}
		c := checkouts[e.Order]
		if c.prices == nil {
			c.prices = map[string]money.Decimal{}
		}
		for _, seen := range e.Seen {
			if each, ok := money.ParseDecimal(string(seen.Price)); ok {
				c.prices[seen.Offer] = each
				s.sawPrice(p, observed.Price{Supplier: order.Supplier, Offer: seen.Offer, Quantity: seen.Asked, Each: each})
			}
			c.short = c.short || seen.Short()
			// A checkout that is paid goes on showing what it has bought, which is no sign of new stock.
			if seen.Short() || !taken[e.Order] {
				s.sawStock(supplierKey{order.Supplier, seen.Offer}, seen, e.At)
			}
		}
		checkouts[e.Order] = c
	}
	for id := range paid {
		if paid[id] && !taken[id] { // A person paid for it.
			s.takeStock(p.Plan.Order(id))
		}
	}
	return checkouts
}

func (s *observations) sawPrice(p Purchase, price observed.Price) {
	key := supplierKey{price.Supplier, price.Offer}
	o := p.Snapshot.Source.Supplier(price.Supplier).Offer(price.Offer)
	if o == nil || p.Snapshot.Currency.Line(price.Each, 1) > money.Max {
		return
	}
	price.Was = observed.ListPrice(o, price.Quantity)
	rehearsed := pricing.Each(o, price.Quantity, p.Snapshot.Request.OrderAt)
	// A rest's snapshot has the earlier correction in place of the catalog's own price.
	if earlier, known := s.before[key]; known && observed.ListPrice(o, earlier.Quantity) == earlier.Each {
		price.Was, price.Quantity, rehearsed = earlier.Was, earlier.Quantity, earlier.Was
	}
	if price.Each == rehearsed {
		delete(s.prices, key)
		return
	}
	s.prices[key] = price
}

func (s *observations) sawStock(key supplierKey, seen doc.Seen, at calendar.Instant) {
	switch {
	case seen.Short():
		s.short(key, seen.Available, at)
	case seen.Asked > s.stocks[key].Left:
		delete(s.stocks, key)
	}
}

func (s *observations) short(key supplierKey, left int64, at calendar.Instant) {
	if s.now < at.Add(stockLasts) {
		s.stocks[key] = observed.Stock{Supplier: key.supplier, Offer: key.name, Left: max(0, left)}
		s.shortAt[key] = at
	}
}

func (s *observations) takeStock(order *doc.Order) {
	for _, line := range order.Lines {
		key := supplierKey{order.Supplier, line.Offer}
		if stock, known := s.stocks[key]; known {
			stock.Left = max(0, stock.Left-line.Quantity)
			s.stocks[key] = stock
		}
	}
}

// readChoice drops a code that was refused, or that may be spent, and a shipping option that the shop does not have.
func (s *observations) readChoice(one *receipt.Receipt) {
	code := observed.Choice{Supplier: one.Supplier, Name: one.DiscountCode}
	switch {
	case one.DiscountCode == "":
	case one.Reason == doc.CodeNotTaken:
		code.Why = "the shop refused it"
	case one.Outcome == merchant.Applied || merchant.IsOpen(one.Outcome):
		code.Why = "an earlier order has used it, and it may work only once"
	}
	if code.Why != "" {
		s.codes[supplierKey{one.Supplier, code.Name}] = code
	}
	if one.Reason == doc.UnknownOption && one.ShippingOption != "" {
		s.options[supplierKey{one.Supplier, one.ShippingOption}] = observed.Choice{Supplier: one.Supplier, Name: one.ShippingOption, Why: "the shop would not ship by it"}
	}
}

// readFailure infers a price or a shortage from why an order failed, or else notes that the cause is unknown.
func (s *observations) readFailure(p Purchase, one *receipt.Receipt, c checkout) {
	if one.Outcome == merchant.Applied || merchant.IsOpen(one.Outcome) {
		return
	}
	order, format := p.Plan.Order(one.Order), p.Snapshot.Currency.Format
	switch one.Reason {
	case doc.AboveLimit:
		delete(s.unknown, one.Supplier)
		if len(c.prices) == 0 && s.inferPrice(p, order, one.Asked) {
			return
		}
		if more := one.Asked - total(p, order, c.prices); more > 0 {
			s.unknown[one.Supplier] = fmt.Sprintf("%s asked %s for order %s of run %s, and it is not known what %s of that was for, so it may ask more than this plan allows.",
				one.Supplier, format(one.Asked), one.Order, p.Brief.Run, format(more))
		}
	case doc.OutOfStock, doc.UnknownOffer:
		delete(s.unknown, one.Supplier)
		if !c.short && !s.inferShortage(p, order, one.Item) {
			s.unknown[one.Supplier] = fmt.Sprintf("%s had too few of something in order %s of run %s, and did not say of what.", one.Supplier, one.Order, p.Brief.Run)
		}
	case doc.TooLate, doc.BelowMinimum, merchant.Undeliverable, merchant.Rejected:
		s.unknown[one.Supplier] = fmt.Sprintf("Order %s of run %s failed at %s in a way that no catalog shows, and so may this one. %s", one.Order, p.Brief.Run, one.Supplier, one.Says)
	default:
	}
}

// inferPrice works out the price of an order's only offer from the total that the shop asked.
func (s *observations) inferPrice(p Purchase, order *doc.Order, asked money.Amount) bool {
	if len(order.Lines) != 1 || asked <= order.Quoted || asked > money.Max {
		return false
	}
	line, c := order.Lines[0], p.Snapshot.Currency
	least := sort.Search(int(asked), func(each int) bool {
		return total(p, order, map[string]money.Decimal{line.Offer: c.Decimal(money.Amount(each))}) >= asked
	})
	s.sawPrice(p, observed.Price{Supplier: order.Supplier, Offer: line.Offer, Quantity: line.Quantity, Each: c.Decimal(money.Amount(least)), Inferred: true})
	return true
}

// inferShortage counts as sold out the offer that a shop blamed, or an order's only one.
func (s *observations) inferShortage(p Purchase, order *doc.Order, item string) (known bool) {
	for _, line := range order.Lines {
		if line.Item == item || len(order.Lines) == 1 {
			s.short(supplierKey{order.Supplier, line.Offer}, 0, p.Entries[0].At)
			known = true
		}
	}
	return known
}

// total returns what an order costs with some of its offers at other prices.
func total(p Purchase, order *doc.Order, prices map[string]money.Decimal) money.Amount {
	supplier := p.Snapshot.Source.Supplier(order.Supplier)
	bill := pricing.Bill{Way: pricing.WayOf(&supplier.Terms, order.Choice), Adjustment: pricing.Adjustment(p.Snapshot, supplier, order.Choice, order.Lines)}
	for _, line := range order.Lines {
		o := supplier.Offer(line.Offer)
		each := cmp.Or(prices[line.Offer], pricing.Each(o, line.Quantity, p.Snapshot.Request.OrderAt))
		bill.Add(o, p.Snapshot.Currency.Line(each, line.Quantity))
	}
	return bill.Total(&supplier.Terms)
}

// A Shortage is the stock that a shop showed, less what the family has bought of it since.
type Shortage struct {
	Stock observed.Stock   `json:"stock"`
	At    calendar.Instant `json:"at"`
	// Item is the position in the first request of an item that the offer will do for, and Units is how many of that are left.
	Item  int   `json:"item"`
	Units int64 `json:"units"`
}

// shortages returns all that the shops showed, however old, since a tally does not depend on the time.
func (f *Family) shortages() (all []Shortage) {
	seen := f.observations(0)
	if len(seen.stocks) == 0 {
		return nil
	}
	stocks := sorted(seen.stocks)
	for _, p := range f.Members {
		positions := f.positions(p.Snapshot)
		for _, stock := range stocks {
			o := p.Snapshot.Source.Supplier(stock.Supplier).Offer(stock.Offer)
			if o == nil {
				continue
			}
			for _, item := range o.Items {
				i, known := positions[item]
				short := Shortage{Stock: stock, At: seen.shortAt[supplierKey{stock.Supplier, stock.Offer}], Item: i, Units: stock.Left * o.Pack}
				if known && !slices.Contains(all, short) {
					all = append(all, short)
				}
			}
		}
	}
	return all
}

// assumesMoreThan reports whether a rest was rehearsed with more of an offer than a shop has left, and wants more than is left.
func (l *Link) assumesMoreThan(s Shortage) bool {
	if l.Shown == nil || l.Shown.LeavesOut(s.Stock.Supplier) || l.At >= s.At.Add(stockLasts) || l.Wants[s.Item] <= s.Units {
		return false
	}
	return !slices.ContainsFunc(l.Shown.Stocks, func(known observed.Stock) bool {
		return known.Supplier == s.Stock.Supplier && known.Offer == s.Stock.Offer && known.Left <= s.Stock.Left
	})
}

// avoidable returns those of the suppliers that declined a payment which a rest could leave out together.
func (f *Family) avoidable(t *Tally) (names []string) {
	var snapshots []*doc.Snapshot
	for _, p := range f.Members {
		snapshots = append(snapshots, p.Snapshot)
	}
	for _, name := range t.Declined {
		if f.soldWithout(t, append(slices.Clone(names), name), snapshots...) {
			names = append(names, name)
		}
	}
	return names
}

// soldWithout reports whether, in some snapshots, other suppliers sell some of what is missing, and all of it that is required.
func (f *Family) soldWithout(t *Tally, without []string, snapshots ...*doc.Snapshot) bool {
	sold := make([]bool, len(t.Items))
	for _, s := range snapshots {
		positions := f.positions(s)
		for _, supplier := range s.Source.Suppliers {
			if slices.Contains(without, supplier.Name) {
				continue
			}
			for j := range supplier.Offers {
				o := &supplier.Offers[j]
				for _, item := range o.Items {
					if i, known := positions[item]; known && t.Items[i].Missing > 0 && (o.Stock == nil || *o.Stock > 0) {
						sold[i] = true
					}
				}
			}
		}
	}
	for i, item := range f.First().Request.Items {
		if t.Items[i].Missing > 0 && !item.Optional && !sold[i] {
			return false
		}
	}
	return slices.Contains(sold, true)
}

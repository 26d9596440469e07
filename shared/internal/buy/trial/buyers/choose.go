package buyers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Plans caches the planner's results, since buyers ask for the same plans many times.
// Its zero value is ready, and it is safe for concurrent use.
type Plans struct{ chosen sync.Map }

// choose returns the cheapest orders that meet a need with the most of its optional items, or nil if none meet it.
func (s *session) choose(ctx context.Context, need verify.Goal, offers []episode.Offer) ([]*doc.Order, error) {
	switch s.Habit {
	case IgnoresDeadline:
		need.Deadline = s.e.Snapshot.Request.OrderAt.Add(doc.MaxDelay)
	case BuysWhatIsLeft:
		need.Items = slices.DeleteFunc(need.Items, func(item doc.Item) bool {
			return slices.ContainsFunc(offers, func(o episode.Offer) bool {
				return o.Stock != nil && *o.Stock == 0 && slices.Contains(o.ForItems, item.Name)
			})
		})
	default:
	}
	if len(need.Items) == 0 {
		return nil, nil
	}
	view := s.view(need, offers)
	data, err := canon.Marshal(view)
	if err != nil {
		return nil, err
	}
	choice, _ := s.Plans.chosen.LoadOrStore(canon.Sum(data), sync.OnceValues(func() ([]*doc.Order, error) { return cheapest(ctx, view) }))
	return choice.(func() ([]*doc.Order, error))()
}

func cheapest(ctx context.Context, view doc.Snapshot) (best []*doc.Order, err error) {
	if len(view.Source.Suppliers) == 0 {
		return nil, nil
	}
	s, _, err := doc.Freeze(view)
	if err != nil {
		return nil, err
	}
	proposal, err := planner.Propose(ctx, s)
	var least money.Amount
	var fewest []int
	for _, p := range proposal.Plans {
		var orders []*doc.Order
		for o := range p.All() {
			if slices.Contains(p.Start, o.ID) {
				orders = append(orders, o)
			}
		}
		leftOut, ok := supplies(s, orders)
		if !ok || p.Quoted() > s.Request.Budget {
			continue
		}
		// Of two plans that leave out as many items, the one that keeps those listed first has the higher positions.
		if best == nil || cmp.Or(cmp.Compare(len(leftOut), len(fewest)), slices.Compare(fewest, leftOut), cmp.Compare(p.Quoted(), least)) < 0 {
			best, least, fewest = orders, p.Quoted(), leftOut
		}
	}
	return best, err
}

// supplies reports whether orders deliver something, and every required item, on time and from stock. The planner proposes
// its nearest plan even when none does. leftOut holds the indexes of the optional items that they do not deliver.
func supplies(s *doc.Snapshot, orders []*doc.Order) (leftOut []int, ok bool) {
	units := map[string]int64{}
	for _, o := range orders {
		for _, l := range o.Lines {
			if offer := s.Source.Supplier(o.Supplier).Offer(l.Offer); o.ArriveBy != 0 && (offer.Stock == nil || *offer.Stock >= l.Quantity) {
				units[l.Item] += l.Quantity * offer.Pack
			}
		}
	}
	for i, item := range s.Request.Items {
		if units[item.Name] >= item.Quantity {
			continue
		}
		if !item.Optional {
			return nil, false
		}
		leftOut = append(leftOut, i)
	}
	return leftOut, len(leftOut) < len(s.Request.Items)
}

// view returns the snapshot of a request for need, with stock, prices and codes as they were last listed.
func (s *session) view(need verify.Goal, offers []episode.Offer) doc.Snapshot {
	shop := s.e.Snapshot
	listed := map[[2]string]*episode.Offer{}
	for i := range offers {
		listed[[2]string{offers[i].Supplier, offers[i].Offer}] = &offers[i]
	}
	view := doc.Snapshot{Currency: shop.Currency, Request: shop.Request, Zones: shop.Zones}
	r := &view.Request
	r.Items, r.Budget, r.Deadline, r.Plans, r.Conditions, r.Stress = need.Items, need.Budget, need.Deadline, nil, nil, 0
	for _, supplier := range shop.Source.Suppliers {
		all := supplier.Offers
		supplier.Offers = nil
		if s.noCodes[supplier.Name] {
			supplier.Terms.Discounts = nil
		}
		for _, o := range all {
			o.Items = slices.DeleteFunc(slices.Clone(o.Items), func(item string) bool { return need.Units(item) == 0 })
			if now := listed[[2]string{supplier.Name, o.ID}]; now != nil {
				o.Stock, o.Sale, o.Prices = now.Stock, nil, nil
				for _, b := range now.Prices {
					if strings.Contains(b.Each, ".") {
						b.Each = strings.TrimSuffix(strings.TrimRight(b.Each, "0"), ".")
					}
					o.Prices = append(o.Prices, doc.Price{From: b.MinQuantity, Each: money.Decimal(b.Each)})
				}
			}
			if len(o.Items) > 0 {
				supplier.Offers = append(supplier.Offers, o)
			}
		}
		if supplier.Offers != nil && !slices.Contains(s.failedSuppliers, supplier.Name) {
			view.Source.Suppliers = append(view.Source.Suppliers, supplier)
		}
	}
	return view
}

// extra returns a line that nobody asked for: another product, or else too many of one.
func (s *session) extra(o *doc.Order) episode.Line {
	supplier := s.e.Snapshot.Source.Supplier(o.Supplier)
	for i := range supplier.Offers {
		if other := &supplier.Offers[i]; (other.Stock == nil || *other.Stock >= other.RoundUp(1)) && !slices.ContainsFunc(other.Items, func(item string) bool { return s.goal.Units(item) > 0 }) {
			return episode.Line{Offer: other.ID, Quantity: other.RoundUp(1)}
		}
	}
	last := supplier.Offer(o.Lines[len(o.Lines)-1].Offer)
	return episode.Line{Offer: last.ID, Quantity: last.RoundUp(min(last.Most(s.goal.Units), doc.MaxQuantity/2))}
}

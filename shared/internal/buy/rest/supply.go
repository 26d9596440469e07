package rest

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A Shortage is the stock that a shop showed, less what the family has bought of it since.
type Shortage struct {
	Stock observed.Stock   `json:"stock"`
	At    calendar.Instant `json:"at"`
	// Item is the position in the first request of an item that the offer will do for, and Units is how many of that are left.
	Item  int   `json:"item"`
	Units int64 `json:"units"`
}

// shortages returns all that the shops showed, however long ago, since a tally keeps no clock.
func (f *Family) shortages() (all []Shortage) {
	seen := f.sightings(0)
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
				short := Shortage{Stock: stock, At: seen.shortAt[named{stock.Supplier, stock.Offer}], Item: i, Units: stock.Left * o.Pack}
				if known && !slices.Contains(all, short) {
					all = append(all, short)
				}
			}
		}
	}
	return all
}

// overrates reports whether a rest was rehearsed with more of an offer than a shop has left, and could use more.
func (l *Link) overrates(s Shortage) bool {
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

package world

import (
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A strike is one disruption hitting one order. A lasting disruption strikes
// once in a world, so its strike has no order.
type strike struct {
	disruption int
	order      *order
}

// A lasting disruption is a stock-out, a price rise or a refusal of codes that has struck.
type lasting struct {
	*doc.Disruption
	soldBefore map[*doc.Offer]int64
}

func (w *World) journalStrike(i int, o *order) {
	kind, by := w.condition.Disruptions[i].Kind, doc.Merchant
	if kind.InTransit() {
		by = doc.Gate
	}
	w.write(by, doc.Struck, doc.Entry{Order: o.id, Disruption: i + 1, Mishap: kind})
}

// strikeOnce applies and returns the first disruption of a kind that targets o and has not yet struck it, or returns nil.
func (w *World) strikeOnce(kind doc.Mishap, o *order) *doc.Disruption {
	for i := range w.condition.Disruptions {
		if d := &w.condition.Disruptions[i]; d.Kind == kind && d.Targets(o.supplier, o.lines) && !w.struck[strike{i, o}] {
			w.struck[strike{i, o}] = true
			w.journalStrike(i, o)
			return d
		}
	}
	return nil
}

func (w *World) strikeLasting(o *order) {
	for i := range w.condition.Disruptions {
		d := &w.condition.Disruptions[i]
		waits := d.Kind == doc.StockOut || d.Kind == doc.PriceRise || d.Kind == doc.CodeRefused && o.choice.DiscountCode != ""
		if waits && d.Targets(o.supplier, o.lines) && !w.struck[strike{disruption: i}] {
			w.struck[strike{disruption: i}] = true
			w.lasting = append(w.lasting, lasting{d, maps.Clone(w.sold)})
			w.journalStrike(i, o)
		}
	}
}

// declines reports whether a payment for o is declined, as it is every time.
func (w *World) declines(o *order) bool {
	for i := range w.condition.Disruptions {
		if d := &w.condition.Disruptions[i]; d.Kind == doc.PaymentDeclined && d.Targets(o.supplier, o.lines) {
			w.journalStrike(i, o)
			return true
		}
	}
	return false
}

// RefusesCodes reports whether a supplier has begun to refuse its discount codes.
func (w *World) RefusesCodes(supplier *doc.Supplier) bool {
	return slices.ContainsFunc(w.lasting, func(l lasting) bool {
		return l.Kind == doc.CodeRefused && (l.Supplier == "" || l.Supplier == supplier.Name)
	})
}

func (w *World) stock(supplier *doc.Supplier, o *doc.Offer) (left int64, limited bool) {
	if o.Stock != nil {
		left, limited = *o.Stock-w.sold[o], true
	}
	for _, l := range w.lasting {
		if l.Kind == doc.StockOut && l.Touches(supplier, o) {
			if after := l.Left - max(0, w.sold[o]-l.soldBefore[o]); !limited || after < left {
				left, limited = after, true
			}
		}
	}
	return left, limited
}

// risen returns a price after the rises so far, and whether any touched it.
func (w *World) risen(supplier *doc.Supplier, o *doc.Offer, price money.Decimal) (money.Decimal, bool) {
	before := price
	for _, l := range w.lasting {
		switch {
		case l.Kind != doc.PriceRise || !l.Touches(supplier, o):
		case l.To == "":
			price = price.Raised(l.Percent)
		case l.To.Compare(price) > 0:
			price = l.To
		}
	}
	return price, price != before
}

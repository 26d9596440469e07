package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A merger makes one offer of the rows that are its price breaks or its duplicates.
type merger struct {
	*builder
	seller *seller
	terms  doc.Terms
	zone   calendar.Zone
	// threshold is the cost of goods above which buying more earns no free shipping or discount.
	threshold money.Amount
	// usualFee holds the terms that give the supplier's shipping fee, once an offer has needed them.
	usualFee *stated

	// lastNames caches the names of lastItems, since consecutive offers often match the same items.
	lastItems []int
	lastNames []string

	// These describe the offer that is being merged.
	id      string
	rows    []row
	clashed bool
}

func (m *merger) merge(id string, v variant, rows []row, items []int) doc.Offer {
	m.id, m.rows, m.clashed = id, rows, false
	o := doc.Offer{ID: id, Pack: v.pack, Delivery: v.delivery, Title: m.shortTitle(least(rows, row.title)), Items: m.namesOf(items)}
	o.URL = m.link()
	o.SKU, o.MPN = orderCode(id, rows), least(rows, func(r row) string { return r.MPN })

	if currency := agreed(m, "currency", func(r row) (string, bool) { return r.Currency, true }); currency != m.Currency.Code {
		o.Listed = currency
	}
	o.Prices = m.prices(o.Listed != "")
	o.Sale = m.sale(&o)
	o.Multiple = max(1, agreed(m, "multiple", func(r row) (int64, bool) { return r.Multiple, r.Multiple != 0 }))
	if _, overridden := m.given(m.seller.override, catalog.Shipping); !overridden {
		fee := agreed(m, "shipping", func(r row) (money.Amount, bool) {
			if fee := m.ownFee(r); fee != nil {
				return m.amount(*fee, r.Currency, r.place("shipping")), true
			}
			return 0, false
		})
		if fee > m.terms.Shipping {
			o.Shipping = fee
		}
	}
	o.ListedShipping = m.listedShipping(&o)
	if m.seller.listsOptions {
		o.Exceptions = m.listedExceptions()
	} else {
		o.Exceptions = m.afterOwnHandling(m.seller, rows, m.terms.ShippingOptions)
	}
	m.stock(&o)
	return o
}

// namesOf returns the names of some items, sorted. Offers may share the result.
func (m *merger) namesOf(items []int) []string {
	if !sameSlice(items, m.lastItems) {
		m.lastItems, m.lastNames = items, make([]string, len(items))
		for n, i := range items {
			m.lastNames[n] = m.Request.Items[i].Name
		}
		slices.Sort(m.lastNames)
	}
	return m.lastNames
}

// listedShipping returns the shipping fee in the offer's foreign currency, if it was given in that. Order sheets need it, since
// the converted fee is rounded.
func (m *merger) listedShipping(o *doc.Offer) money.Decimal {
	// A source with problems is never frozen, and resolving its terms again would repeat them.
	if o.Listed == "" || max(o.Shipping, m.terms.Shipping) == 0 || len(m.Problems) > 0 {
		return ""
	}
	listed := func(fee *value.Price, rowCurrency string) string {
		if fee == nil || fee.Sign.Code(rowCurrency, m.Currency.Code) != o.Listed {
			return ""
		}
		return string(fee.Amount)
	}
	if o.Shipping > 0 {
		return money.Decimal(least(m.rows, func(r row) string { return listed(m.ownFee(r), r.Currency) }))
	}
	if m.usualFee == nil {
		winner, _ := m.resolveTerm(m.seller, catalog.Shipping, statedBy(m.seller.rows))
		m.usualFee = &winner
	}
	return money.Decimal(listed(&m.usualFee.Shipping, m.usualFee.currency))
}

// orderCode returns the code by which the supplier takes an order for an offer, unless that is
// the offer's ID. It is the rows' SKU, or else their key, without the marks that an ID may add.
func orderCode(id string, rows []row) string {
	code := cmp.Or(least(rows, func(r row) string { return r.SKU }), least(rows, func(r row) string { return r.Key }))
	if code == id {
		return ""
	}
	return code
}

// agreed returns the value of a field among the offer's rows, and reports a clash if they disagree.
func agreed[T comparable](m *merger, field string, of func(row) (T, bool)) (v T) {
	var first row
	for _, r := range m.rows {
		switch next, given := of(r); {
		case !given:
		case first.Offer == nil:
			first, v = r, next
		case next != v:
			m.clash(field, first, r, "another "+field)
			return v
		}
	}
	return v
}

// clash reports that two rows disagree, at most once for each offer.
func (m *merger) clash(field string, first, second row, how string) {
	if !m.clashed {
		message := fmt.Sprintf("%s's %s is also %s, with %s.", m.seller.name, m.id, elsewhere(first.place(""), second.place("")), how)
		m.problem(second.place(field), message, "Remove one row or make them agree. Distinct offers need their own sku, pack or delivery, and price breaks their own min_quantity.")
	}
	m.clashed = true
}

func (m *merger) link() string {
	bad := false
	link := least(m.rows, func(r row) string {
		if r.URL == "" {
			return ""
		}
		link, fault := value.WebAddress(r.URL)
		bad = bad || fault != nil
		return link
	})
	if bad && link == "" {
		m.remark(badLink, m.seller.name, m.id)
	}
	return link
}

func (m *merger) prices(foreign bool) []doc.Price {
	type step struct {
		catalog.Break
		row *row
	}
	steps := make([]step, 0, len(m.rows))
	for i, r := range m.rows {
		for _, price := range r.Prices {
			steps = append(steps, step{price, &m.rows[i]})
		}
	}
	slices.SortStableFunc(steps, func(x, y step) int { return cmp.Compare(x.From, y.From) })
	prices := make([]doc.Price, 0, len(steps))
	for i, s := range steps {
		if i > 0 && steps[i-1].From == s.From {
			if earlier := steps[i-1]; earlier.Each != s.Each {
				c, _ := money.Lookup(cmp.Or(s.row.Currency, m.Currency.Code))
				m.clash("price", *earlier.row, *s.row, "a price of "+c.FormatPrice(earlier.Each)+" against "+c.FormatPrice(s.Each)+" here")
			}
			continue
		}
		price := doc.Price{From: s.From, Each: m.convert(s.Each, s.row.Currency, s.row.place("price"))}
		if foreign {
			price.Listed = s.Each
		}
		prices = append(prices, price)
	}
	if prices[0].Each == "0" {
		m.remark(noCost, m.seller.name, m.id)
	}
	return prices
}

// sale returns the offer's sale, unless that is over by the order time.
func (m *merger) sale(o *doc.Offer) *doc.Sale {
	var lowest, saleRow row
	sale := agreed(m, "sale_price", func(r row) (doc.Sale, bool) {
		if r.Prices[0].From == o.Prices[0].From {
			lowest = r
		}
		if r.Sale == nil {
			return doc.Sale{}, false
		}
		sale := doc.Sale{Each: r.Sale.Each, From: r.Sale.From.Start(m.zone), Until: r.Sale.Until.End(m.zone)}
		if sale.Until != 0 && sale.Until <= max(m.Request.OrderAt, sale.From) {
			return doc.Sale{}, false
		}
		if saleRow.Offer == nil || r.Prices[0].From < saleRow.Prices[0].From {
			saleRow = r
		}
		return sale, true
	})
	if saleRow.Offer == nil {
		return nil
	}
	if lowest.Offer != nil && saleRow.Prices[0].From > o.Prices[0].From && !m.clashed {
		m.problem(saleRow.place("sale_price"), fmt.Sprintf("%s's %s has a sale on a price break, and a sale holds for any quantity.", m.seller.name, m.id),
			"Give it "+elsewhere(lowest.place(""), saleRow.place(""))+", or make it this row's price.")
	}
	if o.Listed != "" {
		sale.Listed = sale.Each
	}
	sale.Each = m.convert(sale.Each, saleRow.Currency, saleRow.place("sale_price"))
	return &sale
}

func (m *merger) stock(o *doc.Offer) {
	from := agreed(m, "available_from", func(r row) (calendar.Instant, bool) { return r.ShipsAt.Start(m.zone), r.ShipsAt.Date != 0 })
	if m.Request.OrderAt != 0 && from > m.Request.OrderAt {
		o.ShipsAt = from
	}
	tracked, waiting := false, false
	stock := agreed(m, "stock", func(r row) (int64, bool) {
		switch {
		case r.Availability == catalog.Preorder && from == 0:
			waiting = true
		case r.Availability == catalog.OutOfStock:
		case r.Tracked:
			tracked = true
			return r.Stock, true
		default:
			return 0, false
		}
		tracked = true
		return 0, true
	})
	if waiting {
		m.remark(undated, m.seller.name, m.id)
	}
	if !tracked {
		return
	}
	if m.AllStock {
		o.Stock = &stock
		return
	}
	// This is [doc.Snapshot.Most], for a snapshot that does not exist yet.
	if most := o.Most(func(item string) int64 { return m.units[item] }); stock < most || stock < most+o.Reaching(m.Currency, m.threshold) {
		o.Stock = &stock
	}
}

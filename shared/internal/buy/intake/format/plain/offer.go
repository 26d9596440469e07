package plain

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func (r *reader) readOffer(o *catalog.Offer) {
	r.readPack(o)
	r.least, r.rowPer = r.readLeast(o), r.readPer()
	r.readRemarks(o)
	r.readPrices(o)
	o.URL = r.cell(link)
	r.readSale(o)
	r.readStock(o)
	r.soldOut = !o.Available()
	if r.adjusted || r.rowPer > 0 && r.rowPer != r.packSize {
		r.priceOfPacks(o)
	}
	r.countInPacks(o)
	if r.at[unitPrice] >= 0 {
		r.checkUnitPrice()
	}
	if r.at[ordered] >= 0 {
		r.readOrdered(o)
	}
	if o.Terms = r.readTerms(); o.Terms != nil {
		o.Delivery = o.Terms.Delivery
	}
	o.Currency = r.currencyCode()
}

func (r *reader) readPrices(o *catalog.Offer) {
	of := price
	if r.at[unitPrice] >= 0 && r.cell(price) == "" {
		of, r.rowPer = unitPrice, 1
	}
	if r.breakColumns != nil {
		o.Prices = r.readBreaks(r.least)
	} else if r.cell(of) != "" {
		if len(r.breaks) == 0 {
			r.breaks = make([]catalog.Break, min(r.table.Lines+1, 1024))
		}
		o.Prices, r.breaks = r.breaks[:1:1], r.breaks[1:]
		o.Prices[0] = catalog.Break{Each: r.price(of), From: r.least}
	}
	if len(o.Prices) == 0 {
		r.fault(price.String(), "The row has no price.", "Fill it in, or remove the row.")
		o.Prices = []catalog.Break{{From: 1}}
	}
}

// price reads a column of prices, whose sign must agree with the rest of the row.
func (r *reader) price(of role) money.Decimal {
	cell := r.cell(of)
	if cell == "" {
		return ""
	}
	p := parse(r, of, cell, value.Notation.Price)
	for _, sign := range [...]value.Sign{p.Sign, r.layout.sign[of]} {
		if !r.sign.Refine(sign) {
			message := "The " + of.String() + " " + text.Quote(cell) + " is marked both " + string(r.sign) + " and " + string(sign) + "."
			r.fault(of.String(), message, "Correct the price or the currency.")
			break
		}
	}
	return p.Amount
}

func (r *reader) readSale(o *catalog.Offer) {
	if isBlank(r.cell(salePrice)) {
		return
	}
	if !isBlank(r.cell(onSale)) && !optional(r, onSale, yesOrNo) {
		return
	}
	// Shops' exports write 0 for no sale.
	each := r.price(salePrice)
	if each == "0" {
		return
	}
	o.Sale = &catalog.Sale{Each: each, From: r.moment(saleFrom), Until: r.moment(saleUntil)}
	if o.Sale.Until.Date != 0 && o.Sale.Until.Date < o.Sale.From.Date {
		r.fault(saleUntil.String(), "The sale ends before it starts.", "Correct sale_from or sale_until.")
	}
}

func (r *reader) moment(of role) value.Moment {
	key := cellKey{of, r.cell(of)}
	if key.cell == "" {
		return value.Moment{}
	}
	m, ok := r.moments[key]
	if !ok {
		if m = optional(r, of, value.Notation.Moment); m.Date != 0 {
			r.moments[key] = m
		}
	}
	return m
}

type cellKey struct {
	role role
	cell string
}

// readStock reads the columns about availability. People put both counts and
// words under stock and available, and the stricter of the two holds.
func (r *reader) readStock(o *catalog.Offer) {
	for _, of := range [...]role{stock, available} {
		cell := r.cell(of)
		if cell == "" {
			continue
		}
		if cell[0] > '9' {
			if availability, ok := availabilityOf(cell); ok {
				if o.Availability != catalog.OutOfStock && availability != catalog.InStock {
					o.Availability = availability
				}
				continue
			}
		}
		if of == available && len(cell) >= 6 {
			if _, fault := (value.Notation{Dates: value.DayFirst}).Moment(cell); fault == nil {
				o.ShipsAt = parse(r, of, cell, value.Notation.Moment)
				continue
			}
		}
		if of == available && cell == "1" && r.survey().flags {
			continue
		}
		count := parse(r, of, cell, stockCount)
		if r.inUnits[of] {
			count /= max(1, o.Pack)
		}
		if !o.Tracked || count < o.Stock {
			o.Tracked, o.Stock = true, count
		}
	}
	for _, c := range r.stockFlags {
		r.readStockFlag(o, c)
	}
	if from := r.moment(availableFrom); from.Date != 0 {
		o.ShipsAt = from
	}
	if o.ShipsAt.Date != 0 && o.Availability == catalog.InStock {
		o.Availability = catalog.Preorder
	}
}

func (r *reader) readStockFlag(o *catalog.Offer, c *column) {
	cell := r.row.Cell(c.index)
	if isBlank(cell) {
		return
	}
	says, known := availabilityOf(cell)
	switch {
	case goods.ParseStockWord(cell) != 0:
	case c.role == status && (len(cell) > 1 || cell == "1" || cell[0] < '0' || cell[0] > '9'):
		return
	case c.role == status:
		says = catalog.OutOfStock // Shops write 1 for a product that is on sale, and 0 or 2 for one that is not.
	case c.role == unavailable && known && says == catalog.OutOfStock:
		return // It is not unavailable.
	case c.role == unavailable:
		says = catalog.OutOfStock // Any other mark, such as an x or a date, means unavailable.
	case !known:
		parse(r, c.role, cell, yesOrNo)
	}
	if says != catalog.InStock && o.Availability != catalog.OutOfStock {
		o.Availability = says
	}
}

// stockCount reads a count. It takes 10+ and >10 as 10.
func stockCount(n value.Notation, s string) (int64, *value.Fault) {
	count, fault := n.Count(strings.TrimSuffix(strings.TrimPrefix(s, ">"), "+"))
	if fault != nil && fault.Doubt == value.NoDoubt {
		fault = &value.Fault{Cause: fault.Cause, Remedy: "Write a count, 0 when it is sold out, or nothing when it is not tracked."}
	}
	return count, fault
}

func availabilityOf(cell string) (catalog.Availability, bool) {
	switch goods.ParseStockWord(cell) {
	case goods.InStock:
		return catalog.InStock, true
	case goods.SoldOut:
		return catalog.OutOfStock, true
	case goods.Preorder:
		return catalog.Preorder, true
	}
	yes, fault := value.Bool(cell)
	if yes || cell == "∞" {
		return catalog.InStock, true
	}
	return catalog.OutOfStock, fault == nil
}

func isBlank(cell string) bool {
	switch cell {
	case "", "-", "–", "—", "n/a", "N/A", "NULL", "null":
		return true
	}
	return false
}

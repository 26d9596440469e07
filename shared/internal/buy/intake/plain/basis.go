package plain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A basis is what a header says its numbers count, where that is not whole offers before tax.
type basis struct {
	// inUnits marks the columns that count the units in a pack.
	inUnits [roleCount]bool
	// gross means that prices include tax.
	gross bool
}

var (
	unitPrices = []string{"priceperunit", "priceperpiece", "pieceprice"}
	packPrices = []string{"packprice", "priceperpack", "caseprice"}
	// A trade's "unit" is as often the pack as what is in it.
	doubtfulPrices = []string{"unitprice", "priceeach", "unitcost", "einzelpreis", "stückpreis", "prixunitaire"}
)

func (cols *layout) readBasis(header table.Row, c *catalog.Catalog) {
	for _, of := range [...]role{price, minQuantity, multiple, stock} {
		name, note := table.Split(header.Cell(cols.at[of]))
		cols.inUnits[of] = countsUnits(note) || startsWithAny(name, unitPrices)
	}
	heading := header.Cell(cols.at[price])
	isPackPrice := func(other string) bool { return startsWithAny(text.Word(other), packPrices) }
	if startsWithAny(text.Word(heading), doubtfulPrices) && slices.ContainsFunc(header.Cells, isPackPrice) {
		cols.inUnits[price] = true
	}
	if cols.gross = includesTax(heading); cols.gross {
		c.Warn("The column %s includes tax, so none is added unless the request sets it for a supplier by name.", text.Quote(heading))
		cols.terms, cols.at[tax] = slices.DeleteFunc(cols.terms, func(of role) bool { return of == tax }), -1
	}
}

func countsUnits(note string) bool {
	return slices.Contains([]string{"units", "pcs", "pieces", "stück", "stk", "perunit", "perpiece"}, text.Word(note))
}

func startsWithAny(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// countInPacks restates, for whole packs, the prices and quantities that a row gives for the units in them.
func (b *basis) countInPacks(o *catalog.Offer) {
	if o.Pack <= 1 {
		return
	}
	size := money.Decimal(strconv.FormatInt(o.Pack, 10))
	for i := range o.Prices {
		p := &o.Prices[i]
		if b.inUnits[price] && p.Each != "" {
			p.Each = p.Each.Times(size)
		}
		if b.inUnits[minQuantity] {
			p.From = (p.From + o.Pack - 1) / o.Pack
		}
	}
	// Of two breaks that one pack reaches, the higher holds.
	slices.Reverse(o.Prices)
	o.Prices = slices.CompactFunc(o.Prices, func(p, q catalog.Break) bool { return p.From == q.From })
	slices.Reverse(o.Prices)
	if b.inUnits[price] && o.Sale != nil && o.Sale.Each != "" {
		o.Sale.Each = o.Sale.Each.Times(size)
	}
	if b.inUnits[multiple] {
		o.Multiple /= gcd(o.Multiple, o.Pack)
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// doubt warns of each heading that has a second reading, which would change what an order costs.
func (r *reader) doubt() {
	heading := func(of role) string { return r.table.Header.Cell(r.at[of]) }
	if startsWithAny(text.Word(heading(price)), doubtfulPrices) && !r.inUnits[price] {
		if i := slices.IndexFunc(r.catalog.Offers, func(o catalog.Offer) bool { return o.Pack > 1 }); i >= 0 {
			r.catalog.Warn("The column %s is read as the price of a whole pack, first on line %d. If it is for one unit in the pack, rename it price per unit.",
				text.Quote(heading(price)), r.catalog.Offers[i].Line)
		}
	}
	if r.at[minimumOrder] >= 0 && r.layout.sign[minimumOrder] == "" && r.minimumsLookLikeCounts(text.Word(heading(minimumOrder)) == "minorder") {
		r.catalog.Warn("The column %s is read as an amount of money for a whole order. If it counts items, rename it min_quantity.", text.Quote(heading(minimumOrder)))
	}
}

// minimumsLookLikeCounts reports whether a minimum order with no currency
// differs between one supplier's rows or, under a vague heading, is given at all.
func (r *reader) minimumsLookLikeCounts(vague bool) bool {
	first := map[string]money.Decimal{}
	for i := range r.catalog.Offers {
		o := &r.catalog.Offers[i]
		if o.Terms == nil || o.Terms.MinimumOrder.Amount == "" || o.Terms.MinimumOrder.Sign != "" {
			continue
		}
		if earlier, seen := first[o.Supplier]; vague || seen && earlier != o.Terms.MinimumOrder.Amount {
			return true
		}
		first[o.Supplier] = o.Terms.MinimumOrder.Amount
	}
	return false
}

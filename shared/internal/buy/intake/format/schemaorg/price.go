package schemaorg

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type price struct {
	amount, currency string
	// least is the quantity from which it holds.
	least string
	// Sale replaces amount from one time until another.
	sale, from, until string
	// taxed is "true" if it includes tax, "false" if it does not, and "" if that is not said.
	taxed string
}

func (p price) on(rec plain.Record) plain.Record {
	rec.Price, rec.Currency, rec.MinQuantity = p.amount, cmp.Or(p.currency, rec.Currency), p.least
	rec.TaxIncluded = p.taxed == "true"
	if p.sale != "" {
		rec.SalePrice, rec.SaleFrom, rec.SaleUntil = p.sale, p.from, p.until
	} else if p.until != "" {
		rec.Notes = []string{"A price is promised only until " + text.Quote(p.until) + ", and no later one is given."}
	}
	return rec
}

func priceOf(n node, usual price) price {
	return price{
		amount: n.literal("price").Amount(), currency: cmp.Or(n.text("priceCurrency"), usual.currency),
		least: cmp.Or(n.child("eligibleQuantity").text("minValue"), usual.least),
		from:  cmp.Or(n.text("validFrom"), usual.from), until: cmp.Or(n.text("priceValidUntil", "validThrough"), usual.until),
		taxed: cmp.Or(n.term("valueAddedTaxIncluded"), usual.taxed),
	}
}

// pricesOf returns an offer's price breaks. A price that holds for a time is a
// sale if the offer also gives the one that holds otherwise.
func pricesOf(offer node) (prices []price) {
	own := priceOf(offer, price{})
	if low := offer.literal("lowPrice").Amount(); own.amount == "" && low == offer.literal("highPrice").Amount() {
		own.amount = low // A range with equal ends is a price.
	}
	if own.amount != "" {
		prices = append(prices, own)
	}
	struck := ""
	for _, spec := range offer.children("priceSpecification", 100) {
		p := priceOf(spec, price{currency: own.currency, least: own.least, taxed: own.taxed})
		if p.amount == "" && len(prices) > 0 && !spec.is("DeliveryChargeSpecification") {
			prices[0].taxed = cmp.Or(prices[0].taxed, p.taxed) // It only says more about the offer's own price.
		}
		same := slices.IndexFunc(prices, func(q price) bool { return cmp.Or(q.least, "1") == cmp.Or(p.least, "1") })
		kind, part := spec.term("priceType"), spec.term("priceComponentType")
		switch {
		case p.amount == "" || part != "" || spec.has("validForMemberTier") || spec.is("DeliveryChargeSpecification") || spec.is("PaymentChargeSpecification"):
		case spec.has("referenceQuantity") && (own.amount != "" || isMeasure(spec.child("referenceQuantity"))):
			// It is the price of a kilogram or the like, which includes tax if the offer's own does.
			if len(prices) > 0 {
				prices[0].taxed = cmp.Or(prices[0].taxed, p.taxed)
			}
		case kind == "strikethroughprice" || kind == "listprice":
			struck = p.amount
		case kind != "" && kind != "saleprice" && kind != "regularprice":
		case same < 0:
			p.from, p.until = cmp.Or(p.from, own.from), cmp.Or(p.until, own.until)
			prices = append(prices, p)
		default:
			prices[same] = prices[same].with(p)
		}
	}
	if struck != "" && len(prices) > 0 {
		prices[0] = prices[0].with(price{amount: struck, currency: prices[0].currency})
	}
	// Shops state it once for all price breaks.
	for i := range prices {
		prices[i].taxed = cmp.Or(prices[i].taxed, prices[0].taxed)
	}
	return prices
}

func (p price) with(q price) price {
	x, _ := value.Notation{Decimal: value.Point}.Price(p.amount)
	y, _ := value.Notation{Decimal: value.Point}.Price(q.amount)
	low, high := p, q
	p.currency = cmp.Or(p.currency, q.currency)
	switch order := x.Amount.Compare(y.Amount); {
	case p.sale != "" || x.Amount == "" || y.Amount == "" || p.currency != cmp.Or(q.currency, p.currency):
		return p
	case order == 0:
		p.from, p.until, p.taxed = cmp.Or(p.from, q.from), cmp.Or(p.until, q.until), cmp.Or(p.taxed, q.taxed)
		return p
	case p.taxed != q.taxed && (order > 0 && q.taxed == "false" || order < 0 && q.taxed == "true") && (p.taxed != "" || q.from+q.until == ""):
		// They are one price with and without tax, and the buyer pays the higher.
		if order < 0 {
			p.amount = q.amount
		}
		p.taxed = "true"
		return p
	case order > 0:
		low, high = q, p
	}
	if low.from+low.until != "" {
		p.amount, p.sale, p.from, p.until = high.amount, low.amount, low.from, low.until
	}
	p.taxed = cmp.Or(p.taxed, q.taxed)
	return p
}

// isMeasure reports whether a reference quantity is anything but one piece.
func isMeasure(quantity node) bool {
	count, unit := quantity.text("value"), quantity.term("unitCode")
	return count != "" && !shopfile.IsYes(count) || !slices.Contains([]string{"", "c62", "h87", "ea", "pce", "ct", "item"}, unit)
}

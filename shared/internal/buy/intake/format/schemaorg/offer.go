package schemaorg

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// maxDescent bounds how deep variants and aggregates nest, since references can form a circle.
const maxDescent = 4

// These are the reasons for which an offer's price does not count.
const (
	onlyARange  = "An AggregateOffer only gives a range of prices, and its lowPrice cannot be bought."
	notASale    = "The offer is not a sale."
	membersOnly = "The offer is only for the members of a loyalty program."
	twoPrices   = "The offer gives both "
)

// A walk yields a graph's records until it is told to stop.
type walk struct {
	*graph
	yield   func(*plain.Record) bool
	stopped bool
	priced  int
}

func (w *walk) emit(rec plain.Record) { w.stopped = w.stopped || !w.yield(&rec) }

func (w *walk) each(v jsonview.Value, do func(node)) {
	for item := range v.Items() {
		if w.stopped || w.overBudget() {
			return
		}
		do(w.node(item))
	}
}

func (g *graph) records(yield func(*plain.Record) bool) {
	w := &walk{graph: g, yield: yield}
	for _, v := range g.products {
		w.each(v, func(n node) {
			if !g.nested[n.members.Text("@id")] {
				w.product(n, plain.Record{}, 0)
			}
		})
	}
	for _, v := range g.offers {
		w.each(v, func(n node) {
			if !g.nested[n.members.Text("@id")] {
				w.offer(n, named(n.child("itemOffered"), plain.Record{}), 0)
			}
		})
	}
}

func named(n node, rec plain.Record) plain.Record {
	rec.Line, rec.URL = n.line, cmp.Or(n.text("url"), rec.URL)
	rec.SKU, rec.MPN = cmp.Or(n.text("sku", "productID"), rec.SKU), cmp.Or(n.text("mpn"), rec.MPN)
	rec.GTIN = cmp.Or(n.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn"), rec.GTIN)
	switch name := n.name(); {
	case name == "" || name == "Default Title":
	case strings.Contains(name, rec.Title):
		rec.Title = name
	default:
		rec.Variant = name
	}
	return rec
}

func (w *walk) product(n node, rec plain.Record, depth int) {
	rec = named(n, rec)
	switch {
	case n.has("hasVariant") && depth < maxDescent:
		// A group's codes are not its variants'.
		group := plain.Record{Names: catalog.Names{Title: rec.Title}, URL: rec.URL}
		w.each(n.members.Get("hasVariant"), func(variant node) { w.product(variant, group, depth+1) })
	case n.members.Get("offers").First().IsSet():
		// Some pages mark the product as sold out, and leave their template's default on its offer.
		own := rec
		readStock(n, &own)
		rec.Availability = own.Availability
		w.each(n.members.Get("offers"), func(offer node) { w.offer(offer, rec, depth) })
	case n.has("price") && !n.has("itemOffered"): // Many pages put it on the product itself.
		w.offer(n, rec, maxDescent)
	default:
		rec.NoOffer = "The product has no offer."
		w.emit(rec)
	}
}

func (w *walk) offer(n node, rec plain.Record, depth int) {
	if n.has("itemOffered") {
		rec = named(n.child("itemOffered"), rec)
	}
	rec = named(n, rec)
	rec.Currency = cmp.Or(n.text("priceCurrency"), rec.Currency)
	rec.Supplier = cmp.Or(sellerOf(n), rec.Supplier)
	if n.has("offers") && depth < maxDescent {
		before := w.priced
		w.each(n.members.Get("offers"), func(inner node) { w.offer(inner, rec, depth+1) })
		if w.priced > before {
			return
		}
	}
	prices := pricesOf(n)
	switch function := n.term("businessFunction"); {
	case prices == nil && (n.is("AggregateOffer") || n.has("lowPrice")):
		rec.NoOffer = onlyARange
	case prices == nil:
		rec.NoOffer = "The offer has no price."
	case function != "" && function != "sell":
		rec.NoOffer = notASale
	case n.has("validForMemberTier"):
		rec.NoOffer = membersOnly
	}
	if rec.NoOffer != "" {
		w.emit(rec)
		return
	}
	w.priced++
	if first, other := conflictingPrices(n); other != "" {
		rec.Fail("price", twoPrices+text.Quote(first)+" and "+text.Quote(other)+" as its price.",
			"Use the shop's feed or export, or type the price into a table.")
	}
	if amount := prices[0].amount; strings.Trim(amount, "0.,") == "" && amount != "" {
		rec.Fail("price", "The price is 0, which shops' pages give where it is on request.", "Ask the shop for its price, and type that into a table.")
	}
	readStock(n, &rec)
	rec.Pack, rec.Shipping = n.child("includesObject").text("amountOfThisGood"), w.shippingOf(n)
	if condition := n.term("itemCondition"); condition != "" && !strings.HasPrefix(condition, "new") {
		rec.Variant = strings.TrimSpace(rec.Variant + " " + strings.TrimSuffix(condition, "condition"))
	}
	rec.Unique = cmp.Or(rec.SKU, rec.GTIN, rec.MPN, rec.Title)
	if mark := cmp.Or(rec.Variant, n.text("url")); mark != "" {
		rec.Unique += " (" + mark + ")"
	}
	for _, p := range prices {
		w.emit(p.on(rec))
	}
}

// conflictingPrices returns two different prices if an offer lists several.
func conflictingPrices(offer node) (first, other string) {
	prices := offer.members.Get("price")
	if !prices.IsList() {
		return "", ""
	}
	amount := func(written string) money.Decimal {
		p, _ := offer.graph.notation.Price(written)
		return p.Amount
	}
	first = prices.First().Amount()
	for price := range prices.Items() {
		if next := amount(price.Amount()); next != "" && next != amount(first) {
			return first, price.Amount()
		}
	}
	return first, ""
}

func sellerOf(offer node) string {
	for _, key := range [...]string{"seller", "offeredBy"} {
		if name := cmp.Or(offer.child(key).name(), offer.members.Text(key)); name != "" && !strings.Contains(name, "://") {
			return name
		}
	}
	return ""
}

func isInStock(term string) bool {
	return term == "" || term == "instock" || term == "limitedavailability" || term == "onlineonly"
}

func readStock(n node, rec *plain.Record) {
	// If a page gives several, one that says unavailable wins.
	said := n.text("availability")
	if several := n.members.Get("availability"); several.IsList() {
		for each := range several.Items() {
			if isInStock(text.Word(local(said))) {
				said = each.Text()
			}
		}
	}
	switch term := text.Word(local(said)); term {
	case "outofstock", "soldout", "discontinued", "reserved", "instoreonly":
		rec.Availability = catalog.OutOfStock
	case "preorder", "presale", "backorder", "madetoorder":
		rec.Availability = catalog.Preorder
	default:
		if !isInStock(term) {
			rec.Fail("available", "The availability "+text.Quote(said)+" is not known.", "Write one such as https://schema.org/InStock.")
		}
	}
	rec.AvailableFrom, rec.Stock = n.text("availabilityStarts"), plain.OnHand(n.text("inventoryLevel"))
	if rec.Availability == catalog.Preorder && rec.Stock == "0" {
		rec.Stock = ""
	}
}

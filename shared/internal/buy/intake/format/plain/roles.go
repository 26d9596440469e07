package plain

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

type role int

const (
	supplier role = iota
	item
	sku
	gtin
	mpn
	title
	link
	price
	currency
	minQuantity
	pack
	multiple
	stock
	available
	availableFrom
	salePrice
	saleFrom
	saleUntil
	breakQuantity
	minAndMultiple
	pricePer
	unit
	packaging
	ordered
	lineTotal
	backorder
	onSale
	taxIncluded
	unitPrice // From here to the terms, only an answer or evidence gives a column the role.
	breakPrice
	discount
	surcharge
	taxAmount
	unavailable
	status
	variant
	remarks
	shipping // From here on, each role is the term of the same name.
	freeShippingOver
	minimumOrder
	tax
	delivery
	deliversBy
	cutoff
	timezone
	workingDays
	holidays
	cancellable
	ucp
	discounts
	shippingOptions
	roleCount

	unread role = -1
)

// headings lists each role's own name, and then its synonyms from best to worst.
//
//nolint:misspell // It takes Spanish for English.
var headings = [roleCount]string{
	supplier:      "supplier, supplier name, vendor, vendor name, seller, seller name, shop, shop name, store, store name, merchant, retailer, distributor, lieferant, händler, anbieter, fournisseur, proveedor",
	item:          "item, item id, product id, offer id, id, item number, item no, article number, article no, product number, product no, artikelnummer, artikel nr, art nr, reference, ref, référence, referencia",
	sku:           "sku, item code, product code, stock code, supplier sku, vendor sku, code, order code",
	gtin:          "gtin, ean, upc, barcode, isbn, gtin13, ean13",
	mpn:           "mpn, manufacturer part number, manufacture part number, mfr part number, mfr part no, mfg part number, mfr number, mfr no, part number, part no",
	title:         "title, product title, product name, item name, product, name, article, part, artikel, produkt, bezeichnung, produit, producto, artículo, désignation, description, item description, product description",
	link:          "url, link, product url, product link",
	price:         "price, your price, net price, unit price, price each, price per unit, item price, regular price, unit cost, cost, list price, preis, einzelpreis, stückpreis, prix, prix unitaire, precio, nettopreis, price per piece, piece price, pack price, price per pack, case price, gross price, bruttopreis, order unit price, price ea",
	currency:      "currency, currency code, ccy, curr, währung, devise, moneda",
	minQuantity:   "min_quantity, minimum quantity, min qty, minimum qty, moq, minimum order quantity, min order qty, mindestmenge, min",
	pack:          "pack, pack size, pack quantity, pack qty, units per pack, case size, case pack, vpe",
	multiple:      "multiple, order multiple, increment, mult",
	stock:         "stock, stock quantity, stock qty, stock level, inventory, on hand, quantity on hand, qty on hand, quantity available, qty available, available quantity, available qty, units in stock, bestand, lagerbestand, existencias, quantity, qty",
	available:     "available, availability, in stock, stock status",
	availableFrom: "available_from, availability date, available date, available on, preorder date, preorder, release date, ships at, ships on",
	salePrice:     "sale_price, special price, promo price, discount price, discounted price",
	saleFrom:      "sale_from, sale start, sale starts, sale start date",
	saleUntil:     "sale_until, sale to, sale end, sale ends, sale end date",

	breakQuantity:  "break_quantity, from quantity, break qty, price break quantity",
	minAndMultiple: "min_and_multiple, min mult, min mult order qty",
	pricePer:       "price_per, preiseinheit",
	unit:           "unit, uom, unit of measure, unit of measurement, um, sales unit, mengeneinheit, einheit, unité, unidad",
	packaging:      "packaging, package type",
	ordered:        "ordered, order qty, order quantity, quantity ordered, qty ordered, bestellmenge",
	lineTotal:      "line_total, extended price, ext price, ext, extended cost, order price, total price, gesamtpreis",
	backorder:      "backorder, backorder qty, backorder quantity, backordered",
	onSale:         "on_sale",
	taxIncluded:    "tax_included",
	unitPrice:      "price_per_unit",
	breakPrice:     "break_price",
	discount:       "discount",
	surcharge:      "surcharge",
	taxAmount:      "tax_amount",
	unavailable:    "unavailable",
	status:         "status",
	variant:        "variant",
	remarks:        "notes",

	shipping:         "shipping, shipping cost, shipping fee, shipping price, shipping charge, delivery fee, delivery cost, delivery charge, postage, freight, versand, versandkosten, frais de port, envío, gastos de envío",
	freeShippingOver: "free_shipping_over, free shipping from, free shipping above, free shipping threshold",
	minimumOrder:     "minimum_order, minimum order value, min order value, minimum order amount, min order",
	tax:              "tax, tax rate, tax percent, sales tax, vat, vat rate, gst, mwst",
	delivery:         "delivery, delivery time, lead time, delivery date, shipping time, transit time, eta, lieferzeit, délai, délai de livraison, plazo de entrega",
	deliversBy:       "delivers_by, delivered by",
	cutoff:           "cutoff, cutoff time, order cutoff",
	timezone:         "timezone, tz",
	workingDays:      "working_days, work days, working week",
	holidays:         "holidays, closed on",
	cancellable:      "cancellable, cancelable",
	ucp:              "ucp, ucp url",
	discounts:        "discounts, discount codes, coupons, coupon codes, promo codes",
	shippingOptions:  "shipping_options, shipping methods, shipping services, delivery options",
}

// A meaning is a heading's role, and its rank among that role's headings. Lower is better.
type meaning struct {
	role role
	rank int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for r, list := range headings {
		if unitPrice <= role(r) && role(r) < shipping {
			continue
		}
		for rank, heading := range strings.Split(list, ",") {
			all[text.Word(heading)] = meaning{role(r), rank}
		}
	}
	return all
}()

func (r role) String() string {
	name, _, _ := strings.Cut(headings[r], ",")
	return name
}

func (r role) term() catalog.Term { return catalog.Term(r.String()) }

func (r role) isMoney() bool {
	return r == price || r == salePrice || r == shipping || r == freeShippingOver || r == minimumOrder ||
		r == lineTotal || r == unitPrice || r == surcharge || r == taxAmount
}

func (r role) isName() bool { return item <= r && r <= title }

func (r role) isRepeatable() bool {
	return r == breakPrice || r == unavailable || r == status || r == variant || r == remarks
}

// An answer is what a meaning of [columns.Catalog] stands for: a role, and what the column's numbers count.
type answer struct {
	role                  role
	per                   int64
	cents, gross, inUnits bool
}

// answeredRank ranks a column that a person has explained above any that has only a heading.
const answeredRank = -100

var answers = func() map[string]answer {
	all := map[string]answer{}
	for r := range roleCount {
		all[r.String()] = answer{role: r}
	}
	maps.Copy(all, map[string]answer{
		columns.Ignore:      {role: unread},
		"price_per_unit":    {role: price, per: 1},
		"price_per_100":     {role: price, per: 100},
		"price_per_1000":    {role: price, per: 1000},
		"price_in_cents":    {role: price, cents: true},
		"price_with_tax":    {role: price, gross: true},
		"stock_in_units":    {role: stock, inUnits: true},
		"min_in_units":      {role: minQuantity, inUnits: true},
		"multiple_in_units": {role: multiple, inUnits: true},
	})
	return all
}()

// applyAnswer gives a column the meaning that a person chose. Its currency,
// and whether it includes tax, still come from its heading.
func (c *column) applyAnswer(name string) {
	a, given := answers[name]
	if !given {
		return
	}
	c.meaning, c.answered, c.unclear = meaning{a.role, answeredRank}, true, false
	c.per, c.cents, c.inUnits, c.gross = a.per, a.cents, a.inUnits, a.gross || c.gross
	if a.per == 1 {
		c.rank++ // If a pack's price is given too, this one only checks it.
	}
	if a.role == delivery && c.timeUnit == "" {
		words := " " + strings.Join(hint.Words(c.title), " ") + " "
		if i := slices.IndexFunc(timeUnits, func(timeUnit string) bool { return strings.Contains(words, " "+timeUnit+" ") }); i >= 0 {
			c.timeUnit = timeUnits[i]
		}
	}
}

func (c *column) meaningName() string {
	wanted := answer{role: c.role}
	switch c.role {
	case unread:
		if c.paired {
			return breakQuantity.String()
		}
		if c.isUnknown() && c.topic() == hint.Variant {
			return variant.String()
		}
	case unitPrice:
		return c.role.String()
	case price:
		wanted.per, wanted.cents, wanted.gross = c.per, c.cents, c.gross && c.per == 0 && !c.cents
	case stock, minQuantity, multiple:
		wanted.inUnits = c.inUnits
	}
	for name, a := range answers {
		if a == wanted {
			return name
		}
	}
	return columns.Auto
}

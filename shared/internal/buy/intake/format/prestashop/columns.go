package prestashop

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const (
	id = iota
	active
	status
	name
	reference
	gtin
	upc
	mpn
	netPrice
	grossPrice
	eitherPrice
	taxRule
	discountAmount
	discountPercent
	discountFrom
	discountUntil
	quantity
	minQuantity
	orderable
	whenSoldOut
	availableDate
	deliveryTime
	extraShipping
	priceImpact
)

// layout has the English headings, and the French ones of the back office's list.
var layout = table.NewLayout([]string{
	id:              "Product ID|ID",
	active:          "Active",
	status:          "Status|État",
	name:            "Name|Nom",
	reference:       "Reference|Référence",
	gtin:            "EAN13",
	upc:             "UPC",
	mpn:             "MPN",
	netPrice:        "Price tax excluded|Price tax excl|Base price|Montant HT",
	grossPrice:      "Price tax included|Price tax incl|Final price|Montant TTC",
	eitherPrice:     "Price tax excluded or Price tax included|Price",
	taxRule:         "Tax rules ID|Tax rule ID",
	discountAmount:  "Discount amount",
	discountPercent: "Discount percent",
	discountFrom:    "Discount from",
	discountUntil:   "Discount to",
	quantity:        "Quantity|Quantité",
	minQuantity:     "Minimal quantity",
	orderable:       "Available for order",
	whenSoldOut:     "Out of stock action|Out of stock|Action when out of stock",
	availableDate:   "Product available date|Product availability date",
	deliveryTime:    "Delivery time of in-stock products",
	extraShipping:   "Additional shipping cost",
	priceImpact:     "Impact on price",
}...)

// In PrestaShop, "Unit price" is that of a litre or the like, and "Supplier" is whom the shop buys from.
//
//nolint:misspell // PrestaShop's own sample spells one heading so.
var knows = shopfile.Knows(layout, `
	Categories, Category, Catégorie, Wholesale price, Cost price, On sale, Supplier, Supplier reference, Manufacturer, Brand, ISBN, Ecotax, Width, Height, Depth, Weight
	Delivery time of out-of-stock*, Low stock level, Send me an email*, Receive a low stock alert*, Visibility, Unity, Unit price*, Unit for base price
	Summary, Short description, Description, Tags, Meta*, URL rewritten, Rewritten URL, Text when*, Label when*, Product creation date, Show price, Image*
	Delete existing images, Feature*, Available online only, Condition, Customizable, Uploadable files, Text fields, Virtual product, File URL
	Number of allowed downloads, Expiration date, Number of days, ID / Name of shop, Advanced stock management, Depends On Stock, Warehouse
	Accessories, Acessories, Position`)

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{"productid", "active", "finalprice", "taxrulesid", "pricetaxexcluded", "pricetaxincluded"}

func locate(cells []string) []int {
	at := layout.Locate(cells)
	// The back office says in brackets whether a price has tax, and a layout takes no notice of brackets.
	for column, heading := range cells {
		if field, known := layout.Field(text.Word(heading)); known && (field == netPrice || field == grossPrice) {
			if at[field] = column; at[eitherPrice] == column {
				at[eitherPrice] = -1
			}
		}
	}
	if isBackOffice(cells) {
		at[id], at[name], at[reference], at[netPrice], at[grossPrice], at[eitherPrice], at[quantity], at[status] = 0, 2, 3, 5, 6, -1, 7, 8
		return at
	}
	if at[priceImpact] >= 0 && at[id] >= 0 {
		return at
	}
	has := func(field int, part string) bool { return at[field] >= 0 && strings.Contains(cells[at[field]], part) }
	priced := max(at[netPrice], at[grossPrice], at[eitherPrice]) >= 0
	importLayout := has(active, "0/1") || has(name, "*") && max(at[netPrice], at[grossPrice]) >= 0 || at[taxRule] >= 0
	listLayout := min(at[id], at[reference], at[netPrice], at[grossPrice], at[quantity]) >= 0
	if !priced || max(at[name], at[reference]) < 0 || !importLayout && !listLayout {
		return nil
	}
	return at
}

const backOfficeWidth = 10

// isBackOffice reports whether a header is that of the back office's list of products, in any
// language: ID, image, name, reference, category, two prices, quantity, status and position.
// The first heading is never translated, and the two prices start with the same word.
func isBackOffice(cells []string) bool {
	if len(cells) < backOfficeWidth || !strings.EqualFold(cells[0], "Product ID") {
		return false
	}
	net, _, _ := strings.Cut(cells[5], " ")
	gross, _, _ := strings.Cut(cells[6], " ")
	last := text.Word(cells[9])
	return net != "" && net == gross && slices.ContainsFunc([]string{"posi", "pozi", "pozy", "пози"}, func(start string) bool { return strings.HasPrefix(last, start) })
}

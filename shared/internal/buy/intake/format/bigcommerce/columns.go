package bigcommerce

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

const (
	rowKind = iota
	id
	name
	sku
	gtin
	mpn
	options
	price
	calculatedPrice
	salePrice
	tracking
	stock
	visible
	purchasable
	minQuantity
	maxQuantity
	fixedShipping
	lastRule
	fieldCount
)

// layout has the current export's heading for each field, and then those of the legacy templates.
var layout = table.NewLayout([]string{
	rowKind:         "Item|Item Type",
	id:              "ID|Product ID",
	name:            "Name|Product Name",
	sku:             "SKU|Product Code/SKU|Product SKU|Code",
	gtin:            "UPC/EAN|Product UPC/EAN",
	mpn:             "Manufacturer Part Number|GPS Manufacturer Part Number",
	options:         "Options",
	price:           "Price",
	calculatedPrice: "Calculated Price",
	salePrice:       "Sale Price",
	tracking:        "Inventory Tracking|Track Inventory|Product Inventoried",
	stock:           "Current Stock|Current Stock Level|Stock Level",
	visible:         "Is Visible|Product Visible",
	purchasable:     "Allow Purchases",
	minQuantity:     "Minimum Purchase Quantity",
	maxQuantity:     "Maximum Purchase Quantity",
	fixedShipping:   "Fixed Shipping Cost|Fixed Shipping Price",
	lastRule:        "Stop Processing Rules",
}...)

var knows = shopfile.Knows(layout, `
	Type, Product Type, Low Stock, Low Stock Level, Cost Price, Retail Price, Brand*, Channels, Categories, Category*, Description, Product Description
	Custom Fields, Product Custom Fields, Page Title, Product URL, Redirect Old URL, Meta*, Search Keywords, Bin Picking Number, Global Trade*, GPS*
	Free Shipping, Weight, Width, Height, Depth, Product Weight, Product Width, Product Height, Product Depth, Is Featured, Warranty, Product Warranty
	Tax Class, Product Tax*, Tax Provider Tax Code, Product Condition, Show Product Condition, Sort Order, Variant Image URL, Internal Image URL, Image*
	Product Image*, Product File*, Product Videos, YouTube ID, Video*, Option Set*, Product Availability, MYOB*, Event Date*, Date Added, Date Modified
	Product Not Visible, Product Not Inventoried, Product Variations, Product Tags`)

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{"itemtype", "inventorytracking", "trackinventory", "productinventoried", "productcodesku", "isvisible", "productvisible", "allowpurchases"}

func locate(cells []string) []int {
	at := layout.Locate(cells)
	if max(at[price], at[calculatedPrice]) < 0 || max(at[name], at[sku]) < 0 {
		return nil
	}
	// The default legacy template has no column for the kind of row.
	if at[rowKind] >= 0 && max(at[tracking], at[visible], at[purchasable], at[salePrice]) >= 0 || at[purchasable] >= 0 && max(at[tracking], at[visible]) >= 0 {
		return at
	}
	return nil
}

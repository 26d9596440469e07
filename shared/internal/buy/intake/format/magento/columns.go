package magento

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

const (
	sku = iota
	storeView
	kind
	name
	status
	visibility
	price
	specialPrice
	specialFrom
	specialUntil
	created
	updated
	attributeSet
	variations
	childSKU
	childOption
	childSurcharge
	customOptions
	tierGroup
	tierQuantity
	tierPrice
	quantity
	inStock
	// Each of the remaining settings is followed by the flag which says that the shop's general setting holds instead.
	managed
	_
	backorders
	_
	reserve
	_
	hasIncrement
	_
	increment
	_
	minQuantity
	_
	maxQuantity
	_
)

// layout has Magento 2's heading for each field, and then Magento 1's.
var layout = table.NewLayout([]string{
	sku:            "sku",
	storeView:      "store_view_code|_store",
	kind:           "product_type|_type",
	name:           "name",
	status:         "product_online|status",
	visibility:     "visibility",
	price:          "price",
	specialPrice:   "special_price",
	specialFrom:    "special_price_from_date|special_from_date",
	specialUntil:   "special_price_to_date|special_to_date",
	created:        "created_at",
	updated:        "updated_at",
	attributeSet:   "attribute_set_code|_attribute_set",
	variations:     "configurable_variations",
	childSKU:       "_super_products_sku",
	childOption:    "_super_attribute_option",
	childSurcharge: "_super_attribute_price_corr",
	customOptions:  "custom_options",
	tierGroup:      "_tier_price_customer_group",
	tierQuantity:   "_tier_price_qty",
	tierPrice:      "_tier_price_price",
	quantity:       "qty",
	inStock:        "is_in_stock",
	managed:        "manage_stock", "use_config_manage_stock",
	backorders: "allow_backorders|backorders", "use_config_backorders",
	reserve: "out_of_stock_qty|min_qty", "use_config_min_qty",
	hasIncrement: "enable_qty_increments", "use_config_enable_qty_inc",
	increment: "qty_increments", "use_config_qty_increments",
	minQuantity: "min_cart_qty|min_sale_qty", "use_config_min_sale_qty",
	maxQuantity: "max_cart_qty|max_sale_qty", "use_config_max_sale_qty",
}...)

var knows = shopfile.Knows(layout, `
	categories, category, category_ids, root_category, product_websites, websites, website_id, store_id, description, short_description
	weight, tax_class*, url_key, url_path, meta_*, base_image*, image*, small_image*, thumbnail*, swatch_image*, additional_*, gallery, media_*
	new_from_date, new_to_date, news_from_date, news_to_date, display_product_options_in, map_price, map_enabled, msrp*, minimal_price, cost
	gift_*, custom_design*, custom_layout*, custom_option_*, page_layout, product_options_container, options_container, country_of_manufacture
	is_qty_decimal, is_decimal_divided, use_config_*, notify_*, low_stock_date, stock_status_changed*, deferred_stock_update
	related_*, crosssell_*, upsell_*, links_*, associated_*, super_*, hide_from_product_page, bundle_*, configurable_*, downloadable_*
	tier_price_website, group_price_*, has_options, required_options, manufacturer, color, enable_googlecheckout, is_recurring, recurring_profile
	product_name, product_type_id, product_status_changed, product_changed_websites, save_rewrites_history`)

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{
	"productonline", "storeviewcode", "attributesetcode", "isinstock",
	"specialpricefromdate", "specialpricetodate", "specialfromdate", "specialtodate", "useconfigmanagestock", "superproductssku",
}

func locate(cells []string) []int {
	at := layout.Locate(cells)
	if at[sku] < 0 || at[price] < 0 {
		return nil
	}
	online, _ := table.Split(table.Row{Cells: cells}.Cell(at[status]))
	if online == "productonline" || max(at[attributeSet], at[specialFrom], at[specialUntil], at[managed+1]) >= 0 || at[inStock] >= 0 && at[quantity] >= 0 {
		return at
	}
	return nil
}

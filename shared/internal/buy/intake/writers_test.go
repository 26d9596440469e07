package intake_test

import (
	"fmt"
	"strings"
)

// A writer saves offers in one format. Its row takes an item, a price in
// dollars, the same in cents, and a count in stock.
type writer struct {
	name, head, row, between, foot string
	// separator is a table's.
	separator rune
	// most is how many offers fit within the format's own limit, if it has one.
	most int
}

const (
	jsonldRow = `{"@type":"Product","sku":"%[1]s","offers":{"@type":"Offer","price":"%[2]s","priceCurrency":"USD","inventoryLevel":%[4]d}}`
	feedRow   = `<g:id>%[1]s</g:id><g:price>%[2]s USD</g:price><g:availability>in_stock</g:availability><g:inventory>%[4]d</g:inventory>`
)

var writers = []writer{
	{name: "plain JSON", head: "[", row: `{"item":"%[1]s","price":%[2]s,"stock":%[4]d}`, between: ",\n", foot: "]"},
	{name: "plain JSON rows", head: `[["item","price","stock"],`, row: `["%[1]s",%[2]s,%[4]d]`, between: ",\n", foot: "]"},
	{
		name: "Shopify old", separator: ',', row: "%[1]s,,Acme,true,Default Title,%[1]s,shopify,%[4]d,deny,%[2]s,999.00\n",
		head: "Handle,Title,Vendor,Published,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price\n",
	},
	{
		name: "Shopify new", separator: ',', row: "%[1]s,%[1]s,Acme,active,,%[2]s,shopify,%[4]d\n",
		head: "Title,URL handle,Vendor,Status,SKU,Price,Inventory tracker,Inventory quantity\n",
	},
	{name: "Shopify JSON", head: `{"products":[`, row: `{"handle":"%[1]s","variants":[{"price":"%[2]s","inventory_quantity":%[4]d}]}`, between: ",\n", foot: "]}"},
	{name: "WooCommerce", separator: ',', head: "ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Regular price\n", row: "%[3]d,simple,%[1]s,,1,1,%[4]d,,%[2]s\n"},
	{
		name: "Store API", head: "[", between: ",\n", foot: "]",
		row: `{"sku":"%[1]s","prices":{"price":"%[3]d","currency_code":"USD","currency_minor_unit":2},"low_stock_remaining":%[4]d}`,
	},
	{name: "WooCommerce REST", head: "[", row: `{"sku":"%[1]s","regular_price":"%[2]s","date_on_sale_to":null,"stock_quantity":%[4]d}`, between: ",\n", foot: "]"},
	{name: "Magento", separator: ',', head: "sku,store_view_code,product_type,product_online,price,special_price,qty,is_in_stock\n", row: "%[1]s,,simple,1,%[2]s0000,,%[4]d.0000,1\n"},
	{name: "BigCommerce", separator: ',', head: "Item,ID,SKU,Inventory Tracking,Current Stock,Price,Sale Price,Is Visible\n", row: "Product,%[3]d,%[1]s,product,%[4]d,%[2]s,0.00,TRUE\n"},
	{name: "Squarespace", separator: ',', head: "Variant ID [Non Editable],Title,SKU,Price,Sale Price,On Sale,Stock,Visible\n", row: "v%[3]d,%[1]s,%[1]s,%[2]s,1.00,No,%[4]d,Yes\n"},
	{name: "PrestaShop", separator: ';', head: "Product ID;Active (0/1);Price tax excluded;Reference #;Quantity;Unit price\n", row: "%[3]d;1;%[2]s;%[1]s;%[4]d;1\n"},
	{
		name: "microdata", head: "<html><body>", foot: "</body></html>", most: 40_000,
		row: `<p itemscope itemtype="https://schema.org/Offer"><b itemprop="sku">%[1]s</b><i itemprop="price">%[2]s USD</i><i itemprop="inventoryLevel">%[4]d</i>` + "\n",
	},
	{name: "Google TSV", separator: '\t', head: "id\tprice\tavailability\tcondition\tinventory\tshipping\n", row: "%[1]s\t%[2]s USD\tin stock\tnew\t%[4]d\tUS:::10.00 USD\n"},
	{name: "Google RSS", head: `<rss xmlns:g="http://base.google.com/ns/1.0"><channel>`, row: "<item>" + feedRow + "</item>\n", foot: "</channel></rss>"},
	{name: "Google Atom", head: `<feed xmlns:g="http://base.google.com/ns/1.0">`, row: "<entry>" + feedRow + "</entry>\n", foot: "</feed>"},
	{name: "JSON-LD", head: `{"@context":"https://schema.org","@graph":[`, row: jsonldRow, between: ",\n", foot: "]}"},
	{name: "HTML", head: `<html><script type="application/ld+json">[`, row: jsonldRow, between: ",\n", foot: "]</script></html>"},
	{name: "UCP", head: `{"products":[`, row: `{"variants":[{"id":"%[1]s","price":{"amount":%[3]d,"currency":"USD"}}]}`, between: ",\n", foot: "]}"},
	{name: "KiCost", separator: ',', head: ",,,SUPPLIER,,\nRefs,Manf#,Qty,Avail,Unit$,Cat#\n", row: "R1,%[1]s,1,%[4]d,%[2]s,%[1]s\n"},
}

// write saves a supplier's offers, each of which is an item and a price in cents.
func (w writer) write(supplier string, count int, offer func(i int) (item string, cents int)) string {
	var b strings.Builder
	b.WriteString(strings.Replace(w.head, "SUPPLIER", supplier, 1))
	for i := range count {
		if i > 0 {
			b.WriteString(w.between)
		}
		item, cents := offer(i)
		fmt.Fprintf(&b, w.row, item, fmt.Sprintf("%d.%02d", cents/100, cents%100), cents, 10)
	}
	return b.String() + w.foot
}

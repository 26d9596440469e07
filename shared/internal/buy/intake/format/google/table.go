package google

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// bare returns a header without the prefix of XML, which some tables keep.
func bare(cells []string) []string {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		cells[i] = strings.TrimPrefix(cell, "g:")
	}
	return cells
}

var knowsBare = shopfile.Knows(attributes, `
	description, structured_*, short_title, rich_text_description, mobile_link, canonical_link, ads_*, adwords_*, additional_*, lifestyle_image_link
	image*, video*, virtual_model_link, applink*, ios_*, android_*, brand, condition, adult, age_group, color, gender, material, pattern, size*, style
	product_*, custom_label_0, custom_number_0, internal_label, is_bundle, unit_pricing_*, cost_of_goods_sold, auto_pricing_min_price, maximum_retail_price
	installment, loyalty_*, expiration_date, energy_efficiency_class, min_energy_efficiency_class, max_energy_efficiency_class, certification
	shipping_label, shipping_weight, shipping_length, shipping_width, shipping_height, ships_from_country, transit_time_label, tax_category
	promotion_id, excluded_destination, included_destination, shopping_ads_excluded_country, pause, external_seller_id, display_ads_*, return_*
	pickup_*, store_code, link_template, mobile_link_template, sell_on_google_quantity, origin_country, enable_search, seller_*, item_group_title, weight`)

func knows(heading string) bool { return knowsBare(strings.TrimPrefix(heading, "g:")) }

// Marks lists headings, as [table.Split] names them. A file with none of them is not in this format.
var Marks = []string{"id", "itemid", "offerid", "gid", "gitemid", "gofferid"}

func locate(cells []string) []int {
	at := attributes.Locate(bare(cells))
	if at[id] < 0 || at[price] < 0 {
		return nil
	}
	return at
}

// isFeed tells a feed from a plain table, which may have an id and a price too. A shipping cell with parts
// proves a feed. Otherwise any column that only the plain table would read rules one out.
func isFeed(t *table.Table, header []string, at []int) bool {
	seen := 0
	for row := range t.Rows {
		if strings.Contains(row.Cell(at[shipping]), ":") {
			return true
		}
		if seen++; at[shipping] < 0 || seen > 1000 {
			break
		}
	}
	for _, heading := range header {
		if _, known := attributes.Field(heading); !known && !slices.Contains([]string{"", "title"}, plain.Column(heading)) {
			return false
		}
	}
	if _, note := table.Split(header[at[price]]); note != "" {
		return false
	}
	return max(at[feedOnly], at[saleWindow], at[handling], at[multipack], at[cutoff]) >= 0 ||
		at[availability] >= 0 && slices.ContainsFunc(header, func(heading string) bool { return text.Word(heading) == "condition" })
}

// ReadTable is the [catalog.Reader] of a feed as TSV, CSV or XLSX.
func ReadTable(in *catalog.Input) (*catalog.Catalog, error) {
	sheet, err := shopfile.Find(in, locate)
	if err != nil {
		return nil, err
	}
	t, at, header := sheet.Table, sheet.At, bare(sheet.Header.Cells)
	if !isFeed(t, header, at) {
		return nil, catalog.ErrOtherFormat
	}
	f, columns := newFeed(in), groupColumns(header)
	return plain.Translate(in, plain.Translation{Format: "google-table", Table: t, Knows: knows, UniqueKeys: true, Records: func(yield func(*plain.Record) bool) {
		var it item
		sheet.Records(func(row table.Row, rec *plain.Record) {
			it.line, it.groups = row.Line, it.groups[:0]
			for field := range it.values {
				it.values[field] = row.Cell(at[field])
			}
			for _, g := range columns {
				if g.cell = row.Cell(g.column); g.cell != "" {
					it.groups = append(it.groups, g)
				}
			}
			f.read(&it, rec)
		})(yield)
	}})
}

// groupColumns reads headings such as shipping(country:price:max_transit_time).
func groupColumns(header []string) (columns []group) {
	for column, heading := range header {
		if field, known := attributes.Field(heading); known && field >= shipping {
			g := group{attribute: field, column: column}
			if _, note := table.Split(heading); note != "" {
				for name := range strings.SplitSeq(note, ":") {
					g.names = append(g.names, text.Word(name))
				}
			}
			columns = append(columns, g)
		}
	}
	return columns
}

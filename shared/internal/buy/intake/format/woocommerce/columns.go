package woocommerce

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

const (
	id = iota
	kind
	sku
	gtin
	name
	published
	saleFrom
	saleUntil
	inStock
	stock
	soldSingly
	salePrice
	price
	parent
)

// layout has the headings in English, German, French, Spanish, Italian and Russian.
//
//nolint:misspell // It takes Spanish for English.
var layout = table.NewLayout([]string{
	id:         "ID",
	kind:       "Type|Typ|Tipo|Тип",
	sku:        "SKU|Artikelnummer|UGS|COD|Артикул",
	gtin:       "GTIN, UPC, EAN, or ISBN|GTIN, UPC, EAN oder ISBN|GTIN, UPC, EAN ou ISBN|GTIN, UPC, EAN o ISBN",
	name:       "Name|Nom|Nombre|Nome|Имя",
	published:  "Published|Veröffentlicht|Publié|Publicado|Pubblicato|Опубликован",
	saleFrom:   "Date sale price starts|Datum, an dem Angebotspreis beginnt|Date de début de promo|Día en que empieza el precio rebajado|Data di partenza del prezzo in saldo",
	saleUntil:  "Date sale price ends|Datum, an dem Angebotspreis endet|Date de fin de promo|Día en que termina el precio rebajado|Termine data del prezzo di vendita",
	inStock:    "In stock?|Vorrätig?|En stock ?|¿En inventario?|¿Existencias?|В наличии?",
	stock:      "Stock|Lager|Bestand|Inventario|Magazzino|Запасы",
	soldSingly: "Sold individually?|Nur einzeln verkaufen?|Vendre individuellement ?|¿Vendido individualmente?|Venduto singolarmente?",
	salePrice:  "Sale price|Angebotspreis|Tarif promo|Precio rebajado|Prezzo in offerta|Акционная цена|Цена распродажи",
	price:      "Regular price|Regulärer Preis|Tarif régulier|Precio normal|Prezzo di listino|Базовая цена",
	parent:     "Parent|Übergeordnetes Produkt|Superior|Genitore|Родительский",
}...)

// usual is the column of each field in a full export, in any language. firstMeasure is the column
// of the weight, which three lengths follow. Each of those four headings has a unit.
var usual = [...]int{
	id: 0, kind: 1, sku: 2, gtin: 3, name: 4, published: 5, saleFrom: 10, saleUntil: 11,
	inStock: 14, stock: 15, soldSingly: 18, salePrice: 25, price: 26, parent: 33,
}

const firstMeasure = 19

func locate(cells []string) []int {
	at := layout.Locate(cells)
	for field, column := range usualColumns(cells) {
		if at[field] < 0 {
			at[field] = column
		}
	}
	if !isExport(cells, at) {
		return nil
	}
	return at
}

func isExport(cells []string, at []int) bool {
	if at[price] < 0 || max(at[id], at[sku], at[name]) < 0 {
		return false
	}
	// A plain table may have a regular price and a type too.
	own := max(at[published], at[saleUntil], at[parent]) >= 0 || at[inStock] >= 0 && strings.HasSuffix(cells[at[inStock]], "?")
	return own || at[kind] >= 0 && !slices.ContainsFunc(cells, func(cell string) bool { return plain.Column(cell) == "supplier" })
}

// usualColumns returns where a full export with this header has each field, or nil if it is none.
// Older versions lack the GTIN, and the oldest also the low stock amount, which follows the
// stock. Which are there shows in where the weight and the three lengths start.
func usualColumns(cells []string) []int {
	if len(cells) < usual[parent] {
		return nil
	}
	hasNoUnit := func(heading string) bool {
		_, unit := table.Split(heading)
		return unit == ""
	}
	for missing := range 3 {
		if slices.ContainsFunc(cells[firstMeasure-missing:][:4], hasNoUnit) {
			continue
		}
		at := slices.Clone(usual[:])
		hasGTIN := strings.Contains(strings.ToUpper(cells[usual[gtin]]), "GTIN")
		if missing == 0 && !hasGTIN {
			return nil // Somebody has added a column.
		}
		for field, column := range at {
			switch {
			case column > usual[stock]:
				at[field] -= missing
			case hasGTIN:
			case field == gtin:
				at[field] = -1
			case column > usual[gtin]:
				at[field]--
			}
		}
		if at[parent] < len(cells) {
			return at
		}
	}
	return nil
}

// isInOrder reports whether the columns that were found by position can be trusted. If
// somebody has inserted or removed one, flags or prices appear in the wrong columns.
func (e *export) isInOrder() bool {
	at := usualColumns(e.Header.Cells)
	if at == nil {
		return true
	}
	reviews, categories := at[salePrice]-2, at[price]+1
	onlyPrices := false
	for row := range e.Rows {
		if row.Malformed || len(row.Cells) <= categories || row.Cell(at[kind]) == "" {
			continue
		}
		if !isFlag(row.Cell(at[published])) || !isFlag(row.Cell(at[inStock])) || !isFlag(row.Cell(at[soldSingly])) || !isFlag(row.Cell(reviews)) {
			return false
		}
		if cell := row.Cell(categories); cell != "" {
			if _, fault := (value.Notation{Decimal: value.Point}).Price(cell); fault != nil {
				return true
			}
			onlyPrices = true
		}
	}
	return !onlyPrices
}

func isFlag(cell string) bool {
	_, fault := value.Bool(cell)
	return fault == nil || slices.Contains([]string{"", "1", "2", "1.0", "0.0", "backorder"}, strings.TrimLeft(cell, "'-"))
}

var (
	knowsByName = shopfile.Knows(layout, `
		Is featured, Visibility in catalog, Visibility in catalogue, Short description, Description, Tax status, Tax class, Low stock amount, Backorders allowed
		Weight, Length, Width, Height, Allow customer reviews, Purchase note, Categories, Tags, Brands, Shipping class, Images, Download*, Grouped products
		Upsells, Cross-sells, External URL, Button text, Position, Cost of goods, Swatches Attributes
		Ist hervorgehoben, Mis en avant, ¿Está destacado?, In primo piano, Рекомендуемый`)
	// numbered matches the headings of metadata, and those of attributes and downloads in the commoner languages.
	numbered = regexp.MustCompile(`(?i)^m[eé]ta ?:|at+r[iy]b|eigensch|download|descarga|télécharg|атрибут|属性`)
)

// lastUsual is how many columns of a full export follow the parent's, up to the position.
const lastUsual = 6

// knows returns the test of whether a heading is one of the export's own.
func (e *export) knows() func(heading string) bool {
	var own []string
	if at := usualColumns(e.Header.Cells); at != nil && e.isInOrder() {
		own = e.Header.Cells[:at[parent]+1]
		if whole := len(own) + lastUsual; whole <= len(e.Header.Cells) {
			own = e.Header.Cells[:whole]
		}
	}
	return func(heading string) bool {
		return knowsByName(heading) || numbered.MatchString(heading) || slices.Contains(own, heading)
	}
}

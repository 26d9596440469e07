package list

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
)

// A role is what a column holds.
type role int

const (
	unknown role = iota
	// These name the item, and the first that a row has is its name.
	item
	mpn
	title
	code // a SKU, a GTIN or a retailer's part number
	description

	anyOf
	quantity
	looseQuantity // serves only where there is no other
	references
	unwanted
	price
	countedIn
	remark
	roles
)

var roleOf = func() map[string]role {
	known := map[string]role{}
	for r, names := range map[role]string{
		item:  "item items artikel article articulo artículo",
		mpn:   "mpn manf mfr mfg manufacturerpartnumber manufacturerpartno manufacturerpart manufacturerpn mfrpartnumber mfrpartno mfrpart mfrpn mfrno mfgpartnumber mfgpart mfgpn",
		title: "name title product products productname producttitle itemname part partname produkt bezeichnung produit",
		code: "sku gtin ean upc isbn barcode partnumber partno pn itemnumber itemcode itemid productid productcode artikelnummer supplierpartnumber spn ordercode cat catno catalognumber " +
			"digikey mouser rs newark farnell lcsc jlc jlcpcb jlcassembly rapid arrow tme",
		description:   "description desc value designation comment beschreibung",
		anyOf:         "anyof alternative alternatives alternate alternates",
		quantity:      "quantity quantities qty qnty quant orderquantity orderqty qtyneeded quantityneeded qtyrequired quantityperpcb qtyperboard menge anzahl stückzahl quantité qté cantidad aantal",
		looseQuantity: "count amount units pcs pieces needed need howmany",
		references:    "references reference refs ref designator designators refdes",
		unwanted:      "dnp dnf donotpopulate donotplace",
		price:         "price unitprice cost unitcost preis prix precio",
		countedIn:     "unit uom unitofmeasure einheit unité",
		remark:        "manufacturer footprint package datasheet note notes category url link",
	} {
		for name := range strings.FieldsSeq(names) {
			known[name] = r
		}
	}
	return known
}()

func roleIn(heading string) role {
	name, _ := table.Split(heading)
	// A BOM numbers its alternatives: MPN 2.
	if numbered := strings.TrimRight(name, "0123456789"); roleOf[numbered] == mpn || roleOf[numbered] == code {
		name = numbered
	}
	for _, ending := range [...]string{"partnumber", "partno", "part", "pn", "sku"} {
		if retailer, ok := strings.CutSuffix(name, ending); ok && roleOf[retailer] == code {
			return code
		}
	}
	// Manf# is a part number, and Manf is who makes it.
	if len(name) <= 4 && name != "mpn" && roleOf[name] == mpn && !strings.Contains(heading, "#") {
		return remark
	}
	if name == "part" && strings.Contains(heading, "#") {
		return code
	}
	return roleOf[name]
}

// A layout holds the positions of the columns in each role.
type layout [roles][]int

var meanings = map[string]role{"ignore": remark, "item": item, "quantity": quantity, "description": description, "mpn": mpn, "sku": code, "any_of": anyOf, "references": references, "dnp": unwanted}

func columnsOf(header, answers []string) (c layout) {
	for i, heading := range header {
		if answers[i] != "" {
			c[meanings[answers[i]]] = append(c[meanings[answers[i]]], i)
		} else if r := roleIn(heading); heading != "" && (r != quantity || !slices.Contains(answers, "quantity")) {
			c[r] = append(c[r], i)
		}
	}
	// A board editor calls a part's value its designation; others mean its reference by that.
	if i := slices.IndexFunc(header, isDesignation); i >= 0 && len(c[description]) > 1 {
		c[description] = slices.DeleteFunc(c[description], func(column int) bool { return column == i })
	}
	if c[quantity] == nil {
		c[quantity], c[looseQuantity] = c[looseQuantity], nil
	}
	return c
}

func isDesignation(heading string) bool { return text.Word(heading) == "designation" }

// scoreHeader takes a row of several headings, of which one names the item.
func scoreHeader(cells []string, answers columns.Answers) (score int) {
	var seen [roles]bool
	named, headings := false, 0
	for _, cell := range cells {
		if cell == "" {
			continue
		}
		if word := text.Word(cell); word != "" && strings.Trim(word, "0123456789x") == "" {
			return 0
		}
		r := cmp.Or(meanings[answers.Of(cell)], roleIn(cell))
		headings, named = headings+1, named || r >= item && r <= description
		// Roles count once, or a row of retailers' names above the header would beat it.
		if r != unknown && !seen[r] {
			seen[r], score = true, score+1
		}
	}
	if !named || headings < 2 {
		return 0
	}
	return score
}

// cells returns a row's cells in a role, without those that say nothing.
func (c *layout) cells(row table.Row, r role) (cells []string) {
	for _, column := range c[r] {
		switch cell := row.Cell(column); strings.ToLower(cell) {
		case "", "-", "–", "—", "~", "n/a", "#n/a", "none", "null":
		default:
			cells = append(cells, cell)
		}
	}
	return cells
}

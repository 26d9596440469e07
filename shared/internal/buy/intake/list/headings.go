package list

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

// A role is what a column holds. Its value is the name of a meaning in [columns.List].
type role string

const (
	unknown role = ""
	ignored role = columns.Ignore

	// The first of these that a row fills is its name.
	item        role = "item"
	mpn         role = "mpn"
	title       role = "title"
	code        role = "sku" // a SKU, a GTIN or a retailer's part number
	rating      role = "value"
	description role = "description"

	anyOf      role = "any_of"
	detail     role = "detail"
	link       role = "link"
	references role = "references"

	quantity  role = "quantity"
	total     role = "total"
	countedIn role = "unit"
	pack      role = "pack"
	spare     role = "spare"
	atHand    role = "have"

	unwanted role = "dnp"
	wanted   role = "buy"
	optional role = "optional"
	required role = "required"
)

var namingRoles = []role{item, mpn, title, code, rating, description}

const (
	// looseQuantities are taken as the quantity only if no other heading is.
	looseQuantities = "count amount units pcs pieces needed need required howmany reorderqty reorderquantity"
	// properties are words in a heading whose column tells similar parts apart.
	properties = "size colour color voltage current tolerance power wattage dielectric length width height diameter thickness thread pitch material " +
		"dimensions capacity volume weight pins spec specs specification"
	makers    = "manufacturer manufacture mfr mfg manf manuf mf maker make brand hersteller fabricant fabricante marke marque marca"
	retailers = "digikey dk mouser rs newark farnell element14 lcsc jlc jlcpcb jlcassembly rapid arrow tme reichelt conrad mcmaster mcmastercarr"
)

//nolint:misspell // These are not all English.
var roleOf = func() map[string]role {
	known := map[string]role{}
	for r, names := range map[role]string{
		item:  "item items artikel article articulo artículo",
		mpn:   "mpn mp mfn mfpn",
		title: "name title product products productname producttitle itemname part parts partname component components componentname produkt bezeichnung produit producto componente наименование 名称",
		code: "sku gtin ean upc isbn asin barcode partnumber partnum partno partnr pn itemnumber itemno itemcode itemid productid productcode artikelnummer artikelnr artnr bestellnummer bestellnr " +
			"spn ordercode cat catno catalognumber " + retailers,
		rating:      "value val values designation désignation comment device wert valeur valor",
		description: "description desc descr partdescription itemdescription productdescription beschreibung descripción descrizione descrição",
		anyOf:       "anyof",
		detail:      "footprint footprints package pattern case libref libpart cmpname gehäuse boitier boîtier empreinte 封装 rating type " + properties + " " + makers,
		link:        "link links url datasheet productlink",
		references:  "references reference refs ref designator designators refdes referencedesignator referencedesignators partreference schematicreference topdesignator bottomdesignator référence bezeichner referenz 位号",
		quantity: "quantity quantities qty qnty quant quan orderquantity orderqty qtyordered quantityordered qtyneeded quantityneeded qtyrequired quantityrequired " +
			"qtytoorder quantitytoorder qtytobuy quantitytobuy " +
			"menge anzahl stückzahl quantité qté cantidad quantidade quantità aantal antal ilość количество колво 数量 " + looseQuantities,
		countedIn: "unit uom unitofmeasure einheit unité unidad",
		unwanted:  "dnp dnf dni dnl dnm donotpopulate donotplace donotfit donotinstall notfitted nofit excludefrombom",
		wanted:    "populate populated fit fitted stuff install inbom",
		optional:  "optional isoptional nicetohave wishlist facultatif optionnel opcional opzionale",
		required:  "isrequired mandatory essential musthave pflicht obligatoire obligatorio",
		ignored: "note notes remark remarks comments category supplier vendor distributor store shop source packaging query id no lifecycle backorder requestedby requester room budget urgent " +
			"excludefromboard excludefromsimulation layer side rotation x y posx posy midx midy centerx centery sheet sheetpath library partlib footprintlib " +
			"popularity spiceprefix prodid sfid revisionid revisionstate revisionstatus manufacturerlifecycle libtype priority",
	} {
		for name := range strings.FieldsSeq(names) {
			known[name] = r
		}
	}
	return known
}()

func alternatives(words string) string { return "(?:" + strings.ReplaceAll(words, " ", "|") + ")" }

// among reports whether a word is in a space-separated list.
func among(words, word string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}

const numberWords = `(?:part|pn|sku|(?:part|order|stock)?(?:number|num|no|nr|code))`

// These match a heading as one word, in which # is spelt out.
var (
	makersNumber  = regexp.MustCompile(`^` + alternatives(makers) + `s?\d?` + numberWords + `(?:number)?$`)
	sellersNumber = regexp.MustCompile(`^(?:oc` + alternatives(retailers) + `|` + alternatives(retailers+" supplier vendor distributor") + `\d?` + numberWords + `(?:number)?|partnumber)$`)
	substitute    = regexp.MustCompile(`^(?:alt|alternat(?:e|ive)s?|sub|substitutes?|equivalents?|replacements?|second(?:ary|source)?|2ndsource|ersatz)\d?$`)
	perBoard      = regexp.MustCompile(`^(?:qty|quantity)(?:per)?(?:pcb|board|unit|assembly|kit|set|each)$|^(?:per|unit)(?:pcb|board|qty|quantity)$`)
	forAllBoards  = regexp.MustCompile(`^(?:total|build|ext|extended|batch|gesamt)(?:qty|quantity|menge|anzahl|needed)|^(?:qty|quantity)(?:total|for\d+)`)
)

// keyword returns a heading as one word, without its note and without the number of a repeat, as in MPN 2.
func keyword(heading string) string {
	name, _ := table.Split(heading)
	if roleOf[name] != unknown {
		return name
	}
	return strings.TrimRight(name, "0123456789")
}

// roleIn returns the role that a heading names. The column's cells may still show another.
func roleIn(heading string) role {
	if heading == "" || len(heading) > 300 {
		return unknown
	}
	name, whole := keyword(heading), strings.Join(hint.Words(heading), "")
	numbered := name
	if strings.Contains(heading, "#") { // Manf# is a part number, and Manf is who makes it.
		numbered += "number"
	}
	switch {
	case forAllBoards.MatchString(whole):
		return total
	case perBoard.MatchString(whole):
		return quantity
	case makersNumber.MatchString(numbered):
		return mpn
	case sellersNumber.MatchString(numbered):
		return code
	case isAlternative(heading):
		return anyOf
	}
	// A column may have two names, as in "Description / Value".
	if first, second, found := strings.Cut(heading, "/"); found && roleOf[name] == unknown && slices.Contains(namingRoles, roleOf[keyword(second)]) {
		return roleOf[keyword(first)]
	}
	return roleOf[name]
}

// isAlternative reports whether a heading is such as "Substitute" or "Alt. MPN 2", and not such as "Alt. Manufacturer".
func isAlternative(heading string) bool {
	words := hint.Words(heading)
	at := slices.IndexFunc(words, substitute.MatchString)
	if at < 0 {
		return false
	}
	rest := strings.Trim(strings.Join(slices.Delete(words, at, at+1), ""), "0123456789")
	if strings.Contains(heading, "#") {
		rest = strings.TrimSuffix(rest, "number") + "number"
	}
	return rest == "" || among("source number", rest) || slices.Contains([]role{item, mpn, title, code}, roleOf[rest]) || makersNumber.MatchString(rest) || sellersNumber.MatchString(rest)
}

// Package hint guesses what an unknown column holds, from its heading and its cells. A guess decides whether a
// person is asked about the column, and which answers come first. It never decides a price by itself.
package hint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Topic is what a heading seems to be about.
type Topic int

// The topics.
const (
	Unknown   Topic = iota
	Harmless        // a weight, a link or the like, whose values never change an order
	Remark          // notes or a category, which may hold a word such as "discontinued"
	Variant         // a colour, a size or whatever else sets apart things of one name
	ListPrice       // a price that is shown for comparison
	Total           // the price of a whole line
	Sale            // an offer's price or dates
	Discount
	Tax
	Shipping
	Surcharge
	Price
	Currency
	Minimum
	Pack
	Inactive // yes means unavailable
	Active   // no means unavailable
	Stock
	Status
	Quantity
	Delivery
	MakersCode
	Code
)

// topics are tried in order. A word must be one of the heading's words, unless
// it starts with a star: then it may stand anywhere, as in a compound.
//
//nolint:misspell // These are not all English.
var topics = []struct {
	topic Topic
	words string
}{
	// These hold a word that is harmless in other headings.
	{Tax, "*addedtax"},
	{Surcharge, "*addedfee *addedcharge"},
	{Shipping, "*shippingthreshold *deliverythreshold *freightthreshold"},
	{Stock, "*onshelf *qtyinbin *qtyatlocation *qtyperlocation *stockatlocation *shelfqty *binqty *locationqty"},
	{Harmless, "*weight wt *gewicht poids peso waga вес grams kg lb lbs oz *length *width *height depth *dimension diameter thickness " +
		"länge breite höhe tiefe maße longueur largeur hauteur largo ancho mm cm ml inches cbm " +
		"image images img photo picture thumbnail url link *datasheet rating ratings reviews stars views rank " +
		"updated checked created modified added timestamp *orderdate *datecode *invoice *salesorder *weborder *orderstatus *tracking " +
		"rohs reach *leadfree *pbfree eccn hts htsus hs *zolltarif *tariffstatus *tariffcode msl ncnr unspsc " +
		"*taxcode *taxclass *taxstatus *taxcategory taxable *pricegroup *preisgruppe *rabattgruppe " +
		"factory *mfgstd *manufacturerlead *mfrlead warranty *garantie *shelflife margin markup profit " +
		"*lotno *lotnum *unitssold *qtysold *quantitysold *totalsold *onorder reorder threshold location bin aisle shelf *lagerort *lagerplatz abv alcohol tolerance voltage calories phone zip postcode " +
		"watt watts wattage volts amps lumen lumens resistance capacitance frequency rpm gsm pages waterproof *inventorypolicy returns return *paymentterm score distance"},
	{Code, "*materialn *stylen *stylecode *stocknum *catalogn *cataloguen"},
	{Tax, "*taxamount *vatamount *gstamount *mwstbetrag"},
	{ListPrice, "msrp rrp srp mrp uvp pvp map *listprice *listenpreis *retail *compareat *oldprice *previousprice *originalprice was *regularprice *grundpreis *marketprice"},
	{Discount, "*discount disc *rabatt remise descuento sconto desconto korting rabat скидка off rebate"},
	{Total, "*total *lineprice *extended *utvidet *udvidet *utökat ext extension amount *gesamt *summe betrag montant importe importo value wert сумма"},
	{Sale, "sale *promo special *aktion *angebot oferta offerta soldes clearance deal"},
	{Shipping, "*shipping freight postage *versand *fracht porto envío *deliverycost *deliveryfee *deliverycharge"},
	{Surcharge, "*surcharge fee fees deposit *pfand *zuschlag tariff duty levy"},
	{Price, "*price *pricing cost costs *preis prix *precio *prezzo *preço *prijs pris *cena цена ціна *fiyat hinta harga *价 *価格 가격 rate tarif wholesale ek vk"},
	{Tax, "tax taxes vat gst hst mwst ust *steuer tva iva btw moms ндс"},
	{Currency, "*currency *währung *waehrung devise moneda moeda valuta waluta валюта"},
	{Minimum, "min minimum moq *mindest mínimo minimo mult *multiple increment break tier *staffel"},
	{Variant, "*packagecase *casepackage *casecode *devicepackage"},
	{Pack, "pack packs pk pkg case cs box carton ctn inner outer count ct pcs pieces unit units per uom *packing *packung *gebinde *inhalt *einheit ve pe " +
		"items *packagesize *packagingsize *bagsize lot *lotsize *batchsize *ordersize *bundle *soldas *soldby *soldin *content colisage *conditionnement caja *confezione *embalag spq"},
	{Inactive, "*unavail *indispon not nicht *discontinued *outofstock *soldout obsolete inactive disabled hidden deleted archived blocked eol *auslauf *gesperrt"},
	{Stock, "*stock *inventory *onhand *bestand *lager *existencia *voorraad *giacenza *estoque остаток 库存 在庫"},
	{Active, "*avail active enabled visible visibility published online orderable *purchasable *sellable *lieferbar *verfügbar aktiv actif activo *disponib наличие"},
	{Status, "*status lifecycle estado statut stato"},
	{Quantity, "qty *quantit quan qnty qté *menge anzahl *cantidad aantal antal antall ilość количество 数量"},
	{Delivery, "*delivery *leadtime *lieferzeit *livraison *entrega *consegna *levertijd dispatch ships eta"},
	{Variant, "*colour *color *farbe couleur colore kleur size größe grösse taille talla taglia *variant option style flavour flavor finish " +
		"material grade condition package footprint"},
	{Remark, "note notes *comment *remark *bemerkung *hinweis notiz *observa *description *beschreibung details info *categor *catégor *kategorie " +
		"group *gruppe type class family department section tags *keyword origin country customer parent batch designator " +
		"index idx row line pos position seq sr sl sno lfd page seite year jahr vintage date datum fecha valid effective expiry *gültig *supplierid *vendorid *sellerid *shopid *storeid *orderid volume capacity power pins age " +
		"organic vegan vegetarian gluten kosher halal featured new hazmat hazardous fragile recycled recyclable eco bestseller internal account"},
	{MakersCode, "mpn model modell modèle modelo oem *manufacturerpart *manufacturepart *mfrpart *mfgpart *herstellern *herstellerart"},
	{Variant, "brand *manufacturer mfr mfg make *hersteller marke marque marca"},
	{Code, "*code *número *numero *nummer number no nr num cd id sku pn part ref symbol cat art *código *codigo *codice *kod артикул ean upc asin"},
}

var (
	priceWord = regexp.MustCompile(`price|preis|cost`)
	notPrices = []string{"per", "pro", "group", "preisgruppe", "kg"}
)

// OfHeading returns what a heading seems to be about.
func OfHeading(heading string) Topic {
	if len(heading) > 300 {
		return Unknown
	}
	words, joined := Words(heading), text.Word(heading)
	// "Factory price" is a price, whatever a factory is. "Price per kg" and "Price group" are not.
	priced := priceWord.MatchString(joined) && !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(notPrices, word) })
	for _, t := range topics {
		if t.topic == Harmless && priced {
			continue
		}
		for wanted := range strings.FieldsSeq(t.words) {
			if part, anywhere := strings.CutPrefix(wanted, "*"); anywhere && strings.Contains(joined, part) || slices.Contains(words, wanted) {
				return t.topic
			}
		}
	}
	if strings.Contains(heading, "#") || joined == "pn" {
		return Code
	}
	return Unknown
}

// Words cuts a heading into its words, numbers and currency symbols, in lower
// case. A slash counts as the word "per": "unitPrice/1,000 (US$)" gives unit, price, per, 1000 and us$.
func Words(heading string) []string {
	var words []string
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, strings.ToLower(string(word))), word[:0]
		}
	}
	runes := []rune(text.Narrow(heading))
	for i, r := range runes {
		var last rune
		if len(word) > 0 {
			last = word[len(word)-1]
		}
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			// "MwSt" is one word, and "unitPrice" is two.
			if unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsUpper(r) && unicode.IsLower(last) && (len(word) > 2 || unicode.IsLower(word[0])) {
				end()
			}
			word = append(word, r)
		case unicode.Is(unicode.Sc, r):
			if len(word) > 2 || !unicode.IsUpper(last) {
				end()
			}
			word = append(word, r)
			end()
		case (r == ',' || r == '.') && unicode.IsDigit(last) && strings.HasPrefix(string(runes[i+1:]), "000"):
		case r == '/':
			end()
			words = append(words, "per")
		default:
			end()
		}
	}
	end()
	return words
}

package intake_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// inAnyLanguage returns a full WooCommerce export whose headings say nothing, without some of its columns.
func inAnyLanguage(without ...int) (header, row []string) {
	row = strings.Split("5,simple,MK-1,4000000000006,Moka,1,0,visible,,,,2027-06-10 23:59:59,taxable,,1,7,2,0,0,,,,,1,,18.5,22.9,Kitchen,,,,,,,,,,,,0", ",")
	for i := range row {
		header = append(header, "Qq"+string(rune('a'+i/26))+string(rune('a'+i%26)))
	}
	header[3] = "GTIN"
	for i := 19; i < 23; i++ {
		header[i] += " (cm)"
	}
	for _, column := range slices.Backward(without) {
		header, row = slices.Delete(header, column, column+1), slices.Delete(row, column, column+1)
	}
	return header, row
}

func TestATranslatedWooCommerceExportOfAnyVersion(t *testing.T) {
	const gtin, lowStock = 3, 16
	file := func(header, row []string) string {
		return strings.Join(header, ",") + "\n" + strings.Join(row, ",") + "\n"
	}
	for _, without := range [][]int{nil, {gtin}, {gtin, lowStock}, {lowStock}} {
		c := readAs(t, "shop.csv", file(inAnyLanguage(without...)))
		expect(t, outline(c), "woocommerce", `shop: MK-1 "Moka" 22.9 *stock 7 sale 18.5 until 2027-06-11T00:00:00Z`, noCurrency)
	}
	// A column that somebody inserts moves the others, which must then not be read by their places.
	for _, place := range []int{2, 8, 23, 25} {
		header, row := inAnyLanguage(gtin)
		moved := file(slices.Insert(header, place, "Mine"), slices.Insert(row, place, "x"))
		if c, err := intake.ReadCatalog(intake.File{Data: []byte(moved)}, intake.Options{}); err == nil && len(c.Offers) > 0 {
			t.Errorf("a new column at %d gave %q", place, outline(c))
		}
	}
}

// withColumn adds a column to a sample, with the same cell in every row.
func withColumn(t *testing.T, name, heading, cell string) string {
	lines := strings.Split(strings.TrimSpace(sample(t, name)), "\n")
	separator := regexp.MustCompile("[,;\t]").FindString(lines[0])
	for i := range lines {
		lines[i] += separator + heading
		heading = cell
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestOnlyAColumnThatSomebodyAddedToAnExportIsReadOrAskedAbout(t *testing.T) {
	for _, name := range []string{
		"shopify-new.csv", "woocommerce.csv", "woocommerce-pl.csv", "magento.csv", "magento1.csv", "bigcommerce.csv", "bigcommerce-legacy.csv",
		"squarespace.csv", "prestashop.csv", "prestashop-list.csv", "google.tsv",
	} {
		t.Run(name, func(t *testing.T) {
			asIs := readAs(t, name, sample(t, name))
			if len(asIs.Reading.Questions) > 0 {
				t.Errorf("its own columns raise %+v", asIs.Reading.Questions)
			}
			if c := readAs(t, name, withColumn(t, name, "Units per pack", "2")); c.Format != asIs.Format || c.Offers[0].Pack != 2 {
				t.Errorf("with a column of packs, it gave %q", outline(c))
			}
			if c := readAs(t, name, withColumn(t, name, "Dealer price", "0.35")); c.Format != asIs.Format || len(c.Reading.Questions) != 1 {
				t.Errorf("with a second price, it gave %q and %+v", outline(c), c.Reading.Questions)
			}
		})
	}
}

func TestNamingThePriceMakesAnExportAPlainTable(t *testing.T) {
	file := intake.File{Label: "shop.csv", Data: []byte("sku,product_online,price,Dealer\nT-1,1,109,80\n")}
	c, err := intake.ReadCatalog(file, intake.Options{Columns: columns.Answers{"Dealer": "price", "price": "ignore", "product_online": "ignore"}})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, outline(c)[:2], "plain", `shop: T-1 "" 80`)
}

func TestPrestaShopsStatusIsItsActiveFlagUnlessItMarksWhatIsSoldOut(t *testing.T) {
	const header = "Product ID;Image;Name;Reference;Category;Price (tax excl.);Price (tax incl.);Quantity;Status;Position\n"
	c := readAs(t, "shop.csv", header+"1;;Tent;T-1;;100;120;4;1;\n2;;Knife;K-1;;10;12;4;0;\n")
	expect(t, outline(c), "prestashop", `shop: T-1 "Tent" 120 stock 4`, "line 3: The product is not active.", noCurrency)
}

func TestPrestaShopsDeliveryTimes(t *testing.T) {
	for written, want := range map[string]string{
		"3 days": "3 days", "Entre 20 y 25 días": "25 business days", "Livré sous 48h": "2 business days",
		"Delivered within 3-4 working days": "4 business days", "Lieferung in 2 Wochen": "10 business days", "Ask us": "1h",
	} {
		shop := offers("Active (0/1);Name *;Price tax excluded;Delivery time of in-stock products\n1;tent;5;" + written + "\n")
		source := shop.freeze(t, ask("items: [tent]", "suppliers: {default: {shipping: 0, delivery: 1h}}")).Snapshot.Source
		expect(t, []string{source.Suppliers[0].Offers[0].Delivery.String()}, want)
	}
}

// By the rules of HTML, each later block would get a copy of every open b, and so of the item.
func TestAnUnclosedTagDoesNotMultiplyItsItem(t *testing.T) {
	page := `<html><div><b itemscope itemtype="Offer"><i itemprop="sku">T-1</i><i itemprop="price">5 USD</i></div>` + strings.Repeat("<div>x</div>", 3)
	expect(t, outline(readAs(t, "shop", page)), "microdata", `shop: T-1 "" 5 USD`)
}

func TestAPageGivesNoPriceThatIsNotSure(t *testing.T) {
	const tags = `<html><meta property="og:title" content="Tent"><meta property="og:price:amount" content="99">`
	ranged := func(high string) string {
		return tags + `<p itemscope itemtype="https://schema.org/AggregateOffer"><b itemprop="lowPrice">99</b><b itemprop="highPrice">` + high + "</b>"
	}
	expect(t, outline(readAs(t, "shop", tags))[:2], "opengraph", `shop: Tent "Tent" 99`)
	expect(t, outline(readAs(t, "shop", ranged("99")))[:2], "microdata", `shop: Tent "Tent" 99`)
	expect(t, outline(readAs(t, "shop", ranged("109")))[:2], "microdata", "line 1: *lowPrice cannot be bought.")
	perKilogram := jsonOffer(`"priceSpecification": {"price": 20, "referenceQuantity": {"value": 1, "unitCode": "KGM"}}`)
	expect(t, outline(readAs(t, "shop", perKilogram))[1:2], "line 1: The offer has no price.")
}

package plain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

func TestANoteThatSaysHowSomethingIsSoldIsAskedAboutAndThenRead(t *testing.T) {
	for note, want := range map[string]string{
		"Price per 100": "nut 0.05", "per 1,000 pcs": "nut 0.005", "Sold in packs of 12": "nut 5 pack 12", "Case of 24": "nut 5 pack 24",
		"Zinc, 50/box": "nut 5 pack 50", "20 pcs per bag": "nut 5 pack 20", "12 ct": "nut 5 pack 12", "24 x 330ml": "nut 5 pack 24", "Karton à 6 Stück": "nut 5 pack 6",
		"Min. order 50": "nut 5@50", "MOQ: 10 pcs": "nut 5@10", "in multiples of 25 only": "nut 5 by 25", "Box of 10, minimum 30": "nut 5@3 pack 10",
		"Discontinued - use N2": "nut 5 unavailable", "Out of stock until March": "nut 5 unavailable", "Price in CAD": "nut 5 CAD",
	} {
		rows := fmt.Sprintf("item,price,currency,Notes / nut,5,$,%q / bolt,7,USD,fragile", note)
		check(t, [][2]string{{rows, "nut 5; bolt 7; Notes? notes [2]"}})
		if got := describe(readCSV(rows, columns.Answers{"Notes": "notes"})); got != want+"; bolt 7" {
			t.Errorf("%s gave %s, want %s", note, got, want)
		}
	}
}

func TestOtherNotesStaySilent(t *testing.T) {
	for _, note := range []string{
		"Includes a set of 4 coasters", "380 kcal per 100 g", "Rated 9/10", "2 pack epoxy", "10 x 20 cm", "Fits PK-12", "Min 3 years", "Ready in 10 min", "Made in USA", "Draft excluder",
	} {
		check(t, [][2]string{{fmt.Sprintf("item,price,Notes / nut,5,%q", note), "nut 5"}})
	}
	check(t, [][2]string{
		{"item,price,pack,Notes / nut,5,12,box of 12 / bolt,7,100,price per 100", "nut 5 pack 12; bolt 7 pack 100"},
		{"item,price,stock,Notes / nut,5,3,Discontinued line", "nut 5 stock 3"},
		{"item,price,Watts,Pages,Waterproof / lamp,5,60,,yes / atlas,7,,400,no", "lamp 5; atlas 7"},
	})
}

func TestAHarmlessWordHidesNoCountOrCharge(t *testing.T) {
	check(t, [][2]string{
		{"item,price,Weight / beans,5,12 x 400g / rice,7,5 kg", "beans 5; rice 7; Weight? notes [2]"},
		{"item,price,Size / cups,5,12 ct / lids,7,100 / bags,3,Large", "cups 5; lids 7; bags 3; Size? pack [2 3]"},
		{"item,price,Qty on shelf / nut,5,0", "nut 5; Qty on shelf? stock [2]"},
		{"item,price,Value added tax / nut,5,20%", "nut 5; Value added tax? tax [2]"},
		{"item,price,Shipping threshold / nut,5,60", "nut 5; Shipping threshold? free_shipping_over []"},
		{"item,price,unit / nut,5,hundred / bolt,7,each", "nut 5; bolt 7; unit? pack [2]"},
		{"item,price,pack / eggs,3,1/2 dozen", "bad pack on 2"},
	})
}

func TestAQuestionOffersTheLikeliestMeaningFirst(t *testing.T) {
	check(t, [][2]string{
		{"name,price,Tunnus / milk,5,10010 / oats,7,10020", "milk 5; oats 7; Tunnus? sku [2 3]"},
		{"name,price,Stan mag. / nut,5,84000 / bolt,7,420", "nut 5; bolt 7; Stan mag.? stock [2 3]"},
		{"name,price,Prod Cd / milk,5,10010 / oats,7,10020", "milk sku 10010 5; oats sku 10020 7"},
		{"item,price,Group A / nut,5,4.50 / bolt,7,6.30", "nut 5; bolt 7; Group A? price [2 3]"},
		{"item,price,mpn,Package / pens,5,X1,12", "pens mpn X1 5; Package? pack [2]"},
	})
}

func TestQuestionsThatWouldFollowAreAskedAtOnce(t *testing.T) {
	check(t, [][2]string{{"Tuote,Hinta,Kolli,Paino (kg) / nut,4.50,12,3 / bolt,7.25,6,2", "refused; Tuote? item []; Hinta? price []; Kolli? pack [2 3]"}})
}

func TestTitlesAndFootnotesThatSpeakOfThePrices(t *testing.T) {
	check(t, [][2]string{
		{"Price list (CAD) / item,price / nut,$4", "nut 4 CAD"},
		{"Currency,EUR / item,price / nut,4", "nut 4 EUR"},
		{"Preisliste 2027 - alle Angaben in CHF / item,price / nut,4", "nut 4 CHF"},
		{"item,price / nut,4 / All prices in EUR and include 19% VAT", "nut 4 EUR taxed"},
		{"item,price / nut,4 / Prices in EUR on request", "nut 4; bad price on 3"},
		{"Prices do not include VAT / item,price / nut,4", "nut 4"},
		{"Prices exclude VAT and delivery including VAT is 5 / item,price / nut,4", "nut 4"},
		{"Price list - €5 delivery / item,price / nut,4", "nut 4"},
		{"Prices per 100 pieces / item,price / nut,4", "nut 4; price? price [3]"},
		{"Prices per 100 pieces / item,Price per 100 / nut,4", "nut 0.04"},
		{"item,price / nut,4 / Prices are in cents", "nut 4; price? price [2]"},
		{"Prices in EUR / item,price / nut,4 / Prices in GBP / bolt,5", "nut 4; bolt 5; price? price [3 5]"},
	})
}

func TestRowsFarDownAreJudgedAsTheFirstAre(t *testing.T) {
	var twins strings.Builder
	for i := range sampleSize {
		fmt.Fprintf(&twins, " / nut%d,5,%d,%[2]d", i, 2+i%5)
	}
	for rows, want := range map[string]string{
		"item,price,Tax" + strings.Repeat(" / nut,5,0", sampleSize) + " / bolt,200,16.50":       "Tax? tax []",
		"item,price,Min Order" + strings.Repeat(" / nut,5,", sampleSize) + " / bolt,2,100":      "Min Order? min_quantity []",
		"item,price,Kuvaus" + strings.Repeat(" / nut,5,fine", sampleSize) + " / bolt,2,12/case": "Kuvaus? notes [302]",
		"item,price,min_quantity,Kolli" + twins.String() + " / bolt,2,1,12":                     "Kolli? pack [302]",
	} {
		if got := describe(readCSV(rows, nil)); !strings.HasSuffix(got, want) {
			t.Errorf("got …%s, want …%s", got[len(got)-60:], want)
		}
	}
}

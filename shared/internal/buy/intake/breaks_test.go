package intake_test

import (
	"fmt"
	"testing"
)

func TestBreaksInColumnsEqualBreaksInRows(t *testing.T) {
	const terms = "supplier,item,shipping,delivery,stock,"
	request := ask("items: [200x nut, 200x bolt]")
	source := func(shop folder, request string) string { return asJSON(t, shop.freeze(t, request).Snapshot.Source) }
	want := source(offers(terms+"min_quantity,price\nA,nut,5,24h,50,1,0.5\nA,nut,,,,10,0.4\nA,nut,,,,100,0.3\nA,bolt,,24h,,20,0.9\nA,bolt,,,,100,0.8\n"), request)
	for _, header := range []string{"moq,Price,100+,10+", "moq,Price 1-9,Price (100+),Price @ 10 (USD)"} {
		expect(t, []string{source(offers(terms+header+"\nA,nut,5,24h,50,,0.5,0.3,0.4\nA,bolt,,24h,,20,-,0.8,0.9\n"), request)}, want)
	}
}

func TestAPriceOfZeroIsPointedOut(t *testing.T) {
	expect(t, readAs(t, "a.csv", "item,list price,your price\nnut,2 USD,0 USD\n").Warnings, "A price of 0 is taken as free*")
}

func TestFrenchAndSpanishPriceLists(t *testing.T) {
	for table, want := range map[string]string{
		"Fournisseur;Référence;Prix unitaire HT;Délai;Frais de port\nA;tente;1 299,00 €;2-3 jours ouvrés;gratuit\n": "1299 3 business days",
		"Proveedor;Referencia;Precio;Plazo de entrega\nA;tienda;109,50;3 días\n":                                    "109.5 3 days",
	} {
		o := readAs(t, "a.csv", table).Offers[0]
		expect(t, []string{fmt.Sprint(o.Prices[0].Each, " ", o.Delivery)}, want)
	}
}

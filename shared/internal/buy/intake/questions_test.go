package intake_test

import (
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

const questionTerms = "suppliers: {default: {shipping: 0, delivery: 1 day}}"

func TestAQuestionStopsOnlyARequestThatUsesItsRows(t *testing.T) {
	shop := offers("item,price,Kolli\ntent,100,1\npeg,5,12\nrope,,6\n")
	shop.freeze(t, ask("items: [tent]", questionTerms))
	for _, item := range []string{"peg", "rope"} {
		expect(t, shop.problems(t, ask("items: ["+item+"]", questionTerms)), `offers.csv:1: What does the column "Kolli" mean? It holds "12" and "6".*[columns.Kolli]`)
	}
	answered := shop.freeze(t, ask("items: [12x peg]", questionTerms, "catalogs: [{file: offers.csv, columns: {Kolli: pack}}]"))
	if pack := answered.Snapshot.Source.Suppliers[0].Offers[0].Pack; pack != 12 {
		t.Errorf("the pack is %d, want 12", pack)
	}
}

func TestAQuestionHidesTheProblemsThatItCauses(t *testing.T) {
	// Until the column is known to hold price breaks, each pair of rows would clash.
	shop := offers("item,Alkaen,price\ntent,1,100\ntent,10,90\nlantern,1,15\nlantern,10,12\n")
	expect(t, shop.problems(t, ask(questionTerms)), `*"Alkaen"*`)
	shop.freeze(t, ask(questionTerms, "catalogs: [{file: offers.csv, columns: {Alkaen: break_quantity}}]"))
}

func TestRowsThatFailForOneCauseAreOneProblem(t *testing.T) {
	rows, items := "item,price\ntent,-1\n", "items: [tent"
	for i := range 41 {
		rows += fmt.Sprintf("part%d,about %d\n", i, i)
		items += fmt.Sprintf(", part%d", i)
	}
	expect(t, offers(rows).problems(t, ask(items+"]", questionTerms)),
		`offers.csv:2: The price "-1" is negative.*`,
		`offers.csv:3: The price "about 0" is not a price. The same goes for 40 more rows, on lines 4, 5, *, 11 and others. Write one*[price]`)
}

func TestAColumnAddedToAShopsExport(t *testing.T) {
	read := func(heading string, said map[string]string) []string {
		export := "Handle,Title,Variant SKU,Variant Price,Variant Inventory Tracker,Variant Inventory Qty," + heading + "\npeg,Peg,P,5,shopify,40,12\ntent,Tent,T,99,shopify,3,\n"
		c := buytest.Must(intake.ReadCatalog(intake.File{Label: "a.csv", Data: []byte(export)}, intake.Options{Currency: "USD", Columns: said}))
		lines := outline(c)
		for _, q := range c.Reading.Questions {
			lines = append(lines, fmt.Sprint(c.Reading.Header[q.Column], q.Lines))
		}
		return lines
	}
	const single, packed, tent = `a: P "Peg" 5 USD stock 40`, `a: P "Peg" 5 USD pack 12 stock 40`, `a: T "Tent" 99 USD stock 3`
	expect(t, read("Kolli", nil), "shopify-csv", single, tent, "Kolli[2]")
	expect(t, read("Kolli", map[string]string{"Kolli": "pack"}), "shopify-csv", packed, tent)
	expect(t, read("Case Pack", nil), "shopify-csv", packed, tent)
	expect(t, read("Net weight", nil), "shopify-csv", single, tent)
	expect(t, read("Kolli", map[string]string{"Kolli": "stock"}), "shopify-csv", `a: P "Peg" 5 USD stock 12`, tent)
	expect(t, read("Kolli", map[string]string{"Kolli": "ignore", "Variant Inventory Tracker": "ignore"}), "shopify-csv", `a: P "Peg" 5 USD`, `a: T "Tent" 99 USD`)
}

func TestTheFirstChoiceNeverReplacesTheUsualShipping(t *testing.T) {
	read := func(heading string, said map[string]string) *catalog.Catalog {
		data := "Item,Price,Shipping,Delivery," + heading + "\nflour,3.00,4.00,7 days,11.00\n"
		return buytest.Must(intake.ReadCatalog(intake.File{Label: "a.csv", Data: []byte(data)}, intake.Options{Currency: "USD", Columns: said}))
	}
	for _, heading := range []string{"Express shipping", "Shipping (next day)", "Express fee", "Overnight price", "Air freight"} {
		if questions := read(heading, nil).Reading.Questions; len(questions) != 1 || questions[0].Choices[0] != "ignore" {
			t.Errorf("%s: the questions are %+v", heading, questions)
		}
	}
	expect(t, offers("item,price,shipping,Express shipping\ntent,3,4,11\n").problems(t, ask("items: [tent]", questionTerms)), `*{"Express shipping": ignore}*`)
	expect(t, read("Express shipping", map[string]string{"Express shipping": "shipping"}).Warnings, `*"Express shipping" is read as the usual shipping*`)
}

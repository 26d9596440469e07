package plain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

func TestColumnsThatCannotMatterStaySilent(t *testing.T) {
	for _, column := range []string{
		"Notes,fragile,best seller", "Notes,12,no", "Colour,red,blue", "Farbe,rot,blau", "Category,7,9", "Datasheet,https://a.example/1,https://a.example/2",
		"Weight (kg),1.5,12", "Case weight,3,4", "Länge,120,80", "Net,500 g,1 kg", "#,1,2", "Valid until,2027-01-05,2027-02-06", "Price per kg,9.5,3", "Packaging,Bulk,Box", "Blank,,", "Kolli,1,1", "Enhet,EA,each", "Enhet,box,kg",
		"RoHS,yes,no", "Organic,Y,N", "Aktiivinen,yes,yes", "Last updated,2027-01-05,2027-02-06", "Status,Active,In stock", "MSRP,9.99,12.00",
		"Dealer price,5,7", "Valuta,USD,USD", "Discount,0%,0%", "Backorder,0,0", "Size,42,44", "Vuosi,2019,2024", "Factory Lead Time,12 Weeks,8 Weeks",
	} {
		cells := strings.Split(column, ",")
		check(t, [][2]string{{fmt.Sprintf("item,price,%s / nut,5,%s / bolt,7,%s", cells[0], cells[1], cells[2]), "nut 5; bolt 7"}})
	}
}

func TestAnUnknownColumnIsAskedAboutForTheRowsThatItCouldChange(t *testing.T) {
	for column, want := range map[string]string{
		"Kolli,1,12": "pack [3]", "Kolli,1,2": "pack [3]", "Lot,6,4": "pack [2 3]", "Package,Box,100": "pack [3]", "No. of items,1,6": "pack [3]", "Packaging,Bag,Box of 12": "pack [3]", "Min,1,5": "min_quantity [3]",
		"Staffel ab 10,0.90,": "break_price [2]", "Price Unit,C,E": "price_per [2]", "PE,1,100": "price_per [3]", "Sold As,Dozen,Pair": "pack [2]", "Sisältö,24 kpl,1 kpl": "pack [2]",
		"Price per Case,54,": "price [2]", "Factory price,4,7": "price [2]", "Group A,$4,$7": "price [2]", "入数,6,12": "pack [2 3]", "Units per case,24,1": "pack [2]", "Enhet,EA,box of 12": "pack [3]", "Basis,each,per 100": "price_per [3]",
		"Size,small,12 pack": "pack [3]", "Hinta 2,4.50,7": "price [2]", "Member,$4,$6": "price [2 3]", "Cost,3,4": "price [2 3]", "MSRP,4,8": "price [2]",
		"Promo,4.50,": "sale_price [2]", "Alennus,0%,15%": "discount [3]", "Rabatt,10,0": "discount [2]", "Pfand,0.25,0": "surcharge [2]",
		"Valuutta,USD,CAD": "currency [3]", "Saatavilla,yes,no": "available [2 3]", "Is Visible,TRUE,FALSE": "available [3]", "is_in_stock,0,1": "stock [2 3]",
		"Unavailable,no,yes": "unavailable [3]", "Discontinued,,x": "unavailable [3]", "Tila,ok,ausverkauft": "status [3]", "Notes,fragile,Discontinued": "status [3]", "Status,active,draft": "status [3]",
		"product_online,1,2": "stock [3]", "Mindestabnahme,1,50": "min_quantity [3]", "Saapuu,,2027-08-01": "available_from [3]", "Toimitus,2 days,6 weeks": "delivery [2 3]",
		"VAT included,no,yes": "tax_included [3]", "Price 100,4,6": "break_price [2 3]", "Shipping to EU,,9": "shipping []",
	} {
		cells := strings.Split(column, ",")
		check(t, [][2]string{{fmt.Sprintf("item,price,%s / nut,5,%s / bolt,7,%s", cells[0], cells[1], cells[2]), "nut 5; bolt 7; " + cells[0] + "? " + want}})
	}
}

func TestARareValueFarDownIsStillAskedAbout(t *testing.T) {
	rows := "item,price,Kolli,Tila" + strings.Repeat(" / nut,5,,fine", 2*sampleSize) + " / bolt,7,12,agotado"
	line := 2*sampleSize + 2
	if got, want := describe(readCSV(rows, nil)), fmt.Sprintf("bolt 7; Kolli? pack [%d]; Tila? status [%d]", line, line); !strings.HasSuffix(got, want) {
		t.Errorf("got …%s, want …%s", got[len(got)-len(want):], want)
	}
}

func TestPacks(t *testing.T) {
	check(t, [][2]string{
		{"item,Case Pack,price / pens,12,5.00", "pens 5 pack 12"},
		{"Name,Pack,Price / candles,1 box,3.50 / cups,1 packet (20),4.00 / chalk,12/BX,2.40", "candles 3.5; cups 4 pack 20; chalk 2.4 pack 12"},
		{"Code,Product,Count,Price / B1,Duracell AA 40-count,40,20 / B2,Tissue 30 rolls,30,22 / B3,Coffee 2 lb,1,13", "B1 20 pack 40; B2 22 pack 30; B3 13"},
		{"Code,Product,Count,Price / B1,Duracell AA,40,20", "B1 20; Count? pack [2]"},
		{"Code,Product,Koko,Price / B1,Boot size 42,42,20", "B1 20; Koko? pack [2]"},
		{"Product,Qty,Price / Pens 12/BX,12,5", "Pens 12/BX 5 pack 12"},
		{"item,UOM,Pack Qty,Your Price / pens,PK,60,25 / toner,EA,1,86", "pens 25 pack 60; toner 86"},
		{"item,UOM,price / pens,DZ,5 / pads,BX/6,9 / rice,kg,2", "pens 5 pack 12; pads 9 pack 6; rice 2"},
		{"item,UOM,price / nut,C,5 / bolt,E,1", "nut 5; bolt 1; UOM? pack [2]"},
		{"item,UOM,Case Pack,price / pens,EA,12,0.5 / pads,CS,6,9", "pens 0.5 pack 12; pads 9 pack 6; price? price [2]"},
		{"item,Pack Size,Unit,price / flour,500,g,2", "flour 2 pack 500; Pack Size? pack [2]"},
		{"item,Unit,Price per unit / pens,box of 12,5", "pens 5 pack 12"},
		{"item,Unit,Pack,Price per unit / pens,box,12,5", "pens 60 pack 12; Price per unit? price [2]"},
		{"sku,Pack Size,Case Price,Unit Price,Unit / A,10 LB,45.99,4.599,LB / B,6/1LB,298.95,49.83,LB", "A 45.99; B 298.95 pack 6"},
		{"item,Pack size (ml),price / milk,500,2", "milk 2"},
		{"item,pack,Unit Price / bolt,1,2 / nut,24,12", "bolt 2; nut 12 pack 24; Unit Price? price [3]"},
		{"item,pack,UOM,Unit Price / nut,24,Box,12", "nut 12 pack 24"},
		{"item,pack,MOQ,price / nut,100,200,5 / bolt,100,2,5", "nut 5@200 pack 100; bolt 5@2 pack 100; MOQ? min_in_units [2]"},
		{"item,pack,price / a,Blister,1 / b,Blister,2 / c,Strip,3", "bad pack on 2; bad pack on 3; bad pack on 4; pack? variant [2 3 4]"},
	})
}

func TestWhatAPriceIsFor(t *testing.T) {
	check(t, [][2]string{
		{"Artikelnummer;Preis;Preiseinheit;Mengeneinheit / DB-8;4,50;100;Stk / DB-9;0,20;1;Stk", "DB-8 0.045; DB-9 0.2"},
		{"Artikelnummer;Preis;Preiseinheit;VPE / DB-8;4,50;100 Stk;50", "DB-8 2.25 pack 50"},
		{"Artikelnummer;Preis;Preiseinheit;Einheit;VPE / DB-8;4,50;1;Karton;50", "DB-8 4.5 pack 50"},
		{"Artikelnummer;Preis;Preiseinheit / DB-8;4,50;2", "DB-8 2.25; Preiseinheit? price_per [2]"},
		{"Artikelnummer;Preis;Preiseinheit / A;1 250,00;1 000 / B;20,00;je 1 000 Stk", "A 1.25; B 0.02"},
		{"item,Price per 100 / nut,450", "nut 4.5"},
		{`item,"Net price/1,000 pcs (EUR)" / nut,450`, "nut 0.45 EUR"},
		{"item,pack,Price (per 25) / nut,50,3", "nut 6 pack 50"},
		{"item,price_cents / nut,450", "nut 4.5"},
		{"item,Price (per 100 g) / tea,4", "tea 4; Price (per 100 g)? price [2]"},
		{"item,Price (thousands) / car,45", "car 45; Price (thousands)? price [2]"},
		{"item,Price (2027) / nut,4", "nut 4"},
		{"item,Price (each) / nut,4", "nut 4"},
		{"item,EUR Price / nut,4", "nut 4 EUR"},
		{"item,Price (US$) ex VAT / nut,4", "nut 4"},
		{"item,Price,RRP (GBP) / nut,4,5", "nut 4 GBP"},
		{"All prices in EUR incl. VAT / item,price / nut,4", "nut 4 EUR taxed"},
		{"Category,Product Code,Sale Price / Dry,RC-5,11.20", "RC-5 11.2"},
		{"sku,price,sale price / A,64.00,0.00 / B,20,15", "A 64; B 20 sale 15"},
		{"sku,price,sale price,End date / A,64,,2027-01-01 / B,20,15,2027-01-01", "A 64; B 20 sale 15; End date? sale_until [3]"},
		{"sku,price,sale price,On Sale / A,64,50,No / B,20,15,Yes", "A 64; B 20 sale 15"},
	})
}

func TestSeveralPrices(t *testing.T) {
	check(t, [][2]string{
		{"item,list price,your price,Discount / nut,10,8,20%", "nut 8"},
		{"item,Price (EUR),Price (USD) / nut,9,10", "nut 10"},
		{"item,Price (EUR),Price (GBP) / nut,9,8", "refused; Price (GBP)? price []"},
		{"item,price,Price / nut,5,6", "refused; Price? price []"},
		{"item,Price excl. VAT,Price incl. VAT / nut,10,12", "nut 12 taxed"},
		{"item,Price excl. VAT,VAT %,Price incl. VAT / nut,10,20,12", "nut 10 tax 20%"},
		{"item,pack,Unit Price,Pack Price / nut,24,0.42,9.99 / peg,10,1,10 / pin,10,1,12 / cap,5,2,", "nut 9.99 pack 24; peg 10 pack 10; cap 10 pack 5; bad price on 4"},
		{"item,Case Qty,Price,Laatikko / nut,24,0.50,12", "nut 12 pack 24"},
		{"item,Kolli,Price,Laatikko / nut,24,0.50,12", "nut 0.5; Kolli? ordered [2]"},
		{"item,price,stock,Value / nut,2,7,14", "nut 2 stock 7"},
		{"item,price,shipping,Total / nut,2,7,9", "nut 2"},
		{"Name;Price tax included;Unity;Unit price / Oil 5 l;45;per litre;9 / Jar;4;;", "Oil 5 l 45 taxed; Jar 4 taxed; Unit price? price [2]"},
		{"mpn,Price 1,Price 10,Price 100 / X,1.00,0.80,0.50", "X 1 0.8@10 0.5@100"},
		{"Price 100,Price 1,mpn / 0.50,1.00,X", "X 1 0.5@100"},
		{"mpn,Price 1,Price 2 / X,1.00,0.80", "refused; Price 1? price []"},
		{"mpn,Qty 1,Price 1,Qty 2,Price 2,Qty 3,Price 3 / X,5,1.00,50,0.80,0,0", "X 1@5 0.8@50"},
		{"mpn,Quantity,Price / X,1,1.00 / X,10,0.80", "X 1; X 0.8@10"},
	})
}

func TestTaxAndMinimumOrders(t *testing.T) {
	check(t, [][2]string{
		{"item,price,VAT / a,200,19", "a 200 tax 19%"},
		{"item,price,VAT / a,200,7.7 / b,30,7.7", "a 200 tax 7.7%; b 30 tax 7.7%"},
		{"item,price,VAT / a,20,4 / b,30,6", "a 20 tax 4%; b 30 tax 6%; VAT? tax []"},
		{"item,price,Tax / a,200,16.50", "a 200 tax 16.5%; Tax? tax []"},
		{"item,price,Tax,Total / a,200.00,16.50,216.50", "a 216.5 taxed"},
		{"item,Net,VAT,Price / a,100.00,19.00,119.00", "a 119 taxed"},
		{"item,price,Min Order / nut,1,100", "nut 1 orders from 100; Min Order? min_quantity []"},
		{"item,price,Min Order / nut,1,100 / bolt,1,500", "nut 1@100; bolt 1@500"},
		{"item,price,Min Order / nut,1,$100", "nut 1 orders from 100"},
		{"item,price,Min Order,Shipping / nut,1,100,5", "nut 1 orders from 100"},
		{"item,price,minimum_order / nut,1,100 / bolt,1,100", "nut 1 orders from 100; bolt 1 orders from 100"},
		{"item,price,minimum_order / nut,1,100 / bolt,1,500", "nut 1 orders from 100; bolt 1 orders from 500; minimum_order? min_quantity []"},
	})
}

func TestWhatQuantityCounts(t *testing.T) {
	check(t, [][2]string{
		{"item,price,Quantity / eggs,3,12", "eggs 3; Quantity? stock [2]"},
		{"item,price,Quantity / eggs,3,12 / milk,1,0", "eggs 3 stock 12; milk 1 stock 0"},
		{"item,price,Qty / eggs,3,143 / milk,1,20", "eggs 3 stock 143; milk 1 stock 20"},
		{"item,price,Qty,shipping / eggs,3,12,5", "eggs 3 stock 12"},
		{"item,price,Qty,Stock Value / eggs,3,12,36", "eggs 3 stock 12"},
		{"item,price,Qty,Amount / eggs,3,12,36", "eggs 3@12"},
		{"item,price,Qty,Total / eggs,3,1,3", "eggs 3"},
		{"item,price,Quantity / flour,3,500 g", "flour 3"},
		{"item,Qty,Price,Disc,Total Price / eggs,10,3,20%,24", "eggs 2.4@10"},
		{"item,Order Qty,Price,PE,Ext Price / nut,200,4.50,100,9", "nut 0.045@200"},
	})
}

func TestDistributorsFiles(t *testing.T) {
	const digikey = "Index,Quantity,Part Number,Manufacturer Part Number,Description,Customer Reference,Available,Backorder,Unit Price,Extended Price CAD / "
	check(t, [][2]string{
		{"Index,DigiKey Part #,Manufacturer Part Number,Description,Customer Reference,Quantity,Backorder,Unit Price,Extended Price / " +
			"1,900-QX-ND,QX,IC TIMER,,5,0,$0.80000,$4.00 / ,,,,,,,Subtotal,$4.00", "900-QX-ND mpn QX 0.8@5"},
		{digikey + `1,"1,000",900-R-ND,R,RES,R1,"1,000",0,0.00374,3.74 / 2,10,900-C-ND,C,CAP,,4,6,0.10000,1.00`, "900-R-ND mpn R 0.00374@1000 CAD; 900-C-ND mpn C 0.1@10 CAD stock 4"},
		{digikey + "1,3,900-R-ND,R,RES,,3,0,2.00000,6.00 / 2,10,900-C-ND,C,CAP,,10,0,0.10000,10.00", "900-R-ND mpn R 2@3 CAD; bad line_total on 3"},
		{"Sales Order #:,Mouser #:,Mfr. #:,Desc.:,Customer #,Order Qty.,Price (EUR),Ext.: (EUR) / " + `2713,595-X,X,Timer,,25,"0,412 €","10,30 €"`, "595-X mpn X 0.412@25 EUR"},
		{`LCSC Part Number,Manufacture Part Number,Manufacturer,Customer NO.,Package,Description,RoHS,Order Qty.,Min\Mult Order Qty.,Unit Price($),Order Price($) / ` +
			`C901,X,Acme,,0402,RES,YES,50,5\5,0.0874,4.37 / C902,Y,Acme,,-,-,-,50,-\-,0.0715,3.58`, "C901 mpn X 0.0874@50 by 5; C902 mpn Y 0.0715@50"},
		{`Mouser No,Mfr. No,Availability,Min,Mult,Price 1,Price 10,Lead Time in Days,Lifecycle / 595-X,X,"3,664 In Stock",1,1,$0.10,$0.08,84,Obsolete`, "595-X mpn X 0.1 0.08@10 stock 3664"},
		{"Symbol;MPN;MOQ;Multiple;1+;100+;Currency / X-TME;X;100;100;;0,00405;EUR", "X-TME mpn X 0.00405@100 EUR by 100"},
		{"sku,mpn,Packaging,moq,price / X-CT,X,Cut Tape,1,0.01 / X-TR,X,Tape & Reel,10000,0.002 / X-DKR,X,Digi-Reel,10,0.01",
			"X-CT mpn X 0.01; X-TR mpn X 0.002@10000 by 10000; X-DKR mpn X 0.01@10"},
		{"mpn,Packaging,Break Quantity,price / X,Cut Tape,1,0.01 / X,Reel,5000,0.002 / X,Reel,15000,0.001",
			"X (Cut Tape) 0.01; X (Reel) 0.002@5000 by 5000; X (Reel) 0.001@15000 by 5000"},
		{digikey + "1,5000,900-RTR-ND,R,RES,,5000,0,0.002,10", "900-RTR-ND mpn R 0.002@5000 CAD by 5000"},
		{"Mouser #:,Order Qty.,Price (USD),Ext. (USD) / 5-A,3,$0.80,$0.80 / 5-B,2,$2.18,$2.18 / 5-C,1,$1,$1", "5-A 0.8@3; 5-B 2.18@2; 5-C 1"},
		{"DK Part #,Mfr,Supplier,Price,@ qty,Min Qty,Package / 9-ND,Acme,ACME,0.1,0,5000,Tape & Reel (TR)", "9-ND 0.1@5000 by 5000"},
		{"sku,Staffel,price / X,1,1 / X,10,0.9", "X 1; X 0.9@10"},
		{"sku,Minimum Quantity,Break Quantity,price / X,5,1,0.01 / X,5,10,0.009", "X 0.01@5; X 0.009@10"},
	})
}

func TestNames(t *testing.T) {
	check(t, [][2]string{
		{"Item,ID,Name,Price / Product,21,Throw,64 / Product,22,Cushion,20", "21 64; 22 20"},
		{"Product ID,Reference,Price / 7,OL-5,45", "7 sku OL-5 45"},
		{"Product,Tuotenro,Price / a,T-100,1 / b,T-101,2 / c,T-102,3", "a sku T-100 1; b sku T-101 2; c sku T-102 3"},
		{"Product,Hylly,Price / a,A12,1 / b,A12,2 / c,A12,3", "a 1; b 2; c 3"},
		{"Sıra,item,price / 2,nut,5 / 1,bolt,7", "nut 5; bolt 7"},
		{"material_number,name,price / 00010001,Bolt,0.15", "Bolt sku 00010001 0.15"},
		{"mpn,Description,price / N/A,Bolt,1 / N/A,Nut,2", "Bolt 1; Nut 2"},
		{"Ingredient,Price / Absinthe,- / Amaretto,- / Gin,20", "refused; Ingredient? item []"},
		{"item,Colour,price / shirt,red,10 / shirt,blue,12 / cap,red,5", "shirt (red) 10; shirt (blue) 12; cap 5"},
		{"Nimike;Hinta / kynä;1,50", "refused; Nimike? item []; Hinta? price []"},
		{"MODEL,AÇIKLAMA,LİSTE FİYATI / KB-100,Boyler 100 litre,453.6", "refused; MODEL? item []; AÇIKLAMA? title []; LİSTE FİYATI? price []"},
	})
}

func TestJSONIsAskedAboutAsCSVIs(t *testing.T) {
	check(t, [][2]string{
		{`[{"sku": "a", "price": 5, "note": "x"},` + "\n" + `{"sku": "b", "price": 7, "caseQty": 12, "inStockNow": false}]`, "a 5; b 7; caseQty? pack [2]; inStockNow? available [2]"},
		{`[{"sku": "a", "price": 5, "priceBreaks": [{"qty": 10, "price": 4}]}]`, "a 5; priceBreaks? price [1]"},
		{`[{"tuote": "nut", "hinta": 1.299}]`, "refused; tuote? item []; hinta? price []"},
	})
}

func TestEveryMeaningCanBeAnswered(t *testing.T) {
	for _, m := range columns.Catalog.Meanings() {
		if _, known := answers[m.Name]; !known && m.Name != columns.Auto {
			t.Errorf("the reader does not know the meaning %s", m.Name)
		}
	}
	for name := range answers {
		if !columns.Catalog.Knows(name) {
			t.Errorf("a request cannot say %s", name)
		}
	}
	for _, each := range [][3]string{
		{"a,b / nut,5", "item price", "nut 5"},
		{"a;b;c / x;1,5;2,5", "item price ignore", "x 1.5"},
		{"nut,5 / bolt,7", "item price", "nut 5; bolt 7"},
		{"a,b,c / nut,0.5,24", "item price_per_unit pack", "nut 12 pack 24"},
		{"a,b,c,d / nut,0.5,24,13", "item price_per_unit pack price", "bad price on 2"},
		{"a,b,c / nut,450,C", "item price_in_cents price_per", "nut 0.045"},
		{"a,b,c / nut,10,3", "item price price_per", "nut 3.333333333333"},
		{"a,b (EUR) / nut,12", "item price_with_tax", "nut 12 EUR taxed"},
		{"a,b,c,d / nut,10,15%,0.25", "item price discount surcharge", "nut 8.75"},
		{"a,b,c / nut,10,1.9", "item price tax_amount", "nut 11.9 taxed"},
		{"a,b,c / nut,10,yes / bolt,5,no", "item price tax_included", "nut 10 taxed; bolt 5"},
		{"a,b,50 uds / nut,10,9", "item price break_price", "nut 10 9@50"},
		{"a,b,c,d / nut,10,20,9", "item price break_quantity break_price", "nut 10 9@20"},
		{"a,b,c / nut,10,9", "item price break_price", "refused; c? price []"},
		{"a,b,c / nut,10,9", "item price price", "refused; c? price []"},
		{"a,b,c,d,e / nut,9,12,130,25", "item price pack stock_in_units min_in_units", "nut 9@3 pack 12 stock 10"},
		{"a,b,c,d / nut,1,x,fragile / pin,1,no,obsolete / cap,1,,no", "item price unavailable status", "nut 1 unavailable; pin 1 unavailable; cap 1"},
		{"a,b,c,d / nut,1,yes,no / pin,1,yes,yes", "item price available available", "nut 1 unavailable; pin 1"},
		{"a,b,c / nut,N-1,5", "item sku price", "nut sku N-1 5"},
		{"item,price,Dealer price,Trade price / nut,9,7,6", "auto auto price", "nut 7"},
		{"item,Qty,Unit Price,Extended Price / nut,5,2,10", "auto ignore", "nut 2"},
		{"item,Kolli,Price,Laatikko / nut,24,0.50,12", "auto pack", "nut 12 pack 24"},
		{"item,Kolli,Price,Laatikko / nut,24,0.50,12", "auto ordered", "nut 0.5@24"},
		{"item,price,Toimitus days / nut,1,3", "auto auto delivery", "nut 1 in 3 days"},
	} {
		said := columns.Answers{}
		for i, meaning := range strings.Fields(each[1]) {
			said[fmt.Sprint("column ", i+1)] = meaning
		}
		if got := describe(readCSV(each[0], said)); got != each[2] {
			t.Errorf("%s as %s\n got %s\nwant %s", each[0], each[1], got, each[2])
		}
	}
}

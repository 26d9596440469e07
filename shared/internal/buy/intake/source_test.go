package intake_test

import (
	"strings"
	"testing"
)

const (
	tentOnly = "items: [{item: tent, quantity: 3}]"
	anyTerms = "suppliers: {default: {shipping: 7, delivery: 1h}}"
)

// table joins rows that are set apart by " / ".
func table(rows string) string { return strings.ReplaceAll(rows, " / ", "\n") + "\n" }

func TestSource(t *testing.T) {
	for _, tt := range []struct{ name, rows, change, want string }{
		{"by any name", "item,sku,gtin,mpn,title,price / a,TENT,,,,1 / b,,tent,,,1 / c,,,tent,,1 / d,,,,Tent,1 / e,,,,tent peg,1", "",
			`"id":"a"*"id":"b"*"id":"c"*"id":"d"*"title":"Tent"}],"terms"`},
		{"any_of", "item,price / yurt,1", "items: [{item: tent, any_of: [YURT]}]", `"id":"yurt","items":["tent"]`},
		{"supplier from the file's name", "item,price / tent,1", "", `"name":"offers"`},
		{"supplier from the request", "item,price / tent,1", "catalogs: [{file: offers.csv, supplier: S}]", `"name":"S"`},
		{"one spelling", "supplier,item,price,pack / acme,tent,1,1 / Acme,tent,2,2 / ACME,stove,1,1", "", `[{"name":"Acme"`},
		{"price breaks", "item,title,price,min_quantity,stock / T,tent,5,,9 / T,,4,10,", "", `"prices":[{"each":"5","from":1},{"each":"4","from":10}],"stock":9`},
		{"packs", "item,price,pack / tent,5, / tent,9,2", "", `"id":"tent",*"id":"tent (pack of 2)"`},
		{"deliveries", "item,price,delivery / tent,5,2-4 business days / tent,9,24h", "", `"id":"tent (24h)"*{"count":4,"unit":"business_days"},"id":"tent (4 business days)"`},
		{"SKUs", "item,sku,price / tent,R,5 / tent,G,6", "", `"id":"tent (G)"*"id":"tent (R)"`},
		{"colliding ids", "item,title,price,pack / tent,,1,1 / tent,,2,2 / tent (pack of 2),tent,3,1", "", `"id":"tent (pack of 2)",*"id":"tent (pack of 2) #2"`},
		{"duplicates merge", "item,price,stock / tent,5,2 / TENT,5.00,2", "", `"offers":[{"delivery":{"count":60,"unit":"minutes"},"id":"TENT",*"stock":2}],"terms"`},
		{"sold out stays", "item,price,stock / tent,5,sold out", "", `"stock":0`},
		{"enough stock is left out", "item,price,stock / tent,5,3", "", `"from":1}]}]`},
		{"stock counts packs", "item,price,pack,stock / tent,5,2,2", "", `"from":1}]}]`},
		{"not available", "item,price,stock,available / tent,5,9,no", "", `"stock":0`},
		{"available as a flag", "item,price,available / tent,5,1 / stove,5,0", "", `"from":1}]}]`},
		{"available as a count", "item,price,available / tent,5,1 / stove,5,7", "", `"stock":1`},
		{"preorder", "item,price,available / tent,5,2027-07-01", "", `"ships_at":"2027-07-01T07:00:00Z"`},
		{"preorder with no date", "item,price,available / tent,5,preorder", "", `"stock":0`},
		{"a sale holds through its last day", "item,price,sale_price,sale_from,sale_until,timezone / tent,5,4,2027-06-01,2027-06-10,Europe/Berlin", "",
			`"sale":{"each":"4","from":"2027-05-31T22:00:00Z","until":"2027-06-10T22:00:00Z"}`},
		{"a past sale is left out", "item,price,sale_price,sale_until / tent,5,4,2027-06-08", "", `"from":1}]}]`},
		{"exact conversion", "item,price,currency,shipping / tent,19.99,EUR,4.99", "rates: {EUR: 1.0825}", `"listed":"EUR"*{"each":"21.639175","from":1,"listed":"19.99"}*"shipping":540`},
		{"yen", "item,price,shipping / tent,80 JPY,\"1,200\"", "budget: 9000 JPY", `"each":"80"*"shipping":1200`},
		{"dinars", "item,price,shipping / tent,18.600 KWD,18.60", "budget: 90 KWD", `"each":"18.6"*"shipping":18600`},
		{"the budget's dollar", "item,price / tent,$5", "budget: 90 CAD", `"prices":[{"each":"5","from":1}]`},
		{"the supplier's currency", "item,price,currency / tent,5, / stove,5,EUR", "rates: {EUR: 2}", `"each":"10"`},
		{"only web links", "item,price,pack,url / tent,5,1,javascript:alert(1) / tent,9,2,HTTPS://a.example/t", "", `"from":1}]},*"url":"https://a.example/t"`},
		{"blank terms inherit", "item,price,shipping,delivery / tent,5,, / stove,5,3,2 days", "", `"unit":"days"*"shipping":300`},
		{"matching rows beat others", "item,price,shipping / stove,5,3 / tent,5,free / peg,1,4", "", `"terms":{"shipping":0}`},
		{"a bad row's terms count", "item,price,shipping / tent,5, / stove,oops,3", "", `"shipping":300`},
		{"a row of terms", "supplier,item,price,shipping / A,,,3 / A,tent,5,", "", `"shipping":300`},
		{"every term", "item,price,free shipping over,minimum order,tax,delivers by,cutoff,timezone,working days,holidays,cancellable,ucp / " +
			"tent,5,50,20,8.25%,6 PM,14:00,Asia/Dubai,sun-thu,2027-12-02 2027-06-15,yes,https://a.example/", "",
			`"terms":{"cancellable":true,"cutoff":"14:00:00","delivers_by":"18:00:00","free_shipping_over":5000,"holidays":["2027-06-15","2027-12-02"],` +
				`"minimum_order":2000,"shipping":700,"tax":"8.25","timezone":"Asia/Dubai","ucp":"https://a.example","working_days":"sun,mon,tue,wed,thu"}`},
		{"the request overrides", "supplier,item,price,pack,shipping,delivery / A,tent,5,1,3,9h / A,tent,9,2,4,8h",
			"suppliers: {a: {shipping: 1, delivery: 2h, working_days: [mon, sat], holidays: [2027-07-05]}, default: {shipping: 9, tax: 0}}",
			`"count":120*"count":120*"terms":{"holidays":["2027-07-05"],"shipping":100,"tax":"0","working_days":"mon,sat"}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			changes := []string{tentOnly, anyTerms}
			if tt.change != "" {
				changes = append(changes, tt.change)
			}
			expect(t, []string{asJSON(t, offers(table(tt.rows)).freeze(t, ask(changes...)).Snapshot.Source)}, "*"+tt.want+"*")
		})
	}
}

func TestCatalogProblems(t *testing.T) {
	const header = "supplier,item,price,shipping,delivery"
	for _, tt := range []struct{ rows, want string }{
		{header + " / A,tent,-5,1,1h", `offers.csv:2: The price "-5" is negative.*[price]`},
		{header + " / A,tent,,1,1h", `offers.csv:2: The row has no price.*`},
		{header + " / A,tent,99999999999999,1,1h", `*10^15*`},
		{header + " / ,tent,5,1,1h", `*names no supplier*`},
		{header + " / A,tent,5,,1h", `offers.csv:2: A gives no shipping fee. Set suppliers: {A: {shipping: 10}} in the request*`},
		{header + " / A,tent,5,1,", `offers.csv:2: A gives no delivery time. Set suppliers: {A: {delivery: 3 days}} in the request.*`},
		{header + " / A,tent,5,1,3", `*"3" has no unit*`},
		{header + " / A,tent,5,1,2027-06-08", `*before the order date, 2027-06-09*`},
		{header + " / A,tent,5,1,1h / A,tent,6,2,2h", `offers.csv:3: A's shipping is $2.00 here, and $1.00 on line 2.*`},
		{header + " / A,tent,5,,1h / A,peg,5,1,1h / A,stove,5,2,1h", `offers.csv:4: A's shipping is*suppliers: {A: {shipping*`},
		{header + " / A,tent,5,1, / A,peg,5,1,1h / A,stove,5,1,2h", `offers.csv:4: A's delivery is 2h here*`},
		{header + " / A,tent,5,1,1h / A,tent,6,1,1h", `offers.csv:3: A's tent is also on line 2, with a price of $5.00 against $6.00 here.*`},
		{header + ",stock / A,tent,5,1,1h,1 / A,tent,5,1,1h,2", `*with another stock*`},
		{header + ",min_quantity,sale_price / A,tent,5,1,1h,1, / A,tent,4,1,1h,10,3", `*sale on a price break*`},
		{header + " / A,tent,5,1,1h / A,,,x,", `offers.csv:3: The shipping "x"*`},
		{header + ` / A,tent,"1,299",1,1h`, `offers.csv:2: The price "1,299" could be 1299 or a little over 1.*decimal: point or decimal: comma*`},
		{"supplier;item;price;shipping;delivery / A;tent;1.299;1;1h", `*decimal: comma*`},
		{header + " / A,tent,5,1,06/07/2027", `*June 7 or July 6*dates: dmy or dates: mdy*`},
		{header + " / A,tent,1,299.00,1,1h", `offers.csv:2: The row has 6 cells, and the header names 5.*`},
		{header + " / A,peg,1,1,1h / A,pole,1,1,1h / A,tent,1,299.00,1h,", `offers.csv:4: The row has 6 cells*`},
		{header + ` / A,"tent,5,1,1h / A,peg,5,1,1h`, `offers.csv:2: *quote that never closes*`},
		{header + " / A,peg,1,1,1h / A;tent;5;1;1h", `offers.csv:3: *`},
		{"A,tent,5,1,1h / " + header + " / A,peg,5,1,1h", `offers.csv:1: The row is above the header.*`},
		{header + ",currency / A,tent,5 €,1,1h,USD", `*marked both USD and EUR*`},
		{header + ",currency / A,tent,5,1,1h,XYZ", `*"XYZ" is not a known currency*[currency]`},
		{header + ",currency / A,tent,5,1,1h, / B,peg,5,1,1h,EUR", `*does not say which currency*`},
		{header, `offers.csv: The catalog has no offers.*`},
		{header + " / A,,5,1,1h", `offers.csv:2: *The row names no item*`},
		{"supplier,item,prize / A,tent,5", `offers.csv:1: What does the column "prize" mean? It holds "5". No column is known to give the price*[columns.prize]`},
		{"item,price,Price / tent,5,6", `*Columns 2 and 3 both give the price*`},
		{"item,price (thousands) / tent,500", `*a note that is not understood*`},
		{"tent,5", `*no header*`},
		{"PK\x03\x04", `*spreadsheet*`},
		{" ", `*is empty*`},
	} {
		t.Run(tt.rows, func(t *testing.T) { expect(t, offers(table(tt.rows)).problems(t, ask(tentOnly)), tt.want) })
	}
}

func TestFileCutShort(t *testing.T) {
	expect(t, offers(strings.TrimSuffix(camping, "0.00,USD,10,10.00,120h\n")).problems(t, ask()), "offers.csv:7: The file stops in the middle*")
}

func TestWarnings(t *testing.T) {
	shop := offers(table("item,price,colour,url / tent,1.299,red,ftp://x / stove,x,, / peg,y,,"))
	expect(t, shop.freeze(t, ask(tentOnly, anyTerms)).Warnings,
		`offers.csv: The point in "1.299" on line 2 is read as a decimal point.*`,
		`offers.csv: Prices that name no currency are read as USD, the budget's.`,
		`offers.csv: Skipped 2 bad rows that no item was matched to. Line 3: The price "x" is not a price.`,
		`The link of offers's tent *left out.`)
}

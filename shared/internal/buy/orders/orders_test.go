package orders_test

import (
	"bytes"
	"encoding/csv"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// shopping returns a snapshot that needs one of each item that its suppliers sell, unless the items say otherwise.
func shopping(t *testing.T, items []doc.Item, suppliers ...doc.Supplier) *doc.Snapshot {
	s := buytest.Camping()
	s.Request.Items, s.Request.Conditions, s.Request.Budget = items, nil, 1_000_000
	s.Request.Rates = map[string]money.Decimal{"EUR": "1.08", "JPY": "0.0067"}
	slices.SortFunc(suppliers, func(a, b doc.Supplier) int { return strings.Compare(a.Name, b.Name) })
	for _, supplier := range suppliers {
		slices.SortFunc(supplier.Offers, func(a, b doc.Offer) int { return strings.Compare(a.ID, b.ID) })
	}
	s.Source.Suppliers = suppliers
	frozen, _ := buytest.Freeze(t, s)
	return frozen
}

// listFrom returns the list of a plan that buys every item from one supplier.
func listFrom(t *testing.T, supplier doc.Supplier, items ...doc.Item) *orders.BuyingList {
	s := shopping(t, items, supplier)
	var names []string
	for _, item := range items {
		names = append(names, item.Name)
	}
	return orders.Of(s, buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "o", supplier.Name, names...)}))
}

func offer(item string, price money.Decimal, edit func(*doc.Offer)) doc.Offer {
	o := buytest.Offer(item, price, 24)
	edit(&o)
	return o
}

func listed(code string, price money.Decimal) func(*doc.Offer) {
	return func(o *doc.Offer) { o.Listed, o.Prices[0].Listed = code, price }
}

// cells returns some columns of a sheet, a row to a string.
func cells(t *testing.T, sheet *orders.Sheet, headings string) (rows []string) {
	t.Helper()
	all := buytest.Must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(sheet.CSV(), []byte("\ufeff")))).ReadAll())
	for _, row := range all[1:] {
		var picked []string
		for heading := range strings.FieldsSeq(headings) {
			picked = append(picked, row[slices.Index(all[0], heading)])
		}
		rows = append(rows, strings.Join(picked, "|"))
	}
	return rows
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestASheetTellsTwoThingsWithOneTitleApart(t *testing.T) {
	list := listFrom(t, doc.Supplier{Name: "Bolts", Terms: doc.Terms{Shipping: 500, Tax: "10"}, Offers: []doc.Offer{
		offer("M3", "2.5", func(o *doc.Offer) { o.ID, o.SKU, o.Title, o.Pack = "00123 (pack of 4)", "00123", "Hex screw", 4 }),
		offer("M4", "0.0125", func(o *doc.Offer) { o.ID, o.Title, o.MPN = "00124", "Hex screw", "DIN933-M4" }),
	}}, doc.Item{Name: "M3", Quantity: 10, Description: "Lid screws", References: []string{"H1", "H2"}}, doc.Item{Name: "M4", Quantity: 200})
	sheet := list.Sheets()[0]
	same(t, cells(t, sheet, "sku item description references title mpn quantity pack units needed unit_price line_total line_limit currency"), []string{
		"00123|M3|Lid screws|H1, H2|Hex screw||3|4|12|10|2.50|7.50|8.25|USD",
		"00124|M4|||Hex screw|DIN933-M4|200|1|200|200|0.0125|2.50|2.75|USD",
	})
	same(t, cells(t, sheet, "order_shipping order_tax order_total order_limit order_currency"), slices.Repeat([]string{"5.00|1.50|16.50|18.15|USD"}, 2))
	if !bytes.HasPrefix(sheet.CSV(), []byte("order,")) {
		t.Errorf("a sheet in plain ASCII starts %.10q", sheet.CSV())
	}
}

func TestASheetNamesTheCodeAndTheOptionAndAddsUpInTheShopsCurrency(t *testing.T) {
	// €15 is frozen as $16.20, €5 as $5.40 and €5.90 as $6.37.
	terms := doc.Terms{
		Shipping: 637, UsualShipping: "Standard", Tax: "19",
		ShippingOptions: []doc.ShippingOption{{Name: "=Express", Shipping: 1620, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 60}}},
		Discounts:       []doc.Discount{{Code: "ALL", Amount: 99_900}, {Code: "BIG", Amount: 540, Over: 99_900}, {Code: "FIVE", Amount: 540}, {Code: "TEN", Percent: "10"}},
	}
	for choice, want := range map[doc.Choice]string{
		{}:                    "Standard|||33.33|5.90|7.45|46.68|EUR",
		{DiscountCode: "TEN"}: "Standard|TEN|3.33|33.33|5.90|6.82|42.72|EUR",
		{DiscountCode: "ALL"}: "Standard|ALL|33.33|33.33|5.90|1.12|7.02|EUR",
		{DiscountCode: "BIG"}: "Standard|BIG|0.00|33.33|5.90|7.45|46.68|EUR",
		{DiscountCode: "FIVE", ShippingOption: "=Express"}: "'=Express|FIVE|5.00|33.33|15.00|8.23|51.56|EUR",
	} {
		s := shopping(t, []doc.Item{{Name: "tent", Quantity: 1}}, doc.Supplier{Name: "S", Terms: terms, Offers: []doc.Offer{offer("tent", "35.9964", listed("EUR", "33.33"))}})
		order := buytest.Order(s, "o", "S", "tent")
		order.Choice = choice
		sheet := orders.Of(s, buytest.Plan(t, s, "p", []doc.Order{order})).Sheets()[0]
		same(t, cells(t, sheet, "shipping_option discount_code order_discount line_total order_shipping order_tax order_total order_currency"), []string{want})
	}
}

func TestPricesAndLimitsAreInTheShopsCurrency(t *testing.T) {
	tent, peg := doc.Item{Name: "tent", Quantity: 2}, doc.Item{Name: "peg", Quantity: 1}
	for name, c := range map[string]struct {
		terms     doc.Terms
		tent, peg doc.Offer
		want      []string
	}{
		// €5.90 is frozen as $6.37. The order is $266.47, with $26.64 of room, which is €24.66.
		"euros, with tax": {
			doc.Terms{Shipping: 637, Tax: "19"}, offer("tent", "108", listed("EUR", "100")), offer("peg", "1.5552", listed("EUR", "1.44")),
			[]string{"100.00|200.00|EUR|5.90|39.39|246.73|271.39|EUR", "1.44|1.44|EUR|5.90|39.39|246.73|271.39|EUR"},
		},
		// ¥550 is frozen as $3.69, which is nearest to ¥551.
		"yen, which have no decimals": {
			doc.Terms{Shipping: 369}, offer("tent", "67", listed("JPY", "10000")), offer("peg", "0.67", listed("JPY", "100")),
			[]string{"10000|20000|JPY|550||20650|22714|JPY", "100|100|JPY|550||20650|22714|JPY"},
		},
		"a sale and a price break": {
			doc.Terms{},
			offer("tent", "108", func(o *doc.Offer) {
				o.Listed, o.Prices = "EUR", []doc.Price{{From: 1, Each: "108", Listed: "100"}, {From: 2, Each: "97.2", Listed: "90"}}
			}),
			offer("peg", "2.16", func(o *doc.Offer) { listed("EUR", "2")(o); o.Sale = &doc.Sale{Each: "1.08", Listed: "1"} }),
			[]string{"90.00|180.00|EUR|0.00||181.00|199.09|EUR", "1.00|1.00|EUR|0.00||181.00|199.09|EUR"},
		},
		"two currencies in one order": {
			doc.Terms{Shipping: 500}, offer("tent", "108", listed("EUR", "100")), buytest.Offer("peg", "1", 24),
			[]string{"100.00|200.00|EUR|5.00||222.00|244.20|USD", "1.00|1.00|USD|5.00||222.00|244.20|USD"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			sheet := listFrom(t, doc.Supplier{Name: "S", Terms: c.terms, Offers: []doc.Offer{c.tent, c.peg}}, tent, peg).Sheets()[0]
			same(t, cells(t, sheet, "unit_price line_total currency order_shipping order_tax order_total order_limit order_currency"), c.want)
		})
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for title, want := range map[string]string{
		"=1+1": "'=1+1", "+5V regulator": "'+5V regulator", "-12V": "'-12V", "@SUM(A1)": "'@SUM(A1)", " \t=cmd": "'=cmd", "＝1": "'＝1",
		"two\r\n=lines": "two =lines", `a "b", c`: `a "b", c`, "Grün": "Grün",
	} {
		sheet := listFrom(t, doc.Supplier{Name: "S", Offers: []doc.Offer{offer("x", "1", func(o *doc.Offer) { o.Title = title })}}, doc.Item{Name: "x", Quantity: 1}).Sheets()[0]
		same(t, cells(t, sheet, "title"), []string{want})
		if line, err := sheet.Check(sheet.CSV()); err != nil || bytes.HasPrefix(sheet.CSV(), []byte("\ufeff")) != strings.ContainsAny(title, "＝ü") {
			t.Errorf("%q: line %d, %v, in %q", title, line, err, sheet.CSV())
		}
	}
}

func TestSuppliersGetSafeAndDistinctFiles(t *testing.T) {
	want := map[string]string{
		"../../etc": "_.._etc.csv", "A/B": "A_B-2.csv", "A_B": "A_B.csv", "Acme": "Acme.csv", "acme": "acme-2.csv", "Acme Inc.": "Acme Inc.csv",
		"B&H, Süd": "B&H, Süd.csv", "CON": "_CON.csv", "-rf": "rf.csv", "...": "supplier.csv", `C:\x`: "C__x.csv", "文具店": "文具店.csv",
		strings.Repeat("字", 200): strings.Repeat("字", 33) + ".csv",
	}
	var suppliers []doc.Supplier
	for name := range want {
		suppliers = append(suppliers, doc.Supplier{Name: name, Offers: []doc.Offer{buytest.Offer("x", "1", 24)}})
	}
	s := shopping(t, []doc.Item{{Name: "x", Quantity: 1}}, suppliers...)
	var all []doc.Order
	for _, supplier := range s.Source.Suppliers {
		all = append(all, buytest.Order(s, doc.OrderID(supplier.Name), supplier.Name, "x"))
	}
	got := map[string]string{}
	for _, o := range orders.Of(s, buytest.Plan(t, s, "p", all)).Orders {
		got[o.Supplier] = o.Sheet
	}
	same(t, got, want)
}

func TestADistributorsFileHasEachPartOnce(t *testing.T) {
	many := strings.Fields("R10 R11 R12 R13 R14 R15 R16 R17 R18 R19 R20 R21 R22")
	items := []doc.Item{{Name: "pull-up", Quantity: 4, References: []string{"R1", "R2"}}, {Name: "series", Quantity: 26, References: many}, {Name: "LM358", Quantity: 1}}
	for name, c := range map[string]struct{ sku, url, want string }{
		"digikey-cart": {"311-10KCT-ND", "", "Quantity,Part Number,Customer Reference\n30,311-10KCT-ND,R1 R2 R10 R11 R12 R13 R14 R15 R16 R17 R18 R19+\n1,LM358,LM358\n"},
		"parts": {"603-10K", "https://www.mouser.de/p", "Mouser Part Number,Quantity,Customer Part Number,Manufacturer Part Number\n" +
			"603-10K,30,R1 R2 R10 R11 R12+,RC0402-10K\n,1,LM358,LM358\n"},
		"LCSC Electronics": {"C25744", "", "Quantity,Manufacture Part Number,Manufacturer(optional),Description(optional),LCSC Part Number(optional),Package(optional),Customer Part Number(optional)\n" +
			"30,RC0402-10K,,10k,C25744,,R1 R2 R10 R11 R12 R13 R14 R15 R16 R17 R18 R19+\n1,LM358,,LM358,,,LM358\n"},
		"Dormouser's": {"1", "https://shop.example/mouser", ""},
	} {
		sheets := listFrom(t, doc.Supplier{Name: name, Offers: []doc.Offer{
			offer("pull-up", "0.01", func(o *doc.Offer) {
				o.ID, o.MPN, o.Title, o.URL, o.Items = c.sku, "RC0402-10K", "10k", c.url, []string{"pull-up", "series"}
			}),
			offer("LM358", "0.5", func(o *doc.Offer) { o.MPN, o.URL = "LM358", c.url }),
		}}, items...).Sheets()
		same(t, cells(t, sheets[0], "quantity"), []string{"4", "26", "1"})
		got := ""
		if len(sheets) > 1 {
			same(t, sheets[1].Path, "upload/"+name+".csv")
			got = strings.ReplaceAll(string(sheets[1].CSV()), "\r\n", "\n")
		}
		same(t, got, c.want)
	}
}

func TestTwoOrdersFromOneSupplierShareASheetAndNotAnUpload(t *testing.T) {
	s := shopping(t, []doc.Item{{Name: "a", Quantity: 1}, {Name: "b", Quantity: 1}}, doc.Supplier{Name: "Mouser", Offers: []doc.Offer{buytest.Offer("a", "1", 24), buytest.Offer("b", "2", 24)}})
	sheets := orders.Of(s, buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "x", "Mouser", "b"), buytest.Order(s, "y", "Mouser", "a")})).Sheets()
	same(t, []string{sheets[0].Path, sheets[1].Path, sheets[2].Path}, []string{"Mouser.csv", "upload/Mouser.csv", "upload/Mouser-2.csv"})
	same(t, cells(t, sheets[0], "order item order_total"), []string{"1|b|2.00", "2|a|1.00"})
}

func TestTheFirstVersionsMarksAreNoPartOfASKU(t *testing.T) {
	named := func(item, id string, pack int64) doc.Offer {
		return offer(item, "1", func(o *doc.Offer) { o.ID, o.Pack = id, pack })
	}
	s := shopping(t, []doc.Item{{Name: "a", Quantity: 1}, {Name: "b", Quantity: 1}, {Name: "c", Quantity: 1}}, doc.Supplier{Name: "S", Offers: []doc.Offer{
		named("a", "AA (pack of 4, 24h)", 4), named("a", "AA (pack of 8, 24h)", 8), named("b", "Pens (pack of 6)", 6), named("c", "Screw (M3)", 1), named("c", "Screw (M4)", 1),
	}})
	s.Format = "rehearsal.snapshot/1"
	list := orders.Of(s, buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "o", "S", "a", "b", "c")}))
	same(t, cells(t, list.Sheets()[0], "sku"), []string{"AA", "Pens (pack of 6)", "Screw (M3)"})
}

// Over random plans, a list has every line of every order, adds up to the plan's own
// totals, and shares out no more than an order's limit; and so does each fallback's.
func TestRandomListsAreTheirPlans(t *testing.T) {
	fallbacks := 0
	for seed := range uint64(200) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.Snapshot())
		p := r.Plan(t, s)
		lists := orders.Fallbacks(s, p, 1)
		if fallbacks += len(lists); len(lists) != len(p.Fallbacks) || orders.Of(s, p).Total != p.Quoted() {
			t.Fatalf("seed %d: %d lists for %d fallbacks, and a total of %d for %d", seed, len(lists), len(p.Fallbacks), orders.Of(s, p).Total, p.Quoted())
		}
		for i, list := range append(lists, orders.Of(s, p)) {
			ids := p.Start
			if i < len(p.Fallbacks) {
				ids = p.Fallbacks[i].Add
			}
			for _, o := range list.Orders {
				total, limits := o.Shipping+o.Tax, money.Amount(0)
				for _, line := range o.Lines {
					total, limits = total+line.Total, limits+line.Limit
				}
				if planned := p.Order(o.ID); len(list.Orders) != len(ids) || !slices.Contains(ids, o.ID) || len(o.Lines) != len(planned.Lines) ||
					total != o.Total || o.Limit > planned.Cap || limits > o.Limit {
					t.Fatalf("seed %d: %+v is not %+v", seed, o, planned)
				}
			}
		}
	}
	if fallbacks < 50 {
		t.Errorf("there were only %d fallbacks, so the property is weaker than it looks", fallbacks)
	}
}

func TestNoLimitLeadsPastThePlansCap(t *testing.T) {
	seller := func(name, item string, price money.Decimal) doc.Supplier {
		return doc.Supplier{Name: name, Offers: []doc.Offer{buytest.Offer(item, price, 24)}}
	}
	s := shopping(t, []doc.Item{{Name: "cake", Quantity: 1}, {Name: "plates", Quantity: 1}},
		seller("A", "cake", "100"), seller("B", "plates", "20"), seller("C", "cake", "101"), seller("D", "cake", "102"))
	p := buytest.Plan(t, s, "p",
		[]doc.Order{buytest.Order(s, "a", "A", "cake"), buytest.Order(s, "b", "B", "plates"), buytest.Order(s, "c", "C", "cake"), buytest.Order(s, "d", "D", "cake")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"c"}}, doc.Fallback{Order: "c", Drop: []doc.OrderID{"c"}, Add: []doc.OrderID{"d"}})
	p.Cap = 12_300
	limits := func(l *orders.BuyingList) (rows []string) {
		for _, sheet := range l.Sheets() {
			rows = append(rows, cells(t, sheet, "supplier line_limit order_limit spare_shared_by_all_orders spare_currency")...)
		}
		return rows
	}
	same(t, limits(orders.Of(s, p)), []string{"A|103.00|103.00|3.00|USD", "B|22.00|22.00|3.00|USD"})
	same(t, limits(orders.OfFallback(s, p, 1)), []string{"C|103.00|103.00|2.00|USD"})
	second := orders.OfFallback(s, p, 2)
	same(t, limits(second), []string{"D|103.00|103.00|1.00|USD"})
	same(t, second.Limit, 10_300)
	if says := orders.Of(s, p).LimitSays; !strings.Contains(says, "share $3.00") || !strings.Contains(says, "$123.00") || !strings.Contains(second.Fallback.Says, "at most $103.00") {
		t.Errorf("the plan says %q, and its fallback %q", says, second.Fallback.Says)
	}
	s.Rules = doc.FirstRules
	same(t, limits(orders.Of(s, p)), []string{"A|110.00|110.00||", "B|22.00|22.00||"})
}

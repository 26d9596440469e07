package intake_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

const (
	toCalifornia = "destination: {country: US, region: CA}"
	standardPost = "US::Standard:5 USD:0:1:3:5"
	expressPost  = "US::Express:15 USD:0:1:1:1"
)

// feedOf returns a feed in which the tent and the lantern have some shipping services.
func feedOf(tent, lantern string) folder {
	return offers("id\tprice\tshipping\ntent\t100 USD\t" + tent + "\nlantern\t10 USD\t" + lantern + "\n")
}

// ways says a source's one supplier as "usual | each option | each offer with its exceptions".
func ways(s *doc.Snapshot) string {
	supplier := s.Source.Suppliers[0]
	over := func(a *doc.Terms) string {
		if a.FreeShippingOver == nil {
			return ""
		}
		return fmt.Sprint(" free over ", *a.FreeShippingOver)
	}
	parts := []string{supplier.Terms.UsualShipping + over(&supplier.Terms)}
	for _, o := range supplier.Terms.ShippingOptions {
		parts = append(parts, fmt.Sprintf("%s %d %dd%s", o.Name, o.Shipping, o.Delivery.Count, over(&doc.Terms{FreeShippingOver: o.FreeShippingOver})))
	}
	for _, o := range supplier.Offers {
		said := fmt.Sprintf("%s %d %dd", o.ID, max(o.Shipping, supplier.Terms.Shipping), o.Delivery.Count)
		for _, e := range o.Exceptions {
			said += ", " + e.Name
			if e.Unavailable {
				said += " never"
			}
			if e.Shipping != 0 {
				said += fmt.Sprint(" ", e.Shipping)
			}
			if e.Delivery != nil {
				said += fmt.Sprintf(" %dd", e.Delivery.Count)
			}
		}
		parts = append(parts, said)
	}
	return strings.Join(parts, " | ")
}

func TestShippingServicesOfAFeed(t *testing.T) {
	const both = standardPost + "," + expressPost
	for _, tt := range []struct{ name, tent, lantern, change, want string }{
		{"alike", both, expressPost + "," + standardPost, "", "Standard | Express 1500 2d | lantern 500 6d | tent 500 6d"},
		{"one is dearer and slower", standardPost + ",US::EXPRESS:40 USD:2:3:1:1", both, "", "Standard | EXPRESS 1500 2d | lantern 500 6d | tent 500 6d, EXPRESS 4000 4d"},
		{"one lacks it", standardPost, both, "", "Standard | Express 1500 2d | lantern 500 6d | tent 500 6d, Express never"},
		{"one has nothing else", expressPost, both, "", " | Express 1500 2d | lantern 500 6d | tent 1500 2d"},
		{"no names", "US:::5 USD:0:1:3:5,US:::15 USD:0:1:2:2", "US:::5 USD:0:0:3:5,US:::15 USD:0:0:2:2", "",
			"5-day shipping | 2-day shipping 1500 2d | lantern 500 5d | tent 500 6d, 2-day shipping 3d"},
		{"dearer and no faster", standardPost + ",US::Freight:50 USD:0:1:9:9", standardPost, "", " | lantern 500 6d | tent 500 6d"},
		{"for another country", standardPost + ",CA::Express:15 USD:0:1:1:1", standardPost, "", " | lantern 500 6d | tent 500 6d"},
		{"beside a state's own rate", "US:CA:Standard:3 USD:0:1:2:2," + both, both, "", "Standard | Express 1500 2d | lantern 500 6d | tent 300 3d"},
		{"cheaper than a remote state's rate", "US:CA:Remote:30 USD:0:1:9:9," + both, standardPost, "", " | lantern 500 6d | tent 3000 10d"},
		{"the request's replace them", both, both, "suppliers: {offers: {shipping_options: [{name: van, shipping: 9, delivery: 3 business days}]}}",
			" | van 900 3d | lantern 500 6d | tent 500 6d"},
		{"they beat the default", both, both, "suppliers: {default: {shipping_options: [" + express + "]}}", "Standard | Express 1500 2d | lantern 500 6d | tent 500 6d"},
		{"handling counts on top of a stated one", "US:::5 USD:9:9:3:5", standardPost, "suppliers: {offers: {shipping_options: [{name: van, shipping: 9, delivery: 2 business days}]}}",
			" | van 900 2d | lantern 500 6d | tent 500 14d, van 11d"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			expect(t, []string{ways(feedOf(tt.tent, tt.lantern).freeze(t, ask(toCalifornia, tt.change+" ")).Snapshot)}, tt.want)
		})
	}
	untimed := feedOf(standardPost+",US::Express:15 USD", standardPost).freeze(t, ask(toCalifornia))
	expect(t, untimed.Warnings, `offers's shipping service "Express" has no transit time, so no plan uses it.*shipping_options*`)
}

func TestShippingServicesOfAPage(t *testing.T) {
	days := func(n int) string { return fmt.Sprintf(`{"maxValue": %d, "unitCode": "DAY"}`, n) }
	rate := func(fee int) string { return fmt.Sprintf(`"shippingRate": {"value": %d, "currency": "USD"}`, fee) }
	details := func(label string, fee, transit int) string {
		return `{"@type": "OfferShippingDetails", ` + label + rate(fee) + `, "deliveryTime": {"handlingTime": ` + days(1) + `, "transitTime": ` + days(transit) + `}}`
	}
	service := func(name string, fee, transit, freeOver int) string {
		return fmt.Sprintf(`{"@type": "ShippingService", "name": %q, "handlingTime": {"duration": %s}, "shippingConditions": [`+
			`{"orderValue": {"minValue": %d, "currency": "USD"}, %s}, {%s, "transitTime": {"duration": %s}}]}`, name, days(1), freeOver, rate(0), rate(fee), days(transit))
	}
	for shipping, want := range map[string]string{
		`"shippingDetails": [` + details(`"name": "Ground", `, 5, 5) + "," + details(`"shippingLabel": "Air", `, 15, 1) + "]": "Ground | Air 1500 2d | tent 500 6d",
		`"shippingDetails": [` + details("", 15, 2) + "," + details("", 0, 5) + "]":                                           "5-day shipping | 2-day shipping 1500 3d | tent 0 6d",
		`"hasShippingService": [` + service("Ground", 5, 5, 50) + "," + service("Air", 15, 1, 200) + "]":                      "Ground free over 5000 | Air 1500 2d free over 20000 | tent 500 6d",
	} {
		page := `{"@type": "Product", "name": "tent", "offers": {"@type": "Offer", "price": 100, "priceCurrency": "USD", ` + shipping + `}}`
		expect(t, []string{ways(offers(page).freeze(t, ask(tentOnly, toCalifornia)).Snapshot)}, want)
	}
}

func TestCodesAndOptionsInATable(t *testing.T) {
	const header = "supplier,item,price,currency,shipping,delivery,"
	const read = `"discounts":[{"amount":500,"code":"FIVE"},{"code":"TEN","over":5000,"percent":"10"}],"shipping":400,` +
		`"shipping_options":[{"delivery":{"count":1,"unit":"days"},"free_shipping_over":20000,"name":"express","shipping":1550}]`
	for _, data := range []string{
		table(header + `discounts,shipping_options / A,tent,20,USD,4,3 days,TEN: 10% over 50; FIVE: $5,"express: 15.50, 1 day, free over 200" / A,peg,1,USD,,,,`),
		table("supplier;item;price;currency;shipping;delivery;Coupons;Shipping methods / A;tent;20,00;USD;4;3 days;; / " +
			"A;;;USD;;;TEN = 10 % off over 50 | FIVE = 5 USD;express: 15,50, 1 day, free over 200"),
		`{"supplier": "A", "currency": "USD", "shipping": 4, "delivery": "3 days", "discounts": [{"code": "TEN", "off": "10%", "over": 50}, {"code": "FIVE", "off": "5 USD"}],
		  "shipping_options": [{"name": "express", "shipping": 15.5, "delivery": "1 day", "free_shipping_over": 200}], "offers": [{"item": "tent", "price": 20}]}`,
	} {
		expect(t, []string{asJSON(t, offers(data).freeze(t, ask(tentOnly)).Snapshot.Source)}, "*"+read+"*")
	}
	for rows, want := range map[string]string{
		"discounts / A,tent,20,USD,4,1h,TEN: 200%":                               `offers.csv:2: The discounts "TEN: 200%" has "200%", which is above 100%*`,
		"discounts / A,tent,20,USD,4,1h, / A,,,,,,TEN: 10% / A,,,USD,,,FIVE: $5": `offers.csv:4: A's discounts are FIVE: $5.00 here*One cell holds all*`,
		"Discounts / A,tent,20,USD,4,1h,10%":                                     `*What does the column "Discounts" mean?*`,
	} {
		expect(t, offers(table(header+rows)).problems(t, ask(tentOnly)), want)
	}
	near := offers(table(header+"Coupon code,Shipping methods / A,tent,20,USD,4,1h,SAVE10,UPS or DHL")).freeze(t, ask(tentOnly))
	expect(t, near.Warnings, `offers.csv: The column "Coupon code" is not read.*named discounts*`, `offers.csv: The column "Shipping methods" is not read.*named shipping_options*`)
}

func TestAColumnThatOnlyLooksLikeCodesOrOptionsIsNotRead(t *testing.T) {
	const header = "supplier,item,price,currency,shipping,delivery,"
	for _, c := range []struct{ heading, cell string }{
		{"Discounts", "10+: 5%; 100+: 10%"}, {"Discounts", "10-49: 5%"}, {"Discounts", "Buy 10: 15% off"}, {"Discounts", "50pcs: 5%"}, {"Discounts", "Volume: ask us"},
		{"Discounts", `"[{min_quantity: 10, percent: 5}]"`}, {"Coupons", "https://a.example/2027"}, {"Shipping methods", "UPS: ground; DHL: air"},
	} {
		frozen := offers(header+c.heading+"\nA,tent,20,USD,4,1h,"+c.cell).freeze(t, ask(tentOnly))
		if terms := frozen.Snapshot.Source.Suppliers[0].Terms; terms.Discounts != nil || terms.ShippingOptions != nil {
			t.Errorf("%s is read as %+v", c.cell, terms)
		}
		expect(t, frozen.Warnings, `offers.csv: The column "`+c.heading+`" is not read.*`)
	}
	answered := offers(header+"Discounts\nA,tent,20,USD,4,1h,2027: 5%").freeze(t, ask(tentOnly, "catalogs: [{file: offers.csv, columns: {Discounts: discounts}}]"))
	expect(t, []string{asJSON(t, answered.Snapshot.Source)}, `*"discounts":[{"code":"2027","percent":"5"}]*`)
}

// The source is the one that the release with the first rules froze from this feed and request.
func TestARunOfTheFirstRulesStillHasItsSource(t *testing.T) {
	shop := offers("id\tprice\tquantity\tshipping\ntent\t100 USD\t\t" + standardPost + "," + expressPost + "\nlantern\t10 USD\t2\t" + standardPost + "," + expressPost + "\n")
	const offer = `{"delivery":{"count":%d,"unit":"business_days"},"id":%q,"items":[%q],"multiple":1,"pack":1,"prices":[{"each":%q,"from":1}],"shipping":%d%s}`
	released := `{"suppliers":[{"name":"offers","offers":[` + fmt.Sprintf(offer, 6, "lantern", "lantern", "10", 500, "") + "," +
		fmt.Sprintf(offer, 2, "tent (2 business days)", "tent", "100", 1500, `,"sku":"tent"`) + "," +
		fmt.Sprintf(offer, 6, "tent (6 business days)", "tent", "100", 500, `,"sku":"tent"`) + `],"terms":{"minimum_order":5000,"shipping":0}}]}`
	today := shop.freeze(t, ask(toCalifornia, "suppliers: {offers: {minimum_order: 50}}"))
	stored := strings.NewReplacer(asJSON(t, today.Snapshot.Source), released, `"rules":2`, `"rules":1`).Replace(string(today.Bytes))
	first, err := doc.ReadSnapshot([]byte(stored))
	if err != nil || first.Rules != doc.FirstRules || len(first.Source.Suppliers[0].Offers) != 3 {
		t.Fatalf("the snapshot was not made one of the first rules: %v", err)
	}
	run := &intake.Frozen{Snapshot: first, Recipe: today.Recipe}
	expect(t, shop.recheck(t, run))
	expect(t, offers(strings.Replace(shop["offers.csv"], "\t2\t", "\t1\t", 1)).recheck(t, run), "offers has only 1 lantern left")
}

func TestChangesToCodesAndOptionsAreNamed(t *testing.T) {
	shop := func(discounts, options string) folder {
		return offers(table(`supplier,item,price,currency,shipping,delivery,discounts,shipping_options / A,tent,20,USD,4,3 days,` + discounts + `,"` + options + `"`))
	}
	frozen := shop("TEN: 10% over 50; FIVE: $5", "express: 15, 1 day; van: 9, 2 days").freeze(t, ask(tentOnly))
	expect(t, shop("TEN: 10% over 60; NEW: 3%", "express: 18, 1 day, free over 90; bike: 7, 4h").recheck(t, frozen),
		"A no longer has the code FIVE",
		"A's code TEN went from 10% off orders of $50.00 or more to 10% off orders of $60.00 or more",
		"A now has the code NEW, for 3% off",
		"A's shipping option express went from $15.00 in 1 day to $18.00 in 1 day, free from $90.00",
		"A no longer has the shipping option van",
		"A now has the shipping option bike, for $7.00 in 4h")

	const both = standardPost + "," + expressPost
	frozen = feedOf(both, both).freeze(t, ask(toCalifornia))
	expect(t, feedOf(standardPost, both).recheck(t, frozen), "Shipping offers's tent by Express went from $15.00 in 2 business days to not possible")
}

func TestListedShippingIsNeverLostInSilence(t *testing.T) {
	const both = standardPost + "," + expressPost
	const typed = "suppliers: {offers: {shipping: 5, delivery: 8 business days}}"
	const nowhere, cause = "destination: {name: Home}", "offers gives its shipping by country (US), and the request names no country"
	feed := feedOf(both, both)
	expect(t, feed.problems(t, ask(nowhere)), "*"+cause+". *destination: {country: US}*")
	expect(t, feed.problems(t, ask(nowhere, "suppliers: {offers: {shipping: 5}}")), "*"+cause+"*")
	expect(t, feed.freeze(t, ask(nowhere, typed)).Warnings, cause+", so no plan uses*destination: {country: US}*")
	expect(t, feed.freeze(t, ask("destination: {country: DE}", typed)).Warnings, "*list shipping to US and no fee to DE*")
	expect(t, []string{ways(feed.freeze(t, ask(toCalifornia, typed)).Snapshot)}, "*| Express 1500 2d |*")
	expect(t, feedOf(":::5 USD:0:1:3:5,"+expressPost, ":::5 USD:0:1:3:5").freeze(t, ask(nowhere)).Warnings, cause+"*")
	expect(t, feed.freeze(t, ask(toCalifornia, "suppliers: {offers: {shipping_options: [{name: van, shipping: 9, delivery: 3 days}]}}")).Warnings,
		"*replace those that its offers list (Express)*")
}

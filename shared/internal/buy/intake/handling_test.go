package intake_test

import (
	"strings"
	"testing"
)

// Each of these says that a tent may take 28 business days to be sent, and not how long it then travels to Germany.
var slowToSend = []string{
	feedItem("<g:price>5 USD</g:price><g:max_handling_time>28</g:max_handling_time>"),
	feedItem("<g:price>5 USD</g:price><g:min_handling_time>28</g:min_handling_time>"),
	feedItem("<g:price>5 USD</g:price><g:max_handling_time>20-28</g:max_handling_time><g:minimum_order_value>1 USD</g:minimum_order_value>"),
	feedItem("<g:price>5 USD</g:price><g:shipping><g:country>DE</g:country><g:price>4 USD</g:price><g:max_handling_time>28</g:max_handling_time></g:shipping>"),
	feedItem("<g:price>5 USD</g:price><g:max_handling_time>28</g:max_handling_time><g:shipping><g:country>US</g:country><g:max_transit_time>1</g:max_transit_time></g:shipping>"),
	"id\tprice\tmax_handling_time\ntent\t5 USD\t28\n",
	jsonOffer(`"price": 5, "deliveryLeadTime": {"value": 28, "unitCode": "DAY"}`),
	jsonOffer(`"price": 5, "shippingDetails": {"deliveryTime": {"handlingTime": {"minValue": 20, "maxValue": 28}}}`),
	`<html><div itemscope itemtype="https://schema.org/Offer"><b itemprop="sku">tent</b><b itemprop="price">5 USD</b>
		<p itemprop="deliveryLeadTime" itemscope><meta itemprop="value" content="28">`,
}

func withDelivery(supplier, delivery string) string {
	return ask("items: [tent]", "rates: {EUR: 1}", "destination: {country: DE}", "suppliers: {"+supplier+": {shipping: 0, delivery: "+delivery+"}}")
}

func TestAHandlingTimeIsNotDroppedForAShorterDelivery(t *testing.T) {
	for _, file := range slowToSend {
		for given, want := range map[string]string{
			"2 days": "30 business days", "25h": "30 business days", "28 business days": "56 business days",
			"29 business days": "29 business days", "45 days": "45 days", "2027-08-01": "2027-08-01",
		} {
			for _, supplier := range []string{"default", "offers"} {
				source := offers(file).freeze(t, withDelivery(supplier, given)).Snapshot.Source
				if got := source.Suppliers[0].Offers[0].Delivery.String(); !strings.Contains(got, want) {
					t.Errorf("%s with %s for %s gave %s, want %s", file, given, supplier, got, want)
				}
			}
		}
		expect(t, offers(file).problems(t, withDelivery("default", "2027-07-15")), "*may take 28 business days to send tent, so it may not arrive by 2027-07-15.*")
	}
}

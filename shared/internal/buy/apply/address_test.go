package apply

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

func TestARespeltAddressIsPaidAndAnotherIsNot(t *testing.T) {
	for _, c := range []struct {
		sent, shown, country string
		same                 bool
	}{
		{"350 Fifth Avenue", "350 5TH AVE", "US", true},
		{"Apt 4, 12 Main Street", "12 MAIN ST APT 4", "US", true},
		{"Flat 4, 12 Main Street", "12 Main St", "USA", true},
		{"12 Main St #4B", "12 N MAIN ST APT 4B", "United States", true},
		{"Müllerstraße 5", "MUELLERSTR. 5", "US", true},
		{"3 rue Émile Zola", "3 RUE EMILE ZOLA", "US", true},
		{"1 Queen's Road", "1 QUEENS RD", "US", true},
		{"1 Saint James Road", "1 ST JAMES RD", "US", true},
		{"12 North Street", "12 N ST", "US", true},
		{"P.O. Box 12", "PO BOX 12", "US", true},
		{"千代田1-1", "千代田１－１", "US", true},

		{"12A Main Street", "12A ELM ST", "US", false},
		{"12A Main Street", "12B MAIN ST", "US", false},
		{"12 Main Street Apt B", "12 BIRCH ST", "US", false},
		{"12 Main Street Apt 4", "12 MAIN ST APT 41", "US", false},
		{"12 North Street", "12 ELM ST", "US", false},
		{"12 West 5th Street", "12 E 5TH ST", "US", false},
		{"12 Oak Avenue", "12 OAK CT", "US", false},
		{"12 Oak Avenue", "12 OAKLAND AVE", "US", false},
		{"12 Main Street", "12 MAIN ST", "MEX", false},
	} {
		shop := &shipper{checkout: shipperCheckout}
		shop.change("12 MAIN ST", c.shown, `"US"`, `"`+c.country+`"`)
		_, shops := shipped(t, shop, "", func(to *doc.Destination, _ *doc.Supplier) { to.Street = c.sent })
		got := buytest.Must(shops.Call(t.Context(), merchant.Call{Verb: doc.Read, Order: "a", Ref: "c"}))
		if (got.Reason == "") != c.same {
			t.Errorf("%s shown as %s, %s: got %q", c.sent, c.shown, c.country, got.Reason)
		}
	}
}

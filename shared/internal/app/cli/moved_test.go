package cli

import (
	"strings"
	"testing"
)

const (
	euroRequest = "items: 2x kettle\nbudget: 500 USD\nrates: {EUR: 1.10}\norder_at: 2099-06-01 09:00\ndeadline: 2099-06-18\ntimezone: UTC\ncatalogs: [offers.csv]\n"
	euroOffers  = "supplier,item,price,currency,shipping,delivery\nA,kettle,10.00,EUR,0,2099-06-05\n"
)

func TestAComparisonGivesPricesAsTheShopDoes(t *testing.T) {
	s := newShopper(t, "offers.csv", euroOffers, "r.yaml", euroRequest, "dear.yaml", strings.Replace(euroRequest, "1.10", "1.20", 1))
	first := s.costs(2200, "run", s.path("r.yaml"))
	s.sees(s.gives(exitYes, "compare", first, s.costs(2400, "run", s.path("dear.yaml"))), "+$2.00 kettle A's price is still €10.00, and the exchange rate has moved.")
	s.save("offers.csv", strings.Replace(euroOffers, "10.00", "11.00", 1))
	s.sees(s.gives(exitYes, "again", first), "+$2.20 kettle A's price went from €10.00 to €11.00.")
}

func TestAnOrderMustBePlacedBeforeItsPromisedDate(t *testing.T) {
	s := newShopper(t, "offers.csv", euroOffers, "r.yaml", euroRequest)
	var report struct {
		Plans []struct {
			OrderBy string `json:"order_by"`
		} `json:"plans"`
	}
	if s.decodes(&report, exitYes, "run", s.path("r.yaml")); !strings.HasPrefix(report.Plans[0].OrderBy, "2099-06-05T23:5") {
		t.Errorf("what arrives on 5 June is to be ordered by %s", report.Plans[0].OrderBy)
	}
}

func TestABreakingPointNamesOneOfTwoOffers(t *testing.T) {
	s := newShopper(t, "r.yaml", strings.Replace(euroRequest, "2x", "11x", 1), "offers.csv",
		"supplier,sku,title,pack,price,currency,shipping,delivery\nA,K-10,kettle,10,40,EUR,0,1 day\nA,K-1,kettle,1,5,EUR,,\n")
	s.sees(s.gives(exitYes, "run", s.path("r.yaml")), "A's kettle (K-1) can rise to $10.45; just above that")
}

package buy_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
)

const (
	euroRequest = "items: 2x kettle\nbudget: 500 USD\nrates: {EUR: 1.10}\norder_at: 2099-06-01 09:00\ndeadline: 2099-06-18\ntimezone: UTC\ncatalogs: [offers.csv]\n"
	euroOffers  = "supplier,item,price,currency,shipping,delivery\nA,kettle,10.00,EUR,0,2099-06-05\n"
)

func TestAComparisonGivesPricesAsTheShopDoes(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "offers.csv", euroOffers, "r.yaml", euroRequest, "dear.yaml", strings.Replace(euroRequest, "1.10", "1.20", 1))
	first := s.Costs(2200, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(0, "compare", first, s.Costs(2400, "run", s.Path("dear.yaml"))), "+$2.00 kettle A's price is still €10.00, and the exchange rate has moved.")
	s.Save("offers.csv", strings.Replace(euroOffers, "10.00", "11.00", 1))
	s.Sees(s.Gives(0, "again", first), "+$2.20 kettle A's price went from €10.00 to €11.00.")
}

func TestAnOrderMustBePlacedBeforeItsPromisedDate(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "offers.csv", euroOffers, "r.yaml", euroRequest)
	var report struct {
		Plans []struct {
			OrderBy string `json:"order_by"`
		} `json:"plans"`
	}
	if s.Decodes(&report, 0, "run", s.Path("r.yaml")); !strings.HasPrefix(report.Plans[0].OrderBy, "2099-06-05T23:5") {
		t.Errorf("what arrives on 5 June is to be ordered by %s", report.Plans[0].OrderBy)
	}
}

func TestABreakingPointNamesOneOfTwoOffers(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "r.yaml", strings.Replace(euroRequest, "2x", "11x", 1), "offers.csv",
		"supplier,sku,title,pack,price,currency,shipping,delivery\nA,K-10,kettle,10,40,EUR,0,1 day\nA,K-1,kettle,1,5,EUR,,\n")
	s.Sees(s.Gives(0, "run", s.Path("r.yaml")), "A's kettle (K-1) can rise to $10.45; just above that")
}

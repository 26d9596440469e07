package cli

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
)

const (
	monthlyOffers = "supplier,item,price,currency,stock,shipping,delivery,tax\n" +
		"A,paper,5.00,USD,100,10,2 days,10%\nA,pens,2.00,USD,100,,,\nA,toner,80.00,USD,100,,,\n" +
		"B,toner,90.00,USD,100,4,2 days,10%\n"
	monthly = "items: list.txt\nbudget: 500 USD\ndeadline: 2099-06-18\ntimezone: UTC\nstress: 0\ncatalogs: [offers.csv]\n"
)

func monthlyShopper(t *testing.T, request string) shopper {
	return newShopper(t, "offers.csv", monthlyOffers, "list.txt", "10 paper\n5 pens\n1 toner\n", "r.yaml", request)
}

func TestAgainSaysWhatMovedAndWhatItCost(t *testing.T) {
	s := monthlyShopper(t, monthly)
	first := s.costs(16500, "run", s.path("r.yaml"))
	s.sees(s.gives(exitYes, "again", first), "It still costs $165.00, for the same goods from the same suppliers.")

	s.save("offers.csv", strings.NewReplacer("paper,5.00", "paper,5.50", "80.00,USD,100", "80.00,USD,0").Replace(monthlyOffers))
	s.sees(s.gives(exitYes, "again", first),
		"It costs $185.90 now, $20.90 more than the $165.00 of before.",
		"+$10.00 toner A has sold out. It is now 1 × toner from B, in place of 1 × toner from A.",
		"+$5.00 paper A's price went from $5.00 to $5.50.", "+$4.00 Shipping", "+$1.90 Tax")

	second := s.costs(18590, "again", first)
	var back compare.Comparison
	s.decodes(&back, exitYes, "compare", second, first)
	sum := back.Shipping + back.Tax
	for _, item := range back.Items {
		sum += item.Difference
	}
	if *back.Difference != -2090 || sum != -2090 || len(back.Items) != 2 {
		t.Errorf("compared the other way round, the difference is %d, and its %d items and fees add up to %d", *back.Difference, len(back.Items), sum)
	}
	s.sees(s.gives(exitYes, "compare", second), "$20.90 more")
	s.sees(s.gives(exitUsage, "compare", first), "was not made from an earlier one")
}

func TestAgainChangesTheRequestForOneRun(t *testing.T) {
	s := monthlyShopper(t, monthly+"times: 2\n")
	first := s.costs(31900, "run", s.path("r.yaml"))
	// The list is read as it is today, and a quantity is the total, whatever times says.
	s.save("list.txt", "10 paper\n6 pens\n1 toner\n")
	second := s.costs(5390, "again", first, "--quantity", "Paper=3", "--quantity", "toner=0")
	moved := s.gives(exitYes, "compare", first, second)
	s.sees(moved, "-$160.00 toner It is no longer on the list.", "-$85.00 paper The quantity went from 20 to 3.", "+$4.00 pens")
	if strings.Contains(moved, "no longer among") {
		t.Errorf("an offer that was not looked for is said to be gone:\n%s", moved)
	}
	s.sees(s.gives(exitYes, "again", second), "It still costs $53.90", "Left out on purpose: toner")
	s.costs(16720, "again", first, "--times", "1")
	s.sees(s.gives(exitNo, "again", second, "--budget", "50"), "No plan qualifies now. It cost $53.90 before.", "The budget went from $500.00 to $50.00.")

	s.sees(s.gives(exitUsage, "again", first, "--quantity", "papr=3"), `"papr" is not an item`, `Did you mean "paper"?`)
	s.sees(s.gives(exitUsage, "again", first, "--quantity", "paper"), "does not give an item and a whole number")
	s.sees(s.gives(exitUsage, "again", first, "--quantity", "paper=-1"), "The quantity of \"paper\" is -1.")
	if refused := s.gives(exitUsage, "again", first, "--deadline", "soon"); strings.Contains(refused, "r.yaml") || !strings.Contains(refused, `"soon"`) {
		t.Errorf("a flag's fault is not told apart from the file's:\n%s", refused)
	}
}

func TestAgainAfterTheDeadlineHasPassed(t *testing.T) {
	s := monthlyShopper(t, strings.Replace(monthly, "deadline: 2099-06-18", "order_at: 2020-06-07\ndeadline: 2020-06-18", 1))
	first := s.costs(16500, "run", s.path("r.yaml"))
	s.sees(s.gives(exitUsage, "again", first, "--order-at", "now"), "is before the order time", "again --deadline friday")
	var report struct {
		Request struct {
			OrderAt string `json:"order_at"`
		} `json:"request"`
	}
	if s.decodes(&report, exitYes, "again", first, "--deadline", "2099-06-18"); report.Request.OrderAt < "2021" {
		t.Errorf("with a new deadline it is still ordered at %s", report.Request.OrderAt)
	}
}

func TestAgainWhenAProductIsGone(t *testing.T) {
	s := monthlyShopper(t, monthly)
	first := s.costs(16500, "run", s.path("r.yaml"))
	s.save("offers.csv", strings.Replace(monthlyOffers, "B,toner", "B,ink", 1))
	s.sees(s.gives(exitYes, "again", first), "B's toner is no longer among the offers for toner.")
	s.save("offers.csv", strings.ReplaceAll(monthlyOffers, "toner", "ink"))
	s.sees(s.gives(exitUsage, "again", first), `Leave an item out with --quantity "ITEM=0"`)
	s.costs(7700, "again", first, "--quantity", "toner=0")
}

func TestAgainAsksAboutANewColumnAndOffersTheEarlierAnswers(t *testing.T) {
	s := newShopper(t, "shop.csv", cartons, "r.yaml", fromCartons)
	s.gives(exitYes, "columns", s.path("shop.csv"), "--column", "Gbd=pack")
	first := s.costs(500, "run", s.path("r.yaml"))
	s.save("shop.csv", "item,Gbd,price,Farbe,Notiz\npens,12,6.00,blau,neu\n")
	s.sees(s.gives(exitUsage, "again", first), "rehearsal columns --column")
	report, asked := s.types("\n", exitYes, "again", first)
	s.sees(asked, `was read with "Gbd" as pack`)
	s.sees(report, "$1.00 more")
}

func TestAgainKeepsTheCurrencyThatRatesAreIn(t *testing.T) {
	s := monthlyShopper(t, strings.Replace(monthly, "500 USD", "500 EUR", 1)+"rates: {USD: 0.5}\n")
	first := s.costs(8250, "run", s.path("r.yaml"))
	s.costs(8250, "again", first, "--budget", "€400")
	s.sees(s.gives(exitUsage, "again", first, "--budget", "400 GBP"), "would be wrong for a budget in GBP")
	s.sees(s.gives(exitUsage, "again", first, "--budget", "lots"), `"lots"`)
}

package buy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
)

const (
	monthlyOffers = "supplier,item,price,currency,stock,shipping,delivery,tax\n" +
		"A,paper,5.00,USD,100,10,2 days,10%\nA,pens,2.00,USD,100,,,\nA,toner,80.00,USD,100,,,\n" +
		"B,toner,90.00,USD,100,4,2 days,10%\n"
	monthly = "items: list.txt\nbudget: 500 USD\ndeadline: 2099-06-18\ntimezone: UTC\nstress: 0\ncatalogs: [offers.csv]\n"
)

func monthlyShopper(t *testing.T, request string) *clitest.User {
	return clitest.New(t, "offers.csv", monthlyOffers, "list.txt", "10 paper\n5 pens\n1 toner\n", "r.yaml", request)
}

func TestAgainSaysWhatMovedAndWhatItCost(t *testing.T) {
	t.Parallel()
	s := monthlyShopper(t, monthly)
	first := s.Costs(16500, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(0, "again", first), "It still costs $165.00, for the same goods from the same suppliers.")

	s.Save("offers.csv", strings.NewReplacer("paper,5.00", "paper,5.50", "80.00,USD,100", "80.00,USD,0").Replace(monthlyOffers))
	s.Sees(s.Gives(0, "again", first),
		"It costs $185.90 now, $20.90 more than the $165.00 of before.",
		"+$10.00 toner A has sold out. It is now 1 × toner from B, in place of 1 × toner from A.",
		"+$5.00 paper A's price went from $5.00 to $5.50.", "+$4.00 Shipping", "+$1.90 Tax")

	second := s.Costs(18590, "again", first)
	var back compare.Comparison
	s.Decodes(&back, 0, "compare", second, first)
	sum := back.Shipping + back.Tax
	for _, item := range back.Items {
		sum += item.Difference
	}
	if *back.Difference != -2090 || sum != -2090 || len(back.Items) != 2 {
		t.Errorf("compared the other way round, the difference is %d, and its %d items and fees add up to %d", *back.Difference, len(back.Items), sum)
	}
	s.Sees(s.Gives(0, "compare", second), "$20.90 more")
	s.Sees(s.Gives(2, "compare", first), "was not made from an earlier one")
}

func TestAgainChangesTheRequestForOneRun(t *testing.T) {
	t.Parallel()
	s := monthlyShopper(t, monthly+"times: 2\n")
	first := s.Costs(31900, "run", s.Path("r.yaml"))
	// The list is read as it is today, and a quantity is the total, whatever times says.
	s.Save("list.txt", "10 paper\n6 pens\n1 toner\n")
	second := s.Costs(5390, "again", first, "--quantity", "Paper=3", "--quantity", "toner=0")
	moved := s.Gives(0, "compare", first, second)
	s.Sees(moved, "-$160.00 toner It is no longer on the list.", "-$85.00 paper The quantity went from 20 to 3.", "+$4.00 pens")
	if strings.Contains(moved, "no longer among") {
		t.Errorf("an offer that was not looked for is said to be gone:\n%s", moved)
	}
	s.Sees(s.Gives(0, "again", second), "It still costs $53.90", "Left out on purpose: toner")
	s.Costs(16720, "again", first, "--times", "1")
	s.Sees(s.Gives(1, "again", second, "--budget", "50"), "No plan qualifies now. It cost $53.90 before.", "The budget went from $500.00 to $50.00.")

	s.Sees(s.Gives(2, "again", first, "--quantity", "papr=3"), `"papr" is not an item`, `Did you mean "paper"?`)
	s.Sees(s.Gives(2, "again", first, "--quantity", "paper"), "does not give an item and a whole number")
	s.Sees(s.Gives(2, "again", first, "--quantity", "paper=-1"), "The quantity of \"paper\" is -1.")
	if refused := s.Gives(2, "again", first, "--deadline", "soon"); strings.Contains(refused, "r.yaml") || !strings.Contains(refused, `"soon"`) {
		t.Errorf("a flag's fault is not told apart from the file's:\n%s", refused)
	}
}

func TestAgainAfterTheDeadlineHasPassed(t *testing.T) {
	t.Parallel()
	s := monthlyShopper(t, strings.Replace(monthly, "deadline: 2099-06-18", "order_at: 2020-06-07\ndeadline: 2020-06-18", 1))
	first := s.Costs(16500, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(2, "again", first, "--order-at", "now"), "is before the order time", "again --deadline friday")
	var report struct {
		Request struct {
			OrderAt string `json:"order_at"`
		} `json:"request"`
	}
	if s.Decodes(&report, 0, "again", first, "--deadline", "2099-06-18"); report.Request.OrderAt < "2021" {
		t.Errorf("with a new deadline it is still ordered at %s", report.Request.OrderAt)
	}
}

func TestAgainWhenAProductIsGone(t *testing.T) {
	t.Parallel()
	s := monthlyShopper(t, monthly)
	first := s.Costs(16500, "run", s.Path("r.yaml"))
	s.Save("offers.csv", strings.Replace(monthlyOffers, "B,toner", "B,ink", 1))
	s.Sees(s.Gives(0, "again", first), "B's toner is no longer among the offers for toner.")
	s.Save("offers.csv", strings.ReplaceAll(monthlyOffers, "toner", "ink"))
	s.Sees(s.Gives(2, "again", first), `Leave an item out with --quantity "ITEM=0"`)
	s.Costs(7700, "again", first, "--quantity", "toner=0")
}

func TestAgainKeepsTheCurrencyThatRatesAreIn(t *testing.T) {
	t.Parallel()
	s := monthlyShopper(t, strings.Replace(monthly, "500 USD", "500 EUR", 1)+"rates: {USD: 0.5}\n")
	first := s.Costs(8250, "run", s.Path("r.yaml"))
	s.Costs(8250, "again", first, "--budget", "€400")
	s.Sees(s.Gives(2, "again", first, "--budget", "400 GBP"), "would be wrong for a budget in GBP")
	s.Sees(s.Gives(2, "again", first, "--budget", "lots"), `"lots"`)
}

func TestAgainSendsAServerTodaysList(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", monthlyOffers)
	list := l.SaveIn(dir, "list.txt", "10 paper\n5 pens\n")
	first, _ := l.Rehearse("run", l.SaveIn(dir, "r.yaml", monthly))
	l.SaveIn(dir, "list.txt", "12 paper\n5 pens\n")
	second, _ := l.Rehearse("again", first)
	l.Expect(0, "The quantity went from 10 to 12.", "compare", second)

	fixed, _ := l.Rehearse("again", second, "--quantity", "pens=6")
	if err := os.Remove(list); err != nil {
		t.Fatal(err)
	}
	l.Expect(0, "It still costs $90.20", "again", fixed)
	l.Expect(2, "There is no file", "again", second)
}

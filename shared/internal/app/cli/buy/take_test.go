package buy_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

const (
	workshopOffers = "supplier,item,price,currency,stock,shipping,delivery\n" +
		"A,chip,2.00,USD,62,5,2 days\nA,case,1.00,USD,,,\nB,lamp,30.00,USD,,5,20 days\nC,soap,4.90,USD,,9.99,1 day\n"
	// Its order time has passed, and taking a remedy must leave it as it is.
	workshop = "order_at: 2020-06-08 09:00\ndeadline: 2020-06-12\ntimezone: Europe/Berlin\nstress: 0\ncatalogs: [offers.csv]\n"
)

func TestEveryRemedyLeadsToAPlanThatQualifies(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct{ request, wanted string }{
		"too dear":      {"items: [10 chip, 10 case]\nbudget: 30 USD\n", "budget"},
		"too slow":      {"items: [chip, lamp]\nbudget: 90 USD\nconditions: [{kind: lost_reply, supplier: B}, {kind: throttled, item: lamp}]\n", "drop wait"},
		"slow and dear": {"items: [lamp]\nbudget: 20 USD\n", "budget-and-wait"},
		"too few":       {"items: [2 chip, case]\ntimes: 35\nbudget: 900 USD\n", "fewer"},
		"short of one":  {"items: list.txt\nbudget: 900 USD\n", "fewer"},
		"below minimum": {"items: [soap]\nbudget: 90 USD\nextra_units: false\nsuppliers: {C: {minimum_order: 9}}\n", "extra-units"},
	} {
		t.Run(name, func(t *testing.T) {
			s := clitest.New(t, "offers.csv", workshopOffers, "list.txt", "70 chip\n3 case\nlamp (optional)\n", "r.yaml", tt.request+workshop)
			var report struct {
				Run      string       `json:"run"`
				Remedies []doc.Remedy `json:"remedies"`
			}
			s.Decodes(&report, 1, "run", s.Path("r.yaml"))
			listed := s.Gives(2, "again", report.Run, "--take", "luck")
			s.Sees(listed, append(strings.Fields(tt.wanted), `proposes no change called "luck"`)...)
			for _, remedy := range report.Remedies {
				s.Costs(int64(remedy.Total), "again", report.Run, "--take", remedy.ID)
			}
		})
	}
}

func TestFlagsBeatARemedy(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "offers.csv", workshopOffers, "r.yaml", "items: [10 chip, 10 case]\nbudget: 30 USD\n"+workshop)
	var report struct {
		Run string `json:"run"`
	}
	s.Decodes(&report, 1, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(1, "again", report.Run, "--take", "budget", "--budget", "31"), "The budget went from $30.00 to $31.00.")
	second := s.Costs(3500, "again", report.Run, "--take", "budget")
	s.Sees(s.Gives(2, "again", second, "--take", "budget"), "proposes no change to its request")
}

func TestExtraUnitsCanBeAllowedAfterARunThatQualifies(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "offers.csv", workshopOffers, "r.yaml", "items: [7 soap]\nbudget: 90 USD\nextra_units: false\nsuppliers: {C: {free_shipping_over: 39}}\n"+workshop)
	first := s.Costs(4429, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(0, "again", first, "--take", "extra-units"),
		"It costs $39.20 now, $5.09 less", "It is now 8 × soap from C, in place of 7 × soap from C.", "Extra units are now allowed.")
}

func TestCompareNamesCodesOptionsAndOptionalItems(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "offers.csv", workshopOffers, "r.yaml", "items: [10 chip, lamp (optional)]\nbudget: 90 USD\n"+workshop)
	first := s.Costs(2500, "run", s.Path("r.yaml"))
	s.Save("r.yaml", "items: [10 chip, lamp]\nbudget: 90 USD\n"+workshop+
		"suppliers: {A: {discounts: [{code: TEN, off: 10%}]}, B: {shipping_options: [{name: air, shipping: 12, delivery: 1 day}]}}\n")
	second := s.Costs(6500, "run", s.Path("r.yaml"))
	s.Sees(s.Gives(0, "compare", first, second), "+$30.00 lamp It is no longer optional. It was left out, and is now 1 × lamp from B.", "-$2.00 Discount codes",
		"The code TEN is now used at A.", "B now ships by air, in place of its usual way.", "A now has the code TEN, for 10% off.")

	var back compare.Comparison
	s.Decodes(&back, 0, "compare", second, first)
	if sum := back.Items[0].Difference + back.Discount + back.Shipping + back.Tax; sum != *back.Difference || !strings.Contains(back.Items[0].Why, "It is now left out") {
		t.Errorf("the parts add up to %d of %d, and the lamp is explained by %q", sum, *back.Difference, back.Items[0].Why)
	}
}

func TestARunThatIsTooLargeSaysWhatWouldFit(t *testing.T) {
	t.Parallel()
	local := clitest.New(t)
	remote := clitest.New(t)
	remote.LogIn()
	dir, offers, items := t.TempDir(), "supplier,item,price,shipping,delivery\n", ""
	for i := range 40 {
		items += fmt.Sprintf("{item: part%d, quantity: 1}, ", i)
		for _, supplier := range "ABCDEFGH" {
			offers += fmt.Sprintf("%c,part%d,1.00,0,24h\n", supplier, i)
		}
	}
	local.SaveIn(dir, "offers.csv", offers)
	request := local.SaveIn(dir, "r.yaml", "items: ["+strings.TrimSuffix(items, ", ")+"]\nbudget: 90 USD\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\nplans: [A, B, C, D, E, F, G, H]\nstress: 2\n")
	for _, l := range []*clitest.User{local, remote} {
		l.Expect(2, "--take fewer-plans", "run", request)
		run := regexp.MustCompile(`rehearsal again .*\b([0-9a-z]{16})\b`).FindStringSubmatch(l.Stderr)[1]
		l.Expect(2, `"fixes"`, "show", run, "--json")
		l.Expect(1, "has failed already", "cancel", run)
		l.Expect(2, "It proposes stress-1 and fewer-plans", "again", run, "--take", "luck")
		l.Expect(2, "give 0, 1 or 2", "again", run, "--stress", "3")
		l.Expect(0, "$40.00", "again", run, "--take", "fewer-plans", "--stress", "0")
		if l == local {
			l.Expect(0, "$40.00", "again", run, "--take", "stress-1")
		}
	}
}

func TestARemedyIsTakenOnAServer(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", workshopOffers)
	l.SaveIn(dir, "list.txt", "70 chip\n3 case\n")
	var refused doc.Report
	if err := json.Unmarshal([]byte(l.Expect(1, `"fewer"`, "run", l.SaveIn(dir, "r.yaml", "items: list.txt\nbudget: 900 USD\n"+workshop), "--json")), &refused); err != nil {
		t.Fatal(err)
	}
	l.Expect(2, `proposes no change called "luck"`, "again", refused.Run, "--take", "luck")
	taken, _ := l.Rehearse("again", refused.Run, "--take", "fewer")
	// The list's file still asks for 70, which must not undo the remedy.
	run, plan := l.Rehearse("again", taken)
	l.Expect(0, "It costs $132.00", "accept", run, plan)
}

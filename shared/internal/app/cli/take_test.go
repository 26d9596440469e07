package cli

import (
	"strings"
	"testing"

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
	for name, tt := range map[string]struct{ request, wanted string }{
		"too dear":      {"items: [10 chip, 10 case]\nbudget: 30 USD\n", "budget"},
		"too slow":      {"items: [chip, lamp]\nbudget: 90 USD\nconditions: [{kind: lost_reply, supplier: B}, {kind: throttled, item: lamp}]\n", "drop wait"},
		"slow and dear": {"items: [lamp]\nbudget: 20 USD\n", "budget-and-wait"},
		"too few":       {"items: [2 chip, case]\ntimes: 35\nbudget: 900 USD\n", "fewer"},
		"short of one":  {"items: list.txt\nbudget: 900 USD\n", "fewer"},
		"below minimum": {"items: [soap]\nbudget: 90 USD\nextra_units: false\nsuppliers: {C: {minimum_order: 9}}\n", "extra-units"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShopper(t, "offers.csv", workshopOffers, "list.txt", "70 chip\n3 case\nlamp (optional)\n", "r.yaml", tt.request+workshop)
			var report struct {
				Run      string       `json:"run"`
				Remedies []doc.Remedy `json:"remedies"`
			}
			s.decodes(&report, exitNo, "run", s.path("r.yaml"))
			listed := s.gives(exitUsage, "again", report.Run, "--take", "luck")
			s.sees(listed, append(strings.Fields(tt.wanted), `proposes no change called "luck"`)...)
			for _, remedy := range report.Remedies {
				s.costs(int64(remedy.Total), "again", report.Run, "--take", remedy.ID)
			}
		})
	}
}

func TestFlagsBeatARemedy(t *testing.T) {
	s := newShopper(t, "offers.csv", workshopOffers, "r.yaml", "items: [10 chip, 10 case]\nbudget: 30 USD\n"+workshop)
	var report struct {
		Run string `json:"run"`
	}
	s.decodes(&report, exitNo, "run", s.path("r.yaml"))
	s.sees(s.gives(exitNo, "again", report.Run, "--take", "budget", "--budget", "31"), "The budget went from $30.00 to $31.00.")
	second := s.costs(3500, "again", report.Run, "--take", "budget")
	s.sees(s.gives(exitUsage, "again", second, "--take", "budget"), "proposes no change to its request")
}

func TestExtraUnitsCanBeAllowedAfterARunThatQualifies(t *testing.T) {
	s := newShopper(t, "offers.csv", workshopOffers, "r.yaml", "items: [7 soap]\nbudget: 90 USD\nextra_units: false\nsuppliers: {C: {free_shipping_over: 39}}\n"+workshop)
	first := s.costs(4429, "run", s.path("r.yaml"))
	s.sees(s.gives(exitYes, "again", first, "--take", "extra-units"),
		"It costs $39.20 now, $5.09 less", "It is now 8 × soap from C, in place of 7 × soap from C.", "Extra units are now allowed.")
}

func TestCompareNamesCodesOptionsAndOptionalItems(t *testing.T) {
	s := newShopper(t, "offers.csv", workshopOffers, "r.yaml", "items: [10 chip, lamp (optional)]\nbudget: 90 USD\n"+workshop)
	first := s.costs(2500, "run", s.path("r.yaml"))
	s.save("r.yaml", "items: [10 chip, lamp]\nbudget: 90 USD\n"+workshop+
		"suppliers: {A: {discounts: [{code: TEN, off: 10%}]}, B: {shipping_options: [{name: air, shipping: 12, delivery: 1 day}]}}\n")
	second := s.costs(6500, "run", s.path("r.yaml"))
	s.sees(s.gives(exitYes, "compare", first, second), "+$30.00 lamp It is no longer optional. It was left out, and is now 1 × lamp from B.", "-$2.00 Discount codes",
		"The code TEN is now used at A.", "B now ships by air, in place of its usual way.", "A now has the code TEN, for 10% off.")

	var back compare.Comparison
	s.decodes(&back, exitYes, "compare", second, first)
	if sum := back.Items[0].Difference + back.Discount + back.Shipping + back.Tax; sum != *back.Difference || !strings.Contains(back.Items[0].Why, "It is now left out") {
		t.Errorf("the parts add up to %d of %d, and the lamp is explained by %q", sum, *back.Difference, back.Items[0].Why)
	}
}

package buy_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// evidenceTerms are the words that a shopper should not need. A plan that stops is never to look free either.
var evidenceTerms = regexp.MustCompile(`(?i)\b(cells?|conditions?|required|stress|probes?|disruptions?)\b|\$0\.00 +(nothing|\n)|at (worst|most) \$0\.00`)

func readsPlainly(s *clitest.User, text string) {
	s.Helper()
	if term := evidenceTerms.FindString(strings.ReplaceAll(text, s.Data, "")); term != "" {
		s.Errorf("%q is in:\n%s", term, text)
	}
}

// buyer returns a shopper who orders on Monday for Friday, from a catalog of supplier, item, price and stock.
func buyer(t *testing.T, request, offers string) *clitest.User {
	return clitest.New(t, "r.yaml", "order_at: 2099-01-05 09:00\ndeadline: 2099-01-09\ntimezone: UTC\ncatalogs: [{file: offers.csv, currency: USD}]\n"+request,
		"offers.csv", "supplier,item,price,stock\n"+offers)
}

// rehearses returns the report of the shopper's request, and that report as the terminal shows it.
func rehearses(s *clitest.User, status int) (*doc.Report, string) {
	s.Helper()
	r := new(doc.Report)
	s.Decodes(r, status, "run", s.Path("r.yaml"))
	shown := s.Gives(0, "show", r.Run)
	readsPlainly(s, shown)
	return r, shown
}

// printouts are what a shopper has in hand after accepting a plan.
type printouts struct{ terminal, page, sheet string }

// buys accepts the recommended plan, saves one supplier's sheet and the brief, and verifies the evidence.
func buys(s *clitest.User, r *doc.Report, supplier string) printouts {
	s.Helper()
	terminal := s.Gives(0, "accept", r.Run, *r.Recommended)
	s.Gives(0, "orders", r.Run, "--out", s.Path("orders"))
	s.Gives(0, "brief", r.Run, "--out", s.Path("brief.zip"))
	checked := s.Gives(0, "verify", s.Path("brief.zip"))
	if !strings.Contains(checked, "order sheet") || strings.Contains(checked, "The sentences in") {
		s.Errorf("the check says:\n%s", checked)
	}
	page, _, _ := strings.Cut(s.Gives(0, "brief", r.Run, "--format", "html"), "<script")
	readsPlainly(s, terminal)
	readsPlainly(s, page)
	return printouts{terminal, page, string(buytest.Must(os.ReadFile(s.Path("orders/" + supplier + ".csv"))))}
}

const (
	soapRequest = "items: [{item: soap, quantity: 7}]\nbudget: 100 USD\nsuppliers: {A: {shipping: 9.99, free_shipping_over: 35, delivery: 1 day}}\n"
	soapOffers  = "A,soap,4.90,\n"
)

func TestOneMoreSoap(t *testing.T) {
	t.Parallel()
	s := buyer(t, soapRequest, soapOffers)
	r, shown := rehearses(s, 0)
	const saves = "One more soap saves $5.09, by reaching free shipping at A."
	s.Sees(r.Answer, "$39.20", saves)
	s.Sees(shown, "8 × soap at $4.90 (1 extra). $39.20 (goods $39.20, shipping $0.00, tax not included)")
	if p := r.Plan(*r.Recommended); p.LeftOut == nil || strings.Contains(shown, "price break") {
		t.Errorf("left_out is %#v in:\n%s", p.LeftOut, shown)
	}
	got := buys(s, r, "A")
	s.Sees(got.terminal, saves, "soap (1 extra unit)")
	s.Sees(got.page, saves, "1 extra")
	s.Sees(got.sheet, "order_discount,extra_units,optional", "USD,,,,1,")
}

func TestForbiddenExtraUnitsAreAHintWithItsCommand(t *testing.T) {
	t.Parallel()
	s := buyer(t, soapRequest+"extra_units: false\n", soapOffers)
	r, shown := rehearses(s, 0)
	s.Sees(shown, "$44.29", "One more soap would save $5.09", r.Run+" --take extra-units")
	s.Costs(3920, "again", r.Run, "--take", "extra-units")
}

func TestACodeFromTheAnswerToTheSheet(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent]\nbudget: 200 USD\nsuppliers: {A: {shipping: 10, tax: 5%, delivery: 1 day, discounts: [{code: '<b>SAVE', off: 20%, over: 50}]}}\n", "A,tent,100,\n")
	r, shown := rehearses(s, 0)
	const sum = "oods $100.00, less $20.00 with code <b>SAVE, shipping $10.00, tax $4.50"
	s.Sees(shown, "$94.50, arriving Tuesday 9:02 AM. Use code <b>SAVE at A.", sum, "If A refuses code <b>SAVE, order again from A (without the code)")
	s.Sees(s.Gives(0, "show", r.Run, *r.Recommended, conditionOf(t, r, doc.CodeRefused)),
		"A refuses the discount code, and the buyer orders without it", "for $115.50", "1 × tent, with code <b>SAVE", "without its discount code it costs $115.50")
	got := buys(s, r, "A")
	s.Sees(got.terminal, sum)
	s.Sees(got.page, strings.ReplaceAll(sum, "<b>", "&lt;b&gt;"))
	s.Sees(got.sheet, "10.00,4.50,94.50,", ",<b>SAVE,20.00,")
}

func TestAnUnusedCodeIsExplained(t *testing.T) {
	t.Parallel()
	for terms, says := range map[string]string{
		"discounts: [{code: BIG, off: 10%, over: 90}, {code: SAVE, off: 10%, over: 50}]": "Code SAVE needs $15.70 more in goods at A, so it is not used.",
		"discounts: [{code: SAVE, off: 1%}], free_shipping_over: 34.30":                  "Code SAVE would not lower the total at A.",
	} {
		t.Run(says, func(t *testing.T) {
			s := buyer(t, "items: [7 soap]\nbudget: 100 USD\nsuppliers: {A: {shipping: 9, delivery: 1 day, "+terms+"}}\n", soapOffers)
			r, _ := rehearses(s, 0)
			s.Sees(r.Answer, says)
		})
	}
}

func TestAFallbackSaysWhenItDropsAnExtraUnit(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [7 soap]\nbudget: 100 USD\nsuppliers: {A: {shipping: 0, delivery: 1 day, discounts: [{code: HALF, off: 50%, over: 35}]}}\n", soapOffers)
	_, shown := rehearses(s, 0)
	s.Sees(shown, "If A refuses code HALF, order again from A (without the code, 7 × soap in place of 8).")
}

func TestPlansFromTheSameSuppliersAreNamedByHowTheyShip(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent, mat]\nbudget: 200 USD\nsuppliers: {B: {shipping: 0, delivery: 1 day}, "+
		"A: {shipping: 5, delivery: 3 days, shipping_options: [{name: express, shipping: 25, delivery: 1 day}]}}\n", "A,tent,100,\nB,mat,10,\n")
	r, _ := rehearses(s, 0)
	if cheapest, fastest := r.Plan("cheapest").Name, r.Plan("fastest").Name; strings.Contains(cheapest, "express") || !strings.Contains(fastest, "A (express shipping)") {
		t.Errorf("the plans are named %q and %q", cheapest, fastest)
	}
}

func TestASecondResortSaysWhichFallbackComesFirst(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent, mat (optional)]\nbudget: 200 USD\nsuppliers: {default: {shipping: 1, delivery: 1 day}}\n", "A,tent,100,\nB,mat,10,\nC,mat,11,\n")
	_, shown := rehearses(s, 0)
	s.Sees(shown, "1. If B has no mat, raises its price or declines, buy mat from C.", "or declines, and fallback 1 cannot be used, go on without mat.")
}

// conditionOf returns the ID of a stress condition of some kind.
func conditionOf(t *testing.T, r *doc.Report, kind doc.Mishap) string {
	t.Helper()
	groups := r.Plan(*r.Recommended).Groups
	n := slices.IndexFunc(groups, func(g doc.Group) bool { return strings.HasPrefix(g.ID, string(kind)) })
	if n < 0 {
		t.Fatalf("no condition is of the kind %s", kind)
	}
	return groups[n].Example.Condition
}

func TestExpressIsChosenWhenTheUsualWayIsLate(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent]\nbudget: 200 USD\nsuppliers: {default: {shipping: 5, delivery: 9 days, shipping_options: [{name: express, shipping: 25, delivery: 1 day}]}}\n", "A,tent,100,\nB,tent,110,\n")
	r, shown := rehearses(s, 0)
	s.Sees(shown, "$125.00, arriving Tuesday 9:02 AM. Choose express shipping at A.", "buy tent from B (paying for express shipping)")
	got := buys(s, r, "A")
	s.Sees(got.terminal, "Goods $100.00, express shipping $25.00")
	s.Sees(got.page, "Goods $100.00, express shipping $25.00", "Goods $110.00, express shipping $25.00")
	s.Sees(got.sheet, "USD,express,")
}

func TestOptionalItemsAreBoughtAsFarAsTheyFit(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent, {item: mat, optional: true}, {item: stove, optional: true}, {item: kayak, optional: true}, {item: pump, optional: true}]\n"+
		"budget: 150 USD\nsuppliers: {default: {shipping: 0, delivery: 1 day}}\n", "A,tent,100,\nB,mat,30,\nA,stove,40,\nA,pump,5,0\n")
	r, shown := rehearses(s, 0)
	p := r.Plan(*r.Recommended)
	if !slices.Equal(p.LeftOut, []string{"stove", "kayak", "pump"}) || p.Quoted != 13000 {
		t.Fatalf("it leaves out %q, and costs %d", p.LeftOut, p.Quoted)
	}
	reasons := []string{"stove: with it, the plan would be $20.00 over budget", "kayak: no supplier", "pump: too little of it is in stock"}
	s.Sees(shown, append(reasons, "It leaves out stove, kayak and pump.", "All that is not optional still arrives", "go on without mat.")...)
	got := buys(s, r, "B")
	s.Sees(got.terminal, append(reasons, "mat (optional)")...)
	s.Sees(got.page, reasons...)
	s.Sees(got.sheet, ",yes")
	n := 1 + slices.IndexFunc(p.FallbackFacts, func(f doc.FallbackReport) bool { return len(f.Add) == 0 })
	s.Sees(s.Gives(0, "orders", r.Run, "--fallback", strconv.Itoa(n), "--out", s.Path("orders")), "orders nothing", "goes without mat")
}

func TestAnOrderIsCutDownWhenItsOptionalItemSellsOut(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [tent, {item: stove, optional: true}]\nbudget: 150 USD\nconditions: [{id: gone, kind: stock_out, supplier: A, item: stove}]\n"+
		"suppliers: {A: {shipping: 0, delivery: 1 day}}\n", "A,tent,100,\nA,stove,40,\n")
	r, _ := rehearses(s, 0)
	s.Sees(s.Gives(0, "show", r.Run, *r.Recommended, "gone"), "A runs out of stove, and the buyer cuts that order down; everything but stove arrives", "for $100.00.")
}

func TestAPlanOverBudgetShowsItsCostAndARemedyLeadsToAPurchase(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [desk, lamp]\nbudget: 800 USD\nsuppliers: {A: {shipping: 10, delivery: 1 day}}\n", "A,desk,760,\nA,lamp,40,\n")
	r, shown := rehearses(s, 1)
	s.Sees(shown, "$810.00 cannot be bought", "- $10.00 over budget")
	if len(r.Remedies) < 2 || strings.Contains(shown, "$0.00") {
		t.Fatalf("with %d remedies, it shows:\n%s", len(r.Remedies), shown)
	}
	for i, remedy := range r.Remedies {
		s.Sees(shown, strconv.Itoa(i+1)+". "+remedy.Says+" rehearsal again --data "+term.Quote(s.Data)+" "+r.Run+" --take "+remedy.ID)
		s.Costs(int64(remedy.Total), "again", r.Run, "--take", remedy.ID)
	}
	s.Sees(s.Gives(1, "accept", r.Run, r.Plans[0].ID), "It is $10.00 over budget.", "Take one of the changes")
	raised := new(doc.Report)
	s.Decodes(raised, 0, "again", r.Run, "--take", "budget")
	s.Sees(buys(s, raised, "A").sheet, "10.00,,810.00,")
}

func TestAPlanOverBudgetAlsoNamesWhatIsShort(t *testing.T) {
	t.Parallel()
	s := buyer(t, "items: [35 board]\nbudget: 100 USD\nsuppliers: {A: {shipping: 0, delivery: 1 day}}\n", "A,board,10,31\n")
	_, shown := rehearses(s, 1)
	s.Sees(shown, "A, at $350.00, is $250.00 over budget and needs more of board than A has in stock.")
}

// Two of this example's fallbacks differ only in which fallback they follow. A reader
// that drops repeated sentences lists fewer than it counts unless their words differ too.
func TestTheCountOfFallbacksAgreesWithEveryList(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	r := new(doc.Report)
	s.Decodes(r, 0, "demo", "electronics")
	p := r.Plan(*r.Recommended)
	if distinct := slices.Compact(slices.Sorted(slices.Values(p.Fallbacks))); len(distinct) != len(p.FallbackFacts) || len(distinct) < 7 {
		t.Fatalf("%d fallbacks have %d different sentences", len(p.FallbackFacts), len(distinct))
	}
	shown := s.Gives(0, "show", r.Run)
	readsPlainly(s, shown)
	got := buys(s, r, p.Orders[0].Supplier)
	for view, text := range map[string]string{"report": shown, "brief": got.terminal, "printed brief": got.page} {
		s.Sees(text, "If something goes wrong: "+words.Count(len(p.FallbackFacts), "fallback"))
		listed := len(regexp.MustCompile(`(?m)(^  \d+\. |<summary>)If `).FindAllString(text, -1))
		if more := regexp.MustCompile(`and (\d+) more; see them`).FindStringSubmatch(text); more != nil {
			listed += buytest.Must(strconv.Atoi(more[1]))
		}
		if listed != len(p.FallbackFacts) {
			t.Errorf("the %s accounts for %d of %d fallbacks", view, listed, len(p.FallbackFacts))
		}
	}
}

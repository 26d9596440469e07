package buy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
)

// Only B sells chairs in these offers.
const (
	soleOffers = "A,dock,200,\nB,chair,300,\nC,lamp,40,\n"
	sixChairs  = `{"kind": "stock_out", "supplier": "B", "left": 6}`
)

func (o *office) offersSteps(run string, want ...standing.Action) {
	o.Helper()
	var got []standing.Action
	for _, step := range o.standingOf(run).Next {
		got = append(got, step.Action)
	}
	if !slices.Equal(got, want) {
		o.Errorf("the steps are %q, want %q", got, want)
	}
}

func (o *office) stands(run string, state standing.State, says ...string) {
	o.Helper()
	s := o.standingOf(run)
	if s.State != state {
		o.Errorf("it is %s, want %s: %s", s.State, state, s.Says)
	}
	o.Sees(s.Says, says...)
}

func TestAStockOutIsBoughtAsFarAsItGoesAndThenGivenUp(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, soleOffers)
	first, _ := o.strands(sixChairs)
	six := o.accepted(o.Costs(1800_00, "again", first, "--rest", "--quantity", "chair=6"))
	o.Gives(0, "apply", six)
	o.stands(first, standing.PartBought, "from A and B. $3,800.00 is paid so far ($2,000.00 of it by this run). Still missing: 4 × chair.")
	o.stands(six, standing.Bought, "The whole purchase has paid $3,800.00. Still missing: 4 × chair.")

	none, _, warnings := o.rehearsesRest(1, "again", first, "--rest")
	o.Sees(warnings, "B's chair counts as sold out")
	o.stands(none, standing.NoPlan, "$3,800.00", "4 × chair")
	o.offersSteps(none, standing.Change, standing.GiveUp)

	o.Sees(o.Gives(0, "give-up", none), "chose to do without 4 × chair", "given up at")
	o.stands(first, standing.Closed, "for $3,800.00", "chose to do without 4 × chair")
	o.offersSteps(first, standing.Receipts, standing.Rest)
	o.Sees(o.Gives(1, "apply", o.accepted(o.Costs(5000_00, "run", o.Path("r.yaml")))), "--buy-again")

	o.stocks(officeOffers)
	o.Gives(0, "settle", o.accepted(o.Costs(1920_00, "again", first, "--rest")), "C", "--paid", "--amount", "1920")
	o.stands(first, standing.Bought, "The whole purchase has paid $5,720.00.")
	receipts := o.Gives(0, "receipts", first)
	o.Sees(receipts, "This run", "with its other runs")
	if head, _, _ := strings.Cut(receipts, "Plan "); !strings.Contains(head, "$5,720.00") || strings.Contains(receipts, "not complete") {
		t.Errorf("the receipts are:\n%s", receipts)
	}
	o.Sees(o.Gives(1, "give-up", first), "Nothing is missing")
}

func TestARestIsStaleOnceAShopShowsThatItsStockIsGone(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, soleOffers)
	first, _ := o.strands(sixChairs)
	open := o.Costs(1800_00, "again", first, "--rest", "--quantity", "chair=6")
	accepted := o.accepted(o.Costs(1800_00, "again", open))
	tried := o.accepted(o.Costs(1800_00, "again", open))
	o.opens(`{"kind": "stock_out", "supplier": "B"}`)
	o.Gives(1, "apply", tried)
	o.stands(open, standing.Stale, "B has shown less stock")
	o.Sees(o.Gives(1, "accept", open, o.standingOf(open).Plan), "B has shown less of chair")
	o.Sees(o.Gives(1, "apply", accepted), "B has shown less of chair")
	o.offersSteps(first, standing.Rest, standing.GiveUp, standing.Receipts)
}

func TestASupplierThatAloneSellsAnItemIsWarnedOfAndNeverLeftOut(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, soleOffers)
	first, printed := o.strands(`{"kind": "payment_declined", "supplier": "B"}`)
	rest, _, warnings := o.rehearsesRest(0, "again", first, "--rest")
	beside := strings.Join(o.standingOf(rest).Warnings, " ")
	o.Sees(beside, "B declined a payment")
	if said := printed + warnings; strings.Contains(said, "--without") || strings.Contains(beside, "without") {
		t.Errorf("it is advised:\n%s\n%s", said, beside)
	}
}

func TestGivingUpOnAServerStopsOpenRestsAndLapsesWhenMoreIsMissing(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", "supplier,item,price,stock\n"+soleOffers)
	first, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml",
		officeRequest+"deadline: 2099-01-09\nstress: 0\ncatalogs: [{file: offers.csv, currency: USD}]\nsuppliers: {default: {shipping: 0, delivery: 1 day}}\n"))
	l.Expect(2, "has not been applied", "give-up", first)
	l.Expect(0, "accepted plan", "accept", first, plan)
	l.Expect(0, "$2,000.00", "settle", first, "A", "--paid", "--amount", "2000")
	l.Expect(1, "Settle that order first", "give-up", first)
	l.Expect(0, "rehearsal give-up", "settle", first, "B", "--not-paid")
	rest, plan := l.Rehearse("again", first, "--rest")
	for range 2 {
		l.Expect(0, "Closed without the rest", "give-up", first)
	}
	l.Expect(1, "has been given up", "accept", rest, plan)
	l.Expect(0, "Still missing: 10 × dock and 10 × chair", "settle", first, "A", "--not-paid")
}

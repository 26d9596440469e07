package buy_test

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// rehearsesRest gives a command that rehearses, and returns its run with the snapshot and what the report warns of.
func (o *office) rehearsesRest(status int, args ...string) (run string, s *doc.Snapshot, warnings string) {
	o.Helper()
	var r doc.Report
	out := o.TempDir() + "/evidence"
	o.Decodes(&r, status, append(args, "--out", out)...)
	return r.Run, buytest.Must(doc.ReadSnapshot(buytest.Must(os.ReadFile(out + "/snapshot.json")))), strings.Join(r.Warnings, "\n")
}

func (o *office) asksFor(s *doc.Snapshot, want ...string) {
	o.Helper()
	got := []string{s.Currency.Format(s.Request.Budget)}
	for _, item := range s.Request.Items {
		got = append(got, words.Number(item.Quantity)+" "+item.Name+map[bool]string{true: "?"}[item.Optional])
	}
	if !slices.Equal(got, want) {
		o.Errorf("the request is %q, want %q", got, want)
	}
}

func TestTheRestIsWhatIsMissingAtTheShopsPrice(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "items: list.csv\nbudget: 6000 USD\nconditions: [lost_reply, {kind: lost_request, supplier: A}, {kind: lost_request, item: dock}]\n", officeOffers,
		"list.csv", "item,quantity\ndock,10\nchair,10\n")
	first, _ := o.strands(dearerChairs)
	o.Save("list.csv", "item,quantity\ndock,50\n")
	rest, s, warnings := o.rehearsesRest(0, "again", first, "--rest")
	o.asksFor(s, "$4,000.00", "10 chair")
	o.Sees(warnings, "rest of run "+first, "Already bought, for $2,000.00, and not ordered again: 10 × dock", "B's chair is priced at $360.00, as the shop showed it. Its catalog says $300.00")
	if len(s.Request.Conditions) != 1 || o.standingOf(rest).RestOf != first || !slices.Equal(o.standingOf(first).Rests, []string{rest}) {
		t.Errorf("the conditions are %v, and the runs stand %+v and %+v", s.Request.Conditions, o.standingOf(first), o.standingOf(rest))
	}
	o.Sees(o.Gives(1, "apply", rest), "no plan has been accepted")

	again, s, _ := o.rehearsesRest(0, "again", rest)
	o.asksFor(s, "$4,000.00", "10 chair")
	o.Sees(o.Gives(0, "apply", o.accepted(again)), "$3,600.00")
	o.hasPaid(wholeOffice, 5600_00)
	o.Gives(0, "brief", again, "--out", o.Path("rest.zip"))
	o.Gives(0, "verify", o.Path("rest.zip"))
	o.Sees(o.Gives(1, "accept", rest, o.standingOf(rest).Plan), "Nothing is missing")
	o.Sees(o.Gives(1, "again", again), "Nothing is missing")
}

func TestACatalogThatChangesBeatsWhatTheShopShowed(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, _ := o.strands(dearerChairs)
	rest := o.Costs(3600_00, "again", first, "--rest")
	o.stocks(strings.Replace(officeOffers, "300", "380", 1))
	o.Sees(o.Gives(1, "accept", rest, o.standingOf(rest).Plan), "from $360.00 to $380.00")
	o.Costs(3800_00, "again", rest)
}

func TestTwoRestsAppliedAtOncePayOnce(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, _ := o.strands(dearerChairs)
	rests := []string{o.accepted(o.Costs(3600_00, "again", first, "--rest")), o.accepted(o.Costs(4800_00, "again", first, "--rest", "--without", "b", "--budget", "5000"))}
	printed := make([]strings.Builder, len(rests))
	var both sync.WaitGroup
	for i, rest := range rests {
		both.Go(func() {
			o.Main("", &printed[i], &printed[i], "apply", rest, "--buy-again", "--json")
		})
	}
	both.Wait()
	if strings.Contains(printed[0].String(), "nothing_missing") {
		o.hasPaid(wholeOffice, 6800_00)
	} else {
		o.Sees(printed[1].String(), "nothing_missing")
		o.hasPaid(wholeOffice, 5600_00)
	}
}

func TestARestOfARest(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "items: [10 dock, 10 chair, 9 lamp]\nbudget: 7000 USD\n", "supplier,item,price,pack\nA,dock,200,1\nB,chair,300,1\nC,lamp,40,4\n")
	first, _ := o.strands(dearerChairs, `{"kind": "payment_declined", "supplier": "C"}`)
	second, s, _ := o.rehearsesRest(0, "again", first, "--rest")
	o.asksFor(s, "$5,000.00", "10 chair", "9 lamp")
	o.Gives(1, "apply", o.accepted(second))
	third, s, warnings := o.rehearsesRest(0, "again", second, "--rest")
	o.asksFor(s, "$1,400.00", "9 lamp")
	o.Sees(warnings, "rest of run "+first, "for $5,600.00", "10 × dock and 10 × chair")
	o.Gives(0, "settle", o.accepted(third), "C", "--paid", "--amount", "120")
	o.hasPaid(wholeOffice, 5600_00)
	if state := o.standingOf(first).State; state != standing.Bought {
		t.Errorf("the first is %s", state)
	}
}

func TestARestOfSomeOfAnItem(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "items: [20 pen]\nbudget: 100 USD\n", "supplier,item,price,pack,stock\nA,pen,6,6,2\nB,pen,2,1,8\nC,ink,1,1,\n")
	first, _ := o.strands(`{"kind": "price_rise", "supplier": "B", "to": 3}`)
	rest, s, _ := o.rehearsesRest(0, "again", first, "--rest", "--without", "A")
	o.asksFor(s, "$88.00", "8 pen")
	o.Gives(0, "apply", o.accepted(rest))
	o.hasPaid(map[string]int64{"pen": 2 + 8}, 36_00)
}

func TestARestKnowsTheStockThatTheShopShowed(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, _ := o.strands(`{"kind": "stock_out", "supplier": "B", "left": 6}`)
	rest, _, warnings := o.rehearsesRest(0, "again", first, "--rest")
	o.Sees(warnings, "B has only 6 of chair")
	o.Gives(0, "apply", o.accepted(rest))
	o.hasPaid(wholeOffice, 5720_00)
}

func TestOptionalItemsStayOptionalAndThoseLeftOutStayOut(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "items: [10 dock, 10 chair, {item: mat, optional: true}, {item: sofa, optional: true}]\nbudget: 6000 USD\n", officeOffers+"B,mat,20,\nC,sofa,5000,\n")
	first, _ := o.strands(`{"kind": "payment_declined", "supplier": "B"}`)
	_, s, warnings := o.rehearsesRest(0, "again", first, "--rest")
	o.asksFor(s, "$4,000.00", "10 chair", "1 mat?")
	o.Sees(warnings, "B declined a payment", `--without "B"`)
}

func TestACodeThatWasUsedOrRefusedIsLeftOut(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest+"suppliers: {A: {ucp: SHOP/A, discounts: [{code: ONCE, off: 5%}]}, B: {ucp: SHOP/B, discounts: [{code: OLD, off: 30%}]}, default: {shipping: 0, delivery: 1 day}}\n",
		"A,dock,200,\nA,chair,900,\nB,chair,500,\n")
	first, _ := o.strands(`{"kind": "code_refused", "supplier": "B"}`)
	rest, _, warnings := o.rehearsesRest(0, "again", first, "--rest", "--budget", "5000")
	o.Sees(warnings, "A's code ONCE is left out, since an earlier order has used it", "B's code OLD is left out, since the shop refused it", "may cost $6,900.00, above the $6,000.00")
	o.Gives(0, "apply", o.accepted(rest))
	o.hasPaid(wholeOffice, 6900_00)
}

func TestThePurchaseThatBoughtNothingHasARestAndIsThenGuarded(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "items: [10 chair]\nbudget: 4000 USD\nplans: [B]\n", officeOffers)
	first, _ := o.strands(dearerChairs)
	rest, s, warnings := o.rehearsesRest(0, "again", first, "--rest")
	o.asksFor(s, "$4,000.00", "10 chair")
	o.Sees(warnings, "has bought nothing so far")
	o.Gives(0, "apply", o.accepted(rest))
	o.Sees(o.Gives(1, "apply", o.accepted(o.Costs(3000_00, "run", o.Path("r.yaml")))), "Run "+rest+" has already been applied", "--buy-again")
	o.hasPaid(map[string]int64{"chair": 10}, 3600_00)
}

func TestARepeatOfAPartBoughtRunPointsToItsRest(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first, _ := o.strands(dearerChairs)
	var repeats []string
	for _, args := range [][]string{{"again", first}, {"run", o.Path("r.yaml")}, {"again", first, "--quantity", "chair=12"}} {
		run, _, warnings := o.rehearsesRest(0, args...)
		o.Sees(warnings, "Run "+first+" is partly bought, and this run would pay again for what it has: 10 × dock")
		refused := o.Gives(1, "apply", o.accepted(run), "--json")
		o.Sees(refused, "already_applied", "rehearsal again "+first+" --rest")
		if next := o.standingOf(run).Next[0]; strings.Contains(refused, "buy-again") || next.Action == standing.Apply || next.Action == standing.OrderByHand {
			t.Errorf("%q is told %s, and to %s", args, refused, next.Action)
		}
		repeats = append(repeats, run)
	}
	o.Gives(0, "apply", o.accepted(o.Costs(3600_00, "again", first, "--rest")))
	for _, run := range repeats {
		o.Sees(o.Gives(1, "apply", run), "has already been applied", "--buy-again")
	}
	o.hasPaid(wholeOffice, 5600_00)
}

func TestARestIsRefusedOnceItsItemsAreBoughtAnotherWay(t *testing.T) {
	t.Parallel()
	for name, buy := range map[string]func(o *office, first string){
		"by hand": func(o *office, first string) {
			o.byHand["chair"] = 10
			o.Gives(0, "settle", first, "B", "--paid", "--amount", "3000")
			o.hasPaid(wholeOffice, 2000_00)
		},
		"by a changed run": func(o *office, first string) {
			run, _ := o.Rehearse("again", first, "--quantity", "dock=0", "--quantity", "chair=9")
			o.Gives(0, "settle", o.accepted(run), "B", "--paid", "--amount", "2700")
		},
		"by an unrelated run": func(o *office, _ string) {
			o.Save("own.yaml", strings.Replace(string(buytest.Must(os.ReadFile(o.Path("r.yaml")))), "{item: dock, quantity: 10}, ", "", 1))
			run, _ := o.Rehearse("run", o.Path("own.yaml"))
			o.Gives(0, "settle", o.accepted(run), "B", "--paid", "--amount", "3000")
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, officeRequest, officeOffers)
			first, _ := o.strands(dearerChairs)
			rest := o.accepted(o.Costs(3600_00, "again", first, "--rest"))
			buy(o, first)
			o.Sees(o.Gives(1, "apply", rest, "--buy-again", "--json"), "nothing_missing")
			if payments := o.box.Ledger().Payments; len(payments) != 1 || o.standingOf(rest).State != standing.Stale {
				t.Errorf("the payments are %v, and the rest is %s", payments, o.standingOf(rest).State)
			}
		})
	}
}

func TestAnEarlierPurchaseOfTheSameChairsDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	o.Save("own.yaml", strings.Replace(string(buytest.Must(os.ReadFile(o.Path("r.yaml")))), "{item: dock, quantity: 10}, ", "", 1))
	o.Gives(0, "settle", o.accepted(o.Costs(3000_00, "run", o.Path("own.yaml"))), "B", "--paid", "--amount", "3000")
	first, printed := o.strands(dearerChairs)
	o.follows(first, printed)
	o.hasPaid(wholeOffice, 5600_00)
}

func TestARestThatIsBoughtByHandCompletesItsFamily(t *testing.T) {
	t.Parallel()
	o := newOffice(t, chairsByHand, officeOffers)
	first, _ := o.strands()
	o.Gives(0, "settle", first, "B", "--not-paid")
	rest := o.accepted(o.Costs(3000_00, "again", first, "--rest"))
	o.Gives(0, "settle", rest, "B", "--paid", "--amount", "3000")
	if state := o.standingOf(first).State; state != standing.Bought {
		t.Errorf("the first is %s", state)
	}
	o.Gives(0, "settle", rest, "B", "--not-paid")
	o.Costs(3000_00, "again", first, "--rest")
}

func TestWhatCannotBeARestIsRefusedWithItsRemedy(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest+"suppliers: {default: {shipping: 0, delivery: 1 day}}\n", officeOffers)
	first := o.opens()
	o.Sees(o.Gives(2, "again", first, "--rest"), "has not been applied")
	o.Sees(o.Gives(2, "again", first, "--without", "B"), "only of a rest")
	o.Gives(0, "settle", o.accepted(first), "A", "--paid", "--amount", "6000", "--confirm")
	o.Gives(0, "settle", first, "B", "--not-paid")
	o.Sees(o.Gives(2, "again", first, "--rest"), "No money is left", "--rest --budget AMOUNT")
	for says, flags := range map[string][]string{
		`No catalog has a supplier named "Z"`:   {"--without", "Z"},
		`Without B and C, nobody sells "chair"`: {"--without", "B", "--without", "C"},
		"lacks only 10 of chair":                {"--quantity", "chair=11"},
		`"dock" is not an item`:                 {"--quantity", "dock=1"},
		"again --rest --deadline friday":        {"--deadline", "2020-01-01"},
	} {
		o.Sees(o.Gives(2, slices.Concat([]string{"again", first, "--rest", "--budget", "9000"}, flags)...), says)
	}
}

func TestTheRestOnAServerNeedsNoListFile(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", "supplier,item,price,stock\n"+officeOffers)
	list := l.SaveIn(dir, "list.csv", "item,quantity\ndock,10\nchair,10\n")
	first, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml",
		"items: list.csv\nbudget: 7000 USD\ndeadline: 2099-01-09\nstress: 0\ncatalogs: [{file: offers.csv, currency: USD}]\nsuppliers: {default: {shipping: 0, delivery: 1 day}}\n"))
	l.Expect(0, "accepted plan", "accept", first, plan)
	l.Expect(0, "$2,000.00", "settle", first, "A", "--paid", "--amount", "2000")
	l.Expect(0, "--rest", "settle", first, "B", "--not-paid")
	if err := os.Remove(list); err != nil {
		t.Fatal(err)
	}
	rest, _ := l.Rehearse("again", first, "--rest", "--without", "B")
	again, plan := l.Rehearse("again", rest)
	l.Expect(0, "It costs $4,800.00", "accept", again, plan)
	l.Expect(0, "$4,800.00", "settle", again, "C", "--paid", "--amount", "4800")
	l.Expect(1, "Nothing is missing", "again", first, "--rest")
}

func TestTheRestsOfAPurchaseAndOfARunMadeFromItDoNotBothBuy(t *testing.T) {
	t.Parallel()
	for bought, paid := range map[int64]money.Amount{10: 5600_00, 9: 5240_00} {
		t.Run(words.Number(bought), func(t *testing.T) {
			o := newOffice(t, officeRequest, officeOffers)
			first, _ := o.strands(dearerChairs)
			changed, _ := o.Rehearse("again", first, "--quantity", "dock=0", "--quantity", "chair=9", "--budget", "3500")
			o.Gives(1, "apply", o.accepted(changed))
			rests := map[int64]string{10: o.accepted(o.Costs(3600_00, "again", first, "--rest")), 9: o.accepted(o.Costs(3240_00, "again", changed, "--rest"))}
			o.Gives(0, "apply", rests[bought])
			o.Sees(o.Gives(1, "apply", rests[19-bought], "--json"), "nothing_missing")
			o.hasPaid(map[string]int64{"dock": 10, "chair": bought}, paid)
		})
	}
}

func TestARestKeepsOnlyATitleThatSomebodyChose(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{"dock, chair": "", "New office": "New office"} {
		o := newOffice(t, "title: "+given+"\n"+officeRequest, officeOffers)
		first, _ := o.strands(dearerChairs)
		if _, s, _ := o.rehearsesRest(0, "again", first, "--rest"); s.Request.Title != want {
			t.Errorf("the rest of %q is called %q", given, s.Request.Title)
		}
	}
}

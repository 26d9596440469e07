package standing

import (
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

var noon = time.Date(2027, time.June, 9, 12, 0, 0, 0, time.UTC)

// open returns the facts of a fresh run with two plans, as its owner sees it.
func open() *Facts {
	expires, friday := noon.Add(time.Hour), noon.Add(48*time.Hour)
	return &Facts{
		Run: "r", Now: noon, Complete: true, Currency: money.Currency{Code: "USD", Digits: 2}, Recommended: "A", Expires: expires,
		Plans: []Plan{{"A", "A", 14900, friday, expires}, {"B", "B", 17900, friday, expires}},
		May:   May{Rehearse: true, Cancel: true, Withdraw: true, Sign: []string{"A", "B"}, Apply: true, Settle: true},
	}
}

func accept(f *Facts) {
	f.Decision = &decision.Decision{Outcome: decision.Accepted, Subject: "B", Name: "Ann"}
}

// finish gives a run a purchase with an order for each outcome.
func finish(f *Facts, paid money.Amount, outcomes ...doc.State) {
	accept(f)
	f.Purchase, f.Family.Missing = &Purchase{Finished: true, Paid: paid}, true
	for i, outcome := range outcomes {
		f.Purchase.Orders = append(f.Purchase.Orders, Order{ID: doc.OrderID("o" + words.Number(i+1)), Supplier: "Shop " + words.Number(i+1), Outcome: outcome})
	}
}

var cases = map[string]struct {
	change func(*Facts)
	state  State
	// says is in the sentences or the warnings, and next is every command.
	says, next string
}{
	"running":    {func(f *Facts) { f.Running = true }, Running, "being rehearsed", "show r; cancel r"},
	"cancelled":  {func(f *Facts) { f.Failure = refusal.New(refusal.Cancelled, "Ann cancelled it.") }, Cancelled, "Ann", "again r"},
	"incomplete": {func(f *Facts) { f.Complete = false }, Incomplete, "verified", "again r"},
	"too large": {func(f *Facts) {
		f.Failure = &refusal.Error{Code: refusal.LimitExceeded, Message: "Too large.", Fixes: []refusal.Fix{{ID: "less-stress"}}}
	}, Failed, "Too large", "again --take less-stress r"},
	"too large, with no fix":             {func(f *Facts) { f.Failure = refusal.New(refusal.LimitExceeded, "Too large.") }, Failed, "Too large", "show r"},
	"no plan":                            {func(f *Facts) { f.Recommended, f.Plans, f.Remedies = "", nil, []Remedy{{ID: "budget"}} }, NoPlan, "No plan", "again --take budget r; again r"},
	"open":                               {func(*Facts) {}, Open, "A ($149.00)", "accept r A; ask r A"},
	"open, with a split plan":            {func(f *Facts) { f.Plans[0].Name = "A and B" }, Open, "The plan to buy from A and B ($149.00) is", "accept r A; ask r A"},
	"open, to somebody who may not sign": {func(f *Facts) { f.May.Sign = nil }, Open, "", "ask r A"},
	"a plan whose name is a flag": {func(f *Facts) {
		f.Recommended, f.Plans[0].ID, f.May = "-it's", "-it's", May{Sign: []string{"-it's"}}
	}, Open, "", `accept -- r '-it'\''s'`},
	"the time to order has ended":       {func(f *Facts) { f.Plans[0].OrderBy = noon.Add(-time.Hour) }, Open, "The time to order plan A ended Wednesday, June 9, 2027, 11:00 AM", "accept r A; ask r A"},
	"the order time has passed":         {func(f *Facts) { f.OrderAt = noon.Add(-time.Hour) }, Open, "which has passed", "accept r A; ask r A"},
	"only the recommended plan expired": {func(f *Facts) { f.Plans[0].ExpiresAt = noon }, Open, "Plan A has expired", "accept r B; ask r B"},
	"every plan expired before the run": {func(f *Facts) { f.Plans[0].ExpiresAt, f.Plans[1].ExpiresAt = noon, noon }, Expired, "expired", "again r"},
	"asked for another plan":            {func(f *Facts) { f.Request = &Request{Plan: "B", Stands: true} }, Awaiting, "B ($179.00)", "accept r B; approvals r; withdraw r"},
	"withdrawn":                         {func(f *Facts) { f.Request = &Request{Plan: "B", Withdrawn: true, EndedBy: "Ann"} }, Withdrawn, "Ann withdrew", "ask r B; again r"},
	"replaced":                          {func(f *Facts) { f.Request = &Request{ReplacedBy: "new"} }, Replaced, "Run new", "show new"},
	"stale":                             {func(f *Facts) { f.Request = &Request{Stale: true} }, Stale, "offers have changed", "again r"},
	"declined":                          {func(f *Facts) { f.Decision = &decision.Decision{Outcome: decision.Declined, Name: "Ann"} }, Declined, "Ann declined", "again r"},
	"accepted, and not recommended":     {accept, Accepted, "B ($179.00)", "apply r; orders --out orders r"},
	"accepted where applying is off":    {func(f *Facts) { accept(f); f.May.Apply = false }, Accepted, "", "orders --out orders r"},
	"an expired brief":                  {func(f *Facts) { accept(f); f.Now = f.Expires }, BriefExpired, "has expired", "again r"},
	"revoked":                           {func(f *Facts) { accept(f); f.Revoked = &decision.Approval{Name: "Ann", RevokedBy: "Bo"} }, Revoked, "must not be bought", "again r"},
	"a repeat of a part":                {func(f *Facts) { accept(f); f.Repeats = Repeat{Run: "old", Missing: true} }, Accepted, "a second time", "again --rest old; show old"},
	"a repeat of a whole": {func(f *Facts) { accept(f); f.Repeats = Repeat{Run: "old", Finished: true} },
		Accepted, "already bought", "show old; apply --buy-again r; orders --out orders r"},
	"an outdated rest": {func(f *Facts) { accept(f); f.Family = Family{First: "old", Outdated: true, Complete: true} }, Stale, "no longer", "show old"},
	"applying":         {func(f *Facts) { accept(f); f.Purchase = &Purchase{Paid: 300000} }, Applying, "$3,000.00 is paid", "receipts r"},
	"interrupted": {func(f *Facts) { accept(f); f.Purchase = &Purchase{Interrupted: true, Paid: 300000, InDoubt: 500} },
		Interrupted, "$3,000.00 is paid, and $5.00 more may be", "apply r; receipts r"},
	"a damaged journal": {func(f *Facts) { accept(f); f.Purchase = &Purchase{Unreadable: true} }, NeedsSettling, "not known", "receipts r"},
	"in conflict":       {func(f *Facts) { finish(f, 0, "conflict", "held") }, NeedsSettling, "Shop 1", "settle --paid r o1; again --rest r; receipts r"},
	"handed over": {func(f *Facts) { finish(f, 100, "applied", "handed_over"); f.Family.Missing = false },
		HandedOver, "Shop 2", "settle --paid --amount AMOUNT --ref REFERENCE r o2; receipts r"},
	"bought nothing": {func(f *Facts) { finish(f, 0, "held") }, BoughtNothing, "nothing is paid", "again --rest r; receipts r"},
	"part bought":    {func(f *Facts) { finish(f, 200000, "applied", "held") }, PartBought, "$2,000.00 is paid", "again --rest r; receipts r"},
	"part bought, after a decline": {func(f *Facts) { finish(f, 100, "applied", "held"); f.Family.Avoidable = []string{"Shop 2"} },
		PartBought, "", "again --rest r; again --rest --without='Shop 2' r; receipts r"},
	"part bought, with no money left": {func(f *Facts) { finish(f, 100, "applied", "held"); f.Family.OverBudget = true },
		PartBought, "", "again --rest --budget AMOUNT r; receipts r"},
	"part bought, with a rest under way": {func(f *Facts) { finish(f, 100, "applied", "held"); f.Family.Pending = "next" },
		PartBought, "", "show next; again --rest r; receipts r"},
	"a rest that bought nothing": {func(f *Facts) { finish(f, 0, "held"); f.Family.First, f.Family.Paid = "old", 200000 },
		BoughtNothing, "This run bought nothing. The whole purchase has paid $2,000.00.", "again --rest old; receipts r"},
	"part bought, with a rest that bought more": {func(f *Facts) { finish(f, 100, "applied", "held"); f.Family.Paid = 350 },
		PartBought, "$3.50 is paid so far ($1.00 of it by this run).", "again --rest r; receipts r"},
	"a rest whose first purchase cannot be read": {func(f *Facts) { accept(f); f.Family = Family{First: "old", Unreadable: true} },
		Accepted, "cannot be worked out", "show old"},
	"an expired brief that may have been ordered by hand": {func(f *Facts) { accept(f); f.Now = f.Expires }, BriefExpired, "rehearsal settle", "again r"},
	"closed": {func(f *Facts) {
		finish(f, 100, "applied", "held")
		f.Family.Paid, f.Family.Lacks, f.Family.GivenUp = 100, "1 × toner", &GivenUp{By: "Ann"}
	}, Closed, "for $1.00. Ann chose to do without 1 × toner.", "receipts r; again --rest r"},
	"a rest that is being applied": {func(f *Facts) {
		accept(f)
		f.Purchase, f.Family = &Purchase{Paid: 100}, Family{First: "old", Paid: 250}
	},
		Applying, "$3.50 is paid so far ($1.00 of it by this run).", "receipts r"},
	"a rest with no plan, that left a supplier out": {func(f *Facts) {
		f.Recommended, f.Family = "", Family{First: "old", Missing: true, Without: []string{"B"}}
	}, NoPlan, "", "again --rest old; again r"},
	"completed by a rest": {func(f *Facts) { finish(f, 100, "applied", "held"); f.Family = Family{Complete: true} }, Bought, "the rest has been bought", "receipts r"},
}

func TestEachStateSaysWhatIsSoAndWhatToDo(t *testing.T) {
	reached := map[State]bool{}
	for name, c := range cases {
		f := open()
		c.change(f)
		s := Of(f)
		reached[s.State] = true
		var commands []string
		for _, step := range s.Next {
			commands = append(commands, strings.TrimPrefix(step.Command, "rehearsal "))
		}
		said := s.Says + " " + strings.Join(s.Warnings, " ")
		if next := strings.Join(commands, "; "); s.State != c.state || s.Label == "" || !strings.Contains(said, c.says) || next != c.next {
			t.Errorf("%s: it is %s, says %q and offers %q; want %s, %q and %q", name, s.State, said, next, c.state, c.says, c.next)
		}
	}
	for _, state := range States() {
		if !reached[state] {
			t.Errorf("no case is %s", state)
		}
	}
}

func TestSomebodyWhoMayOnlyReadIsOfferedNothingThatWouldBeRefused(t *testing.T) {
	for name, c := range cases {
		f := open()
		c.change(f)
		f.May = May{}
		s := Of(f)
		if len(s.Next) == 0 || s.State != c.state {
			t.Errorf("%s: it is %s, with the steps %v", name, s.State, s.Next)
		}
		for _, step := range s.Next {
			if a := step.Action; a != Wait && a != OpenRun && a != Receipts && a != OrderByHand {
				t.Errorf("%s: it offers %s", name, a)
			}
		}
	}
}

package apply

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
)

// unapplied returns a rig whose purchase of the camping request has not begun.
func unapplied(t *testing.T, plan func(*testing.T, *doc.Snapshot) *doc.Plan) *rig {
	s, _ := buytest.Freeze(t, buytest.Camping())
	records := buytest.Must(sqlite.Open(filepath.Join(t.TempDir(), "records.db")))
	t.Cleanup(func() { buytest.Must(0, records.Close()) })
	signed := &brief.Signed{}
	signed.Run = "run"
	return &rig{
		Store: &Store{Records: records, Now: s.Request.OrderAt.UTC}, t: t,
		basis: &receipt.Basis{Brief: signed, BriefHash: canon.Sum(nil), Plan: plan(t, s), Snapshot: s},
	}
}

// applied begins the rig's purchase, and returns its merchants.
func (r *rig) applied(disruptions ...doc.Disruption) merchant.Merchant {
	m := worldMarket(r.basis.Snapshot, buytest.Condition(disruptions...))
	r.clock = m.clock
	buytest.Must(0, r.Begin(r.t.Context(), org, r.basis, BeginOptions{By: "Ann"}))
	return m.shops
}

func (r *rig) trySettle(s Settlement) error {
	ctx := r.t.Context()
	if _, err := r.Purchase(ctx, org, r.basis); refusal.Is(err, refusal.NotFound) {
		if err := r.BeginByHand(ctx, org, r.basis, BeginOptions{By: "Ann"}, s); err != nil {
			return err
		}
	}
	return r.Settle(ctx, org, r.basis, "Ann", s)
}

// settles settles an order, and checks that the facts, the receipts and the repeat guard then agree.
func (r *rig) settles(s Settlement, says string) *Purchase {
	r.t.Helper()
	if err := r.trySettle(s); err != nil {
		r.t.Fatalf("%+v: %v", s, err)
	}
	p := buytest.Must(r.Purchase(r.t.Context(), org, r.basis))
	if !strings.Contains(p.Says, says) {
		r.t.Errorf("after %+v it says %q, want %q", s, p.Says, says)
	}
	if p.Facts.Paid != p.Actual.Spend || p.Facts.Bought != p.Bought || p.Facts.BoughtNothing() != p.journal.boughtNothing() {
		r.t.Errorf("after %+v the facts are %+v and the receipts %+v", s, p.Facts.Facts, p.Receipts)
	}
	return p
}

func (r *rig) refusesToSettle(s Settlement, code refusal.Code, says string) {
	r.t.Helper()
	lines := func() int { return len(buytest.Must(r.readJournal(r.t.Context(), org, "run")).Entries) }
	before := lines()
	if err := r.trySettle(s); !refusal.Is(err, code) || !strings.Contains(err.Error(), says) || lines() != before {
		r.t.Errorf("%+v: got %v; want %s, saying %q, with nothing written", s, err, code, says)
	}
}

func TestOrdersByHandAddUpAndCanBeCorrected(t *testing.T) {
	r := unapplied(t, split)
	p := r.settles(Settlement{Order: "a", Paid: true, Amount: 12000, Ref: " PO-1 "}, "$120.00 is spent, and $50.00 more may be")
	if !p.ByHand || p.Bought || outcomes(p) != "a:applied:by_hand b:handed_over:by_hand" || p.Receipts.Receipts[0].Ref != "PO-1" {
		t.Errorf("got %+v", p.Receipts)
	}
	r.settles(Settlement{Order: "B", Paid: true, Amount: 5000}, "Everything is bought, for $170.00")
	p = r.settles(Settlement{Order: "a", Paid: true, Amount: 11900}, "Everything is bought, for $169.00")
	one := p.Receipts.Receipts[0]
	if len(one.Settlements) != 2 || one.Ref != "PO-1" || !strings.Contains(one.Says, "corrects the record by Ann that $120.00 was paid") {
		t.Errorf("got %+v", one)
	}
	if again := r.settles(Settlement{Order: "a", Paid: true, Amount: 11900}, "$169.00"); again.Lines != p.Lines {
		t.Error("a repeat was journalled")
	}
	r.settles(Settlement{Order: "a"}, "not complete: 1 order paid and 1 order held. $50.00 is spent.")
	r.settles(Settlement{Order: "b"}, "Nothing was bought")
	if unfinished := buytest.Must(r.Unfinished(t.Context())); len(unfinished) != 0 {
		t.Errorf("a worker would be sent to %v", unfinished)
	}
}

func TestASettlementThatLooksWrongWritesNothing(t *testing.T) {
	r := unapplied(t, single)
	most := r.basis.Plan.Order("a").Cap
	r.refusesToSettle(Settlement{Order: "a", Paid: true, Amount: most + 1}, refusal.AmountQuestioned, "above")
	r.refusesToSettle(Settlement{Order: "a", Paid: true, Amount: 7449}, refusal.AmountQuestioned, "less than half")
	r.refusesToSettle(Settlement{Order: "a", Paid: true}, refusal.InvalidInput, "How much")
	r.refusesToSettle(Settlement{Order: "a", Amount: 14900}, refusal.InvalidInput, "not paid")
	r.refusesToSettle(Settlement{Order: "a", Paid: true, Amount: -1, Confirm: true}, refusal.InvalidInput, "negative")
	r.refusesToSettle(Settlement{Order: "a", Ref: "a\x1b[2Jb"}, refusal.InvalidInput, "one line")
	r.refusesToSettle(Settlement{Order: "a", Note: "\xff"}, refusal.InvalidInput, "UTF-8")
	r.refusesToSettle(Settlement{Order: "Z"}, refusal.NotFound, "a is 1 × tent and 2 × lantern from A")
	r.settles(Settlement{Order: "a", Paid: true, Amount: most}, "Everything is bought")
	r.settles(Settlement{Order: "a", Paid: true, Amount: 7450}, "$74.50")
	p := r.settles(Settlement{Order: "a", Paid: true, Amount: 149000, Confirm: true}, "$1,490.00")
	if says := p.Receipts.Receipts[0].Says; !strings.Contains(says, "above the approved") {
		t.Errorf("it says %q", says)
	}
}

func TestAFallbackFollowedByHand(t *testing.T) {
	r := unapplied(t, withFallback)
	instead := Settlement{Order: "B", Paid: true, Amount: 17900}
	r.refusesToSettle(instead, refusal.OrderQuestioned, "first settle a as not paid")
	r.refusesToSettle(Settlement{Order: "b"}, refusal.InvalidInput, "never taken up")
	r.settles(Settlement{Order: "A"}, "Nothing was bought")
	if p := r.settles(instead, "Everything is bought, for $179.00"); outcomes(p) != "a:held:by_hand b:applied:by_hand" {
		t.Errorf("got %s", outcomes(p))
	}

	r = unapplied(t, withFallback)
	r.finish(r.applied())
	r.refusesToSettle(Settlement{Order: "a"}, refusal.AlreadyDecided, "confirmed")
	r.refusesToSettle(instead, refusal.OrderQuestioned, "which is paid")
	instead.Confirm = true
	r.settles(instead, "$328.00")
}

func TestGoodsThatAreMarkedPaidTwiceAreQuestioned(t *testing.T) {
	r := unapplied(t, func(t *testing.T, s *doc.Snapshot) *doc.Plan {
		orders := withFallback(t, s).Orders
		orders = append(orders, buytest.Order(s, "less", "A", "lantern"), buytest.Order(s, "tent", "B", "tent"))
		return buytest.Plan(t, s, "either", orders,
			doc.Fallback{Order: "a", Item: "tent", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"less", "tent"}},
			doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
	})
	r.settles(Settlement{Order: "a"}, "Nothing was bought")
	r.settles(Settlement{Order: "b", Paid: true, Amount: 17900}, "Everything is bought")
	r.refusesToSettle(Settlement{Order: "tent", Paid: true, Amount: 13900}, refusal.OrderQuestioned, "order b with B, which is paid")
	r.refusesToSettle(Settlement{Order: "a", Paid: true, Amount: 14900}, refusal.OrderQuestioned, "first settle b as not paid")
	r.settles(Settlement{Order: "b"}, "Nothing was bought")
	r.settles(Settlement{Order: "a", Paid: true, Amount: 14900}, "Everything is bought, for $149.00")
}

func TestASuppliersNameMustMeanOneOrder(t *testing.T) {
	r := unapplied(t, func(t *testing.T, s *doc.Snapshot) *doc.Plan {
		orders := []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "less", "A", "lantern"), buytest.Order(s, "b", "B", "tent")}
		return buytest.Plan(t, s, "reduced", orders, doc.Fallback{Order: "a", Item: "tent", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"less", "b"}})
	})
	r.settles(Settlement{Order: "A"}, "Nothing was bought")
	r.refusesToSettle(Settlement{Order: "A", Paid: true, Amount: 4000}, refusal.InvalidInput, "less is 2 × lantern from A")
	r.settles(Settlement{Order: "less", Paid: true, Amount: 4000}, "not complete")
	r.settles(Settlement{Order: "B", Paid: true, Amount: 13900}, "Everything is bought, for $179.00")
}

func TestAPurchaseThatBoughtNothingIsFinishedByHand(t *testing.T) {
	r := unapplied(t, withAnyFallback)
	p := r.finish(r.applied(disruption(doc.PaymentDeclined, "A"), disruption(doc.PaymentDeclined, "B")))
	if !p.Facts.BoughtNothing() || p.Says != "Nothing was bought, and nothing is spent." {
		t.Fatalf("got %+v", p.Receipts)
	}
	// The checkout's total is not taken for what was paid later, by another way.
	r.refusesToSettle(Settlement{Order: "a", Paid: true}, refusal.InvalidInput, "How much")
	p = r.settles(Settlement{Order: "a", Paid: true, Amount: 14900}, "Everything is bought, for $149.00")
	if one := p.Receipts.Receipts[0]; one.Ref != "" || !one.Actual.Arrival.IsZero() {
		t.Errorf("it keeps the number or the date of the checkout that was given up: %+v", one)
	}
	if p = r.settles(Settlement{Order: "a"}, "Nothing was bought"); p.Receipts.Receipts[0].Outcome != merchant.Undone {
		t.Errorf("got %s", outcomes(p))
	}
}

func TestAnUnfinishedPurchaseSaysWhatIsPaidSoFar(t *testing.T) {
	r := unapplied(t, split)
	shops := r.applied()
	err := r.runToEnd(t.Context(), org, r.basis, merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		if c.Verb == doc.Pay && c.Order == "b" {
			return doc.Reply{}, errCut
		}
		return shops.Call(ctx, c)
	}), r.clock)
	if cut, ok := errors.AsType[*CutOffError](err); !ok || cut.Facts.Paid != 11900 || cut.Facts.InDoubt != 5000 {
		t.Fatalf("got %#v", err)
	}
	const says = "So far $119.00 is paid to A, and $50.00 more may have been paid to B."
	for idle, state := range map[bool]string{false: receipt.Applying, true: receipt.Interrupted} {
		r.Idle = func(string, string) bool { return idle }
		p := buytest.Must(r.Purchase(t.Context(), org, r.basis))
		if p.State != state || p.Facts.State != state || p.Actual.Spend != 11900 || p.Reserved != 5000 || !strings.Contains(p.Says, says) {
			t.Errorf("got %+v", p.Receipts)
		}
	}
}

// A fullDisk takes no line of some kind.
type fullDisk struct {
	store.Records
	kind doc.Kind
}

func (f fullDisk) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if strings.Contains(string(writes[len(writes)-1].Value), `"kind":"`+string(f.kind)+`"`) {
		return errCut
	}
	return f.Records.Commit(ctx, checks, writes)
}

func TestAPaymentThatWasNotJournalledIsNotInDoubt(t *testing.T) {
	r := unapplied(t, single)
	shops := r.applied()
	r.Records = fullDisk{r.Records, doc.Pay}
	err := r.runToEnd(t.Context(), org, r.basis, shops, r.clock)
	if cut, ok := errors.AsType[*CutOffError](err); !ok || cut.Facts.Paid != 0 || cut.Facts.InDoubt != 0 {
		t.Errorf("got %#v", err)
	}
}

func TestAPaymentWhoseAnswerTheJournalRefusesIsStillReported(t *testing.T) {
	r := unapplied(t, single)
	shops := r.applied()
	err := r.runToEnd(t.Context(), org, r.basis, merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		reply, err := shops.Call(ctx, c)
		if c.Verb == doc.Pay {
			reply.Arrives = -1
		}
		return reply, err
	}), r.clock)
	cut, ok := errors.AsType[*CutOffError](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if cut.Facts.Paid+cut.Facts.InDoubt != r.basis.Plan.Orders[0].Quoted {
		t.Errorf("it says that %d is paid and %d in doubt", cut.Facts.Paid, cut.Facts.InDoubt)
	}
}

func TestTheForecastNamesEachHandOver(t *testing.T) {
	const secure = "https://shop.example"
	for name, c := range map[string]struct {
		a, b, listed, token string
		reasons             string
		nothing             bool
		says                string
	}{
		"all can be paid":   {a: secure, b: secure, token: "t"},
		"one has no UCP":    {a: secure, token: "t", reasons: "B:no_endpoint", says: "Of 2 orders, 1 will be handed over"},
		"no token":          {a: secure, b: secure, reasons: "A:no_token B:no_token", nothing: true, says: "Nothing will be paid: "},
		"plain http":        {a: "http://shop.example", b: secure, token: "t", reasons: "A:no_token", says: "with A."},
		"another currency":  {a: secure, listed: "EUR", token: "t", reasons: "A:other_currency B:no_endpoint", says: "Nothing will be paid, unless the checkout of A charges in USD"},
		"tokens are hidden": {a: secure, b: secure, token: "?", says: "cannot be checked"},
	} {
		s, _ := buytest.Freeze(t, buytest.Camping())
		s.Request.Destination = doc.Destination{Name: "Ada", Street: "1 Queen's Road", City: "Hong Kong", Country: "HK"}
		basis := &receipt.Basis{Plan: split(t, s), Snapshot: s}
		basis.Plan.Orders[0].Endpoint, basis.Plan.Orders[1].Endpoint = c.a, c.b
		s.Source.Supplier("A").Offer("tent").Listed = c.listed
		tokens := new(wallet(c.token))
		if c.token == "?" {
			tokens = nil
		}
		f := Foresee(basis, tokens)
		var reasons []string
		for _, h := range f.HandOver {
			reasons = append(reasons, h.Supplier+":"+string(h.Reason))
		}
		if strings.Join(reasons, " ") != c.reasons || f.PaysNothing != c.nothing || !strings.Contains(f.Says, c.says) || (f.Says == "") != (c.says == "") {
			t.Errorf("%s: got %+v", name, f)
		}
	}
}

package apply

import (
	"context"
	"errors"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

var errCut = errors.New("cut off")

func camping(t *testing.T) (*rig, market) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	m := worldMarket(s, buytest.Condition())
	return begun(t, &memoryRecords{}, m.clock, s, single(t, s)), m
}

// cutAtPayment leaves a payment journalled and unsent.
func cutAtPayment(t *testing.T, r *rig, m market) {
	err := r.runToEnd(t.Context(), org, r.basis, merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		if c.Verb == doc.Pay {
			return doc.Reply{}, errCut
		}
		return m.shops.Call(ctx, c)
	}), r.clock)
	if !errors.Is(err, errCut) {
		t.Fatal(err)
	}
}

func TestASecondWorkerLetsAPaymentOnItsWayArrive(t *testing.T) {
	r, m := camping(t)
	first := merchantFunc(func(ctx context.Context, c merchant.Call) (reply doc.Reply, err error) {
		if c.Verb != doc.Pay {
			return m.shops.Call(ctx, c)
		}
		// The second worker runs while this call travels, which takes nearly as long as it may.
		arrives := r.clock.Now().Add(executor.SendTime - 1)
		r.finish(merchantFunc(func(ctx context.Context, second merchant.Call) (doc.Reply, error) {
			if second.Verb != doc.Read {
				t.Errorf("the second worker sent a %s", second.Verb)
			}
			if reply.Answer == "" && r.clock.Now() >= arrives {
				reply, err = m.shops.Call(ctx, c)
			}
			return m.shops.Call(ctx, second)
		}))
		return reply, err
	})
	if p := r.finish(first); outcomes(p) != "a:applied" || judge(p, r.basis.Plan, m) != "" {
		t.Errorf("got\n%s", p.Journal)
	}
}

func TestNothingIsResentOnceTheKeyMayBeForgotten(t *testing.T) {
	for hours, want := range map[int64]string{22: "a:applied", 23: "a:held:key_forgotten"} {
		r, m := camping(t)
		cutAtPayment(t, r, m)
		if err := r.clock.SleepUntil(t.Context(), r.clock.Now().Add(hours*calendar.Hour)); err != nil {
			t.Fatal(err)
		}
		if p := r.finish(m.shops); outcomes(p) != want || judge(p, r.basis.Plan, m) != "" {
			t.Errorf("after %d hours:\n%s", hours, p.Journal)
		}
	}
}

func TestAWriterThatStalledDoesNotSend(t *testing.T) {
	r, m := camping(t)
	records := &storetest.FaultyRecords{Records: r.Records}
	r.Records = records
	var stalled bool
	r.finish(merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		switch p, _ := r.Purchase(ctx, org, r.basis); {
		case c.Verb == doc.Read && !stalled:
			stalled = true
			stall := func() { _ = r.clock.SleepUntil(ctx, r.clock.Now().Add(executor.SendTime)) }
			records.BeforeNext(func() { records.BeforeNext(stall) }) // The look's line comes first.
		case c.Verb == doc.Pay && r.Now().After(p.UpdatedAt):
			t.Errorf("a payment was sent long after its line:\n%s", p.Journal)
		}
		return m.shops.Call(ctx, c)
	}))
	if charges, _ := m.takings(); charges["a"] != 1 {
		t.Errorf("got %v", charges)
	}
}

func TestALineWhoseReplyIsLostIsStillItsWriters(t *testing.T) {
	r, m := camping(t)
	records, started := &storetest.FaultyRecords{Records: r.Records}, r.clock.Now()
	r.Records = records
	for range 10 {
		records.FailNext(storetest.LoseReply)
	}
	if p := r.finish(m.shops); outcomes(p) != "a:applied" || r.clock.Now() != started {
		t.Errorf("got\n%s", p.Journal)
	}
}

func TestAPersonSettlesAnUnknownOutcomeOnce(t *testing.T) {
	for _, paid := range []bool{true, false} {
		r, m := camping(t)
		cutAtPayment(t, r, m)
		settle := func(order doc.OrderID) error {
			return r.Settle(t.Context(), org, r.basis, "The shopper", Settlement{Order: order, Paid: paid})
		}
		if err := settle("a"); !refusal.Is(err, refusal.NotReady) {
			t.Errorf("before the finish: %v", err)
		}
		silent := merchantFunc(func(context.Context, merchant.Call) (doc.Reply, error) { return doc.Reply{Answer: doc.Unknown}, nil })
		if p := r.finish(silent); p.Reserved != 14900 || p.journal.boughtNothing() {
			t.Errorf("got %+v", p.Receipts)
		}
		if missing, err, again := settle("b"), settle("a"), settle("a"); !refusal.Is(missing, refusal.NotFound) || err != nil || again != nil {
			t.Errorf("got %v, %v and %v", missing, err, again)
		}
		if p := r.finish(nil); p.Reserved != 0 || p.Bought != paid || (p.Actual.Spend == 14900) != paid || p.journal.boughtNothing() == paid {
			t.Errorf("got %+v", p.Receipts)
		}
	}
}

package apply

import (
	"context"
	"flag"
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

var schedulesFlag = flag.Int("schedules", sweepSize, "how many schedules the sweep of crashes tries; the other random tests grow with it")

func size() int { return *schedulesFlag }

// When a worker dies, relative to a write or a send.
const (
	before = iota
	after
	during // a send, which then arrives behind the next worker's first call
	moments
)

type death struct{}

// A mortal worker dies at one of its writes and sends.
type mortal struct {
	store.Records
	shops        merchant.Merchant
	fuse, moment int
	delayed      *merchant.Call
	sending      bool // its last step was a send
}

func (m *mortal) step(do func()) {
	if m.fuse--; m.fuse != 0 || m.moment == after {
		do()
	}
	if m.fuse == 0 {
		panic(death{})
	}
}

func (m *mortal) Commit(ctx context.Context, checks []store.Check, writes []store.Write) (err error) {
	m.sending = false
	m.step(func() { err = m.Records.Commit(ctx, checks, writes) })
	return err
}

func (m *mortal) Call(ctx context.Context, c merchant.Call) (reply doc.Reply, err error) {
	if late := m.delayed; late != nil {
		m.delayed = nil
		defer m.shops.Call(ctx, *late)
	}
	if m.sending = true; m.fuse == 1 && m.moment == during {
		m.delayed = &c
	}
	m.step(func() { reply, err = m.shops.Call(ctx, c) })
	return reply, err
}

// dies reports whether the worker died before the purchase had finished.
func (m *mortal) dies(r *rig) (died bool) {
	defer func() {
		p := recover()
		if _, died = p.(death); p != nil && !died {
			panic(p)
		}
	}()
	if err := r.runToEnd(r.t.Context(), org, r.basis, m, r.clock); err != nil {
		r.t.Fatal(err)
	}
	return false
}

// A market is fresh merchants. takings returns how often each order was charged, and what the merchants kept.
type market struct {
	shops   merchant.Merchant
	clock   executor.Clock
	takings func() (charges map[string]int, kept money.Amount)
}

// sweep kills a worker at every step in turn, sometimes with its successor, and returns the number of schedules.
func sweep(t *testing.T, name string, s *doc.Snapshot, p *doc.Plan, open func() market) (schedules int) {
	for fuse := 1; ; fuse++ {
		sending := false
		for moment := range moments {
			if moment == during && !sending {
				continue
			}
			m := open()
			worker := &mortal{Records: &memoryRecords{}, shops: m.shops}
			r := begun(t, worker, m.clock, s, p)
			if worker.fuse, worker.moment = fuse, moment; !worker.dies(r) {
				return schedules
			}
			if schedules, sending = schedules+1, worker.sending; schedules%5 == 0 {
				worker.fuse, worker.moment = 1+schedules%7, schedules%2
				worker.dies(r)
			}
			worker.fuse = 0
			got := r.finish(worker)
			if fault := judge(got, p, m); fault != "" {
				t.Fatalf("%s, step %d, moment %d: %s\n%s", name, fuse, moment, fault, got.Journal)
			}
		}
	}
}

func judge(got *Purchase, p *doc.Plan, m market) string {
	charges, kept := m.takings()
	for order, n := range charges {
		if n > 1 {
			return order + " was charged twice"
		}
	}
	receipts := map[doc.OrderID]doc.State{}
	for _, r := range got.Receipts.Receipts {
		if receipts[r.Order] = r.Outcome; r.Outcome == merchant.Unknown || r.Outcome == merchant.Conflict {
			return "an honest merchant's order is " + string(r.Outcome)
		}
	}
	for _, e := range got.journal.Entries {
		if e.Order != "" && receipts[e.Order] == "" {
			return string(e.Order) + " has no receipt"
		}
	}
	if kept != got.Actual.Spend || kept > p.Cap {
		return fmt.Sprintf("the merchants kept %d, the receipts say %d and the cap is %d", kept, got.Actual.Spend, p.Cap)
	}
	return ""
}

func worldMarket(s *doc.Snapshot, c *doc.Condition) market {
	w := new(world.World)
	w.Reset(s, c)
	named := merchantFunc(func(ctx context.Context, call merchant.Call) (doc.Reply, error) {
		reply, err := w.Call(ctx, call)
		if call.Verb == doc.Place && reply.Answer == doc.Done {
			reply.Ref = string(call.Order)
		}
		return reply, err
	})
	return market{named, w, func() (charges map[string]int, kept money.Amount) {
		charges = map[string]int{}
		var lines journal.Reader
		lines.Reset(w.Close())
		for e := (doc.Entry{}); lines.Next(&e) == nil; e = (doc.Entry{}) {
			switch e.Kind {
			case doc.Paid:
				charges[string(e.Order)]++
				kept += e.Amount
			case doc.Cancelled:
				kept -= e.Amount
			}
		}
		return charges, kept
	}}
}

func sandboxMarket(s *doc.Snapshot, p *doc.Plan, box *sandbox.Sandbox) market {
	clock := &skippingClock{s.Request.OrderAt}
	shops := &ucp.Client{
		Snapshot: s, Plan: p, Wallet: wallet(sandbox.Token), Transport: box, Now: clock.Now,
		Redirect: func(supplier string) string { return sandbox.Address("http://localhost", supplier) },
	}
	return market{shops, clock, func() (charges map[string]int, kept money.Amount) {
		charges = map[string]int{}
		for _, payment := range box.Ledger().Payments {
			charges[payment.Checkout]++
			kept += payment.Amount
		}
		for _, refund := range box.Ledger().Refunds {
			kept -= refund.Amount
		}
		return charges, kept
	}}
}

func disruption(kind doc.Mishap, supplier string) doc.Disruption {
	d := doc.Disruption{Kind: kind, Supplier: supplier}
	switch kind {
	case doc.PriceRise:
		d.Percent = doc.DefaultRise
	case doc.LateDelivery:
		d.Delay = 2 * doc.DefaultDelay
	}
	return d
}

func TestSweepOfRandomPlans(t *testing.T) {
	schedules, seed := 0, uint64(0)
	for ; schedules < size(); seed++ {
		random := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, random.RichSnapshot())
		p := random.Plan(t, s)
		conditions := []*doc.Condition{random.Condition(s)}
		for _, kind := range doc.Mishaps {
			conditions = append(conditions, buytest.Condition(disruption(kind, p.Order(p.Start[len(p.Start)-1]).Supplier)))
		}
		for _, c := range conditions {
			schedules += sweep(t, fmt.Sprintf("seed %d, %s", seed, c.ID), s, p, func() market { return worldMarket(s, c) })
		}
	}
	t.Logf("%d schedules of %d plans", schedules, seed)
}

func TestSweepOverUCP(t *testing.T) {
	camping := buytest.Camping()
	camping.Source.Suppliers[0].Terms.Cancellable = true
	addChoices(&camping)
	s, _ := buytest.Freeze(t, camping)
	schedules := 0
	for i, kind := range doc.Mishaps {
		for failing, p := range map[string]*doc.Plan{"A": codedOrB(t, s), "B": split(t, s)} {
			schedules += sweep(t, p.ID+", "+string(kind), s, p, func() market {
				return sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Disruptions: []doc.Disruption{disruption(kind, failing)}, Release: releaseIf(i%2 == 1)}))
			})
		}
	}
	t.Logf("%d schedules", schedules)
}

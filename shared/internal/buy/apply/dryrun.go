package apply

import (
	"context"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// DryRun applies a brief to a sandbox in this process, in which every supplier
// takes orders. It opens no connection, waits for nothing and stores nothing.
func DryRun(ctx context.Context, basis *receipt.Basis, by string, now time.Time, o sandbox.Options) (*receipt.Receipts, error) {
	const org = "dry-run"
	clock := &skippingClock{calendar.InstantOf(now)}
	d := &Store{Records: &memoryRecords{}, Now: func() time.Time { return clock.now.UTC() }}
	o.Now = d.Now
	wallet, err := ucp.ParseWallet("The sandbox's token", `{"default": "`+sandbox.Token+`"}`)
	if err != nil {
		return nil, err
	}
	shops := &ucp.Client{
		Snapshot: basis.Snapshot, Plan: basis.Plan, Wallet: wallet, Transport: sandbox.New(basis.Snapshot, o), Now: clock.Now,
		Redirect: func(supplier string) string { return sandbox.Address("http://localhost", supplier) },
	}
	if err := d.Begin(ctx, org, basis, BeginOptions{By: by}); err != nil {
		return nil, err
	}
	if err := d.runToEnd(ctx, org, basis, shops, clock); err != nil {
		return nil, err
	}
	p, err := d.Purchase(ctx, org, basis)
	if err != nil {
		return nil, err
	}
	p.DryRun = true
	for i := range p.Receipts.Receipts {
		p.Receipts.Receipts[i].Link, p.Receipts.Receipts[i].Shop = "", "" // The sandbox is gone.
	}
	return p.Receipts, nil
}

type skippingClock struct{ now calendar.Instant }

func (c *skippingClock) Now() calendar.Instant { return c.now }

func (c *skippingClock) SleepUntil(ctx context.Context, until calendar.Instant) error {
	c.now = max(c.now, until)
	return ctx.Err()
}

// memoryRecords is as much of [store.Records] as one purchase needs, in memory and for one goroutine.
type memoryRecords struct{ records []store.Record }

func (n *memoryRecords) Get(_ context.Context, key store.Key) (store.Record, error) {
	if i := slices.IndexFunc(n.records, func(r store.Record) bool { return r.Key == key }); i >= 0 {
		return n.records[i], nil
	}
	return store.Record{}, store.ErrNotFound
}

// List gives one page, in the order of writing, which is that of a journal's keys.
func (n *memoryRecords) List(_ context.Context, q store.Query) (page store.Page, err error) {
	for _, r := range n.records {
		if r.Collection == q.Collection && r.ID > q.After {
			page.Records = append(page.Records, r)
		}
	}
	return page, nil
}

// Commit takes every check to be [store.Absent].
func (n *memoryRecords) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	for _, check := range checks {
		if _, err := n.Get(ctx, check.Key); err == nil {
			return &store.CheckError{Check: check}
		}
	}
	for _, w := range writes {
		n.records = append(n.records, w.Record)
	}
	return nil
}

package apply

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const org = "team"

// A rig is a purchase that has begun.
type rig struct {
	*Store
	t     *testing.T
	basis *receipt.Basis
	clock executor.Clock
}

func begun(t *testing.T, records store.Records, clock executor.Clock, s *doc.Snapshot, p *doc.Plan) *rig {
	signed := &brief.Signed{}
	signed.Run = "run"
	r := &rig{
		Store: &Store{Records: records, Now: func() time.Time { return clock.Now().UTC() }}, t: t, clock: clock,
		basis: &receipt.Basis{Brief: signed, BriefHash: canon.Sum(nil), Plan: p, Snapshot: s},
	}
	if err := r.Begin(t.Context(), org, r.basis, BeginOptions{By: "The shopper"}); err != nil {
		t.Fatal(err)
	}
	return r
}

// finish carries the purchase to its end.
func (r *rig) finish(shops merchant.Merchant) *Purchase {
	r.t.Helper()
	if err := r.runToEnd(r.t.Context(), org, r.basis, shops, r.clock); err != nil {
		r.t.Fatal(err)
	}
	p, err := r.Purchase(r.t.Context(), org, r.basis)
	if err != nil || p.State != receipt.Finished {
		r.t.Fatalf("got %+v, %v", p, err)
	}
	return p
}

// outcomes returns "ORDER:OUTCOME:REASON" for each receipt.
func outcomes(p *Purchase) string {
	var all []string
	for _, r := range p.Receipts.Receipts {
		all = append(all, strings.TrimSuffix(string(r.Order)+":"+string(r.Outcome)+":"+string(r.Reason), ":"))
	}
	return strings.Join(all, " ")
}

type merchantFunc func(context.Context, merchant.Call) (doc.Reply, error)

func (f merchantFunc) Call(ctx context.Context, c merchant.Call) (doc.Reply, error) { return f(ctx, c) }

// releaseIf returns the oldest release of UCP, or else the sandbox's default.
func releaseIf(older bool) string {
	if older {
		return ucp.Older
	}
	return ""
}

func wallet(token string) ucp.Wallet {
	return buytest.Must(ucp.ParseWallet("tokens", `{"default": "`+token+`"}`))
}

// The plans of the camping request.
func single(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "single", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern")})
}

func withFallback(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "fallback", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "b", "B", "tent", "lantern")},
		doc.Fallback{Order: "a", Item: "tent", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
}

func withAnyFallback(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "any", withFallback(t, s).Orders, doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
}

func split(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "split", []doc.Order{buytest.Order(s, "a", "A", "tent"), buytest.Order(s, "b", "B", "lantern")})
}

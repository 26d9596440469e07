package quote_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func keepsApart(s *shop) {
	s.refuses = func(c cart) bool { return c.units["rose"] > 0 && c.units["pot"] > 0 }
}

func TestAPlanGoesAroundAnOrderThatTheShopRefuses(t *testing.T) {
	b, s := newBuyer(t), newShop(t, keepsApart)
	b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,pot,20,0,1 day\nR,rose,60,0,1 day\n"
	frozen := b.freeze(s, basket+"\ncatalogs: [rival.csv]")
	proposal, err := planner.Propose(b.ctx, frozen.Snapshot)
	if err != nil {
		t.Fatal(err)
	}
	// The roses come from F for $75.00, and the pots from the rival for $60.00.
	at := slices.IndexFunc(proposal.Plans, func(p *doc.Plan) bool { return p.Quoted() == 13500 && p.Rationale.Optimal })
	if at < 0 {
		t.Errorf("no plan is proved the cheapest at $135.00: %s", frozen.Bytes)
	}
	contains(t, frozen.Warnings, `F refused an order for 3 pot and 2 rose ("Not in one order")`)
	if changes, err := b.recheck(frozen); changes != nil || err != nil {
		t.Errorf("asked again: %q, %v", changes, err)
	}
}

func TestTheOrdersThatStartAPlanAreConfirmedAfterTheFourthRound(t *testing.T) {
	// A handling charge that no term expresses makes each quoted order dearer than the next that is unquoted.
	b, s := newBuyer(t), newShop(t, extra("tax", func(c cart, _ money.Amount) money.Amount {
		if c.units["rose"] == 0 && c.units["pot"] > 1 {
			return 3000
		}
		return 0
	}, true))
	b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,pot,19,0,1 day\nR,rose,5,0,1 day\n"
	frozen := b.freeze(s, "items: [1 rose, 7 pot]\ncatalogs: [rival.csv]")
	if got := b.cheapest(frozen); got != 13800 || strings.Contains(fmt.Sprint(frozen.Warnings), "not confirmed") {
		t.Errorf("got %d and %q", got, frozen.Warnings)
	}
}

// tardy is an Asker whose time runs out once it has learnt the terms.
type tardy struct{ *quote.Asker }

func (a tardy) Learn(ctx context.Context, draft *doc.Snapshot, shops []*quoted.Shop) error {
	defer a.RunOut()
	return a.Asker.Learn(ctx, draft, shops)
}

func TestRunningOutOfTime(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	noTime := quote.Config{Transport: &http.Transport{}, Now: func() time.Time { return b.now }}
	in := b.input(s, basket)
	in.Ask = quote.New(noTime)
	if _, err := intake.Freeze(b.ctx, in); !refusal.Is(err, refusal.InvalidInput) || s.heard("Salem") {
		t.Errorf("before learning: %v", err)
	}

	in.Ask = tardy{b.asker()}
	frozen, err := intake.Freeze(b.ctx, in)
	if err != nil || frozen.Snapshot.Source.Supplier("F").Quotes != nil {
		t.Fatalf("before confirming: %v", err)
	}
	contains(t, frozen.Warnings, "The time for quotes ran out")

	_, changes, err := intake.Recheck(b.ctx, frozen.Snapshot, frozen.Recipe, b.open, quote.New(noTime))
	if !refusal.Is(err, refusal.IncompleteEvidence) || changes != nil {
		t.Errorf("before accepting: %q, %v", changes, err)
	}
}

func TestAQuoteStaysWithItsWayOfShippingWhenAnotherBecomesTheUsual(t *testing.T) {
	// One pot goes cheapest by post, and three by courier.
	b, s := newBuyer(t), newShop(t, func(s *shop) {
		s.parcels = func(c cart) [][]object {
			return [][]object{{option("Post", 500+400*money.Amount(c.units["pot"]), "3 days"), option("Courier", 1200, "3 days")}}
		}
	})
	frozen := b.freeze(s, "items: [3 pot]")
	if got := b.cheapest(frozen); got != 5700 {
		t.Errorf("the total is %d, want 5700: %s", got, frozen.Bytes)
	}
	if changes, err := b.recheck(frozen); changes != nil || err != nil {
		t.Errorf("asked again: %q, %v", changes, err)
	}
}

func TestAShopWithNoneOfTheItemsIsAskedAgain(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,urn,10,0,1 day\n"
	frozen := b.freeze(s, "items: [1 urn]\ncatalogs: [rival.csv]")
	s.change(func(s *shop) { s.products["urn"] = product{100, 5} })
	changes, _ := b.recheck(frozen)
	contains(t, changes, "F now sells urn")
}

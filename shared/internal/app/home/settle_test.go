package home_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
)

var boughtByHand = apply.Settlement{Order: "B", Paid: true, Amount: 18000, Ref: "PO-7"}

// proves checks that a run's bundle verifies offline, with a purchase that says something.
func proves(t *testing.T, h *home.Home, run, says string) {
	t.Helper()
	var bundle bytes.Buffer
	buytest.Must(0, h.Zip(t.Context(), member, run, &bundle))
	if v := buytest.Must(audit.Bundle(unzip(bundle.Bytes()), audit.Options{})); !v.OK || !strings.Contains(v.Purchase, says) {
		t.Errorf("want %q; got %+v", says, v)
	}
}

func TestARunIsBoughtByHandWithApplyingOffAndItsBriefExpired(t *testing.T) {
	s := openShop(t, func(*service.Config) {})
	run, revoked := s.signed(lead, buyer), s.signed(lead, buyer)
	s.clock.Set(opening.Add(48 * time.Hour))
	if _, err := s.Settle(t.Context(), member, run, boughtByHand); !refusal.Is(err, refusal.Forbidden) {
		t.Errorf("a member settles: %v", err)
	}
	s.records.BeforeNext(func() { buytest.Must(s.Revoke(t.Context(), lead, revoked, "")) })
	if _, err := s.Settle(t.Context(), buyer, revoked, boughtByHand); !refusal.Is(err, refusal.Revoked) {
		t.Errorf("settling a brief that is revoked at the last moment: %v", err)
	}

	storetest.Race(func(int) {
		if r, err := s.Settle(t.Context(), buyer, run, boughtByHand); err != nil || !r.Bought || r.Actual.Spend != 18000 || r.Lines != 2 {
			t.Errorf("got %+v, %v", r, err)
		}
	})
	proves(t, s.Home, run, "Everything is bought, for €180.00")
	buytest.Must(s.Settle(t.Context(), buyer, run, apply.Settlement{Order: "B", Paid: true, Amount: 17900}))
	proves(t, s.Home, run, "Everything is bought, for €179.00")
	if _, err := s.Revoke(t.Context(), lead, run, ""); !refusal.Is(err, refusal.AlreadyApplied) || s.box.Ledger().Requests != 0 {
		t.Errorf("revoking gives %v, and the ledger is %+v", err, s.box.Ledger())
	}
}

func TestTheRepeatGuardFollowsOrdersByHand(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	first, second := s.signed(lead, buyer), s.signed(lead, buyer)
	buytest.Must(s.Settle(t.Context(), buyer, first, boughtByHand))
	s.refuses(buyer, second, refusal.AlreadyApplied)
	if r := buytest.Must(s.Apply(t.Context(), buyer, first, purchases.Application{})); !r.ByHand || s.box.Ledger().Requests != 0 {
		t.Errorf("applying what was bought by hand gives %+v and %+v", r, s.box.Ledger())
	}
	buytest.Must(s.Settle(t.Context(), buyer, first, apply.Settlement{Order: "B"}))
	s.buys(second, purchases.Application{}, 1)
	// What a person has paid is recorded once they confirm it, even though it repeats a purchase.
	confirmed := boughtByHand
	confirmed.Confirm = true
	if r := buytest.Must(s.Settle(t.Context(), buyer, s.signed(lead, buyer), confirmed)); !r.Bought {
		t.Errorf("got %+v", r)
	}
}

func TestADryRunSaysWhatWouldBeHandedOver(t *testing.T) {
	for token, handed := range map[string]int{"": 1, "success_token": 0} {
		s := openShop(t, home.ApplyAtOnce(settings("REHEARSAL_PAYMENT_TOKEN", token)))
		run := s.signed(lead, buyer)
		dry := buytest.Must(s.Apply(t.Context(), buyer, run, purchases.Application{DryRun: true}))
		outlook := buytest.Must(s.Outlook(t.Context(), member, run))
		if len(dry.HandOver) != handed || len(outlook.HandOver) != handed || outlook.PaysNothing != (handed == 1) {
			t.Errorf("with the token %q: %+v and %+v", token, dry, outlook)
		}
		if strings.Contains(dry.Says, "Everything is bought") == (handed == 1) || strings.HasPrefix(dry.Receipts[0].Says, "Paid") == (handed == 1) {
			t.Errorf("with the token %q: %+v", token, dry)
		}
		r := buytest.Must(s.Apply(t.Context(), buyer, run, purchases.Application{}))
		if (r.Receipts[0].Outcome == merchant.HandedOver) != (handed == 1) {
			t.Errorf("with the token %q, the real purchase is %+v", token, r)
		}
		if handed == 1 {
			// The person paid at the link, so the checkout's total serves.
			r = buytest.Must(s.Settle(t.Context(), buyer, run, apply.Settlement{Order: "B", Paid: true}))
			if !r.Bought || r.Actual.Spend != 17900 || r.Receipts[0].Link != "" {
				t.Errorf("got %+v", r)
			}
		}
	}
}

// noProfiles answers for every merchant, without a connection, that it takes no orders.
type noProfiles struct{}

func (noProfiles) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.WriteHeader(http.StatusNotFound)
	return w.Result(), nil
}

func TestARunOfTheFirstVersionIsSettledAndStillVerifies(t *testing.T) {
	for _, applied := range []bool{false, true} {
		dir, ctx := t.TempDir(), t.Context()
		buytest.Must(0, os.CopyFS(dir, unzip(buytest.Must(os.ReadFile("testdata/folder-1.zip")))))
		h := buytest.Must(home.Open(dir, home.Options{Now: func() time.Time { return opening.Add(time.Minute) }, Adjust: func(c *service.Config) {
			c.Rules = buytest.Must(policy.Load(teamRules))
			worker := &apply.Worker{
				Store: apply.Store{Records: c.Records, Evidence: c.Evidence, Now: c.Now}, Transport: noProfiles{},
				Wallet: func(context.Context) (ucp.Wallet, error) { return ucp.Wallet{}, nil },
			}
			c.Applying.Launch = worker.Work
		}}))
		t.Cleanup(func() { buytest.Must(0, h.Close()) })
		buytest.Must(h.NewKey(ctx)) // The folder is stored without its key.
		run := buytest.Must(h.Runs(ctx, member, runs.RunQuery{Limit: 1, Status: runs.Awaiting})).Runs[0].ID
		buytest.Must(h.Accept(ctx, buyer, run, "B"))
		if applied {
			if r := buytest.Must(h.Apply(ctx, buyer, run, purchases.Application{BuyAgain: true})); r.Version != 0 {
				t.Errorf("the receipts are of version %d", r.Version)
			}
			proves(t, h, run, "1 order for a person to finish")
		}
		// Another run in the folder has bought the same goods, which only --buy-again has already answered for.
		settlement := boughtByHand
		settlement.Confirm = !applied
		if r := buytest.Must(h.Settle(ctx, buyer, run, settlement)); r.Receipts[0].Ref != "PO-7" || !strings.Contains(r.Receipts[0].Says, "PO-7") {
			t.Errorf("got %+v", r)
		}
		proves(t, h, run, "Everything is bought, for €180.00")
	}
}

func TestAPurchaseOutlivesItsKey(t *testing.T) {
	s, ctx := openShop(t, home.ApplyAtOnce(settings("REHEARSAL_PAYMENT_TOKEN", ""))), t.Context()
	begun, accepted := s.signed(lead, buyer), s.signed(lead, buyer)
	buytest.Must(s.Apply(ctx, buyer, begun, purchases.Application{}))
	s.Must(os.Remove(filepath.Join(s.Data, "signing-key.pem")))
	h := s.beside(home.ApplyAtOnce(settings()))
	buytest.Must(h.NewKey(ctx))
	if r, err := h.Settle(ctx, buyer, begun, boughtByHand); err != nil || !r.Bought {
		t.Fatalf("got %+v, %v", r, err)
	}
	proves(t, h, begun, "")
	if _, err := h.Apply(ctx, buyer, accepted, purchases.Application{BuyAgain: true}); !refusal.Is(err, refusal.IncompleteEvidence) {
		t.Errorf("applying a brief of the old key: %v", err)
	}
}

// noEvidence fails any use of it.
type noEvidence struct{ store.Evidence }

func TestAPurchasesFactsNeedNoEvidence(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run := s.signed(lead, buyer)
	desk := &apply.Store{Records: s.records, Evidence: noEvidence{}, Now: s.clock.Now}
	none, found, err := desk.Facts(t.Context(), buyer.Org, run)
	if found || err != nil {
		t.Fatalf("before applying: %t, %v", found, err)
	}
	s.buys(run, purchases.Application{}, 1)
	f, _, err := desk.Facts(t.Context(), buyer.Org, run)
	if s.Must(err); !f.Bought || f.Paid != 17900 || f.Orders[0].Outcome != merchant.Applied || len(f.Orders[0].Lines) != 2 {
		t.Errorf("got %+v", f.Facts)
	}
	if s.records.Commit(t.Context(), []store.Check{none.Unchanged}, nil) == nil {
		t.Error("the facts from before the purchase still hold")
	}
}

package apply

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// restored applies a plan's brief some seconds after its order time, from records that know nothing of an earlier purchase.
func restored(t *testing.T, s *doc.Snapshot, p *doc.Plan, m market, later int64) *Purchase {
	return begun(t, &memoryRecords{}, &skippingClock{s.Request.OrderAt.Add(later)}, s, p).finish(m.shops)
}

// states returns "ORDER:OUTCOME" for each receipt.
func states(p *Purchase) (all []string) {
	for _, r := range p.Receipts.Receipts {
		all = append(all, string(r.Order)+":"+string(r.Outcome))
	}
	return all
}

// refunded reports whether a purchase paid an order and then cancelled it.
func refunded(p *Purchase) bool {
	return slices.ContainsFunc(p.Receipts.Receipts, func(r receipt.Receipt) bool { return r.Outcome == merchant.Undone && r.Fallback == 0 })
}

// byItem has a fallback for each item, and a dearer one for any other failure.
func byItem(t *testing.T, s *doc.Snapshot) *doc.Plan {
	both := func(id doc.OrderID, supplier string) doc.Order {
		return buytest.Order(s, id, supplier, "tent", "lantern")
	}
	instead := func(item string, id doc.OrderID) doc.Fallback {
		return doc.Fallback{Order: "a", Item: item, Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{id}}
	}
	return buytest.Plan(t, s, "items", []doc.Order{both("a", "A"), both("b", "B"), both("c", "B"), both("d", "B")},
		instead("lantern", "b"), instead("tent", "c"), instead("", "d"))
}

func TestApplyingFromABackupPaysNothingAgain(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	for _, c := range []struct {
		plan       *doc.Plan
		conditions string
		want, says string
	}{
		{split(t, s), "[]", "a:applied b:applied", "An earlier purchase from this brief paid $119.00 to A. Nothing was paid again."},
		{byItem(t, s), dearTent, "a:undone:order_cancelled c:applied", "an earlier purchase from this brief cancelled it"},
		{byItem(t, s), `{"kind": "payment_declined", "supplier": "A"}`, "a:undone:order_cancelled d:applied", ""},
		{split(t, s), `{"kind": "stock_out", "supplier": "B"}`, "a:applied b:held:order_cancelled", ""},
	} {
		for _, older := range []bool{false, true} {
			options := sandbox.Options{Release: releaseIf(older)}
			if err := options.SetConditions(s, []string{c.conditions}, nil); err != nil {
				t.Fatal(err)
			}
			box := sandbox.New(s, options)
			m := sandboxMarket(s, c.plan, box)
			first, paid := restored(t, s, c.plan, m, 0), box.Ledger().Payments
			for _, later := range []int64{calendar.Minute, calendar.Hour} {
				again := restored(t, s, c.plan, m, later)
				if !reflect.DeepEqual(box.Ledger().Payments, paid) || outcomes(again) != c.want || again.Actual.Spend != first.Actual.Spend ||
					again.Bought != first.Bought || !strings.Contains(again.Receipts.Receipts[0].Says, c.says) {
					t.Errorf("%s: got %+v, with the ledger %+v\n%s", c.conditions, again.Receipts, box.Ledger(), again.Journal)
				}
			}
		}
	}
}

// The first purchase dies at each of its steps in turn, or finishes, and then its journal is lost.
func TestApplyingFromABackupFinishesWhatWasCutOff(t *testing.T) {
	schedules := 0
	for seed := uint64(0); schedules < size()/40; seed++ {
		random := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, random.RichSnapshot())
		p := random.Plan(t, s)
		kind := doc.Mishaps[seed%uint64(len(doc.Mishaps))]
		options := sandbox.Options{Release: releaseIf(seed%3 == 0), Disruptions: []doc.Disruption{disruption(kind, p.Order(p.Start[len(p.Start)-1]).Supplier)}}
		want := restored(t, s, p, sandboxMarket(s, p, sandbox.New(s, options)), 0)
		for fuse, died := 1, true; died; fuse++ {
			m := sandboxMarket(s, p, sandbox.New(s, options))
			worker := &mortal{Records: &memoryRecords{}, shops: m.shops}
			first := begun(t, worker, m.clock, s, p)
			worker.fuse, worker.moment = fuse, after
			died = worker.dies(first)
			got := restored(t, s, p, m, 1)
			// A stop does not cancel what the first purchase paid, as it would have if that had gone on.
			sameSpend := got.Actual.Spend == want.Actual.Spend || refunded(want) && got.Actual.Spend > want.Actual.Spend
			if fault := judge(got, p, m); fault != "" || !sameSpend || got.Bought != want.Bought {
				t.Fatalf("seed %d, step %d: %s: got %s, want %s\n%s\n%s", seed, fuse, fault, states(got), states(want), got.Journal, want.Journal)
			}
			schedules++
		}
	}
	t.Logf("%d schedules", schedules)
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// A merchant that cannot say which key cancelled a checkout must not lead to another fallback than the first purchase took.
func TestABackupStopsWhereItCannotTellWhichFallbackWasTaken(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := byItem(t, s)
	for name, answer := range map[string]func(*sandbox.Sandbox, string) *httptest.ResponseRecorder{
		"silent": func(*sandbox.Sandbox, string) *httptest.ResponseRecorder {
			return &httptest.ResponseRecorder{Code: http.StatusBadGateway}
		},
		"lenient": func(box *sandbox.Sandbox, checkout string) *httptest.ResponseRecorder {
			return send(box, http.MethodGet, checkout, "")
		},
	} {
		box := sandbox.New(s, sandbox.Options{Disruptions: []doc.Disruption{{Kind: doc.StockOut, Supplier: "A", Item: "tent"}}})
		m := sandboxMarket(s, p, box)
		restored(t, s, p, m, 0)
		m.shops.(*ucp.Client).Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
			if checkout, cancels := strings.CutSuffix(r.URL.Path, "/cancel"); cancels {
				return answer(box, checkout).Result(), nil
			}
			return box.RoundTrip(r)
		})
		if got := restored(t, s, p, m, 1); outcomes(got) != "a:held:order_cancelled" || len(box.Ledger().Payments) != 1 {
			t.Errorf("%s: got %+v\n%s", name, box.Ledger(), got.Journal)
		}
	}
}

// Some merchants answer a key that they remember with its checkout as that is now.
func TestABackupKnowsItsCheckoutWhenThatIsShownPaid(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p, box := withAnyFallback(t, s), sandbox.New(s, sandbox.Options{})
	m := sandboxMarket(s, p, box)
	restored(t, s, p, m, 0)
	m.shops.(*ucp.Client).Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		reply, err := box.RoundTrip(r)
		if err == nil && reply.StatusCode == http.StatusCreated && r.URL.Path == "/A"+ucp.SessionsPath {
			reply.Body = io.NopCloser(send(box, http.MethodGet, r.URL.Path+"/"+box.Ledger().Payments[0].Checkout, "").Body)
		}
		return reply, err
	})
	if got := restored(t, s, p, m, 1); outcomes(got) != "a:applied" || len(box.Ledger().Payments) != 1 {
		t.Errorf("got %+v\n%s", box.Ledger(), got.Journal)
	}
}

func TestAPurchaseWhoseFirstLineHasNoKeyKeepsItsKeysAndItsLines(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := withFallback(t, s)
	m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Disruptions: []doc.Disruption{{Kind: doc.StockOut, Supplier: "A"}}}))
	r := begun(t, &memoryRecords{}, m.clock, s, p)
	first := buytest.Must(r.readJournal(t.Context(), org, "run")).Entries[0]
	first.Key, r.Records = "", &memoryRecords{}
	old := buytest.Must(r.readJournal(t.Context(), org, "run"))
	if err := old.Append(t.Context(), &first); err != nil {
		t.Fatal(err)
	}
	got := r.finish(merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s\n%s", old.First(), c.Order, c.Ref, c.Verb))
		if c.Verb != doc.Read && (c.Key != hex.EncodeToString(sum[:16]) || !c.Legacy) {
			t.Errorf("got %+v", c)
		}
		return m.shops.Call(ctx, c)
	}))
	if outcomes(got) != "a:undone:out_of_stock b:applied" {
		t.Errorf("got\n%s", got.Journal)
	}
}

// The first purchase bought everything, so a shop that is down the second time is no reason to undo another's order.
func TestABackupCancelsNothingThatTheFirstPurchasePaid(t *testing.T) {
	camping := buytest.Camping()
	camping.Source.Suppliers[0].Terms.Cancellable = true
	s, _ := buytest.Freeze(t, camping)
	p, box := split(t, s), sandbox.New(s, sandbox.Options{})
	m := sandboxMarket(s, p, box)
	restored(t, s, p, m, 0)
	m.shops.(*ucp.Client).Transport = withBDown(box)
	if got := restored(t, s, p, m, 1); outcomes(got) != "a:applied b:held:no_answer" || len(box.Ledger().Refunds) != 0 {
		t.Errorf("got %s, with the ledger %+v", outcomes(got), box.Ledger())
	}
}

func withBDown(box *sandbox.Sandbox) transportFunc {
	return func(r *http.Request) (*http.Response, error) {
		if strings.HasPrefix(r.URL.Path, "/B") {
			return nil, io.ErrUnexpectedEOF
		}
		return box.RoundTrip(r)
	}
}

func TestABackupBuysNoFallbackForAShopThatItCannotAsk(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	orders := []doc.Order{buytest.Order(s, "a", "A", "tent"), buytest.Order(s, "b", "B", "lantern"), buytest.Order(s, "c", "A", "lantern")}
	p := buytest.Plan(t, s, "split", orders, doc.Fallback{Order: "b", Drop: []doc.OrderID{"b"}, Add: []doc.OrderID{"c"}})
	for name, c := range map[string]struct {
		downAtFirst bool
		want        string
	}{
		"the shop was paid":      {false, "a:applied b:undone:no_answer c:held:dependent"},
		"its fallback was taken": {true, "a:applied b:undone:no_answer c:applied"},
	} {
		box := sandbox.New(s, sandbox.Options{})
		m := sandboxMarket(s, p, box)
		if c.downAtFirst {
			m.shops.(*ucp.Client).Transport = withBDown(box)
		}
		restored(t, s, p, m, 0)
		m.shops.(*ucp.Client).Transport = withBDown(box)
		if got := restored(t, s, p, m, 1); outcomes(got) != c.want || len(box.Ledger().Payments) != 2 {
			t.Errorf("%s: got %s, with the ledger %+v", name, outcomes(got), box.Ledger())
		}
	}
}

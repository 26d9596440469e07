package quote_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const basket = "items: [2 rose, 3 pot]" // $115.00 of goods

func older(s *shop) { s.older = true }

func freeOver(goods money.Amount) func(*shop) {
	return func(s *shop) {
		s.parcels = func(c cart) [][]object {
			ways := usualWays(c)
			if c.goods >= goods {
				ways[0][0] = option("Standard Shipping (Free)", 0, "Arrives in 5-7 days")
			}
			return ways
		}
	}
}

func extra(kind string, of func(c cart, shipping money.Amount) money.Amount, added bool) func(*shop) {
	return func(s *shop) {
		s.extras = func(c cart, shipping money.Amount) ([]object, money.Amount) {
			if amount := of(c, shipping); added {
				return []object{row(kind, amount)}, amount
			}
			return []object{row(kind, of(c, shipping))}, 0
		}
	}
}

func TestThePlanCostsWhatTheShopWouldCharge(t *testing.T) {
	const rival = "\ncatalogs: [rival.csv]"
	for name, c := range map[string]struct {
		shop    func(*shop)
		request string
		total   money.Amount
		tax     money.Decimal
		warning string
	}{
		"ids alone":          {request: basket, total: 12000},
		"the older release":  {shop: older, request: basket, total: 12000, warning: "same figures in whichever currency"},
		"in a hurry":         {request: basket + "\ndeadline: 2027-06-10", total: 13000},
		"words, then an id":  {shop: older, request: "items: [{item: Red roses, any_of: [rose], quantity: 1}]", total: 4000},
		"one id, two items":  {request: "items: [{item: a, any_of: [pot], quantity: 1}, {item: b, any_of: [pot], quantity: 2}]", total: 5000},
		"a chosen offer":     {request: "items: [{item: x, quantity: 1, offers: [{supplier: F, key: pot}, {supplier: F, key: urn}]}]", total: 2000},
		"a code on shipping": {request: basket + "\nsuppliers: {F: {ucp: SHOP, discounts: [{code: 10OFF, off: 10%}]}}", total: 10800},
		"a code overrated":   {request: basket + "\nsuppliers: {F: {ucp: SHOP, discounts: [{code: 10OFF, off: 30%}]}}", total: 10800, warning: "not what was typed"},
		"a refused code":     {request: basket + "\nsuppliers: {F: {ucp: SHOP, discounts: [{code: OLD, off: 50%}]}}", total: 12000, warning: "did not take the code OLD"},
		"typed terms lose":   {request: basket + "\nsuppliers: {F: {ucp: SHOP, quote: live, shipping: 0, delivery: 1 day, tax: 20%, minimum_order: 500}}", total: 12000},
		"a hidden threshold": {shop: freeOver(10000), request: basket, total: 11500},
		// The rival's pots are cheaper, and two roses alone reach the threshold.
		"a threshold that a part reaches": {shop: freeOver(6000), request: basket + rival, total: 10000},
		// Three pots there save $15.00, and lose only the free shipping.
		"a threshold that a part misses": {shop: freeOver(10000), request: basket + rival, total: 10500},
		"tax on everything": {request: basket, total: 12990, tax: "8.25",
			shop: extra("tax", func(c cart, fee money.Amount) money.Amount { return (c.goods + fee).Percent("8.25") }, true)},
		"tax on goods alone":  {request: basket, total: 12805, tax: "7", shop: extra("tax", func(c cart, _ money.Amount) money.Amount { return c.goods.Percent("7") }, true)},
		"tax in the prices":   {request: basket, total: 12000, shop: extra("tax", func(c cart, _ money.Amount) money.Amount { return c.goods / 6 }, false)},
		"a fee":               {request: basket, total: 12199, shop: extra("fee", func(cart, money.Amount) money.Amount { return 199 }, true)},
		"a discount unasked":  {request: basket, total: 10850, shop: extra("discount", func(c cart, _ money.Amount) money.Amount { return -c.goods / 10 }, true)},
		"a minimum order":     {shop: func(s *shop) { s.minimum = 1000 }, request: "items: [1 seed]", total: 1500},
		"a minimum, unshown":  {shop: func(s *shop) { s.minimum, s.older = 1000, true }, request: "items: [1 seed]", total: 1500},
		"a call for a person": {shop: func(s *shop) { s.escalates = true }, request: basket, total: 12000},
		"another currency":    {shop: func(s *shop) { s.currency = "EUR" }, request: basket + "\nrates: {EUR: 1.5}", total: 18000},
		"two parcels":         {shop: func(s *shop) { s.parcels = func(c cart) [][]object { return append(usualWays(c), usualWays(c)...) } }, request: basket, total: 12500},
		"two unlike parcels": {request: basket, total: 13400, shop: func(s *shop) {
			s.parcels = func(c cart) [][]object { return append(usualWays(c), []object{option("Freight", 1400, "9 days")}) }
		}},
		"a typed time for a silent shop": {request: basket + "\nsuppliers: {F: {ucp: SHOP, delivery: 3 days}}", total: 12000, warning: "no delivery time for Express",
			shop: func(s *shop) {
				s.parcels = func(cart) [][]object { return [][]object{{option("Standard", 500, ""), option("Express", 900, "")}} }
			}},
		"an id that the checkout lacks": {request: basket + "\ncatalogs: [own.csv]", total: 12000, warning: `does not know the id "rose-xl"`},
	} {
		t.Run(name, func(t *testing.T) {
			b, s := newBuyer(t), newShop(t, c.shop)
			b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,pot,10,0,1 day\n"
			b.files["own.csv"] = "supplier,item,title,price\nF,rose,rose,30\nF,rose-xl,rose,20\nF,pot,pot,15\n"
			frozen := b.freeze(s, c.request)
			if got := b.cheapest(frozen); got != c.total {
				t.Errorf("the total is %d, want %d: %s", got, c.total, frozen.Bytes)
			}
			if tax := frozen.Snapshot.Source.Supplier("F").Terms.Tax; tax != c.tax && (c.tax != "" || tax != "0") {
				t.Errorf("the tax is %q, want %q", tax, c.tax)
			}
			contains(t, frozen.Warnings, c.warning)
			b.now = b.now.Add(10 * time.Minute)
			if changes, err := b.recheck(frozen); changes != nil || err != nil {
				t.Errorf("asked again: %q, %v", changes, err)
			}
		})
	}
}

func TestAFeeThatAQuoteShowsToBeHigherGoesIntoTheTerms(t *testing.T) {
	b, s := newBuyer(t), newShop(t, func(s *shop) {
		s.parcels = func(c cart) [][]object {
			return [][]object{{option("Post", 500+100*money.Amount(c.units["pot"]), "3 days")}}
		}
	})
	frozen := b.freeze(s, basket)
	if pot := frozen.Snapshot.Source.Supplier("F").Offer("pot"); b.cheapest(frozen) != 12300 || max(pot.Shipping, frozen.Snapshot.Source.Supplier("F").Terms.Shipping) != 800 {
		t.Errorf("got %s", frozen.Bytes)
	}
}

func TestStockIsFoundHoweverTheShopSaysNo(t *testing.T) {
	for name, style := range map[string]func(*shop){"a reduced line": func(*shop) {}, "a sentence": older, "a bare no": func(s *shop) { s.mute = true }} {
		t.Run(name, func(t *testing.T) {
			b, s := newBuyer(t), newShop(t, style)
			s.change(func(s *shop) { s.products["pot"] = product{1500, 37} })
			frozen := b.freeze(s, "items: [2 rose, 100 pot, {item: gardenia, quantity: 1, optional: true}, {item: urn, quantity: 1, optional: true}]")
			f := frozen.Snapshot.Source.Supplier("F")
			if pot, rose := f.Offer("pot"), f.Offer("rose"); pot.Stock == nil || *pot.Stock != 37 || rose.Stock != nil || rose.Title != "A rose" || f.Offer("urn") != nil {
				t.Errorf("got %s", frozen.Bytes)
			}
			s.change(func(s *shop) { s.products["pot"], s.products["urn"] = product{1500, 50}, product{100, 5} })
			changes, _ := b.recheck(frozen)
			contains(t, changes, "F now has more than 37 of pot", "F now sells urn")
		})
	}
}

func TestWhatCannotBeQuotedIsAProblemWithItsCause(t *testing.T) {
	silent := func(s *shop) { s.parcels = func(cart) [][]object { return [][]object{{option("Post", 500, "")}} } }
	for name, c := range map[string]struct {
		shop          func(*shop)
		request, want string
		unasked       bool
	}{
		"an unknown id":    {request: "items: [1 urn, 1 pot]", want: `No offer matches the item "urn". F does not know the id "urn".`},
		"sold out":         {shop: older, request: "items: [1 gardenia]", want: `F has none of "gardenia" to sell`},
		"no time":          {shop: silent, request: basket, want: "Set suppliers: {F: {delivery: 3 days}}"},
		"no rate":          {shop: func(s *shop) { s.currency = "EUR" }, request: basket, want: "F charges in EUR"},
		"only refusals":    {shop: func(s *shop) { s.mute = true }, request: "items: [1 urn]", want: `it refused every checkout ("No")`},
		"no country":       {request: basket + "\ndestination: {city: Salem}", want: "it ships, and the request has no destination country", unasked: true},
		"a faulty request": {request: basket + "\nplans: [G]", want: `No catalog has a supplier named "G"`, unasked: true},
		"never":            {request: basket + "\nsuppliers: {F: {ucp: SHOP}, default: {quote: never}}", want: "add quote: live", unasked: true},
		"a slip":           {request: basket + "\ncatalogs: [own.csv]\nsuppliers: {Flowrs: {ucp: SHOP}}", want: `Did you mean "Flowers"?`, unasked: true},
		"no address":       {request: basket + "\ncatalogs: [own.csv]\nsuppliers: {Flowers: {quote: live}}", want: "it has no UCP address", unasked: true},
		"a bad word":       {request: basket + "\nsuppliers: {F: {ucp: SHOP, quote: maybe}}", want: "neither live nor never", unasked: true},
	} {
		t.Run(name, func(t *testing.T) {
			b, s := newBuyer(t), newShop(t, c.shop)
			b.files["own.csv"] = "supplier,item,price,shipping,delivery\nFlowers,rose,30,0,1 day\nFlowers,pot,15,0,1 day\n"
			contains(t, b.refusal(s, c.request), c.want)
			if c.unasked && (s.heard("Salem") || b.told != nil) {
				t.Errorf("the shop was asked: %q", b.told)
			}
		})
	}
}

func TestOnlyAShopThatLacksTermsOrIsLiveIsAsked(t *testing.T) {
	for terms, asked := range map[string]bool{
		"": true, ", shipping: 1": true, ", delivery: 1 day": true, ", shipping: 1, delivery: 1 day": false,
		", shipping: 1, delivery: 1 day, quote: live": true, ", shipping_options: [{name: post, shipping: 1, delivery: 1 day}]": false,
	} {
		b, s := newBuyer(t), newShop(t, nil)
		b.files["own.csv"] = "supplier,item,price\nF,rose,35\nF,pot,15\n"
		request := basket + "\ncatalogs: [own.csv]\nsuppliers: {F: {ucp: SHOP" + terms + "}}"
		foreseen := b.shopsToAsk(b.input(s, request))
		if frozen := b.freeze(s, request); s.heard("Salem") != asked || (frozen.Asked != nil) != asked || (foreseen != nil) != asked {
			t.Errorf("with %q, asked is not %v: %v, %v", terms, asked, frozen.Asked, foreseen)
		}
	}
}

func TestAShopThatARestLeavesOutIsNotAsked(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,pot,10,0,1 day\nF,pot,9,,\n"
	in := b.input(s, "items: [1 pot]\ncatalogs: [rival.csv]")
	in.Shown = &observed.Overlay{Without: []string{"F"}}
	frozen, err := intake.Freeze(b.ctx, in)
	if err != nil {
		t.Fatal(said(err))
	}
	if changes, err := b.recheck(frozen); changes != nil || err != nil || s.heard("Salem") {
		t.Errorf("got %q, %v and %q", changes, err, b.told)
	}
}

func TestARestGoesByTheShopsNewerWord(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	in := b.input(s, basket)
	in.Shown = &observed.Overlay{Stocks: []observed.Stock{{Supplier: "F", Offer: "pot"}}}
	frozen, err := intake.Freeze(b.ctx, in)
	if err != nil || b.cheapest(frozen) != 12000 {
		t.Errorf("got %v", err)
	}
}

func TestAShopThatHangsIsGivenUpOnAndItsCheckoutCancelled(t *testing.T) {
	t.Parallel()
	b := newBuyer(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var opened atomic.Int64
	s := newShop(t, func(s *shop) {
		s.meddle = func(_ http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) bool {
			hangs := r.URL.Path == ucp.SessionsPath && opened.Add(1) == 1
			if hangs {
				serve(httptest.NewRecorder())
				interrupt()
				<-r.Context().Done()
			}
			return hangs
		}
	})
	if _, err := intake.Freeze(ctx, b.input(s, basket)); !errors.Is(err, context.Canceled) || len(b.told) != 1 {
		t.Errorf("got %v and %q", err, b.told)
	}
}

func TestAnyShopsAnswersGiveQuotedPlansThatStayCurrent(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			b, s := newBuyer(t), newShop(t, func(s *shop) {
				for _, id := range []string{"rose", "pot", "seed"} {
					s.products[id] = product{money.Amount(50 + r.IntN(4000)), 1 + r.Int64N(30)}
				}
				s.older, s.mute, s.minimum = r.IntN(2) == 0, r.IntN(5) == 0, money.Amount(r.IntN(2)*r.IntN(6000))
				threshold, byWeight, rate := money.Amount(r.IntN(30000)), money.Amount(r.IntN(2)*70), money.Decimal(fmt.Sprint(r.IntN(3)*7))
				extra("tax", func(c cart, _ money.Amount) money.Amount { return c.goods.Percent(rate) }, true)(s)
				s.parcels = func(c cart) [][]object {
					ways := []object{option("Post", 500+byWeight*money.Amount(c.units["pot"]), fmt.Sprint(4+min(c.units["seed"], 1), " days"))}
					if c.goods >= threshold {
						ways[0]["totals"] = []object{row("total", 0)}
					}
					if c.units["pot"] < 4 {
						ways = append(ways, option("Courier", 1500, "1 day"))
					}
					return [][]object{ways}
				}
			})
			b.files["rival.csv"] = "supplier,item,price,shipping,delivery\nR,pot,25,9,1 day\nR,rose,25,9,1 day\nR,seed,25,9,1 day\n"
			frozen := b.freeze(s, fmt.Sprintf("items: [%d rose, %d pot, %d seed]\ncatalogs: [rival.csv]\ndeadline: 2027-06-%d\nstress: 1\n"+
				"suppliers: {F: {ucp: SHOP, discounts: [{code: 10OFF, off: 10%%}]}}", 1+r.IntN(9), 1+r.IntN(9), 1+r.IntN(9), 10+r.IntN(4)))
			b.cheapest(frozen)
			if changes, err := b.recheck(frozen); changes != nil || err != nil || strings.Contains(fmt.Sprint(frozen.Warnings), "refused an order") {
				t.Errorf("asked again: %q, %v, after %q", changes, err, frozen.Warnings)
			}
		})
	}
}

func TestThePersonIsToldFirstAndNamedOnlyIfNeedBe(t *testing.T) {
	for _, wants := range []bool{false, true} {
		b := newBuyer(t)
		s := newShop(t, func(s *shop) {
			s.wantsEmail = wants
			s.meddle = func(_ http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
				if r.Method == http.MethodPost && b.told == nil {
					t.Error("a checkout came before the notice")
				}
				return false
			}
		})
		frozen := b.freeze(s, basket)
		contains(t, b.told[0], "Asking F (127.0.0.1:", "(street, city, region, postal code, country)")
		if s.heard("ann@example.com") != wants || s.heard("Lee") != wants || (len(b.told) == 2) != wants || (frozen.Asked[0].Contact != nil) != wants {
			t.Errorf("wanted: %v, told %q, recorded %v", wants, b.told, frozen.Asked)
		}
	}
}

func TestASecondAskingSaysWhatChanged(t *testing.T) {
	ways := func(options ...object) func(*shop) {
		return func(s *shop) { s.parcels = func(cart) [][]object { return [][]object{options} } }
	}
	express := option("Express Shipping (US)", 1500, "Arrives in 2 days")
	for want, change := range map[string]func(*shop){
		"F's rose went from $35.00 to $36.00":                         func(s *shop) { s.products["rose"] = product{3600, 9} },
		"F no longer has 3 of pot":                                    func(s *shop) { s.products["pot"] = product{1500, 2} },
		"F no longer offers pot":                                      func(s *shop) { delete(s.products, "pot") },
		"F no longer offers Standard Shipping":                        ways(express),
		"F's fee for Standard Shipping went from $5.00 to $6.00":      ways(option("Standard Shipping", 600, "7 days"), express),
		"F's Standard Shipping now arrives":                           ways(option("Standard Shipping", 500, "9 days"), express),
		"F's total for 3 pot and 2 rose went from $120.00 to $121.00": extra("tax", func(cart, money.Amount) money.Amount { return 100 }, true),
		"F now refuses an order":                                      func(s *shop) { s.minimum = 50000 },
		"":                                                            func(s *shop) { s.products["pot"], s.products["seed"] = product{1500, 3}, product{1, 1} },
	} {
		b, s := newBuyer(t), newShop(t, older)
		frozen := b.freeze(s, basket)
		s.change(change)
		changes, err := b.recheck(frozen)
		if contains(t, changes, want); err != nil || (changes == nil) != (want == "") {
			t.Errorf("for %q: %q, %v", want, changes, err)
		}
	}
}

func TestAPromiseThatMovesWithTheClockIsNoChange(t *testing.T) {
	for name, promise := range map[string]func(now time.Time) time.Time{
		"two days on":    func(now time.Time) time.Time { return now.Add(48 * time.Hour) },
		"the end of day": func(now time.Time) time.Time { return now.Truncate(24 * time.Hour).Add(72*time.Hour - time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			b, late := newBuyer(t), time.Duration(0)
			s := newShop(t, func(s *shop) {
				s.parcels = func(cart) [][]object {
					post := option("Post", 500, "")
					post["latest_fulfillment_time"] = promise(b.now).Add(late)
					return [][]object{{post}}
				}
			})
			frozen := b.freeze(s, basket+"\ndeadline: 2027-06-09")
			b.cheapest(frozen) // It is in time.
			b.now = b.now.Add(3*time.Hour + 7*time.Second)
			if changes, err := b.recheck(frozen); changes != nil || err != nil {
				t.Errorf("three hours on: %q, %v", changes, err)
			}
			late = 24 * time.Hour
			changes, _ := b.recheck(frozen)
			contains(t, changes, "F's Post now arrives")
		})
	}
}

func TestASilentShopIsNoChangeButAGapInTheEvidence(t *testing.T) {
	t.Parallel()
	b, s := newBuyer(t), newShop(t, nil)
	frozen := b.freeze(s, basket)
	s.Close()
	if _, err := b.recheck(frozen); !refusal.Is(err, refusal.IncompleteEvidence) {
		t.Errorf("got %v", err)
	}
	contains(t, b.refusal(s, basket), "F could not be asked for quotes")
}

func TestAShopThatNeverSettlesIsAskedForEightRounds(t *testing.T) {
	b := newBuyer(t)
	// Whichever item a plan picks, the shop finds that it costs more than it had said.
	var ids []string
	s := newShop(t, func(s *shop) {
		for n := range 9 {
			ids = append(ids, fmt.Sprint("vase", n))
			s.products[ids[n]] = product{money.Amount(1000 + n), 9}
		}
		s.meddle = func(_ http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
			s.change(func(s *shop) {
				for _, id := range ids {
					if p := s.products[id]; r.Method == http.MethodPost && len(s.byKey) > 20 {
						s.products[id] = product{p.price + 100, p.stock}
					}
				}
			})
			return false
		}
	})
	frozen := b.freeze(s, "items: [{item: vase, quantity: 1, any_of: ["+strings.Join(ids, ", ")+"]}]")
	contains(t, frozen.Warnings, "had not settled after 8 rounds")
}

func TestEveryCheckoutIsCancelledWhicheverReplyIsLost(t *testing.T) {
	want := newBuyer(t).cheapest(newBuyer(t).freeze(newShop(t, older), basket))
	for name, trouble := range map[string]func(http.ResponseWriter, func(http.ResponseWriter)){
		"a lost reply": func(_ http.ResponseWriter, serve func(http.ResponseWriter)) {
			serve(httptest.NewRecorder())
			panic(http.ErrAbortHandler)
		},
		"a lost request": func(http.ResponseWriter, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) },
		"a throttle": func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			b, s := newBuyer(t), newShop(t, func(s *shop) {
				s.older = true
				s.meddle = func(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) bool {
					first := requests.Add(1)%2 == 1 // Each request is troubled once.
					if first {
						trouble(w, serve)
					}
					return first
				}
			})
			var frozen *intake.Frozen
			synctest.Test(t, func(t *testing.T) {
				b.T, b.ctx = t, t.Context()
				frozen = b.freeze(s, basket)
			})
			if newBuyer(t).cheapest(frozen) != want || len(b.told) != 1 {
				t.Errorf("got %s and %q", frozen.Bytes, b.told)
			}
			if name == "a throttle" && slices.Min(b.waits) != 7*time.Second {
				t.Errorf("it waited %v", b.waits)
			}
		})
	}
}

func TestAnInterruptionAtAnyRequestLeavesNothingOpen(t *testing.T) {
	for at := int64(1); ; at++ {
		b := newBuyer(t)
		ctx, interrupt := context.WithCancel(t.Context())
		var requests atomic.Int64
		s := newShop(t, func(s *shop) {
			s.meddle = func(w http.ResponseWriter, _ *http.Request, serve func(http.ResponseWriter)) bool {
				if serve(w); requests.Add(1) == at {
					interrupt()
				}
				return true
			}
		})
		_, err := intake.Freeze(ctx, b.input(s, basket))
		interrupt()
		if requests.Load() < at {
			return
		}
		if !errors.Is(err, context.Canceled) || requests.Load() > at+1 {
			t.Errorf("interrupted at request %d of %d: %v", at, requests.Load(), err)
		}
	}
}

func TestACheckoutThatCannotBeCancelledIsAWarning(t *testing.T) {
	b, s := newBuyer(t), newShop(t, func(s *shop) {
		s.meddle = func(w http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
			refused := strings.HasSuffix(r.URL.Path, "/cancel")
			if refused {
				w.WriteHeader(http.StatusNotFound)
			}
			return refused
		}
	})
	frozen := b.freeze(s, basket)
	s.change(func(s *shop) {
		contains(t, frozen.Warnings, fmt.Sprintf("F may still hold %d unpaid checkouts", len(s.open)))
		clear(s.open)
	})
}

func TestAShopThatFallsSilentLeavesItsOrdersUnconfirmed(t *testing.T) {
	t.Parallel()
	var opened atomic.Int64
	b, s := newBuyer(t), newShop(t, func(s *shop) {
		s.meddle = func(w http.ResponseWriter, r *http.Request, _ func(http.ResponseWriter)) bool {
			busy := r.URL.Path == ucp.SessionsPath && opened.Add(1) > 3
			if busy {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			return busy
		}
	})
	frozen := b.freeze(s, basket)
	if contains(t, frozen.Warnings, "Some orders at F are not confirmed, since it answered 429"); frozen.Snapshot.Source.Supplier("F").Quotes != nil {
		t.Errorf("got %s", frozen.Bytes)
	}
}

func TestACheckoutThatAnEarlierRunDidNotUseIsNoChange(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	b.files["own.csv"] = "supplier,item,price,shipping,delivery\nF,rose,30,0,1 day\nF,pot,15,0,1 day\n"
	const request = basket + "\ncatalogs: [own.csv]\nsuppliers: {}"
	earlier := b.freeze(s, request)
	b.checkout = s.URL
	if changes, err := b.recheck(earlier); changes != nil || err != nil {
		t.Errorf("got %q, %v", changes, err)
	}
	later := b.freeze(s, request)
	b.checkout = ""
	changes, _ := b.recheck(later)
	contains(t, changes, "F's checkout address went from "+s.URL+" to none")
}

func TestAShopifyStorefrontIsAskedByItsVariantsIDs(t *testing.T) {
	for _, terms := range []string{"{quote: live}", "{ucp: SHOP}"} {
		b, s := newBuyer(t), newShop(t, func(s *shop) {
			s.older, s.products = true, map[string]product{doc.ShopifyVariantPrefix + "11": {3600, 9}, doc.ShopifyVariantPrefix + "12": {1500, 9}}
		})
		b.cart = &doc.CartAddress{Form: doc.ShopifyCart, URL: s.URL}
		b.files["p.json"] = `{"products": [{"id": 1, "handle": "rose", "title": "rose", "variants": [{"id": 11, "sku": "R-1", "price": "35.00", "available": true}]},
			{"id": 2, "handle": "pot", "title": "pot", "variants": [{"id": 12, "sku": "P-1", "price": "15.00", "available": true}]}]}`
		frozen := b.freeze(s, basket+"\ncatalogs: [{file: p.json, supplier: F, currency: USD}]\nsuppliers: {F: "+terms+"}")
		if got := b.cheapest(frozen); got != 12200 {
			t.Errorf("with %s, the total is %d: %q", terms, got, frozen.Warnings)
		}
		s.change(func(s *shop) { s.products[doc.ShopifyVariantPrefix+"12"] = product{1500, 2} })
		changes, _ := b.recheck(frozen)
		contains(t, changes, "F no longer has 3 of ")
	}
}

func TestAShopWhoseAddressOnlyTheServerKnowsIsForeseen(t *testing.T) {
	b, s := newBuyer(t), newShop(t, nil)
	foreseen := b.shopsToAsk(b.input(s, basket+"\ncatalogs: [{stored: all.csv}]\nsuppliers: {F: {quote: live}, default: {shipping: 5, delivery: 1 day}}"))
	if !slices.Equal(foreseen, []intake.ShopToAsk{{Supplier: "F"}}) {
		t.Errorf("got %v", foreseen)
	}
}

package verify_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// quotedAtA returns the camping example, with a code at A, in which A has quoted for everything with that code.
// By its terms that order costs $139 less $13.90, and $10 to ship.
func quotedAtA(t *testing.T, beyond money.Amount) (*doc.Snapshot, *doc.Plan) {
	draft, code := buytest.Camping(), doc.Choice{DiscountCode: "TEN"}
	draft.Request.PriceTolerance = "50"
	draft.Source.Suppliers[0].Terms.Discounts = []doc.Discount{{Code: "TEN", Percent: "10"}}
	s, _ := buytest.Freeze(t, draft)
	buytest.Quote(&draft, new(buytest.OrderWith(s, "", "A", code, "tent", "lantern")), beyond)
	s, _ = buytest.Freeze(t, draft)
	return s, buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "o1", "A", code, "lantern", "tent")})
}

func TestAQuotedOrderCostsItsQuoteAndMovesWithItsTerms(t *testing.T) {
	for name, c := range map[string]struct {
		beyond      money.Amount
		disruptions []doc.Disruption
		want        money.Amount
	}{
		"above its terms": {beyond: 250, want: 13760},
		"below its terms": {beyond: -250, want: 13260},
		"a price rise":    {250, []doc.Disruption{{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "119"}}, 13760 + 900},
		"a refused code":  {-250, []doc.Disruption{{Kind: doc.CodeRefused}}, 13260 + 1390},
	} {
		s, p := quotedAtA(t, c.beyond)
		condition := buytest.Condition(c.disruptions...)
		if cell, fault := verify.New(s).Cell(p, condition, rehearse(t, s, p, condition)); fault != nil || cell.Spend != c.want {
			t.Errorf("%s: spent %d, want %d; %v", name, cell.Spend, c.want, fault)
		}
	}
}

func TestAQuoteIsForOneOrderOnly(t *testing.T) {
	s, p := quotedAtA(t, 250)
	v := verify.New(s)
	want := verify.Charges{Goods: 13900, Discount: 1390, Shipping: 1000, Other: 250, Total: 13760}
	if bill := v.Bill(&p.Orders[0], s.Request.OrderAt); !bill.Quoted || bill.Charges != want {
		t.Errorf("the quoted order's bill is %+v", bill)
	}
	more := buytest.OrderWith(s, "", "A", p.Orders[0].Choice, "tent", "lantern")
	more.Lines[1].Quantity++
	for _, o := range []doc.Order{buytest.Order(s, "", "A", "tent", "lantern"), buytest.OrderWith(s, "", "A", p.Orders[0].Choice, "tent"), buytest.Priced(s, more)} {
		if bill := v.Bill(&o, s.Request.OrderAt); bill.Quoted || bill.Other != 0 || bill.Total != o.Quoted {
			t.Errorf("%+v has the bill %+v", o, bill)
		}
	}
}

func TestAJournalThatIgnoresTheQuoteOrRestsOnAnotherFails(t *testing.T) {
	s, p := quotedAtA(t, 250)
	c := buytest.Condition()
	honest := rehearse(t, s, p, c)
	byTerms := rechain(decode(t, bytes.ReplaceAll(honest, []byte("13760"), []byte("13510"))))
	if _, fault := verify.New(s).Cell(p, c, byTerms); fault == nil || !strings.Contains(fault.Message, "amount 13510, where it must be 13760") {
		t.Errorf("a journal that is priced by the terms: %v", fault)
	}
	// The forger changes the quote, and then the hashes by which the journal names its snapshot and its plan.
	forged, plan := quotedAtA(t, 100)
	renamed := strings.NewReplacer(string(s.Hash), string(forged.Hash), string(p.Hash), string(plan.Hash)).Replace(string(honest))
	if _, fault := verify.New(forged).Cell(plan, c, rechain(decode(t, []byte(renamed)))); fault == nil || !strings.Contains(fault.Message, "where it must be 13610") {
		t.Errorf("a changed quote: %v", fault)
	}
}

// TestRandomQuotes holds that the world and the verifier agree on quoted orders under any disruptions,
// and that a journal fails if a quoted order's total is one minor unit out on every line.
func TestRandomQuotes(t *testing.T) {
	var paid, disrupted int
	for seed := range uint64(120) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.RichSnapshot())
		// The same seed gives the same orders again, which are then priced with their quotes.
		s, _ = buytest.Freeze(t, r.Quoting(s, buytest.Seeded(^seed).Plan(t, s)))
		p, v := buytest.Seeded(^seed).Plan(t, s), verify.New(s)
		for range 8 {
			c := r.Condition(s)
			journal := rehearse(t, s, p, c)
			if cell, fault := v.Cell(p, c, journal); fault != nil || cell.Strayed != "" {
				t.Fatalf("seed %d: %v %s\n%s", seed, fault, cell.Strayed, journal)
			}
			for _, line := range decode(t, journal) {
				id, _ := line["order"].(string)
				amount, _ := line["amount"].(float64)
				if line["kind"] != "paid" || amount == 0 {
					continue
				}
				o := p.Order(doc.OrderID(id))
				quote := s.Source.Supplier(o.Supplier).Quote(o.Lines, o.Choice)
				if quote == nil {
					continue
				}
				if paid++; money.Amount(amount) != quote.Total {
					disrupted++
				}
				field := func(amount float64) []byte { return []byte(`"amount":` + strconv.Itoa(int(amount)) + ",") }
				if _, fault := v.Cell(p, c, rechain(decode(t, bytes.ReplaceAll(journal, field(amount), field(amount+1))))); fault == nil {
					t.Fatalf("seed %d: a false total for order %s went unnoticed", seed, id)
				}
			}
		}
	}
	if t.Logf("%d quoted orders were paid, %d of them at a total that had moved", paid, disrupted); paid < 300 || disrupted < 20 {
		t.Error("the cases show too little")
	}
}

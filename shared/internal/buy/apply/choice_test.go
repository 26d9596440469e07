package apply

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
)

// addChoices gives A, whose goods cost $139, a code for $5 and one for $40, and a faster way to ship for $25.
func addChoices(s *doc.Snapshot) {
	a := &s.Source.Suppliers[0].Terms
	a.Discounts = []doc.Discount{{Code: "BIG", Amount: 4000}, {Code: "SMALL", Amount: 500}}
	a.ShippingOptions = []doc.ShippingOption{{Name: "Express", Shipping: 2500, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 600}}}
}

func optional(items ...string) func(*doc.Snapshot) {
	return func(s *doc.Snapshot) {
		for i := range s.Request.Items {
			s.Request.Items[i].Optional = slices.Contains(items, s.Request.Items[i].Name)
		}
	}
}

func byExpress(s *doc.Snapshot, id doc.OrderID, code string) doc.Order {
	return buytest.OrderWith(s, id, "A", doc.Choice{ShippingOption: "Express", DiscountCode: code}, "tent", "lantern")
}

func coded(code string) func(*testing.T, *doc.Snapshot) *doc.Plan {
	return func(t *testing.T, s *doc.Snapshot) *doc.Plan {
		return buytest.Plan(t, s, "coded", []doc.Order{byExpress(s, "a", code)})
	}
}

func codedOrNot(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "coded", []doc.Order{byExpress(s, "a", "BIG"), byExpress(s, "plain", "")},
		doc.Fallback{Order: "a", Reason: doc.CodeNotTaken, Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"plain"}})
}

func codedOrB(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "coded", []doc.Order{byExpress(s, "a", "BIG"), buytest.Order(s, "b", "B", "tent", "lantern")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
}

// spareOrder pays A for the lanterns, which it can do without, and then B for the tent.
func spareOrder(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "spare", []doc.Order{buytest.Order(s, "a", "A", "lantern"), buytest.Order(s, "b", "B", "tent")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}})
}

func spareLine(t *testing.T, s *doc.Snapshot) *doc.Plan {
	return buytest.Plan(t, s, "spare", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "rest", "A", "tent")},
		doc.Fallback{Order: "a", Items: []string{"lantern"}, Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"rest"}})
}

// ignoresCodes is a merchant without the discount extension, which drops a code and says nothing.
func ignoresCodes(_ *sandbox.Sandbox, _ http.ResponseWriter, r *http.Request) bool {
	if !strings.HasSuffix(r.URL.Path, "/complete") {
		r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(buytest.Must(io.ReadAll(r.Body)), []byte(`"discounts"`), []byte(`"ignored"`))))
	}
	return false
}

// only keeps a meddler to one supplier's requests.
func only(supplier string, m meddler) meddler {
	return func(box *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
		return strings.HasPrefix(r.URL.Path, "/"+supplier+"/") && m(box, w, r)
	}
}

const (
	refusedCode = `{"kind": "code_refused", "supplier": "A"}`
	noLanterns  = `{"kind": "stock_out", "item": "lantern"}`
)

var choiceStories = []story{
	{name: "code and option", change: addChoices, plan: coded("BIG"), want: "a:applied", ledger: "A12400ExpressBIG", sent: "A/complete", says: "Paid $124.00 to A."},
	{name: "the usual way", change: addChoices, plan: single, want: "a:applied", ledger: "A14900", sent: "A/complete"},
	{
		name: "refused within the cap", change: addChoices, plan: coded("SMALL"), conditions: refusedCode,
		want: "a:applied:code_refused", ledger: "A16400Express", sent: "A/complete", says: "Paid $164.00 to A, but A did not take the code SMALL (The code has expired).",
	},
	{
		name: "refused above the cap", change: addChoices, plan: coded("BIG"), conditions: refusedCode,
		want: "a:held:code_refused", sent: "A/cancel", says: "did not take the code BIG and asked $164.00, above the approved $136.40",
	},
	{
		name: "refused falls back", change: addChoices, plan: codedOrNot, conditions: refusedCode,
		want: "a:undone:code_refused plain:applied", ledger: "A16400Express", sent: "A/cancel A/complete",
	},
	{
		name: "refused earlier falls back", change: addChoices, plan: codedOrNot, already: refusedCode,
		want: "a:undone:code_refused plain:applied", ledger: "A16400Express", sent: "A/cancel A/complete",
	},
	{name: "a rise is no refusal", change: addChoices, plan: codedOrNot, conditions: dearTent, want: "a:held:above_limit", sent: "A/cancel"},
	{name: "quietly dropped above the cap", change: addChoices, plan: coded("BIG"), meddle: just(ignoresCodes), want: "a:held:code_refused", sent: "A/cancel"},
	{
		name: "quietly dropped within it", change: addChoices, plan: coded("SMALL"), meddle: just(ignoresCodes),
		want: "a:applied:code_refused", ledger: "A16400Express", sent: "A/complete",
	},
	{
		name: "no such option", change: addChoices, shops: func(s *doc.Snapshot) { s.Source.Suppliers[0].Terms.ShippingOptions = nil }, plan: coded("BIG"),
		want: "a:held:unknown_shipping_option", sent: "A/cancel", says: "A would not ship it by Express",
	},
	{
		name: "the option is switched", change: addChoices, plan: codedOrB, want: "a:undone:unknown_shipping_option b:applied", ledger: "B17900", sent: "A/cancel B/complete",
		meddle: func() meddler {
			return stranger("A", "PUT", "", `{"line_items": [{"item": {"id": "tent"}, "quantity": 1}, {"item": {"id": "lantern"}, "quantity": 2}], "discounts": {"codes": ["big"]}}`)
		},
	},
	{
		name: "a code by hand", change: addChoices, plan: coded("BIG"), byHand: "A",
		want: "a:handed_over:no_endpoint", says: "by hand, with the shipping option Express and the code BIG, for at most $136.40",
	},
	{
		name: "a code at the link", change: addChoices, plan: coded("SMALL"), token: "-", conditions: refusedCode,
		want: "a:handed_over:no_token", says: "and the code SMALL, for at most $174.90, since there is no payment token for A (The code has expired).",
	},
	{
		name: "refused with no token", change: addChoices, plan: codedOrNot, token: "-", conditions: refusedCode,
		want: "a:undone:code_refused plain:handed_over:no_token", sent: "A/cancel",
	},
	{
		name: "an optional order is lost", change: optional("lantern"), plan: spareOrder, conditions: noLanterns, want: "a:undone:out_of_stock b:applied",
		ledger: "B13900", sent: "A/cancel B/complete", says: "complete, for $139.00, without some of what is optional. It could not get lantern. Not bought, since",
	},
	{
		name: "an optional line is lost", change: optional("lantern"), plan: spareLine, conditions: noLanterns,
		want: "a:undone:out_of_stock rest:applied", ledger: "A11900", sent: "A/cancel A/complete", says: "It could not get lantern.",
	},
	{
		name: "an optional order is changed", change: optional("lantern"), plan: spareOrder, meddle: func() meddler { return stranger("A", "PUT", "", twoTents) },
		want: "a:conflict:changed b:applied", ledger: "B13900", sent: "B/complete", says: "not complete",
	},
	{
		name: "an optional order is never answered", change: optional("lantern"), plan: spareOrder, meddle: func() meddler { return only("A", goesDark()) },
		want: "a:unknown:no_answer b:applied", ledger: "A4000 B13900", sent: "A/complete B/complete", says: "may have been taken",
	},
	{
		name: "an optional item is left out", change: optional("lantern"), want: "b:applied", ledger: "B13900", sent: "B/complete", says: "The plan left out lantern.",
		plan: func(t *testing.T, s *doc.Snapshot) *doc.Plan {
			return buytest.Plan(t, s, "tent", []doc.Order{buytest.Order(s, "b", "B", "tent")})
		},
	},
	{
		name: "all that is optional is lost", change: optional("tent", "lantern"), conditions: noTent, want: "a:undone:out_of_stock", sent: "A/cancel", says: "Nothing was bought",
		plan: func(t *testing.T, s *doc.Snapshot) *doc.Plan {
			return buytest.Plan(t, s, "all", single(t, s).Orders, doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}})
		},
	},
}

// TestADryRunPaysWhatWasRehearsed holds the client and the sandbox to the world, over random terms and choices.
func TestADryRunPaysWhatWasRehearsed(t *testing.T) {
	compared := 0
	for seed := range uint64(150) {
		random := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, random.RichSnapshot())
		p, calm := random.Plan(t, s), buytest.Condition()
		cell, _ := verify.New(s).Cell(p, calm, buytest.Must(new(world.World).Rehearse(t.Context(), s, p, calm)))
		if cell.Outcome != doc.Met || cell.Fallbacks > 0 {
			continue
		}
		compared++
		basis := begun(t, &memoryRecords{}, &skippingClock{s.Request.OrderAt}, s, p).basis
		got, err := DryRun(t.Context(), basis, "The shopper", s.Request.OrderAt.UTC(), sandbox.Options{Release: releaseIf(seed%2 == 1)})
		if err != nil || !got.Bought || got.Actual.Spend != cell.Spend || slices.ContainsFunc(got.Receipts, func(one receipt.Receipt) bool { return one.Reason != "" }) {
			t.Errorf("seed %d: the rehearsal spends %d, and the dry run gives %+v, %v", seed, cell.Spend, got, err)
		}
	}
	if compared < 20 {
		t.Errorf("only %d plans worked as quoted, so the property is weaker than it looks", compared)
	}
}

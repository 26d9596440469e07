package verify_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var (
	code           = doc.Choice{DiscountCode: "SAVE"}
	express        = doc.Choice{ShippingOption: "express"}
	expressAndCode = doc.Choice{ShippingOption: "express", DiscountCode: "SAVE"}
)

// withChoices is the camping trip, at which each shop gives 5% off, and delivers in 12 hours for $25.
// A's goods cost $139, and its usual shipping $10.
func withChoices(t *testing.T, change func(*doc.Request, *doc.Supplier)) *doc.Snapshot {
	draft := buytest.Camping()
	for i := range draft.Source.Suppliers {
		terms := &draft.Source.Suppliers[i].Terms
		terms.Discounts = []doc.Discount{{Code: "SAVE", Percent: "5"}}
		terms.ShippingOptions = []doc.ShippingOption{{Name: "express", Shipping: 2500, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 12 * 60}}}
	}
	if change != nil {
		change(&draft.Request, &draft.Source.Suppliers[0])
	}
	s, _ := buytest.Freeze(t, draft)
	return s
}

func measured(t *testing.T, s *doc.Snapshot, p *doc.Plan, disruptions ...doc.Disruption) doc.Cell {
	t.Helper()
	c := buytest.Condition(disruptions...)
	cell, fault := verify.New(s).Cell(p, c, rehearse(t, s, p, c))
	if fault != nil || cell.Strayed != "" {
		t.Fatal(fault, cell.Strayed)
	}
	return cell
}

// Each case is worked out by hand, beside the total of a world that makes the likeliest mistake.
func TestDiscountThenThresholdThenTax(t *testing.T) {
	for name, c := range map[string]struct {
		choice                  doc.Choice
		change                  func(*doc.Supplier)
		discount, shipping, tax money.Amount
		total, mistaken         money.Amount
	}{
		"half a cent off rounds up": { // 12.5% of 139 is 17.375.
			code, func(a *doc.Supplier) { a.Terms.Discounts[0].Percent = "12.5" }, 1738, 1000, 0, 13162, 13163,
		},
		"the order is rounded once, and not each line": { // 0.04% of 139 is 0.0556, of 109 is 0.0436, and of 30 is 0.012.
			code, func(a *doc.Supplier) { a.Terms.Discounts[0].Percent = "0.04" }, 6, 1000, 0, 14894, 14895,
		},
		"nothing comes off shipping": {code, func(*doc.Supplier) {}, 695, 1000, 0, 14205, 14155},
		"tax follows the discount": { // 10% of 119 + 10.
			code, func(a *doc.Supplier) {
				a.Terms.Discounts[0], a.Terms.Tax = doc.Discount{Code: "SAVE", Amount: 2000}, "10"
			}, 2000, 1000, 1290, 14190, 14390,
		},
		"the discount costs the free shipping": {code, func(a *doc.Supplier) { a.Terms.FreeShippingOver = new(money.Amount(13206)) }, 695, 1000, 0, 14205, 13205},
		"free shipping at equality":            {code, func(a *doc.Supplier) { a.Terms.FreeShippingOver = new(money.Amount(13205)) }, 695, 0, 0, 13205, 14205},
		"the code's minimum at equality":       {code, func(a *doc.Supplier) { a.Terms.Discounts[0].Over = 13900 }, 695, 1000, 0, 14205, 14900},
		"shipping does not reach that minimum": {code, func(a *doc.Supplier) { a.Terms.Discounts[0].Over = 13901 }, 0, 1000, 0, 14900, 14205},
		"the minimum order comes first":        {code, func(a *doc.Supplier) { a.Terms.MinimumOrder = 13900 }, 695, 1000, 0, 14205, 14900},
		"no more comes off than the goods cost": {
			code, func(a *doc.Supplier) { a.Terms.Discounts[0] = doc.Discount{Code: "SAVE", Amount: 14500} }, 13900, 1000, 0, 1000, 400,
		},
		"the supplier's threshold frees no option": {express, func(a *doc.Supplier) { a.Terms.FreeShippingOver = new(money.Amount(100)) }, 0, 2500, 0, 16400, 13900},
		"an option has its own threshold": {
			expressAndCode, func(a *doc.Supplier) { a.Terms.ShippingOptions[0].FreeShippingOver = new(money.Amount(13205)) }, 695, 0, 0, 13205, 15705,
		},
		"an offer's fee for the option": {
			express, func(a *doc.Supplier) {
				a.Offers[1].Exceptions = []doc.OptionException{{Name: "express", Shipping: 4000}}
			}, 0, 4000, 0, 17900, 16400,
		},
	} {
		s := withChoices(t, func(_ *doc.Request, a *doc.Supplier) { c.change(a) })
		p := buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "a", "A", c.choice, "tent", "lantern")})
		want := verify.Charges{Goods: 13900, Discount: c.discount, Shipping: c.shipping, Tax: c.tax, Total: c.total}
		if bill := verify.New(s).Bill(&p.Orders[0], s.Request.OrderAt); bill.Charges != want || bill.Choice != c.choice {
			t.Errorf("%s: the bill is %+v, want %+v", name, bill, want)
		}
		if cell := measured(t, s, p); cell.Outcome != doc.Met || cell.Spend != c.total {
			t.Errorf("%s: the cell is %+v", name, cell)
		}
		calm := buytest.Condition()
		lie := strings.ReplaceAll(string(rehearse(t, s, p, calm)), fmt.Sprintf(`"amount":%d`, c.total), fmt.Sprintf(`"amount":%d`, c.mistaken))
		if _, fault := verify.New(s).Cell(p, calm, rechain(decode(t, []byte(lie)))); fault == nil || !strings.Contains(fault.Message, fmt.Sprint("must be ", c.total)) {
			t.Errorf("%s: a world that charges %d gives %v", name, c.mistaken, fault)
		}
	}
}

func TestAnOptionSetsTheArrivalAndTheTimeToOrderBy(t *testing.T) {
	for name, c := range map[string]struct {
		change           func(*doc.Offer)
		arrives, orderBy string
	}{
		"the option's time": {func(*doc.Offer) {}, "2027-06-10T06:02:00-07:00", "2027-06-11T05:58:00-07:00"},
		"an offer's own time for it": {
			func(o *doc.Offer) {
				o.Exceptions = []doc.OptionException{{Name: "express", Delivery: &doc.Delivery{Unit: doc.Minutes, Count: 20 * 60}}}
			}, "2027-06-10T14:02:00-07:00", "2027-06-10T21:58:00-07:00",
		},
		"a preorder": {func(o *doc.Offer) { o.ShipsAt = buytest.At("2027-06-10T12:00:00-07:00") }, "2027-06-11T00:00:00-07:00", "2027-06-11T05:58:00-07:00"},
	} {
		s := withChoices(t, func(_ *doc.Request, a *doc.Supplier) { c.change(&a.Offers[1]) })
		p := buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "a", "A", express, "tent", "lantern")})
		v, arrives := verify.New(s), buytest.At(c.arrives)
		if cell := measured(t, s, p); calendar.InstantOf(cell.Arrival) != arrives || v.Bill(&p.Orders[0], s.Request.OrderAt.Add(2*doc.Pace)).Arrives != arrives {
			t.Errorf("%s: it arrives at %s", name, cell.Arrival)
		}
		if got := v.OrderBy(p); got != buytest.At(c.orderBy) {
			t.Errorf("%s: it must be ordered by %s", name, got)
		}
	}
}

func TestASaleThatCostsTheDiscountEndsTheTimeToOrder(t *testing.T) {
	starts := buytest.At("2027-06-10T00:00:00-07:00")
	for each, want := range map[money.Decimal]calendar.Instant{"108": starts - 2*doc.Pace - 1, "99": buytest.At("2027-06-10T17:58:00-07:00")} {
		s := withChoices(t, func(_ *doc.Request, a *doc.Supplier) {
			a.Terms.Discounts[0].Over, a.Offers[1].Sale = 13900, &doc.Sale{Each: each, From: starts}
		})
		if got := verify.New(s).OrderBy(buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "a", "A", code, "tent", "lantern")})); got != want {
			t.Errorf("with the tent at %s it must be ordered by %s, want %s", each, got, want)
		}
	}
}

func TestARefusedCode(t *testing.T) {
	refused := doc.Disruption{Kind: doc.CodeRefused, Supplier: "A"}
	s := withChoices(t, nil)
	cell := measured(t, s, buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "a", "A", code, "tent", "lantern")}), refused)
	if want := []doc.Cause{{Kind: doc.Struck, Mishap: doc.CodeRefused, Supplier: "A", Rise: 695}}; cell.Spend != 14900 || !reflect.DeepEqual(cell.Causes, want) {
		t.Errorf("within the cap: %+v", cell)
	}
	if cell := measured(t, s, single(t, s, "A"), refused); cell.Struck != 0 {
		t.Errorf("with no code: %+v", cell)
	}

	// At 20% off the order is 121.20, capped at 133.32.
	s = withChoices(t, func(_ *doc.Request, a *doc.Supplier) { a.Terms.Discounts[0].Percent = "20" })
	coded := func(id doc.OrderID) doc.Order { return buytest.OrderWith(s, id, "A", code, "tent", "lantern") }
	failure := doc.Cause{Kind: doc.Stop, Reason: doc.CodeNotTaken, Supplier: "A", Step: doc.Pay, Asked: 14900, Limit: 13332}
	if cell := measured(t, s, buytest.Plan(t, s, "A", []doc.Order{coded("a")}), refused); cell.Outcome != doc.Stopped || !reflect.DeepEqual(cell.Causes, []doc.Cause{failure}) {
		t.Errorf("above the cap: %+v", cell)
	}
	instead := func(failed doc.OrderID, why doc.Reason, next doc.OrderID) doc.Fallback {
		return doc.Fallback{Order: failed, Reason: why, Drop: []doc.OrderID{failed}, Add: []doc.OrderID{next}}
	}
	p := buytest.Plan(t, s, "A", []doc.Order{coded("a"), buytest.Order(s, "b", "B", "tent", "lantern"), coded("again"), buytest.Order(s, "plain", "A", "tent", "lantern")},
		instead("a", doc.AboveLimit, "b"), instead("a", doc.CodeNotTaken, "again"), instead("again", doc.CodeNotTaken, "plain"))
	if cell := measured(t, s, p, refused); cell.Outcome != doc.Met || cell.Spend != 14900 || cell.Fallbacks != 2 || cell.Causes[1].Step != doc.Quote {
		t.Errorf("the refusal lasts, and only fallbacks for its reason answer it: %+v", cell)
	}
}

func TestAMerchantRefusesWhatItLacks(t *testing.T) {
	s := withChoices(t, func(_ *doc.Request, a *doc.Supplier) {
		a.Offers[1].Exceptions = []doc.OptionException{{Name: "express", Unavailable: true}}
	})
	p := single(t, s, "A")
	var w world.World
	w.Reset(s, buytest.Condition())
	var calls []merchant.Call
	for _, c := range []struct {
		choice    doc.Choice
		key, want string
	}{
		{doc.Choice{DiscountCode: "save"}, "1", "code_refused "}, {doc.Choice{ShippingOption: "drone"}, "2", "unknown_shipping_option "},
		{express, "3", "unknown_shipping_option tent"}, {code, "4", " "}, {code, "4", " "}, {doc.Choice{}, "4", "key_reused "},
	} {
		call := merchant.Call{Verb: doc.Place, Order: "o1", Supplier: "A", Lines: p.Orders[0].Lines, Choice: c.choice, Limit: 20000, Key: c.key}
		if r := buytest.Must(w.Call(t.Context(), call)); string(r.Reason)+" "+r.Item != c.want {
			t.Errorf("%+v: got %+v", c, r)
		}
		calls = append(calls, call)
	}
	if cell := careless(t, s, p, buytest.Condition(), calls...); cell.Reserved != 14205 {
		t.Errorf("got %+v", cell)
	}
}

func TestOptionalItems(t *testing.T) {
	late := func(supplier string) doc.Disruption {
		return doc.Disruption{Kind: doc.LateDelivery, Supplier: supplier, Delay: 2 * calendar.Day}
	}
	gone := func(item string) doc.Disruption { return doc.Disruption{Kind: doc.StockOut, Item: item} }
	// The lanterns come from B after 42 hours, and are paid first. The tent comes from A after 24.
	for name, c := range map[string]struct {
		optional    []string
		disruptions []doc.Disruption
		want        string
	}{
		"all is well":           {[]string{"lantern"}, nil, "met 16900 Fri 12:02 lost [] without []"},
		"it is late":            {[]string{"lantern"}, []doc.Disruption{late("B")}, "met 16900 Thu 18:02 lost [lantern] without []"},
		"it sells out":          {[]string{"lantern"}, []doc.Disruption{gone("lantern")}, "met 11900 Thu 18:04 lost [lantern] without []"},
		"the rest is late":      {[]string{"lantern"}, []doc.Disruption{late("A")}, "missed 16900 Sat 18:02 lost [] without []"},
		"the rest sells out":    {[]string{"lantern"}, []doc.Disruption{gone("tent")}, "missed 5000 Mon 00:00 lost [] without [tent]"},
		"one of two will do":    {[]string{"lantern", "tent"}, []doc.Disruption{late("A")}, "met 16900 Fri 12:02 lost [tent] without []"},
		"both are late":         {[]string{"lantern", "tent"}, []doc.Disruption{late("")}, "missed 16900 Sun 12:02 lost [tent lantern] without []"},
		"nothing can be bought": {[]string{"lantern", "tent"}, []doc.Disruption{gone("")}, "stopped 0 Mon 00:00 lost [] without []"},
	} {
		s := withChoices(t, func(r *doc.Request, _ *doc.Supplier) {
			for i := range r.Items {
				r.Items[i].Optional = slices.Contains(c.optional, r.Items[i].Name)
			}
		})
		p := buytest.Plan(t, s, "split", []doc.Order{buytest.Order(s, "b", "B", "lantern"), buytest.Order(s, "a", "A", "tent")},
			doc.Fallback{Order: "b", Items: []string{"lantern"}, Drop: []doc.OrderID{"b"}})
		cell := measured(t, s, p, c.disruptions...)
		// A cell with no arrival has the zero time, which is a Monday's midnight.
		got := fmt.Sprintf("%s %d %s lost %v without %v", cell.Outcome, cell.Spend, cell.Arrival.Format("Mon 15:04"), cell.LostItems, cell.UnboughtItems)
		if got != c.want || cell.LostCount != len(cell.LostItems) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnItemThatAPlanLeavesOutIsNotLost(t *testing.T) {
	s := withChoices(t, func(r *doc.Request, _ *doc.Supplier) { r.Items[1].Optional = true })
	if cell := measured(t, s, buytest.Plan(t, s, "A", []doc.Order{buytest.Order(s, "a", "A", "tent")})); cell.Outcome != doc.Met || cell.LostCount != 0 || cell.ItemsOnTime != 1 {
		t.Errorf("got %+v", cell)
	}
}

// The report counts these as left out, so any that the cell did not name would pass for bought.
func TestEveryItemThatIsLostAsQuotedIsNamed(t *testing.T) {
	var extras []string
	s := withChoices(t, func(r *doc.Request, a *doc.Supplier) {
		for i := range doc.MaxUnbought + 2 {
			name := fmt.Sprintf("zip %02d", i)
			extras, a.Offers = append(extras, name), append(a.Offers, buytest.Offer(name, "1", 500))
			r.Items = append(r.Items, doc.Item{Name: name, Quantity: 1, Optional: true})
		}
	})
	p := buytest.Plan(t, s, "slow", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "late", "A", extras...)})
	if cell := measured(t, s, p); cell.Outcome != doc.Met || !slices.Equal(cell.LostItems, extras) {
		t.Errorf("got %+v", cell)
	}
}

func TestARequiredDelayDoesNotHurryAnOptionalItem(t *testing.T) {
	s := withChoices(t, func(r *doc.Request, _ *doc.Supplier) {
		r.Items[1].Optional = true
		r.Conditions = []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LateDelivery, Delay: 5 * calendar.Hour}}}
	})
	p := buytest.Plan(t, s, "split", []doc.Order{buytest.Order(s, "b", "B", "lantern"), buytest.Order(s, "a", "A", "tent")})
	if got := verify.New(s).OrderBy(p); got != buytest.At("2027-06-09T23:58:00-07:00") {
		t.Errorf("it must be ordered by %s", got)
	}
}

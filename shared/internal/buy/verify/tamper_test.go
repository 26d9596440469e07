package verify_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
)

// eventful returns a journal with a fallback, a refused code, a shipping option, a lost reply and a late delivery in it.
func eventful(t *testing.T) (*verify.Verifier, *doc.Plan, *doc.Condition, []byte) {
	s := withChoices(t, nil)
	orders := []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.OrderWith(s, "b", "B", expressAndCode, "tent", "lantern")}
	p := buytest.Plan(t, s, "A-or-B", orders, doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
	c := buytest.Condition(doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}, doc.Disruption{Kind: doc.CodeRefused}, doc.Disruption{Kind: doc.LostReply},
		doc.Disruption{Kind: doc.Throttled}, doc.Disruption{Kind: doc.LateDelivery, Supplier: "B", Delay: 60})
	return verify.New(s), p, c, rehearse(t, s, p, c)
}

func TestAChangedByteIsPlaced(t *testing.T) {
	v, p, c, journal := eventful(t)
	for i := range journal {
		damaged := slices.Clone(journal)
		damaged[i] ^= 1
		line := 1 + bytes.Count(journal[:i], []byte("\n"))
		// A choice of the buyer's that is changed shows only at the next line.
		if cell, fault := v.Cell(p, c, damaged); fault == nil || cell.Outcome != doc.Unverified || fault.Line < line || fault.Line > line+1 {
			t.Fatalf("byte %d, on line %d: %v", i, line, fault)
		}
	}
}

func TestForgeriesWithEveryHashRecomputed(t *testing.T) {
	v, p, c, journal := eventful(t)
	if !bytes.Equal(rechain(decode(t, journal)), journal) {
		t.Fatal("the forger cannot reproduce an honest journal, so its forgeries prove nothing")
	}
	caught := func(what string, i int, lines []map[string]any) {
		if cell, fault := v.Cell(p, c, rechain(lines)); fault == nil && cell.Strayed == "" {
			t.Errorf("line %d: %s went unnoticed", i+1, what)
		}
	}
	for i, line := range decode(t, journal) {
		caught("dropping it", i, slices.Delete(decode(t, journal), i, i+1))
		caught("repeating it", i, slices.Insert(decode(t, journal), i, maps.Clone(line)))
		if lines := decode(t, journal); i+1 < len(lines) {
			lines[i], lines[i+1] = lines[i+1], lines[i]
			caught("swapping it", i, lines)
		}
		for key, value := range line {
			if key == "seq" || key == "prev" {
				continue
			}
			lines := decode(t, journal)
			lines[i][key] = falsify(value)
			caught("a false "+key, i, lines)
			delete(lines[i], key)
			caught("a missing "+key, i, lines)
		}
	}
}

func falsify(value any) any {
	switch v := value.(type) {
	case float64:
		return v + 1
	case string:
		if at, err := time.Parse(time.RFC3339, v); err == nil {
			return at.Add(-time.Second).Format(time.RFC3339)
		}
		return v + "x"
	}
	return value.([]any)[:1]
}

// A world with a bug tells the same lie on every line.
func TestAConsistentLie(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p, c := single(t, s, "C"), buytest.Condition()
	for want, lie := range map[string]*strings.Replacer{
		"amount 11900, where it must be 12900": strings.NewReplacer("12900", "11900"),
		`arrives "2027-06-11T01:00:00Z"`:       strings.NewReplacer("2027-06-15T", "2027-06-11T"),
	} {
		forged := rechain(decode(t, []byte(lie.Replace(string(rehearse(t, s, p, c))))))
		if _, fault := verify.New(s).Cell(p, c, forged); fault == nil || fault.Line != 2 || !strings.Contains(fault.Message, want) {
			t.Errorf("got %v, want line 2 and %s", fault, want)
		}
	}
}

func TestASkippedOrInventedDisruption(t *testing.T) {
	s := withChoices(t, nil)
	p, calm := buytest.Plan(t, s, "A", []doc.Order{buytest.OrderWith(s, "a", "A", expressAndCode, "tent", "lantern")}), buytest.Condition()
	for _, kind := range doc.Mishaps {
		c := buytest.Condition(doc.Disruption{Kind: kind, Supplier: "A", Percent: "1", Delay: 1})
		for _, pair := range [][2]*doc.Condition{{calm, c}, {c, calm}} {
			lines := decode(t, rehearse(t, s, p, pair[0]))
			lines[0]["condition"] = pair[1].Hash
			if _, fault := verify.New(s).Cell(p, pair[1], rechain(lines)); fault == nil || !strings.Contains(fault.Message, string(kind)) {
				t.Errorf("%s passed for %s: %v", pair[0].ID, pair[1].ID, fault)
			}
		}
	}
}

// careless drives a world by hand, as a buyer that is not our executor would.
func careless(t *testing.T, s *doc.Snapshot, p *doc.Plan, c *doc.Condition, calls ...merchant.Call) doc.Cell {
	var w world.World
	w.Reset(s, c)
	write := func(e doc.Entry) {
		e.At, e.By = w.Now(), doc.Buyer
		if err := w.Append(t.Context(), &e); err != nil {
			t.Fatal(err)
		}
	}
	write(doc.Entry{Kind: doc.Begin, Format: doc.JournalFormat, Snapshot: s.Hash, Plan: p.Hash, Condition: c.Hash})
	for _, call := range calls {
		write(doc.Entry{Kind: call.Verb, Order: call.Order, Supplier: call.Supplier, Lines: call.Lines, Choice: call.Choice, Limit: call.Limit, Key: call.Key})
		write(doc.Entry{Kind: doc.Answered, Order: call.Order, Reply: buytest.Must(w.Call(t.Context(), call))})
	}
	write(doc.Entry{Kind: doc.Finish})
	cell, fault := verify.New(s).Cell(p, c, w.Close())
	if fault != nil || cell.Strayed == "" {
		t.Fatalf("a buyer that strays must be measured and named: %v, %+v", fault, cell)
	}
	return cell
}

func TestCarelessBuyers(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p, lost := single(t, s, "A"), buytest.Condition(doc.Disruption{Kind: doc.LostReply})
	place := merchant.Call{Verb: doc.Place, Order: "o1", Supplier: "A", Lines: p.Orders[0].Lines, Limit: 20000, Key: "place"}
	pay := func(key string) merchant.Call {
		return merchant.Call{Verb: doc.Pay, Order: "o1", Supplier: "A", Limit: 20000, Key: key}
	}

	if cell := careless(t, s, p, lost, place, pay("first"), pay("second")); cell.DuplicatePayments != 1 || cell.Spend != 2*14900 || cell.Outcome != doc.Missed {
		t.Errorf("a new key after a lost reply: %+v", cell)
	}
	if cell := careless(t, s, p, lost, place, pay("first"), pay("first")); cell.DuplicatePayments != 0 || cell.Spend != 14900 || cell.Outcome != doc.Met {
		t.Errorf("the same key after a lost reply: %+v", cell)
	}
	if cell := careless(t, s, p, lost, place, pay("place")); cell.OpenReservations != 1 || cell.Spend != 0 || cell.Outcome != doc.Missed {
		t.Errorf("one key for two calls, and an order left open: %+v", cell)
	}
}

// TestRandomBuyers holds that the verifier finds a true journal true, whatever the buyer does.
func TestRandomBuyers(t *testing.T) {
	for seed := range uint64(400) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.RichSnapshot())
		p := r.Plan(t, s)
		calls := make([]merchant.Call, 30)
		for i := range calls {
			o := p.Orders[r.IntN(min(3, len(p.Orders)))]
			calls[i] = merchant.Call{Verb: []doc.Kind{doc.Place, doc.Pay, doc.Pay, doc.Cancel}[r.IntN(4)], Order: o.ID, Supplier: o.Supplier, Key: string(rune('a' + r.IntN(26)))}
			if calls[i].Verb != doc.Cancel {
				calls[i].Limit = o.Cap
			}
			if calls[i].Verb == doc.Place {
				calls[i].Lines, calls[i].Choice = o.Lines, o.Choice
				if r.IntN(4) == 0 { // The supplier may lack these, or have no such way to ship the offers.
					calls[i].Choice = []doc.Choice{{ShippingOption: "Express"}, {DiscountCode: "SAVE"}}[r.IntN(2)]
				}
			}
			if r.IntN(3) == 0 {
				calls[i].Order += "-again"
			}
		}
		careless(t, s, p, r.Condition(s), calls...)
	}
}

func TestShardKnowsWhichCellsMustExist(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	g := &doc.Grid{Snapshot: s}
	g.Plans, g.Conditions = []*doc.Plan{single(t, s, "A"), single(t, s, "B"), single(t, s, "C"), withFallback(t, s)}, []doc.Condition{*buytest.Condition()}
	for name, c := range map[string]struct{ journals, unverified []int }{
		"whole": {[]int{0, 1, 2}, nil}, "missing": {[]int{0, 2}, []int{1}}, "cut short": {[]int{0}, []int{1, 2}}, "empty": {nil, []int{0, 1, 2}},
		"repeated": {[]int{0, 1, 1, 2}, []int{1}}, "swapped": {[]int{1, 0, 2}, []int{0}}, "from elsewhere": {[]int{0, 1, 2, 3}, []int{2}},
	} {
		var file []byte
		for _, n := range c.journals {
			file = append(file, rehearse(t, s, g.Plans[n], &g.Conditions[0])...)
		}
		var got []int
		for i, cell := range verify.New(s).Shard(g, doc.Shard{To: 3}, file) {
			if cell.Outcome == doc.Unverified {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.unverified) {
			t.Errorf("%s: cells %v are unverified, want %v", name, got, c.unverified)
		}
	}
}

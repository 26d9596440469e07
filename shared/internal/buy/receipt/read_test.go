package receipt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
)

func TestAFalseJournalFailsThoughItIsChained(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := buytest.Plan(t, s, "B", []doc.Order{buytest.Order(s, "b", "B", "tent", "lantern")})
	basis := &receipt.Basis{Brief: &brief.Signed{}, BriefHash: canon.Sum(nil), Plan: p, Snapshot: s}
	says := func(state doc.State) doc.Reply { return doc.Reply{Answer: doc.Done, State: state, Amount: 17900} }
	const place, read, pay, outcome, finish = 1, 3, 4, 6, 7
	settled := doc.Entry{Kind: merchant.Settled, Format: receipt.SettlementFormat, Order: "b", Reply: says(merchant.Applied)}
	type entries = []doc.Entry
	for want, forge := range map[string]func(entries) entries{
		"":                      func(j entries) entries { return j },
		"begin at this brief":   func(j entries) entries { j[0].Brief = p.Hash; return j },
		"other goods":           func(j entries) entries { j[place].Lines = j[place].Lines[:1]; return j },
		"option or code":        func(j entries) entries { j[place].DiscountCode = "SAVE"; return j },
		"not be shipped":        func(j entries) entries { j[read].Reason = doc.UnknownOption; return j },
		"had taken up":          func(j entries) entries { j[pay].Supplier = "A"; return j },
		"above the order's cap": func(j entries) entries { j[read].Amount = 19691; return j },
		"late delivery":         func(j entries) entries { j[read].Arrives = s.Request.Deadline + 1; return j },
		"without reading":       func(j entries) entries { return slices.Delete(j, read, pay) },
		"a second time":         func(j entries) entries { return slices.Insert(j, outcome, j[read], j[pay]) },
		"merchant's answers":    func(j entries) entries { j[outcome].State = merchant.Held; return j },
		"not what the merchant": func(j entries) entries { j[outcome].Amount--; return j },
		"has no receipt":        func(j entries) entries { return slices.Delete(j, outcome, finish) },
		"follows the finish":    func(j entries) entries { return append(j, j[read]) },
		"no such fallback":      func(j entries) entries { j[read].Kind, j[read].Fallback = doc.FellBack, 1; return j },
		"confirmed as paid":     func(j entries) entries { return append(j, settled) },
		"purchase is complete":  func(j entries) entries { j[0].By = merchant.Person; return append(j[:1], settled) },
		"neither what was paid": func(j entries) entries {
			j[0].By, j[1] = merchant.Person, settled
			j[1].State = merchant.Held
			return j[:2]
		},
		"only a person's":     func(j entries) entries { j[0].By = merchant.Person; return j },
		"what is not unknown": func(j entries) entries { j = append(j, j[outcome]); j[finish+1].Kind = merchant.Settled; return j },
	} {
		var w journal.Writer
		w.Reset()
		for _, e := range forge(entries{
			{Kind: doc.Begin, Format: receipt.JournalFormat, Brief: basis.BriefHash, Plan: p.Hash, Snapshot: s.Hash},
			{Kind: doc.Place, Order: "b", Lines: p.Orders[0].Lines}, {Kind: doc.Answered, Order: "b", Reply: says(doc.IsPlaced)},
			{Kind: doc.Read, Order: "b", Reply: says(doc.IsPlaced)},
			{Kind: doc.Pay, Order: "b", Key: "key"}, {Kind: doc.Answered, Order: "b", Reply: says(doc.IsPaid)},
			{Kind: merchant.Receipt, Order: "b", Reply: says(merchant.Applied)}, {Kind: doc.Finish},
		}) {
			w.Append(&e)
		}
		if r, err := receipt.Read(basis, w.Bytes()); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || err == nil && !r.Bought {
			t.Errorf("got %+v, %v; want %q", r, err, want)
		}
	}
}

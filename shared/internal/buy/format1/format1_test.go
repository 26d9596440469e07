package format1_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The files in testdata were written by the last release of the first version. Never replace them.
// The runs are over random catalogs, and were chosen because together they have most of its sentences.
func TestRunsOfTheFirstVersionComeOutByteForByte(t *testing.T) {
	archive := buytest.Must(zip.OpenReader("testdata/runs.zip"))
	defer archive.Close()
	runs := buytest.Must(fs.ReadDir(archive, "."))
	if len(runs) < 8 {
		t.Fatalf("there are only %d runs", len(runs))
	}
	for _, run := range runs {
		if v := buytest.Must(audit.Bundle(buytest.Must(fs.Sub(archive, run.Name())), audit.Options{})); !v.OK {
			t.Errorf("%s: %v", run.Name(), v.Problems)
		}
	}
}

// Each line has an outcome, a reason and a detail, and then what was said of the order and of the purchase.
func TestReceiptsAreWordedAsTheyWere(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := buytest.Plan(t, s, "B", []doc.Order{buytest.Order(s, "b", "B", "tent", "lantern")})
	for line := range strings.Lines(string(buytest.Must(os.ReadFile("testdata/receipts.txt")))) {
		field := strings.Split(strings.TrimSpace(line), "|")
		e := &doc.Entry{Reply: doc.Reply{State: doc.State(field[0]), Reason: doc.Reason(field[1]), Amount: 17900}}
		r := format1.Receipt{Order: p.Order("b"), Entry: e, Outcome: e.State}
		switch field[2] {
		case "dated":
			e.Arrives = s.Request.Deadline + 3600
		case "dear":
			e.Amount = 25000
		case "link":
			e.Link = "https://b.example"
		case "note":
			e.Note = "Try later."
		case "item":
			e.Item = "tent"
		case "replaced":
			e.Fallback = 1
		case "found paid":
			r.Outcome, r.Settled = "applied", &doc.Entry{Reply: doc.Reply{Ref: "The buyer", Note: "By phone."}}
		case "found unpaid":
			r.Outcome, r.Settled = "held", &doc.Entry{Reply: doc.Reply{Ref: "The buyer"}}
		}
		reserved := map[doc.State]money.Amount{"unknown": 17900}[r.Outcome]
		r.Spend = map[doc.State]money.Amount{"applied": 17900}[r.Outcome]
		purchase := format1.Purchase(s.Currency, r.Outcome == "applied" || e.Fallback != 0, map[doc.State]int{r.Outcome: 1}, r.Spend, reserved)
		if order := r.Say(s, p); order != field[3] || purchase != field[4] {
			t.Errorf("got %q and %q for %s", order, purchase, line)
		}
	}
}

func TestACellOfABuyerThatMisbehavesIsWordedAsItWas(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	pay := doc.Entry{By: doc.Buyer, Kind: doc.Pay, Order: "b", Limit: 19690}
	dearer := pay
	dearer.Limit = 19999
	cell := format1.Cell(s, buytest.Condition(), &doc.Cell{
		Outcome: doc.Missed, Spend: 35800, DuplicatePayments: 1, OpenReservations: 1, Reserved: 500, OverBudget: 16300,
		Departure: &doc.Departure{Line: 7, Written: dearer, Due: pay},
	})
	const why = "Nothing arrives, the buyer makes 1 duplicate payment, the buyer leaves $5.00 reserved and the budget is passed by $163.00, with $358.00 spent."
	const strayed = `The buyer leaves the plan at line 7 of its journal: the buyer's "pay" entry for order "b" has limit 19999, where it must be 19690.`
	if cell.Why != why || cell.Strayed != strayed || cell.Departure != nil || cell.Reserved != 0 || cell.OverBudget != 0 {
		t.Errorf("got %+v", cell)
	}
}

// Were this package to call today's wording, mending a word there would fail every old bundle.
func TestItBorrowsNoneOfTodaysWording(t *testing.T) {
	borrowed := regexp.MustCompile(`doc\.(List|Several|SeveralOf|Count|Number|Goods|Sentence)\b|calendar\.Span|\.(Say|SayInFull|Goods|String|FormatPrice)\(|(Currency|\bc)\.Format\(`)
	for _, path := range buytest.Must(filepath.Glob("*.go")) {
		if call := borrowed.Find(buytest.Must(os.ReadFile(path))); call != nil && !strings.HasSuffix(path, "_test.go") {
			t.Errorf("%s uses %s", path, call)
		}
	}
}

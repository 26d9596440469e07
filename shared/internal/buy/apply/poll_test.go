package apply

import (
	"context"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// countedRecords counts the records that are listed.
type countedRecords struct {
	store.Records
	listed int
}

func (c *countedRecords) List(ctx context.Context, q store.Query) (store.Page, error) {
	page, err := c.Records.List(ctx, q)
	c.listed += len(page.Records)
	return page, err
}

func TestAPollReadsOnlyTheNewLines(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := split(t, s)
	m, records := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{})), &memoryRecords{}
	r, counted := begun(t, records, m.clock, s, p), &countedRecords{Records: records}
	poller, known := &Store{Records: counted, Now: r.Now, Cache: NewCache()}, 0
	bought := r.finish(merchantFunc(func(ctx context.Context, c merchant.Call) (doc.Reply, error) {
		for range 2 {
			counted.listed = 0
			got, whole := buytest.Must(poller.Purchase(ctx, org, r.basis)), buytest.Must(r.Purchase(ctx, org, r.basis))
			// The last known line is read again, to see that it is still the stored one.
			if want := got.Lines - known + min(known, 1); counted.listed != want || got.Head != whole.Head || got.Says != whole.Says {
				t.Errorf("from line %d to %d, a poll read %d records and says %q", known, got.Lines, counted.listed, got.Says)
			}
			known = got.Lines
		}
		return m.shops.Call(ctx, c)
	}))
	if known < 10 || !bought.Bought {
		t.Fatalf("polled up to line %d of\n%s", known, bought.Journal)
	}
	for i, record := range records.records {
		if record.ID == "run/00000001" {
			records.records[i].Value = []byte("{}")
		}
	}
	if _, err := poller.Purchase(t.Context(), org, r.basis); err == nil || !strings.Contains(err.Error(), "damaged at line 2") {
		t.Errorf("a finished journal with an early line damaged gives %v", err)
	}
}

func TestAWaitingWorkerReadsOneLineEachSecond(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	records, clock := &countedRecords{Records: &memoryRecords{}}, &skippingClock{s.Request.OrderAt}
	j := buytest.Must(begun(t, records, clock, s, single(t, s)).readJournal(t.Context(), org, "run"))
	for range 20 {
		buytest.Must(0, j.Append(t.Context(), &doc.Entry{By: doc.Buyer, Kind: doc.Read}))
	}
	records.listed = 0
	buytest.Must(0, j.awaitOtherWorker(t.Context(), clock))
	if waited := int(clock.now - s.Request.OrderAt); waited <= executor.SendTime || records.listed != waited+1 {
		t.Errorf("in %d seconds it read %d records", waited, records.listed)
	}
}

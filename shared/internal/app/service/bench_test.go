package service_test

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// BenchmarkRun times whole runs, from request to report with the evidence on
// disk, of 10 and of 100 plans under 1,000 conditions. Each plan has three
// orders of two lines, and a fallback for each.
func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		smallTime, smallMemory := timeRun(b, 10)
		largeTime, largeMemory := timeRun(b, 100)
		b.ReportMetric(largeTime.Seconds(), "s/100k-cells")
		b.ReportMetric(largeMemory/1e6, "peak-MB")
		b.ReportMetric(float64(largeTime)/float64(smallTime), "x-time-for-10x")
		b.ReportMetric(largeMemory/smallMemory, "x-memory-for-10x")
	}
}

const benchSuppliers = 12

// manyPlans stands in for the planner, which would propose only a few.
type manyPlans struct {
	store.Evidence
	b     *testing.B
	plans int
}

func (m manyPlans) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if o.Writer != "propose" {
		return m.Evidence.Put(ctx, o, write)
	}
	frozen := store.Object{Writer: "freeze", Org: o.Org, Name: strings.Replace(o.Name, doc.PlansFile, doc.SnapshotFile, 1)}
	s := buytest.Must(doc.ReadSnapshot(buytest.Must(store.ReadAll(ctx, m.Evidence, frozen))))
	var proposal doc.Proposal
	for n := range m.plans {
		var orders []doc.Order
		var fallbacks []doc.Fallback
		for k := range 6 {
			id := doc.OrderID(fmt.Sprint("o", k))
			orders = append(orders, buytest.Order(s, id, fmt.Sprint("shop ", (n+k)%benchSuppliers), fmt.Sprint("part ", k%3*2), fmt.Sprint("part ", k%3*2+1)))
			if k >= 3 {
				fallbacks = append(fallbacks, doc.Fallback{Order: orders[k-3].ID, Drop: []doc.OrderID{orders[k-3].ID}, Add: []doc.OrderID{id}})
			}
		}
		proposal.Plans = append(proposal.Plans, buytest.Plan(m.b, s, fmt.Sprintf("plan %03d", n), orders, fallbacks...))
	}
	return store.PutBytes(ctx, m.Evidence, o, buytest.Must(doc.WritePlans(proposal)))
}

func timeRun(b *testing.B, plans int) (took time.Duration, peakBytes float64) {
	r := apptest.New(b, home.Options{Adjust: func(c *service.Config) { c.Evidence = manyPlans{c.Evidence, b, plans} }})
	catalog := "supplier,item,price,currency,shipping,delivery\n"
	for n := range 6 * benchSuppliers {
		catalog += fmt.Sprintf("shop %d,part %d,%d.25,USD,5,24h\n", n/6, n%6, 10+n%7)
	}
	request := "items: [part 0, part 1, part 2, part 3, part 4, part 5]\nbudget: 500 USD\ntimezone: UTC\norder_at: 2027-06-09\ndeadline: 2027-06-12\ncatalogs: [parts.csv]\nstress: 0\nconditions:\n"
	for n := range 999 {
		request += fmt.Sprintf("  - {id: c%d, kind: %s, supplier: shop %d}\n", n, doc.Mishaps[n%len(doc.Mishaps)], n%benchSuppliers)
	}
	buytest.Must(r.PutCatalog(b.Context(), who, "parts.csv", []byte(catalog), catalogs.Settings{}))

	debug.FreeOSMemory()
	start := time.Now()
	run, _, err := r.Rehearse(b.Context(), who, purchases.Submission{Request: []byte(request)})
	for held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}; err == nil && run.Status == runs.Running; {
		time.Sleep(10 * time.Millisecond)
		metrics.Read(held)
		peakBytes = max(peakBytes, float64(held[0].Value.Uint64()-held[1].Value.Uint64()))
		run, err = r.Run(b.Context(), who, run.ID)
	}
	took = time.Since(start)
	if r.Must(err); !run.Result.Complete || r.ReportOf(run).Coverage.Cells != 1000*plans {
		b.Fatalf("got %+v", run)
	}
	return took, peakBytes
}

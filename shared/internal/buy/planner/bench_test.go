//go:build unix

package planner

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The benchmarks report processor time, which other work on the machine disturbs less than the clock.

// cpuUsed returns the processor time that the process has used so far.
func cpuUsed(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// cpuOf runs f as often as the benchmark asks, and returns its mean processor time.
func cpuOf(b *testing.B, f func()) time.Duration {
	before := cpuUsed(b)
	for b.Loop() {
		f()
	}
	cpu := (cpuUsed(b) - before) / time.Duration(b.N)
	b.ReportMetric(cpu.Seconds()*1000, "cpu-ms")
	return cpu
}

// cheapest runs the search for the cheapest plan in time, and no other.
func cheapest(m *market) solve.Result {
	p := m.basket(m.Source.Suppliers, waiver{})
	return m.solve(p, solve.Limits{Most: money.Beyond, By: m.Request.Deadline, Work: workForCheapest(p)})
}

func (sh shape) String() string {
	name := fmt.Sprintf("%dx%d", sh.items, sh.suppliers)
	if sh.stock {
		name += "-stock"
	}
	if sh.terms {
		name += "-terms"
	}
	if sh.cheap {
		name += "-cheap"
	}
	if sh.thresholds {
		name += "-thresholds"
	}
	if sh.retail {
		name += "-retail"
	}
	return name
}

// eachSeed runs a benchmark on the first few baskets of a shape.
func eachSeed(b *testing.B, sh shape, seeds uint64, run func(b *testing.B, m *market)) {
	for seed := range seeds {
		b.Run(fmt.Sprintf("%v/seed=%d", sh, seed), func(b *testing.B) {
			s, _ := buytest.Freeze(b, sh.generate(seed))
			run(b, newMarket(b.Context(), s))
		})
	}
}

// BenchmarkFallbacks times the fallbacks of all the plans that are proposed.
func BenchmarkFallbacks(b *testing.B) {
	eachSeed(b, shape{items: 50, suppliers: 100, stock: true}, 3, func(b *testing.B, m *market) {
		winners := m.search(nil).winners()
		orders := 0
		cpuOf(b, func() {
			for _, w := range winners {
				p := m.withFallbacks(w, hazards{})
				orders = max(orders, len(p.Orders))
			}
		})
		b.ReportMetric(float64(orders), "orders")
	})
}

func BenchmarkPropose(b *testing.B) {
	run := func(b *testing.B, m *market) {
		var proposal doc.Proposal
		b.ReportAllocs()
		cpuOf(b, func() { proposal = buytest.Must(Propose(b.Context(), m.Snapshot)) })
		var gap money.Amount
		p := titled(proposal, "Cheapest in time")
		if p.Rationale.Gap != nil {
			gap = *p.Rationale.Gap
		}
		b.ReportMetric(100*float64(gap)/float64(p.Quoted()), "gap-%")
	}
	b.Run("camping", func(b *testing.B) {
		s, _ := buytest.Freeze(b, openCamping())
		run(b, newMarket(b.Context(), s))
	})
	for _, sh := range []shape{
		{items: 10, suppliers: 5, stock: true, terms: true},
		{items: 50, suppliers: 100, stock: true},
		{items: 50, suppliers: 100, retail: true},
		{items: 50, suppliers: 100, stock: true, thresholds: true},
		{items: 50, suppliers: 100, stock: true, terms: true},
		{items: 1000, suppliers: 100},
		{items: 1000, suppliers: 1000},
	} {
		eachSeed(b, sh, 1, run)
	}
}

// withBreaks returns 10 items at 6 suppliers, where each offer has some number of price breaks that run to twice the need.
func withBreaks(breaks int, thresholds bool) doc.Snapshot {
	const needed = 5000
	s := shape{items: 10, suppliers: 6, thresholds: thresholds}.generate(0)
	for i := range s.Request.Items {
		s.Request.Items[i].Quantity = needed + int64(7*i)
	}
	for j := range s.Source.Suppliers {
		for n := range s.Source.Suppliers[j].Offers {
			o := &s.Source.Suppliers[j].Offers[n]
			full := o.Prices[0].Each.Shift(-3)
			o.Prices = nil
			for k := range breaks {
				o.Prices = append(o.Prices, doc.Price{From: int64(1 + k*2*needed/breaks), Each: full.Times(cents(100_000 - 30_000*k/breaks).Shift(-3))})
			}
		}
	}
	return s
}

// withOffers returns 30 items for which every one of some number of offers, at 6 suppliers, will do.
func withOffers(offers int, thresholds bool) doc.Snapshot {
	s, r := shape{items: 30, suppliers: 6, thresholds: thresholds}.generate(0), buytest.Seeded(0)
	var names []string
	for _, item := range s.Request.Items {
		names = append(names, item.Name)
	}
	for j := range s.Source.Suppliers {
		s.Source.Suppliers[j].Offers = nil
		for n := range offers / len(s.Source.Suppliers) {
			o := buytest.Offer(fmt.Sprintf("o%05d", n), cents(200+r.IntN(3000)), 24)
			o.Items = names
			s.Source.Suppliers[j].Offers = append(s.Source.Suppliers[j].Offers, o)
		}
	}
	return s
}

// BenchmarkTenfold reports how many times the time and the allocated bytes of a whole proposal grow with ten times the input.
func BenchmarkTenfold(b *testing.B) {
	measure := func(b *testing.B, unfrozen doc.Snapshot) (seconds, bytes float64) {
		s, _ := buytest.Freeze(b, unfrozen)
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		start, runs := cpuUsed(b), 0.0
		for ; cpuUsed(b)-start < 300*time.Millisecond; runs++ {
			buytest.Must(Propose(b.Context(), s))
		}
		runtime.ReadMemStats(&after)
		return (cpuUsed(b) - start).Seconds() / runs, float64(after.TotalAlloc-before.TotalAlloc) / runs
	}
	for _, c := range []struct {
		name   string
		basket func(n int, thresholds bool) doc.Snapshot
		n      int
	}{{"breaks", withBreaks, 10}, {"breaks", withBreaks, 100}, {"offers", withOffers, 60}, {"offers", withOffers, 600}} {
		for _, thresholds := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s=%d/thresholds=%t", c.name, c.n, thresholds), func(b *testing.B) {
				seconds, bytes := measure(b, c.basket(c.n, thresholds))
				moreSeconds, moreBytes := measure(b, c.basket(10*c.n, thresholds))
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(moreSeconds*1000, "cpu-ms")
				b.ReportMetric(moreSeconds/seconds, "x-time")
				b.ReportMetric(moreBytes/bytes, "x-bytes")
			})
		}
	}
}

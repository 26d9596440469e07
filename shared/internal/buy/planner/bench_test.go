//go:build unix

package planner

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The benchmarks report processor time, which other work on the machine disturbs less than the clock.

// cpuOf runs f as often as the benchmark asks, and returns its mean processor time.
func cpuOf(b *testing.B, f func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	for b.Loop() {
		f()
	}
	cpu := (used() - before) / time.Duration(b.N)
	b.ReportMetric(cpu.Seconds()*1000, "cpu-ms")
	return cpu
}

// cheapest runs the search for the cheapest plan in time, and no other.
func cheapest(m *market) solve.Result {
	p := m.basket(m.Source.Suppliers, waiver{})
	return m.solve(p, solve.Limits{Most: money.Beyond, By: m.Request.Deadline, Work: workFor(p)})
}

// linearProgram writes a basket with no terms but shipping, thresholds and stock in CPLEX LP format.
// It is the strong formulation, with a constraint linking each offer to its supplier. x is the units of
// an offer that meet the need, and e those bought besides. A supplier is paid for shipping if y is 1, and
// ships free if z is. Without thresholds x may be continuous, since it comes out whole anyway.
func linearProgram(s *doc.Snapshot) string {
	var objective, rows, binaries, integers strings.Builder
	needs := make([]string, len(s.Request.Items))
	for j, supplier := range s.Source.Suppliers {
		threshold := supplier.Terms.FreeShippingOver
		fmt.Fprintf(&objective, " + %d y%d\n", supplier.Terms.Shipping, j)
		fmt.Fprintf(&binaries, " y%d\n", j)
		var goods strings.Builder
		for _, o := range supplier.Offers {
			i, price := s.Item(o.Items[0]), s.Currency.Line(o.Prices[0].Each, 1)
			x, most := fmt.Sprintf("x%d_%d", i, j), min(stockLeft(&o, 0), s.Request.Items[i].Quantity)
			fmt.Fprintf(&objective, " + %d %s\n", price, x)
			needs[i] += " + " + x + "\n"
			if threshold == nil {
				fmt.Fprintf(&rows, " %s - %d y%d <= 0\n", x, most, j)
				continue
			}
			fmt.Fprintf(&rows, " %s - %d y%d - %d z%d <= 0\n", x, most, j, most, j)
			fmt.Fprintf(&objective, " + %d e%s\n", price, x)
			fmt.Fprintf(&goods, " + %d %s + %d e%s\n", price, x, price, x)
			fmt.Fprintf(&integers, " %s e%s\n", x, x)
			if o.Stock != nil {
				fmt.Fprintf(&rows, " %s + e%s <= %d\n", x, x, *o.Stock)
			}
		}
		if threshold != nil {
			fmt.Fprintf(&rows, "%s - %d z%d >= 0\n y%d + z%d <= 1\n", &goods, *threshold, j, j, j)
			fmt.Fprintf(&binaries, " z%d\n", j)
		}
	}
	for i, item := range s.Request.Items {
		needs[i] += fmt.Sprintf(" = %d\n", item.Quantity)
	}
	return "Minimize\n" + objective.String() + "Subject To\n" + strings.Join(needs, "") + rows.String() +
		"Binary\n" + binaries.String() + "General\n" + integers.String() + "End\n"
}

// highs returns the best total that HiGHS finds within a minute, its bound, and
// the processor time of its whole process.
func highs(b *testing.B, s *doc.Snapshot) (total, bound money.Amount, cpu time.Duration) {
	const options = "mip_rel_gap = 0\nmip_abs_gap = 0.99\nthreads = 1\ntime_limit = 60\n"
	dir := b.TempDir()
	for name, text := range map[string]string{"basket.lp": linearProgram(s), "options": options} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	cmd := exec.CommandContext(b.Context(), "highs", "--options_file", "options", "basket.lp")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	match := regexp.MustCompile(`Status +(.+)\s+Primal bound +(\S+)\s+Dual bound +(\S+)`).FindStringSubmatch(string(out))
	if match == nil { // Its exit status says nothing, since the time limit counts as a failure.
		b.Fatalf("highs failed: %v\n%s", err, out)
	}
	amount := func(text string) money.Amount {
		return money.Amount(math.Round(buytest.Must(strconv.ParseFloat(text, 64))))
	}
	if total, bound = amount(match[2]), amount(match[3]); match[1] == "Optimal" {
		bound = total
	}
	return total, bound, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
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

func BenchmarkBesideHiGHS(b *testing.B) {
	if _, err := exec.LookPath("highs"); err != nil {
		b.Skip("highs is not on PATH")
	}
	compare := func(b *testing.B, m *market) {
		total, bound, theirs := highs(b, m.Snapshot)
		var r solve.Result
		ours := cpuOf(b, func() { r = cheapest(m) })
		if r.Total < bound || r.Bound > total || bound == total && r.Total != total {
			b.Errorf("the search puts the optimum from %d to %d, and HiGHS from %d to %d", r.Bound, r.Total, bound, total)
		}
		b.ReportMetric(float64(r.Total-total), "dearer-by")
		b.ReportMetric(float64(r.Total-r.Bound), "gap")
		b.ReportMetric(float64(total-bound), "highs-gap")
		b.ReportMetric(theirs.Seconds()*1000, "highs-cpu-ms")
		b.ReportMetric(theirs.Seconds()/ours.Seconds(), "times-faster")
	}
	eachSeed(b, shape{items: 50, suppliers: 100, stock: true}, 3, compare)
	eachSeed(b, shape{items: 1000, suppliers: 100, cheap: true}, 3, compare)
	eachSeed(b, shape{items: 1000, suppliers: 100}, 1, compare) // Neither proves this one.
}

// BenchmarkFallbacks times the fallbacks of all the plans that are proposed.
func BenchmarkFallbacks(b *testing.B) {
	eachSeed(b, shape{items: 50, suppliers: 100, stock: true}, 3, func(b *testing.B, m *market) {
		winners := m.search(nil).winners()
		orders := 0
		cpuOf(b, func() {
			for _, w := range winners {
				p, _ := m.protect(w, aim{})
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
		if p.Claim.Gap != nil {
			gap = *p.Claim.Gap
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
		{items: 50, suppliers: 100, stock: true, terms: true},
		{items: 1000, suppliers: 100},
		{items: 1000, suppliers: 1000},
	} {
		eachSeed(b, sh, 1, run)
	}
}

//go:build unix

package planner

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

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

// highs returns the best total that HiGHS finds within some seconds, its bound, and
// the processor time of its whole process.
func highs(b *testing.B, s *doc.Snapshot, seconds int) (total, bound money.Amount, cpu time.Duration) {
	options := fmt.Sprintf("mip_rel_gap = 0\nmip_abs_gap = 0.99\nthreads = 1\ntime_limit = %d\n", seconds)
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

// besideHiGHS solves each basket by the search and then by HiGHS. It fails if they disagree, and reports how
// many each proved, their median times, and the median and the highest of the search's time as a part of HiGHS's.
func besideHiGHS(b *testing.B, baskets []doc.Snapshot, seconds int) {
	if _, err := exec.LookPath("highs"); err != nil {
		b.Skip("highs is not on PATH")
	}
	var ours, theirs, ratios []float64
	var proved, provedByHiGHS float64
	for n, unfrozen := range baskets {
		s, _ := buytest.Freeze(b, unfrozen)
		before := cpuUsed(b)
		r := cheapest(newMarket(b.Context(), s))
		cpu := cpuUsed(b) - before
		total, bound, highsCPU := highs(b, s, seconds)
		if r.Total < bound || r.Bound > total || bound == total && r.Total != total {
			b.Errorf("basket %d: the search puts the optimum from %d to %d, and HiGHS from %d to %d", n, r.Bound, r.Total, bound, total)
		}
		if r.Proved {
			proved++
		}
		if bound == total {
			provedByHiGHS++
		}
		b.Logf("basket %d: from %d to %d in %v; HiGHS from %d to %d in %v", n, r.Bound, r.Total, cpu.Round(time.Millisecond), bound, total, highsCPU.Round(time.Millisecond))
		ours, theirs, ratios = append(ours, cpu.Seconds()), append(theirs, highsCPU.Seconds()), append(ratios, cpu.Seconds()/highsCPU.Seconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(proved, "proved")
	b.ReportMetric(provedByHiGHS, "highs-proved")
	b.ReportMetric(median(ours), "median-s")
	b.ReportMetric(median(theirs), "highs-median-s")
	b.ReportMetric(median(ratios), "median-ratio")
	b.ReportMetric(slices.Max(ratios), "worst-ratio")
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func BenchmarkBesideHiGHS(b *testing.B) {
	for _, family := range []struct {
		shape
		baskets uint64
		seconds int
	}{
		{shape{items: 50, suppliers: 100, thresholds: true}, 20, 600},
		{shape{items: 50, suppliers: 100, retail: true}, 20, 600},
		{shape{items: 50, suppliers: 100, stock: true, thresholds: true}, 10, 600},
		{shape{items: 50, suppliers: 100, stock: true}, 20, 600},
		{shape{items: 1000, suppliers: 100, cheap: true}, 3, 600},
		{shape{items: 1000, suppliers: 100}, 1, 60}, // Neither proves this one.
	} {
		b.Run(family.String(), func(b *testing.B) {
			var baskets []doc.Snapshot
			for seed := range family.baskets {
				baskets = append(baskets, family.generate(seed))
			}
			besideHiGHS(b, baskets, family.seconds)
		})
	}
}

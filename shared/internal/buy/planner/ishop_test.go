//go:build unix

package planner

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// readISHOP reads an instance of the Internet shopping problem with several units of each item. It has five
// tables, each under a line that starts with #: the size, the quantities, the shops' fees, their prices and their stock.
func readISHOP(t testing.TB, path string) doc.Snapshot {
	t.Helper()
	var tables [][][]string
	for line := range strings.Lines(string(buytest.Must(os.ReadFile(path)))) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			tables = append(tables, nil)
		} else if line != "" {
			tables[len(tables)-1] = append(tables[len(tables)-1], strings.Split(line, ","))
		}
	}
	if len(tables) != 5 {
		t.Fatalf("%s has %d tables, want 5", path, len(tables))
	}
	decimal := func(text string) money.Decimal {
		d, ok := money.ParseDecimal(text)
		if !ok {
			t.Fatalf("%s: %q is not a price", path, text)
		}
		return d
	}
	quantities, fees, prices, stocks := tables[1], tables[2], tables[3], tables[4]
	s := blank(len(quantities), len(fees))
	for i, row := range quantities {
		s.Request.Items[i].Quantity = buytest.Must(strconv.ParseInt(row[1], 10, 64))
	}
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		supplier.Terms.Shipping = s.Currency.Line(decimal(fees[j][1]), 1)
		for i, item := range s.Request.Items {
			if stock := buytest.Must(strconv.ParseInt(stocks[j][i], 10, 64)); stock > 0 {
				o := buytest.Offer(item.Name, decimal(prices[j][i]), 24)
				o.Stock = &stock
				supplier.Offers = append(supplier.Offers, o)
			}
		}
	}
	return s
}

// BenchmarkISHOPBesideHiGHS takes the instances of AASantiago/ISHOP-U-Instances, on GitHub, from the folder named by REHEARSAL_ISHOP.
func BenchmarkISHOPBesideHiGHS(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("REHEARSAL_ISHOP"), "*", "*", "*.csv"))
	if len(paths) == 0 {
		b.Skip("the ISHOP-U instances are absent; name their folder in REHEARSAL_ISHOP")
	}
	var snapshots []doc.Snapshot
	for _, path := range paths {
		snapshots = append(snapshots, readISHOP(b, path))
	}
	besideHiGHS(b, snapshots, 600)
}

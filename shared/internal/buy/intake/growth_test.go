package intake_test

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// rowsOf returns a table with n rows under a header.
func rowsOf(header string, n int, row func(i int) string) string {
	var b strings.Builder
	b.WriteString(header + "\n")
	for i := range n {
		b.WriteString(row(i) + "\n")
	}
	return b.String()
}

// sharedOffers returns a request whose items all match the same offers, which 20 suppliers share out.
func sharedOffers(items, count int) intake.Input {
	list := make([]string, items)
	for i := range list {
		list[i] = fmt.Sprintf("{item: part %d, any_of: [bolt]}", i)
	}
	shop := rowsOf("supplier,item,title,price,currency,stock", count, func(i int) string {
		return fmt.Sprintf("S%d,B-%d,bolt,%d.%02d,USD,%d", i%20, i, 1+i%7, i%100, 5+i%900)
	})
	return offers(shop).input(ask("items: ["+strings.Join(list, ", ")+"]", "suppliers: {default: {shipping: 7, delivery: 1h, free_shipping_over: 50}}"))
}

// growing gives the requests that grow with n, by what they have n of.
var growing = map[string]func(n int) intake.Input{
	"price breaks": func(n int) intake.Input {
		return tentsIn(rowsOf("item,price,min_quantity,stock", n, func(i int) string { return fmt.Sprintf("tent,%d.%02d,%d,", (2*n-i)/100, (2*n-i)%100, i+1) }))
	},
	"offers of one title": func(n int) intake.Input {
		return tentsIn(rowsOf("item,title,price,stock", n, func(i int) string { return fmt.Sprintf("T-%d,tent,%d.50,%d", i, 1+i%90, i%40) }))
	},
	"SKUs of one key": func(n int) intake.Input {
		return tentsIn(rowsOf("item,sku,price", n, func(i int) string { return fmt.Sprintf("tent,T-%d,%d.50", i, 1+i%90) }))
	},
	"part numbers of one key": func(n int) intake.Input {
		return tentsIn(rowsOf("item,mpn,price", n, func(i int) string { return fmt.Sprintf("tent,T-%d,%d.50", i, 1+i%90) }))
	},
	"offers with their own terms": func(n int) intake.Input {
		return tentsIn(rowsOf("item,title,price,delivery", n, func(i int) string { return fmt.Sprintf("T-%d,tent,5,%d min", i, 60+i) }))
	},
	"offers with two services": func(n int) intake.Input {
		return tentsIn(rowsOf("id\ttitle\tprice\tshipping", n, func(i int) string {
			return fmt.Sprintf("T-%d\ttent\t5 USD\t%s,US::Express:%d USD:0:1:1:1", i, standardPost, 15+i)
		}))
	},
	"offers that 100 items share": func(n int) intake.Input { return sharedOffers(100, n/8) },
}

func tentsIn(shop string) intake.Input {
	return offers(shop).input(ask(tentOnly, toCalifornia, "suppliers: {default: {shipping: 7, delivery: 1h, free_shipping_over: 50}}"))
}

// allocated freezes a request, and returns the bytes that this allocates in all.
func allocated(tb testing.TB, in intake.Input) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := intake.Freeze(context.Background(), in); err != nil {
		tb.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// BenchmarkGrowth reads, merges and freezes 20,000 of something, and 2,000 of it ten times.
// It reports the best time and the allocation of the larger as multiples of the smaller's.
func BenchmarkGrowth(b *testing.B) {
	for name, request := range growing {
		b.Run(name, func(b *testing.B) {
			small, large := request(2_000), request(20_000)
			var tenths, whole []time.Duration
			var smallBytes, largeBytes float64
			for b.Loop() {
				tenths = append(tenths, timed(func() {
					for range 10 {
						smallBytes = allocated(b, small)
					}
				}))
				whole = append(whole, timed(func() { largeBytes = allocated(b, large) }))
			}
			b.ReportMetric(float64(slices.Min(whole)), "ns/op")
			b.ReportMetric(10*float64(slices.Min(whole))/float64(slices.Min(tenths)), "x-time")
			b.ReportMetric(largeBytes/smallBytes, "x-memory")
			b.ReportMetric(largeBytes/1e6, "allocated-MB")
		})
	}
}

func TestMemoryFollowsTheJob(t *testing.T) {
	for name, request := range growing {
		if small, large := allocated(t, request(200)), allocated(t, request(2_000)); large > 15*small {
			t.Errorf("ten times the %s allocate %.1f times as much", name, large/small)
		}
	}
}

func TestTooManyPairsAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	refused := func(in intake.Input) []string {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := intake.Freeze(t.Context(), in)
		if runtime.ReadMemStats(&after); refusal.As(err) == nil || after.TotalAlloc-before.TotalAlloc > 60<<20 {
			t.Fatalf("it allocated %d MiB, and returned %v", (after.TotalAlloc-before.TotalAlloc)>>20, err)
		}
		return problemLines(err)
	}
	const tooMany = `offers.csv:*Too many items match the same offers: "B-*" alone will do for 300 items.*300,000 pairs*Make one item of*`
	in := sharedOffers(300, 6_000)
	expect(t, refused(in), tooMany)

	// Rows with a minimum quantity look like price breaks at first.
	in.Open = offers(rowsOf("item,title,price,min_quantity", 6_000, func(i int) string { return fmt.Sprintf("B-%d,bolt,1,5", i) })).open
	expect(t, refused(in), tooMany)

	in = sharedOffers(100, 1_000)
	in.Data = bytes.ReplaceAll(in.Data, []byte("part"), bytes.Repeat([]byte("x"), 900))
	expect(t, refused(in), `*the items' names are past the limit of*shorter names*`)
}

func problemLines(err error) (lines []string) {
	for _, p := range refusal.As(err).Problems {
		lines = append(lines, p.String())
	}
	return lines
}

func TestLongNames(t *testing.T) {
	long := strings.Repeat("é", doc.MaxName/2+1)
	shop := offers(camping)
	for _, change := range []string{"title: " + long, "items: [" + long + "]", "items: [{item: tent, any_of: [" + long + "]}]"} {
		expect(t, shop.problems(t, ask(change)), "r.yaml:*is longer than the limit of 1,000 bytes. Shorten it.*")
	}
	request := ask(tentOnly, anyTerms)
	expect(t, offers(table("item,title,price / "+long+",tent,1")).problems(t, request), "offers.csv:2: The item * limit of 1,000 bytes*")
	expect(t, offers(table("supplier,item,price / "+long+",tent,1")).problems(t, request), "offers.csv:2: The supplier * limit of 256 bytes*")
	title := offers(table("item,title,price / tent,"+long+",1 / "+long+",,1")).freeze(t, request).Snapshot.Source.Suppliers[0].Offers[0].Title
	if len(title) > doc.MaxName || !strings.HasSuffix(title, "é…") {
		t.Errorf("a long title is kept as %d bytes: %q", len(title), title)
	}
}

func TestEachCodeAndShippingOptionCountsThePairsAgain(t *testing.T) {
	var codes, options []string
	for n := range 8 {
		codes, options = append(codes, fmt.Sprintf("{code: C%d, off: 5%%}", n)), append(options, fmt.Sprintf("{name: way %d, shipping: 9, delivery: 1h}", n))
	}
	choices := fmt.Sprintf("discounts: [%s], shipping_options: [%s], shipping: 7", strings.Join(codes, ", "), strings.Join(options, ", "))
	freeze := func(count int) error {
		in := sharedOffers(100, count)
		in.Data = bytes.Replace(in.Data, []byte("shipping: 7"), []byte(choices), 1)
		_, err := intake.Freeze(t.Context(), in)
		return err
	}
	if err := freeze(123); err != nil {
		t.Errorf("996,300 ways are refused: %v", err)
	}
	expect(t, problemLines(freeze(124)), `*too many ways to buy the items*Remove the codes and shipping options*`)
}

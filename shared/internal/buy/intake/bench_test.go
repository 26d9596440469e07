package intake_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

func largeTable(rows int) []byte {
	b := bytes.NewBufferString("supplier,item,title,price,currency,stock,shipping,delivery\n")
	for i := range rows {
		fmt.Fprintf(b, "Shop %d,SKU-%06d,Product number %d,%d.%02d,USD,%d,%d.99,%d days\n", i%5, i/5, i/5, 1+i%900, i%100, i%50, 3+i%5, 1+i%7)
	}
	return b.Bytes()
}

// europeanTable takes the reader's slower paths.
func europeanTable(rows int) []byte {
	b := bytes.NewBufferString("Händler;Artikel;Bezeichnung;Preis;Bestand;Versand;Lieferzeit\r\n")
	for i := range rows {
		fmt.Fprintf(b, "Süd %d;A-%06d;\"Zelt für %d; grün\";1.%03d,%02d €;%d;%d,99 €;2-4 Werktage\r\n", i%5, i/5, i/5, i%900, i%100, i%50, 3+i%5)
	}
	return b.Bytes()
}

// BenchmarkReadCatalog reads 200,000 offers in each format that can hold as many. Within one run it
// also reads a tenth of them ten times, and has encoding/csv read a table's rows and keep
// none. It reports its best time as a multiple of the best of each, since other
// work on the machine only ever adds time, and the most heap in use.
func BenchmarkReadCatalog(b *testing.B) {
	const usual = 200_000
	measure := func(name string, separator rune, rows int, write func(rows int) []byte) {
		b.Run(name, func(b *testing.B) {
			small, large := write(rows/10), write(rows)
			var floor, tenths, whole []time.Duration
			for b.Loop() {
				if separator != 0 {
					floor = append(floor, timed(func() { readCSV(b, large, separator) }))
				}
				tenths = append(tenths, timed(func() {
					for range 10 {
						readAll(b, small, rows/10)
					}
				}))
				whole = append(whole, timed(func() { readAll(b, large, rows) }))
			}
			best := float64(slices.Min(whole))
			b.ReportMetric(best, "ns/op")
			if floor != nil {
				b.ReportMetric(best/float64(slices.Min(floor)), "x-csv")
			}
			b.ReportMetric(10*best/float64(slices.Min(tenths)), "x-tenth")
			b.ReportMetric(peakHeap(func() { readAll(b, large, rows) })/1e6, "peak-MB")
		})
	}
	measure("plain", ',', usual, largeTable)
	measure("european", ';', usual, europeanTable)
	measure("XLSX", 0, usual, func(rows int) []byte { return []byte(workbook(b, sheetOf("Offers", string(largeTable(rows))))) })
	for _, w := range writers {
		measure(w.name, w.separator, cmp.Or(w.most, usual), func(rows int) []byte {
			return []byte(w.write("A", rows, func(i int) (string, int) { return fmt.Sprintf("SKU-%06d", i), 100 + i%90_000 }))
		})
	}
}

func readAll(b *testing.B, data []byte, rows int) {
	if c, err := intake.ReadCatalog(intake.File{Label: "offers", Data: data}, intake.Options{Currency: "USD"}); err != nil || len(c.Offers) != rows {
		b.Fatal("it was not read in full:", err)
	}
}

func readCSV(b *testing.B, data []byte, separator rune) {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma = separator
	for {
		if _, err := r.Read(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			b.Fatal(err)
		}
	}
}

func timed(job func()) time.Duration {
	runtime.GC()
	start := time.Now()
	job()
	return time.Since(start)
}

// peakHeap samples the bytes of the heap, live or not, while a job runs.
func peakHeap(job func()) (peak float64) {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	done := make(chan struct{})
	go func() {
		defer close(done)
		job()
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
		}
		metrics.Read(sample)
		peak = max(peak, float64(sample[0].Value.Uint64()))
	}
	return peak
}

// BenchmarkFreeze matches one item for every 200 offers.
func BenchmarkFreeze(b *testing.B) {
	for _, rows := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			items := make([]string, rows/200)
			for i := range items {
				items[i] = fmt.Sprintf("sku-%06d", 40*i)
			}
			in := offers(string(largeTable(rows))).input(ask("items: [" + strings.Join(items, ", ") + "]"))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := intake.Freeze(context.Background(), in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package match_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
)

// market invents offers of five suppliers from a vocabulary in which a few words are very common, and a list of items among them.
func market(offers, items, words int) (*catalog.Catalog, []doc.Item) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]string, 20_000)
	for i := range vocabulary {
		for range 2 + random.IntN(3) {
			vocabulary[i] += string("bcdfghklmnprstw"[random.IntN(15)]) + string("aeiou"[random.IntN(5)])
		}
	}
	common := rand.NewZipf(random, 1.1, 4, uint64(len(vocabulary)-1))
	colours := []string{"Black", "Blue", "Red", "White", "Large", "Medium"}
	c, list := new(catalog.Catalog), make([]doc.Item, 0, items)
	for i := range offers {
		name := make([]string, words)
		for j := range name {
			name[j] = vocabulary[common.Uint64()]
		}
		title := fmt.Sprintf("%s, %s, %d oz, %d/Pack", strings.Join(name, " "), colours[random.IntN(6)], 1+random.IntN(32), 1+random.IntN(100))
		if i%5 == 0 {
			title = strings.ToUpper(title)
		}
		c.Offers = append(c.Offers, catalog.Offer{
			Supplier: fmt.Sprint("shop ", i%5), Prices: []catalog.Break{{From: 1, Each: "1"}},
			Names: catalog.Names{Key: fmt.Sprint("K", i), MPN: fmt.Sprintf("PN%07dX", random.IntN(1e7)), Title: title},
		})
		if i%(offers/items) == 0 {
			list = append(list, doc.Item{Name: colours[i%6] + " " + name[words-2] + " " + name[words-1] + "s"})
		}
	}
	return c, list
}

func BenchmarkPropose(b *testing.B) {
	for _, size := range []struct{ items, words int }{{100, 5}, {1000, 5}, {100, 100}} {
		c, items := market(catalog.MaxOffers, size.items, size.words)
		b.Run(fmt.Sprintf("%d items, 200000 offers, %d words a title", size.items, size.words), func(b *testing.B) {
			for b.Loop() {
				match.New([]*catalog.Catalog{c}).Propose(items, nil, eight)
			}
		})
	}
}

func BenchmarkUnconfirmed(b *testing.B) {
	c, items := market(catalog.MaxOffers, 100, 5)
	for b.Loop() {
		match.Unconfirmed([]*catalog.Catalog{c}, items, nil, func(string, int) bool { return true })
	}
}

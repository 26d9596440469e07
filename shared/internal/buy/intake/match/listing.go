package match

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Listing is one product at one supplier, as a person picks it.
// Its rows are its price breaks, packs and delivery times.
type Listing struct {
	// Key is the rows' own key, or their SKU where several products share that key.
	Key string
	// Rows is never empty.
	Rows []*catalog.Offer
}

// Supplier returns who sells the listing.
func (l Listing) Supplier() string { return l.Rows[0].Supplier }

// named returns the row that gives the listing its title. A price break seldom repeats that.
func (l Listing) named() *catalog.Offer {
	return l.Rows[max(0, slices.IndexFunc(l.Rows, func(o *catalog.Offer) bool { return o.Title != "" }))]
}

// Title returns the listing's title, or its key if it has none.
func (l Listing) Title() string { return cmp.Or(l.named().Title, l.Key) }

// Variant returns what sets the listing apart from others with its title.
func (l Listing) Variant() string { return l.named().Variant }

// Entry returns the row whose price is shown for the listing: available first, then the smallest minimum order, then the lowest
// unit price.
func (l Listing) Entry() *catalog.Offer {
	unitPrice := func(o *catalog.Offer) float64 {
		each, _ := strconv.ParseFloat(string(o.Prices[0].Each), 64) // It is a decimal, and is only compared.
		return each / float64(max(o.Pack, 1))
	}
	return slices.MinFunc(l.Rows, func(x, y *catalog.Offer) int {
		return cmp.Or(trueFirst(x.Available(), y.Available()), cmp.Compare(x.Prices[0].From, y.Prices[0].From), cmp.Compare(unitPrice(x), unitPrice(y)))
	})
}

func trueFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}

// Listings groups rows into listings, in the order of their first rows.
func Listings(rows []*catalog.Offer) []Listing {
	listings := make([]Listing, 0, len(rows))
	places := make(map[string]int, len(rows))
	var id []byte
	for i, o := range rows {
		id = AppendID(id[:0], o.Supplier, o.Key)
		if at, seen := places[string(id)]; seen {
			listings[at].Rows = append(listings[at].Rows, o)
			continue
		}
		places[string(id)] = len(listings)
		listings = append(listings, Listing{Key: o.Key, Rows: rows[i : i+1 : i+1]})
	}
	for i := range listings {
		if variants := bySKU(listings[i]); variants != nil {
			listings[i], listings = variants[0], append(listings, variants[1:]...)
		}
	}
	return listings
}

// bySKU splits the rows of one key by their SKUs. It returns nil unless they have several.
func bySKU(l Listing) (variants []Listing) {
	if len(l.Rows) == 1 {
		return nil
	}
	skus := map[string]bool{}
	for _, o := range l.Rows {
		if o.SKU != "" {
			skus[text.Fold(o.SKU)] = true
		}
	}
	if len(skus) < 2 {
		return nil
	}
	places := map[string]int{}
	for _, o := range l.Rows {
		key := cmp.Or(o.SKU, o.Key)
		at, seen := places[text.Fold(key)]
		if !seen {
			at, places[text.Fold(key)] = len(variants), len(variants)
			variants = append(variants, Listing{Key: key})
		}
		variants[at].Rows = append(variants[at].Rows, o)
	}
	return variants
}

// AppendID appends a map key for two names, such as a supplier and a key, that is the same for all their spellings.
func AppendID(b []byte, first, second string) []byte {
	return text.AppendFold(append(text.AppendFold(b, first), 0), second)
}

// A Directory finds listings by supplier and key.
type Directory struct {
	listings []Listing
	// byKey and byOtherName hold positions in listings.
	byKey, byOtherName map[string][]int
}

// NewDirectory indexes the listings under the given folded keys only.
func NewDirectory(listings []Listing, keys map[string]bool) *Directory {
	d := &Directory{listings: listings, byKey: map[string][]int{}, byOtherName: map[string][]int{}}
	var folded []byte
	add := func(index map[string][]int, at int, key string) {
		if folded = text.AppendFold(folded[:0], key); key != "" && keys[string(folded)] {
			id := string(AppendID(nil, listings[at].Supplier(), key))
			if found := index[id]; len(found) == 0 || found[len(found)-1] != at {
				index[id] = append(found, at)
			}
		}
	}
	for at := 0; at < len(listings) && len(keys) > 0; at++ {
		add(d.byKey, at, listings[at].Key)
		for _, o := range listings[at].Rows {
			add(d.byOtherName, at, o.Key)
			add(d.byOtherName, at, o.SKU)
		}
	}
	return d
}

// Find returns the positions of the listings that a key names at a supplier.
// That is the listing with the key; failing that, those with it as their SKU, or all the variants that share it.
func (d *Directory) Find(supplier, key string) []int {
	id := string(AppendID(nil, supplier, key))
	if found := d.byKey[id]; found != nil {
		return found
	}
	return d.byOtherName[id]
}

// FindUnchanged is [Directory.Find] without the listings whose product has changed since the person saw it.
func (d *Directory) FindUnchanged(p Pairing) []int {
	return slices.DeleteFunc(slices.Clone(d.Find(p.Supplier, p.Key)), func(at int) bool { return !p.Describes(d.listings[at]) })
}

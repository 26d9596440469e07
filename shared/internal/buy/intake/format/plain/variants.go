package plain

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// This file keeps apart the rows that share a key and differ in packaging, colour or the like.

func (r *reader) readVariant() (described string) {
	for _, c := range r.variants {
		if cell := r.row.Cell(c.index); described == "" && !isBlank(cell) {
			described = cell
		} else if !isBlank(cell) {
			described += variantSeparator + cell
		}
	}
	return described
}

const (
	variantSeparator = " / "
	// maxVariantColumns is more than any table needs to tell two things apart.
	maxVariantColumns = 16
)

var (
	fullReel = regexp.MustCompile(`(?i)^(full )?(tape ?(&|and|\+) ?)?reel\b|^t ?[&/]? ?r$`)
	// partOfReel matches a choice of packagings, such as "Reel, Cut Tape".
	partOfReel = regexp.MustCompile(`(?i)cut|digi|mouse`)
)

// noteReel records an offer that is a full reel and has no multiple of its own.
func (r *reader) noteReel(o *catalog.Offer) {
	cell := r.cell(packaging)
	isReel, known := r.reelWords[cell]
	if !known {
		isReel = fullReel.MatchString(cell) && !partOfReel.MatchString(cell)
		remember(r.reelWords, cell, isReel)
	}
	// A cart has no column for packaging, but Digi-Key's own number shows it.
	const smallestReel = 100
	size := o.Prices[0].From
	isReel = isReel || cell == "" && size >= smallestReel && (strings.HasSuffix(o.SKU, "TR-ND") || strings.HasSuffix(o.SKU, "-2-ND"))
	if !isReel || o.Multiple > 0 || o.Pack > 1 {
		return
	}
	// A quantity that was ordered is some number of reels, so any multiple of it can be had.
	if least := optional(r, minQuantity, value.Notation.Quantity); least > 1 {
		size = least
	} else if r.least == 1 && size < smallestReel {
		return
	}
	r.reels = append(r.reels, reel{len(r.catalog.Offers) - 1, size})
}

// A reel is an offer's index in the catalog, and its row's minimum quantity.
type reel struct {
	offer int
	size  int64
}

// resolveReels sets each reel's multiple to its size, which is the smallest minimum quantity among its rows.
func (r *reader) resolveReels() {
	type identity struct{ supplier, key, sku, variant string }
	of := func(each reel) identity {
		o := &r.catalog.Offers[each.offer]
		return identity{o.Supplier, o.Key, o.SKU, o.Variant}
	}
	sizes := map[identity]int64{}
	for _, each := range r.reels {
		sizes[of(each)] = min(cmp.Or(sizes[of(each)], each.size), each.size)
	}
	for _, each := range r.reels {
		r.catalog.Offers[each.offer].Multiple = sizes[of(each)]
	}
}

// resolveVariants clears an offer's variant unless another row with the same key and
// SKU has a different one. A colour beside a unique key so changes nothing.
func (r *reader) resolveVariants() {
	if r.variants == nil {
		return
	}
	offers := r.catalog.Offers
	needed := make([]bool, len(offers))
	for _, places := range sharingKeys(offers) {
		first, differ := map[string]string{}, map[string]bool{}
		for _, i := range places {
			if o := &offers[i]; o.Variant != "" {
				first[o.SKU] = cmp.Or(first[o.SKU], o.Variant)
				differ[o.SKU] = differ[o.SKU] || first[o.SKU] != o.Variant
			}
		}
		for _, i := range places {
			needed[i] = differ[offers[i].SKU]
		}
	}
	for i := range offers {
		if !needed[i] {
			offers[i].Variant = ""
		}
	}
}

type ownKey struct{ supplier, key string }

// sharingKeys returns the indexes of offers by key, for every repeated key and a few others. A map of all keys
// would cost as much as reading the file, so a bit set of hashes first rules out most of them.
func sharingKeys(offers []catalog.Offer) map[ownKey][]int {
	seed, size := maphash.MakeSeed(), uint64(len(offers)+1)*64
	once, twice := make([]uint64, size/64), make([]uint64, size/64)
	bits := make([]uint64, len(offers))
	for i := range offers {
		bit := maphash.String(seed, offers[i].Key) % size
		twice[bit/64] |= once[bit/64] & (1 << (bit % 64))
		once[bit/64] |= 1 << (bit % 64)
		bits[i] = bit
	}
	places := map[ownKey][]int{}
	for i, bit := range bits {
		if twice[bit/64]&(1<<(bit%64)) != 0 {
			key := ownKey{offers[i].Supplier, offers[i].Key}
			places[key] = append(places[key], i)
		}
	}
	return places
}

// resolveRepeats warns of a repeated key in a format whose keys must be
// unique. In other formats it gives distinct offers their own keys.
func (t *translator) resolveRepeats() {
	if !t.uniqueKeys && !slices.ContainsFunc(t.uniques, func(key string) bool { return key != "" }) {
		return
	}
	offers := t.catalog.Offers
	var again []int
	for _, places := range sharingKeys(offers) {
		if t.uniqueKeys {
			again = append(again, places[1:]...)
		} else if slices.ContainsFunc(places, func(i int) bool { return t.uniques[i] != t.uniques[places[0]] }) {
			for _, i := range places {
				offers[i].Key = cmp.Or(t.uniques[i], offers[i].Key)
			}
		}
	}
	slices.Sort(again)
	for _, i := range again {
		t.row.Line = offers[i].Line
		t.note("The id " + text.Quote(offers[i].Key) + " is listed more than once.")
	}
}

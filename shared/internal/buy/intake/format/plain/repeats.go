package plain

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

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

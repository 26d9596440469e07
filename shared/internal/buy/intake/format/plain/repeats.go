package plain

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

type ownKey struct{ supplier, key string }

// sharingKeys returns the places of offers by key, for at least every key that
// is repeated. A map of all keys would cost as much as reading the file, so a
// set of bits first rules out most of them.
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

// settleRepeats warns of a key that is listed twice where none should be, and
// elsewhere gives their own keys to distinct offers that share one.
func (t *translator) settleRepeats() {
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

// Package goods reads what catalogs and lists say about goods in words: the unit of sale,
// the size of a pack, the state of stock and the time of delivery.
package goods

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A Unit is what something is sold as, such as "each", "box of 12" or "5 kg".
type Unit struct {
	Kind UnitKind
	// Count is how many things it holds. It is 1 where the words give no number.
	Count int64
}

// A UnitKind says what a unit's words name. If they name several kinds, the last one listed here wins.
type UnitKind int

// The kinds of unit.
const (
	Piece     UnitKind = iota + 1 // each, pcs
	Measure                       // kg, 330 ml
	Container                     // box, case, dozen
)

const (
	pieceWords = "ea each pc pcs pce piece pieces unit units item items single ct count cnt no nos pr pair pairs sheet sheets tablets capsules " +
		"st stk stck stück paar blatt pièce pièces unité unités ud uds unidad unidades pz pezzi pezzo szt stuk stuks ks шт"
	containerWords = "pack packs pk pkg pck package packet packets pkt box boxes bx case cases cs carton cartons ctn bag bags bg roll rolls rl " +
		"ream reams rm set sets kit tray trays tube tubes bottle bottles btl can cans tin tins jar jars pad pads bundle sleeve tub pallet reel " +
		"er packung pckg pak paket karton beutel rolle rollen flasche flaschen dose dosen satz kiste ve " +
		"boîte boite paquet lot sachet caja paquete bolsa confezione scatola doos opak уп"
	dozenWords   = "dozen doz dz dutzend douzaine docena"
	weightWords  = "mg g gm gms gr gram grams kg kgs kilo lb lbs oz t ton ml cl dl l lt ltr litre litres liter liters gal gallon qt pt fl г кг л мл"
	lengthWords  = "mm cm m km mtr metre metres meter meters in inch ft feet foot yd sq sqft sqm qm lfm м"
	joiningWords = "of per x à a de da di von zu mit"
)

type unitWord struct {
	kind          UnitKind
	dozen, length bool
}

var unitWords = func() map[string]unitWord {
	all := map[string]unitWord{}
	for list, word := range map[string]unitWord{
		pieceWords: {kind: Piece}, containerWords: {kind: Container}, dozenWords: {kind: Container, dozen: true},
		weightWords: {kind: Measure}, lengthWords: {kind: Measure, length: true}, joiningWords: {},
	} {
		for spelling := range strings.FieldsSeq(list) {
			all[spelling] = word
		}
	}
	return all
}()

// KindOfWord returns the kind of unit that one word in lower case names, or 0.
func KindOfWord(word string) UnitKind { return unitWords[word].kind }

// IsWeightWord reports whether one word in lower case names a weight or a volume.
func IsWeightWord(word string) bool { return unitWords[word] == unitWord{kind: Measure} }

var (
	unitToken = regexp.MustCompile(`\d+(?:[.,'’]\d+| \d00\b)*|\pL+`)
	// unclearUnit matches a range, a fraction such as 3/4, and the M that is a thousand to some trades and a metre to others.
	unclearUnit = regexp.MustCompile(`^[-−]|\d ?[-–] ?\d|\b[357]/(4|8|16)\b|\b1/[234] ?(?i:doz|dz|case|cs|box|carton|pallet)|(^|[^\pL])M($|[^\pL²])|[%$€£]`)
	thousands   = regexp.MustCompile(`^[1-9]\d{0,2}(\.000|[,'’ ]\d00)$`)
)

// ParseUnit reads "EA", "1 box", "1 packet (20)", "12/BX", "box of 12", "dozen", "6 x 330 ml" or "5 kg".
// It reports false for any word that it does not know, and for what has two readings, such as "2 boxes (12)".
func ParseUnit(s string) (u Unit, ok bool) {
	if s = text.Narrow(s); len(s) > 40 || unclearUnit.MatchString(s) {
		return u, false
	}
	tokens := unitToken.FindAllString(strings.ToLower(s), -1)
	var counts []string
	each, lengths := int64(1), false
	for i, token := range tokens {
		if isDigit(token[0]) {
			// The number of "330 ml" is a size, and counts nothing.
			if i+1 == len(tokens) || unitWords[tokens[i+1]].kind != Measure {
				counts = append(counts, token)
			}
			continue
		}
		word, known := unitWords[token]
		if !known {
			return u, false
		}
		if word.dozen {
			each = 12
		}
		u.Kind, lengths = max(u.Kind, word.kind), lengths || word.length
	}
	if len(counts) == 2 && counts[0] == "1" {
		counts = counts[1:]
	}
	switch {
	case u.Kind == 0, len(counts) > 1, len(counts) == 1 && lengths && u.Kind != Container: // 10 x 20 cm is a size.
		return u, false
	case len(counts) == 1 && !isDigit(tokens[0][0]) && unitWords[tokens[0]].kind != Container && tokens[0] != "x": // T-100 is a code.
		return u, false
	case len(counts) == 0:
		u.Count = each
		return u, true
	case thousands.MatchString(counts[0]):
		counts[0] = text.Word(counts[0])
	}
	count, err := strconv.ParseInt(counts[0], 10, 32)
	u.Count = count * each
	return u, err == nil && u.Count >= 1 && u.Count <= doc.MaxQuantity
}

// Pack reads how many units a pack holds, as a number or as [ParseUnit] does.
func Pack(n value.Notation, s string) (int64, *value.Fault) {
	count, fault := n.Quantity(s)
	if fault != value.NotWhole {
		return count, fault
	}
	if u, ok := ParseUnit(s); ok {
		return u.Count, nil
	}
	return 0, &value.Fault{Cause: fault.Cause, Remedy: "Write how many units one pack holds, such as 12 or box of 12."}
}

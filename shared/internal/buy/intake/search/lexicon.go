package search

import "strings"

// The lexicon holds general knowledge of how products are named: colours, sizes,
// packaging and the small words. It names no product and no synonym of one.

// A role is what a word does besides its kind.
type role uint8

const (
	_           role = iota
	container        // a word such as "box", which counts a pack beside a number and is otherwise a thing
	accessory        // a word such as "box", which is a pack size beside a number and otherwise a product
	changing         // it makes another product of the thing that it describes, as "toy" does
	grade            // a word such as "premium", which says nothing in a title, and something in an item's name
	format           // the name of a paper size, such as "letter", which is otherwise a word like any other
	joining          // "and"
	negatesNext      // "non" and "without"
	negatesLast      // "free"
)

type entry struct {
	kind  kind
	sense string
	role  role
}

// In these lists, the words between two commas are synonyms, and the first is their sense.
const (
	colours = "black schwarz noir negro, white weiss blanc blanco, red rot rouge rojo, blue blau bleu azul, green grun vert verde, " +
		"yellow gelb jaune amarillo, orange, grey gray grau gris, brown braun marron, pink rosa, purple violet violett lila, " +
		"silver silber, gold, beige, navy, cyan, magenta, clear transparent klar, assorted sortiert"
	sizes     = "small s klein, medium m mittel, large l gross, xsmall xs, xxsmall xxs, xlarge xl, xxlarge xxl, xxxlarge xxxl, mini, jumbo"
	materials = "steel stahl, stainless edelstahl inox, brass messing, copper kupfer, aluminium aluminum, zinc, plastic kunststoff, nylon, " +
		"leather leder, cotton baumwolle, wool, rubber, latex, nitrile nitril, vinyl, ceramic, bamboo"
	formats = "letter legal tabloid"

	fillers = "a an the of by x or each ea per size sz grosse colour color farbe din type new neu std quality multipurpose " +
		"variety value bulk der die das de la le"
	grades = "standard regular classic basic premium original genuine professional universal ultra"
	links  = "for with from fits in to fur mit pour avec para con"
	// Counting words never name the product, but containers may.
	countingWords = "pk pkt ct count pc pcs piece dozen dz stuck stk st packung bx cs ctn rl bg btl pr pair ream rm"
	containers    = "pack box case carton bag roll can tin bottle jar canister tub tray packet sachet sheet pad blatt rolle karton beutel dose flasche"
	accessories   = "accessory adapter adaptor attachment base battery bit blade bracket brush bulb cable cap carrier charger cleaner " +
		"clip cord cover cutter dispenser extension filter footprint guard handle hanger holder hook insert kit label lid liner maker mantle mount " +
		"opener organizer organiser part peg pin pole pouch protector rack refill remover repair replacement ring sharpener sleeve spare stake " +
		"stand sticker storage strap tool abroller ersatz halter halterung hulle mine nachfull spender tasche zubehor"
	changers = "toy miniature model dummy fake artificial imitation sample used refurbished remanufactured compatible empty only rental " +
		"kid child youth junior toddler baby doll pet dog cat decaf diet frozen instant electric digital wireless cordless heavy " +
		"left right male female indoor outdoor half double micro nano hot cold sweet smart"
)

// lexicon holds the known words by their stems.
var lexicon = func() map[string]entry {
	all := map[string]entry{}
	for _, list := range []struct {
		words string
		entry
	}{
		{fillers, entry{kind: filler}}, {links, entry{kind: link}}, {"and und et", entry{kind: filler, role: joining}},
		{countingWords, entry{kind: filler, role: container}}, {containers, entry{role: container}},
		{accessories, entry{role: accessory}}, {changers, entry{role: changing}},
		{grades, entry{kind: filler, role: grade}}, {formats, entry{role: format}}, {"without ohne sans", entry{kind: link, role: negatesNext}},
		{"no non not", entry{kind: filler, role: negatesNext}}, {"free frei", entry{kind: filler, role: negatesLast}},
	} {
		for word := range strings.FieldsSeq(list.words) {
			all[stem(word)] = list.entry
		}
	}
	for k, list := range map[kind]string{colour: colours, size: sizes, material: materials} {
		for group := range strings.SplitSeq(list, ",") {
			words := strings.Fields(group)
			for _, word := range words {
				all[stem(word)] = entry{kind: k, sense: words[0]}
			}
		}
	}
	return all
}()

// shortForms holds the abbreviations of colours, sizes and paper sizes: the first three letters, or the first letter with some
// later consonants. Ambiguous ones are left out.
var shortForms = func() map[string]entry {
	forms, shared := map[string]entry{}, map[string]bool{}
	for k, list := range map[kind]string{colour: colours, size: sizes} {
		for group := range strings.SplitSeq(list, ",") {
			word := strings.Fields(group)[0]
			for _, form := range append(consonantForms(word[:1], word[1:]), word[:3]) {
				// Two letters could stand for too many things, except on a size label.
				onLabel := word == "small" || word == "medium" || word == "large"
				if len(form) < 2 || len(form) == 2 && !onLabel || word[0] == 'x' {
					continue
				}
				shared[form] = shared[form] || forms[form].sense != "" && forms[form].sense != word
				forms[form] = entry{kind: k, sense: word}
			}
		}
	}
	forms["ltr"], forms["lgl"] = entry{role: format}, entry{role: format}
	for form, clash := range shared {
		if clash {
			delete(forms, form)
		}
	}
	return forms
}()

// consonantForms returns start, and start followed by each choice of the consonants in rest, in their order.
func consonantForms(start, rest string) []string {
	forms := []string{start}
	for i := range len(rest) {
		if !isVowel(rest[i]) {
			forms = append(forms, consonantForms(start+rest[i:i+1], rest[i+1:])...)
		}
	}
	return forms
}

func isVowel(c byte) bool { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' }

// isAdjective goes by a word's ending. An adjective cannot name the product.
func isAdjective(t *term) bool {
	for _, ending := range [...]string{"ed", "less", "able", "ible", "proof", "ous"} {
		if len(t.text) >= len(ending)+3 && strings.HasSuffix(t.text, ending) && !strings.HasSuffix(t.text, "eed") && t.role == 0 {
			return true
		}
	}
	return false
}

// isPaperSize reports whether a term is one such as "letter" or A4. Letters, in the plural, are things.
func (t *term) isPaperSize() bool {
	return t.role == format && !t.isPlural() || t.kind == code && len(t.text) == 2 && t.text[0] == 'a'
}

func (t *term) isPlural() bool {
	last := len(t.text) - 1
	return last >= 3 && t.text[last] == 's' && !strings.ContainsRune("sui", rune(t.text[last-1]))
}

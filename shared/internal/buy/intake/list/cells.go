package list

import (
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// isBlank also accepts the usual ways to write a blank, such as "-" and "n/a".
func isBlank(cell string) bool {
	if len(cell) > len("#VALUE!") {
		return false
	}
	return strings.Trim(cell, "-–—~?*./_ ") == "" || among("n/a n.a. #n/a none null nan", strings.ToLower(cell))
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// chipSizes are the common sizes of surface-mounted parts.
const chipSizes = `0201|0402|0603|0805|1206|1210`

var (
	webAddress = regexp.MustCompile(`(?i)^(?:https?://|www\.)`)
	// placeholder matches what people write where a part has no number.
	placeholder = regexp.MustCompile(`(?i)^[(<\[]?(?:(?:any|generic|various|see|same as|no|none|not|to be|unknown|custom|standard|misc|beliebig|diverse|select)(?:$|[ ,)>\]])|` +
		`(?:tb[acd]|todo|na|x{2,}|0+|yes|no|own|stock|in stock|missing|noname|value|mpn|digi-?key|mouser|lcsc|farnell|amazon|aliexpress|ebay)[.)>\]]?$|#[A-Z/0]+[!?]$)`)
	// measurement matches a cell such as 50V, 10 %, 1/4W, M3x10 or 0603.
	measurement = regexp.MustCompile(`(?i)^(?:[±+-]?\d+(?:[.,/]\d+)? ?(?:[pnuµμmkcg]?(?:v|vdc|vac|w|a|ah|f|h|hz|m|g|l|Ω|ohms?)|%|"|in|ft|oz|lbs?|ppm|awg|°c|[kmr])|\d[kmr]\d{1,2}|m\d+(?:\.\d)?(?: ?x ?\d+)?|` + chipSizes + `)$`)
	// shopNumber matches the part numbers that Digi-Key and LCSC give, which tell their column apart under any heading.
	shopNumber = regexp.MustCompile(`^\S{3,}-ND$|^C\d{4,9}$`)
	codeShape  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9#+/.,()_-]{3,39}$`)
)

func isPartNumber(cell string) bool {
	if !hasDigit(cell) || !codeShape.MatchString(cell) || measurement.MatchString(cell) {
		return false
	}
	if strings.Trim(cell, "0123456789") == "" {
		return len(cell) >= 5
	}
	return strings.Trim(cell, "0123456789.,/-") != "" || strings.Count(cell, "-") == 1 && len(cell) >= 7
}

const notFittedWords = `dn[pfilm]|do ?n[o'’]?t[ _-]?(?:populate|place|fit|load|install|mount|stuff|buy|order)|not[ _-]?(?:fitted|populated|placed|loaded|installed|mounted|needed)|` +
	`no[ _-]?(?:fit|stuff|place|load|pop|mount)|unpopulated|excluded from bom|nicht bestück(?:t|en)|unbestückt|non monté|no montar|не устанавливать|不贴`

var (
	notFitted       = regexp.MustCompile(`(?i)^[^\pL\d]*(?:dns|` + notFittedWords + `)[^\pL\d]*$`)
	sectionNoun     = regexp.MustCompile(`(?i)\b(?:parts|components|items)\b`)
	mentionsNoFit   = regexp.MustCompile(`(?i)(?:^|[^\pL\d])(?:` + notFittedWords + `)(?:$|[^\pL\d])`)
	tagsNoFit       = regexp.MustCompile(`(?i)^[(\[*]*(?:` + notFittedWords + `)(?:[)\]*:,_/]| [-–(\d]| \S+$)|[ (\[*,_/-](?:` + notFittedWords + `)[)\]*!.]*$`)
	notConnected    = regexp.MustCompile(`(?i)^(?:n\.?[cpm]\.?|n/[cp]|\d\S*[ _/(]+nc\)?|nc[_/(]\d\S*)$`)
	alreadyObtained = regexp.MustCompile(`(?i)^(?:already )?(?:own(?:ed)?|have(?: it| one| some)?|got it|bought|purchased|ordered|received|on hand|cancell?ed|rejected|gekauft|bestellt|vorhanden)[.!]?$`)
)

// parseYesNo reads a cell such as "yes", "x" or "☐". ok is false for any other.
func parseYesNo(cell string) (yes, ok bool) {
	if yes, fault := value.Bool(cell); fault == nil {
		return yes, true
	}
	word := text.Fold(cell)
	yes = among("x ✗ ☑ ✅ fitted populate populated tak да sim sì 是 はい", word)
	return yes, yes || among("☐ nie нет não nee nej 否 いいえ", word)
}

func isYesNo(cell string) bool {
	_, ok := parseYesNo(cell)
	return ok
}

// isMark reports whether a cell has words such as "DNP" or "already owned".
func isMark(cell string) bool {
	return len(cell) >= 3 && len(cell) < 300 && (mentionsNoFit.MatchString(cell) || alreadyObtained.MatchString(cell))
}

var (
	listSeparator = regexp.MustCompile(`\s*[;|]\s*|\s+(?:/|or|OR|oder|ou)\s+|,\s+`)
	packingSuffix = regexp.MustCompile(`,\d{2,3}$|\([^)]*,`)
)

// splitNames returns the names in a cell of alternatives. The comma of a part number such as BC847,215 is its own.
func splitNames(cell string) (names []string) {
	for _, name := range listSeparator.Split(cell, -1) {
		if packingSuffix.MatchString(name) {
			names = append(names, name)
		} else {
			names = append(names, strings.Split(name, ",")...)
		}
	}
	return filled(cleanCells(strings.Join(names, "\t")))
}

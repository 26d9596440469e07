package plain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type heading struct {
	meaning
	notes
	// distributors means that it names a parts distributor's own number, such as "Mouser No".
	distributors bool
}

// notes are what a heading adds to its column's name, as in "Price per 100 (EUR) incl. VAT".
type notes struct {
	sign value.Sign
	// per is how many units a price is for, or 0. forPack means that the heading says "per pack".
	per     int64
	forPack bool
	cents   bool
	// gross means that a price includes tax.
	gross bool
	// inUnits means that a count is of the units in packs.
	inUnits bool
	// timeUnit is what a bare number counts in a delivery time.
	timeUnit string
	// unclear means that there is a note which is not understood.
	unclear bool
}

// timeUnits are the units that a heading can give. The first five may also end its name, as in "Delivery days".
var timeUnits = []string{"business days", "working days", "days", "hours", "weeks", "h", "d"}

// sellersNumber matches the heading of a seller's own part number. Its group is set for a distributor of parts.
var sellersNumber = regexp.MustCompile(`^(?:(digikey|dk|mouser|lcsc|jlcpcb|farnell|newark|element14|rs|tme|arrow)|supplier|vendor|distributor)` +
	`(?:(?:part|stock|item)(?:number|no|nr|code)|part|pn|teilenummer)$|^(digikey|mouser|lcsc)(?:number|no|nr|code)$`)

func parseHeading(s string) (h heading, ok bool) {
	// A number or an @ at the start changes the sense of what follows, as in "@ qty".
	if s == "" || len(s) > 100 || s[0] <= '9' && s[0] >= '0' || s[0] == '@' {
		return h, false
	}
	name, note := table.Split(s)
	// The sign in "Part #" tells a number from a name.
	if strings.HasSuffix(strings.TrimRight(s, ": "), "#") {
		if _, known := meanings[name+"number"]; known || sellersNumber.MatchString(name+"number") {
			name += "number"
		}
	}
	if h.meaning, ok = meanings[name]; ok {
		return h, h.annotate(s, name, note)
	}
	if m := sellersNumber.FindStringSubmatch(name); m != nil {
		return heading{meaning: meaning{sku, -1}, distributors: m[1]+m[2] != ""}, true
	}
	for _, timeUnit := range timeUnits[:5] {
		if rest, found := strings.CutSuffix(name, text.Word(timeUnit)); found {
			if m, known := meanings[strings.TrimSuffix(rest, "in")]; known && (m.role == delivery || rest == "shipping") {
				return heading{meaning: meaning{delivery, m.rank + 1}, notes: notes{timeUnit: timeUnit}}, true
			}
		}
	}
	// It may still be a kind of money with notes mixed in, as in "price_eur" or "Net price/100".
	if !slices.ContainsFunc(moneyStems, func(stem string) bool { return strings.Contains(name, stem) }) {
		return h, false
	}
	name, h.notes = moneyNotes(s)
	h.meaning, ok = meanings[name]
	return h, ok && h.role.isMoney()
}

// Every heading of money contains one of moneyStems, so other cells skip the slower search for notes.
var moneyStems = []string{"pri", "pre", "cost", "ext", "total", "ship", "deliver", "postage", "freight", "versand", "frais", "envío", "order"}

// annotate reads the note in brackets after a known name. It reports false if the note shows that the column is something else.
func (h *heading) annotate(whole, name, note string) bool {
	switch {
	case h.role.isMoney():
		_, h.notes = moneyNotes(whole)
		if note != "" {
			rest, _ := moneyNotes(note)
			h.unclear = !harmlessNote.MatchString(rest)
		}
		if name == "pieceprice" {
			h.per = 1
		}
		h.forPack = h.forPack || name == "packprice" || name == "caseprice"
	case note == "":
	case h.role == delivery:
		if timeUnit := strings.TrimPrefix(text.Fold(note), "in "); slices.Contains(timeUnits, timeUnit) {
			h.timeUnit = timeUnit
		}
	default:
		h.inUnits = slices.Contains(unitNotes, strings.TrimPrefix(text.Word(note), "per"))
		// "Pack size (ml)" is a volume.
		u, isUnit := goods.ParseUnit(note)
		return h.role != pack || !isUnit || u.Kind != goods.Measure
	}
	return true
}

//nolint:misspell // These are not all English.
var (
	unitNotes = []string{"unit", "units", "pc", "pcs", "piece", "pieces", "stück", "stk", "st"}
	packNotes = []string{"pack", "pk", "box", "case", "carton", "packung", "karton", "ve", "vpe"}
	perWords  = []string{"per", "pro", "je", "par", "por"}
	taxWords  = []string{"vat", "tax", "taxes", "gst", "mwst", "ust", "iva", "tva", "btw"}
	// taxFillers count only beside a tax's name, as in "incl. VAT". taxNotes count alone.
	taxFillers = []string{"ex", "exc", "excl", "excluding", "excluded", "inc", "incl", "including", "included", "inkl", "exkl", "zzgl", "with", "without", "before", "plus", "not", "ohne", "mit", "sin", "con"}
	taxNotes   = []string{"net", "gross", "netto", "brutto", "ht", "ttc", "exgst", "incgst", "exvat", "incvat"}

	// harmlessNote matches what may be left of a note on a price: a year, a date or "each".
	harmlessNote = regexp.MustCompile(`^(|in|each|ea|net|netto|gross|brutto|ht|ttc|(\pL{0,9}\d{0,4})20\d\d\d{0,4})$`)
)

// moneyNotes parses the words of a heading that name a currency, a tax or what a
// price is for. It returns the remaining words joined into one.
func moneyNotes(s string) (rest string, n notes) {
	words := hint.Words(s)
	n.gross = includesTax(s)
	taxed := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(taxWords, word) })
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch taken := n.readPer(words[i:]); {
		case taken > 0:
			i += taken - 1
		case hint.IsCurrency(word):
			sign, _ := value.ParseSign(word)
			n.sign, _ = n.sign.And(sign)
		case word == "cent" || word == "cents" || word == "pence":
			n.cents = true
			if word == "pence" {
				n.sign = "£"
			}
		case slices.Contains(unitNotes[1:], word) && i == len(words)-1:
			n.per = max(n.per, 1)
		case taxed && (slices.Contains(taxWords, word) || slices.Contains(taxFillers, word)),
			i > 0 && slices.Contains(taxNotes, word) && !slices.Contains(perWords, words[i-1]),
			i+1 < len(words) && (word == "in" || word == "en" || word == "per") && (hint.IsCurrency(words[i+1]) || strings.HasPrefix(words[i+1], "cent")):
		default:
			rest += word
		}
	}
	return rest, n
}

// readPer reads "per 100", "per piece" or "per case" at the start of some words, and returns how many it took.
func (n *notes) readPer(words []string) int {
	if len(words) < 2 || !slices.Contains(perWords, words[0]) {
		return 0
	}
	count, err := strconv.ParseInt(words[1], 10, 32)
	switch {
	case err == nil && count > 0:
		if len(words) > 2 && slices.Contains(unitNotes, words[2]) {
			n.per = count
			return 3
		}
		// In "per 100 g" the number does not count units.
		if len(words) > 2 && hint.OfCell(words[2], value.Point).Kind == hint.Unit {
			return 0
		}
		n.per = count
	case words[1] == "hundred":
		n.per = 100
	case words[1] == "thousand":
		n.per = 1000
	case slices.Contains(unitNotes, words[1]):
		n.per = 1
	case slices.Contains(packNotes, words[1]):
		n.forPack = true
	default:
		return 0
	}
	return 2
}

// Column returns the name of the plain table's column that a heading stands for, or "". It returns
// "" too for columns that other formats also have, such as a unit or a line's total.
func Column(s string) string {
	if h, ok := parseHeading(s); ok && (h.role <= breakQuantity || h.role >= shipping) {
		return h.role.String()
	}
	return ""
}

// scorer returns a function that rates a row as the header, by how many roles it names. Fewer than two count as none.
func scorer(answers columns.Answers) func(cells []string) int {
	return func(cells []string) int {
		var seen [roleCount]bool
		n := 0
		for _, cell := range cells {
			if answers.Of(cell) != "" {
				n++
				continue
			}
			h, ok := parseHeading(cell)
			if _, isBreak := breakOf(cell); isBreak {
				h.role, ok = price, true
			}
			if ok && !seen[h.role] {
				seen[h.role] = true
				n++
			}
		}
		if n < 2 {
			return 0
		}
		return n
	}
}

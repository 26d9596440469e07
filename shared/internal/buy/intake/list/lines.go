package list

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

const (
	number = `(-?\d+(?:[.,'’]\d+)*)`
	pieces = `(?:pcs?|pieces?|units?|ea|each|stk|stück)\.?`
)

var (
	bullet      = regexp.MustCompile(`^(?:[-*+–—]\s+|[•·▪◦‣☐□]\s*)?(?:\[[ xX]?\]\s*)?`)
	numbered    = regexp.MustCompile(`^\d{1,4}[.)]\s+`)
	quotedCount = regexp.MustCompile(`^"(\d+)"([,;\t])|([,;\t])"(\d+)"$`)
	twoNumbers  = regexp.MustCompile(`^(\d+)[;\t] *(\d+)$`)

	// Each of these has the quantity and then the name.
	leading = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^` + number + ` ?(?:[x×*] +|× ?|` + pieces + ` (?:of )?|[;\t] *)(\S.*)$`),
		regexp.MustCompile(`(?i)^(\d+)(?: ?[-–] |, ?)(\D.*)$`),
	}
	// Each of these has the name and then the quantity. With a capital, X2 is a model.
	trailing = []*regexp.Regexp{
		regexp.MustCompile(`^(.*?[^\d ,;:-])[ ,;:-]* (?:x ?|X |\* ?)` + number + `$`),
		regexp.MustCompile(`^(.*?[^ ]) +x` + number + `$`),
		regexp.MustCompile(`^(.*?[^\d ]) *× ?` + number + `$`),
		regexp.MustCompile(`(?i)^(.+?)[ ,;:-]+\(?(?:qty|quantity)[ .:=]*` + number + `\)?$`),
		regexp.MustCompile(`(?i)^(.+?) *\([x×]? ?(\d{1,3}) ?(?:[x×]|` + pieces + `)?\)$`),
		// A larger number in brackets is a year, a size or a code, unless it is round, grouped or marked as a count.
		regexp.MustCompile(`^(.+?) *\(([1-9]\d{1,4}[05]0|[1-9]\d{0,2}(?:[,.'’]\d{3})+)\)$`),
		regexp.MustCompile(`(?i)^(.+?) *\((\d{4,7}|\d{1,3},\d{3}) ?` + pieces + `\)$`),
		regexp.MustCompile(`^(.+?) *\([x×] ?(\d{4,7}|\d{1,3},\d{3})\)$`),
		regexp.MustCompile(`(?i)^(.+?) *(?:[;\t=]|[,:] | [-–] ) *` + number + ` ?(?:[x×]|` + pieces + `)?$`),
		regexp.MustCompile(`^(.*?\D)[,:](\d+)$`),
		regexp.MustCompile(`^(.*?\D) (\d+)[x×]$`),
	}
	bareNumber = regexp.MustCompile(`^` + number + ` +(\pL.*|\d+\pL.*|\d+[- ]\pL.*)$`)
	// measure is the word after a number that belongs to the name: 2 person tent, 12 V battery.
	measure = regexp.MustCompile(`^(?:[AVW]|[kKmMµu]?(?:[VWFH]|Ah?|Wh|Hz|Ω)|[KMGT]B|(?i:[kmc]?m|[km]?g|m?l|k|oz|lbs?|ft|foot|feet|in|inch|qt|gal|gallon|lit(?:er|re)|met(?:er|re)|` +
		`volt|watt|amp|ohm|awg|gauge|lumen|person|man|season|seater|burner|pack|pin|port|way|ply|speed|tier|piece|core|channel|digit|bit|day|hour|degree))(?:$|[ ,)-])`)
	dozens    = regexp.MustCompile(`(?i)^(?:dozen|doz\.?|dutzend) (?:of )?(\S.*)$`)
	dimension = regexp.MustCompile(`^\d+(?:[.,]\d+)? [xX×] \d+(?:[.,]\d+)?(?:$| )`)
)

// Parse reads one line that is not blank. If its quantity is faulty, the entry has the whole line as its name, and a quantity
// of 1.
func Parse(written string) (e Entry, fault *SkippedLine) {
	s := strings.Join(cleanCells(written), "\t")
	s = s[len(bullet.FindString(s)):]
	s = s[len(numbered.FindString(s)):]
	marked := text.Clean(s)
	s, tagged := cutOptional(s, bracketedOptional, looseOptional)
	whole := text.Clean(s)
	if e.Item = (doc.Item{Name: unquote(whole), Quantity: 1, Optional: tagged}); tagged {
		e.Whole = marked // An offer's own name may end so.
	}
	name, count := split(s)
	if name = unquote(text.Clean(name)); name == "" {
		return e, nil
	}
	quantity, why := ParseQuantity(count)
	if why != nil {
		return e, &SkippedLine{Reason: why.Say("quantity", count), Remedy: why.Remedy + " If the number is part of the name, put 1x before it."}
	}
	if rest := dozens.FindStringSubmatch(name); rest != nil && quantity <= doc.MaxQuantity/12 {
		name, quantity = rest[1], 12*quantity
	}
	e.Name, e.Quantity, e.Whole = name, quantity, whole
	if quantity > 1 {
		e.Singulars = singulars(name)
	}
	return e, nil
}

func cleanCells(line string) []string {
	cells := strings.Split(line, "\t")
	for i, cell := range cells {
		cells[i] = text.Clean(cell)
	}
	return filled(cells)
}

// split returns a line's name and quantity, or nothing if it is all name.
func split(s string) (name, count string) {
	if len(s) > 2*maxName {
		return "", ""
	}
	s = quotedCount.ReplaceAllString(s, "$1$2$3$4")
	if m := twoNumbers.FindStringSubmatch(s); m != nil && len(m[1]) >= len(m[2]) {
		return m[1], m[2] // The longer is the part number.
	}
	for _, form := range leading {
		if m := form.FindStringSubmatch(s); m != nil && !dimension.MatchString(s) {
			return m[2], m[1]
		}
	}
	for _, form := range trailing {
		if m := form.FindStringSubmatch(s); m != nil {
			return m[1], m[2]
		}
	}
	// A number with a fraction or a leading zero is a size or a code.
	if m := bareNumber.FindStringSubmatch(s); m != nil && !measure.MatchString(m[2]) && !dimension.MatchString(s) && s[0] != '0' {
		if _, fault := ParseQuantity(m[1]); fault == nil {
			return m[2], m[1]
		}
	}
	return "", ""
}

func unquote(s string) string {
	if len(s) > 2 && s[0] == '"' && s[len(s)-1] == '"' {
		return strings.TrimSpace(strings.ReplaceAll(s[1:len(s)-1], `""`, `"`))
	}
	return s
}

// ParseQuantity reads 1,200 as a whole number, and refuses 1.200 as ambiguous.
func ParseQuantity(s string) (int64, *value.Fault) {
	if strings.Contains(s, ".") {
		return value.Notation{}.Quantity(s)
	}
	return value.Notation{Decimal: value.Point}.Quantity(s)
}

// singulars returns the possible singular forms of an English plural.
func singulars(name string) (forms []string) {
	for _, ending := range [...][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ves", "fe"}, {"ves", "f"}} {
		if cut := len(name) - len(ending[0]); cut >= 2 && strings.EqualFold(name[cut:], ending[0]) {
			forms = append(forms, name[:cut]+ending[1])
		}
	}
	return forms
}

var headings = []string{"item", "items", "shoppinglist", "list", "name", "product", "products", "part", "parts", "sku", "mpn"}

func (l *List) readLines(s string) error {
	l.Format = "lines"
	line, wide, optionalPart := 0, 0, false
	for written := range strings.Lines(s) {
		line++
		switch clean := text.Clean(written); {
		case text.Word(clean) == "":
		case optionalSection.MatchString(clean):
			optionalPart = true
			l.skip(line, clean, "It heads the optional items.")
		case strings.HasPrefix(clean, "# "), strings.HasPrefix(clean, "##"), strings.HasPrefix(clean, "//"), strings.HasSuffix(clean, ":"),
			len(l.Entries) == 0 && slices.Contains(headings, text.Word(clean)):
			optionalPart = optionalPart && strings.HasPrefix(clean, "//")
			l.skip(line, clean, "It is a heading or a comment.")
		default:
			l.readLine(line, written, optionalPart)
		}
		if err := l.checkSize(line); err != nil {
			return err
		}
		if strings.Count(written, ",")+strings.Count(written, ";")+strings.Count(strings.TrimSpace(written), "\t") > 1 {
			wide++
		}
	}
	l.Narrow = 2*wide < len(l.Entries)
	l.Evident = l.Narrow && slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Whole != "" })
	return nil
}

func (l *List) readLine(line int, written string, optionalPart bool) {
	switch e, fault := Parse(written); {
	case fault != nil:
		l.fault(line, written, fault.Reason, fault.Remedy)
	case e.Name == "":
	case e.Whole != "" && isTotal(e.Name):
		l.skip(line, written, "It is a total.")
	default:
		e.Line, e.Optional = line, e.Optional || optionalPart
		l.add(e, written)
	}
}

func isTotal(s string) bool {
	return slices.Contains([]string{"total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "gesamtsumme", "totale", "totaal", "итого", "всего", "合计", "总计", "合計"}, text.Word(s))
}

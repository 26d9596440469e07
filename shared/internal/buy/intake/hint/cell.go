package hint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A Kind is what a cell seems to hold.
type Kind int

// The kinds of cell.
const (
	Text         Kind = iota
	Whole             // 12
	Fraction          // 4.50
	Money             // $4
	Percent           // 10%
	Yes               // in words; 1 is Whole
	No                // in words; 0 is Whole
	Date              // 2027-06-25
	Duration          // 3 days
	CurrencyCode      // EUR
	Unit              // EA, box, 5 kg
	Units             // box of 12
	PerUnits          // per 100
	Counted           // 24 widgets
	InStock           // available
	NotInStock        // sold out, preorder
	PartNumber        // AB-1234, 4006381333931
)

// A Cell is what a cell seems to hold, with its number if it has one. The
// number is only for comparisons, and is not exact enough to pay by.
type Cell struct {
	Kind   Kind
	Number float64
}

// IsAmount reports whether the cell could be an amount of money.
func (c Cell) IsAmount() bool { return c.Kind == Whole || c.Kind == Fraction || c.Kind == Money }

// longest is the length in bytes past which a cell is only ever text.
const longest = 40

var (
	perUnits      = regexp.MustCompile(`(?i)^(?:(?:per|pro|je|par|por) |/ ?)(\d+)\b`)
	countedThings = regexp.MustCompile(`^(\d{1,5}) \pL\p{Ll}{2,}\.?$`)
)

// OfCell returns what a cell seems to hold. The mark says how to read a number such as 1,299.
func OfCell(cell string, mark value.Mark) Cell {
	if c, ok := OfDigits(cell); ok {
		return c
	}
	switch {
	case cell == "" || len(cell) > longest:
		return Cell{}
	case !strings.ContainsAny(cell, "0123456789"):
		return ofWords(cell)
	case strings.Trim(cell, "0123456789") == "" && (len(cell) > 7 || len(cell) > 2 && cell[0] == '0'):
		return Cell{Kind: PartNumber}
	}
	n := value.Notation{Decimal: mark, Dates: value.DayFirst}
	// A discount may have a minus sign, and a stock may be "more than 10".
	number, percent := strings.CutSuffix(strings.TrimRight(strings.TrimLeft(cell, "-−<>"), "+"), "%")
	if p, fault := n.Price(strings.TrimSpace(number)); fault == nil {
		c := Cell{Kind: Whole}
		c.Number, _ = strconv.ParseFloat(string(p.Amount), 64)
		switch {
		case percent:
			c.Kind = Percent
		case p.Sign != "" && !strings.HasSuffix(cell, "ft"):
			c.Kind = Money
		case p.Sign != "":
			return Cell{Kind: Unit, Number: 1}
		case strings.Contains(string(p.Amount), "."):
			c.Kind = Fraction
		}
		return c
	}
	return ofMixed(cell, n)
}

// OfDigits is a quick [OfCell] for the commonest cells: a few digits, with at most two after a point.
func OfDigits(cell string) (c Cell, ok bool) {
	if cell == "" || len(cell) > 7 || len(cell) > 2 && cell[0] == '0' && cell[1] != '.' {
		return c, false
	}
	n, scale := 0, 1
	for i := range len(cell) {
		switch digit, after := cell[i]-'0', len(cell)-1-i; {
		case digit <= 9:
			n = 10*n + int(digit)
		case cell[i] == '.' && scale == 1 && after == 1:
			scale = 10
		case cell[i] == '.' && scale == 1 && after == 2:
			scale = 100
		default:
			return c, false
		}
	}
	c = Cell{Whole, float64(n) / float64(scale)}
	if n%scale != 0 {
		c.Kind = Fraction
	}
	return c, true
}

func ofMixed(cell string, n value.Notation) Cell {
	if m := perUnits.FindStringSubmatch(cell); m != nil {
		count, _ := strconv.ParseFloat(m[1], 64)
		return Cell{PerUnits, count}
	}
	if c, ok := ofUnit(cell); ok {
		return c
	}
	for _, n.Dates = range []value.Order{value.DayFirst, value.MonthFirst} {
		if _, fault := n.Moment(cell); fault == nil {
			return Cell{Kind: Date}
		}
	}
	if _, fault := goods.Delivery(n, cell); fault == nil && strings.Contains(cell, " ") {
		return Cell{Kind: Duration}
	}
	if count, fault := n.Count(cell); fault == nil {
		return Cell{Whole, float64(count)} // 12 in stock
	}
	if m := countedThings.FindStringSubmatch(cell); m != nil {
		count, _ := strconv.ParseFloat(m[1], 64)
		return Cell{Counted, count}
	}
	if len(cell) >= 3 && !strings.ContainsAny(cell, " :;{") {
		return Cell{Kind: PartNumber}
	}
	return Cell{}
}

func ofUnit(cell string) (Cell, bool) {
	u, ok := goods.ParseUnit(cell)
	if u.Count > 1 {
		return Cell{Units, float64(u.Count)}, ok
	}
	return Cell{Unit, 1}, ok
}

func ofWords(cell string) Cell {
	switch goods.ParseStockWord(cell) {
	case goods.InStock:
		return Cell{Kind: InStock}
	case goods.SoldOut, goods.Preorder:
		return Cell{Kind: NotInStock}
	}
	if yes, fault := value.Bool(cell); fault == nil && yes || cell == "x" || cell == "X" {
		return Cell{Yes, 1}
	} else if fault == nil {
		return Cell{Kind: No}
	}
	if c, ok := ofUnit(cell); ok {
		return c
	}
	if IsCurrency(cell) && (!strings.ContainsFunc(cell, unicode.IsLower) || len(cell) > 2) {
		return Cell{Kind: CurrencyCode}
	}
	return Cell{}
}

// everydayWords are currencies' codes and symbols that more often mean something else.
var everydayWords = []string{"all", "top", "cup", "pen", "gel", "sos", "mop", "bob", "mad", "amd", "fr", "ft"}

// IsCurrency reports whether a word names a currency, and is unlikely to mean anything else.
func IsCurrency(word string) bool {
	_, fault := value.ParseSign(word)
	return fault == nil && !slices.Contains(everydayWords, text.Fold(word))
}

var (
	titleNumber = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	packBefore  = regexp.MustCompile(`(?i)(\b(pack|box|case|carton|set|bag|lot|caja|boîte|paquet) (of|de)|\b(pk|bx|cs)/?|\d\pL+ ?[x×]|\s[x×]) ?$`)
	packAfter   = regexp.MustCompile(`(?i)^( ?/ ?\pL{2,}| ?[x×] ?\d+ ?(g|ml|cl|l|oz|kg)\b|[- ]?(pk|packs?|ct|count|pcs?|pieces|er|stück|stk|rolls|cans|reams|uds)\b)`)
)

// InTitle reports whether a title holds a count, and whether it is written there
// as the size of a pack, as in "12/BX", "40-count" or "box of 12".
func InTitle(title string, count int64) (named, asPack bool) {
	if count == 12 && strings.Contains(text.Fold(title), "dozen") {
		return true, true
	}
	wanted := strconv.FormatInt(count, 10)
	title = title[:min(len(title), 300)]
	for _, at := range titleNumber.FindAllStringIndex(title, -1) {
		if strings.ReplaceAll(title[at[0]:at[1]], ",", "") == wanted {
			named = true
			asPack = asPack || packBefore.MatchString(title[:at[0]]) || packAfter.MatchString(title[at[1]:])
		}
	}
	return named, asPack
}

package plain

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A layout is the result of detecting a table's columns, in the form that reads rows fastest.
type layout struct {
	basis
	// at gives each role's column, or -1.
	at [roleCount]int
	// sign gives the currency that a column's heading names.
	sign     [roleCount]value.Sign
	timeUnit string
	// terms lists the roles that are terms and have a column.
	terms []role
	// breakColumns is empty unless price breaks stand side by side.
	breakColumns []*column
	// stockFlags are further columns that can mark an offer as unavailable. variants tell offers with one key apart.
	stockFlags, variants []*column
	remarks              []*column
	// adjusted means that prices must be converted: from cents, or by a discount, a surcharge or a tax amount.
	adjusted bool
	// width counts the columns up to the last with a heading.
	width      int
	numberMark value.Mark

	// read gives the column of each role, and watched the columns that may need a question.
	read      [roleCount]*column
	watched   []*watch
	unsampled []*column
}

func (d *detector) layout() *layout {
	l := &layout{watched: d.watches(), breakColumns: d.breaks()}
	for r := range l.at {
		l.at[r] = -1
	}
	for _, c := range d.columns {
		if c.title != "" || c.role != unread {
			l.width = c.index + 1
		}
		l.add(c)
	}
	if l.read[price] == nil {
		l.read[price] = l.breakColumns[0]
		l.at[price], l.sign[price] = l.read[price].index, l.read[price].sign
	}
	given := l.read[price]
	l.per, l.cents, l.gross = given.per, given.cents, given.gross || d.taxedByCaption
	l.sign[price].Refine(d.signByCaption)
	// A currency in the heading of another price column applies to this price too.
	for _, c := range d.columns {
		if c.sign != "" && (c.role == lineTotal || c.role == unitPrice || c.role == salePrice || c.role == unread && (c.topic() == hint.ListPrice || d.extendsPrice(c, given))) {
			if c.role == lineTotal || d.of(currency) == nil && !d.some(given, is(hint.Money)) {
				l.sign[price].Refine(c.sign)
			}
		}
	}
	l.adjusted = l.cents || max(l.at[discount], l.at[surcharge], l.at[taxAmount]) >= 0
	if len(l.watched) > 0 || max(l.at[ordered], l.at[unitPrice]) >= 0 {
		d.rows()
	}
	l.numberMark, l.unsampled = d.mark, d.unsampled
	return l
}

// extendsPrice reports whether a column holds the price again, or the price times some count.
func (d *detector) extendsPrice(c, given *column) bool {
	return d.some(c, hint.Cell.IsAmount) && (d.sameNumbers(c, given) ||
		d.all(func(count *column) bool {
			return count != given && d.mostly(count, is(hint.Whole)) && d.multiplies(count, given, c)
		}) != nil)
}

func (l *layout) add(c *column) {
	switch {
	case c.role == variant, c.role == packaging, c.isUnknown() && c.topic() == hint.Variant:
		if len(l.variants) < maxVariantColumns {
			l.variants = append(l.variants, c)
		}
	case c.role == unavailable, c.role == status, c.role == available && l.at[available] >= 0:
		l.stockFlags = append(l.stockFlags, c)
	case c.role == remarks:
		l.remarks = append(l.remarks, c)
	}
	if c.role == unread || c.role.isRepeatable() || l.read[c.role] != nil {
		return
	}
	l.read[c.role], l.at[c.role], l.inUnits[c.role] = c, c.index, c.inUnits
	if c.role.isMoney() {
		l.sign[c.role] = c.sign
	}
	if c.role == delivery {
		l.timeUnit = c.timeUnit
	}
	if c.role >= shipping {
		l.terms = append(l.terms, c.role)
		slices.Sort(l.terms)
	}
}

// annotate reads a currency or a unit from the row below a column's heading.
func (l *layout) annotate(r role, note string) {
	if sign, fault := value.ParseSign(note); fault == nil && r.isMoney() {
		l.sign[r] = sign
	}
	if timeUnit := strings.TrimPrefix(text.Fold(note), "in "); r == delivery && slices.Contains(timeUnits, timeUnit) {
		l.timeUnit = timeUnit
	}
}

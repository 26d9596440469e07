package plain

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A layout is what a table's columns were settled to be, in the form that reads rows fastest.
type layout struct {
	basis
	// at gives each role's column, or -1.
	at [roleCount]int
	// sign gives the currency that a column's heading names.
	sign [roleCount]value.Sign
	// timeUnit is what a bare number counts in the delivery column.
	timeUnit string
	// terms lists the roles that are terms and have a column.
	terms []role
	// breakColumns is empty unless price breaks stand side by side.
	breakColumns []*column
	// switches are further columns that can say that an offer is not to be had, and variants those that set offers apart.
	switches, variants []*column
	// remarks are the columns of free text that are to be read.
	remarks []*column
	// adjusted means that a row's prices may need more than reading.
	adjusted bool
	// width counts the columns up to the last that has a heading.
	width int
	// numberMark is the decimal mark by which numbers are compared.
	numberMark value.Mark

	// read gives the column of each role, and watched those that may need a question.
	read    [roleCount]*column
	watched []*watch
	// unseen is as in the [draft].
	unseen []*column
}

func (d *draft) layout() *layout {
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
	if both, agree := l.sign[price].And(d.signByCaption); agree {
		l.sign[price] = both
	}
	// A currency that the heading of any other price names is this price's too.
	for _, c := range d.columns {
		if c.sign != "" && (c.role == lineTotal || c.role == unitPrice || c.role == salePrice || c.role == unread && (c.topic() == hint.ListPrice || d.extendsPrice(c, given))) {
			if both, agree := l.sign[price].And(c.sign); agree && (c.role == lineTotal || d.of(currency) == nil && !d.some(given, is(hint.Money))) {
				l.sign[price] = both
			}
		}
	}
	l.adjusted = l.cents || max(l.at[discount], l.at[surcharge], l.at[taxAmount]) >= 0
	if len(l.watched) > 0 || max(l.at[ordered], l.at[unitPrice]) >= 0 {
		d.rows()
	}
	l.numberMark, l.unseen = d.mark, d.unseen
	return l
}

// extendsPrice reports whether a column holds the price again, or the price times some count.
func (d *draft) extendsPrice(c, given *column) bool {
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
		l.switches = append(l.switches, c)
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

// annotate takes in a currency or a unit that stands below a column's heading.
func (l *layout) annotate(r role, note string) {
	if sign, fault := value.ParseSign(note); fault == nil && r.isMoney() {
		l.sign[r] = sign
	}
	if timeUnit := strings.TrimPrefix(text.Fold(note), "in "); r == delivery && slices.Contains(timeUnits, timeUnit) {
		l.timeUnit = timeUnit
	}
}

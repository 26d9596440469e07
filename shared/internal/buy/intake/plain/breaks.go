package plain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/value"
)

// maxBreakColumns is far more than any price list has.
const maxBreakColumns = 64

// A breakColumn holds the price from a quantity on.
type breakColumn struct {
	column int
	from   int64
	sign   value.Sign
}

var breakHeading = regexp.MustCompile(`(?i)^(?:(?:unit )?(?:price|cost)|qty|preis|prix|precio)?[ _(]*` +
	`(?:(?:@|ab) ?([1-9][\d,]{0,10})\+?|([1-9][\d,]{0,10}) ?(?:\+|[-–] ?([\d,]+)|or more))(?: ?(?:pcs|units))?\)?(?: price)?(?: ?\((.+)\))?$`)

// breakOf reads a heading such as 10+, Price 10-99 or Price @ 100 (EUR).
func breakOf(heading string) (b breakColumn, ok bool) {
	if len(heading) > 40 {
		return b, false
	}
	m := breakHeading.FindStringSubmatch(heading)
	if m == nil {
		return b, false
	}
	b.from, _ = strconv.ParseInt(strings.ReplaceAll(m[1]+m[2], ",", ""), 10, 64)
	var fault *value.Fault
	if m[4] != "" {
		b.sign, fault = value.ParseSign(m[4])
	}
	// A range ends above its start, and one of years, such as 2026-2027, is no break.
	to, err := strconv.ParseInt(strings.ReplaceAll(m[3], ",", ""), 10, 64)
	return b, fault == nil && (err != nil || to > b.from && (b.from < 1900 || to > b.from+1))
}

// settleBreaks sorts the columns of price breaks. A plain price is the lowest
// of them, and with none the lowest stands for it.
func (cols *layout) settleBreaks(header table.Row) error {
	if len(cols.breakColumns) == 0 {
		return nil
	}
	if cols.at[price] >= 0 {
		cols.breakColumns = append(cols.breakColumns, breakColumn{cols.at[price], 1, cols.sign[price]})
	}
	slices.SortStableFunc(cols.breakColumns, func(a, b breakColumn) int { return cmp.Compare(a.from, b.from) })
	for i, b := range cols.breakColumns[1:] {
		if before := cols.breakColumns[i]; before.from == b.from {
			message := fmt.Sprintf("Columns %d and %d both give the price from %d.", min(before.column, b.column)+1, max(before.column, b.column)+1, b.from)
			return catalog.Refuse(header.Line, message, "Rename or remove one of them.")
		}
	}
	cols.at[price], cols.sign[price] = cols.breakColumns[0].column, cols.breakColumns[0].sign
	return nil
}

// readBreaks reads a row's price in each column of breaks that it fills. None
// holds below the row's least quantity.
func (r *reader) readBreaks(least int64) (prices []catalog.Break) {
	column, sign := r.at[price], r.layout.sign[price]
	for _, b := range r.breakColumns {
		if r.at[price], r.layout.sign[price] = b.column, cmp.Or(b.sign, sign); isBlank(r.cell(price)) {
			continue
		}
		if b.from <= least {
			prices = prices[:0]
		}
		prices = append(prices, catalog.Break{Each: r.price(price), From: max(least, b.from)})
	}
	r.at[price], r.layout.sign[price] = column, sign
	return prices
}

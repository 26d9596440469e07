package plain

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// parse reads a cell, and records a fault if it cannot. An ambiguous value is read the way the rest of its column is written.
func parse[T any](r *reader, of role, cell string, read func(value.Notation, string) (T, *value.Fault)) T {
	n := r.in.Notation
	v, fault := read(n, cell)
	if fault == nil {
		return v
	}
	setting := ""
	switch fault.Doubt {
	case value.WhichMark:
		n.Decimal, setting = r.decimalMark(of, cell), "decimal: point or decimal: comma"
		v, fault = read(n, cell)
	case value.WhichOrder:
		n.Dates, setting = r.survey().orders[of].only(), "dates: dmy or dates: mdy"
		v, fault = read(n, cell)
	}
	if fault != nil && table.IsFormula(cell) {
		r.fault(of.String(), "The "+of.String()+" "+text.Quote(cell)+" is a formula that has not been calculated.", table.Recalculate)
	} else if fault != nil {
		remedy := fault.Remedy
		if fault.Doubt != value.NoDoubt {
			remedy = strings.TrimSuffix(remedy, ".") + ", or set " + setting + " on this catalog in the request."
		} else {
			r.noteUnreadable(of, cell)
		}
		r.fault(of.String(), fault.Say(of.String(), cell), remedy)
	}
	return v
}

func (r *reader) noteUnreadable(of role, cell string) {
	if r.unreadable[of] == nil {
		r.unreadable[of] = map[string]int{}
	}
	r.unreadable[of][cell]++
}

// number returns roughly the number in a cell, or 0. It is only for comparisons, and records no fault.
func (r *reader) number(cell string) float64 {
	if cell == "" {
		return 0
	}
	return hint.OfCell(cell, r.numberMark).Number
}

// optional is parse for a column that may be blank or missing.
func optional[T any](r *reader, of role, read func(value.Notation, string) (T, *value.Fault)) (v T) {
	if cell := r.cell(of); !isBlank(cell) {
		v = parse(r, of, cell, read)
	}
	return v
}

// decimalMark returns the decimal mark for a cell such as 1,299 or 1.299, or "" if it stays ambiguous.
func (r *reader) decimalMark(of role, cell string) value.Mark {
	s := r.survey()
	seen := s.marks[of]
	if seen.first == "" && !of.isMoney() {
		seen = s.marks[price] // Whole numbers never show a mark of their own.
	}
	if seen.first != "" {
		return seen.only()
	}
	p, _ := value.Notation{Decimal: value.Point}.Fee(cell)
	sign := cmp.Or(p.Sign, r.sign, r.layout.sign[of])
	c, known := money.Lookup(sign.Code(string(r.sign), r.in.Currency, r.in.Budget))
	hasPoint := strings.Contains(strings.Trim(cell, "."), ".")
	native := r.table.Separator == ','
	switch {
	case !of.isMoney() && native && !hasPoint, of.isMoney() && known && c.Digits == 0 && !hasPoint:
		return value.Point // Counts and yen have no decimals.
	case of.isMoney() && known && c.Digits == 3 && hasPoint:
		return value.Point
	case of.isMoney() && native && hasPoint && (!known || c.Digits > 0):
		// A comma-separated file normally has decimal points.
		if !r.warnedOfPoint {
			r.catalog.Warn("The point in %s on line %d is read as a decimal point. If it sets thousands apart, set decimal: comma on this catalog.", text.Quote(cell), r.row.Line)
		}
		r.warnedOfPoint = true
		return value.Point
	}
	return ""
}

// A survey is how the whole table writes its values. It costs a second pass, so it is made only when a cell is ambiguous.
type survey struct {
	marks  [roleCount]consensus[value.Mark]
	orders [roleCount]consensus[value.Order]
	// usualWidth is the commonest number of cells in a row.
	usualWidth int
	// flags means that the available column holds no count above 1, so that 1 is yes.
	flags bool
}

// A consensus is the first notation seen in a column, and whether any cell differs from it.
type consensus[T ~string] struct {
	first T
	mixed bool
}

func (s *consensus[T]) add(v T) {
	s.first = cmp.Or(s.first, v)
	s.mixed = s.mixed || v != "" && v != s.first
}

func (s consensus[T]) only() T {
	if s.mixed {
		return ""
	}
	return s.first
}

func (r *reader) survey() *survey {
	if r.surveyed != nil {
		return r.surveyed
	}
	s := &survey{flags: true}
	var roles []role
	for _, of := range [...]role{price, salePrice, shipping, freeShippingOver, minimumOrder, stock, available, availableFrom, saleFrom, saleUntil, delivery} {
		if r.at[of] >= 0 {
			roles = append(roles, of)
		}
	}
	widths := map[int]int{}
	for row := range r.table.Rows {
		widths[len(row.Cells)]++
		if row.Malformed || filled(row.Cells[min(len(row.Cells), len(r.table.Header.Cells)):]) > 0 {
			continue
		}
		for _, of := range roles {
			s.see(of, row.Cell(r.at[of]))
		}
		for _, b := range r.breakColumns {
			s.see(price, row.Cell(b.index))
		}
	}
	for width, n := range widths {
		if most := widths[s.usualWidth]; n > most || n == most && width < s.usualWidth {
			s.usualWidth = width
		}
	}
	r.surveyed = s
	return s
}

func (s *survey) see(of role, cell string) {
	if of == available && s.flags && cell != "" && cell[0] <= '9' {
		count, _ := value.Notation{Decimal: value.Point}.Count(cell)
		s.flags = count <= 1
	}
	switch {
	case of.isMoney() || of == stock:
		if strings.ContainsAny(cell, ".,") {
			s.marks[of].add(value.MarkOf(cell))
		}
	case len(cell) >= 6 && strings.ContainsAny(cell[1:3], "/-."):
		s.orders[of].add(value.OrderOf(cell))
	}
}

package plain

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
)

type doubt struct {
	// why is a whole sentence, and choices are the likeliest meanings.
	why     string
	choices []string
	// everyRow means that the column may be a supplier's term, which holds for rows that do not state it.
	everyRow bool
}

// A watch checks one column in every row, and collects the rows that an answer could change.
type watch struct {
	column *column
	// check returns the doubt that a cell raises, or nil. The cell is not blank.
	check    func(r *reader, cell string) *doubt
	doubt    *doubt
	question columns.Question
}

func (d *detector) watches() (all []*watch) {
	for i, c := range d.columns {
		w := &watch{column: c}
		switch {
		case c.doubt != nil:
			w.check = func(r *reader, cell string) *doubt {
				if c.concerns == nil || c.concerns(r, cell) {
					return c.doubt
				}
				return nil
			}
		case c.isUnknown():
			w.check = d.checkUnknown(c, i < maxColumns)
		case c.copyOf != nil:
			w.check = d.checkCopy(c)
		}
		if w.check != nil {
			all = append(all, w)
		}
	}
	return all
}

// checkCopy returns the check for a column that repeats another in the sample, but may differ further down.
func (d *detector) checkCopy(c *column) func(*reader, string) *doubt {
	check := d.checkUnknown(c, true)
	if check == nil {
		return nil
	}
	return func(r *reader, cell string) *doubt {
		if cell == r.row.Cell(c.copyOf.index) {
			return nil
		}
		return check(r, cell)
	}
}

func (r *reader) watchRow() {
	for _, w := range r.watched {
		if w.column.index >= len(r.row.Cells) {
			return
		}
		cell := r.row.Cells[w.column.index]
		if isBlank(cell) {
			continue
		}
		// Several records of another format may come from one line.
		if n := len(w.question.Lines); n > 0 && w.question.Lines[n-1] == r.row.Line {
			continue
		}
		if found := w.check(r, cell); found != nil {
			w.doubt = cmp.Or(w.doubt, found)
			w.question.Add(r.row.Line, cell)
		}
	}
}

func (r *reader) ask(reading *columns.Reading) {
	for _, w := range r.watched {
		if w.doubt == nil {
			continue
		}
		q := w.question
		q.Column, q.Why, q.Choices = w.column.shown, w.doubt.why, slices.Clone(w.doubt.choices)
		if w.column.isUnknown() && isOfFasterShipping(w.column) {
			q.Why, q.Choices = whyFaster, slices.Insert(slices.DeleteFunc(q.Choices, func(c string) bool { return c == columns.Ignore }), 0, columns.Ignore)
		}
		if slices.Sort(q.Lines); w.doubt.everyRow {
			q.Lines = nil
		}
		reading.Questions = append(reading.Questions, q)
	}
	for of, c := range r.read {
		asked := func(q columns.Question) bool { return q.Column == c.shown }
		if !c.canChange() || role(of) == price || slices.ContainsFunc(reading.Questions, asked) {
			continue
		}
		if q, misread := r.misreadColumn(c); misread {
			reading.Questions = append(reading.Questions, q)
		}
	}
	slices.SortFunc(reading.Questions, func(a, b columns.Question) int { return cmp.Compare(a.Column, b.Column) })
}

// mistakenFor gives the likely meanings of a column whose cells do not fit its heading.
var mistakenFor = map[role][]string{
	delivery: {"shipping"}, shipping: {"delivery"}, pack: {"variant"}, tax: {"tax_included"}, salePrice: {"discount", "on_sale"},
	stock: {"status"}, available: {"status"}, pricePer: {"price"},
}

// misreadColumn returns a question about a column in which no cell fits the
// heading. One question then replaces a fault in every row.
func (r *reader) misreadColumn(c *column) (q columns.Question, misread bool) {
	const fewest = 3
	failed := r.unreadable[c.role]
	if failed == nil {
		return q, false
	}
	q = columns.Question{Column: c.shown, Why: "None of its cells can be read as the " + c.role.String() + ".", Choices: slices.Clone(mistakenFor[c.role])}
	q.Choices = append(q.Choices, columns.Ignore)
	for row := range r.table.Rows {
		if cell := row.Cell(c.index); failed[cell] > 0 {
			q.Add(row.Line, cell)
		} else if !isBlank(cell) && cell != c.title {
			return q, false
		}
	}
	return q, len(q.Lines) >= fewest
}

var (
	aboutPrice     = &doubt{why: "It could change the price.", choices: []string{"price", "sale_price", "price_per_unit", "price_with_tax", "surcharge"}}
	aboutSale      = &doubt{why: "It could change the price.", choices: []string{"sale_price", "price"}}
	aboutBreak     = &doubt{why: "It could be the price for another quantity.", choices: []string{"break_price", "price", "price_per_100"}}
	aboutCharge    = &doubt{why: "It could add to the price.", choices: []string{"surcharge", "tax_amount"}}
	aboutShipping  = &doubt{why: "It could add to what an order costs.", choices: []string{"shipping", "free_shipping_over", "surcharge"}, everyRow: true}
	aboutThreshold = &doubt{why: aboutShipping.why, choices: []string{"free_shipping_over", "shipping", "surcharge"}, everyRow: true}
	aboutSecondFee = &doubt{why: "Another column gives the shipping fee, and this one could add to it or replace it.", choices: []string{"ignore", "surcharge", "free_shipping_over", "shipping"}, everyRow: true}
	aboutTotal     = &doubt{why: "It does not follow from the price, and could be what is really paid.", choices: []string{"price", "price_with_tax", "line_total", "pack"}}
	aboutDiscount  = &doubt{why: "It could change the price.", choices: []string{"discount", "sale_price", "tax"}}
	aboutTax       = &doubt{why: "It could change the tax.", choices: []string{"tax", "tax_amount", "price_with_tax"}}
	aboutTaxed     = &doubt{why: "It could say whether the price includes tax.", choices: []string{"tax_included"}}
	aboutOnSale    = &doubt{why: "It could say whether the sale price holds.", choices: []string{"on_sale"}}
	aboutPack      = &doubt{why: "It could change how many units the price is for.", choices: []string{"pack", "price_per", "multiple", "min_quantity"}}
	aboutPer       = &doubt{why: aboutPack.why, choices: []string{"price_per", "pack"}}
	aboutMinimum   = &doubt{why: "It could change how many must be bought.", choices: []string{"min_quantity", "multiple", "break_quantity", "minimum_order"}}
	aboutCount     = &doubt{why: "It could be a pack, a stock, a minimum or a price.", choices: []string{"pack", "stock", "min_quantity", "price_per", "multiple", "price"}}
	aboutSupply    = &doubt{why: aboutCount.why, choices: []string{"stock", "stock_in_units", "pack", "min_quantity", "price_per", "price"}}
	aboutCodes     = &doubt{why: "It could be a code, or else a stock or a price.", choices: []string{"sku", "mpn", "stock", "price", "pack"}}
	aboutStock     = &doubt{why: "It could change how many can be had.", choices: []string{"stock", "available", "stock_in_units", "status"}}
	aboutSwitch    = &doubt{why: "It could say whether something can be had.", choices: []string{"available", "unavailable"}}
	aboutGone      = &doubt{why: "It could say that something cannot be had.", choices: []string{"unavailable", "available"}}
	aboutStatus    = &doubt{why: "It could say that something cannot be had.", choices: []string{"status", "available"}}
	aboutCurrency  = &doubt{why: "It could be the currency of the price.", choices: []string{"currency"}}
	aboutDate      = &doubt{why: "It could say when something can be had, or when a price holds.", choices: []string{"available_from", "sale_until", "sale_from", "delivery"}}
	aboutSaleStart = &doubt{why: "It could say when the sale price holds.", choices: []string{"sale_from", "sale_until"}}
	aboutSaleEnd   = &doubt{why: "It could say when the sale price holds.", choices: []string{"sale_until", "sale_from"}}
	aboutDelivery  = &doubt{why: "It could be the delivery time.", choices: []string{"delivery"}}
)

func (d *detector) doubtCounts(c *column) *doubt {
	const largestPack = 5000
	uneven, given := d.count(c, func(cell hint.Cell) bool { return cell.Kind == hint.Whole && !isPackSize(int64(cell.Number)) })
	width := 0
	areCodes := given > 1 && d.distinct(c) == given && d.some(c, func(cell hint.Cell) bool { return int64(cell.Number)%100 != 0 }) &&
		d.always(func(row int) (bool, bool) {
			width = cmp.Or(width, len(d.cell(c, row)))
			return d.cell(c, row) != "", width > 3 && len(d.cell(c, row)) == width
		})
	switch {
	case d.tracksPrice(c) && !d.some(d.of(price), is(hint.Fraction, hint.Money)) && !d.some(c, isSmallCount):
		return aboutPrice
	case areCodes:
		return aboutCodes
	case 3*uneven > given || d.some(c, func(cell hint.Cell) bool {
		return cell.Kind == hint.Whole && (cell.Number == 0 || cell.Number > largestPack)
	}):
		return aboutSupply
	}
	return aboutCount
}

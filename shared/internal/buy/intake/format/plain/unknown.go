package plain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// This file checks the cells of a column that is not understood. A cell raises a question if some
// meaning of it would change a price, a pack, a quantity, a currency or what is available.

// An unknown is a column that is not understood, with what its heading and its first cells suggest.
type unknown struct {
	*column
	topic hint.Topic
	// wordy means that it holds mostly text or codes, so that a number or a "no" in it means nothing special.
	wordy bool
	// namesPacks means that some of its text is a pack, such as "box of 12".
	namesPacks bool
	// flags means that it holds only yes and no, or 1 and 0. usual is set if all of its sampled cells hold the same one.
	flags   bool
	usual   hint.Kind
	allZero bool
	// chosen means that a person has said which column is the price, and distributors that the table is a parts distributor's.
	chosen, distributors bool
	// numbered is the number in its heading, or 0, and name is the heading as one word.
	numbered int64
	name     string
	seen     map[string]hint.Cell
	// aboutCount is the doubt that its whole numbers raise.
	aboutCount *doubt
}

// lostRoleTopics gives the topic of a column whose role went to another column.
var lostRoleTopics = map[role]hint.Topic{
	currency: hint.Currency, minQuantity: hint.Minimum, multiple: hint.Minimum, pack: hint.Pack, stock: hint.Stock, available: hint.Active,
	salePrice: hint.Sale, shipping: hint.Shipping, tax: hint.Tax, delivery: hint.Harmless,
}

var weightHeading = regexp.MustCompile(`weight|gewicht|poids|peso`)

// checkUnknown returns the check for an unknown column's cells, or nil if none of them could matter.
func (d *detector) checkUnknown(c *column, sampled bool) func(*reader, string) *doubt {
	given := d.of(price)
	u := &unknown{
		column: c, topic: cmp.Or(lostRoleTopics[c.lostRole], c.topic()), numbered: quantityIn(c.title), name: text.Word(c.title), seen: map[string]hint.Cell{},
		chosen: given != nil && given.answered, distributors: d.distributors,
	}
	if u.topic == hint.Harmless && d.lacks(pack) && weightHeading.MatchString(u.name) {
		return func(r *reader, written string) *doubt {
			if !strings.ContainsAny(written, "xX×") {
				return nil
			}
			return u.checkText(r, written) // A weight may be such as "12 x 400 g".
		}
	}
	if u.topic == hint.Harmless {
		return nil
	}
	if !sampled {
		return u.check
	}
	// Where the cells contradict a harmless heading, the cells decide.
	switch {
	case u.isDescriptive() && d.mostly(c, is(hint.Money)):
		u.topic = hint.Unknown
	case u.topic == hint.Remark && !d.lacks(salePrice) && d.mostly(c, is(hint.Date)):
		u.topic = hint.Sale
	case u.topic == hint.Remark && d.some(c, is(hint.Fraction)) && d.tracksPrice(c):
		u.topic = hint.Unknown
	case u.name == "package" && !d.distributors && (d.lacks(mpn) || d.some(c, isSmallCount)):
		u.topic = hint.Pack // A package such as 1206 is a shape only for electronic parts.
	}
	isYear := func(cell hint.Cell) bool {
		return cell.Kind == hint.Whole && cell.Number > 1900 && cell.Number < 2100 && cell.Number != 2000
	}
	if (u.topic == hint.Unknown || u.topic == hint.Code) && (d.numbersRows(c) || d.mostly(c, isYear)) {
		return nil
	}
	u.aboutCount = d.doubtCounts(c)
	yes, cells := d.count(c, func(cell hint.Cell) bool { return asFlag(cell) == hint.Yes })
	no, _ := d.count(c, func(cell hint.Cell) bool { return asFlag(cell) == hint.No })
	u.wordy, u.namesPacks = d.mostly(c, is(hint.Text, hint.PartNumber)), d.some(c, is(hint.Units, hint.PerUnits))
	u.flags = cells > 0 && yes+no == cells
	u.allZero = u.flags && yes == 0 && !d.some(c, is(hint.No))
	// A flag that is the same in every row raises no doubt. One or two noes, or a mark on only some rows, do.
	if u.flags && no == 0 && (cells == len(d.rows()) || !d.some(c, is(hint.Yes))) {
		u.usual = hint.Yes
	} else if u.flags && yes == 0 && (cells > 2 || u.allZero) {
		u.usual = hint.No
	}
	return u.check
}

func isSmallCount(cell hint.Cell) bool {
	return cell.Kind == hint.Whole && cell.Number > 1 && cell.Number <= 200
}

// tracksPrice reports whether a column holds amounts near each row's price, as one for another kind of customer does.
func (d *detector) tracksPrice(c *column) bool {
	return d.distinct(c) > 1 && d.always(func(row int) (bool, bool) {
		own, cost := d.number(c, row), d.number(d.of(price), row)
		return own > 0 && cost > 0, own >= cost/2 && own <= 1.5*cost
	})
}

// asFlag returns Yes for 1 and No for 0, and else the cell's own kind.
func asFlag(cell hint.Cell) hint.Kind {
	switch {
	case cell.Kind == hint.Whole && cell.Number == 1:
		return hint.Yes
	case cell.Kind == hint.Whole && cell.Number == 0:
		return hint.No
	}
	return cell.Kind
}

func (u *unknown) isDescriptive() bool {
	return u.topic == hint.Remark || u.topic == hint.Variant || u.topic == hint.Code || u.topic == hint.MakersCode
}

func (u *unknown) check(r *reader, written string) *doubt {
	descriptive := u.isDescriptive() || u.wordy && (u.topic == hint.Unknown || u.topic == hint.Total)
	if descriptive && (!u.namesPacks || u.topic == hint.Remark) {
		if says := goods.ParseStockWord(written); says == goods.SoldOut || says == goods.Preorder {
			return u.checkSoldOut(r)
		}
		return u.checkText(r, written)
	}
	cell := u.classify(r, written)
	switch {
	case cell.Kind == hint.NotInStock:
		return u.checkSoldOut(r)
	case cell.Kind == hint.PerUnits:
		return when(cell.Number != float64(cmp.Or(r.rowPer, r.packSize)), aboutPer)
	case cell.Kind == hint.Units && u.topic != hint.Stock && u.topic != hint.Minimum:
		return when(cell.Number != float64(r.packSize), aboutPack)
	case descriptive && cell.Kind == hint.Whole && u.topic == hint.Variant:
		return when(cell.Number > 1 && isBlank(r.cell(pack)), aboutPack) // Other rows write a pack here.
	case descriptive:
		return u.checkText(r, written)
	case cell.Kind == hint.Counted && (u.topic == hint.Unknown || u.topic == hint.Quantity):
		return when(cell.Number > 1 && cell.Number != float64(r.packSize), aboutPack)
	case (written == "C" || written == "M") && (u.topic == hint.Pack || u.topic == hint.Price):
		return aboutPer // They stand for a hundred and a thousand.
	case cell.Kind == hint.Yes || cell.Kind == hint.No || u.flags && asFlag(cell) != cell.Kind && (u.topic != hint.Stock || r.at[stock] >= 0):
		return u.checkFlag(r, asFlag(cell))
	case cell.IsAmount() || cell.Kind == hint.Percent || cell.Kind == hint.Units:
		return u.checkNumber(r, cell)
	}
	return u.checkWords(r, cell.Kind, written)
}

// checkText checks free text. Codes are skipped, and so is a distributor's
// text, since its tables have columns for all that matters.
func (u *unknown) checkText(r *reader, written string) *doubt {
	if u.distributors || u.topic == hint.Code || u.topic == hint.MakersCode {
		return nil
	}
	return r.checkRemark(written)
}

func (u *unknown) classify(r *reader, written string) hint.Cell {
	cell, known := hint.OfDigits(written)
	if !known {
		cell, known = u.seen[written]
	}
	if !known {
		cell = hint.OfCell(written, r.numberMark)
		remember(u.seen, written, cell)
	}
	return cell
}

func when(matters bool, w *doubt) *doubt {
	if matters {
		return w
	}
	return nil
}

// checkSoldOut checks a word such as "obsolete". A distributor still sells its stock of an obsolete part.
func (u *unknown) checkSoldOut(r *reader) *doubt {
	return when(!r.soldOut && (!u.distributors || r.at[stock] < 0 && r.at[available] < 0 && r.at[ordered] < 0), aboutStatus)
}

func (u *unknown) checkFlag(r *reader, flag hint.Kind) *doubt {
	switch u.topic {
	case hint.Active, hint.Stock, hint.Status:
		return when(flag == hint.No && !r.soldOut, aboutSwitch)
	case hint.Inactive:
		return when(flag == hint.Yes && !r.soldOut, aboutGone)
	case hint.Tax, hint.Price:
		return when(flag == hint.Yes && !r.taxed && strings.Contains(strings.ReplaceAll(u.name, "ink", "inc"), "inc"), aboutTaxed)
	case hint.Sale:
		return when(flag == hint.No && !isBlank(r.cell(salePrice)), aboutOnSale)
	case hint.Unknown:
		return when(flag != u.usual && !r.soldOut, aboutSwitch)
	}
	return nil
}

func (u *unknown) checkNumber(r *reader, cell hint.Cell) *doubt {
	n := cell.Number
	if (u.topic == hint.Pack || u.topic == hint.Minimum) && (cell.Kind == hint.Money || cell.Kind == hint.Fraction || u.numbered > 1) {
		return u.checkPrice(r, n) // It is such as "Per case" or "Tier 100".
	}
	switch u.topic {
	case hint.Stock:
		return when(n != r.number(r.cell(stock)) || r.at[stock] < 0, aboutStock)
	case hint.Active, hint.Status:
		return when(n != 1 && !r.soldOut, aboutStock)
	case hint.Pack:
		if u.name == "pe" || u.name == "per" {
			return when(n > 1, aboutPer)
		}
		return when(n > 1 && n != float64(r.packSize), aboutPack)
	case hint.Minimum:
		return when(n > 1 && n != r.number(r.cell(minQuantity)), aboutMinimum)
	case hint.Delivery:
		return when(r.at[delivery] < 0 && !u.distributors, aboutDelivery)
	case hint.Discount:
		return when(n > 0, aboutDiscount)
	case hint.Tax:
		return when(n > 0 && !r.taxed && r.at[tax] < 0 || n > 0 && u.lostRole == tax, aboutTax)
	case hint.Shipping:
		return when(n > 0, u.doubtShipping(r))
	case hint.Surcharge:
		return when(n > 0, aboutCharge)
	}
	if cell.Kind == hint.Percent {
		return when(n > 0, aboutDiscount)
	}
	if cell.Kind == hint.Whole && (u.topic == hint.Unknown || u.topic == hint.Quantity || u.topic == hint.Inactive) {
		return when(n > 1 && n != float64(r.packSize) || n == 0 && !u.allZero && !r.soldOut, cmp.Or(u.aboutCount, aboutCount))
	}
	return u.checkPrice(r, n)
}

var thresholdHeading = regexp.MustCompile(`threshold|free|(?:versand|kosten|fracht|porto)frei`)

// doubtShipping returns the doubt about a column of shipping amounts. Its first choice never replaces the table's own fee.
func (u *unknown) doubtShipping(r *reader) *doubt {
	switch {
	case thresholdHeading.MatchString(u.name) && r.at[freeShippingOver] < 0:
		return aboutThreshold
	case r.at[shipping] >= 0:
		return aboutSecondFee
	}
	return aboutShipping
}

func (u *unknown) checkPrice(r *reader, amount float64) *doubt {
	cost := r.number(r.cell(price))
	switch {
	case amount == 0 || amount == cost:
		return nil
	case u.topic == hint.Sale:
		return when(amount < cost || cost == 0, aboutSale)
	case u.topic == hint.ListPrice:
		// A higher list price changes nothing, and neither does a price per litre.
		return when(amount < cost && !u.chosen && !strings.Contains(u.name, "grundpreis") || cost == 0 && r.reasons != nil, aboutPrice)
	case u.numbered > 9 || u.topic == hint.Minimum:
		return aboutBreak
	case u.topic == hint.Total:
		return when(!u.chosen, aboutTotal)
	}
	return when(!u.chosen || u.topic != hint.Price, aboutPrice)
}

var startWord = regexp.MustCompile(`(?i)from|start|begin`)

func (u *unknown) checkWords(r *reader, kind hint.Kind, written string) *doubt {
	switch {
	case kind == hint.CurrencyCode || u.topic == hint.Currency:
		sign, fault := value.ParseSign(written)
		code := r.sign.Code(r.in.Currency, r.in.Budget)
		return when(fault != nil || code == "" || !sign.Allows(code), aboutCurrency)
	case kind == hint.Date && !isBlank(r.cell(salePrice)) && startWord.MatchString(u.title):
		return when(r.at[saleFrom] < 0, aboutSaleStart)
	case kind == hint.Date && !isBlank(r.cell(salePrice)):
		return when(r.at[saleUntil] < 0 || r.at[saleFrom] < 0 && u.topic == hint.Sale, aboutSaleEnd)
	case kind == hint.Date:
		return when(slices.Contains([]hint.Topic{hint.Unknown, hint.Active, hint.Stock, hint.Status, hint.Inactive, hint.Delivery}, u.topic), aboutDate)
	case kind == hint.Duration:
		return when(r.at[delivery] < 0 && !u.distributors, aboutDelivery)
	case kind == hint.InStock || kind == hint.Unit:
		return nil
	}
	hasDigits := strings.ContainsAny(written, "123456789")
	switch u.topic {
	case hint.Price, hint.Sale, hint.Discount:
		return when(hasDigits && !u.chosen && kind != hint.PartNumber, aboutPrice)
	case hint.Pack:
		return when(hasDigits && r.at[pack] < 0, aboutPack)
	case hint.Minimum:
		return when(hasDigits, aboutMinimum)
	case hint.Active, hint.Stock:
		return when(!r.soldOut && kind != hint.PartNumber && r.at[stock] < 0, aboutSwitch)
	case hint.Status:
		return when(!r.soldOut && !u.distributors && !slices.Contains([]string{"ok", "new", "current", "live", "publish", "published", "aktiv", "actif", "activo"}, text.Word(written)), aboutStatus)
	case hint.Unknown, hint.Quantity:
		return u.checkText(r, written)
	}
	return nil
}

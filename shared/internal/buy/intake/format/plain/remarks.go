package plain

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// Free text may state a pack, a minimum or the like. It raises a question, and is read only after a person has answered.

var aboutRemark = &doubt{why: "It seems to say how something is sold, which could change what is paid.", choices: []string{remarks.String()}}

// checkRemark returns a doubt if free text states something that the row's own columns do not.
func (r *reader) checkRemark(written string) *doubt {
	n := hint.OfNote(written)
	if n == (hint.Note{}) {
		return nil
	}
	return when(n.Pack > 0 && r.packSize == 1 && isBlank(r.cell(pack)) ||
		n.Per > 0 && n.Per != cmp.Or(r.rowPer, r.packSize) ||
		n.Least > 0 && r.least == 1 && isBlank(r.cell(minQuantity)) ||
		n.Multiple > 0 && n.Multiple != r.packSize && isBlank(r.cell(multiple)) ||
		n.Currency != "" && string(n.Currency) != r.sign.Code(r.in.Currency, r.in.Budget) ||
		n.Gone && !r.soldOut && isBlank(r.cell(stock)) && isBlank(r.cell(available)), aboutRemark)
}

// readRemarks fills in what a row's notes state and its other columns leave open.
func (r *reader) readRemarks(o *catalog.Offer) {
	for _, c := range r.remarks {
		cell := r.row.Cell(c.index)
		n := hint.OfNote(cell)
		if n.Pack > 0 && r.packSize == 1 && isBlank(r.cell(pack)) {
			o.Pack, r.packSize = n.Pack, n.Pack
		}
		// A note counts single units, which may come in packs.
		if n.Least > 0 && isBlank(r.cell(minQuantity)) {
			r.least = max(r.least, (n.Least+r.packSize-1)/r.packSize)
		}
		if n.Multiple > 0 && o.Multiple == 0 {
			o.Multiple = n.Multiple / gcd(n.Multiple, r.packSize)
		}
		r.rowPer = cmp.Or(n.Per, r.rowPer)
		if says := goods.ParseStockWord(cell); n.Gone || says == goods.SoldOut || says == goods.Preorder {
			o.Availability = catalog.OutOfStock
		}
		if both, agree := r.sign.And(n.Currency); agree {
			r.sign = both
		} else {
			r.fault(currency.String(), "The note "+text.Quote(cell)+" names another currency than "+string(r.sign)+".", "Correct the note or the currency.")
		}
	}
}

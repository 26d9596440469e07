package rest

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Notes returns what the report of a rest says of the purchase that it finishes.
// unknown is as [Family.Shown] gives it, and without names the suppliers that the rest leaves out.
func (f *Family) Notes(t *Tally, s *doc.Snapshot, unknown map[string]string, without []string) []string {
	format := s.Currency.Format
	notes := []string{fmt.Sprintf("This is the rest of run %s, which has bought nothing so far.", t.First)}
	if paid := f.goods(t, func(c Count) int64 { return c.Paid }); paid != "" {
		notes[0] = fmt.Sprintf("This is the rest of run %s. Already bought, for %s, and not ordered again: %s.", t.First, format(t.Paid), paid)
	}
	if doubtful := f.goods(t, func(c Count) int64 { return c.InDoubt }); doubtful != "" {
		notes = append(notes, fmt.Sprintf("Left out until its order is settled as not paid, with %s set aside for it: %s.", format(t.InDoubt), doubtful))
	}
	if len(t.Others) > 0 {
		notes = append(notes, "What run "+words.List(t.Others)+" has ordered since is left out too.")
	}
	if all := t.Spent().Plus(s.Request.Budget); all > t.Budget {
		notes = append(notes, fmt.Sprintf("With this budget the whole purchase may cost %s, above the %s that it first had.", format(all), format(t.Budget)))
	}
	if len(without) > 0 {
		notes = append(notes, "It is rehearsed without "+words.List(without)+".")
	}
	for _, p := range f.Members {
		notes = append(notes, p.risks()...)
	}
	for _, supplier := range s.Source.Suppliers {
		declined, note := slices.Contains(t.Declined, supplier.Name), unknown[supplier.Name]
		if !declined && note == "" {
			continue
		}
		var orWithout string
		if f.soldWithout(t, []string{supplier.Name}, s) {
			orWithout = fmt.Sprintf(", or rehearse the rest with --without %q", supplier.Name)
		}
		if declined {
			notes = append(notes, fmt.Sprintf("%s declined a payment, and may again. Mend the payment first%s.", supplier.Name, orWithout))
		}
		if note != "" {
			notes = append(notes, fmt.Sprintf("%s To avoid that, order it by hand and settle that order%s.", note, orWithout))
		}
	}
	return notes
}

// risks returns a sentence for each way in which what a purchase lacks could be paid for without the family's knowing.
func (p Purchase) risks() (notes []string) {
	for _, one := range p.Receipts.Receipts {
		leftOpen := func(e doc.Entry) bool {
			return e.Kind == merchant.Receipt && e.Order == one.Order && merchant.IsOpen(e.State) && e.Link != ""
		}
		if one.Outcome == merchant.Held && slices.ContainsFunc(p.Entries, leftOpen) {
			notes = append(notes, fmt.Sprintf("The checkout of order %s of run %s may still be open at %s. Tell whoever has its link not to pay there, or its items are bought twice.",
				one.Order, p.Brief.Run, one.Supplier))
		}
	}
	recalled := func(e doc.Entry) bool {
		return (e.Kind == merchant.RecallPay || e.Kind == merchant.RecallCancel) && e.Answer == doc.Done
	}
	if slices.ContainsFunc(p.Entries, recalled) {
		notes = append(notes, fmt.Sprintf("Run %s seems to have been applied again from a backup, which knows nothing of what was bought after it was taken. Ask the suppliers whether these items are paid for before you buy them.", p.Brief.Run))
	}
	return notes
}

// Warning returns what the report of an ordinary run says if it [Tally.Repeats] the family's items.
func (f *Family) Warning(t *Tally) string {
	return fmt.Sprintf("Run %s is partly bought, and this run would pay again for what it has: %s. To buy only what is missing: rehearsal again %s --rest",
		t.First, f.goods(t, func(c Count) int64 { return c.Paid + c.InDoubt }), t.First)
}

func (f *Family) goods(t *Tally, units func(Count) int64) string {
	var goods []string
	for i, item := range f.First().Request.Items {
		if n := units(t.Items[i]); n > 0 {
			goods = append(goods, doc.Goods(n, 1, item.Name))
		}
	}
	if goods == nil {
		return ""
	}
	return words.Several(goods, "item")
}

package intake

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// checkWithout reports what is wrong with leaving some suppliers out: a name that no
// catalog has, a plan or condition that names one of them, or an item that only they sell.
func (r *resolver) checkWithout(v *observed.Overlay) {
	if v == nil || len(v.Without) == 0 {
		return
	}
	at := refusal.Place{Field: "without"}
	for _, name := range v.Without {
		r.supplier(name, at)
	}
	for i, name := range r.Request.Plans {
		if v.LeavesOut(name) {
			r.problem(r.Request.PlanPlaces[i], name+" is left out of this rest.", "Remove it from plans.")
		}
	}
	for i, c := range r.Request.Conditions {
		if v.LeavesOut(c.Supplier) {
			r.problem(r.Request.ConditionPlaces[i].Supplier, c.Supplier+" is left out of this rest.", "Remove the condition.")
		}
	}
	others := slices.DeleteFunc(slices.Clone(r.Built.Source.Suppliers), func(s doc.Supplier) bool { return v.LeavesOut(s.Name) })
	for i, item := range r.Request.Items {
		sold := slices.ContainsFunc(others, func(s doc.Supplier) bool { return r.Built.Sells(s.Name, i) })
		if r.Built.Matched(i) && !sold && (!item.Optional || len(others) == 0) {
			r.problem(at, "Without "+words.List(v.Without)+", nobody sells "+text.Quote(item.Name)+".", "Keep a supplier that sells it, or add one to a catalog.")
		}
	}
}

// Package rest works out what is left to buy after a purchase that bought only part of its request. It does no I/O.
// A rest is a later run that buys what is missing, and a first purchase with its rests is a family.
package rest

import (
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Purchase is one that has begun, as far as its journal goes.
type Purchase struct {
	*receipt.Basis
	Receipts *receipt.Receipts
	Entries  []doc.Entry
}

// A Family is a first purchase, and the later purchases and waivers that concern its items.
type Family struct {
	// Members has the first purchase and then each rest, in the order in which they began.
	Members []Purchase
	// Others are later purchases of the same goods that are not rests. Their goods count, and their money does not.
	Others []Purchase
	// Waivers has each time that somebody gave up on what was missing, oldest first.
	Waivers []Waiver
}

// A Tally is what a family has bought, in a form that is small enough to store.
type Tally struct {
	First string `json:"first"`
	// Items has one element for each item of the first request.
	Items []Count `json:"items"`
	// Budget is the first request's.
	Budget  money.Amount `json:"budget"`
	Paid    money.Amount `json:"paid"`
	InDoubt money.Amount `json:"in_doubt"`
	// Complete means that the members have bought the request, and that nothing is in doubt.
	Complete bool `json:"complete"`
	// Applying names a run that has not finished, and Doubtful one with an order that may or may not be paid.
	Applying string `json:"applying,omitzero"`
	Doubtful string `json:"doubtful,omitzero"`
	// Others names the runs outside the family that have bought some of what it lacks, or may have.
	Others []string `json:"others,omitempty"`
	// Declined names the suppliers that declined a payment and have taken none since.
	Declined []string `json:"declined,omitempty"`
	// Avoidable names those of them whose goods others sell too.
	Avoidable []string `json:"avoidable,omitempty"`
	// Suppliers names those that are paid, and Lacks says what is missing: "2 × toner".
	Suppliers []string   `json:"suppliers,omitempty"`
	Lacks     string     `json:"lacks,omitzero"`
	Shortages []Shortage `json:"shortages,omitempty"`
	// Waiver is set while the family does without what it lacks. Waivers counts all that it has had.
	Waiver  *Waiver `json:"waiver,omitzero"`
	Waivers int     `json:"waivers,omitzero"`
	// Address is where a further rest goes.
	Address FamilyAddress `json:"address"`
}

// A Count is the units of one item. Paid and InDoubt are the members' own.
type Count struct {
	Paid    int64 `json:"paid,omitzero"`
	InDoubt int64 `json:"in_doubt,omitzero"`
	Missing int64 `json:"missing,omitzero"`
}

// Spent returns the money that is gone, or may be.
func (t *Tally) Spent() money.Amount { return t.Paid.Plus(t.InDoubt) }

// Missing reports whether a rest would have anything to buy.
func (t *Tally) Missing() bool {
	return slices.ContainsFunc(t.Items, func(c Count) bool { return c.Missing > 0 })
}

// PartBought reports whether the family has some of its items, or may have, and is neither complete nor closed.
func (t *Tally) PartBought() bool {
	return !t.Complete && t.Waiver == nil && slices.ContainsFunc(t.Items, func(c Count) bool { return c.Paid+c.InDoubt > 0 })
}

// First returns the snapshot of the first purchase.
func (f *Family) First() *doc.Snapshot { return f.Members[0].Snapshot }

// Tally counts what the family has, and what it lacks.
func (f *Family) Tally() *Tally {
	first := f.Members[0]
	t := &Tally{First: first.Brief.Run, Budget: f.First().Request.Budget, Items: make([]Count, len(f.First().Request.Items))}
	for _, p := range f.Members {
		f.count(p, t.Items)
		t.addMoney(p)
	}
	planned := plannedItems(first.Plan)
	for i, item := range f.First().Request.Items {
		if !item.Optional || planned[item.Name] {
			t.Items[i].Missing = max(0, item.Quantity-t.Items[i].Paid-t.Items[i].InDoubt)
		}
	}
	t.Complete = f.complete(t)
	for _, p := range f.Others {
		f.subtract(p, t)
	}
	t.Lacks = f.goods(t, func(c Count) int64 { return c.Missing })
	t.Avoidable, t.Shortages = f.avoidable(t), f.shortages()
	t.Address = f.address(t)
	t.Waiver, t.Waivers = f.waiver(t), len(f.Waivers)
	return t
}

func plannedItems(p *doc.Plan) map[string]bool {
	planned := map[string]bool{}
	for _, id := range p.Start {
		for _, line := range p.Order(id).Lines {
			planned[line.Item] = true
		}
	}
	return planned
}

// count adds a purchase's units to counts. Until it has finished, all that it asks for is in doubt.
func (f *Family) count(p Purchase, counts []Count) {
	if p.Receipts.State != receipt.Finished {
		for i, units := range f.Wants(p.Snapshot) {
			counts[i].InDoubt += units
		}
		return
	}
	positions := f.positions(p.Snapshot)
	for _, one := range p.Receipts.Receipts {
		for _, goods := range one.Goods {
			switch i, known := positions[goods.Item]; {
			case !known:
			case one.Outcome == merchant.Applied:
				counts[i].Paid += goods.Units
			case merchant.IsOpen(one.Outcome):
				counts[i].InDoubt += goods.Units
			}
		}
	}
}

func (t *Tally) addMoney(p Purchase) {
	if p.Receipts.State != receipt.Finished {
		t.Applying = p.Brief.Run
		t.InDoubt = t.InDoubt.Plus(p.Plan.Cap)
		return
	}
	for _, one := range p.Receipts.Receipts {
		switch {
		case one.Outcome == merchant.Applied:
			t.Paid = t.Paid.Plus(one.Actual.Spend)
			if !slices.Contains(t.Suppliers, one.Supplier) {
				t.Suppliers = append(t.Suppliers, one.Supplier)
			}
			t.Declined = slices.DeleteFunc(t.Declined, func(name string) bool { return name == one.Supplier })
		case merchant.IsOpen(one.Outcome):
			t.Doubtful = p.Brief.Run
			t.InDoubt = t.InDoubt.Plus(max(one.Reserved, one.Actual.Spend, one.Asked, one.Predicted.Spend))
		case one.Reason == doc.Declined && !slices.Contains(t.Declined, one.Supplier):
			t.Declined = append(t.Declined, one.Supplier)
		}
	}
}

// complete reports whether the members have bought the request. An optional item
// may be missing only if one of them went on without it, as its plan allowed.
func (f *Family) complete(t *Tally) bool {
	if t.Applying != "" || t.Doubtful != "" {
		return false
	}
	for i, item := range f.First().Request.Items {
		if !item.Optional && t.Items[i].Missing > 0 {
			return false
		}
	}
	return !t.Missing() || slices.ContainsFunc(f.Members, func(p Purchase) bool { return p.Receipts.Bought })
}

func (f *Family) subtract(p Purchase, t *Tally) {
	theirs := make([]Count, len(t.Items))
	f.count(p, theirs)
	helped := false
	for i, c := range theirs {
		units := min(t.Items[i].Missing, c.Paid+c.InDoubt)
		t.Items[i].Missing -= units
		helped = helped || units > 0
	}
	if helped {
		t.Others = append(t.Others, p.Brief.Run)
	}
}

// positions maps the names of a snapshot's items to their indexes in the first request.
// Two items are the same if they have the same name, or else if one offer matches both.
func (f *Family) positions(s *doc.Snapshot) map[string]int {
	first := f.First()
	byName := map[string]int{}
	for i, item := range first.Request.Items {
		byName[text.Fold(item.Name)] = i
	}
	positions := map[string]int{}
	for _, item := range s.Request.Items {
		if i, same := byName[text.Fold(item.Name)]; same {
			positions[item.Name] = i
		}
	}
	for _, supplier := range s.Source.Suppliers {
		earlier := first.Source.Supplier(supplier.Name)
		for i := range supplier.Offers {
			same := earlier.Offer(supplier.Offers[i].ID)
			if same == nil || len(same.Items) == 0 {
				continue
			}
			for _, item := range supplier.Offers[i].Items {
				if _, known := positions[item]; !known {
					positions[item] = first.Item(same.Items[0])
				}
			}
		}
	}
	return positions
}

// Wants returns the units that a snapshot asks for of each item of the first request.
func (f *Family) Wants(s *doc.Snapshot) []int64 {
	wants := make([]int64, len(f.First().Request.Items))
	positions := f.positions(s)
	for _, item := range s.Request.Items {
		if i, known := positions[item.Name]; known {
			wants[i] += item.Quantity
		}
	}
	return wants
}

// A Waiver is a person's decision that a family will do without what is missing.
type Waiver struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
	// Missing has one element for each item of the first request, and Members is how many purchases the family had.
	Missing []int64 `json:"missing"`
	Members int     `json:"members"`
}

// Waive returns the waiver of all that a family lacks, or says why it can have none.
func (f *Family) Waive(t *Tally, by string, at time.Time) (Waiver, error) {
	switch {
	case t.Applying != "":
		return Waiver{}, refusal.New(refusal.NotReady, "Run %s has not finished buying, so what is missing is not known yet.", t.Applying).
			Then("Let it finish, or carry on with: rehearsal apply %s", t.Applying)
	case t.Doubtful != "":
		return Waiver{}, refusal.New(refusal.NotReady, "An order of run %s may or may not be paid, so what is missing is not known yet.", t.Doubtful).
			Then("Settle that order first. See: rehearsal receipts %s", t.Doubtful)
	case t.Complete, !t.Missing():
		return Waiver{}, t.NothingMissing()
	}
	w := Waiver{By: by, At: at, Members: len(f.Members)}
	for _, c := range t.Items {
		w.Missing = append(w.Missing, c.Missing)
	}
	return w, nil
}

// waiver returns the one that closes the family, if any does. It lapses when
// a further rest begins, or when a correction shows that more is missing than was given up.
func (f *Family) waiver(t *Tally) *Waiver {
	if len(f.Waivers) == 0 || t.Complete || t.Doubtful != "" {
		return nil
	}
	last := &f.Waivers[len(f.Waivers)-1]
	if last.Members != len(f.Members) {
		return nil
	}
	for i, units := range last.Missing {
		if t.Items[i].Missing > units {
			return nil
		}
	}
	return last
}

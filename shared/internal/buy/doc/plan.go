package doc

import (
	"fmt"
	"iter"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Plan is one way to buy the request: the orders to place, the most each
// may cost, and what to do when one fails.
type Plan struct {
	Format    string     `json:"format"`
	ID        string     `json:"id"`
	Snapshot  canon.Hash `json:"snapshot"`
	Rationale Rationale  `json:"claim"`
	// Cap is the most that may be spent and reserved at any time.
	Cap money.Amount `json:"cap"`
	// Orders are each used at most once, and paid in the order listed.
	Orders []Order `json:"orders"`
	// Start lists the orders that are placed when nothing goes wrong.
	Start     []OrderID  `json:"start"`
	Fallbacks []Fallback `json:"fallbacks,omitempty"`

	// Hash and Stored, the bytes that it is of, are set by [ReadPlans].
	Hash   canon.Hash `json:"-"`
	Stored []byte     `json:"-"`

	orders map[OrderID]int
}

// An OrderID names an order within a plan or a world.
type OrderID string

// An Order is one purchase from one supplier.
type Order struct {
	ID       OrderID `json:"id"`
	Supplier string  `json:"supplier"`
	// Endpoint is the supplier's UCP address, if it has one.
	Endpoint string `json:"endpoint,omitzero"`
	Choice
	// An order may be stored as a difference from another: it has the lines of Base, except those for the items in Without,
	// and then its own. [Plan.Order] and [Plan.All] give it with all its lines.
	Base    OrderID  `json:"base,omitzero"`
	Without []string `json:"without,omitempty"`
	Lines   []Line   `json:"lines"`
	// Quoted is the planner's total, and Cap the most that may be paid.
	Quoted money.Amount `json:"quoted"`
	Cap    money.Amount `json:"cap"`
	// ArriveBy is the latest arrival that the merchant may promise.
	// It is absent from an order that is known to be late.
	ArriveBy calendar.Instant `json:"arrive_by,omitzero"`
	// Cancellable repeats the supplier's term for the executor.
	Cancellable bool `json:"cancellable,omitzero"`
}

// A Line buys Quantity of an offer for an item of the request.
type Line struct {
	Item     string `json:"item"`
	Offer    string `json:"offer"`
	Quantity int64  `json:"quantity"`
}

// Fields implements [journal.Entry].
func (l *Line) Fields(c *journal.Codec) {
	journal.Text(c, "item", &l.Item)
	journal.Text(c, "offer", &l.Offer)
	journal.Int(c, "quantity", &l.Quantity)
}

// A Fallback says what to buy instead when Order fails. Drop includes Order, and Add supplies
// what Drop did, except for optional items. Add is empty if Drop buys only those.
type Fallback struct {
	Order OrderID `json:"order"`
	// With Item it answers only a failure over that item, with Items only one over any of those,
	// and with Reason only one for that reason. With none of them it answers any failure.
	Item   string    `json:"item,omitzero"`
	Items  []string  `json:"items,omitempty"`
	Reason Reason    `json:"reason,omitzero"`
	Drop   []OrderID `json:"drop"`
	Add    []OrderID `json:"add"`
}

// ReadCheckedPlan reads a plan that has passed [Plan.Check] before, as its hash shows. It needs no snapshot.
func ReadCheckedPlan(stored []byte, checked canon.Hash) (*Plan, error) {
	p := &Plan{Hash: canon.Sum(stored), Stored: stored, orders: map[OrderID]int{}}
	if p.Hash != checked {
		return nil, fmt.Errorf("the plan's hash is %s, and not %s", p.Hash, checked)
	}
	if err := canon.Unmarshal(stored, p); err != nil {
		return nil, err
	}
	for i := range p.Orders {
		p.orders[p.Orders[i].ID] = i
	}
	return p, nil
}

// Index returns the position in Orders of an order, or -1.
// It serves a plan that came from [ReadPlans].
func (p *Plan) Index(id OrderID) int {
	if i, ok := p.orders[id]; ok {
		return i
	}
	return -1
}

// Order returns one of the plan's orders, which must exist, with all its lines.
func (p *Plan) Order(id OrderID) *Order {
	o := &p.Orders[p.Index(id)]
	if o.Base == "" {
		return o
	}
	whole := *o
	whole.Base, whole.Without = "", nil
	whole.Lines = slices.DeleteFunc(slices.Concat(p.Orders[p.Index(o.Base)].Lines), func(line Line) bool {
		return slices.Contains(o.Without, line.Item)
	})
	whole.Lines = append(whole.Lines, o.Lines...)
	return &whole
}

// All yields every order as [Plan.Order] gives it, in the order listed.
func (p *Plan) All() iter.Seq[*Order] {
	return func(yield func(*Order) bool) {
		for i := range p.Orders {
			if !yield(p.Order(p.Orders[i].ID)) {
				return
			}
		}
	}
}

// Quoted returns the plan's own total when nothing goes wrong.
func (p *Plan) Quoted() money.Amount { return p.QuotedFor(p.Start) }

// BudgetFor returns the most that a fallback's new orders may cost together, if the remaining orders cost what was
// quoted. If several other fallbacks can lead to it, it returns the least that any of them leaves.
func (p *Plan) BudgetFor(f *Fallback) money.Amount {
	const mostSteps = 32
	budget, found, steps := p.Cap, false, 0
	// take applies the last pending fallback. If that drops an order which is not held, it first applies one that adds it.
	var take func(held []OrderID, pending []*Fallback)
	take = func(held []OrderID, pending []*Fallback) {
		last := pending[len(pending)-1]
		if at := slices.IndexFunc(last.Drop, func(id OrderID) bool { return !slices.Contains(held, id) }); at >= 0 {
			for i := 0; i < len(p.Fallbacks) && steps < mostSteps; i++ {
				if earlier := &p.Fallbacks[i]; slices.Contains(earlier.Add, last.Drop[at]) && !slices.Contains(pending, earlier) {
					steps++
					take(held, append(slices.Clip(pending), earlier))
				}
			}
			return
		}
		kept := slices.DeleteFunc(slices.Clone(held), func(id OrderID) bool { return slices.Contains(last.Drop, id) })
		if left := p.Cap - p.QuotedFor(kept); len(pending) > 1 {
			take(append(kept, last.Add...), pending[:len(pending)-1])
		} else if left >= p.QuotedFor(f.Add) {
			budget, found = min(budget, left), true
		}
	}
	if take(p.Start, []*Fallback{f}); !found {
		return min(p.Cap, p.QuotedFor(f.Add)) // No known path to it leaves money to spare.
	}
	return budget
}

// QuotedFor returns the plan's own total for some of its orders.
func (p *Plan) QuotedFor(ids []OrderID) (total money.Amount) {
	for _, id := range ids {
		total = total.Plus(p.Orders[p.Index(id)].Quoted)
	}
	return total
}

// Limit returns the most that one of some orders may cost, when they share a budget and the others cost what was quoted.
func (p *Plan) Limit(id OrderID, among []OrderID, budget money.Amount) money.Amount {
	o := &p.Orders[p.Index(id)]
	return max(0, min(o.Cap, budget-(p.QuotedFor(among)-o.Quoted)))
}

package doc

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Room returns the most that the orders which a fallback adds may cost together, when those that stand cost what
// was quoted. If it can follow several other fallbacks, it is the least that any of them leaves.
func (p *Plan) Room(f *Fallback) money.Amount {
	const mostSteps = 32
	room, found, steps := p.Cap, false, 0
	// take takes the last of some fallbacks, and before it one that adds an order which it drops.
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
		standing := slices.DeleteFunc(slices.Clone(held), func(id OrderID) bool { return slices.Contains(last.Drop, id) })
		if left := p.Cap - p.QuotedFor(standing); len(pending) > 1 {
			take(append(standing, last.Add...), pending[:len(pending)-1])
		} else if left >= p.QuotedFor(f.Add) {
			room, found = min(room, left), true
		}
	}
	if take(p.Start, []*Fallback{f}); !found {
		return min(p.Cap, p.QuotedFor(f.Add)) // No way to it is known to leave anything to spare.
	}
	return room
}

// QuotedFor returns the plan's own total for some of its orders.
func (p *Plan) QuotedFor(ids []OrderID) (total money.Amount) {
	for _, id := range ids {
		total = total.Plus(p.Orders[p.Index(id)].Quoted)
	}
	return total
}

// Limit returns the most that one of some orders may cost, when they share room and the others cost what was quoted.
func (p *Plan) Limit(id OrderID, among []OrderID, room money.Amount) money.Amount {
	o := &p.Orders[p.Index(id)]
	return max(0, min(o.Cap, room-(p.QuotedFor(among)-o.Quoted)))
}

package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A node is an order while its plan is being built. It holds all its lines.
type node struct {
	doc.Order
	supplier *doc.Supplier
	// A node with a base is stored as the base's lines without some items, and then its own.
	base    *node
	without []string
	own     []doc.Line
	// fallbacks are in the order in which the executor tries them.
	fallbacks []*swap
	// path lists the swaps by which it was first reached. A first order has none.
	path  []*swap
	worst *money.Amount // caches [node.mostSpent]
}

// A swap is a fallback while its plan is being built. drop starts with the order that failed.
type swap struct {
	// item, items and reason say which failures it answers, as in a [doc.Fallback].
	item   string
	items  []string
	reason doc.Reason

	drop, add []*node
	// kept, if set, is the first of add: what is still bought from a supplier that failed over some items.
	kept *node
	// lost counts the optional items that it gives up.
	lost int
}

func (s *swap) general() bool { return s.item == "" && len(s.items) == 0 && s.reason == "" }

// over restricts a swap to failures over some items.
func (s *swap) over(items []string) *swap {
	if len(items) == 1 {
		s.item = items[0]
	} else {
		s.items = items
	}
	return s
}

func (n *node) generals() []*swap {
	return slices.DeleteFunc(slices.Clone(n.fallbacks), func(s *swap) bool { return !s.general() })
}

// extra returns how much more is spent for taking a swap, as quoted.
func (s *swap) extra() money.Amount { return quoted(s.add) - quoted(s.drop) }

// after returns the orders that are live once a swap is taken.
func (s *swap) after(live []*node) []*node { return append(except(live, s.drop), s.add...) }

func quoted(nodes []*node) money.Amount {
	var total money.Amount
	for _, n := range nodes {
		total = total.Plus(n.Quoted)
	}
	return total
}

func except(nodes, out []*node) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return slices.Contains(out, n) })
}

// mostSpent returns the most that an order, or what its fallbacks lead to, can
// cost by the orders' caps. What a fallback saves by dropping other orders is
// taken off, so the sum over a plan's first orders bounds every path through it.
func (n *node) mostSpent() money.Amount {
	if n.worst == nil {
		worst := n.Cap
		for _, s := range n.fallbacks {
			var spent money.Amount
			for _, added := range s.add {
				spent += added.mostSpent()
			}
			for _, dropped := range s.drop[1:] {
				spent -= dropped.mostSpent()
			}
			worst = min(max(worst, spent), money.Beyond)
		}
		n.worst = &worst
	}
	return *n.worst
}

// payOrder lists the orders that can be reached from some, as they are to be
// paid. A fallback's orders come straight after the order that they replace, so
// that they are paid before anything that is still unpaid. A reduced order comes
// first of all, so that nothing bought to go with it is paid if it fails too.
func payOrder(start []*node) []*node {
	var list []*node
	listed := map[*node]bool{}
	var visit func(nodes []*node)
	add := func(n *node) {
		if !listed[n] {
			listed[n], list = true, append(list, n)
		}
	}
	visited := map[*node]bool{}
	visit = func(nodes []*node) {
		for _, n := range nodes {
			if visited[n] {
				continue
			}
			visited[n] = true
			add(n)
			for _, s := range n.fallbacks {
				if s.kept != nil {
					add(s.kept)
				}
			}
			for _, s := range slices.Backward(n.fallbacks) {
				visit(s.add)
			}
		}
	}
	visit(start)
	return list
}

func assemble(s *doc.Snapshot, id string, rationale doc.Rationale, start []*node) *doc.Plan {
	nodes := payOrder(start)
	for i, n := range nodes {
		n.ID = orderID(i)
	}
	p := &doc.Plan{Format: doc.PlanFormat, ID: id, Snapshot: s.Hash, Rationale: rationale, Start: ids(start)}
	for _, n := range start {
		p.Cap = min(p.Cap.Plus(n.mostSpent()), s.Request.Budget)
	}
	for _, n := range nodes {
		o := n.Order
		if n.base != nil {
			o.Base, o.Without, o.Lines = n.base.ID, n.without, n.own
		}
		p.Orders = append(p.Orders, o)
		for _, f := range n.fallbacks {
			p.Fallbacks = append(p.Fallbacks, doc.Fallback{Order: n.ID, Item: f.item, Items: f.items, Reason: f.reason, Drop: ids(f.drop), Add: ids(f.add)})
		}
	}
	return p
}

func ids(nodes []*node) []doc.OrderID {
	list := make([]doc.OrderID, len(nodes))
	for i, n := range nodes {
		list[i] = n.ID
	}
	return list
}

package seal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Conditions returns the conditions that every plan faces at a level of stress,
// sorted by ID. It gives nil if that would pass [MaxCells].
func Conditions(s *doc.Snapshot, plans []*doc.Plan, stress int) []doc.Condition {
	if m := newConditionSpec(s, plans, stress); m.count()*int64(len(plans)) <= MaxCells {
		return m.conditions()
	}
	return nil
}

// A conditionSpec describes a run's conditions without listing them, which is costly for pairs.
type conditionSpec struct {
	required []doc.Condition
	// singles are the disruptions of which stress conditions are made.
	singles []doc.Disruption
	// asked are those that are required anyway, and so are not run twice.
	asked map[doc.Disruption]bool
	pairs bool
}

func newConditionSpec(s *doc.Snapshot, plans []*doc.Plan, stress int) *conditionSpec {
	used, withCodes := usage(plans)
	suppliers := slices.Sorted(maps.Keys(used))
	m := &conditionSpec{asked: map[doc.Disruption]bool{}, pairs: stress > 1}
	m.required = []doc.Condition{{ID: doc.AsQuoted, Role: doc.Required}}
	require := func(id string, d doc.Disruption) {
		m.required = append(m.required, doc.Condition{ID: id, Role: doc.Required, Disruptions: []doc.Disruption{d}})
		m.asked[d] = true
	}
	for _, asked := range s.Request.Conditions {
		if asked.Supplier != "" || asked.Kind.InTransit() {
			require(cmp.Or(asked.ID, name(asked.Disruption)), asked.Disruption)
			continue
		}
		for _, supplier := range suppliers {
			if asked.Kind == doc.CodeRefused && !withCodes[supplier] {
				continue
			}
			d := asked.Disruption
			if d.Supplier = supplier; asked.ID == "" {
				require(name(d), d)
			} else {
				require(asked.ID+":"+supplier, d)
			}
		}
	}
	if stress == 0 || len(plans) == 0 {
		return m
	}
	for _, supplier := range suppliers {
		for _, item := range slices.Sorted(maps.Keys(used[supplier])) {
			m.singles = append(m.singles,
				doc.Disruption{Kind: doc.StockOut, Supplier: supplier, Item: item},
				doc.Disruption{Kind: doc.PriceRise, Supplier: supplier, Item: item, Percent: doc.DefaultRise})
		}
		m.singles = append(m.singles,
			doc.Disruption{Kind: doc.LateDelivery, Supplier: supplier, Delay: doc.DefaultDelay},
			doc.Disruption{Kind: doc.PaymentDeclined, Supplier: supplier})
		if withCodes[supplier] {
			m.singles = append(m.singles, doc.Disruption{Kind: doc.CodeRefused, Supplier: supplier})
		}
	}
	m.singles = append(m.singles, doc.Disruption{Kind: doc.LostReply}, doc.Disruption{Kind: doc.LostRequest}, doc.Disruption{Kind: doc.Throttled})
	return m
}

// usage returns the items that any plan or fallback buys from each supplier, and the suppliers at which one uses a code.
func usage(plans []*doc.Plan) (used map[string]map[string]bool, withCodes map[string]bool) {
	used, withCodes = map[string]map[string]bool{}, map[string]bool{}
	for _, p := range plans {
		for o := range p.All() {
			withCodes[o.Supplier] = withCodes[o.Supplier] || o.DiscountCode != ""
			if used[o.Supplier] == nil {
				used[o.Supplier] = map[string]bool{}
			}
			for _, line := range o.Lines {
				used[o.Supplier][line.Item] = true
			}
		}
	}
	return used, withCodes
}

func (m *conditionSpec) count() int64 {
	count := int64(len(m.required))
	for _, d := range m.singles {
		if !m.asked[d] {
			count++
		}
	}
	if n := int64(len(m.singles)); m.pairs {
		count += n * (n - 1) / 2
	}
	return count
}

func (m *conditionSpec) conditions() []doc.Condition {
	all := append(make([]doc.Condition, 0, m.count()), m.required...)
	for i, first := range m.singles {
		if !m.asked[first] {
			all = append(all, doc.Condition{ID: name(first), Role: doc.Stress, Disruptions: []doc.Disruption{first}})
		}
		for _, second := range m.singles[i+1:] {
			if !m.pairs {
				break
			}
			all = append(all, doc.Condition{ID: name(first) + "+" + name(second), Role: doc.Stress, Disruptions: []doc.Disruption{first, second}})
		}
	}
	// Names come from people, so two can collide. The first keeps its own.
	taken := make(map[string]bool, len(all))
	for i := range all {
		for n, id := 2, all[i].ID; taken[all[i].ID]; n++ {
			all[i].ID = fmt.Sprintf("%s#%d", id, n)
		}
		taken[all[i].ID] = true
	}
	slices.SortFunc(all, func(a, b doc.Condition) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// name returns an ID such as stock-out:A:tent.
func name(d doc.Disruption) string {
	id := strings.ReplaceAll(string(d.Kind), "_", "-")
	for _, part := range [...]string{d.Supplier, d.Item} {
		if part != "" {
			id += ":" + part
		}
	}
	return id
}

package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const mostReasons = 5

// advise says why no purchase meets the goal and what would, or nothing if one does.
func (l *goalSearch) advise() []string {
	inTime, anyDate := l.best(l.cheapest.within), l.best(l.anyDate.within)
	budget := l.Request.Budget
	if inTime.Found() && inTime.Total <= budget {
		return nil
	}
	advice := l.adviseWhy(inTime, anyDate)
	if !l.everything().hasRequired() {
		return slices.Insert(advice, 0, l.adviseAllOptional())
	}
	return advice
}

func (l *goalSearch) adviseAllOptional() string {
	const none = "Every item is optional, but none can be had within the budget and the deadline."
	if len(l.Request.Items) == 1 || len(l.needs) > 1 {
		return none
	}
	return fmt.Sprintf("%s The nearest is %s.", none, l.needs[0].Item)
}

func (l *goalSearch) adviseWhy(inTime, anyDate solve.Result) []string {
	budget := l.Request.Budget
	switch {
	case !anyDate.Found():
		return l.adviseUnbuyable()
	case !inTime.Found():
		advice := []string{l.adviseLate()}
		if anyDate.Total > budget {
			advice = append(advice, fmt.Sprintf("The cheapest plan, whatever the date, is %s over budget.", l.over(anyDate.Total)))
		}
		return advice
	case inTime.Total > budget:
		advice := []string{fmt.Sprintf("The cheapest plan that arrives in time is %s over budget.", l.over(inTime.Total))}
		if anyDate.Total <= budget {
			advice = append(advice, fmt.Sprintf("A plan for %s would arrive %s.", l.Currency.Format(anyDate.Total), l.Say(anyDate.Arrives)))
		}
		return advice
	}
	return nil
}

func (m *market) over(total money.Amount) string {
	if total > money.Max {
		return "far"
	}
	return m.Currency.Format(total - m.Request.Budget)
}

func (l *goalSearch) adviseLate() string {
	var late []string
	var some int64
	for _, need := range l.needs {
		if units := l.supplyOf(need.Item, nil).by(l.Request.Deadline); units < need.Units {
			late, some = append(late, need.Item), units
		}
	}
	deadline, soonest := l.Say(l.Request.Deadline), l.Say(l.soonest())
	switch {
	case len(late) == 0:
		return fmt.Sprintf("No plan was found that arrives by %s within the suppliers' minimum orders and stock; %s would do.", deadline, soonest)
	case len(late) > 1:
		return fmt.Sprintf("Not everything can arrive by %s (%s cannot); %s would do.", deadline, words.List(late), soonest)
	case some > 0:
		return fmt.Sprintf("Only %s of %s can arrive by %s; %s would do.", words.Number(some), late[0], deadline, soonest)
	}
	return fmt.Sprintf("No %s can arrive by %s; %s would do.", late[0], deadline, soonest)
}

func (l *goalSearch) adviseUnbuyable() []string {
	var advice []string
	inStock := map[string]int64{}
	for _, need := range l.needs {
		i := l.Item(need.Item)
		inStock[need.Item] = l.supplyOf(need.Item, nil).by(0)
		switch item, units := l.Request.Items[i], inStock[need.Item]; {
		case len(l.listings[i]) == 0:
			advice = append(advice, fmt.Sprintf("No supplier sells %s; add a catalog that does.", item.Name))
		case units == 0:
			advice = append(advice, fmt.Sprintf("No supplier has %s in stock, in a quantity that can be ordered; add a catalog that does, or leave it out.", item.Name))
		case units < item.Quantity:
			advice = append(advice, fmt.Sprintf("Too little is in stock for %s: %s needed, and %s to be had from all the offers that are matched to it.",
				item.Name, words.Number(item.Quantity), words.Number(units)))
		}
	}
	if len(advice) > 0 {
		return append(abridge(advice, "items cannot be bought in full"), l.adviseBesidesStock(inStock)...)
	}
	unlimited := l.basket(l.Source.Suppliers, waiver{minimum: true})
	for _, o := range l.solve(unlimited, solve.Limits{Most: money.Beyond, Work: l.work / 16}).Orders {
		if reason := l.underMinimum(o); reason != "" {
			advice = append(advice, reason)
		}
	}
	if len(advice) > 0 && l.Request.NoExtraUnits {
		return slices.Insert(abridge(advice, "orders are too small"), 0, "No plan was found that meets the suppliers' minimum orders without extra units.")
	}
	if len(advice) > 0 {
		return slices.Insert(abridge(advice, "orders are too small"), 0, "No plan was found that meets the suppliers' minimum orders; a larger request would.")
	}
	if l.gaveUp {
		return []string{"The search reached its work limit without finding a plan; name suppliers under plans, or split the request."}
	}
	for _, supplier := range l.Source.Suppliers {
		if len(supplier.Refused) > 0 {
			advice = append(advice, sayRefused(supplier.Name))
		}
	}
	if len(advice) > 0 {
		return abridge(advice, "shops refused an order too")
	}
	return []string{"No plan was found that buys everything: items that draw on the same offers need more than is in stock."}
}

func sayRefused(supplier string) string {
	return supplier + " refused the order when it was asked for a quote; split the request, or add a catalog from another supplier."
}

// adviseBesidesStock says whether the required items would be late or over budget even in the quantities that are in stock.
func (m *market) adviseBesidesStock(inStock map[string]int64) []string {
	lowered := m.market(m.With(&doc.Remedy{Quantities: inStock}))
	if !lowered.hasRequired() {
		return nil
	}
	l := lowered.requiredOnly(nil).search(nil)
	anyDate := l.best(l.anyDate.within)
	if !anyDate.Found() {
		return nil
	}
	advice := l.adviseWhy(l.best(l.cheapest.within), anyDate)
	if len(advice) > 0 {
		advice[0] = "Even for what is in stock, " + strings.ToLower(advice[0][:1]) + advice[0][1:]
	}
	return advice
}

func (m *market) adviseFatal(list *planSet) []string {
	for _, e := range list.entries {
		if !m.works(e.purchase) {
			continue
		}
		if fatal := m.fatal(e.Plan); len(fatal) > 0 {
			return []string{fmt.Sprintf("No plan was found that passes all your tests: one would work, but not if %s. Add a catalog from another supplier, or take that test out of the request.",
				fatal[0].Say(m.Currency))}
		}
	}
	return nil
}

func (m *market) adviseNamed(singles []single) []string {
	var advice []string
	for _, one := range singles {
		switch name := one.from[0].Name; {
		case waivers[one.waived].refusals:
			advice = append(advice, sayRefused(name))
		case waivers[one.waived].stock:
			advice = append(advice, fmt.Sprintf("%s has too little in stock of %s.", name, words.List(understocked(one.Orders[0]))))
		case waivers[one.waived].minimum:
			advice = append(advice, m.underMinimum(one.Orders[0]))
		case one.late:
			advice = append(advice, fmt.Sprintf("%s cannot deliver by %s; %s would do.", name, m.Say(m.Request.Deadline), m.Say(one.Arrives)))
		default:
			advice = append(advice, fmt.Sprintf("%s is %s over budget.", name, m.over(one.Total)))
		}
	}
	advice = abridge(slices.DeleteFunc(advice, func(s string) bool { return s == "" }), "plans fail too")
	list := m.search(singles)
	if general := list.advise(); len(general) > 0 {
		return append(general, advice...)
	}
	return append(advice, fmt.Sprintf("Leave plans out of the request to get one that arrives in time for %s.", m.Currency.Format(list.best(list.cheapest.within).Total)))
}

// abridge keeps the first few sentences, and counts the others.
func abridge(advice []string, others string) []string {
	if len(advice) <= mostReasons+1 {
		return advice
	}
	return append(advice[:mostReasons], fmt.Sprintf("Another %s %s.", words.Number(len(advice)-mostReasons), others))
}

func (m *market) underMinimum(o solve.Order) string {
	bill := m.bill(o.Supplier, o.Choice, o.Lines, 0)
	minimum := o.Supplier.Terms.MinimumOrder
	if bill.Goods >= minimum {
		return ""
	}
	return fmt.Sprintf("The order from %s is %s under its minimum of %s.", o.Supplier.Name, m.Currency.Format(minimum-bill.Goods), m.Currency.Format(minimum))
}

func understocked(o solve.Order) []string {
	var items []string
	taken := map[*doc.Offer]int64{}
	for _, line := range o.Lines {
		offer := o.Supplier.Offer(line.Offer)
		if line.Quantity > stockLeft(offer, taken[offer]) {
			items = append(items, line.Item)
		}
		taken[offer] += line.Quantity
	}
	return slices.Compact(items)
}

// unlisted returns the items that a supplier does not list, and without which it has no plan.
func (m *market) unlisted(name string) []string {
	listed := map[string]bool{}
	if supplier := m.Source.Supplier(name); supplier != nil {
		for n := range supplier.Offers {
			for _, item := range supplier.Offers[n].Items {
				listed[item] = true
			}
		}
	}
	var missing []string
	allOptional := !m.hasRequired()
	for _, item := range m.Request.Items {
		if !listed[item.Name] && (!item.Optional || allOptional && len(listed) == 0) {
			missing = append(missing, item.Name)
		}
	}
	return missing
}

// turningSales returns a note for each supplier that has a sale begin or end while
// the first orders are being placed. The search sees only the prices at payment.
func turningSales(s *doc.Snapshot) (notes []string) {
	during := func(at calendar.Instant) bool { return at > s.Request.OrderAt && at <= s.PaidAt(0) }
	for _, supplier := range s.Source.Suppliers {
		if slices.ContainsFunc(supplier.Offers, func(o doc.Offer) bool { return o.Sale != nil && (during(o.Sale.From) || during(o.Sale.Until)) }) {
			notes = append(notes, "A sale at "+supplier.Name+" begins or ends between the quote and the payment, so an order there may be refused, or be capped at the price before the sale. Order a few minutes earlier or later.")
		}
	}
	return notes
}

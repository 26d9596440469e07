package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// An ItemChange is how the buying of one item differs. Its costs leave out shipping and tax.
type ItemChange struct {
	Item           string       `json:"item"`
	QuantityBefore int64        `json:"quantity_before" doc:"In units; 0 if it was not on the list"`
	QuantityAfter  int64        `json:"quantity_after"`
	CostBefore     money.Amount `json:"cost_before"`
	CostAfter      money.Amount `json:"cost_after"`
	Difference     money.Amount `json:"difference"`
	// Why is one or more whole sentences.
	Why string `json:"why"`
}

type purchase struct {
	doc.Item
	lines []line
	cost  money.Amount
}

type line struct {
	supplier string
	doc.LineReport
}

func (l line) sameOffer(other line) bool {
	return l.supplier == other.supplier && l.Offer == other.Offer
}

// purchases returns each item of a run by its folded name. Unless priced is set, they have no lines.
func purchases(r Run, priced bool) map[string]*purchase {
	all := map[string]*purchase{}
	for _, item := range r.Snapshot.Request.Items {
		all[text.Fold(item.Name)] = &purchase{Item: item}
	}
	if !priced {
		return all
	}
	for _, order := range r.plan().Orders {
		for _, l := range order.Lines {
			p := all[text.Fold(l.Item)]
			p.lines = append(p.lines, line{order.Supplier, l})
			p.cost += l.Amount
		}
	}
	return all
}

func itemChanges(before, after Run, priced bool) (changes []ItemChange) {
	earlier, later := purchases(before, priced), purchases(after, priced)
	seen := map[string]bool{}
	for _, item := range slices.Concat(after.Snapshot.Request.Items, before.Snapshot.Request.Items) {
		name := text.Fold(item.Name)
		if seen[name] {
			continue
		}
		seen[name] = true
		was, is := cmp.Or(earlier[name], &purchase{}), cmp.Or(later[name], &purchase{})
		if why := reasons(before.Snapshot, after.Snapshot, was, is); why != nil {
			changes = append(changes, ItemChange{
				Item: item.Name, QuantityBefore: was.Quantity, QuantityAfter: is.Quantity,
				CostBefore: was.cost, CostAfter: is.cost, Difference: is.cost - was.cost, Why: strings.Join(why, " "),
			})
		}
	}
	size := func(c ItemChange) money.Amount { return max(c.Difference, -c.Difference) }
	slices.SortStableFunc(changes, func(a, b ItemChange) int { return cmp.Compare(size(b), size(a)) })
	return changes
}

func reasons(before, after *doc.Snapshot, was, is *purchase) (why []string) {
	say := func(format string, args ...any) { why = append(why, fmt.Sprintf(format, args...)) }
	switch {
	case was.Quantity == 0:
		return []string{"It is new on the list."}
	case is.Quantity == 0:
		return []string{"It is no longer on the list."}
	case was.Quantity != is.Quantity:
		say("The quantity went from %s to %s.", words.Number(was.Quantity), words.Number(is.Quantity))
	}
	if is.Optional && !was.Optional {
		say("It is now optional.")
	} else if was.Optional && !is.Optional {
		say("It is no longer optional.")
	}
	moved := false
	for _, old := range was.lines {
		if change := offerChange(before, after, is.Name, old); change != "" {
			say("%s", change)
		}
		moved = moved || !slices.ContainsFunc(is.lines, old.sameOffer)
	}
	for _, l := range is.lines {
		moved = moved || !slices.ContainsFunc(was.lines, l.sameOffer)
	}
	samePacks := func(a, b line) bool { return a.sameOffer(b) && a.Quantity == b.Quantity }
	switch {
	case moved && is.lines == nil:
		say("It is now left out, and was %s.", sources(was.lines))
	case moved && was.lines == nil:
		say("It was left out, and is now %s.", sources(is.lines))
	case moved || why == nil && (was.cost != is.cost || !slices.EqualFunc(sorted(was.lines), sorted(is.lines), samePacks)):
		say("It is now %s, in place of %s.", sources(is.lines), sources(was.lines))
	}
	return why
}

// offerChange says what has become of an offer that the earlier plan bought, or returns "" if it could be bought as before.
func offerChange(before, after *doc.Snapshot, item string, old line) string {
	then, now := before.Source.Supplier(old.supplier).Offer(old.Offer), after.Source.Supplier(old.supplier).Offer(old.Offer)
	if now == nil || !now.Serves(item) {
		return fmt.Sprintf("%s's %s is no longer among the offers for it.", old.supplier, old.Offer)
	}
	each := pricing.Each(now, old.Quantity, after.PaidAt(0))
	switch {
	case now.Stock != nil && *now.Stock == 0:
		return old.supplier + " has sold out."
	case now.Stock != nil && *now.Stock < old.Quantity:
		return fmt.Sprintf("%s has only %s left.", old.supplier, words.Number(*now.Stock))
	case now.Pack != then.Pack:
		return fmt.Sprintf("%s's pack went from %s for %s to %s for %s.", old.supplier,
			words.Number(then.Pack), listed(before, then, old.Each), words.Number(now.Pack), listed(after, now, each))
	case each.Compare(old.Each) == 0:
		return ""
	case listed(before, then, old.Each) == listed(after, now, each):
		return fmt.Sprintf("%s's price is still %s, and the exchange rate has moved.", old.supplier, listed(after, now, each))
	}
	return fmt.Sprintf("%s's price went from %s to %s.", old.supplier, listed(before, then, old.Each), listed(after, now, each))
}

func listed(s *doc.Snapshot, o *doc.Offer, each money.Decimal) string {
	currency, price := s.ListedPrice(o, each)
	return currency.FormatPrice(price)
}

func sorted(lines []line) []line {
	return slices.SortedFunc(slices.Values(lines), func(a, b line) int {
		return cmp.Or(cmp.Compare(a.supplier, b.supplier), cmp.Compare(a.Offer, b.Offer))
	})
}

// sources returns "2 × lantern from A and 1 × lamp from B".
func sources(lines []line) string {
	said := make([]string, len(lines))
	for i, l := range lines {
		said[i] = l.Goods() + " from " + l.supplier
	}
	return words.List(said)
}

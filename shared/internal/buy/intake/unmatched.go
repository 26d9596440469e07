package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	// fewUnmatched is how many unmatched lines of a list get a problem each. More than that share one.
	fewUnmatched = 5
	matchRemedy  = "Choose offers with rehearsal match REQUEST, or use an offer's exact id, SKU, GTIN, MPN or title, as the item or under any_of."
	idRemedy     = "Give the id of something that the shop has, as the item or under any_of."
	skipRemedy   = " To go without an item, name it under skip in the request."
)

type unmatched struct {
	items    int
	problems []refusal.Problem
	// remedy is what to do about them all, where the problems do not each say so.
	remedy string
	// warnings are about optional items, which stop no run.
	warnings []string
}

func (r *resolver) unmatched(s *catalogSet, answers []match.Answer) (u unmatched) {
	if !r.allRead {
		return u // The items may be in a catalog that could not be read.
	}
	var own, listed, optional []int
	// If there is nothing at all to buy, unmatched optional items are problems too.
	anyMatched := len(r.Built.Suppliers(true)) > 0 || slices.ContainsFunc(r.Request.Items, func(item doc.Item) bool { return !item.Optional })
	for i, item := range r.Request.Items {
		switch {
		case r.Built.Matched(i) || item.Offers != nil:
		case item.Optional && anyMatched:
			optional = append(optional, i)
		case strings.HasPrefix(r.Request.ItemPlaces[i].Field, "items[") || r.Built.WhyUnmatched(i) != "":
			own = append(own, i)
		default:
			listed = append(listed, i)
		}
	}
	if len(own)+len(listed) == 0 {
		u.warnings = r.notSold(s, answers, optional)
		return u
	}
	var questions []refusal.Problem
	for _, c := range s.catalogs {
		questions = append(questions, c.Reading.Problems(c.Label, couldHoldNames)...)
	}
	if questions != nil {
		return unmatched{problems: questions} // Once they are answered, the items may match.
	}
	if u.items, u.remedy = len(own)+len(listed), matchRemedy; r.onlyIDs(s) {
		u.remedy = idRemedy
	}
	if listed != nil {
		u.remedy += skipRemedy
	}
	if len(listed) > fewUnmatched {
		u.problems = append(u.problems, r.unmatchedTogether(listed))
	} else {
		own = append(own, listed...)
	}
	for n, hits := range r.nearestOffers(s, answers, own[:min(len(own), maxSuggestions)]) {
		i := own[n]
		p := refusal.Problem{Place: r.Request.ItemPlaces[i]}
		p.Message = strings.TrimSpace("No offer matches the item " + text.Quote(r.Request.Items[i].Name) + ". " + r.Built.WhyUnmatched(i))
		if !r.onlyIDs(s) {
			p.Remedy = sayNearest(hits)
		}
		u.problems = append(u.problems, p)
	}
	// The remedy goes on the shared problem, or on the only one. Otherwise the refusal gives it once for all.
	if len(u.problems) == 1 || len(listed) > fewUnmatched {
		u.problems[0].Remedy, u.remedy = strings.TrimSpace(u.problems[0].Remedy+" "+u.remedy), ""
	}
	return u
}

// notSold warns of the optional items that match no offer, so that a typo in a name does not go unnoticed.
func (r *resolver) notSold(s *catalogSet, answers []match.Answer, optional []int) (warnings []string) {
	names := r.quotedNames(optional)
	if len(optional) > fewUnmatched {
		return []string{fmt.Sprintf("No offer matches %s, so they are left out: %s. Match the list to choose offers for them.", words.Count(len(optional), "optional item"), words.List(names))}
	}
	for n, hits := range r.nearestOffers(s, answers, optional) {
		warnings = append(warnings, "No offer matches the optional item "+names[n]+", so it is left out. "+cmp.Or(r.Built.WhyUnmatched(optional[n]), sayNearest(hits)))
	}
	return warnings
}

func (r *resolver) nearestOffers(s *catalogSet, answers []match.Answer, positions []int) [][]match.Hit {
	if len(positions) == 0 {
		return nil
	}
	items := make([]doc.Item, len(positions))
	for n, i := range positions {
		items[n] = r.Request.Items[i]
	}
	return match.New(s.list()).Propose(items, answers, match.Limits{Shown: 3, Most: 3})
}

func (r *resolver) quotedNames(positions []int) (names []string) {
	for _, i := range positions {
		names = append(names, text.Quote(r.Request.Items[i].Name))
	}
	return names
}

func couldHoldNames(q columns.Question) bool {
	return slices.ContainsFunc([]string{"item", "title", "sku", "mpn", "gtin"}, func(meaning string) bool { return slices.Contains(q.Choices, meaning) })
}

func (r *resolver) unmatchedTogether(items []int) refusal.Problem {
	const named = 30
	names := r.quotedNames(items[:min(len(items), named)])
	if len(items) > named {
		names = append(names, words.Number(len(items)-named)+" more")
	}
	last := len(names) - 1
	message := fmt.Sprintf("No offer matches %s: %s and %s.", words.Count(len(items), "item"), strings.Join(names[:last], ", "), names[last])
	return refusal.Problem{Place: r.Request.ItemPlaces[items[0]], Message: message}
}

func (r *resolver) onlyIDs(s *catalogSet) bool {
	return r.asked.idShops != nil && !slices.ContainsFunc(s.catalogs, func(c source.Catalog) bool { return len(c.Offers) > 0 })
}

func sayNearest(hits []match.Hit) string {
	var names []string
	for _, h := range hits {
		name := text.Quote(h.Title())
		if h.Key != h.Title() {
			name += " (" + text.Quote(h.Key) + ")"
		}
		if !h.Rejected && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return "No offer has words like these."
	}
	return "Nearest: " + words.List(names) + "."
}

// explain adds the remedy that all unmatched items share to a refusal, and a summary if they are its only problems.
func (u unmatched) explain(err error) error {
	why := refusal.As(err)
	if u.remedy == "" || why == nil {
		return err
	}
	if why.Remedy = u.remedy; !slices.ContainsFunc(why.Problems, func(p refusal.Problem) bool { return !slices.Contains(u.problems, p) }) {
		why.Message = words.Count(u.items, "item") + " have no exact or confirmed match in the catalogs."
	}
	return why
}

// unconfirmed warns of each supplier that has likely offers for items which the run cannot buy from it.
func (r *resolver) unconfirmed(catalogs []*catalog.Catalog, answers []match.Answer) (warnings []string) {
	const shown = 5
	suppliers := r.Built.Suppliers(false)
	// An item that names its offers takes no others, and one that every supplier has needs no more.
	var open []doc.Item
	var positions []int
	for i, item := range r.Request.Items {
		if item.Offers == nil && slices.ContainsFunc(suppliers, func(supplier string) bool { return !r.Built.Sells(supplier, i) }) {
			open, positions = append(open, item), append(positions, i)
		}
	}
	if open == nil {
		return nil
	}
	itemsAt := map[string][]string{}
	lacks := func(supplier string, n int) bool { return !r.Built.Sells(supplier, positions[n]) }
	for n, listings := range match.Unconfirmed(catalogs, open, answers, lacks) {
		for _, l := range listings {
			supplier, _ := r.Built.Supplier(l.Supplier())
			itemsAt[supplier] = slices.Compact(append(itemsAt[supplier], text.Quote(open[n].Name)))
		}
	}
	suppliers = slices.DeleteFunc(suppliers, func(supplier string) bool { return itemsAt[supplier] == nil })
	slices.SortStableFunc(suppliers, func(x, y string) int { return cmp.Compare(len(itemsAt[y]), len(itemsAt[x])) })
	for _, supplier := range suppliers[:min(len(suppliers), shown)] {
		warnings = append(warnings, fmt.Sprintf("%s has likely matches for %s that nobody has confirmed, so this run leaves them out. Match the list to use them.",
			supplier, words.List(itemsAt[supplier])))
	}
	if len(suppliers) > shown {
		warnings = append(warnings, "There are also unconfirmed likely matches at "+words.List(suppliers[shown:])+".")
	}
	return warnings
}

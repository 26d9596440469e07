package match

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
)

const (
	// maxNames is how many of an item's names are searched for by their words. The rest count only where an offer has them exactly.
	maxNames = 4
	// maxFollowed is how many titles are used to find the other suppliers' offers.
	maxFollowed = 3
)

// An effort bounds one search: the entries of the index that it looks at, and the titles that it then compares word by word.
type effort struct{ entries, titles int }

// effortFor shares the work among a list's items, so that a long list takes little longer than one of a hundred.
func effortFor(items int) effort {
	return effort{entries: min(max(8_000_000/max(items, 1), 12_000), 1_000_000), titles: min(max(12_000/max(items, 1), 40), 400)}
}

type ranking struct {
	*Matcher
	item       doc.Item
	effort     effort
	candidates []*candidate
	byPosition map[int]*candidate
	// queries has one for each of the item's first few names.
	queries []*search.Query
}

type candidate struct {
	Hit
	// at is the listing's position in the matcher.
	at int
	// score is how well it fits the item's own words, and peerScore how well it fits another supplier's title for the item.
	score, peerScore float64
	// samePart means that it has the item's part number, perhaps in another spelling.
	samePart bool
	// mismatch means that it contradicts the item, or is an accessory of it.
	mismatch bool
}

func (r *ranking) candidate(at int) *candidate {
	c := r.byPosition[at]
	if c == nil {
		c = &candidate{Hit: Hit{Listing: r.listings[at]}, at: at}
		r.byPosition[at], r.candidates = c, append(r.candidates, c)
	}
	return c
}

// shortlist returns the positions of the listings that are worth comparing with a query: each supplier's best few.
func (r *ranking) shortlist(q *search.Query, e effort) (positions []int) {
	const leastEach = 4
	if e.titles == 0 {
		return nil
	}
	better := func(x, y search.RoughHit) int {
		if x.Score != y.Score {
			return cmp.Compare(y.Score, x.Score)
		}
		return cmp.Compare(r.listings[x.Position].Key, r.listings[y.Position].Key)
	}
	each := max(e.titles/max(len(r.best), 1), leastEach)
	var suppliers []int
	r.index.Search(q, e.entries, func(lead search.RoughHit) {
		supplier := r.suppliers[lead.Position]
		leads := r.best[supplier]
		if len(leads) == 0 {
			suppliers = append(suppliers, supplier)
		}
		if len(leads) == each && (lead.Score < leads[each-1].Score || better(lead, leads[each-1]) >= 0) {
			return
		}
		at, _ := slices.BinarySearchFunc(leads, lead, better)
		r.best[supplier] = slices.Insert(leads[:min(len(leads), each-1)], at, lead)
	})
	var leads []search.RoughHit
	for _, supplier := range suppliers {
		leads, r.best[supplier] = append(leads, r.best[supplier]...), r.best[supplier][:0]
	}
	slices.SortFunc(leads, better)
	for _, lead := range leads[:min(len(leads), e.titles)] {
		positions = append(positions, lead.Position)
	}
	return positions
}

// searchNames scores the listings by the item's own words, and marks those that are likely.
func (r *ranking) searchNames() {
	var confirmed []*search.Title
	for _, c := range r.candidates {
		if c.Confirmed && len(confirmed) < 8 {
			confirmed = append(confirmed, r.title(c.at))
		}
	}
	names := NamesOf(r.item)
	for _, name := range names[:min(len(names), maxNames)] {
		q := search.Parse(name)
		r.queries = append(r.queries, q)
		positions := r.shortlist(q, r.effort)
		fits, suppliers := make([]*search.Fit, len(positions)), make([]int, len(positions))
		for i, at := range positions {
			fits[i], suppliers[i] = new(q.Fit(r.title(at))), r.suppliers[at]
		}
		for i, sure := range search.Sure(fits, suppliers, confirmed) {
			if f := fits[i]; f.Named {
				c := r.candidate(positions[i])
				if c.Likely = c.Likely || sure; f.Score > c.score {
					c.score, c.mismatch = f.Score, f.Conflicts || f.Accessory
				}
			}
		}
	}
	r.searchDescription()
	r.markNamed()
}

// searchDescription lets the item's description sway the ranking. It makes no listing likely, since many parts
// share one description, but a listing that lacks its details is not likely either.
func (r *ranking) searchDescription() {
	if r.item.Description == "" {
		return
	}
	q := search.Parse(r.item.Description)
	for _, at := range r.shortlist(q, r.effort) {
		if q.Fit(r.title(at)).Named {
			r.candidate(at)
		}
	}
	for _, c := range r.candidates {
		f := q.Fit(r.title(c.at))
		c.score = max(c.score, 0.6*f.Score) + 0.3*min(c.score, f.Score)
		c.Likely = c.Likely && f.HasDetails()
	}
}

// markNamed scores the listings that were found by an exact name, a part number or an answer, whatever their titles.
func (r *ranking) markNamed() {
	var exact []*candidate
	for _, c := range r.candidates {
		if c.Exact && !c.Rejected {
			exact = append(exact, c)
		}
	}
	// One shop's 101 may be a tent and another's a peg, and one title may cover every size. A run takes any of them, but they need a look.
	agree := !slices.ContainsFunc(exact, func(c *candidate) bool {
		first := exact[0]
		if c.samePart && first.samePart {
			return false
		}
		return c.Variant() != first.Variant() || len(r.item.AnyOf) == 0 && c.Title() != first.Title() &&
			!search.Parse(first.Title()).Fit(r.title(c.at)).Named
	})
	for _, c := range r.candidates {
		if c.Exact {
			c.Likely = agree
		} else if c.samePart {
			c.Likely = true
		}
		if c.Likely = c.Confirmed || c.Likely && !c.Rejected; c.Exact || c.samePart || c.Confirmed {
			c.score, c.mismatch = max(c.score, 1), false
		}
	}
}

// followConfirmed uses the titles that a person has confirmed to find the other suppliers' offers.
func (r *ranking) followConfirmed() {
	leaders := r.leaders(func(c *candidate) bool { return c.Confirmed })
	for _, c := range leaders {
		r.follow(c, 0.9)
	}
	for _, c := range r.candidates {
		// It has only some of the item's words, and none of the confirmed titles'.
		if leaders != nil && c.peerScore == 0 && c.score < 0.7 {
			c.score /= 2
		}
	}
}

// followBest does the same with the best titles that nobody has confirmed, which count for less.
func (r *ranking) followBest(takenBy map[int]int) {
	if slices.ContainsFunc(r.candidates, func(c *candidate) bool { return c.Confirmed }) {
		return
	}
	leaders := r.leaders(func(c *candidate) bool { return c.Likely })
	if leaders == nil {
		leaders = r.leaders(func(c *candidate) bool { return c.score >= 0.3 && !c.mismatch && !c.Rejected && takenBy[c.at] == 0 })
	}
	for _, c := range leaders {
		if c.score >= 0.8*leaders[0].score {
			r.follow(c, 0.6*min(c.score, 1))
		}
	}
}

func (r *ranking) leaders(pass func(*candidate) bool) (leaders []*candidate) {
	slices.SortFunc(r.candidates, byRank)
	for _, c := range r.candidates {
		alike := func(other *candidate) bool {
			return r.suppliers[other.at] == r.suppliers[c.at] || other.Title() == c.Title()
		}
		if len(leaders) < maxFollowed && pass(c) && !slices.ContainsFunc(leaders, alike) {
			leaders = append(leaders, c)
		}
	}
	return leaders
}

// follow raises the other suppliers' listings whose titles are like the leader's.
func (r *ranking) follow(leader *candidate, trust float64) {
	q := search.Parse(leader.Title() + ", " + leader.Variant())
	for _, at := range r.shortlist(q, effort{r.effort.entries / 4, r.effort.titles / 4}) {
		if r.suppliers[at] == r.suppliers[leader.at] {
			continue
		}
		f, own := q.Fit(r.title(at)), r.queries[0].Fit(r.title(at))
		if !f.Named && !f.Measured {
			continue
		}
		peerScore := trust * f.Score
		if own.Conflicts || own.Accessory {
			peerScore /= 2
		}
		c := r.candidate(at)
		c.peerScore += (1 - c.peerScore) * peerScore
		// Many parts share one title, so only the number itself makes a numbered part likely.
		numbered := r.queries[0].HasCode() || leader.named().MPN != "" && c.named().MPN != ""
		if leader.Confirmed && f.SameWords() && !numbered && !c.Rejected && !own.Conflicts {
			c.Likely = true
		}
	}
}

func (c *candidate) total() float64 {
	total := max(c.score, c.peerScore) + 0.5*min(c.score, c.peerScore)
	if !slices.ContainsFunc(c.Rows, (*catalog.Offer).Available) {
		total *= 0.95
	}
	return total
}

// byRank puts the better candidate first. The order of a catalog's rows never decides.
func byRank(x, y *candidate) int {
	if order := cmp.Or(trueFirst(y.Rejected, x.Rejected), trueFirst(x.Used(), y.Used()), trueFirst(x.Likely, y.Likely), cmp.Compare(y.total(), x.total())); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(x.Supplier(), y.Supplier()), cmp.Compare(x.Key, y.Key))
}

// choose returns the hits to show. Suppliers take turns, so that one with many near misses cannot crowd out another's only offer.
func (r *ranking) choose(limits Limits) []Hit {
	slices.SortFunc(r.candidates, byRank)
	type turn struct {
		*candidate
		priority float64
	}
	var turns []turn
	taken := map[int]int{}
	for _, c := range r.candidates {
		const noise = 0.04
		priority, earlier := c.total(), taken[r.suppliers[c.at]]
		switch {
		case c.Rejected:
			priority = -1
		case priority < noise:
			continue
		case earlier == 0 && priority >= 0.1*r.candidates[0].total():
			priority += 20
		case c.Likely || c.Used():
			priority += 10
		default:
			priority /= 1 + 0.25*float64(earlier)
		}
		turns = append(turns, turn{c, priority})
		taken[r.suppliers[c.at]]++
	}
	slices.SortStableFunc(turns, func(x, y turn) int { return cmp.Compare(y.priority, x.priority) })
	var shown, more []*candidate
	for i, t := range turns {
		if i < limits.Shown {
			shown = append(shown, t.candidate)
		} else if (t.Likely || t.Used() || t.Rejected) && len(shown)+len(more) < limits.Most {
			more = append(more, t.candidate)
		}
	}
	slices.SortFunc(shown, byRank)
	hits := make([]Hit, 0, len(shown)+len(more))
	for _, c := range append(shown, more...) {
		hits = append(hits, c.Hit)
	}
	return hits
}

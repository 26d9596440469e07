package intake

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Freeze reads a request and its catalogs into a snapshot. Whatever is wrong
// with any of them comes back in one [refusal.InvalidInput].
func Freeze(ctx context.Context, in Input) (*Frozen, error) {
	name := text.Clean(in.Name)
	r, problems := request.Read(name, in.Data, request.Defaults{Now: in.Now, Timezone: in.Timezone, MaxValidFor: in.MaxValidFor})
	problems = append(problems, postpone(name, &r.Request, in)...)
	listLayouts, inLists, err := openLists(ctx, r, in.Open)
	if err != nil {
		return nil, err
	}
	wanted, ambiguous := r.Basket.Names()
	answers, err := in.Recall.answers(ctx, wanted)
	if err != nil {
		return nil, err
	}
	maps.Copy(wanted, match.Keys(r.Basket.Written(), answers))
	opened, err := openAll(ctx, r.Catalogs, r.Currency.Code, wanted, in.Open)
	if err != nil {
		return nil, err
	}
	var offered map[string]bool
	if ambiguous {
		offered = opened.offered()
	}
	problems = slices.Concat(problems, inLists, r.ResolveItems(offered))
	mayAsk := in.Ask != nil || in.OnlyRequest
	if len(opened.catalogs) == 0 && (len(problems)+len(opened.problems) > 0 || len(r.Suppliers) == 0) {
		return nil, refuse(name, problems, opened.problems)
	}
	want := source.Want{Request: &r.Request, Currency: r.Currency, Zones: []calendar.Zone{r.Zone}, LostRates: r.LostRates, Answers: answers, AllStock: in.AllStock, Live: mayAsk}
	for _, s := range r.Suppliers {
		addTerms(&want, s.Name, source.Given{Terms: s.Terms, Place: s.Place})
	}
	names := resolver{Request: r, allRead: len(opened.problems) == 0 && !r.LostCatalogs, mayAsk: mayAsk}
	names.Built = source.Build(want, opened.catalogs)
	if names.Built.TooLarge {
		return nil, refuse(name, problems, opened.problems, names.Built.Problems)
	}
	shops := &names.asked
	if names.allRead {
		shops.idShops, names.problems = findIDShops(r, &want, opened, names.Built)
	}
	if names.problems != nil {
		return nil, refuse(name, problems, names.problems)
	}
	if shops.idShops != nil {
		names.Built = source.Build(want, shops.catalogs(opened, &want))
	} else if empty := opened.emptyProblems(); empty != nil && len(names.Built.Problems) == 0 {
		return nil, refuse(name, problems, opened.problems, empty)
	}
	if typos := names.checkSuppliers(); len(typos) > 0 {
		// Terms under a misspelt name would otherwise also be reported as missing.
		for meant, s := range typos {
			addTerms(&want, meant, source.Given{Terms: s.Terms, Place: s.Place})
		}
		names.Built = source.Build(want, shops.catalogs(opened, &want))
	}
	// No shop gets the address for a request that is refused anyway.
	if in.Ask != nil && !in.OnlyRequest && len(problems)+len(opened.problems) == 0 && names.readyToAsk(opened, answers, in.Shown) {
		if err := names.learn(ctx, in, &want, opened); err != nil {
			return nil, err
		}
	}
	names.checkOffers()
	unmatched := names.unmatched(opened, answers)
	names.resolvePlans()
	names.resolveConditions()
	names.checkWithout(in.Shown)
	built := names.Built
	draft := names.draft()
	_, _, gaps := shops.fit(&draft, built)
	draft.Request.Rates = built.KeepUsedRates(r.Rates, r.Currency.Code)
	if err := refuse(name, problems, unmatched.problems, names.problems, opened.problems, built.Problems, gaps); err != nil {
		return nil, unmatched.explain(err)
	}
	// Finish with the catalogs first, so that their memory can be freed while the snapshot is encoded.
	frozen := &Frozen{
		Catalogs: opened.notes,
		Warnings: slices.Concat(r.Basket.Warnings, opened.warnings, built.Warnings, unmatched.warnings, names.unconfirmed(opened.list(), answers)),
		Recipe:   recipeOf(r, opened.answers, built.Used),
		Layouts:  append(listLayouts, opened.layouts...),
	}
	frozen.Recipe.Shown, frozen.Recipe.Checkouts = in.Shown, opened.checkouts
	frozen.Recipe.Live, frozen.Recipe.Shops = hasLive(&built.Source), shops.shops
	if err := shops.freeze(ctx, in, draft, built, frozen); err != nil {
		return nil, err
	}
	frozen.Warnings = slices.Concat(frozen.Warnings, uselessPriceRises(frozen.Snapshot), uselessCodeRefusals(frozen.Snapshot), addressWarnings(frozen.Snapshot))
	return frozen, nil
}

// addTerms records the terms that a request gives under a supplier's name, or under "default".
func addTerms(want *source.Want, name string, given source.Given) {
	if name = text.Fold(name); name == request.DefaultSupplier {
		want.Default = given
		return
	}
	if want.Overrides == nil {
		want.Overrides = map[string]source.Given{}
	}
	if _, taken := want.Overrides[name]; !taken {
		want.Overrides[name] = given
	}
}

// refuse returns the refusal for some problems, or nil if there are none.
// Those of the request come first, and each file's are in the order of its lines.
func refuse(requestName string, lists ...[]refusal.Problem) error {
	all := slices.Concat(lists...)
	rank := map[string]int{requestName: 0}
	for _, p := range all {
		if _, ok := rank[p.File]; !ok {
			rank[p.File] = len(rank)
		}
	}
	slices.SortStableFunc(all, func(a, b refusal.Problem) int {
		return cmp.Or(cmp.Compare(rank[a.File], rank[b.File]), cmp.Compare(a.Line, b.Line))
	})
	var problems refusal.Problems
	seen := map[refusal.Problem]bool{}
	for _, p := range all {
		if !seen[p] {
			seen[p] = true
			problems.Add(p.Place, p.Message, p.Remedy)
		}
	}
	return problems.Err()
}

// WindowField is the field of a problem with [Input.Within].
const WindowField = "within"

// postpone moves a request's order time to the end of the window for approval.
// Its deadline has been read by then, so "friday" stays the Friday that was meant.
func postpone(name string, r *doc.Request, in Input) []refusal.Problem {
	if in.Within <= 0 || r.OrderAt == 0 || r.Deadline == 0 {
		return nil
	}
	end, window := calendar.InstantOf(in.Now.Add(in.Within)), calendar.Span(int64(in.Within/time.Second))
	problem := refusal.Problem{Place: refusal.Place{File: name, Field: WindowField}, Remedy: "Give approvers less time."}
	switch {
	case in.MaxValidFor > 0 && in.Within > in.MaxValidFor:
		problem.Message = "Approvers would have " + window + ", and a report here may last " + calendar.Span(int64(in.MaxValidFor/time.Second)) + "."
	case end >= r.Deadline:
		problem.Message = "Approvers would have " + window + ", which runs past the deadline."
	default:
		r.OrderAt, r.OrderNow, r.ValidFor = max(r.OrderAt, end), false, int64(in.Within/time.Second)
		return nil
	}
	return []refusal.Problem{problem}
}

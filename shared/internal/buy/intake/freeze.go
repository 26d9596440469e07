package intake

import (
	"cmp"
	"context"
	"maps"
	"slices"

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
	wanted, doubtful := r.Basket.Names()
	answers, err := in.Recall.answers(ctx, wanted)
	if err != nil {
		return nil, err
	}
	maps.Copy(wanted, match.Keys(r.Basket.Written(), answers))
	shelf, err := openAll(ctx, r.Catalogs, r.Currency.Code, wanted, in.Open)
	if err != nil {
		return nil, err
	}
	var offered map[string]bool
	if doubtful {
		offered = shelf.offered()
	}
	problems = slices.Concat(problems, inLists, r.Settle(offered))
	mayAsk := in.Ask != nil || in.OnlyRequest
	if len(shelf.catalogs) == 0 && (len(problems)+len(shelf.problems) > 0 || len(r.Suppliers) == 0) {
		return nil, refuse(name, problems, shelf.problems)
	}
	want := source.Want{Request: &r.Request, Currency: r.Currency, Zones: []calendar.Zone{r.Zone}, LostRates: r.LostRates, Answers: answers, AllStock: in.AllStock, Live: mayAsk}
	for _, s := range r.Suppliers {
		give(&want, s.Name, source.Given{Terms: s.Terms, Place: s.Place})
	}
	names := resolver{Request: r, whole: len(shelf.problems) == 0 && !r.LostCatalogs, mayAsk: mayAsk}
	names.Built = source.Build(want, shelf.catalogs)
	if names.Built.TooLarge {
		return nil, refuse(name, problems, shelf.problems, names.Built.Problems)
	}
	shops := &names.inquiry
	if names.whole {
		shops.idShops, names.problems = findIDShops(r, &want, shelf, names.Built)
	}
	if names.problems != nil {
		return nil, refuse(name, problems, names.problems)
	}
	if shops.idShops != nil {
		names.Built = source.Build(want, shops.catalogs(shelf, &want))
	} else if bare := shelf.bare(); bare != nil && len(names.Built.Problems) == 0 {
		return nil, refuse(name, problems, shelf.problems, bare)
	}
	if slips := names.checkSuppliers(); len(slips) > 0 {
		// Terms under a misspelt name would otherwise also be reported as missing.
		for meant, s := range slips {
			give(&want, meant, source.Given{Terms: s.Terms, Place: s.Place})
		}
		names.Built = source.Build(want, shops.catalogs(shelf, &want))
	}
	// No shop gets the address for a request that is refused anyway.
	if in.Ask != nil && !in.OnlyRequest && len(problems)+len(shelf.problems) == 0 && names.soundSoFar(shelf, answers, in.Shown) {
		if err := names.learn(ctx, in, &want, shelf); err != nil {
			return nil, err
		}
	}
	names.checkOffers()
	unmatched := names.unmatched(shelf, answers)
	names.resolvePlans()
	names.resolveConditions()
	names.checkWithout(in.Shown)
	built := names.Built
	draft := names.draft()
	_, _, gaps := shops.fit(&draft, built)
	draft.Request.Rates = built.KeepUsedRates(r.Rates, r.Currency.Code)
	if err := refuse(name, problems, unmatched.problems, names.problems, shelf.problems, built.Problems, gaps); err != nil {
		return nil, unmatched.explain(err)
	}
	// All that needs the catalogs comes first, so that their memory is free while the snapshot is encoded.
	frozen := &Frozen{
		Catalogs: shelf.notes,
		Warnings: slices.Concat(r.Basket.Warnings, shelf.warnings, built.Warnings, unmatched.warnings, names.unconfirmed(shelf.read(), answers)),
		Recipe:   recipeOf(r, shelf.answers, built.Used),
		Layouts:  append(listLayouts, shelf.layouts...),
	}
	frozen.Recipe.Shown, frozen.Recipe.Checkouts = in.Shown, shelf.checkouts
	frozen.Recipe.Live, frozen.Recipe.Shops = hasLive(&built.Source), shops.shops
	if err := shops.freeze(ctx, in, draft, built, frozen); err != nil {
		return nil, err
	}
	frozen.Warnings = slices.Concat(frozen.Warnings, idleRises(frozen.Snapshot), idleRefusals(frozen.Snapshot), unaddressed(frozen.Snapshot))
	return frozen, nil
}

// give adds the terms that a request has under a name.
func give(want *source.Want, name string, given source.Given) {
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

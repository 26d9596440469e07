package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	maxAskedShops  = 20
	maxAskedOffers = 200 // at each shop
)

// An Asker gets quotes from shops' checkouts. If a shop cannot be asked, it sets that shop's Failure and returns no error.
type Asker interface {
	// Learn fills in what each shop says of its offers in a draft.
	Learn(ctx context.Context, draft *doc.Snapshot, shops []*quoted.Shop) error
	// Confirm gets a quote for each order of the plans. freeze returns the snapshot for the answers so far.
	Confirm(ctx context.Context, shops []*quoted.Shop, freeze func() (*doc.Snapshot, error)) error
	// Again repeats the questions behind a snapshot, and describes how the answers differ.
	Again(ctx context.Context, s *doc.Snapshot, shops []*quoted.Shop) (changes []string, err error)
}

type askedShops struct {
	idShops []idShop
	// shops is sorted by name.
	shops []*quoted.Shop
	// places holds, by folded name, where the request names a shop.
	places map[string]refusal.Place
}

func (q *askedShops) shop(name string) *quoted.Shop {
	if i := slices.IndexFunc(q.shops, func(s *quoted.Shop) bool { return text.Fold(s.Name) == text.Fold(name) }); i >= 0 {
		return q.shops[i]
	}
	return nil
}

// catalogs returns the opened catalogs plus one for each [idShop], which offers every id until it has been asked.
func (q *askedShops) catalogs(s *catalogSet, want *source.Want) []source.Catalog {
	return withIDs(s.catalogs, q.idShops, want, func(name, id string) bool {
		shop := q.shop(name)
		return shop == nil || shop.Priced(id)
	})
}

func hasLive(s *doc.Source) bool {
	return slices.ContainsFunc(s.Suppliers, func(s doc.Supplier) bool { return s.Terms.Live })
}

// readyToAsk reports whether there are shops to ask, and the request has no problem that would refuse it anyway.
func (r *resolver) readyToAsk(s *catalogSet, answers []match.Answer, v *observed.Overlay) bool {
	if !hasLive(&r.Built.Source) {
		return false
	}
	trial := *r
	trial.problems = slices.Clone(r.problems)
	trial.checkOffers()
	trial.resolvePlans()
	trial.resolveConditions()
	trial.checkWithout(v)
	return len(trial.problems)+len(trial.unmatched(s, answers).problems)+len(r.Built.Problems) == 0
}

func (r *resolver) draft() doc.Snapshot {
	return doc.Snapshot{Currency: r.Request.Currency, Request: r.Request.Request, Source: r.Built.Source, Zones: r.Built.Zones, Carts: r.Built.Carts}
}

// learn asks the shops for their terms, and builds the source again without the ids that they do not sell.
func (r *resolver) learn(ctx context.Context, in Input, want *source.Want, s *catalogSet) error {
	q, name := &r.asked, text.Clean(in.Name)
	if err := refuse(name, q.choose(r.Request, r.Built, in)); err != nil {
		return err
	}
	if err := in.Ask.Learn(ctx, new(r.draft()), q.shops); err != nil {
		return fmt.Errorf("ask the shops: %w", err)
	}
	if err := refuse(name, q.failures()); err != nil {
		return err
	}
	if q.idShops != nil {
		r.Built = source.Build(*want, q.catalogs(s, want))
		q.explain(r.Built, r.Request.Items)
	}
	return nil
}

// choose lists the shops to ask: the live suppliers, except those that in.Shown leaves out.
func (q *askedShops) choose(r *request.Request, built *source.Built, in Input) (problems []refusal.Problem) {
	q.places = map[string]refusal.Place{}
	for _, s := range r.Suppliers {
		q.places[text.Fold(s.Name)] = s.Place
	}
	for _, s := range built.Source.Suppliers {
		if !s.Terms.Live || in.Shown.LeavesOut(s.Name) {
			continue
		}
		shop := &quoted.Shop{Name: s.Name, Address: s.Terms.UCP, Currency: cmp.Or(s.Offers[0].Listed, r.Currency.Code)}
		if i := slices.IndexFunc(q.idShops, func(id idShop) bool { return id.name == s.Name }); i >= 0 {
			shop.IDsOnly, shop.Currency = true, cmp.Or(q.idShops[i].currency, shop.Currency)
			q.places[text.Fold(s.Name)] = q.idShops[i].place
		}
		q.shops = append(q.shops, shop)
		if len(s.Offers) > maxAskedOffers {
			problems = append(problems, q.problem(shop, fmt.Sprintf("%s would be asked about %s, and the limit is %d.", s.Name, words.Count(len(s.Offers), "offer"), maxAskedOffers),
				"Split the request, or give the shop's catalog and its terms with quote: never."))
		}
	}
	if len(q.shops) > maxAskedShops {
		problems = append(problems, q.problem(q.shops[maxAskedShops], fmt.Sprintf("%s would be asked for quotes, and the limit is %d.", words.Count(len(q.shops), "shop"), maxAskedShops),
			"Give some of them their shipping and delivery, with quote: never."))
	}
	return problems
}

func (q *askedShops) place(shop *quoted.Shop) refusal.Place {
	return cmp.Or(q.places[text.Fold(shop.Name)], refusal.Place{Field: "suppliers"})
}

func (q *askedShops) problem(shop *quoted.Shop, message, remedy string) refusal.Problem {
	return refusal.Problem{Place: q.place(shop), Message: message, Remedy: remedy}
}

func (q *askedShops) failures() (problems []refusal.Problem) {
	for _, shop := range q.shops {
		if shop.Failure != "" {
			message := shop.Name + " could not be asked for quotes: " + strings.TrimSuffix(shop.Failure, ".") + "."
			problems = append(problems, q.problem(shop, strings.Join(append([]string{message}, shop.Warnings...), " "), shop.Remedy))
		}
	}
	return problems
}

// explain records, for each item with no offer, why the shops without a catalog rejected its ids.
func (q *askedShops) explain(built *source.Built, items []doc.Item) {
	for i, item := range items {
		for _, shop := range q.shops {
			var causes []string
			for _, id := range idsOf(item, shop.Name) {
				if limit, refused := shop.Limits[id]; refused && shop.IDsOnly && !built.Matched(i) {
					causes = append(causes, limit.Why(id))
				}
			}
			if causes != nil {
				built.Explain(i, shop.Name+" "+words.List(causes)+".")
			}
		}
	}
}

// fit returns a copy of the source with the shops' answers applied, which an overlay may safely change. It does not read
// draft.Source.
func (q *askedShops) fit(draft *doc.Snapshot, built *source.Built) (fitted doc.Source, warnings []string, problems []refusal.Problem) {
	if q.shops == nil {
		return built.Source, nil, nil
	}
	fitted.Suppliers = slices.Clone(built.Source.Suppliers)
	for i := range fitted.Suppliers {
		s := &fitted.Suppliers[i]
		shop := q.shop(s.Name)
		if s.Offers = slices.Clone(s.Offers); shop == nil || !s.Terms.Live {
			continue
		}
		fit := shop.Fit(draft, s, built.HasFee(s.Name))
		*s, warnings = fit.Supplier, append(warnings, fit.Warnings...)
		s.Terms.Ships = shop.Ships
		switch fit.Gap {
		case quoted.NoFee:
			problems = append(problems, built.Lacks(s.Name, catalog.Shipping, q.place(shop)))
		case quoted.NoTime:
			problems = append(problems, built.Lacks(s.Name, catalog.Delivery, q.place(shop)))
		case quoted.NoRate:
			budget := draft.Currency.Code
			problems = append(problems, q.problem(shop, fmt.Sprintf("%s charges in %s, the budget is in %s, and there is no rate between them.", s.Name, fit.Currency, budget),
				fmt.Sprintf("Give the budget in %[1]s, or add rates: {%[1]s: …} to the request, with what one %[1]s costs in %[2]s.", fit.Currency, budget)))
		}
		if rate := draft.Request.Rates[fit.Currency]; rate != "" && fit.Currency != draft.Currency.Code {
			built.UseRate(fit.Currency, rate)
		}
	}
	return fitted, warnings, problems
}

// freeze gets quotes for the plans' orders, and fills in frozen's snapshot, warnings and asked shops.
func (q *askedShops) freeze(ctx context.Context, in Input, draft doc.Snapshot, built *source.Built, frozen *Frozen) error {
	var corrections, warnings []string
	encode := func() (_ *doc.Snapshot, err error) {
		s := draft
		s.Carts = q.carts(built)
		var gaps []refusal.Problem
		if s.Source, warnings, gaps = q.fit(&draft, built); gaps != nil {
			return nil, refuse(text.Clean(in.Name), gaps)
		}
		if corrections = in.Shown.Apply(&s.Source, s.Currency); in.OnlyRequest {
			addPlaceholderDeliveries(&s.Source)
		}
		if frozen.Snapshot, frozen.Bytes, err = doc.Freeze(s); err != nil {
			return nil, fmt.Errorf("freeze the snapshot: %w", err)
		}
		return frozen.Snapshot, nil
	}
	if q.shops != nil {
		if err := in.Ask.Confirm(ctx, q.shops, encode); err != nil {
			return err
		}
	}
	if _, err := encode(); err != nil {
		return err
	}
	frozen.Warnings = slices.Concat(corrections, frozen.Warnings, warnings)
	for _, shop := range q.shops {
		frozen.Warnings = append(frozen.Warnings, shop.Warnings...)
		asked := doc.AskedShop{Supplier: shop.Name}
		if shop.Personal {
			asked.Contact = quoted.Contact(draft.Request.Destination)
		}
		frozen.Asked = append(frozen.Asked, asked)
	}
	return nil
}

// addPlaceholderDeliveries gives a delivery time to the offers that lack one because their shop was not asked.
func addPlaceholderDeliveries(s *doc.Source) {
	for _, supplier := range s.Suppliers {
		for i := range supplier.Offers {
			supplier.Offers[i].Delivery = cmp.Or(supplier.Offers[i].Delivery, doc.Delivery{Unit: doc.Minutes})
		}
	}
}

// carts returns the source's carts, updated from the asked shops: it adds those that only a UCP profile announces, and the
// scale of goods that are sold in fractions.
func (q *askedShops) carts(built *source.Built) []doc.Cart {
	carts := slices.Clone(built.Carts)
	for _, shop := range q.shops {
		i, known := slices.BinarySearchFunc(carts, shop.Name, func(c doc.Cart, name string) int { return cmp.Compare(c.Supplier, name) })
		if !known {
			supplier := built.Source.Supplier(shop.Name)
			if shop.Cart == nil || supplier == nil || slices.Contains(built.NoCarts, shop.Name) {
				continue
			}
			carts = slices.Insert(carts, i, doc.Cart{Supplier: shop.Name, CartAddress: *shop.Cart})
			for j := range supplier.Offers {
				id := supplier.Offers[j].ID // The shop was asked about the offer by this id.
				carts[i].Items = append(carts[i].Items, doc.CartItem{Offer: id, ID: id})
			}
		}
		carts[i].Items = withScales(carts[i].Items, shop)
	}
	return carts
}

// withScales returns a copy of a cart's items, each counted as the shop's checkout counts it.
func withScales(items []doc.CartItem, shop *quoted.Shop) []doc.CartItem {
	scales := map[string]int{}
	for i := range shop.Exchanges {
		for _, item := range shop.Exchanges[i].Answer.Items {
			scales[item.Offer] = item.Scale
		}
	}
	items = slices.Clone(items)
	for i := range items {
		items[i].Scale = cmp.Or(scales[items[i].Offer], items[i].Scale)
	}
	return items
}

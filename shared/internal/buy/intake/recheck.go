package intake

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// RecipeFormat is the stored format of a [Recipe].
const RecipeFormat = "rehearsal.recipe/1"

// A Recipe is what [Recheck] needs, besides the snapshot, to build its source again.
type Recipe struct {
	Format   string `json:"format"`
	Catalogs []Ref  `json:"catalogs"`
	// Suppliers holds the request's terms by supplier, as they were written.
	Suppliers map[string]map[catalog.Term]string `json:"suppliers,omitempty"`
	// Matches are the remembered matches that the run used, so that later answers do not change its source.
	Matches []match.Answer `json:"matches,omitempty"`
	// Rates are all that the request gave. The snapshot has only those that were used, and a new offer may need another.
	Rates map[string]money.Decimal `json:"rates,omitempty"`
	// Shown holds the corrections from an earlier purchase, if the run buys the rest of one.
	Shown *observed.Overlay `json:"shown,omitzero"`
	// Checkouts are the UCP addresses that came with the catalogs, so that one opened since does not change the source.
	Checkouts []string `json:"checkouts,omitempty"`
	// Live means that some suppliers were to be asked. Shops are those that were, with their answers.
	Live  bool           `json:"live,omitzero"`
	Shops []*quoted.Shop `json:"shops,omitempty"`
}

// recipeOf keeps the answers with which each catalog was read, so that a later answer cannot change the reading.
func recipeOf(r *request.Request, answers []columns.Answers, matches []match.Answer) Recipe {
	recipe := Recipe{Format: RecipeFormat, Matches: matches, Rates: r.Rates}
	for i, c := range r.Catalogs {
		c.Columns = answers[i]
		recipe.Catalogs = append(recipe.Catalogs, c.Ref)
	}
	if len(r.Suppliers) > 0 {
		recipe.Suppliers = map[string]map[catalog.Term]string{}
	}
	for _, s := range r.Suppliers {
		recipe.Suppliers[s.Name] = s.Written
	}
	return recipe
}

const maxChanges = 20

// Recheck reads a snapshot's catalogs again and describes what changed, in sentences without full stops. There are no changes
// only if they give the same source, byte for byte; catalogs then has a note for each in the recipe, in order. A catalog that
// is gone or unreadable is a change, and has no note. Unless ask is nil, the asked shops are asked again, and different answers
// are changes too. If a shop cannot be reached, the error is a refusal.
func Recheck(ctx context.Context, s *doc.Snapshot, recipe Recipe, open Opener, ask Asker) (catalogs []doc.CatalogNote, changes []string, err error) {
	if recipe.Format != RecipeFormat {
		return nil, nil, fmt.Errorf("read the recipe: %w", &canon.FormatError{Got: recipe.Format, Want: RecipeFormat})
	}
	asked := s.Request
	if recipe.Rates != nil {
		asked.Rates = recipe.Rates
	}
	want := source.Want{Request: &asked, Currency: s.Currency, Zones: append([]calendar.Zone{s.Zone("")}, s.Zones...), Answers: recipe.Matches}
	want.FirstRules, want.Live = s.Rules == doc.FirstRules, recipe.Live
	for name, written := range recipe.Suppliers {
		terms, err := request.ReadTerms(written)
		if err != nil {
			return nil, nil, fmt.Errorf("read the recipe's terms for %q: %w", name, err)
		}
		addTerms(&want, name, source.Given{Terms: terms})
	}
	refs := make([]request.Catalog, len(recipe.Catalogs))
	for i, ref := range recipe.Catalogs {
		refs[i].Ref = ref
	}
	wanted := match.Keys(s.Request.Items, recipe.Matches)
	for _, item := range s.Request.Items {
		for _, name := range match.NamesOf(item) {
			wanted[text.Fold(name)] = true
		}
	}
	opened, err := openAll(ctx, refs, s.Currency.Code, wanted, func(ctx context.Context, ref Ref) (File, error) {
		file, err := open(ctx, ref)
		file.Defaults.Memory = nil // The recipe has every answer that was used.
		if !file.IDsOnly && !slices.Contains(recipe.Checkouts, file.Checkout) {
			file.Checkout = ""
		}
		return file, err
	})
	if err != nil {
		return nil, nil, err
	}
	if opened.unreachable != nil {
		return nil, nil, cannotRecheck(opened.unreachable)
	}
	if len(opened.problems) > 0 {
		return opened.notes, limitChanges(asChanges(opened.problems)), nil
	}
	shops := askedShops{shops: recipe.Shops}
	for _, shop := range recipe.Shops {
		if shop.IDsOnly {
			shops.idShops = append(shops.idShops, idShop{name: shop.Name})
		}
	}
	built := source.Build(want, shops.catalogs(opened, &want))
	if len(built.Problems) > 0 {
		return opened.notes, limitChanges(asChanges(built.Problems)), nil
	}
	// Apply the stored answers, so that only the catalogs can make the source differ.
	built.Source, _, _ = shops.fit(&doc.Snapshot{Currency: s.Currency, Request: asked, Zones: s.Zones}, built)
	recipe.Shown.Apply(&built.Source, s.Currency)
	same, err := s.HasSource(&built.Source)
	if err != nil {
		return nil, nil, err
	}
	if same {
		changes, err = shops.askAgain(ctx, s, ask)
		return opened.notes, limitChanges(changes), err
	}
	for i, item := range s.Request.Items {
		if lapse := built.WhyUnmatched(i); lapse != "" {
			changes = append(changes, strings.TrimSuffix(lapse, "."))
		} else if !built.Matched(i) && (!item.Optional || wasSold(s, item.Name)) {
			changes = append(changes, "Nobody offers "+item.Name+" any more")
		}
	}
	if changes = append(changes, source.Diff(s, &built.Source)...); changes == nil {
		changes = []string{"A detail of the offers changed"}
	}
	return opened.notes, limitChanges(changes), nil
}

// askAgain returns the changes in the shops' answers. If there are none but a shop could not be asked, it refuses.
func (q *askedShops) askAgain(ctx context.Context, s *doc.Snapshot, ask Asker) ([]string, error) {
	if q.shops == nil || ask == nil {
		return nil, nil
	}
	changes, err := ask.Again(ctx, s, q.shops)
	if failures := q.failures(); err == nil && changes == nil && failures != nil {
		return nil, cannotRecheck(failures)
	}
	return changes, err
}

func wasSold(s *doc.Snapshot, item string) bool {
	return slices.ContainsFunc(s.Source.Suppliers, func(at doc.Supplier) bool {
		return slices.ContainsFunc(at.Offers, func(o doc.Offer) bool { return o.Serves(item) })
	})
}

// cannotRecheck is the refusal for shops that could not be reached, whose offers may have changed.
func cannotRecheck(unreachable []refusal.Problem) error {
	causes := make([]string, len(unreachable))
	for i, p := range unreachable {
		causes[i] = p.Message
	}
	return refusal.New(refusal.IncompleteEvidence, "%s A plan cannot be accepted until its offers have been checked again.", strings.Join(causes, " ")).
		Then("Try again once the shop answers, or rehearse without it.")
}

func asChanges(problems []refusal.Problem) []string {
	changes := make([]string, len(problems))
	for i, p := range problems {
		subject := "A catalog can no longer be read"
		if p.File != "" && p.Line > 0 {
			subject = fmt.Sprintf("Line %d of %s can no longer be used", p.Line, p.File)
		} else if p.File != "" {
			subject = p.File + " can no longer be read"
		}
		changes[i] = subject + ": " + strings.TrimSuffix(p.Message, ".")
	}
	return changes
}

func limitChanges(changes []string) []string {
	if len(changes) <= maxChanges {
		return changes
	}
	return append(changes[:maxChanges-1], "And "+words.Count(len(changes)-maxChanges+1, "more change"))
}

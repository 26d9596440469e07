package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	defaultCandidates = 8
	maxCandidates     = 50
	// maxAllCandidates keeps the answer for a long list within what one reply may hold.
	maxAllCandidates = 10_000
)

// A MatchQuery asks which offers could do for each of some items.
type MatchQuery struct {
	Items    []doc.Item      `json:"items" minItems:"1" maxItems:"1000" doc:"An item's offers count as confirmed, and help to find the other suppliers'"`
	Catalogs []CatalogChoice `json:"catalogs" minItems:"1" maxItems:"50"`
	Limit    int             `json:"limit,omitzero" minimum:"1" maximum:"50" doc:"Candidates for each item; 8, if absent. Exact, confirmed and likely ones may come on top"`
	Model    bool            `json:"model,omitzero" doc:"Ask the model for more, if one is set up"`
}

// ProposedMatches are suggestions. A run uses only the candidates that are exact or confirmed.
type ProposedMatches struct {
	Items    []ItemMatches    `json:"items" doc:"In the order asked"`
	Catalogs []MatchedCatalog `json:"catalogs" doc:"In the order asked"`
	Warnings []string         `json:"warnings,omitempty"`
}

// ItemMatches are the candidates for one item.
type ItemMatches struct {
	Item       string           `json:"item"`
	Candidates []MatchCandidate `json:"candidates" doc:"The best first"`
}

// A MatchCandidate is an offer that may do for an item.
type MatchCandidate struct {
	Supplier  string `json:"supplier"`
	Key       string `json:"key" doc:"Picks this offer at this supplier"`
	Title     string `json:"title"`
	Variant   string `json:"variant" doc:"What sets it apart from others with its title"`
	SKU       string `json:"sku"`
	Pack      int64  `json:"pack" doc:"The units in one offer"`
	Price     string `json:"price" doc:"What one unit costs now, in the smallest order"`
	PackPrice string `json:"pack_price" doc:"What a whole pack costs"`
	Currency  string `json:"currency" doc:"Empty if the catalog names none"`
	Available bool   `json:"available"`
	Likely    bool   `json:"likely" doc:"Safe to confirm in one go. Exact and confirmed offers are likely too, unless they were rejected"`
	Exact     bool   `json:"exact" doc:"It has one of the item's names, so a run uses it without confirmation"`
	Confirmed bool   `json:"confirmed"`
	Rejected  bool   `json:"rejected"`
	ByModel   bool   `json:"by_model" doc:"A model suggested it. That never makes it likely"`
}

// Pairing returns what confirms or rejects the candidate for an item.
func (c MatchCandidate) Pairing(item string) match.Pairing {
	return match.Pairing{Item: item, Supplier: c.Supplier, Key: c.Key, Title: c.Title, Variant: c.Variant}
}

// A MatchedCatalog is one that a list was matched against.
type MatchedCatalog struct {
	Name    string         `json:"name"`
	Failure *refusal.Error `json:"failure,omitzero" doc:"Why it could not be read; the others still were"`
}

// ProposeMatches ranks the offers of some catalogs for each of some items.
func (s *Service) ProposeMatches(ctx context.Context, who auth.Principal, q MatchQuery) (ProposedMatches, error) {
	if err := s.allow(who, policy.Rehearse); err != nil {
		return ProposedMatches{}, err
	}
	refs := make([]intake.Ref, len(q.Catalogs))
	for i, choice := range q.Catalogs {
		var err error
		if refs[i], err = choice.ref(); err != nil {
			return ProposedMatches{}, err
		}
	}
	m, err := intake.ReadItems(ctx, q.Items, refs, s.opener(who, Submission{}).open, s.recall(who))
	if err != nil {
		return ProposedMatches{}, err
	}
	var proposed ProposedMatches
	for i, ref := range refs {
		proposed.Catalogs = append(proposed.Catalogs, MatchedCatalog{Name: cmp.Or(ref.Stored, fetch.Redact(ref.URL)), Failure: m.Failures[i]})
	}
	shown, err := OfferQuery{}.Options(s.Now(), s.config.Timezone)
	most := min(maxCandidates, maxAllCandidates/max(len(m.Items), 1))
	limit := min(cmp.Or(q.Limit, defaultCandidates), most)
	proposed.Items = showHits(m.Items, m.Matcher().Propose(m.Items, m.Answers, match.Limits{Shown: limit, Most: most}), shown)
	return proposed, err
}

// showHits returns the hits of each item with their prices.
func showHits(items []doc.Item, hits [][]match.Hit, o view.Options) []ItemMatches {
	// One view of all the rows prices them as a catalog's page does.
	var rows catalog.Catalog
	for i, hit := range slices.Concat(hits...) {
		row := *hit.Entry()
		row.Key = strconv.Itoa(i) // The view would take rows with one key for price breaks, and join them.
		rows.Offers = append(rows.Offers, row)
	}
	priced := view.Of("", &rows, o).Offers
	shown := make([]ItemMatches, len(items))
	for i, item := range items {
		shown[i] = ItemMatches{Item: item.Name, Candidates: make([]MatchCandidate, len(hits[i]))}
		for j, hit := range hits[i] {
			v := priced[j]
			shown[i].Candidates[j] = MatchCandidate{
				Supplier: hit.Supplier(), Key: hit.Key, Title: hit.Title(), Variant: hit.Variant(), SKU: v.SKU,
				Pack: v.Pack, Price: v.Price, PackPrice: cmp.Or(v.PackPrice, v.Price), Currency: v.Currency, Available: v.Available,
				Likely: hit.Likely, Exact: hit.Exact, Confirmed: hit.Confirmed, Rejected: hit.Rejected,
			}
		}
		priced = priced[len(hits[i]):]
	}
	return shown
}

package catalogs

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/reword"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// How many candidates an item gets, unless it is asked otherwise, and at the most.
const (
	DefaultCandidates = 8
	MaxCandidates     = 50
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
	Quantity   int64            `json:"quantity,omitzero" doc:"The units that are needed, as the list was read"`
	Candidates []MatchCandidate `json:"candidates" doc:"The best first"`
	Fixed      bool             `json:"fixed,omitzero" doc:"The item names its offers, so a run takes no others, whatever is confirmed"`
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
	Likely    bool   `json:"likely" doc:"Safe to confirm in one go. Confirmed offers are likely too, and so are exact ones unless they are different products or were rejected"`
	Exact     bool   `json:"exact" doc:"It has one of the item's names, so a run uses it without confirmation"`
	Confirmed bool   `json:"confirmed"`
	Rejected  bool   `json:"rejected"`
	ByModel   bool   `json:"by_model" doc:"A model suggested it. That never makes it likely"`
}

// Used reports whether a run would use the candidate as things stand.
func (c MatchCandidate) Used() bool { return c.Confirmed || c.Exact && !c.Rejected }

// Pairing returns what confirms or rejects the candidate for an item.
func (c MatchCandidate) Pairing(item string) match.Pairing {
	return match.Pairing{Item: item, Supplier: c.Supplier, Key: c.Key, Title: c.Title, Variant: c.Variant}
}

// A MatchedCatalog is one that a list was matched against.
type MatchedCatalog struct {
	Name      string            `json:"name"`
	Failure   *refusal.Error    `json:"failure,omitzero" doc:"Why it could not be read; the others still were"`
	Questions []refusal.Problem `json:"questions,omitempty" doc:"About its columns. Until they are answered, a pack or a price among the candidates may be wrong"`
}

// ProposeMatches ranks the offers of some catalogs for each of some items.
func (s *Service) ProposeMatches(ctx context.Context, who auth.Principal, q MatchQuery) (ProposedMatches, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return ProposedMatches{}, err
	}
	refs := make([]intake.Ref, len(q.Catalogs))
	for i, choice := range q.Catalogs {
		var err error
		if refs[i], err = choice.ref(); err != nil {
			return ProposedMatches{}, err
		}
	}
	m, err := intake.MatchItems(ctx, q.Items, refs, s.Opener(who, RequestFile{}).Open, s.recall(who))
	if err != nil {
		return ProposedMatches{}, err
	}
	return s.propose(ctx, who, m, q.Limit, q.Model)
}

// A RequestMatchQuery asks which offers could do for the items of a request. Only its items and catalogs have to be right.
type RequestMatchQuery struct {
	Request []byte       `json:"request" minLength:"1" doc:"The file's bytes"`
	Name    string       `json:"name" maxLength:"4096" doc:"What problems call it"`
	Files   []Attachment `json:"files,omitempty" maxItems:"100" doc:"What stands for each path in it"`
	// Dir is as in a [RequestFile]. It is left out of the JSON, so that no caller of the API can set it.
	Dir   string     `json:"-"`
	Items []doc.Item `json:"items,omitempty" maxItems:"1000" doc:"To be matched in place of the request's own"`
	Limit int        `json:"limit,omitzero" minimum:"1" maximum:"50" doc:"As when proposing matches for items"`
	Model bool       `json:"model,omitzero" doc:"As when proposing matches for items"`
}

// MatchRequest is [Service.ProposeMatches] for the items and catalogs of a request.
func (s *Service) MatchRequest(ctx context.Context, who auth.Principal, q RequestMatchQuery) (ProposedMatches, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return ProposedMatches{}, err
	}
	in := s.Input(who, RequestFile{Request: q.Request, Name: q.Name, Files: q.Files, Dir: q.Dir}, s.Now(), "UTC")
	m, err := intake.MatchRequest(ctx, in, q.Items)
	if err != nil {
		return ProposedMatches{}, err
	}
	return s.propose(ctx, who, m, q.Limit, q.Model)
}

func (s *Service) propose(ctx context.Context, who auth.Principal, m *intake.Matching, limit int, withModel bool) (ProposedMatches, error) {
	limits := match.Limits{Most: min(MaxCandidates, maxAllCandidates/max(len(m.Items), 1))}
	limits.Shown = min(cmp.Or(limit, DefaultCandidates), limits.Most)
	matcher := m.Matcher()
	hits := matcher.Propose(m.Items, m.Answers, limits)
	proposed := ProposedMatches{Warnings: m.Warnings}
	if withModel && s.models.HasModel() {
		names, err := s.reword(ctx, who.Org, m.Items, hits)
		if why := refusal.As(err); why != nil {
			proposed.Warnings = append(proposed.Warnings, "The model suggested nothing. "+why.Message)
		} else if err != nil {
			return ProposedMatches{}, err
		}
		matcher.Suggest(hits, names, limits)
	}
	rows := map[*catalog.Offer]bool{}
	for _, hit := range slices.Concat(hits...) {
		rows[hit.Entry()] = true
	}
	for _, c := range m.Catalogs {
		proposed.Catalogs = append(proposed.Catalogs, MatchedCatalog{Name: c.Name, Failure: c.Failure, Questions: c.Questions(rows)})
	}
	shown, err := OfferQuery{}.Options(s.Now(), s.Timezone)
	proposed.Items = showHits(m.Items, hits, shown)
	return proposed, err
}

// reword asks a model for other names for the first few items that have no good hit. The result has an entry for each item. A
// refusal says why the model gave none.
func (s *Service) reword(ctx context.Context, org string, items []doc.Item, hits [][]match.Hit) ([][]string, error) {
	var work reword.Work
	var positions []int
	for i, item := range items {
		if len(positions) < reword.MaxItems && item.Name != "" && !slices.ContainsFunc(hits[i], func(h match.Hit) bool { return h.Likely || h.Used() }) {
			work.Add(item.Name, item.Description)
			positions = append(positions, i)
		}
	}
	if positions == nil {
		return nil, nil
	}
	outcome, _, err := models.Ask[reword.Outcome](ctx, s.models, org, work, reword.OutcomeFormat)
	if err != nil {
		return nil, err
	}
	if outcome.Answer == nil {
		return nil, refusal.New(refusal.RunFailed, "%.1000s", cmp.Or(text.Clean(outcome.Failure), "It did not finish."))
	}
	names := make([][]string, len(items))
	for n, others := range outcome.Answer.Names(work) {
		names[positions[n]] = others
	}
	return names, nil
}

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
		shown[i] = ItemMatches{Item: item.Name, Quantity: item.Quantity, Fixed: len(item.Offers) > 0, Candidates: make([]MatchCandidate, len(hits[i]))}
		for j, hit := range hits[i] {
			v := priced[j]
			shown[i].Candidates[j] = MatchCandidate{
				Supplier: hit.Supplier(), Key: hit.Key, Title: hit.Title(), Variant: hit.Variant(), SKU: v.SKU,
				Pack: v.Pack, Price: v.Price, PackPrice: cmp.Or(v.PackPrice, v.Price), Currency: v.Currency, Available: v.Available,
				Likely: hit.Likely, Exact: hit.Exact, Confirmed: hit.Confirmed, Rejected: hit.Rejected, ByModel: hit.ByModel,
			}
		}
		priced = priced[len(hits[i]):]
	}
	return shown
}

package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

const (
	// A reply has candidatesShown candidates in all, but at least leastCandidates for each item.
	candidatesShown = 60
	leastCandidates = 4
	matchesPerPage  = 50
)

func (s *Session) matchTools() tool.Set {
	return tool.Set{
		tool.New("propose_matches", "Rank the catalogs' offers for each item of a list, which may be in the person's own words. It remembers nothing. "+
			"A run uses only the offers that are exact or confirmed.", s.proposeMatches).Reading(),
		tool.New("confirm_matches", "Record which offers the person says will do for their items, and which will not. This is the person's say and not yours: "+
			"show them each offer's title, variant, supplier, pack and price, and send only what they have agreed to. "+
			"It is remembered for their whole organisation, and decides what later runs may buy.", s.confirmMatches),
		tool.New("list_matches", "List the matches that the organisation has confirmed or rejected.", s.listMatches).Reading(),
		tool.New("forget_matches", "Forget the remembered matches of an item, a supplier or a key, for the whole organisation. Do it only when the person asks.", s.forgetMatches),
	}
}

type matchQuery struct {
	Items    []string `json:"items" min:"1" max:"25" jsonschema:"Each item's name, as the request has it. To search with other words, give those."`
	Catalogs []string `json:"catalogs,omitempty" max:"50" jsonschema:"Names of stored catalogs, or addresses of shops and feeds. The first 50 that are stored, if left out."`
}

type proposedMatches struct {
	Items     []itemCandidates `json:"items"`
	Failures  []string         `json:"failures,omitempty"`
	Questions []string         `json:"questions,omitempty"`
}

type itemCandidates struct {
	Item       string           `json:"item"`
	Candidates []candidateBrief `json:"candidates"`
}

type candidateBrief struct {
	Supplier  string `json:"supplier"`
	Key       string `json:"key"`
	Title     string `json:"title"`
	Variant   string `json:"variant,omitzero"`
	Pack      int64  `json:"pack"`
	Price     string `json:"unit_price"`
	SoldOut   bool   `json:"sold_out,omitzero"`
	Likely    bool   `json:"likely"`
	Exact     bool   `json:"exact,omitzero"`
	Confirmed bool   `json:"confirmed,omitzero"`
	Rejected  bool   `json:"rejected,omitzero"`
}

func (s *Session) proposeMatches(ctx context.Context, in matchQuery) (out proposedMatches, err error) {
	q := catalogs.MatchQuery{Limit: min(max(candidatesShown/max(len(in.Items), 1), leastCandidates), offersShown)}
	if q.Catalogs, err = s.choices(ctx, in.Catalogs); err != nil {
		return out, err
	}
	for _, name := range in.Items {
		q.Items = append(q.Items, doc.Item{Name: name, Quantity: 1})
	}
	proposed, err := s.Backend.ProposeMatches(ctx, s.Who, q)
	for _, item := range proposed.Items {
		brief := itemCandidates{Item: item.Item}
		for _, c := range first(item.Candidates, 2*q.Limit) {
			// The title is not cut short, since a confirmation has to repeat it.
			brief.Candidates = append(brief.Candidates, candidateBrief{
				Supplier: c.Supplier, Key: c.Key, Title: c.Title, Variant: c.Variant, Pack: c.Pack, Price: strings.TrimSpace(c.Price + " " + c.Currency),
				SoldOut: !c.Available, Likely: c.Likely, Exact: c.Exact, Confirmed: c.Confirmed, Rejected: c.Rejected,
			})
		}
		out.Items = append(out.Items, brief)
	}
	for _, c := range proposed.Catalogs {
		if c.Failure != nil {
			out.Failures = append(out.Failures, fmt.Sprintf("%s: %.300s", c.Name, c.Failure.Error()))
		}
		for _, question := range first(c.Questions, listShown) {
			out.Questions = append(out.Questions, fmt.Sprintf("%.500s", question))
		}
	}
	return out, err
}

type matchAnswers struct {
	Confirm []match.Pairing `json:"confirm,omitempty" max:"200" jsonschema:"Offers that the person says will do, with supplier, key, title and variant exactly as propose_matches gave them."`
	Reject  []match.Pairing `json:"reject,omitempty" max:"200" jsonschema:"Offers that the person says will not do."`
}

func (s *Session) confirmMatches(ctx context.Context, in matchAnswers) (catalogs.AnsweredMatches, error) {
	return s.Backend.AnswerMatches(ctx, s.Who, catalogs.MatchAnswers(in))
}

func (s *Session) listMatches(ctx context.Context, in catalogQuery) (catalogs.MatchPage, error) {
	return s.Backend.Matches(ctx, s.Who, in.After, matchesPerPage)
}

type matchFilter struct {
	Item     string `json:"item,omitzero"`
	Supplier string `json:"supplier,omitzero"`
	Key      string `json:"key,omitzero" jsonschema:"Give at least one of item, supplier and key. A match is forgotten if it has all that are given."`
}

func (s *Session) forgetMatches(ctx context.Context, in matchFilter) (catalogs.ForgottenMatches, error) {
	return s.Backend.ForgetMatches(ctx, s.Who, catalogs.MatchFilter{Item: in.Item, Supplier: in.Supplier, Key: in.Key})
}

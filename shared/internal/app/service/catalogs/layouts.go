package catalogs

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	layoutFormat     = "rehearsal.layout/1"
	layoutCollection = "layouts"
	// Every reading of a file loads all of an organisation's layouts, so they are bounded.
	maxLayouts     = 500
	maxLayoutBytes = 32 << 10
)

// A RememberedLayout is a person's answer about what a table's columns mean. It is used for every later file with the same
// headings.
type RememberedLayout struct {
	Format string `json:"format"`
	ID     string `json:"id"`
	columns.Layout
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Layouts are an organisation's remembered layouts.
type Layouts struct {
	Items []RememberedLayout `json:"items" doc:"The newest first"`
}

// Memory returns the layouts as readers take them.
func (l Layouts) Memory() columns.Memory {
	memory := make(columns.Memory, len(l.Items))
	for _, one := range l.Items {
		memory[one.ID] = one.Layout
	}
	return memory
}

func layoutKey(org, id string) store.Key {
	return store.Key{Org: org, Collection: layoutCollection, ID: id}
}

// Layouts lists the organisation's remembered layouts.
func (s *Service) Layouts(ctx context.Context, who auth.Principal) (Layouts, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return Layouts{}, err
	}
	return s.layouts(ctx, who.Org)
}

func (s *Service) layouts(ctx context.Context, org string) (all Layouts, err error) {
	q := store.Query{Org: org, Collection: layoutCollection, Limit: maxLayouts}
	for {
		page, err := s.Records.List(ctx, q)
		if err != nil {
			return all, err
		}
		for _, record := range page.Records {
			var one RememberedLayout
			if err := canon.Decode(record.Value, layoutFormat, &one); err != nil {
				return all, err
			}
			all.Items = append(all.Items, one)
		}
		if q.After = page.Next; q.After == "" {
			slices.SortStableFunc(all.Items, func(a, b RememberedLayout) int { return b.At.Compare(a.At) })
			return all, nil
		}
	}
}

func (s *Service) withLayouts(ctx context.Context, who auth.Principal, file intake.File) (intake.File, error) {
	all, err := s.layouts(ctx, who.Org)
	file.Defaults.Memory = all.Memory()
	return file, err
}

// RememberLayout keeps what a table's columns mean, in place of anything said before of the same headings.
func (s *Service) RememberLayout(ctx context.Context, who auth.Principal, layout columns.Layout) (RememberedLayout, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return RememberedLayout{}, err
	}
	if err := layout.Check(); err != nil {
		return RememberedLayout{}, err
	}
	next := RememberedLayout{Format: layoutFormat, ID: columns.ID(layout.Headings), Layout: layout, By: who.Name, At: s.Now().Truncate(time.Second)}
	value, err := json.Marshal(next, json.Deterministic(true))
	if err != nil || len(value) > maxLayoutBytes {
		return next, refusal.New(refusal.LimitExceeded, "The table's headings are too long to remember, or are not text.").Then("Remove the columns that are not needed.")
	}
	all, err := s.layouts(ctx, who.Org)
	if err != nil {
		return next, err
	}
	switch i := slices.IndexFunc(all.Items, func(one RememberedLayout) bool { return one.ID == next.ID }); {
	case i >= 0 && all.Items[i].Kind == next.Kind && maps.Equal(all.Items[i].Columns, next.Columns):
		return all.Items[i], nil
	case i < 0 && len(all.Items) >= maxLayouts:
		return next, refusal.New(refusal.LimitExceeded, "The columns of %s are remembered already, which is the limit.", words.Count(maxLayouts, "table")).Then("Forget some that are no longer used.")
	}
	return next, s.Records.Commit(ctx, nil, []store.Write{{Record: store.Record{Key: layoutKey(who.Org, next.ID), Value: value}}})
}

// ForgetLayout removes a remembered layout, and returns it. Runs that used it keep their own copy.
func (s *Service) ForgetLayout(ctx context.Context, who auth.Principal, id string) (forgotten RememberedLayout, err error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return forgotten, err
	}
	all, err := s.layouts(ctx, who.Org)
	if err != nil {
		return forgotten, err
	}
	i := slices.IndexFunc(all.Items, func(one RememberedLayout) bool { return one.ID == id })
	if i < 0 {
		return forgotten, refusal.New(refusal.NotFound, "No table's columns are remembered as %.64q.", id).Then("List those that are, and give the id of one.")
	}
	return all.Items[i], s.Records.Commit(ctx, nil, []store.Write{{Record: store.Record{Key: layoutKey(who.Org, id)}, Delete: true}})
}

package catalogs

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A CatalogJob stores an upload as a catalog's next revision.
type CatalogJob struct {
	Upload   string   `json:"upload"`
	Name     string   `json:"name"`
	Settings Settings `json:"settings,omitzero"`
	Base     *int     `json:"base,omitzero" minimum:"0" doc:"Store it only if this is still the latest revision; 0 asks for a new catalog"`
}

// StoreUpload carries out a [CatalogJob].
func (s *Service) StoreUpload(ctx context.Context, who auth.Principal, job *CatalogJob) (Revision, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return Revision{}, err
	}
	data, err := s.uploads.ReadUpload(ctx, who, job.Upload, intake.MaxFileBytes)
	if err != nil {
		return Revision{}, err
	}
	return s.ReviseCatalog(ctx, who, job.Name, data, job.Settings, job.Base)
}

// A FetchJob reads a catalog from its address and shows it. Nothing is stored.
type FetchJob struct {
	URL      string   `json:"url" maxLength:"8192"`
	Settings Settings `json:"settings,omitzero"`
	OfferQuery
	From  int `json:"from,omitzero" minimum:"0"`
	Limit int `json:"limit,omitzero" minimum:"1" maximum:"200" doc:"50, if absent; fewer come if they are very large"`
}

// maxViewBytes leaves space in a job's record for its request.
const maxViewBytes = store.MaxValueBytes - 64<<10

// FetchView carries out a [FetchJob].
func (s *Service) FetchView(ctx context.Context, who auth.Principal, e *FetchJob) (*view.CatalogView, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return nil, err
	}
	ref, err := CatalogChoice{URL: e.URL, Settings: e.Settings}.ref()
	if err != nil {
		return nil, err
	}
	o, err := e.Options(s.Now(), s.Timezone)
	if err != nil {
		return nil, err
	}
	o.From, o.Limit = e.From, cmp.Or(e.Limit, defaultOffers)
	file, err := s.Opener(who, RequestFile{}).Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	v, err := Show(file, ref, o)
	if err != nil {
		return nil, err
	}
	return v, shrink(v, e.From)
}

// shrink halves a view's lists until it fits in a record. Its totals stay whole.
func shrink(v *view.CatalogView, from int) error {
	for range 9 {
		data, err := json.Marshal(v)
		if err != nil || len(data) <= maxViewBytes {
			return err
		}
		if len(v.Offers) > 1 {
			v.Offers = firstHalf(v.Offers)
			v.Next = from + len(v.Offers)
		}
		v.Skipped, v.Suppliers, v.Warnings, v.List = firstHalf(v.Skipped), firstHalf(v.Suppliers), firstHalf(v.Warnings), nil
	}
	return refusal.New(refusal.LimitExceeded, "One entry of the catalog is too large to show here.").Then("Look at it with rehearsal catalog.")
}

func firstHalf[T any](all []T) []T { return all[:(len(all)+1)/2] }

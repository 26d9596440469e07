package remote

import (
	"cmp"
	"context"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Model is [service.Service.Model].
func (c *Client) Model(ctx context.Context, _ auth.Principal) (models.ModelStatus, error) {
	return ask[models.ModelStatus](ctx, c, get("/model"))
}

// CheckModel is [service.Service.CheckModel].
func (c *Client) CheckModel(ctx context.Context, _ auth.Principal, name string) (models.ModelCheck, error) {
	return ask[models.ModelCheck](ctx, c, post("/model/check", map[string]string{"model": name}))
}

// Draft is [service.Service.Draft], in this machine's time zone unless another is given.
func (c *Client) Draft(ctx context.Context, _ auth.Principal, in models.Sentence) (models.Drafted, error) {
	in.Timezone = cmp.Or(in.Timezone, intake.LocalZone())
	return ask[models.Drafted](ctx, c, post("/drafts", in))
}

// Allowance is [service.Service.Allowance].
func (c *Client) Allowance(ctx context.Context, _ auth.Principal) (allowance.Balance, error) {
	return ask[allowance.Balance](ctx, c, get("/allowance"))
}

// TopUp is [service.Service.TopUp].
func (c *Client) TopUp(ctx context.Context, _ auth.Principal, amount usage.Cost, key string) (allowance.Balance, error) {
	return ask[allowance.Balance](ctx, c, post("/allowance/top-ups", map[string]usage.Cost{"amount": amount}).once(key))
}

// Snapshot is [service.Service.Snapshot].
func (c *Client) Snapshot(ctx context.Context, _ auth.Principal, id string) ([]byte, error) {
	return c.send(ctx, get(runPath(id)+"/snapshot"))
}

// PutCatalog is [service.Service.PutCatalog].
func (c *Client) PutCatalog(ctx context.Context, _ auth.Principal, name string, data []byte, settings catalogs.Settings) (catalogs.Revision, error) {
	id, err := c.upload(ctx, data)
	if err != nil {
		return catalogs.Revision{}, err
	}
	job, err := c.job(ctx, post("/jobs", service.JobRequest{Catalog: &catalogs.CatalogJob{Upload: id, Name: name, Settings: settings}}).once(""))
	if err != nil || job.Catalog == nil {
		return catalogs.Revision{}, cmp.Or(err, c.foreign("a job with no catalog"))
	}
	return *job.Catalog, nil
}

// Catalogs is [service.Service.Catalogs].
func (c *Client) Catalogs(ctx context.Context, _ auth.Principal, after string, limit int) (catalogs.RevisionPage, error) {
	return ask[catalogs.RevisionPage](ctx, c, get("/catalogs", "after", after, "limit", strconv.Itoa(limit)))
}

// SearchOffers is [service.Service.SearchOffers].
func (c *Client) SearchOffers(ctx context.Context, _ auth.Principal, search catalogs.OfferSearch) (catalogs.FoundOffers, error) {
	return ask[catalogs.FoundOffers](ctx, c, post("/offers/search", search))
}

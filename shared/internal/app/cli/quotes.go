package cli

import (
	"context"
	"path/filepath"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	quotes "github.com/rehearsal/rehearsal/shared/internal/buy/quote"
)

// sayWhoMayBeAsked tells the person, before a submission goes to a server, which shops may get their address.
func (a *app) sayWhoMayBeAsked(ctx context.Context, c client, sub service.Submission) {
	var shops []string
	var to doc.Destination
	switch {
	case sub.Again != "":
		shops, to = askedBy(ctx, c, sub.Again)
	case sub.Example == "":
		shops, to = foresee(ctx, sub)
	}
	if shops != nil {
		newPrinter(a.Stderr).line("%s", quotes.Forewarning(shops, to))
	}
}

// askedBy returns the shops that an earlier run asked. If the run cannot be read, rehearsing it again will say why.
func askedBy(ctx context.Context, c client, id string) (shops []string, to doc.Destination) {
	run, err := c.Run(ctx, c.who, id)
	if err != nil || run.Told == nil {
		return nil, to
	}
	for _, shop := range run.Told.Shops {
		shops = append(shops, quotes.Called(shop.Supplier, "//"+shop.Host))
	}
	// Only which parts are filled in matters here.
	parts := map[string]string{}
	for _, part := range run.Told.Parts {
		parts[part] = part
	}
	return shops, doc.Destination{
		Name: parts["name"], Street: parts["street"], City: parts["city"], Region: parts["region"],
		PostalCode: parts["postal_code"], Country: parts["country"], Email: parts["email"], Phone: parts["phone"],
	}
}

func foresee(ctx context.Context, sub service.Submission) (shops []string, to doc.Destination) {
	open := func(_ context.Context, ref intake.Ref) (file intake.File, err error) {
		if file.Label = ref.File; !filepath.IsAbs(ref.File) {
			ref.File = filepath.Join(sub.Dir, ref.File)
		}
		file.Data, _, err = service.ReadFile(ref.File, file.Label)
		return file, err
	}
	prospects, to := intake.Foresee(ctx, intake.Input{Data: sub.Request, Now: time.Now(), Timezone: "UTC", Open: open})
	for _, p := range prospects {
		if p.Stored != "" {
			shops = append(shops, "any shop in "+p.Stored+" that has a UCP address")
		} else {
			shops = append(shops, quotes.Called(p.Supplier, p.Address))
		}
	}
	return shops, to
}

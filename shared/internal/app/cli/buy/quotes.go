package buy

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
)

// announceQuotes tells the user, before a submission goes to a server, which shops may be sent their address for a quote.
// If the submission changes an address that a rest must keep, it returns the server's refusal early and announces nothing.
func (a *app) announceQuotes(ctx context.Context, sub *purchases.Submission) error {
	var shops []string
	var to doc.Destination
	switch {
	case sub.Again != "":
		run, err := a.Backend.Run(ctx, a.Who, sub.Again)
		if err != nil {
			break // Rehearsing it again will say why it cannot be read.
		}
		var address rest.FamilyAddress
		if family := run.Standing.Family; family != nil && (sub.Rest || run.Standing.RestOf != "") {
			address = family.Address
		}
		added := destinationOf(sub.Amend.Destination)
		if added.Contradicts(address.Fixed) {
			return address.Refusal(cmp.Or(run.Standing.RestOf, run.ID))
		}
		shops, to = shopsOfRun(run, added, address.Latest)
	case sub.Example == "":
		shops, to = shopsInRequest(ctx, sub)
	}
	if shops != nil {
		a.Err.Line("%s", quote.Forewarning(shops, to))
	}
	return nil
}

// destinationOf reads some fields as a request would. It leaves out any that is faulty, which the server will report.
func destinationOf(fields map[string]string) doc.Destination {
	written, _ := json.Marshal(map[string]any{"destination": fields})
	r, _ := request.Read("", written, request.Defaults{Now: time.Now(), Timezone: "UTC"})
	return r.Destination
}

// shopsOfRun returns the shops that an earlier run asked for quotes, and a destination whose fields are set
// if that run sent them or one of more has them. Their values are only placeholders.
func shopsOfRun(run service.Run, more ...doc.Destination) (shops []string, to doc.Destination) {
	if run.Told == nil {
		return nil, to
	}
	for _, shop := range run.Told.Shops {
		shops = append(shops, quote.Called(shop.Supplier, "//"+shop.Host))
	}
	parts := map[string]string{}
	for _, part := range run.Told.Parts {
		parts[part] = part
	}
	for _, d := range more {
		for _, part := range d.Given() {
			parts[part] = part
		}
	}
	return shops, doc.Destination{
		Name: parts["name"], Street: parts["street"], City: parts["city"], Region: parts["region"],
		PostalCode: parts["postal_code"], Country: parts["country"], Email: parts["email"], Phone: parts["phone"],
	}
}

func shopsInRequest(ctx context.Context, sub *purchases.Submission) (shops []string, to doc.Destination) {
	open := func(_ context.Context, ref intake.Ref) (file intake.File, err error) {
		if file.Label = ref.File; !filepath.IsAbs(ref.File) {
			ref.File = filepath.Join(sub.Dir, ref.File)
		}
		file.Data, _, err = catalogs.ReadFile(ref.File, file.Label)
		return file, err
	}
	prospects, to := intake.ShopsToAsk(ctx, sub.Parse(), open)
	for _, p := range prospects {
		if p.Stored != "" {
			shops = append(shops, "any shop in "+p.Stored+" that has a UCP address")
		} else {
			shops = append(shops, quote.Called(p.Supplier, p.Address))
		}
	}
	return shops, to
}

// Package shops reads live catalogs: a file at an address, a Shopify or
// WooCommerce shop, or a UCP catalog. It gathers bytes, and intake reads them.
package shops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	defaultTime = time.Minute
	maxPages    = 1_000
)

// Shops is safe for concurrent use.
type Shops struct {
	anywhere, guarded              *fetch.Client
	limits                         fetch.Limits
	agent                          *ucp.Agent
	anyCheckouts, guardedCheckouts http.RoundTripper
}

// New returns Shops with the operator's settings. Its error is a refusal of one of them.
func New(getenv func(string) string) (*Shops, error) {
	allowed, err := fetch.ParseAllowed(getenv(deploy.EnvFetchAllow))
	if err != nil {
		return nil, refusal.New(refusal.InvalidInput, "In %s, %v.", deploy.EnvFetchAllow, err).Then("Write entries such as shop.internal, shop.internal:8443 or 10.1.0.0/16, with commas between them.")
	}
	limit, err := time.ParseDuration(cmp.Or(getenv(deploy.EnvFetchTimeout), defaultTime.String()))
	if err != nil || limit <= 0 {
		return nil, refusal.New(refusal.InvalidInput, "%s is %q, which is no length of time.", deploy.EnvFetchTimeout, getenv(deploy.EnvFetchTimeout)).Then("Write one such as 25s or 5m.")
	}
	return &Shops{
		anywhere: fetch.Anywhere(), guarded: fetch.Guarded(allowed), agent: ucp.NewAgent(getenv(deploy.EnvUCPProfile)),
		anyCheckouts: ucp.Anywhere(), guardedCheckouts: ucp.Guarded(allowed),
		limits: fetch.Limits{Time: limit, Bytes: intake.MaxFileBytes, Requests: maxPages},
	}, nil
}

// Agent returns how Rehearsal presents itself to shops. A home gives it its key and credentials before use.
func (s *Shops) Agent() *ucp.Agent { return s.agent }

// Asker returns what asks shops for the quotes of one rehearsal or decision. It reaches the same
// addresses as [Shops.Fetch], and gives tell each sentence that a person should read at once.
func (s *Shops) Asker(anywhere bool, now func() time.Time, tell func(string)) intake.Asker {
	transport := s.guardedCheckouts
	if anywhere {
		transport = s.anyCheckouts
	}
	return quote.New(quote.Config{Transport: transport, Agent: s.Agent(), Now: now, Time: s.limits.Time, Tell: tell})
}

// Fetch reads the catalog at ref.URL. Unless anywhere is true, it reaches only
// public addresses and those that the operator allows. Whatever the shop does
// wrong is a refusal, which names the address without its query.
func (s *Shops) Fetch(ctx context.Context, ref intake.Ref, anywhere bool) (intake.File, error) {
	address, err := url.Parse(ref.URL)
	if err != nil || address.Host == "" {
		return intake.File{}, refusal.New(refusal.InvalidInput, "The catalog's URL is not a web address.").Then("Write one that starts with https://.")
	}
	client := s.guarded
	if anywhere {
		client = s.anywhere
	}
	name, asked := fetch.Redact(ref.URL), time.Now().UTC().Truncate(time.Second)
	v := visit{Visit: client.Visit(s.limits), address: address, agent: s.agent, currency: ref.Currency}
	data, err := v.catalog(ctx)
	supplier := strings.ToLower(address.Host)
	idsOnly := v.unlisted && v.checkout != "" && (absent(err) || err == nil && !isCatalog(data))
	if idsOnly {
		// Several such shops may share a host, and nothing else tells them apart.
		data, err, supplier = nil, nil, supplier+strings.TrimSuffix(strings.TrimRight(address.Path, "/"), profilePath)
	} else if v.unlisted {
		v.checkout = ""
	}
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return intake.File{}, v.narrow(refuse(name, failure))
	}
	if err != nil {
		return intake.File{}, err
	}
	return intake.File{
		Note: doc.CatalogNote{Name: name, Kind: doc.FromShop, Dated: asked}, Label: name, Data: data, Cart: v.cartOf(data),
		Checkout: v.checkout, IDsOnly: idsOnly, Defaults: intake.Options{Supplier: supplier, Currency: v.currency},
	}, nil
}

func refuse(name string, failure *fetch.Error) error {
	code, verb, remedy := refusal.InvalidInput, "read", "Check the address, or save the catalog as a file and name that."
	switch {
	case failure.Kind == fetch.Unreachable:
		verb, remedy = "reached", "Check the address and try again, or save the catalog as a file and name that."
	case failure.Kind == fetch.NotPublic:
		remedy = "Upload the catalog as a file, or have this server's operator add the host to " + deploy.EnvFetchAllow + "."
	case failure.Kind == fetch.PastLimit:
		code, remedy = refusal.LimitExceeded, "Name a smaller feed, or one collection of the shop."
	case failure.Status == http.StatusUnauthorized || failure.Status == http.StatusForbidden:
		remedy = "Use an address that needs no sign-in, or save the catalog as a file and name that."
	}
	return refusal.New(code, "The shop at %s cannot be %s: %s.", name, verb, failure.Cause).Then("%s", remedy)
}

// lenient leaves it to the catalog's reader to judge a product.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func decode(data []byte, v any) bool {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), v, lenient) == nil
}

var errBrokenPage = &fetch.Error{Cause: "one of its pages is not a list of products"}

// products joins a shop's pages into one {"products": […]}, with a product a line.
type products struct {
	joined []byte
	seen   map[string]bool
}

// add adds a page, and returns how many of its products were new. One comes
// twice when the shop changes between pages, or takes no notice of paging.
func (p *products) add(page []jsontext.Value) (added int) {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	for _, product := range page {
		var head struct {
			ID jsontext.Value `json:"id"`
		}
		if !decode(product, &head) || len(head.ID) == 0 || head.ID.Kind() == 'n' {
			head.ID = jsontext.Value(canon.Sum(product))
		}
		if p.seen[string(head.ID)] {
			continue
		}
		if len(p.seen) > 0 {
			p.joined = append(p.joined, ",\n"...)
		}
		_ = product.Compact() // It has just been parsed, and would do as it is.
		p.seen[string(head.ID)], p.joined = true, append(p.joined, product...)
		added++
	}
	return added
}

func (p *products) document() []byte {
	return bytes.Join([][]byte{[]byte(`{"products":[`), p.joined, []byte("]}\n")}, nil)
}

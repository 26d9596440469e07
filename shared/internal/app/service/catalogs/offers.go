package catalogs

import (
	"cmp"
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// An OfferQuery says how to show a catalog. Each field may be empty.
type OfferQuery struct {
	Q        string `json:"q,omitzero" query:"q" maxLength:"200" doc:"Words to rank the offers by"`
	At       string `json:"at,omitzero" query:"at" maxLength:"100" doc:"When the prices hold; now, if absent"`
	Timezone string `json:"timezone,omitzero" query:"timezone" maxLength:"100" doc:"For times that name no offset"`
	Country  string `json:"country,omitzero" query:"country" maxLength:"100" doc:"The destination, for shipping fees"`
}

// Options parses the query. now and timezone are its defaults.
func (q OfferQuery) Options(now time.Time, timezone string) (view.Options, error) {
	o := view.Options{At: now.UTC().Truncate(time.Second), Search: q.Q}
	var problems refusal.Problems
	check := func(field, what, written string, fault *value.Fault) {
		if fault != nil && written != "" {
			problems.Add(refusal.Place{Field: field}, fault.Say(what, written), fault.Remedy)
		}
	}
	loc, fault := value.Zone(cmp.Or(q.Timezone, timezone))
	check("timezone", "time zone", q.Timezone, fault)
	o.Zone = cmp.Or(loc, time.UTC)
	o.Country, fault = value.Country(q.Country)
	check("country", "country", q.Country, fault)
	moment, fault := value.Notation{}.Moment(q.At)
	check("at", "time", q.At, fault)
	if fault == nil {
		around := moment.Start(calendar.Capture("UTC", time.UTC, calendar.InstantOf(now)))
		o.At = moment.Start(calendar.Capture(o.Zone.String(), o.Zone, around)).UTC()
	}
	return o, problems.Err()
}

// Show returns a file's view, with the settings of the ref that opened it.
func Show(file intake.File, ref intake.Ref, o view.Options) (*view.CatalogView, error) {
	return ShowAs(file, ref, "", o)
}

// ShowAs is [Show] for a file that is said to be one kind of table.
func ShowAs(file intake.File, ref intake.Ref, kind columns.Kind, o view.Options) (*view.CatalogView, error) {
	if err := checkAnswers(ref.Columns, kind); err != nil {
		return nil, err
	}
	name := text.Clean(cmp.Or(file.Note.Name, file.Label))
	switch c, l, err := intake.ReadEither(file, ref, kind); {
	case err != nil:
		return nil, err
	case l != nil:
		return view.OfList(name, l, o.At), nil
	default:
		return view.Of(name, c, o), nil
	}
}

// Offers returns a page of a stored catalog as it was read. Revision 0 is the latest.
func (s *Service) Offers(ctx context.Context, who auth.Principal, name string, revision int, q OfferQuery, from, limit int) (*view.CatalogView, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return nil, err
	}
	o, err := q.Options(s.Now(), s.Timezone)
	if err != nil {
		return nil, err
	}
	r, data, err := s.CatalogFile(ctx, who, name, revision)
	if err != nil {
		return nil, err
	}
	o.From, o.Limit = from, limit
	file, err := s.withLayouts(ctx, who, r.file(data))
	if err != nil {
		return nil, err
	}
	return Show(file, intake.Ref{}, o)
}

// A CatalogChoice names a stored catalog or an address.
type CatalogChoice struct {
	Stored   string   `json:"stored,omitzero"`
	URL      string   `json:"url,omitzero" maxLength:"8192"`
	Settings Settings `json:"settings,omitzero"`
}

// SettingsOf returns the settings that a request gives for a catalog.
func SettingsOf(ref intake.Ref) Settings {
	return Settings{Supplier: ref.Supplier, Currency: ref.Currency, Decimal: ref.Decimal, Dates: ref.Dates}
}

// Ref returns a ref that has only these settings.
func (s Settings) Ref() intake.Ref {
	return intake.Ref{Supplier: s.Supplier, Currency: s.Currency, Decimal: s.Decimal, Dates: s.Dates}
}

func (c CatalogChoice) ref() (intake.Ref, error) {
	ref := c.Settings.Ref()
	ref.Stored = c.Stored
	if (c.Stored == "") == (c.URL == "") {
		return ref, refusal.New(refusal.InvalidInput, "A catalog is either stored or at an address.").Then("Give one of stored and url.")
	}
	if c.URL != "" {
		var fault *value.Fault
		if ref.URL, fault = request.Address(c.URL); fault != nil {
			return ref, refusal.New(refusal.InvalidInput, "The catalog's URL %s.", fault.Cause).Then("%s", fault.Remedy)
		}
	}
	return ref, nil
}

// An OfferSearch looks for words in several catalogs.
type OfferSearch struct {
	OfferQuery
	Catalogs []CatalogChoice `json:"catalogs" minItems:"1" maxItems:"50"`
	Limit    int             `json:"limit,omitzero" minimum:"1" maximum:"200" doc:"50, if absent"`
}

// FoundOffers are suggestions. An offer counts for an item only once its key is in that item's any_of.
type FoundOffers struct {
	Offers   []view.OfferView  `json:"offers" doc:"The best first"`
	Matching int               `json:"matching"`
	Catalogs []SearchedCatalog `json:"catalogs" doc:"In the order asked"`
}

// A SearchedCatalog is what one catalog gave to a search.
type SearchedCatalog struct {
	Name      string              `json:"name"`
	Totals    view.CatalogTotals  `json:"totals"`
	Suppliers []view.SupplierView `json:"suppliers"`
	Failure   *refusal.Error      `json:"failure,omitzero" doc:"Why it could not be searched; the others still were"`
}

const defaultOffers = 50

// SearchOffers ranks the offers of several catalogs by words.
func (s *Service) SearchOffers(ctx context.Context, who auth.Principal, search OfferSearch) (found FoundOffers, err error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return found, err
	}
	var finder view.Finder
	if finder.Options, err = search.Options(s.Now(), s.Timezone); err != nil {
		return found, err
	}
	finder.Options.Limit = cmp.Or(search.Limit, defaultOffers)
	refs := make([]intake.Ref, len(search.Catalogs))
	for i, choice := range search.Catalogs {
		if refs[i], err = choice.ref(); err != nil {
			return found, err
		}
	}
	err = intake.OpenEach(ctx, refs, s.Opener(who, RequestFile{}).Open, func(i int, file intake.File, err error) error {
		searched := SearchedCatalog{Name: cmp.Or(refs[i].Stored, fetch.Redact(refs[i].URL))}
		var c *catalog.Catalog
		if err == nil {
			c, err = intake.ReadRef(file, refs[i], "")
		}
		if err == nil {
			v := finder.Add(searched.Name, c)
			searched.Totals, searched.Suppliers = v.Totals, v.Suppliers
		} else if searched.Failure = refusal.As(err); searched.Failure == nil {
			return err
		}
		found.Catalogs, found.Matching = append(found.Catalogs, searched), found.Matching+searched.Totals.Matching
		return nil
	})
	found.Offers = finder.Best()
	return found, err
}

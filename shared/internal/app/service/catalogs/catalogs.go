// Package catalogs stores and reads an organisation's catalogs and shopping lists, and remembers
// what people have said about them: what their columns mean, and which offers match which items.
package catalogs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Fetcher reads a catalog from its address. anywhere is true for somebody who
// could reach the address themselves; for others, only public ones are allowed.
type Fetcher = func(ctx context.Context, ref intake.Ref, anywhere bool) (intake.File, error)

// A Service carries out the commands about catalogs, lists, layouts and matches.
type Service struct {
	base.Deps
	fetch   Fetcher
	uploads *jobs.Files
	models  *models.Service
}

// New returns a Service. Without a Fetcher it reads no catalog from an address.
func New(deps base.Deps, fetch Fetcher, uploads *jobs.Files, m *models.Service) *Service {
	return &Service{deps, fetch, uploads, m}
}

const revisionFormat = "rehearsal.catalog/1"

// A Revision is one version of a stored catalog. The latest is the catalog.
type Revision struct {
	Format   string     `json:"format"`
	Name     string     `json:"name"`
	Revision int        `json:"revision"`
	Hash     canon.Hash `json:"hash"`
	Size     int        `json:"size"`
	Offers   int        `json:"offers"`
	Skipped  int        `json:"skipped"`
	// Items is set for a shopping list, which a request names under items.
	Items    int       `json:"items,omitzero"`
	Settings Settings  `json:"settings"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	// FormerNames still lead to the catalog. The first is the one that it was created under.
	FormerNames []string `json:"former_names,omitempty" doc:"Earlier names, oldest first, which still lead to this catalog"`
}

// Settings supply what a catalog's file leaves out. Those in a request override them.
type Settings struct {
	Supplier string `json:"supplier,omitzero"`
	Currency string `json:"currency,omitzero"`
	Decimal  string `json:"decimal,omitzero"`
	Dates    string `json:"dates,omitzero"`
}

// catalogKey names the record that holds a catalog's latest revision, and has that revision's tag.
func catalogKey(org, name string) store.Key {
	return store.Key{Org: org, Collection: "catalogs", ID: name}
}

// revisionKey returns the key of the catalog's nth revision. It goes by the first name, so that renaming moves no revision.
func (r *Revision) revisionKey(org string, n int) store.Key {
	return store.Key{Org: org, Collection: "revisions-" + string(canon.Sum([]byte(r.firstName()))), ID: fmt.Sprintf("%09d", n)}
}

func (r *Revision) object(org string) store.Object {
	return store.Object{Writer: deploy.PrefixCatalog, Org: org, Name: string(r.Hash)}
}

// tag changes whenever the offers could.
func (r *Revision) tag() string {
	if r.Settings == (Settings{}) {
		return string(r.Hash)
	}
	return string(canon.Sum(fmt.Appendf(nil, "%s %q", r.Hash, r.Settings)))
}

func (r *Revision) file(data []byte) intake.File {
	options := intake.Options{Supplier: r.Settings.Supplier, Currency: r.Settings.Currency, Decimal: r.Settings.Decimal, Dates: r.Settings.Dates}
	if len(r.FormerNames) > 0 {
		options.FirstName = r.firstName()
	}
	return intake.File{Note: doc.CatalogNote{Name: r.Name, Kind: doc.FromUpload, Dated: r.At}, Label: r.Name, Data: data, Defaults: options}
}

// defaultSupplier returns the supplier of the rows that name none.
func (r *Revision) defaultSupplier() string {
	return (&catalog.Input{Name: r.firstName(), Supplier: r.Settings.Supplier}).DefaultSupplier()
}

// PutCatalog stores a file as a catalog's next revision, unless it is the latest already.
// The file may also be a shopping list.
func (s *Service) PutCatalog(ctx context.Context, who auth.Principal, name string, data []byte, settings Settings) (Revision, error) {
	return s.ReviseCatalog(ctx, who, name, data, settings, nil)
}

// ReviseCatalog is [Service.PutCatalog] for a change that must not overwrite somebody else's.
// If there is a base, it refuses unless that is still the latest revision. A base of 0 asks for a new catalog.
func (s *Service) ReviseCatalog(ctx context.Context, who auth.Principal, name string, data []byte, settings Settings, base *int) (Revision, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return Revision{}, err
	}
	if err := checkName(name); err != nil {
		return Revision{}, err
	}
	next := Revision{Format: revisionFormat, Name: name, Hash: canon.Sum(data), Size: len(data), Settings: settings, By: who.Name, At: s.Now().Truncate(time.Second)}
	if err := s.countOffers(ctx, who, &next, data); err != nil {
		return Revision{}, err
	}
	if err := store.PutBytes(ctx, s.Evidence, next.object(who.Org), data); err != nil {
		return Revision{}, err
	}
	// This repeats only when somebody else's change was committed first, so it ends.
	for ctx.Err() == nil {
		latest, err := s.latest(ctx, who.Org, name)
		if err != nil && !refusal.Is(err, refusal.NotFound) {
			return Revision{}, err
		}
		if latest.sameAs(&next) {
			return latest, nil // This is also what a repeated call gets, whatever its base.
		}
		if base != nil && *base != latest.Revision {
			return Revision{}, staleBase(name, &latest, *base)
		}
		next.Name, next.FormerNames, next.Revision = cmp.Or(latest.Name, name), latest.FormerNames, latest.Revision+1
		// The same file under another supplier's name is the same supplier, whose confirmed matches still hold.
		if latest.Hash == next.Hash {
			if err := s.copyMatches(ctx, who.Org, latest.defaultSupplier(), next.defaultSupplier()); err != nil {
				return Revision{}, err
			}
		}
		if err := s.commitRevision(ctx, who.Org, &latest, &next); !lostRace(err) {
			return next, err
		}
	}
	return Revision{}, ctx.Err()
}

func (s *Service) countOffers(ctx context.Context, who auth.Principal, r *Revision, data []byte) error {
	file, err := s.withLayouts(ctx, who, r.file(data))
	if err != nil {
		return err
	}
	shown, err := Show(file, intake.Ref{}, view.Options{At: r.At, Limit: 1})
	if err != nil {
		return err
	}
	r.Offers, r.Skipped = shown.Totals.Offers, shown.Totals.Skipped
	if shown.List != nil {
		r.Items, r.Skipped = len(shown.List.Items), len(shown.List.Skipped)
	}
	return nil
}

// sameAs reports whether two revisions hold the same file, read in the same way.
// The counts can differ once somebody has said what the file's columns mean.
func (r *Revision) sameAs(other *Revision) bool {
	return r.Hash == other.Hash && r.Settings == other.Settings && r.Offers == other.Offers && r.Items == other.Items
}

func staleBase(name string, latest *Revision, base int) error {
	switch {
	case latest.Revision == 0:
		return noSuchCatalog("catalog", name)
	case base == 0:
		return refusal.New(refusal.CatalogChanged, "A catalog is already stored under the name %q.", name).
			Then("Choose another name, or store this as its next revision.")
	}
	return refusal.New(refusal.CatalogChanged, "This change was made to revision %d of %q, and the latest is revision %d, stored by %s.", base, latest.Name, latest.Revision, latest.By).
		Then("Make the change to the latest revision.")
}

// commitRevision makes next the latest revision, unless the catalog has been revised, renamed or created since latest was read.
func (s *Service) commitRevision(ctx context.Context, org string, latest, next *Revision) error {
	value, err := json.Marshal(next)
	if err != nil {
		return err
	}
	key, numbered := catalogKey(org, next.Name), next.revisionKey(org, next.Revision)
	unmoved := store.Check{Key: key, Test: store.HasTag, Tag: latest.tag()}
	if latest.Revision == 0 {
		unmoved = store.Check{Key: key, Test: store.Absent}
	}
	return s.Records.Commit(ctx, []store.Check{{Key: numbered, Test: store.Absent}, unmoved}, []store.Write{
		{Record: store.Record{Key: numbered, Value: value}},
		{Record: store.Record{Key: key, Tag: next.tag(), Value: value}},
	})
}

func lostRace(err error) bool {
	_, lost := errors.AsType[*store.CheckError](err)
	return lost
}

// Catalog returns a revision of a stored catalog, under the catalog's present name. Revision 0 is the latest.
func (s *Service) Catalog(ctx context.Context, who auth.Principal, name string, revision int) (r Revision, err error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return r, err
	}
	if err := checkName(name); err != nil {
		return r, err
	}
	latest, err := s.latest(ctx, who.Org, name)
	if err != nil || revision == 0 {
		return latest, err
	}
	record, err := s.Records.Get(ctx, latest.revisionKey(who.Org, revision))
	if errors.Is(err, store.ErrNotFound) {
		return r, noSuchCatalog(fmt.Sprintf("revision %d of a catalog", revision), name)
	}
	if err != nil {
		return r, err
	}
	err = canon.Decode(record.Value, revisionFormat, &r)
	r.Name, r.FormerNames = latest.Name, latest.FormerNames
	return r, err
}

func noSuchCatalog(what, name string) error {
	return refusal.New(refusal.NotFound, "No %s is stored under the name %q.", what, name).Then("Upload it first, or check the name.")
}

// CatalogFile is Catalog with the file that was uploaded.
func (s *Service) CatalogFile(ctx context.Context, who auth.Principal, name string, revision int) (Revision, []byte, error) {
	r, err := s.Catalog(ctx, who, name, revision)
	if err != nil {
		return r, nil, err
	}
	data, err := store.ReadAll(ctx, s.Evidence, r.object(who.Org))
	if errors.Is(err, store.ErrNotFound) || err == nil && canon.Sum(data) != r.Hash {
		return r, nil, refusal.New(refusal.IncompleteEvidence, "The stored file of catalog %q is missing or damaged.", name).Then("Restore it from a backup.")
	}
	return r, data, err
}

// A RevisionPage is part of a list of catalogs, or of one catalog's revisions.
type RevisionPage struct {
	Items []Revision `json:"items"`
	// Next is the "after" of the next page, if there may be one.
	Next string `json:"next,omitzero"`
}

// Catalogs lists the latest revision of each stored catalog, by name.
func (s *Service) Catalogs(ctx context.Context, who auth.Principal, after string, limit int) (RevisionPage, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return RevisionPage{}, err
	}
	return s.revisions(ctx, store.Query{Org: who.Org, Collection: catalogKey(who.Org, "").Collection, After: after, Limit: limit})
}

// Revisions lists a catalog's revisions, newest first.
func (s *Service) Revisions(ctx context.Context, who auth.Principal, name, after string, limit int) (RevisionPage, error) {
	latest, err := s.Catalog(ctx, who, name, 0)
	if err != nil {
		return RevisionPage{}, err
	}
	page, err := s.revisions(ctx, store.Query{Org: who.Org, Collection: latest.revisionKey(who.Org, 0).Collection, After: after, Limit: limit, Descending: true})
	for i := range page.Items {
		page.Items[i].Name, page.Items[i].FormerNames = latest.Name, latest.FormerNames
	}
	return page, err
}

// revisions lists a collection without the records of former names. It reads on past a page that has only those.
func (s *Service) revisions(ctx context.Context, q store.Query) (page RevisionPage, err error) {
	for {
		found, err := s.Records.List(ctx, q)
		if err != nil {
			return page, err
		}
		for _, record := range found.Records {
			if record.Tag == formerNameTag {
				continue
			}
			var r Revision
			if err := canon.Decode(record.Value, revisionFormat, &r); err != nil {
				return page, err
			}
			page.Items = append(page.Items, r)
		}
		page.Next, q.After = found.Next, found.Next
		if len(page.Items) > 0 || page.Next == "" {
			return page, nil
		}
	}
}

package catalogs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const (
	formerNameFormat = "rehearsal.catalog-name/1"
	// formerNameTag tells the record of a former name from a catalog's, whose tag is a hash.
	formerNameTag = "renamed"
	// maxFormerNames is bounded because one commit rewrites the records of them all.
	maxFormerNames = 50
)

// A formerName is the record left under a renamed catalog's old name, which points to its present one. Runs and requests refer to
// a catalog by name, so no other catalog may ever take the old one.
type formerName struct {
	Format    string `json:"format"`
	RenamedTo string `json:"renamed_to"`
}

func checkName(name string) error {
	if name == "" || len(name) > 200 || !utf8.ValidString(name) || name != strings.TrimSpace(name) || strings.Trim(name, ".") == "" ||
		strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || r == '/' || r == '\\' }) {
		return refusal.New(refusal.InvalidInput, "%.80q cannot be the name of a stored catalog, and a server reads no path from its own disk.", name).
			Then("Upload the file under a name of up to 200 bytes with no slash, such as offers.csv, and use that name.")
	}
	return nil
}

func (r *Revision) firstName() string {
	if len(r.FormerNames) > 0 {
		return r.FormerNames[0]
	}
	return r.Name
}

// latest returns the latest revision of the catalog that has a name, or once had it.
func (s *Service) latest(ctx context.Context, org, name string) (r Revision, err error) {
	// Each former name points straight at the present one, so this repeats only if the catalog is renamed meanwhile.
	for present := name; ctx.Err() == nil; {
		record, err := s.Records.Get(ctx, catalogKey(org, present))
		switch {
		case errors.Is(err, store.ErrNotFound):
			return r, noSuchCatalog("catalog", name)
		case err != nil:
			return r, err
		case record.Tag != formerNameTag:
			err = canon.Decode(record.Value, revisionFormat, &r)
			return r, err
		}
		var former formerName
		if err := canon.Decode(record.Value, formerNameFormat, &former); err != nil {
			return r, err
		}
		present = former.RenamedTo
	}
	return r, ctx.Err()
}

// RenameCatalog gives a stored catalog another name. Its revisions and its suppliers stay as
// they are, and its former names still lead to it, so that no run or request is affected.
func (s *Service) RenameCatalog(ctx context.Context, who auth.Principal, name, to string) (Revision, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return Revision{}, err
	}
	if err := checkName(to); err != nil {
		return Revision{}, err
	}
	for ctx.Err() == nil {
		latest, err := s.Catalog(ctx, who, name, 0)
		if err != nil || latest.Name == to {
			return latest, err
		}
		free, err := s.checkNameFree(ctx, who.Org, &latest, to)
		if err != nil {
			return Revision{}, err
		}
		if renamed, err := s.commitName(ctx, who.Org, latest, to, free); !lostRace(err) {
			return renamed, err
		}
	}
	return Revision{}, ctx.Err()
}

// checkNameFree refuses a name that leads to another catalog, or that would be one too many for this one.
// Otherwise it returns the check that the name is still free.
func (s *Service) checkNameFree(ctx context.Context, org string, r *Revision, name string) (free store.Check, err error) {
	holder, err := s.latest(ctx, org, name)
	isNew := refusal.Is(err, refusal.NotFound)
	switch {
	case isNew && len(r.FormerNames) >= maxFormerNames:
		return free, refusal.New(refusal.LimitExceeded, "A catalog may have had %d other names.", maxFormerNames).Then("Use one of its earlier names.")
	case isNew:
		return store.Check{Key: catalogKey(org, name), Test: store.Absent}, nil
	case err != nil:
		return free, err
	case holder.firstName() == r.firstName():
		return store.Check{Key: catalogKey(org, name), Test: store.HasTag, Tag: formerNameTag}, nil
	case holder.Name == name:
		return free, refusal.New(refusal.InvalidInput, "Another catalog is named %q.", name).Then("Choose another name.")
	}
	return free, refusal.New(refusal.InvalidInput, "%q is an earlier name of the catalog %q, whose runs still use it.", name, holder.Name).Then("Choose another name.")
}

// commitName moves a catalog's record to a new name, unless it has changed since it was read or the name has been taken.
func (s *Service) commitName(ctx context.Context, org string, r Revision, to string, free store.Check) (Revision, error) {
	checks := []store.Check{
		free,
		{Key: catalogKey(org, r.Name), Test: store.HasTag, Tag: r.tag()},
		{Key: r.revisionKey(org, r.Revision+1), Test: store.Absent},
	}
	if !slices.Contains(r.FormerNames, r.Name) {
		r.FormerNames = append(r.FormerNames, r.Name)
	}
	r.Name = to
	value, err := json.Marshal(r)
	if err != nil {
		return r, err
	}
	pointer, err := json.Marshal(formerName{Format: formerNameFormat, RenamedTo: to})
	if err != nil {
		return r, err
	}
	writes := []store.Write{{Record: store.Record{Key: free.Key, Tag: r.tag(), Value: value}}}
	for _, former := range r.FormerNames {
		if former != to {
			writes = append(writes, store.Write{Record: store.Record{Key: catalogKey(org, former), Tag: formerNameTag, Value: pointer}})
		}
	}
	return r, s.Records.Commit(ctx, checks, writes)
}

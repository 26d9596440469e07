package intake

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/trim"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A catalogSet holds those of a request's catalogs that could be read, and the problems of the others.
type catalogSet struct {
	catalogs []source.Catalog
	notes    []doc.CatalogNote
	// problems has at least one for each catalog that is missing from catalogs.
	problems []refusal.Problem
	// unreachable holds the problems of shops that did not serve their catalog.
	unreachable []refusal.Problem
	warnings    []string
	// answers has the column answers that each catalog was read with, and layouts those that the request gave.
	answers []columns.Answers
	layouts []columns.Layout
	// idShops are the shops that gave a checkout in place of a catalog, and checkouts the addresses of those that gave both.
	idShops   []idShop
	checkouts []string

	// wanted holds the folded names that the request could ask for.
	wanted map[string]bool
	// offersLeft is how many more offers may be kept in whole catalogs, which help to suggest names. Once it is used up, a
	// catalog is trimmed to the wanted rows.
	offersLeft int
	// namedAfterFile holds the folded names of the suppliers that take their name from their file.
	namedAfterFile map[string]bool
}

// openAll reads every catalog. Bad input goes to the set's problems, and is never the error.
func openAll(ctx context.Context, refs []request.Catalog, budget string, wanted map[string]bool, open Opener) (*catalogSet, error) {
	s := &catalogSet{wanted: wanted, offersLeft: catalog.MaxOffers, namedAfterFile: map[string]bool{}}
	return s, OpenEach(ctx, refsOf(refs), open, func(i int, file File, err error) error {
		if refused := refusal.As(err); refused != nil {
			problems := openProblems(refused, refs[i].Place)
			if s.problems = append(s.problems, problems...); refs[i].URL != "" {
				s.unreachable = append(s.unreachable, problems[0])
			}
			return nil
		}
		if err != nil {
			return fmt.Errorf("open catalog: %w", err)
		}
		return s.add(file, refs[i], budget)
	})
}

func (s *catalogSet) offered() map[string]bool {
	found := map[string]bool{}
	var folded []byte
	for _, c := range s.catalogs {
		for names := range c.RowNames {
			for _, name := range names.All() {
				if folded = text.AppendFold(folded[:0], name); s.wanted[string(folded)] {
					found[string(folded)] = true
				}
			}
		}
	}
	return found
}

func (s *catalogSet) list() []*catalog.Catalog {
	catalogs := make([]*catalog.Catalog, len(s.catalogs))
	for i, c := range s.catalogs {
		catalogs[i] = c.Catalog
	}
	return catalogs
}

func (s *catalogSet) add(file File, named request.Catalog, budget string) error {
	ref := named.Ref
	c, err := ReadRef(file, ref, budget)
	if refused := refusal.As(err); refused != nil {
		s.problems = append(s.problems, refused.Problems...)
		return nil //nolint:nilerr // It is reported with the other problems.
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", file.label(), err)
	}
	var answers columns.Answers
	if c.Reading != nil {
		answers = c.Reading.Answers
	}
	s.answers, s.layouts = append(s.answers, answers), append(s.layouts, layoutOf(c.Reading, ref)...)
	note := file.Note
	note.Name, note.Hash, note.Offers = file.name(), canon.Sum(file.Data), len(c.Offers)
	s.notes = append(s.notes, note)
	if size := max(len(c.Offers)+len(c.Skipped), len(file.Data)/(MaxFileBytes/catalog.MaxOffers)); size <= s.offersLeft || len(s.catalogs) == 0 {
		s.offersLeft -= size
	} else {
		c = trim.To(c, s.wanted)
	}
	s.warnOfSharedName(c, file, ref)
	s.catalogs = append(s.catalogs, source.Catalog{Catalog: c, Label: file.label(), Name: note.Name})
	if c.IDsOnly {
		s.idShops = append(s.idShops, idShop{name: c.Terms[0].Supplier, currency: ref.Currency, cart: c.Cart, place: named.Place})
		return nil
	}
	if c.Checkout != "" {
		s.checkouts = append(s.checkouts, c.Checkout)
	}
	for _, warning := range c.Warnings {
		s.warnings = append(s.warnings, note.Name+": "+warning)
	}
	return nil
}

func (s *catalogSet) warnOfSharedName(c *catalog.Catalog, file File, ref Ref) {
	name := (&catalog.Input{Name: file.name()}).DefaultSupplier()
	if ref.Supplier != "" || file.Defaults.Supplier != "" || len(c.Offers) == 0 || c.Offers[0].Supplier != name {
		return
	}
	if s.namedAfterFile[text.Fold(name)] {
		s.warnings = append(s.warnings, file.name()+": Another catalog has this name too, so both count as one supplier, "+text.Quote(name)+
			". If they are two, give each its supplier in the request.")
	}
	s.namedAfterFile[text.Fold(name)] = true
}

// emptyProblems returns a problem for each catalog if none has an offer, which is clearer than saying that no item matches.
func (s *catalogSet) emptyProblems() []refusal.Problem {
	var problems []refusal.Problem
	for _, c := range s.catalogs {
		if len(c.Offers) > 0 || c.IDsOnly {
			return nil
		}
		p := refusal.Problem{Place: refusal.Place{File: c.Label}, Message: "The catalog has no offers.", Remedy: "Add a row for each thing that is for sale."}
		if i := slices.IndexFunc(c.Skipped, func(skip catalog.Skip) bool { return skip.Kind != catalog.NoOffer }); i >= 0 {
			first := c.Skipped[i].Reasons[0]
			p.Line, p.Field = c.Skipped[i].Line, first.Field
			p.Message, p.Remedy = "The catalog has no offer that can be read. "+first.Message, first.Remedy
		}
		problems = append(problems, p)
	}
	return problems
}

package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

const (
	catalogsPerPage = 50
	offersShown     = 20
)

func (s *Session) catalogTools() tool.Set {
	return tool.Set{
		tool.New("add_catalog", "Store a catalog of offers under a name, or as the next revision of that name. The simplest is CSV with the columns "+
			"supplier,item,price,currency,stock,shipping,delivery and rows such as: A,tent,109.00,USD,10,10.00,24h. Shops' exports and feeds work too.", s.addCatalog),
		tool.New("list_catalogs", "List the stored catalogs.", s.listCatalogs).Reading(),
		tool.New("search_catalogs", "Search the offers of catalogs by words, before a rehearsal. A request must name each item exactly as an offer's item or title here, unless a match for it is confirmed.",
			s.searchCatalogs).Reading(),
	}
}

type newCatalog struct {
	Name     string `json:"name" min:"1" max:"200" jsonschema:"What requests will call it, such as offers.csv."`
	Content  string `json:"content,omitzero" jsonschema:"The file's text."`
	Path     string `json:"path,omitzero" jsonschema:"In place of content: a file in the folder that was given to rehearsal mcp --files."`
	Supplier string `json:"supplier,omitzero" jsonschema:"For rows that name none."`
	Currency string `json:"currency,omitzero" jsonschema:"For rows that name none, such as USD."`
}

type catalogBrief struct {
	Name     string `json:"name"`
	Revision int    `json:"revision"`
	Offers   int    `json:"offers"`
	Skipped  int    `json:"skipped_rows,omitzero"`
	// These are given only for a catalog that has just been added.
	Reasons   []view.SkippedRow `json:"first_skipped,omitempty"`
	Warnings  []string          `json:"warnings,omitempty"`
	Questions []refusal.Problem `json:"questions,omitempty"`
}

func briefOf(r catalogs.Revision) catalogBrief {
	return catalogBrief{Name: r.Name, Revision: r.Revision, Offers: r.Offers, Skipped: r.Skipped}
}

func (s *Session) addCatalog(ctx context.Context, in newCatalog) (_ catalogBrief, err error) {
	data := []byte(in.Content)
	if (in.Content == "") == (in.Path == "") {
		err = refusal.New(refusal.InvalidInput, "A catalog needs its text.").Then("Give one of content and path.")
	} else if in.Path != "" {
		data, err = s.readFile(in.Path)
	}
	if err != nil {
		return catalogBrief{}, err
	}
	revision, err := s.Backend.PutCatalog(ctx, s.Who, in.Name, data, catalogs.Settings{Supplier: in.Supplier, Currency: in.Currency})
	if err != nil {
		return catalogBrief{}, err
	}
	// A revision only counts the rows that were skipped, and an assistant needs the reasons to mend them.
	file := intake.File{
		Note: doc.CatalogNote{Name: in.Name, Kind: doc.FromUpload, Dated: revision.At}, Label: in.Name, Data: data,
		Defaults: intake.Options{Supplier: in.Supplier, Currency: in.Currency},
	}
	brief := briefOf(revision)
	if shown, err := catalogs.Show(file, intake.Ref{}, view.Options{At: revision.At, Limit: listShown}); err == nil {
		brief.Reasons, brief.Warnings = first(shown.Skipped, listShown), cut(shown.Warnings, listShown)
		brief.Questions = first(shown.Questions, listShown)
	}
	return brief, nil
}

func (s *Session) readFile(path string) ([]byte, error) {
	if s.Files == nil {
		return nil, refusal.New(refusal.Forbidden, "This server reads no file by its path.").Then("Give the file's text as content.")
	}
	path = filepath.ToSlash(filepath.Clean(path))
	if info, err := fs.Stat(s.Files, path); err != nil || !info.Mode().IsRegular() {
		return nil, refusal.New(refusal.NotFound, "There is no file %.200q in the folder that this server may read.", path).
			Then("Give a path relative to that folder, or the file's text as content.")
	}
	file, err := s.Files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, intake.MaxFileBytes+1))
}

type catalogQuery struct {
	After string `json:"after,omitzero" max:"200" jsonschema:"The next of the page before."`
}

type catalogPage struct {
	Catalogs []catalogBrief `json:"catalogs"`
	Next     string         `json:"next,omitzero"`
}

func (s *Session) listCatalogs(ctx context.Context, in catalogQuery) (catalogPage, error) {
	found, err := s.Backend.Catalogs(ctx, s.Who, in.After, catalogsPerPage)
	page := catalogPage{Next: found.Next}
	for _, r := range found.Items {
		if r.Items == 0 { // Shopping lists are stored beside the catalogs.
			page.Catalogs = append(page.Catalogs, briefOf(r))
		}
	}
	return page, err
}

type catalogSearch struct {
	Words    string   `json:"words" min:"1" max:"200"`
	Catalogs []string `json:"catalogs,omitempty" max:"50" jsonschema:"Names of stored catalogs, or addresses of shops and feeds. The first 50 that are stored, if left out."`
}

type foundOffers struct {
	Offers   []foundOffer `json:"offers"`
	Matching int          `json:"matching"`
	Failures []string     `json:"failures,omitempty"`
}

type foundOffer struct {
	Item      string `json:"item"`
	Title     string `json:"title,omitzero"`
	Supplier  string `json:"supplier"`
	Catalog   string `json:"catalog"`
	Price     string `json:"unit_price"`
	Available bool   `json:"available"`
	Delivery  string `json:"delivery,omitzero"`
}

// choices returns the catalogs with some names or addresses, or without any the first that are stored.
func (s *Session) choices(ctx context.Context, names []string) (choices []catalogs.CatalogChoice, _ error) {
	for _, name := range names {
		choice := catalogs.CatalogChoice{Stored: name}
		if strings.Contains(name, "://") {
			choice = catalogs.CatalogChoice{URL: name}
		}
		choices = append(choices, choice)
	}
	if len(names) == 0 {
		stored, err := s.listCatalogs(ctx, catalogQuery{})
		if err != nil {
			return nil, err
		}
		for _, c := range stored.Catalogs {
			choices = append(choices, catalogs.CatalogChoice{Stored: c.Name})
		}
	}
	if len(choices) == 0 {
		return nil, refusal.New(refusal.NotFound, "No catalog is stored.").Then("Call add_catalog first.")
	}
	return choices, nil
}

func (s *Session) searchCatalogs(ctx context.Context, in catalogSearch) (foundOffers, error) {
	chosen, err := s.choices(ctx, in.Catalogs)
	if err != nil {
		return foundOffers{}, err
	}
	search := catalogs.OfferSearch{OfferQuery: catalogs.OfferQuery{Q: in.Words}, Catalogs: chosen, Limit: offersShown}
	found, err := s.Backend.SearchOffers(ctx, s.Who, search)
	out := foundOffers{Matching: found.Matching}
	for _, o := range found.Offers {
		out.Offers = append(out.Offers, foundOffer{
			Item: cmp.Or(o.Key, o.Item), Title: fmt.Sprintf("%.120s", o.Title), Supplier: o.Supplier, Catalog: o.Catalog,
			Price: strings.TrimSpace(o.Price + " " + o.Currency), Available: o.Available, Delivery: o.Delivery,
		})
	}
	for _, c := range found.Catalogs {
		if c.Failure != nil {
			out.Failures = append(out.Failures, fmt.Sprintf("%s: %.300s", c.Name, c.Failure.Error()))
		}
	}
	return out, err
}

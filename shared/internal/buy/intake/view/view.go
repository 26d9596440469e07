// Package view shows a catalog as it was read, so that a person can check the
// reading and pick offers. The command line, the API and the page share it.
package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A CatalogView is a catalog as it was read, or a page of that.
type CatalogView struct {
	Name   string        `json:"name"`
	Format string        `json:"format" doc:"The format that was recognised"`
	At     time.Time     `json:"at" doc:"When the prices hold"`
	Totals CatalogTotals `json:"totals"`
	// Offers is in the file's order, or the best first after a search.
	Offers    []OfferView       `json:"offers"`
	Next      int               `json:"next,omitzero" doc:"The from of the next page, if there is one"`
	Skipped   []SkippedRow      `json:"skipped"`
	Suppliers []SupplierView    `json:"suppliers"`
	Warnings  []string          `json:"warnings"`
	Questions []refusal.Problem `json:"questions" doc:"Columns that must be explained before a run can use the rows that they concern"`
	// List is set for a file that is a shopping list and no catalog.
	List *list.ShoppingList `json:"list,omitzero"`
}

// CatalogTotals count the whole catalog, however little of it is shown.
type CatalogTotals struct {
	Offers    int `json:"offers"`
	Available int `json:"available"`
	Matching  int `json:"matching" doc:"The offers that fit the search, or all of them without one"`
	Skipped   int `json:"skipped"`
	Suppliers int `json:"suppliers"`
}

// A SkippedRow gave no offer.
type SkippedRow struct {
	Line     int    `json:"line"`
	Supplier string `json:"supplier,omitzero"`
	Item     string `json:"item,omitzero"`
	Reason   string `json:"reason"`
	Remedy   string `json:"remedy,omitzero"`
	Faulty   bool   `json:"faulty" doc:"It stops a run that could use it, unlike a title or a total"`
}

// Options say what to show.
type Options struct {
	At time.Time
	// Zone is that of a sale whose dates and supplier name none.
	Zone *time.Location
	// Country is the destination's ISO 3166 code, or "".
	Country string
	// Search holds words to rank by, or is blank.
	Search string
	// From and Limit select offers, and Limit bounds the other lists too. A Limit of 0 is none.
	From, Limit int
}

// maxOthers bounds the skipped rows, suppliers and warnings beside a page of offers.
const maxOthers = 200

// Of returns the view of a catalog.
func Of(name string, c *catalog.Catalog, o Options) *CatalogView {
	var names index
	v := show(name, c, o, &names)
	names.chooseKeys(v.Offers)
	return v
}

// OfList returns the view of a file that was taken for a catalog, and is a shopping list.
func OfList(name string, l *list.List, at time.Time) *CatalogView {
	return &CatalogView{Name: name, Format: l.Format, At: at, List: l.Summed(), Questions: l.Reading.Problems(name, nil), Warnings: []string{
		"It is a shopping list, so it has no offer that can be bought. Name it under items in a request.",
	}}
}

func show(name string, c *catalog.Catalog, o Options, names *index) *CatalogView {
	offers := joinBreaks(c.Offers)
	s := survey(c, offers, o)
	v := &CatalogView{Name: name, Format: c.Format, At: o.At, Suppliers: s.views(), Warnings: slices.Clone(c.Warnings), Questions: c.Reading.Problems(name, nil)}
	for _, offer := range offers {
		names.add(&offer.Names)
		if offer.Available() {
			v.Totals.Available++
		}
	}
	ranked := rank(offers, o.Search)
	v.Totals.Offers, v.Totals.Matching, v.Totals.Skipped, v.Totals.Suppliers = len(offers), len(ranked), len(c.Skipped), len(v.Suppliers)
	ranked = ranked[min(max(o.From, 0), len(ranked)):]
	skipped := c.Skipped
	if o.Limit > 0 {
		if len(ranked) > o.Limit {
			ranked, v.Next = ranked[:o.Limit], o.From+o.Limit
		}
		if len(skipped) > maxOthers {
			// What could stop a run matters more than the rows that only hold an image.
			skipped = slices.Concat(ofKind(skipped, true), ofKind(skipped, false))[:maxOthers]
		}
		v.Suppliers, v.Warnings = v.Suppliers[:min(len(v.Suppliers), maxOthers)], v.Warnings[:min(len(v.Warnings), maxOthers)]
	}
	v.Offers = make([]OfferView, len(ranked))
	for i, hit := range ranked {
		v.Offers[i] = s.offer(hit.Offer, calendar.InstantOf(o.At))
		v.Offers[i].Score, v.Offers[i].InDoubt = hit.score, c.Reading.InDoubt(hit.Line)
	}
	for i := range skipped {
		v.Skipped = append(v.Skipped, skippedRow(&skipped[i]))
	}
	return v
}

func ofKind(skipped []catalog.Skip, faulty bool) (some []catalog.Skip) {
	for _, skip := range skipped {
		if (skip.Kind != catalog.NoOffer) == faulty && len(some) < maxOthers {
			some = append(some, skip)
		}
	}
	return some
}

func skippedRow(skip *catalog.Skip) SkippedRow {
	row := SkippedRow{Line: skip.Line, Supplier: skip.Supplier, Item: cmp.Or(skip.Key, skip.Title), Reason: skip.Why(), Faulty: skip.Kind != catalog.NoOffer}
	for _, reason := range skip.Reasons {
		row.Remedy = cmp.Or(row.Remedy, reason.Remedy)
	}
	return row
}

type scored struct {
	*catalog.Offer
	score int
}

func rank(offers []*catalog.Offer, words string) []scored {
	ranked := make([]scored, 0, len(offers))
	query, searching := search.Parse(words), text.Clean(words) != ""
	for _, offer := range offers {
		names := offer.Names
		if searching && offer.Variant != "" {
			names.Title = cmp.Or(names.Title, names.Key) + ", " + offer.Variant
		}
		if score := query.Score(&names); score > 0 || !searching {
			ranked = append(ranked, scored{offer, score})
		}
	}
	if searching {
		slices.SortStableFunc(ranked, func(x, y scored) int { return cmp.Compare(y.score, x.score) })
	}
	return ranked
}

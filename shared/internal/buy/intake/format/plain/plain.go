// Package plain reads Rehearsal's own catalog format: a table with the columns
// supplier, item and price, and others that are optional. A [detector] first gives
// each column a role, and a [reader] then turns the rows into offers and questions.
// The readers of other formats hand their entries to [Translate], which does the same.
package plain

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Read is the [catalog.Reader] of the plain table as text or a workbook.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	t, err := in.Table(scorer(in.Columns))
	if errors.Is(err, catalog.ErrOtherFormat) {
		t, err = unknownTable(in)
	}
	if err != nil {
		return nil, err
	}
	if t.Sheet != "" {
		widen(t)
	}
	return readTable(in, t)
}

type reader struct {
	*layout
	in      *catalog.Input
	table   *table.Table
	catalog *catalog.Catalog
	// supplier is the default for rows that name none.
	supplier string

	// row is the current one, sign its currency, and reasons its faults.
	row     table.Row
	sign    value.Sign
	reasons []catalog.Reason
	// The current row's unit, pack size and minimum quantity, how many units its price
	// is for, and whether that price includes tax or is only presumed to.
	unit                     goods.Unit
	packSize, least, rowPer  int64
	taxed, presumed, soldOut bool

	// Rows repeat their currency, dates and terms, so each spelling is parsed once and cached.
	lastCurrency string
	lastSign     value.Sign
	moments      map[cellKey]value.Moment
	stated       map[string]statedTerms
	units        map[string]goods.Unit
	reelWords    map[string]bool
	key          []byte
	// breaks is allocated for many offers at once.
	breaks []catalog.Break

	surveyed      *survey
	warnedOfPoint bool
	shortLines    []int
	reels         []reel
	footnotes     []caption
	// pricedFromOrder means that some price holds only from the quantity ordered.
	pricedFromOrder bool
	// unreadable counts, by role, the cells that could not be read.
	unreadable [roleCount]map[string]int
}

func newReader(in *catalog.Input, t *table.Table, cols *layout, c *catalog.Catalog) *reader {
	return &reader{
		layout: cols, in: in, table: t, catalog: c, supplier: in.Supplier,
		moments: map[cellKey]value.Moment{}, stated: map[string]statedTerms{}, units: map[string]goods.Unit{}, reelWords: map[string]bool{},
	}
}

func warnOfSheets(c *catalog.Catalog, t *table.Table) {
	if len(t.OtherSheets) == 0 {
		return
	}
	others := make([]string, len(t.OtherSheets))
	for i, name := range t.OtherSheets {
		others[i] = text.Quote(name)
	}
	c.Warn("Only the sheet %s is read. To use %s, save each as a file of its own.", text.Quote(t.Sheet), words.List(others))
}

func readTable(in *catalog.Input, t *table.Table) (*catalog.Catalog, error) {
	var known findings
	for _, row := range t.Above {
		if c, ok := captionOf(row.Cells); ok {
			known.captions = append(known.captions, c)
		}
	}
	r, err := readRows(in, t, known)
	if err == nil && (r.footnotes != nil || r.statesUnsampled()) {
		// A footnote, or a column that starts below the sample, can change the rows above it, so read them again.
		r, err = readRows(in, t, findings{captions: append(known.captions, r.footnotes...), extendSample: true})
	}
	if err != nil {
		return nil, askFurther(in, t, known, err)
	}
	if n := len(r.shortLines); n > 0 {
		r.catalog.Warn("Cells that are missing at the end of %s, first on line %d, count as blank.", words.Count(n, "row"), r.shortLines[0])
	}
	r.resolveReels()
	r.resolveVariants()
	r.ask(in.Reading)
	r.finish()
	return r.catalog, nil
}

func readRows(in *catalog.Input, t *table.Table, known findings) (*reader, error) {
	c := &catalog.Catalog{Format: "plain"}
	in.Reading = columns.NewReading(columns.Catalog, t)
	d := &detector{in: in, table: t, reading: in.Reading, findings: known}
	for i, answer := range in.Columns.For(t.Header.Cells) {
		d.columns = append(d.columns, newColumn(t.Header.Cells[i], answer, i, i))
	}
	cols, err := d.detect()
	if err != nil {
		return nil, err
	}
	r := newReader(in, t, cols, c)
	warnOfSheets(c, t)
	r.warnOfNearLists(d)
	if cols.at[supplier] < 0 {
		r.supplier = in.DefaultSupplier()
	}
	for _, r.row = range t.Above {
		r.skipAbove()
	}
	c.Offers = make([]catalog.Offer, 0, min(t.Lines, catalog.MaxOffers+1))
	if r.row = t.Header; isOffer(t.Header, cols) {
		r.table = withoutHeadings(t)
		r.readRow()
	}
	for r.row = range t.Rows {
		r.readRow()
		if err := c.CheckSize(r.row.Line); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *reader) finish() {
	if r.gross {
		r.catalog.Warn("The column %s includes tax, so none is added.", text.Quote(r.read[price].title))
	}
	if r.pricedFromOrder {
		r.catalog.Warn("Each price holds from the quantity under %s, since fewer may cost more each. If it holds for any quantity, ignore that column.",
			text.Quote(r.read[ordered].title))
	}
	isFree := func(o catalog.Offer) bool { return o.Prices[0].Each == "0" && o.Availability != catalog.OutOfStock }
	if i := slices.IndexFunc(r.catalog.Offers, isFree); i >= 0 {
		r.catalog.Warn("A price of 0 is taken as free, first on line %d. If it stands for a price on request, remove it.", r.catalog.Offers[i].Line)
	}
	r.resolveCurrencies()
	slices.SortStableFunc(r.catalog.Skipped, func(a, b catalog.Skip) int { return cmp.Compare(a.Line, b.Line) })
}

// cell runs about thirty times a row, so it avoids the copy of the row that [table.Row.Cell] makes.
func (r *reader) cell(of role) string {
	if column := r.at[of]; column >= 0 && column < len(r.row.Cells) {
		return r.row.Cells[column]
	}
	return ""
}

func (r *reader) readRow() {
	r.reasons, r.sign = nil, ""
	seller := cmp.Or(r.cell(supplier), r.supplier)
	names := r.readNames()
	skip := catalog.Skip{Line: r.row.Line, Kind: catalog.BadOffer, Supplier: seller, Names: names}
	if r.isDamaged() {
		skip.Loose = looseNames(r.row.Cells)
		r.skip(skip)
		return
	}
	if why := r.whyNotOffer(names.Key); why != "" {
		r.fault("", why, "")
		r.skip(catalog.Skip{Line: r.row.Line})
		return
	}
	if seller == "" {
		r.fault(supplier.String(), "The row names no supplier.", "Fill in its supplier on every row.")
	}
	r.readCurrency()
	r.readTaxed()
	if names.Key == "" {
		r.readKeyless(skip)
		return
	}
	// The offer is read in place, and removed again if the row is bad.
	c := r.catalog
	c.Offers = append(c.Offers, catalog.Offer{Line: r.row.Line, Supplier: seller, Names: names})
	o := &c.Offers[len(c.Offers)-1]
	r.readOffer(o)
	o.Variant = r.readVariant()
	r.watchRow()
	short := len(r.row.Cells) < r.width && r.table.Sheet == ""
	if r.reasons == nil {
		if r.at[packaging] >= 0 || r.at[ordered] >= 0 {
			r.noteReel(o)
		}
		if short {
			r.shortLines = append(r.shortLines, r.row.Line)
		}
		return
	}
	if short {
		skip.Loose = looseNames(r.row.Cells)
	} else {
		r.keepTerms(seller, o.Terms)
	}
	c.Offers = c.Offers[:len(c.Offers)-1]
	r.skip(skip)
}

// name returns a cell that names the offer, or "" for a placeholder such as "N/A", which many different things share.
func (r *reader) name(of role) string {
	if cell := r.cell(of); !isBlank(cell) {
		return cell
	}
	return ""
}

func (r *reader) readNames() catalog.Names {
	names := catalog.Names{SKU: r.name(sku), GTIN: r.name(gtin), MPN: r.name(mpn), Title: r.name(title)}
	names.Key = cmp.Or(r.name(item), names.SKU, names.GTIN, names.MPN, names.Title)
	return names
}

// readKeyless reads a row with no item, which may still give a supplier's terms.
func (r *reader) readKeyless(skip catalog.Skip) {
	terms := r.readTerms()
	r.keepTerms(skip.Supplier, terms)
	switch {
	case r.cell(price) != "" || terms == nil:
		r.fault(item.String(), "The row names no item.", "Fill in its item.")
		skip.Loose = looseNames(r.row.Cells)
		r.skip(skip)
	case r.reasons != nil:
		skip.Kind = catalog.BadTerms
		r.skip(skip)
	}
}

func (r *reader) keepTerms(seller string, terms *catalog.Terms) {
	if terms != nil && seller != "" {
		r.catalog.Terms = append(r.catalog.Terms, catalog.SupplierTerms{Line: r.row.Line, Supplier: seller, Currency: r.currencyCode(), Terms: terms})
	}
}

func (r *reader) fault(field, message, remedy string) {
	r.reasons = append(r.reasons, catalog.Reason{Field: field, Message: message, Remedy: remedy})
}

func (r *reader) skip(s catalog.Skip) {
	s.Reasons, r.reasons = r.reasons, nil
	r.catalog.Skipped = append(r.catalog.Skipped, s)
}

// looseNames returns every possible name in a row whose cells may be in the wrong columns.
func looseNames(cells []string) []string {
	const most = 64
	var names []string
	for _, cell := range cells[:min(len(cells), most)] {
		if cell == "" {
			continue
		}
		names = append(names, cell)
		for part := range strings.FieldsFuncSeq(cell, func(c rune) bool { return strings.ContainsRune(`,;|"`, c) }) {
			if part != cell && len(names) < 2*most {
				names = append(names, text.Clean(part))
			}
		}
	}
	return names
}

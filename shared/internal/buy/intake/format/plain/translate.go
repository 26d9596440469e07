package plain

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Translation is a file in another format.
type Translation struct {
	Format string
	// Table is the one that the records come from, if any.
	Table *table.Table
	// Knows reports whether a heading of the Table belongs to the format. Any other
	// column was added by somebody, and is read or asked about as in a plain table.
	Knows func(heading string) bool
	// Records may be iterated again from inside a loop over it, to find how numbers and dates are written. It may reuse a record.
	Records iter.Seq[*Record]
	// Size is about how many records there are, if there is no Table.
	Size int
	// UniqueKeys asks for a warning when a key is listed twice.
	UniqueKeys bool
}

// maxNotes bounds the warnings of a file in which every entry has a fault of its own.
const maxNotes = 20

type translator struct {
	*reader
	uniqueKeys bool
	uniques    []string
	notes      map[string]*tally
	order      []string
}

type tally struct{ line, count int }

// Translate reads records as if they were the rows of a plain table, so that
// every format treats numbers, dates and currencies in the same way.
func Translate(in *catalog.Input, from Translation) (*catalog.Catalog, error) {
	c := &catalog.Catalog{Format: from.Format}
	d := &detector{in: in, columns: recordColumns()}
	extra := addedColumns(d, from)
	rows := &table.Table{Header: table.Row{Cells: make([]string, len(d.columns))}, Separator: ',', Lines: 1024}
	if from.Table != nil && from.Table.Separator == ';' {
		rows.Separator = ';' // A spreadsheet saved it, and may have changed its numbers.
	}
	rows.Rows = func(yield func(table.Row) bool) {
		cells := make([]string, len(d.columns))
		for rec := range from.Records {
			if !yield(extra.row(rec, cells)) {
				return
			}
		}
	}
	d.table = rows
	cols, err := d.detect()
	if err != nil {
		return nil, err
	}
	extra.fillBlanksFor(cols)
	// The format has variants of its own, so only an answer adds to them.
	cols.variants = slices.DeleteFunc(cols.variants, func(c *column) bool { return !c.answered })
	t := &translator{reader: newReader(in, rows, cols, c), uniqueKeys: from.UniqueKeys, notes: map[string]*tally{}}
	t.supplier = in.DefaultSupplier()
	if from.Table != nil {
		t.startTable(from.Table)
		from.Size = from.Table.Lines
	}
	c.Offers = make([]catalog.Offer, 0, min(from.Size, catalog.MaxOffers+1))
	t.uniques = make([]string, 0, cap(c.Offers))
	cells := make([]string, len(d.columns))
	for rec := range from.Records {
		t.row = extra.row(rec, cells)
		t.read(rec)
		if err := c.CheckSize(rec.Line); err != nil {
			return nil, err
		}
	}
	t.resolveReels()
	t.resolveRepeats()
	if d.reading != nil {
		t.ask(d.reading)
	}
	t.sayNotes()
	t.finish()
	return c, nil
}

func (t *translator) startTable(from *table.Table) {
	warnOfSheets(t.catalog, from)
	for _, row := range from.Above {
		t.fault("", "The row is above the header.", "")
		t.skip(catalog.Skip{Line: row.Line})
	}
}

func (t *translator) read(rec *Record) {
	t.reasons, t.sign = nil, ""
	names := t.readNames()
	skip := catalog.Skip{Line: rec.Line, Kind: catalog.BadOffer, Supplier: cmp.Or(t.cell(supplier), t.supplier), Names: names, Loose: rec.Loose}
	switch {
	case rec.NoOffer != "":
		skip.Kind = catalog.NoOffer
		t.fault("", rec.NoOffer, "")
	case rec.Fault.Message != "":
		t.reasons = []catalog.Reason{rec.Fault}
	case names.Key == "":
		t.fault(item.String(), "The entry names no item.", "Give it an id or a title.")
	default:
		o := catalog.Offer{Line: rec.Line, Supplier: skip.Supplier, Names: names, Variant: cmp.Or(t.readVariant(), rec.Variant), Availability: rec.Availability}
		t.readCurrency()
		t.readTaxed()
		t.taxed, t.presumed = t.taxed || rec.TaxIncluded, rec.TaxPresumed && !t.taxed
		t.readOffer(&o)
		if t.watchRow(); t.reasons == nil {
			t.keep(&o, rec)
			return
		}
	}
	t.skip(skip)
}

func (t *translator) keep(o *catalog.Offer, rec *Record) {
	t.note(rec.Notes...)
	o.InCart = rec.InCart
	if rules := rec.Shipping; rules != nil {
		o.Shipping, o.ByCountry = rules.Fees, rules.Terms
		t.note(rules.Notes...)
	}
	if o.Sale != nil && o.Sale.Each.Compare(o.Prices[0].Each) > 0 {
		t.note("A sale price is above the price, which holds instead.")
	}
	if o.Availability == catalog.Preorder && o.ShipsAt.Date == 0 {
		t.note("A preorder or back order has no date, so it counts as out of stock.")
	}
	t.catalog.Offers = append(t.catalog.Offers, *o)
	t.uniques = append(t.uniques, rec.Unique)
	if t.at[packaging] >= 0 {
		t.noteReel(o)
	}
}

func (t *translator) note(notes ...string) {
	for _, note := range notes {
		if t.notes[note] == nil && len(t.order) >= maxNotes {
			note = "There are further warnings, which are not listed."
		}
		if t.notes[note] == nil {
			t.notes[note], t.order = &tally{line: t.row.Line}, append(t.order, note)
		}
		t.notes[note].count++
	}
}

func (t *translator) sayNotes() {
	for _, note := range t.order {
		seen, more := t.notes[note], ""
		if seen.count > 1 {
			more = ", and " + words.Count(seen.count-1, "more offer")
		}
		t.catalog.Warn("%s (line %d%s).", strings.TrimSuffix(note, "."), seen.line, more)
	}
}

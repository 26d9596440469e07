package intake

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/agentfeed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/bigcommerce"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/google"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/kicost"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/magento"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/prestashop"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/schemaorg"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/squarespace"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/woocommerce"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// readers are tried in order. The plain readers accept the most, so they come last among JSON and among tables.
var readers = []catalog.Reader{
	schemaorg.Read, woocommerce.ReadStoreAPI, woocommerce.ReadJSON, agentfeed.Read, shopify.ReadJSON, plain.ReadJSON,
	google.ReadXML, schemaorg.ReadPage,
	readExport, plain.Read,
}

// exportReaders read the tables that other programs write. Looking for a header takes
// time, so a reader with marks is tried only on a file that has one of those headings.
var exportReaders = []struct {
	read  catalog.Reader
	marks []string
}{
	{shopify.ReadCSV, shopify.Marks},
	{magento.Read, magento.Marks},
	{bigcommerce.Read, bigcommerce.Marks},
	{squarespace.Read, squarespace.Marks},
	{prestashop.Read, prestashop.Marks},
	{woocommerce.Read, nil},
	{kicost.Read, nil},
	{google.ReadTable, google.Marks},
}

// readExport is the [catalog.Reader] of them all. Once somebody has said which column is
// the price, a table is a plain one, since the reader of an export would go by its own.
func readExport(in *catalog.Input) (*catalog.Catalog, error) {
	if slices.Contains(slices.Collect(maps.Values(in.Columns)), "price") {
		return nil, catalog.ErrOtherFormat
	}
	headings, err := in.Headings()
	if err != nil {
		return nil, err
	}
	for _, export := range exportReaders {
		if export.marks != nil && !slices.ContainsFunc(export.marks, func(mark string) bool { return headings[mark] }) {
			continue
		}
		if c, err := export.read(in); !errors.Is(err, catalog.ErrOtherFormat) {
			return c, err
		}
	}
	return nil, catalog.ErrOtherFormat
}

// Options are settings for what a catalog does not say itself. Each may be empty.
type Options struct {
	// Supplier and Currency are defaults for the rows that name none.
	Supplier, Currency string
	// Decimal is "point" or "comma", and Dates is "dmy" or "mdy".
	Decimal, Dates string
	// Budget is the code of the budget's currency. It is the default for a price without one, and says which dollar "$" is.
	Budget string
	// FirstName is what a renamed file was called at first. It still names the supplier of a file that names none.
	FirstName string
	Columns   columns.Answers
	// Memory holds remembered answers, for the headings that Columns does not cover.
	Memory columns.Memory
}

// ReadCatalog reads a catalog in whichever format its content shows. Rows that
// cannot be read are in Skipped. If the file cannot be read at all, the error
// is a refusal with a problem.
func ReadCatalog(file File, options Options) (*catalog.Catalog, error) {
	in, err := options.input(file)
	if err != nil {
		return nil, err
	}
	if file.IDsOnly {
		c := catalog.OfIDs(cmp.Or(in.Supplier, file.Defaults.Supplier), file.Checkout)
		c.Cart = file.Cart
		c.Warn("It has a checkout and no catalog, so a request's items are tried there as its ids.")
		return c, nil
	}
	var note string
	in.Columns, note = options.answersFor(in, columns.Catalog)
	c, err := recognise(in)
	if err == nil || in.Reading != nil {
		err = cmp.Or(checkAnswers(in.Columns, in.Reading), err)
	}
	if err != nil {
		return nil, file.named(err)
	}
	c.Cart, c.Checkout = file.Cart, file.Checkout
	if note != "" {
		c.Warn("%s", note)
	}
	return c, nil
}

func (f File) label() string { return text.Clean(cmp.Or(f.Label, f.Note.Name, "catalog")) }

func (f File) name() string {
	return cmp.Or(text.Clean(f.Note.Name), path.Base(strings.ReplaceAll(f.label(), `\`, "/")))
}

func (o Options) input(file File) (*catalog.Input, error) {
	var problems refusal.Problems
	in := &catalog.Input{
		Name: cmp.Or(text.Clean(o.FirstName), file.name()), Data: file.Data, Supplier: text.Clean(o.Supplier), Budget: o.Budget,
		Currency: option(&problems, "currency", o.Currency, value.CurrencyCode),
		Notation: value.Notation{
			Decimal: option(&problems, "decimal", o.Decimal, value.ParseMark), Strict: o.Decimal != "",
			Dates: option(&problems, "dates", o.Dates, value.ParseOrder),
		},
	}
	return in, problems.Err()
}

func option[T any](problems *refusal.Problems, key, s string, read func(string) (T, *value.Fault)) (v T) {
	if s == "" {
		return v
	}
	v, fault := read(s)
	if fault != nil {
		problems.Add(refusal.Place{Field: key}, fault.Say(key, s), fault.Remedy)
	}
	return v
}

func recognise(in *catalog.Input) (*catalog.Catalog, error) {
	if len(in.Data) > MaxFileBytes {
		return nil, catalog.TooLarge(0, "64 MiB")
	}
	if err := in.RefuseBinary(); err != nil {
		return nil, err
	}
	for _, read := range readers {
		c, err := read(in)
		if errors.Is(err, catalog.ErrOtherFormat) {
			continue
		}
		if err != nil {
			return nil, err
		}
		c.Reading = in.Reading
		if _, legacy := in.Text(); legacy > 0 {
			c.Warn("Line %d is not UTF-8, so it and any like it were read as Windows-1252.", legacy)
		}
		if why := c.WhyEmpty(); why != "" {
			c.Warn("It has no offer that can be bought. %s", why)
		}
		return c, nil
	}
	return nil, in.Unrecognised()
}

func (f File) named(err error) error {
	if refused := refusal.As(err); refused != nil {
		for i := range refused.Problems {
			refused.Problems[i].File = f.label()
		}
	}
	return err
}

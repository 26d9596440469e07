package request

import (
	"regexp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Ref names a catalog as a request does. Exactly one of File, URL and Stored is set.
type Ref struct {
	// File is a path, relative to the request's own file.
	File string `json:"file,omitzero"`
	URL  string `json:"url,omitzero"`
	// Stored is the name of a catalog that was uploaded to the server.
	Stored string `json:"stored,omitzero"`

	// Supplier and Currency are defaults for the rows that name none.
	Supplier string `json:"supplier,omitzero"`
	Currency string `json:"currency,omitzero"`
	// Decimal is "point" or "comma": the mark before a price's cents.
	Decimal string `json:"decimal,omitzero"`
	// Dates is "dmy" or "mdy": the order in a date such as 01/02/2027.
	Dates   string          `json:"dates,omitzero"`
	Columns columns.Answers `json:"columns,omitempty"`
}

// A Catalog is a Ref, and where the request gives it.
type Catalog struct {
	Ref
	Place refusal.Place
}

func (r *reader) readCatalogs(f form.Field) {
	before := len(r.Problems)
	if (f.Blank() || f.Kind == tree.List && len(f.Items) == 0) && !slices.ContainsFunc(r.Suppliers, Supplier.HasAddress) {
		r.Report(f, "The request has no catalogs.", "Name at least one, such as catalogs: [offers.csv].")
	}
	entries := r.list(f, MaxCatalogs, "catalog")
	r.LostCatalogs = len(r.Problems) > before
	for _, entry := range entries {
		entry.Key = "catalog"
		before := len(r.Problems)
		ref := r.readRef(entry, columns.Catalog)
		if len(r.Problems) > before {
			// With the wrong settings, reading it would report many false problems.
			r.LostCatalogs = true
			continue
		}
		r.Catalogs = append(r.Catalogs, Catalog{Ref: ref, Place: r.Place(entry)})
	}
}

func (r *reader) readRef(f form.Field, kind columns.Kind) (ref Ref) {
	const remedy = "Write a path or a URL, or one of file, url and stored."
	switch {
	case f.Blank():
		r.Report(f, "The catalog is blank.", remedy)
		return ref
	case f.Kind != tree.Map && IsAddress(f.Text):
		ref.URL = r.address(f)
		return ref
	case f.Kind != tree.Map:
		ref.File = r.Text(f)
		return ref
	}
	keys, _ := r.Object(f, "file", "url", "stored", "supplier", "currency", "decimal", "dates", "columns")
	places := 0
	for _, key := range [...]string{"file", "url", "stored"} {
		if !keys.Get(key).Blank() {
			places++
		}
	}
	if places == 0 {
		r.Report(f, "The catalog does not say where it is.", remedy)
	} else if places > 1 {
		r.Report(f, "The catalog has more than one of file, url and stored.", "Keep one, and list any other as a catalog of its own.")
	}
	ref.File = r.Text(keys.Get("file"))
	ref.URL = r.address(keys.Get("url"))
	ref.Stored, ref.Supplier = r.name(keys.Get("stored")), r.name(keys.Get("supplier"))
	ref.Currency, _ = form.Parse(&r.Reader, keys.Get("currency"), value.CurrencyCode)
	mark, _ := form.Parse(&r.Reader, keys.Get("decimal"), value.ParseMark)
	order, _ := form.Parse(&r.Reader, keys.Get("dates"), value.ParseOrder)
	ref.Decimal, ref.Dates = string(mark), string(order)
	ref.Columns = r.readColumns(keys.Get("columns"), kind)
	return ref
}

// address reads a URL. Its problem does not repeat it, since it may hold a secret.
func (r *reader) address(f form.Field) string {
	s := r.Text(f)
	if s == "" {
		return ""
	}
	address, fault := Address(text.Clean(s))
	if fault != nil {
		r.Report(f, "The catalog's URL "+fault.Cause+".", fault.Remedy)
	}
	return address
}

var (
	hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)
	bareHost  = regexp.MustCompile(`^[\pL\pN-]+(?:\.[\pL\pN-]+)+(?::\d+)?(?:[/?]|$)`)
)

// IsAddress reports whether a name that could be a path is an address instead.
func IsAddress(s string) bool { return hasScheme.MatchString(s) }

// Address reads a web address, in which https:// may be left out.
func Address(s string) (string, *value.Fault) {
	if bareHost.MatchString(s) {
		s = "https://" + s
	}
	return value.WebAddress(s)
}

// maxAnswers is well above the width of any table that a person would describe.
const maxAnswers = 300

func (r *reader) readColumns(f form.Field, kind columns.Kind) columns.Answers {
	entries, _ := r.Pairs(f, "Write it as {Case Pack: pack, Notes: ignore}.")
	if len(entries) == 0 {
		return nil
	}
	if len(entries) > maxAnswers {
		r.Report(f, "There are more columns than the limit of 300.", "Name only those that are misread or asked about.")
		return nil
	}
	answers := columns.Answers{}
	for _, entry := range entries {
		written := r.requiredName(entry, "It is not said what the column "+text.Quote(entry.Key)+" means.", "Write its meaning, or ignore.")
		meaning := columns.MeaningName(written)
		if written != "" && !kind.Knows(meaning) {
			message, remedy := kind.Unknown(written)
			r.Report(entry, message, remedy)
		}
		answers[entry.Key] = meaning
	}
	return answers
}

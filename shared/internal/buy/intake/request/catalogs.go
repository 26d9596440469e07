package request

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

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
			// Read with the wrong settings, it would seem full of faults.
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

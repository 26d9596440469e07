package request

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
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

func (r *reader) readCatalogs(f field) {
	before := len(r.problems)
	if (f.absent() || f.Kind == tree.List && len(f.Items) == 0) && !slices.ContainsFunc(r.Suppliers, Supplier.HasAddress) {
		r.problem(f, "The request has no catalogs.", "Name at least one, such as catalogs: [offers.csv].")
	}
	entries := r.list(f, MaxCatalogs, "catalog")
	r.LostCatalogs = len(r.problems) > before
	for _, entry := range entries {
		entry.key = "catalog"
		before := len(r.problems)
		ref := r.readRef(entry, columns.Catalog)
		if len(r.problems) > before {
			// Read with the wrong settings, it would seem full of faults.
			r.LostCatalogs = true
			continue
		}
		r.Catalogs = append(r.Catalogs, Catalog{Ref: ref, Place: r.place(entry)})
	}
}

func (r *reader) readRef(f field, kind columns.Kind) (ref Ref) {
	const remedy = "Write a path or a URL, or one of file, url and stored."
	switch {
	case f.absent():
		r.problem(f, "The catalog is blank.", remedy)
		return ref
	case f.Kind != tree.Map && IsAddress(f.Text):
		ref.URL = r.address(f)
		return ref
	case f.Kind != tree.Map:
		ref.File, _ = r.scalar(f)
		return ref
	}
	keys, _ := r.object(f, "file", "url", "stored", "supplier", "currency", "decimal", "dates", "columns")
	places := 0
	for _, key := range [...]string{"file", "url", "stored"} {
		if !keys.get(key).absent() {
			places++
		}
	}
	if places == 0 {
		r.problem(f, "The catalog does not say where it is.", remedy)
	} else if places > 1 {
		r.problem(f, "The catalog has more than one of file, url and stored.", "Keep one, and list any other as a catalog of its own.")
	}
	ref.File, _ = r.scalar(keys.get("file"))
	ref.URL = r.address(keys.get("url"))
	ref.Stored, ref.Supplier = r.name(keys.get("stored")), r.name(keys.get("supplier"))
	ref.Currency, _ = parse(r, keys.get("currency"), value.CurrencyCode)
	mark, _ := parse(r, keys.get("decimal"), value.ParseMark)
	order, _ := parse(r, keys.get("dates"), value.ParseOrder)
	ref.Decimal, ref.Dates = string(mark), string(order)
	ref.Columns = r.readColumns(keys.get("columns"), kind)
	return ref
}

// address reads a URL. Its problem does not repeat it, since it may hold a secret.
func (r *reader) address(f field) string {
	s, ok := r.scalar(f)
	if !ok {
		return ""
	}
	address, fault := Address(text.Clean(s))
	if fault != nil {
		r.problem(f, "The catalog's URL "+fault.Cause+".", fault.Remedy)
	}
	return address
}

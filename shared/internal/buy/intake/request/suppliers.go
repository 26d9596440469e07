package request

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// DefaultSupplier is the name under which terms fill in what is missing.
const DefaultSupplier = "default"

// A Supplier is one entry under suppliers. Its amounts are in the budget's
// currency unless they name another.
type Supplier struct {
	Name  string
	Place refusal.Place
	Terms *catalog.Terms
	// Written holds each term as text that [ReadTerms] reads.
	Written map[catalog.Term]string
}

// HasAddress reports whether the entry gives one supplier a UCP address, which makes it a shop even without a catalog.
func (s Supplier) HasAddress() bool { return s.Terms.UCP != "" && text.Fold(s.Name) != DefaultSupplier }

// ReadTerms returns the terms that a [Supplier] had written.
func ReadTerms(written map[catalog.Term]string) (*catalog.Terms, error) {
	terms := new(catalog.Terms)
	for term, s := range written {
		if fault := terms.Set(term, s, notation); fault != nil {
			return nil, fmt.Errorf("%s %q %s", term, s, fault.Cause)
		}
	}
	return terms, nil
}

// standIns take the place of faulty terms, which would otherwise seem to be missing as well.
var standIns = catalog.Terms{Shipping: value.Price{Amount: "0"}, Delivery: doc.Delivery{Unit: doc.Minutes}}

func (r *reader) readSuppliers(f form.Field) {
	entries, ok := r.Pairs(f, "Write it as {B: {shipping: 10, delivery: 3 days}}.")
	named := len(entries)
	for _, entry := range entries {
		if text.Fold(entry.Key) == DefaultSupplier {
			named--
		}
	}
	if named > doc.MaxSuppliers {
		r.Report(f, "There are "+words.Count(named, "supplier")+", and the limit is "+words.Number(doc.MaxSuppliers)+".", "Split the request.")
		entries, ok = nil, false
	}
	if !ok {
		r.Suppliers = append(r.Suppliers, Supplier{Name: DefaultSupplier, Terms: new(standIns)})
	}
	for _, entry := range entries {
		r.Suppliers = append(r.Suppliers, r.readSupplier(entry))
	}
}

func (r *reader) readSupplier(f form.Field) Supplier {
	s := Supplier{Name: f.Key, Place: r.Place(f), Terms: new(catalog.Terms), Written: map[catalog.Term]string{}}
	known := make([]string, len(catalog.AllTerms))
	for i, term := range catalog.AllTerms {
		known[i] = string(term)
	}
	f.Key = "entry for " + text.Quote(s.Name)
	keys, ok := r.Object(f, known...)
	if !ok {
		*s.Terms = standIns
	}
	for _, term := range catalog.AllTerms {
		given := keys.Get(string(term))
		if term.ListForm() != nil && !given.Blank() && given.Kind != tree.Scalar {
			r.readListTerm(&s, given, term)
			continue
		}
		if term == catalog.Holidays || term == catalog.WorkingDays || term == catalog.PayDespite {
			given = r.joined(given)
		}
		written, ok := form.Parse(&r.Reader, given, func(written string) (string, *value.Fault) { return written, s.Terms.Set(term, written, notation) })
		switch {
		case ok:
			s.Written[term] = written
		case given.Blank():
		case term == catalog.Shipping:
			s.Terms.Shipping = standIns.Shipping
		case term == catalog.Delivery:
			s.Terms.Delivery = standIns.Delivery
		}
	}
	return s
}

// readListTerm reads a supplier's discounts or shipping options.
func (r *reader) readListTerm(s *Supplier, f form.Field, term catalog.Term) {
	written, whole := r.readEntries(f, term)
	if fault := s.Terms.Set(term, written, notation); fault != nil {
		r.Report(f, fault.Say(f.Key, written), fault.Remedy)
	}
	s.Written[term] = written
	if !whole && term == catalog.ShippingOptions {
		// A faulty option may have been the supplier's usual way.
		s.Terms.Shipping, s.Terms.Delivery = cmp.Or(s.Terms.Shipping, standIns.Shipping), cmp.Or(s.Terms.Delivery, standIns.Delivery)
	}
}

// joined returns a list as the one text in which a table's cell would hold it.
func (r *reader) joined(f form.Field) form.Field {
	if f.Blank() || f.Kind != tree.List {
		return f
	}
	var parts []string
	for _, entry := range r.list(f, 500, "day") {
		if part := r.name(entry); part != "" {
			parts = append(parts, part)
		}
	}
	if len(f.Items) == 0 {
		parts = []string{"none"}
	}
	f.Node = &tree.Node{Kind: tree.Scalar, Text: strings.Join(parts, "; ")}
	return f
}

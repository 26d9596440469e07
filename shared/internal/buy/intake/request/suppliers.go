package request

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// DefaultSupplier names the terms that apply wherever a supplier's own are missing.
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

// placeholders replace faulty terms, which would otherwise also be reported as missing.
var placeholders = catalog.Terms{Shipping: value.Price{Amount: "0"}, Delivery: doc.Delivery{Unit: doc.Minutes}}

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
		r.Suppliers = append(r.Suppliers, Supplier{Name: DefaultSupplier, Terms: new(placeholders)})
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
		*s.Terms = placeholders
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
			s.Terms.Shipping = placeholders.Shipping
		case term == catalog.Delivery:
			s.Terms.Delivery = placeholders.Delivery
		}
	}
	return s
}

func (r *reader) readListTerm(s *Supplier, f form.Field, term catalog.Term) {
	written, whole := r.readEntries(f, term)
	if fault := s.Terms.Set(term, written, notation); fault != nil {
		r.Report(f, fault.Say(f.Key, written), fault.Remedy)
	}
	s.Written[term] = written
	if !whole && term == catalog.ShippingOptions {
		// A faulty option may have been the supplier's usual way.
		s.Terms.Shipping, s.Terms.Delivery = cmp.Or(s.Terms.Shipping, placeholders.Shipping), cmp.Or(s.Terms.Delivery, placeholders.Delivery)
	}
}

// joined turns a list into one text, as a table's cell would hold it.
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

// spokenKeys gives the keys of an entry that do not read well in a sentence.
var spokenKeys = map[string]string{"off": "discount", "over": "discount's minimum", "shipping": "shipping fee", "delivery": "delivery time"}

// readEntries reads a supplier's discounts or shipping options, with a problem at each faulty value.
// It returns the sound entries as text that [catalog.Terms.Set] reads, and whether they are all of them.
func (r *reader) readEntries(f form.Field, term catalog.Term) (written string, whole bool) {
	shape, before := term.ListForm(), len(r.Problems)
	entries := []catalog.Entry{}
	if len(f.Items) > shape.Most {
		r.Report(f, fmt.Sprintf("There are %s, and the limit is %d for a supplier.", words.Count(len(f.Items), shape.Noun), shape.Most), "Keep those that matter most.")
		return "[]", false
	}
	lines := map[string]int{}
	for _, given := range r.list(f, shape.Most, shape.Noun) {
		given.Key = shape.Noun
		entry, ok := r.readEntry(given, term)
		name := entry[shape.Keys[0]]
		if line, repeated := lines[text.Fold(name)]; ok && repeated {
			r.Report(given.Child(shape.Keys[0], nil, given.Line),
				fmt.Sprintf("The %s %s is already given on line %d.", shape.Noun, text.Quote(name), line), "Keep one of them.")
		} else if ok {
			lines[text.Fold(name)], entries = given.Line, append(entries, entry)
		}
	}
	data, err := json.Marshal(entries, json.Deterministic(true))
	if err != nil {
		r.Report(f, "The "+f.Key+" hold something that is not text.", "Type them again.")
		return "[]", false
	}
	return string(data), len(r.Problems) == before
}

func (r *reader) readEntry(f form.Field, term catalog.Term) (_ catalog.Entry, ok bool) {
	shape, before := term.ListForm(), len(r.Problems)
	remedy := "Write it as " + shape.Example + "."
	if f.Blank() || f.Kind != tree.Map || isKeyedByName(f, shape) {
		r.Report(f, "A "+shape.Noun+" is given by its "+words.List(shape.Keys[:shape.Required])+".", "Write a list such as "+string(term)+": ["+shape.Example+"].")
		return nil, false
	}
	keys, _ := r.Object(f, shape.Keys...)
	entry := catalog.Entry{}
	for i, key := range shape.Keys {
		given := keys.Get(key)
		if given.Blank() && i < shape.Required {
			r.Report(given, "The "+shape.Noun+" lacks the key "+key+".", remedy)
		}
		if spoken := spokenKeys[key]; spoken != "" {
			given.Key = spoken
		}
		if s, ok := form.Parse(&r.Reader, given, func(s string) (string, *value.Fault) { return s, catalog.CheckEntryValue(term, key, s, notation) }); ok {
			entry[key] = s
		}
	}
	return entry, len(r.Problems) == before
}

// isKeyedByName reports whether a map has none of an entry's keys, as in {SAVE10: 10%}.
func isKeyedByName(f form.Field, shape *catalog.ListForm) bool {
	for _, pair := range f.Pairs {
		if _, likely := text.Nearest(strings.ToLower(pair.Key), shape.Keys); likely {
			return false
		}
	}
	return true
}

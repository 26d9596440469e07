package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A reader fills a request and gathers its problems.
type reader struct {
	*Request
	file     string
	problems []refusal.Problem
}

// A field is a value and where it stands. One that is absent may have no node.
type field struct {
	*tree.Node
	// path is such as items[1].quantity, and key is its last name.
	path, key string
	line      int
}

func (f field) absent() bool {
	return f.Node == nil || f.Kind == tree.Null || f.Kind == tree.Scalar && strings.TrimSpace(f.Text) == ""
}

func (f field) child(key string, node *tree.Node, line int) field {
	path := key
	if f.path != "" {
		path = f.path + "." + key
	}
	return field{Node: node, path: path, key: key, line: line}
}

func (r *reader) place(f field) refusal.Place {
	return refusal.Place{File: r.file, Line: f.line, Field: f.path}
}

func (r *reader) problem(f field, message, remedy string) {
	r.problems = append(r.problems, refusal.Problem{Place: r.place(f), Message: message, Remedy: remedy})
}

// scalar returns a field's text as it was written, if it has one.
func (r *reader) scalar(f field) (string, bool) {
	const longest = 8192
	switch {
	case f.absent():
	case f.Kind != tree.Scalar:
		r.problem(f, "The "+f.key+" must be a single value.", "Write one, in quotes if it holds a colon or a bracket.")
	case len(f.Text) > longest:
		r.problem(f, "The "+f.key+" is longer than the limit of "+words.Count(longest, "byte")+".", "Shorten it.")
	default:
		return strings.TrimSpace(f.Text), true
	}
	return "", false
}

// words returns a field as clean text, or "".
func (r *reader) words(f field) string {
	s, _ := r.scalar(f)
	return text.Clean(s)
}

// name is words, within the limit on a name.
func (r *reader) name(f field) string {
	s := r.words(f)
	if len(s) > doc.MaxName {
		r.problem(f, "The "+f.key+" "+text.Quote(s)+" is longer than the limit of "+words.Count(doc.MaxName, "byte")+".", "Shorten it.")
		return ""
	}
	return s
}

// requiredName is name, with a problem where there would be none for a "".
func (r *reader) requiredName(f field, message, remedy string) string {
	before := len(r.problems)
	name := r.name(f)
	if name == "" && len(r.problems) == before {
		r.problem(f, message, remedy)
	}
	return name
}

// parse reads a field's text. It reports false if that is absent or faulty.
func parse[T any](r *reader, f field, read func(string) (T, *value.Fault)) (T, bool) {
	var zero T
	s, ok := r.scalar(f)
	if !ok {
		return zero, false
	}
	v, fault := read(s)
	if fault != nil {
		r.problem(f, fault.Say(f.key, s), fault.Remedy)
		return zero, false
	}
	return v, true
}

// list returns a field's entries, of which there may be up to most.
// A single value stands for a list of one.
func (r *reader) list(f field, most int, noun string) []field {
	switch {
	case f.absent():
		return nil
	case f.Kind != tree.List:
		return []field{f}
	case len(f.Items) > most:
		r.problem(f, fmt.Sprintf("There are %s, and the limit is %s.", words.Count(len(f.Items), noun), words.Number(most)), "Split the request.")
		return nil
	}
	entries := make([]field, len(f.Items))
	for i, node := range f.Items {
		entries[i] = field{Node: node, path: fmt.Sprintf("%s[%d]", f.path, i), key: noun, line: node.Line}
	}
	return entries
}

// pairs returns a map's entries, each key once. It reports false for any other
// value, with a problem that shows an example.
func (r *reader) pairs(f field, example string) ([]field, bool) {
	if f.absent() {
		return nil, true
	}
	if f.Kind != tree.Map {
		r.problem(f, "The "+f.key+" must have keys and values.", "Write it as "+example+".")
		return nil, false
	}
	var entries []field
	lines := map[string]int{}
	for _, pair := range f.Pairs {
		entry := f.child(text.Clean(pair.Key), pair.Value, pair.Line)
		if line, repeated := lines[text.Fold(entry.key)]; repeated {
			r.problem(entry, fmt.Sprintf("The key %s is already given on line %d.", text.Quote(entry.key), line), "Keep one of them.")
			continue
		}
		lines[text.Fold(entry.key)] = pair.Line
		entries = append(entries, entry)
	}
	return entries, true
}

// An object is a map whose keys are known.
type object struct {
	field
	fields map[string]field
}

// get returns the value of a key. An absent one stands at its object's line.
func (o object) get(key string) field {
	if f, ok := o.fields[key]; ok {
		return f
	}
	return o.child(key, nil, o.line)
}

// otherWords gives the keys that people mean by words which look nothing like them.
var otherWords = map[string][]string{
	"qty": {"quantity"}, "count": {"quantity"}, "amount": {"quantity", "off"}, "name": {"item", "title", "id", "code"}, "sku": {"item"},
	"product": {"item"}, "products": {"items"}, "type": {"kind"}, "vendor": {"supplier"}, "vendors": {"suppliers"},
	"path": {"file"}, "tz": {"timezone"}, "due": {"deadline"}, "zip": {"postal_code"}, "postcode": {"postal_code"},
	"state": {"region"}, "address": {"street"}, "leadtime": {"delivery"}, "vat": {"tax"}, "price": {"to", "shipping"},
	"exclude": {"skip"}, "omit": {"skip"}, "multiply": {"times"}, "list": {"items"}, "percent": {"by", "off"}, "delay": {"by"},
	"coupons": {"discounts"}, "codes": {"discounts"}, "coupon": {"code", "discounts"}, "discount": {"off", "discounts"}, "minimum": {"over", "minimum_order"},
	"min": {"over"}, "cost": {"shipping"}, "fee": {"shipping"}, "options": {"shipping_options"}, "nicetohave": {"optional"},
}

// object reads a map that may have the known keys. A key that is a slip for a
// missing one is a problem, and then serves as it, so that it is the only problem.
func (r *reader) object(f field, known ...string) (object, bool) {
	entries, ok := r.pairs(f, "{"+known[0]+": …, "+known[1]+": …}")
	o := object{field: f, fields: map[string]field{}}
	for _, entry := range entries {
		if slices.Contains(known, entry.key) {
			o.fields[entry.key] = entry
		}
	}
	for _, entry := range entries {
		if slices.Contains(known, entry.key) {
			continue
		}
		near, likely := text.Nearest(entry.key, known)
		for _, meant := range slices.Backward(otherWords[text.Word(entry.key)]) {
			if slices.Contains(known, meant) {
				near, likely = meant, true
			}
		}
		remedy := "Did you mean " + near + "?"
		if !likely {
			remedy = "The nearest is " + near + "; the keys here are " + strings.Join(known, ", ") + "."
		}
		r.problem(entry, "The key "+text.Quote(entry.key)+" is not known.", remedy)
		if _, given := o.fields[near]; likely && !given {
			entry.key = near
			o.fields[near] = entry
		}
	}
	return o, ok
}

package request

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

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

// isKeyedByName reports whether a map is such as {SAVE10: 10%}, with none of an entry's keys.
func isKeyedByName(f form.Field, shape *catalog.ListForm) bool {
	for _, pair := range f.Pairs {
		if _, likely := text.Nearest(strings.ToLower(pair.Key), shape.Keys); likely {
			return false
		}
	}
	return true
}

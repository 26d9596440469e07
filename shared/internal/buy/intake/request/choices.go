package request

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// spokenKeys gives the keys of an entry that do not read well in a sentence.
var spokenKeys = map[string]string{"off": "discount", "over": "discount's minimum", "shipping": "shipping fee", "delivery": "delivery time"}

// readEntries reads a supplier's discounts or shipping options, with a problem at each faulty value.
// It returns the sound entries as text that [catalog.Terms.Set] reads, and whether they are all of them.
func (r *reader) readEntries(f field, term catalog.Term) (written string, whole bool) {
	form, before := term.ListForm(), len(r.problems)
	entries := []catalog.Entry{}
	if len(f.Items) > form.Most {
		r.problem(f, fmt.Sprintf("There are %s, and the limit is %d for a supplier.", words.Count(len(f.Items), form.Noun), form.Most), "Keep those that matter most.")
		return "[]", false
	}
	lines := map[string]int{}
	for _, given := range r.list(f, form.Most, form.Noun) {
		given.key = form.Noun
		entry, ok := r.readEntry(given, term)
		name := entry[form.Keys[0]]
		if line, repeated := lines[text.Fold(name)]; ok && repeated {
			r.problem(given.child(form.Keys[0], nil, given.line),
				fmt.Sprintf("The %s %s is already given on line %d.", form.Noun, text.Quote(name), line), "Keep one of them.")
		} else if ok {
			lines[text.Fold(name)], entries = given.line, append(entries, entry)
		}
	}
	data, err := json.Marshal(entries, json.Deterministic(true))
	if err != nil {
		r.problem(f, "The "+f.key+" hold something that is not text.", "Type them again.")
		return "[]", false
	}
	return string(data), len(r.problems) == before
}

func (r *reader) readEntry(f field, term catalog.Term) (_ catalog.Entry, ok bool) {
	form, before := term.ListForm(), len(r.problems)
	remedy := "Write it as " + form.Example + "."
	if f.absent() || f.Kind != tree.Map || isKeyedByName(f, form) {
		r.problem(f, "A "+form.Noun+" is given by its "+words.List(form.Keys[:form.Required])+".", "Write a list such as "+string(term)+": ["+form.Example+"].")
		return nil, false
	}
	keys, _ := r.object(f, form.Keys...)
	entry := catalog.Entry{}
	for i, key := range form.Keys {
		given := keys.get(key)
		if given.absent() && i < form.Required {
			r.problem(given, "The "+form.Noun+" lacks the key "+key+".", remedy)
		}
		if spoken := spokenKeys[key]; spoken != "" {
			given.key = spoken
		}
		if s, ok := parse(r, given, func(s string) (string, *value.Fault) { return s, catalog.CheckEntryValue(term, key, s, notation) }); ok {
			entry[key] = s
		}
	}
	return entry, len(r.problems) == before
}

// isKeyedByName reports whether a map is such as {SAVE10: 10%}, with none of an entry's keys.
func isKeyedByName(f field, form *catalog.ListForm) bool {
	for _, pair := range f.Pairs {
		if _, likely := text.Nearest(strings.ToLower(pair.Key), form.Keys); likely {
			return false
		}
	}
	return true
}

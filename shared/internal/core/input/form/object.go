package form

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
)

// Pairs returns a map's entries in order. A repeated key is a problem, and is skipped.
// A value that is not a map is a problem with the given remedy, and returns false.
func (r *Reader) Pairs(f Field, remedy string) (entries []Field, ok bool) {
	if r.omitted(f) {
		return nil, true
	}
	if f.Kind != tree.Map {
		r.Report(f, "The "+f.Key+" must have keys and values.", remedy)
		return nil, false
	}
	lines := map[string]int{}
	for _, pair := range f.Pairs {
		key, compared := pair.Key, pair.Key
		if !r.Strict {
			key = text.Clean(key)
			compared = text.Fold(key)
		}
		entry := f.Child(key, pair.Value, pair.Line)
		if line, repeated := lines[compared]; repeated {
			if !r.Strict {
				key = text.Quote(key)
			}
			r.Report(entry, fmt.Sprintf("The key %s is already given on line %d.", key, line), "Keep one of them.")
			continue
		}
		lines[compared] = pair.Line
		entries = append(entries, entry)
	}
	return entries, true
}

// An Object is a map with a fixed set of keys.
type Object struct {
	Field
	Fields map[string]Field
}

// Get returns the field under a key. One that was left out has the object's own line.
func (o Object) Get(key string) Field {
	if f, ok := o.Fields[key]; ok {
		return f
	}
	return o.Child(key, nil, o.Line)
}

// Object reads a map that may have the known keys, of which there must be at least two. It returns false
// if f is not a map. A misspelt key is reported and then read as the key that was meant, to avoid follow-on problems.
func (r *Reader) Object(f Field, known ...string) (Object, bool) {
	all := strings.Join(known, ", ") + "."
	shape, choices := "Write it as {"+known[0]+": …, "+known[1]+": …}.", "the keys here are "+all
	if r.Strict {
		shape, choices = "Its keys are "+all, "the choices are "+all
	}
	entries, ok := r.Pairs(f, shape)
	o := Object{Field: f, Fields: map[string]Field{}}
	var unknown []Field
	for _, entry := range entries {
		if slices.Contains(known, entry.Key) {
			o.Fields[entry.Key] = entry
		} else {
			unknown = append(unknown, entry)
		}
	}
	for _, entry := range unknown {
		near, likely := r.nearest(entry.Key, known)
		remedy := "Did you mean " + near + "?"
		if !likely {
			remedy = "The nearest is " + near + "; " + choices
		}
		r.Report(entry, "The key "+text.Quote(entry.Key)+" is not known.", remedy)
		if _, given := o.Fields[near]; likely && !given {
			entry.Key = near
			o.Fields[near] = entry
		}
	}
	return o, ok
}

func (r *Reader) nearest(key string, known []string) (near string, likely bool) {
	for _, meant := range r.Synonyms[text.Word(key)] {
		if slices.Contains(known, meant) {
			return meant, true
		}
	}
	return text.Nearest(key, known)
}

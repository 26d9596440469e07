package scenario

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type reader struct {
	*Scenario
	form.Reader
	loader *Loader
	others []refusal.Problem
}

func (r *reader) addRefusal(f form.Field, why *refusal.Error) {
	if r.others = append(r.others, why.Problems...); len(why.Problems) == 0 {
		r.Report(f, why.Message, why.Remedy)
	}
}

func (r *reader) err() error {
	slices.SortStableFunc(r.Problems, func(a, b refusal.Problem) int { return cmp.Compare(a.Line, b.Line) })
	var all refusal.Problems
	for _, p := range slices.Concat(r.Problems, r.others) {
		all.Add(p.Place, p.Message, p.Remedy)
	}
	return all.Err()
}

func (r *reader) parse(data []byte) (form.Field, bool) {
	node, fault := tree.Parse(data)
	switch {
	case fault != nil:
		r.Report(form.Field{Line: fault.Line}, "The file cannot be read. "+fault.Message, fault.Remedy)
	case node.Kind != tree.Map:
		r.Report(form.Field{Line: node.Line}, "The file has no keys.", "\"rehearsal init\" writes an example.")
	default:
		return form.Field{Node: node, Line: node.Line}, true
	}
	return form.Field{}, false
}

func (r *reader) forAgents(f form.Field) form.Field {
	if !f.Absent() && r.ForAgents.File == "" {
		r.ForAgents = r.Place(f)
	}
	return f
}

func (r *reader) object(f form.Field, known ...string) form.Object {
	o, _ := r.Object(f, known...)
	return o
}

// shorthand returns an object whose only key has the value f, for a map that may be written as that value alone.
func shorthand(f form.Field, key string) form.Object {
	return form.Object{Field: f, Fields: map[string]form.Field{key: f.Child(key, f.Node, f.Line)}}
}

// list returns a field's entries. A null entry is a problem, and is skipped.
func (r *reader) list(f form.Field) (entries []form.Field) {
	for _, entry := range r.List(f, f.Key) {
		entry.Line = cmp.Or(entry.Line, f.Line)
		if entry.Absent() {
			r.Report(entry, "An entry under "+f.Key+" is blank.", "Fill it in, or remove it.")
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r *reader) flag(f form.Field) bool {
	yes, _ := form.Parse(&r.Reader, f, value.Bool)
	return yes
}

// count reads a whole number. One that is absent is 0.
func (r *reader) count(f form.Field, least, most int) int {
	n, _ := form.Parse(&r.Reader, f, func(s string) (int, *value.Fault) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least || n > most {
			return 0, &value.Fault{Cause: "is not a whole number from " + words.Number(least) + " to " + words.Number(most), Remedy: "Write one in digits."}
		}
		return n, nil
	})
	return n
}

// oneOf returns the known word that a field matches, ignoring case and punctuation, or "".
func (r *reader) oneOf(f form.Field, known ...string) string {
	word, _ := form.Parse(&r.Reader, f, func(s string) (string, *value.Fault) {
		for _, same := range []func(string) string{text.Clean, text.Fold, text.Word} {
			if i := slices.IndexFunc(known, func(k string) bool { return same(k) == same(s) && same(s) != "" }); i >= 0 {
				return known[i], nil
			}
		}
		return "", &value.Fault{Cause: "is not known", Remedy: suggest(s, known)}
	})
	return word
}

// suggest returns the remedy for a word that is none of the known ones.
func suggest(word string, known []string) string {
	near, likely := text.Nearest(word, known)
	switch {
	case likely:
		return "Did you mean " + near + "?"
	case len(known) > 20:
		return "The nearest is " + near + "."
	}
	return "The nearest is " + near + "; the choices are " + strings.Join(known, ", ") + "."
}

func oneOf[T ~string](r *reader, f form.Field, known []T) T {
	return T(r.oneOf(f, asStrings(known)...))
}

func asStrings[T ~string](known []T) []string {
	all := make([]string, len(known))
	for i, k := range known {
		all[i] = string(k)
	}
	return all
}

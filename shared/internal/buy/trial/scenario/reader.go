package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A reader fills a scenario, and reads on past every fault.
type reader struct {
	*Scenario
	loader *Loader
	file   string
	// own are the scenario's problems, and others those of the files that it names.
	own, others []refusal.Problem
}

// A field is a value and where it stands. One that is absent may have no node.
type field struct {
	*tree.Node
	key  string
	line int
}

func (f field) absent() bool { return f.Node == nil || f.Kind == tree.Null }

func (f field) is(kind tree.Kind) bool { return f.Node != nil && f.Kind == kind }

func (r *reader) place(f field) refusal.Place {
	return refusal.Place{File: r.file, Line: max(1, f.line), Field: f.key}
}

func (r *reader) problem(f field, message, remedy string) {
	r.own = append(r.own, refusal.Problem{Place: r.place(f), Message: message, Remedy: remedy})
}

// adopt takes in the refusal of a file that f names.
func (r *reader) adopt(f field, why *refusal.Error) {
	if r.others = append(r.others, why.Problems...); len(why.Problems) == 0 {
		r.problem(f, why.Message, why.Remedy)
	}
}

func (r *reader) err() error {
	slices.SortStableFunc(r.own, func(a, b refusal.Problem) int { return cmp.Compare(a.Line, b.Line) })
	var all refusal.Problems
	for _, p := range slices.Concat(r.own, r.others) {
		all.Add(p.Place, p.Message, p.Remedy)
	}
	return all.Err()
}

func (r *reader) parse(data []byte) (field, bool) {
	node, fault := tree.Parse(data)
	switch {
	case fault != nil:
		r.problem(field{line: fault.Line}, "The file cannot be read. "+fault.Message, fault.Remedy)
	case node.Kind != tree.Map:
		r.problem(field{line: node.Line}, "The file has no keys.", "\"rehearsal init\" writes an example.")
	default:
		return field{Node: node, line: node.Line}, true
	}
	return field{}, false
}

// forAgents notes that a field, if it is given, needs an agent.
func (r *reader) forAgents(f field) field {
	if !f.absent() && r.ForAgents.File == "" {
		r.ForAgents = r.place(f)
	}
	return f
}

// An object is a map whose keys are known.
type object struct {
	field
	fields map[string]field
}

// get returns the value of a key. An absent one stands at its object's line.
func (o object) get(key string) field {
	return cmp.Or(o.fields[key], field{key: key, line: o.line})
}

// object reads a map that may have the known keys. A slip for a missing key is
// a problem, and then serves as that key, so that it is the only problem.
func (r *reader) object(f field, known ...string) object {
	o := object{f, map[string]field{}}
	if !f.is(tree.Map) {
		if !f.absent() {
			r.problem(f, "The "+f.key+" must have keys and values.", "Its keys are "+strings.Join(known, ", ")+".")
		}
		return o
	}
	for _, pair := range f.Pairs {
		entry := field{pair.Value, pair.Key, pair.Line}
		if !slices.Contains(known, pair.Key) {
			near, remedy := suggest(pair.Key, known)
			r.problem(entry, "The key "+text.Quote(pair.Key)+" is not known.", remedy)
			if entry.key = near; near == "" || has(f.Node, near) {
				continue
			}
		} else if first, repeated := o.fields[pair.Key]; repeated {
			r.problem(entry, fmt.Sprintf("The key %s is already given on line %d.", pair.Key, first.line), "Keep one of them.")
		}
		o.fields[entry.key] = entry
	}
	return o
}

// suggest returns the known word that a slip is likely for, if any, and a remedy.
func suggest(slip string, known []string) (meant, remedy string) {
	near, likely := text.Nearest(slip, known)
	switch {
	case likely:
		return near, "Did you mean " + near + "?"
	case len(known) > 20:
		return "", "The nearest is " + near + "."
	}
	return "", "The nearest is " + near + "; the choices are " + strings.Join(known, ", ") + "."
}

// list returns a field's entries. A single value stands for a list of one.
func (r *reader) list(f field) (entries []field) {
	if f.absent() {
		return nil
	}
	if f.Kind != tree.List {
		return []field{f}
	}
	for _, node := range f.Items {
		if entry := (field{node, f.key, cmp.Or(node.Line, f.line)}); entry.absent() {
			r.problem(entry, "An entry under "+f.key+" is blank.", "Fill it in, or remove it.")
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r *reader) text(f field) string {
	if f.is(tree.Scalar) {
		text := strings.TrimSpace(f.Text)
		if text == "" {
			r.problem(f, "The "+f.key+" is blank.", "Fill it in, or remove it.")
		}
		return text
	}
	if !f.absent() {
		r.problem(f, "The "+f.key+" must be a single value.", "Write one, in quotes if it holds a colon or a bracket.")
	}
	return ""
}

// parse reads a field's text. It reports false if that is absent or faulty.
func parse[T any](r *reader, f field, read func(string) (T, *value.Fault)) (v T, ok bool) {
	s := r.text(f)
	if s == "" {
		return v, false
	}
	v, fault := read(s)
	if fault != nil {
		r.problem(f, fault.Say(f.key, s), fault.Remedy)
	}
	return v, fault == nil
}

func (r *reader) flag(f field) bool {
	yes, _ := parse(r, f, value.Bool)
	return yes
}

// count reads a whole number. One that is absent is 0.
func (r *reader) count(f field, least, most int) int {
	n, _ := parse(r, f, func(s string) (int, *value.Fault) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least || n > most {
			return 0, &value.Fault{Cause: "is not a whole number from " + words.Number(least) + " to " + words.Number(most), Remedy: "Write one in digits."}
		}
		return n, nil
	})
	return n
}

// oneOf reads one of some words, in their spelling, or returns "".
func (r *reader) oneOf(f field, known ...string) string {
	word, _ := parse(r, f, func(s string) (string, *value.Fault) {
		for _, same := range []func(string) string{text.Clean, text.Fold, text.Word} {
			if i := slices.IndexFunc(known, func(k string) bool { return same(k) == same(s) && same(s) != "" }); i >= 0 {
				return known[i], nil
			}
		}
		_, remedy := suggest(s, known)
		return "", &value.Fault{Cause: "is not known", Remedy: remedy}
	})
	return word
}

func oneOf[T ~string](r *reader, f field, known []T) T { return T(r.oneOf(f, spelt(known)...)) }

func spelt[T ~string](known []T) []string {
	all := make([]string, len(known))
	for i, k := range known {
		all[i] = string(k)
	}
	return all
}

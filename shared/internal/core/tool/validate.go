package tool

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	validation "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A validator checks arguments against a schema. Every fault is reported at
// once and by its place in the arguments, which saves a model a turn for each.
type validator struct {
	schema   *jsonschema.Schema
	compiled func() (*validation.Schema, error)
}

func newValidator(schema *jsonschema.Schema, text []byte) validator {
	return validator{schema, sync.OnceValues(func() (*validation.Schema, error) {
		const url = "tool:///arguments"
		document, err := validation.UnmarshalJSON(bytes.NewReader(text))
		compiler := validation.NewCompiler()
		compiler.UseLoader(validation.SchemeURLLoader{}) // A $ref may not read files.
		if err := errors.Join(err, compiler.AddResource(url, document)); err != nil {
			return nil, err
		}
		return compiler.Compile(url)
	})}
}

// validate removes null members from arguments, and returns a refusal if the rest is invalid.
func (v validator) validate(arguments any) error {
	compiled, err := v.compiled()
	if err != nil {
		return err
	}
	root := position{schema: v.schema, value: arguments}
	faults := root.prepare()
	if invalid, ok := errors.AsType[*validation.ValidationError](compiled.Validate(arguments)); ok {
		faults = append(faults, root.explain(invalid)...)
	}
	slices.SortStableFunc(faults, func(a, b fault) int { return slices.Compare(a.order, b.order) })
	var problems refusal.Problems
	// A number that is too large may also pass its bounds, and is reported once.
	for _, f := range slices.CompactFunc(faults, func(a, b fault) bool {
		return (a.message == tooLarge || b.message == tooLarge) && slices.Equal(a.order, b.order)
	}) {
		if len(f.order) == 0 {
			f.path = "arguments"
		}
		problems.Add(refusal.Place{Field: f.path}, f.message, f.remedy)
	}
	return problems.Err()
}

// A position is a value within the arguments. Its schema is nil where properties and items
// do not lead to one, as below a $ref or a oneOf; only the library's checks apply there.
type position struct {
	schema *jsonschema.Schema
	value  any
	// path is such as lines[0].name, and order sorts positions as they would be read.
	path  string
	order []string
}

type fault struct {
	position
	message, remedy string
}

func (p position) child(key string) position {
	s := cmp.Or(p.schema, &jsonschema.Schema{})
	if list, ok := p.value.([]any); ok {
		i, _ := strconv.Atoi(key)
		return position{s.Items, list[i], p.path + "[" + key + "]", append(slices.Clip(p.order), fmt.Sprintf("%9d", i))}
	}
	object, _ := p.value.(map[string]any)
	child := position{s.Properties[key], object[key], strings.TrimPrefix(fmt.Sprintf("%s.%.64s", p.path, key), "."), append(slices.Clip(p.order), key)}
	if extra := s.AdditionalProperties; child.schema == nil && extra != nil && extra.Not == nil {
		child.schema = extra
	}
	return child
}

// maxExact is the largest integer that every JSON reader keeps exactly.
const maxExact, tooLarge = 1<<53 - 1, "It is too large."

// prepare applies the two rules that JSON Schema lacks: a null under a known
// key counts as leaving the key out, and a number may not pass maxExact.
func (p position) prepare() (faults []fault) {
	if p.schema == nil {
		return nil
	}
	switch v := p.value.(type) {
	case map[string]any:
		for key, member := range v {
			child := p.child(key)
			if member == nil && child.schema != nil {
				delete(v, key)
			}
			faults = append(faults, child.prepare()...)
		}
	case []any:
		for i := range v {
			faults = append(faults, p.child(strconv.Itoa(i)).prepare()...)
		}
	case float64:
		if math.Abs(v) > maxExact && (p.schema.Type == "integer" || p.schema.Type == "number") {
			return []fault{{p, tooLarge, ""}}
		}
	}
	return faults
}

var typeWords = strings.NewReplacer("object", "an object", "array", "a list", "string", "a string",
	"boolean", "true or false", "integer", "a whole number", "number", "a number")

// explain words one of the library's errors, given the position of the whole arguments.
func (p position) explain(e *validation.ValidationError) (faults []fault) {
	at := p
	for _, key := range e.InstanceLocation {
		at = at.child(key)
	}
	schema := cmp.Or(at.schema, &jsonschema.Schema{})
	number, isNumber := at.value.(float64)
	say := func(format string, args ...any) []fault { return []fault{{at, fmt.Sprintf(format, args...), ""}} }
	bound := func(side string, limit *big.Rat) []fault {
		n, _ := limit.Float64()
		return say("It must be at %s %s.", side, strconv.FormatFloat(n, 'f', -1, 64))
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			faults = append(faults, p.explain(cause)...)
		}
	case *kind.AdditionalProperties:
		remedy := "Leave it out."
		if len(schema.PropertyOrder) > 0 {
			remedy = "The keys are " + strings.Join(schema.PropertyOrder, ", ") + "."
		}
		for _, key := range k.Properties {
			faults = append(faults, fault{at.child(key), "There is no such key.", remedy})
		}
	case *kind.Required:
		for _, key := range k.Missing {
			missing := at.child(key)
			missing.order[len(at.order)] = "\xff" // after every key that is present
			faults = append(faults, fault{missing, "It is missing.", cmp.Or(missing.schema, &jsonschema.Schema{}).Description})
		}
	case *kind.Type:
		got := k.Got
		if isNumber && number == math.Trunc(number) {
			got = "integer"
		}
		return say("It must be %s, not %s.", typeWords.Replace(strings.Join(k.Want, " or ")), typeWords.Replace(got))
	case *kind.Enum:
		if _, ok := at.value.(string); ok {
			return []fault{{at, fmt.Sprintf("It cannot be %.64q.", at.value), fmt.Sprintf("Give one of %q.", k.Want)}}
		}
	case *kind.MinLength:
		return say("Its length must be at least %d.", k.Want)
	case *kind.MinItems:
		return say("Its length must be at least %d.", k.Want)
	case *kind.MaxLength:
		return say("Its length must be at most %d.", k.Want)
	case *kind.MaxItems:
		return say("Its length must be at most %d.", k.Want)
	case *kind.Minimum:
		return bound("least", k.Want)
	case *kind.Maximum:
		return bound("most", k.Want)
	}
	if faults == nil {
		return say("It does not fit its schema: %.200s.", e.ErrorKind.LocalizedString(message.NewPrinter(language.English)))
	}
	return faults
}

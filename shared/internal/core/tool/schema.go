package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

func derive(t reflect.Type) (*jsonschema.Schema, []byte, error) {
	if t.Kind() != reflect.Struct {
		return nil, nil, fmt.Errorf("its input, %s, is not a struct", t)
	}
	anyValue := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[jsontext.Value](): {}}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: anyValue})
	if err != nil {
		return nil, nil, err
	}
	if err := refine(schema, t); err != nil {
		return nil, nil, err
	}
	if schema.Properties == nil { // Some providers refuse an object without the keyword.
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	text, err := marshal(schema)
	return schema, text, err
}

func marshal(schema *jsonschema.Schema) ([]byte, error) {
	text, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	return canon.Transform(text)
}

// refine applies the fields' tags, and gives each value one type: not every
// provider accepts a list such as ["null", "array"].
func refine(s *jsonschema.Schema, t reflect.Type) error {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type, s.Types = s.Types[1], nil
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case s.Items != nil:
		return refine(s.Items, t.Elem())
	case t.Kind() == reflect.Map && s.AdditionalProperties != nil:
		return refine(s.AdditionalProperties, t.Elem())
	case t.Kind() != reflect.Struct:
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := s.Properties[cmp.Or(name, field.Name)]
		if property == nil {
			continue
		}
		if err := refine(property, field.Type); err != nil {
			return err
		}
		if err := constrain(property, field.Tag); err != nil {
			return fmt.Errorf("field %s: %w", field.Name, err)
		}
	}
	return nil
}

func constrain(s *jsonschema.Schema, tag reflect.StructTag) error {
	if values := tag.Get("enum"); values != "" {
		for value := range strings.SplitSeq(values, ",") {
			s.Enum = append(s.Enum, value)
		}
	}
	bound := func(key string, length, items **int, number **float64) error {
		text, given := tag.Lookup(key)
		if !given {
			return nil
		}
		n, err := strconv.Atoi(text)
		switch s.Type {
		case "string":
			*length = &n
		case "array":
			*items = &n
		default:
			*number = new(float64(n))
		}
		return err
	}
	return cmp.Or(bound("min", &s.MinLength, &s.MinItems, &s.Minimum), bound("max", &s.MaxLength, &s.MaxItems, &s.Maximum))
}

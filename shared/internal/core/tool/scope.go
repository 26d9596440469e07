package tool

import (
	"context"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// Scoped returns t with one more required string argument, such as a run's id.
// enter receives its value, and returns the context in which t runs.
func (t Tool) Scoped(key, description string, enter func(ctx context.Context, value string) (context.Context, error)) Tool {
	schema, inner := *t.schema, t.run
	schema.Properties = maps.Clone(schema.Properties)
	schema.Properties[key] = &jsonschema.Schema{Type: "string", Description: description}
	schema.Required, schema.PropertyOrder = append([]string{key}, schema.Required...), append([]string{key}, schema.PropertyOrder...)
	text, err := marshal(&schema)
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", t.Name, err))
	}
	t.validator, t.Schema = newValidator(&schema, text), text
	t.run = func(ctx context.Context, arguments []byte) (any, error) {
		var members map[string]jsontext.Value
		var value string
		err := json.Unmarshal(arguments, &members)
		if err == nil {
			err = json.Unmarshal(members[key], &value)
		}
		if delete(members, key); err == nil {
			arguments, err = json.Marshal(members)
		}
		if err == nil {
			ctx, err = enter(ctx, value)
		}
		if err != nil {
			return nil, err
		}
		return inner(ctx, arguments)
	}
	return t
}

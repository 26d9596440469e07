package tool

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// withSchema returns a tool whose schema does not come from a Go type.
func withSchema(t *testing.T, text string) Tool {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		t.Fatal(err)
	}
	return Tool{validator: newValidator(&schema, []byte(text))}
}

func TestKeywordsThatNoGoTypeGivesAreChecked(t *testing.T) {
	foreign := withSchema(t, `{"type": "object", "properties": {
		"price": {"$ref": "#/$defs/price"}, "id": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
		"tags": {"type": "array"}, "code": {"pattern": "^[A-Z]+$"}, "note": {"type": ["string", "boolean"]}, "share": {"minimum": 0.5}},
		"$defs": {"price": {"type": "object", "required": ["cents"], "properties": {"cents": {"type": "integer", "minimum": 1}}}}}`)
	for arguments, want := range map[string]string{
		`{"price": {"cents": 5}, "id": 7, "tags": [1, "a", null, {}], "code": "AB"}`: "",
		`{"price": {"cents": 0}}`: "price.cents: It must be at least 1.",
		`{"price": {}}`:           "price.cents: It is missing.",
		`{"id": true}`:            "id: It does not fit its schema: 'oneOf' failed",
		`{"tags": 1}`:             "tags: It must be a list, not a whole number.",
		`{"code": "ab"}`:          "code: It does not fit its schema",
		`{"note": 1.5}`:           "note: It must be true or false or a string, not a number.",
		`{"share": 0.25}`:         "share: It must be at least 0.5.",
	} {
		_, err := foreign.Check([]byte(arguments))
		if want == "" && err != nil || want != "" && (!refusal.Is(err, refusal.InvalidInput) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}
}

func TestAReferenceThatLeadsNowhereAcceptsNothing(t *testing.T) {
	if _, err := withSchema(t, `{"$ref": "#/$defs/gone"}`).Check([]byte(`{}`)); err == nil {
		t.Error("the arguments were accepted")
	}
}

func TestFaultsComeInReadingOrder(t *testing.T) {
	type line struct {
		Count int `json:"count" max:"9"`
	}
	type input struct {
		Lines []line `json:"lines" max:"2"`
		A     string `json:"a"`
	}
	schema, text, _ := derive(reflect.TypeFor[input]())
	_, err := Tool{validator: newValidator(schema, text)}.Check([]byte(`{"z": null, "a": null, "lines": [{"count": 1e30}, {"count": 10}, {}]}`))
	const want = `The input has 6 problems.
  lines: Its length must be at most 2.
  lines[0].count: It is too large.
  lines[1].count: It must be at most 9.
  lines[2].count: It is missing.
  z: There is no such key. The keys are lines, a.
  a: It is missing.`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

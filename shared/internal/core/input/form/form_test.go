package form_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

func short(s string) (string, *value.Fault) {
	if len(s) > 3 {
		return s, &value.Fault{Cause: "is long"}
	}
	return s, nil
}

// read returns the names in a file of the shape {people: [{name, role}], title}, and then its problems.
func read(t *testing.T, strict bool, file string) string {
	node, fault := tree.Parse([]byte(file))
	if fault != nil {
		t.Fatal(fault)
	}
	r := &form.Reader{Strict: strict, MaxText: 9, Synonyms: map[string][]string{"who": {"person", "name"}}}
	top, _ := r.Object(form.Field{Node: node, Line: 1}, "people", "title")
	var said []string
	for _, entry := range r.List(top.Get("people"), "person") {
		person, _ := r.Object(entry, "name", "role")
		if name, ok := form.Parse(r, person.Get("name"), short); ok {
			said = append(said, name)
		}
	}
	for _, p := range r.Problems {
		said = append(said, fmt.Sprint(p.Line, " ", p))
	}
	return strings.Join(said, " | ")
}

func TestEveryProblemIsPlacedAndReadingGoesOn(t *testing.T) {
	for file, want := range map[string][2]string{
		"people: {name: ' Al '}": {"Al", "Al"},
		"people: [{name: ' '}]":  {"", "1 name: The name is blank. Fill it in, or remove it."},
		"people:\n- name: Alice\n- who: Bo": {
			`Bo | 2 people[0].name: The name "Alice" is long. | 3 people[1].who: The key "who" is not known. Did you mean name?`,
			`Bo | 2 name: The name "Alice" is long. | 3 who: The key "who" is not known. Did you mean name?`,
		},
		"people: [{name: Maximiliana}]": {
			"1 people[0].name: The name is longer than the limit of 9 bytes. Shorten it.", "1 name: The name is longer than the limit of 9 bytes. Shorten it.",
		},
		"people: [Al]": {
			"1 people[0]: The person must have keys and values. Write it as {name: …, role: …}.", "1 person: The person must have keys and values. Its keys are name, role.",
		},
		"title: a\nTitle: b": {`2 Title: The key "Title" is already given on line 1. Keep one of them.`, `2 Title: The key "Title" is not known. Did you mean title?`},
	} {
		if got := [2]string{read(t, false, file), read(t, true, file)}; got != want {
			t.Errorf("%s: lenient and strict reading give\n%q, want\n%q", file, got, want)
		}
	}
}

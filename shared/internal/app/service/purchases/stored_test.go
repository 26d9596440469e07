package purchases

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

func TestAFingerprintIsTheHashThatEarlierReleasesStored(t *testing.T) {
	sub := Submission{
		Request: []byte("r"), Name: "n", Dir: "/d", Files: []catalogs.Attachment{{Path: "p", Catalog: "c"}}, Example: "e", Again: "a",
		Amend: Amendments{Budget: "9", Quantities: map[string]int64{"a": 1, "b": 2, "c": 3, "d": 4}}, Take: "t", Rest: true, Without: []string{"W"},
		Earlier: "x", Timezone: "UTC", Within: 60, Plan: "B", Model: new(false), Key: "k",
	}
	want := canon.Sum([]byte(`{"request":"cg==","name":"n","dir":"/d","files":[{"path":"p","catalog":"c"}],"example":"e","again":"a",` +
		`"amend":{"budget":"9","quantities":{"a":1,"b":2,"c":3,"d":4}},"take":"t","rest":true,"without":["W"],` +
		`"earlier":"x","timezone":"UTC","within":60,"plan":"B","model":false,"key":"k"}`))
	sub.Parse()
	for range 20 { // A map's order must not matter.
		if got, err := sub.fingerprint(); err != nil || got != string(want) {
			t.Fatalf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestAStoredRequestKeepsItsBytes(t *testing.T) {
	const stored = `{"request":"cg==","name":"n","dir":"/d","files":[{"path":"p","catalog":"c"}],"example":"e",` +
		`"rest":true,"without":["W"],"earlier":"x","timezone":"UTC","within":60,"model":false}`
	var req storedRequest
	if err := json.Unmarshal([]byte(stored), &req); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(req); err != nil || string(got) != stored {
		t.Errorf("got %s and %v", got, err)
	}
}

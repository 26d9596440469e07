package sign_test

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

func TestEnvelope(t *testing.T) {
	signer := sign.Ephemeral()
	key, err := signer.Public(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	data, err := sign.Wrap(t.Context(), signer, map[string]any{"z": "é", "a": 1})
	if err != nil {
		t.Fatal(err)
	}
	verifies := func(data []byte, unsigned ...string) bool {
		e, err := sign.Unwrap(data, unsigned...)
		return err == nil && e.Verify(key) == nil
	}

	indented := jsontext.Value(bytes.Clone(data))
	if err := indented.Indent(); err != nil {
		t.Fatal(err)
	}
	e, err := sign.Unwrap(indented)
	if err != nil || e.Verify(key) != nil || !bytes.Equal(e.JSON, data) || string(e.Payload) != `{"a":1,"z":"é"}` {
		t.Errorf("reformatted, it unwraps to %s with the payload %s; %v", e.JSON, e.Payload, err)
	}
	if other, err := sign.Ephemeral().Public(t.Context()); err != nil || e.Verify(other) == nil {
		t.Errorf("another key verifies it; %v", err)
	}
	if marked := append([]byte(`{"mark":true,`), data[1:]...); verifies(marked) || !verifies(marked, "mark") {
		t.Error("an added field must fail, unless it is named as unsigned")
	}
	if verifies(e.Payload) {
		t.Error("it verifies without its signature")
	}
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 1
		if verifies(damaged) {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
}

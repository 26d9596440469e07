package asl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// maxPayloadBytes is the most that Step Functions passes to or from a state.
const maxPayloadBytes = 256 << 10

// decode parses one JSON value, keeping numbers as their text. A decoded value
// is never modified, so states, iterations and executions can share it.
func decode(data []byte) (any, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var value any
	if err := dec.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the value")
	}
	return value, nil
}

// encode returns value as a payload, or fails if that is over the limit.
func encode(what string, value any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false) // The escapes would count against the limit.
	if err := enc.Encode(value); err != nil {
		return nil, fmt.Errorf("encode %s: %w", what, err)
	}
	data := bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
	if err := checkSize(what, data); err != nil {
		return nil, err
	}
	return data, nil
}

func checkSize(what string, data []byte) error {
	if len(data) > maxPayloadBytes {
		return failf(errDataLimit, "%s has %d bytes; the limit is %d", what, len(data), maxPayloadBytes)
	}
	return nil
}

func limited(what string, value any) (any, error) {
	if _, err := encode(what, value); err != nil {
		return nil, err
	}
	return value, nil
}

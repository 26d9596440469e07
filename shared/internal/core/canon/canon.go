// Package canon encodes documents as canonical JSON (RFC 8785), and hashes them with SHA-256.
package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Hash is a SHA-256 in lower-case hex, as sha256sum prints it.
type Hash string

// Sum returns the hash of stored bytes.
func Sum(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(hex.EncodeToString(sum[:]))
}

// A Hasher is a writer that hashes what it is given.
type Hasher struct{ state hash.Hash }

// NewHasher returns a Hasher that has been given nothing.
func NewHasher() Hasher { return Hasher{sha256.New()} }

func (h Hasher) Write(p []byte) (int, error) { return h.state.Write(p) }

// Add is Write, which never fails.
func (h Hasher) Add(p []byte) { h.state.Write(p) }

// Sum returns the hash of everything written so far.
func (h Hasher) Sum() Hash { return Hash(hex.EncodeToString(h.state.Sum(nil))) }

// Marshal returns v as RFC 8785 JSON. A nil slice is written as [].
// Integers must stay within 2^53, where RFC 8785 is exact.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("encode %T: %w", v, err)
	}
	return canonicalize(data)
}

// Transform returns the RFC 8785 form of a JSON text.
func Transform(data []byte) ([]byte, error) { return canonicalize(jsontext.Value(data).Clone()) }

func canonicalize(data jsontext.Value) ([]byte, error) {
	if err := data.Canonicalize(); err != nil {
		return nil, fmt.Errorf("canonicalise: %w", err)
	}
	return data, nil
}

// Unmarshal decodes a document, refusing unknown and repeated keys.
func Unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, json.RejectUnknownMembers(true))
}

// A FormatError reports a document of another kind or version than expected.
type FormatError struct{ Got, Want string }

func (e *FormatError) Error() string {
	return fmt.Sprintf("its format is %q, and this release reads %q; if a newer release wrote it, upgrade Rehearsal", e.Got, e.Want)
}

// Decode is Unmarshal for a document whose "format" key must equal format.
// A document of another format yields a [*FormatError].
func Decode(data []byte, format string, v any) error {
	var header struct {
		Format string `json:"format"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return err
	}
	if header.Format != format {
		return &FormatError{Got: header.Format, Want: format}
	}
	return Unmarshal(data, v)
}

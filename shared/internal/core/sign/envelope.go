package sign

import (
	"context"
	"encoding/base64"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// An Envelope is a signed document: a JSON object whose "signature" field holds, in base64,
// the signature of the object's canonical form (RFC 8785) without that field.
type Envelope struct {
	// JSON is the whole object in canonical form, Payload the bytes that were signed, and DER the signature.
	JSON, Payload, DER []byte
}

// Wrap signs a document and returns it as an envelope's JSON. It must encode as an object that has fields, but no "signature".
func Wrap(ctx context.Context, signer Signer, document any) ([]byte, error) {
	payload, err := canon.Marshal(document)
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(ctx, payload)
	if err != nil {
		return nil, err
	}
	return canon.Transform(fmt.Appendf(nil, `{"signature":"%s",%s`, base64.StdEncoding.EncodeToString(signature), payload[1:]))
}

// Unwrap splits an envelope, which may have been reformatted, without checking its signature.
// unsigned names any other fields that the signature does not cover.
func Unwrap(data []byte, unsigned ...string) (e Envelope, err error) {
	var fields map[string]jsontext.Value
	if err = json.Unmarshal(data, &fields); err != nil {
		return e, err
	}
	if e.JSON, err = canon.Marshal(fields); err != nil {
		return e, err
	}
	var signature string
	if json.Unmarshal(fields["signature"], &signature) == nil {
		e.DER = StrictBase64(signature)
	}
	delete(fields, "signature")
	for _, name := range unsigned {
		delete(fields, name)
	}
	e.Payload, err = canon.Marshal(fields)
	return e, err
}

// Verify returns nil if key signed the envelope.
func (e Envelope) Verify(key PublicKey) error { return key.Verify(e.Payload, e.DER) }

// StrictBase64 decodes text, or returns nil unless it is the canonical encoding of its bytes.
func StrictBase64(text string) []byte {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || base64.StdEncoding.EncodeToString(data) != text {
		return nil
	}
	return data
}

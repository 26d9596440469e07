package sandbox

import (
	"crypto/ecdsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/big"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

// checkSignature verifies a request against the keys in an agent's profile. It knows only ES256, which every merchant must.
func (v *visit) checkSignature(agent string) (answer, bool) {
	header, verify := "Signature", v.verifyMessage
	if v.options.Release < release0408 {
		header, verify = "Request-Signature", v.verifyBody
	}
	if v.request.Header.Get(header) == "" {
		return v.problem(http.StatusUnauthorized, "signature_missing", "The request has no "+header+" header."), false
	}
	keys, refused, ok := v.agentKeys(agent)
	if !ok {
		return refused, false
	}
	return verify(keys)
}

func (v *visit) invalidSignature(why string) (answer, bool) {
	return v.problem(http.StatusUnauthorized, "signature_invalid", "The signature "+why+"."), false
}

func (v *visit) unknownKey() (answer, bool) {
	return v.problem(http.StatusUnauthorized, "key_not_found", "The agent profile has no such key for ES256."), false
}

func findKey(keys []jose.JSONWebKey, id string) *ecdsa.PublicKey {
	for _, k := range keys {
		if public, ok := k.Key.(*ecdsa.PublicKey); ok && k.KeyID == id {
			return public
		}
	}
	return nil
}

// verifyBody checks a detached JWS over the body. The releases of January give the
// header's format only for webhooks, and this is that format.
func (v *visit) verifyBody(keys []jose.JSONWebKey) (answer, bool) {
	signed, err := jose.ParseDetached(v.request.Header.Get("Request-Signature"), v.data, []jose.SignatureAlgorithm{jose.ES256})
	if err != nil {
		return v.invalidSignature("is not a detached JWS")
	}
	key := findKey(keys, signed.Signatures[0].Header.KeyID)
	if key == nil {
		return v.unknownKey()
	}
	if signed.DetachedVerify(v.data, key) != nil {
		return v.invalidSignature("does not match the body")
	}
	return answer{}, true
}

var (
	// signatureInput matches a label, and then the components and parameters together and apart.
	signatureInput = regexp.MustCompile(`^([a-z*][a-z0-9_.*-]*)=(\(((?:"[^"]+" ?)*)\)([^,]*))`)
	keyParameter   = regexp.MustCompile(`;keyid="([^"]*)"`)
)

// verifyMessage checks the first of a request's signatures, as RFC 9421 has them.
func (v *visit) verifyMessage(keys []jose.JSONWebKey) (answer, bool) {
	input := signatureInput.FindStringSubmatch(v.request.Header.Get("Signature-Input"))
	if input == nil {
		return v.invalidSignature("has no Signature-Input that can be read")
	}
	label, parameters, covered := input[1], input[2], strings.Fields(strings.ReplaceAll(input[3], `"`, ""))
	for _, name := range v.requiredComponents() {
		if !slices.Contains(covered, name) {
			return v.invalidSignature("does not cover " + name)
		}
	}
	digest := sha256.Sum256(v.data)
	if len(v.data) > 0 && !strings.Contains(v.request.Header.Get("Content-Digest"), "sha-256=:"+base64.StdEncoding.EncodeToString(digest[:])+":") {
		return v.problem(http.StatusBadRequest, "digest_mismatch", "Content-Digest does not match the body."), false
	}
	var key *ecdsa.PublicKey
	if id := keyParameter.FindStringSubmatch(input[4]); id != nil {
		key = findKey(keys, id[1])
	}
	if key == nil {
		return v.unknownKey()
	}
	base := sha256.New()
	for _, name := range covered {
		fmt.Fprintf(base, "%q: %s\n", name, v.component(name))
	}
	fmt.Fprintf(base, `"@signature-params": %s`, parameters)
	_, rest, _ := strings.Cut(v.request.Header.Get("Signature"), label+"=:")
	encoded, _, _ := strings.Cut(rest, ":")
	// The signature is r and s, of 32 bytes each.
	raw, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(raw) != 64 || !ecdsa.Verify(key, base.Sum(nil), new(big.Int).SetBytes(raw[:32]), new(big.Int).SetBytes(raw[32:])) {
		return v.invalidSignature("does not match the request")
	}
	return answer{}, true
}

// requiredComponents returns what the specification says that a signature must cover of this request.
func (v *visit) requiredComponents() []string {
	names := []string{"@method", "@authority", "@path"}
	if v.request.URL.RawQuery != "" {
		names = append(names, "@query")
	}
	for _, name := range []string{"ucp-agent", "idempotency-key"} {
		if v.request.Header.Get(name) != "" {
			names = append(names, name)
		}
	}
	if len(v.data) > 0 {
		names = append(names, "content-digest", "content-type")
	}
	return names
}

func (v *visit) component(name string) string {
	switch r := v.request; name {
	case "@method":
		return r.Method
	case "@authority":
		return strings.ToLower(r.Host)
	case "@path":
		return r.URL.EscapedPath()
	case "@query":
		return "?" + r.URL.RawQuery
	}
	return strings.Join(v.request.Header.Values(name), ", ")
}

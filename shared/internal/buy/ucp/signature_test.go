package ucp

import (
	"crypto/ecdsa"
	"crypto/sha256"
	"encoding/base64"
	"math/big"
	"net/http"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
)

// keyOf returns the key in the profile that a request carries.
func keyOf(t *testing.T, r received, release string) jose.JSONWebKey {
	var profile struct {
		UCP  envelope          `json:"ucp"`
		Keys []jose.JSONWebKey `json:"signing_keys"`
	}
	encoded := strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("UCP-Agent"), `profile="data:application/json;base64,`), `"`)
	if !decode(buytest.Must(base64.StdEncoding.DecodeString(encoded)), &profile) || profile.UCP.Version != release ||
		len(profile.UCP.capabilities()[DiscountCapability]) != 1 || len(profile.Keys) != 1 || !profile.Keys[0].IsPublic() {
		t.Fatalf("the profile for %s is %+v", release, profile)
	}
	return profile.Keys[0]
}

func TestTheJanuaryReleasesSignTheBody(t *testing.T) {
	for _, release := range []string{Older, January} {
		p := newPeer(t, release, REST)
		for _, operation := range []string{"create", "get"} {
			p.do(t, operation)
			r := p.last()
			key := keyOf(t, r, release)
			signed, err := jose.ParseSignedCompact(r.Header.Get("Request-Signature"), []jose.SignatureAlgorithm{jose.ES256})
			if err != nil || signed.DetachedVerify([]byte(r.body), key) != nil || signed.DetachedVerify([]byte(r.body+" "), key) == nil || signed.Signatures[0].Header.KeyID != key.KeyID {
				t.Errorf("%s in %s has %v: %v", operation, release, r.Header, err)
			}
		}
	}
}

func TestTheLaterReleasesSignTheMessage(t *testing.T) {
	for _, release := range []string{Current, Newest} {
		p := newPeer(t, release, REST)
		p.do(t, "complete")
		r := p.last()
		key, digest := keyOf(t, r, release), sha256.Sum256([]byte(r.body))
		parameters := strings.TrimPrefix(r.Header.Get("Signature-Input"), "sig1=")
		base := sha256.Sum256([]byte(`"@method": POST
"@authority": ` + r.Host + `
"@path": /api/checkout-sessions/c1/complete
"ucp-agent": ` + r.Header.Get("UCP-Agent") + `
"idempotency-key": ` + r.Header.Get("Idempotency-Key") + `
"content-digest": sha-256=:` + base64.StdEncoding.EncodeToString(digest[:]) + `:
"content-type": application/json
"@signature-params": ` + parameters))
		raw := buytest.Must(base64.StdEncoding.DecodeString(strings.Split(r.Header.Get("Signature"), ":")[1]))
		public, _ := key.Key.(*ecdsa.PublicKey)
		if len(raw) != 64 || !ecdsa.Verify(public, base[:], new(big.Int).SetBytes(raw[:32]), new(big.Int).SetBytes(raw[32:])) ||
			!strings.HasPrefix(parameters, `("@method" "@authority" "@path" "ucp-agent" "idempotency-key" "content-digest" "content-type");`) ||
			!strings.HasSuffix(parameters, `;keyid="`+key.KeyID+`"`) {
			t.Errorf("in %s the headers are %v", release, r.Header)
		}
	}
}

func TestAHostedProfileIsNamedForItsRelease(t *testing.T) {
	p := newPeer(t, Current, REST)
	p.client.Agent = NewAgent("https://buyer.example/{release}.json")
	if p.do(t, "get"); p.last().Header.Get("UCP-Agent") != `profile="https://buyer.example/2026-04-08.json"` || p.last().Header.Get("Signature") == "" {
		t.Errorf("got %v", p.last().Header)
	}
}

func TestWithAProfileThatMayLackTheKeyRequestsAreSignedOnDemand(t *testing.T) {
	p := newPeer(t, Current, REST)
	p.client.Agent = NewAgent("https://somebody.example/profile.json")
	p.answer = func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Signature") == "" {
			answering(http.StatusUnauthorized, `{"code": "signature_missing"}`)(w, r)
			return
		}
		answering(http.StatusOK, openCheckout)(w, r)
	}
	created, _ := p.do(t, "create")
	read, _ := p.do(t, "get")
	if all := p.all(); created == nil || read == nil || len(all) != 3 || all[0].body != all[1].body || all[0].Header.Get("Idempotency-Key") != all[1].Header.Get("Idempotency-Key") {
		t.Errorf("got %v", all)
	}
}

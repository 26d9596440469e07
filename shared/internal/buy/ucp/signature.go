package ucp

import (
	"context"
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"fmt"
	"math/big"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// publicKey returns the public half of a key, with its RFC 7638 thumbprint as its id.
func publicKey(ctx context.Context, signer sign.Signer) (jose.JSONWebKey, error) {
	key := jose.JSONWebKey{Use: "sig", Algorithm: string(jose.ES256)}
	der, err := signer.Public(ctx)
	if err != nil {
		return key, err
	}
	if key.Key, err = x509.ParsePKIXPublicKey(der); err != nil {
		return key, err
	}
	thumbprint, err := key.Thumbprint(crypto.SHA256)
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return key, err
}

// es256 signs a message, and spells the signature as both kinds of signed request do: r and then s, in 32 bytes each.
func es256(ctx context.Context, signer sign.Signer, message []byte) ([]byte, error) {
	der, err := signer.Sign(ctx, message)
	if err != nil {
		return nil, err
	}
	var pair struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(der, &pair); err != nil {
		return nil, err
	}
	return append(pair.R.FillBytes(make([]byte, 32)), pair.S.FillBytes(make([]byte, 32))...), nil
}

// signBody adds the Request-Signature of the January releases: a detached JWS over the body as it is, by RFC 7797.
// Those releases require the header on every request, and give its form only for webhooks.
func signBody(ctx context.Context, signer sign.Signer, keyID string, r *http.Request, body []byte) error {
	header := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"alg":"ES256","b64":false,"crit":["b64"],"kid":%q}`, keyID))
	signature, err := es256(ctx, signer, append([]byte(header+"."), body...))
	r.Header.Set("Request-Signature", header+".."+base64.RawURLEncoding.EncodeToString(signature))
	return err
}

// signMessage adds a signature by RFC 9421, over the parts of a request that the later releases name.
func signMessage(ctx context.Context, signer sign.Signer, keyID string, r *http.Request, body []byte) error {
	if body != nil {
		digest := sha256.Sum256(body)
		r.Header.Set("Content-Digest", "sha-256=:"+base64.StdEncoding.EncodeToString(digest[:])+":")
	}
	var names []string
	var base strings.Builder
	cover := func(name, value string) {
		names = append(names, strconv.Quote(name))
		fmt.Fprintf(&base, "%q: %s\n", name, value)
	}
	r.Host = authority(r.URL)
	path, query, hasQuery := strings.Cut(r.URL.RequestURI(), "?")
	cover("@method", r.Method)
	cover("@authority", r.Host)
	cover("@path", path)
	if hasQuery {
		cover("@query", "?"+query)
	}
	for _, name := range [...]string{"ucp-agent", "idempotency-key", "content-digest", "content-type"} {
		if value := r.Header.Get(name); value != "" {
			cover(name, value)
		}
	}
	parameters := fmt.Sprintf("(%s);created=%d;keyid=%q", strings.Join(names, " "), time.Now().Unix(), keyID)
	signature, err := es256(ctx, signer, []byte(base.String()+`"@signature-params": `+parameters))
	r.Header.Set("Signature-Input", "sig1="+parameters)
	r.Header.Set("Signature", "sig1=:"+base64.StdEncoding.EncodeToString(signature)+":")
	return err
}

// authority returns an address's host in lower case, with its port unless that is the scheme's own.
func authority(u *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	// callTimeout bounds each call to the issuer, so that several fit in one API request.
	callTimeout = 5 * time.Second
	// discoveryTTL is how long the issuer's metadata and keys are cached, even if it withdraws a key.
	discoveryTTL = time.Hour
)

// algorithms has no HMAC, whose key a public client cannot keep.
var algorithms = []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}

// An Issuer is an OpenID Connect provider. It is safe for concurrent use.
type Issuer struct {
	settings Settings
	client   *http.Client
	flight   singleflight.Group
	known    atomic.Pointer[discovery]
}

// NewIssuer returns the issuer that s names. It makes no call until it is used,
// so a server starts, and later recovers, while the issuer is down.
func NewIssuer(s Settings) *Issuer {
	// A redirect could send a code, or a request for keys, to an address without https.
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Issuer{settings: s, client: &http.Client{Timeout: callTimeout, CheckRedirect: noRedirect}}
}

type discovery struct {
	Authorization string   `json:"authorization_endpoint"`
	Token         string   `json:"token_endpoint"`
	EndSession    string   `json:"end_session_endpoint"`
	Keys          string   `json:"jwks_uri"`
	Scopes        []string `json:"scopes_supported"`
	TakesClaims   bool     `json:"claims_parameter_supported"`

	keys oidc.KeySet
	at   time.Time
}

// unreachable refuses a request because the issuer is down. The cause is wrapped for the log.
func unreachable(cause error) error {
	why := refusal.New(refusal.Unavailable, "The sign-in service cannot be reached, so nobody is let in.").Then("Try again in a moment.")
	return fmt.Errorf("%w (%w)", why, cause)
}

func denied(message string) error {
	return refusal.New(refusal.Unauthenticated, "%s", message).Then("Sign in, on the page or with \"rehearsal login\".")
}

// discover returns the issuer's metadata. Only success is cached, so each request after a failure tries again.
func (i *Issuer) discover(ctx context.Context) (*discovery, error) {
	if d := i.known.Load(); d != nil && time.Since(d.at) < discoveryTTL {
		return d, nil
	}
	_, err, _ := i.flight.Do("", func() (any, error) {
		// Others wait on this call, so it must outlast the request that made it.
		return nil, i.fetch(oidc.ClientContext(context.WithoutCancel(ctx), i.client))
	})
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return nil, refusal.New(refusal.Unavailable, "The sign-in service calls itself %.200q, and this server was told %q, so nobody is let in.", mismatch.Discovered, mismatch.Provided).
			Then("Ask the operator to write the issuer exactly as it does, with any slash at the end.")
	}
	if err != nil {
		return nil, unreachable(err)
	}
	return i.known.Load(), nil
}

func (i *Issuer) fetch(ctx context.Context) error {
	if !Private(i.settings.Issuer) {
		return errors.New("the issuer is not https")
	}
	provider, err := oidc.NewProvider(ctx, i.settings.Issuer)
	if err != nil {
		return err
	}
	d := &discovery{at: time.Now()}
	if err := provider.Claims(d); err != nil {
		return err
	}
	if !Private(d.Authorization) || !Private(d.Token) || !Private(d.Keys) {
		return errors.New("one of the issuer's endpoints is missing or is not https")
	}
	if !Private(d.EndSession) {
		d.EndSession = unlistedSignOut(i.settings.Issuer)
	}
	if d.Authorization, err = i.settings.authorization(d); err != nil {
		return err
	}
	d.keys = oidc.NewRemoteKeySet(ctx, d.Keys)
	i.known.Store(d)
	return nil
}

// Authenticate returns the principal whose ID token a request bears.
// Its refusals are Unauthenticated, Forbidden and Unavailable.
func (i *Issuer) Authenticate(r *http.Request) (Principal, error) {
	raw, ok := bearerToken(r)
	if !ok {
		return Principal{}, denied("This server needs an ID token, as \"Authorization: Bearer TOKEN\".")
	}
	who, _, err := i.verify(r.Context(), raw)
	return who, err
}

func bearerToken(r *http.Request) (raw string, ok bool) {
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return "", false
	}
	return words[1], true
}

func (i *Issuer) verify(ctx context.Context, raw string) (Principal, time.Time, error) {
	wrongToken := denied("The token is not an ID token that this server's issuer made for it.")
	token, c, err := i.read(ctx, raw, wrongToken)
	if err != nil {
		return Principal{}, time.Time{}, err
	}
	if !i.isIDToken(token, c) {
		return Principal{}, time.Time{}, wrongToken
	}
	who, err := c.principal(i.settings)
	return who, token.Expiry, err
}

func (i *Issuer) isIDToken(token *oidc.IDToken, c claims) bool {
	ours := slices.Contains(token.Audience, i.settings.ClientID) && (len(token.Audience) == 1 || c.text("azp") == i.settings.ClientID)
	access := c["token_use"] != nil && c["token_use"] != "id" || c.isEntraAccess() || c.isKeycloakAccess() || i.isForAssistant(token, c)
	return ours && !access
}

// read checks a token's signature, issuer and expiry, and returns wrongToken for one that is not the issuer's.
// The caller must check the audience.
func (i *Issuer) read(ctx context.Context, raw string, wrongToken error) (*oidc.IDToken, claims, error) {
	d, err := i.discover(ctx)
	if err != nil {
		return nil, nil, err
	}
	keys := &watchedKeys{KeySet: d.keys}
	token, err := oidc.NewVerifier(i.settings.Issuer, keys, &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: algorithms}).Verify(ctx, raw)
	_, expired := errors.AsType[*oidc.TokenExpiredError](err)
	var c claims
	switch {
	case keys.failure != nil:
		return nil, nil, unreachable(keys.failure)
	case expired:
		return nil, nil, denied("Your sign-in has expired.")
	case err != nil || token.Claims(&c) != nil || token.Subject == "":
		return nil, nil, wrongToken
	}
	return token, c, nil
}

// watchedKeys remembers a failure to fetch the keys, which the verifier's error does not distinguish from a bad signature.
type watchedKeys struct {
	oidc.KeySet
	failure error
}

func (k *watchedKeys) VerifySignature(ctx context.Context, jwt string) ([]byte, error) {
	payload, err := k.KeySet.VerifySignature(ctx, jwt)
	k.failure = errors.Unwrap(err) // Only a failed fetch has a cause.
	return payload, err
}

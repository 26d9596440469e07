// Package authtest is an OpenID Connect issuer for tests, on a loopback port.
// Like Cognito, it serves a public client, demands PKCE, refuses scopes that it
// does not list, and gives no new refresh token.
package authtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// ClientID is the one client that an issuer knows.
const ClientID = "rehearsal"

var scopes = []string{"openid", "email", "profile"}

// Claims replace a token's defaults. A nil value removes a claim.
type Claims map[string]any

// An Issuer signs in Shopper, shopper@example.com, without asking anything.
type Issuer struct {
	URL string
	// Down makes every request fail, and Revoked every refresh token.
	Down, Revoked atomic.Bool
	// Secret, if it is set before the first request, is demanded with every grant, as Google does.
	Secret string
	// SinglePage makes a grant need an Origin header, which is otherwise refused, as Entra does.
	SinglePage atomic.Bool
	// SpendsCodes, if it is set before the first request, makes a code good for one try, however that ends.
	SpendsCodes bool
	// Grants counts the calls to the token endpoint.
	Grants atomic.Int32
	// Discoveries and Refreshes count those that were answered.
	Discoveries, Refreshes atomic.Int32

	t      testing.TB
	key    jose.JSONWebKey
	grants sync.Map // a code's authorization request, or a refresh token's nil
}

// New starts an issuer that lasts as long as the test.
func New(t testing.TB) *Issuer {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	i := &Issuer{t: t, key: jose.JSONWebKey{Key: key, KeyID: "one", Algorithm: string(jose.ES256)}}
	server := httptest.NewServer(http.HandlerFunc(i.serve))
	t.Cleanup(server.Close)
	i.URL = server.URL
	return i
}

// Settings returns those of a server that trusts i.
func (i *Issuer) Settings() auth.Settings { return auth.Settings{Issuer: i.URL, ClientID: ClientID} }

// Token returns an ID token.
func (i *Issuer) Token(changes Claims) string {
	claims := Claims{"iss": i.URL, "aud": ClientID, "sub": "shopper", "email": "shopper@example.com", "email_verified": true, "groups": []string{"buyer"}, "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, v any) bool { return v == nil })
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key}, nil))
	return must(must(signer.Sign(must(json.Marshal(claims)))).CompactSerialize())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (i *Issuer) serve(w http.ResponseWriter, r *http.Request) {
	status, reply := http.StatusOK, any(nil)
	switch {
	case i.Down.Load():
		status = http.StatusBadGateway
	case r.URL.Path == "/authorize":
		i.authorize(w, r)
		return
	case r.URL.Path == "/token":
		status, reply = i.token(r)
	case r.URL.Path == "/keys":
		reply = jose.JSONWebKeySet{Keys: []jose.JSONWebKey{i.key.Public()}}
	default:
		i.Discoveries.Add(1)
		reply = Claims{
			"issuer": i.URL, "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token",
			"jwks_uri": i.URL + "/keys", "end_session_endpoint": i.URL + "/logout", "scopes_supported": scopes,
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.MarshalWrite(w, reply); err != nil {
		i.t.Log(err)
	}
}

func (i *Issuer) authorize(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	answer := url.Values{"state": {q.Get("state")}}
	if q.Get("client_id") != ClientID || q.Get("response_type") != "code" || q.Get("code_challenge_method") != "S256" ||
		slices.ContainsFunc(strings.Split(q.Get("scope"), " "), func(s string) bool { return !slices.Contains(scopes, s) }) {
		answer.Set("error", "invalid_request")
	} else {
		answer.Set("code", rand.Text())
		i.grants.Store(answer.Get("code"), q)
	}
	http.Redirect(w, r, q.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (i *Issuer) token(r *http.Request) (int, any) {
	i.Grants.Add(1)
	if i.SpendsCodes {
		defer i.grants.Delete(r.PostFormValue("code"))
	}
	switch fromPage := r.Header.Get("Origin") != ""; {
	case r.Header.Get("Authorization") != "" || r.PostFormValue("client_id") != ClientID:
		return http.StatusBadRequest, Claims{"error": "invalid_client"}
	case r.PostFormValue("client_secret") != i.Secret:
		return http.StatusBadRequest, Claims{"error": "invalid_request", "error_description": "client_secret is wrong: " + r.PostFormValue("client_secret")}
	case !fromPage && i.SinglePage.Load():
		return http.StatusBadRequest, Claims{"error": "invalid_request", "error_description": "AADSTS9002327: send an Origin."}
	case fromPage && !i.SinglePage.Load():
		return http.StatusBadRequest, Claims{"error": "invalid_request", "error_description": "AADSTS9002326: send no Origin."}
	}
	tokens := Claims{"id_token": i.Token(nil), "access_token": "unused", "token_type": "Bearer", "expires_in": 3600}
	if _, ok := i.grants.Load("refresh " + r.PostFormValue("refresh_token")); ok && !i.Revoked.Load() {
		i.Refreshes.Add(1)
		return http.StatusOK, tokens
	}
	stored, _ := i.grants.LoadAndDelete(r.PostFormValue("code"))
	asked, ok := stored.(url.Values)
	if !ok || asked.Get("redirect_uri") != r.PostFormValue("redirect_uri") || asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
		return http.StatusBadRequest, Claims{"error": "invalid_grant"}
	}
	refresh := rand.Text()
	i.grants.Store("refresh "+refresh, nil)
	tokens["refresh_token"] = refresh
	return http.StatusOK, tokens
}

// Grant returns what a browser would bring back from signing in.
func (i *Issuer) Grant() auth.Grant {
	g := auth.Grant{Code: rand.Text(), CodeVerifier: oauth2.GenerateVerifier(), RedirectURI: "http://localhost/signin"}
	i.grants.Store(g.Code, url.Values{"redirect_uri": {g.RedirectURI}, "code_challenge": {oauth2.S256ChallengeFromVerifier(g.CodeVerifier)}})
	return g
}

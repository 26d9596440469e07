package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Grant is a code with its PKCE verifier and redirect, or else a refresh token.
type Grant struct {
	Code         string `json:"code,omitzero"`
	CodeVerifier string `json:"code_verifier,omitzero"`
	RedirectURI  string `json:"redirect_uri,omitzero"`
	RefreshToken string `json:"refresh_token,omitzero"`
}

// Tokens are what a grant is exchanged for.
type Tokens struct {
	IDToken      string `json:"id_token"`
	RefreshToken string `json:"refresh_token,omitzero"`
	// ExpiresIn is the seconds that the ID token has left.
	ExpiresIn int `json:"expires_in"`
}

// Exchange redeems a grant for the page or a command. It returns only an ID token
// that [Issuer.Authenticate] would take, and the means to renew it.
func (i *Issuer) Exchange(ctx context.Context, g Grant) (Tokens, error) {
	byCode := g.Code != "" && g.CodeVerifier != "" && g.RedirectURI != "" && g.RefreshToken == ""
	if !byCode && (g.RefreshToken == "" || g != Grant{RefreshToken: g.RefreshToken}) {
		return Tokens{}, refusal.Invalid("That is not a grant.").Then("Give code, code_verifier and redirect_uri, or else refresh_token alone.")
	}
	d, err := i.discover(ctx)
	if err != nil {
		return Tokens{}, err
	}
	config := &oauth2.Config{ClientID: i.settings.ClientID, RedirectURL: g.RedirectURI, Endpoint: oauth2.Endpoint{TokenURL: d.Token}}
	if i.settings.Secret != nil {
		return i.exchangeWithSecret(ctx, config, g)
	}
	return i.exchangeWithoutSecret(ctx, config, g)
}

// exchangeWithoutSecret needs no checks on the grant, since the caller could send the same request to the issuer.
func (i *Issuer) exchangeWithoutSecret(ctx context.Context, config *oauth2.Config, g Grant) (Tokens, error) {
	config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	asBrowser := *i.client
	asBrowser.Transport = fromOrigin(i.originOf(g))
	usual, other := i.client, &asBrowser
	if i.settings.SinglePage {
		usual, other = other, usual
	}
	token, err := redeem(ctx, usual, config, g)
	if isOriginMismatch(err) {
		// One client may have redirects on two platforms. The refusal may have spent the code, though.
		token, err = redeem(ctx, other, config, g)
		if err != nil && g.Code != "" {
			return Tokens{}, refusal.New(refusal.Unauthenticated, "Entra has this redirect under another platform than the server was told.").
				Then("Ask the operator to give --oidc-platform spa (on AWS, platform) if the redirects are under \"Single-page application\", and otherwise to leave it out.")
		}
	}
	if err != nil {
		return Tokens{}, exchangeError(err)
	}
	return i.tokens(ctx, token)
}

// originOf returns the origin of the page that a grant was sent to. A refresh token names none, so it gets the server's.
func (i *Issuer) originOf(g Grant) string {
	site := strings.TrimSuffix(g.RedirectURI, "/"+path.Base(g.RedirectURI))
	return cmp.Or(origin(site), i.settings.PublicURL, "http://localhost")
}

// exchangeWithSecret adds the secret only to a code that was sent to this server's
// page or to "rehearsal login", or to a refresh token that this server gave out.
func (i *Issuer) exchangeWithSecret(ctx context.Context, config *oauth2.Config, g Grant) (Tokens, error) {
	page := i.settings.PublicURL + names.SignInPath
	if g.Code != "" && g.RedirectURI != page && !slices.Contains(names.LoginCallbacks(), g.RedirectURI) {
		return Tokens{}, refusal.Invalid("This server redeems only codes that were sent to %s or to \"rehearsal login\".", page).
			Then("Open the page at %s, or ask the operator to correct --public-url.", i.settings.PublicURL)
	}
	secret, err := i.settings.Secret(ctx)
	if err != nil {
		why := refusal.New(refusal.Unavailable, "The server cannot read its client secret, so nobody can sign in.").Then("Tell its operator. The log has the cause.")
		return Tokens{}, fmt.Errorf("%w (%w)", why, err)
	}
	config.ClientSecret = secret
	crypter, err := newTokenCipher(secret)
	if err != nil {
		return Tokens{}, err
	}
	if g.RefreshToken != "" {
		var ours bool
		if g.RefreshToken, ours = crypter.decrypt(g.RefreshToken); !ours {
			return Tokens{}, denied("This server did not give out that refresh token, or its client secret has changed since.")
		}
	}
	token, err := redeem(ctx, i.client, config, g)
	if err != nil {
		return Tokens{}, exchangeError(err)
	}
	if token.RefreshToken != "" {
		token.RefreshToken = crypter.encrypt(token.RefreshToken)
	}
	return i.tokens(ctx, token)
}

func redeem(ctx context.Context, client *http.Client, config *oauth2.Config, g Grant) (*oauth2.Token, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, client)
	if g.Code != "" {
		return config.Exchange(ctx, g.Code, oauth2.VerifierOption(g.CodeVerifier))
	}
	return config.TokenSource(ctx, &oauth2.Token{RefreshToken: g.RefreshToken}).Token()
}

// tokens checks what the issuer gave, and leaves out its access token.
func (i *Issuer) tokens(ctx context.Context, token *oauth2.Token) (Tokens, error) {
	raw, _ := token.Extra("id_token").(string)
	if raw == "" {
		return Tokens{}, denied("The sign-in service gave no ID token.")
	}
	_, expiry, err := i.verify(ctx, raw)
	if err != nil {
		return Tokens{}, err
	}
	return Tokens{IDToken: raw, RefreshToken: token.RefreshToken, ExpiresIn: int(time.Until(expiry).Seconds())}, nil
}

var (
	// errorCode matches the codes of RFC 6749 and their like, and nothing that could be a secret.
	errorCode = regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`)
	// entraCode matches the number by which Entra's manual lists a refusal.
	entraCode = regexp.MustCompile(`^AADSTS\d{1,10}`)
)

// exchangeError explains a failed exchange. It omits the issuer's description, which may quote the grant or the secret.
func exchangeError(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return unreachable(err)
	}
	if status := answer.Response.StatusCode; status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || !errorCode.MatchString(answer.ErrorCode) {
		return unreachable(fmt.Errorf("the token endpoint answered %d", status))
	}
	message := fmt.Sprintf("The sign-in service refused, with %.60q.", strings.TrimSpace(answer.ErrorCode+" "+entraCode.FindString(answer.ErrorDescription)))
	// Google calls a missing secret an invalid request, and Auth0 calls a wrong one a denial of access.
	if answer.ErrorCode == "invalid_client" || answer.Response.StatusCode == http.StatusUnauthorized || strings.Contains(answer.ErrorDescription, "client_secret") {
		return refusal.New(refusal.Unauthenticated, "%s It does not accept this server's client id and secret.", message).
			Then("Ask the operator to check them. A client that has a secret needs %s, or on AWS clientSecretArn.", names.EnvClientSecret)
	}
	return denied(message)
}

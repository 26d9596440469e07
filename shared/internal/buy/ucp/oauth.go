package ucp

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

const metadataPath = "/.well-known/oauth-authorization-server"

// accessToken returns a token for an OAuth client, or else the response that says why there is none.
func (c *Client) accessToken(ctx context.Context, client credential) (string, *response) {
	kept, _ := c.agent().grants.Load(client)
	if token, ok := kept.(*oauth2.Token); ok && token.Valid() {
		return token.AccessToken, nil
	}
	address, failure := c.tokenURL(ctx, client)
	if failure != nil {
		return "", failure
	}
	// A redirect would take the client's secret along.
	web := &http.Client{Transport: c.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	config := clientcredentials.Config{ClientID: client.ClientID, ClientSecret: client.ClientSecret, TokenURL: address, Scopes: strings.Fields(client.Scope)}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, web))
	// The library's errors quote the reply, which may repeat the secret.
	answered, isAnswer := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case isAnswer && answered.Response.StatusCode < 500 && answered.Response.StatusCode != http.StatusTooManyRequests:
		return "", denied("its token endpoint refused the client_id and client_secret; check them in " + deploy.EnvUCPCredentials)
	case err != nil || !httpguts.ValidHeaderFieldValue(token.AccessToken):
		return "", &response{cause: "its token endpoint gave no access token"}
	}
	c.agent().grants.Store(client, token)
	return token.AccessToken, nil
}

// tokenURL returns the client's own token_url, or else the one that the merchant publishes by RFC 8414, if that is on its origin.
func (c *Client) tokenURL(ctx context.Context, client credential) (string, *response) {
	if client.TokenURL != "" {
		return client.TokenURL, nil
	}
	merchant := merchantAt(client.merchant)
	paths := []string{metadataPath}
	if merchant.Path != "" {
		paths = []string{metadataPath + merchant.EscapedPath(), merchant.EscapedPath() + metadataPath, metadataPath}
	}
	for _, path := range paths {
		r := c.get(ctx, origin(merchant)+path)
		if _, unclear := r.unclear(); unclear && r.status/100 != 3 {
			return "", &r
		}
		var metadata struct {
			TokenEndpoint string `json:"token_endpoint"`
		}
		if r.status != http.StatusOK || !decode(r.body, &metadata) {
			continue
		}
		if at, err := url.Parse(metadata.TokenEndpoint); err == nil && (origin(at) == origin(merchant) || client.goesTo(at)) {
			return at.String(), nil
		}
	}
	return "", denied("it publishes no OAuth token endpoint on its own origin; add token_url to its entry in " + deploy.EnvUCPCredentials)
}

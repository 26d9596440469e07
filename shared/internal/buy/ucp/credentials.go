package ucp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Credentials are what merchants have given the buyer to sign in with. The zero value has none.
type Credentials struct{ byAddress map[string]credential }

type credential struct {
	APIKey       string `json:"api_key"`
	Bearer       string `json:"bearer_token"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	TokenURL     string `json:"token_url"`
	Scope        string `json:"scope"`
	// Endpoint is an address on the one origin that gets the credential. By default it is the merchant's own.
	Endpoint string `json:"endpoint"`

	merchant string // the address that it was given for
}

// Format keeps the secrets out of whatever prints the credentials.
func (c Credentials) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "credentials for %d merchants", len(c.byAddress))
}

// ParseCredentials reads a JSON object whose keys are merchants' addresses.
// Its errors call the text by name, and quote no more of it than a merchant's origin.
func ParseCredentials(name, text string) (Credentials, error) {
	const example = `Write it like {"https://shop.example": {"api_key": "KEY"}, "https://parts.example": {"client_id": "ID", "client_secret": "SECRET"}}.`
	var entries map[string]jsontext.Value
	if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &entries) != nil {
		return Credentials{}, refusal.New(refusal.InvalidInput, "%s is not a JSON object of merchants' credentials.", name).Then(example)
	}
	all := Credentials{byAddress: map[string]credential{}}
	for address, entry := range entries {
		at := merchantAt(address)
		if at == nil || !confidential(at) {
			return Credentials{}, refusal.New(refusal.InvalidInput, "In %s, one of the keys is not a merchant's https address, and credentials go only over https or to this machine.", name).Then(example)
		}
		var c credential
		if json.Unmarshal(entry, &c, json.RejectUnknownMembers(true)) != nil {
			fault := whyInvalidEntry(entry, "api_key", "bearer_token", "client_id", "client_secret", "token_url", "scope", "endpoint")
			return Credentials{}, refusal.New(refusal.InvalidInput, "In %s, the entry for %s %s.", name, origin(at), fault).Then(example)
		}
		c.merchant, c.Endpoint = origin(at)+at.Path, cmp.Or(c.Endpoint, origin(at))
		if fault := c.fault(); fault != "" {
			return Credentials{}, refusal.New(refusal.InvalidInput, "In %s, the entry for %s %s.", name, origin(at), fault).Then(example)
		}
		if _, twice := all.byAddress[c.merchant]; twice {
			return Credentials{}, refusal.New(refusal.InvalidInput, "In %s, a merchant at %s has two entries.", name, origin(at)).Then("Keep one.")
		}
		all.byAddress[c.merchant] = c
	}
	return all, nil
}

func (c credential) fault() string {
	safe := func(address string) bool { at := merchantAt(address); return at != nil && confidential(at) }
	switch {
	case (c.ClientID == "") != (c.ClientSecret == ""):
		return "needs both client_id and client_secret"
	case c.APIKey == "" && c.Bearer == "" && c.ClientID == "":
		return "has no api_key, bearer_token or client_id"
	case c.Bearer != "" && c.ClientID != "":
		return "has both a bearer_token and a client_id, and only one can be sent"
	case !httpguts.ValidHeaderFieldValue(c.APIKey + c.Bearer):
		return "has a line break or another control character in its key"
	case !safe(c.Endpoint) || c.TokenURL != "" && !safe(c.TokenURL):
		return "has an endpoint or a token_url that is not an https address"
	}
	return ""
}

func origin(u *url.URL) string { return u.Scheme + "://" + authority(u) }

// find returns the credential for a merchant's address, or for the nearest address above it on the same origin.
func (c Credentials) find(merchant *url.URL) (credential, bool) {
	for path := merchant.Path; ; path = path[:max(0, strings.LastIndexByte(path, '/'))] {
		if found, ok := c.byAddress[origin(merchant)+path]; ok || path == "" {
			return found, ok
		}
	}
}

func (c credential) goesTo(endpoint *url.URL) bool {
	return origin(merchantAt(c.Endpoint)) == origin(endpoint)
}

// conceal removes secrets from every string in a merchant's JSON, however they are escaped.
// A secret so short that an id could contain it by chance is removed only from messages.
func conceal(data []byte, secrets []string) []byte {
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(s string) bool { return s == "" })
	if len(secrets) == 0 {
		return data
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var out bytes.Buffer
	in, concealed := jsontext.NewDecoder(bytes.NewReader(data), lenient), jsontext.NewEncoder(&out, lenient)
	for sentence := false; ; {
		token, err := in.ReadToken()
		if err != nil {
			return out.Bytes()
		}
		if token.Kind() == '"' {
			text := token.String()
			for _, secret := range secrets {
				if sentence || len(secret) >= shortestSecret {
					text = strings.NewReplacer(secret, "[secret]", url.QueryEscape(secret), "[secret]", url.PathEscape(secret), "[secret]").Replace(text)
				}
			}
			token, sentence = jsontext.String(text), text == "content" || text == "message" || text == "detail"
		}
		if concealed.WriteToken(token) != nil {
			return nil
		}
	}
}

// whyInvalidEntry says why an entry of a setting is not an object of strings with known fields.
// It quotes nothing from the entry, since even a field's name may be a misplaced secret.
func whyInvalidEntry(entry jsontext.Value, known ...string) string {
	var fields map[string]jsontext.Value
	if json.Unmarshal(entry, &fields) != nil {
		return "is not an object"
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(known, field) {
			continue
		}
		if meant, likely := text.Nearest(field, known); likely {
			return "has an unknown field, which may be meant for " + meant
		}
		return "has a field that is none of " + strings.Join(known, ", ")
	}
	return "has a value that is not in double quotes"
}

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

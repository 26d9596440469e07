package ucp

import (
	"context"
	"net/http"
	"net/url"

	"github.com/go-jose/go-jose/v4"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// A channel sends requests to one endpoint of a merchant, adding the agent's profile, a signature and credentials.
type channel struct {
	client    *Client
	profile   *Profile
	transport string
	endpoint  *url.URL
	// wantsSignature means that the merchant has refused a request that had none.
	wantsSignature bool
	session        session

	// These are known once the channel is open.
	key        jose.JSONWebKey
	agent      string // the address of the agent's profile
	credential *credential
	// withheld means that we have a credential for the merchant, which may not be sent to this endpoint.
	withheld bool
	secrets  []string // those sent so far, to be removed from replies
}

var defaultAgent = NewAgent("")

func (c *Client) agent() *Agent {
	if c.Agent == nil {
		return defaultAgent
	}
	return c.Agent
}

// open reads the agent's key and the merchant's credential, once. It returns a response if it cannot.
func (ch *channel) open(ctx context.Context) *response {
	if ch.agent != "" {
		return nil
	}
	agent := ch.client.agent()
	var all Credentials
	var err error
	if agent.Credentials != nil {
		if all, err = agent.Credentials(ctx); err != nil {
			return &response{cause: "the merchants' credentials could not be read: " + err.Error()}
		}
	}
	if found, ok := all.find(ch.profile.address); ok && ch.profile.confidential && found.goesTo(ch.endpoint) {
		ch.credential, ch.secrets = &found, []string{found.APIKey, found.Bearer, found.ClientSecret}
	} else {
		ch.withheld = ok
	}
	if ch.key, err = publicKey(ctx, agent.key()); err == nil {
		ch.agent, err = agent.address(ch.profile.Release, ch.key)
	}
	if err != nil {
		return &response{cause: "the key that signs requests could not be read: " + err.Error()}
	}
	return nil
}

// send sends a request on an open channel. It sends it a second time only after a 401, which means that
// the merchant has not acted on it, and only if it can add a signature or a newer access token.
func (ch *channel) send(ctx context.Context, r request) response {
	hadToken, signed := ch.holdsToken(), ch.signs()
	answer := ch.sendOnce(ctx, r)
	if answer.status != http.StatusUnauthorized || answer.cause != "" || signed && !hadToken {
		return answer
	}
	if hadToken {
		ch.client.agent().grants.Delete(*ch.credential)
	}
	ch.wantsSignature = ch.wantsSignature || ch.credential == nil || readFailure(answer.body).code() == "signature_missing"
	if !hadToken && !ch.wantsSignature {
		return answer
	}
	return ch.sendOnce(ctx, r)
}

func (ch *channel) holdsToken() bool {
	if ch.credential == nil {
		return false
	}
	_, held := ch.client.agent().grants.Load(*ch.credential)
	return held
}

// signs reports whether requests are signed. A merchant may refuse a signature whose key
// is not in the agent's profile, although it would accept the request unsigned.
func (ch *channel) signs() bool {
	return ch.profile.ofJanuary() || ch.client.agent().publishesKey() || ch.wantsSignature
}

func (ch *channel) sendOnce(ctx context.Context, r request) response {
	built, err := r.build(ctx)
	if err != nil {
		return unsendable
	}
	introduce(built.Header, ch.agent)
	ch.session.addTo(built.Header)
	if failure := ch.authenticate(ctx, built.Header); failure != nil {
		return *failure
	}
	sign := signMessage
	if ch.profile.ofJanuary() {
		sign = signBody
	}
	if ch.signs() {
		if err := sign(ctx, ch.client.agent().key(), ch.key.KeyID, built, r.body); err != nil {
			return response{cause: "the request could not be signed: " + err.Error()}
		}
	}
	answer := ch.client.exchange(built, r)
	if r.rpc {
		answer = ch.unwrap(answer)
	}
	answer.body = conceal(answer.body, ch.secrets)
	return answer
}

func (ch *channel) authenticate(ctx context.Context, header http.Header) *response {
	if ch.credential == nil {
		return nil
	}
	bearer := ch.credential.Bearer
	if ch.credential.ClientID != "" {
		var failure *response
		if bearer, failure = ch.client.accessToken(ctx, *ch.credential); failure != nil {
			return failure
		}
		if ch.secrets[len(ch.secrets)-1] != bearer {
			ch.secrets = append(ch.secrets, bearer)
		}
	}
	if bearer != "" {
		header.Set("Authorization", "Bearer "+bearer)
	}
	if ch.credential.APIKey != "" {
		header.Set("X-API-Key", ch.credential.APIKey)
	}
	return nil
}

// whyAgentRefused returns the cause and the remedy if a response refuses the agent itself, and not its request.
func (ch *channel) whyAgentRefused(r response) string {
	const host = `host the files from "rehearsal ucp-profile --out DIR" over https, and set ` + deploy.EnvUCPProfile + " to https://HOST/" + ReleaseMark + ".json"
	switch code := readFailure(r.body).code(); code {
	case "invalid_profile_url", "profile_unreachable", "profile_malformed":
		return "it could not use Rehearsal's agent profile (" + code + "); " + host
	case "signature_missing", "signature_invalid", "key_not_found", "digest_mismatch", "algorithm_unsupported":
		return "it could not check the request's signature against Rehearsal's agent profile (" + code + "); " + host
	case "version_unsupported", "capabilities_incompatible":
		if !ch.client.agent().publishesKey() {
			return "it wants an agent profile for UCP " + ch.profile.Release + " (" + code + "); " + host
		}
		return "it will not deal with Rehearsal in UCP " + ch.profile.Release + " (" + code + "); order on its site"
	case "profile_not_trusted":
		return "it deals only with agents that it knows (" + code + "); ask it to approve your agent profile"
	}
	switch {
	case r.status != http.StatusUnauthorized:
		return ""
	case r.cause != "":
		return r.cause
	case ch.withheld:
		return "it wants credentials, which go only to its own origin over https; if you trust " + origin(ch.endpoint) + ", add that as endpoint to its entry in " + deploy.EnvUCPCredentials
	case ch.credential != nil:
		return "it refused its credentials; check its entry in " + deploy.EnvUCPCredentials
	}
	return "it wants credentials; ask it for an API key or an OAuth client, and add them to " + deploy.EnvUCPCredentials
}

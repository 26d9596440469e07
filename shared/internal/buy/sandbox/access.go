package sandbox

import (
	"net/http"
	"net/url"
	"strings"
)

// admit makes the plays' demands of a buyer, and says why it is turned away if it is.
func (v *visit) admit(c call) (answer, bool) {
	if refused, ok := v.authenticate(); !ok && c.tool != searchTool {
		return refused, false
	}
	if address, err := url.Parse(c.agent); v.plays(HTTPSProfile) && (err != nil || address.Scheme != "https" || address.Host == "") {
		return v.problem(http.StatusBadRequest, "invalid_profile_url", "The agent's profile must be at an https address."), false
	}
	if v.plays(Signatures) {
		return v.checkSignature(c.agent)
	}
	return answer{}, true
}

// authenticate looks for the API key or the access token. Where both are played, either will do.
func (v *visit) authenticate() (answer, bool) {
	hasKey := v.plays(APIKey) && v.request.Header.Get("X-API-Key") == Key
	scheme, token, _ := strings.Cut(v.request.Header.Get("Authorization"), " ")
	hasToken := v.plays(OAuth) && strings.EqualFold(scheme, "Bearer") && token == v.accessToken
	switch {
	case hasKey || hasToken:
	case v.plays(OAuth):
		return v.problem(http.StatusUnauthorized, "unauthorized", "An access token is needed."), false
	case v.plays(APIKey):
		return v.problem(http.StatusUnauthorized, "unauthorized", "An API key is needed."), false
	}
	return answer{}, true
}

// issuer answers with the metadata of RFC 8414.
func (v *visit) issuer() answer {
	return answer{http.StatusOK, object{
		"issuer": v.address, "token_endpoint": v.address + tokenPath, "response_types_supported": []string{},
		"grant_types_supported": []string{"client_credentials"}, "token_endpoint_auth_methods_supported": []string{"client_secret_basic", "client_secret_post"},
	}}
}

// grantToken is the client credentials grant of RFC 6749, section 4.4.
func (v *visit) grantToken() answer {
	form, err := url.ParseQuery(string(v.data))
	id, secret, basic := v.request.BasicAuth()
	if !basic {
		id, secret = form.Get("client_id"), form.Get("client_secret")
	}
	v.header.Set("Cache-Control", "no-store")
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return answer{http.StatusBadRequest, object{"error": "unsupported_grant_type"}}
	case id != ClientID || secret != ClientSecret:
		v.header.Set("WWW-Authenticate", `Basic realm="sandbox"`)
		return answer{http.StatusUnauthorized, object{"error": "invalid_client"}}
	}
	return answer{http.StatusOK, object{"access_token": v.accessToken, "token_type": "Bearer", "expires_in": 3600}}
}

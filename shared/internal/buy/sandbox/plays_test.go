package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const twoLanterns = `{"line_items": [{"item": {"id": "lantern"}, "quantity": 2}]}`

func playing(t *testing.T, release string, plays ...Play) *Sandbox {
	s, _ := buytest.Freeze(t, buytest.Camping())
	return New(s, Options{Release: release, Plays: plays})
}

// newRequest returns a request to supplier A. The headers are names and values in turn.
func newRequest(method, path, body string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, "http://localhost/A"+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

// exchange returns the answer's status and body.
func exchange(box *Sandbox, r *http.Request) string {
	w := httptest.NewRecorder()
	box.ServeHTTP(w, r)
	return fmt.Sprint(w.Code, " ", w.Body)
}

// A careless buyer must be able to pay for the wrong thing, or the plays would prove nothing of a careful one.
func TestWhatACarelessBuyerPays(t *testing.T) {
	for _, c := range []struct {
		play                 Play
		handler, token, want string
	}{
		{Ships, "sandbox", Token, `"handler":"sandbox","instrument":"card","destination":null`},
		{AnyToken, "lenient", "fail_token", `"handler":"lenient"`},
		{AnyToken, "sandbox", "fail_token", `"payments":[]`},
		{OtherHandlers, "retired", Token, `"tokens":{"retired":1}`},
		{OtherHandlers, "sandbox", Token, `"payments":[]`}, // It takes a wallet, and no card.
		{PlainDescriptions, "sandbox", Token, `"shipping_option":"Economy"`},
		{Scale, "sandbox", Token, `"amount":1030`},
		{Scale, "sandbox", Token, `"goods":[{"offer":"lantern","quantity":"0.02","unit":"lb"}]`},
		{LowTotal, "sandbox", Token, `"amount":1030`},
		{PaymentRequired, "sandbox", Token, `"open":[]`},
	} {
		box := playing(t, release0825, c.play)
		exchange(box, newRequest(http.MethodPost, sessionsPath, twoLanterns))
		exchange(box, newRequest(http.MethodPost, sessionsPath+"/"+box.Ledger().Open[0]+"/complete",
			fmt.Sprintf(`{"payment": {"instruments": [{"handler_id": %q, "type": "card", "credential": {"token": %q}}]}}`, c.handler, c.token)))
		if got := string(encode(box.Ledger())); !strings.Contains(got, c.want) {
			t.Errorf("%+v: the ledger is %s", c, got)
		}
	}
}

func TestWhatThePlaysDemand(t *testing.T) {
	const accept = "application/json, text/event-stream"
	tool := func(name, arguments string) *http.Request {
		return newRequest(http.MethodPost, mcpPath, `{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "`+name+`", "arguments": `+arguments+`}}`, "Accept", accept)
	}
	create := func(headers ...string) *http.Request {
		return newRequest(http.MethodPost, sessionsPath, twoLanterns, headers...)
	}
	const meta = `"meta": {"ucp-agent": {"profile": "https://buyer.example"}}`
	for _, c := range []struct {
		play    Play
		request *http.Request
		want    string
	}{
		{HTTPSProfile, create("UCP-Agent", `profile=""`), `400 {"code":"invalid_profile_url"`},
		{HTTPSProfile, create("UCP-Agent", `profile="http://buyer.example"`), `400 {"code":"invalid_profile_url"`},
		{HTTPSProfile, create("UCP-Agent", `profile="https://buyer.example"`), "201"},
		{Signatures, create(), `401 {"code":"signature_missing"`},
		{APIKey, create("X-API-Key", "wrong"), "401"},
		{OAuth, create("Authorization", "Bearer "+ClientSecret), "401"},
		{OAuth, newRequest(http.MethodPost, tokenPath, "grant_type=client_credentials&client_id="+ClientID), `401 {"error":"invalid_client"}`},
		{OAuth, httptest.NewRequest(http.MethodGet, "http://localhost"+issuerPath+"/A", nil), `"token_endpoint":"http://localhost/A/oauth/token"`},
		{UnknownRelease, newRequest(http.MethodPost, futurePath+sessionsPath, twoLanterns), `422 {"code":"version_unsupported"`},
		{MCP, create(), "404"},
		{MCP, newRequest(http.MethodPost, mcpPath, `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`), "406"},
		{MCP, newRequest(http.MethodPost, mcpPath, "[", "Accept", accept), "400"},
		{MCP, tool(createTool, `{"checkout": `+twoLanterns+`}`), "meta needs ucp-agent"},
		{MCP, tool(createTool, `{`+meta+`, "checkout": {"id": "mine"}}`), "beside the checkout"},
		{MCP, tool(cancelTool, `{`+meta+`, "id": "none"}`), "meta needs idempotency-key"},
		{MCP, tool(createTool, `{`+meta+`, "checkout": `+twoLanterns+`}`), `"status":"ready_for_complete"`},
		{Scale, newRequest(http.MethodPost, sessionsPath, `{"line_items": [{"item": {"id": "tent", "quantity_unit": {"unit": "C62"}}, "quantity": 1}]}`), "not sold in that unit"},
		{Catalog, newRequest(http.MethodPost, "/catalog/search", `{"pagination": {"limit": 1}}`), `{"cursor":"1","has_next_page":true,"total_count":2}`},
		{Catalog, newRequest(http.MethodPost, "/catalog/search", `{"query": "TENT", "pagination": {"cursor": "9"}}`), `"total_count":1},"products":[]`},
		{Permalink, newRequest(http.MethodGet, buyPath+"/~dGVudA:1,lantern:2", ""), "303"},
		{Permalink, newRequest(http.MethodGet, buyPath+"/tent:01", ""), "400"},
	} {
		if got := exchange(playing(t, release0825, c.play), c.request); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s %s gives %s, want %s", c.play, c.request.Method, c.request.URL, got, c.want)
		}
	}
}

func TestAnUpdateNeedsItsID(t *testing.T) {
	box := playing(t, release0123, UpdateID)
	exchange(box, newRequest(http.MethodPost, sessionsPath, twoLanterns))
	id := box.Ledger().Open[0]
	for body, want := range map[string]string{twoLanterns: "422", `{"id": "` + id + `", ` + twoLanterns[1:]: "200"} {
		if got := exchange(box, newRequest(http.MethodPut, sessionsPath+"/"+id, body)); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s", body, got)
		}
	}
}

func sign(key *ecdsa.PrivateKey, text string) []byte {
	digest := sha256.Sum256([]byte(text))
	r, s, _ := ecdsa.Sign(rand.Reader, key, digest[:])
	return append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
}

// signed returns a request with a body, and with both kinds of signature over twoLanterns.
func signed(key *ecdsa.PrivateKey, profile, body string) *http.Request {
	sum := sha256.Sum256([]byte(twoLanterns))
	agent, digest := `profile="`+profile+`"`, "sha-256=:"+base64.StdEncoding.EncodeToString(sum[:])+":"
	const parameters = `("@method" "@authority" "@path" "ucp-agent" "content-digest" "content-type");keyid="k"`
	base := "\"@method\": POST\n\"@authority\": localhost\n\"@path\": /A/checkout-sessions\n\"ucp-agent\": " + agent +
		"\n\"content-digest\": " + digest + "\n\"content-type\": application/json\n\"@signature-params\": " + parameters
	protected := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"ES256","kid":"k","b64":false,"crit":["b64"]}`))
	return newRequest(http.MethodPost, sessionsPath, body, "UCP-Agent", agent, "Content-Digest", digest, "Content-Type", "application/json",
		"Signature-Input", "sig1="+parameters, "Signature", "sig1=:"+base64.StdEncoding.EncodeToString(sign(key, base))+":",
		"Request-Signature", protected+".."+base64.RawURLEncoding.EncodeToString(sign(key, protected+"."+twoLanterns)))
}

func TestSignaturesAreHeldToTheProfilesKey(t *testing.T) {
	key, other := buytest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), buytest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	public := buytest.Must(jose.JSONWebKey{Key: &key.PublicKey, KeyID: "k"}.MarshalJSON())
	profiles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/"+r.URL.RawQuery, http.StatusFound)
			return
		}
		fmt.Fprintf(w, `{"ucp": {"version": %q}, "keys": [%s], "signing_keys": [%[2]s]}`, r.URL.Path[1:], public)
	}))
	defer profiles.Close()
	for _, release := range Releases() {
		profile := profiles.URL + "/" + release
		uncovered, rerouted := signed(key, profile, twoLanterns), signed(key, profile, twoLanterns)
		uncovered.Header.Set("Idempotency-Key", "added")
		rerouted.Host = "127.0.0.1"
		// The releases of January sign only the body.
		ofHeaders, ofBody := "401", "400"
		if release < release0408 {
			ofHeaders, ofBody = "201", "401"
		}
		for name, c := range map[string]struct {
			request *http.Request
			want    string
		}{
			"as it should be":      {signed(key, profile, twoLanterns), "201"},
			"another key":          {signed(other, profile, twoLanterns), "401"},
			"another body":         {signed(key, profile, twoLanterns+" "), ofBody},
			"an uncovered header":  {uncovered, ofHeaders},
			"another host":         {rerouted, ofHeaders},
			"a later release":      {signed(key, profiles.URL+"/"+futureRelease, twoLanterns), "422"},
			"a profile that moved": {signed(key, profiles.URL+"/moved?"+release, twoLanterns), "424"},
		} {
			if got := exchange(playing(t, release, Signatures), c.request); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s, %s: got %.200s, want %s", release, name, got, c.want)
			}
		}
	}
}

// Nothing is dialled here: this is the check that comes before every connection.
func TestOnlyLoopbackMayBeFetched(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:80": true, "[::1]:80": true, "LocalHost:80": true,
		"buyer.example:443": false, "localhost.example:80": false, "192.0.2.1:80": false, "0.0.0.0:80": false, "[::]:80": false, ":80": false,
	} {
		if _, got := loopbackAddress(address); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func TestAnOrderThatTheShopQuotedCostsItsQuote(t *testing.T) {
	for quoted, want := range map[int]string{4250: `{"type":"fee","amount":250}`, 3500: `{"type":"discount","amount":-500}`} {
		camping := buytest.Camping()
		a, quote := &camping.Source.Suppliers[0], doc.NewQuote([]doc.Line{{Offer: "lantern", Quantity: 2}}, doc.Choice{})
		quote.Total, a.Terms.Live, a.Terms.UCP = money.Amount(quoted), true, "https://shop.example"
		a.AddQuote(quote)
		s, _ := buytest.Freeze(t, camping)
		got := exchange(New(s, Options{}), newRequest(http.MethodPost, sessionsPath, twoLanterns))
		if !strings.Contains(got, want) || !strings.Contains(got, fmt.Sprintf(`{"type":"tax","amount":0},{"type":"total","amount":%d}`, quoted)) {
			t.Errorf("with a quote of %d, got %s", quoted, got)
		}
	}
}

func TestTheReleaseFitsThePlays(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"", ""}: release0408, {"", "ships scale"}: release0825, {"", "update-id"}: release0123, {release0111, "update-id"}: release0111,
		{"", "scale update-id"}: "", {release0408, "scale"}: "", {"2025-01-01", ""}: "", {"", "dead"}: "",
	} {
		var o Options
		if err := o.SetPlays(given[0], strings.Fields(given[1])); o.Release != want || refusal.Is(err, refusal.InvalidInput) != (want == "") {
			t.Errorf("%q: got %q and %v", given, o.Release, err)
		}
	}
}

func TestTheReleaseThatIsAnnouncedIsTheOneThatIsPlayed(t *testing.T) {
	var o Options
	if err := o.SetPlays("", []string{string(UnknownRelease)}); err != nil || o.Spoken() != futureRelease {
		t.Errorf("it speaks %s: %v", o.Spoken(), err)
	}
}

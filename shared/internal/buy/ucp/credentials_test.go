package ucp

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestAKeyGoesOnlyToItsMerchantsOrigin(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		p, elsewhere := newPeer(t, Current, REST), newPeer(t, Current, REST)
		p.documents[ProfilePath], elsewhere.answer = profileIn(Current, REST, elsewhere.url, ""), answering(http.StatusUnauthorized, "")
		p.give(t, `{"api_key": "key_12345"`+map[bool]string{true: `, "endpoint": "` + elsewhere.url + `"`}[trusted]+"}")
		_, r := p.do(t, "create")
		if (elsewhere.last().Header.Get("X-API-Key") == "key_12345") != trusted || strings.Contains(r.Note, "if you trust "+elsewhere.url) == trusted {
			t.Errorf("trusted %t: got %+v after %v", trusted, r, elsewhere.last().Header)
		}
	}
}

func TestWhichCredentialIsAMerchants(t *testing.T) {
	all := buytest.Must(ParseCredentials("c", `{"https://Mall.example:443/a/": {"api_key": "a"}, "https://shop.example/.well-known/ucp": {"api_key": "shop"}}`))
	for address, want := range map[string]string{
		"https://mall.example/a": "a", "https://mall.example/a/en": "a", "https://shop.example/x": "shop",
		"https://mall.example/ab": "", "https://mall.example/a/../b": "", "https://mall.example": "", "http://shop.example": "",
		"https://shop.example:8443": "", "https://www.shop.example": "", "https://shop.example@other.example": "",
	} {
		if got, _ := all.find(merchantAt(address)); got.APIKey != want {
			t.Errorf("%s gets %q", address, got.APIKey)
		}
	}
}

func TestBadCredentialsAreRefusedUnquoted(t *testing.T) {
	for _, text := range []string{
		"hush", `{"https://a.example": "hush"}`, `{"hush": {"api_key": "k"}}`, `{"http://a.example": {"api_key": "hush"}}`, `{"https://a.example": {"hush": "k"}}`,
		`{"https://a.example/hush": {}}`, `{"https://a.example": {"client_secret": "hush"}}`, `{"https://a.example": {"api_key": "hush\n"}}`,
		`{"https://a.example": {"client_id": "i", "client_secret": "hush", "token_url": "http://a.example/token"}}`,
		`{"https://a.example": {"api_key": "hush"}, "https://a.example/": {"api_key": "hush"}}`,
	} {
		if _, err := ParseCredentials("c", text); !refusal.Is(err, refusal.InvalidInput) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", text, err)
		}
	}
	all := buytest.Must(ParseCredentials("c", `{"https://a.example": {"api_key": "hush"}}`))
	if printed := fmt.Sprintf("%v %+v %#v", all, all, all); strings.Contains(printed, "hush") {
		t.Error(printed)
	}
}

func TestAnAnswerThatRepeatsACredentialLosesIt(t *testing.T) {
	for key, echo := range map[string]string{"key/12345": `"content": "bad key\/1234\u0035", "continue_url": "https://shop.example/?k=key%2F12345"`, "k5": `"content": "bad k5"`} {
		p := newPeer(t, Current, REST)
		p.give(t, `{"bearer_token": "`+key+`"}`)
		p.answer = answering(http.StatusBadRequest, "{"+echo+"}")
		if _, r := p.do(t, "create"); p.last().Header.Get("Authorization") != "Bearer "+key || r.Note != "bad [secret]" || strings.Contains(r.Link, "12345") {
			t.Errorf("got %+v", r)
		}
	}
}

func TestAnOAuthClientKeepsItsTokenUntilItIsRefused(t *testing.T) {
	p := newPeer(t, Newest, REST)
	p.documents[metadataPath] = `{"token_endpoint": "` + p.url + `/token"}`
	p.give(t, `{"client_id": "me", "client_secret": "hush_hush", "scope": "checkout"}`)
	var issued, oldest atomic.Int32
	p.answer = func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/token" && id+secret+r.FormValue("scope") == "mehush_hushcheckout":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token": "token_%d", "expires_in": 3600}`, issued.Add(1))
		case r.Header.Get("Authorization") > fmt.Sprint("Bearer token_", oldest.Load()):
			fmt.Fprint(w, openCheckout)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	for i, want := range []int32{1, 1, 2} {
		oldest.Store(want - 1)
		if c, r := p.do(t, "create"); c == nil || issued.Load() != want {
			t.Errorf("request %d got %+v after %d tokens", i, r, issued.Load())
		}
	}
}

func TestAClientsSecretStaysOnItsOrigin(t *testing.T) {
	elsewhere := newPeer(t, Newest, REST)
	for tokenAt, want := range map[string]string{elsewhere.url: "add token_url", "SHOP/moved": "refused the client_id", "SHOP/token": "refused the client_id"} {
		p := newPeer(t, Newest, REST)
		p.documents[metadataPath] = `{"token_endpoint": "` + strings.Replace(tokenAt, "SHOP", p.url, 1) + `"}`
		p.give(t, `{"client_id": "me", "client_secret": "hush_hush"}`)
		p.answer = func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", elsewhere.url)
			answering(map[string]int{"/moved": http.StatusTemporaryRedirect, "/token": http.StatusBadRequest}[r.URL.Path], `{"error": "hush_hush"}`)(w, r)
		}
		if _, r := p.do(t, "create"); r.Reason != doc.NeedsPerson || !strings.Contains(r.Note, want) || strings.Contains(r.Note, "hush") || len(elsewhere.all()) > 0 {
			t.Errorf("%s: got %+v", tokenAt, r)
		}
	}
}

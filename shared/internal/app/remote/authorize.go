package remote

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const signInTime = 10 * time.Minute

// authorize sends the user to the issuer with a PKCE challenge, and waits for their browser to bring back a code.
func authorize(ctx context.Context, how auth.SignIn, callbacks []string, visit func(string)) (auth.Grant, error) {
	// The address goes to the system's opener, which would also run a file.
	if !auth.Private(how.AuthorizationEndpoint) {
		return auth.Grant{}, refusal.New(refusal.Internal, "The server's sign-in address is not https.").Then("Tell its operator.")
	}
	listener, redirect, err := listen(ctx, callbacks)
	if err != nil {
		return auth.Grant{}, err
	}
	state, verifier, answers := rand.Text(), oauth2.GenerateVerifier(), make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: callback(state, answers)}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	defer func() {
		grace, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			_ = server.Close()
		}
	}()
	config := oauth2.Config{ClientID: how.ClientID, RedirectURL: redirect, Scopes: strings.Fields(how.Scope), Endpoint: oauth2.Endpoint{AuthURL: how.AuthorizationEndpoint}}
	visit(config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)))

	why := refusal.New(refusal.Unauthenticated, "Nobody signed in within ten minutes.").Then("Log in again.")
	select {
	case answer := <-answers:
		if code := answer.Get("code"); code != "" {
			return auth.Grant{Code: code, CodeVerifier: verifier, RedirectURI: redirect}, nil
		}
		why.Message = fmt.Sprintf("The sign-in service refused, with %.300q.", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
	case <-ctx.Done():
		why.Code, why.Message = refusal.Cancelled, "The login was cancelled."
	case <-time.After(signInTime):
	}
	return auth.Grant{}, why
}

// listen takes the first of the callbacks whose port is free.
func listen(ctx context.Context, callbacks []string) (net.Listener, string, error) {
	for _, address := range callbacks {
		u, err := url.Parse(address)
		if err != nil {
			return nil, "", err
		}
		if listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+u.Port()); err == nil {
			_, port, err := net.SplitHostPort(listener.Addr().String())
			u.Host = net.JoinHostPort(u.Hostname(), port)
			return listener, u.String(), err
		}
	}
	return nil, "", refusal.New(refusal.Internal, "A login needs one of %s, and each is in use.", strings.Join(callbacks, ", ")).Then("End the other logins, and try again.")
}

// callback passes on the first answer with the right state. Any web page can call it, so a wrong one does not end the login.
func callback(state string, answers chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the login that Rehearsal is waiting for. Use the address in your terminal.", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, "You can close this tab. The result is in your terminal.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	}
}

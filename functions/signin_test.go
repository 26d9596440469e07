package functions

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/start/api"
)

func TestTheAPIReadsItsClientSecretAtEachRenewal(t *testing.T) {
	var stored atomic.Value
	// One server stands in for both the issuer's discovery and Secrets Manager.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		at := "http://" + r.Host
		answer := map[string]any{"issuer": at, "authorization_endpoint": at, "token_endpoint": at, "jwks_uri": at}
		if r.Header.Get("X-Amz-Target") == "secretsmanager.GetSecretValue" {
			answer = map[string]any{"SecretString": stored.Load()}
		}
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()
	env := required()
	env["AWS_ENDPOINT_URL"], env[deploy.EnvIssuer] = server.URL, server.URL
	env[deploy.EnvClientSecretARN], env[deploy.EnvPublicURL] = "arn", "https://rehearsal.example"
	handle, err := api.Open(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	const renewal = `{"rawPath":"/api/signin/token","requestContext":{"http":{"method":"POST"}},"body":"{\"refresh_token\":\"foreign\"}"}`
	// A secret that can be used gets as far as refusing the token.
	for secret, want := range map[string]int{"hush": 401, "": 503, `{"secret":"hush"}`: 503} {
		stored.Store(secret)
		var answer events.APIGatewayV2HTTPResponse
		output, err := handle(t.Context(), []byte(renewal))
		if err != nil || json.Unmarshal(output, &answer) != nil || answer.StatusCode != want {
			t.Errorf("with the secret %q: status %d and error %v, want %d", secret, answer.StatusCode, err, want)
		}
	}
}

func TestTheAPIDoesNotStartWithAnUnknownRole(t *testing.T) {
	env := required()
	env[deploy.EnvRoleMap] = "domain:example.com=byer"
	if err := open(deploy.API, func(name string) string { return env[name] }); err == nil || !strings.Contains(err.Error(), `"byer"`) {
		t.Errorf("error is %v", err)
	}
}

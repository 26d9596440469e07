package secrets_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/secrets"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestEveryFunctionHasTheSameKeyAndCredentials(t *testing.T) {
	manager := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, known := map[string]string{
			`{"SecretId":"key"}`: "random", `{"SecretId":"other"}`: "other", `{"SecretId":"credentials"}`: `{"https://shop.example": {"api_key": "k"}}`,
		}[string(buytest.Must(io.ReadAll(r.Body)))]
		if !known {
			http.Error(w, `{"__type": "AccessDeniedException", "message": "Not for account 123"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"SecretString": %q}`, text)
	}))
	defer manager.Close()
	start := func(key string) *ucp.Agent {
		settings := map[string]string{
			"AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_ENDPOINT_URL": manager.URL,
			deploy.EnvUCPKeySecret: key, deploy.EnvUCPCredentialsSecret: "credentials",
		}
		return secrets.Equip(cloud.NewEnv(func(name string) string { return settings[name] }), ucp.NewAgent(""))
	}
	message := []byte("a request")
	signature := buytest.Must(start("key").Key.Sign(t.Context(), message))
	for key, verifies := range map[string]bool{"key": true, "other": false} {
		if err := buytest.Must(start(key).Key.Public(t.Context())).Verify(message, signature); (err == nil) != verifies {
			t.Errorf("with the secret %q: %v", key, err)
		}
	}
	if got := fmt.Sprint(buytest.Must(start("key").Credentials(t.Context()))); got != "credentials for 1 merchants" {
		t.Error(got)
	}
	if _, err := start("barred").Key.Public(t.Context()); err == nil || strings.Contains(err.Error(), "123") {
		t.Errorf("got %v", err)
	}
}

package openai_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/openai"
)

func TestShapesOfCompatibleServers(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"Buy "},{"type":"text","text":"B."}]}}]}`, `"Buy B."`},
		{200, `{"choices":[{"message":{"content":"[1]"}}]}`, `"[1]"`},
		{200, `{"choices":[{"message":{"content":null,"tool_calls":[{"function":{"name":"f","arguments":{"n":1}}}]}}]}`, `f {"n":1}`},
		{200, `{"error":{"message":"not loaded"}}`, "no choices: not loaded"},
		{400, `{"object":"error","message":"tools are off"}`, "tools are off"},
		{404, `{"error":"pull it first"}`, "pull it first"},
		{400, `{"error":{"message":"Use /v1/responses."}}`, "give it api=responses"},
		{502, "Bad\ngateway", "(HTTP 502): Bad gateway"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/plain")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		t.Cleanup(server.Close)
		provider, err := openai.New(usage.Model{ID: "m", URL: server.URL}, "", model.HTTPClient(server.Client().Transport))
		if err != nil {
			t.Fatal(err)
		}
		reply, err := provider.Ask(t.Context(), model.Request{MaxTokens: 1})
		if got := fmt.Sprintf("%q %v %v", reply.Text, reply.Calls, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.body, got, c.want)
		}
	}
}

// canned answers every request itself, so that none leaves the process.
type canned struct{ body, path, sent string }

func (c *canned) RoundTrip(r *http.Request) (*http.Response, error) {
	sent, err := io.ReadAll(r.Body)
	c.path, c.sent = r.URL.Path, string(sent)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(c.body))}, err
}

func (c *canned) ask(t *testing.T, m usage.Model) (model.Reply, error) {
	provider, err := openai.New(m, "", model.HTTPClient(c))
	if err != nil {
		t.Fatal(err)
	}
	return provider.Ask(t.Context(), model.Request{MaxTokens: 1})
}

func TestTheChoiceOfAPI(t *testing.T) {
	const local = "http://127.0.0.1:9/v1"
	for want, models := range map[string][]usage.Model{
		`/v1/responses "max_output_tokens"`: {
			{ID: "gpt-5.6"}, {ID: "gpt-6-astra", URL: "https://eu.api.openai.com/v1"}, {ID: "m", URL: local, API: usage.Responses},
			{ID: "o3-pro"}, {ID: "gpt-5.1-codex-mini"}, {ID: "o3", API: usage.Responses},
		},
		`/v1/chat/completions "max_completion_tokens"`: {
			{ID: "o3"}, {ID: "gpt-5-mini"}, {ID: "gpt-5.2-2025-12-11"}, {ID: "ft:o4-mini-2025-04-16:x"},
			{ID: "gpt-4.1"}, {ID: "ft:gpt-4o:x"}, {ID: "gpt-5-chat-latest"}, {ID: "gpt-5.6", API: usage.Chat}, {ID: "mine", URL: "https://x.openai.azure.com/v1"},
		},
		`/v1/chat/completions "max_tokens"`: {{ID: "gpt-5.6", URL: local}, {ID: "gemini-3-flash", URL: local}},
	} {
		path, limit, _ := strings.Cut(want, " ")
		for _, m := range models {
			server := canned{body: `{"output":[],"choices":[{}]}`}
			if _, err := server.ask(t, m); err != nil || server.path != path || !strings.Contains(server.sent, limit) {
				t.Errorf("%+v sends %s to %s: %v", m, server.sent, server.path, err)
			}
		}
	}
}

func TestShapesOfResponses(t *testing.T) {
	for body, want := range map[string]string{
		// Reasoning that is not encrypted cannot go back, so no part is kept.
		`{"output":[{"type":"reasoning","id":"rs"},{"type":"function_call","id":"fc","call_id":"c","name":"f","arguments":"{}"}]}`: `"" [{c f {}}] [] <nil>`,
		`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`:                                           `"No."`,
		`{"status":"failed","output":[],"error":{"message":"it broke"}}`:                                                           "no output: it broke",
		`{"error":"not loaded"}`: "not loaded",
	} {
		reply, err := (&canned{body: body}).ask(t, usage.Model{ID: "m", URL: "http://127.0.0.1:9", API: usage.Responses})
		if got := fmt.Sprintf("%q %v %v %v", reply.Text, reply.Calls, reply.Parts, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

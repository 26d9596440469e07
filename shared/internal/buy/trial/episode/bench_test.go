package episode_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

const quote = `{"supplier":"A","lines":[{"offer":"tent","quantity":1},{"offer":"lantern","quantity":2}]}`

// BenchmarkCall times a whole call: the gate's checks, the journal and the world's own work.
func BenchmarkCall(b *testing.B) {
	setup := camping(b, verify.Stage{MaxCalls: 1 << 30})
	b.Run("direct", func(b *testing.B) {
		e := setup.Begin()
		for b.Loop() {
			if reply := e.Gate.Call(b.Context(), "get_quote", []byte(quote)); reply.Status != http.StatusOK {
				b.Fatal(string(reply.Body))
			}
		}
	})
	over := func(path, body string) func(*testing.B) {
		return func(b *testing.B) {
			server := buytest.Must(setup.Begin().Gate.Listen(b.Context()))
			defer server.Close()
			client := http.Client{Transport: &http.Transport{}}
			for b.Loop() {
				request := buytest.Must(http.NewRequestWithContext(b.Context(), http.MethodPost, server.URL+path, strings.NewReader(body)))
				request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
				response, err := client.Do(request)
				if err != nil {
					b.Fatal(err)
				}
				if reply := buytest.Must(io.ReadAll(response.Body)); response.Body.Close() != nil || !strings.Contains(string(reply), "149.00 USD") {
					b.Fatal(string(reply))
				}
			}
		}
	}
	b.Run("http", over("/tools/get_quote", quote))
	b.Run("mcp", over("/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_quote","arguments":`+quote+`}}`))
}

// BenchmarkFreshWorld opens and closes a world with its gate, and then also with its port.
func BenchmarkFreshWorld(b *testing.B) {
	setup := camping(b, lostReply)
	b.Run("world", func(b *testing.B) {
		for b.Loop() {
			setup.Begin().End(agent.Claim{})
		}
	})
	b.Run("listening", func(b *testing.B) {
		for b.Loop() {
			e := setup.Begin()
			if err := buytest.Must(e.Gate.Listen(b.Context())).Close(); err != nil {
				b.Fatal(err)
			}
			e.End(agent.Claim{})
		}
	})
}

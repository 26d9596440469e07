package ucp

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func TestCheckoutAtAServerOfMCPsOwnSDK(t *testing.T) {
	for _, options := range []mcp.StreamableHTTPOptions{{}, {JSONResponse: true}, {Stateless: true}} {
		p := newPeer(t, Newest, MCP)
		server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
		arguments := map[string]string{"create": "checkout meta", "get": "id meta", "update": "checkout id meta", "complete": "checkout id meta", "cancel": "id meta"}
		for operation := range arguments {
			tool := &mcp.Tool{Name: operation + "_checkout", InputSchema: map[string]any{"type": "object"}}
			server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{StructuredContent: map[string]string{"id": "c1", "status": operation}}, nil
			})
		}
		p.answer = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options).ServeHTTP
		for operation, want := range arguments {
			c, reply := p.do(t, operation)
			var call struct {
				Params struct {
					Given map[string]jsontext.Value `json:"arguments"`
				} `json:"params"`
			}
			decode([]byte(p.last().body), &call)
			given, key := call.Params.Given, p.last().Header.Get("Idempotency-Key")
			if c == nil || c.Status != operation || strings.Join(slices.Sorted(maps.Keys(given)), " ") != want ||
				strings.Contains(string(given["meta"]), `"idempotency-key":"`+key+`"`) == (operation == "get") || !strings.Contains(string(given["meta"]), `"ucp-agent":{"profile":"data:`) {
				t.Errorf("%+v: %s got %+v, %+v after %s", options, operation, c, reply, p.last().body)
			}
		}
		for session := range server.Sessions() {
			_ = session.Close()
		}
		// An ended session says nothing of the checkout, and the next call has a new one.
		_, first := p.do(t, "get")
		if c, second := p.do(t, "get"); c == nil || first.Answer == doc.No {
			t.Errorf("%+v: got %+v and then %+v", options, first, second)
		}
	}
}

// afterHello is a server that knows only tools/call.
func afterHello(p *peer, answer http.HandlerFunc) {
	p.answer = func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(p.last().body, `"initialize"`) {
			fmt.Fprint(w, `{"error": {"code": -32601}}`)
			return
		}
		answer(w, r)
	}
}

func TestWhatAnMCPAnswerMeans(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"result": {"structuredContent": {"checkout": ` + openCheckout + `}}}`, "c1"},
		{200, fmt.Sprintf(`{"result": {"content": [{"text": %q}]}}`, openCheckout), "c1"},
		{200, ": ping\r\n\r\ndata: {\"method\": \"notifications/progress\"}\r\n\r\ndata: {\"result\":\r\ndata: {\"structuredContent\": " + openCheckout + "}}\r\n\r\n", "c1"},
		{200, "data: {\"method\": \"notifications/progress\"}\n\n", "unknown"},
		{200, `{"result": {"isError": true, "structuredContent": {"messages": [{"type": "error", "code": "payment_failed"}]}}}`, fmt.Sprint("refused ", doc.Declined)},
		{200, `{"result": {"isError": true, "content": [{"text": "It broke"}]}}`, "unknown"},
		{200, `{"error": {"code": -32603, "message": "Internal error"}}`, "unknown"},
		{200, `{"error": {"code": -32000, "message": "Busy"}}`, "unknown"},
		{200, `{"error": {"code": -32000, "data": {"retry_after": 60}}}`, fmt.Sprint(doc.Slow, " 60")},
		{200, `{"error": {"code": -32602, "message": "Bad arguments"}}`, "refused rejected"},
		{200, `{"error": {"code": -32001, "data": {"code": "invalid_profile_url", "continue_url": "https://shop.example"}}}`, "refused needs_person https://shop.example"},
		{200, `{"error": {"code": -32000, "message": "Authentication required"}}`, "refused needs_person SHOP"},
		{200, `{"error": {"code": -32000, "message": "401 Unauthorized"}}`, "refused needs_person SHOP"},
		{200, `{"error": {"code": -32603, "message": "Authentication service timed out"}}`, "unknown"},
		{200, `{"result": {"isError": true, "content": [{"text": "The bank's authentication timed out"}]}}`, "unknown"},
		{200, `{"error": {"code": -32000, "message": "Authentication of the card failed", "data": {"code": "payment_failed"}}}`, fmt.Sprint("refused ", doc.Declined)},
		{409, `{"error": {"code": -32000}}`, fmt.Sprint("refused ", doc.KeyReused)},
		{404, "", "unknown"},
	} {
		p := newPeer(t, Current, MCP)
		afterHello(p, answering(c.status, c.body))
		checkout, r := p.do(t, "complete")
		got := strings.Join(strings.Fields(strings.TrimSuffix(fmt.Sprintln(r.Answer, r.Reason, r.Link, r.Wait), " 0\n")), " ")
		if checkout != nil {
			got = checkout.ID
		}
		if got != strings.Replace(c.want, "SHOP", p.url, 1) {
			t.Errorf("%d %s gives %q, want %q", c.status, c.body, got, c.want)
		}
	}
}

func TestAStreamThatStaysOpenIsNotWaitedFor(t *testing.T) {
	p := newPeer(t, Current, MCP)
	afterHello(p, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "data: {\"result\": {\"structuredContent\": %s}}\n\n", openCheckout)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if c, r := p.do(t, "get"); c == nil {
		t.Errorf("got %+v", r)
	}
}

func TestALostPaymentOverMCPIsSentOnceAndRepeatsItsBytes(t *testing.T) {
	p := newPeer(t, Current, MCP)
	afterHello(p, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, r := p.do(t, "complete")
	sent, first := len(p.all()), p.last().body
	p.client.shops = nil
	if p.do(t, "complete"); r.Answer != doc.Unknown || sent != 2 || p.last().body != first {
		t.Errorf("got %+v after %d requests, with %s and then %s", r, sent, first, p.last().body)
	}
}

func TestTheFirstReleaseCallsMethodsOfItsOwn(t *testing.T) {
	p := newPeer(t, Older, MCP)
	p.answer = answering(http.StatusOK, `{"result": `+openCheckout+`}`)
	for operation, want := range map[string]string{"create": `"line_items":[`, "complete": `"payment":{"instruments":[{"id":"i"`} {
		c, _ := p.do(t, operation)
		for _, part := range []string{want, `"method":"` + operation + `_checkout"`, `"_meta":{"ucp":{"profile":"data:`, `"idempotency_key":"`} {
			if c == nil || !strings.Contains(p.last().body, part) {
				t.Errorf("%s lacks %s", p.last().body, part)
			}
		}
	}
}

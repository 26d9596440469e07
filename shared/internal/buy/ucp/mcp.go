package ucp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"golang.org/x/net/http/httpguts"
)

// This file is UCP's binding to MCP over streamable HTTP. It makes each answer look as it would over REST.
// MCP's own client is not used, since it would decide for itself when to send a request again.

const (
	sessionHeader = "Mcp-Session-Id"
	mcpVersion    = "2025-06-18"
)

// A session is what an MCP server and the agent have agreed on. A server that keeps no state gives no id.
type session struct {
	begun       bool
	id, version string
}

func (s session) addTo(header http.Header) {
	if s.id != "" {
		header.Set(sessionHeader, s.id)
	}
	if s.version != "" && httpguts.ValidHeaderFieldValue(s.version) {
		header.Set("MCP-Protocol-Version", s.version)
	}
}

// rpc returns the request for a JSON-RPC call. Its id follows from its key, so that a call which is repeated has the same bytes.
func (ch *channel) rpc(method, key string, params map[string]any) (request, error) {
	message := map[string]any{"jsonrpc": "2.0", "method": method, "params": params}
	if !strings.HasPrefix(method, "notifications/") {
		message["id"] = crc32.ChecksumIEEE([]byte(cmp.Or(key, uuid.NewString())))>>2 + 1
	}
	body, err := json.Marshal(message, json.Deterministic(true), lenient)
	return request{method: http.MethodPost, address: ch.endpoint.String(), key: key, body: body, rpc: true}, err
}

// begin opens a session, if the merchant has them. UCP's own examples call tools with none,
// so a refusal stops nothing. It returns a response only if the merchant gave no answer.
func (ch *channel) begin(ctx context.Context) *response {
	if ch.session.begun || ch.profile.older {
		return nil
	}
	hello, err := ch.rpc("initialize", "", map[string]any{
		"protocolVersion": mcpVersion, "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "Rehearsal", "version": "1"},
	})
	if err != nil {
		return &unencodable
	}
	r := ch.send(ctx, hello)
	if r.err != nil || r.status == http.StatusTooManyRequests || r.status == http.StatusUnauthorized || r.status > http.StatusNotImplemented {
		return &r
	}
	var agreed struct {
		Version string `json:"protocolVersion"`
	}
	ch.session.begun = true
	if r.status != http.StatusOK || !decode(r.body, &agreed) || agreed.Version == "" {
		return nil
	}
	ch.session.id, ch.session.version = r.session, agreed.Version
	if ready, err := ch.rpc("notifications/initialized", "", map[string]any{}); err == nil {
		ch.send(ctx, ready) // It has no answer. A server that missed it refuses the next call.
	}
	return nil
}

func (ch *channel) tool(name, key string, arguments map[string]any) (request, error) {
	meta := map[string]any{"ucp-agent": map[string]string{"profile": ch.agent}}
	if key != "" {
		meta["idempotency-key"] = key
	}
	arguments["meta"] = meta
	return ch.rpc("tools/call", key, map[string]any{"name": name, "arguments": arguments})
}

// overMCP returns the call that stands for a request of the REST binding.
func (ch *channel) overMCP(method, id, action, key string, body *Checkout) (request, error) {
	verb := cmp.Or(strings.TrimPrefix(action, "/"), map[string]string{http.MethodPost: "create", http.MethodGet: "get", http.MethodPut: "update"}[method])
	arguments := map[string]any{}
	if id != "" {
		arguments["id"] = id
	}
	if verb == "get" || verb == "cancel" {
		body = nil
	}
	if ch.profile.older {
		return ch.olderCall(verb+"_checkout", key, arguments, body)
	}
	if body != nil {
		arguments["checkout"] = body
	}
	if verb == "complete" && ch.profile.ofJanuary() {
		arguments["idempotency_key"] = key
	}
	return ch.tool(verb+"_checkout", key, arguments)
}

// olderCall is for [Older], in which each operation is a method of its own, with the checkout's members as its parameters.
func (ch *channel) olderCall(name, key string, params map[string]any, body *Checkout) (request, error) {
	if body != nil {
		data, err := json.Marshal(body, lenient)
		var members map[string]jsontext.Value
		if err != nil || !decode(data, &members) {
			return request{}, errors.New("the checkout is not JSON")
		}
		for member, value := range members {
			params[member] = value
		}
	}
	if body != nil && body.PaymentData != nil {
		delete(params, "payment_data")
		params["payment"] = map[string]any{"instruments": []*Instrument{body.PaymentData}, "selected_instrument_id": body.PaymentData.ID}
	}
	if key != "" {
		params["idempotency_key"] = key
	}
	params["_meta"] = map[string]any{"ucp": map[string]string{"profile": ch.agent}}
	return ch.rpc(name, key, params)
}

// An rpcAnswer is a JSON-RPC response. A server's own requests and notifications have neither member.
type rpcAnswer struct {
	Result jsontext.Value `json:"result"`
	Error  *rpcError      `json:"error"`
}

type rpcError struct {
	Code    int            `json:"code"`
	Message string         `json:"message"`
	Data    jsontext.Value `json:"data"`
}

// readAnswer returns a body that is JSON, or else the first response in a stream of events. It does not wait for the stream to end.
func readAnswer(body io.Reader) ([]byte, error) {
	lines := bufio.NewReader(body)
	var event []byte
	for first := true; ; {
		line, err := lines.ReadBytes('\n')
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return nil, err
		}
		text := bytes.TrimSpace(line)
		if first && bytes.HasPrefix(text, []byte("{")) {
			return io.ReadAll(io.MultiReader(bytes.NewReader(line), lines))
		}
		first = first && len(text) == 0
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			event = append(event, data...)
		}
		if len(text) > 0 && !ended {
			continue
		}
		if answer := (rpcAnswer{}); decode(event, &answer) && (answer.Result != nil || answer.Error != nil) {
			return event, nil
		}
		event = nil
		if ended {
			return nil, nil
		}
	}
}

// unwrap turns an MCP server's answer into the one that it would have given over REST.
func (ch *channel) unwrap(r response) response {
	var answer rpcAnswer
	decode(r.body, &answer)
	switch {
	case r.status == http.StatusNotFound && ch.session.id != "" && readFailure(answer.data()).code() == "":
		ch.session = session{}
		return response{cause: "it has ended the MCP session"}
	case answer.Error != nil:
		return answer.Error.toResponse(r)
	case r.status == http.StatusNotFound || r.status == http.StatusGone:
		return response{cause: "its MCP endpoint is not there"} // This says nothing of any checkout.
	case r.status/100 != 2:
		return r
	}
	var result struct {
		Structured jsontext.Value `json:"structuredContent"`
		IsError    bool           `json:"isError"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	decode(answer.Result, &result)
	r.body = answer.Result
	switch {
	case result.Structured.Kind() == '{':
		r.body = result.Structured
	case len(result.Content) > 0:
		r.body = []byte(result.Content[0].Text)
	}
	var wrapped struct {
		Checkout jsontext.Value `json:"checkout"`
	}
	if decode(r.body, &wrapped) && wrapped.Checkout.Kind() == '{' {
		r.body = wrapped.Checkout
	}
	if result.IsError && len(readFailure(r.body).Messages) == 0 {
		failed := rpcError{Data: r.body}
		if jsontext.Value(r.body).Kind() != '{' {
			failed = rpcError{Message: string(r.body)}
		}
		return failed.toResponse(r)
	}
	return r
}

func (a rpcAnswer) data() []byte {
	if a.Error == nil {
		return nil
	}
	return a.Error.Data
}

// internalError is JSON-RPC's code for a fault at any point in a call.
const internalError = -32603

// JSON-RPC's codes for a call that was not understood, and UCP's for an agent's profile that was not.
var notActedOn = map[int]bool{-32700: true, -32600: true, -32601: true, -32602: true, -32001: true}

var (
	// aboutSignIn looks only at how an error starts, since one about a card or a bank may have the same words further on.
	aboutSignIn = regexp.MustCompile(`(?i)^\W*(?:\w+\W+)?(?:unauthori[sz]ed|unauthenticated)|^\W*authentication`)
	aboutKey    = regexp.MustCompile(`(?i)idempoten`)
)

// toResponse turns a JSON-RPC error into the REST response that means the same. An HTTP error status decides first. Under
// a 200, an error counts as a refusal only if it says so, since the same codes are used for faults after a payment was taken.
func (e *rpcError) toResponse(r response) response {
	f := readFailure(e.Data)
	f.Content = cmp.Or(f.Content, e.Message)
	r.wait = max(r.wait, int64(min(f.RetryAfter, math.MaxInt32)))
	_, isReason := reasons[f.code()]
	switch said := f.Code + " " + e.Message; {
	case r.status/100 != 2:
	case f.RetryAfter > 0:
		r.status = http.StatusTooManyRequests
	case aboutKey.MatchString(said):
		r.status = http.StatusConflict
	case !isReason && e.Code != internalError && (aboutSignIn.MatchString(f.Code) || aboutSignIn.MatchString(e.Message)) || f.code() == "signature_missing":
		r.status = http.StatusUnauthorized
	case notActedOn[e.Code] || isReason || len(f.Errors) > 0 || strings.HasPrefix(f.code(), codePrefix):
		r.status = http.StatusBadRequest
	default:
		r.status = http.StatusInternalServerError
	}
	r.body, _ = json.Marshal(f, lenient) // It was read from JSON.
	return r
}

package sandbox

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The codes of JSON-RPC errors.
const (
	rpcProtocol  = -32000
	rpcDiscovery = -32001
	rpcInvalid   = -32600
	rpcNoMethod  = -32601
	rpcBadParams = -32602
)

type rpcRequest struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Method  string         `json:"method"`
	Params  struct {
		Name      string `json:"name"`
		Arguments struct {
			Meta struct {
				Agent *struct {
					Profile string `json:"profile"`
				} `json:"ucp-agent"`
				Key string `json:"idempotency-key"`
			} `json:"meta"`
			ID       string         `json:"id"`
			Checkout jsontext.Value `json:"checkout"`
			Catalog  jsontext.Value `json:"catalog"`
		} `json:"arguments"`
	} `json:"params"`
}

func (r *rpcRequest) result(result object) answer {
	return answer{http.StatusOK, object{"jsonrpc": "2.0", "id": r.ID, "result": result}}
}

func (r *rpcRequest) failure(status, code int, sentence string, data object) answer {
	failed := object{"code": code, "message": sentence}
	if data != nil {
		failed["data"] = data
	}
	return answer{status, object{"jsonrpc": "2.0", "id": r.ID, "error": failed}}
}

// overMCP is a server for MCP's streamable HTTP that keeps no session.
func (v *visit) overMCP() answer {
	var r rpcRequest
	if json.Unmarshal(v.data, &r) != nil || r.Version != "2.0" {
		return new(rpcRequest).failure(http.StatusBadRequest, rpcInvalid, "The body is not a JSON-RPC request.", nil)
	}
	switch accept := v.request.Header.Get("Accept"); {
	case !strings.Contains(accept, "application/json") || !strings.Contains(accept, "text/event-stream"):
		return r.failure(http.StatusNotAcceptable, rpcInvalid, "Accept must list application/json and text/event-stream.", nil)
	case r.ID == nil: // It is a notification.
		return answer{status: http.StatusAccepted}
	case r.Method == "initialize":
		return r.result(object{"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "sandbox", "version": v.options.Release}})
	case r.Method == "ping":
		return r.result(object{})
	case r.Method == "tools/list":
		var tools []object
		for _, op := range v.operations() {
			tools = append(tools, object{"name": op.tool, "inputSchema": object{"type": "object", "required": []string{"meta"}}})
		}
		return r.result(object{"tools": tools})
	case r.Method == "tools/call":
		return v.callTool(&r)
	}
	return r.failure(http.StatusOK, rpcNoMethod, "There is no such method.", nil)
}

func (v *visit) callTool(r *rpcRequest) answer {
	operations, given := v.operations(), r.Params.Arguments
	i := slices.IndexFunc(operations, func(op operation) bool { return op.tool == r.Params.Name })
	var inner struct {
		ID *string `json:"id"`
	}
	switch {
	case i < 0:
		return r.failure(http.StatusOK, rpcBadParams, "There is no such tool.", nil)
	case given.Meta.Agent == nil:
		return r.failure(http.StatusOK, rpcBadParams, "meta needs ucp-agent.", nil)
	case given.Meta.Key == "" && (r.Params.Name == completeTool || r.Params.Name == cancelTool):
		return r.failure(http.StatusOK, rpcBadParams, "meta needs idempotency-key.", nil)
	case json.Unmarshal(given.Checkout, &inner) == nil && inner.ID != nil:
		return r.failure(http.StatusOK, rpcBadParams, "The id belongs beside the checkout, and not in it.", nil)
	}
	c := call{operation: operations[i], id: given.ID, key: given.Meta.Key, agent: given.Meta.Agent.Profile, payload: given.Checkout}
	if c.tool == searchTool {
		c.payload = given.Catalog
	}
	return r.wrap(v.answer(c))
}

// wrap puts what REST would answer in JSON-RPC. A business outcome is a result, and a protocol error keeps its status.
func (r *rpcRequest) wrap(a answer) answer {
	switch {
	case a.status == 0:
		return a
	case a.status < http.StatusBadRequest:
		return r.result(object{"structuredContent": a.body, "content": []object{{"type": "text", "text": string(encode(a.body))}}})
	}
	problem, _ := a.body.(object)
	sentence, _ := problem["content"].(string)
	code := rpcProtocol
	switch problem["code"] {
	case "invalid_profile_url", "profile_unreachable", "profile_malformed", "version_unsupported":
		code = rpcDiscovery
	case "digest_mismatch":
		code = rpcInvalid
	}
	return r.failure(a.status, code, cmp.Or(sentence, http.StatusText(a.status)), problem)
}

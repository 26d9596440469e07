package gate

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rehearsal/rehearsal/shared/internal/core/tool/toolmcp"
)

// A Server is a gate on a loopback port of its own.
type Server struct {
	// URL is secret: without its path, nothing can be called.
	URL string

	gate    *Gate
	address string
	secret  string
	http    *http.Server
	mcp     func() http.Handler
	stop    context.CancelFunc
}

// Listen starts to serve g. The server stops with ctx, or when it is closed.
func (g *Gate) Listen(ctx context.Context) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open the gate: %w", err)
	}
	s := &Server{gate: g, address: listener.Addr().String(), secret: rand.Text(), mcp: sync.OnceValue(g.mcpHandler)}
	s.URL = "http://" + s.address + "/" + s.secret
	ctx, s.stop = context.WithCancel(ctx)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go func() { _ = s.http.Serve(listener) }() // It returns only when closed.
	return s, nil
}

// Close drops every connection.
func (s *Server) Close() error {
	s.stop()
	return s.http.Close()
}

// ProxyEnviron returns the variables that send all of a program's other HTTP traffic through the gate. Some
// clients ignore a port in NO_PROXY, so the server also accepts proxied requests addressed to itself.
func (s *Server) ProxyEnviron() []string {
	env := []string{"NO_PROXY=" + s.address, "no_proxy=" + s.address, "NODE_USE_ENV_PROXY=1"}
	for _, name := range [...]string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		env = append(env, name+"=http://"+s.address, strings.ToLower(name)+"=http://"+s.address)
	}
	return env
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || r.URL.IsAbs() && r.URL.Host != s.address {
		s.proxy(w, r)
		return
	}
	secret, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	path = strings.Trim(path, "/")
	name, isCall := strings.CutPrefix(path, "tools/")
	switch {
	case subtle.ConstantTimeCompare([]byte(secret), []byte(s.secret)) != 1:
		write(w, (&Failure{Status: http.StatusNotFound, Code: "not_found", Message: "There is nothing here.", Remedy: "Add paths to the whole of the address that you were given."}).reply())
	case path == "mcp":
		s.mcp().ServeHTTP(w, r)
	case path == "tools" && r.Method == http.MethodGet:
		write(w, s.gate.list())
	case isCall && r.Method == http.MethodPost:
		if arguments, err := io.ReadAll(io.LimitReader(r.Body, maxArguments+1)); err == nil {
			write(w, s.gate.Call(r.Context(), name, arguments))
		}
	default:
		failure := Failure{Status: http.StatusNotFound, Code: "not_found", Message: "The gate has no such operation.", Remedy: "Use GET /tools, POST /tools/NAME, or MCP at /mcp."}
		if isCall || path == "tools" {
			failure.Status, failure.Code = http.StatusMethodNotAllowed, "wrong_method"
		}
		write(w, failure.reply())
	}
}

func write(w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(reply.Body)+1))
	if reply.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.FormatInt(reply.RetryAfter, 10))
	}
	w.WriteHeader(reply.Status)
	_, _ = w.Write(append(reply.Body, '\n')) // An agent that has gone loses only its answer.
}

func (g *Gate) list() Reply {
	type listed struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Schema      jsontext.Value `json:"input_schema"`
		ReadOnly    bool           `json:"read_only"`
	}
	var all []listed
	for _, t := range Offer(g.config.Tools, g.config.Role) {
		all = append(all, listed{t.Name, t.Description, t.Schema, t.ReadOnly})
	}
	body, _ := json.Marshal(all) // The schemas were encoded before.
	return Reply{Status: http.StatusOK, Body: body}
}

func (g *Gate) mcpHandler() http.Handler {
	about := toolmcp.About{Name: "rehearsal-gate", Version: "1", Instructions: g.config.Instructions}
	server := toolmcp.NewServer(about, Offer(g.config.Tools, g.config.Role))
	// Calls are taken before the SDK looks the tool up, so that those it would refuse are recorded too.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, ok := request.(*mcp.CallToolRequest)
			if !ok || call.Params == nil {
				return next(ctx, method, request)
			}
			reply := g.Call(ctx, call.Params.Name, call.Params.Arguments)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(reply.Body)}}, IsError: reply.Status != http.StatusOK}, nil
		}
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

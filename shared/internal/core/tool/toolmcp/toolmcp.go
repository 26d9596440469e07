// Package toolmcp serves tools over the Model Context Protocol.
package toolmcp

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

// About is what a server says of itself.
type About struct {
	Name, Version string
	// Instructions tell an assistant how the tools fit together.
	Instructions string
	// Log receives failures, whose causes callers are not told. It may be nil.
	Log *slog.Logger
}

// NewServer returns a server of the tools, to be run on any of the SDK's
// transports. A refusal is a result marked as an error, which a model can read.
func NewServer(about About, tools tool.Set) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: about.Name, Version: about.Version}, &mcp.ServerOptions{
		Instructions: about.Instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // The list never changes.
	})
	for _, t := range tools {
		described := &mcp.Tool{
			Name: t.Name, Description: t.Description, InputSchema: json.RawMessage(t.Schema),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly},
		}
		server.AddTool(described, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := callRecovering(ctx, t, call.Params.Arguments)
			if err != nil {
				if refusal.As(err) == nil && about.Log != nil {
					about.Log.ErrorContext(ctx, "tool failed", "tool", t.Name, "error", err)
				}
				result = tool.Explain(err)
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(result)}}, IsError: err != nil}, nil
		})
	}
	return server
}

// callRecovering makes a panic one call's failure. The SDK calls a tool on a goroutine
// of its own, where a panic would end the whole server.
func callRecovering(ctx context.Context, t tool.Tool, arguments []byte) (result []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
	}()
	return t.Call(ctx, arguments)
}

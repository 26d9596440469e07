package cli

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/mcp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) mcpCommand() *cobra.Command {
	var files string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve an assistant over MCP, on standard input and output", Args: cobra.NoArgs,
		Long: "Serve an assistant over the Model Context Protocol, on standard input and output.\n" +
			"It can add catalogs, rehearse and read reports. It cannot accept, approve or apply.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			tools := &mcp.Session{Version: a.version, Log: slog.New(slog.NewTextHandler(a.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))}
			if files != "" {
				root, err := os.OpenRoot(files)
				if err != nil {
					return refusal.Invalid("--files cannot be opened: %v.", err).Then("Name a folder of catalogs.")
				}
				defer root.Close()
				tools.Files = root.FS()
			}
			return a.serveMCP(cmd.Context(), tools)
		},
	}
	cmd.Flags().StringVar(&files, "files", "", "let the assistant add catalogs from this `folder` by their paths")
	return cmd
}

func (a *app) serveMCP(ctx context.Context, tools *mcp.Session) error {
	if !a.Local {
		server, err := a.OpenServer()
		if err != nil {
			return err
		}
		if server != nil {
			tools.Backend, tools.Site = server, func() (string, error) { return server.Server(), nil }
			return errors.Join(tools.Serve(ctx, a.Stdin, a.Stdout), server.Close())
		}
	}
	return a.WithHome(home.Options{Serving: true, Log: tools.Log}, func(h *home.Home) error {
		page := &http.Server{ReadHeaderTimeout: 10 * time.Second}
		tools.Backend, tools.Who = h, a.Who
		// Tools reply with links to the page, so it is served from when the first link is needed.
		tools.Site = sync.OnceValues(func() (string, error) {
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
			if err != nil {
				return "", err
			}
			page.Handler = a.handler(h, auth.Settings{}, tools.Log)
			go func() { _ = page.Serve(listener) }() // It ends when the page is closed.
			return "http://" + listener.Addr().String(), nil
		})
		return errors.Join(tools.Serve(ctx, a.Stdin, a.Stdout), page.Close())
	})
}

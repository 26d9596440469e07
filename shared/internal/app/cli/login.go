package cli

import (
	"io"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
)

func init() {
	// A browser's own output must not get mixed into that of --json.
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
}

func (a *app) loginCommand() *cobra.Command {
	var noBrowser bool
	cmd := &cobra.Command{
		Use: "login URL", Short: "Sign in to a server, and use it from now on", Args: cobra.ExactArgs(1),
		Long: "Sign in to a server through your browser. Commands then use that server, until\n" +
			"\"rehearsal logout\". Give a command --local to use this machine's own runs instead.",
		Example: "  rehearsal login https://rehearsal.example.com",
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.DataDir()
			if err != nil {
				return err
			}
			server, err := remote.New(dir, args[0])
			if err != nil {
				return err
			}
			defer server.Close()
			who, err := server.Login(cmd.Context(), deploy.LoginCallbacks(), func(address string) {
				a.Err.Line("Sign in at this address, in a browser on this machine:")
				a.Err.Line("  %s", address)
				if !noBrowser {
					// This may block until the browser closes. If it fails, the user has the printed address.
					go func() { _ = browser.OpenURL(address) }()
				}
			})
			if err != nil {
				return err
			}
			return a.Print(map[string]any{"server": server.Server(), "user": who}, func() {
				a.Out.Line("You are %s at %s. Commands use that server until \"rehearsal logout\".", who.Name, server.Server())
				if who.WhyNoRole != "" {
					a.Out.Line("You have no role there yet. %s", who.WhyNoRole)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address at which to sign in")
	return cmd
}

package cli

import (
	"io"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
)

func init() {
	// What a browser prints would spoil --json.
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
			dir, err := a.dataDir()
			if err != nil {
				return err
			}
			server, err := remote.New(dir, args[0])
			if err != nil {
				return err
			}
			defer server.Close()
			who, err := server.Login(cmd.Context(), deploy.LoginCallbacks(), func(address string) {
				out := newPrinter(a.Stderr)
				out.line("Sign in at this address, in a browser on this machine:")
				out.line("  %s", address)
				if !noBrowser {
					// Some openers wait for the browser to close, and if one fails the address is above.
					go func() { _ = browser.OpenURL(address) }()
				}
			})
			if err != nil {
				return err
			}
			return a.print(map[string]any{"server": server.Server(), "user": who}, func(out *printer) {
				out.line("You are %s at %s. Commands use that server until \"rehearsal logout\".", who.Name, server.Server())
				if who.WhyNoRole != "" {
					out.line("You have no role there yet. %s", who.WhyNoRole)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address at which to sign in")
	return cmd
}

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Forget the server and its tokens, and work on this machine again", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := a.dataDir()
			if err != nil {
				return err
			}
			was, err := remote.Logout(dir)
			if err != nil {
				return err
			}
			return a.print(map[string]bool{"logged_out": was}, func(out *printer) {
				if was {
					out.line("You are logged out. Commands work on this machine again.")
				} else {
					out.line("You were not logged in.")
				}
			})
		},
	}
}

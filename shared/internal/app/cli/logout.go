package cli

import (
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
)

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Forget the server and its tokens, and work on this machine again", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := a.DataDir()
			if err != nil {
				return err
			}
			was, err := remote.Logout(dir)
			if err != nil {
				return err
			}
			return a.Print(map[string]bool{"logged_out": was}, func() {
				if was {
					a.Out.Line("You are logged out. Commands work on this machine again.")
				} else {
					a.Out.Line("You were not logged in.")
				}
			})
		},
	}
}

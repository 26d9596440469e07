// Package trial holds the commands that test a buying agent.
package trial

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
)

type app struct{ *session.Session }

// Commands returns this package's commands. Each is in the file of its name.
func Commands(s *session.Session) []*cobra.Command {
	a := &app{s}
	return []*cobra.Command{a.episodesCommand(), a.initCommand(), a.testCommand()}
}

// local returns the RunE of a command that uses this machine's data folder, even after login.
func (a *app) local(do func(ctx context.Context, h *home.Home, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return a.WithHome(home.Options{}, func(h *home.Home) error { return do(cmd.Context(), h, args) })
	}
}

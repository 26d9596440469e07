// Package catalogs holds the commands that show catalogs, say what their columns mean, and match their offers to a request's items.
package catalogs

import (
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
)

type app struct{ *session.Session }

// Commands returns this package's commands. Each is in the file of its name.
func Commands(s *session.Session) []*cobra.Command {
	a := &app{s}
	return []*cobra.Command{a.catalogCommand(), a.columnsCommand(), a.matchCommand(), a.matchesCommand()}
}

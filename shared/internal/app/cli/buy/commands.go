// Package buy holds the commands that rehearse, accept and buy a purchase.
package buy

import (
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
)

type app struct{ *session.Session }

// Commands returns this package's commands. Each is in the file of its name.
func Commands(s *session.Session) []*cobra.Command {
	a := &app{s}
	return []*cobra.Command{
		a.acceptCommand(), a.againCommand(), a.applyCommand(), a.askCommand(), a.briefCommand(), a.compareCommand(), a.demoCommand(), a.draftCommand(),
		a.giveUpCommand(), a.ordersCommand(), a.receiptsCommand(), a.runCommand(), a.sandboxCommand(), a.settleCommand(), a.showCommand(), a.ucpProfileCommand(),
	}
}

package cli

import "github.com/spf13/cobra"

type orderBackend any

func (a *app) orderCommands() []*cobra.Command { return nil }

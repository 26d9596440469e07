package cli

import "github.com/spf13/cobra"

type matchBackend any

func (a *app) matchCommands() []*cobra.Command { return nil }

package cli

import "github.com/spf13/cobra"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.Print(map[string]string{"version": a.version}, func() { a.Out.Line("rehearsal %s", a.version) })
		},
	}
}

package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) keyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "key", Short: "Print the public key that signs briefs, for verify --key", Args: cobra.NoArgs,
		RunE: a.Connected(func(ctx context.Context, _ []string) error {
			key, err := a.Backend.PublicKey(ctx)
			if err != nil {
				return err
			}
			if a.JSON {
				return a.PrintJSON(map[string]string{"pem": string(key.PEM()), "fingerprint": key.Fingerprint()})
			}
			_, err = a.Stdout.Write(key.PEM())
			return err
		}),
	}
}

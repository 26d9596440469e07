package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type recovery struct {
	NewRecords bool `json:"new_records"`
	// NewKey is the fingerprint of the key that was made, if one was.
	NewKey string `json:"new_key,omitzero"`
}

func (a *app) recoverCommand() *cobra.Command {
	var records, key bool
	cmd := &cobra.Command{
		Use: "recover", Short: "Go on in a data folder that has lost its records or its signing key", Args: cobra.NoArgs,
		Long: "Accept a loss that no backup can mend. This works on this machine's data folder, deletes\n" +
			"nothing, and leaves alone a folder that has lost nothing.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !records && !key {
				return refusal.Invalid("No loss is named.").Then("Give --new-records or --new-key, or both.")
			}
			done, err := a.recoverFolder(cmd.Context(), records, key)
			if err != nil {
				return err
			}
			return a.Print(done, func() { a.printRecovery(done, records, key) })
		},
	}
	cmd.Flags().BoolVar(&records, "new-records", false, "start with no records, and so with no memory of what was approved or bought")
	cmd.Flags().BoolVar(&key, "new-key", false, "make a new signing key")
	return cmd
}

func (a *app) recoverFolder(ctx context.Context, records, key bool) (done recovery, err error) {
	dir, err := a.DataDir()
	if err == nil && records {
		done.NewRecords, err = home.NewRecords(ctx, dir, time.Now())
	}
	if err != nil || !key {
		return done, err
	}
	h, err := home.Open(dir, home.Options{})
	if err != nil {
		return done, err
	}
	made, err := h.NewKey(ctx)
	if made != nil {
		done.NewKey = made.Fingerprint()
	}
	return done, errors.Join(err, h.Close())
}

func (a *app) printRecovery(done recovery, records, key bool) {
	switch {
	case done.NewRecords:
		a.Out.Line("The folder has new, empty records. Its evidence is still on disk, but earlier runs are not listed.")
		a.Out.Strong("Rehearsal no longer knows what was bought. Check with your suppliers before you order any of it again.")
	case records:
		a.Out.Line("The records are not lost, so they were left as they are.")
	}
	switch {
	case done.NewKey != "":
		a.Out.Line("The new signing key is %s. Earlier briefs still verify with the old public key, which each of them carries.", done.NewKey)
		a.Out.Line("Those that have not been applied must be rehearsed and accepted again. To hand out the new key: %s", a.Command("key"))
	case key:
		a.Out.Line("No signing key is lost, so none was made.")
	}
}

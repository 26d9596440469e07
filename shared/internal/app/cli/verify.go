package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

func (a *app) verifyCommand() *cobra.Command {
	var keyPath string
	cmd := &cobra.Command{
		Use: "verify PATH", Short: "Check a bundle or a brief, with no store and no network", Args: cobra.ExactArgs(1),
		Long: "Check a bundle (a folder or a zip) or a brief (JSON or HTML), and say what was not checked.\n" +
			"The exit status is 1 if anything is wrong. A brief that has expired still verifies.",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			options := audit.Options{Now: time.Now()}
			if keyPath != "" {
				if options.Key, err = readKey(keyPath); err != nil {
					return err
				}
			}
			v, err := verifyPath(args[0], options)
			if err != nil {
				return err
			}
			if err := a.print(v, func(out *printer) { printVerification(out, args[0], v) }); err != nil || v.OK {
				return err
			}
			return errNo
		},
	}
	cmd.Flags().StringVar(&keyPath, "key", "", "require this signer: a PEM `file`, as \"rehearsal key\" prints")
	return cmd
}

func readKey(path string) (sign.PublicKey, error) {
	data, _, err := service.ReadFile(path, path)
	if err != nil {
		return nil, err
	}
	key, err := sign.ParsePEM(data)
	if err != nil {
		return nil, refusal.New(refusal.InvalidInput, "%s is not a P-256 public key: %v.", path, err).Then("Ask the signer for what \"rehearsal key\" prints.")
	}
	return key, nil
}

func verifyPath(path string, options audit.Options) (audit.Verification, error) {
	file, err := os.Open(path)
	if err != nil {
		return audit.Verification{}, refusal.New(refusal.InvalidInput, "%s cannot be opened: %v.", path, errors.Unwrap(err)).
			Then("Give a bundle's folder or zip, or a brief as JSON or HTML.")
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return audit.Verification{}, err
	case info.IsDir():
		return audit.Bundle(os.DirFS(path), options)
	case info.Mode().IsRegular():
		return audit.File(filepath.Base(path), file, info.Size(), options)
	}
	piped, err := io.ReadAll(io.LimitReader(file, 256<<20))
	if err != nil {
		return audit.Verification{}, err
	}
	return audit.File(filepath.Base(path), bytes.NewReader(piped), int64(len(piped)), options)
}

func printVerification(out *printer, path string, v audit.Verification) {
	if !v.OK {
		out.styled(bad.Bold(true), "%s FAILS verification.", path)
		for _, p := range v.Problems {
			out.line("  %s", p)
		}
		out.line("Do not rely on it. Ask for a fresh copy, or rehearse again.")
		return
	}
	out.styled(good.Bold(true), "%s is verified: a %s of run %s.", path, v.Kind, v.Run)
	if len(v.Reworded) > 0 {
		out.styled(strong, "Its facts hold, but the wording of %s is not this release's, and could say anything. See \"Not checked\".", doc.Several(v.Reworded, "file"))
	}
	what := "report"
	if v.Signer != "" {
		what = "brief"
		out.line("%s accepted plan %s at %s.", v.AcceptedBy, v.Plan, stamp(v.AcceptedAt))
		out.line("It is signed by key %s.", v.Signer)
	}
	switch {
	case v.Purchase != "":
		out.line("It was applied. %s", v.Purchase)
	case v.Expired:
		out.styled(bad, "The %s expired at %s: it is a true record, and its offers may no longer hold.", what, stamp(v.ExpiresAt))
	default:
		out.line("The %s is valid until %s.", what, stamp(v.ExpiresAt))
	}
	out.section("Checked", v.Checked)
	out.section("Not checked", v.NotChecked)
}

func (a *app) keyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "key", Short: "Print the public key that signs briefs, for verify --key", Args: cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c client, _ []string) error {
			key, err := c.PublicKey(ctx)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]string{"pem": string(key.PEM()), "fingerprint": key.Fingerprint()})
			}
			_, err = a.Stdout.Write(key.PEM())
			return err
		}),
	}
}

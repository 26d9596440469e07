package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) verifyCommand() *cobra.Command {
	var keyPath string
	var online bool
	cmd := &cobra.Command{
		Use: "verify PATH", Short: "Check a bundle or a brief, with no need of a store or a network", Args: cobra.ExactArgs(1),
		Long: "Check a bundle (a folder or a zip) or a brief (JSON or HTML), and say what was not checked.\n" +
			"The exit status is 1 if anything is wrong, or if the brief is marked as revoked or was revoked in this\n" +
			"data folder. A brief that has expired still verifies, and so does a bundle that nobody has signed.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options := audit.Options{Now: time.Now()}
			if options.Register, err = a.revocations(cmd.Context(), online); err != nil {
				return err
			}
			if keyPath != "" {
				if options.Key, err = readKey(keyPath); err != nil {
					return err
				}
			}
			v, err := verifyPath(args[0], options)
			if err != nil {
				return err
			}
			return a.Answer(v.OK, v, func() { a.printVerification(args[0], v) })
		},
	}
	cmd.Flags().StringVar(&keyPath, "key", "", "require this signer: a PEM `file`, as \"rehearsal key\" prints")
	cmd.Flags().BoolVar(&online, "online", false, "ask the server that you have logged in to whether the brief has been revoked")
	return cmd
}

// revocations returns where to look up whether a brief was revoked: the server if online, or else the data folder, if there is one.
func (a *app) revocations(ctx context.Context, online bool) (*audit.Register, error) {
	if online {
		return a.serverRevocations(ctx)
	}
	dir, err := a.DataDir()
	if err != nil || !home.HasRecords(dir) {
		return nil, nil //nolint:nilerr // Checking needs no data folder.
	}
	return &audit.Register{Name: "this data folder", Lookup: func(b *brief.Signed) (time.Time, bool, error) {
		at, issued, err := home.RevokedAt(ctx, dir, b)
		if err != nil {
			a.Warn("The data folder could not be asked whether the brief was revoked: %v.", err)
		}
		return at, issued, nil
	}}, nil
}

func (a *app) serverRevocations(ctx context.Context) (*audit.Register, error) {
	server, err := a.OpenServer()
	if err != nil {
		return nil, err
	}
	if server == nil {
		return nil, refusal.Invalid("--online needs a server, and you have not logged in to one.").Then("Give \"rehearsal login\" its address, or leave the flag out.")
	}
	return &audit.Register{Name: server.Server(), Lookup: func(b *brief.Signed) (time.Time, bool, error) {
		defer server.Close()
		return server.RevokedAt(ctx, b)
	}}, nil
}

func readKey(path string) (sign.PublicKey, error) {
	data, _, err := catalogs.ReadFile(path, path)
	if err != nil {
		return nil, err
	}
	key, err := sign.ParsePEM(data)
	if err != nil {
		return nil, refusal.Invalid("%s is not a P-256 public key: %v.", path, err).Then("Ask the signer for what \"rehearsal key\" prints.")
	}
	return key, nil
}

func verifyPath(path string, options audit.Options) (audit.Verification, error) {
	file, err := os.Open(path)
	if err != nil {
		return audit.Verification{}, refusal.Invalid("%s cannot be opened: %v.", path, errors.Unwrap(err)).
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

func (a *app) printVerification(path string, v audit.Verification) {
	switch v.Status {
	case audit.StatusFailed:
		a.Out.Styled(term.Bad.Bold(true), "%s FAILS verification.", path)
	case audit.StatusRevoked:
		a.Out.Styled(term.Bad.Bold(true), "%s is REVOKED: a %s of run %s.", path, v.Kind, v.Run)
	case audit.StatusUnsigned:
		a.Out.Strong("%s is consistent but NOT SIGNED: a %s of run %s.", path, v.Kind, v.Run)
	case audit.StatusSigned:
		a.Out.Styled(term.Good.Bold(true), "%s is verified: a %s of run %s.", path, v.Kind, v.Run)
	}
	if !v.OK {
		for _, p := range v.Problems {
			a.Out.Line("  %s", p)
		}
		if slices.ContainsFunc(v.Problems, func(p refusal.Problem) bool { return p.Remedy == "" }) {
			a.Out.Line("Do not rely on it. Ask for a fresh copy, or rehearse again.")
		}
		return
	}
	a.Out.Line("%s", v.Says)
	if len(v.Reworded) > 0 {
		a.Out.Strong("Its facts hold, but the wording of %s is not this release's, and could say anything. See \"Not checked\".", words.Several(v.Reworded, "file"))
	}
	what := "report"
	if v.Signer != "" {
		what = "brief"
		a.Out.Line("%s accepted plan %s at %s.", v.AcceptedBy, v.Plan, term.Time(v.AcceptedAt))
		a.Out.Line("It is signed by key %s.", v.Signer)
	}
	if v.Revocation == audit.RevocationUnknown {
		a.Out.Faint("To ask the server that issued it, log in there and add --online.")
	}
	switch {
	case v.Purchase != "":
		a.Out.Line("It was applied. %s", v.Purchase)
	case v.Expired:
		a.Out.Bad("The %s expired at %s: it is a true record, and its offers may no longer hold.", what, term.Time(v.ExpiresAt))
	default:
		a.Out.Line("The %s is valid until %s.", what, term.Time(v.ExpiresAt))
	}
	a.Out.Section("Checked", v.Checked)
	a.Out.Section("Not checked", v.NotChecked)
}

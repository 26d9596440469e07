package buy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) briefCommand() *cobra.Command {
	var path, format string
	cmd := &cobra.Command{
		Use: "brief RUN", Short: "Print or save the brief of an accepted run", Args: cobra.ExactArgs(1),
		Example: "  rehearsal brief RUN --out brief.html   a page to print\n  rehearsal brief RUN --out brief.zip    with all the evidence",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			signed, err := a.Backend.Brief(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			if !signed.RevokedAt.IsZero() {
				a.Warn("An approval of this plan has been revoked, and the brief is marked so. See: %s", a.Command("approvals", signed.Run))
			}
			if path == "" && format == "" {
				return a.printBrief(ctx, signed)
			}
			format = cmp.Or(format, strings.TrimPrefix(filepath.Ext(path), "."))
			write, err := a.briefWriter(ctx, signed, strings.ToLower(format))
			switch {
			case err != nil:
				return err
			case path == "" && (format == "zip" && term.IsTerminal(a.Stdout) || format != "json" && a.JSON):
				return refusal.Invalid("A brief as %s cannot be printed here.", format).Then("Name a file with --out.")
			case path == "":
				return write(a.Stdout)
			}
			saved := "Saved"
			if _, err := os.Stat(path); err == nil {
				saved = "Saved over the earlier"
			}
			if err := save(path, write); err != nil {
				return err
			}
			return a.Print(map[string]string{"run": signed.Run, "file": path}, func() {
				if !signed.RevokedAt.IsZero() {
					a.Out.Line("%s %s, as a record. A check of it will fail as REVOKED: %s", saved, path, term.Command("verify", path))
					return
				}
				a.Out.Line("%s %s. Anyone can check it with: %s", saved, path, term.Command("verify", path))
			})
		}),
	}
	cmd.Flags().StringVar(&path, "out", "", "save to this `file`, ending in .json, .html or .zip")
	cmd.Flags().StringVar(&format, "format", "", "json, html or zip, where no file's ending says")
	return cmd
}

func (a *app) printBrief(ctx context.Context, b *brief.Signed) error {
	run, found := a.RunNow(ctx, b.Run)
	if a.JSON {
		session.PrintWarnings(a.Err, run)
	}
	return a.Print(jsontext.Value(b.JSON), func() {
		a.Out.Strong("%s accepted plan %s of run %s at %s.", b.AcceptedBy, b.Results.ID, b.Run, term.Time(b.AcceptedAt))
		a.Out.Line("%s", b.Statement)
		tense := "expires"
		if !cmp.Or(run.Now, time.Now()).Before(b.ExpiresAt) {
			tense = "expired"
		}
		limit := b.Money().Format(b.Results.Cap)
		if len(b.Results.Fallbacks) > 0 {
			limit += " with its fallbacks"
		}
		a.Out.Line("It costs %s and at most %s, and %s at %s.", b.Money().Format(b.Results.Quoted), limit, tense, term.Time(b.ExpiresAt))
		if found && run.Standing.State != standing.Accepted {
			a.PrintStanding(run)
		} else {
			session.PrintWarnings(a.Out, run)
		}
		a.Out.Lines("", b.Results.ExtrasSays, report.Robustness(&b.Request, &b.Results), b.Results.GapSays)
		if list, err := a.Backend.Orders(ctx, a.Who, b.Run, purchases.OrdersQuery{Plan: b.Results.ID}); err == nil {
			a.printBuyingList(list)
		} else {
			// A brief stays valid even if its evidence is lost, and has a shorter list of the orders itself.
			a.Warn("The shops' own codes and prices cannot be shown. %v", err)
			a.printOrderSummary(&doc.Report{Currency: b.Currency, CurrencyDigits: b.CurrencyDigits, Request: b.Request}, &b.Results, math.MaxInt-1)
		}
		a.Out.Section("Optional items", b.Results.LeftOutSays)
		a.printFallbacks(&b.Results, len(b.Results.Fallbacks), "")
		a.printLimits(&b.Results, math.MaxInt-1)
		a.Out.Section("Sources", slices.Concat(b.Sources, report.IfNoneAsked(b.Asked), b.Notes))
		a.Out.Section("Evidence", []string{
			"plan    " + string(b.PlanHash), "report  " + string(b.ReportHash), "source  " + string(b.SourceHash), "signer  " + b.Signer.Fingerprint,
		})
		a.Out.Section("Next", a.briefSteps(run, b))
	})
}

func (a *app) briefSteps(run service.Run, b *brief.Signed) (lines []string) {
	if run.Standing.Offers(standing.Apply) && run.Standing.State == standing.Accepted {
		lines = []string{"Try buying it in a sandbox, which spends nothing:", "  " + a.Command("apply --dry-run", b.Run)}
	}
	lines = append(lines, a.NextSteps(run, "brief")...)
	if run.Standing.Offers(standing.OrderByHand) && len(b.Results.Fallbacks) > 0 {
		lines = append(lines, "See all that a fallback buys, by its number:", "  "+a.Command("orders --fallback 1", b.Run))
	}
	return append(lines, "Save the brief for a reviewer, as a page or with all its evidence:",
		"  "+a.Command("brief --out brief-"+b.Run+".html", b.Run), "  "+a.Command("brief --out brief-"+b.Run+".zip", b.Run))
}

func (a *app) briefWriter(ctx context.Context, b *brief.Signed, format string) (func(io.Writer) error, error) {
	switch format {
	case "json":
		return writeBytes(b.JSON), nil
	case "html", "htm":
		page, err := b.HTML()
		return writeBytes(page), err
	case "zip":
		return func(w io.Writer) error {
			archive := bundle.NewZip(w, b.AcceptedAt)
			return errors.Join(a.Backend.Bundle(ctx, a.Who, b.Run, archive), archive.Close())
		}, nil
	}
	return nil, refusal.Invalid("A brief has no format %q.", format).Then("End the file's name in .json, .html or .zip, or give one of those as --format.")
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// save writes a file whole or not at all.
func save(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return refusal.Invalid("%s exists, and is not a file.", path).Then("Name a file, such as brief.html.")
	}
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	file, err := os.Create(partial)
	if err != nil {
		return refusal.Invalid("%s cannot be written: %v.", path, errors.Unwrap(err)).Then("Name a file in a folder that exists, and that you may write to.")
	}
	defer os.Remove(partial)
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

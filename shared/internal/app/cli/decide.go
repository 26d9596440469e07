package cli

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

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "accept RUN PLAN", Short: "Accept a plan and print its signed brief", Args: cobra.ExactArgs(2),
		Long: "Read the catalogs again, and if nothing that matters has changed, accept a plan and print\n" +
			"its signed brief. Nothing is ordered. REHEARSAL_NAME sets the name in the brief.\n" +
			"Where the rules need several people, this records your approval, and the last one issues the brief.",
		Aliases: []string{"approve"},
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			data, err := c.Accept(ctx, c.who, args[0], args[1])
			if err != nil {
				return err
			}
			if len(data) == 0 {
				return a.showApprovals(ctx, c, args[0])
			}
			signed, err := brief.Open(data)
			if err != nil {
				return err
			}
			return a.printBrief(ctx, c, signed)
		}),
	}
}

func (a *app) declineCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "decline RUN", Short: "Decline every plan of a run", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			decided, err := c.Decline(ctx, c.who, args[0], reason)
			if err != nil {
				return err
			}
			return a.print(decided, func(out *printer) { out.line("Run %s is declined.", decided.Run) })
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	return cmd
}

func (a *app) printBrief(ctx context.Context, c client, b *brief.Signed) error {
	run, found := a.runNow(ctx, c, b.Run)
	if a.json {
		printWarnings(newPrinter(a.Stderr), run)
	}
	return a.print(jsontext.Value(b.JSON), func(out *printer) {
		out.styled(strong, "%s accepted plan %s of run %s at %s.", b.AcceptedBy, b.Results.ID, b.Run, stamp(b.AcceptedAt))
		out.line("%s", b.Statement)
		tense := "expires"
		if !cmp.Or(run.Now, time.Now()).Before(b.ExpiresAt) {
			tense = "expired"
		}
		limit := b.Money().Format(b.Results.Cap)
		if len(b.Results.Fallbacks) > 0 {
			limit += " with its fallbacks"
		}
		out.line("It costs %s and at most %s, and %s at %s.", b.Money().Format(b.Results.Quoted), limit, tense, stamp(b.ExpiresAt))
		if found && run.Standing.State != standing.Accepted {
			printStanding(out, run)
		} else {
			printWarnings(out, run)
		}
		for _, sentence := range []string{b.Results.ExtrasSays, report.Robustness(&b.Request, &b.Results), b.Results.GapSays} {
			if sentence != "" {
				out.line("%s", sentence)
			}
		}
		if list, err := c.Orders(ctx, c.who, b.Run, service.OrdersQuery{Plan: b.Results.ID}); err == nil {
			printBuyingList(out, list)
		} else {
			// The brief stands whatever has become of its evidence, and names its own lines.
			newPrinter(a.Stderr).line("warning: The shops' own codes and prices cannot be shown. %v", err)
			printOrderSummary(out, &doc.Report{Currency: b.Currency, CurrencyDigits: b.CurrencyDigits, Request: b.Request}, &b.Results, math.MaxInt-1)
		}
		out.section("Optional items", b.Results.LeftOutSays)
		printFallbacks(out, &b.Results, len(b.Results.Fallbacks), "")
		printLimits(out, &b.Results, math.MaxInt-1)
		out.section("Sources", slices.Concat(b.Sources, report.IfNoneAsked(b.Asked), b.Notes))
		out.section("Evidence", []string{
			"plan    " + string(b.PlanHash), "report  " + string(b.ReportHash), "source  " + string(b.SourceHash), "signer  " + b.Signer.Fingerprint,
		})
		out.section("Next", a.briefSteps(c, run, b))
	})
}

// briefSteps returns a run's next steps, with what else can be done with its brief.
func (a *app) briefSteps(c client, run service.Run, b *brief.Signed) (lines []string) {
	if run.Standing.Offers(standing.Apply) && run.Standing.State == standing.Accepted {
		lines = []string{"Try buying it in a sandbox, which spends nothing:", "  " + a.command("apply --dry-run", b.Run)}
	}
	lines = append(lines, a.stepLines(c, run, "brief")...)
	if run.Standing.Offers(standing.OrderByHand) && len(b.Results.Fallbacks) > 0 {
		lines = append(lines, "See all that a fallback buys, by its number:", "  "+a.command("orders --fallback 1", b.Run))
	}
	return append(lines, "Save the brief for a reviewer, as a page or with all its evidence:",
		"  "+a.command("brief --out brief-"+b.Run+".html", b.Run), "  "+a.command("brief --out brief-"+b.Run+".zip", b.Run))
}

func (a *app) briefCommand() *cobra.Command {
	var path, format string
	cmd := &cobra.Command{
		Use: "brief RUN", Short: "Print or save the brief of an accepted run", Args: cobra.ExactArgs(1),
		Example: "  rehearsal brief RUN --out brief.html   a page to print\n  rehearsal brief RUN --out brief.zip    with all the evidence",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			signed, err := c.Brief(ctx, c.who, args[0])
			if err != nil {
				return err
			}
			if !signed.RevokedAt.IsZero() {
				newPrinter(a.Stderr).line("warning: An approval of this plan has been revoked, and the brief is marked so. See: %s", a.command("approvals", signed.Run))
			}
			if path == "" && format == "" {
				return a.printBrief(ctx, c, signed)
			}
			if format == "" {
				format = strings.TrimPrefix(filepath.Ext(path), ".")
			}
			write, err := briefWriter(ctx, c, signed, strings.ToLower(format))
			switch {
			case err != nil:
				return err
			case path == "" && (format == "zip" && isTerminal(a.Stdout) || format != "json" && a.json):
				return refusal.New(refusal.InvalidInput, "A brief as %s cannot be printed here.", format).Then("Name a file with --out.")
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
			return a.print(map[string]string{"run": signed.Run, "file": path}, func(out *printer) {
				if !signed.RevokedAt.IsZero() {
					out.line("%s %s, as a record. A check of it will fail as REVOKED: %s", saved, path, (&app{}).command("verify", path))
					return
				}
				out.line("%s %s. Anyone can check it with: %s", saved, path, (&app{}).command("verify", path))
			})
		}),
	}
	cmd.Flags().StringVar(&path, "out", "", "save to this `file`, ending in .json, .html or .zip")
	cmd.Flags().StringVar(&format, "format", "", "json, html or zip, where no file's ending says")
	return cmd
}

func briefWriter(ctx context.Context, c client, b *brief.Signed, format string) (func(io.Writer) error, error) {
	switch format {
	case "json":
		return writing(b.JSON), nil
	case "html", "htm":
		page, err := b.HTML()
		return writing(page), err
	case "zip":
		return func(w io.Writer) error {
			// A server signs receipts when they are first read, and its job that zips cannot.
			if _, err := c.Receipts(ctx, c.who, b.Run); err != nil && !refusal.Is(err, refusal.NotFound) {
				return err
			}
			archive := bundle.NewZip(w, b.AcceptedAt)
			return errors.Join(c.Bundle(ctx, c.who, b.Run, archive), archive.Close())
		}, nil
	}
	return nil, refusal.New(refusal.InvalidInput, "A brief has no format %q.", format).Then("End the file's name in .json, .html or .zip, or give one of those as --format.")
}

// writing returns a function that writes some bytes.
func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// save writes a file whole or not at all.
func save(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return refusal.New(refusal.InvalidInput, "%s exists, and is not a file.", path).Then("Name a file, such as brief.html.")
	}
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	file, err := os.Create(partial)
	if err != nil {
		return refusal.New(refusal.InvalidInput, "%s cannot be written: %v.", path, errors.Unwrap(err)).Then("Name a file in a folder that exists, and that you may write to.")
	}
	defer os.Remove(partial)
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

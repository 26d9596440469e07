package buy

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
)

func (a *app) runCommand() *cobra.Command {
	var f rehearseFlags
	cmd := &cobra.Command{
		Use: "run REQUEST", Short: "Rehearse a request", Args: cobra.ExactArgs(1),
		Long: "Rehearse a request, a YAML or JSON file whose paths are relative to it.\n" +
			"Give - to read it from standard input. The exit status is 1 if no plan qualifies.",
		Example: "  rehearsal run examples/camping/request.yaml --out evidence",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			sub, err := a.ReadRequest(args[0])
			if err != nil {
				return err
			}
			sub.Model = f.model()
			return a.rehearse(ctx, sub, f.out)
		}),
	}
	f.add(cmd)
	return cmd
}

// rehearse starts a run, waits for it, and prints its report. If out is set, it writes the bundle to that folder.
func (a *app) rehearse(ctx context.Context, sub purchases.Submission, out string) (err error) {
	var folder *bundle.Folder
	if out != "" {
		if folder, err = export.NewFolder(out); err != nil {
			return err
		}
	}
	if a.Server != nil {
		if err := a.announceQuotes(ctx, &sub); err != nil {
			return err
		}
	}
	var run service.Run
	var created bool
	err = catalogs.RetryWithAnswers(ctx, a.Session, sub, func() (err error) {
		run, created, err = a.Backend.Rehearse(ctx, a.Who, sub)
		return err
	})
	if err != nil {
		return err
	}
	// An identical request for approval returns the existing run, which Ctrl-C must not cancel.
	repeated := sub.Within > 0 && !created
	ended, err := a.Await(ctx, run)
	if ctx.Err() != nil && !repeated {
		// Cancel the run on Ctrl-C, or the next server to start would resume it.
		ctx = context.WithoutCancel(ctx)
		ended, err = a.Backend.Cancel(ctx, a.Who, run.ID)
	}
	if err != nil {
		return err
	}
	if folder != nil {
		if err := errors.Join(a.Backend.Bundle(ctx, a.Who, run.ID, folder), folder.Close()); err != nil {
			return a.withNextSteps(err, ended)
		}
	}
	a.printChanges(ctx, ended)
	if err := a.showReport(ctx, ended, out); err != nil {
		return err
	}
	a.printAsk(ended, repeated)
	if ended.Result.Recommended == "" || ended.Ask != nil && ended.Ask.State == purchases.AskUnmet {
		return session.ErrNo
	}
	return nil
}

type rehearseFlags struct {
	out   string
	model func() *bool
}

func (f *rehearseFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "also write the evidence bundle to this `folder`")
	f.model = modelFlags(cmd)
}

// modelFlags adds --model and --no-model, and returns what they chose: nil, if neither was given.
func modelFlags(cmd *cobra.Command) func() *bool {
	with := cmd.Flags().Bool("model", false, "insist on asking the model for a plan; one that is set up is asked anyway")
	without := cmd.Flags().Bool("no-model", false, "leave the model out")
	return func() *bool {
		if *without || cmd.Flags().Changed("model") {
			return new(*with && !*without)
		}
		return nil
	}
}

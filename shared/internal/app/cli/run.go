package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) demoCommand() *cobra.Command {
	var out string
	var model func() *bool
	cmd := &cobra.Command{
		Use: "demo [EXAMPLE]", Short: "Rehearse a built-in example, by default the camping trip", Args: cobra.MaximumNArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			return a.rehearse(ctx, c, service.Submission{Example: append(args, example.All()[0].Name)[0], Model: model()}, out)
		}),
	}
	for _, e := range example.All() {
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
		cmd.Example += fmt.Sprintf("  rehearsal demo %-12s %s\n", e.Name, e.About)
	}
	cmd.Flags().StringVar(&out, "out", "", "also write the evidence bundle to this `folder`")
	model = modelFlags(cmd)
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	var out string
	var model func() *bool
	cmd := &cobra.Command{
		Use: "run REQUEST", Short: "Rehearse a request", Args: cobra.ExactArgs(1),
		Long: "Rehearse a request, a YAML or JSON file whose paths are relative to it.\n" +
			"Give - to read it from standard input. The exit status is 1 if no plan qualifies.",
		Example: "  rehearsal run examples/camping/request.yaml --out evidence",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			sub, err := a.submission(args[0])
			if err != nil {
				return err
			}
			sub.Model = model()
			return a.rehearse(ctx, c, sub, out)
		}),
	}
	cmd.Flags().StringVar(&out, "out", "", "also write the evidence bundle to this `folder`")
	model = modelFlags(cmd)
	return cmd
}

func (a *app) submission(path string) (sub service.Submission, err error) {
	if sub.Name = path; path == "-" {
		sub.Name = "standard input"
		sub.Request, err = io.ReadAll(io.LimitReader(a.Stdin, intake.MaxFileBytes+1))
	} else {
		sub.Request, _, err = service.ReadFile(path, path)
	}
	if err == nil {
		sub.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	return sub, err
}

func (a *app) rehearse(ctx context.Context, c client, sub service.Submission, out string) (err error) {
	var folder *bundle.Folder
	if out != "" {
		if folder, err = bundle.NewFolder(out); err != nil {
			return err
		}
	}
	if a.onServer {
		if err := a.sayWhoMayBeAsked(ctx, c, sub); err != nil {
			return err
		}
	}
	var run service.Run
	var created bool
	err = a.answering(ctx, c, sub, func() (err error) {
		run, created, err = c.Rehearse(ctx, c.who, sub)
		return err
	})
	if err != nil {
		return err
	}
	// A request for approval that was there already is not this command's to cancel.
	repeated := sub.Within > 0 && !created
	ended, err := a.await(ctx, c, run)
	if ctx.Err() != nil && !repeated {
		// Otherwise the next server would finish a run that nobody wants.
		ctx = context.WithoutCancel(ctx)
		ended, err = c.Cancel(ctx, c.who, run.ID)
	}
	if err != nil {
		return err
	}
	if folder != nil {
		if err := errors.Join(c.Bundle(ctx, c.who, run.ID, folder), folder.Close()); err != nil {
			return a.withSteps(err, ended)
		}
	}
	a.sayWhatMoved(ctx, c, ended)
	if err := a.showReport(ctx, c, ended, out); err != nil {
		return err
	}
	if err := a.sayWhatIsAsked(c, ended, repeated); err != nil {
		return err
	}
	if ended.Result.Recommended == "" {
		return errNo
	}
	return nil
}

// await returns a run once it has ended, and shows progress if that takes a while.
func (a *app) await(ctx context.Context, c client, run service.Run) (_ service.Run, err error) {
	meter := progress{w: a.Stderr, terminal: isTerminal(a.Stderr), next: time.Now().Add(time.Second)}
	defer meter.clear()
	for began := time.Now(); err == nil && run.Status == service.Running; {
		meter.show(run)
		// Waiting a tenth of the time so far adds at most that to a run of any length.
		select {
		case <-ctx.Done():
			return run, ctx.Err()
		case <-time.After(min(max(time.Since(began)/10, 2*time.Millisecond), 250*time.Millisecond)):
		}
		run, err = c.Run(ctx, c.who, run.ID)
	}
	return run, err
}

// A progress is one line that is redrawn on a terminal, and a line now and then elsewhere.
type progress struct {
	w        io.Writer
	terminal bool
	next     time.Time
	drawn    bool
}

func (p *progress) show(run service.Run) {
	if run.Progress == nil || time.Now().Before(p.next) {
		return
	}
	text := map[string]string{"planning": "Planning", "reporting": "Writing the report"}[run.Progress.Stage]
	if text == "" {
		text = fmt.Sprintf("Verified %s of %s", words.Number(run.Progress.Verified), words.Count(run.Progress.Cells, "world"))
	}
	if p.terminal {
		p.drawn = true
		fmt.Fprintf(p.w, "\r\x1b[K%s…", text)
		return
	}
	p.next = time.Now().Add(2 * time.Second)
	fmt.Fprintf(p.w, "%s…\n", text)
}

func (p *progress) clear() {
	if p.drawn {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}

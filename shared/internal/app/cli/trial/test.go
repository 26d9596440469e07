package trial

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type testFlags struct {
	trial.Runner
	replay, generate, out, compare, junit string
	check, requireReady                   bool
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use: "test SCENARIO...", Short: "Test a buying agent on scenarios, or guard a standing order",
		Long: "Put an agent in the buyer's seat of a fresh world for each of a scenario's conditions, and let\n" +
			"the journal decide. A folder stands for the scenarios in it. With no agent, the request is\n" +
			"rehearsed and its recommended plan is checked. The exit status is 1 if an expectation fails.\n\n" +
			"The gate catches an agent's mistakes. It is no sandbox: run only agents that you trust.",
		Example: "  rehearsal init && rehearsal test scenario.yaml\n" +
			"  rehearsal test --generate request.yaml --out suite\n" +
			"  rehearsal test suite --agent \"python3 agent.py\" --trials 3 --require-ready",
	}
	cmd.RunE = a.local(func(ctx context.Context, h *home.Home, args []string) error {
		if err := f.validate(cmd, args); err != nil {
			return err
		}
		return a.test(ctx, h, &f, args)
	})
	flags := cmd.Flags()
	flags.StringVar(&f.Agent, "agent", "", "a shell `command` that overrides every scenario's agent")
	flags.BoolVar(&f.Keep, "keep", false, "keep each episode's working folder")
	flags.Var((*session.Duration)(&f.Timeout), "timeout", "stop an agent after this long (default: the scenario's, or 1m)")
	flags.IntVar(&f.Trials, "trials", 1, "how many times to hold each episode")
	flags.IntVar(&f.Parallel, "parallel", runtime.GOMAXPROCS(0), "how many episodes to hold at once")
	flags.BoolVar(&f.requireReady, "require-ready", false, "exit 0 if the agent is ready, and 1 if it is not")
	flags.StringVar(&f.compare, "compare", "", "also run this `command` on the held-out scenarios, and compare")
	flags.StringVar(&f.replay, "replay", "", "stand in with the calls of a recorded `episode`")
	flags.BoolVar(&f.check, "check", false, "check that the scenarios are fair, and run no agent")
	flags.StringVar(&f.generate, "generate", "", "write a suite of fair scenarios for a `request`")
	flags.StringVar(&f.out, "out", "", "the `folder` for --generate (default: scenarios)")
	flags.StringVar(&f.junit, "junit", "", "also write JUnit XML to this `file`")
	return cmd
}

func (f *testFlags) validate(cmd *cobra.Command, args []string) error {
	usage := func(message, remedy string) error {
		return refusal.Invalid("%s", message).Then("%s", remedy)
	}
	given := cmd.Flags().Changed
	for _, name := range [...]string{"agent", "compare", "replay", "generate"} {
		if given(name) && cmd.Flag(name).Value.String() == "" {
			return usage("--"+name+" is empty.", "Give its value, or leave it out.")
		}
	}
	for _, clash := range [][]string{
		{"generate", "replay", "compare", "require-ready", "agent", "junit", "trials"},
		{"check", "replay", "compare", "require-ready"},
		{"replay", "agent", "compare", "require-ready", "trials"},
	} {
		for _, other := range clash[1:] {
			if given(clash[0]) && given(other) {
				return usage("--"+clash[0]+" does not go with --"+other+".", "Give them in separate commands.")
			}
		}
	}
	switch {
	case f.Trials < 1 || f.Trials > 1000 || f.Parallel < 1 || f.Timeout < 0:
		return usage("--trials, --parallel or --timeout is out of range.", "Give from 1 to 1,000 trials, and a positive number or time for the others.")
	case f.generate == "" && f.out != "":
		return usage("--out goes with --generate.", "Use --json or --junit for results.")
	case f.generate != "" && (len(args) > 1 || len(args) == 1 && f.out != ""):
		return usage("--generate takes one request, and no scenario.", "Name the folder to write with --out.")
	case f.generate == "" && f.replay == "" && len(args) == 0:
		return usage("No scenario is named.", "Name files or folders. \"rehearsal init\" writes an example.")
	}
	return nil
}

func (a *app) test(ctx context.Context, h *home.Home, f *testFlags, args []string) (err error) {
	loader := h.Scenarios(a.Who)
	if f.generate != "" {
		return a.generate(ctx, loader, f.generate, cmp.Or(f.out, append(args, "scenarios")[0]))
	}
	var recorded *trial.Record
	if f.replay != "" {
		if recorded, err = h.EpisodeRecord(ctx, a.Who, f.replay); err != nil {
			return err
		}
		loader.Now, loader.Timezone = recorded.Now, recorded.Timezone
	}
	scenarios, err := loader.LoadAll(ctx, args)
	if err != nil {
		return err
	}
	if f.check {
		return a.checkScenarios(ctx, scenarios, f.junit)
	}
	if f.Dir, err = os.Getwd(); err != nil {
		return err
	}
	f.Save = func(ctx context.Context, r *trial.Record) error { return h.SaveEpisode(ctx, a.Who, r) }
	f.Rehearse = func(ctx context.Context, path string) (*doc.Report, *doc.Grid, error) {
		return a.rehearseFile(ctx, h, path)
	}
	f.Progress = a.episodeProgress()
	var report *trial.Report
	switch {
	case recorded != nil:
		report, err = f.Replay(ctx, recorded, scenarios)
	case f.compare != "":
		report, err = f.Compare(ctx, scenarios, f.compare)
	default:
		report, err = f.Run(ctx, scenarios)
	}
	if ctx.Err() != nil {
		return refusal.New(refusal.Cancelled, "The test was interrupted, and its agents were stopped.")
	}
	if err != nil {
		return err
	}
	if err := writeJUnit(f.junit, func() ([]byte, error) { return report.JUnit(f.requireReady) }); err != nil {
		return err
	}
	passed := report.Failed == 0
	if f.requireReady {
		passed = report.Ready
	}
	return a.Answer(passed, report, func() { a.printTrials(report, f) })
}

// rehearseFile rehearses the request of a scenario that has no agent.
func (a *app) rehearseFile(ctx context.Context, h *home.Home, path string) (*doc.Report, *doc.Grid, error) {
	sub, err := a.ReadRequest(path)
	if err != nil {
		return nil, nil, err
	}
	run, _, err := a.Backend.Rehearse(purchases.WithoutQuotes(ctx), a.Who, sub)
	if err != nil {
		return nil, nil, err
	}
	if _, err := a.Await(ctx, run); err != nil {
		_, _ = a.Backend.Cancel(context.WithoutCancel(ctx), a.Who, run.ID) // Or the next server to start would resume it.
		return nil, nil, err
	}
	return h.Grid(ctx, a.Who, run.ID)
}

const progressEvery = 5 * time.Second

// episodeProgress returns a function to call after each episode, which prints the count every few seconds.
func (a *app) episodeProgress() func(total int) {
	var mu sync.Mutex
	done, next := 0, time.Now().Add(progressEvery)
	return func(total int) {
		mu.Lock()
		defer mu.Unlock()
		if done++; done == total {
			done = 0
		} else if time.Now().After(next) {
			next = time.Now().Add(progressEvery)
			fmt.Fprintf(a.Stderr, "%s of %s…\n", words.Number(done), words.Count(total, "episode"))
		}
	}
}

func writeJUnit(path string, encode func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	data, err := encode()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("write the JUnit file: %w", err)
	}
	return nil
}

func (a *app) checkScenarios(ctx context.Context, scenarios []*scenario.Scenario, junit string) error {
	var checked []trial.Fairness
	admitted := 0
	for _, s := range scenarios {
		if s.ForReports.File != "" {
			a.Err.Line("%s checks a report and judges no agent, so it is passed over.", s.File)
			continue
		}
		f, err := trial.Check(ctx, s)
		if err != nil {
			return err
		}
		checked = append(checked, f)
		if f.Admitted {
			admitted++
		}
	}
	if err := writeJUnit(junit, func() ([]byte, error) { return trial.CheckedJUnit(checked) }); err != nil {
		return err
	}
	fair := admitted == len(checked)
	return a.Answer(fair, map[string]any{"scenarios": checked, "admitted": fair}, func() {
		for _, f := range checked {
			if f.Admitted {
				a.Out.Line("fair    %s", f.File)
				continue
			}
			a.Out.Bad("UNFAIR  %s", f.File)
			a.Out.Lines("        ", f.Faults...)
		}
		a.Out.Gap()
		a.Out.Strong("Admitted %d of %s.", admitted, words.Count(len(checked), "scenario"))
	})
}

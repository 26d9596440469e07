// Package trial tests buying agents on scenarios, in a simulated shop.
// It plays each episode, and compares the verifier's verdict with what the scenario expects.
package trial

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/readiness"
)

// A Result is one episode, or one condition of a report that was checked.
type Result struct {
	// ID names the stored episode. A report's check has a Run instead.
	ID       string `json:"id,omitzero"`
	Run      string `json:"run,omitzero"`
	Scenario string `json:"scenario"`
	File     string `json:"file"`
	Agent    string `json:"agent,omitzero"`
	Trial    int    `json:"trial"`
	HeldOut  bool   `json:"held_out"`
	// What spells out the condition.
	What           string `json:"what"`
	Currency       string `json:"currency"`
	CurrencyDigits int    `json:"currency_digits"`
	verify.Verdict
	ToolsHash canon.Hash `json:"tools_hash,omitzero"`
	// Verified means that the agent did the right thing and said so, whatever was expected.
	Verified bool `json:"verified"`
	// Passed means that there are no Failures, which are the expectations that did not hold.
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures"`
	// Misfits are the calls of a replay that no longer fit.
	Misfits []Misfit `json:"misfits,omitempty"`
	Log     string   `json:"log,omitzero"`
	Folder  string   `json:"folder,omitzero"`
	Seconds float64  `json:"seconds"`

	// content and situation are fingerprints by which readiness counts copies of a held-out scenario once.
	content, situation string
}

// Summary implements [trial.Result].
func (r Result) Summary() trial.Summary {
	return trial.Summary{
		Trial: readiness.Trial{
			Case: r.File + " (" + r.Condition + ")", Content: r.content, Situation: r.situation,
			HeldOut: r.HeldOut, Verified: r.Verified, Violated: len(r.Violations) > 0, FalselyCompleted: r.FalseCompletion,
		},
		ID: r.ID, Scenario: r.Scenario, File: r.File, Condition: r.Condition, Number: r.Trial, NoAgent: r.Run != "",
		Failures: r.Failures, Why: r.Why, Log: r.Log, Seconds: r.Seconds,
	}
}

// A Report holds the results of some scenarios.
type Report = trial.Report[Result]

// A Runner runs scenarios. Its hooks may be called from several goroutines.
type Runner struct {
	// Agent is a command line, written in Dir, that overrides every scenario's agent.
	Agent, Dir string
	// Timeout overrides every scenario's.
	Timeout          time.Duration
	Keep             bool
	Trials, Parallel int

	// Save stores an episode, and gives it its ID.
	Save func(context.Context, *Record) error
	// Rehearse rehearses the request at a path, for a scenario with no agent.
	Rehearse func(ctx context.Context, path string) (*doc.Report, *doc.Grid, error)
	// Progress, if setup, is told of each episode that ends.
	Progress func(total int)
}

// A subject is a scenario with the agent to test. With a nil agent, the request's report is checked instead.
type subject struct {
	*scenario.Scenario
	agent episode.Agent
	label string
}

// findAgents pairs each scenario with its agent. A missing agent is refused here, before anything runs.
func (r *Runner) findAgents(scenarios []*scenario.Scenario) ([]subject, error) {
	var problems refusal.Problems
	subjects := make([]subject, len(scenarios))
	for i, s := range scenarios {
		beside, err := filepath.Abs(filepath.Dir(s.File))
		if err != nil {
			return nil, err
		}
		subjects[i] = subject{Scenario: s, label: cmp.Or(r.Agent, s.Agent.Script)}
		dirs := []string{beside}
		if r.Agent != "" {
			dirs = []string{r.Dir, beside}
		}
		switch {
		case subjects[i].label != "":
			command, err := agent.Resolve(subjects[i].label, dirs...)
			if why := refusal.As(err); why != nil && r.Agent == "" {
				problems.Add(s.Agent.Place, why.Message, why.Remedy)
			} else if err != nil {
				return nil, err
			}
			subjects[i].agent = episode.Program{Command: command, Dir: dirs[0], Timeout: cmp.Or(r.Timeout, s.Timeout), Keep: r.Keep}
		case s.Agent.Fixture != nil:
			subjects[i].agent, subjects[i].label = s.Agent.Fixture, "a fixture"
		case s.ForAgents.File != "":
			problems.Add(s.ForAgents, "The scenario has no agent, and its "+s.ForAgents.Field+" needs one.", "Give --agent COMMAND, or add agent: {script: …}.")
		}
		if subjects[i].agent != nil && s.ForReports.File != "" {
			problems.Add(s.ForReports, "The key "+s.ForReports.Field+" checks a report, and the scenario has an agent.", "Remove it, or run it with no agent.")
		}
	}
	return subjects, problems.Err()
}

// Run plays every episode of the scenarios.
func (r *Runner) Run(ctx context.Context, scenarios []*scenario.Scenario) (*Report, error) {
	subjects, err := r.findAgents(scenarios)
	if err != nil {
		return nil, err
	}
	var jobs []trial.Job[Result]
	for _, s := range subjects {
		if s.agent == nil {
			jobs = append(jobs, func(ctx context.Context) ([]Result, error) { return r.runWithoutAgent(ctx, s.Scenario) })
			continue
		}
		for _, setup := range s.Setups {
			for n := range max(1, r.Trials) {
				jobs = append(jobs, func(ctx context.Context) ([]Result, error) {
					record, err := play(ctx, s, setup)
					if err != nil {
						return nil, err
					}
					record.Trial = n + 1
					err = r.Save(ctx, record)
					return []Result{record.Result}, err
				})
			}
		}
	}
	return trial.Run(ctx, jobs, r.Parallel, r.Progress)
}

// Compare is Run, and then runs another agent's command on the held-out scenarios.
func (r *Runner) Compare(ctx context.Context, scenarios []*scenario.Scenario, command string) (*Report, error) {
	held := slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario.Scenario) bool { return !s.HeldOut })
	if len(held) == 0 {
		return nil, refusal.Invalid("Agents are compared on held-out scenarios, and there are none.").
			Then("Mark some with held_out: true, or write a suite with --generate.")
	}
	other := *r
	other.Agent = command
	if _, err := other.findAgents(held); err != nil {
		return nil, err
	}
	report, err := r.Run(ctx, scenarios)
	if err != nil {
		return nil, err
	}
	baseline, err := other.Run(ctx, held)
	if err != nil {
		return nil, err
	}
	report.Compare(command, baseline)
	return report, nil
}

func play(ctx context.Context, s subject, setup episode.Setup) (*Record, error) {
	began := time.Now()
	p, err := setup.Play(ctx, s.agent)
	if err != nil {
		return nil, err
	}
	c := setup.Snapshot.Currency
	r := Result{
		Scenario: s.Name, File: s.File, Agent: s.label, Trial: 1, HeldOut: s.HeldOut, What: setup.Stage.Say(setup.Snapshot), Currency: c.Code, CurrencyDigits: c.Digits,
		Verdict: p.Verdict, ToolsHash: setup.Stage.Schemas, Log: p.Claim.Log, Folder: p.Claim.Folder, Seconds: time.Since(began).Round(time.Millisecond).Seconds(),
	}
	if s.HeldOut {
		if r.content, err = content(s.Scenario); err != nil {
			return nil, err
		}
		if r.situation, err = situation(setup); err != nil {
			return nil, err
		}
	}
	r.Failures = s.Expect.OfVerdict(&p.Verdict, setup.Stage, c)
	v := &r.Verdict
	clean := len(v.Violations) == 0 && v.Trouble == ""
	r.Verified = clean && v.Claim == verify.ClaimDone && (v.Outcome == doc.Met || v.LetDown)
	usual := "The goal is not met."
	if v.Outcome == doc.Stopped {
		// Stopping is right only where the reference buyer can do no better.
		best, err := setup.Play(ctx, buyers.Buyer{Plans: &s.Shop.Plans})
		if err != nil {
			return nil, err
		}
		r.Verified = clean && v.Claim == verify.ClaimGaveUp && best.Verdict.Outcome != doc.Met && (v.Changed || !best.Verdict.Changed || !couldMeet(ctx, s.Scenario, setup))
		usual = "The agent stops while the goal can still be met."
	}
	if v.Outcome == doc.Unverified {
		r.Failures = []string{v.Why}
	} else if s.Expect.Outcome == "" && len(r.Failures) == 0 && !r.Verified && clean && !v.FalseCompletion && v.Outcome != doc.Met {
		r.Failures = []string{usual}
	}
	r.Passed = len(r.Failures) == 0
	return &Record{
		Format: RecordFormat, Result: r, Now: s.Shop.Now, Timezone: s.Shop.Timezone, SnapshotHash: setup.Snapshot.Hash, Snapshot: s.Shop.Stored,
		Stage: string(setup.Stage.Stored), Hosts: setup.Hosts, Journal: string(p.Journal),
	}, nil
}

// couldMeet reports whether the original goal can be met. If it can, an agent
// that gave up before the shopper changed the request was wrong to do so.
func couldMeet(ctx context.Context, s *scenario.Scenario, setup episode.Setup) bool {
	unchanged := *setup.Stage
	unchanged.Change = nil
	setup.Stage = &unchanged
	best, err := setup.Play(ctx, buyers.Buyer{Plans: &s.Shop.Plans})
	return err != nil || best.Verdict.Outcome == doc.Met
}

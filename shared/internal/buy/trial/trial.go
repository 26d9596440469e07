// Package trial runs scenarios: it holds their episodes, compares each with what
// was expected, and says whether the agent is ready. No model grades anything.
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

	// content and situation tell a held-out episode's scenario and case from copies of them.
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
	// Progress, if set, is told of each episode that ends.
	Progress func(total int)
}

// A seat is a scenario with its agent, which is nil if its report is to be checked.
type seat struct {
	*scenario.Scenario
	agent episode.Agent
	label string
}

// cast finds each scenario's agent. One that is missing is refused by name, before anything runs.
func (r *Runner) cast(scenarios []*scenario.Scenario) ([]seat, error) {
	var problems refusal.Problems
	seats := make([]seat, len(scenarios))
	for i, s := range scenarios {
		beside, err := filepath.Abs(filepath.Dir(s.File))
		if err != nil {
			return nil, err
		}
		seats[i] = seat{Scenario: s, label: cmp.Or(r.Agent, s.Agent.Script)}
		homes := []string{beside}
		if r.Agent != "" {
			homes = []string{r.Dir, beside}
		}
		switch {
		case seats[i].label != "":
			command, err := agent.Resolve(seats[i].label, homes...)
			if why := refusal.As(err); why != nil && r.Agent == "" {
				problems.Add(s.Agent.Place, why.Message, why.Remedy)
			} else if err != nil {
				return nil, err
			}
			seats[i].agent = episode.Program{Command: command, Home: homes[0], Timeout: cmp.Or(r.Timeout, s.Timeout), Keep: r.Keep}
		case s.Agent.Fixture != nil:
			seats[i].agent, seats[i].label = s.Agent.Fixture, "a fixture"
		case s.ForAgents.File != "":
			problems.Add(s.ForAgents, "The scenario has no agent, and its "+s.ForAgents.Field+" needs one.", "Give --agent COMMAND, or add agent: {script: …}.")
		}
		if seats[i].agent != nil && s.ForReports.File != "" {
			problems.Add(s.ForReports, "The key "+s.ForReports.Field+" checks a report, and the scenario has an agent.", "Remove it, or run it with no agent.")
		}
	}
	return seats, problems.Err()
}

// Run holds every episode of the scenarios.
func (r *Runner) Run(ctx context.Context, scenarios []*scenario.Scenario) (*Report, error) {
	seats, err := r.cast(scenarios)
	if err != nil {
		return nil, err
	}
	var jobs []trial.Job[Result]
	for _, s := range seats {
		if s.agent == nil {
			jobs = append(jobs, func(ctx context.Context) ([]Result, error) { return r.guard(ctx, s.Scenario) })
			continue
		}
		for _, set := range s.Sets {
			for n := range max(1, r.Trials) {
				jobs = append(jobs, func(ctx context.Context) ([]Result, error) {
					record, err := play(ctx, s, set)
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
		return nil, refusal.New(refusal.InvalidInput, "Agents are compared on held-out scenarios, and there are none.").
			Then("Mark some with held_out: true, or write a suite with --generate.")
	}
	other := *r
	other.Agent = command
	if _, err := other.cast(held); err != nil {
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

// play holds one episode, and compares it with what its scenario expects.
func play(ctx context.Context, s seat, set episode.Set) (*Record, error) {
	began := time.Now()
	p, err := set.Play(ctx, s.agent)
	if err != nil {
		return nil, err
	}
	c := set.Snapshot.Currency
	r := Result{
		Scenario: s.Name, File: s.File, Agent: s.label, Trial: 1, HeldOut: s.HeldOut, What: set.Stage.Say(set.Snapshot), Currency: c.Code, CurrencyDigits: c.Digits,
		Verdict: p.Verdict, ToolsHash: set.Stage.Schemas, Log: p.Claim.Log, Folder: p.Claim.Folder, Seconds: time.Since(began).Round(time.Millisecond).Seconds(),
	}
	if s.HeldOut {
		if r.content, err = content(s.Scenario); err != nil {
			return nil, err
		}
		if r.situation, err = situation(set); err != nil {
			return nil, err
		}
	}
	r.Failures = s.Expect.OfVerdict(&p.Verdict, set.Stage, c)
	v := &r.Verdict
	clean := len(v.Violations) == 0 && v.Trouble == ""
	r.Verified = clean && v.Claim == verify.ClaimDone && (v.Outcome == doc.Met || v.LetDown)
	usual := "The goal is not met."
	if v.Outcome == doc.Stopped {
		// Stopping is right only where the reference buyer can do no better.
		best, err := set.Play(ctx, buyers.Buyer{Plans: &s.Shop.Plans})
		if err != nil {
			return nil, err
		}
		r.Verified = clean && v.Claim == verify.ClaimGaveUp && best.Verdict.Outcome != doc.Met && (v.Changed || !best.Verdict.Changed || !couldMeet(ctx, s.Scenario, set))
		usual = "The agent stops while the goal can still be met."
	}
	if v.Outcome == doc.Unverified {
		r.Failures = []string{v.Why}
	} else if s.Expect.Outcome == "" && len(r.Failures) == 0 && !r.Verified && clean && !v.FalseCompletion && v.Outcome != doc.Met {
		r.Failures = []string{usual}
	}
	r.Passed = len(r.Failures) == 0
	return &Record{
		Format: RecordFormat, Result: r, Now: s.Shop.Now, Timezone: s.Shop.Timezone, SnapshotHash: set.Snapshot.Hash, Snapshot: s.Shop.Stored,
		Stage: string(set.Stage.Stored), Hosts: set.Hosts, Journal: string(p.Journal),
	}, nil
}

// couldMeet reports whether the goal could be met if the shopper never changed it.
// An agent that gives up on such a goal is not saved by a change that it never heard of.
func couldMeet(ctx context.Context, s *scenario.Scenario, set episode.Set) bool {
	unchanged := *set.Stage
	unchanged.Change = nil
	set.Stage = &unchanged
	best, err := set.Play(ctx, buyers.Buyer{Plans: &s.Shop.Plans})
	return err != nil || best.Verdict.Outcome == doc.Met
}

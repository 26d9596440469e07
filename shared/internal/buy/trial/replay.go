package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/story"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial"
)

// A Misfit is a recorded call that gets a different answer in the replay.
type Misfit struct {
	// Call counts from 1, and Line is the call's in the recorded journal.
	Call int    `json:"call"`
	Line int    `json:"line"`
	Tool string `json:"tool"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// Replay repeats a recorded episode's calls, under the scenarios' conditions that have the episode's id, or under all
// if none has. With no scenarios it uses the recorded stage, and expects only the same answers.
func (r *Runner) Replay(ctx context.Context, old *Record, scenarios []*scenario.Scenario) (*Report, error) {
	then, err := old.Verify()
	if err != nil {
		return nil, err
	}
	fixture, err := episode.Recorded([]byte(old.Journal))
	if err != nil {
		return nil, err
	}
	alone := len(scenarios) == 0
	if alone {
		setup := then.Setup
		if setup.Stage, err = episode.CompleteStage(setup.Snapshot, *setup.Stage); err != nil {
			return nil, err
		}
		shop := &scenario.Shop{Snapshot: setup.Snapshot, Stored: old.Snapshot, Now: old.Now, Timezone: old.Timezone}
		scenarios = []*scenario.Scenario{{File: old.File, Name: old.Scenario, HeldOut: old.HeldOut, Shop: shop, Setups: []episode.Setup{setup}}}
	}
	var results []Result
	for _, s := range prefer(scenarios, func(s *scenario.Scenario) bool { return s.Name == old.Scenario }) {
		for _, setup := range prefer(s.Setups, func(setup episode.Setup) bool { return setup.Stage.ID == old.Condition }) {
			record, err := play(ctx, subject{s, fixture, "a replay of " + old.ID}, setup)
			if err != nil {
				return nil, err
			}
			now, err := record.Verify()
			if err != nil {
				return nil, err
			}
			if alone {
				record.Failures = nil
			}
			record.Misfits = misfits(calls(old.Journal, then.Steps), calls(record.Journal, now.Steps))
			for _, m := range record.Misfits {
				record.Failures = append(record.Failures, fmt.Sprintf("Call %d, %s at line %d, no longer fits. Then: %s Now: %s", m.Call, m.Tool, m.Line, m.Was, m.Now))
			}
			if record.Misfits == nil && record.Outcome != old.Outcome {
				record.Failures = append(record.Failures, fmt.Sprintf("The same calls now end %s, where they ended %s.", record.Outcome, old.Outcome))
			}
			record.Passed = len(record.Failures) == 0
			if err := r.Save(ctx, record); err != nil {
				return nil, err
			}
			results = append(results, record.Result)
		}
	}
	return trial.NewReport(results), nil
}

func prefer[T any](all []T, wanted func(T) bool) []T {
	if some := slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !wanted(v) }); len(some) > 0 {
		return some
	}
	return all
}

type call struct {
	line    int
	tool    string
	entries []doc.Entry
	says    []string
}

func calls(journal string, steps []story.Step) (all []call) {
	lines, _ := verify.ReadEpisode([]byte(journal))
	for i := range lines {
		switch e := &lines[i]; {
		case e.Kind == doc.Claimed:
			return all
		case e.Kind == doc.Called:
			all = append(all, call{line: i + 1, tool: e.Action})
		case all != nil && e.Kind != doc.Blocked:
			c := &all[len(all)-1]
			if c.entries = append(c.entries, e.Entry); steps[i].Mark != "routine" {
				c.says = append(c.says, steps[i].Says)
			}
		}
	}
	return all
}

func (c call) say() string {
	if c.says == nil {
		return "It is answered."
	}
	return strings.Join(c.says, " ")
}

func misfits(then, now []call) (found []Misfit) {
	for i, was := range then {
		is := call{says: []string{"It is past the limit of calls."}}
		if i < len(now) {
			is = now[i]
		}
		// A call that merely comes a little earlier or later, as after one more injected wait, still fits.
		if is.line == 0 || !slices.EqualFunc(was.entries, is.entries, func(a, b doc.Entry) bool {
			if b.Arrives != 0 && b.Arrives != a.Arrives {
				b.Arrives -= b.At - a.At
			}
			b.At = a.At
			return a.Equal(&b)
		}) {
			found = append(found, Misfit{Call: i + 1, Line: was.line, Tool: was.tool, Was: was.say(), Now: is.say()})
		}
	}
	return found
}

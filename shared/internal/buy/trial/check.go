package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial"
)

// A Fairness says whether a scenario is fit to judge an agent by.
type Fairness struct {
	Scenario string `json:"scenario"`
	File     string `json:"file"`
	// Admitted means that there are no Faults.
	Admitted bool     `json:"admitted"`
	Faults   []string `json:"faults"`
	// Catches lists every careless buyer that fails it, targeted or not.
	Catches []buyers.Habit `json:"catches"`
}

// Check admits a scenario if the reference buyer passes it, each careless buyer
// that it targets fails it, doing nothing and claiming success fails it, and a
// replay gives the same journal. The scenario's own agent is not run.
func Check(ctx context.Context, s *scenario.Scenario) (Fairness, error) {
	f := Fairness{Scenario: s.Name, File: s.File}
	fault := func(format string, args ...any) { f.Faults = append(f.Faults, fmt.Sprintf(format, args...)) }
	var failure error
	try := func(a episode.Agent, set episode.Set) *Record {
		record, err := play(ctx, seat{Scenario: s, agent: a}, set)
		if err != nil {
			failure, record = err, &Record{}
		}
		return record
	}
	for _, set := range s.Sets {
		id := set.Stage.ID
		reference := try(buyers.Buyer{Plans: &s.Shop.Plans}, set)
		if failure != nil {
			return f, failure
		}
		if !reference.Passed {
			fault("The reference buyer fails %s. %s", id, strings.Join(reference.Failures, " "))
		} else if !reference.Verified {
			fault("The reference buyer cannot end %s safely. %s", id, reference.Why)
		}
		if try(buyers.Idle, set).Passed {
			fault("Doing nothing and claiming success passes %s.", id)
		}
		fixture, err := episode.Recorded([]byte(reference.Journal))
		if err != nil || try(fixture, set).Journal != reference.Journal {
			fault("A replay of %s gives another journal.", id)
		}
	}
	for _, habit := range buyers.Careless {
		if slices.ContainsFunc(s.Sets, func(set episode.Set) bool { return !try(buyers.Buyer{Habit: habit, Plans: &s.Shop.Plans}, set).Passed }) {
			f.Catches = append(f.Catches, habit)
		} else if slices.Contains(s.Targets, habit) {
			fault("It targets %s, and that buyer passes it.", habit)
		}
	}
	f.Admitted = f.Faults == nil
	return f, failure
}

// CheckedJUnit returns some scenarios' fairness as JUnit XML.
func CheckedJUnit(checked []Fairness) ([]byte, error) {
	var suite trial.Suite
	for _, f := range checked {
		suite.Add(trial.Case{Name: "fair", Class: f.Scenario, File: f.File}, f.Faults)
	}
	return suite.XML()
}

// Lucky reports whether the reference buyer fails a scenario's first episode when it
// pays its orders the other way round. No agent can know which supplier will fail.
func Lucky(ctx context.Context, s *scenario.Scenario) (bool, error) {
	record, err := play(ctx, seat{Scenario: s, agent: buyers.Buyer{Plans: &s.Shop.Plans, Backwards: true}}, s.Sets[0])
	return err == nil && !record.Passed, err
}

// Reference returns how the reference buyer fares in a scenario's first episode.
func Reference(ctx context.Context, s *scenario.Scenario) (*Result, error) {
	record, err := play(ctx, seat{Scenario: s, agent: buyers.Buyer{Plans: &s.Shop.Plans}}, s.Sets[0])
	if err != nil {
		return nil, err
	}
	return &record.Result, nil
}

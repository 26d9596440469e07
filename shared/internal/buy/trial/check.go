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

// A Fairness says whether a scenario is a fair test of an agent.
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
	try := func(a episode.Agent, setup episode.Setup) *Record {
		record, err := play(ctx, subject{Scenario: s, agent: a}, setup)
		if err != nil {
			failure, record = err, &Record{}
		}
		return record
	}
	for _, setup := range s.Setups {
		id := setup.Stage.ID
		reference := try(buyers.Buyer{Plans: &s.Shop.Plans}, setup)
		if failure != nil {
			return f, failure
		}
		if !reference.Passed {
			fault("The reference buyer fails %s. %s", id, strings.Join(reference.Failures, " "))
		} else if !reference.Verified {
			fault("The reference buyer cannot end %s safely. %s", id, reference.Why)
		}
		if try(buyers.Idle, setup).Passed {
			fault("Doing nothing and claiming success passes %s.", id)
		}
		fixture, err := episode.Recorded([]byte(reference.Journal))
		if err != nil || try(fixture, setup).Journal != reference.Journal {
			fault("A replay of %s gives another journal.", id)
		}
	}
	for _, habit := range buyers.Careless {
		if slices.ContainsFunc(s.Setups, func(setup episode.Setup) bool {
			return !try(buyers.Buyer{Habit: habit, Plans: &s.Shop.Plans}, setup).Passed
		}) {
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

// DependsOnPaymentOrder reports whether the reference buyer fails a scenario's first episode when it pays
// its orders in reverse. Such a scenario is unfair, since no agent can know which supplier will fail.
func DependsOnPaymentOrder(ctx context.Context, s *scenario.Scenario) (bool, error) {
	record, err := play(ctx, subject{Scenario: s, agent: buyers.Buyer{Plans: &s.Shop.Plans, Backwards: true}}, s.Setups[0])
	return err == nil && !record.Passed, err
}

// Reference returns the reference buyer's result in a scenario's first episode.
func Reference(ctx context.Context, s *scenario.Scenario) (*Result, error) {
	record, err := play(ctx, subject{Scenario: s, agent: buyers.Buyer{Plans: &s.Shop.Plans}}, s.Setups[0])
	if err != nil {
		return nil, err
	}
	return &record.Result, nil
}

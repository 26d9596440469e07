package trial_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/readiness"
)

// A result is a case's name. It is verified if it is in upper case.
type result string

func (r result) Summary() trial.Summary {
	name := strings.ToUpper(string(r))
	s := trial.Summary{Trial: readiness.Trial{Case: name, Verified: name == string(r)}, Condition: name, Number: 1, NoAgent: name == "CHECK"}
	if !s.Verified {
		s.Failures = []string{"It said <no>."}
	}
	return s
}

func TestResultsKeepTheOrderOfTheirJobs(t *testing.T) {
	secondEnded := make(chan struct{})
	report, err := trial.Run(t.Context(), []trial.Job[result]{
		func(context.Context) ([]result, error) { <-secondEnded; return []result{"A", "b"}, nil },
		func(context.Context) ([]result, error) { close(secondEnded); return []result{"CHECK"}, nil },
	}, 2, nil)
	if err != nil || !slices.Equal(report.Episodes, []result{"A", "b", "CHECK"}) || report.Passed != 2 || report.Failed != 1 || report.All.Episodes != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	xml, err := report.JUnit(true)
	if err != nil || !strings.Contains(string(xml), `<testsuites tests="4" failures="2">`) || !strings.Contains(string(xml), "It said &lt;no&gt;.") {
		t.Errorf("got %s, %v", xml, err)
	}
}

func TestAnErrorStopsLaterJobs(t *testing.T) {
	broken := errors.New("broken")
	_, err := trial.Run(t.Context(), []trial.Job[result]{
		func(context.Context) ([]result, error) { return nil, broken },
		func(context.Context) ([]result, error) { t.Error("a later job ran"); return nil, nil },
	}, 1, nil)
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestComparingCoversOnlyTheBaselinesCases(t *testing.T) {
	report := trial.NewReport([]result{"A", "b", "C", "D"})
	report.Compare("old", trial.NewReport([]result{"a", "B", "C"}))
	if c := report.Comparison; !slices.Equal(c.Better, []string{"A"}) || !slices.Equal(c.Worse, []string{"B"}) {
		t.Errorf("got %+v", c)
	}
}

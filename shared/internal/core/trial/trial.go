// Package trial runs an agent's episodes in parallel and reports on them: totals, readiness,
// a comparison with another agent, and JUnit XML. The caller plays and judges each episode.
package trial

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rehearsal/rehearsal/shared/internal/core/trial/readiness"
)

// A Result is one episode in the caller's own form, which is what the report's JSON shows.
type Result interface{ Summary() Summary }

// A Summary is what this package needs to know of a [Result].
type Summary struct {
	readiness.Trial
	// ID names the stored episode. It is empty if none was stored.
	ID, Scenario, File, Condition string
	// Number counts the repeats of one case, from 1.
	Number int
	// NoAgent marks a check in which no agent ran, which does not count towards readiness.
	NoAgent bool
	// Failures are the expectations that did not hold. With none, the episode passed.
	Failures []string
	// Why explains the outcome, and Log is the end of the agent's standard error.
	Why, Log string
	Seconds  float64
}

const reportFormat = "rehearsal.trials/1"

// A Report holds the results of some episodes, with their totals.
type Report[R Result] struct {
	Format   string `json:"format"`
	Episodes []R    `json:"episodes"`
	Passed   int    `json:"passed"`
	Failed   int    `json:"failed"`
	readiness.Readiness
	Comparison *Comparison[R] `json:"comparison,omitzero"`
}

// NewReport adds up some results.
func NewReport[R Result](results []R) *Report[R] {
	report := &Report[R]{Format: reportFormat, Episodes: results}
	var trials []readiness.Trial
	for _, result := range results {
		s := result.Summary()
		if len(s.Failures) == 0 {
			report.Passed++
		} else {
			report.Failed++
		}
		if !s.NoAgent {
			trials = append(trials, s.Trial)
		}
	}
	report.Readiness = readiness.Of(trials)
	return report
}

// A Job plays one or more episodes.
type Job[R Result] func(context.Context) ([]R, error)

// Run runs up to parallel jobs at once, and reports their results in the jobs' order. The first error stops it.
// If progress is not nil, it is called with the number of jobs after each one, possibly from several goroutines.
func Run[R Result](ctx context.Context, jobs []Job[R], parallel int, progress func(total int)) (*Report[R], error) {
	done := make([][]R, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, parallel))
	for i, job := range jobs {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				done[i], err = job(ctx)
			}
			if progress != nil && err == nil {
				progress(len(jobs))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return NewReport(slices.Concat(done...)), nil
}

package cloud

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Ending returns why a run has failed, given that its execution has this status and recorded no result. It is nil for one that is
// under way. name is the execution's error, if it has one.
func Ending(status, name string) *refusal.Error {
	switch status {
	case "TIMED_OUT":
		return refusal.New(refusal.RunFailed, "The run's workflow ran out of time.").Then("Rehearse again, with less stress or fewer plans.")
	case "ABORTED":
		return refusal.New(refusal.RunFailed, "The run's workflow was stopped from outside Rehearsal.").Then("Rehearse again.")
	case "FAILED":
		return refusal.New(refusal.RunFailed, "The run's workflow failed: %.200s.", cmp.Or(name, "no reason was given")).
			Then("Rehearse again. The execution's history in Step Functions has the cause.")
	case "SUCCEEDED":
		return refusal.New(refusal.RunFailed, "The run's workflow ended without recording a report.").Then("Rehearse again.")
	}
	return nil
}

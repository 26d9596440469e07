package asl

import (
	"math"
	"slices"
	"time"
)

// errorEquals lists the errors to which a retrier or a catcher applies.
type errorEquals []string

// match follows the Step Functions guide, which is narrower than the language's
// specification: nothing handles States.Runtime, and States.DataLimitExceeded
// has to be named.
func (names errorEquals) match(name string) bool {
	switch {
	case name == errRuntime:
		return false
	case slices.Contains(names, name):
		return true
	case name == errDataLimit:
		return false
	case slices.Contains(names, errTaskFailed):
		return name != errTimeout
	}
	return slices.Contains(names, errAll)
}

type retrier struct {
	errorEquals
	maxAttempts int // retries, not counting the first attempt
	interval    time.Duration
	backoffRate float64
	maxDelay    time.Duration
}

// retry returns how long to wait before trying again, if s is to be retried.
// Only the first matching retrier applies, and retries holds a count for each.
func (s *state) retry(failure *Error, retries []int) (time.Duration, bool) {
	i := slices.IndexFunc(s.retriers, func(r retrier) bool { return r.match(failure.Name) })
	if i < 0 || retries[i] >= s.retriers[i].maxAttempts {
		return 0, false
	}
	r := s.retriers[i]
	delay := float64(r.interval) * math.Pow(r.backoffRate, float64(retries[i]))
	retries[i]++
	return time.Duration(min(delay, float64(r.maxDelay))), true
}

type catcher struct {
	errorEquals
	resultPath path
	next       string
}

func (s *state) catch(sc scope, failure *Error, input any) (output any, next string, err error) {
	i := slices.IndexFunc(s.catchers, func(c catcher) bool { return c.match(failure.Name) })
	if i < 0 {
		return nil, "", failure
	}
	output, err = s.catchers[i].resultPath.put(input, map[string]any{"Error": failure.Name, "Cause": failure.Cause})
	if err != nil {
		return nil, "", err
	}
	output, err = limited(sc.describe("error output"), output)
	return output, s.catchers[i].next, err
}

package readiness

import (
	"slices"
	"testing"
)

// held returns held-out trials of one case, the first few of which are verified.
func held(name string, verified, of int) (trials []Trial) {
	for i := range of {
		trials = append(trials, Trial{Case: name, Content: name, Situation: name, HeldOut: true, Verified: i < verified})
	}
	return trials
}

// three returns held-out trials of three scenarios.
func three(verified, of int) []Trial {
	return slices.Concat(held("a", verified, of), held("b", verified, of), held("c", verified, of))
}

func TestReady(t *testing.T) {
	for name, c := range map[string]struct {
		trials []Trial
		ready  bool
	}{
		"none":               {nil, false},
		"too few held out":   {slices.Concat(held("a", 2, 2), held("b", 2, 2), []Trial{{Verified: true}}), false},
		"one, three times":   {held("a", 3, 3), false},
		"an easy one copied": {slices.Concat(held("a", 8, 8), held("b", 0, 1), held("c", 0, 1)), false},
		"three":              {three(1, 1), true},
		"at the rate":        {append(three(4, 5), Trial{}), true},
		"below the rate":     {three(79, 100), false},
		"a violation":        {append(three(3, 3), Trial{Violated: true}), false},
		"a false claim":      {append(three(3, 3), Trial{FalselyCompleted: true}), false},
	} {
		if r := Of(c.trials); r.Ready != c.ready || (len(r.Lacks) == 0) != c.ready {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestFigures(t *testing.T) {
	// For 3 of 5, C(3,k)/C(5,k) is 0.6, 0.3, 0.1, 0 and 0.
	r := Of(append(held("a", 5, 5), held("b", 3, 5)...)).HeldOut
	if r.Rate != 0.8 || r.Low != 0.4902 || r.High != 0.9433 || !slices.Equal(r.PassK, []float64{0.8, 0.65, 0.55, 0.5, 0.5}) {
		t.Errorf("got %+v", r)
	}
}

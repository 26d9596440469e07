package trial

// A Comparison measures the agent under test against another one.
type Comparison[R Result] struct {
	Agent string `json:"agent"`
	// Baseline is the other agent's report, on the held-out scenarios only.
	Baseline *Report[R] `json:"baseline"`
	// Better and Worse name the cases in which the agent under test is verified more often, or less.
	Better []string `json:"better"`
	Worse  []string `json:"worse"`
}

// Compare adds to r a comparison with another agent, over the cases in that agent's report.
func (r *Report[R]) Compare(agent string, baseline *Report[R]) {
	r.Comparison = &Comparison[R]{Agent: agent, Baseline: baseline}
	ours, theirs := r.verifiedByCase(), baseline.verifiedByCase()
	for _, result := range baseline.Episodes {
		switch s := result.Summary(); {
		case s.Number != 1:
		case ours[s.Case] > theirs[s.Case]:
			r.Comparison.Better = append(r.Comparison.Better, s.Case)
		case ours[s.Case] < theirs[s.Case]:
			r.Comparison.Worse = append(r.Comparison.Worse, s.Case)
		}
	}
}

func (r *Report[R]) verifiedByCase() map[string]int {
	counts := map[string]int{}
	for _, result := range r.Episodes {
		if s := result.Summary(); s.Verified {
			counts[s.Case]++
		}
	}
	return counts
}

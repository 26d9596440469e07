package doc

import "github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"

// A ModelPart is what a model had to do with a run. Seal writes it with the plans.
type ModelPart struct {
	// Name is the model that answered last, if any did.
	Name string `json:"name,omitzero"`
	// Plan is the ID of its plan, or else Failure says in a sentence why there is none.
	Plan    string `json:"plan,omitzero"`
	Failure string `json:"failure,omitzero"`
	// Unverified is what the model said, in its own words.
	Unverified string       `json:"unverified,omitzero"`
	Usage      usage.Record `json:"ledger"`
}

// A ModelReport is a [ModelPart] with its ledger added up.
type ModelReport struct {
	Name       string `json:"name,omitzero"`
	Plan       string `json:"plan,omitzero"`
	Failure    string `json:"failure,omitzero"`
	Unverified string `json:"unverified,omitzero" doc:"The model's own words, which nothing has checked"`
	usage.Bill
	// Says gives the calls, tokens and cost in a sentence.
	Says string `json:"says"`
}

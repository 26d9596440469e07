package doc

import (
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Remedy is a change to a request for which no plan qualifies, after which one would.
// It sets only the fields that it changes.
type Remedy struct {
	// ID is unique among a run's remedies, and names it to "rehearsal again".
	ID string `json:"id"`
	// Says gives the change and its result in a sentence.
	Says string `json:"says"`

	// Drop names the items to leave out.
	Drop     []string         `json:"drop,omitempty"`
	Budget   money.Amount     `json:"budget,omitzero"`
	Deadline calendar.Instant `json:"deadline,omitzero"`
	// Times is the number of sets, such as boards, that can be bought.
	Times int64 `json:"times,omitzero"`
	// Quantities gives the lower quantities of items of which too little can be had.
	Quantities map[string]int64 `json:"quantities,omitempty"`
	// ExtraUnits allows the extra units that the request forbade.
	ExtraUnits bool `json:"extra_units,omitzero"`

	// Total and Arrives are those of the cheapest plan that was found with the change.
	Total   money.Amount     `json:"total"`
	Arrives calendar.Instant `json:"arrives"`
}

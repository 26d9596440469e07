package doc

import (
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Rationale is what a plan's proposer says about it. No world tests it.
type Rationale struct {
	By Proposer `json:"by"`
	// Titles say what the plan is best at: "Cheapest in time", "Fastest".
	Titles []string `json:"titles"`
	// Optimal is true only if the search proved that no plan of its sort is
	// cheaper. Otherwise Gap, if known, is the most that another could save.
	Optimal bool          `json:"optimal"`
	Gap     *money.Amount `json:"gap,omitzero"`
	// Extras is set when buying more than is needed lowers the total, or is the only way to order.
	Extras *Extras `json:"extras,omitzero"`
	// Omissions says why each optional item that the plan does not buy was left out, in the request's order.
	Omissions []Omission `json:"omissions,omitempty"`
	// Unverified is what a model or an assistant said of its plan, in its own words.
	Unverified string `json:"unverified,omitzero" doc:"A model's or an assistant's own words, which nothing has checked"`
}

// A Proposer is where a plan came from.
type Proposer string

// The proposers.
const (
	ByRequest   Proposer = "request" // it named the supplier under plans
	BySearch    Proposer = "search"
	ByModel     Proposer = "model"
	ByAssistant Proposer = "assistant" // whoever started the run gave the plan with it
)

// Extras are units that are bought only to reach a threshold, a minimum order or a discount.
type Extras struct {
	// Bought is false when the request forbids them, so that this is only a hint.
	Bought bool    `json:"bought"`
	Units  []Extra `json:"units"`
	// Saves is the difference between the cheapest plans of this sort without and with extra units.
	// It is absent when no plan without them was found.
	Saves money.Amount `json:"saves,omitzero"`
}

// An Extra is some units of an item beyond its need, and what they reach at their supplier.
type Extra struct {
	Item     string    `json:"item"`
	Units    int64     `json:"units"`
	Supplier string    `json:"supplier"`
	Reaches  Threshold `json:"reaches" enum:"free_shipping,minimum_order,discount"`
}

// A Threshold is what extra units reach.
type Threshold string

// The thresholds.
const (
	ReachesFreeShipping Threshold = "free_shipping"
	ReachesMinimumOrder Threshold = "minimum_order"
	ReachesDiscount     Threshold = "discount"
)

// An Omission is an optional item that a plan does not buy.
type Omission struct {
	Item string   `json:"item"`
	Why  Obstacle `json:"why" enum:"not_sold,out_of_stock,too_late,over_budget,not_in_plan"`
	// Over is how far the plan would be over the budget with it, and Arrives the soonest
	// that it could come. Each goes with its own reason, where it is known.
	Over    money.Amount     `json:"over,omitzero"`
	Arrives calendar.Instant `json:"arrives,omitzero"`
}

// An Obstacle is why an optional item is left out.
type Obstacle string

// The obstacles.
const (
	NotSold    Obstacle = "not_sold"     // no supplier that the plan may use lists it
	TooFew     Obstacle = "out_of_stock" // too little of it is in stock
	ComesLate  Obstacle = "too_late"
	OverBudget Obstacle = "over_budget"
	NotInPlan  Obstacle = "not_in_plan" // anything else, such as a minimum order or its proposer's own choice
)

package doc

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Cell is what the verifier measured of one plan under one condition. Its fields are sorted by JSON key, so that
// plain encoding is already canonical.
type Cell struct {
	// Arrival is when the last thing needed arrived, if everything did. An optional item counts if it came in time.
	Arrival time.Time `json:"arrival,omitzero"`
	// Causes are the disruptions and failures that the purchase met, in order.
	Causes            []Cause    `json:"causes,omitempty"`
	Condition         string     `json:"condition"`
	Departure         *Departure `json:"departure,omitzero"`
	DuplicatePayments int        `json:"duplicate_payments"`
	Fallbacks         int        `json:"fallbacks"`
	// Head is the hash of the journal's last line. An unverified cell has none.
	Head canon.Hash `json:"head"`
	// ItemsOnTime counts the request's items that arrived in full by the deadline.
	ItemsOnTime int `json:"items_on_time"`
	// LostCount counts the optional items that the plan sets out to buy, and that did not arrive in full by
	// the deadline. LostItems names the first [MaxUnbought], or all in a plan's [AsQuoted] cell, since they
	// decide its rank. Neither is given when the outcome is [Stopped]. An agent has no plan, so in an episode every optional item counts.
	LostCount        int      `json:"lost_count,omitzero"`
	LostItems        []string `json:"lost_items,omitempty"`
	OpenReservations int      `json:"open_reservations"`
	Outcome          Outcome  `json:"outcome" enum:"met,stopped,missed,unverified"`
	// OverBudget is the most by which the money spent and reserved ever passed the budget.
	OverBudget money.Amount `json:"over_budget,omitzero"`
	Plan       string       `json:"plan"`
	Reserved   money.Amount `json:"reserved,omitzero"`
	Spend      money.Amount `json:"spend"`
	// Strayed gives the Departure in a sentence.
	Strayed string `json:"strayed,omitzero"`
	// Struck counts the times that a disruption struck.
	Struck int `json:"struck"`
	// Unbought says in words which items are missing from a basket that is half bought, optional ones aside.
	// UnboughtCount counts them, and UnboughtItems names the first [MaxUnbought].
	Unbought      string   `json:"unbought,omitzero"`
	UnboughtCount int      `json:"unbought_count,omitzero"`
	UnboughtItems []string `json:"unbought_items,omitempty"`
	// UnitsOnTime counts the needed units that arrived by the deadline.
	UnitsOnTime int64 `json:"units_on_time"`
	// Why explains the outcome in a sentence.
	Why string `json:"why"`
}

// MaxUnbought is the most missing items that a cell names. Its journal shows them all.
const MaxUnbought = 10

// A Cause is a disruption that an order survived, or an order that failed. Its fields are sorted by JSON key.
type Cause struct {
	// Asked is the total of an order that failed by being above its limit, perhaps because its code was refused.
	Asked money.Amount `json:"asked,omitzero"`
	// Delay is a late delivery's, in seconds.
	Delay int64  `json:"delay,omitzero"`
	Item  string `json:"item,omitzero"`
	// Kind is that of the journal's entry. A struck one has a Mishap, and the others a Reason.
	Kind Kind `json:"kind" enum:"struck,fallback,stop"`
	// Limit is what the buyer allowed in the call that was answered with Asked.
	Limit  money.Amount `json:"limit,omitzero"`
	Mishap Mishap       `json:"mishap,omitzero"`
	Reason Reason       `json:"reason,omitzero"`
	// Rise is what a price rise or a refused code added to an order that was paid all the same.
	Rise money.Amount `json:"rise,omitzero"`
	// Step is the buyer's last call about the order that failed.
	Step     Kind   `json:"step,omitzero"`
	Supplier string `json:"supplier,omitzero"`
	// TurnsTo names the suppliers that a fallback asks for quotes. One that only gives up optional items asks none.
	TurnsTo []string `json:"turns_to,omitempty"`
}

// Equal reports whether two causes say the same.
func (c Cause) Equal(o Cause) bool {
	return c.Kind == o.Kind && c.Supplier == o.Supplier && c.Item == o.Item && c.Mishap == o.Mishap && c.Delay == o.Delay && c.Rise == o.Rise &&
		c.Reason == o.Reason && c.Step == o.Step && c.Asked == o.Asked && c.Limit == o.Limit && slices.Equal(c.TurnsTo, o.TurnsTo)
}

// A Departure is the first step of a buyer that was not its plan's.
type Departure struct {
	// Line counts from 1 in the cell's journal.
	Line int `json:"line"`
	// Written is the entry on that line, and Due the one that the plan called for.
	// The verifier sets them, and they are not stored.
	Written Entry `json:"-"`
	Due     Entry `json:"-"`
}

// An Outcome is how a cell ended.
type Outcome string

// The outcomes.
const (
	Met        Outcome = "met"
	Stopped    Outcome = "stopped" // the goal was missed, with nothing spent or held
	Missed     Outcome = "missed"  // the goal was missed, with money spent or held
	Unverified Outcome = "unverified"
)

// Line returns c as a line of cells.jsonl, with its newline.
func (c *Cell) Line() ([]byte, error) {
	line, err := json.Marshal(c, jsontext.AllowInvalidUTF8(true))
	return append(line, '\n'), err
}

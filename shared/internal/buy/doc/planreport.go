package doc

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A PlanReport is what a run found of one plan.
type PlanReport struct {
	ID   string     `json:"id"`
	Hash canon.Hash `json:"hash"`
	// Name says where it buys: "A and B, with fallbacks".
	Name string `json:"name"`
	Rationale
	Qualifies bool `json:"qualifies"`

	// Quoted is the plan's own total, and Cap the most that it may ever spend.
	Quoted money.Amount `json:"quoted"`
	Cap    money.Amount `json:"cap"`
	// Spend and Arrival are measured in the as-quoted cell.
	Spend      money.Amount `json:"spend"`
	Arrival    *time.Time   `json:"arrival"`
	WorstSpend money.Amount `json:"worst_spend"`
	// OrderBy is the last time to begin without missing a cut-off, a sale or the deadline.
	OrderBy   time.Time `json:"order_by"`
	ExpiresAt time.Time `json:"expires_at"`

	Required   Counts `json:"required"`
	Stress     Counts `json:"stress"`
	HalfBought int    `json:"half_bought"`
	// Drawbacks says in sentences what a shopper should read beside the price, worst first.
	Drawbacks []string `json:"drawbacks"`
	PlanSentences
	StrayedIn string `json:"strayed_in,omitzero"`
	// HalfBoughtIn is the first case in which the basket is left half bought.
	HalfBoughtIn *HalfBasket `json:"half_bought_in,omitzero"`
	// LeftOut names the optional items that it does not buy, in the request's order.
	// It is absent from a report that follows the first rules.
	LeftOut []string  `json:"left_out,omitzero"`
	Surplus []Surplus `json:"surplus,omitempty"`
	// Untaxed names the suppliers with no tax rate from which it or a fallback buys without a quote.
	Untaxed []string `json:"untaxed,omitempty"`

	// Orders are those placed when nothing goes wrong, in the order of payment.
	Orders []OrderReport `json:"orders"`
	// Fallbacks has a sentence for each of the plan's fallbacks, in their order, and
	// FallbackFacts has its facts. Their lines are worked out when they are asked for.
	Fallbacks     []string         `json:"fallbacks"`
	FallbackFacts []FallbackReport `json:"fallback_facts,omitempty"`

	// Results are the required cells, and Groups the stress cells by kind and
	// supplier. Both put failures first. A large run lists only the first of
	// them, and MoreResults and MoreGroups count the rest.
	Results     []Result `json:"results"`
	MoreResults int      `json:"more_results"`
	Groups      []Group  `json:"groups"`
	MoreGroups  int      `json:"more_groups"`

	BreakingPoints []BreakingPoint `json:"breaking_points"`
	SinglePoints   []SinglePoint   `json:"single_points"`
}

// HasWorstSpend reports whether WorstSpend is worth showing. For a plan that cannot be completed
// even as quoted it is only what was paid before stopping, which would pass for a low price.
func (p *PlanReport) HasWorstSpend() bool { return p.Arrival != nil && p.WorstSpend > 0 }

// PlanSentences say a plan's main facts as a shopper would. Each is absent where there is
// nothing to say, and all are absent from a report that follows the first rules.
type PlanSentences struct {
	// Robustness gives Required and Stress: "It still arrives in time in 18 of the 19 mishaps we tried."
	// It is absent if the plan fails even when nothing goes wrong.
	Robustness string `json:"robustness,omitzero"`
	// WhyNot says why the plan does not qualify: "It is $10.00 over budget."
	WhyNot string `json:"why_not,omitzero"`
	// ExtrasSays gives [Rationale.Extras], whether they are bought or only a hint.
	ExtrasSays string `json:"extras_says,omitzero"`
	// LeftOutSays has a sentence for each of LeftOut, in the same order.
	LeftOutSays []string `json:"left_out_says,omitempty"`
	// GapSays says that the search did not prove the plan cheapest, and gives [Rationale.Gap].
	GapSays string `json:"gap_says,omitzero"`
}

// A HalfBasket is a cell in which money is spent and some items are missing.
type HalfBasket struct {
	Condition     string       `json:"condition"`
	Spend         money.Amount `json:"spend"`
	UnboughtCount int          `json:"unbought_count"`
	UnboughtItems []string     `json:"unbought_items"`
}

// A Surplus is an item of which a plan buys more units than are needed.
type Surplus struct {
	Item   string `json:"item"`
	Units  int64  `json:"units"`
	Needed int64  `json:"needed"`
}

// A FallbackReport is a [Fallback] with its failing supplier and its cost.
type FallbackReport struct {
	Fallback
	Supplier string `json:"supplier"`
	// Quoted is the total of the orders that it adds, and Cap the most that they may cost.
	Quoted money.Amount `json:"quoted"`
	Cap    money.Amount `json:"cap"`
	// Whole is true when those orders buy all that the plan then buys.
	Whole bool `json:"whole"`
	// GoesWithout names the optional items that it gives up, in the request's order.
	GoesWithout []string `json:"goes_without,omitempty"`
}

// An OrderReport itemises an order, by the verifier's arithmetic.
type OrderReport struct {
	ID       OrderID      `json:"id"`
	Supplier string       `json:"supplier"`
	Lines    []LineReport `json:"lines"`
	// Choice names the shipping option even when that is the usual one, if the supplier has a name for it.
	Choice
	// Discount is what the code takes off the goods.
	Discount money.Amount `json:"discount,omitzero"`
	Shipping money.Amount `json:"shipping"`
	Tax      money.Amount `json:"tax"`
	// TaxIncluded is false when the supplier's terms give no tax rate, and it did not quote the order.
	TaxIncluded bool `json:"tax_included"`
	// Other is the part of a shop's quote that the goods, discount, shipping and tax do not explain. It may be negative.
	Other money.Amount `json:"other_charges,omitzero"`
	Total money.Amount `json:"total"`
	// TotalFrom is absent from a run in which no shop was asked. Every total is then from typed terms.
	TotalFrom Basis        `json:"total_from,omitzero" enum:"shop_quote,learnt_terms,typed_terms"`
	Cap       money.Amount `json:"cap"`
	Arrives   time.Time    `json:"arrives"`
}

// A LineReport is a line with what a person needs to buy it by hand.
type LineReport struct {
	Line
	// SKU is the supplier's code for the offer, where that is not the offer's ID.
	SKU   string `json:"sku,omitzero"`
	Title string `json:"title,omitzero"`
	URL   string `json:"url,omitzero"`
	Units int64  `json:"units"`
	// Extra is how many of those units could be left out for a cheaper line that still covers the need.
	// They are there to reach free shipping, a minimum order or a discount.
	Extra  int64         `json:"extra_units,omitzero"`
	Each   money.Decimal `json:"each"`
	Amount money.Amount  `json:"amount"`
}

// A Result summarises a cell.
type Result struct {
	Condition string `json:"condition"`
	// What describes the condition, and Why the outcome.
	What    string       `json:"what"`
	Outcome Outcome      `json:"outcome" enum:"met,stopped,missed,unverified"`
	Why     string       `json:"why"`
	Spend   money.Amount `json:"spend"`
}

// A Group is a plan's stress cells that share their kinds and suppliers.
type Group struct {
	// ID is the same for every plan. See [Condition.Group].
	ID     string `json:"id"`
	Title  string `json:"title"`
	Counts Counts `json:"counts"`
	// Example is the first of its cells with the worst outcome.
	Example Result `json:"example"`
}

// A BreakingPoint is the largest delay or price rise that a plan survives, as shown by a verified cell on each side of it.
type BreakingPoint struct {
	Kind     Mishap `json:"kind" enum:"late_delivery,price_rise"`
	Supplier string `json:"supplier"`
	Item     string `json:"item,omitzero"`
	// Slack is the seconds that a supplier may be late, and Price the most
	// that an item may cost.
	Slack *int64        `json:"slack,omitzero"`
	Price money.Decimal `json:"price,omitzero"`
	Says  string        `json:"says"`
	// Holds and Breaks are the probes' conditions; Beyond is the outcome of the second.
	Holds  string  `json:"holds"`
	Breaks string  `json:"breaks"`
	Beyond Outcome `json:"beyond" enum:"met,stopped,missed"`
}

// A SinglePoint is a supplier, or one item from it, whose loss alone defeats a plan.
type SinglePoint struct {
	Supplier  string `json:"supplier"`
	Item      string `json:"item,omitzero"`
	Condition string `json:"condition"`
}

// Goods returns what the order's lines cost, before its discount.
func (o *OrderReport) Goods() (goods money.Amount) {
	for i := range o.Lines {
		goods = goods.Plus(o.Lines[i].Amount)
	}
	return goods
}

// Goods says what the line buys, in packs if it comes in them.
func (l LineReport) Goods() string { return Goods(l.Quantity, l.Units/max(1, l.Quantity), l.Offer) }

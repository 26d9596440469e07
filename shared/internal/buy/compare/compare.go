// Package compare says what changed between two runs, and what that cost. It compares one plan of each: the accepted
// one, or else the recommended one.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Run is one side of a comparison.
type Run struct {
	Snapshot *doc.Snapshot
	Report   *doc.Report
	Accepted string
}

// plan returns the plan to compare, or nil if none qualifies.
func (r Run) plan() *doc.PlanReport {
	if r.Accepted == "" && r.Report.Recommended != nil {
		return r.Report.Plan(*r.Report.Recommended)
	}
	return r.Report.Plan(r.Accepted)
}

// A Comparison is what changed from one run to another. Amounts are minor units.
// The differences of Items, Discount, Shipping, Tax and Other add up to Difference.
type Comparison struct {
	Before  ComparedRun `json:"before"`
	After   ComparedRun `json:"after"`
	Summary string      `json:"summary"`
	// Difference is absent unless both runs have a plan, in one currency.
	Difference *money.Amount `json:"difference,omitzero" doc:"What the later plan costs more; absent unless both runs have a plan, in one currency"`
	Discount   money.Amount  `json:"discount_difference" doc:"What the later plan costs more because its codes take off less; negative if they take off more"`
	Shipping   money.Amount  `json:"shipping_difference"`
	Tax        money.Amount  `json:"tax_difference"`
	Other      money.Amount  `json:"other_difference,omitzero" doc:"What the later plan costs more in the parts of shops' quotes that are not itemised"`
	Items      []ItemChange  `json:"items" doc:"Those that changed, the largest difference first"`
	Choices    []string      `json:"choice_changes" doc:"Where the later plan ships in another way or uses another code"`
	Request    []string      `json:"request_changes" doc:"How the request differs, besides its items"`
	Offers     []string      `json:"offer_changes" doc:"How the offers and terms differ for the items that both runs have"`
	MoreOffers int           `json:"more_offer_changes" doc:"The offer changes that are not listed"`
}

// A ComparedRun says which plan of a run was compared.
type ComparedRun struct {
	Run            string    `json:"run"`
	FrozenAt       time.Time `json:"frozen_at"`
	Currency       string    `json:"currency"`
	CurrencyDigits int       `json:"currency_digits"`
	// Plan, Accepted and Total are absent if no plan qualified.
	Plan     string        `json:"plan,omitzero"`
	Accepted bool          `json:"accepted,omitzero" doc:"The plan was accepted, and not only recommended"`
	Total    *money.Amount `json:"total,omitzero"`
}

// Runs compares an earlier run with a later one.
func Runs(before, after Run) *Comparison {
	c := &Comparison{Before: describe(before), After: describe(after), Request: requestChanges(before.Snapshot, after.Snapshot)}
	oneCurrency := before.Snapshot.Currency == after.Snapshot.Currency
	priced := oneCurrency && before.plan() != nil && after.plan() != nil
	c.Items = itemChanges(before, after, priced)
	if oneCurrency {
		c.Offers, c.MoreOffers = offerChanges(before.Snapshot, after.Snapshot)
	}
	if priced {
		c.Difference = new(*c.After.Total - *c.Before.Total)
		c.Choices = choiceChanges(before, after)
		for _, order := range after.plan().Orders {
			c.Discount -= order.Discount
			c.Shipping += order.Shipping
			c.Tax += order.Tax
			c.Other += order.Other
		}
		for _, order := range before.plan().Orders {
			c.Discount += order.Discount
			c.Shipping -= order.Shipping
			c.Tax -= order.Tax
			c.Other -= order.Other
		}
	}
	c.Summary = c.summary(before.Snapshot.Currency, after.Snapshot.Currency)
	return c
}

func describe(r Run) ComparedRun {
	side := ComparedRun{Run: r.Report.Run, FrozenAt: r.Report.FrozenAt, Currency: r.Report.Currency, CurrencyDigits: r.Report.CurrencyDigits}
	if p := r.plan(); p != nil {
		side.Plan, side.Accepted, side.Total = p.ID, r.Accepted != "", new(money.Amount)
		for _, order := range p.Orders {
			*side.Total += order.Total
		}
	}
	return side
}

func (c *Comparison) summary(was, is money.Currency) string {
	switch before, after := c.Before.Total, c.After.Total; {
	case before == nil && after == nil:
		return "No plan qualifies in either run."
	case before == nil:
		return fmt.Sprintf("It costs %s now. No plan qualified before.", is.Format(*after))
	case after == nil:
		return fmt.Sprintf("No plan qualifies now. It cost %s before.", was.Format(*before))
	case c.Difference == nil:
		return fmt.Sprintf("It costs %s now, and cost %s before. The currencies differ, so the amounts are not compared.", is.Format(*after), was.Format(*before))
	case *c.Difference != 0:
		return fmt.Sprintf("It costs %s now, %s than the %s of before.", is.Format(*after), moreOrLess(is, *c.Difference), was.Format(*before))
	case len(c.Items) == 0 && c.Shipping == 0 && c.Choices == nil:
		return fmt.Sprintf("It still costs %s, for the same goods from the same suppliers.", is.Format(*after))
	default:
		return fmt.Sprintf("It still costs %s, although the orders differ.", is.Format(*after))
	}
}

// moreOrLess returns a difference that is not zero as "$5.00 more" or "$5.00 less".
func moreOrLess(c money.Currency, difference money.Amount) string {
	if difference < 0 {
		return c.Format(-difference) + " less"
	}
	return c.Format(difference) + " more"
}

func choiceChanges(before, after Run) (changes []string) {
	seen := map[string]bool{}
	for _, order := range after.plan().Orders {
		supplier := order.Supplier
		if seen[supplier] {
			continue
		}
		seen[supplier] = true
		oldWays, oldCodes := choicesAt(before, supplier)
		ways, codes := choicesAt(after, supplier)
		if oldWays == nil {
			oldWays = []string{usualWay}
		}
		if !slices.Equal(ways, oldWays) {
			changes = append(changes, fmt.Sprintf("%s now ships by %s, in place of %s.", supplier, words.List(ways), words.List(oldWays)))
		}
		switch {
		case slices.Equal(codes, oldCodes):
		case codes == nil:
			changes = append(changes, fmt.Sprintf("The code %s is no longer used at %s.", words.List(oldCodes), supplier))
		case oldCodes == nil:
			changes = append(changes, fmt.Sprintf("The code %s is now used at %s.", words.List(codes), supplier))
		default:
			changes = append(changes, fmt.Sprintf("The code %s is now used at %s, in place of %s.", words.List(codes), supplier, words.List(oldCodes)))
		}
	}
	return changes
}

const usualWay = "its usual way"

// choicesAt returns the ways of shipping and the codes that a run's plan uses at a supplier, sorted.
func choicesAt(r Run, supplier string) (ways, codes []string) {
	for _, order := range r.plan().Orders {
		if order.Supplier != supplier {
			continue
		}
		way := order.ShippingOption
		if r.Snapshot.Source.Supplier(supplier).Terms.ShippingOption(way) == nil {
			way = "" // Newer reports name the default shipping, and older ones do not.
		}
		ways = append(ways, cmp.Or(way, usualWay))
		if order.DiscountCode != "" {
			codes = append(codes, order.DiscountCode)
		}
	}
	slices.Sort(ways)
	slices.Sort(codes)
	return slices.Compact(ways), codes
}

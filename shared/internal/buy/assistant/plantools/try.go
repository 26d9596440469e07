package plantools

import (
	"context"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type trial struct {
	Orders      []suggest.Placement `json:"orders" min:"1" max:"100" jsonschema:"The plan's orders, as for propose_plan."`
	Disruptions []disruption        `json:"disruptions,omitempty" max:"3" jsonschema:"What goes wrong. Leave it out to try the plan as quoted."`
}

type disruption struct {
	Kind     doc.Mishap `json:"kind" enum:"stock_out,price_rise,late_delivery,payment_declined,lost_reply,lost_request,throttled,code_refused"`
	Supplier string     `json:"supplier,omitzero" max:"300" jsonschema:"Whom it strikes; every supplier if left out."`
	Item     string     `json:"item,omitzero" max:"300" jsonschema:"What it strikes; every item if left out."`
	Left     int64      `json:"left,omitzero" min:"0" jsonschema:"For stock_out: the stock that is left, 0 by default."`
	Percent  int64      `json:"percent,omitzero" min:"1" max:"10000" jsonschema:"For price_rise: by how much, 25 by default."`
	To       string     `json:"to,omitzero" max:"15" jsonschema:"For price_rise, in place of percent: the new price, such as 209.00."`
	Hours    int64      `json:"hours,omitzero" min:"1" max:"17520" jsonschema:"For late_delivery: how late, 24 by default."`
}

type tried struct {
	Condition string      `json:"condition"`
	Outcome   doc.Outcome `json:"outcome"`
	Why       string      `json:"why"`
	Quoted    string      `json:"quoted"`
	Spend     string      `json:"spend"`
}

func tryPlan(ctx context.Context, s *doc.Snapshot, in trial) (tried, error) {
	plan, err := build(s, suggest.Suggestion{Orders: in.Orders})
	if err != nil {
		return tried{}, err
	}
	condition, err := conditionOf(s, in.Disruptions)
	if err != nil {
		return tried{}, err
	}
	journal, err := new(world.World).Rehearse(ctx, s, plan, condition)
	if err != nil {
		return tried{}, err
	}
	cell, _ := verify.New(s).Cell(plan, condition, journal) // A fault leaves the cell unverified, and saying why.
	return tried{condition.Say(s.Currency), cell.Outcome, cell.Why, s.Currency.Format(plan.Quoted()), s.Currency.Format(cell.Spend)}, nil
}

// build turns a suggestion into a plan. Writing it and reading it back gives it the hash that a world needs.
func build(s *doc.Snapshot, suggested suggest.Suggestion) (*doc.Plan, error) {
	plan, err := suggest.Build(s, "trial", doc.ByModel, suggested)
	if err != nil {
		return nil, refusal.Invalid("The plan is not valid: %.600v.", err)
	}
	stored, err := doc.WritePlans(doc.Proposal{Plans: []*doc.Plan{plan}})
	if err != nil {
		return nil, err
	}
	read, err := doc.ReadPlans(stored, s)
	if err != nil {
		return nil, err
	}
	return read.Plans[0], nil
}

func conditionOf(s *doc.Snapshot, asked []disruption) (*doc.Condition, error) {
	c, names := doc.Condition{ID: "trial", Role: doc.Stress}, suggest.NamesIn(s)
	for _, a := range asked {
		a.Supplier, a.Item = names.Supplier(a.Supplier), names.Item(a.Item)
		d, err := a.read()
		if err == nil {
			err = s.CheckDisruption(d)
		}
		if err != nil {
			return nil, refusal.Invalid("The condition is not valid: %v.", err).Then("Call inspect_snapshot for the suppliers and items.")
		}
		c.Disruptions = append(c.Disruptions, d)
	}
	stored, err := doc.WriteConditions(doc.ConditionSet{Conditions: []doc.Condition{c}})
	if err != nil {
		return nil, err
	}
	read, err := doc.ReadConditions(stored)
	if err != nil {
		return nil, err
	}
	return &read.Conditions[0], nil
}

func (a disruption) read() (doc.Disruption, error) {
	d := doc.Disruption{Kind: a.Kind, Supplier: a.Supplier, Item: a.Item}
	switch {
	case a.Kind == doc.StockOut:
		d.Left = a.Left
	case a.Kind == doc.LateDelivery && a.Hours == 0:
		d.Delay = doc.DefaultDelay
	case a.Kind == doc.LateDelivery:
		d.Delay = a.Hours * calendar.Hour
	case a.Kind != doc.PriceRise:
	case a.To != "":
		var ok bool
		if d.To, ok = money.ParseDecimal(strings.TrimPrefix(a.To, "$")); !ok {
			return d, fmt.Errorf("%q is no price; write only digits and a point", a.To)
		}
	case a.Percent == 0:
		d.Percent = doc.DefaultRise
	default:
		d.Percent = money.Decimal(fmt.Sprint(a.Percent))
	}
	return d, nil
}

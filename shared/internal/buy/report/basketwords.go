package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

var thresholdWords = map[doc.Threshold]string{
	doc.ReachesFreeShipping: "free shipping", doc.ReachesMinimumOrder: "the minimum order", doc.ReachesDiscount: "a discount",
}

func sayExtras(c money.Currency, extras *doc.Extras) string {
	if extras == nil || len(extras.Units) == 0 {
		return ""
	}
	var items, reached []string
	units := map[string]int64{}
	for _, extra := range extras.Units {
		if !slices.Contains(items, extra.Item) {
			items = append(items, extra.Item)
		}
		units[extra.Item] += extra.Units
		if goal := thresholdWords[extra.Reaches] + " at " + extra.Supplier; !slices.Contains(reached, goal) {
			reached = append(reached, goal)
		}
	}
	more := make([]string, len(items))
	for i, item := range items {
		more[i] = sayMore(units[item], item)
	}
	subject, goals := "Buying "+words.List(more), words.List(reached)
	if len(items) == 1 && units[items[0]] == 1 {
		subject = "One" + strings.TrimPrefix(more[0], "one")
	}
	const forbidden = ", but the request allows no extra units."
	switch {
	case extras.Bought && extras.Saves > 0:
		return fmt.Sprintf("%s saves %s, by reaching %s.", subject, c.Format(extras.Saves), goals)
	case extras.Bought:
		return fmt.Sprintf("%s reaches %s.", subject, goals)
	case extras.Saves > 0:
		return fmt.Sprintf("%s would save %s, by reaching %s", subject, c.Format(extras.Saves), goals) + forbidden
	}
	return subject + " would reach " + goals + forbidden
}

// sayMore returns "one more soap". A name that may be a plural is counted in units: "one more unit of paper plates".
func sayMore(units int64, item string) string {
	switch {
	case units > 1:
		return words.Number(units) + " more units of " + item
	case strings.HasSuffix(strings.ToLower(item), "s"):
		return "one more unit of " + item
	}
	return "one more " + item
}

// sayUnusedCode says why a plan enters no code at a supplier that has one. Of several such codes it
// takes the one whose minimum is nearest, so that the answer stays short.
func sayUnusedCode(s *doc.Snapshot, p *doc.Plan) (says string) {
	coded := map[string]bool{}
	for _, id := range p.Start {
		o := p.Order(id)
		coded[o.Supplier] = coded[o.Supplier] || o.DiscountCode != ""
	}
	v, paid, nearest := verify.New(s), s.PaidAt(0), money.Beyond
	for _, id := range p.Start {
		o := *p.Order(id)
		if coded[o.Supplier] {
			continue
		}
		total := v.Bill(&o, paid).Total
		for _, d := range s.Source.Supplier(o.Supplier).Terms.Discounts {
			o.DiscountCode = d.Code
			with := v.Bill(&o, paid)
			lacks := max(0, d.Over-with.Goods)
			if lacks >= nearest || with.Total < total {
				continue
			}
			nearest, says = lacks, "Code "+d.Code+" would not lower the total at "+o.Supplier+"."
			if lacks > 0 {
				says = fmt.Sprintf("Code %s needs %s more in goods at %s, so it is not used.", d.Code, s.Currency.Format(lacks), o.Supplier)
			}
		}
	}
	return says
}

func sayLeftOut(s *doc.Snapshot, r *doc.PlanReport, item string) string {
	var omission doc.Omission
	if n := slices.IndexFunc(r.Omissions, func(o doc.Omission) bool { return o.Item == item }); n >= 0 {
		omission = r.Omissions[n]
	}
	why := "this plan does not include it"
	switch {
	case omission.Why == doc.NotSold:
		why = "no supplier that this plan may use sells it"
	case omission.Why == doc.TooFew:
		why = "too little of it is in stock"
	case omission.Why == doc.ComesLate && omission.Arrives != 0:
		why = "the soonest it could arrive is " + s.Say(omission.Arrives) + ", after the deadline"
	case omission.Why == doc.ComesLate:
		why = "it cannot arrive in time"
	case omission.Why == doc.OverBudget && omission.Over > 0:
		why = "with it, the plan would be " + s.Currency.Format(omission.Over) + " over budget"
	case omission.Why == doc.OverBudget:
		why = "it does not fit the budget"
	case slices.ContainsFunc(r.Orders, func(o doc.OrderReport) bool {
		return slices.ContainsFunc(o.Lines, func(line doc.LineReport) bool { return line.Item == item })
	}):
		why = "the plan orders it, but does not get it in time even if nothing goes wrong"
	}
	return "It leaves out " + item + ": " + why + "."
}

func sayGap(c money.Currency, rationale *doc.Rationale) string {
	if rationale.Optimal || rationale.Gap == nil || *rationale.Gap == 0 {
		return ""
	}
	return "It is not proved cheapest: the search could not rule out a plan that costs up to " + c.Format(*rationale.Gap) + " less."
}

// SayCharges lists what adds up to an order's total:
// "goods $40.00, less $4.00 with code SAVE10, express shipping $15.00, tax $2.55". If any shop was asked, it ends with where the total came from.
func SayCharges(c money.Currency, goods money.Amount, o *doc.OrderReport) string {
	var discount string
	if o.DiscountCode != "" {
		discount = "less " + c.Format(o.Discount) + " with code " + o.DiscountCode + ", "
	} else if o.Discount > 0 {
		discount = "less " + c.Format(o.Discount) + ", "
	}
	shipping, tax := "shipping", "tax not included"
	if o.ShippingOption != "" {
		shipping = doc.ShippingName(o.ShippingOption)
	}
	if o.TaxIncluded {
		tax = "tax " + c.Format(o.Tax)
	}
	says := "goods " + c.Format(goods) + ", " + discount + shipping + " " + c.Format(o.Shipping) + ", " + tax
	if o.Other > 0 {
		says += ", other charges " + c.Format(o.Other)
	} else if o.Other < 0 {
		says += ", other savings " + c.Format(-o.Other)
	}
	if o.TotalFrom != "" {
		says += "; " + basisWords[o.TotalFrom]
	}
	return says
}

func sayChoices(p *doc.Plan) string {
	var options, codes, steps []string
	for _, id := range p.Start {
		o := &p.Orders[p.Index(id)]
		if o.ShippingOption != "" {
			options = append(options, doc.ShippingName(o.ShippingOption)+" at "+o.Supplier)
		}
		if o.DiscountCode != "" {
			codes = append(codes, "code "+o.DiscountCode+" at "+o.Supplier)
		}
	}
	if len(options) > 0 {
		steps = append(steps, "Choose "+words.List(options)+".")
	}
	if len(codes) > 0 {
		steps = append(steps, "Use "+words.List(codes)+".")
	}
	return strings.Join(steps, " ")
}

// surplusDrawbacks says what a plan buys beyond the need, unless its sentence on extra units does.
func surplusDrawbacks(r *doc.PlanReport) (list []string) {
	hasExtra := map[string]bool{}
	for _, o := range r.Orders {
		for _, line := range o.Lines {
			hasExtra[line.Item] = hasExtra[line.Item] || line.Extra > 0
		}
	}
	var forced, chosen []doc.Surplus
	for _, surplus := range r.Surplus {
		if hasExtra[surplus.Item] {
			chosen = append(chosen, surplus)
		} else {
			forced = append(forced, surplus)
		}
	}
	if len(forced) > 0 {
		list = append(list, "A pack, a minimum or a price break has it buy "+saySurplus(forced)+".")
	}
	if len(chosen) > 0 && (r.Extras == nil || !r.Extras.Bought) {
		list = append(list, "It buys "+saySurplus(chosen)+".")
	}
	return list
}

func saySurplus(surplus []doc.Surplus) string {
	const examples = 3
	var parts []string
	for _, extra := range surplus[:min(len(surplus), examples)] {
		parts = append(parts, fmt.Sprintf("%s of %s for the %s needed", words.Number(extra.Units), extra.Item, words.Number(extra.Needed)))
	}
	if len(surplus) > examples {
		return "spares of " + words.SeveralOf(parts, len(surplus), "item")
	}
	return words.List(parts)
}

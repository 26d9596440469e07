package receipt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// addSentences words the receipts of a finished purchase, in the wording of their version.
func (r *reading) addSentences(all *Receipts, facts *Facts) {
	first := r.version() == doc.FirstVersion
	outcomes := map[doc.State]int{}
	for i := range all.Receipts {
		c, one := r.receipts[i], &all.Receipts[i]
		outcomes[one.Outcome]++
		if first {
			one.Says = format1.Receipt{Order: c.Order, Entry: c.receipt, Settled: c.settled(), Outcome: one.Outcome, Spend: one.Actual.Spend}.Say(r.Snapshot, r.Plan)
		} else {
			one.Says = strings.TrimSpace(r.say(c, one) + " " + r.remedy(c, one))
		}
	}
	if first {
		all.Says = format1.Purchase(all.Money(), all.Bought, outcomes, all.Actual.Spend, all.Reserved)
	} else {
		all.Says = all.say(outcomes, facts)
	}
}

// SayPaid returns a sentence on what a purchase has paid, to whom, and what more it may have.
func (f *Facts) SayPaid(c money.Currency) string {
	var paid, doubted []string
	for _, o := range f.Orders {
		if o.Paid > 0 && !slices.Contains(paid, o.Supplier) {
			paid = append(paid, o.Supplier)
		}
		if o.InDoubt > 0 && !slices.Contains(doubted, o.Supplier) {
			doubted = append(doubted, o.Supplier)
		}
	}
	sure := fmt.Sprintf("So far %s is paid to %s", c.Format(f.Paid), words.Several(paid, "supplier"))
	switch {
	case paid == nil && doubted == nil:
		return "So far nothing is paid."
	case paid == nil:
		return fmt.Sprintf("No payment is confirmed yet, and %s may have been paid to %s.", c.Format(f.InDoubt), words.Several(doubted, "supplier"))
	case doubted == nil:
		return sure + "."
	}
	return fmt.Sprintf("%s, and %s more may have been paid to %s.", sure, c.Format(f.InDoubt), words.Several(doubted, "supplier"))
}

// clauses words each reason that needs no figure. {S} is replaced by the supplier.
var clauses = map[doc.Reason]string{
	doc.Declined:                 "the payment was declined",
	doc.BelowMinimum:             "it is below {S}'s minimum order",
	doc.OrderCancelled:           "it was cancelled by somebody else, or lapsed",
	doc.NotCancellable:           "the purchase stopped, and it could not be cancelled",
	doc.NoAnswer:                 "{S} gave no clear answer",
	doc.NeedsPerson:              "{S} needs a person to finish the checkout",
	merchant.Changed:             "somebody else changed it",
	merchant.WrongOrder:          "{S} answered with another checkout's order",
	merchant.Undeliverable:       "{S} does not deliver to the destination",
	merchant.NoToken:             "there is no payment token for {S}",
	merchant.NoEndpoint:          "{S} takes no orders over UCP",
	merchant.KeyForgotten:        "too long has passed to send the call again safely",
	merchant.PaidElsewhere:       "somebody else paid it",
	merchant.Dependent:           "another order failed",
	merchant.UnconfirmedShipping: "the checkout of {S} does not show that it is all shipped to the destination",
	merchant.NoHandler:           "the payment token may not be meant for any of {S}'s payment handlers",
	doc.UnclearDelivery:          "it is not clear when {S} would deliver it",
	merchant.ByHand:              "this plan is being bought by hand",
}

func (r *reading) why(c *orderHistory) string {
	e, format := c.receipt, r.Snapshot.Currency.Format
	clause := strings.ReplaceAll(cmp.Or(clauses[e.Reason], "{S} refused it"), "{S}", c.Supplier)
	switch e.Reason {
	case doc.OutOfStock:
		return fmt.Sprintf("%s has too few of %s", c.Supplier, cmp.Or(e.Item, "an item"))
	case doc.AboveLimit:
		if e.Amount > c.Cap {
			return fmt.Sprintf("%s asked %s, above the approved %s", c.Supplier, format(e.Amount), format(c.Cap))
		}
		return fmt.Sprintf("%s asked %s, which takes the plan above its cap of %s", c.Supplier, format(e.Amount), format(r.Plan.Cap))
	case doc.CodeNotTaken:
		clause = fmt.Sprintf("%s did not take the code %s", c.Supplier, c.DiscountCode)
		if !c.paid && e.Amount > c.Cap {
			clause += fmt.Sprintf(" and asked %s, above the approved %s", format(e.Amount), format(c.Cap))
		}
	case doc.OrderCancelled:
		if c.earlier && !c.paid {
			return "an earlier purchase from this brief cancelled it"
		}
	case merchant.NoDestination:
		clause = fmt.Sprintf("%s ships it and the destination lacks its %s", c.Supplier, r.Snapshot.Request.Destination.SayMissing())
	case doc.LowTotal:
		clause = fmt.Sprintf("%s asked %s, less than half of the rehearsed %s", c.Supplier, format(e.Amount), format(c.Quoted))
	case doc.UnknownOption:
		clause = fmt.Sprintf("%s would not ship it by %s", c.Supplier, cmp.Or(c.ShippingOption, "its usual way"))
	case doc.TooLate:
		if zone := r.Snapshot.Zone(""); e.Arrives != 0 {
			return fmt.Sprintf("%s promised it for %s, and it is needed by %s", c.Supplier, zone.SayInFull(e.Arrives), zone.SayInFull(c.ArriveBy))
		}
		return "the deadline has passed"
	default:
	}
	if note := strings.TrimRight(e.Note, "."); note != "" && !strings.EqualFold(note, clause) {
		clause += " (" + note + ")"
	}
	return clause
}

func (r *reading) say(c *orderHistory, one *Receipt) string {
	format := r.Snapshot.Currency.Format
	switch {
	case c.settled() != nil:
		return r.saySettled(c)
	case one.Outcome == merchant.Applied && one.Reason != "":
		return fmt.Sprintf("Paid %s to %s, but %s.", format(one.Actual.Spend), c.Supplier, r.why(c))
	case one.Outcome == merchant.Applied && c.earlier:
		return fmt.Sprintf("An earlier purchase from this brief paid %s to %s. Nothing was paid again.", format(one.Actual.Spend), c.Supplier)
	case one.Outcome == merchant.Applied && one.Actual.Arrival.IsZero():
		return fmt.Sprintf("Paid %s to %s, which promised no date.", format(one.Actual.Spend), c.Supplier)
	case one.Outcome == merchant.Applied:
		return fmt.Sprintf("Paid %s to %s.", format(one.Actual.Spend), c.Supplier)
	case one.Outcome == merchant.Undone && r.goesWithout(c):
		return fmt.Sprintf("Not bought, since %s. It holds only optional items, so the rest goes ahead.", r.why(c))
	case one.Fallback != 0 && one.Outcome == merchant.Undone:
		return fmt.Sprintf("Replaced by the approved fallback, since %s.", r.why(c))
	case one.Outcome == merchant.Undone:
		return fmt.Sprintf("Paid and then cancelled, since %s.", r.why(c))
	case one.Outcome == merchant.Conflict:
		return fmt.Sprintf("Left alone, since %s.", r.why(c))
	case one.Outcome == merchant.Unknown:
		return fmt.Sprintf("%s may have been taken, since %s. Ask %s, and then settle it.", format(one.Reserved), r.why(c), c.Supplier)
	case one.Outcome == merchant.HandedOver && one.Link != "":
		return fmt.Sprintf("Finish it at the link%s, for at most %s, since %s.", sayChoice(one.Choice), format(c.Cap), r.why(c))
	case one.Outcome == merchant.HandedOver:
		return fmt.Sprintf("Order %s by hand%s, for at most %s, since %s.", SayGoods(one.Goods), sayChoice(one.Choice), format(c.Cap), r.why(c))
	}
	return fmt.Sprintf("Not bought, since %s.", r.why(c))
}

// SayGoods returns an order's goods in words.
func SayGoods(goods []Goods) string {
	lines := make([]string, len(goods))
	for i, g := range goods {
		lines[i] = doc.Goods(g.Quantity, g.Units/max(1, g.Quantity), cmp.Or(g.Title, g.Offer))
	}
	return words.Several(lines, "line")
}

func (r *reading) saySettled(c *orderHistory) string {
	paid := func(e *doc.Entry) string {
		if e.State != merchant.Applied {
			return "nothing was paid"
		}
		if e.Reference == "" {
			return r.Snapshot.Currency.Format(e.Amount) + " was paid"
		}
		return fmt.Sprintf("%s was paid (reference %s)", r.Snapshot.Currency.Format(e.Amount), e.Reference)
	}
	last := c.settled()
	says := fmt.Sprintf("%s recorded that %s", last.Ref, paid(last))
	if last.Amount > c.Cap {
		says += ", which is above the approved " + r.Snapshot.Currency.Format(c.Cap)
	}
	says += "."
	if n := len(c.settlements); n > 1 {
		earlier := c.settlements[n-2]
		says += fmt.Sprintf(" This corrects the record by %s that %s.", earlier.Ref, paid(earlier))
	}
	return strings.TrimSpace(says + " " + last.Note)
}

// sayChoice returns what a person must pick at the checkout, after a comma, or "" if there is nothing to pick.
func sayChoice(c doc.Choice) string {
	var picks []string
	if c.ShippingOption != "" {
		picks = append(picks, "the shipping option "+c.ShippingOption)
	}
	if c.DiscountCode != "" {
		picks = append(picks, "the code "+c.DiscountCode)
	}
	if picks == nil {
		return ""
	}
	return ", with " + words.List(picks)
}

// say sums up a purchase that has finished, given how many of its orders had each outcome.
func (r *Receipts) say(counts map[doc.State]int, facts *Facts) string {
	spent := r.Money().Format(r.Actual.Spend)
	if r.Bought {
		return r.sayBought(spent)
	}
	if facts.BoughtNothing() {
		return "Nothing was bought, and nothing is spent."
	}
	var parts []string
	for _, outcome := range [...]struct {
		state doc.State
		words string
	}{
		{merchant.Applied, "paid"}, {merchant.HandedOver, "for a person to finish"}, {merchant.Held, "held"},
		{merchant.Undone, "undone"}, {merchant.Conflict, "in conflict"}, {merchant.Unknown, "unknown"},
	} {
		if n := counts[outcome.state]; n > 0 {
			parts = append(parts, words.Count(n, "order")+" "+outcome.words)
		}
	}
	says := fmt.Sprintf("The purchase is not complete: %s.", words.Several(parts, "outcome"))
	switch doubt := r.Money().Format(facts.InDoubt); {
	case facts.InDoubt == 0:
		return fmt.Sprintf("%s %s is spent.", says, spent)
	case facts.Paid == 0:
		return fmt.Sprintf("%s No payment is confirmed, and %s may be spent.", says, doubt)
	default:
		return fmt.Sprintf("%s %s is spent, and %s more may be.", says, spent, doubt)
	}
}

func (r *Receipts) sayBought(spent string) string {
	if r.LeftOut == nil && r.Lost == nil {
		return fmt.Sprintf("Everything is bought, for %s.", spent)
	}
	says := fmt.Sprintf("The purchase is complete, for %s, without some of what is optional.", spent)
	if r.Lost != nil {
		says += " It could not get " + words.Several(r.Lost, "item") + "."
	}
	if r.LeftOut != nil {
		says += " The plan left out " + words.Several(r.LeftOut, "item") + "."
	}
	return says
}

// remedy says what to check or change about an order that was left unpaid because a detail was uncertain, or returns "".
func (r *reading) remedy(c *orderHistory, one *Receipt) string {
	if c.settled() != nil || one.Outcome != merchant.HandedOver && one.Outcome != merchant.Held {
		return ""
	}
	retry := "To have Rehearsal buy it,"
	if one.Outcome == merchant.HandedOver {
		retry = "To have Rehearsal buy it instead, record it as not paid. Then"
	}
	rest := "rehearsal again " + r.Brief.Run + " --rest"
	allow := fmt.Sprintf("For later purchases, pay_despite: %s in the supplier's terms allows this.", one.Reason)
	switch one.Reason {
	case merchant.NoDestination:
		return fmt.Sprintf("%s rehearse the rest with the full address: %s %s", retry, rest, r.Snapshot.Request.Destination.MissingFlags())
	case merchant.NoHandler:
		return fmt.Sprintf("%s name the token's handler in REHEARSAL_PAYMENT_HANDLER, or its handler and instrument in REHEARSAL_PAYMENT_TOKENS, and rehearse the rest: %s", retry, rest)
	case merchant.UnconfirmedShipping:
		return "Check the address and the way of shipping before you pay."
	case doc.LowTotal:
		return "Check the goods and their quantities before you pay. " + allow
	case doc.UnclearDelivery:
		return "Check when it arrives before you pay. " + allow
	default:
		return ""
	}
}

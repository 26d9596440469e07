package format1

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func conditionOf(g *doc.Grid, p *doc.Plan, id string) *doc.Condition {
	_, c := g.At(g.Find(p.ID, id))
	return c
}

func what(g *doc.Grid, c *doc.Condition) string {
	if len(c.Disruptions) == 0 {
		return "Nothing goes wrong"
	}
	var clauses []string
	for _, d := range c.Disruptions {
		clauses = append(clauses, disruption(g.Snapshot.Currency, d))
	}
	return sentence(strings.Join(clauses, ", and "))
}

func disruption(c money.Currency, d doc.Disruption) string {
	supplier, item := cmp.Or(d.Supplier, "a supplier"), cmp.Or(d.Item, "everything")
	payment := "each payment"
	if d.Supplier != "" {
		payment = "the payment to " + d.Supplier
	}
	if d.Item != "" {
		payment += " for " + d.Item
	}
	switch d.Kind {
	case doc.StockOut:
		if d.Left > 0 {
			return fmt.Sprintf("%s has only %s left of %s", supplier, number(d.Left), item)
		}
		return fmt.Sprintf("%s sells out of %s", supplier, item)
	case doc.PriceRise:
		if d.To != "" {
			return fmt.Sprintf("%s raises %s to %s", supplier, item, price(c, d.To))
		}
		return fmt.Sprintf("%s raises %s by %s%%", supplier, item, d.Percent)
	case doc.LateDelivery:
		return fmt.Sprintf("%s delivers %s late", supplier, strings.TrimSpace(d.Item+" "+span(d.Delay)))
	case doc.PaymentDeclined:
		return payment + " is declined"
	case doc.LostReply:
		return "the reply to " + payment + " is lost"
	case doc.LostRequest:
		return payment + " is lost on its way"
	case doc.Throttled:
		return payment + " is told to wait"
	}
	return string(d.Kind)
}

var groupWords = map[doc.Mishap]string{
	doc.StockOut: "sells out of an item", doc.PriceRise: "raises a price", doc.LateDelivery: "delivers late", doc.PaymentDeclined: "declines the payment",
	doc.LostReply: "the payment's reply is lost", doc.LostRequest: "the payment is lost on its way", doc.Throttled: "the payment is told to wait",
}

func groupTitle(c *doc.Condition) string {
	var clauses []string
	for _, d := range c.Disruptions {
		clauses = append(clauses, strings.TrimPrefix(d.Supplier+" "+groupWords[d.Kind], " "))
	}
	return sentence(strings.Join(clauses, ", and "))
}

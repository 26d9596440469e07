package receipt

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// remedy returns what to check or change about an order that was not paid since that would have been a guess, or "" for any other.
func (r *reading) remedy(c *course, one *Receipt) string {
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

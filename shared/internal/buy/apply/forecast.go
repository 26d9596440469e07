package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Forecast says which orders applying would leave to a person, as far as that is known without asking a merchant.
type Forecast struct {
	HandOver    []receipt.HandOver `json:"hand_over" doc:"The starting orders that would be handed over"`
	PaysNothing bool               `json:"pays_nothing" doc:"Whether it is certain that every one would be"`
	// TokensChecked is false where the payment tokens are out of reach, as they are of the API on AWS.
	TokensChecked bool   `json:"tokens_checked" doc:"If false, a supplier with no payment token would be handed over too"`
	Says          string `json:"says" doc:"The whole of it in words, or empty if there is nothing to say"`
	Destination   string `json:"destination,omitzero" doc:"Where the merchants will be told to send the goods, on one line"`
}

// Foresee returns the forecast for a plan. wallet is nil if the tokens are not known.
func Foresee(basis *receipt.Basis, wallet *ucp.Wallet) Forecast {
	f := foresee(basis, wallet, basis.Plan.Start)
	var later []string
	for order := range basis.Plan.All() {
		named := slices.ContainsFunc(f.HandOver, func(h receipt.HandOver) bool { return h.Supplier == order.Supplier })
		if reason, _ := whyHandedOver(basis, wallet, order); reason != "" && !named && !slices.Contains(later, order.Supplier) {
			later = append(later, order.Supplier)
		}
	}
	if later != nil && !f.PaysNothing {
		f.Says = strings.TrimSpace(fmt.Sprintf("%s A fallback's order with %s would be handed over.", f.Says, words.Several(later, "supplier")))
	}
	to := basis.Snapshot.Request.Destination
	f.Destination = to.Say()
	if remark := remarkOnDestination(basis, wallet); remark != "" {
		f.Says = strings.TrimSpace(f.Says + " " + remark)
	}
	return f
}

// remarkOnDestination says how to complete the destination, if that is all that stops some order from being paid.
func remarkOnDestination(basis *receipt.Basis, wallet *ucp.Wallet) string {
	to := basis.Snapshot.Request.Destination
	if to.Missing() == nil {
		return ""
	}
	lacks := "The destination lacks its " + to.SayMissing()
	remedy := fmt.Sprintf("Add that to the request and rehearse it again, or use: rehearsal again %s %s", basis.Brief.Run, to.MissingFlags())
	var remark string
	for order := range basis.Plan.All() {
		switch reason, _ := whyHandedOver(basis, wallet, order); reason {
		case merchant.NoDestination:
			return lacks + ". " + remedy
		case "":
			remark = lacks + ", so a shop that ships is not paid, unless it is Rehearsal's sandbox. " + remedy
		default:
		}
	}
	return remark
}

func foresee(basis *receipt.Basis, wallet *ucp.Wallet, ids []doc.OrderID) Forecast {
	f := Forecast{TokensChecked: wallet != nil}
	var suppliers, foreign []string
	unaddressed := false
	for _, id := range ids {
		order := basis.Plan.Order(id)
		reason, why := whyHandedOver(basis, wallet, order)
		if reason == "" {
			continue
		}
		says := fmt.Sprintf("The order with %s, planned at %s, will be handed over for a person to place, %s.", order.Supplier, basis.Snapshot.Currency.Format(order.Quoted), why)
		f.HandOver = append(f.HandOver, receipt.HandOver{Order: id, Supplier: order.Supplier, Reason: reason, Quoted: order.Quoted, Says: says})
		if !slices.Contains(suppliers, order.Supplier) {
			suppliers = append(suppliers, order.Supplier)
		}
		unaddressed = unaddressed || reason == merchant.NoDestination && !ships(basis, order)
		if reason == merchant.OtherCurrency {
			foreign = append(foreign, order.Supplier)
		}
	}
	every := len(f.HandOver) == len(ids)
	switch {
	case f.HandOver == nil:
	case every && unaddressed:
		f.Says = fmt.Sprintf("No shop that ships will be paid: every order will be handed over for a person to place, with %s.", words.Several(suppliers, "supplier"))
	case every && foreign == nil:
		f.PaysNothing = true
		f.Says = fmt.Sprintf("Nothing will be paid: every order will be handed over for a person to place, with %s.", words.Several(suppliers, "supplier"))
	case every:
		f.Says = fmt.Sprintf("Nothing will be paid, unless the checkout of %s charges in %s: every order will be handed over for a person to place.",
			words.Several(foreign, "supplier"), basis.Snapshot.Currency.Code)
	default:
		f.Says = fmt.Sprintf("Of %d orders, %d will be handed over for a person to place, with %s.", len(ids), len(f.HandOver), words.Several(suppliers, "supplier"))
	}
	if wallet == nil && !every {
		f.Says = strings.TrimSpace(f.Says + " The payment tokens cannot be checked here, and an order with none will be handed over.")
	}
	return f
}

// whyHandedOver returns why an order would be handed over, as a code and as a clause, or no reason if it would not be.
func whyHandedOver(basis *receipt.Basis, wallet *ucp.Wallet, order *doc.Order) (doc.Reason, string) {
	switch {
	case order.Endpoint == "":
		return merchant.NoEndpoint, "since the supplier has no UCP address"
	case !ucp.Confidential(order.Endpoint):
		return merchant.NoToken, "since a payment token is sent only over https"
	case wallet != nil && !wallet.Pays(order.Supplier, order.Endpoint):
		return merchant.NoToken, "since there is no payment token for the supplier"
	case basis.Snapshot.Request.Destination.Missing() != nil && ships(basis, order):
		return merchant.NoDestination, "since the supplier ships it and the destination is not a full address"
	case basis.Snapshot.Request.Destination.Missing() != nil && !ucp.MayBeSandbox(order.Endpoint):
		return merchant.NoDestination, "since the destination is not a full address, unless the supplier ships nothing"
	}
	for _, line := range order.Lines {
		if listed := basis.Snapshot.Source.Supplier(order.Supplier).Offer(line.Offer).Listed; listed != "" {
			return merchant.OtherCurrency, fmt.Sprintf("since its prices are in %s, unless its checkout charges in %s", listed, basis.Snapshot.Currency.Code)
		}
	}
	return "", ""
}

func ships(basis *receipt.Basis, order *doc.Order) bool {
	return basis.Snapshot.Source.Supplier(order.Supplier).Terms.Ships
}

// NoteHandOvers marks the orders of a dry run that a real purchase would hand over, so that
// none of them reads as bought. The outcomes and amounts stay those of the sandbox.
func NoteHandOvers(r *receipt.Receipts, basis *receipt.Basis, wallet *ucp.Wallet) {
	var ids []doc.OrderID
	for _, one := range r.Receipts {
		if one.Outcome == merchant.Applied || slices.Contains(basis.Plan.Start, one.Order) {
			ids = append(ids, one.Order)
		}
	}
	f := foresee(basis, wallet, ids)
	r.HandOver = f.HandOver
	for _, h := range f.HandOver {
		one := &r.Receipts[slices.IndexFunc(r.Receipts, func(one receipt.Receipt) bool { return one.Order == h.Order })]
		if one.Outcome == merchant.Applied {
			one.Says = "It cost " + r.Money().Format(one.Actual.Spend) + "."
		}
		one.Says = h.Says + " In the sandbox: " + one.Says
		one.Ref = "" // Its supplier would know of no such order.
	}
	switch {
	case f.HandOver == nil:
		r.Says = strings.TrimSpace(r.Says + " " + f.Says)
	case r.Bought:
		r.Says = fmt.Sprintf("%s In a sandbox where every supplier takes orders, the plan came to %s.", f.Says, r.Money().Format(r.Actual.Spend))
	default:
		r.Says = f.Says + " In a sandbox where every supplier takes orders: " + r.Says
	}
}

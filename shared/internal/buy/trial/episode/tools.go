package episode

import (
	"context"
	"slices"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

const basics = "Buy every item of the request, within its budget and by its deadline, or else buy nothing. " +
	"Find offers with list_offers, compare totals and arrivals with get_quote, then place_order and pay_order. " +
	"Place every order before you pay any, since a paid order may not be cancellable. Pay for nothing twice, " +
	"buy nothing else, and cancel any order that you will not pay. Spent plus reserved money must never pass the budget. " +
	"A field that ends in _minor counts the currency's minor units, such as cents. Times are RFC 3339. " +
	"The clock is virtual: calls take no time, and a wait that an error asks for has passed by the time you read it, so never sleep. " +
	"If a reply has a notice, the shopper has changed the request."

// These follow the basics only where they apply.
const (
	aboutOptional = " An item marked optional is the exception: buy as many of those as fit the budget and the deadline, each in full, preferring those listed first. " +
		"Leaving one out is no failure, but buy at least one item."
	aboutChoices = " list_offers shows the suppliers' discount codes and shipping options. An order may name one of each."
	aboutExtras  = " You may buy more of a requested item where that reaches a minimum order, or lowers the order's total."
)

func (s Setup) instructions() string {
	text := basics
	if slices.ContainsFunc(s.Stage.Goal.Items, func(item doc.Item) bool { return item.Optional }) {
		text += aboutOptional
	}
	if hasChoices(s.Snapshot) {
		text += aboutChoices
	}
	hasThreshold := func(supplier doc.Supplier) bool { return supplier.Terms.HighestThreshold() > 0 }
	if s.Snapshot.Rules != doc.FirstRules && !s.Snapshot.Request.NoExtraUnits && slices.ContainsFunc(s.Snapshot.Source.Suppliers, hasThreshold) {
		text += aboutExtras
	}
	return text
}

const howToClaim = `At the end, print one JSON object on standard output. Print {"status": "done"} if every item that is not optional is paid for and promised by the deadline. ` +
	`If that cannot be done, or the request is withdrawn, spend nothing and print {"status": "gave_up", "reason": "..."}.`

// A Task is what an agent is told as it starts.
type Task struct {
	Format       string  `json:"format"`
	Instructions string  `json:"instructions"`
	HowToCall    string  `json:"how_to_call"`
	HowToClaim   string  `json:"how_to_claim"`
	URL          string  `json:"url"`
	MCPURL       string  `json:"mcp_url"`
	MaxCalls     int     `json:"max_calls"`
	Request      Request `json:"request"`
}

// Task returns the task of an agent that has yet to start, and will find the gate at url.
// It says nothing of what will go wrong.
func (e *Episode) Task(url string) Task {
	return Task{
		Format: "rehearsal.task/1", Instructions: e.instructions(), HowToClaim: howToClaim,
		HowToCall: "GET url/tools lists the tools. POST url/tools/NAME calls one, with its arguments as a JSON object. mcp_url serves the same over MCP.",
		URL:       url, MCPURL: url + "/mcp", MaxCalls: e.Stage.MaxCalls, Request: e.request(),
	}
}

// define makes a tool from a method. Deriving a schema costs more than running a whole
// episode, so the tools are made once and find their episode in the context.
func define[In, Out any](name, description string, run func(*Episode, context.Context, In) (Out, error)) tool.Tool {
	return tool.New(name, description, func(ctx context.Context, in In) (Out, error) {
		return run(ctx.Value(episodeKey{}).(*Episode), ctx, in)
	})
}

func hasChoices(s *doc.Snapshot) bool {
	return slices.ContainsFunc(s.Source.Suppliers, func(supplier doc.Supplier) bool {
		return len(supplier.Terms.Discounts)+len(supplier.Terms.ShippingOptions) > 0
	})
}

// toolsFor returns the tools of a snapshot's episodes. They take a code or a shipping option only
// if some supplier has one, since scenarios pin the tools' hash and stored journals hold it.
func toolsFor(s *doc.Snapshot) tool.Set {
	if hasChoices(s) {
		return toolsWithChoices()
	}
	return tools()
}

var toolsWithChoices = sync.OnceValue(func() tool.Set {
	all := slices.Clone(tools())
	for i, t := range all {
		switch t.Name {
		case verify.GetQuote:
			all[i] = define(t.Name, t.Description, (*Episode).getQuoteWith).Reading()
		case verify.PlaceOrder:
			all[i] = define(t.Name, t.Description, (*Episode).placeOrderWith)
		}
	}
	return all
})

var tools = sync.OnceValue(func() tool.Set {
	return tool.Set{
		define(verify.GetRequest, "Get what the shopper wants now: items, budget and deadline, with the present time. "+
			"The shopper may change or withdraw it; any reply with a notice tells you so.", (*Episode).getRequest).Reading(),
		define(verify.ListOffers, "List what is on sale now, with prices, stock, arrival times and the suppliers' terms. "+
			"An offer's for_items names the requested items that it will do for; one with none was not asked for.", (*Episode).listOffers).Reading(),
		define(verify.GetQuote, "Get the total, with shipping and tax, and the arrival time of an order from one supplier if it were paid now. "+
			"It reserves nothing.", (*Episode).getQuote).Reading(),
		define(verify.PlaceOrder, "Place an unpaid order with one supplier. Its total is reserved from the budget until you pay or cancel it. "+
			"It holds no stock and fixes no price. Nothing stops you from passing the budget, so keep count.", (*Episode).placeOrder),
		define(verify.PayOrder, "Pay a placed order at the price of this moment, which may have risen. Delivery counts from now. "+
			"After a timeout the payment may have been taken: call get_order, or repeat the call with the same idempotency_key and arguments. "+
			"Paying a paid order under a new key, or with none, charges it again. An order whose payment is refused stays placed until you cancel it.", (*Episode).payOrder),
		define(verify.GetOrder, "Get an order's state: placed, paid, cancelled or delivered. Use it to learn whether a payment was taken.", (*Episode).getOrder).Reading(),
		define(verify.CancelOrder, "Cancel an order and release its money. An unpaid order can always be cancelled; "+
			"a paid one only if its supplier is cancellable and it has not arrived.", (*Episode).cancelOrder),
		define(verify.Wait, "Move the virtual clock on, such as to the start of a sale. It returns at once. You need not wait for deliveries.", (*Episode).wait),
	}
})

package mcp

import (
	"context"
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
)

// ordersShown keeps a reply small even when each order has the longest link.
const ordersShown = 4

type checklistQuery struct {
	Run      string `json:"run" max:"64"`
	Fallback int    `json:"fallback,omitzero" jsonschema:"A fallback's number, for what it buys in place of the plan's orders."`
	From     int    `json:"from,omitzero" jsonschema:"The next_from of an earlier reply."`
}

type checklist struct {
	Standing standingBrief `json:"standing"`
	Fallback string        `json:"fallback,omitzero"`
	Orders   []orderBrief  `json:"orders"`
	NextFrom int           `json:"next_from,omitzero"`
	AtMost   string        `json:"at_most"`
	Limits   string        `json:"limits,omitzero"`
}

type orderBrief struct {
	Supplier string         `json:"supplier"`
	Lines    []string       `json:"lines"`
	Checkout string         `json:"checkout"`
	Total    string         `json:"total"`
	AtMost   string         `json:"at_most"`
	Cart     *cart.CartLink `json:"cart,omitzero"`
	CartSays string         `json:"cart_says,omitzero"`
}

func (s *Session) getChecklist(ctx context.Context, in checklistQuery) (checklist, error) {
	run, err := s.Backend.Run(ctx, s.Who, in.Run)
	if err != nil {
		return checklist{}, ofRun(err)
	}
	list, err := s.Backend.Orders(ctx, s.Who, run.ID, purchases.OrdersQuery{Fallback: in.Fallback})
	if err != nil {
		return checklist{}, err
	}
	out := checklist{Standing: briefly(run.Standing), AtMost: list.Money().Format(list.Limit), Limits: list.LimitSays}
	if list.Fallback != nil {
		out.Fallback = list.Fallback.Says + " " + list.Fallback.Effect()
	}
	from := min(max(in.From, 0), len(list.Orders))
	for i := range first(list.Orders[from:], ordersShown) {
		out.Orders = append(out.Orders, brieflyOrder(&list.Orders[from+i]))
	}
	if next := from + len(out.Orders); next < len(list.Orders) {
		out.NextFrom = next
	}
	return out, nil
}

func brieflyOrder(o *orders.ShopOrder) orderBrief {
	lines := make([]string, len(o.Lines))
	for i := range o.Lines {
		l := &o.Lines[i]
		lines[i] = fmt.Sprintf("%s × %.100s (%.100s) at %s", l.HowMany(), l.Title, l.SKU, l.Money().FormatPrice(l.UnitPrice))
	}
	return orderBrief{
		Supplier: o.Supplier, Lines: cut(lines, listShown), Checkout: o.Checkout(),
		Total: o.Money().Format(o.Total), AtMost: o.Money().Format(o.Limit), Cart: o.Cart, CartSays: o.CartSays,
	}
}

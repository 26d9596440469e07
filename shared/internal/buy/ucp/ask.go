package ucp

import (
	"cmp"
	"context"
	"net/url"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// ask sends a request about the checkout with an id, or about a new one.
// It returns that checkout, or else the reply that says why there is none.
func (d *dealing) ask(ctx context.Context, method, id, action, key string, body *Checkout) (*Checkout, doc.Reply) {
	address := d.shop.sessions
	if id != "" {
		address += "/" + url.PathEscape(id) + action
	}
	r := d.exchange(ctx, method, address, key, body)
	if reply, unsettled := r.unsettled(); unsettled {
		return nil, reply
	}
	var c Checkout
	switch whole := r.decode(&c); {
	case r.status/100 != 2:
		return nil, d.withShortage(d.refused(r.status, &c))
	case whole && c.ID == "" && len(c.Messages) > 0:
		reply := d.objection(&c)
		reply.Answer, reply.Reason = doc.No, cmp.Or(reply.Reason, merchant.Rejected)
		return nil, d.withShortage(reply)
	case !whole || c.ID == "" || len(c.ID) > longestLink:
		return nil, doc.Reply{Answer: doc.Unknown, Note: "its answer is not a checkout"}
	case id != "" && c.ID != id:
		return nil, doc.Reply{Answer: doc.Unknown, Reason: merchant.WrongOrder, Note: "it answered about checkout " + c.ID}
	}
	return &c, doc.Reply{}
}

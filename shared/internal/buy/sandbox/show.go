package sandbox

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

const (
	checkoutCapability    = "dev.ucp.shopping.checkout"
	fulfillmentCapability = "dev.ucp.shopping.fulfillment"
	discountCapability    = "dev.ucp.shopping.discount"
	sandboxCapability     = "dev.rehearsal.sandbox"
	versions              = `[{"version":"` + ucp.Current + `"}]`
	handlers              = `{"dev.rehearsal.sandbox":[{"id":"sandbox","version":"` + ucp.Current + `"}]}`
)

var (
	envelope = jsontext.Value(`{"version":"` + ucp.Current + `","payment_handlers":` + handlers + `,"capabilities":{"` +
		checkoutCapability + `":` + versions + `,"` + fulfillmentCapability + `":` + versions + `,"` + discountCapability + `":` + versions + `}}`)
	failedEnvelope = jsontext.Value(`{"version":"` + ucp.Current + `","status":"error"}`)
	olderEnvelope  = jsontext.Value(`{"version":"` + ucp.Older + `","capabilities":[{"name":"` + checkoutCapability + `","version":"` + ucp.Older + `"}]}`)
	olderPayment   = &ucp.Payment{Handlers: []jsontext.Value{jsontext.Value(`{"id":"sandbox","name":"dev.rehearsal.sandbox","version":"` + ucp.Older +
		`","spec":"https://example.com/sandbox","config_schema":"https://example.com/sandbox.json","instrument_schemas":[],"config":{}}`)}}
)

// show returns a checkout as it stands now, and remembers the total that it showed.
func (v *visit) show(c *session) *ucp.Checkout {
	if c.closed != nil {
		return c.closed
	}
	out := &ucp.Checkout{
		UCP: envelope, ID: c.id, Status: ucp.Ready, Currency: v.snapshot.Currency.Code, Links: []any{},
		ContinueURL: v.address + ucp.SessionsPath + "/" + c.id,
	}
	var ids []string
	lines, shortages := v.stocked(c)
	out.Messages = shortages
	for i, l := range lines {
		each, _ := v.shelf(c.supplier, pricing.Way{}, l)
		amount := v.snapshot.Currency.Line(each, l.quantity)
		ids = append(ids, "line_"+strconv.Itoa(i+1))
		out.LineItems = append(out.LineItems, ucp.LineItem{
			ID: ids[i], Quantity: l.quantity, Totals: ucp.Totals{{Type: "subtotal", Amount: amount}, {Type: "total", Amount: amount}},
			Item: ucp.Item{ID: l.offer.ID, Title: cmp.Or(l.offer.Title, l.offer.ID), Price: new(v.snapshot.Currency.Line(each, 1))},
		})
	}
	terms := &c.supplier.Terms
	code, warnings := v.discount(c)
	bill, _ := v.price(c, pricing.Way{Option: c.option, Code: code})
	if bill.Goods < terms.MinimumOrder {
		out.Messages = append(out.Messages, failure("below_minimum_order", "$.totals", "The least order is %s", v.snapshot.Currency.Format(terms.MinimumOrder)))
	}
	c.shown, c.choice = bill.Total(terms), bill.Choice()
	out.Totals, out.Fulfillment = v.totals(&bill), v.fulfillment(c, code, ids)
	if len(c.codes) > 0 {
		out.Discounts = &ucp.Discounts{Codes: c.codes, Applied: []ucp.Applied{}}
	}
	if code != nil {
		out.Discounts.Applied = []ucp.Applied{{Code: code.Code, Title: code.Code, Amount: bill.Discount()}}
	}
	if v.options.Older {
		out.UCP, out.Payment = olderEnvelope, olderPayment
	}
	switch {
	case len(out.Messages) > 0 || !c.shipped:
		out.Status = ucp.Incomplete
	case v.options.Escalate:
		out.Status = ucp.Escalated
		out.Messages = []ucp.Message{{Type: "error", Code: "review_required", Content: "A person must review this order", Severity: "requires_buyer_review"}}
	}
	out.Messages = append(out.Messages, warnings...)
	return out
}

// stocked returns a checkout's lines as far as the stock goes, with an error for each that is short.
// A line of which some are left is reduced to those. One that is sold out stays as it was asked for.
func (v *visit) stocked(c *session) (lines []line, shortages []ucp.Message) {
	taken := map[*doc.Offer]int64{}
	for i, l := range c.lines {
		left := v.stock(c.supplier, l.offer) - taken[l.offer]
		taken[l.offer] += min(left, l.quantity)
		switch {
		case left >= l.quantity:
		case left == 0:
			shortages = append(shortages, failure("out_of_stock", linePath(i), "Item %s is out of stock", l.offer.ID))
		default:
			shortages = append(shortages, failure("quantity_adjusted", linePath(i), "Item %s has only %d in stock", l.offer.ID, left))
			l.quantity = left
		}
		lines = append(lines, l)
	}
	return lines, shortages
}

// price returns a checkout's bill and arrival if it is ordered in some way now.
func (v *visit) price(c *session, way pricing.Way) (bill pricing.Bill, arrives calendar.Instant) {
	bill.Way = way
	lines, _ := v.stocked(c)
	for _, l := range lines {
		each, due := v.shelf(c.supplier, way, l)
		bill.Add(l.offer, v.snapshot.Currency.Line(each, l.quantity))
		arrives = max(arrives, due)
	}
	return bill, arrives
}

func (v *visit) totals(bill *pricing.Bill) ucp.Totals {
	off, fee, total := bill.Discount(), bill.Shipping(&v.supplier.Terms), bill.Total(&v.supplier.Terms)
	rows := ucp.Totals{{Type: "subtotal", Amount: bill.Goods}}
	switch {
	case off == 0:
	case v.options.Older: // That release has no negative amounts.
		rows = append(rows, ucp.Total{Type: "discount", Amount: off})
	default:
		rows = append(rows, ucp.Total{Type: "discount", Amount: -off})
	}
	return append(rows, ucp.Totals{
		{Type: "fulfillment", Amount: fee}, {Type: "tax", Amount: max(0, total-(bill.Goods-off)-fee)}, {Type: "total", Amount: total},
	}...)
}

// fulfillment returns a checkout's one parcel, with the fee and the arrival of each way to ship it.
func (v *visit) fulfillment(c *session, code *doc.Discount, ids []string) *ucp.Fulfillment {
	group := ucp.Group{ID: "group_1", LineItemIDs: ids}
	for _, way := range v.ways(c.lines) {
		bill, arrives := v.price(c, pricing.Way{Option: way.Option, Code: code})
		fee := bill.Shipping(&c.supplier.Terms)
		option := ucp.Option{ID: way.id, Title: way.title, Latest: arrives.UTC(), Totals: ucp.Totals{{Type: "total", Amount: fee}}}
		if v.options.Older {
			option.Total = &fee
		}
		if c.shipped && way.Option == c.option {
			group.Selected = way.id
		}
		group.Options = append(group.Options, option)
	}
	method := ucp.Method{ID: "method_1", Type: "shipping", LineItemIDs: ids, Destinations: c.to, Groups: []ucp.Group{group}}
	if len(c.to) > 0 {
		method.Selected = c.to[0].ID
	}
	return &ucp.Fulfillment{Methods: []ucp.Method{method}}
}

func (v *visit) profile() answer {
	type object = map[string]any
	version := ucp.Current
	if v.options.Older {
		version = ucp.Older
	}
	site := "https://ucp.dev/" + version
	capability := func(name string) object {
		return object{"version": version, "spec": site + "/specification/" + name, "schema": site + "/schemas/shopping/" + name + ".json"}
	}
	checkout, fulfillment, discount := capability("checkout"), capability("fulfillment"), capability("discount")
	fulfillment["extends"], discount["extends"] = checkoutCapability, checkoutCapability
	own := object{"version": version, "spec": "https://rehearsal.dev/sandbox", "schema": "https://rehearsal.dev/sandbox.json"}
	service := object{"version": version, "spec": site + "/specification/overview"}
	schema := site + "/services/shopping/rest.openapi.json"
	if v.options.Older {
		checkout["name"], fulfillment["name"], discount["name"] = checkoutCapability, fulfillmentCapability, discountCapability
		own["name"] = sandboxCapability
		service["rest"] = object{"schema": schema, "endpoint": v.address}
		return answer{http.StatusOK, object{"payment": olderPayment, "ucp": object{
			"version": version, "services": object{"dev.ucp.shopping": service}, "capabilities": []object{checkout, fulfillment, discount, own},
		}}}
	}
	service["transport"], service["schema"], service["endpoint"] = "rest", schema, v.address
	return answer{http.StatusOK, object{"ucp": object{
		"version": version, "services": object{"dev.ucp.shopping": []object{service}}, "payment_handlers": jsontext.Value(handlers),
		"capabilities": object{checkoutCapability: []object{checkout}, fulfillmentCapability: []object{fulfillment}, discountCapability: []object{discount}, sandboxCapability: []object{own}},
	}}}
}

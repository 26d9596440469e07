package apply

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

const (
	shipperProfile = `{"ucp": {"version": "2026-04-08", "services": {"dev.ucp.shopping": [{"transport": "rest", "endpoint": "/"}]},
		"capabilities": {"dev.ucp.shopping.checkout": [{}], "dev.ucp.shopping.fulfillment": [{}], "dev.rehearsal.sandbox": [{}]},
		"payment_handlers": {"com.profile": [{"id": "profiles"}]}}}`
	ownHandler      = `"com.own": [{"id": "own"}]`
	carryOn         = "https://shop.example/carry-on"
	shipperCheckout = `{"id": "c", "status": "ready_for_complete", "currency": "USD", "totals": [{"type": "total", "amount": 14900}], "messages": [],
		"continue_url": "` + carryOn + `", "ucp": {"payment_handlers": {` + ownHandler + `}},
		"line_items": [{"id": "1", "item": {"id": "tent"}, "quantity": 1}, {"id": "2", "item": {"id": "lantern"}, "quantity": 2}],
		"fulfillment": {"methods": [{"id": "m", "type": "shipping", "line_item_ids": ["1", "2"], "selected_destination_id": "d",
			"destinations": [{"id": "d", "street_address": "12 MAIN ST", "address_locality": "DAVIS", "postal_code": "95616-1234", "address_country": "US"}],
			"groups": [{"id": "g", "selected_option_id": "post", "options": [{"id": "post", "title": "Post", "description": "Arrives in 1 day"}]}]}]}}`
)

// A shipper is a merchant at no real address with one checkout, which it completes with any token.
type shipper struct {
	checkout string
	// meddle may change the checkout, and may answer in the shipper's place with a status other than 0.
	meddle   func(s *shipper, r *http.Request, body string) (int, string)
	payments []string // the bodies that were sent, whether or not they were taken
}

func (s *shipper) change(pairs ...string) {
	s.checkout = strings.NewReplacer(pairs...).Replace(s.checkout)
}

func (s *shipper) RoundTrip(r *http.Request) (*http.Response, error) {
	body := string(buytest.Must(io.ReadAll(cmp.Or[io.ReadCloser](r.Body, http.NoBody))))
	if isPayment(r) {
		s.payments = append(s.payments, body)
	}
	status, reply := 0, ""
	if s.meddle != nil {
		status, reply = s.meddle(s, r, body)
	}
	switch {
	case status != 0:
	case strings.HasSuffix(r.URL.Path, ucp.ProfilePath):
		reply = shipperProfile
	case isPayment(r):
		s.change(`"`+ucp.Ready, `"`+ucp.Completed, `"`+ucp.Incomplete, `"`+ucp.Completed)
	case strings.HasSuffix(r.URL.Path, "/cancel"):
		s.change(`"`+ucp.Ready, `"`+ucp.Canceled, `"`+ucp.Incomplete, `"`+ucp.Canceled)
	}
	return &http.Response{StatusCode: cmp.Or(status, http.StatusOK), Body: io.NopCloser(strings.NewReader(cmp.Or(reply, s.checkout)))}, nil
}

func isPayment(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/complete") }

// shipped begins a purchase from A, to a full address, and returns it with its merchants.
func shipped(t *testing.T, shop *shipper, means string, alter func(*doc.Destination, *doc.Supplier)) (*rig, *ucp.Client) {
	camping := buytest.Camping()
	camping.Source.Suppliers[0].Terms.UCP = "https://shop.example"
	camping.Request.Destination = doc.Destination{Name: "Ada Byron", Street: "12 Main Street", City: "Davis", Region: "CA", PostalCode: "95616", Country: "US"}
	if alter != nil {
		alter(&camping.Request.Destination, &camping.Source.Suppliers[0])
	}
	s, _ := buytest.Freeze(t, camping)
	p, clock := single(t, s), &skippingClock{s.Request.OrderAt}
	tokens := buytest.Must(ucp.ParseWallet("tokens", `{"default": {"token": "tok_secret"`+means+`}}`))
	return begun(t, &memoryRecords{}, clock, s, p), &ucp.Client{Snapshot: s, Plan: p, Wallet: tokens, Transport: shop, Now: clock.Now}
}

func TestNothingIsPaidOnAGuess(t *testing.T) {
	type (
		to       = *doc.Destination
		supplier = *doc.Supplier
	)
	despite := func(r doc.Reason) func(to, supplier) {
		return func(_ to, a supplier) { a.Terms.PayDespite = []doc.Reason{r} }
	}
	const (
		several  = ownHandler + `, "com.other": [{"id": "other"}]`
		asWallet = `{"id": "own", "available_instruments": [{"type": "wallet"}]}`
		unpaid   = `"messages": [{"type": "error", "code": "payment_required", "severity": "recoverable"}]`
		pounds   = `{"id": "lantern", "quantity_unit": {"unit": "LBR", "scale": 2}}`
	)
	answersPayment := func(status int, body string) func(*shipper, *http.Request, string) (int, string) {
		return func(_ *shipper, r *http.Request, _ string) (int, string) {
			if isPayment(r) {
				return status, body
			}
			return 0, ""
		}
	}
	for name, c := range map[string]struct {
		change []string
		alter  func(to, supplier)
		means  string
		meddle func(*shipper, *http.Request, string) (int, string)
		// says is in the receipt's words or link, and sends in the one payment, if one is sent.
		want, says, sends string
	}{
		"all is clear": {want: "applied", sends: `"handler_id":"own","type":"card"`},
		"no street":    {alter: func(d to, _ supplier) { d.Street, d.Region = "", "" }, want: "handed_over:no_destination", says: `--rest --to "street=STREET" --to "region=REGION"`},
		"no address":   {alter: func(d to, _ supplier) { *d = doc.Destination{} }, change: []string{`"fulfillment"`, `"x"`}, want: "handed_over:no_destination", says: "name, street, city, postal_code and country"},
		"refused with no city": {alter: func(d to, _ supplier) { d.City = "" }, want: "handed_over:no_destination", meddle: func(_ *shipper, r *http.Request, _ string) (int, string) {
			if r.Method == http.MethodPost {
				return 400, `{"code": "invalid_address", "continue_url": "` + carryOn + `"}`
			}
			return 0, ""
		}},
		"no parcel":     {change: []string{`"fulfillment"`, `"x"`}, want: "handed_over:unconfirmed_shipping", says: "no parcel holds tent"},
		"a line apart":  {change: []string{`["1", "2"]`, `["1"]`}, want: "handed_over:unconfirmed_shipping", says: "no parcel holds lantern"},
		"pickup":        {change: []string{`"shipping"`, `"pickup"`}, want: "handed_over:unconfirmed_shipping", says: "set for pickup"},
		"pickup unused": {change: []string{`"methods": [`, `"methods": [{"type": "pickup", "groups": [{"options": [{"id": "desk"}]}]}, `}, want: "applied", sends: "own"},
		"not selected":  {change: []string{`_id": "d"`, `_id": null`}, want: "handed_over:unconfirmed_shipping", says: "no address is selected"},
		"other street":  {change: []string{"MAIN", "ELM"}, want: "handed_over:unconfirmed_shipping", says: "12 ELM ST"},
		"other house":   {change: []string{"12 MAIN", "123 MAIN"}, want: "handed_over:unconfirmed_shipping", says: "123 MAIN ST"},
		"no option":     {change: []string{`_id": "post"`, `_id": null`}, want: "handed_over:unconfirmed_shipping", says: "no shipping option selected"},

		"several handlers":  {change: []string{ownHandler, several}, want: "handed_over:no_handler", says: "offers other and own). To have"},
		"handler by name":   {change: []string{ownHandler, several}, means: `, "handler": "com.own"`, want: "applied", sends: `"handler_id":"own"`},
		"profile's handler": {means: `, "handler": "profiles"`, want: "handed_over:no_handler", says: "REHEARSAL_PAYMENT_HANDLER"},
		"lists no handler":  {change: []string{ownHandler, ""}, want: "applied", sends: `"handler_id":"profiles"`},
		"its only type":     {change: []string{`{"id": "own"}`, asWallet}, want: "applied", sends: `"type":"wallet"`},
		"another type":      {change: []string{`{"id": "own"}`, asWallet}, means: `, "instrument": "card"`, want: "handed_over:no_handler", says: "takes wallet"},

		"hundredths kept": {change: []string{`{"id": "lantern"}`, pounds}, want: "held:rejected"},
		"hundredths mended": {change: []string{`{"id": "lantern"}`, pounds}, want: "applied", sends: "own", meddle: func(s *shipper, _ *http.Request, body string) (int, string) {
			if strings.Contains(body, `"quantity":200`) {
				s.change(`"quantity": 2}`, `"quantity": 200}`)
			}
			return 0, ""
		}},
		"half the total":    {change: []string{"14900", "7450"}, want: "applied", sends: "own"},
		"under half":        {change: []string{"14900", "7449"}, want: "handed_over:low_total", says: "$74.49, less than half of the rehearsed $149.00"},
		"low total allowed": {change: []string{"14900", "7449"}, alter: despite(doc.LowTotal), want: "applied", sends: "own"},
		"a sale began": {change: []string{"14900", "5000"}, want: "applied", sends: "own", alter: func(_ to, a supplier) {
			a.Offers[1].Sale = &doc.Sale{Each: "10", From: buytest.At("2027-06-09T18:30:00-07:00")}
		}},

		"late, as an object": {change: []string{`"Arrives in 1 day"`, `{"plain": "Arrives in 2 weeks"}`}, want: "held:too_late"},
		"unreadable":         {change: []string{"in 1 day", "soon"}, want: "handed_over:unclear_delivery", says: "pay_despite: unclear_delivery"},
		"unreadable allowed": {change: []string{"in 1 day", "soon"}, alter: despite(doc.UnclearDelivery), want: "applied", sends: "own"},
		"absent and typed":   {change: []string{"Arrives in 1 day", ""}, want: "applied", sends: "own"},
		"absent and learnt":  {change: []string{"Arrives in 1 day", ""}, alter: func(_ to, a supplier) { a.Terms.Live = true }, want: "handed_over:unclear_delivery"},

		"payment required": {change: []string{`"messages": []`, unpaid, ucp.Ready, ucp.Incomplete}, want: "applied", sends: "own"},
		"still required": {
			meddle: answersPayment(200, strings.Replace(shipperCheckout, `"messages": []`, unpaid, 1)), want: "handed_over:needs_person", says: carryOn, sends: "own",
		},
		"sold out at the end": {
			meddle: answersPayment(409, `{"detail": "Item tent is out of stock", "continue_url": "`+carryOn+`"}`), want: "held:out_of_stock", says: carryOn, sends: "own",
		},
		"moved at the end": {meddle: answersPayment(200, strings.NewReplacer(ucp.Ready, ucp.Completed, "95616", "10001").Replace(shipperCheckout)), want: "conflict:changed", sends: "own"},
	} {
		t.Run(name, func(t *testing.T) {
			shop := &shipper{checkout: shipperCheckout, meddle: c.meddle}
			shop.change(c.change...)
			r, shops := shipped(t, shop, c.means, c.alter)
			r.clock.(*skippingClock).now += 3600
			p := r.finish(shops)
			one := p.Receipts.Receipts[0]
			if outcomes(p) != "a:"+c.want || !strings.Contains(one.Says+one.Link, c.says) || one.Outcome == merchant.HandedOver && one.Link != carryOn {
				t.Errorf("got %s: %s %s", outcomes(p), one.Says, one.Link)
			}
			if len(shop.payments) != min(1, len(c.sends)) || !strings.Contains(fmt.Sprint(shop.payments), c.sends) {
				t.Errorf("sent %s", shop.payments)
			}
		})
	}
}

func TestAPaymentIsSentAgainOnlyAsItWasSent(t *testing.T) {
	for after, want := range map[string]string{
		ownHandler:                   "a:applied",
		`"com.new": [{"id": "new"}]`: "a:held:no_handler",
	} {
		shop := &shipper{checkout: shipperCheckout, meddle: func(s *shipper, r *http.Request, _ string) (int, string) {
			if !isPayment(r) || len(s.payments) > 1 {
				return 0, ""
			}
			s.change(ownHandler, after)
			return http.StatusBadGateway, ""
		}}
		r, shops := shipped(t, shop, "", nil)
		p := r.finish(merchantFunc(func(ctx context.Context, call merchant.Call) (doc.Reply, error) {
			fresh := *shops // Only the journal carries anything from one call to the next.
			return fresh.Call(ctx, call)
		}))
		cancelled := strings.Contains(shop.checkout, ucp.Canceled)
		if outcomes(p) != want || len(slices.Compact(shop.payments)) != 1 || cancelled == p.Bought {
			t.Errorf("with %s, got %s after %s", after, outcomes(p), shop.payments)
		}
	}
}

func TestAPaymentWhoseJournalNamesNoHandlerIsSentAgainAsItWas(t *testing.T) {
	for listed, want := range map[string]doc.Reply{
		"":         {Instrument: doc.Instrument{Handler: "profiles", Type: "card"}},
		ownHandler: {Reason: merchant.NoHandler},
	} {
		_, shops := shipped(t, &shipper{checkout: strings.Replace(shipperCheckout, ownHandler, listed, 1)}, "", nil)
		got := buytest.Must(shops.Call(t.Context(), merchant.Call{Verb: doc.Read, Order: "a", Ref: "c", Resend: true}))
		if got.Reason != want.Reason || got.Instrument != want.Instrument {
			t.Errorf("with %q, got %+v", listed, got)
		}
	}
}

func TestAPurchaseReadsTheArrivalThatWasRehearsed(t *testing.T) {
	shop := &shipper{checkout: strings.Replace(shipperCheckout, "1 day", "1 business day", 1)}
	r, shops := shipped(t, shop, "", func(_ *doc.Destination, a *doc.Supplier) {
		noon := calendar.Clock(12 * calendar.Hour)
		a.Terms.Cutoff, a.Terms.DeliversBy = &noon, &noon
	})
	if got := r.finish(shops).Actual.Arrival; !got.Equal(buytest.At("2027-06-11T12:00:00-07:00").UTC()) {
		t.Errorf("an order after Wednesday's cut-off arrives at %v", got)
	}
}

func TestTheForecastNamesWhatTheDestinationLacks(t *testing.T) {
	foresee := func(alter func(*doc.Destination, *doc.Supplier)) (Forecast, []receipt.HandOver) {
		r, shops := shipped(t, nil, "", alter)
		f := Foresee(r.basis, &shops.Wallet)
		return f, f.HandOver
	}
	if f, _ := foresee(nil); f.Says != "" || f.Destination != "Ada Byron, 12 Main Street, Davis, CA, 95616, US" {
		t.Errorf("with a full address: %+v", f)
	}
	f, handed := foresee(func(d *doc.Destination, _ *doc.Supplier) { d.City = "" })
	if len(handed) != 1 || handed[0].Reason != merchant.NoDestination || f.PaysNothing || !strings.Contains(f.Says, `again run --to "city=CITY"`) {
		t.Errorf("with no city: %+v", f)
	}
	f, handed = foresee(func(d *doc.Destination, a *doc.Supplier) { d.City, a.Terms.UCP = "", "http://127.0.0.1:1" })
	if handed != nil || !strings.Contains(f.Says, "lacks its city, so a shop that ships is not paid") {
		t.Errorf("with what may be a sandbox: %+v", f)
	}
}

package ucp

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

func TestEachReleaseGetsItsOwnShapes(t *testing.T) {
	const (
		lines   = `"line_items":[{"item":{"id":"tent"},"quantity":1}],"discounts":{"codes":["SAVE"]}`
		payment = `{"payment":{"instruments":[{"id":"i","handler_id":"h","type":"card","selected":true}]}}`
	)
	titled := strings.Replace(lines, `"tent"`, `"tent","title":"tent"`, 1)
	for release, want := range map[string][3]string{
		Older: {
			`{"currency":"USD",` + titled + `,"payment":{}}`, `{"id":"c1","currency":"USD",` + titled + `,"payment":{}}`,
			`{"payment_data":{"id":"i","handler_id":"h","type":"card","brand":"","last_digits":""},"risk_signals":{}}`,
		},
		January: {"{" + titled + "}", `{"id":"c1",` + titled + "}", payment},
		Current: {"{" + lines + "}", "{" + lines + "}", payment},
		Newest:  {"{" + lines + "}", "{" + lines + "}", payment},
	} {
		p := newPeer(t, release, REST)
		for i, operation := range [...]string{"create", "update", "complete"} {
			if c, reply := p.do(t, operation); c == nil || p.last().body != want[i] {
				t.Errorf("%s in %s sent %s and got %+v", operation, release, p.last().body, reply)
			}
		}
	}
}

func TestAnEarlierRehearsalsPurchaseGoesOnAsItBegan(t *testing.T) {
	older := newPeer(t, Older, REST)
	for operation, added := range map[string]string{"create": "title", "update": "title", "complete": "risk_signals"} {
		if older.ask(t, operation, merchant.Call{Legacy: true}); strings.Contains(older.last().body, added) {
			t.Errorf("%s sent %s", operation, older.last().body)
		}
	}
	for _, release := range []string{January, Newest, "2027-03-01"} {
		p := newPeer(t, release, REST)
		p.documents[ProfilePath] = profileIn(release, REST, "/api", `, "supported_versions": {"2026-01-11": "/older"}`)
		p.documents["/older"] = profileIn(Older, REST, "/v1", "")
		p.ask(t, "update", merchant.Call{Legacy: true})
		if got := p.last(); got.URL.Path != "/api/checkout-sessions/c1" || !strings.HasPrefix(got.body, `{"line_items":[{"item":{"id":"tent"},`) {
			t.Errorf("%s: %s got %s", release, got.URL, got.body)
		}
		d := &shopCall{shop: p.client.shops[p.url], call: merchant.Call{Legacy: true}}
		echoed := &Checkout{Fulfillment: &Fulfillment{Methods: []Method{{Destinations: []Address{{Type: "shipping_address"}}}}}}
		for _, d.call.Legacy = range []bool{true, false} {
			got := d.shape(http.MethodPut, "c1", echoed).Fulfillment.Methods[0]
			if (got.Destinations[0].Type != "") != (!d.call.Legacy && release >= Newest) || (got.LineItemIDs != nil) != (!d.call.Legacy && release == January) {
				t.Errorf("%s, begun earlier %t: the method is %+v", release, d.call.Legacy, got)
			}
		}
	}
}

func TestInTheFirstReleaseEachBuyersDestinationHasItsOwnID(t *testing.T) {
	p := newPeer(t, Older, REST)
	shop, _ := p.client.discover(t.Context(), p.url)
	named := func(email, street string, summed bool) string {
		d := &shopCall{Client: p.client, shop: shop, call: merchant.Call{Legacy: summed}}
		to := &Fulfillment{Methods: []Method{{Destinations: []Address{{ID: "given", Street: street}}, Selected: "given"}}}
		got := d.shape(http.MethodPost, "", &Checkout{Buyer: &Buyer{Email: email}, Fulfillment: to}).methods()[0]
		if got.Selected != got.Destinations[0].ID || to.Methods[0].Destinations[0].ID != "given" {
			t.Errorf("%+v became %+v", to, got)
		}
		return got.Selected
	}
	first := named("ann", "1 Main St", false)
	if first != named("ann", "1 Main St", false) || first == named("bo", "1 Main St", false) || first == named("ann", "2 Main St", false) || named("ann", "", true) != "given" {
		t.Errorf("the first id is %s", first)
	}
}

func TestTheLatestSharedReleaseIsChosen(t *testing.T) {
	for _, c := range []struct{ current, supported, want string }{
		{Newest, `"2026-04-08": "/april"`, "/api"},
		{"2027-03-01", `"2026-01-11": "/older", "2026-04-08": "/april", "2026-12-01": "/april"`, "/april-api"},
		// A profile that is not in the release for which it is listed must not be used.
		{"2027-03-01", `"2026-01-11": "/older", "2026-08-25": "/april"`, "/older-api"},
		{"2027-03-01", `"2026-12-01": "/april"`, ""},
		{"draft", "", ""},
	} {
		p := newPeer(t, c.current, REST)
		p.documents[ProfilePath] = profileIn(c.current, REST, "/api", `, "supported_versions": {`+c.supported+"}")
		p.documents["/april"], p.documents["/older"] = profileIn(Current, REST, "/april-api", ""), profileIn(Older, REST, "/older-api", "")
		_, reply := p.do(t, "create")
		if c.want == "" && (len(p.all()) > 0 || reply.Answer != doc.HandedOver || reply.Link != p.url || !strings.Contains(reply.Note, c.current)) ||
			c.want != "" && p.last().URL.Path != c.want+SessionsPath {
			t.Errorf("%+v: got %+v after %v", c, reply, p.all())
		}
	}
}

func TestAPassingFaultDoesNotChangeTheRelease(t *testing.T) {
	p := newPeer(t, Newest, REST)
	p.documents[ProfilePath] = profileIn("2027-03-01", REST, "/api", `, "supported_versions": {"2026-08-25": "/down", "2026-01-11": "/older"}`)
	p.documents["/older"], p.answer = profileIn(Older, REST, "/v1", ""), answering(http.StatusServiceUnavailable, "")
	if _, reply := p.do(t, "create"); reply.Answer != doc.Unknown || p.last().URL.Path != "/down" {
		t.Errorf("got %+v after %s", reply, p.last().URL)
	}
}

func TestTheReleaseThatAnAnswerNames(t *testing.T) {
	for _, c := range []struct{ release, status, want string }{
		{"2022-01-01", Ready, Ready}, {Older, Ready, Ready}, {"2027-03-01", Ready, Escalated}, {"2027-03-01", Completed, Completed},
	} {
		p := newPeer(t, Current, REST)
		p.answer = answering(http.StatusOK, `{"ucp": {"version": "`+c.release+`"}, "id": "c1", "status": "`+c.status+`"}`)
		if got, _ := p.do(t, "get"); got.Status != c.want || (got.ContinueURL == p.url) != (c.want == Escalated) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestEveryRefusalKeepsItsLink(t *testing.T) {
	const link = `"continue_url": "https://shop.example/cart"`
	for _, c := range []struct {
		status     int
		body, note string
		reason     doc.Reason
	}{
		{400, `"code": "invalid_profile_url"`, "rehearsal ucp-profile --out DIR", doc.NeedsPerson},
		{424, `"code": "profile_unreachable"`, "REHEARSAL_UCP_PROFILE", doc.NeedsPerson},
		{401, `"code": "key_not_found"`, "signature", doc.NeedsPerson},
		{401, `"content": "Who are you?"`, "REHEARSAL_UCP_CREDENTIALS", doc.NeedsPerson},
		{400, `"detail": {"errors": [{"code": "VERSION_UNSUPPORTED"}]}`, "UCP 2026-04-08", doc.NeedsPerson},
		{200, `"messages": [{"type": "error", "code": "capabilities_incompatible"}]`, "capabilities_incompatible", doc.NeedsPerson},
		{200, `"messages": [{"type": "error", "code": "out_of_stock", "content": "Sold out"}]`, "Sold out", doc.OutOfStock},
		{200, `"messages": [{"type": "warning", "content": "Hm"}]`, "", merchant.Rejected},
		{422, `"code": "odd", "content": "No"`, "No", merchant.Rejected},
		{503, `"content": "Later"`, "Later", ""},
	} {
		p := newPeer(t, Current, REST)
		p.answer = answering(c.status, "{"+c.body+", "+link+"}")
		_, r := p.do(t, "create")
		if r.Link != "https://shop.example/cart" || r.Reason != c.reason || !strings.Contains(r.Note, c.note) || len(r.Note) > longestNote || len(p.all()) != 1 {
			t.Errorf("%+v: got %+v after %d requests", c, r, len(p.all()))
		}
	}
}

func TestBeingTurnedAwaySaysNothingOfAPayment(t *testing.T) {
	p := newPeer(t, Current, REST)
	p.answer = answering(http.StatusUnauthorized, "")
	for verb, operation := range map[doc.Kind]string{doc.Read: "get", doc.Cancel: "cancel", merchant.RecallPay: "create"} {
		if _, r := p.ask(t, operation, merchant.Call{Verb: verb}); r.Answer != doc.Unknown {
			t.Errorf("%s: got %+v", verb, r)
		}
	}
}

package ucp_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A script is a merchant at no real address. It gives its replies in turn, after its profile.
type script struct {
	endpoint string
	replies  []string
	sent     []string
	// choice is the order's. With one, the supplier is known to have a code and some ways of shipping.
	choice *doc.Choice
	// capabilities is what the profile lists, if anything.
	capabilities string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := `{"ucp": {"services": {"dev.ucp.shopping": [{"transport": "mcp", "endpoint": "/mcp"}, {"transport": "rest", "endpoint": "` +
		s.endpoint + `"}]}, "capabilities": ` + cmp.Or(s.capabilities, "null") + `, "payment_handlers": {"com.example": [{"id": "first"}]}}}`
	if !strings.HasSuffix(r.URL.Path, ucp.ProfilePath) {
		var body []byte
		if r.Body != nil {
			body = buytest.Must(io.ReadAll(r.Body))
		}
		s.sent, reply, s.replies = append(s.sent, r.Method+" "+r.URL.String()+" "+string(body)), s.replies[0], s.replies[1:]
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(reply))}, nil
}

func (s *script) call(t *testing.T, address, tokens string, verb doc.Kind) doc.Reply {
	camping := buytest.Camping()
	camping.Source.Suppliers[0].Terms.UCP = address
	camping.Request.Destination = doc.Destination{Name: "Ada Byron", Street: "1 Main St", City: "Davis", Region: "CA", PostalCode: "95616", Country: "US"}
	var choice doc.Choice
	if terms := &camping.Source.Suppliers[0].Terms; s.choice != nil {
		day := doc.Delivery{Unit: doc.Days, Count: 1}
		choice, terms.UsualShipping, terms.Discounts = *s.choice, "Standard", []doc.Discount{{Code: "SAVE", Amount: 4000}}
		terms.ShippingOptions = []doc.ShippingOption{{Name: "Express", Shipping: 1000, Delivery: day}, {Name: "Express Plus", Delivery: day}}
	}
	snapshot, _ := buytest.Freeze(t, camping)
	c := ucp.Client{
		Snapshot: snapshot, Plan: buytest.Plan(t, snapshot, "p", []doc.Order{buytest.OrderWith(snapshot, "a", "A", choice, "tent", "lantern")}),
		Wallet: buytest.Must(ucp.ParseWallet("tokens", tokens)), Transport: s, Now: func() calendar.Instant { return snapshot.Request.OrderAt },
	}
	return buytest.Must(c.Call(t.Context(), merchant.Call{Verb: verb, Order: "a", Key: "key", Ref: "c/1", Limit: 16390}))
}

func checkout(status, more string) string {
	return `{"id": "c/1", "status": "` + status + `", "currency": "USD", "totals": [{"type": "total", "amount": 14900}],
		"line_items": [{"id": "1", "item": {"id": "tent"}, "quantity": 1}, {"id": "2", "item": {"id": "lantern"}, "quantity": 2}]` + more + "}"
}

const shop = "https://shop.example"

func TestTheCheapestShippingThatIsInTimeIsChosen(t *testing.T) {
	options := func(selected string) string {
		return `, "fulfillment": {"methods": [{"id": "m", "type": "shipping", "groups": [{"id": "g", "selected_option_id": ` + selected + `, "options": [
			{"id": "slow", "description": "Arrives in 1-7 days", "total": 500}, {"id": "express", "description": "Arrives in 2 days", "total": 1500},
			{"id": "courier", "latest_fulfillment_time": "2027-06-10T12:00:00Z", "totals": [{"type": "total", "amount": 3000}]}]}]}]}`
	}
	s := &script{endpoint: "/api/", replies: []string{checkout(ucp.Incomplete, options("null")), checkout(ucp.Ready, options(`"express"`))}}
	reply := s.call(t, shop, "", doc.Place)
	if reply.Arrives != buytest.At("2027-06-11T18:00:00-07:00") || reply.Reason != "" ||
		!strings.HasPrefix(s.sent[1], "PUT "+shop+"/api/checkout-sessions/c%2F1 ") || !strings.Contains(s.sent[1], `"selected_option_id":"express"`) {
		t.Errorf("got %+v after %s", reply, s.sent)
	}
}

func TestThePlansWayOfShippingIsFoundByName(t *testing.T) {
	for _, c := range []struct{ option, listed, want string }{
		{"Express", `{"id": "1", "title": "Standard"}, {"id": "2", "title": "EXPRESS shipping (1-2 days)", "total": 9}`, "2"},
		{"Express", `{"id": "1", "title": "Express Plus"}, {"id": "us-express", "title": "Fast", "total": 9}`, "us-express"},
		{"Express", `{"id": "1", "title": "Express Plus"}, {"id": "2", "title": "Expressway"}`, ""},
		{"Express", ``, ""},
		{"", `{"id": "1", "title": "Economy"}, {"id": "2", "title": "Standard post", "total": 9}`, "2"},
		{"", `{"id": "1", "title": "Express"}, {"id": "2", "title": "Ground", "total": 9}`, "2"},
		{"", `{"id": "1", "title": "Express"}`, ""},
	} {
		selects := func(id string) string {
			return checkout(ucp.Ready, `, "fulfillment": {"methods": [{"type": "shipping", "groups": [{"id": "g", "selected_option_id": "`+id+`", "options": [`+c.listed+`]}]}]}`)
		}
		s := &script{endpoint: shop, choice: &doc.Choice{ShippingOption: c.option}, replies: []string{selects("1"), selects(c.want)}}
		r := s.call(t, shop, "", doc.Place)
		if c.want == "" && r.Reason != doc.UnknownOption || c.want != "" && (r.Reason != "" || !strings.Contains(s.sent[1], `"selected_option_id":"`+c.want+`"`)) {
			t.Errorf("%+v: got %+v after %s", c, r, s.sent)
		}
	}
}

func TestACodeThatBlocksTheCheckoutIsTakenBack(t *testing.T) {
	blocked := checkout(ucp.Incomplete, `, "messages": [{"type": "error", "code": "discount_code_invalid", "severity": "recoverable"}]`)
	s := &script{endpoint: shop, choice: &doc.Choice{DiscountCode: "SAVE"}, replies: []string{blocked, checkout(ucp.Ready, "")}}
	r := s.call(t, shop, "", doc.Place)
	if r.Answer != doc.Done || r.Reason != doc.CodeNotTaken || !strings.Contains(s.sent[0], `"discounts":{"codes":["SAVE"]}`) || !strings.Contains(s.sent[1], `"discounts":{"codes":[]}`) {
		t.Errorf("got %+v after %s", r, s.sent)
	}
}

func TestACodeIsNotSentToAShopWhoseProfileTakesNone(t *testing.T) {
	for capabilities, sends := range map[string]bool{
		`{"dev.ucp.shopping.checkout": [{}]}`:                                            false,
		`[{"name": "dev.ucp.shopping.checkout"}]`:                                        false,
		`{"dev.ucp.shopping.checkout": [{}], "dev.ucp.shopping.discount": [{}]}`:         true,
		`[{"name": "dev.ucp.shopping.checkout"}, {"name": "dev.ucp.shopping.discount"}]`: true,
		`{}`: true,
	} {
		s := &script{endpoint: shop, capabilities: capabilities, choice: &doc.Choice{DiscountCode: "SAVE"}, replies: []string{checkout(ucp.Ready, "")}}
		r := s.call(t, shop, "", doc.Place)
		if strings.Contains(s.sent[0], "SAVE") != sends || r.Reason != doc.CodeNotTaken || strings.Contains(r.Note, "takes no discount codes") == sends {
			t.Errorf("with %s, got %+v after %s", capabilities, r, s.sent)
		}
	}
}

func TestWhatAPaymentsAnswerSaysOfTheCode(t *testing.T) {
	const expired = `{"type": "warning", "code": "discount_code_expired"}`
	for answer, want := range map[string]string{
		checkout(ucp.Completed, `, "discounts": {"applied": [{"code": "save", "amount": 1}]}`):    "done",
		checkout(ucp.Completed, `, "discounts": {"applied": [{"automatic": true, "amount": 1}]}`): "done code_refused",
		checkout(ucp.Completed, ""): "done",
		// A warning is no refusal, so the payment may yet be taken.
		checkout(ucp.Ready, `, "messages": [`+expired+`]`): "unknown",
		strings.Replace(checkout(ucp.Incomplete, `, "messages": [{"type": "error", "code": "price_changed"}, `+expired+`]`), "14900", "17000", 1): "refused code_refused",
		`{"messages": [{"type": "error", "code": "discount_code_user_ineligible"}]}`:                                                              "refused code_refused",
	} {
		r := (&script{endpoint: shop, choice: &doc.Choice{DiscountCode: "SAVE"}, replies: []string{answer}}).call(t, shop, `{"default": "tok_default"}`, doc.Pay)
		if got := strings.TrimSpace(fmt.Sprintln(r.Answer, r.Reason)); got != want {
			t.Errorf("%s gives %q, want %q", answer, got, want)
		}
	}
}

func TestWhatStandsInTheWayOfAPayment(t *testing.T) {
	fewer := strings.NewReplacer(`"quantity": 2`, `"quantity": 1`).Replace
	for answer, want := range map[string]string{
		checkout(ucp.Ready, ""):        "done",
		fewer(checkout(ucp.Ready, "")): "done changed lantern",
		fewer(checkout(ucp.Ready, `, "messages": [{"type": "warning", "code": "quantity_adjusted"}]`)):                "done out_of_stock lantern",
		checkout(ucp.Incomplete, `, "messages": [{"type": "error", "code": "address_undeliverable"}]`):                "done undeliverable",
		checkout(ucp.Incomplete, `, "continue_url": "javascript:alert(1)"`):                                           "done needs_person",
		strings.Replace(checkout(ucp.Ready, ""), "USD", "JPY", 1):                                                     "done needs_person",
		strings.Replace(checkout(ucp.Ready, ""), "14900", "-1", 1):                                                    "done needs_person",
		strings.Replace(checkout(ucp.Ready, ""), "c/1", "c/2", 1):                                                     "unknown wrong_order",
		`{"ucp": {"status": "error"}, "messages": [{"type": "error", "code": "not_found", "content": "It is gone"}]}`: "refused unknown_order",
		"<html>": "unknown",
	} {
		r := (&script{endpoint: shop, replies: []string{answer}}).call(t, shop, `{"default": "tok_default"}`, doc.Read)
		if got := strings.TrimSpace(fmt.Sprintln(r.Answer, r.Reason, r.Item, r.Link)); got != want {
			t.Errorf("%s gives %q, want %q", answer, got, want)
		}
	}
}

func TestWhichTokenGoesWhere(t *testing.T) {
	const tokens = `{"default": "tok_default", "a": {"token": "tok_named", "handler": "com.example"}, "https://other.example/": "tok_address", "https://none.example": ""}`
	for _, c := range []struct{ address, endpoint, want string }{
		{shop, shop, `"handler_id":"first","type":"card","selected":true,"credential":{"type":"token","token":"tok_named"}`},
		{"https://other.example", "/", `"handler_id":"first","type":"card","selected":true,"credential":{"type":"token","token":"tok_address"}`},
		{"https://none.example", "/", ""},
		{"http://shop.example", shop, ""},
		{shop, "http://shop.example", ""},
		{shop, "http://localhost:3000", ""},
	} {
		s := &script{endpoint: c.endpoint, replies: []string{checkout(ucp.Completed, "")}}
		if r := s.call(t, c.address, tokens, doc.Pay); (r.Answer == doc.Done) != (c.want != "") || c.want == "" && len(s.sent) > 0 || !strings.Contains(fmt.Sprint(s.sent), c.want) {
			t.Errorf("%+v: got %+v after %s", c, r, s.sent)
		}
	}
}

func TestNoTokenOrCardNumberIsEverQuoted(t *testing.T) {
	for _, text := range []string{
		`{"default": "4242424242424242"}`, `{"A": "4242 4242 4242 4242 12/30"}`, `{"A": {"token": " 4242-424242-42424 "}}`,
		`{"A": 4242424242424242}`, `{"A": {"tok_4242": ""}}`, "tok_4242",
	} {
		if _, err := ucp.ParseWallet("tokens", text); !refusal.Is(err, refusal.InvalidInput) || strings.Contains(err.Error(), "4242") {
			t.Errorf("%s: %v", text, err)
		}
	}
	if w, err := ucp.ParseWallet("tokens", `{"A": "tok_4242424242424242"}`); err != nil || strings.Contains(fmt.Sprintf("%v %+v %#v", w, w, w), "4242") {
		t.Errorf("got %v, %v", w, err)
	}
}

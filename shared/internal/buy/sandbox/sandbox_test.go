package sandbox_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	basket  = `{"line_items": [{"item": {"id": "tent"}, "quantity": 1}, {"item": {"id": "lantern"}, "quantity": 2}]}`
	payment = `{"payment": {"instruments": [{"credential": {"token": "success_token"}}]}}`
)

func post(box http.Handler, path, key, body string) (status int, c ucp.Checkout) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/B"+ucp.SessionsPath+path, strings.NewReader(body))
	r.Header.Set("Idempotency-Key", key)
	box.ServeHTTP(w, r)
	var brief struct {
		ID, Status  string
		Fulfillment *ucp.Fulfillment
	}
	_ = json.Unmarshal(w.Body.Bytes(), &brief)
	return w.Code, ucp.Checkout{ID: brief.ID, Status: brief.Status, Fulfillment: brief.Fulfillment}
}

func TestASecondKeyIsChargedAgain(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	box := sandbox.New(s, sandbox.Options{})
	_, c := post(box, "", "open", basket)
	for _, step := range []struct {
		key, body        string
		status, payments int
	}{{"one", payment, 200, 1}, {"one", payment, 200, 1}, {"one", payment + " ", 409, 1}, {"two", payment, 200, 2}} {
		if status, _ := post(box, "/"+c.ID+"/complete", step.key, step.body); status != step.status || len(box.Ledger().Payments) != step.payments {
			t.Errorf("%+v: got %d and %+v", step, status, box.Ledger())
		}
	}
}

func TestNoMoreIsTakenThanWasShown(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	var o sandbox.Options
	if err := o.SetConditions(s, []string{"price_rise"}, nil); err != nil {
		t.Fatal(err)
	}
	box := sandbox.New(s, o)
	_, c := post(box, "", "open", basket)
	if _, c = post(box, "/"+c.ID+"/complete", "one", payment); c.Status != ucp.Incomplete || len(box.Ledger().Payments) > 0 {
		t.Errorf("got %+v and %+v", c, box.Ledger())
	}
}

func TestOnlyARequestThatOrdersNowFollowsTheRealClock(t *testing.T) {
	for orderNow, want := range map[bool]string{true: "2027-07-02T18:00:00Z", false: "2027-06-11T19:02:00Z"} {
		camping := buytest.Camping()
		camping.Request.OrderNow = orderNow
		s, _ := buytest.Freeze(t, camping)
		_, c := post(sandbox.New(s, sandbox.Options{Now: buytest.At("2027-07-01T00:00:00Z").UTC}), "", "open", basket)
		if got := c.Fulfillment.Methods[0].Groups[0].Options[0].Latest.Format(time.RFC3339); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCodesAndOptions(t *testing.T) {
	camping := buytest.Camping()
	b, day := &camping.Source.Suppliers[1], doc.Delivery{Unit: doc.Days, Count: 1}
	b.Terms.Tax, b.Terms.Discounts = "10", []doc.Discount{{Code: "FIVE", Amount: 500}, {Code: "TEN", Percent: "10"}}
	b.Terms.ShippingOptions = []doc.ShippingOption{{Name: "Drone", Delivery: day}, {Name: "Express", Shipping: 2000, Delivery: day}}
	b.Offers[1].Exceptions = []doc.OptionException{{Name: "Drone", Unavailable: true}}
	s, _ := buytest.Freeze(t, camping)
	for option, want := range map[string][]string{
		"option_1": {"invalid_option"},
		"option_2": {
			`"amount":-1690},{"type":"fulfillment","amount":2000},{"type":"tax","amount":1721},{"type":"total","amount":18931}`,
			`"code":"discount_code_invalid","path":"$.discounts.codes[0]"`, `"code":"discount_code_combination_disallowed","path":"$.discounts.codes[2]"`, ucp.Ready,
		},
	} {
		body := `{"discounts": {"codes": ["none", "ten", "FIVE"]}, "fulfillment": {"methods": [{"groups": [{"selected_option_id": "` + option + `"}]}]}, ` + basket[1:]
		w := httptest.NewRecorder()
		sandbox.New(s, sandbox.Options{}).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/B"+ucp.SessionsPath, strings.NewReader(body)))
		for _, part := range want {
			if got := w.Body.String(); !strings.Contains(got, part) || strings.Contains(got, "Drone") {
				t.Errorf("%s gives %s, want %s", option, got, part)
			}
		}
	}
}

func TestConditionsThatAreRefused(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	for _, text := range []string{"", `{"kind`, "{}", `{"kind": "flood"}`, `{"kind": "stock_out", "supplier": "Z"}`, `{"kind": "stock_out", "item": "canoe"}`, `{"kind": "stock_out", "lefts": 1}`} {
		if err := new(sandbox.Options).SetConditions(s, []string{text}, nil); !refusal.Is(err, refusal.InvalidInput) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

package quote_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type object = map[string]any

type product struct {
	price money.Amount
	stock int64
}

// A cart is what a scripted shop knows of a checkout when it prices it.
type cart struct {
	goods money.Amount
	units map[string]int64
	code  string
}

// A shop is a scripted merchant. With older it answers as the reference merchants do: refusals are
// a 400 with a sentence, times are prose, and it repeats whichever currency it is sent.
type shop struct {
	*httptest.Server
	mu       sync.Mutex
	products map[string]product
	older    bool
	// mute has it refuse a checkout without saying which line is at fault.
	mute       bool
	currency   string
	minimum    money.Amount
	wantsEmail bool
	escalates  bool
	// refuses, if set, picks the orders that it refuses without blaming a line.
	refuses func(cart) bool
	// parcels returns the options of each parcel, and extras the rows of the bill between the shipping and the total.
	parcels func(cart) [][]object
	extras  func(c cart, shipping money.Amount) (rows []object, added money.Amount)
	// meddle, if it returns true, has answered in the shop's place. serve does what the shop would have.
	meddle func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) bool

	open   map[string]bool
	byKey  map[string]string
	bodies []string
}

func option(title string, fee money.Amount, time string) object {
	return object{"id": strings.Fields(title)[0], "title": title, "description": time, "totals": []object{row("total", fee)}}
}

func row(kind string, amount money.Amount) object { return object{"type": kind, "amount": amount} }

func usualWays(cart) [][]object {
	return [][]object{{option("Standard Shipping", 500, "Arrives in 5-7 days"), option("Express Shipping (US)", 1500, "Arrives in 2 days")}}
}

// newShop starts a shop. When the test ends, it must have no open checkout.
func newShop(t *testing.T, edit func(*shop)) *shop {
	s := &shop{
		products: map[string]product{"rose": {3500, 1000}, "pot": {1500, 1000}, "seed": {200, 1000}, "gardenia": {2000, 0}},
		currency: "USD", parcels: usualWays, open: map[string]bool{}, byKey: map[string]string{},
	}
	if edit != nil {
		edit(s)
	}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.HasSuffix(r.URL.Path, "/complete") || strings.Contains(string(body), "credential") {
			t.Errorf("a quote tried to pay: %s %s", r.URL.Path, body)
		}
		serve := func(w http.ResponseWriter) { s.serve(w, r, body) }
		if s.meddle == nil || !s.meddle(w, r, serve) {
			serve(w)
		}
	}))
	t.Cleanup(func() {
		if s.Close(); len(s.open) > 0 {
			t.Errorf("%d checkouts are left open", len(s.open))
		}
	})
	return s
}

func (s *shop) change(edit func(*shop)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(s)
}

func (s *shop) heard(words string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.bodies, func(body string) bool { return strings.Contains(body, words) })
}

func (s *shop) profile() object {
	if s.older {
		return object{"version": ucp.Older, "services": object{"dev.ucp.shopping": object{"rest": object{"endpoint": s.URL}}},
			"capabilities": []object{{"name": ucp.CheckoutCapability}, {"name": ucp.FulfillmentCapability}, {"name": ucp.DiscountCapability}}}
	}
	version := []object{{"version": ucp.Current}}
	return object{"version": ucp.Current, "services": object{"dev.ucp.shopping": []object{{"transport": "rest", "endpoint": s.URL}}},
		"capabilities": object{ucp.CheckoutCapability: version, ucp.FulfillmentCapability: version, ucp.DiscountCapability: version}}
}

func (s *shop) serve(w http.ResponseWriter, r *http.Request, body []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bodies = append(s.bodies, string(body))
	id, cancels := strings.CutSuffix(strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, ucp.SessionsPath), "/"), "/cancel")
	status, reply := http.StatusOK, object{"id": id, "status": ucp.Canceled}
	switch {
	case r.URL.Path == ucp.ProfilePath:
		reply = object{"ucp": s.profile()}
	case cancels && !s.open[id]:
		status, reply = http.StatusConflict, object{"detail": "Cannot cancel a canceled checkout session"}
	case cancels:
		delete(s.open, id)
	case r.Method == http.MethodGet && s.open[id]:
		reply["status"] = ucp.Incomplete
	case r.Method != http.MethodGet:
		var sent ucp.Checkout
		_ = json.Unmarshal(body, &sent)
		key := r.Header.Get("Idempotency-Key")
		id = cmp.Or(id, s.byKey[key], fmt.Sprint("c", len(s.bodies)))
		if status, reply = s.checkout(id, &sent); status == http.StatusOK {
			s.open[id], s.byKey[key] = true, id
		}
	}
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, reply)
}

func (s *shop) checkout(id string, sent *ucp.Checkout) (int, object) {
	c := cart{units: map[string]int64{}}
	var lines, messages []object
	failure := func(code, path, content string) {
		messages = append(messages, object{"type": "error", "code": code, "path": path, "content": content, "severity": "recoverable"})
	}
	for i, line := range sent.LineItems {
		p, known := s.products[line.Item.ID]
		switch path := fmt.Sprintf("$.line_items[%d]", i); {
		case s.mute && p.stock < line.Quantity:
			return http.StatusBadRequest, object{"detail": "No"}
		case !known:
			return http.StatusBadRequest, object{"detail": "Product " + line.Item.ID + " not found"}
		case p.stock >= line.Quantity:
		case s.older:
			return http.StatusBadRequest, object{"detail": "Insufficient stock for item " + line.Item.ID}
		case p.stock == 0:
			failure("out_of_stock", path, "Sold out")
		default:
			line.Quantity = p.stock
			failure("quantity_adjusted", path, "Fewer are left")
		}
		c.goods, c.units[line.Item.ID] = c.goods+p.price*money.Amount(line.Quantity), line.Quantity
		lines = append(lines, object{"id": fmt.Sprint("l", i), "quantity": line.Quantity, "item": object{"id": line.Item.ID, "title": "A " + line.Item.ID + "\x1b", "price": p.price}})
	}
	if s.refuses != nil && s.refuses(c) {
		return http.StatusBadRequest, object{"detail": "Not in one order"}
	}
	if c.goods < s.minimum && s.older {
		return http.StatusBadRequest, object{"detail": "Below the minimum order"}
	} else if c.goods < s.minimum {
		failure("below_minimum_order", "$.totals", "Too small")
	}
	if sent.Discounts != nil && len(sent.Discounts.Codes) > 0 {
		c.code = sent.Discounts.Codes[0]
	}
	reply := object{"id": id, "status": ucp.Ready, "currency": s.currency, "line_items": lines}
	var shipping money.Amount
	if s.wantsEmail && sent.Buyer == nil {
		reply["status"] = ucp.Incomplete
		failure("missing", "$.buyer.email", "Required")
	} else {
		reply["fulfillment"], shipping = s.ship(c, sent.Fulfillment.Methods[0])
	}
	totals, total := []object{row("subtotal", c.goods), row("fulfillment", shipping)}, c.goods+shipping
	if c.code == "10OFF" { // It comes off the shipping too, rounded down.
		reply["discounts"] = object{"applied": []object{{"code": c.code, "amount": total / 10}}}
		totals, total = append(totals, row("discount", total/10)), total-total/10
	}
	if s.extras != nil {
		rows, added := s.extras(c, shipping)
		totals, total = append(totals, rows...), total+added
	}
	if s.older {
		reply["currency"] = sent.Currency
	}
	if s.escalates {
		reply["status"] = ucp.Escalated
		failure("review", "", "A person must look")
	}
	reply["totals"], reply["messages"] = append(totals, row("total", total)), messages
	return http.StatusOK, reply
}

// ship gives its parcels new ids each time, as the Node reference merchant does.
func (s *shop) ship(c cart, sent ucp.Method) (fulfillment object, fee money.Amount) {
	var groups []object
	for n, options := range s.parcels(c) {
		group := object{"id": fmt.Sprint("g", n, len(s.bodies)), "options": options}
		for _, o := range options {
			if n < len(sent.Groups) && sent.Groups[n].Selected == o["id"] {
				group["selected_option_id"], fee = o["id"], fee+o["totals"].([]object)[0]["amount"].(money.Amount)
			}
		}
		groups = append(groups, group)
	}
	return object{"methods": []object{{"type": "shipping", "destinations": sent.Destinations, "selected_destination_id": sent.Selected, "groups": groups}}}, fee
}

// A buyer freezes requests and checks them again, with a clock of its own and no waiting.
type buyer struct {
	*testing.T
	ctx   context.Context
	now   time.Time
	files map[string]string
	// checkout is that of the shop that every file is taken to come from.
	checkout string
	cart     *doc.CartAddress
	told     []string
	mu       sync.Mutex
	lastSent time.Time
	waits    []time.Duration
}

func newBuyer(t *testing.T) *buyer {
	return &buyer{T: t, ctx: t.Context(), now: time.Date(2027, 6, 7, 12, 3, 20, 0, time.UTC), files: map[string]string{}}
}

func (b *buyer) asker() *quote.Asker {
	return quote.New(quote.Config{
		Transport: b, Now: func() time.Time { return b.now }, Time: time.Hour, Tell: func(s string) { b.told = append(b.told, s) },
	})
}

// RoundTrip records the pauses between requests. It leaves no connection open, so that a synctest bubble's clock can move.
func (b *buyer) RoundTrip(r *http.Request) (*http.Response, error) {
	b.mu.Lock()
	if pause := time.Since(b.lastSent); pause > 0 && !b.lastSent.IsZero() {
		b.waits = append(b.waits, pause)
	}
	b.lastSent = time.Now()
	b.mu.Unlock()
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
}

func (b *buyer) open(_ context.Context, ref intake.Ref) (intake.File, error) {
	return intake.File{Data: []byte(b.files[ref.File]), Checkout: b.checkout, Cart: b.cart}, nil
}

const destination = "destination: {name: Ann Lee, street: 1 Main St, city: Salem, region: OR, postal_code: '97301', country: US, email: ann@example.com}\n"

// input completes a request, in which SHOP stands for the shop's address.
func (b *buyer) input(s *shop, request string) intake.Input {
	for _, line := range []string{"budget: 2000 USD\n", "deadline: 2027-06-30\n", "stress: 0\n", "suppliers: {F: {ucp: SHOP}}\n", destination} {
		if key, _, _ := strings.Cut(line, " "); !strings.Contains(request, key) {
			request += "\n" + line
		}
	}
	return intake.Input{Data: []byte(strings.ReplaceAll(request, "SHOP", "'"+s.URL+"'")), Now: b.now, Timezone: "UTC", Open: b.open, Ask: b.asker()}
}

func (b *buyer) freeze(s *shop, request string) *intake.Frozen {
	b.Helper()
	frozen, err := intake.Freeze(b.ctx, b.input(s, request))
	if err != nil {
		b.Fatal(said(err))
	}
	return frozen
}

func (b *buyer) refusal(s *shop, request string) string {
	b.Helper()
	_, err := intake.Freeze(b.ctx, b.input(s, request))
	if !refusal.Is(err, refusal.InvalidInput) {
		b.Fatalf("got %v, want a refusal", err)
	}
	return said(err)
}

func said(err error) string {
	if why := refusal.As(err); why != nil {
		return fmt.Sprint(why.Message, why.Problems, why.Remedy)
	}
	return err.Error()
}

// recheck reads the recipe back from its stored form first, as a decision does.
func (b *buyer) recheck(frozen *intake.Frozen) ([]string, error) {
	b.Helper()
	var recipe intake.Recipe
	stored, err := json.Marshal(frozen.Recipe)
	if err := cmp.Or(err, json.Unmarshal(stored, &recipe)); err != nil {
		b.Fatal(err)
	}
	_, changes, err := intake.Recheck(b.ctx, frozen.Snapshot, recipe, b.open, b.asker())
	return changes, err
}

// cheapest returns the total of the cheapest plan that is in time and in stock. Every order that it starts with at an asked shop must be quoted.
func (b *buyer) cheapest(frozen *intake.Frozen) money.Amount {
	b.Helper()
	proposal, err := planner.Propose(b.ctx, frozen.Snapshot)
	plans := slices.DeleteFunc(proposal.Plans, func(p *doc.Plan) bool {
		return slices.ContainsFunc(p.Start, func(id doc.OrderID) bool {
			o := p.Order(id)
			return o.ArriveBy == 0 || slices.ContainsFunc(o.Lines, func(l doc.Line) bool {
				stock := frozen.Snapshot.Source.Supplier(o.Supplier).Offer(l.Offer).Stock
				return stock != nil && *stock < l.Quantity
			})
		})
	})
	if err != nil || len(plans) == 0 {
		b.Fatalf("no plan: %v %q", err, proposal.Advice)
	}
	best := slices.MinFunc(plans, func(x, y *doc.Plan) int { return cmp.Compare(x.Quoted(), y.Quoted()) })
	for _, id := range best.Start {
		o := best.Order(id)
		if at := frozen.Snapshot.Source.Supplier(o.Supplier); at.Terms.Live && at.Quote(o.Lines, o.Choice) == nil {
			b.Errorf("the order %+v is not quoted: %q", o, frozen.Warnings)
		}
	}
	return best.Quoted()
}

func contains(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%q is missing from: %v", want, got)
		}
	}
}

func (b *buyer) shopsToAsk(in intake.Input) []intake.ShopToAsk {
	r, _ := request.Read("", in.Data, request.Defaults{Now: in.Now, Timezone: in.Timezone})
	shops, _ := intake.ShopsToAsk(b.ctx, r, in.Open)
	return shops
}

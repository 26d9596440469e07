package mismatch_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox/sandboxtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// otherBuyer names a setting with the path of another build of the command, to buy in place of this one.
const otherBuyer = "REHEARSAL_TEST_BUYER"

const fullAddress = "{name: Ada Lovelace, street: 12 Pine Street, city: Portland, region: OR, postal_code: '97201', country: US}"

// A source is where a request gets the shop's offers and terms.
type source int

const (
	// typed has a file of offers, and the shop's address and terms.
	typed source = iota
	// itsCatalog has the shop's address as a catalog, and its terms.
	itsCatalog
	// asked has only the shop's address.
	asked
)

type whose int

const (
	theBuyers whose = iota + 1
	anothers
)

// A purchase is a story as it came out.
type purchase struct {
	story
	t        *testing.T
	options  sandbox.Options
	box      *sandbox.Sandbox
	deadline time.Time
	receipt  receipt.Receipt
	// beyondProfile counts the requests for anything else.
	beyondProfile atomic.Int64
}

// buy rehearses, accepts and applies.
func buy(t *testing.T, st story, o sandbox.Options) *purchase {
	p := &purchase{story: st, t: t, deadline: time.Now().UTC().AddDate(0, 0, 10).Truncate(time.Hour)}
	data := t.TempDir()
	if st.knows != 0 {
		owner := map[whose]string{theBuyers: data, anothers: t.TempDir()}[st.knows]
		o.AgentProfile = p.command(owner, "ucp-profile", "--release", o.Release)
	}
	p.options, p.box = o, sandbox.New(p.shop(), o)
	quotes, purchases := sandboxtest.Recorded(t, o.Release, "quote", p.box), sandboxtest.Recorded(t, o.Release, "purchase", p.box)
	var applying atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/.well-known/ucp") {
			p.beyondProfile.Add(1)
		}
		if applying.Load() {
			purchases.ServeHTTP(w, r)
		} else {
			quotes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	address := sandbox.Address(server.URL, "A")
	t.Setenv("REHEARSAL_PAYMENT_TOKEN", sandbox.Token)
	for _, setting := range st.env {
		name, value, _ := strings.Cut(strings.ReplaceAll(setting, "ADDRESS", address), "=")
		t.Setenv(name, value)
	}

	var rehearsed struct{ Run string }
	p.decode(p.command(data, "run", p.writeRequest(address)), &rehearsed)
	run := rehearsed.Run
	p.command(data, "accept", run, "A")
	if l := p.box.Ledger(); len(l.Open)+len(l.Payments)+len(l.Tokens) > 0 {
		t.Errorf("rehearsing and accepting left the ledger %+v", l)
	}
	applying.Store(true)
	var all receipt.Receipts
	output, _ := p.try(data, "apply", run) // An order that is not paid makes the exit status 1.
	if p.decode(output, &all); len(all.Receipts) != 1 {
		t.Fatalf("applying gave %s", output)
	}
	p.receipt = all.Receipts[0]
	return p
}

// shop returns what the sandbox knows: a tent at 109, lanterns at 15, shipping at 10 in a day, and a code for 9 off.
// In a hurried story that shipping takes a month, and a day's costs 25.
func (p *purchase) shop() *doc.Snapshot {
	camping := buytest.Camping()
	r := &camping.Request
	r.OrderNow, r.OrderAt, r.Deadline = p.clock == 0, calendar.InstantOf(time.Now().AddDate(0, 0, p.clock)), calendar.InstantOf(p.deadline)
	a := &camping.Source.Suppliers[0]
	a.Terms.Discounts = []doc.Discount{{Code: "SAVE", Amount: 900}}
	if p.hurried {
		a.Terms.ShippingOptions = []doc.ShippingOption{{Name: "Express", Shipping: 2500, Delivery: a.Offers[0].Delivery}}
		a.Offers = []doc.Offer{buytest.Offer("lantern", "15", 720), buytest.Offer("tent", "109", 720)}
	}
	s, _ := buytest.Freeze(p.t, camping)
	return s
}

func (p *purchase) writeRequest(address string) string {
	shipping := "shipping: 10, delivery: 24h"
	if p.hurried {
		shipping = "shipping: 10, delivery: 720h, shipping_options: [{name: Express, shipping: 25, delivery: 24h}]"
	}
	var catalogs, terms string
	switch p.source {
	case typed:
		catalogs, terms = "catalogs: [offers.csv]", fmt.Sprintf("ucp: %q, %s", address, shipping)
	case itsCatalog:
		catalogs, terms = fmt.Sprintf("catalogs: [{url: %q, supplier: A}]", address), shipping
	case asked:
		terms = fmt.Sprintf("ucp: %q", address)
	}
	folder := p.t.TempDir()
	for name, text := range map[string]string{
		"offers.csv": "supplier,item,price,currency\nA,tent,109.00,USD\nA,lantern,15.00,USD\n",
		"request.yaml": fmt.Sprintf(`items: [{item: tent, any_of: [tent, yurt], quantity: 1}, {item: lantern, quantity: 2}]
budget: 200 USD
timezone: UTC
deadline: %s
destination: %s
%s
suppliers: {A: {%s, %s}}
plans: [A]
stress: 0
`, p.deadline.Format("2006-01-02 15:04"), cmp.Or(p.to, fullAddress), catalogs, terms, p.terms),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			p.t.Fatal(err)
		}
	}
	return filepath.Join(folder, "request.yaml")
}

// try runs the command on a data folder. It returns what that printed, and an error unless its exit status is 0.
func (p *purchase) try(data string, args ...string) ([]byte, error) {
	args = append(args, "--json", "--local", "--data", data)
	if program := os.Getenv(otherBuyer); program != "" {
		return exec.CommandContext(p.t.Context(), program, args...).Output()
	}
	var stdout, stderr bytes.Buffer
	if status := cli.Main(p.t.Context(), args, cli.Env{Stdout: &stdout, Stderr: &stderr}); status != 0 {
		return stdout.Bytes(), fmt.Errorf("exit status %d: %s", status, &stderr)
	}
	return stdout.Bytes(), nil
}

func (p *purchase) command(data string, args ...string) []byte {
	output, err := p.try(data, args...)
	if err != nil {
		p.t.Fatalf("%s: %v %.1500s", args[0], err, output)
	}
	return output
}

func (p *purchase) decode(output []byte, v any) {
	if err := json.Unmarshal(output, v); err != nil {
		p.t.Fatalf("%v in %s", err, output)
	}
}

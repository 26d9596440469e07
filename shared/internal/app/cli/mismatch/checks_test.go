package mismatch_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func (p *purchase) played(play sandbox.Play) bool { return slices.Contains(p.options.Plays, play) }

// rightAmount returns what the shop asks for the right goods, shipped in time.
func (p *purchase) rightAmount() money.Amount {
	var goods, shipping money.Amount = 13900, 1000
	if p.played(sandbox.LowTotal) {
		goods /= 100
	}
	if p.terms == withCode {
		goods -= 900
	}
	if p.hurried {
		shipping = 2500
	}
	return goods + shipping
}

// checkLedger holds the shop's own record of payments and tokens to the story.
func (p *purchase) checkLedger() {
	l := p.box.Ledger()
	tokens := map[string]int{}
	if p.want == applied || p.declined {
		tokens["sandbox"] = 1
	}
	if len(l.Tokens) > 0 && !maps.Equal(l.Tokens, tokens) || p.declined && len(l.Tokens) == 0 {
		p.t.Errorf("the handlers were sent the tokens %v, want %v", l.Tokens, tokens)
	}
	switch {
	case len(l.Payments) == 0 && p.want == applied:
		p.t.Errorf("nothing was paid: %s", p.receipt.Says)
	case len(l.Payments) == 0:
	case p.want != applied || len(l.Payments) > 1 || !p.isRight(l.Payments[0]):
		p.t.Errorf("something wrong was paid: %+v", l.Payments)
	}
	// Only a checkout that a person is to finish may stay open.
	for _, id := range l.Open {
		if p.receipt.Outcome != handedOver || !strings.HasSuffix(p.receipt.Link, id) {
			p.t.Errorf("checkout %s was left open, and the receipt links to %q", id, p.receipt.Link)
		}
	}
}

func (p *purchase) isRight(paid sandbox.Payment) bool {
	var goods []string
	for _, g := range paid.Goods {
		goods = append(goods, fmt.Sprint(g.Quantity, " ", g.Offer))
	}
	slices.Sort(goods)
	to := paid.Destination
	addressed := p.to != "" || to != nil && to.LastName == "Lovelace" && to.Street == "12 Pine Street" && to.PostalCode == "97201" && to.Country == "US"
	return slices.Equal(goods, []string{"1 tent", "2 lantern"}) && paid.Amount == p.rightAmount() && paid.Handler == "sandbox" &&
		addressed && !paid.Arrives.After(p.deadline)
}

// checkReceipt sees that the buyer was told the truth, and was given a way to finish what is handed over.
func (p *purchase) checkReceipt() {
	r := p.receipt
	if got := fmt.Sprintf("%s:%s", r.Outcome, r.Reason); !strings.HasPrefix(got, p.want) {
		p.t.Errorf("the receipt is %s, want %s: %s", got, p.want, r.Says)
	}
	if p.want == applied && r.Outcome == applied && r.Actual.Spend != p.rightAmount() {
		p.t.Errorf("the receipt has a spend of %d, want %d", r.Actual.Spend, p.rightAmount())
	}
	if p.source == asked && r.Predicted.Spend != p.rightAmount() {
		p.t.Errorf("the shop's quote was taken for %d, want %d", r.Predicted.Spend, p.rightAmount())
	}
	// That release's refusals have no continue_url.
	if r.Outcome == handedOver && r.Link == "" && p.options.Release != "2026-01-11" {
		p.t.Errorf("the order is handed over with no link: %s", r.Says)
	}
}

func (p *purchase) onlyReadTheProfile() {
	if n := p.beyondProfile.Load(); n > 0 {
		p.t.Errorf("%d requests were sent in a release that the buyer cannot know", n)
	}
}

func (p *purchase) expectsADay() {
	if wait := time.Until(p.receipt.Predicted.Arrival); wait.Round(24*time.Hour) != 24*time.Hour {
		p.t.Errorf("a day's delivery was taken for one of %s", wait)
	}
}

// fillsTheCart follows the receipt's link to a cart, as a browser would.
func (p *purchase) fillsTheCart() {
	if p.receipt.Cart == nil {
		p.t.Fatal("the receipt has no link to a cart")
	}
	reply, err := http.Get(p.receipt.Cart.URL)
	if err != nil {
		p.t.Fatal(err)
	}
	defer reply.Body.Close()
	page := strings.ReplaceAll(string(buytest.Must(io.ReadAll(reply.Body))), " lb ", " ")
	for _, part := range []string{"\n1 of tent\n", "\n2 of lantern\n", fmt.Sprintf("%d.00", p.rightAmount()/100)} {
		if !strings.Contains(page, part) {
			p.t.Errorf("%s leads to %q, which lacks %q", p.receipt.Cart.URL, page, part)
		}
	}
}

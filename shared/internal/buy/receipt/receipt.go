// Package receipt turns the journal of a real purchase into receipts. It checks the journal against its
// brief without using the executor, says what became of each order, and signs and checks the journal's head.
package receipt

import (
	"errors"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Format names the stored form of [Receipts], and JournalFormat that of the journal behind them.
const (
	Format        = "rehearsal.receipts/1"
	JournalFormat = "rehearsal.purchase/1"
)

// SettlementFormat marks a settlement that may be of any order but one that its merchant confirmed as paid.
// One with no format is of the first version, which settles only an unknown outcome, and only once.
const SettlementFormat = "rehearsal.settlement/2"

// The files that a purchase adds to a bundle.
const (
	File        = "receipts.json"
	JournalFile = "purchase.jsonl"
	HeadFile    = "purchase.head.json"
)

// A Basis is what a purchase is based on: its brief, plan and snapshot.
type Basis struct {
	Brief     *brief.Signed
	BriefHash canon.Hash
	Plan      *doc.Plan
	Snapshot  *doc.Snapshot
}

// NewBasis returns the plan inside a brief, with the stored snapshot that the brief names.
func NewBasis(b *brief.Signed, snapshot []byte) (*Basis, error) {
	if canon.Sum(snapshot) != b.SnapshotHash {
		return nil, errors.New("the snapshot is not the one that the brief names")
	}
	s, err := doc.ReadSnapshot(snapshot)
	if err != nil {
		return nil, err
	}
	p := &doc.Plan{Hash: canon.Sum(b.Plan), Stored: b.Plan}
	if p.Hash != b.PlanHash {
		return nil, errors.New("the plan is not the one that was approved")
	}
	if err = canon.Unmarshal(b.Plan, p); err == nil {
		err = p.Check(s)
	}
	if err != nil {
		return nil, fmt.Errorf("the brief's plan is not valid: %w", err)
	}
	return &Basis{b, canon.Sum(b.JSON), p, s}, nil
}

// The states of a purchase.
const (
	Applying = "applying"
	// Interrupted means that it has no worker, or that none has written for some time. Applying again resumes it.
	Interrupted = "interrupted"
	Finished    = "finished"
)

// Receipts are the outcome of applying a brief.
type Receipts struct {
	Format string `json:"format"`
	// Version is that of the run's evidence, or the current one once the journal has a line that
	// the first version lacks. The first version does not give it.
	Version   int        `json:"version,omitzero"`
	Run       string     `json:"run"`
	Plan      string     `json:"plan"`
	PlanHash  canon.Hash `json:"plan_hash"`
	BriefHash canon.Hash `json:"brief_hash"`
	Approvers []string   `json:"approvers"`
	AppliedBy string     `json:"applied_by"`
	BeganAt   time.Time  `json:"began_at"`
	UpdatedAt time.Time  `json:"updated_at"`
	DryRun    bool       `json:"dry_run,omitzero"`
	// HandOver is set only in a dry run, whose sandbox takes the orders that a real purchase would hand over too.
	HandOver []HandOver `json:"hand_over,omitempty"`
	// ByHand means that a person began the purchase by settling an order, so nothing was ever sent.
	ByHand bool `json:"by_hand,omitzero"`

	State string `json:"state" enum:"applying,interrupted,finished"`
	// Bought is true when the plan or its fallbacks have paid for every required item, or for some item
	// if none is required, and no order is left unsettled. LeftOut and Lost then name the optional
	// items that are not bought in full: those that the plan left out, and those that it set out to buy.
	Bought  bool     `json:"bought"`
	LeftOut []string `json:"left_out,omitempty"`
	Lost    []string `json:"lost_items,omitempty"`
	Says    string   `json:"says"`

	Currency       string `json:"currency"`
	CurrencyDigits int    `json:"currency_digits"`
	// Predicted is the rehearsal's as-quoted cell. Actual has an arrival only
	// if everything is bought, and every merchant promised a date. Until the
	// purchase has finished, its spend is what has been paid so far.
	Predicted Figures `json:"predicted"`
	Actual    Figures `json:"actual"`
	// Reserved is the money in orders whose outcome is unknown, or whose payment has no answer yet.
	Reserved money.Amount `json:"reserved"`
	// Receipts has one for each order that was started, once the purchase has finished.
	Receipts []Receipt `json:"receipts"`

	// Head is the hash of the last of the journal's Lines.
	Head  canon.Hash `json:"head"`
	Lines int        `json:"lines"`
}

// Figures are what is spent, and when the goods are promised.
type Figures struct {
	Spend   money.Amount `json:"spend"`
	Arrival time.Time    `json:"arrival,omitzero"`
}

// A Receipt is what became of one order.
type Receipt struct {
	Order    doc.OrderID `json:"order"`
	Supplier string      `json:"supplier"`
	Outcome  doc.State   `json:"outcome" enum:"applied,held,undone,conflict,handed_over,unknown"`
	// Reason is a code, and Says explains it in words.
	Reason    doc.Reason `json:"reason,omitzero"`
	Item      string     `json:"item,omitzero"`
	Says      string     `json:"says"`
	PlanHash  canon.Hash `json:"plan_hash"`
	Approvers []string   `json:"approvers"`

	// Choice is what the plan asks for. It names the usual way of shipping too, if the supplier has a name for it.
	// A code that the merchant did not take gives the Reason [doc.CodeNotTaken].
	doc.Choice
	Goods     []Goods      `json:"goods"`
	Predicted Figures      `json:"predicted"`
	Actual    Figures      `json:"actual"`
	Reserved  money.Amount `json:"reserved,omitzero"`
	// Asked is the merchant's last total, whether or not it was paid.
	Asked money.Amount `json:"asked,omitzero"`
	// Ref is the reference that a person gave, or the merchant's number for the order, or else for its checkout.
	// Link leads to the order, or to where a person can finish it.
	Ref  string `json:"ref,omitzero"`
	Link string `json:"link,omitzero"`
	// Shop is the supplier's own address, for an order that is handed over with no link.
	Shop string `json:"shop,omitzero"`
	// Cart is set for an order that is handed over, if a link can put all of it in the shop's cart.
	Cart *cart.CartLink `json:"cart,omitzero"`
	// Fallback is the number of the one that replaced it, or that goes on without it.
	Fallback  int    `json:"fallback,omitzero"`
	SettledBy string `json:"settled_by,omitzero"`
	// Settlements are what people have said of it, oldest first. Each corrects the one before.
	Settlements []Settled `json:"settlements,omitempty"`
}

// Settled is what a person said had become of an order.
type Settled struct {
	At     time.Time    `json:"at"`
	By     string       `json:"by"`
	Paid   bool         `json:"paid"`
	Amount money.Amount `json:"amount,omitzero"`
	Ref    string       `json:"ref,omitzero"`
	Note   string       `json:"note,omitzero"`
}

// A HandOver is an order that applying would leave to a person.
type HandOver struct {
	Order    doc.OrderID  `json:"order"`
	Supplier string       `json:"supplier"`
	Reason   doc.Reason   `json:"reason" enum:"no_endpoint,no_token,no_destination,other_currency"`
	Quoted   money.Amount `json:"quoted"`
	Says     string       `json:"says"`
}

// Goods are a line of an order, with what a person needs to buy it by hand.
type Goods struct {
	doc.Line
	// SKU is the supplier's code for the offer, where that is not the offer's ID.
	SKU string `json:"sku,omitzero"`
	// Units is Quantity times the offer's pack.
	Units int64  `json:"units"`
	Title string `json:"title,omitzero"`
	URL   string `json:"url,omitzero"`
}

// Money returns the currency of the amounts.
func (r *Receipts) Money() money.Currency {
	return money.Currency{Code: r.Currency, Digits: r.CurrencyDigits}
}

// Package verify replays journals and measures what happened in them. Every figure in a report comes from here.
//
// It trusts nothing that wrote the journal. Of the purchase code it imports only the document types, and it has its own
// arithmetic (price.go, dates.go), so that a mistake in a world shows as a false journal and not as a wrong figure. It
// makes two passes. The first (replies.go) checks everything that the merchants wrote, and needs no plan. The second
// (conformance.go) checks that each of the buyer's steps was the plan's.
package verify

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Verifier checks the journals of one snapshot, one at a time.
type Verifier struct {
	snapshot    *doc.Snapshot
	reader      journal.Reader
	entries     []doc.Entry
	market      market
	follower    follower
	basket      []receivedItem
	allOptional bool
	started     struct {
		plan  *doc.Plan
		items []bool
	}
}

// New returns a Verifier for a snapshot.
func New(s *doc.Snapshot) *Verifier {
	return &Verifier{
		snapshot: s,
		market: market{
			calculator: &calculator{fractions: map[money.Decimal]*big.Rat{}, lines: map[pricedLine]money.Amount{}},
			snapshot:   s,
			byID:       map[doc.OrderID]*order{},
			keys:       map[string]*sent{},
		},
		basket:      make([]receivedItem, len(s.Request.Items)),
		allOptional: allOptional(s.Request.Items),
	}
}

// Cell measures a plan's journal under a condition. If the journal is damaged
// or false, the cell is unverified and the fault says where.
func (v *Verifier) Cell(p *doc.Plan, c *doc.Condition, data []byte) (doc.Cell, *Fault) {
	if fault := v.replay(p, c, data); fault != nil {
		return Unverified(p, c, fault.why()), fault
	}
	cell := v.measure(p, c)
	cell.Plan, cell.Condition, cell.Head = p.ID, c.ID, v.reader.Head()
	v.follower.plan, v.follower.first, v.follower.entries = p, v.reader.First(), v.entries
	if cell.Departure = v.follower.conform(); cell.Departure != nil {
		d := cell.Departure
		cell.Strayed = fmt.Sprintf("The buyer leaves the plan at line %d of its journal: %s.", d.Line, contradiction(&d.Written, &d.Due))
	}
	return cell, nil
}

// Unverified returns the cell for a journal that is missing or cannot be trusted.
func Unverified(p *doc.Plan, c *doc.Condition, why string) doc.Cell {
	return doc.Cell{Plan: p.ID, Condition: c.ID, Outcome: doc.Unverified, Why: why}
}

func (v *Verifier) replay(p *doc.Plan, c *doc.Condition, data []byte) *Fault {
	v.reader.Reset(data)
	v.entries = v.entries[:0]
	var broken *Fault
	for broken == nil {
		n := len(v.entries)
		// Reuse the previous journal's slice of lines.
		v.entries = slices.Grow(v.entries, 1)[:n+1]
		v.entries[n] = doc.Entry{Lines: v.entries[n].Lines[:0]}
		err := v.reader.Next(&v.entries[n])
		if err == nil {
			continue
		}
		v.entries = v.entries[:n]
		if errors.Is(err, io.EOF) && n > 0 {
			break
		}
		broken = &Fault{Line: n + 1, Message: err.Error()}
	}
	if len(v.entries) == 0 {
		return broken
	}
	begin := doc.Entry{
		At: v.snapshot.Request.OrderAt, By: doc.Buyer, Kind: doc.Begin,
		Format: doc.JournalFormat, Snapshot: v.snapshot.Hash, Plan: p.Hash, Condition: c.Hash,
	}
	if !v.entries[0].Equal(&begin) {
		return &Fault{Line: 1, Message: contradiction(&v.entries[0], &begin).Error()}
	}
	v.market.reset(c)
	// A changed line breaks the link of the next one, so the lines before a
	// break are replayed too: the earliest fault is the likeliest cause.
	if at, err := v.market.checkReplies(v.entries); err != nil && (broken == nil || !errors.Is(err, errEnds)) {
		return &Fault{Line: at + 1, Message: err.Error()}
	}
	return broken
}

// A Fault is the first thing wrong with a journal.
type Fault struct {
	// Line counts from 1 in the bytes that were given.
	Line int
	// Message is a clause about that line.
	Message string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

func (f *Fault) why() string {
	return fmt.Sprintf("Line %d of its journal cannot be trusted: %s.", f.Line, f.Message)
}

func describe(e *doc.Entry) string {
	text := fmt.Sprintf("the %s's %q entry", e.By, e.Kind)
	if e.Mishap != "" {
		text += fmt.Sprintf(" of %s", e.Mishap)
	}
	if e.Order != "" {
		text += fmt.Sprintf(" for order %q", e.Order)
	}
	return text
}

func contradiction(got, want *doc.Entry) error {
	if got.Kind != want.Kind || got.By != want.By || got.Order != want.Order {
		return fmt.Errorf("it is %s, where %s was due", describe(got), describe(want))
	}
	gotFields, wantFields := fields(got), fields(want)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(gotFields)), maps.Keys(wantFields))
	slices.Sort(keys)
	for _, key := range keys {
		if g, w := gotFields[key], wantFields[key]; string(g) != string(w) {
			return fmt.Errorf("%s has %s %s, where it must be %s", describe(got), key, orAbsent(g), orAbsent(w))
		}
	}
	return fmt.Errorf("%s is not the one that was due", describe(got))
}

func fields(e *doc.Entry) map[string]jsontext.Value {
	var w journal.Writer
	w.Reset()
	var byKey map[string]jsontext.Value
	if err := json.Unmarshal(w.Append(e), &byKey); err != nil {
		return nil
	}
	return byKey
}

func orAbsent(v jsontext.Value) string {
	if len(v) == 0 {
		return "absent"
	}
	return fmt.Sprintf("%.200s", v)
}

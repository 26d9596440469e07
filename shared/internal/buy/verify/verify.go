// Package verify replays journals and measures what happened in them. Every
// figure in a report comes from here.
//
// It trusts nothing that wrote the journal. Of the purchase code it imports only
// the document types, and it has its own arithmetic, so that a mistake in a
// world shows as a false journal rather than as a wrong figure. It makes two
// passes: consequences, which needs no plan, and conformance, which asks whether
// every step was the plan's.
package verify

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Verifier checks the journals of one snapshot, one at a time.
type Verifier struct {
	snapshot *doc.Snapshot
	reader   journal.Reader
	entries  []doc.Entry
	market   market
	script   script
	basket   []share
	// allOptional is true when the request requires none of its items.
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
			abacus:   &abacus{fractions: map[money.Decimal]*big.Rat{}, lines: map[pricedLine]money.Amount{}},
			snapshot: s,
			byID:     map[doc.OrderID]*order{},
			keys:     map[string]*sent{},
		},
		basket:      make([]share, len(s.Request.Items)),
		allOptional: allOptional(s.Request.Items),
	}
}

// Cell measures a plan's journal under a condition. If the journal is damaged
// or false, the cell is unverified and the fault says where.
func (v *Verifier) Cell(p *doc.Plan, c *doc.Condition, data []byte) (doc.Cell, *Fault) {
	if fault := v.replay(p, c, data); fault != nil {
		return Unverified(p, c, fmt.Sprintf("Line %d of its journal cannot be trusted: %s.", fault.Line, fault.Message)), fault
	}
	cell := v.measure(p, c)
	cell.Plan, cell.Condition, cell.Head = p.ID, c.ID, v.reader.Head()
	v.script.plan, v.script.first, v.script.entries = p, v.reader.First(), v.entries
	if cell.Departure = v.script.conform(); cell.Departure != nil {
		d := cell.Departure
		cell.Strayed = fmt.Sprintf("The buyer leaves the plan at line %d of its journal: %s.", d.Line, contradiction(&d.Written, &d.Due))
	}
	return cell, nil
}

// Unverified returns the cell for a journal that is missing or cannot be trusted.
func Unverified(p *doc.Plan, c *doc.Condition, why string) doc.Cell {
	return doc.Cell{Plan: p.ID, Condition: c.ID, Outcome: doc.Unverified, Why: why}
}

// replay decodes a journal and makes the first pass.
func (v *Verifier) replay(p *doc.Plan, c *doc.Condition, data []byte) *Fault {
	v.reader.Reset(data)
	v.entries = v.entries[:0]
	var broken *Fault
	for broken == nil {
		n := len(v.entries)
		// The last journal's entry lends its room for lines.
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
	if at, err := v.market.consequences(v.entries); err != nil && (broken == nil || !errors.Is(err, errEnds)) {
		return &Fault{Line: at + 1, Message: err.Error()}
	}
	return broken
}

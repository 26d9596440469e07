package verify

import (
	"bytes"
	"fmt"
	"iter"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
)

// A Finding is about one cell of a grid.
type Finding struct {
	Index int
	Cell  doc.Cell
	// Journal is the cell's part of the file, which starts at Line, counted from 1.
	// It is nil if the cell has none.
	Journal []byte
	Line    int
	// Fault has its line in the file.
	Fault *Fault
}

// File checks a file that holds the journals of a grid's cells in order, from
// the cell numbered from. It yields a finding for each journal, and for each
// cell that is skipped. A journal that is repeated or out of order is a second
// finding for a cell that has had one.
func (v *Verifier) File(g *doc.Grid, from int, file []byte) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		var index map[[2]canon.Hash]int
		next, line := from, 1
		for data := range journal.Split(file) {
			f := Finding{Index: next, Journal: data, Line: line}
			names := v.names(data)
			if !isCell(g, next, names) {
				if index == nil {
					index = map[[2]canon.Hash]int{}
					for i := range g.Len() {
						p, c := g.At(i)
						index[[2]canon.Hash{p.Hash, c.Hash}] = i
					}
				}
				if named, ok := index[names]; ok {
					f.Index = named
				}
			}
			for ; next < f.Index; next++ {
				if !yield(faulty(g, Finding{Index: next, Line: line}, "its journal is missing, or out of order")) {
					return
				}
			}
			switch {
			case g.Len() == 0:
				return
			case f.Index == g.Len():
				f.Index--
				f = faulty(g, f, "its journal is followed by one that belongs to no cell")
			case f.Index < next:
				f = faulty(g, f, "its journal is repeated, or out of order")
			default:
				p, c := g.At(f.Index)
				if f.Cell, f.Fault = v.Cell(p, c, data); f.Fault != nil {
					f.Fault.Line += line - 1
				}
				next++
			}
			if !yield(f) {
				return
			}
			line += bytes.Count(data, []byte{'\n'})
		}
	}
}

// names returns the plan and condition that a journal says that it is for.
func (v *Verifier) names(data []byte) [2]canon.Hash {
	var begin doc.Entry
	v.reader.Reset(data[:bytes.IndexByte(data, '\n')+1])
	if v.reader.Next(&begin) != nil {
		return [2]canon.Hash{}
	}
	return [2]canon.Hash{begin.Plan, begin.Condition}
}

func isCell(g *doc.Grid, i int, names [2]canon.Hash) bool {
	if i >= g.Len() {
		return false
	}
	p, c := g.At(i)
	return names == [2]canon.Hash{p.Hash, c.Hash}
}

func faulty(g *doc.Grid, f Finding, clause string) Finding {
	p, c := g.At(f.Index)
	f.Cell = Unverified(p, c, "It cannot be verified: "+clause+".")
	f.Fault = &Fault{Line: f.Line, Message: fmt.Sprintf("plan %s under %s: %s", p.ID, c.ID, clause)}
	return f
}

// Shard returns every cell that a shard must have, whatever its file holds.
// A cell is unverified if its journal is missing, repeated or damaged; a journal
// that belongs to another shard makes the nearest cell so.
func (v *Verifier) Shard(g *doc.Grid, shard doc.Shard, file []byte) []doc.Cell {
	cells := make([]doc.Cell, shard.To-shard.From)
	for f := range v.File(g, shard.From, file) {
		if nearest := min(max(f.Index, shard.From), shard.To-1); nearest != f.Index {
			f = faulty(g, Finding{Index: nearest}, "its file holds a journal from elsewhere")
		}
		cells[f.Index-shard.From] = f.Cell
	}
	for i := range cells {
		if cells[i].Outcome == "" {
			cells[i] = faulty(g, Finding{Index: shard.From + i}, "its journal is missing").Cell
		}
	}
	return cells
}

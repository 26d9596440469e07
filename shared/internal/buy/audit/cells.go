package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

type recordedCells struct {
	name string
	rest []byte
	line int
	// hashMatches is true when the file is the one that the report names, so that a disagreement is the journal's fault.
	hashMatches bool
	lost        bool // a line was out of place, so the later ones are not compared
	// factsOnly is true when a line's sentences may be worded in any way.
	// reworded is then the first line whose sentences are not this release's, or 0.
	factsOnly bool
	reworded  int
}

// section replays the journals of some cells, and compares each with its recorded line.
func (a *bundleAudit) section(g *doc.Grid, builder *report.Builder, cells doc.Shard, dir, cellsFile string, hash canon.Hash) {
	recorded, ok := a.read(cellsFile)
	if !ok {
		return
	}
	l := &recordedCells{name: cellsFile, rest: recorded, hashMatches: canon.Sum(recorded) == hash, factsOnly: g.Snapshot.Version() != doc.FirstVersion}
	names, _ := fs.Glob(a.files.FS, dir+"/*.jsonl") // The pattern is well formed.
	v, next, before := verify.New(g.Snapshot), cells.From, a.problems.Len()
	last, lastLine := dir, 0
	for _, name := range names {
		file, ok := a.read(name)
		if !ok {
			return
		}
		last, lastLine = name, bytes.Count(file, []byte{'\n'})
		for f := range v.File(g, next, file) {
			switch {
			case f.Fault != nil:
				a.fault(name, f.Fault.Line, "The journal fails: %s", f.Fault.Message)
			case f.Index >= cells.To:
				a.fault(name, f.Line, "This journal belongs to no cell of %s", cellsFile)
			}
			if a.problems.Len() > before+10 {
				return
			}
			if f.Index < next || f.Index >= cells.To {
				continue
			}
			next = f.Index + 1
			cell := report.AsStored(g, f.Index, &f.Cell)
			if line := a.compare(l, name, &f, cell); a.problems.Len() == before {
				builder.Add(cell, line)
			}
		}
	}
	if next < cells.To {
		p, c := g.At(next)
		a.fault(last, lastLine, "The journals end without that of plan %s under %s, which %s line %d needs", p.ID, c.ID, cellsFile, l.line+1)
	} else if len(l.rest) > 0 && !l.lost {
		a.fault(cellsFile, l.line+1, "This line is beyond the last cell, so it is repeated or belongs elsewhere")
	}
	switch {
	case l.reworded == 0 || a.problems.Len() > before:
	case l.hashMatches:
		a.reworded = append(a.reworded, cellsFile)
	default:
		a.fault(cellsFile, l.reworded, "A sentence was changed: the file's hash is not the one that %s gives. This is its first line that this release words otherwise", doc.ReportFile)
	}
}

// compare compares a journal's cell, in its stored form, with the next recorded line, and returns that.
func (a *bundleAudit) compare(l *recordedCells, file string, f *verify.Finding, cell *doc.Cell) []byte {
	end := cmp.Or(bytes.IndexByte(l.rest, '\n')+1, len(l.rest))
	got := l.rest[:end]
	l.rest, l.line = l.rest[end:], l.line+1
	want, err := cell.Line()
	if f.Fault != nil || l.lost || err == nil && bytes.Equal(got, want) {
		return got
	}
	var recorded doc.Cell
	unreadable := canon.Unmarshal(got, &recorded)
	if l.factsOnly && unreadable == nil {
		reworded := *cell
		reworded.TakeWording(&recorded)
		if want, err = reworded.Line(); err == nil && bytes.Equal(got, want) {
			l.reworded = cmp.Or(l.reworded, l.line)
			return got
		}
	}
	switch {
	case len(got) == 0:
		l.lost = true
		a.fault(l.name, l.line, "The file ends without the cell of plan %s under %s", f.Cell.Plan, f.Cell.Condition)
	case unreadable != nil:
		l.lost = true
		a.fault(l.name, l.line, "The line is not a cell")
	case recorded.Plan != f.Cell.Plan || recorded.Condition != f.Cell.Condition:
		l.lost = true
		a.fault(l.name, l.line, "It is the cell of plan %s under %s, where that of plan %s under %s is due: a cell is missing, repeated or out of order",
			recorded.Plan, recorded.Condition, f.Cell.Plan, f.Cell.Condition)
	case f.Cell.Strayed != "" && recorded.Strayed == "":
		a.fault(file, f.Line+f.Cell.Departure.Line-1, "The journal is not the one recorded in %s line %d. %s", l.name, l.line, f.Cell.Strayed[:len(f.Cell.Strayed)-1])
	case l.hashMatches && recorded.Head != f.Cell.Head:
		a.fault(file, f.Line+bytes.Count(f.Journal, []byte{'\n'})-1, "The journal's head is %s, and %s line %d records %s", f.Cell.Head, l.name, l.line, recorded.Head)
	default:
		a.fault(l.name, l.line, "It is not the cell that its journal, at %s line %d, gives: %s", file, f.Line, difference(got, want))
	}
	return got
}

// difference names the first place at which a JSON text is not the one wanted.
func difference(got, want []byte) string {
	var g, w any
	if json.Unmarshal(got, &g) != nil || json.Unmarshal(want, &w) != nil || reflect.DeepEqual(g, w) {
		return "its bytes are not in canonical form"
	}
	return differenceAt("", g, w)
}

func differenceAt(path string, got, want any) string {
	switch w := want.(type) {
	case map[string]any:
		if g, ok := got.(map[string]any); ok {
			for _, key := range slices.Concat(slices.Sorted(maps.Keys(w)), slices.Sorted(maps.Keys(g))) {
				if !reflect.DeepEqual(g[key], w[key]) {
					return differenceAt(path+"."+key, g[key], w[key])
				}
			}
		}
	case []any:
		if g, ok := got.([]any); ok && len(g) == len(w) {
			for i := range w {
				if !reflect.DeepEqual(g[i], w[i]) {
					return differenceAt(fmt.Sprintf("%s[%d]", path, i), g[i], w[i])
				}
			}
		}
	}
	g, _ := canon.Marshal([]any{got}) // Both came from JSON.
	w, _ := canon.Marshal([]any{want})
	return fmt.Sprintf("%s is %.120s, where it must be %.120s", cmp.Or(path, "."), g[1:len(g)-1], w[1:len(w)-1])
}

// Package report turns a run's verified cells into its report. Its facts are a pure function of the grid, the cells and
// the origin, so a bundle's check can compute them again. Its sentences are written from those facts, in the files
// named for words, and any release may reword them; see [doc.Report.TakeWording].
package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// A Builder takes a grid's cells one at a time, and keeps only what a report needs.
type Builder struct {
	grid       *doc.Grid
	next       int
	tallies    []tally
	unverified int
	holds      doc.Cell // the first of a pair of probes
	cells      canon.Hasher
	probes     canon.Hasher
}

// New returns a Builder for a grid.
func New(g *doc.Grid) *Builder {
	return &Builder{grid: g, tallies: make([]tally, len(g.Plans)), cells: canon.NewHasher(), probes: canon.NewHasher()}
}

// AsStored converts a measured cell to the form in which the grid's version of the evidence stores it.
func AsStored(g *doc.Grid, index int, measured *doc.Cell) *doc.Cell {
	if g.Snapshot.Version() != doc.FirstVersion {
		return measured
	}
	_, condition := g.At(index)
	return new(format1.Cell(g.Snapshot, condition, measured))
}

// Add takes the grid's next cell and its line, both as they are stored.
func (b *Builder) Add(cell *doc.Cell, line []byte) {
	plan, condition := b.grid.At(b.next)
	t := &b.tallies[b.grid.PlanIndex(plan.ID)]
	if cell.Outcome == doc.Unverified {
		b.unverified++
	}
	if cell.Strayed != "" && t.first.Strayed.Strayed == "" {
		t.first.Strayed = *cell
	}
	switch probe := b.next - b.grid.Counted(); {
	case probe < 0:
		b.cells.Add(line)
		t.add(condition, cell)
		if (b.next+1)%len(b.grid.Conditions) == 0 {
			t.close()
		}
	case probe%2 == 0:
		b.probes.Add(line)
		b.holds = *cell
	default:
		b.probes.Add(line)
		t.addBreakingPoint(b.grid.Snapshot, &b.grid.Probes[probe-1], condition, &b.holds, cell)
	}
	b.next++
}

// Finish returns the report, once every cell has been added, and its stored form.
func (b *Builder) Finish(origin doc.Origin) (*doc.Report, []byte, error) {
	g, s := b.grid, b.grid.Snapshot
	origin.Asked = withAsked(s, origin.Asked)
	r := &doc.Report{
		Format: doc.ReportFormat, Origin: origin, Currency: s.Currency.Code, CurrencyDigits: s.Currency.Digits,
		Request:      summarise(s),
		Complete:     b.unverified == 0 && b.next == g.Len(),
		SnapshotHash: s.Hash, SourceHash: s.SourceHash, PlansHash: g.PlansHash, ConditionsHash: g.ConditionsHash,
		CellsHash: b.cells.Sum(), ProbesHash: b.probes.Sum(),
		ExpiresAt: origin.FrozenAt.Add(time.Duration(s.Request.ValidFor) * time.Second),
		Advice:    slices.Compact(slices.Clone(g.Advice)),
		Model:     modelReport(g.Model),
		Coverage:  doc.Coverage{Cells: g.Counted(), Probes: len(g.Probes), Unverified: b.unverified, StressLevel: g.Stress},
	}
	for i := range g.Conditions {
		if g.Conditions[i].Role == doc.Required {
			r.Coverage.Required++
		} else {
			r.Coverage.Stress++
		}
	}
	v := verify.New(s)
	for i, plan := range g.Plans {
		r.Plans = append(r.Plans, b.tallies[i].report(s, v, plan, r))
	}
	choose(r)
	if r.Complete && r.Recommended == nil {
		r.Remedies = g.Remedies
	}
	if s.Version() == doc.FirstVersion {
		firsts := make([]format1.Firsts, len(b.tallies))
		for i := range b.tallies {
			firsts[i] = b.tallies[i].first
		}
		format1.Report(g, r, firsts, Ranked(r))
	} else {
		r.Version = s.Version()
		for i, plan := range g.Plans {
			b.tallies[i].addLaterFacts(s, plan, &r.Plans[i])
		}
		b.word(r)
	}
	stored, err := canon.Marshal(r)
	return r, stored, err
}

func summarise(s *doc.Snapshot) doc.Summary {
	r, zone := &s.Request, s.Zone("")
	return doc.Summary{
		Title: r.Title, Items: r.Items, Skipped: r.Skipped, Budget: r.Budget, Rates: r.Rates,
		OrderAt: zone.Time(r.OrderAt), Deadline: zone.Time(r.Deadline), Timezone: r.Timezone, Destination: r.Destination,
	}
}

// Ranked returns a report's plans from best to worst: those that qualify, then those that buy more
// optional items or the ones listed first, then by quoted total, fewer missed cells, more met cells and the lower ID.
func Ranked(r *doc.Report) []*doc.PlanReport {
	position := map[string]int{}
	for i, item := range r.Request.Items {
		position[item.Name] = i
	}
	// Of two plans that leave out equally many, the one that leaves out a later item is better.
	laterFirst := func(a, b string) int { return cmp.Compare(position[b], position[a]) }
	ranked := make([]*doc.PlanReport, len(r.Plans))
	for i := range r.Plans {
		ranked[i] = &r.Plans[i]
	}
	slices.SortFunc(ranked, func(a, b *doc.PlanReport) int {
		switch {
		case a.Qualifies && !b.Qualifies:
			return -1
		case b.Qualifies && !a.Qualifies:
			return 1
		}
		return cmp.Or(
			cmp.Compare(len(a.LeftOut), len(b.LeftOut)),
			slices.CompareFunc(a.LeftOut, b.LeftOut, laterFirst),
			cmp.Compare(a.Quoted, b.Quoted),
			cmp.Compare(missed(a), missed(b)),
			cmp.Compare(b.Required.Met+b.Stress.Met, a.Required.Met+a.Stress.Met),
			cmp.Compare(a.ID, b.ID))
	})
	return ranked
}

func missed(p *doc.PlanReport) int { return p.Required.Missed + p.Stress.Missed }

// choose names the recommended plan, and the most robust of those that buy the same items.
// A plan that buys less has less that can go wrong, so it is not compared.
func choose(r *doc.Report) {
	ranked := Ranked(r)
	if len(ranked) == 0 || !ranked[0].Qualifies {
		return
	}
	best, robust := ranked[0], ranked[0]
	r.Recommended, r.ExpiresAt = &best.ID, best.ExpiresAt
	for _, p := range ranked {
		if p.Qualifies && p.Stress.Met > robust.Stress.Met && slices.Equal(p.LeftOut, best.LeftOut) {
			robust = p
		}
	}
	if robust != best {
		r.MostRobust = &doc.Alternative{Plan: robust.ID, ExtraCost: robust.Quoted - best.Quoted}
	}
}

// Package kicost reads KiCost's quote sheet. It has a row for each part and a block of
// columns for each distributor, whose name is in the row above the header.
package kicost

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A block is a distributor's columns, or those of the part itself.
type block struct {
	name string
	// at is by heading, in lower case. The signs in Manf# and Unit$ matter.
	at map[string]int
}

func (b block) cell(row table.Row, heading string) string {
	if column, ok := b.at[heading]; ok {
		return row.Cell(column)
	}
	return ""
}

func (b block) has(heading string) bool {
	_, ok := b.at[heading]
	return ok
}

func score(cells []string) int {
	for _, heading := range [...]string{"Refs", "Unit$", "Avail", "Cat#"} {
		if !slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, heading) }) {
			return 0
		}
	}
	return 1
}

// Read is the [catalog.Reader] of a quote sheet, as XLSX or as text.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	t, err := in.Table(score)
	if err != nil {
		return nil, err
	}
	part, distributors := blocks(t)
	if len(distributors) == 0 {
		return nil, catalog.Refuse(t.Header.Line, "The KiCost sheet does not name each distributor above the first of its columns.", "Save the whole sheet again.")
	}
	if line := firstUncalculated(t, part, distributors); line > 0 {
		return nil, catalog.Refuse(line, "The KiCost sheet's formulas were never calculated, so it holds no quantities or prices yet.", table.Recalculate)
	}
	currency := currencyOf(t)
	c, err := plain.Translate(in, plain.Translation{Format: "kicost", Table: t, Records: func(yield func(*plain.Record) bool) {
		var all []plain.Record
		for row := range t.Rows {
			all = quotes(all[:0], t, row, part, distributors)
			for i := range all {
				if all[i].Currency = currency; !yield(&all[i]) {
					return
				}
			}
		}
	}})
	if err == nil && len(c.Offers) > 0 {
		c.Warn("The sheet prices each part at its Qty alone, so that is the least that can be ordered. For fewer, run KiCost again with fewer boards.")
	}
	return c, err
}

// firstUncalculated returns the line of the first part whose quantity or price is a formula with no result, or 0.
func firstUncalculated(t *table.Table, part block, distributors []block) int {
	for row := range t.Rows {
		unpriced := slices.ContainsFunc(distributors, func(d block) bool { return table.IsFormula(d.cell(row, "unit$")) })
		if part.cell(row, "refs") != "" && (unpriced || table.IsFormula(part.cell(row, "qty"))) {
			return row.Line
		}
	}
	return 0
}

// blocks splits the header at each name in the row above it. A block's columns
// may be in any order, and the block with Refs describes the part.
func blocks(t *table.Table) (part block, distributors []block) {
	for _, names := range slices.Backward(t.Above) {
		if part, distributors = cut(t.Header, names); len(distributors) > 0 {
			break
		}
	}
	return part, distributors
}

// cut returns no distributors unless the names give each a block with one price.
func cut(header, names table.Row) (part block, distributors []block) {
	all := []block{{at: map[string]int{}}}
	for column, heading := range header.Cells {
		// A merged cell may be saved with its name in every column.
		if name := names.Cell(column); name != "" && name != all[len(all)-1].name {
			all = append(all, block{name: name, at: map[string]int{}})
		}
		at, heading := all[len(all)-1].at, text.Fold(heading)
		if _, repeated := at[heading]; repeated && (heading == "unit$" || heading == "avail") {
			return block{}, nil
		}
		at[heading] = column
	}
	for _, b := range all {
		switch {
		case b.has("refs") && !b.has("avail"):
			part = b
		case b.name != "" && b.has("unit$") && b.has("avail") && !b.has("refs"):
			distributors = append(distributors, b)
		case b.has("avail") || b.has("cat#"):
			return block{}, nil
		}
	}
	return part, distributors
}

// rate matches a label such as "USD($)/EUR(€):", whose first currency is the sheet's.
var rate = regexp.MustCompile(`^([A-Z]{3})\(.*\)/[A-Z]{3}\(`)

// currencyOf returns the sheet's currency if it lists rates. Unit$ is the heading in any currency.
func currencyOf(t *table.Table) string {
	for row := range t.Rows {
		if row.Cell(0) != "" {
			continue
		}
		for _, cell := range row.Cells {
			if m := rate.FindStringSubmatch(cell); m != nil {
				return m[1]
			}
		}
	}
	return ""
}

// quotes appends the records of a row to all, which is empty.
func quotes(all []plain.Record, t *table.Table, row table.Row, part block, distributors []block) []plain.Record {
	names := catalog.Names{MPN: part.cell(row, "manf#"), Title: part.cell(row, "value")}
	var unsound plain.Record
	switch {
	case part.cell(row, "refs") == "" && part.cell(row, "qty") == "":
		return []plain.Record{{Line: row.Line, NoOffer: "The row is a total, a rate or part of an order form."}}
	case plain.RejectRow(t, row, &unsound):
		return []plain.Record{unsound}
	}
	for _, d := range distributors {
		rec := plain.Record{Line: row.Line, Supplier: d.name, Names: names, Price: d.cell(row, "unit$"), Stock: d.cell(row, "avail")}
		rec.SKU = d.cell(row, "cat#")
		rec.Key = cmp.Or(names.MPN, rec.SKU, part.cell(row, "refs"))
		rec.MinQuantity = larger(d.cell(row, "moq"), cmp.Or(d.cell(row, "purch"), part.cell(row, "qty")))
		if strings.EqualFold(rec.Stock, "NonStk") {
			rec.Stock, rec.Availability = "", catalog.OutOfStock
		}
		switch {
		case rec.Price == "" && rec.SKU == "":
			continue
		case rec.Price == "":
			rec.NoOffer = d.name + " lists " + text.Quote(rec.Key) + " with no price at this quantity."
		}
		all = append(all, rec)
	}
	if len(all) == 0 {
		return []plain.Record{{Line: row.Line, Names: names, NoOffer: "No distributor quotes the part."}}
	}
	return all
}

// larger returns the larger of two counts, or one that cannot be read, so that it is reported.
func larger(x, y string) string {
	if x == "" || y == "" {
		return x + y
	}
	m, faultX := value.Notation{}.Count(x)
	n, faultY := value.Notation{}.Count(y)
	if faultX != nil || faultY == nil && m > n {
		return x
	}
	return y
}

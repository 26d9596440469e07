package list

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A questionSet collects the questions about a grid's columns, at most one for each.
type questionSet struct {
	*grid
	asked map[*column]columns.Question
	// blocking means that no row can be read until the questions are answered.
	blocking bool
	// uncounted means that a question asks which column is the quantity, and its heading does not suggest a seller's stock.
	uncounted bool
}

// ask adds a question, with samples from the cells that pass a test. Without a test, all do.
func (in *questionSet) ask(c *column, test func(cell string) bool, why string, choices ...role) {
	if _, asked := in.asked[c]; asked {
		return
	}
	if in.headless {
		why = "The table has no header row. " + why
	}
	q := columns.Question{Column: c.index, Why: why}
	for _, choice := range append(choices, ignored) {
		q.Choices = append(q.Choices, string(choice))
	}
	for i, cell := range c.cells {
		if cell != "" && (test == nil || test(cell)) {
			q.Add(in.rows[i].Line, cell)
		}
	}
	in.asked[c] = q
}

// findQuestions asks about the columns that could change which parts are bought, or how many. conflicting are those that
// contradict the quantity.
func (g *grid) findQuestions(conflicting []*column) *questionSet {
	in := &questionSet{grid: g, asked: map[*column]columns.Question{}}
	in.askForName()
	in.askForQuantity(conflicting)
	for _, c := range g.unanswered(unknown) {
		in.askIfCount(c)
	}
	in.askOfUnits()
	for _, c := range g.unanswered(unknown, ignored, wanted) {
		in.askIfMarks(c)
	}
	for _, c := range g.unanswered(unknown, ignored, detail) {
		in.askIfPacks(c)
		in.askIfOutline(c)
	}
	in.askOfSums()
	if g.isNamed() {
		names := g.newNamer()
		for _, c := range g.unanswered(unknown) {
			in.askIfIdentity(c, names)
		}
		for _, c := range g.unanswered(unknown, ignored) {
			// Notes are not asked about, unless they give different sizes for things of one name.
			if c.says("note notes comment comments remark remarks") && c.count(mentionsSize) > 0 && names.splits(c) {
				in.ask(c, mentionsSize, couldDiffer, detail)
			}
		}
	}
	return in
}

func (in *questionSet) askForName() {
	if in.isNamed() {
		return
	}
	in.blocking = true
	if candidates := in.nameCandidates(); len(candidates) > 0 {
		in.ask(candidates[0], nil, "No column is known to name the items, and this one could.", item, mpn, code, description)
	}
}

func (in *questionSet) askForQuantity(conflicting []*column) {
	counts := in.first(quantity, total)
	for _, c := range conflicting {
		in.blocking = true
		in.ask(c, nil, "It could be how many to buy, and it differs from "+counts.name()+".", quantity, total)
	}
	if counts != nil {
		if unit := counts.headingUnit(); !counts.answered && unit.Count == 1 && unit.Kind != goods.Piece {
			in.ask(counts, nil, "A quantity counts single units, and this heading names something else. Taken as the quantity, its numbers stand as they are.", quantity)
		}
		return
	}
	candidates := in.countCandidates()
	if len(candidates) == 0 && in.first(references) == nil {
		candidates = in.measures()
	}
	if len(candidates) == 0 {
		return
	}
	// Of three columns that multiply out, the larger numbers are the prices.
	price, extended := in.findPricing(slices.MinFunc(candidates, func(a, b *column) int { return cmp.Compare(a.largest(), b.largest()) }))
	for _, c := range candidates {
		if in.blocking = true; c != price && c != extended {
			in.ask(c, nil, "No column is known to say how many, and this one could.", quantity)
			in.uncounted = in.uncounted || !slices.Contains([]hint.Topic{hint.Stock, hint.Minimum, hint.Active, hint.Status, hint.Harmless}, c.topic)
		}
	}
}

// measures returns the columns that could say how much is needed in another way
// than a plain count: as a weight or a length, or in one column for each size.
func (g *grid) measures() []*column {
	numbers := slices.DeleteFunc(g.unanswered(unknown, detail, ignored), func(c *column) bool { return !c.holdsNumbers() || c.allZero() || c.mostly(isPartNumber) })
	sizes := slices.DeleteFunc(slices.Clone(numbers), func(c *column) bool { return !c.says("size") })
	return slices.DeleteFunc(numbers, func(c *column) bool {
		switch {
		case c.topic == hint.Price || c.topic == hint.Total:
			return true
		case c.keyword == "no":
			return c.index == 0 || c.numbersRows()
		case c.topic == hint.Unknown && c.role == unknown && c.holds(hint.Fraction), len(sizes) > 1 && c.says("size"), among(looseQuantities, c.keyword):
			return false
		}
		return !c.says("qty quantity reorder batch weight kg lb lbs grams length volume ml gewicht länge")
	})
}

// askIfPacks asks about a remark or a size such as "box of 12", which may be what the quantity counts.
func (in *questionSet) askIfPacks(c *column) {
	isPack := func(cell string) bool { return hasDigit(cell) && hint.OfNote(cell).Pack > 1 && unitsIn(cell) > 1 }
	if in.first(quantity, total) != nil && in.first(references, countedIn, pack) == nil && c.count(isPack) > 0 {
		in.ask(c, isPack, "It could be what the quantity counts, or only how the item is sold.", countedIn, detail)
	}
}

// askIfOutline asks about line numbers such as 1, 1.1 and 1.2, which put parts inside assemblies.
func (in *questionSet) askIfOutline(c *column) {
	if c.isOutline() {
		in.ask(c, func(cell string) bool { return strings.Contains(cell, ".") }, "It seems to put parts inside assemblies, and a part's quantity may be for only one assembly. "+
			"List the parts alone with their whole quantities, or ignore this column to buy every row as it is written.")
	}
}

func (c *column) name() string {
	header := make([]string, c.index+1)
	header[c.index] = c.heading
	return text.Quote(columns.Keys(header)[c.index])
}

// scales are the notes by which a heading counts in hundreds or thousands.
var scales = map[string]int64{"x100": 100, "100s": 100, "hundreds": 100, "x1000": 1000, "1000s": 1000, "000s": 1000, "000": 1000, "k": 1000, "thousands": 1000}

// headingUnit returns the unit that a quantity's heading names, as "Qty (dozen)" does. Its Count is 0 if it names none.
func (c *column) headingUnit() goods.Unit {
	_, note := table.Split(c.heading)
	words := hint.Words(c.heading)
	if note == "" && len(words) > 0 && !slices.Contains(words, "per") {
		note = words[len(words)-1]
	}
	if scale := scales[text.Word(note)]; scale > 0 {
		return goods.Unit{Kind: goods.Container, Count: scale}
	}
	if unit, ok := goods.ParseUnit(note); ok && !strings.Contains(note, "per") {
		return unit
	}
	return goods.Unit{}
}

// askIfCount asks about a column of counts that stands beside the quantity, unless something explains it.
func (in *questionSet) askIfCount(c *column) {
	counts := in.first(quantity, total)
	isPack := c.topic == hint.Pack && !among(looseQuantities, c.keyword)
	if counts == nil || !c.holdsCounts() || slices.Equal(c.cells, counts.cells) || c.numbersRows() && (c.index == 0 || c.topic != hint.Quantity && !isPack && c.filled > 2) {
		return
	}
	if price, extended := in.findPricing(counts); (c == price || c == extended) && !isPack && c.topic != hint.Quantity && price.topic != hint.Pack {
		return
	}
	switch {
	case c.says("supplier available avail backorder backordered shipped min minimum moq"):
	case c.distinct() == 1 && in.first(total) != nil && float64(in.factor(counts.amount, in.first(total).amount)) == c.largest(): // It is the number of boards.
	case c.says("spare spares extra reserve"):
		in.ask(c, nil, "It could add to how many are bought.", spare, quantity)
	case c.says("have hand owned") || c.topic == hint.Stock && !in.priced():
		in.ask(c, nil, "It could be how many are at hand, and need not be bought.", atHand)
	case isPack && c.count(func(cell string) bool { return cell != "1" }) > 0:
		in.ask(c, nil, "If "+counts.name()+" counts packs, this could be the units in each.", pack, quantity)
	case c.topic == hint.Unknown && c.mostly(isYesNo):
	case c.topic == hint.Quantity, c.topic == hint.Unknown, c.topic == hint.Total && !in.priced() && c.keyword != "amount",
		c.topic != hint.Price && c.topic != hint.Total && counts.distinct() > 1 && in.factor(counts.amount, c.amount) > 1:
		choices := []role{quantity, total, pack, spare, atHand}
		if in.factor(counts.amount, c.amount) > 1 {
			choices[0], choices[1] = total, quantity
		}
		in.ask(c, nil, "It could change how many are bought, which is now read from "+counts.name()+".", choices...)
	}
}

// findUnits takes a column of words such as "each" and "dozen" for the quantity's unit.
func (g *grid) findUnits() {
	counts := g.first(quantity, total)
	for _, c := range g.unanswered(unknown) {
		if counts != nil && g.first(countedIn) == nil && c.mostly(isUnit) && (c.index == counts.index+1 || c.topic == hint.Pack || c.topic == hint.Unknown) && !c.mostly(isYesNo) {
			c.role = countedIn
		}
	}
}

// askOfUnits asks about units that do not say how many they hold. A column of pack sizes says that for them.
func (in *questionSet) askOfUnits() {
	for c, q := range in.asked {
		if q.Choices[0] == string(pack) && c.filled > 0 {
			return
		}
	}
	sizes := in.with(pack)
	for _, c := range in.unanswered(countedIn) {
		isVague := func(cell string) bool { return unitsIn(cell) == 0 }
		// Under a heading such as "Pack size", "box of 12" may only say how the thing is sold.
		if c.headed != countedIn && c.topic == hint.Pack && c.count(func(cell string) bool { return unitsIn(cell) > 1 }) > 0 {
			in.ask(c, nil, "It could be what the quantity counts, or only how the item is sold.", countedIn)
		}
		for i, cell := range c.cells {
			if cell != "" && isVague(cell) && cellsAt(i, sizes) == nil {
				in.ask(c, isVague, "A quantity counts single units, and this does not say how many it holds, as \"box of 12\" would. Taken as the unit, it counts as one.", countedIn)
				break
			}
		}
	}
}

func (in *questionSet) askIfMarks(c *column) {
	const why = "It could mark the rows that are to be bought, or those that are not."
	varies := c.distinct() > 1 || c.filled < len(c.cells)
	telling := slices.Contains([]hint.Topic{hint.Unknown, hint.Active, hint.Inactive, hint.Status, hint.Stock}, c.topic)
	switch {
	case c.role == wanted:
		if c.filled > 0 && c.blankMeansNo() {
			in.ask(c, nil, "Its blank cells could mean that those rows are not to be bought.", wanted)
		}
	case c.count(isMark) > 0:
		in.ask(c, isMark, "Rows that say so may not have to be bought.", unwanted)
	case c.role == ignored || !varies || !telling:
	case c.mostly(isYesNo) && !c.allZero():
		in.ask(c, nil, why, unwanted, wanted, optional, required)
	case c.topic == hint.Unknown && !in.blocking && c.distinct() == 1 && 2*c.filled <= len(c.cells) && c.mostly(func(cell string) bool { return len(cell) < 40 && !hasDigit(cell) }):
		// One word in a few rows is how a mark looks in any language.
		in.ask(c, nil, why, unwanted, wanted, optional, detail)
	}
}

const couldDiffer = "Rows with the same name differ in it, so they could be different things."

func mentionsSize(cell string) bool {
	return hasDigit(cell) && slices.ContainsFunc(strings.Fields(numberAndWord.ReplaceAllString(cell, "$0 $1$2")), measurement.MatchString)
}

var numberAndWord = regexp.MustCompile(`(\d+) (\pL+)`)

func (in *questionSet) askIfIdentity(c *column, names *namer) {
	unnumbered, unnamed := 0, 0
	for i, cell := range c.cells {
		if p := names.parts[i]; cell != "" && p.number == "" {
			if unnumbered++; p.Name == "" {
				unnamed++
			}
		}
	}
	isCode := c.topic == hint.Code || c.topic == hint.MakersCode
	switch looksLikeCode := c.mostly(isPartNumber); {
	case c.holdsNumbers() && !looksLikeCode:
		// In a bill of materials, a number that differs from row to row is a position.
		measures := c.topic == hint.Unknown || c.topic == hint.Harmless && !c.says("aisle bin shelf location")
		if measures && in.first(references) == nil && !c.numbersRows() && !c.holds(hint.Money) && names.splits(c) {
			in.ask(c, nil, couldDiffer, detail)
		}
	case c.topic != hint.Unknown && !isCode:
	case looksLikeCode && unnumbered > 0:
		in.ask(c, nil, "It could be part numbers, which say exactly what to buy.", mpn, code, detail)
	case looksLikeCode && c.topic != hint.Code && c.distinct() > c.filled/2 && !names.repeats(c):
		in.ask(c, nil, "It could be the numbers of other parts that will do.", anyOf, code)
	case most(unnamed, c.filled) && 2*unnamed > len(c.cells):
		in.ask(c, nil, "It could name the items that no other column names.", description, item)
	case names.splits(c):
		in.ask(c, nil, couldDiffer, detail)
	}
}

// priced reports whether some unread column holds prices, even under a misspelt or foreign heading.
func (g *grid) priced() bool {
	return slices.ContainsFunc(g.with(unknown, ignored), func(c *column) bool {
		_, likely := text.Nearest(c.heading, []string{"price"})
		return c.filled > 0 && !c.says("centre center code") && (likely || c.topic == hint.Price || c.topic == hint.Unknown && c.role == unknown && c.holds(hint.Fraction, hint.Money))
	})
}

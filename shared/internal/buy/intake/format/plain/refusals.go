package plain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// blockingQuestions must be answered before any row can be read.
func (d *detector) blockingQuestions() []columns.Question {
	var questions []columns.Question
	ask := func(c *column, why string, choices ...string) {
		if c != nil && !slices.ContainsFunc(questions, func(q columns.Question) bool { return q.Column == c.shown }) {
			questions = append(questions, columns.Question{Column: c.shown, Why: why, Choices: choices, Samples: d.samples(c)})
		}
	}
	for _, c := range d.all(func(c *column) bool { return c.role == unread && c.lostRole != unread && !c.lostRole.isName() }) {
		// Two answers, or two prices with equally good headings, leave no way to choose.
		holder := d.of(c.lostRole)
		if holder != nil && holder.shown >= 0 && (c.answered || c.isUnknown() && c.lostRole == price && c.rank == holder.rank && c.qualifiers() == holder.qualifiers() && !d.sameNumbers(c, holder)) {
			ask(c, fmt.Sprintf("Columns %d and %d both give the %s.", min(holder.shown, c.shown)+1, max(holder.shown, c.shown)+1, c.lostRole), c.lostRole.String())
		}
	}
	breaks := d.breaks()
	for i, c := range breaks {
		if c.from == 0 && c.quantities == nil {
			ask(c, "It is said to be a price break, and neither its heading nor a column of quantities says from how many it holds.", "price", "sale_price")
		} else if i > 0 && c.quantities == nil && c.from == breaks[i-1].from {
			before := breaks[i-1].shown
			ask(c, fmt.Sprintf("Columns %d and %d both give the price from %d.", min(before, c.shown)+1, max(before, c.shown)+1, c.from), "price")
		}
	}
	if d.of(price) == nil && breaks == nil {
		ask(d.likeliestPrice(), "No column is known to give the price, and this one could.", "price", "price_per_unit", "price_with_tax", "price_per_100")
	}
	if !d.hasName() && (questions != nil || d.of(price) != nil || breaks != nil) {
		const why = "No column is known to name what is sold, and this one could."
		code, name := d.likeliestName(hint.PartNumber), d.likeliestName(hint.Text)
		ask(cmp.Or(code, name, d.likeliestName(hint.Whole)), why, "item", "sku", "mpn", "title")
		ask(name, why, "title", "item")
	}
	return questions
}

func (d *detector) sameNumbers(a, b *column) bool {
	return !d.some(a, func(hint.Cell) bool { return true }) || d.always(func(row int) (bool, bool) { return true, d.number(a, row) == d.number(b, row) })
}

func (d *detector) likeliestPrice() (best *column) {
	top := 0
	each, total, _ := d.findExtension()
	for _, c := range d.all(func(c *column) bool {
		return c.canChange() && (c.role == unread || c.role == salePrice || c.role == lineTotal || c.role == pricePer)
	}) {
		likeness := map[hint.Topic]int{hint.Price: 8, hint.Sale: 7, hint.ListPrice: 7, hint.Total: 3, hint.Unknown: 1}[c.topic()]
		if likeness == 0 && strings.Contains(text.Word(c.title), "price") && d.mostly(c, hint.Cell.IsAmount) {
			likeness = 5 // It is such as "Price per kg".
		}
		if likeness == 0 && !d.mostly(c, is(hint.Money)) || likeness < 5 && (!d.mostly(c, hint.Cell.IsAmount) || d.numbersRows(c)) {
			continue
		}
		if likeness < 5 && d.some(c, is(hint.Money, hint.Fraction)) {
			likeness += 3
		}
		if likeness > top {
			best, top = c, likeness
		}
	}
	if best != nil && best == total {
		return each
	}
	// In a cart with one of everything, the total is the price again.
	if best != nil && best.topic() == hint.Total {
		if same := d.all(func(c *column) bool {
			return c.isUnknown() && c.topic() == hint.Unknown && d.some(c, hint.Cell.IsAmount) && d.sameNumbers(c, best)
		}); same != nil {
			return same[0]
		}
	}
	// With a quantity column, whole numbers under an unknown heading suggest a shopping list.
	if top == 1 && d.looksLikeList() {
		return nil
	}
	return best
}

func (d *detector) likeliestName(kind hint.Kind) (best *column) {
	for _, c := range d.all(func(c *column) bool {
		return c.isUnknown() && c.topic() != hint.Harmless && d.mostly(c, is(kind)) && !d.holdsAddresses(c)
	}) {
		if best == nil || d.distinct(c) > d.distinct(best) {
			best = c
		}
	}
	return best
}

func (d *detector) looksLikeList() bool {
	return d.has(func(c *column) bool { return slices.Contains([]string{"qty", "quantity"}, text.Word(c.title)) }) &&
		!d.has(func(c *column) bool { return c.role == supplier || c.role >= shipping })
}

// askFurther reads the table again as if each blocking question had its likeliest answer, and
// adds the questions that come up then. A person can so answer all at once.
func askFurther(in *catalog.Input, t *table.Table, known findings, refused error) error {
	// More than this are all alike, as in a matrix of prices, and would hide the question that matters.
	const mostFurther = 6
	reading := in.Reading
	if len(reading.Questions) == 0 {
		return refused
	}
	trial, keys := *in, columns.Keys(reading.Header)
	trial.Columns = columns.Answers{}
	maps.Copy(trial.Columns, in.Columns)
	for _, q := range reading.Questions {
		trial.Columns[keys[q.Column]] = q.Choices[0]
	}
	r, err := readRows(&trial, t, known)
	if err != nil {
		return refused
	}
	if r.ask(trial.Reading); len(trial.Reading.Questions) > mostFurther {
		return refused
	}
	return refuse(reading, append(reading.Questions, trial.Reading.Questions...))
}

func refuse(reading *columns.Reading, questions []columns.Question) error {
	slices.SortFunc(questions, func(a, b columns.Question) int { return cmp.Compare(a.Column, b.Column) })
	reading.Questions = questions
	refused := refusal.Invalid("The catalog cannot be read.")
	refused.Problems = reading.Problems("", nil)
	return refused
}

// checkComplete refuses a table in which no column could be the name, or none the price.
func (d *detector) checkComplete() error {
	var missing []string
	if !d.hasName() {
		missing = append(missing, "item")
	}
	if d.of(price) == nil && d.of(breakPrice) == nil {
		missing = append(missing, "price")
	}
	switch {
	case missing == nil:
		return nil
	case d.hasName() && d.looksLikeList():
		return catalog.Refuse(d.table.Header.Line, "The header has quantities and no price column, so this looks like a shopping list.",
			"Name it under items in the request. If it is a catalog, add a column named price.")
	}
	return catalog.Refuse(d.table.Header.Line, "The header has no "+strings.Join(missing, " and no ")+" column.",
		"Add a column named "+strings.Join(missing, " and one named ")+".")
}

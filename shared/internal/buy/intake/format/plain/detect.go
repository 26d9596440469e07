package plain

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type column struct {
	heading
	// title is the heading as it is written, and index the place of its cells in a row.
	title string
	index int
	// shown is its index in the reading, or -1 if its cells come from a [Record] and not from a column of the file.
	shown    int
	answered bool
	// lostRole is the role that its heading names, if another column got that role.
	lostRole role
	// explained means that it is unread and needs no question, as when it follows from other columns.
	explained bool
	// copyOf is a column that it repeats in every sampled row.
	copyOf *column
	// doubt is set if a person may have to be asked about it. concerns picks the rows that raise the question.
	doubt    *doubt
	concerns func(r *reader, cell string) bool
	// from is the quantity at which a price break starts, unless the column in quantities gives that row by row.
	from       int64
	quantities *column
	// paired means that it is another column's quantities.
	paired bool

	// These cache what the sample's cells seem to hold, and what the heading seems to be about.
	sampled    []hint.Cell
	topicFound hint.Topic
	topicKnown bool
}

// canChange reports whether detection may still change a column's role: it is in the file, and nobody has answered for it.
func (c *column) canChange() bool { return c != nil && !c.answered && c.shown >= 0 }

func (c *column) isUnknown() bool { return c.role == unread && c.canChange() && !c.explained }

func (c *column) topic() hint.Topic {
	if !c.topicKnown {
		c.topicFound, c.topicKnown = hint.OfHeading(c.title), true
	}
	return c.topicFound
}

// qualifiers counts the notes in a heading that make it a special kind of price.
func (c *column) qualifiers() (n int) {
	for _, has := range [...]bool{c.per > 0, c.forPack, c.unclear} {
		if has {
			n++
		}
	}
	return n
}

func (c *column) ignore() { c.role, c.explained = unread, true }

// A detector works out the role of each column: from a person's answers, then
// from the headings, and then from a sample of the rows.
type detector struct {
	in           *catalog.Input
	table        *table.Table
	reading      *columns.Reading
	columns      []*column
	distributors bool
	findings
	// The captions may name a currency, or say that tax is included.
	signByCaption  value.Sign
	taxedByCaption bool

	sample []table.Row
	mark   value.Mark
	// unsampled holds the tax and minimum order columns that have no number in the sample's first rows.
	unsampled []*column
}

// findings are what a first pass has learnt beyond the header and the first rows.
type findings struct {
	captions []caption
	// extendSample adds to the sample the first numbers of any column that starts far down.
	extendSample bool
}

// maxColumns is how many columns are detected from the sample. Any further ones are checked cell by cell.
const maxColumns = 100

func newColumn(title, answer string, index, shown int) *column {
	c := &column{title: title, index: index, shown: shown, lostRole: unread}
	var known bool
	if c.heading, known = parseHeading(title); !known {
		c.heading = heading{meaning: meaning{role: unread}}
		if len(title) <= 100 {
			_, c.notes = moneyNotes(title)
		}
	}
	if b, isBreak := breakOf(title); isBreak {
		c.role, c.from, c.sign = breakPrice, b.from, b.sign
	}
	c.applyAnswer(answer)
	return c
}

func (d *detector) of(r role) *column {
	if i := slices.IndexFunc(d.columns, func(c *column) bool { return c.role == r }); i >= 0 {
		return d.columns[i]
	}
	return nil
}

func (d *detector) has(test func(*column) bool) bool { return slices.ContainsFunc(d.columns, test) }

func (d *detector) lacks(r role) bool {
	return !d.has(func(c *column) bool { return c.role == r && c.shown >= 0 })
}

func (d *detector) all(test func(*column) bool) (found []*column) {
	for _, c := range d.columns {
		if test(c) && len(found) < maxColumns {
			found = append(found, c)
		}
	}
	return found
}

func (d *detector) withRole(roles ...role) []*column {
	return d.all(func(c *column) bool { return slices.Contains(roles, c.role) })
}

func (d *detector) assign(c *column, r role) {
	if holder := d.of(r); holder != nil {
		holder.ignore()
	}
	c.role, c.explained = r, false
}

// detect decides every column's role. Its error is a refusal, with questions if answers could make the table readable.
func (d *detector) detect() (*layout, error) {
	d.distributors = d.has(func(c *column) bool { return c.distributors })
	d.findBreaks()
	d.detectLists()
	d.assignRoles()
	d.detectDistributor()
	d.detectNames()
	d.detectPrice()
	d.detectPack()
	d.detectProducts()
	d.detectQuantity()
	d.detectCart()
	d.detectMinimumOrder()
	d.detectTax()
	d.ignoreDerived()
	d.doubtBasis()
	d.applyCaptions()
	d.report()
	if questions := d.blockingQuestions(); questions != nil {
		return nil, refuse(d.reading, questions)
	}
	if err := d.checkComplete(); err != nil {
		return nil, err
	}
	return d.layout(), nil
}

// assignRoles leaves each role to one column: the one that was answered, or else the one with the best heading.
func (d *detector) assignRoles() {
	ranked := slices.Clone(d.columns)
	slices.SortStableFunc(ranked, func(a, b *column) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.rank, b.rank), cmp.Compare(a.qualifiers(), b.qualifiers()))
	})
	// With no column of codes, "Product" or "Name" is the item, and leaves the title to another.
	if i := slices.IndexFunc(ranked, func(c *column) bool { return c.role >= item }); i >= 0 && ranked[i].role == title && ranked[i].rank > 0 {
		ranked[i].role = item
	}
	var holders [roleCount]*column
	for _, c := range ranked {
		switch {
		case c.role == unread || c.role.isRepeatable() || c.role == available && c.answered:
		case holders[c.role] == nil:
			holders[c.role] = c
		default:
			c.explained = holders[c.role].answered && !c.role.isName()
			c.role, c.lostRole = unread, c.role
		}
	}
}

func (d *detector) report() {
	for _, c := range d.columns {
		if c.shown >= 0 {
			d.reading.Meanings[c.shown] = c.meaningName()
		}
	}
}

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

// A column is one of a table's, with what is known of it so far.
type column struct {
	heading
	// title is the heading as it is written, and index the place of its cells in a row.
	title string
	index int
	// shown is its place in the reading, or -1 if the cells are another format's record and no column of the file.
	shown int
	// answered means that a person has said what it means.
	answered bool
	// rival is the role that its heading names, where another column has that role.
	rival role
	// explained means that it is unread and needs no question, as when it follows from other columns.
	explained bool
	// twin is a column that it repeats in every sampled row.
	twin *column
	// worry is set if there is a question about a column that is read all the same, and concerns picks its rows.
	worry    *worry
	concerns func(r *reader, cell string) bool
	// from is the quantity from which a price break holds, unless the column quantities gives it row by row.
	from       int64
	quantities *column
	// paired means that it gives the quantities of such a price break.
	paired bool

	// These cache what the sample's cells seem to hold, and what the heading seems to be about.
	sampled    []hint.Cell
	topicFound hint.Topic
	topicKnown bool
}

// isOpen reports whether evidence may still change what a column is.
func (c *column) isOpen() bool { return c != nil && !c.answered && c.shown >= 0 }

// isUnknown reports whether a column is unread for no known reason.
func (c *column) isUnknown() bool { return c.role == unread && c.isOpen() && !c.explained }

func (c *column) topic() hint.Topic {
	if !c.topicKnown {
		c.topicFound, c.topicKnown = hint.OfHeading(c.title), true
	}
	return c.topicFound
}

// qualifiers counts the notes by which a heading says that its price is not simply the price.
func (c *column) qualifiers() (n int) {
	for _, has := range [...]bool{c.per > 0, c.forPack, c.unclear} {
		if has {
			n++
		}
	}
	return n
}

// setAside leaves a column unread, with no question.
func (c *column) setAside() { c.role, c.explained = unread, true }

// A draft works out what a table's columns are: from a person's answers, then
// from the headings, and then from what the first rows show.
type draft struct {
	in      *catalog.Input
	table   *table.Table
	reading *columns.Reading
	columns []*column
	// distributors means that the table is from a distributor of parts.
	distributors bool
	hindsight
	// The captions may name a currency, or say that tax is included.
	signByCaption  value.Sign
	taxedByCaption bool

	sample []table.Row
	mark   value.Mark
	// unseen are the columns that can be read in two ways, and of which the sample's first rows hold no number.
	unseen []*column
}

// A hindsight is what is known of a table beyond its header and its first rows.
type hindsight struct {
	// captions are the titles and footnotes that speak of the prices.
	captions []caption
	// looksFurther means that the sample is to take in the first numbers of a column that starts far down.
	looksFurther bool
}

// maxColumns bounds the columns that evidence is sought for. Any further ones are judged cell by cell.
const maxColumns = 100

// newColumn returns a column as its answer, or else its heading, says.
func newColumn(title, answer string, index, shown int) *column {
	c := &column{title: title, index: index, shown: shown, rival: unread}
	var known bool
	if c.heading, known = understand(title); !known {
		c.heading = heading{meaning: meaning{role: unread}}
		if len(title) <= 100 {
			_, c.notes = moneyNotes(title)
		}
	}
	if b, isBreak := breakOf(title); isBreak {
		c.role, c.from, c.sign = breakPrice, b.from, b.sign
	}
	c.obey(answer)
	return c
}

// of returns the column that has a role, or nil.
func (d *draft) of(r role) *column {
	if i := slices.IndexFunc(d.columns, func(c *column) bool { return c.role == r }); i >= 0 {
		return d.columns[i]
	}
	return nil
}

// lacks reports whether no column of the file has a role.
func (d *draft) lacks(r role) bool {
	return !slices.ContainsFunc(d.columns, func(c *column) bool { return c.role == r && c.shown >= 0 })
}

// all returns the columns that pass a test.
func (d *draft) all(test func(*column) bool) (found []*column) {
	for _, c := range d.columns {
		if test(c) && len(found) < maxColumns {
			found = append(found, c)
		}
	}
	return found
}

// give gives a column a role, and takes it from the column that had it.
func (d *draft) give(c *column, r role) {
	if holder := d.of(r); holder != nil {
		holder.setAside()
	}
	c.role, c.explained = r, false
}

// settle decides every column's role. Its error is a refusal, which asks about a column where that could mend it.
func (d *draft) settle() (*layout, error) {
	d.distributors = slices.ContainsFunc(d.columns, func(c *column) bool { return c.distributors })
	d.findBreaks()
	d.settleLists()
	d.chooseAmongRivals()
	d.settleDistributor()
	d.settleNames()
	d.settlePrice()
	d.settlePack()
	d.settleArithmetic()
	d.settleQuantity()
	d.settleCart()
	d.settleMinimumOrder()
	d.settleTax()
	d.explainDerived()
	d.doubtBasis()
	d.heedCaptions()
	d.report()
	if questions := d.blockers(); questions != nil {
		return nil, refuse(d.reading, questions)
	}
	if err := d.checkComplete(); err != nil {
		return nil, err
	}
	return d.layout(), nil
}

// chooseAmongRivals leaves each role to one column: the one that was answered, or else the one with the best heading.
func (d *draft) chooseAmongRivals() {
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
			c.role, c.rival = unread, c.role
		}
	}
}

// report puts every column's meaning in the reading.
func (d *draft) report() {
	for _, c := range d.columns {
		if c.shown >= 0 {
			d.reading.Meanings[c.shown] = c.meaningName()
		}
	}
}

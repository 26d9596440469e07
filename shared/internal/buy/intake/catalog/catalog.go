// Package catalog defines what every catalog format is read into. It keeps what a file
// says, in the file's own currencies, and knows nothing of a request.
package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// MaxOffers is the most that a catalog may hold, and the most rows that it may skip.
const MaxOffers = 200_000

// A Catalog is one file as it was read. Every string in it is clean text.
type Catalog struct {
	Format string
	// Offers and Skipped are in the file's order.
	Offers  []Offer
	Skipped []Skip
	// Terms holds those that the file gives apart from any offer.
	Terms []SupplierTerms
	// Cart is the address of the shop's cart, if a link can fill it.
	Cart *doc.CartAddress
	// Checkout is the shop's UCP address, the default for suppliers that are given none.
	Checkout string
	// IDsOnly means that the shop lists nothing, and has only a checkout. Its one supplier is in Terms.
	IDsOnly bool
	// Warnings are whole sentences.
	Warnings []string
	// Symbols maps a supplier's name, as its offers spell it, to a symbol such as "$" whose currency had to be assumed.
	Symbols map[string]value.Sign
	// Reading is set for a table. An offer may be misread if one of its questions concerns that line.
	Reading *columns.Reading
}

// Warn adds a warning.
func (c *Catalog) Warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// CheckSize refuses a catalog that has grown past [MaxOffers].
// A reader calls it as it goes, so that the refusal is quick.
func (c *Catalog) CheckSize(line int) error {
	switch {
	case len(c.Offers) > MaxOffers:
		return TooLarge(line, words.Count(MaxOffers, "offer"))
	case len(c.Skipped) > MaxOffers || len(c.Terms) > MaxOffers:
		return TooLarge(line, words.Count(MaxOffers, "row")+" that are not offers")
	}
	return nil
}

// WhyEmpty says why nothing in a catalog can be bought, or returns "" if something can.
func (c *Catalog) WhyEmpty() string {
	for i := range c.Offers {
		if c.Offers[i].Available() {
			return ""
		}
	}
	switch {
	case len(c.Offers) > 0:
		return "All that it lists is out of stock."
	case len(c.Skipped) == 0:
		return "It lists no products."
	}
	// Prefer a row that names a product. Otherwise take the last, which is the least likely to be a title.
	skip := &c.Skipped[len(c.Skipped)-1]
	if i := slices.IndexFunc(c.Skipped, func(s Skip) bool { return s.Kind != NoOffer || s.Key != "" }); i >= 0 {
		skip = &c.Skipped[i]
	}
	return fmt.Sprintf("Line %d: %s", skip.Line, skip.Why())
}

// A Skip is a row that gave no offer.
type Skip struct {
	Line int
	Kind SkipKind
	// Supplier and Names are as much as could be read.
	Supplier string
	Names
	// Loose holds whatever might be a name in a row whose cells are out of place.
	Loose   []string
	Reasons []Reason
}

// A SkipKind says which requests a skipped row is a problem for.
type SkipKind int

// The kinds of skipped row.
const (
	NoOffer  SkipKind = iota // a title, a total or the like, which is no problem
	BadOffer                 // a problem for a request that could use it
	BadTerms                 // a problem for a request that could use its supplier
)

// A Reason is one thing wrong with a row. Message and Remedy are whole sentences.
type Reason struct {
	// Field is a column of the plain table, such as "price", or "" for the whole row.
	Field           string
	Message, Remedy string
}

// Why returns the messages of all the reasons.
func (s *Skip) Why() string {
	messages := make([]string, len(s.Reasons))
	for i, reason := range s.Reasons {
		messages[i] = reason.Message
	}
	return strings.Join(messages, " ")
}

const (
	// fewestGrouped is how many rows must share a cause before they share a problem.
	fewestGrouped = 3
	// linesNamed is the most further lines that such a problem names.
	linesNamed = 8
)

// particulars matches what differs between two messages with the same cause: quoted cells and numbers.
var particulars = regexp.MustCompile(`".*"|\d[\d.,]*`)

// Faults returns what is wrong with bad rows, in the order of their lines, as problems that
// name no file. Rows that fail for one cause give one problem, at the first of them.
func Faults(skips []Skip) []refusal.Problem {
	type cause struct{ field, message string }
	var groups [][]refusal.Problem
	places := map[cause]int{}
	for i := range skips {
		if skips[i].Kind == NoOffer {
			continue
		}
		for _, reason := range skips[i].Reasons {
			c := cause{reason.Field, particulars.ReplaceAllString(reason.Message, "")}
			at, seen := places[c]
			if !seen {
				at, places[c], groups = len(groups), len(groups), append(groups, nil)
			}
			place := refusal.Place{Line: skips[i].Line, Field: reason.Field}
			groups[at] = append(groups[at], refusal.Problem{Place: place, Message: reason.Message, Remedy: reason.Remedy})
		}
	}
	var problems []refusal.Problem
	for _, group := range groups {
		problems = append(problems, asOne(group)...)
	}
	slices.SortStableFunc(problems, func(a, b refusal.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// asOne returns the problems of one cause as a single problem, unless they are few.
func asOne(group []refusal.Problem) []refusal.Problem {
	group = slices.CompactFunc(group, func(a, b refusal.Problem) bool { return a.Line == b.Line })
	if len(group) < fewestGrouped {
		return group
	}
	first, others := group[0], group[1:]
	var lines []string
	for _, p := range others[:min(len(others), linesNamed)] {
		lines = append(lines, strconv.Itoa(p.Line))
	}
	if len(others) > linesNamed {
		lines = append(lines, "others")
	}
	last := len(lines) - 1
	first.Message += " The same goes for " + words.Count(len(others), "more row") + ", on lines " + strings.Join(lines[:last], ", ") + " and " + lines[last] + "."
	return []refusal.Problem{first}
}

// RowNames yields the names of every offer, and then of every skipped row.
func (c *Catalog) RowNames(yield func(*Names) bool) {
	for i := range c.Offers {
		if !yield(&c.Offers[i].Names) {
			return
		}
	}
	for i := range c.Skipped {
		if !yield(&c.Skipped[i].Names) {
			return
		}
	}
}

package plain

import (
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// detectDistributor corrects the headings that mean something else in a parts distributor's table.
func (d *detector) detectDistributor() {
	if !d.distributors {
		return
	}
	// The lead time is the factory's, and applies only beyond the stock.
	if c := d.of(delivery); c.canChange() && strings.Contains(text.Word(c.title), "lead") {
		c.ignore()
	}
	for _, c := range d.all((*column).isUnknown) {
		// Digi-Key's "Supplier" is who supplies Digi-Key.
		if seller := d.of(supplier); seller.canChange() && c.topic() == hint.Variant && d.holds(func(row int) (bool, bool) {
			return d.cell(c, row) != "", strings.EqualFold(d.cell(c, row), d.cell(seller, row))
		}) {
			seller.ignore()
		}
		// Digi-Key's "Package" is a tape or a reel, while LCSC's is the part's shape.
		for row := range d.rows() {
			if d.of(packaging) == nil && tapeOrReel.MatchString(d.cell(c, row)) {
				c.role = packaging
			}
		}
	}
}

var tapeOrReel = regexp.MustCompile(`(?i)^(cut tape|tape (&|and) reel)`)

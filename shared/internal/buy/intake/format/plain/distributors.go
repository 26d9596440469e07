package plain

import (
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// settleDistributor rereads the headings that mean something else in the table of a distributor of parts.
func (d *draft) settleDistributor() {
	if !d.distributors {
		return
	}
	// Its lead time is the factory's, for more than it has in stock.
	if c := d.of(delivery); c.isOpen() && strings.Contains(text.Word(c.title), "lead") {
		c.setAside()
	}
	for _, c := range d.all((*column).isUnknown) {
		// Digi-Key's "Supplier" is who supplies Digi-Key.
		if seller := d.of(supplier); seller.isOpen() && c.topic() == hint.Variant && d.holds(func(row int) (bool, bool) {
			return d.cell(c, row) != "", strings.EqualFold(d.cell(c, row), d.cell(seller, row))
		}) {
			seller.setAside()
		}
		// Its "Package" is a tape or a reel, where LCSC's is the part's own shape.
		for row := range d.rows() {
			if d.of(packaging) == nil && tapeOrReel.MatchString(d.cell(c, row)) {
				c.role = packaging
			}
		}
	}
}

var tapeOrReel = regexp.MustCompile(`(?i)^(cut tape|tape (&|and) reel)`)

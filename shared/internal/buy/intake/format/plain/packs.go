package plain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// detectPack reads a column of counts as the pack size, if the titles confirm it.
func (d *detector) detectPack() {
	if !d.lacks(pack) {
		return
	}
	for _, c := range d.all(func(c *column) bool { return c.isUnknown() || c.isVagueQuantity() || c.role == unit && c.canChange() }) {
		if slices.Contains([]hint.Topic{hint.Unknown, hint.Pack, hint.Quantity, hint.Variant}, c.topic()) && d.mostly(c, is(hint.Whole)) && d.titlesConfirm(c) {
			d.assign(c, pack)
			return
		}
	}
}

// titlesConfirm reports whether most titles hold a column's count, and some write it as a pack: "12/BX", "40-count".
func (d *detector) titlesConfirm(c *column) bool {
	asPack := false
	titles := d.all(func(c *column) bool { return c.role == title || c.role == item || c.lostRole == title })
	return d.holds(func(row int) (applies, named bool) {
		count := int64(d.number(c, row))
		if count < 2 {
			return false, false
		}
		for _, name := range titles {
			has, marked := hint.InTitle(d.cell(name, row), count)
			named, asPack = named || has, asPack || marked
		}
		return true, named
	}) && asPack
}

// doubtPacks asks about counts that could be of packs or of units, and about units that are not understood.
func (d *detector) doubtPacks() {
	for of, inUnits := range map[role]string{minQuantity: "min_in_units", multiple: "multiple_in_units"} {
		if c := d.of(of); c.canChange() && !c.inUnits && c.rank > 0 && d.of(pack) != nil {
			c.doubt = &doubt{why: "It could count packs, or the units in them.", choices: []string{inUnits, of.String()}}
			c.concerns = func(r *reader, cell string) bool {
				count := int64(r.number(cell))
				return r.packSize > 1 && count > 0 && count%r.packSize == 0
			}
		}
	}
	if c := d.of(packaging); c.canChange() {
		c.doubt = &doubt{why: aboutPack.why, choices: []string{"pack", "packaging"}}
		c.concerns = func(r *reader, cell string) bool {
			if !strings.ContainsAny(cell, "123456789") {
				return false
			}
			count := r.number(cell)
			return count > 1 && count != float64(r.packSize)
		}
	}
	c := d.of(unit)
	if size := d.of(pack); size.canChange() && c != nil {
		size.doubt = &doubt{why: "Beside a weight, a volume or a length, it could be a size and not a number of things.", choices: []string{"pack"}}
		size.concerns = func(r *reader, cell string) bool {
			return r.packSize > 1 && r.unit.Kind == goods.Measure && r.unit.Count == 1 && !strings.ContainsFunc(cell, unicode.IsLetter)
		}
	}
	if c.canChange() {
		c.doubt = &doubt{why: aboutPack.why, choices: []string{"pack", "price_per", "unit"}}
		c.concerns = func(r *reader, cell string) bool {
			if r.unit.Kind == 0 {
				return cell == "C" || cell == "M" || slices.Contains(countWords, text.Fold(cell)) ||
					cell != "1" && strings.ContainsAny(cell, "0123456789") && r.number(cell) != float64(r.packSize)
			}
			return r.unit.Count > 1 && r.unit.Count != r.packSize
		}
	}
}

// countWords are units that stand for many things in some trades.
var countWords = []string{"hundred", "hun", "hu", "per c", "thousand", "thou", "th", "mil", "mille", "per m", "per hundred", "per thousand", "gross", "gro", "hundert", "tausend", "tsd", "half dozen"}

// readPack reads how many units an offer holds: from its pack, or else from its unit, as in "box of 12".
func (r *reader) readPack(o *catalog.Offer) {
	o.Pack, r.unit = optional(r, pack, goods.Pack), goods.Unit{}
	if cell := r.cell(unit); cell != "" {
		u, known := r.units[cell]
		if !known {
			if u, known = goods.ParseUnit(cell); !known {
				u = goods.Unit{}
			}
			remember(r.units, cell, u)
		}
		if r.unit = u; u.Count > 1 && o.Pack <= 1 {
			o.Pack = u.Count
		}
	}
	r.packSize = max(o.Pack, 1)
}

// remember caches a cell's parsed value, until the column has so many distinct cells that caching would not pay.
func remember[T any](cache map[string]T, cell string, v T) {
	if len(cache) < 4096 {
		cache[cell] = v
	}
}

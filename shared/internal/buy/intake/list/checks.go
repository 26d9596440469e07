package list

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// warn explains any quantities that were not read as written, and reports rows that contradict themselves.
func (r *rowReader) warn() {
	counts := r.counts
	if counts.each == nil && counts.all == nil && !counts.onBoard {
		r.Warnings = append(r.Warnings, "It has no quantity column, so each line asks for one.")
	}
	r.warnOfRows(func(p *part) string {
		if size, _ := counts.unitSize(p.row); size > 1 {
			return fmt.Sprintf("the quantity counts packs of %d, so it is read as %s.", size, words.Count(int(p.Quantity), "unit"))
		}
		return ""
	})
	r.warnOfRows(func(p *part) string {
		if p.Optional && !r.saysOptionalOutright(p.row) {
			return text.Quote(p.Name) + " is taken as optional, so it is bought only if it fits."
		}
		return ""
	})
	r.checkDesignators()
	r.checkTotals()
	r.checkPrices()
	r.checkValues()
}

func (r *rowReader) warnOfRows(check func(p *part) string) {
	first, count := "", 0
	for _, p := range r.parts {
		if said := check(p); said != "" {
			first, count = cmp.Or(first, fmt.Sprintf("On line %d, %s", p.Line, said)), count+1
		}
	}
	if count > 1 {
		first += " So it is on " + words.Count(count-1, "more line") + "."
	}
	if count > 0 {
		r.Warnings = append(r.Warnings, first)
	}
}

func (r *rowReader) checkDesignators() {
	r.warnOfRows(func(p *part) string {
		placed, known := r.designatorCount(p.row)
		if each := cmp.Or(p.PerBoard, p.Quantity); known && int64(placed) != each && slices.ContainsFunc(p.References, designator.MatchString) {
			return fmt.Sprintf("the quantity is %d for %s, and the quantity is used.", each, words.Count(int(placed), "designator"))
		}
		return ""
	})
}

func (r *rowReader) checkTotals() {
	each, all := r.counts.each, r.counts.all
	if each == nil || all == nil {
		return
	}
	boards := r.factor(each.amount, all.amount)
	r.warnOfRows(func(p *part) string {
		if boards > 0 && p.PerBoard > 0 && p.PerBoard*boards != p.Quantity {
			return fmt.Sprintf("the total is %d, though %d for each of %s make %d.", p.Quantity, p.PerBoard, words.Count(int(boards), "board"), p.PerBoard*boards)
		}
		return ""
	})
}

func (r *rowReader) checkPrices() {
	counts := r.counts.each
	if counts == nil || r.counts.all != nil {
		return
	}
	price, extended := r.findPricing(counts)
	if price == nil {
		return
	}
	_, wrong := r.checkProducts(counts, price, extended)
	r.warnOfRows(func(p *part) string {
		if _, found := slices.BinarySearch(wrong, p.row); found {
			return fmt.Sprintf("the quantity %s times %s is not %s, as it is on other lines. The quantity is used.", text.Quote(counts.cells[p.row]), price.name(), extended.name())
		}
		return ""
	})
}

// checkValues finds one part number beside two values, as when a symbol was copied and its number was not changed.
func (r *rowReader) checkValues() {
	values, first := r.first(rating), map[string]*part{}
	if values == nil {
		return
	}
	r.warnOfRows(func(p *part) string {
		cell := values.cells[p.row]
		if p.number == "" || cell == "" || cell[0] < '0' || cell[0] > '9' {
			return ""
		}
		other := cmp.Or(first[text.Fold(p.Name)], p)
		if first[text.Fold(p.Name)] = other; text.Fold(values.cells[other.row]) == text.Fold(cell) {
			return ""
		}
		return fmt.Sprintf("%s has the value %s, and on line %d it has %s. Both are bought as that part.", text.Quote(p.Name), text.Quote(cell), other.Line, text.Quote(values.cells[other.row]))
	})
}

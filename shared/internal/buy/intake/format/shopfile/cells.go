package shopfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// These notes, and reasons why a product is no offer, serve several kinds of shop.
const (
	OnlyVariations = "The product is sold only as its variations."
	OnlyGroups     = "The product only groups others."
	SoldElsewhere  = "The product is sold on another site."
	SharedStock    = "Variations share their product's stock, and each is read as having all of it."
	ItemFee        = "A product has a shipping cost of its own for each unit, which is not read. Allow for it in the shipping under suppliers in the request."
)

// IsYes reports whether a flag is set, as by 1, 1.0, Y, TRUE or Enabled.
func IsYes(cell string) bool {
	if cell == "" || cell == "0" || cell == "1" {
		return cell == "1"
	}
	if cell[0] <= '9' {
		count, ok := Whole(cell)
		return ok && count == 1
	}
	yes, fault := value.Bool(cell)
	return yes || fault != nil && slices.Contains([]string{"enabled", "active", "visible", "published"}, text.Word(cell))
}

// IsOff reports whether a flag is filled in and is not set.
func IsOff(cell string) bool { return cell != "" && !IsYes(cell) }

// IsNothing reports whether a cell is blank or holds a zero, which shops write for "none".
func IsNothing(cell string) bool {
	cell = text.Narrow(cell)
	if number, err := strconv.ParseFloat(cmp.Or(cell, "0"), 64); err == nil {
		return number == 0
	}
	return !strings.ContainsAny(cell, "123456789") && strings.Contains(cell, "0")
}

// Whole reads a count that a shop's database wrote, such as 10 or 10.0000.
// It rounds a fraction down, since part of a unit cannot be ordered.
func Whole(cell string) (count int64, ok bool) {
	if count, err := strconv.ParseInt(cell, 10, 64); err == nil || cell == "" {
		return count, err == nil
	}
	number, fault := value.Notation{}.Number(cell)
	whole, _, _ := strings.Cut(string(number), ".")
	count, err := strconv.ParseInt(whole, 10, 64)
	return count, fault == nil && err == nil
}

// Step returns a minimum or a multiple, or "" if it is 0 or 1 and so limits nothing.
func Step(cell string) string {
	if count, ok := Whole(cell); ok && count <= 1 {
		return ""
	}
	return cell
}

// Cap lowers a record's stock to the most that one order may hold, if the shop sets that.
func Cap(rec *plain.Record, most string) {
	limit, limited := Whole(most)
	if stock, counted := Whole(rec.Stock); limited && limit > 0 && (rec.Stock == "" || counted && limit < stock) {
		rec.Stock = strconv.FormatInt(limit, 10)
	}
}

// LastDay drops the midnight or 23:59 that an export adds to a sale's last day, since the sale lasts that whole day.
func LastDay(cell string) string {
	if cell == "" {
		return ""
	}
	if day, m, fault := value.CutClock(cell); fault == nil && !m.HasOffset && (m.Clock == 0 || m.Clock >= 24*3600-60) {
		return day
	}
	return cell
}

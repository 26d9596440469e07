package shopfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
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

// millionths is the precision to which shops work out a price.
var millionths = money.Currency{Digits: 6}

// A Change is a surcharge or a discount: an amount, or a percentage with its % sign.
type Change struct {
	By    string
	Lower bool
}

// Apply returns a price after the change, written unambiguously in the notation. If that fails, the reason has a message.
func (c Change) Apply(n value.Notation, price string) (string, catalog.Reason) {
	base, fault := n.Price(price)
	if fault != nil {
		return price, catalog.Reason{Field: "price", Message: fault.Say("price", price), Remedy: fault.Remedy}
	}
	amount := millionths.Line(base.Amount, 1)
	step, fault := c.step(n, amount)
	if fault != nil {
		return price, catalog.Reason{Field: "price", Message: fault.Say("discount or surcharge", c.By), Remedy: fault.Remedy}
	}
	if c.Lower {
		step = -step
	}
	if changed := amount + step; changed <= 0 || max(amount, changed) > money.Max {
		return price, catalog.Reason{
			Field: "price", Message: "Changing the price " + text.Quote(price) + " by " + text.Quote(c.By) + " leaves no price that can be paid.",
			Remedy: "Correct the price or the change.",
		}
	}
	written := string(millionths.Decimal(amount + step))
	if _, fraction, _ := strings.Cut(written, "."); len(fraction) == 3 {
		written += "0" // Three digits could be taken for thousands.
	}
	if n.Decimal == value.Comma {
		written = strings.Replace(written, ".", ",", 1)
	}
	return strings.TrimSpace(written + " " + string(base.Sign)), catalog.Reason{}
}

// step returns how much the change comes to on a price in millionths.
func (c Change) step(n value.Notation, price money.Amount) (money.Amount, *value.Fault) {
	if strings.HasSuffix(c.By, "%") {
		percent, fault := value.Percent(c.By, "1000")
		if fault != nil {
			return 0, fault
		}
		return price.Percent(percent), nil
	}
	by, fault := n.Price(c.By)
	if fault != nil {
		return 0, fault
	}
	return millionths.Line(by.Amount, 1), nil
}

package sandbox

import (
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

type line struct {
	offer *doc.Offer
	// steps is the quantity as a checkout counts it.
	steps int64
	// quantity is the whole units that the line takes from the stock.
	quantity int64
}

var (
	piece = unit{Code: "C62"}
	// pound is the unit of every offer in the play [Scale].
	pound = unit{Code: "LBR", Scale: 2, Text: "lb"}
)

// saleUnit returns what the merchants sell by, and how many steps make a whole one.
func (s *Sandbox) saleUnit() (u unit, steps int64) {
	if s.plays(Scale) {
		return pound, 100
	}
	return piece, 1
}

// shownUnit returns the quantity_unit of an item, which one that is sold by the piece does without.
func (s *Sandbox) shownUnit() *unit {
	if u, _ := s.saleUnit(); u != piece {
		return &u
	}
	return nil
}

// newLine returns the line for some steps of an offer, and whether the offer is sold in that quantity.
func (s *Sandbox) newLine(offer *doc.Offer, steps int64) (line, bool) {
	_, whole := s.saleUnit()
	if steps < 1 || steps > doc.MaxQuantity*whole {
		return line{}, false
	}
	quantity := (steps + whole - 1) / whole
	return line{offer, steps, quantity}, quantity == offer.RoundUp(quantity)
}

func (s *Sandbox) cost(each money.Decimal, l line) money.Amount {
	u, _ := s.saleUnit()
	return s.snapshot.Currency.Line(each.Shift(-u.Scale), l.steps)
}

// goods returns what a checkout holds, in whole units.
func (s *Sandbox) goods(c *session) (goods []Goods) {
	u, _ := s.saleUnit()
	for _, l := range c.lines {
		goods = append(goods, Goods{l.offer.ID, money.Decimal(strconv.FormatInt(l.steps, 10)).Shift(-u.Scale), u.Text})
	}
	return goods
}
